package compose

import (
	"math"
	"slices"
	"strconv"

	"flyquery/pkg/internal/ask/planner/english"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/text"
)

var comparators = map[english.Role]query.Op{
	english.Above: query.Greater, english.More: query.Greater, english.After: query.Greater, english.AtLeast: query.GreaterOrEqual,
	english.Below: query.Less, english.Less: query.Less, english.Before: query.Less, english.AtMost: query.LessOrEqual,
	english.Equal: query.Equal, english.Unequal: query.NotEqual,
}

var mirrored = map[query.Op]query.Op{query.Greater: query.Less, query.Less: query.Greater}

// comparison makes a condition of a word such as "over", what is compared, and what it is compared with.
func (p *parser) comparison(i int) bool {
	it := p.at(i)
	op, ok := comparators[it.Role]
	if it.kind != word || !ok && !it.is(english.Between) {
		return false
	}
	if _, doubled := comparators[p.at(i+1).Role]; it.is(english.Equal) && doubled {
		return p.remove(i)
	}
	j := i + 1
	var left *item
	if k := p.head(j); p.at(k+1).lead.Has(english.Than) && !p.at(j).lead.Has(english.Than) {
		left, j = p.at(k), k+1 // "more orders than ..."
		p.discard(k)
		j--
	}
	right := p.at(j)
	if right.kind != number && right.kind != benchmark && right.kind != field && right.kind != measured || it.is(english.Between) != (len(right.numbers) == 2 && right.joining == byRange) {
		return p.fail("It is not clear what %q compares with.", it.said)
	}
	p.discard(j)
	negated := p.at(i-1).is(english.Not, english.No) && (p.at(i-1).lead.Has(english.Be) || p.at(i-2).numeric())
	if negated {
		p.remove(i - 1)
		i--
	}
	if left == nil {
		left, i = p.compared(i, right)
	}
	if left == nil {
		return p.fail("It is not clear what is to be %s %s.", it.said, right.said)
	}
	if it.is(english.After, english.Before) && !left.dated() {
		return p.stray(it)
	}
	if it.Scale != nil && !p.descending(it, left.Field) {
		op = mirrored[op]
	}
	c := p.test(i, op, left, right)
	if negated {
		c.test, c.empty, c.ranged = not(c.test), c.test.Aggregated() && !c.empty, false
	}
	it.said += " " + right.said
	return p.replace(i, i+1, conditionItem(c))
}

// compared finds what the comparison at i is about, and takes it out if it has no other part. It returns the comparison's new place.
func (p *parser) compared(i int, right *item) (*item, int) {
	it, before := p.at(i), p.at(i-1)
	j := p.head(i + 1)
	after := p.at(j)
	counted := right.kind == number && p.at(i+1).follows(english.In|english.Of) && (after.kind == thing && !after.lead.Has(english.In|english.Of) && !after.Verb && right.numbers[0].Whole() && (right.numbers[0].Value > 0 || !before.numeric()) && right.Unit.Name == "" ||
		after.figure() || after.kind == field && p.at(i+1).touches() && !after.Verb && (!after.dated() || after.Field.Expr.Unit != "") || after.kind == measured && after.measure.op == query.Count)
	comparable := before.kind == field && (before.Field.Use != lexicon.Category || before.Field.Kind.Numeric() || right.kind == field || isNumeral(before.Field)) &&
		(before.Field.Use != lexicon.Time || right.kind != number) || before.kind == measured && p.ownerAt(i-1, nil) != nil && p.findBack(i-2, func(o *item) bool { return p.noun(o) != nil }) >= 0
	switch {
	case comparable && it.follows(english.Be|english.Of|english.Verb|english.That|english.In) && !(counted && (after.kind == thing && before.kind == field || it.lead.Has(english.Verb|english.In))) && (!before.groups() || before.kind == measured || before.numeric() && !p.discrete(before.Field)):
		if counted && after.kind == field && after.Field == before.Field {
			p.discard(j)
		}
		p.keepOwner(i - 1)
		i = slices.Index(p.items, it)
		it.lead = 0
		p.remove(i - 1)
		return before, i - 1
	case counted:
		if p.at(j - 1).is(english.Distinct) {
			p.discard(j - 1)
			j--
		}
		p.discard(j)
		if after.kind == field && (!after.Field.Kind.Numeric() || after.Plural && !after.numeric()) {
			return thingItem(p.valuesCounted(after, true)), i
		}
		return after, i
	case right.Unit.Name != "" && p.measuredIn(i, right.Unit) != nil && p.measuredIn(i, right.Unit).Unit.Name != "":
		return fieldItem(p.measuredIn(i, right.Unit)), i
	case it.Scale != nil:
		return p.gauged(i, it.Scale), i
	case before.kind == conditioned && before.cond.compared.Op != "" && it.lead.Has(english.And|english.Or):
		return measureItem(measure{expr: before.cond.compared, field: before.cond.field}), i
	case before.kind == conditioned && before.cond.field != nil && (before.cond.ranged || before.cond.field.Measurable()) && it.lead.Has(english.And|english.Or):
		return fieldItem(before.cond.field), i
	case right.kind == benchmark && right.measure.field != nil:
		return fieldItem(right.measure.field), i
	case right.kind == number && right.Unit.Name != "":
		if f := p.measuredIn(i, right.Unit); f != nil {
			return fieldItem(f), i
		}
		return nil, i
	}
	if right.kind == field {
		return nil, i
	}
	return p.implied(i), i
}

func isNumeral(f *lexicon.Field) bool {
	_, ok := asNumber(f)
	return ok
}

// implied finds what a comparison that names nothing is about: the size of the thing before it, or the last number named.
func (p *parser) implied(i int) *item {
	for j := i - 1; j >= 0; j-- {
		it := p.at(j)
		if it.kind == thing || it.kind == measured && it.measure.counted != nil && j == i-1 {
			if f := p.worth(p.noun(it)); f != nil {
				p.cost += slightlyOdd
				return fieldItem(f)
			}
		}
		if it.kind == conditioned && it.cond.ranged && it.cond.periods == nil && it.cond.field != nil && slices.ContainsFunc(p.items[j+1:i+1], func(o *item) bool { return o.lead.Has(english.And | english.Or) }) {
			return fieldItem(it.cond.field)
		}
		if it.figure() {
			p.cost += slightlyOdd
			return it
		}
	}
	switch previous := p.Previous; {
	case previous != nil && len(previous.measures) > 0 && len(previous.groups) > 0:
		return measureItem(previous.measures[0])
	case previous != nil && p.worth(previous.topic()) != nil:
		return fieldItem(p.worth(previous.topic()))
	case p.at(i-1).kind == conditioned && p.at(i-1).table() != "" && p.lex.Table(p.at(i-1).table()).Worth() != nil:
		return fieldItem(p.lex.Table(p.at(i - 1).table()).Worth())
	}
	return nil
}

// gauged finds the field that an adjective measures in the things before it.
func (p *parser) gauged(i int, scale []english.Gauge) *item {
	var passed []*lexicon.Thing
	for range 3 {
		t := p.ownerAt(i, func(t *lexicon.Thing) bool { return slices.ContainsFunc(passed, t.Same) })
		if t == nil {
			break
		}
		if f := p.gauge(t, scale); f != nil {
			return fieldItem(f)
		}
		passed = append(passed, t)
	}
	return nil
}

// test builds the condition that the comparison at i states.
func (p *parser) test(i int, op query.Op, left, right *item) condition {
	c := condition{field: left.Field}
	var subject query.Expr
	if left.kind == field && !p.totalled(i, op, left, right) {
		subject = left.Field.Expr
		if number, ok := asNumber(left.Field); ok && right.kind != field {
			subject = number
		} else if left.Field.Use == lexicon.Time {
			subject = left.Field.Date
		}
		if _, ok := asNumber(left.Field); right.kind == number && (!ok || left.Field.Use == lexicon.Key && !english.Identifier.In(english.Lemmas(text.Fold(left.said)))) {
			p.fail("%s is not a number, to be compared with %s.", left.Field.Name, right.said)
		}
	} else {
		m := p.flat(p.measureOf(left))
		if m.op == query.Count && m.bare() {
			m = p.countFor(p.ownerAt(i, nil))
		}
		c.of = p.ownerAt(i, func(t *lexicon.Thing) bool { return m.counted != nil && !p.finer(m.counted, t) || p.rowWise(m, t) })
		if c.of == nil || m.bare() || m.outer != "" {
			p.fail("It is not clear whose %s is compared.", left.said)
			return c
		}
		subject, c.compared, c.field = m.expr, m.expr, m.field
	}
	if right.kind == benchmark && right.measure.per != nil {
		c.test = p.amongPeers(op, c, right)
		return c
	}
	others := p.operands(right, c, subject)
	switch {
	case p.failure != nil:
	case len(others) == 2 && right.joining == byRange:
		c.test = query.Call(query.And, query.Call(query.GreaterOrEqual, subject, others[0]), query.Call(query.LessOrEqual, subject, others[1]))
		c.low, c.high, c.ranged = valueOf(others[0]), valueOf(others[1]), true
	case len(others) > 1 && op == query.Equal:
		c.test = query.Call(query.In, append([]query.Expr{subject}, others...)...)
	case len(others) > 1:
		p.stray(right)
	default:
		c.test = query.Call(op, subject, others[0])
		c.bound(op, others[0])
	}
	c.empty = subject.Op == query.Count && c.ranged && c.low <= 0 && 0 <= c.high
	return c
}

func valueOf(literal query.Expr) float64 {
	n, _ := strconv.ParseFloat(literal.Text, 64)
	return n
}

func (c *condition) bound(op query.Op, limit query.Expr) {
	if limit.Op != query.Literal || op == query.NotEqual {
		return
	}
	n := valueOf(limit)
	c.low, c.high, c.ranged = n, n, true
	switch op {
	case query.Greater:
		c.low, c.high = math.Nextafter(n, math.Inf(1)), math.Inf(1)
	case query.GreaterOrEqual:
		c.high = math.Inf(1)
	case query.Less:
		c.low, c.high = math.Inf(-1), math.Nextafter(n, math.Inf(-1))
	case query.LessOrEqual:
		c.low = math.Inf(-1)
	default:
	}
}

// totalled reports whether an amount is compared as the total for each of a thing, as in "countries with over $100 in sales".
func (p *parser) totalled(i int, op query.Op, left, right *item) bool {
	f := left.Field
	owner := p.ownerAt(i, nil)
	if left.owner != nil {
		owner = left.owner
	}
	adds := f.Use == lexicon.Amount || f.Use == lexicon.Number && (p.marked(english.Overall) || left.summed)
	if owner == nil || !adds || p.holds(owner, f) || op == query.Equal || right.kind == field || !owner.Rows && owner.Key.Dated() && owner.Key.Expr.Op == query.Column {
		return false
	}
	if j := p.find(0, func(it *item) bool { return it.groups() && owner.Same(p.noun(it)) }); j >= 0 && p.find(0, func(it *item) bool { return it.numeric() && it.Field != f }) >= 0 {
		return false
	}
	if !p.marked(english.Overall) {
		p.assume(f, "%s is totalled for each %s before it is compared.", f.Name, owner.Name)
	}
	left.kind, left.measure = measured, p.summary(query.Sum, f)
	return true
}

// operands gives what a subject is compared with.
func (p *parser) operands(right *item, c condition, subject query.Expr) []query.Expr {
	switch right.kind {
	case number:
		return p.literals(right, c.field)
	case benchmark:
		return []query.Expr{{Op: query.Subquery, Query: p.standard(right, c, subject)}}
	case measured:
		if !subject.Aggregated() || right.measure.bare() {
			p.stray(right)
		}
		return []query.Expr{right.measure.expr}
	}
	if subject.Aggregated() {
		return []query.Expr{p.measureOf(right).expr}
	}
	if f := right.Field; f == c.field || f.Dated() != c.field.Dated() || f.Kind.Numeric() != c.field.Kind.Numeric() {
		p.fail("%s cannot be compared with %s.", c.field.Name, f.Name)
	} else if f.Use == lexicon.Time {
		return []query.Expr{f.Date}
	}
	return []query.Expr{right.Field.Expr}
}

// homeOf gives the first table that an expression reads.
func homeOf(e query.Expr) string {
	for node := range e.Walk() {
		if node.Table != "" {
			return node.Table
		}
	}
	return ""
}
