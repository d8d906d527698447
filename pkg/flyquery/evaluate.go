package flyquery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/eval"
)

// EvalOptions say what to score.
type EvalOptions struct {
	// Suite is a YAML or JSON Lines file of questions about the workspace, or a
	// folder that brings its own data. When it is empty, the approved examples are the suite.
	Suite string
	// Baseline is a run to compare with, named as for Evaluation.
	Baseline string
	Events   event.Sink
}

// Evaluate asks every question of a suite as Ask would, but keeps none in the
// history. It saves its report, unless the workspace is temporary or read-only.
// When it stops early, a report of any cases that it scored comes with the error.
func (w *Workspace) Evaluate(ctx context.Context, options EvalOptions) (_ *catalog.Evaluation, err error) {
	team, err := w.agents()
	if err != nil {
		return nil, err
	}
	if w.settings.Answerer == "planner" {
		team = nil
	}
	bench, err := w.openSuite(ctx, options.Suite, team, options.Events)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, bench.close()) }()
	baseline, err := w.baseline(options.Baseline, bench.tasks)
	if err != nil {
		return nil, err
	}
	pool := eval.Pool{Settings: w.settings.Evaluating, Events: options.Events}
	report, err := pool.Evaluate(ctx, bench.tasks, team)
	if report == nil {
		return nil, err
	}
	report.Suite = bench.name
	if baseline != nil {
		report.Baseline = eval.Compare(baseline.Cases, report.Cases)
	}
	if !w.space.Temporary() && !w.space.ReadOnly() {
		err = cmp.Or(err, w.saveEvaluation(report))
	}
	return report, err
}

// Evaluation returns a saved report. Run is its number, "last", or a file that holds its JSON.
func (w *Workspace) Evaluation(run string) (*catalog.Evaluation, error) {
	return eval.Evaluations.Load(w.runs(), run)
}

func (w *Workspace) runs() eval.Runs { return eval.Runs(filepath.Join(w.Dir(), "runs")) }

func (w *Workspace) baseline(run string, tasks []eval.Task) (*catalog.Evaluation, error) {
	if run == "" {
		return nil, nil
	}
	baseline, err := w.Evaluation(run)
	if err != nil {
		return nil, err
	}
	ids := map[string]bool{}
	for _, c := range baseline.Cases {
		ids[c.ID] = true
	}
	for _, task := range tasks {
		if ids[task.ID] {
			return baseline, nil
		}
	}
	return nil, fmt.Errorf("the baseline %s shares no case with this suite; give --baseline a run of the same suite", run)
}

func (w *Workspace) saveEvaluation(report *catalog.Evaluation) (err error) {
	if report.Run, err = w.runs().Begin(); err != nil {
		return fmt.Errorf("saving the run: %w", err)
	}
	return eval.Evaluations.Save(w.runs(), report.Run, report)
}
