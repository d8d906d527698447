package cmd

import (
	"context"
	"os"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

// loadFiles fills the temporary workspace of --file.
func (a *app) loadFiles(ctx context.Context, w *flyquery.Workspace) error {
	results, err := a.ingestFiles(ctx, w, flyquery.IngestOptions{Paths: a.files, Stdin: a.term.In, Expected: a.expected, Events: a.events()})
	a.warnOfLoads(results)
	return err
}

func (a *app) ingestFiles(ctx context.Context, w *flyquery.Workspace, options flyquery.IngestOptions) ([]catalog.Ingested, error) {
	if a.borrowed != nil {
		return w.IngestWithContext(ctx, options, *a.borrowed)
	}
	if a.contextFile == "" {
		return w.Ingest(ctx, options)
	}
	file, err := os.Open(a.contextFile)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return w.IngestWithContext(ctx, options, flyquery.ContextFile{Name: a.contextFile, Content: file})
}
