// Package profile summarises the columns of a loaded table.
package profile

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine/duckdb"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/internal/values"
	"flyquery/pkg/settings"
)

const (
	batch      = 50   // columns in one statement: planning time grows faster than their number
	smallTable = 2000 // rows, up to which every column is counted exactly
	sampleRows = 200
	examples   = 8 // the values kept of a column that has too many to list
)

// Table fills in the table's row count and its columns' profiles, and returns the values to index.
func Table(ctx context.Context, db *duckdb.Writer, t *catalog.Table, limits settings.Loading) ([]values.Column, error) {
	p := profiler{db: db, table: t, limits: limits}
	var indexed []values.Column
	for columns := range slices.Chunk(t.Columns, batch) {
		outlines, err := p.outline(ctx, columns)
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
	limits settings.Loading
}

// outline is what one cheap pass shows of a column.
type outline struct {
	Count, Estimate int64 // of values, and of distinct ones
	Min, Max        string
	Longest         int
}

// tally is what a closer look shows.
type tally struct {
	Column   int
	Distinct int64    // exact, or 0
	Values   []string // commonest first
	All      bool     // Values has every one
}

func (p profiler) outline(ctx context.Context, columns []catalog.Column) ([]outline, error) {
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
		structs[i] = fmt.Sprintf("{count: count(%s), estimate: approx_count_distinct(%[1]s), min: %s, max: %s, longest: %s}", name, least, most, longest)
	}
	var encoded string
	err := p.db.Scan(ctx, fmt.Sprintf("SELECT count(*), to_json([%s])::VARCHAR FROM %s", strings.Join(structs, ", "), p.table.Storage), &p.table.Rows, &encoded)
	if err != nil {
		return nil, err
	}
	var outlines []outline
	return outlines, json.Unmarshal([]byte(encoded), &outlines)
}

func (p profiler) tally(ctx context.Context, columns []catalog.Column, outlines []outline) ([]tally, error) {
	queries := make([]string, len(columns))
	for i, c := range columns {
		queries[i] = p.tallyQuery(i, c, outlines[i])
	}
	var encoded string
	err := p.db.Scan(ctx, fmt.Sprintf("SELECT to_json(list(tally))::VARCHAR FROM (%s) AS tally", strings.Join(queries, " UNION ALL ")), &encoded)
	if err != nil {
		return nil, err
	}
	var tallies []tally
	err = json.Unmarshal([]byte(encoded), &tallies)
	slices.SortFunc(tallies, func(a, b tally) int { return a.Column - b.Column })
	return tallies, err
}

// tallyQuery lists a column's values if they may be few enough to keep, and
// otherwise samples them. The estimate can be out by a third, so it gets a margin.
func (p profiler) tallyQuery(i int, c catalog.Column, o outline) string {
	name, source, distinct := text.QuoteName(c.Name), p.table.Storage, "count(*)"
	keepable := p.limits.ListedValues
	if c.Kind == catalog.KindText {
		keepable = max(keepable, p.limits.IndexedValues)
	}
	all := c.Kind != catalog.KindNested && o.Longest <= p.limits.IndexedValueLen && (o.Count <= smallTable || o.Estimate <= int64(keepable)*3/2)
	if !all {
		source, distinct = fmt.Sprintf("(SELECT %s FROM %s WHERE %[1]s IS NOT NULL LIMIT %[3]d)", name, source, sampleRows), "0"
		if couldBeKey(c) && o.Estimate*3 >= o.Count*2 {
			distinct = fmt.Sprintf("(SELECT %s FROM %s)", countDistinct(c, o), p.table.Storage)
		}
	}
	shown := "v::VARCHAR"
	if c.Kind == catalog.KindNested {
		shown = "to_json(v)::VARCHAR"
	}
	if !all {
		shown = fmt.Sprintf("left(%s, %d)", shown, p.limits.IndexedValueLen)
	}
	return fmt.Sprintf(`SELECT %d AS "column", %s AS "distinct", list(%s ORDER BY n DESC, v) AS "values", %t AS "all"
		FROM (SELECT %s AS v, count(*) AS n FROM %s WHERE %[5]s IS NOT NULL GROUP BY 1)`, i, distinct, shown, all, name, source)
}

// countDistinct counts dense whole numbers in a bitmap, which is far cheaper than a hash table.
func countDistinct(c catalog.Column, o outline) string {
	least, leastErr := strconv.ParseInt(o.Min, 10, 48)
	most, mostErr := strconv.ParseInt(o.Max, 10, 48)
	if c.Type == "BIGINT" && leastErr == nil && mostErr == nil && most-least < min(64*o.Count, 500_000_000) {
		return fmt.Sprintf("bit_count(bitstring_agg(%s, %d, %d))", text.QuoteName(c.Name), least, most)
	}
	return "count(DISTINCT " + text.QuoteName(c.Name) + ")"
}

func couldBeKey(c catalog.Column) bool {
	return slices.Contains([]catalog.Kind{catalog.KindInteger, catalog.KindText, catalog.KindDate, catalog.KindOther}, c.Kind) || strings.HasSuffix(c.Type, ",0)")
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
		Complete: t.All && len(t.Values) <= p.limits.ListedValues,
		Indexed:  t.All && c.Kind == catalog.KindText && len(t.Values) <= p.limits.IndexedValues,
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
