package layout

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

// Table is a result as it is shown.
type Table struct {
	catalog.Result
	TotalRows int // at its end
}

// Plain gives the rows as they stand.
func (g *Grid) Plain() Table { return Table{Result: resultOf(g.Labelled(), g.rows)} }

// resultOf drops the hidden keys. A column that has gained a word, such as Other among years, becomes one of text.
func resultOf(fields []catalog.Field, rows []catalog.Row) catalog.Result {
	result := catalog.Result{Columns: fields, Rows: make([]catalog.Row, len(rows))}
	for r, row := range rows {
		result.Rows[r] = row[:len(fields)]
		for i, v := range result.Rows[r] {
			if v.Kind == catalog.KindText && fields[i].Kind != catalog.KindText {
				fields[i].Kind, fields[i].Type = catalog.KindText, "VARCHAR"
			}
		}
	}
	return result
}

// Totalled gives the rows, and under them their total: one for each currency.
func (g *Grid) Totalled() (Table, error) {
	if len(g.keys()) == 0 {
		return Table{}, errors.New("it is a total already")
	}
	totals, err := g.totals(nil)
	if err != nil {
		return Table{}, err
	}
	fields, rows := g.Labelled(), slices.Clone(g.rows)
	at := slices.IndexFunc(g.shown(g.keys()), func(i int) bool { return len(totals) > 0 && totals[0][i].IsNull() })
	for _, row := range totals {
		if at >= 0 {
			row[g.shown(g.keys())[at]] = totalLabel
		}
		rows = append(rows, row)
	}
	return Table{resultOf(fields, rows), len(totals)}, nil
}

var totalLabel = catalog.Value{Kind: catalog.KindText, Text: "Total"}

// pivot holds the state of turning the values of one of a grid's columns into columns.
type pivot struct {
	*Grid
	across   int
	down     []int // the columns that name a row
	measures []int
	heads    []catalog.Row // one for each value across
}

// Pivot makes a column of each value of the last column of labels, and with total adds totals both ways.
func (g *Grid) Pivot(total bool) (Table, error) {
	p, err := g.newPivot()
	if err != nil {
		return Table{}, err
	}
	cells := g.rows
	if g.top != nil && len(without(p.down, g.folded)) == 0 {
		cells = slices.SortedStableFunc(slices.Values(cells), g.byRank)
	}
	fields, rows := p.fields(), p.spread(cells)
	if !total {
		return Table{Result: resultOf(fields, rows)}, nil
	}
	sides, err := g.totals(p.down)
	if err != nil {
		return Table{}, err
	}
	bottom, err := g.totals([]int{p.across})
	if err != nil {
		return Table{}, err
	}
	corners, err := g.totals(nil)
	if err != nil {
		return Table{}, err
	}
	for _, m := range p.measures {
		fields = append(fields, p.field(m, "total", "Total"))
	}
	last := p.withTotals(p.spread(bottom), bottom, corners)
	for _, row := range last {
		row[0] = cmp.Or(row[0], totalLabel)
	}
	return Table{resultOf(fields, append(p.withTotals(rows, cells, sides), last...)), len(last)}, nil
}

func (g *Grid) newPivot() (pivot, error) {
	const mostColumns = 100
	p := pivot{Grid: g, measures: g.where(func(i int) bool { return i < len(g.columns) && g.columns[i].measure })}
	if last := len(g.columns) - 1; len(p.measures) == 0 && g.columns[last].Kind.Numeric() {
		p.measures = []int{last} // the rows were grouped before this query
	}
	labels := without(g.shown(g.keys()), p.measures)
	if len(labels) < 2 || len(p.measures) == 0 {
		return p, errors.New(`it needs an amount by two things, as in "revenue by region and year"`)
	}
	p.across = labels[len(labels)-1]
	p.down = without(g.where(func(int) bool { return true }), append(slices.Clone(p.measures), p.across))
	p.heads = distinct(g.rows, p.across)
	name := g.label(g.columns[p.across])
	if len(p.heads)*len(p.measures) > mostColumns {
		return p, fmt.Errorf(`%s would make more than %d columns; add "top 10 and other", or name it first`, name, mostColumns)
	}
	if len(distinct(g.rows, append(slices.Clone(p.down), p.across)...)) < len(g.rows) {
		return p, fmt.Errorf("several rows would share a cell under one %s", inSentence(name))
	}
	folded := slices.Contains(g.folded, p.across)
	if folded && len(g.folded) > 1 {
		return p, fmt.Errorf("its Other has no one %s", inSentence(name))
	}
	if c := g.columns[p.across]; folded {
		slices.SortStableFunc(p.heads, g.byRank)
	} else if c.Kind != catalog.KindText || g.isTime(p.across) && c.expr.Op != query.PartName {
		slices.SortStableFunc(p.heads, func(a, b catalog.Row) int { return compare(a[p.across], b[p.across]) })
	} else {
		slices.SortStableFunc(p.heads, func(a, b catalog.Row) int { return nullsLast(a[p.across]) - nullsLast(b[p.across]) })
	}
	return p, nil
}

// nullsLast is a sort key that puts NULL after any other value.
func nullsLast(v catalog.Value) int { return slices.Index([]catalog.Value{{}}, v) }

func compare(a, b catalog.Value) int {
	return cmp.Or(nullsLast(a)-nullsLast(b), cmp.Compare(number(a), number(b)), cmp.Compare(a.Text, b.Text))
}

func (p pivot) fields() (fields []catalog.Field) {
	labelled := p.Labelled()
	for _, i := range p.shown(p.down) {
		fields = append(fields, labelled[i])
	}
	for _, head := range p.heads {
		v := head[p.across]
		for _, m := range p.measures {
			fields = append(fields, p.field(m, cmp.Or(v.String(), "none"), cmp.Or(periodLabel(v, p.columns[p.across].expr), v.String(), "(none)")))
		}
	}
	return fields
}

func (p pivot) field(measure int, name, label string) catalog.Field {
	f := p.Labelled()[measure]
	if len(p.measures) > 1 {
		name, label = name+" "+f.Name, label+": "+inSentence(f.Label)
	}
	f.Name, f.Label = name, label
	return f
}

// periodLabel names the period that a day starts, if the column is of such periods.
func periodLabel(v catalog.Value, e query.Expr) string {
	day, err := time.Parse(time.DateOnly, v.Text[:min(len(v.Text), len(time.DateOnly))])
	switch {
	case err != nil || e.Op != query.Truncate:
		return ""
	case e.Unit == query.Month:
		return day.Format("Jan 2006")
	case e.Unit == query.Quarter:
		return PeriodName(day, day.AddDate(0, 3, 0))
	case e.Unit == query.Year:
		return day.Format("2006")
	}
	return ""
}

// spread turns rows into those of the pivot.
func (p pivot) spread(rows []catalog.Row) []catalog.Row {
	labels, across := p.shown(p.down), []int{p.across}
	rowAt, headAt := places(rows, p.down), places(p.heads, across)
	spread := make([]catalog.Row, len(rowAt))
	for r, first := range distinct(rows, p.down...) {
		spread[r] = make(catalog.Row, len(labels)+len(p.heads)*len(p.measures))
		for i, label := range labels {
			spread[r][i] = first[label]
		}
	}
	for _, row := range rows {
		head := headAt[keyOf(row, across)]
		for i, m := range p.measures {
			if head > 0 {
				spread[rowAt[keyOf(row, p.down)]-1][len(labels)+(head-1)*len(p.measures)+i] = row[m]
			}
		}
	}
	return spread
}

// withTotals ends each row of a pivot, which was spread from rows, with its total.
func (p pivot) withTotals(spread, rows, totals []catalog.Row) []catalog.Row {
	byKey := map[string]catalog.Row{}
	for _, total := range totals {
		byKey[keyOf(total, p.down)] = total
	}
	for r, first := range distinct(rows, p.down...) {
		for _, m := range p.measures {
			var cell catalog.Value
			if total := byKey[keyOf(first, p.down)]; total != nil {
				cell = total[m]
			}
			spread[r] = append(spread[r], cell)
		}
	}
	return spread
}
