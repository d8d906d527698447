package compose

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/query"
)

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
	l.noneIsZero()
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
	if slices.ContainsFunc(things, func(o *lexicon.Thing) bool { return !determined(o) }) ||
		slices.ContainsFunc(fields, func(f *lexicon.Field) bool { return !l.holds(t, f) }) {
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

// identity gives the expressions that tell one of a thing from another.
func (p *parser) identity(t *lexicon.Thing) []query.Expr {
	fields := p.captions(t)
	if t.Key != nil && (t.Rows || len(t.Labels) == 0 || t.Labels[0] == t.Key || t.Person()) {
		fields = []*lexicon.Field{t.Key}
	}
	var exprs []query.Expr
	for _, f := range fields {
		exprs = append(exprs, f.Expr)
	}
	return exprs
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
			if key := l.lex.Field(step.Relation.FromTable, step.Relation.FromColumn); key != nil && key.Refers != nil && !l.twofold(key) &&
				!slices.Contains(tablesOf(l.q, true), t.Table) {
				prefer = append(prefer, step.Key())
			}
		}
	}
	return prefer
}
