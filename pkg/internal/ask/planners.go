package ask

import (
	"context"
	"reflect"
	"sync"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner"
)

// keptPlanner is the last planner built, and what it was built from. It serves one question at a time.
type keptPlanner struct {
	sync.Mutex
	catalog *catalog.Catalog
	day     string
	planner *planner.Planner
}

// withPlanner builds a lexicon only when the catalog, or the day, has changed.
func (f *Flow) withPlanner(cat *catalog.Catalog, use func(*planner.Planner) error) error {
	options, err := planner.OptionsFrom(f.settings.Planning)
	if err != nil {
		return err
	}
	bare, day := *cat, options.Today.Format(time.DateOnly)
	bare.Examples = nil // they may be hidden from one question to the next, and the planner reads none
	kept := &f.kept
	kept.Lock()
	defer kept.Unlock()
	if kept.day != day || !reflect.DeepEqual(kept.catalog, &bare) {
		kept.catalog, kept.day, kept.planner = &bare, day, planner.New(&bare, f.space.Values(bare.Tables), options)
	}
	return use(kept.planner)
}

func (f *Flow) planOn(ctx context.Context, cat *catalog.Catalog, request planner.Request) (plan *planner.Plan, err error) {
	err = f.withPlanner(cat, func(p *planner.Planner) error {
		plan, err = p.Plan(ctx, request)
		return err
	})
	return plan, err
}

// Suggest returns up to n questions that the planner can answer.
func (f *Flow) Suggest(ctx context.Context, n int) (questions []string, err error) {
	cat, err := f.space.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	err = f.withPlanner(cat, func(p *planner.Planner) error {
		questions = p.Suggest(ctx, n)
		return nil
	})
	return questions, err
}
