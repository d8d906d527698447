// Package lower turns a resolved report into a typed query. It makes no choices.
package lower

import (
	"fmt"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

type (
	term  = algebra.Term
	cond  = algebra.Cond
	thing = lexicon.Thing
)

// Lowered is a query, with what it takes for granted and the user's definitions that it uses.
type Lowered struct {
	Query       query.Query
	Assumptions []string
	Metrics     []string
}

// lowering builds the query of one report.
type lowering struct {
	*algebra.Report
	lex      *lexicon.Lexicon
	calendar english.Calendar
	out      *Lowered
	q        query.Query
	// each is the thing of which the query gives one a row, when that is ranked or tested in place.
	each *thing
}

// Lower writes a report as a query.
func Lower(lex *lexicon.Lexicon, calendar english.Calendar, r *algebra.Report) Lowered {
	var out Lowered
	l := &lowering{Report: r, lex: lex, calendar: calendar, out: &out}
	q := l.query()
	q.Prefer = r.Prefer
	out.Query = q
	return out
}

// Expr writes a term of one row, or a measure, by itself.
func Expr(lex *lexicon.Lexicon, calendar english.Calendar, t *term) query.Expr {
	return (&lowering{Report: &algebra.Report{}, lex: lex, calendar: calendar, out: &Lowered{}}).expr(t)
}

func (l *lowering) nested(r *algebra.Report) *lowering {
	return &lowering{Report: r, lex: l.lex, calendar: l.calendar, out: l.out}
}

func (l *lowering) assume(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(l.out.Assumptions, note) {
		l.out.Assumptions = append(l.out.Assumptions, note)
	}
}

func (l *lowering) query() query.Query {
	if l.Top != nil {
		l.each = l.Top.Of
	}
	tested := l.filter()
	if l.YesNo && len(l.q.Having) > 0 && len(l.dimensions()) == 0 {
		return query.Query{Select: query.Outputs(slices.Concat([]query.Expr{labelled("answer", query.All(l.q.Having...))}, tested)...), Where: l.q.Where}
	}
	l.outputs(tested)
	l.relate()
	l.order()
	l.round()
	if l.Fill {
		l.q.Fill = l.fill()
	}
	if l.YesNo {
		return l.whether()
	}
	if l.Counted {
		return query.Query{Over: new(l.q), Select: query.Outputs(labelled("number of "+english.Plural(l.Show[0].Noun(l.lex)), query.CountRows("")))}
	}
	return l.q
}

// fill spans the period that the report names, even where the data starts later or ends sooner.
func (l *lowering) fill() *query.Fill {
	for _, c := range l.Where {
		if p := c.Period; c.Op == algebra.During && !p.Yearless && !p.From.IsZero() && !p.To.IsZero() && c.Term.Source().Use == lexicon.Time {
			return &query.Fill{From: new(query.Date(p.From)), To: new(query.Date(p.To.AddDate(0, 0, -1)))}
		}
	}
	return &query.Fill{}
}

// whether asks if the query has any rows, or if its count is above zero.
func (l *lowering) whether() query.Query {
	count := labelled("matches", query.CountRows(""))
	if l.q.Scalar() {
		count = labelled("matches", query.Call(query.Max, query.Col("", query.Names(l.q)[0])))
	}
	return query.Query{Over: new(l.q), Select: query.Outputs(labelled("answer", query.Call(query.Greater, count, query.Number(0))), count)}
}

// dimensions lists the terms that tell the report's rows apart.
func (l *lowering) dimensions() []*term {
	return slices.Concat(l.By, algebra.Keep(l.Show, func(t *term) bool { return !t.Measure() }))
}

// about reports whether the answer has one row for each of a thing.
func (l *lowering) about(of *thing) bool {
	dims := l.dimensions()
	if l.Top != nil && len(l.within()) > 0 {
		return false
	}
	named := slices.ContainsFunc(dims, func(t *term) bool { return of.Same(algebra.ThingOf(l.lex, t)) })
	return (named || !l.Measured()) && algebra.AllOf(dims, func(t *term) bool {
		return t.Is(algebra.Things) && !l.lex.Finer(t.Thing, of) || t.Is(algebra.Column) && l.lex.Holds(of, t.Field)
	})
}

// filter adds the conditions, and gives the measures that it tests in place.
func (l *lowering) filter() (tested []query.Expr) {
	for _, c := range l.Where {
		leaf := c.Leaf()
		onGroups := leaf.Term.Measure() && !c.Has(func(c *cond) bool { return len(c.Conds) == 0 && !c.Term.Measure() })
		switch of := leaf.Of; {
		case c.Op == algebra.Mention || c.Op == algebra.New:
		case onGroups && of == nil && (leaf.Term.Is(algebra.Running, algebra.Rolling) || leaf.Term.Is(algebra.Change) && leaf.Term.Part == nil):
			l.q.Qualify, tested = append(l.q.Qualify, l.test(c)), append(tested, l.expr(leaf.Term))
		case onGroups && (of == nil || l.about(of) && !keepsEmpty(c) && (l.each == nil || l.each.Same(of))):
			if of != nil {
				l.each = of
				l.q.Where = append(l.q.Where, l.known(of, leaf.Term)...)
			}
			l.q.Having, tested = append(l.q.Having, l.test(c)), append(tested, l.expr(leaf.Term))
		default:
			l.q.Where = append(l.q.Where, l.rowTest(c))
		}
	}
	return tested
}

// known leaves out the rows of a measure that belong to none of a thing, which would otherwise be ranked or tested as one more.
func (l *lowering) known(of *thing, measure *term) []query.Expr {
	if !of.Rows && of.Key.Lacking || of.Rows && l.lex.MayLack(measure.Table(), of.Table) {
		return []query.Expr{not(query.Call(query.IsNull, l.identity(of)[0]))}
	}
	return nil
}

// relate requires a related row of each thing that the question names and nothing else accounts for, as in "customers with orders".
func (l *lowering) relate() {
	for _, c := range l.Where {
		if c.Op == algebra.Mention {
			l.q.Where = append(l.q.Where, l.related(c.Term, tablesOf(l.q))...)
		}
	}
}

// related gives the test that rows of some tables have one of the things of a term, unless they are bound to.
func (l *lowering) related(t *term, read []string) []query.Expr {
	table := algebra.ThingOf(l.lex, t).Table
	if len(read) == 0 || slices.ContainsFunc(read, func(other string) bool { return l.lex.Up(other, table) || l.lex.Crosses(read[0], other, table) }) {
		return nil
	}
	return []query.Expr{query.Some(table)}
}

// tablesOf lists the tables that a query names, with those of its nested queries.
func tablesOf(q query.Query) (tables []string) {
	if q.From != "" {
		tables = append(tables, q.From)
	}
	for _, e := range q.Exprs() {
		for node := range e.Walk() {
			if node.Table != "" {
				tables = append(tables, node.Table)
			}
			if node.Query != nil {
				tables = append(tables, tablesOf(*node.Query)...)
			}
		}
	}
	return tables
}

// within lists the groups inside each of which the report ranks.
func (l *lowering) within() []*term {
	ranked := func(t *term) bool { return l.Top.Of != nil && l.Top.Of.Same(algebra.ThingOf(l.lex, t)) }
	if !slices.ContainsFunc(l.By, ranked) && algebra.AllOf(l.Show, (*term).Measure) {
		return nil
	}
	return algebra.Keep(l.By, func(t *term) bool { return !ranked(t) })
}

// order sorts and cuts the rows. Unless the question says otherwise, time runs forward and the largest figure comes first.
func (l *lowering) order() {
	if top := l.Top; top != nil {
		l.rank(top)
		return
	}
	l.q.Limit = l.Limit
	for _, key := range l.Sort {
		l.q.OrderBy = append(l.q.OrderBy, l.sortKey(key))
	}
	if len(l.Sort) > 0 {
		return
	}
	dims := l.By
	if l.q.Aggregated() && len(dims) == 0 {
		dims = l.dimensions()
	}
	timed := slices.IndexFunc(dims, (*term).Timely)
	for _, t := range dims[:timed+1] {
		l.q.OrderBy = append(l.q.OrderBy, query.Order{Expr: inOrder(l.captions(t)[0])})
	}
	figure := slices.IndexFunc(l.q.Select, func(o query.Output) bool { return o.Expr.Aggregated() && query.KindOf(o.Expr, l.lex.Catalog).Numeric() })
	ordinal := slices.ContainsFunc(l.By, func(t *term) bool { return t.Numeric() || t.Is(algebra.Bin) })
	if timed < 0 && figure >= 0 && len(l.By) < 2 && !ordinal && !l.q.Scalar() {
		l.q.OrderBy = []query.Order{{Expr: l.q.Select[figure].Expr, Descending: true}}
	}
}

func (l *lowering) sortKey(key algebra.Sort) query.Order {
	return query.Order{Expr: inOrder(l.expr(key.By)), Descending: key.Direction == algebra.Descending}
}

func (l *lowering) rank(top *algebra.Rank) {
	l.q.OrderBy, l.q.Limit, l.q.Ties = []query.Order{l.sortKey(top.Sort)}, top.N, true
	for _, t := range l.within() {
		l.q.Within = append(l.q.Within, l.captions(t)...)
	}
	of := top.Of
	if dims := l.dimensions(); of == nil && len(dims) == 1 {
		of = algebra.ThingOf(l.lex, dims[0])
	}
	if top.By.Measure() && of != nil {
		l.q.Where = append(l.q.Where, l.known(of, top.By)...)
	} else if f := top.By.Source(); !top.By.Measure() && f != nil && f.Lacking {
		l.q.Where = append(l.q.Where, not(query.Call(query.IsNull, f.Expr)))
	}
	switch {
	case top.Nth:
		key := l.sortKey(top.Sort)
		key.Descending = !key.Descending
		within := l.q.Within
		l.resort(key)
		l.q.Limit, l.q.Ties = 1, true
		l.q.Within = algebra.Map(within, l.column)
	case len(l.Sort) > 0 && l.Sort[0].By.Hash() != top.By.Hash():
		l.resort(l.sortKey(l.Sort[0]))
	}
}

// resort puts the rows that a ranking kept in another order.
func (l *lowering) resort(key query.Order) {
	l.show(key.Expr)
	l.q = query.Query{Over: new(l.q)}
	for _, o := range l.q.Over.Select {
		l.q.Select = append(l.q.Select, query.Output{Expr: l.column(o.Expr)})
	}
	l.q.OrderBy = []query.Order{{Expr: l.column(key.Expr), Descending: key.Descending}}
}

// column names an output of the query that this one reads.
func (l *lowering) column(e query.Expr) query.Expr {
	i := slices.IndexFunc(l.q.Over.Select, func(o query.Output) bool { return o.Expr.Same(e) })
	return query.Col("", query.Names(*l.q.Over)[max(0, i)])
}

func (l *lowering) round() {
	if !l.Rounded {
		return
	}
	names := query.Names(l.q)
	for i, o := range l.q.Select {
		if kind := query.KindOf(o.Expr, l.lex.Catalog); kind.Numeric() && (o.Expr.Aggregated() || !l.q.Aggregated() && kind != catalog.KindInteger) {
			l.q.Select[i] = query.Output{Name: names[i], Expr: query.Call(query.Round, o.Expr, query.Number(float64(l.Places)))}
		}
	}
}
