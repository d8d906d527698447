package compose

import (
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/english"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/query"
)

// widestList is the most columns with which a thing that has a name is listed in full.
const widestList = 14

// lowering builds the query of a frame.
type lowering struct {
	*parser
	*Frame
	q query.Query
	// each is the thing of which the query gives one a row, when that is ranked or tested in place rather than in a nested query.
	each *lexicon.Thing
	// within holds the groups inside which each is ranked.
	within []*lexicon.Thing
	// growth is the change between two periods, which a ranking then goes by.
	growth query.Expr
}

func (p *parser) lower() query.Query {
	l := &lowering{parser: p, Frame: &p.frame}
	ranked := l.rankInPlace()
	tested := l.filter(ranked)
	l.outputs(tested, ranked)
	l.relate()
	l.transform()
	l.order(ranked)
	l.q.Prefer = l.preferred()
	return l.spreadOut()
}

// displayed lists the fields that the frame shows, leaving out the given groups.
func (l *lowering) displayed(except []*lexicon.Thing) (things []*lexicon.Thing, fields []*lexicon.Field) {
	things = slices.DeleteFunc(slices.Clone(l.groups), func(g *lexicon.Thing) bool { return slices.Contains(except, g) })
	if l.listed {
		things = append(things, l.subject)
	}
	fields = slices.DeleteFunc(slices.Clone(l.shown), func(f *lexicon.Field) bool {
		return slices.ContainsFunc(except, func(g *lexicon.Thing) bool { return l.holds(g, f) })
	})
	return things, fields
}

// about reports whether the answer has one row for each of a thing, within the given groups.
func (l *lowering) about(t *lexicon.Thing, within []*lexicon.Thing) bool {
	things, fields := l.displayed(within)
	determined := func(other *lexicon.Thing) bool {
		return other.Same(t) || other.Rows && t.Rows && l.lex.Up(t.Table, other.Table) || !other.Rows && l.holds(t, other.Key)
	}
	if slices.ContainsFunc(things, func(o *lexicon.Thing) bool { return !determined(o) }) || slices.ContainsFunc(fields, func(f *lexicon.Field) bool { return !l.holds(t, f) }) {
		return false
	}
	named := slices.ContainsFunc(things, t.Same) || slices.ContainsFunc(fields, func(f *lexicon.Field) bool { return l.thingOf(f).Same(t) })
	return named || len(l.measures) == 0 && len(things)+len(fields) > 0 || len(fields) > 0 && t.Same(l.subject)
}

// rankInPlace reports whether the query itself can be sorted and cut. If not, the ranking picks things in a nested query.
func (l *lowering) rankInPlace() bool {
	r := l.rank
	if r == nil || r.of == nil {
		return r != nil
	}
	within := slices.DeleteFunc(slices.Clone(l.groups), r.of.Same)
	if len(l.measures) == 1 && l.measures[0].expr.Same(r.by) && len(l.groups)+len(l.shown) == 0 && r.size == 1 {
		l.subject, l.listed = r.of, true
	}
	if r.apart && len(within) > 0 || !l.about(r.of, within) {
		return false
	}
	l.each, l.within = r.of, within
	return true
}

// filter adds the conditions, and gives the measures that it tests in place.
func (l *lowering) filter(ranked bool) (tested []query.Expr) {
	for _, c := range l.conditions {
		inPlace := c.test.Aggregated() && c.of != nil && !c.empty && !c.part && !l.change && !l.running && !(l.distinct && c.of.Rows && !l.listed) &&
			(l.each == nil || l.each.Same(c.of)) && len(l.within) == 0 && l.about(c.of, nil)
		switch {
		case c.part || c.plain() && l.narrowsEmpty(c):
		case inPlace:
			l.each, l.q.Having = c.of, append(l.q.Having, c.test)
			if c.compared.Op != "" {
				tested = append(tested, c.compared)
			}
		default:
			l.q.Where = append(l.q.Where, l.rowTest(c))
		}
	}
	if r := l.rank; r != nil && !ranked {
		l.q.Where = append(l.q.Where, l.topOnes(r))
	} else if r != nil && r.of != nil && r.by.Aggregated() && !l.change {
		if key := l.identity(r.of); !r.of.Rows && r.of.Key.Profile.Nulls > 0 || r.of.Rows && l.mayLack(homeOf(r.by), r.of.Table) {
			l.q.Where = append(l.q.Where, not(query.Call(query.IsNull, key[0])))
		}
	} else if r != nil && r.field != nil && r.field.Profile.Nulls > 0 && !r.by.Aggregated() {
		l.q.Where = append(l.q.Where, known(r.field))
	}
	return tested
}

// mayLack reports whether some rows of one table may lead to no row of another.
func (l *lowering) mayLack(from, to string) bool {
	path, _ := l.lex.Graph.Path(from, to)
	return slices.ContainsFunc(path.Steps, func(s query.Step) bool {
		key := l.lex.Field(s.Relation.FromTable, s.Relation.FromColumn)
		return key == nil || key.Profile.Nulls > 0 || (key.Profile.Complete || key.Profile.Indexed) && key.Profile.Distinct > l.lex.Table(s.Relation.ToTable).Size
	})
}

// narrowsEmpty reports whether a condition only says which rows a test such as "fewer than 3 orders" counts.
func (l *lowering) narrowsEmpty(c condition) bool {
	return c.field != nil && slices.ContainsFunc(l.conditions, func(other condition) bool { return other.empty && !l.holds(other.of, c.field) && !c.outside })
}

// identity gives the expressions that tell one of a thing from another.
func (p *parser) identity(t *lexicon.Thing) []query.Expr {
	fields := p.captions(t)
	if t.Key != nil && (t.Rows || len(t.Labels) == 0 || t.Labels[0] == t.Key) {
		fields = []*lexicon.Field{t.Key}
	}
	var exprs []query.Expr
	for _, f := range fields {
		exprs = append(exprs, f.Expr)
	}
	return exprs
}

// rowTest writes any condition as a test of a row.
func (l *lowering) rowTest(c condition) query.Expr {
	switch {
	case c.either != nil:
		return query.Call(query.Or, l.rowTest(c.either[0]), l.rowTest(c.either[1]))
	case c.plain():
		return c.test
	case c.scope == noRow:
		return not(l.hasRow(c))
	case c.scope == someRow:
		return l.hasRow(c)
	case c.empty:
		return not(l.oneOf(c.of, query.Query{Where: l.bearingOn(c.test, false), Having: []query.Expr{not(c.test)}}))
	default:
		return l.oneOf(c.of, query.Query{Where: l.bearingOn(c.test, false), Having: []query.Expr{c.test}})
	}
}

// bearingOn lists the tests of rows that a nested measure is subject to.
func (l *lowering) bearingOn(e query.Expr, ranking bool) []query.Expr {
	var tests []query.Expr
	for _, c := range l.conditions {
		if c.plain() && !(ranking && c.outside) && (!c.part || !ranking && c.field != nil && c.field.Table == homeOf(e)) {
			tests = append(tests, c.test)
		}
	}
	return tests
}

// hasRow is the test that a thing has a row of a condition's table that meets its tests.
func (l *lowering) hasRow(c condition) query.Expr {
	alone := !slices.ContainsFunc(l.readTables(), func(table string) bool { return !l.lex.Up(c.of.Table, table) })
	if c.of.Rows && c.table != c.of.Table && alone && slices.Contains(l.readTables(), c.of.Table) {
		return query.Some(c.table, c.members...)
	}
	return l.oneOf(c.of, query.Query{From: c.table, Where: c.members})
}

// readTables lists the tables that the query reads row by row.
func (l *lowering) readTables() []string {
	shown := *l.Frame
	shown.mentions = nil
	tables := shown.Tables()
	for _, c := range l.conditions {
		if c.test.Aggregated() {
			tables = append(tables, homeOf(c.test))
		}
	}
	return tables
}

// oneOf is the test that a row belongs to one of the things that a query picks.
func (l *lowering) oneOf(t *lexicon.Thing, picks query.Query) query.Expr {
	key := l.identity(t)
	if len(key) != 1 {
		l.fail("%s has no column that tells one %s from another.", t.Table, t.Name)
	}
	picks.Select = query.Outputs(key[0])
	return query.Expr{Op: query.In, Args: key[:1], Query: &picks}
}

func (l *lowering) topOnes(r *rank) query.Expr {
	picks := query.Query{Where: l.bearingOn(r.by, true), OrderBy: []query.Order{{Expr: r.by, Descending: r.descending}}, Limit: r.size, Ties: true}
	for _, c := range l.conditions {
		if !c.plain() && !c.outside && r.of.Same(c.of) {
			picks.Where = append(picks.Where, l.rowTest(c))
		}
	}
	return l.oneOf(r.of, picks)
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
	case t.Rows && !grouped && !l.distinct && !slices.ContainsFunc(l.shown, func(f *lexicon.Field) bool { return !f.Measurable() || !l.holds(t, f) }):
		l.showFields(false, t.Labels...)
	}
	l.showFields(true, l.shown...)
	for _, m := range l.measures {
		l.show(m.expr)
	}
	if grouped || !l.distinct && l.subject.Rows || l.each != nil {
		l.show(slices.Concat(tested, sorted)...)
	}
	switch {
	case grouped && l.each != nil:
		l.groupBy(l.each)
	case grouped && l.subject.Rows && slices.ContainsFunc(l.shown, func(f *lexicon.Field) bool { return l.thingOf(f).Same(l.subject) && f.Refers == nil }):
		l.groupBy(l.subject)
	case l.each != nil && l.each.Rows:
		l.q.From, l.q.Distinct = l.each.Table, l.distinct && l.rank.size > 1
	case !grouped:
		l.q.Distinct = l.distinct && !(l.listed && l.subject.Rows && len(l.shown) == 0) || !l.subject.Rows || len(l.shown) == 1 && !l.listed && l.picked(l.shown[0])
		if l.subject.Rows {
			l.q.From = l.subject.Table
		}
	}
}

// showThing shows a thing by its name, and by its key too where names repeat.
func (l *lowering) showThing(t *lexicon.Thing, grouped bool) {
	if t.Rows && t.Key != nil && len(t.Labels) == 1 && !t.Labels[0].Profile.Unique && grouped {
		l.show(t.Key.Expr)
	}
	if l.showFields(false, l.captions(t)...); grouped {
		l.groupBy(t)
	}
	if len(l.measures) > 0 && t.Rows && !t.Same(l.each) && l.mayLack(homeOf(l.measures[0].expr), t.Table) && l.lex.Up(homeOf(l.measures[0].expr), t.Table) {
		l.q.Where = append(l.q.Where, not(query.Call(query.IsNull, l.identity(t)[0])))
		l.assume(nil, "Rows of %s that have no %s are left out.", homeOf(l.measures[0].expr), t.Name)
	}
	if !t.Rows && len(t.Labels) == 1 && t.Labels[0].Profile.Distinct < t.Key.Profile.Distinct {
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

// relate requires a related row of each thing that the question names and nothing else accounts for, as in "customers with orders".
func (l *lowering) relate() {
	for _, t := range l.mentions {
		read := tablesOf(l.q, true)
		if slices.Contains(read, t.Table) || len(read) == 0 {
			continue
		}
		if _, joined := l.lex.Distance(read[0], t.Table); !joined {
			l.fail("No relation joins %s to %s; `flyquery relations add` makes one.", read[0], t.Table)
			return
		}
		crossed := slices.ContainsFunc(read[1:], func(other string) bool {
			path, _ := l.lex.Graph.Path(read[0], other)
			return slices.ContainsFunc(path.Steps, func(s query.Step) bool { return s.End().Table == t.Table })
		})
		if !crossed && !slices.ContainsFunc(read, func(table string) bool { return l.lex.Up(table, t.Table) }) {
			l.q.Where = append(l.q.Where, query.Some(t.Table))
		}
	}
}

// tablesOf lists the tables that a query names, and with nested those that its nested queries do.
func tablesOf(q query.Query, nested bool) []string {
	var tables []string
	add := func(more ...string) {
		for _, table := range more {
			if table != "" && !slices.Contains(tables, table) {
				tables = append(tables, table)
			}
		}
	}
	add(q.From)
	for _, e := range everyExpr(q) {
		for node := range e.Walk() {
			if add(node.Table); nested && node.Query != nil {
				add(tablesOf(*node.Query, true)...)
			}
		}
	}
	return tables
}

// preferred lists the foreign keys that settle a tie between joins: those that the question named, or that lead to a thing that it named.
func (l *lowering) preferred() []string {
	prefer := slices.Clone(l.prefer)
	for _, t := range l.mentions {
		for _, step := range l.lex.Graph.Steps(t.Table) {
			if key := l.lex.Field(step.Relation.FromTable, step.Relation.FromColumn); key != nil && key.Refers != nil && !l.twofold(key) && !slices.Contains(tablesOf(l.q, true), t.Table) {
				prefer = append(prefer, step.Key())
			}
		}
	}
	return prefer
}
