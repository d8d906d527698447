package compose

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// sumFields makes measures of the numbers that were named bare, unless the question lists rows that have them.
func (p *parser) sumFields() {
	f := &p.frame
	totalled := p.marked(english.Overall) && p.Previous == nil && !f.asks() && f.rank == nil && len(f.groups) == 0
	if (p.marked(english.Much) || totalled) && len(f.measures) == 0 && !slices.ContainsFunc(f.shown, (*lexicon.Field).Measurable) {
		p.askWorth()
	}
	var kept []*lexicon.Field
	var made []measure
	for _, field := range f.shown {
		if field.Measurable() && p.sums(field) && !slices.ContainsFunc(f.groups, func(t *lexicon.Thing) bool { return t.Key == field }) {
			made = append(made, p.bareMeasure(field))
		} else {
			kept = append(kept, field)
		}
		if field.Measurable() && len(f.measures) > 0 && len(f.groups) == 0 && len(f.shown) == 1 && len(kept) == 1 && !f.listed &&
			f.rank == nil && !f.distinct {
			p.cost += veryOdd // a number beside a total, with nothing to say that it is grouped by
		}
	}
	f.shown, f.measures = kept, append(made, f.measures...)
	if r := f.rank; len(made) > 0 && r != nil && r.of != nil && r.size > 1 && len(f.groups) == 0 && !f.listed && p.Previous == nil {
		f.groups = append(f.groups, r.of)
	}
}

// bareMeasure sums up a number that was named bare: a total where one is asked for, and otherwise as is usual for it.
func (p *parser) bareMeasure(field *lexicon.Field) measure {
	if p.marked(english.Overall) && (p.marked(english.Much) || field.Monetary()) || p.frame.share && !p.frame.change || p.frame.running {
		return p.summary(query.Sum, field)
	}
	return p.usual(field, query.Average)
}

func (p *parser) askWorth() {
	f := &p.frame
	for _, table := range p.involved() {
		if worth := p.worth(p.lex.Table(table).Rows); worth != nil {
			f.shown = append(f.shown, worth)
			return
		}
	}
	p.fail("It is not clear what amount \"how much\" asks for.")
}

// sums reports whether a number that was named bare is to be summed up.
func (p *parser) sums(field *lexicon.Field) bool {
	f := &p.frame
	holds := func(t *lexicon.Thing) bool { return t != nil && p.holds(t, field) }
	things := slices.Clone(f.groups)
	if f.listed {
		things = append(things, f.subject)
	}
	for _, other := range f.shown {
		if !other.Measurable() {
			things = append(things, p.thingOf(other))
		}
	}
	named := slices.ContainsFunc(f.mentions, holds)
	switch {
	case f.running || f.change || f.share:
		return true
	case (f.rank == nil || p.marked(english.Much)) && len(f.groups) == 0 && f.listed && len(things) == 1 && field.Monetary() && p.marked(english.Overall),
		p.marked(english.Much) && f.rank == nil && len(f.groups) == 0 && f.listed && len(things) == 1 && field.Use == lexicon.Amount && !p.pinsOne(field):
		return true
	case slices.ContainsFunc(things, holds) && !(f.listed && len(f.subject.Labels) == 0 && len(f.groups) > 0),
		f.rank != nil && holds(f.rank.of) && !p.marked(english.Overall):
		return false
	case len(f.groups) > 0:
		return true
	case len(f.measures) > 0 && field.Use != lexicon.Amount:
		return !p.discrete(field)
	case slices.Contains(field.Words, "average") && len(things) == 0 && len(f.sorts) == 0 && !p.pinsOne(field):
		return true
	case p.terse(field) && len(things) == 0 && len(f.sorts) == 0:
		return true
	case field.Use != lexicon.Amount && !p.marked(english.Overall), f.distinct, len(f.sorts) > 0 && len(things) == 0:
		return false
	case p.marked(english.Overall, english.Much) || len(f.measures) > 0:
		return true
	case len(things) > 0:
		return !named && !slices.ContainsFunc(f.shown, func(o *lexicon.Field) bool {
			return o.Use == lexicon.Level || o.Dated() && o.Expr.Op == query.Column
		})
	}
	picked := p.opening.Has(english.Ask|english.List) && slices.ContainsFunc(f.conditions, func(c condition) bool { return slices.Contains(f.shown, c.field) })
	return !picked && !p.pinsOne(field) && !slices.ContainsFunc(f.shown, func(o *lexicon.Field) bool { return o.Use != lexicon.Amount }) &&
		!(named && len(p.lex.Table(field.Table).Rows.Labels) > 0)
}

// terse reports whether a question is one number's name and conditions that pick many rows, as in "rating in March".
func (p *parser) terse(field *lexicon.Field) bool {
	f := &p.frame
	broad := func(c condition) bool {
		return c.values != nil && c.field.Profile.Distinct*manyOf < p.lex.Table(field.Table).Size && c.field.Table == field.Table ||
			len(c.periods) == 1 && c.periods[0].Unit != query.Day && c.field.Use == lexicon.Time
	}
	return p.opening == 0 && len(f.shown) == 1 && len(f.conditions) == 1 && broad(f.conditions[0]) && f.rank == nil && !f.distinct &&
		!p.has(func(it *item) bool { return it.Field == field && it.Plural })
}

// pinsOne reports whether a condition picks a single row of a field's table.
func (p *parser) pinsOne(field *lexicon.Field) bool {
	return slices.ContainsFunc(p.frame.conditions, func(c condition) bool {
		return c.values != nil && c.field.Profile.Unique && c.field.Table == field.Table
	})
}

func (p *parser) centralRevenue() *lexicon.Field {
	if tables := p.involved(); len(tables) > 0 {
		return p.revenue(p.lex.Table(tables[0]).Rows)
	}
	return nil
}

func (p *parser) centralWorth() *lexicon.Field {
	if tables := p.involved(); len(tables) > 0 {
		return p.worth(p.lex.Table(tables[0]).Rows)
	}
	return nil
}
