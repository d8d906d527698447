package duckdb

import (
	"context"
	"fmt"

	"flyquery/pkg/internal/text"
)

// A table that is appended to is not copied each time. Its rows lie in one growing table, each with
// the number of the snapshot that brought it, and a snapshot is a view of the rows up to its number.
const (
	growingSuffix = "_rows"
	arrival       = `"first snapshot"` // it has a space, as no column's name does
	// viewsTable is SQL for the growing table behind a row of duckdb_views().
	viewsTable = `regexp_extract(sql, 'FROM (?:\S+\.)?(\w+` + growingSuffix + `) WHERE', 1)`
)

// StartGrowing stores the rows of a query as a snapshot that Grow can add to.
func (w *Writer) StartGrowing(ctx context.Context, storage string, snapshot int, rows string) error {
	table := storage + growingSuffix
	return w.Exec(ctx, fmt.Sprintf("CREATE TABLE %s AS SELECT *, %d AS %s FROM (%s)", table, snapshot, arrival, rows), snapshotView(storage, table, snapshot))
}

// Grow makes a snapshot of the rows of an earlier one and those of a query, which has the same columns and types.
// It reports false, and does nothing, unless the earlier one is all of a growing table: a failed load or a restore may have left more.
func (w *Writer) Grow(ctx context.Context, earlier, storage string, snapshot int, rows string) (bool, error) {
	var table string
	err := w.Scan(ctx, fmt.Sprintf("SELECT coalesce(max(%s), '') FROM duckdb_views() WHERE database_name = '%s' AND view_name = %s", viewsTable, attached, text.QuoteString(earlier)), &table)
	if err != nil || table == "" {
		return false, err
	}
	var whole bool
	err = w.Scan(ctx, fmt.Sprintf("SELECT count(*) = (SELECT count(*) FROM %s) AND coalesce(max(%s), 0) < %d FROM %s", text.QuoteName(earlier), arrival, snapshot, table), &whole)
	if err != nil || !whole {
		return false, err
	}
	return true, w.Exec(ctx, fmt.Sprintf("INSERT INTO %s SELECT *, %d FROM (%s)", table, snapshot, rows), snapshotView(storage, table, snapshot))
}

func snapshotView(storage, table string, snapshot int) string {
	return fmt.Sprintf("CREATE VIEW %s AS SELECT * EXCLUDE (%s) FROM %s WHERE %[2]s <= %[4]d", storage, arrival, table, snapshot)
}
