package compose

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// gather gives each remaining item its part in the frame.
func (p *parser) gather() {
	p.conjoin()
	f := &p.frame
	f.change, f.running, f.everything = p.marked(english.Change), p.marked(english.Running), p.marked(english.Everything)
	grouping := false
	for i := 0; i < len(p.items) && p.failure == nil; i++ {
		it := p.at(i)
		if it.lead.Has(english.Or|english.Than) && !(it.lead.Has(english.Or) && it.sortable() && p.at(i-1).sortable() && it.kind == thing) {
			p.stray(it)
		}
		grouping = (it.kind == thing || it.kind == field) && (it.groups() || grouping && p.continuesGroups(i)) && p.group(i)
		if !grouping {
			p.place(i)
		}
	}
}

// continuesGroups reports whether an item is one more in a list to group by, as "year" is in "by region and year".
func (p *parser) continuesGroups(i int) bool {
	it := p.at(i)
	if !it.follows(english.And|english.Comma) || it.lead.Has(english.The) || it.numeric() && !p.discrete(it.Field) {
		return false
	}
	// A bare comma may instead end the list, as in "for each region, sales".
	return it.lead.Has(english.And) || it.lead.Has(english.Comma) && (p.find(0, (*item).numeric) < i || p.at(i+1).lead.Has(english.And))
}

// agent reports whether "by" before a thing says who did something, as in "spent by customers in Oslo", rather than how to group.
func (p *parser) agent(i int) bool {
	it, next, f := p.at(i), p.at(i+1), &p.frame
	if it.kind != thing || !it.lead.Has(english.By) {
		return false
	}
	figures := p.has((*item).numeric)
	one := it.pinned || it.lead.Has(english.The) && !it.Plural && (!figures || p.qualified(it.Thing) || next.kind == conditioned)
	if one || len(f.shown) > 0 && (f.ranks(it.Thing) || it.Plural && !figures) {
		return true
	}
	described := next.kind == conditioned && !next.lead.Has(breaks) && (next.cond.periods == nil || it.Plural)
	acted := it.lead.Has(english.Verb) || p.at(i-1).Verb || p.narrowed(i)
	return acted && !it.lead.Has(english.Each) && (described || !figures)
}

// group takes an item that is led by "by", "each" or "per" as something to group by, if it can be.
func (p *parser) group(i int) bool {
	it, f := p.at(i), &p.frame
	if p.agent(i) {
		return false
	}
	t := it.Thing
	if it.kind == field {
		measured := p.has(func(other *item) bool { return other != it && other.numeric() })
		if it.numeric() && it.lead.Has(english.By) && !measured && (!p.discrete(it.Field) || it.Field.Use == lexicon.Amount) {
			f.sorts = append(f.sorts, sortKey{it, wordItem(english.Descending)}) // "customers by revenue"
			return true
		}
		if it.numeric() && !p.discrete(it.Field) {
			p.cost += veryOdd
		}
		if t = p.thingOf(it.Field); t.Rows && it.Field.Refers == nil && t.Key == it.Field || it.Field.Refers != nil {
			f.shown = append(f.shown, it.Field)
		}
	}
	if t.Rows && t.Key == nil && len(t.Labels) == 0 && it.lead.Has(english.By) {
		p.stray(it)
	}
	if it.lead.Has(english.Each) && f.listed && f.rank == nil && !t.Same(f.subject) && !p.has((*item).numeric) &&
		p.findBack(i, func(other *item) bool { return other.lead.Has(english.That) }) > 0 {
		f.conditions = append(f.conditions, p.universal(t))
	} else if !slices.ContainsFunc(f.groups, t.Same) {
		f.groups = append(f.groups, t)
	}
	return true
}

// narrowed reports whether a thing in a question with no figure is picked by what follows, as in "books by authors from Peru".
func (p *parser) narrowed(i int) bool {
	it, next := p.at(i), p.at(i+1)
	return it.Plural && next.kind == conditioned && next.cond.periods == nil && !p.has((*item).numeric) &&
		(next.table() == it.Thing.Table || it.Thing.Same(next.cond.of))
}

// universal is the condition that the subject has to do with every one of a thing: "customers who ordered in every year".
func (p *parser) universal(t *lexicon.Thing) condition {
	all := p.countOf(t).expr
	overall := query.Expr{Op: query.Subquery, Query: &query.Query{Select: query.Outputs(all)}}
	return condition{of: p.frame.subject, compared: all, test: query.Call(query.Equal, all, overall)}
}

func (p *parser) place(i int) {
	f := &p.frame
	switch it := p.at(i); {
	case it.kind == conditioned:
		if it.lead.Has(english.Each) && len(it.cond.values) == 1 && !p.at(i+1).touches() && p.lex.Table(it.table()).Rows.Labels != nil {
			f.groups = append(f.groups, p.lex.Table(it.table()).Rows) // "for each bank"
		}
		if len(it.cond.values) > 1 && p.closing.Has(english.Each) {
			it.cond.joining = byVersus // "the average price of each"
		}
		if it.cond.plain() && slices.ContainsFunc(f.conditions, func(c condition) bool { return c.test.Same(not(it.cond.test)) }) {
			p.fail("%q contradicts what comes before it.", it.said)
		}
		if !it.cond.plain() || !slices.ContainsFunc(f.conditions, func(c condition) bool { return c.test.Same(it.cond.test) && c.part == it.cond.part }) {
			f.conditions = append(f.conditions, it.cond)
		}
	case it.kind == measured && it.lead.Has(english.By) && (f.listed || len(f.shown) > 0) && len(f.measures) == 0:
		f.sorts = append(f.sorts, sortKey{it, wordItem(english.Descending)})
	case it.kind == measured:
		if p.checkOwner(i, it.measure.field); f.asks() && it.lead.Only(english.In) && it.lead.Has(english.In) && it.measure.counted == nil {
			p.cost += veryOdd
		}
		if it.measure.bare() && slices.ContainsFunc(f.measures, func(m measure) bool { return m.op == it.measure.op }) {
			return // "How many ...? Show the count."
		}
		f.measures = append(f.measures, p.flat(it.measure))
	case it.kind == field:
		p.placeField(i)
	case it.kind == thing:
		p.placeThing(i)
	case it.is(english.Distinct):
		f.distinct = true
		p.at(i + 1).lead |= it.lead &^ english.Ask
	case it.is(english.Spread):
		p.spread(i)
	case it.is(english.Who, english.When, english.Where):
		p.marks = append(p.marks, it.Role)
		p.at(i + 1).lead |= english.Verb
	case it.is(english.Versus) && i == 0 && p.Previous != nil:
		p.marks = append(p.marks, english.Compare)
	case it.is(english.Versus) && p.at(i-1).numeric() && p.at(i+1).numeric():
		p.at(i + 1).lead |= english.And
	case it.kind == number && len(p.items) == 1 && p.counts(i) && p.Previous != nil && (p.Previous.rank != nil || p.Previous.limit > 0):
		f.limit = int(it.numbers[0].Value) // "make it 5"
	case it.kind == number && p.counts(i) && f.limit == 0 && p.at(p.head(i+1)).Plural && p.noun(p.at(p.head(i+1))) != nil:
		f.limit = int(it.numbers[0].Value)
		p.at(i + 1).lead |= it.lead
	default:
		p.stray(it)
	}
}

// spread reads "breakdown of status" and "status distribution" as counts by it.
func (p *parser) spread(i int) {
	f, next := &p.frame, p.at(i+1)
	switch {
	case p.has((*item).groups):
	case len(f.shown) > 0 && (!f.shown[len(f.shown)-1].Measurable() || p.discrete(f.shown[len(f.shown)-1])):
		f.groups, f.shown = append(f.groups, p.thingOf(f.shown[len(f.shown)-1])), f.shown[:len(f.shown)-1]
	case next.kind == field && (!next.numeric() || p.discrete(next.Field)):
		next.lead = english.Each
	default:
		p.stray(p.at(i))
	}
	next.lead &^= english.Of
}
