package compose

import (
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// gapping brings together two values that each have the same noun, or share one: "web orders vs phone orders".
func (p *parser) gapping(i int) bool {
	it, noun := p.at(i), p.at(i+1)
	if it.kind != conditioned || it.cond.values == nil || !noun.touches() || !noun.sortable() {
		return false
	}
	_, j, listed := p.joiningAt(i + 2)
	other := p.at(j)
	if !listed || other.kind != conditioned || other.cond.field != it.cond.field || !p.sided() && !p.at(i+2).is(english.Versus) {
		return false
	}
	p.discard(i + 1)
	if again := p.at(j); !again.touches() || again.Thing != noun.Thing || again.Field != noun.Field {
		p.items = slices.Insert(p.items, j, noun)
	}
	return false
}

// sided reports whether the question sets two things against each other.
func (p *parser) sided() bool {
	return p.marked(english.Compare, english.Change) || p.has(func(it *item) bool { return it.is(english.Ratio) })
}

func (it *item) pair() bool {
	return it.kind == conditioned && len(it.cond.members) == 2 && it.cond.joining != byRange
}

// proportion reads the ratio of a measure on two sides, as in "the ratio of men to women".
func (p *parser) proportion(i int) bool {
	if !p.at(i).is(english.Ratio) || !p.has((*item).pair) {
		return false
	}
	p.frame.ratio, p.marks = true, append(p.marks, english.Change)
	return p.remove(i)
}

// choice sets two sides next to each other for "which has more orders, web or phone".
func (p *parser) choice(i int) bool {
	j := p.find(i+1, (*item).pair)
	if it := p.at(i); !it.is(english.More, english.Less) || it.Scale != nil || j < 0 || p.at(j).cond.joining != byOr ||
		p.has(func(other *item) bool { return other.lead.Has(english.Than) }) {
		return false
	}
	p.at(j).cond.joining = byVersus
	p.at(i + 1).lead = 0
	p.discard(i)
	for p.at(0).is(english.Who) || i > 0 && p.at(0).kind == field && p.at(0).Field == p.at(p.find(0, (*item).pair)).cond.field {
		p.discard(0)
	}
	p.opening, p.at(0).lead = 0, 0
	return false
}

// sides makes two groups of any two conditions with "vs" between them, as in "churned vs not churned".
func (p *parser) sides(i int) bool {
	j := p.findBack(i-1, func(it *item) bool { return it.kind != thing })
	left, right := p.at(j), p.at(i+1)
	if !p.at(i).is(english.Versus) || left.kind != conditioned || right.kind != conditioned || !left.cond.plain() || !right.cond.plain() ||
		left.cond.field == nil || left.cond.field != right.cond.field {
		return false
	}
	f := left.cond.field
	both := condition{field: f, joining: byVersus, members: []query.Expr{left.cond.test, right.cond.test}}
	if both.test = query.Call(query.Or, both.members...); f.Use != lexicon.Flag && (left.cond.values == nil || right.cond.values == nil) {
		side := query.Call(query.Case, left.cond.test, query.String(left.said), right.cond.test, query.String(right.said))
		both.field = &lexicon.Field{Expr: labelled(f.Name+" group", side), Name: f.Name, Table: f.Table, Kind: catalog.KindText}
	}
	p.items = slices.Delete(p.items, i, i+2)
	left.cond = both
	return false
}
