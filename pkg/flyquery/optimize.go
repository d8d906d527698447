package flyquery

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/eval"
	"flyquery/pkg/internal/optimize"
)

// OptimizeOptions say what to learn from, and what that may cost.
type OptimizeOptions struct {
	// Suite is as in EvalOptions.
	Suite string
	// Seed decides the splits and the draws.
	Seed uint64
	// Budget is "light", the default, "medium" or "heavy": a number of calls that suits the suite's size.
	Budget string
	// MaxCalls replaces Budget, unless it is 0.
	MaxCalls int
	// MaxCost is a further limit in US dollars, unless it is 0.
	MaxCost float64
	Events  event.Sink
}

// Optimize searches for instructions that score better on a suite, and reviews them on
// cases that it kept aside. Only AdoptPrompts puts them to use. Called again with the same
// suite, data, prompts, models and seed, it resumes, and what was spent counts towards the budget.
func (w *Workspace) Optimize(ctx context.Context, options OptimizeOptions) (_ *catalog.Optimization, err error) {
	team, err := w.agents()
	if err != nil {
		return nil, err
	}
	if team == nil || w.settings.Answerer == "planner" {
		return nil, errors.New("optimize improves a model's prompts, and the planner has none; name a model with --model, and let it answer")
	}
	if spec := w.settings.ReflectionModel; spec != "" {
		if team, err = team.WithModel(optimize.Reflection, spec); err != nil {
			return nil, fmt.Errorf("--reflection-model: %w", err)
		}
	}
	bench, err := w.openSuite(ctx, options.Suite, team, options.Events)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, bench.close()) }()
	return optimize.Run(ctx, optimize.Options{
		Suite: bench.name, Tasks: eval.Runnable(bench.tasks), Team: team, Settings: w.settings, Seed: options.Seed, Runs: w.runs(), Events: options.Events,
		Budget: optimize.Budget{Level: cmp.Or(options.Budget, "light"), Calls: options.MaxCalls, Dollars: options.MaxCost},
	})
}
