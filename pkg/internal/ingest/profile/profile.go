// Package profile summarises the columns of a loaded table.
package profile

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine/duckdb"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/internal/values"
	"flyquery/pkg/settings"
)

const (
	batch    = 50 // columns in one statement: planning time grows faster than their number
	examples = 8  // the values kept of a column that has too many to list
)

// Table fills in the table's row count and its columns' profiles, and returns the values to index. growth may be nil.
func Table(ctx context.Context, db *duckdb.Writer, t *catalog.Table, growth *Growth, limits settings.Loading) ([]values.Column, error) {
	p := profiler{db: db, table: t, growth: growth, limits: limits}
	var indexed []values.Column
	for columns := range slices.Chunk(t.Columns, batch) {
		outlines, done, err := p.outlineGrown(ctx, columns)
		if err == nil && !done {
			outlines, err = p.outline(ctx, columns, t.Storage)
		}
		if err != nil {
			return nil, err
		}
		tallies, err := p.tally(ctx, columns, outlines)
		if err != nil {
			return nil, err
		}
		for i := range columns {
			c := &columns[i]
			if c.Profile = p.summarise(*c, outlines[i], tallies[i]); c.Profile.Indexed {
				indexed = append(indexed, values.Column{Storage: t.Storage, Name: c.Name, Values: tallies[i].Values})
			}
		}
	}
	return indexed, nil
}

type profiler struct {
	db     *duckdb.Writer
	table  *catalog.Table
	growth *Growth
	limits settings.Loading
}

// outline is what one cheap pass shows of a column.
type outline struct {
	Count, Estimate int64 // of values, and of distinct ones
	Min, Max        string
	Longest         int
	earlier         *catalog.Profile // set if the figures were merged with this
}

func (p profiler) outline(ctx context.Context, columns []catalog.Column, source string) ([]outline, error) {
	repeats, err := p.repeats(ctx, columns, source)
	if err != nil {
		return nil, err
	}
	structs := make([]string, len(columns))
	for i, c := range columns {
		name := text.QuoteName(c.Name)
		least, most, longest := "min("+name+")::VARCHAR", "max("+name+")::VARCHAR", "0"
		switch c.Kind {
		case catalog.KindNested:
			least, most = "''", "''"
		case catalog.KindText:
			longest = "max(strlen(" + name + "::VARCHAR))"
		}
		rest := fmt.Sprintf("estimate: approx_count_distinct(%s), min: %s, max: %s, longest: %s", name, least, most, longest)
		structs[i] = fmt.Sprintf("{count: count(%s), %s}", name, rest)
		if repeats[i] {
			structs[i] = fmt.Sprintf(`(SELECT {count: sum("its rows")::BIGINT, %s} FROM (SELECT %s, count(%[2]s) AS "its rows" FROM %s GROUP BY 1))`, rest, name, source)
		}
	}
	var encoded string
	err = p.db.Scan(ctx, fmt.Sprintf("SELECT count(*), to_json([%s])::VARCHAR FROM %s", strings.Join(structs, ", "), source), &p.table.Rows, &encoded)
	if err != nil {
		return nil, err
	}
	var outlines []outline
	return outlines, json.Unmarshal([]byte(encoded), &outlines)
}

// repeats marks the columns of text that have few values, in a large table. The engine
// groups those by their dictionaries, in a quarter of the time that it takes to compare each cell.
func (p profiler) repeats(ctx context.Context, columns []catalog.Column, source string) ([]bool, error) {
	const leading = 10_000
	repeats := make([]bool, len(columns))
	var rows int64
	if err := p.db.Scan(ctx, "SELECT count(*) FROM "+source, &rows); err != nil || rows < largeTable {
		return repeats, err
	}
	tests, into := make([]string, len(columns)), make([]any, len(columns))
	for i, c := range columns {
		if tests[i], into[i] = "false", &repeats[i]; c.Kind == catalog.KindText {
			tests[i] = fmt.Sprintf("approx_count_distinct(%s) < %d", text.QuoteName(c.Name), leading/3)
		}
	}
	return repeats, p.db.Scan(ctx, fmt.Sprintf("SELECT %s FROM (FROM %s LIMIT %d)", strings.Join(tests, ", "), source, leading), into...)
}

func (p profiler) summarise(c catalog.Column, o outline, t tally) catalog.Profile {
	shown := func(cell string) string {
		return duckdb.ValueOf(c.Kind, fmt.Sprintf("%.*s", p.limits.IndexedValueLen, cell)).Text
	}
	profile := catalog.Profile{
		Nulls:    p.table.Rows - o.Count,
		Distinct: min(o.Count, max(o.Estimate, int64(len(t.Values)))),
		Unique:   o.Count > 0 && t.Distinct == o.Count,
		Min:      shown(o.Min),
		Max:      shown(o.Max),
		Complete: t.Whole && len(t.Values) <= p.limits.ListedValues,
		Indexed:  t.Whole && c.Kind == catalog.KindText && len(t.Values) <= p.limits.IndexedValues,
		Personal: LooksPersonal(c.Header, t.Values),
	}
	if t.Distinct > 0 {
		profile.Distinct = t.Distinct
	}
	kept := t.Values
	if !profile.Complete {
		kept = kept[:min(len(kept), examples)]
	}
	for _, value := range kept {
		profile.Values = append(profile.Values, shown(value))
	}
	return profile
}
