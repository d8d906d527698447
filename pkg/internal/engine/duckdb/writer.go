package duckdb

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/settings"
)

// Writer has a database file open for loading. It has no firewall, and runs
// only SQL that flyquery wrote. A table goes by its Storage name.
type Writer struct{ in *instance }

// OpenWriter opens or creates the file. The caller keeps every other user of it
// out, and provides a scratch folder on the same disk.
func OpenWriter(ctx context.Context, path, scratch string, limits settings.Limits) (*Writer, error) {
	in, err := start(ctx, nil, limits, filepath.Join(scratch, "spill"))
	if err != nil {
		return nil, err
	}
	if _, err = os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		err = create(ctx, in, path, scratch)
	}
	if err == nil {
		err = in.attach(ctx, path, "READ_WRITE")
	}
	if err == nil {
		err = in.exec(ctx, "USE "+attached)
	}
	if err != nil {
		return nil, errors.Join(err, in.close())
	}
	return &Writer{in}, nil
}

// create makes the file elsewhere and moves it in, so that a kill leaves no half of one.
func create(ctx context.Context, in *instance, path, scratch string) error {
	fresh := filepath.Join(scratch, "fresh.duckdb")
	if err := in.attach(ctx, fresh, "READ_WRITE"); err != nil {
		return err
	}
	if err := in.exec(ctx, "DETACH "+attached); err != nil {
		return err
	}
	return errors.Join(os.Chmod(fresh, 0o600), os.Rename(fresh, path))
}

// Conn is the connection itself, on which the file is the default database.
func (w *Writer) Conn() *sql.Conn { return w.in.conn }

// Exec runs statements, and reports a limit or a cancellation as a session does.
func (w *Writer) Exec(ctx context.Context, statements ...string) error {
	return w.in.explain(ctx, w.in.exec(ctx, statements...), engine.Running)
}

// Describe gives the columns of a query.
func (w *Writer) Describe(ctx context.Context, sql string) ([]catalog.Field, error) {
	fields, err := w.in.describe(ctx, sql)
	return fields, w.in.explain(ctx, err, engine.Binding)
}

// Run implements engine.Runner, with no time limit.
func (w *Writer) Run(ctx context.Context, sql string, limit int) (catalog.Result, error) {
	fields, err := w.Describe(ctx, sql)
	if err != nil {
		return catalog.Result{}, err
	}
	result, err := w.in.fetch(ctx, sql, fields, limit)
	return result, w.in.explain(ctx, err, engine.Running)
}

// Sweep drops every snapshot but those named.
func (w *Writer) Sweep(ctx context.Context, keep []string) error {
	keep = slices.Sorted(slices.Values(keep))
	for _, kind := range []struct{ name, list string }{{"VIEW", listViews}, {"TABLE", listTables}} {
		stored, err := w.in.names(ctx, kind.list)
		if err != nil {
			return err
		}
		for _, name := range stored {
			if _, kept := slices.BinarySearch(keep, name); !kept {
				if err := w.Exec(ctx, "DROP "+kind.name+" "+attached+".main."+text.QuoteName(name)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// These list the snapshots in the file. A growing table that some view needs is not one.
const (
	ownViews   = " FROM duckdb_views() WHERE database_name = '" + attached + "' AND NOT internal"
	listViews  = "SELECT view_name" + ownViews
	listTables = "SELECT table_name FROM duckdb_tables() WHERE database_name = '" + attached + "' AND table_name NOT IN (SELECT " + viewsTable + ownViews + ")"
)

func (in *instance) storedTables(ctx context.Context) ([]string, error) {
	return in.names(ctx, listViews+" UNION ALL "+listTables)
}

func (in *instance) names(ctx context.Context, query string) ([]string, error) {
	result, err := in.fetch(ctx, query, []catalog.Field{{Kind: catalog.KindText}}, 0)
	names := make([]string, len(result.Rows))
	for i, row := range result.Rows {
		names[i] = row[0].Text
	}
	return names, in.explain(ctx, err, engine.Running)
}

// Flush moves all that was written into the file itself.
func (w *Writer) Flush(ctx context.Context) error { return w.Exec(ctx, "CHECKPOINT "+attached) }

// Trim cuts off what a failed load wrote past the file's last block, where the engine would keep it for good.
// It must come before any other write.
func (w *Writer) Trim(ctx context.Context, path string) error {
	const headers = 3 * 4096
	var blocks int64
	if err := w.Scan(ctx, "SELECT total_blocks * block_size FROM pragma_database_size() WHERE database_name = '"+attached+"'", &blocks); err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil || info.Size() <= headers+blocks {
		return err
	}
	return os.Truncate(path, headers+blocks)
}

// Close lets go of the file.
func (w *Writer) Close() error { return w.in.close() }
