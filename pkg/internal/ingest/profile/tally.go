package profile

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/text"
)

const (
	smallTable = 5000 // rows, up to which every column is counted exactly
	sampleRows = 200
)

// tally is what a closer look shows of a column.
type tally struct {
	Place    int      // of the column in its batch
	Distinct int64    // exact, or 0
	Values   []string // commonest first
	Whole    bool     // Values has every one, uncut
}

func (p profiler) tally(ctx context.Context, columns []catalog.Column, outlines []outline) ([]tally, error) {
	query := p.tallyTogether(columns)
	if p.table.Rows > smallTable {
		queries := make([]string, len(columns))
		for i, c := range columns {
			queries[i] = p.tallyAlone(i, c, outlines[i])
		}
		query = strings.Join(queries, " UNION ALL ")
	}
	var encoded string
	err := p.db.Scan(ctx, `SELECT coalesce(to_json(list(tally))::VARCHAR, '[]') FROM (`+query+`) AS tally(place, "distinct", "values", whole)`, &encoded)
	if err != nil {
		return nil, err
	}
	var found []tally
	err = json.Unmarshal([]byte(encoded), &found)
	tallies := slices.Repeat([]tally{{Whole: true}}, len(columns))
	for _, t := range found {
		tallies[t.Place] = t
	}
	for i, c := range columns {
		tallies[i].Whole = tallies[i].Whole && p.listable(c, outlines[i])
	}
	return tallies, err
}

func (p profiler) listable(c catalog.Column, o outline) bool {
	return c.Kind != catalog.KindNested && o.Longest <= p.limits.IndexedValueLen
}

// tallyTogether counts all columns in one grouping. On few rows, a grouping costs more to set up than to fill.
func (p profiler) tallyTogether(columns []catalog.Column) string {
	cells := make([]string, len(columns))
	for i, c := range columns {
		cells[i] = asText(text.QuoteName(c.Name), c.Kind)
	}
	return fmt.Sprintf(`SELECT place, count(*), list(left(v, %d) ORDER BY n DESC, TRY_CAST(v AS DOUBLE), v), true
		FROM (SELECT place, v, count(*) AS n FROM (SELECT unnest(range(%d)), unnest([%s]) FROM %s) AS cells(place, v) WHERE v IS NOT NULL GROUP BY ALL)
		GROUP BY place`, p.limits.IndexedValueLen, len(columns), strings.Join(cells, ", "), p.table.Storage)
}

// tallyAlone lists a column's values if they may be few enough to keep, and
// otherwise samples them. The estimate can be out by a third, so it gets a margin.
func (p profiler) tallyAlone(place int, c catalog.Column, o outline) string {
	name, source, distinct := text.QuoteName(c.Name), p.table.Storage, "count(*)"
	keepable := p.limits.ListedValues
	if c.Kind == catalog.KindText {
		keepable = max(keepable, p.limits.IndexedValues)
	}
	whole := p.listable(c, o) && o.Estimate <= int64(keepable)*3/2
	if !whole {
		source, distinct = fmt.Sprintf("(SELECT %s FROM %s WHERE %[1]s IS NOT NULL LIMIT %[3]d)", name, source, sampleRows), "0"
		switch {
		case !couldBeKey(c) || o.Estimate*2 < o.Count:
		case o.earlier != nil:
			distinct = p.countGrown(c, o)
		default:
			distinct = fmt.Sprintf("(SELECT %s FROM %s)", countDistinct(c, o), p.table.Storage)
		}
	}
	return fmt.Sprintf(`SELECT %d, %s, list(left(%s, %d) ORDER BY n DESC, v), %t
		FROM (SELECT %s, count(*) FROM %s WHERE %[6]s IS NOT NULL GROUP BY 1) AS counts(v, n)`,
		place, distinct, asText("v", c.Kind), p.limits.IndexedValueLen, whole, name, source)
}

func asText(value string, kind catalog.Kind) string {
	if kind == catalog.KindNested {
		return "to_json(" + value + ")::VARCHAR"
	}
	return value + "::VARCHAR"
}

// countDistinct counts dense whole numbers in a bitmap, which is far cheaper than a hash table.
func countDistinct(c catalog.Column, o outline) string {
	least, leastErr := strconv.ParseInt(o.Min, 10, 48)
	most, mostErr := strconv.ParseInt(o.Max, 10, 48)
	if c.Kind == catalog.KindInteger && leastErr == nil && mostErr == nil && most-least < min(64*o.Count, 500_000_000) {
		return fmt.Sprintf("bit_count(bitstring_agg(%s::BIGINT, %d, %d))", text.QuoteName(c.Name), least, most)
	}
	return "count(DISTINCT " + text.QuoteName(c.Name) + ")"
}

func couldBeKey(c catalog.Column) bool {
	return slices.Contains([]catalog.Kind{catalog.KindInteger, catalog.KindText, catalog.KindDate, catalog.KindOther}, c.Kind) || strings.HasSuffix(c.Type, ",0)")
}
