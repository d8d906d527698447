package compose

import (
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// widestList is the most columns with which a thing that has a name is listed in full.
const widestList = 14

// noneIsZero makes "how many units" 0 rather than NULL when no row is picked.
func (l *lowering) noneIsZero() {
	for i, o := range l.q.Select {
		if t := l.lex.Table(homeOf(o.Expr)); t != nil && t.Quantity != nil && len(l.q.Where) > 0 && l.q.Scalar() &&
			o.Expr.Same(query.Call(query.Sum, t.Quantity.Expr)) {
			l.q.Select[i].Expr = query.Call(query.Coalesce, o.Expr, query.Number(0))
		}
	}
}

func (l *lowering) show(exprs ...query.Expr) {
	for _, e := range exprs {
		if !slices.ContainsFunc(l.q.Select, func(o query.Output) bool { return o.Expr.Same(e) }) {
			l.q.Select = append(l.q.Select, query.Output{Expr: e})
		}
	}
}

// showFields shows fields, with a name beside an id that refers to something.
func (l *lowering) showFields(named bool, fields ...*lexicon.Field) {
	for _, f := range fields {
		if len(f.Parts) > 0 {
			l.showFields(false, f.Parts...)
			continue
		}
		if l.show(f.Expr); named && f.Refers != nil && len(l.shown) < 3 {
			for _, label := range f.Refers.Labels {
				l.show(l.through(f, label).Expr)
			}
		}
	}
}

// outputs says what is shown, and what the rows are grouped by.
func (l *lowering) outputs(tested []query.Expr, ranked bool) {
	var sorted []query.Expr
	for _, key := range l.sorts {
		if key.by.kind == measured || key.by.kind == thing || key.by.numeric() {
			sorted = append(sorted, l.sortExpr(key))
		}
	}
	if ranked {
		sorted = append(sorted, l.rank.by)
	}
	grouped := len(l.measures)+len(l.q.Having) > 0 || slices.ContainsFunc(sorted, query.Expr.Aggregated)
	for _, g := range l.groups {
		l.showThing(g, grouped)
	}
	switch t := l.subject; {
	case l.everything && !t.Rows && !grouped:
		l.subject = l.lex.Table(t.Table).Rows
		l.showRow(l.subject)
	case l.listed && t.Rows && !grouped && (len(l.shown) == 0 || l.everything):
		l.showRow(t)
	case l.listed:
		l.showThing(t, grouped)
	case l.everything && t.Rows && !grouped:
		l.showRow(t)
	case t.Rows && !grouped && !l.distinct && !slices.ContainsFunc(l.shown,
		func(f *lexicon.Field) bool { return !f.Measurable() || !l.holds(t, f) }):
		l.showFields(false, l.lex.Table(t.Table).Known()...)
	}
	l.showFields(true, l.shown...)
	for _, m := range l.measures {
		l.show(m.expr)
	}
	if grouped || !l.distinct && l.subject.Rows || l.each != nil {
		l.show(slices.Concat(tested, sorted)...)
	}
	l.rowsOfAnswer(grouped)
}

// rowsOfAnswer says what there is one row for, beyond what the outputs imply.
func (l *lowering) rowsOfAnswer(grouped bool) {
	switch {
	case grouped && l.each != nil:
		l.groupBy(l.each)
	case grouped && l.subject.Rows && slices.ContainsFunc(l.shown,
		func(f *lexicon.Field) bool { return l.thingOf(f).Same(l.subject) && f.Refers == nil }):
		l.groupBy(l.subject)
	case l.each != nil && l.each.Rows:
		l.q.From, l.q.Distinct = l.each.Table, l.distinct && l.rank.size > 1
	case !grouped:
		l.q.Distinct = l.distinct && !(l.listed && l.subject.Rows && len(l.shown) == 0) || !l.subject.Rows ||
			len(l.shown) == 1 && !l.listed && l.picked(l.shown[0])
		if l.subject.Rows {
			l.q.From = l.subject.Table
		}
	}
}

// showThing shows a thing by its name, and by its key too where names repeat or only describe.
func (l *lowering) showThing(t *lexicon.Thing, grouped bool) {
	if t.Rows && t.Key != nil && len(t.Labels) == 1 && grouped && (!t.Labels[0].Profile.Unique || slices.Contains(t.Labels[0].Words, "description")) {
		l.show(t.Key.Expr)
	}
	if l.showFields(false, l.captions(t)...); grouped {
		l.groupBy(t)
	}
	if len(l.measures) > 0 && t.Rows && !t.Same(l.each) && l.mayLack(homeOf(l.measures[0].expr), t.Table) &&
		l.lex.Up(homeOf(l.measures[0].expr), t.Table) {
		l.q.Where = append(l.q.Where, not(query.Call(query.IsNull, l.identity(t)[0])))
		l.assume(nil, "Rows of %s that have no %s are left out.", homeOf(l.measures[0].expr), t.Name)
	}
	if !t.Rows && !t.Person() && len(t.Labels) == 1 && t.Labels[0].Profile.Distinct < t.Key.Profile.Distinct {
		l.assume(t.Labels[0], "%s that share a name are taken as one.", english.Plural(t.Name))
	}
}

// picked reports whether a condition picks among the values of a field, so that each is to be shown once.
func (l *lowering) picked(f *lexicon.Field) bool {
	of := lexicon.ValuesOf(f)
	return l.rank != nil && of.Same(l.rank.of) || slices.ContainsFunc(l.conditions, func(c condition) bool { return of.Same(c.of) })
}

func (l *lowering) groupBy(t *lexicon.Thing) {
	for _, key := range l.identity(t) {
		if !slices.ContainsFunc(l.q.Exprs(), key.Same) {
			l.q.GroupBy = append(l.q.GroupBy, key)
		}
	}
}

// showRow shows every column of a thing, or of a wide one those that name it and that the question is about.
func (l *lowering) showRow(t *lexicon.Thing) {
	fields := l.lex.Table(t.Table).Fields
	if len(fields) <= widestList || len(t.Labels) == 0 || l.everything {
		l.showFields(false, fields...)
		return
	}
	if t.Key != nil {
		l.show(t.Key.Expr)
	}
	l.showFields(false, t.Labels...)
	for _, c := range l.conditions {
		if c.plain() && c.field != nil && c.field.Table == t.Table && c.field.Kind != catalog.KindNull {
			l.showFields(false, c.field)
		}
	}
}
