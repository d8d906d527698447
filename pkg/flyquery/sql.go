package flyquery

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/ask/layout"
	"flyquery/pkg/internal/audit"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/engine/duckdb"
)

// SQLOptions describe a query.
type SQLOptions struct {
	SQL string
	// MaxRows cuts the result; 0 keeps every row in memory. Stream gives the rest.
	MaxRows int
	Events  event.Sink
}

// SQL runs one SELECT through the firewall, as it is written, and warns where it
// goes against what the data means. The answer is never nil: with an
// error, its status is REJECTED or FAILED.
func (w *Workspace) SQL(ctx context.Context, options SQLOptions) (*catalog.Answer, error) {
	answer := &catalog.Answer{SQL: options.SQL, Status: catalog.StatusOK, AskedAt: time.Now(), Snapshots: map[string]int{}}
	err := w.run(ctx, options, answer)
	answer.Seconds = time.Since(answer.AskedAt).Seconds()
	if err != nil {
		answer.Status, answer.Error = catalog.StatusFailed, err.Error()
	}
	if _, refused := errors.AsType[*engine.RefusedError](err); refused {
		answer.Status = catalog.StatusRejected
	}
	return answer, err
}

func (w *Workspace) run(ctx context.Context, options SQLOptions, answer *catalog.Answer) (err error) {
	c, err := w.space.Catalog(ctx)
	if err != nil {
		return err
	}
	e, err := w.space.Engine(c, options.Events)
	if err != nil {
		return err
	}
	session, err := e.Open(ctx, c.Tables)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	checked, err := session.Check(ctx, options.SQL)
	if err != nil {
		return err
	}
	for _, name := range checked.Tables {
		answer.Snapshots[name] = c.Table(name).Snapshot
	}
	answer.Warnings = audit.SQL(ctx, options.SQL, c)
	for _, warning := range answer.Warnings {
		options.Events.Emit(event.Warned{Warning: warning})
	}
	answer.Result, err = session.Run(ctx, options.SQL, options.MaxRows)
	answer.Columns = layout.OfSQL(options.SQL, answer.Columns, c).WithUnits()
	return err
}

// Stream passes every row of an answer to each, in constant memory. When the
// answer was cut, its SQL runs again on the same snapshots, with no time limit.
func (w *Workspace) Stream(ctx context.Context, answer *catalog.Answer, each func(catalog.Row) error) error {
	if !answer.Truncated {
		for _, row := range answer.Rows {
			if err := each(row); err != nil {
				return err
			}
		}
		return nil
	}
	current, err := w.space.Catalog(ctx)
	if err != nil {
		return err
	}
	c, gone, err := w.space.Pin(ctx, current, answer.Snapshots)
	if err != nil {
		return err
	}
	if len(gone) > 0 {
		return fmt.Errorf("the answer came from a snapshot of %s that is no longer kept; ask again", strings.Join(gone, ", "))
	}
	e, err := w.space.Engine(c, nil)
	if err != nil {
		return err
	}
	return e.Stream(ctx, c.Tables, answer.SQL, each)
}

// WriteParquet writes every row of an answer to a file. Lists and structs become JSON.
func (w *Workspace) WriteParquet(ctx context.Context, answer *catalog.Answer, path string) error {
	return duckdb.WriteParquet(ctx, path, w.settings.Limits, answer.Columns, func(each func(catalog.Row) error) error {
		return w.Stream(ctx, answer, each)
	})
}
