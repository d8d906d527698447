package inspect

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

const (
	bins      = 10
	topValues = 3
)

// tally gathers the aggregates of many columns into few queries, and hands each its result.
type tally struct {
	exprs []query.Expr
	takes []func(catalog.Value)
}

func (t *tally) add(e query.Expr, take func(catalog.Value)) {
	t.exprs, t.takes = append(t.exprs, e), append(t.takes, take)
}

func (i *inspection) settle(ctx context.Context, t tally) error {
	values, err := i.aggregate(ctx, t.exprs)
	for n, v := range values {
		t.takes[n](v)
	}
	return err
}

// summarise finds each column's range in one pass, and then its histogram or top values in another.
func (i *inspection) summarise(ctx context.Context) error {
	i.report.Columns = make([]catalog.ColumnSummary, len(i.table.Columns))
	var ranges, counts tally
	for n := range i.table.Columns {
		c, summary := &i.table.Columns[n], &i.report.Columns[n]
		*summary = catalog.ColumnSummary{
			Name: c.Name, Role: c.Meaning.Role.Value, Meaning: describe(c.Meaning), Missing: c.Profile.Nulls, Distinct: c.Profile.Distinct,
		}
		i.askRange(&ranges, c, summary)
	}
	if err := i.settle(ctx, ranges); err != nil {
		return err
	}
	for n := range i.table.Columns {
		c, summary := &i.table.Columns[n], &i.report.Columns[n]
		if c.Name == i.report.Date {
			i.report.From, i.report.To = summary.Min, summary.Max
		}
		if ordered(c) {
			i.askHistogram(&counts, c, summary)
		} else if c.Kind != catalog.KindNested && c.Kind != catalog.KindOther {
			i.askTop(&counts, c, summary)
		}
	}
	return i.settle(ctx, counts)
}

// ordered reports whether a column's values lie on a scale.
func ordered(c *catalog.Column) bool {
	return slices.Contains([]catalog.Role{catalog.RoleMeasure, catalog.RoleYear, catalog.RoleDate}, c.Meaning.Role.Value)
}

func (i *inspection) askRange(t *tally, c *catalog.Column, summary *catalog.ColumnSummary) {
	if placeholders := c.Meaning.Missing.Value; len(placeholders) > 0 {
		t.add(i.countWhere(oneOf(i.col(c), c.Kind, placeholders)), func(v catalog.Value) { summary.Missing += integer(v) })
	}
	if !ordered(c) {
		return
	}
	t.add(query.Call(query.Min, i.col(c)), func(v catalog.Value) { summary.Min = v.String() })
	t.add(query.Call(query.Max, i.col(c)), func(v catalog.Value) { summary.Max = v.String() })
	for n, fraction := range []float64{0.25, 0.5, 0.75} {
		if c.Meaning.Role.Value == catalog.RoleMeasure {
			t.add(query.Call(query.Percentile, i.col(c), query.Number(fraction)), func(v catalog.Value) {
				quartiles := i.quartiles[c.Name]
				quartiles[n] = number(v)
				i.quartiles[c.Name] = quartiles
			})
		}
	}
}

func oneOf(e query.Expr, kind catalog.Kind, values []string) query.Expr {
	in := query.Call(query.In, e)
	for _, v := range values {
		in.Args = append(in.Args, query.Lit(kind, v))
	}
	return in
}

func (i *inspection) askHistogram(t *tally, c *catalog.Column, summary *catalog.ColumnSummary) {
	edges := edgesOf(c, summary.Min, summary.Max)
	if edges == nil {
		return
	}
	for n := range len(edges) + 1 {
		var bounds []query.Expr
		if n > 0 {
			bounds = append(bounds, query.Call(query.GreaterOrEqual, i.col(c), edges[n-1]))
		}
		if n < len(edges) {
			bounds = append(bounds, query.Call(query.Less, i.col(c), edges[n]))
		}
		t.add(i.countWhere(query.All(bounds...)), func(v catalog.Value) { summary.Histogram = append(summary.Histogram, integer(v)) })
	}
}

// edgesOf gives the inner edges of equal bins, or nil when there is no range to part. A few whole numbers or days get a bin each.
func edgesOf(c *catalog.Column, least, greatest string) (edges []query.Expr) {
	low, high, whole := number(catalog.Value{Text: least}), number(catalog.Value{Text: greatest}), c.Kind == catalog.KindInteger
	edge := query.Number
	if c.Meaning.Role.Value == catalog.RoleDate {
		low, high, whole = dayNumber(least), dayNumber(greatest), true
		edge = func(day float64) query.Expr { return query.Date(dayOf(day)) }
	}
	if !(low < high) || math.IsInf(high-low, 0) {
		return nil
	}
	n := float64(bins)
	if whole {
		high++
		n = min(n, high-low)
	}
	for k := 1.0; k < n; k++ {
		edges = append(edges, edge(float64(float32(k*(high-low)/n))+low))
	}
	return edges
}

const secondsInDay = 24 * 60 * 60

// dayNumber counts days from 1970. It is NaN for what is no date.
func dayNumber(value string) float64 {
	day, err := time.Parse(time.DateOnly, value[:min(len(value), len(time.DateOnly))])
	if err != nil {
		return math.NaN()
	}
	return float64(day.Unix() / secondsInDay)
}

func dayOf(n float64) time.Time { return time.Unix(int64(math.Ceil(n))*secondsInDay, 0).UTC() }

func (i *inspection) askTop(t *tally, c *catalog.Column, summary *catalog.ColumnSummary) {
	values := slices.DeleteFunc(slices.Clone(c.Profile.Values), func(v string) bool { return slices.Contains(c.Meaning.Missing.Value, v) })
	for _, value := range values[:min(len(values), topValues)] {
		t.add(i.countWhere(oneOf(i.col(c), c.Kind, []string{value})), func(v catalog.Value) {
			summary.Top = append(summary.Top, catalog.ValueCount{Value: value, Rows: integer(v)})
			slices.SortStableFunc(summary.Top, func(a, b catalog.ValueCount) int { return cmp.Compare(b.Rows, a.Rows) })
		})
	}
}
