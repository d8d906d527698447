package workspace

import (
	"context"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/engine/duckdb"
	"flyquery/pkg/internal/engine/remote"
	"flyquery/pkg/internal/engine/sources"
)

// Engine returns the engine that holds the catalog's tables. It opens no file
// yet. Events receives an event when a session has to wait.
func (w *Workspace) Engine(c *catalog.Catalog, events event.Sink) (engine.Engine, error) {
	e, err := w.engineFor(c, events)
	if err != nil || !w.filtered {
		return e, err
	}
	return filteredEngine{e, w.options.Settings}, nil
}

func (w *Workspace) engineFor(c *catalog.Catalog, events event.Sink) (engine.Engine, error) {
	if c.Server == "" {
		w.spare.Prepare(w.options.Settings.Limits)
		return w.embedded(events), nil
	}
	return sources.Open(c.Server, remote.Options{Settings: w.options.Settings})
}

func (w *Workspace) embedded(events event.Sink) duckdb.Engine {
	return duckdb.Engine{
		Path:   w.path(dataFile),
		Limits: w.options.Settings.Limits,
		Pool:   w.pool,
		Spare:  w.spare,
		Share:  func(ctx context.Context) (func() error, error) { return w.lock(ctx, shared, events) },
	}
}
