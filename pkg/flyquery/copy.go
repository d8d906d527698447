package flyquery

import (
	"context"
	"errors"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine/sources"
	"flyquery/pkg/internal/ingest"
	"flyquery/pkg/internal/ingest/connect"
)

// IsURL reports whether one of the paths for Ingest names a server, and not a file.
func IsURL(path string) bool { return sources.IsURL(path) }

// load runs the ingest flow, on copies of the tables of any server among the paths.
func (w *Workspace) load(ctx context.Context, options IngestOptions) (_ []catalog.Ingested, err error) {
	copier := &connect.Copier{Settings: w.settings, Tables: options.Tables, Events: options.Events}
	defer func() { err = errors.Join(err, copier.Close()) }()
	switch {
	case len(options.Tables) > 0 && !slices.ContainsFunc(options.Paths, IsURL):
		return nil, errors.New("--tables chooses among the tables of a server, and no URL was given; --table names the table of a file")
	case len(options.Tables) == 0 && options.Table != "":
		copier.Tables = []string{options.Table}
	}
	if options.Paths, err = copier.Fetch(ctx, options.Paths); err != nil {
		return nil, err
	}
	results, err := ingest.Run(ctx, w.space, w.settings, ingest.Request(options))
	if err == nil && copier.Copied() {
		_, err = w.space.Update(context.WithoutCancel(ctx), copier.Annotate)
	}
	return results, err
}
