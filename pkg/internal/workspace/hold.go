package workspace

import (
	"context"
	"errors"

	"flyquery/pkg/event"
	"flyquery/pkg/internal/engine/duckdb"
)

// Hold returns the workspace in a form that runs many quick queries faster, by
// keeping the data file open between them. Loads wait until release is called,
// so do not wait for a model or a person meanwhile.
func (w *Workspace) Hold(ctx context.Context, events event.Sink) (held *Workspace, release func() error, err error) {
	unlock, err := w.lock(ctx, shared, events)
	if err != nil {
		return nil, nil, err
	}
	held = new(*w)
	held.pool = new(duckdb.Pool)
	return held, func() error { return errors.Join(held.pool.Close(), unlock()) }, nil
}
