package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/internal/values"
)

// reindex forgets the values of storages that are gone or indexed anew, and adds the new ones.
func reindex(ctx context.Context, tx *sql.Tx, before []string, columns []values.Column) error {
	after, err := storages(ctx, tx)
	if err != nil {
		return err
	}
	kept := map[string]bool{}
	for _, storage := range after {
		kept[storage] = true
	}
	for _, c := range columns {
		kept[c.Storage] = false
	}
	if stale := slices.DeleteFunc(before, func(storage string) bool { return kept[storage] }); len(stale) > 0 {
		if _, err := tx.ExecContext(ctx, "DELETE FROM stored_values WHERE storage IN (SELECT value FROM json_each(?))", jsonList(stale)); err != nil {
			return err
		}
	}
	return insertValues(ctx, tx, columns)
}

// wordMark starts the key of a row that holds no value, but says that some value of several words has
// this one. Such rows sort after all values. The mark alone says that a column's words are listed,
// which those indexed by an earlier release are not.
const wordMark = "\U0010FFFF"

// listedWords leaves out words with digits, of which each value may have its own.
func listedWords(key string) []string {
	return slices.DeleteFunc(strings.Fields(key), func(word string) bool { return strings.ContainsAny(word, "0123456789") })
}

// insertValues adds rows in the order of their key, and many to a statement, as SQLite is fastest so.
func insertValues(ctx context.Context, tx *sql.Tx, columns []values.Column) error {
	type entry struct {
		key, value string
		column     *values.Column
	}
	var entries []entry
	for i, c := range columns {
		words := map[string]bool{"": true}
		for _, value := range c.Values {
			key := text.Fold(value)
			if key != "" {
				entries = append(entries, entry{key, value, &columns[i]})
			}
			if strings.Contains(key, " ") {
				for _, word := range listedWords(key) {
					words[word] = true
				}
			}
		}
		for word := range words {
			entries = append(entries, entry{wordMark + word, "", &columns[i]})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.key, b.key) })
	for batch := range slices.Chunk(entries, 200) {
		args := make([]any, 0, 4*len(batch))
		for _, e := range batch {
			args = append(args, e.key, e.column.Storage, e.column.Name, e.value)
		}
		statement := "INSERT OR IGNORE INTO stored_values VALUES (?, ?, ?, ?)" + strings.Repeat(", (?, ?, ?, ?)", len(batch)-1)
		if _, err := tx.ExecContext(ctx, statement, args...); err != nil {
			return err
		}
	}
	return nil
}

// Values returns the index of these snapshots' values.
func (s *Store) Values(tables []catalog.Table) values.Index {
	ix := valueIndex{db: s.db, tables: make(map[string]string, len(tables))}
	names, indexed := make([]string, len(tables)), []string{}
	for i, t := range tables {
		ix.tables[t.Storage], names[i] = t.Name, t.Storage
		if slices.ContainsFunc(t.Columns, func(c catalog.Column) bool {
			return c.Kind == catalog.KindText && (c.Profile.Indexed || c.Profile.Sampled)
		}) {
			indexed = append(indexed, t.Storage)
		}
	}
	ix.storages, ix.indexed = jsonList(names), jsonList(indexed)
	return ix
}

type valueIndex struct {
	db       *sql.DB
	tables   map[string]string // by storage
	storages string
	indexed  string // the storages that have an indexed column
}

func (ix valueIndex) Equal(ctx context.Context, keys []string) ([]values.Match, error) {
	return ix.find(ctx, "key IN (SELECT value FROM json_each(?2))", jsonList(keys), -1)
}

func (ix valueIndex) Starting(ctx context.Context, prefix string, limit int) ([]values.Match, error) {
	return ix.find(ctx, "key >= ?2 AND key < ?2 || char(1114111)", prefix, limit)
}

func (ix valueIndex) Containing(ctx context.Context, words string, limit int) ([]values.Match, error) {
	if possible, err := ix.mayContain(ctx, words); !possible || err != nil {
		return nil, err
	}
	return ix.find(ctx, "key < char(1114111) AND instr(key, ?2) AND instr(' ' || key || ' ', ' ' || ?2 || ' ')", words, limit)
}

// mayContain spares a scan of the whole index for a word that no value has.
func (ix valueIndex) mayContain(ctx context.Context, words string) (possible bool, err error) {
	err = ix.db.QueryRowContext(ctx, `
		SELECT EXISTS (SELECT 1 FROM json_each(?1) WHERE value NOT IN (SELECT storage FROM stored_values WHERE key = ?3))
			OR NOT EXISTS (SELECT 1 FROM json_each(?2) AS word WHERE NOT EXISTS (
				SELECT 1 FROM stored_values WHERE key IN (word.value, ?3 || word.value) AND +storage IN (SELECT value FROM json_each(?4))))`,
		ix.indexed, jsonList(listedWords(words)), wordMark, ix.storages).Scan(&possible)
	return possible, err
}

// find filters on storage after the key: the + stops SQLite from seeking every pair of the two.
func (ix valueIndex) find(ctx context.Context, condition, argument string, limit int) ([]values.Match, error) {
	scan := func(rows *sql.Rows, m *values.Match) error {
		var storage string
		err := rows.Scan(&m.Key, &storage, &m.Column, &m.Value)
		m.Table = ix.tables[storage]
		return err
	}
	return collect(ctx, ix.db, scan, `
		SELECT key, storage, column_name, value FROM stored_values
		WHERE +storage IN (SELECT value FROM json_each(?1)) AND `+condition+`
		ORDER BY key, storage, column_name, value LIMIT ?3`, ix.storages, argument, limit)
}
