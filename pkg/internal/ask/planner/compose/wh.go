package compose

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
)

// answerWh picks what "who", "when" and "where" ask for, when no field is named.
func (p *parser) answerWh() {
	f := &p.frame
	if !p.marked(english.Who, english.When, english.Where) {
		return
	}
	tables := p.involved()
	if p.marked(english.When) && !slices.ContainsFunc(f.shown, (*lexicon.Field).Dated) &&
		!slices.ContainsFunc(f.measures, func(m measure) bool { return m.field != nil && m.field.Dated() }) {
		p.answerWhen(tables)
		return
	}
	if p.marked(english.Where) && len(f.shown) == 1 && (f.shown[0].Dated() || f.shown[0].Measurable() || english.Nominal.In(f.shown[0].Words)) {
		p.fail("%s does not say where.", f.shown[0].Name)
	}
	if f.asks() {
		return
	}
	for _, table := range tables {
		if place := p.lex.Table(table).Find(english.Place, func(c *lexicon.Field) bool {
			return c.Use == lexicon.Category
		}); place != nil && p.marked(english.Where) {
			f.shown = append(f.shown, place)
			return
		}
	}
	if who := p.person(tables); who != nil && p.marked(english.Who) {
		f.subject, f.listed = who, true
		if f.rank != nil && (f.rank.of == nil || !p.has(func(it *item) bool { return f.rank.of.Same(p.noun(it)) })) {
			p.rerank(who)
		}
		return
	}
	p.fail("It is not clear what is asked for.")
}

// rerank makes a ranking that named no thing one of this thing.
func (p *parser) rerank(t *lexicon.Thing) {
	r := p.frame.rank
	if r.of = t; r.field != nil && !r.by.Aggregated() {
		p.rankKey(r, fieldItem(r.field), wordItem(english.Highest))
	}
}

func (p *parser) answerWhen(tables []string) {
	f := &p.frame
	if f.rank != nil && f.rank.field != nil && f.rank.field.Dated() {
		f.shown = append(f.shown, f.rank.field)
		return
	}
	for _, table := range tables {
		if date := p.dateOf(table, true); date != nil {
			f.shown = append(f.shown, date)
			return
		}
	}
	p.fail("There is no date to say when.")
}

// person finds the one kind of person nearest to the tables.
func (p *parser) person(tables []string) *lexicon.Thing {
	var found []*lexicon.Thing
	for distance := 0; distance <= 2 && len(found) == 0; distance++ {
		for _, t := range p.lex.Tables {
			near := len(tables) == 0 || slices.ContainsFunc(tables, func(from string) bool { d, ok := p.lex.Distance(from, t.Name); return ok && d == distance })
			for _, candidate := range append([]*lexicon.Thing{t.Rows}, t.Groups...) {
				if near && (candidate.Person() || candidate.Rows && t.FullName != nil) {
					found = append(found, candidate)
				}
			}
		}
	}
	if i := slices.IndexFunc(found, func(t *lexicon.Thing) bool { return slices.Contains(t.Words, "customer") }); i >= 0 && len(found) > 1 {
		p.assume(nil, "\"Who\" is taken to mean %s.", english.Plural(found[i].Name))
		return found[i]
	}
	if len(found) > 1 {
		found = slices.DeleteFunc(found, func(t *lexicon.Thing) bool { return !t.Rows })
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// goods finds what the rows of a table of sales are sales of, or gives nil.
func (p *parser) goods(t *lexicon.Table) *lexicon.Thing {
	candidates := slices.Clone(t.Groups)
	for _, f := range t.Fields {
		if f.Refers != nil {
			candidates = append(candidates, p.lex.Table(f.Refers.Table).Rows)
		}
	}
	candidates = slices.DeleteFunc(candidates, func(c *lexicon.Thing) bool { return c.Person() || len(c.Labels) == 0 })
	if t.Quantity == nil || len(candidates) != 1 {
		return nil
	}
	return candidates[0]
}
