package flyquery

import (
	"context"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/curate"
	"flyquery/pkg/internal/inspect"
)

// InspectOptions say what to inspect.
type InspectOptions struct {
	// Tables are all of them when empty.
	Tables []string
	Events event.Sink
}

// Inspect reads tables through, and reports what each means and what looks wrong in it. It changes nothing.
func (w *Workspace) Inspect(ctx context.Context, options InspectOptions) ([]catalog.Inspection, error) {
	reports := []catalog.Inspection{}
	err := w.rehearse(ctx, options.Events, func(cat *catalog.Catalog, trial curate.Trial) error {
		names := options.Tables
		if len(names) == 0 {
			names = cat.TableNames()
		}
		for _, name := range names {
			t, err := cat.FindTable(name)
			if err != nil {
				return err
			}
			options.Events.Emit(event.Started{Stage: "inspect", Detail: t.Name})
			report, err := inspect.Inspector{Catalog: cat, Runner: trial.Session, Dialect: trial.Dialect}.Table(ctx, t)
			if reports = append(reports, report); err != nil {
				return err
			}
		}
		return nil
	})
	return reports, err
}
