// Package connect is the ingest flow for a warehouse: it reads a server's
// schema in place of files, and leaves the rows where they are.
package connect

import (
	"context"
	"errors"
	"fmt"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/engine/remote"
	"flyquery/pkg/internal/engine/sources"
	"flyquery/pkg/internal/workspace"
	"flyquery/pkg/settings"
)

// ErrHoldsFiles is returned for a workspace that has tables of its own.
var ErrHoldsFiles = errors.New("this workspace holds loaded files, and cannot be connected too; name another with --workspace")

// Flow connects a workspace to the schema of a server.
type Flow struct {
	Space    *workspace.Workspace
	Server   engine.Source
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
	f.Settings = remote.Limits(f.Settings)
	known, err := f.Space.Catalog(ctx)
	if err != nil {
		return Report{}, err
	}
	if err := f.admit(known); err != nil {
		return Report{}, err
	}
	schema, err := f.list(ctx)
	if err != nil {
		return Report{}, err
	}
	profiled, err := f.profileAll(ctx, schema.Tables)
	if err != nil {
		return Report{}, err
	}
	u := update{server: f.Server.Location().URL, tables: profiled, declared: schema, settings: f.Settings.Curating}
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

// admit refuses to connect a workspace that holds other data, so that a mistyped URL cannot erase what is known of it.
// The same schema at another address is taken for the same data.
func (f Flow) admit(known *catalog.Catalog) error {
	if known.Server == "" && len(known.Tables) > 0 {
		return ErrHoldsFiles
	}
	was, err := sources.Open(known.Server, remote.Options{Settings: f.Settings})
	if err == nil && was.Location().Dataset != f.Server.Location().Dataset && !f.Replace {
		return fmt.Errorf("this workspace is connected to %s; name another with --workspace, or give --replace", known.Server)
	}
	return nil
}

func (f Flow) list(ctx context.Context) (engine.Schema, error) {
	dataset := f.Server.Location().Dataset
	f.Events.Emit(event.Started{Stage: "read", Detail: dataset})
	schema, err := f.Server.Schema(ctx)
	if limit := f.Settings.ServerMaxTables; len(schema.Tables) > limit {
		return schema, fmt.Errorf("%s has %d tables, over the limit of %d; FLYQUERY_SERVER_MAX_TABLES raises it", dataset, len(schema.Tables), limit)
	}
	return schema, err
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
