package duckdb

import (
	"context"
	"sync"

	"flyquery/pkg/settings"
)

// Spare is an instance that starts in the background while a question is planned, since
// starting one takes longer than most queries. It has no file attached, and so keeps no writer out.
type Spare struct {
	mu      sync.Mutex
	started func() (*instance, error) // waits for the instance; nil when there is none
}

// Prepare starts an instance, unless there is one already.
func (s *Spare) Prepare(limits settings.Limits) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.started == nil {
		started := sync.OnceValues(func() (*instance, error) { return launch(context.Background(), limits) })
		go started() //nolint:errcheck // take gets the outcome
		s.started = started
	}
}

// take gives up the instance, and gives nil if there is none, or it failed to start.
func (s *Spare) take() *instance {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	started := s.started
	s.started = nil
	s.mu.Unlock()
	if started == nil {
		return nil
	}
	in, _ := started() // starting afresh will meet the error again, and report it
	return in
}

// Close closes an instance that was never used.
func (s *Spare) Close() error {
	if in := s.take(); in != nil {
		return in.close()
	}
	return nil
}
