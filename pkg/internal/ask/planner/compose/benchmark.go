package compose

import (
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// benchmark gathers what follows a comparison and starts with an aggregate: "the overall average", "the lowest price in Oslo".
func (p *parser) benchmark(i int) bool {
	it := p.at(i)
	if next := p.at(i + 1); it.lead.Has(english.Than|english.Its) && it.sortable() && !it.numeric() && next.is(english.Average) &&
		next.follows(english.Own) {
		p.items[i], p.items[i+1] = next, it // "their team's average" is "the average of their team"
		next.lead, it.lead, it = it.lead, english.Of|english.Its, next
	}
	op, ok := aggregates[it.Role]
	if it.is(english.Highest, english.Lowest) {
		op, ok = extreme(p.descending(it, p.at(i+1).Field)), true
	}
	_, compared := comparators[p.at(i-1).Role]
	if it.kind != word || !ok || op == query.Sum || op == query.Percentile ||
		!it.lead.Has(english.Than) && !(compared && p.at(i-1).kind == word) {
		return false
	}
	b := &item{kind: benchmark, measure: measure{op: op}}
	end := i + 1
	var tests []query.Expr
	for ; p.at(end).follows(english.Of | english.In | english.Own | english.Per | english.From | english.With | english.Its); end++ {
		next := p.at(end)
		if next.kind == field && b.measure.field == nil && (next.numeric() || next.dated()) {
			b.measure.field = next.Field
		} else if next.kind == conditioned && next.cond.plain() && next.cond.periods == nil &&
			(p.at(end-1).kind == thing || next.touches() || next.lead.Has(english.Of)) {
			tests = append(tests, next.cond.test)
		} else if t := p.noun(next); t != nil && next.lead.Has(english.Its) {
			b.measure.per = t
		} else if t != nil && (next.kind == thing || next.touches() || next.lead.Has(english.Per)) {
			b.measure.counted = t
		} else if !next.is(english.Sum, english.Count) {
			break
		}
	}
	b.cond.members = tests
	return p.replace(i, end, b)
}

// standard is the query for a benchmark: over rows for a field or an average, and over the things' own totals for a sum or a count.
func (p *parser) standard(b *item, c condition, subject query.Expr) *query.Query {
	q := &query.Query{Where: b.cond.members}
	if c.of == nil || subject.Op == b.measure.op {
		f := b.measure.field
		if f == nil {
			f = c.field
		}
		if f == nil {
			p.stray(b)
			return q
		}
		q.Select = query.Outputs(p.summary(b.measure.op, f).expr)
		return q
	}
	if f := b.measure.field; f != nil && f != c.field {
		p.stray(b)
	}
	for _, it := range p.items {
		if it.kind == conditioned && it.cond.plain() && p.lex.Up(homeOf(subject), it.table()) {
			q.Where = append(q.Where, it.cond.test)
		}
	}
	q.Select, q.GroupBy = []query.Output{{Expr: subject, Name: "value"}}, p.identity(c.of)
	value := query.Col("", "value")
	value.Label = "one per " + c.of.Name
	return &query.Query{Over: q, Select: query.Outputs(query.Call(b.measure.op, value))}
}

// amongPeers is the test of a row against the average of its own group, as in "above the average for their genre".
func (p *parser) amongPeers(op query.Op, c condition, b *item) query.Expr {
	if c.of != nil || b.measure.op != query.Average || p.lex.Table(c.field.Table).Rows.Key == nil {
		p.fail("The planner compares only a field of rows that have a key with the average of their own group.")
		return query.Expr{}
	}
	key, peers := p.lex.Table(c.field.Table).Rows.Key.Expr, p.identity(b.measure.per)
	total := func(e query.Expr) query.Expr { return query.Call(query.Total, append([]query.Expr{e}, peers...)...) }
	average := labelled("average in its "+b.measure.per.Name, query.Call(query.Divide, total(c.field.Expr), total(query.Number(1))))
	rows := query.Query{Select: query.Outputs(key, c.field.Expr, average), Where: []query.Expr{known(c.field)}}
	names := query.Names(rows)
	picks := query.Query{Over: &rows, Select: query.Outputs(query.Col("", names[0])),
		Where: []query.Expr{query.Call(op, query.Col("", names[1]), query.Col("", names[2]))}}
	return query.Expr{Op: query.In, Args: []query.Expr{key}, Query: &picks}
}

// contest compares one measure under two conditions: "more orders in 2024 than in 2023".
func (p *parser) contest(i int) bool {
	it, what, first, second := p.at(i), p.at(i+1), p.at(i+2), p.at(i+3)
	if !it.is(english.More, english.Less) || !what.figure() && what.kind != thing || first.kind != conditioned ||
		second.kind != conditioned || !second.lead.Has(english.Than) {
		return false
	}
	m := p.flat(p.measureOf(what))
	owner := p.ownerAt(i, func(t *lexicon.Thing) bool { return t.Same(m.counted) })
	if owner == nil || m.outer != "" || !first.cond.plain() || !second.cond.plain() {
		return p.stray(it)
	}
	test := query.Call(comparators[it.Role], only(m.expr, first.cond.test), only(m.expr, second.cond.test))
	return p.replace(i, i+4, conditionItem(condition{test: test, of: owner}))
}
