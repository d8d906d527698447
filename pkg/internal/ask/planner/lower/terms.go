package lower

import (
	"cmp"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

func labelled(label string, e query.Expr) query.Expr {
	e.Label = label
	return e
}

func not(e query.Expr) query.Expr { return query.Call(query.Not, e) }

func percent(part, whole query.Expr) query.Expr {
	return query.Call(query.Divide, query.Call(query.Multiply, query.Number(100), part), whole)
}

// inOrder gives what to sort by, which for a month's name is its number.
func inOrder(e query.Expr) query.Expr {
	if e.Op == query.PartName {
		return query.Dated(query.Part, e.Unit, e.Args...)
	}
	return e
}

// only narrows each aggregate of an expression to the rows that pass some tests. A sum of none of them is 0.
func only(e query.Expr, tests []query.Expr) query.Expr {
	if len(tests) == 0 {
		return e
	}
	return e.Rewrite(func(node query.Expr) query.Expr {
		if !node.Op.Aggregate() {
			return node
		}
		all := tests
		if node.Filter != nil {
			all = slices.Concat([]query.Expr{*node.Filter}, tests)
		}
		if node.Filter = new(query.All(all...)); node.Op == query.Sum {
			return query.Call(query.Coalesce, node, query.Number(0))
		}
		return node
	})
}

func (l *lowering) expr(t *term) query.Expr {
	e := l.unfiltered(t)
	return only(e, l.tests(t.Where, e))
}

func (l *lowering) unfiltered(t *term) query.Expr {
	switch t.Op {
	case algebra.Things:
		return l.identity(t.Thing)[0]
	case algebra.Column:
		return l.field(t.Field)
	case algebra.Constant:
		return constant(t, "")
	case algebra.Period:
		return l.period(t)
	case algebra.Bin:
		return l.bin(t)
	case algebra.Elapsed:
		return l.elapsed(t)
	case algebra.Converted:
		return labelled(t.Unit.Name+"s", query.Call(query.Divide, query.Call(query.Multiply, l.expr(t.Arg()), query.Number(t.Source().Unit.Size)), query.Number(t.Unit.Size)))
	case algebra.Arithmetic:
		if t.Percent {
			return labelled("percent", percent(l.expr(t.Args[0]), l.expr(t.Args[1])))
		}
		return query.Call(t.Fn, algebra.Map(t.Args, l.expr)...)
	case algebra.Each:
		figure := l.nested(&algebra.Report{}).expr(t.Arg())
		return labelled(spokenName(figure)+" per "+t.Args[1].Noun(l.lex), query.PerKey(figure, l.captionKeys(t.Args[1])))
	case algebra.Overall:
		whole := l.nested(&algebra.Report{Show: []*term{algebra.Edit(t.Arg(), func(t *term) { t.Where = nil })}, Where: t.Arg().Where})
		return query.Expr{Op: query.Subquery, Query: new(whole.query())}
	default:
		return l.measure(t)
	}
}

// field notes what using a field takes for granted.
func (l *lowering) field(f *lexicon.Field) query.Expr {
	if f.Note != "" {
		l.assume("%s", f.Note)
	}
	if f.Metric != "" && !slices.Contains(l.out.Metrics, f.Metric) {
		l.out.Metrics = append(l.out.Metrics, f.Metric)
	}
	return f.Expr
}

// constant writes a constant, as text where it is compared with text.
func constant(t *term, against catalog.Kind) query.Expr {
	switch {
	case t.Text != "":
		return query.String(t.Text)
	case against == catalog.KindText:
		return query.String(t.Number.Text)
	case strings.Contains(t.Number.Text, "."):
		return query.Lit(catalog.KindDecimal, t.Number.Text)
	}
	return query.Lit(catalog.KindInteger, t.Number.Text)
}

func (l *lowering) period(t *term) query.Expr {
	date, g := l.expr(t.Arg()), t.Grain
	switch offset := (int(l.calendar.WeekStart) + 6) % 7; {
	case t.Source().Use == lexicon.Year:
		return date
	case g.Cyclic && (g.Unit == query.Weekday || g.Unit == query.Month):
		return query.Dated(query.PartName, g.Unit, date)
	case (g.Unit == query.FiscalYear || g.Unit == query.FiscalQuarter) && l.calendar.Fiscal != l.lex.Catalog.Calendar:
		ahead := query.Dated(query.Shift, query.Month, date, query.Number(float64((13-l.calendar.Fiscal.FiscalYearStart.Value)%12)))
		if g.Unit == query.FiscalYear {
			return labelled("fiscal year", query.Dated(query.Part, query.Year, ahead))
		}
		return labelled("fiscal quarter", query.Call(query.Concat, query.String("FY"), query.Dated(query.Part, query.Year, ahead), query.String(" Q"), query.Dated(query.Part, query.Quarter, ahead)))
	case g.Cyclic, g.Unit == query.Year, g.Unit == query.FiscalYear:
		return query.Dated(query.Part, g.Unit, date)
	case g.Unit == query.Week:
		if l.assume("A week starts on %s.", l.calendar.WeekStart); offset > 0 && !l.lex.Catalog.Calendar.WeekStart.Known() {
			return query.Dated(query.Truncate, g.Unit, date, query.Number(float64(offset)))
		}
	}
	return query.Dated(query.Truncate, g.Unit, date)
}

func (l *lowering) bin(t *term) query.Expr {
	width := t.Number.Value
	if f := t.Source(); width == 0 && f != nil {
		width = query.BinWidth(&catalog.Column{Kind: f.Kind, Profile: f.Profile})
	}
	value := l.expr(t.Arg())
	return labelled(spokenName(value), query.Call(query.Bin, value, query.Number(cmp.Or(width, 1))))
}

// elapsed is the time from one date to another, or to today. A unit under a day has its fraction.
func (l *lowering) elapsed(t *term) query.Expr {
	ends := algebra.Map(t.Args, l.expr)
	if len(ends) == 1 {
		ends = append(ends, query.Date(l.calendar.Today))
	}
	return lexicon.Elapsed(ends[0], ends[1], t.Unit)
}

// captionKeys gives the keys by which a figure is worked out for each of a dimension.
func (l *lowering) captionKeys(t *term) []query.Expr {
	if of := algebra.ThingOf(l.lex, t); of != nil && (t.Is(algebra.Things) || t.Field.Refers == nil) {
		return l.identity(of)
	}
	return l.captions(t)
}

// keyFrom tells things apart from the rows of a table: by the foreign key that leads to them, so that only those with rows count.
func (l *lowering) keyFrom(table string, of *thing) []query.Expr {
	if path, ok := l.lex.Graph.Path(table, of.Table); ok && of.Rows && len(path.Steps) > 0 {
		if last := path.Steps[len(path.Steps)-1]; !last.Down {
			return []query.Expr{last.Start()}
		}
	}
	return l.identity(of)
}

func (l *lowering) measure(t *term) query.Expr {
	switch t.Op {
	case algebra.Count:
		return l.count(t.Arg())
	case algebra.Summary:
		return l.summary(t)
	case algebra.Correlation:
		return labelled("correlation", query.Call(query.Correlation, algebra.Map(t.Args, l.expr)...))
	case algebra.Share:
		whole := l.expr(t.Arg())
		if t.Part != nil {
			return labelled(cmp.Or(t.Label, "percent"), percent(only(whole, l.tests(t.Part, whole)), whole))
		}
		return labelled("percent", percent(whole, l.total(t.Arg())))
	case algebra.Change:
		from, to := l.sides(t)
		if t.Fn == query.Divide {
			return labelled("ratio", query.Call(query.Divide, to, from))
		}
		return change(from, to, t.Percent)
	case algebra.Running:
		return labelled("running total", query.Call(query.Running, l.along(t)...))
	case algebra.Rolling:
		l.q.Fill = &query.Fill{}
		if t.Fn == query.Sum {
			return query.Expr{Op: query.MovingSum, N: int(t.Number.Value), Args: l.along(t), Label: "rolling total"}
		}
		return query.Expr{Op: query.MovingAverage, N: int(t.Number.Value), Args: l.along(t), Label: "rolling average"}
	default:
		return query.Expr{} // the compiler refuses it
	}
}

func (l *lowering) count(t *term) query.Expr {
	of := t.Thing
	if !t.Is(algebra.Things) {
		return query.Expr{Op: query.Count, Args: []query.Expr{l.expr(t)}, Distinct: t.Is(algebra.Period), Label: "number of " + english.Plural(t.Noun(l.lex))}
	}
	e := query.CountRows(of.Table)
	if key := l.lex.KeyOf(of.Role); key != nil {
		e = query.Expr{Op: query.Count, Args: []query.Expr{key.Expr}, Distinct: true}
	} else if !of.Rows {
		e = query.Expr{Op: query.Count, Args: []query.Expr{of.Key.Expr}, Distinct: true}
	}
	if of.Note != "" {
		l.assume("%s", of.Note)
	}
	if of.Rows && !strings.HasSuffix(of.Table, "s") && len(l.lex.Tables) == 1 {
		return labelled("number of rows", e)
	}
	return labelled("number of "+english.Plural(of.Name), e)
}

func (l *lowering) summary(t *term) query.Expr {
	arg := t.Arg()
	if arg.Is(algebra.Each) {
		return l.summaryOfEach(t)
	}
	value := l.expr(arg)
	extreme := t.Fn == query.Min || t.Fn == query.Max
	if f := arg.Field; f != nil && f.Use == lexicon.Flag && !extreme {
		value = labelled(f.Name, query.Call(query.Case, f.Yes, query.Number(1), f.No, query.Number(0)))
	} else if f != nil && f.Profile.Nulls > 0 && t.Fn != query.Sum && !extreme {
		l.assume("Rows with no %s (%d) are skipped.", f.Expr.Column, f.Profile.Nulls)
	}
	e := aggregate(t, value)
	if t.Fn == query.Sum && value.Label != "" {
		e.Label, e.Args[0].Label = value.Label, ""
	}
	return e
}

func aggregate(t *term, value query.Expr) query.Expr {
	if t.Fn == query.Percentile {
		return query.Call(t.Fn, value, constant(&term{Number: t.Number.Scaled(1, 100)}, ""))
	}
	return query.Call(t.Fn, value)
}

// summaryOfEach sums up a figure that is worked out for each of some things, within the report's own rows and groups.
func (l *lowering) summaryOfEach(t *term) query.Expr {
	figure, group := t.Arg().Args[0], t.Arg().Args[1]
	inner, keys, noun := l.expr(figure), l.captionKeys(group), group.Noun(l.lex)
	if of := t.Arg().Thing; of != nil {
		keys = l.keyFrom(figure.Table(), of)
	}
	if group.Timely() || t.Arg().Thing != nil && t.Arg().Thing.Rows {
		l.assume("Only the %s that have any rows are taken into account.", english.Plural(noun))
	}
	adds := inner.Op == query.Sum || inner.Op == query.Count && !inner.Distinct
	if t.Fn == query.Average && adds && len(keys) == 1 && l.lex.Up(figure.Table(), group.Table()) {
		return labelled("average per "+noun, query.Call(query.Divide, inner, query.Expr{Op: query.Count, Distinct: true, Args: keys}))
	}
	all := slices.Clone(keys)
	for _, dimension := range l.dimensions() {
		all = append(all, l.captionKeys(dimension)...)
	}
	e := aggregate(t, labelled(spokenName(inner)+" per "+noun, query.PerKey(inner, all, l.rowConditions(inner)...)))
	e.Per = keys
	return e
}

// total is the whole that groups are shares of. With two kinds of group, it is each one's of the outer kind.
func (l *lowering) total(measure *term) query.Expr {
	m, dims := l.expr(measure), l.dimensions()
	if len(dims) > 1 && len(l.By) > 1 {
		outer := dims[max(0, slices.IndexFunc(dims, (*term).Timely))]
		l.assume("Shares add up to 100 within each %s.", outer.Noun(l.lex))
		return query.Call(query.Total, slices.Concat([]query.Expr{m}, l.captionKeys(outer))...)
	}
	narrows := func(c *cond) bool { return !c.Plain() && c.Op != algebra.Mention || c.Op == algebra.Versus }
	overlapping := m.Distinct || slices.ContainsFunc(dims, func(t *term) bool { return !l.lex.Up(measure.Table(), t.Table()) })
	if !overlapping && !slices.ContainsFunc(l.Where, narrows) {
		return query.Call(query.Total, m)
	}
	all := l.tests(algebra.Keep(l.Where, func(c *cond) bool { return !narrows(c) }), m)
	return query.Expr{Op: query.Subquery, Query: &query.Query{Select: query.Outputs(m), Where: all}}
}

// along gives a window's arguments: its measure, the time that it runs along, and the other groups.
func (l *lowering) along(t *term) []query.Expr {
	dims := l.dimensions()
	time := slices.IndexFunc(dims, (*term).Timely)
	if time < 0 {
		return nil
	}
	args := []query.Expr{l.expr(t.Arg()), inOrder(l.expr(dims[time]))}
	for i, other := range dims {
		if i != time {
			args = append(args, l.captionKeys(other)...)
		}
	}
	return args
}

// sides gives a change's measure before and after.
func (l *lowering) sides(t *term) (from, to query.Expr) {
	m := l.expr(t.Arg())
	if t.Part == nil {
		return query.Call(query.Previous, l.along(t)...), m
	}
	side := func(i int, when string) query.Expr {
		if c := t.Part[i]; c.Op == algebra.OneOf {
			when = "for " + c.Values[0]
		}
		return labelled(spokenName(m)+" "+when, only(m, l.tests(t.Part[i:i+1], m)))
	}
	return side(0, "before"), side(1, "after")
}

func change(from, to query.Expr, relative bool) query.Expr {
	difference := labelled("change", query.Call(query.Subtract, to, from))
	if relative {
		return labelled("percent change", percent(difference, query.Call(query.Abs, from)))
	}
	return difference
}
