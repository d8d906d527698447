package flyquery

import (
	"context"
	"io"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
)

// IngestOptions say what to load, and how.
type IngestOptions struct {
	// Paths are files and folders. "-" stands for Stdin. A URL as for Connect stands for copies of that server's tables.
	Paths []string
	Stdin io.Reader
	// Table makes one table of all the files. Otherwise each is named after its file.
	Table string
	// Append adds rows to a table. A file that was appended before replaces its own rows.
	Append bool
	// Strict fails on a doubt, a removed or retyped column, or a file with no rows.
	Strict bool
	// Renames map the stored name of a column to the one that the file now gives it.
	Renames map[string]string
	// Load overrides the reader's guesses, and whatever a table remembers.
	Load catalog.LoadOptions
	// Forget sets aside the options that a table remembers.
	Forget bool
	// Choices stand in for what the tables of these names remember.
	Choices map[string]catalog.LoadOptions
	Events  event.Sink
	// Tables choose which of a server's tables are copied. With none, Table does, or else all are.
	Tables []string
	// Expected holds columns of tables that the caller needs. A file of another name that has most of a table's is loaded as that table.
	Expected map[string][]string
}

// Ingest loads files, and reports on each table that they made. When a file
// cannot be loaded, the workspace is as it was. If a model is named, it then
// describes the new columns, except in a temporary workspace.
func (w *Workspace) Ingest(ctx context.Context, options IngestOptions) ([]catalog.Ingested, error) {
	results, err := w.load(ctx, options)
	if err != nil || w.space.Temporary() {
		return results, err
	}
	return results, w.enrich(ctx, results, options.Events)
}
