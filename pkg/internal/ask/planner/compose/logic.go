package compose

import (
	"cmp"
	"slices"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

const breaks = english.And | english.Or | english.Comma | english.Stop

// negation applies "not", "no", "never" or "except" to what follows. Of a value that a thing
// has just one of, it asks for another; of anything else, it asks for things that have none.
func (p *parser) negation(i int) bool {
	it := p.at(i)
	if !it.is(english.Not, english.No, english.Except) {
		return false
	}
	end := i + 1
	for p.inScope(i, end) {
		end++
	}
	owner := p.ownerAt(i, nil)
	var conditions []condition
	var related *lexicon.Thing
	acted := false
	for _, other := range p.items[i+1 : end] {
		acted = acted || other.Verb || other.lead.Has(english.Verb|english.With)
		if other.kind == conditioned {
			conditions = append(conditions, other.cond)
		} else if other.numeric() && other.Verb && english.Is(other.said, english.Paying) && !english.Money.In(p.lex.Table(other.table()).Words) {
			return p.fail("Nothing in the data says what has been %s.", other.said)
		} else if other.numeric() {
			related = p.lex.Table(other.table()).Rows
		} else if t := p.noun(other); t != nil && !t.Same(owner) && (related == nil || p.lex.Up(t.Table, related.Table)) {
			related = t
		}
	}
	first := p.find(i+1, func(other *item) bool { return other.kind == conditioned })
	if f := p.at(first).cond.field; len(conditions) > 0 && f != nil && it.lead.Has(english.And) &&
		p.findBack(i, func(other *item) bool {
			return other.kind == conditioned && other.cond.field == f && other.cond.members != nil
		}) >= 0 {
		// "a car policy but never a home one" is said of what can have both.
		owner = cmp.Or(p.ownerAt(i, func(t *lexicon.Thing) bool { return p.holds(t, f) }), owner)
	}
	if len(conditions) > 0 && (!conditions[0].plain() || p.negatesRow(i, owner, conditions, acted)) {
		return p.opposite(i, first)
	}
	if owner == nil || slices.ContainsFunc(conditions, func(c condition) bool { return !c.plain() }) {
		return p.fail("It is not clear what %q applies to.", it.said)
	}
	c := condition{scope: noRow, of: owner}
	for _, inner := range conditions {
		c.members = append(c.members, inner.test)
	}
	switch {
	case related != nil && (related.Rows || len(conditions) == 0 || !owner.Rows):
		c.table = related.Table
	case len(conditions) > 0:
		c.table = conditions[0].field.Table
	case owner.Rows && p.records(owner) != nil && it.is(english.No):
		c.table = p.records(owner).Table
	default:
		return p.fail("It is not clear what %q applies to.", it.said)
	}
	if c.table == owner.Table && len(conditions) == 0 {
		return p.fail("Every %s in %s has a row there, so %q would find none.", owner.Name, owner.Table, it.said)
	}
	return p.replace(i, end, conditionItem(c))
}

// lateNegation moves a negation in front of the value that is its subject: "towns where a taser was never used".
func (p *parser) lateNegation(i int) bool {
	it, value, owner := p.at(i), p.at(i-1), p.noun(p.at(i-2))
	if !it.is(english.Not, english.No) || value.kind != conditioned || value.cond.values == nil || owner == nil || !value.follows(english.That) ||
		!it.lead.Has(english.With|english.Be|english.Did|english.Filler) || it.lead.Has(breaks|english.That) ||
		p.holds(owner, value.cond.field) && i < len(p.items)-1 {
		return false
	}
	if next := p.at(i + 1); next.kind == field && next.Verb || next.kind == conditioned && next.cond.field == value.cond.field && next.cond.values == nil {
		p.discard(i + 1)
	}
	p.items[i-1], p.items[i] = it, value
	it.lead, value.lead = english.That, english.Verb
	return false
}

func (p *parser) inScope(negation, j int) bool {
	it := p.at(j)
	if j > negation+1 && it.lead.Has(breaks) || it.lead.Has(english.Each|english.Per|english.Stop) {
		return false
	}
	return it.kind == conditioned || it.kind == thing && (!it.groups() || it.lead.Has(english.Verb) || j == negation+1 || p.at(j-1).Verb) ||
		it.kind == field && j == negation+1 && (it.Field.Use == lexicon.Amount || it.Field.Refers != nil)
}

// negatesRow reports whether a negation is about each row by itself.
func (p *parser) negatesRow(i int, owner *lexicon.Thing, conditions []condition, acted bool) bool {
	it, f := p.at(i), conditions[0].field
	if owner == nil || f == nil || p.holds(owner, f) {
		return true
	}
	if p.has(func(other *item) bool { return other.numeric() && other.measure.counted == nil }) &&
		!it.lead.Has(english.That|english.With) && !(it.is(english.No) && acted) ||
		it.is(english.Except) && !acted && p.at(i+1).kind == conditioned || it.said == "non" {
		return true
	}
	repeated := p.findBack(i, func(other *item) bool { return other.kind == conditioned && other.cond.field == f }) >= 0
	if it.lead.Has(english.Be) && !acted && p.at(i+1).kind == conditioned && !repeated {
		return true
	}
	return !owner.Rows && !it.is(english.No) && !acted && !repeated && !it.lead.Has(english.With)
}

// opposite negates the condition at j. Leaving some values out keeps the rows that have none.
func (p *parser) opposite(i, j int) bool {
	c := p.at(j).cond
	if c.scope != eachRow || c.either != nil {
		return p.stray(p.at(i))
	}
	if k := p.findBack(i, func(other *item) bool { return other.kind == conditioned && c.field != nil && excludes(c, other.cond) }); k >= 0 {
		return p.fail("No row with %s has %s, and it is not clear what is to have one but not the other.", p.at(k).said, p.at(j).said)
	}
	negated := condition{test: not(c.test), field: c.field, of: c.of, compared: c.compared, empty: c.test.Aggregated() &&
		!c.empty, inner: c.inner, negated: true}
	if f := c.field; f != nil && f.Profile.Nulls > 0 && c.plain() &&
		(p.at(i).is(english.Except) && c.members != nil || f.Use == lexicon.Flag) {
		negated.test = query.Call(query.Or, negated.test, query.Call(query.IsNull, f.Expr))
	}
	p.at(j).cond = negated
	p.at(i).lead = p.at(i).lead&^(english.Comma|english.Stop|english.And) | english.In
	for k := j + 1; p.at(k).kind == conditioned && p.at(k).lead.Has(english.Or) ||
		p.at(k).kind == conditioned && p.at(i).is(english.Except) && p.at(k).lead.Has(english.And); k++ {
		p.at(k).lead = english.And
		p.at(k).cond = condition{test: not(p.at(k).cond.test), field: p.at(k).cond.field, of: p.at(k).cond.of, negated: true}
	}
	return p.remove(i)
}

// allOf reads "in all four years" as a test of how many of them each thing has to do with.
func (p *parser) allOf(i int) bool {
	it, t := p.at(i), p.noun(p.at(i+1))
	if it.kind != number || !it.lead.Has(english.All) || !it.Number.Whole() || t == nil || !p.at(i+1).Plural {
		return false
	}
	owner := p.ownerAt(i, t.Same)
	if owner == nil {
		return false
	}
	count := p.countOf(t).expr
	return p.replace(i, i+2, conditionItem(condition{of: owner, compared: count, test: query.Call(query.Equal, count, query.Number(it.Number.Value))}))
}

// alternative joins two conditions that have "or" between them.
func (p *parser) alternative(i int) bool {
	if !p.at(i).lead.Has(english.Or) {
		return false
	}
	j := p.find(i, func(it *item) bool { return it.kind != thing })
	k := p.findBack(i-1, func(it *item) bool { return it.kind != thing })
	right, left := p.at(j), p.at(k)
	if right.kind != conditioned || left.kind != conditioned {
		return false
	}
	either := condition{either: []condition{left.cond, right.cond}}
	if left.cond.plain() && right.cond.plain() {
		either = condition{test: query.Call(query.Or, left.cond.test, right.cond.test), field: left.cond.field}
	}
	if p.at(j+1).kind == conditioned && p.at(j+1).follows(english.Comma) && p.at(k-1).kind == conditioned && left.follows(english.Comma) {
		return p.fail("It is not clear how far \"or\" reaches.")
	}
	return p.replace(k, j+1, conditionItem(either))
}

// conjoin settles conditions that no one row can meet together, such as "poetry and fiction". They
// ask for things with a row of each where the question says so, and otherwise for rows of either.
func (p *parser) conjoin() {
	for i := 0; i < len(p.items) && p.failure == nil; i++ {
		it := p.at(i)
		if it.kind != conditioned || !it.cond.plain() || it.cond.field == nil {
			continue
		}
		j := p.find(i+1, func(other *item) bool { return other.kind == conditioned && excludes(it.cond, other.cond) })
		if j >= 0 {
			it.cond.members, it.cond.joining = []query.Expr{it.cond.test, p.at(j).cond.test}, byAnd
			it.cond.test, it.cond.ranged, it.cond.values = query.Call(query.Or, it.cond.members...), false, nil
			if !slices.ContainsFunc(p.items[i+1:j+1], func(other *item) bool { return other.lead.Has(english.And) }) {
				p.fail("%q and %q cannot both hold.", it.said, p.at(j).said)
			}
			p.discard(j)
		}
		if it.cond.joining == byAnd {
			p.eachOf(i, j >= 0)
		}
	}
}

func excludes(a, b condition) bool {
	if !b.plain() || b.field == nil || !a.field.Expr.Same(b.field.Expr) {
		return false
	}
	if a.values != nil && b.values != nil {
		return !slices.ContainsFunc(a.values, func(v query.Expr) bool { return slices.ContainsFunc(b.values, v.Same) })
	}
	return a.ranged && b.ranged && (a.high < b.low || b.high < a.low)
}

// eachOf turns a list joined by "and" into a condition for each member, when it is said of things that can have several.
func (p *parser) eachOf(i int, apart bool) {
	it := p.at(i)
	c := it.cond
	owner := p.ownerAt(i, func(t *lexicon.Thing) bool { return p.holds(t, c.field) })
	j := p.findBack(i, func(other *item) bool { return owner.Same(p.noun(other)) })
	clause := j >= 0 && slices.ContainsFunc(p.items[j+1:i+1], func(other *item) bool {
		return other.Verb || other.lead.Has(english.That|english.With|english.Verb)
	})
	summed := p.has(func(other *item) bool { return other.kind == measured && !owner.Same(other.measure.counted) })
	if owner == nil || !p.marked(english.Both) && (summed || !clause && !apart || p.at(j).groups() || p.marked(english.Change)) {
		if p.has((*item).numeric) && !p.marked(english.Overall) && !p.marked(english.Change) {
			p.assume(c.field, "%s are taken together; \"vs\" sets them side by side.", it.said)
		}
		return
	}
	var each []*item
	for _, member := range c.members {
		each = append(each, &item{kind: conditioned, said: it.said, lead: it.lead,
			cond: condition{scope: someRow, of: owner, table: c.field.Table, members: []query.Expr{member}}})
	}
	p.items = slices.Replace(p.items, i, i+1, each...)
}
