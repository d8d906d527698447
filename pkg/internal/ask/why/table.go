package why

import (
	"cmp"
	"context"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

const other = "Other"

// table is the segments that are shown. They do not overlap, and make up the whole.
type table struct {
	lines      []line
	whole      line
	dimensions []*dimension // that the labels name
}

// line is a row of the result.
type line struct {
	label        string
	standsOut    bool
	tally                         // of which only top and bottom are filled in
	exact        [2]catalog.Value // top, as the engine wrote it
	quantity     [2]float64
	contribution float64
}

// tabulate chooses the segments, and asks for their figures in one query that a user can check.
func (a *analysis) tabulate(ctx context.Context, s search) (t table, err error) {
	segments := s.drivers()
	standOut := len(segments) > 0
	if !standOut {
		segments = s.breakdown()
	}
	var labels []string
	var cases []query.Expr
	for _, segment := range segments {
		for _, d := range segment.dimensions {
			t.dimensions = append(t.dimensions, s.dimensions[d])
		}
		labels = append(labels, s.label(segment))
		cases = append(cases, s.condition(segment), query.String(s.label(segment)))
	}
	key := query.String("All")
	if len(cases) > 0 {
		key = query.Call(query.Case, append(cases, query.String(other))...)
	}
	result, err := a.run(ctx, a.compared(append([]query.Output{{Expr: key, Name: "segment"}}, a.parts()...)...))
	if err != nil {
		return t, err
	}
	for _, row := range result.Rows {
		l := a.lineOf(row)
		l.standsOut = standOut && slices.Contains(labels, l.label)
		t.whole.add(&l.tally, 1)
		t.whole.quantity[0] += l.quantity[0]
		t.whole.quantity[1] += l.quantity[1]
		t.lines = append(t.lines, l)
	}
	if !t.whole.agrees(s.whole, a.figure.bottom != nil) {
		return t, unanswerable("%s does not add up over its segments, so its change cannot be shared among them.", a.name)
	}
	t.whole.contribution = rounded(a.figure.value(t.whole.period[1])) - rounded(a.figure.value(t.whole.period[0]))
	for i := range t.lines {
		t.lines[i].contribution = a.figure.contribution(t.lines[i].tally, t.whole.tally)
	}
	slices.SortStableFunc(t.lines, func(x, y line) int {
		last := func(l line) int { return slices.Index([]string{other}, l.label) }
		way := float64(cmp.Or(t.direction(), Up))
		return cmp.Or(last(x)-last(y), cmp.Compare(way*y.contribution, way*x.contribution))
	})
	a.Result, a.Waterfall = a.rows(t, result.Columns[1]), a.waterfall(t)
	return t, nil
}

func (t table) direction() Direction { return Direction(cmp.Compare(t.whole.contribution, 0)) }

// whole is the figure, put together again.
func (f figure) whole() query.Expr {
	if f.bottom == nil {
		return f.top
	}
	return query.Call(query.Divide, f.top, *f.bottom)
}

func (a *analysis) inPeriods(prefix string, part query.Expr) []query.Output {
	return []query.Output{{Expr: a.part(part, a.within(a.before)), Name: prefix + "before"}, {Expr: a.part(part, a.within(a.after)), Name: prefix + "after"}}
}

// parts are the outputs of the last query, after the segment.
func (a *analysis) parts() []query.Output {
	switch f := a.figure; {
	case f.bottom != nil:
		return slices.Concat(a.inPeriods("numerator_", f.top), a.inPeriods("denominator_", *f.bottom))
	case f.quantity != nil:
		return slices.Concat(a.inPeriods("", f.top), a.inPeriods("quantity_", *f.quantity))
	default:
		return a.inPeriods("", f.top)
	}
}

func (a *analysis) lineOf(row catalog.Row) line {
	l := line{label: row[0].Text}
	for i := range l.period {
		l.exact[i], l.period[i].top = row[1+i], number(row[1+i])
		if a.figure.bottom != nil {
			l.period[i].bottom = number(row[3+i])
		} else if a.figure.quantity != nil {
			l.quantity[i] = number(row[3+i])
		}
	}
	return l
}

func (c *cube) condition(s *segment) query.Expr {
	var conditions []query.Expr
	for i, d := range s.dimensions {
		if column, v := c.dimensions[d].column, c.values[d][s.values[i]]; v.IsNull() {
			conditions = append(conditions, query.Call(query.IsNull, column))
		} else {
			conditions = append(conditions, query.Call(query.Equal, column, query.Lit(v.Kind, v.Text)))
		}
	}
	return query.All(conditions...)
}

func (c *cube) name(s *segment) string {
	var parts []string
	for i, d := range s.dimensions {
		parts = append(parts, c.dimensions[d].name+": "+cmp.Or(c.values[d][s.values[i]].Text, "(none)"))
	}
	return strings.Join(parts, ", ")
}

func (c *cube) label(s *segment) string {
	var notes []string
	if s.period[0].empty() {
		notes = append(notes, "new")
	} else if s.period[1].empty() {
		notes = append(notes, "gone")
	}
	for _, earlier := range s.except {
		notes = append(notes, "except "+c.name(earlier))
	}
	if len(notes) == 0 {
		return c.name(s)
	}
	return c.name(s) + " (" + strings.Join(notes, "; ") + ")"
}

// rate is the part of a line's contribution that its own average or ratio makes, at its mean weight. The rest is mix.
func (a *analysis) rate(l, whole line) float64 {
	if l.period[0].bottom == 0 || l.period[1].bottom == 0 {
		return 0
	}
	return a.figure.size(l.tally, whole.tally) * a.figure.change(l.tally)
}

// price is the part of a line's change that its average price makes, at its mean quantity. The rest is volume.
func (l line) price() float64 {
	if l.quantity[0] == 0 || l.quantity[1] == 0 {
		return 0
	}
	return (l.period[1].top/l.quantity[1] - l.period[0].top/l.quantity[0]) * (l.quantity[0] + l.quantity[1]) / 2
}

// rows lays the table out. Top is the engine's column for the top of the figure.
func (a *analysis) rows(t table, top catalog.Field) catalog.Result {
	result := catalog.Result{Rows: make([]catalog.Row, len(t.lines))}
	column := func(field catalog.Field, value func(line) catalog.Value) {
		result.Columns = append(result.Columns, field)
		for i, l := range t.lines {
			result.Rows[i] = append(result.Rows[i], value(l))
		}
	}
	amounts := func(name, label string, value func(line) float64) {
		column(floats(name, label, a.unit), func(l line) catalog.Value { return float(value(l)) })
	}
	column(segmentField, func(l line) catalog.Value { return catalog.Value{Kind: catalog.KindText, Text: l.label} })
	for i, field := range []catalog.Field{floats("before", a.before.String(), a.unit), floats("after", a.after.String(), a.unit), floats("change", "Change", a.unit)} {
		if a.figure.bottom == nil && top.Kind != catalog.KindFloat {
			field.Kind, field.Type = top.Kind, top.Type
		}
		column(field, func(l line) catalog.Value { return a.figures(l, field.Kind)[i] })
	}
	column(floats("share_of_change", "Share of change", catalog.Unit{Kind: catalog.UnitFraction}), func(l line) catalog.Value {
		if t.direction() == 0 {
			return catalog.Value{}
		}
		return float(l.contribution / t.whole.contribution)
	})
	switch {
	case a.figure.bottom != nil:
		amounts("mix", "Mix", func(l line) float64 { return l.contribution - a.rate(l, t.whole) })
		amounts("rate", "Rate", func(l line) float64 { return a.rate(l, t.whole) })
	case a.figure.quantity != nil:
		amounts("price", "Price", line.price)
		amounts("volume", "Volume", func(l line) float64 { return l.contribution - l.price() })
	}
	return result
}

// figures gives a line's own figure before and after, and the difference. An exact kind keeps every digit.
func (a *analysis) figures(l line, kind catalog.Kind) (values [3]catalog.Value) {
	if kind == catalog.KindFloat {
		for i, s := range l.period {
			if a.figure.bottom == nil || s.bottom != 0 {
				values[i] = float(a.figure.value(s))
			}
		}
		if !values[0].IsNull() && !values[1].IsNull() {
			values[2] = float(number(values[1]) - number(values[0]))
		}
		return values
	}
	var exact [3]big.Rat
	places := 0
	for i, v := range l.exact {
		_, decimals, _ := strings.Cut(v.Text, ".")
		places = max(places, len(decimals))
		exact[i].SetString(cmp.Or(v.Text, "0"))
	}
	exact[2].Sub(&exact[1], &exact[0])
	for i := range exact {
		values[i] = catalog.Value{Kind: kind, Text: exact[i].FloatString(places)}
	}
	return values
}

// waterfall leads from the figure before, through each contribution, to the figure after.
func (a *analysis) waterfall(t table) *catalog.Result {
	plot := &catalog.Result{Columns: []catalog.Field{segmentField, floats("amount", a.name, a.unit)}}
	step := func(label string, amount float64) {
		plot.Rows = append(plot.Rows, catalog.Row{{Kind: catalog.KindText, Text: label}, float(amount)})
	}
	step(a.before.String(), a.figure.value(t.whole.period[0]))
	for _, l := range t.lines {
		step(l.label, l.contribution)
	}
	step(a.after.String(), a.figure.value(t.whole.period[1]))
	return plot
}

var segmentField = catalog.Field{Name: "segment", Type: "VARCHAR", Kind: catalog.KindText, Label: "Segment"}

func floats(name, label string, unit catalog.Unit) catalog.Field {
	return catalog.Field{Name: name, Type: "DOUBLE", Kind: catalog.KindFloat, Label: label, Unit: unit}
}

func float(n float64) catalog.Value {
	return catalog.Value{Kind: catalog.KindFloat, Text: strconv.FormatFloat(rounded(n), 'f', -1, 64)}
}

// rounded drops the last digits of a float, which depend on the order in which the engine added its rows.
func rounded(n float64) float64 {
	n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', 12, 64), 64)
	if n == 0 { // and not -0
		return 0
	}
	return n
}
