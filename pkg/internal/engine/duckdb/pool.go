package duckdb

import (
	"errors"
	"sync"
)

// Pool keeps closed sessions for the next Open, since starting DuckDB costs
// more than a small query does. They keep the file open until the pool is closed.
type Pool struct {
	mu   sync.Mutex
	idle []*session
}

func (p *Pool) take() *session {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	s := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return s
}

// Close closes the idle sessions. None may be in use.
func (p *Pool) Close() (err error) {
	for s := p.take(); s != nil; s = p.take() {
		err = errors.Join(err, s.Close())
	}
	return err
}

// borrowed is a session that goes back to its pool.
type borrowed struct {
	*session
	pool *Pool
}

func (b *borrowed) Close() error {
	b.pool.mu.Lock()
	defer b.pool.mu.Unlock()
	s := b.session
	b.session = nil
	if s != nil && s.overrun != nil {
		return s.Close()
	}
	if s != nil {
		b.pool.idle = append(b.pool.idle, s)
	}
	return nil
}
