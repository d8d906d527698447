package profile

import (
	"context"
	"fmt"
	"math/bits"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/text"
)

// Growth says that a table is an earlier snapshot with rows added, and with the same columns and types.
type Growth struct {
	Earlier *catalog.Table
	Added   string // SQL for the added rows, as it may follow FROM
}

// largeTable is the number of rows from which an append builds on the earlier profile.
const largeTable = 200_000

// outlineGrown outlines only the added rows, and merges that with the earlier profile. Estimates drift
// that way, so it reports false for a small table, and each time that a table has doubled.
func (p profiler) outlineGrown(ctx context.Context, columns []catalog.Column) ([]outline, bool, error) {
	if p.growth == nil || p.growth.Earlier.Rows < largeTable {
		return nil, false, nil
	}
	earlier := p.growth.Earlier
	outlines, err := p.outline(ctx, columns, p.growth.Added)
	if p.table.Rows += earlier.Rows; err != nil || bits.Len64(uint64(p.table.Rows)) != bits.Len64(uint64(earlier.Rows)) {
		return nil, false, err
	}
	for i, c := range columns {
		o, was := &outlines[i], earlier.Column(c.Name).Profile
		count := earlier.Rows - was.Nulls
		if was.Distinct*2 > count && !was.Complete && !was.Indexed { // most values are new
			o.Estimate += was.Distinct
		}
		o.Count, o.Estimate, o.earlier = o.Count+count, max(o.Estimate, was.Distinct), &was
		if c.Kind == catalog.KindText && !was.Indexed && !was.Complete {
			o.Longest = p.limits.IndexedValueLen + 1
		}
	}
	return outlines, true, p.mergeRanges(ctx, columns, outlines)
}

func (p profiler) mergeRanges(ctx context.Context, columns []catalog.Column, outlines []outline) error {
	var bounds []string
	var into []any
	for i, c := range columns {
		if c.Kind == catalog.KindNested {
			continue
		}
		o := &outlines[i]
		typed := func(bound string, count int64) string {
			if count == 0 {
				return "NULL::" + c.Type
			}
			return fmt.Sprintf("TRY_CAST(concat_ws(chr(0), %s) AS %s)", strings.ReplaceAll(text.QuoteString(bound), "\x00", "', '"), c.Type)
		}
		before := p.growth.Earlier.Rows - o.earlier.Nulls
		bounds = append(bounds,
			fmt.Sprintf("coalesce(least(%s, %s)::VARCHAR, '')", typed(o.earlier.Min, before), typed(o.Min, o.Count-before)),
			fmt.Sprintf("coalesce(greatest(%s, %s)::VARCHAR, '')", typed(o.earlier.Max, before), typed(o.Max, o.Count-before)))
		into = append(into, &o.Min, &o.Max)
	}
	if len(bounds) == 0 {
		return nil
	}
	return p.db.Scan(ctx, "SELECT "+strings.Join(bounds, ", "), into...)
}

// countGrown is SQL for the exact number of distinct values of a column that was unique, or 0 for one that was not.
func (p profiler) countGrown(c catalog.Column, o outline) string {
	if !o.earlier.Unique && o.earlier.Nulls < p.growth.Earlier.Rows {
		return "0"
	}
	return fmt.Sprintf("%d + (SELECT count(DISTINCT %s) FROM %s) - (SELECT count(*) FROM %s WHERE %[2]s IN (SELECT %[2]s FROM %[3]s))",
		p.growth.Earlier.Rows-o.earlier.Nulls, text.QuoteName(c.Name), p.growth.Added, p.growth.Earlier.Storage)
}
