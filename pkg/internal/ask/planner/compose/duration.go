package compose

import (
	"cmp"
	"slices"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/text"
)

// duration makes a field of the time between two dates, as in "days from order to shipment" or "days to ship".
func (p *parser) duration(i int) bool {
	it := p.at(i)
	if it.kind != unit || it.Unit.Dimension != "time" && it.Unit.Dimension != "calendar" || it.Unit.Size < 1 {
		return false
	}
	j := i + 1
	if p.at(j).is(english.Between) {
		j++
	}
	var from, to *lexicon.Field
	switch first, second := p.at(j), p.at(j+1); {
	case first.dated() && second.dated() && second.lead.Has(english.To|english.And):
		from, to, j = first.Field, second.Field, j+1
	case first.dated() && first.lead.Has(english.To) && p.lex.Table(first.Field.Table).Time != first.Field:
		from, to = p.lex.Table(first.Field.Table).Time, first.Field
	}
	if from == nil || from.Use != lexicon.Time || to.Use != lexicon.Time || from == to {
		return false
	}
	if done := p.lex.Table(to.Table).Done(); done != nil && english.Due.In(to.Words) && !english.Due.In(english.Lemmas(text.Fold(p.at(j).said))) {
		to = done // "to delivery" is not to the day for which it was promised
	}
	p.cost -= odd
	elapsed := lexicon.Elapsed(from, to, it.Unit)
	if p.lex.Up(from.Table, to.Table) {
		elapsed.Table = from.Table
	}
	return p.replace(i, j+1, fieldItem(elapsed))
}

// taking reads "how many days does delivery take" as the average time from a row's own date to a later one.
func (p *parser) taking(i int) bool {
	if !p.at(i).is(english.Taking) {
		return false
	}
	in, _ := english.UnitOf("day")
	asks := 1
	if p.at(0).is(english.Count) && p.at(1).kind == unit {
		in, asks = p.at(1).Unit, 2
	} else if !p.at(0).is(english.Adjective) || p.at(0).said != "long" {
		return p.stray(p.at(i))
	}
	tables := p.tablesAround(i)
	j := p.find(asks, (*item).dated)
	if j >= 0 {
		tables = []string{p.at(j).table()}
	}
	if len(tables) == 0 {
		return p.stray(p.at(i))
	}
	t := p.lex.Table(tables[0])
	end := cmp.Or(p.at(j).Field, t.Done())
	if end == nil || t.Time == nil || end == t.Time || end.Use != lexicon.Time || t.Time.Use != lexicon.Time || in.Dimension != "time" {
		return p.stray(p.at(i))
	}
	p.items = slices.DeleteFunc(p.items[asks:], func(it *item) bool {
		return it.is(english.Taking, english.Average) || it.kind == field && it.Field == end
	})
	p.at(0).lead |= english.In
	p.items = slices.Insert(p.items, 0, measureItem(p.summary(query.Average, lexicon.Elapsed(t.Time, end, in))))
	p.cost -= MostGain
	return false
}
