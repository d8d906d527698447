package compose

import (
	"math"
	"slices"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
)

// dateAt finds the date that the item at i is about, and the items that they take up together.
func (p *parser) dateAt(i int) (f *lexicon.Field, start, end int) {
	it, before, next := p.at(i), p.at(i-1), p.at(i+1)
	const joins = english.In | english.Be | english.Of | english.From | english.As
	switch {
	case before.dated() && (it.follows(joins) || before.Verb && it.follows(english.Comma)) && !before.groups() &&
		(before.Verb || i > 1 && !before.lead.Has(english.And|english.Comma) || it.lead.Has(english.Be) ||
			before.lead.Has(english.With|english.That|english.In)):
		return before.Field, i - 1, i + 1
	case before.is(english.Not) && p.at(i-2).dated() && before.follows(english.Be):
		f = p.at(i - 2).Field
		p.remove(i - 2)
		return f, i - 1, i
	case next.dated() && next.touches():
		return next.Field, i, i + 2
	}
	if j := p.findBack(i-1, func(other *item) bool { return other.kind == conditioned && other.cond.periods != nil }); j >= 0 {
		return p.at(j).cond.field, i, i + 1
	}
	return p.clock(i), i, i + 1
}

// clock finds the date that a question is about when it names none for the item at i: that of the finest table that it names.
func (p *parser) clock(i int) *lexicon.Field {
	if j := p.find(0, func(it *item) bool { return it.dated() && (it.Verb || it.Field.Use == lexicon.Year && it.groups()) }); j >= 0 {
		return p.at(j).Field
	}
	for j, it := range p.items {
		if it.dated() && it.groups() && (p.at(j+1).kind == grain && p.at(j+1).touches() || it.Field.Use == lexicon.Time) {
			return it.Field // "by close month"
		}
	}
	if p.frame.clock != nil {
		return p.frame.clock
	}
	if p.Previous != nil && p.Previous.clock != nil {
		return p.Previous.clock
	}
	tables := p.tablesAround(i)
	for _, strict := range []bool{true, false} {
		for _, table := range tables {
			if f := p.dateOf(table, strict); f != nil {
				if others := p.lex.Table(f.Table).Fields; slices.ContainsFunc(others, func(o *lexicon.Field) bool {
					return o != f && o.Dated()
				}) || f.Table != table && !strict {
					p.assume(f, "Time is by %s.%s.", f.Table, f.Expr.Column)
				}
				p.frame.clock = f
				return p.unhired(f, i)
			}
		}
	}
	if len(tables) > 0 { // patients "seen in 2023" were seen on the dates of their visits
		if records := p.records(p.lex.Table(tables[0]).Rows); records != nil && p.lex.Table(records.Table).Time != nil {
			p.frame.clock = p.lex.Table(records.Table).Time
			p.assume(p.frame.clock, "Time is by %s.%s.", records.Table, p.frame.clock.Expr.Column)
		}
	}
	return p.frame.clock
}

// unhired refuses to take the day on which someone was hired for the time of their pay. It returns the date.
func (p *parser) unhired(date *lexicon.Field, i int) *lexicon.Field {
	said := p.has(func(it *item) bool { return it.lead.Has(english.Verb) })
	if english.Hiring.In(date.Words) && !said && p.at(i).kind == period && p.has((*item).numeric) {
		p.refuse("%s has no date but %s; say \"hired in\" to go by that.", date.Table, date.Expr.Column)
	}
	return date
}

// tablesAround lists the tables that a question names, those of amounts and the finest first.
func (p *parser) tablesAround(i int) []string {
	var amounts, things, others []string
	for j, it := range p.items {
		switch table := it.table(); {
		case table == "":
		case it.numeric() && it.Field != nil && it.Field.Use == lexicon.Amount:
			amounts = append(amounts, table)
		case it.kind == thing && j <= i+1:
			things = append([]string{table}, things...)
		default:
			others = append(others, table)
		}
	}
	all := slices.Concat(amounts, things, others, p.frame.Tables(), p.Previous.Tables())
	if dated := slices.DeleteFunc(slices.Clone(p.lex.Tables), func(t *lexicon.Table) bool {
		return t.Time == nil && len(p.lex.Tables) > 1
	}); len(all) == 0 && len(dated) == 1 {
		return []string{dated[0].Name}
	}
	for _, t := range p.lex.Tables {
		if len(all) == 1 && len(things) == 0 && t.Name != all[0] && t.Time != nil && p.lex.Table(all[0]).Time == nil && p.lex.Down(all[0], t.Name) {
			all = append(all, t.Name) // a carrier's miles are those of its flights
		}
	}
	for j := len(amounts); j < len(all); j++ {
		if k := slices.IndexFunc(all[j+1:], func(t string) bool {
			return t != all[j] && p.lex.Up(t, all[j]) && p.lex.Table(t).Time != nil
		}); k >= 0 && j+1+k < len(amounts)+len(things) {
			all[j], all[j+1+k] = all[j+1+k], all[j]
		}
	}
	return all
}

func (it *item) table() string {
	if it.kind == conditioned && it.cond.field != nil {
		return it.cond.field.Table
	}
	return it.Table()
}

// dateOf gives a table's own date, or the best of those that it refers to, so long as that is no person's.
// Unless strict, it takes a plain year from a table further off.
func (p *parser) dateOf(table string, strict bool) *lexicon.Field {
	var best *lexicon.Field
	least := math.MaxInt
	for _, t := range p.lex.Tables {
		if t.Time == nil {
			continue
		}
		d, joined := p.lex.Distance(table, t.Name)
		if !joined || d >= least || d > 0 && t.Rows.Person() {
			continue
		}
		if d > 0 && (t.Time.Use == lexicon.Year || !english.Start.In(slices.Concat(t.Words, t.Time.Words))) {
			d += 2 // when a book came out says less of a sale than when its order did
		}
		if d < least && (p.lex.Single(table, t.Name) || !strict && slices.Equal(t.Time.Words, []string{"year"})) {
			best, least = t.Time, d
		}
	}
	return best
}
