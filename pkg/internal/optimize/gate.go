package optimize

import (
	"errors"
	"sync"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/llm"
)

// gate stands between the agents and the endpoint for one case, or one reflection.
// It answers from the journal when it can, so an agent whose prompt is unchanged costs nothing.
type gate struct {
	journal *journal
	meter   *meter
	scope   string // keeps equal requests apart that should each be sent
	reserve amount // what must be left over for a call to be worth making

	mu   sync.Mutex
	seen map[string]int
	// stop is why the run cannot go on. It is kept here because the ask flow would recover
	// from the error, and give a meaningless answer.
	stop error
}

func (g *gate) pass(req llm.Request, send func(llm.Request) (string, error)) (string, error) {
	e := entry{Key: g.key(req)}
	if reply, ok := g.journal.reply(e.Key); ok {
		return reply, nil
	}
	release, err := g.meter.hold(g.reserve)
	if err != nil {
		return "", g.halt(err)
	}
	defer release()
	spent := req.Spent
	req.Spent = func(u catalog.Usage) {
		e.Usage = append(e.Usage, u)
		spent(u)
	}
	reply, err := send(req)
	if err == nil {
		e.Reply = &reply
	}
	g.meter.book(e.Usage)
	if len(e.Usage) > 0 {
		err = errors.Join(err, g.halt(g.journal.add(e)))
	}
	return reply, err
}

// key identifies a request in the journal. Equal requests are numbered, so that the samples of one question stay independent.
func (g *gate) key(req llm.Request) string {
	key := digest(g.scope, req.Model.String(), req.System, req.User, req.Temperature)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.seen[key]++
	return digest(key, g.seen[key])
}

func (g *gate) halt(err error) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.stop == nil {
		g.stop = err
	}
	return err
}
