package compose

import (
	"cmp"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// opAt gives the aggregate that the word at i asks for. A superlative asks for one only when no thing is asked for before it.
func (p *parser) opAt(i int) (query.Op, bool) {
	it, target := p.at(i), p.at(p.head(i+1))
	if it.kind != word {
		return "", false
	}
	op, ok := aggregates[it.Role]
	if ok && op != query.Min && op != query.Max {
		return op, true
	}
	if !ok && (!it.is(english.Highest, english.Lowest, english.Fewest) || it.size > 0) {
		return "", false
	}
	chained := p.at(i+1).lead.Has(english.And|english.Comma) && (p.at(i+1).kind == word || p.at(i+1).kind == measured)
	asked := p.findBack(i-1, func(other *item) bool {
		return (other.kind == thing || other.kind == field || other.is(english.Who, english.When, english.Where)) && !other.groups() &&
			!other.lead.Has(english.In) || other.kind == measured && other.measure.counted != nil
	}) >= 0 || p.Previous != nil && p.marked(english.Them)
	ranks := asked && !it.lead.Has(english.And|english.Comma|english.Stop|english.Its|english.Ask) &&
		(!ok || it.lead.Has(english.With|english.That|english.Verb|english.Be|english.In|english.Of))
	ranks = ranks || i > 0 && it.lead.Has(english.With|english.That) && !it.lead.Has(breaks|english.Which)
	named := p.at(p.head(i+1)+1).touches() && p.noun(p.at(p.head(i+1)+1)) != nil
	if ranks || named || it.dates(target) || !chained && !ok && (target.kind != field || !target.Field.Measurable() && !target.dated() || target.Verb ||
		target.Field.Expr.Unit != "" && (!it.timed() || len(it.said) <= len("first"))) {
		return "", false
	}
	if p.descending(it, target.Field) {
		return query.Max, true
	}
	return query.Min, true
}

// aggregate makes a measure of a word such as "average" and what it is of.
func (p *parser) aggregate(i int) bool {
	if p.at(i).is(english.Range) {
		return p.extremes(i)
	}
	op, ok := p.opAt(i)
	if !ok {
		return false
	}
	it, next := p.at(i), p.at(i+1)
	if i == 0 && (next.measure.op == query.Count || next.summed) {
		next.lead = 0 // "on average, how many"
		if each := p.at(2); each.kind == thing && !each.Plural && !each.Verb && each.lead.Has(english.The) {
			each.lead = english.Per
		}
	}
	if _, chains := p.opAt(i + 1); chains || next.is(english.Highest, english.Lowest) && next.lead.Has(english.And|english.Comma) {
		p.aggregate(i + 1)
		next = p.at(i + 1)
	}
	j := p.head(i + 1)
	var per *lexicon.Thing
	if target := p.at(j); target.kind == field && target.adverb && op != query.Sum && p.at(j+1).kind != nothing &&
		p.totals(p.at(j+1)) {
		per = lexicon.ValuesOf(target.Field)
		p.discard(j)
	} else if target.adverb && target.kind == field && p.at(j+1).kind != nothing {
		p.items[j], p.items[j+1] = p.items[j+1], p.items[j]
	}
	target := p.at(j)
	switch opening := p.at(i + 1).follows(english.Of | english.Its); {
	case next.kind == measured && next.lead.Has(english.And|english.Comma) && next.measure.field != nil && next.measure.op != "":
		return p.replace(i, i+1, p.aggregated(op, it, fieldItem(next.measure.field), nil))
	case opening && (target.kind == field || target.kind == measured) ||
		opening && target.kind == thing && !target.Verb &&
			(op != query.Min && op != query.Max || p.lex.Table(target.Thing.Table).Worth() != nil):
		made := p.aggregated(op, it, target, per)
		if other := p.at(j + 1); op == query.Average && other.kind == field && other.numeric() && !other.Field.Monetary() &&
			other.follows(english.And) && other.lead == english.And && target.kind == field {
			p.replace(j+1, j+2, p.aggregated(op, it, other, nil)) // "average depth and width"
		}
		return p.failure == nil && p.hoist(i, j, made)
	}
	return p.closingAggregate(i, op)
}

// closingAggregate reads an aggregate that has nothing after it to be of, as in "price on average" or "median instead".
func (p *parser) closingAggregate(i int, op query.Op) bool {
	it := p.at(i)
	if k := p.findBack(i-1, func(other *item) bool { return other.kind == field && other.numeric() && !other.groups() }); k >= 0 &&
		(k == i-1 || op == query.Average) {
		p.replace(k, k+1, p.aggregated(op, it, p.at(k), nil))
		return p.discard(i)
	}
	if before := p.at(i - 1); op == query.Sum && before.kind == measured {
		return p.discard(i)
	} else if j := p.findBack(i, (*item).superlative); op == query.Sum && j >= 0 && i == len(p.items)-1 && before.kind == thing {
		p.marks = append(p.marks, english.Much, english.Overall) // "what do the ten largest orders add up to"
		return p.discard(i)
	} else if op == query.Sum && before.kind == thing && it.follows(english.Comma) && p.Previous == nil && !before.Verb {
		p.replace(i-1, i, p.aggregated(op, it, before, nil)) // "payments total"
		return p.discard(i)
	}
	if op == query.Average && p.findBack(i-1, func(other *item) bool { return other.measure.op == op }) >= 0 {
		return p.discard(i) // it is said twice
	}
	if k := p.findBack(i-2, func(other *item) bool { return other.measure.op == query.Count }); op == query.Average && k >= 0 &&
		p.noun(p.at(k+1)) != nil && !p.at(k+1).Plural && p.at(k+1).lead.Has(english.The) {
		p.at(k + 1).lead = english.Per // "how many orders does a customer place on average"
	}
	if k := p.findBack(i-2, func(other *item) bool { return other.kind == thing || other.kind == measured }); op == query.Average && k >= 0 &&
		p.at(k+1).lead.Has(english.Per) {
		p.replace(k, k+1, p.aggregated(op, it, p.at(k), nil)) // "orders per customer on average"
		return p.discard(i)
	}
	if op == query.Average && p.findBack(i, (*item).superlative) >= 0 {
		p.marks = append(p.marks, english.Average)
		return p.discard(i)
	}
	if p.Previous == nil && (i > 0 && !p.at(i-1).groups() || op != query.Sum) {
		return p.stray(it)
	}
	p.cost += odd
	return p.replace(i, i+1, measureItem(measure{op: op}))
}

// averaging reads "average" as a verb, as in "genres that average over 7 in rating".
func (p *parser) averaging(i int) bool {
	if _, compares := comparators[p.at(i+1).Role]; !p.at(i).is(english.Average) || !compares || p.at(i+2).kind != number {
		return false
	}
	owner, of := p.ownerAt(i, nil), p.at(i+3)
	switch {
	case p.at(i-1).kind == field && p.at(i-1).numeric():
		of, i = p.take(i-1), i-1
	case of.sortable() && of.follows(english.In|english.Of) && (of.numeric() || of.kind == thing):
		p.discard(i + 3)
	case owner != nil && p.worth(owner) != nil:
		of = fieldItem(p.worth(owner))
		p.assume(of.Field, "The average is of %s.", of.Field.Name)
	default:
		return false
	}
	of.lead, p.at(i).lead = 0, english.With
	p.items = slices.Insert(p.items, i+1, of)
	return false
}

// extremes reads the "range" of a field as its least and its greatest.
func (p *parser) extremes(i int) bool {
	j := i + 1
	if p.at(i).touches() {
		j = i - 1
	}
	if !p.at(j).dated() && (p.at(j).kind != field || !p.at(j).numeric()) {
		return false
	}
	greatest := measureItem(p.summary(query.Max, p.at(j).Field))
	greatest.lead = english.And
	p.replace(min(i, j), max(i, j)+1, measureItem(p.summary(query.Min, p.at(j).Field)))
	p.items = slices.Insert(p.items, min(i, j)+1, greatest)
	return false
}

// totals reports whether an item is something that has a total for each period.
func (p *parser) totals(it *item) bool {
	return it.kind == thing || it.kind == measured || it.kind == field && it.Field.Use == lexicon.Amount
}

// aggregated applies the aggregate of a word to an item.
func (p *parser) aggregated(op query.Op, word, target *item, per *lexicon.Thing) *item {
	var m measure
	if op == query.Percentile && (word.Number.Value <= 0 || word.Number.Value > 100) {
		p.fail("%q needs a number from 1 to 100, as in \"90th percentile\".", word.said)
		return target
	}
	f, owner := target.Field, target.owner
	if t := target.Thing; target.kind == thing && per == nil && !(target.Plural && op != query.Sum) &&
		(op != query.Sum || english.Money.In(t.Words)) {
		f, owner = p.worth(t), t
		if f == nil {
			p.fail("It is not clear what the %s of %s would be.", word.said, target.said)
			return target
		}
		p.cost += slightlyOdd
	} else if target.kind == thing {
		if !target.Plural && !t.Person() {
			p.cost += veryOdd
		}
		target = measureItem(p.countOf(t))
	}
	switch {
	case target.kind == measured && (op == query.Sum || target.measure.op == op):
		return target
	case target.kind == measured:
		m = target.measure
		m.outer, m.per = op, per
	case per != nil || op != query.Sum && owner != nil && f.Use == lexicon.Amount && !p.holds(owner, f):
		m = p.summary(query.Sum, f)
		m.outer, m.per = op, cmp.Or(per, owner)
	default:
		if m = p.summary(op, f); op == query.Percentile {
			m.expr.Args = append(m.expr.Args, query.Lit(catalog.KindDecimal, word.Number.Scaled(1, 100).Text))
		}
	}
	if m.outer == query.Percentile {
		p.fail("A percentile of totals is beyond the planner.")
	}
	made := measureItem(m)
	made.owner, made.Field = owner, m.field
	return made
}
