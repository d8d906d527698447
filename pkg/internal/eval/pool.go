package eval

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/settings"
)

// Pool asks tasks in parallel, and gives up on an endpoint that keeps failing.
type Pool struct {
	Settings settings.Evaluating
	Events   event.Sink

	mu      sync.Mutex
	outages int // in a row, over all of the pool's runs
}

// Run returns a result for every task, in order, even with an error. After an
// error it starts no more tasks, but lets those finish that are being paid for.
func (p *Pool) Run(ctx context.Context, label string, tasks []Task, ask func(Task) (Attempt, error)) ([]catalog.CaseResult, error) {
	results := make([]catalog.CaseResult, len(tasks))
	group, stopped := errgroup.WithContext(ctx)
	group.SetLimit(max(p.Settings.EvalParallel, 1))
	p.Events.Emit(event.Progress{Label: label})
	done, all := 0, len(Runnable(tasks))
	for i, task := range tasks {
		results[i] = task.unasked()
		group.Go(func() error {
			if stopped.Err() != nil || !task.runnable() {
				return nil
			}
			attempt, err := ask(task)
			if err != nil {
				return err
			}
			p.mu.Lock()
			defer p.mu.Unlock()
			results[i] = attempt.CaseResult
			done++
			p.Events.Emit(event.Progress{Label: label, Fraction: float64(done) / float64(all)})
			return p.count(attempt.Outage)
		})
	}
	err := group.Wait()
	return results, cmp.Or(ctx.Err(), err)
}

func (p *Pool) count(outage error) error {
	if outage == nil {
		p.outages = 0
		return nil
	}
	if p.outages++; p.outages < p.Settings.EvalMaxOutages {
		return nil
	}
	return fmt.Errorf("the endpoint failed on %d cases in a row: %w", p.outages, outage)
}
