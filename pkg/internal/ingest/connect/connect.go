// Package connect is the ingest flow for a warehouse: it reads a server's
// schema in place of files, and leaves the rows where they are.
package connect

import (
	"context"
	"errors"
	"fmt"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/engine/trino"
	"flyquery/pkg/internal/workspace"
	"flyquery/pkg/settings"
)

// ErrHoldsFiles is returned for a workspace that has tables of its own.
var ErrHoldsFiles = errors.New("this workspace holds loaded files, and cannot be connected too; name another with --workspace")

// Flow connects a workspace to the schema of a server.
type Flow struct {
	Space    *workspace.Workspace
	Server   *trino.Engine
	Settings settings.Settings
	// Count counts the rows of each table that is larger than its sample.
	Count bool
	// Replace lets a workspace that is connected to one schema take another.
	Replace bool
	Events  event.Sink
}

// Report says what a run did.
type Report struct {
	Tables   []catalog.Ingested
	Removed  []string // tables that the server no longer has
	Warnings []catalog.Warning
}

// Run changes the catalog in one transaction at the end, so that a failure leaves it as it was.
func (f Flow) Run(ctx context.Context) (Report, error) {
	known, err := f.Space.Catalog(ctx)
	if err != nil {
		return Report{}, err
	}
	if err := f.admit(known); err != nil {
		return Report{}, err
	}
	tables, err := f.list(ctx)
	if err != nil {
		return Report{}, err
	}
	profiled, err := f.profileAll(ctx, tables)
	if err != nil {
		return Report{}, err
	}
	u := update{server: f.Server.Address().String(), tables: profiled, settings: f.Settings.Curating}
	if _, err := u.apply(ctx, known); err != nil {
		return Report{}, err
	}
	if u.joins, err = f.relate(ctx, known); err != nil {
		return Report{}, err
	}
	if u.studied, err = f.study(ctx, known, u); err != nil {
		return Report{}, err
	}
	return f.publish(ctx, u)
}

// admit keeps what is known about one dataset from being lost to another by a slip.
// The same schema at another address is taken for the same data.
func (f Flow) admit(known *catalog.Catalog) error {
	if known.Server == "" && len(known.Tables) > 0 {
		return ErrHoldsFiles
	}
	if was, err := trino.ParseAddress(known.Server); err == nil && was.Schema() != f.Server.Address().Schema() && !f.Replace {
		return fmt.Errorf("this workspace is connected to %s; name another with --workspace, or give --replace", was)
	}
	return nil
}

func (f Flow) list(ctx context.Context) ([]catalog.Table, error) {
	schema := f.Server.Address().Schema()
	f.Events.Emit(event.Started{Stage: "read", Detail: schema})
	tables, err := f.Server.Tables(ctx)
	if limit := f.Settings.TrinoMaxTables; len(tables) > limit {
		return nil, fmt.Errorf("%s has %d tables, over the limit of %d; FLYQUERY_TRINO_MAX_TABLES raises it", schema, len(tables), limit)
	}
	return tables, err
}

func (f Flow) publish(ctx context.Context, u update) (report Report, err error) {
	f.Events.Emit(event.Started{Stage: "publish"})
	published, err := f.Space.Publish(ctx, u.indexed(), func(c *catalog.Catalog) (err error) {
		if err := f.admit(c); err != nil { // another process may have come between
			return err
		}
		report, err = u.apply(ctx, c)
		return err
	})
	if err != nil {
		return Report{}, err
	}
	for i, result := range report.Tables {
		if len(result.Changes) > 0 {
			report.Tables[i].Changes = published.ChangesOf(result.Table) // with their ids
		}
	}
	return report, nil
}
