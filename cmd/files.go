package cmd

import (
	"context"

	"flyquery/pkg/flyquery"
)

// loadFiles fills the temporary workspace of --file.
func (a *app) loadFiles(ctx context.Context, w *flyquery.Workspace) error {
	results, err := w.Ingest(ctx, flyquery.IngestOptions{Paths: a.files, Stdin: a.term.In, Events: a.events()})
	a.warnOfLoads(results)
	return err
}
