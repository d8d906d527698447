package compose

import (
	"math"
	"slices"
	"strconv"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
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
	if p.comparesNothing(i) {
		return true
	}
	if p.aged(i, p.at(i+1)) {
		return false
	}
	j := i + 1
	var left *item
	if k := p.head(j); p.at(k+1).lead.Has(english.Than) && !p.at(j).lead.Has(english.Than) {
		left, j = p.at(k), k+1 // "more orders than ..."
		p.discard(k)
		j--
	}
	right := p.at(j)
	if right.kind != number && right.kind != benchmark && right.kind != field && right.kind != measured ||
		it.is(english.Between) != (len(right.numbers) == 2 && right.joining == byRange) {
		return p.fail("It is not clear what %q compares with.", it.said)
	}
	p.discard(j)
	i, negated := p.negatedAt(i)
	if left == nil {
		left, i = p.compared(i, right)
	}
	if left == nil {
		return p.fail("It is not clear what is to be %s %s.", it.said, right.said)
	}
	if it.is(english.After, english.Before) && !left.dated() {
		return p.stray(it)
	}
	if it.Scale != nil && !p.descending(it, left.Field) || it.judges() && left.Field != nil && english.Adverse.In(left.Field.Words) {
		op = mirrored[op]
	}
	c := p.test(i, op, left, right)
	if negated {
		c.test, c.empty, c.ranged = not(c.test), c.test.Aggregated() && !c.empty, false
	}
	it.said += " " + right.said
	return p.replace(i, i+1, conditionItem(c))
}

// comparesNothing takes out a word of comparison that only leads to what follows, and reports whether it did.
func (p *parser) comparesNothing(i int) bool {
	it, next := p.at(i), p.at(i+1)
	_, doubled := comparators[next.Role]
	switch {
	case it.is(english.Equal) && doubled, it.is(english.Between) && p.marked(english.Change) && next.kind == conditioned:
		return p.remove(i)
	case it.is(english.Between) && p.opening.Has(english.Ask) && next.Plural && p.noun(next) != nil && p.at(i-1).numeric():
		next.lead = english.By // "split revenue between the regions"
		return p.discard(i)
	}
	return false
}

// negatedAt takes out a "not" before the comparison at i, and gives the comparison's new place.
func (p *parser) negatedAt(i int) (place int, negated bool) {
	word, subject := p.at(i-1), p.at(i-2)
	switch {
	case word.said == "never" && subject.kind == field && subject.numeric(): // "price never rose above" is "never a price above"
		p.items[i-2], p.items[i-1] = word, subject
		subject.lead, p.at(i).lead = english.With, 0
	case word.is(english.Not, english.No) && word.said != "never" && (word.lead.Has(english.Be) || subject.numeric()):
		return i - 1, p.remove(i - 1)
	}
	return i, false
}

// aged compares the date of a row with today, for "older than 30 days". It reports whether the comparison at i is of that kind.
func (p *parser) aged(i int, right *item) bool {
	it, owner := p.at(i), p.ownerAt(i, nil)
	timed := slices.ContainsFunc(it.Scale, func(g english.Gauge) bool { return g.Concept == english.Time })
	if !timed || owner == nil || right.kind != number ||
		right.Unit.Dimension != "calendar" && (right.Unit.Dimension != "time" || right.Unit.Name != "day" && right.Unit.Name != "week") {
		return false
	}
	date := p.gauge(owner, it.Scale)
	if date == nil || right.Unit.Name != "year" {
		date = p.dateOf(owner.Table, true)
	}
	if date == nil || date.Use != lexicon.Time || !right.Number.Whole() || right.Number.Value > 1e4 {
		return right.Unit.Name != "year" && !p.stray(it)
	}
	then := query.Date(p.Calendar.Ago(int(right.Number.Value), query.Unit(right.Unit.Name)))
	op := map[bool]query.Op{true: query.Greater, false: query.Less}[p.descending(it, date)]
	return p.replace(i, i+2, conditionItem(condition{field: date, test: query.Call(op, date.Date, then)}))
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
		if _, ok := asNumber(left.Field); right.kind == number &&
			(!ok || left.Field.Use == lexicon.Key && !english.Identifier.In(english.Lemmas(text.Fold(left.said)))) {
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
	others := p.operands(op, right, c, subject)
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
	if owner != nil && !owner.Rows && !p.holds(owner, f) && f.Use == lexicon.Level && right.kind == benchmark && right.measure.op == query.Average &&
		(english.Appraisal.In(f.Words) || slices.Contains(f.Words, "average")) {
		left.kind, left.measure = measured, p.usual(f, query.Average)
		return true
	}
	adds := f.Use == lexicon.Amount || f.Use == lexicon.Number && (p.marked(english.Overall) || left.summed)
	if owner == nil || !adds || p.holds(owner, f) || op == query.Equal || right.kind == field || p.at(i-1).is(english.Except) ||
		!owner.Rows && owner.Key.Dated() && owner.Key.Expr.Op == query.Column {
		return false
	}
	if j := p.find(0, func(it *item) bool { return it.groups() && owner.Same(p.noun(it)) }); j >= 0 &&
		p.has(func(it *item) bool { return it.numeric() && it.Field != f }) {
		return false
	}
	if !p.marked(english.Overall) {
		p.assume(f, "%s is totalled for each %s before it is compared.", f.Name, owner.Name)
	}
	left.kind, left.measure = measured, p.summary(query.Sum, f)
	return true
}

// operands gives what a subject is compared with.
func (p *parser) operands(op query.Op, right *item, c condition, subject query.Expr) []query.Expr {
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
	unordered := right.Field.Kind == catalog.KindText && !right.Field.Dated() && op != query.Equal && op != query.NotEqual
	if f := right.Field; f == c.field || unordered || f.Dated() != c.field.Dated() || f.Kind.Numeric() != c.field.Kind.Numeric() {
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
