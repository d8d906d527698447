package compose

import (
	"slices"
	"strings"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// transform adds the share, the change or the running total of the measure.
func (l *lowering) transform() {
	switch {
	case l.failure != nil:
	case l.change && l.contrast() >= 0:
		l.between(l.conditions[l.contrast()])
	case l.change || l.running:
		l.along()
	case l.Frame.share:
		l.portion()
	}
}

func labelled(label string, e query.Expr) query.Expr {
	e.Label = label
	return e
}

func percent(part, whole query.Expr) query.Expr {
	return query.Call(query.Divide, query.Call(query.Multiply, query.Number(100), part), whole)
}

// only narrows each aggregate of an expression to the rows that pass a test. A sum of none of them is 0.
func only(e, test query.Expr) query.Expr {
	return e.Rewrite(func(node query.Expr) query.Expr {
		if !node.Op.Aggregate() && node.Aggregated() {
			return labelled("", node)
		} else if !node.Op.Aggregate() {
			return node
		}
		if node.Filter == nil {
			node.Filter = &test
		} else {
			node.Filter = new(query.Call(query.And, *node.Filter, test))
		}
		if node.Op == query.Sum {
			return query.Call(query.Coalesce, node, query.Number(0))
		}
		return node
	})
}

func additive(e query.Expr) bool { return e.Op == query.Sum || e.Op == query.Count }

// portion gives the part that some conditions pick, or that each group has, as a percentage of the whole.
func (l *lowering) portion() {
	whole := l.measures[0].expr
	if !additive(whole) {
		l.fail("Only a count or a sum has shares.")
		return
	}
	var parts []query.Expr
	for _, c := range l.conditions {
		if c.part {
			parts = append(parts, l.rowTest(c))
		}
	}
	if len(parts) > 0 {
		share := labelled("percent", percent(only(whole, query.All(parts...)), whole))
		l.q.Select[slices.IndexFunc(l.q.Select, func(o query.Output) bool { return o.Expr.Same(whole) })].Expr = share
		if l.rank != nil && l.rank.by.Same(whole) {
			l.growth = share
		}
		return
	}
	if l.q.Scalar() && l.rank == nil {
		l.fail("It is not clear what part of the whole is asked for.")
		return
	}
	l.show(labelled("percent", percent(whole, l.total(whole))))
}

// total is the whole that groups are shares of. With two kinds of group, it is each one's of the outer kind.
func (l *lowering) total(m query.Expr) query.Expr {
	narrowed := slices.ContainsFunc(l.conditions, func(c condition) bool { return !c.plain() || c.joining == byVersus }) ||
		l.rank != nil && l.each == nil
	overlapping := m.Distinct || slices.ContainsFunc(l.groups, func(g *lexicon.Thing) bool { return !l.lex.Up(homeOf(m), g.Table) })
	if len(l.groups) > 1 {
		outer := l.groups[max(0, slices.IndexFunc(l.groups, calendrical))]
		l.assume(nil, "Shares add up to 100 within each %s.", outer.Name)
		return query.Call(query.Total, append([]query.Expr{m}, l.identity(outer)...)...)
	}
	if !narrowed && !overlapping {
		return query.Call(query.Total, m)
	}
	all := query.Query{Select: query.Outputs(m)}
	for _, c := range l.conditions {
		if c.plain() && c.joining != byVersus {
			all.Where = append(all.Where, c.test)
		}
	}
	return query.Expr{Op: query.Subquery, Query: &all}
}

// contrast finds the condition that names the two sides of a change, or -1. One period is set against the one before it.
func (p *parser) contrast() int {
	f := &p.frame
	timed := slices.IndexFunc(f.groups, calendrical)
	return slices.IndexFunc(f.conditions, func(c condition) bool {
		single := len(c.periods) == 1 && c.periods[0].Unit != "" && !c.periods[0].Yearless &&
			(timed < 0 || f.groups[timed].Key.Expr.Unit == c.periods[0].Unit)
		return c.plain() && (len(c.members) == 2 && timed < 0 || single && timed < 0)
	})
}

// between gives the measure on two sides, and how it changed from the first to the second.
func (l *lowering) between(c condition) {
	sides := c.members
	if len(sides) == 1 {
		earlier := l.Calendar.Holding(c.periods[0].Unit, c.periods[0].From.AddDate(0, 0, -1))
		l.covered(c.field, earlier, "the "+string(earlier.Unit)+" before")
		sides = []query.Expr{l.parser.within(c.field, earlier, ""), sides[0]}
	} else if c.periods != nil && c.periods[0].From.After(c.periods[1].From) || c.periods == nil {
		sides = []query.Expr{sides[1], sides[0]}
	}
	m := l.measures[0].expr
	l.q.Where[slices.IndexFunc(l.q.Where, c.test.Same)] = query.Call(query.Or, sides...)
	l.q.Select = slices.DeleteFunc(l.q.Select, func(o query.Output) bool { return o.Expr.Same(m) })
	name := strings.ReplaceAll(query.Names(query.Query{Select: query.Outputs(m)})[0], "_", " ")
	from, to := labelled(name+" before", only(m, sides[0])), labelled(name+" after", only(m, sides[1]))
	if len(c.values) == 2 {
		from.Label, to.Label = name+" for "+c.values[1].Text, name+" for "+c.values[0].Text
	}
	if l.ratio {
		if c.periods != nil && c.periods[0].From.Before(c.periods[len(c.periods)-1].From) {
			from, to = to, from
		}
		l.growth = labelled("ratio", query.Call(query.Divide, to, from))
		l.show(to, from, l.growth)
		return
	}
	change := labelled("change", query.Call(query.Subtract, to, from))
	relative := labelled("percent change", percent(change, query.Call(query.Abs, from)))
	l.show(from, to, change, relative)
	if l.growth = change; l.Frame.share {
		l.growth = relative
	}
}

// along gives the running total or the change of a measure in time, within each of the other groups.
func (l *lowering) along() {
	m := l.measures[0].expr
	var times, series []query.Expr
	for _, g := range l.groups {
		if calendrical(g) || len(l.groups) == 1 && ordinal(g) {
			times = append(times, inOrder(g.Key))
		} else {
			series = append(series, l.identity(g)...)
		}
	}
	if len(times) != 1 || l.rank != nil || l.running && (l.change || l.Frame.share) {
		l.fail("The planner runs a total or a change along one kind of period, and does not rank by it.")
		return
	}
	args := append([]query.Expr{m, times[0]}, series...)
	if l.running {
		if !additive(m) {
			l.fail("Only a count or a sum has a running total.")
		} else if m.Distinct {
			l.assume(nil, "The running total adds up each period's own count.")
		}
		l.show(labelled("running total", query.Call(query.Running, args...)))
		return
	}
	previous := query.Call(query.Previous, args...)
	change := labelled("change", query.Call(query.Subtract, m, previous))
	l.show(change, labelled("percent change", percent(change, query.Call(query.Abs, previous))))
}

// spreadOut nests the query when its measure sums up totals, as in "the median number of orders per customer".
func (l *lowering) spreadOut() query.Query {
	if l.failure != nil || !slices.ContainsFunc(l.measures, func(m measure) bool { return m.outer != "" }) {
		return l.q
	}
	m := l.measures[0]
	differs := func(other measure) bool {
		return other.outer == "" || !other.expr.Same(m.expr) || !other.per.Same(m.per)
	}
	if slices.ContainsFunc(l.measures, differs) || l.q.Limit > 0 || len(l.q.Having) > 0 || len(l.sorts) > 0 {
		l.fail("The planner gives an average of totals by itself, without ranking or other figures.")
		return l.q
	}
	l.assume(nil, "Only the %s that have any rows are taken into account.", english.Plural(m.per.Name))
	inner := l.q
	inner.OrderBy, inner.GroupBy = nil, slices.Concat(inner.GroupBy, l.identity(m.per))
	outer := query.Query{Over: &inner, Prefer: inner.Prefer}
	for i, name := range query.Names(inner) {
		column := query.Col("", name)
		if !inner.Select[i].Expr.Same(m.expr) {
			outer.Select = append(outer.Select, query.Output{Expr: column})
			continue
		}
		for _, each := range l.measures {
			outer.Select = append(outer.Select, query.Output{Expr: query.Call(each.outer, labelled(strings.ReplaceAll(name, "_", " ")+" per "+m.per.Name, column))})
		}
	}
	return outer
}
