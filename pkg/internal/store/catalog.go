package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/values"
)

// state is the catalog with the documents that it was read from, so that only what changes is written.
type state struct {
	catalog.Catalog
	lastIDs lastIDs
	tables  map[string]storedTable
	parts   map[string]string
}

// lastIDs holds the highest ids given so far, so that the id of something removed is never reused.
type lastIDs struct {
	Relation int `json:"relation"`
	Change   int `json:"change"`
	Example  int `json:"example"`
}

// part is a row of the knowledge table, and the field that it is read into.
type part struct {
	name  string
	field any
}

func (st *state) knowledge() []part {
	return []part{
		{"relations", &st.Relations}, {"changes", &st.Changes}, {"metrics", &st.Metrics}, {"terms", &st.Terms},
		{"examples", &st.Examples}, {"server", &st.Server}, {"last_ids", &st.lastIDs}, {"calendar", &st.Calendar},
	}
}

// Catalog reads the current catalog.
func (s *Store) Catalog(ctx context.Context) (*catalog.Catalog, error) {
	st, err := read(ctx, s.db)
	if err != nil {
		return nil, err
	}
	return &st.Catalog, nil
}

// read uses one statement, so that it sees one moment with no transaction.
func read(ctx context.Context, q querier) (*state, error) {
	type row struct {
		position  int
		name, doc string
	}
	rows, err := collect(ctx, q, func(rows *sql.Rows, r *row) error { return rows.Scan(&r.position, &r.name, &r.doc) }, `
		SELECT position, name, doc FROM tables JOIN snapshots ON table_name = name AND number = snapshot
		UNION ALL SELECT -1, part, doc FROM knowledge
		ORDER BY 1`)
	if err != nil {
		return nil, err
	}
	st := &state{tables: map[string]storedTable{}, parts: map[string]string{}}
	for _, r := range rows {
		if r.position < 0 {
			st.parts[r.name] = r.doc
			continue
		}
		var t catalog.Table
		if err := json.Unmarshal([]byte(r.doc), &t); err != nil {
			return nil, fmt.Errorf("reading the table %s: %w", r.name, err)
		}
		st.Tables = append(st.Tables, t)
		st.tables[r.name] = storedTable{position: r.position, snapshot: t.Snapshot, storage: t.Storage, doc: r.doc}
	}
	for _, p := range st.knowledge() {
		if doc, ok := st.parts[p.name]; ok {
			if err := json.Unmarshal([]byte(doc), p.field); err != nil {
				return nil, fmt.Errorf("reading the %s: %w", p.name, err)
			}
		}
	}
	return st, nil
}

// Change is one transaction on the catalog.
type Change struct {
	// Edit changes the catalog in place. A table whose Storage or Snapshot it
	// changes becomes that table's next snapshot.
	Edit func(*catalog.Catalog) error
	// Indexed are the values of the new snapshots.
	Indexed []values.Column
	// KeepSnapshots is how many to keep of a table that gets a new one.
	KeepSnapshots int
}

// Update stores all of a change or none, and returns the catalog that results.
// New relations, schema changes and examples get their ids.
func (s *Store) Update(ctx context.Context, change Change) (*catalog.Catalog, error) {
	var st *state
	err := s.write(ctx, func(tx *sql.Tx) (err error) {
		if st, err = read(ctx, tx); err != nil {
			return err
		}
		if err := change.Edit(&st.Catalog); err != nil {
			return err
		}
		before, err := storages(ctx, tx)
		if err != nil {
			return err
		}
		if err := st.writeTables(ctx, tx, change.KeepSnapshots); err != nil {
			return err
		}
		if err := reindex(ctx, tx, before, change.Indexed); err != nil {
			return err
		}
		return st.writeKnowledge(ctx, tx)
	})
	if err != nil {
		return nil, err
	}
	return &st.Catalog, nil
}

func (st *state) writeKnowledge(ctx context.Context, tx *sql.Tx) error {
	number(st.Relations, &st.lastIDs.Relation, func(r *catalog.Relation) *int { return &r.ID })
	number(st.Changes, &st.lastIDs.Change, func(c *catalog.SchemaChange) *int { return &c.ID })
	number(st.Examples, &st.lastIDs.Example, func(e *catalog.Example) *int { return &e.ID })
	for _, p := range st.knowledge() {
		doc, err := json.Marshal(p.field)
		if err != nil {
			return err
		}
		if string(doc) == st.parts[p.name] {
			continue
		}
		if _, err := tx.ExecContext(ctx, "REPLACE INTO knowledge VALUES (?, ?)", p.name, string(doc)); err != nil {
			return err
		}
	}
	return nil
}

func number[T any](items []T, last *int, idOf func(*T) *int) {
	for i := range items {
		if id := idOf(&items[i]); *id == 0 {
			*last++
			*id = *last
		}
	}
}
