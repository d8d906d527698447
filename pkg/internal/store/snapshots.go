package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"maps"

	"flyquery/pkg/catalog"
)

// storedTable is a table as a transaction found it. The zero value is that of a new table.
type storedTable struct {
	position, snapshot int
	storage, doc       string
}

func (st *state) writeTables(ctx context.Context, tx *sql.Tx, keep int) error {
	dropped := maps.Clone(st.tables)
	for i := range st.Tables {
		t := &st.Tables[i]
		delete(dropped, t.Name)
		if err := writeTable(ctx, tx, t, i, st.tables[t.Name], keep); err != nil {
			return err
		}
	}
	for name := range dropped {
		if _, err := tx.ExecContext(ctx, "DELETE FROM tables WHERE name = ?", name); err != nil {
			return err
		}
	}
	return nil
}

func writeTable(ctx context.Context, tx *sql.Tx, t *catalog.Table, position int, old storedTable, keep int) error {
	reloaded := t.Storage != old.storage || t.Snapshot != old.snapshot
	if reloaded {
		t.Snapshot = old.snapshot + 1
	}
	doc, err := json.Marshal(t)
	if err != nil || string(doc) == old.doc && position == old.position {
		return err
	}
	_, err = tx.ExecContext(ctx, `
		INSERT INTO tables VALUES (?, ?, ?)
		ON CONFLICT DO UPDATE SET position = excluded.position, snapshot = excluded.snapshot`, t.Name, position, t.Snapshot)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, "REPLACE INTO snapshots VALUES (?, ?, ?, ?)", t.Name, t.Snapshot, t.Storage, string(doc))
	if err != nil || !reloaded {
		return err
	}
	_, err = tx.ExecContext(ctx, "DELETE FROM snapshots WHERE table_name = ? AND number <= ?", t.Name, t.Snapshot-max(keep, 1))
	return err
}

// Snapshots returns the kept snapshots of a table, oldest first. The last is the current one.
func (s *Store) Snapshots(ctx context.Context, table string) ([]catalog.Table, error) {
	return collect(ctx, s.db, scanDoc[catalog.Table], "SELECT doc FROM snapshots WHERE table_name = ? ORDER BY number", table)
}

// Storages lists, in order, the engine's tables that some snapshot needs.
func (s *Store) Storages(ctx context.Context) ([]string, error) { return storages(ctx, s.db) }

func storages(ctx context.Context, q querier) ([]string, error) {
	return collect(ctx, q, scanText, "SELECT DISTINCT storage FROM snapshots ORDER BY 1")
}
