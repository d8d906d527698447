package compose

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/text"
)

// countBare says what a bare "how many" or "total" is of.
func (p *parser) countBare() {
	f := &p.frame
	for i, m := range f.measures {
		if !m.bare() {
			continue
		}
		var displayed *lexicon.Thing
		if len(f.groups) > 0 {
			displayed = f.groups[0]
		} else if len(f.shown) > 0 {
			displayed = p.thingOf(f.shown[0])
		}
		switch worth := p.centralWorth(); {
		case m.op == query.Count && f.rank != nil && f.rank.counted != nil && p.opening.Has(english.In):
			f.measures[i], f.shown = p.countOf(f.rank.counted), nil
		case m.op == query.Count && f.listed && (displayed != nil && p.finer(f.subject, displayed) ||
			displayed == nil && !p.has(func(it *item) bool { return it.kind == measured && it.lead.Has(english.Its|english.With) })):
			f.measures[i], f.listed = p.countOf(f.subject), false
		case m.op == query.Count && f.listed:
			f.measures[i] = p.countFor(f.subject)
		case m.op == query.Count:
			f.measures[i] = p.countFor(displayed)
		case worth != nil && m.op != query.Percentile:
			f.measures[i] = p.summary(m.op, worth)
		default:
			p.fail("It is not clear what the %s is to be of.", m.op)
		}
	}
}

// countFor counts the rows that go with each of a thing, which may be nil: those of a finer thing that was named, or else its records.
func (p *parser) countFor(t *lexicon.Thing) measure {
	named := slices.Clone(p.frame.mentions)
	for _, it := range p.items {
		if it.kind == thing && it.Verb {
			named = append(named, p.occasions(it.Thing))
		} else if it.kind == thing && !it.groups() {
			named = append(named, it.Thing)
		}
	}
	for _, other := range named {
		if t == nil || p.finer(other, t) {
			return p.countOf(other)
		}
	}
	if tables := p.involved(); t == nil && len(tables) > 0 {
		return p.countOf(p.counted(p.lex.Table(tables[0])))
	} else if t == nil && len(p.lex.Tables) == 1 {
		return p.countOf(p.counted(p.lex.Tables[0]))
	}
	if t != nil && p.records(t) != nil {
		return p.countOf(p.records(t))
	}
	if t != nil && p.revenue(t) != nil && p.revenue(t).Table != t.Table {
		return p.countOf(p.lex.Table(p.revenue(t).Table).Rows)
	}
	p.fail("It is not clear what is to be counted.")
	return measure{}
}

// unlist reads a thing whose rows are measured as not itself asked for.
func (p *parser) unlist() {
	f := &p.frame
	if j := p.find(0, func(it *item) bool { return it.kind == thing }); f.listed && f.rank == nil && len(f.groups) > 0 &&
		len(f.measures) > 0 && p.at(j).Plural && p.at(j+1).numeric() && p.at(j+1).follows(english.And|english.Comma) && !p.at(j+1).touches() {
		f.measures, f.listed = append([]measure{p.countOf(f.subject)}, f.measures...), false // "orders and revenue by month"
	}
	if f.listed && len(f.measures) > 0 && !slices.ContainsFunc(f.measures, func(m measure) bool {
		return m.counted != nil && p.finer(m.counted, f.subject) || m.counted == nil && m.field != nil && !p.holds(f.subject, m.field)
	}) &&
		(f.rank == nil || !f.subject.Same(f.rank.of)) {
		f.listed = false
	}
	if f.listed && p.marked(english.Much) && len(f.measures) > 0 && len(f.groups)+len(f.shown) == 0 && p.Previous == nil &&
		(f.rank == nil || p.marked(english.Overall)) {
		f.listed, f.mentions = false, append(f.mentions, f.subject) // "how much" asks for one figure
	}
}

// countGroups reads "orders by month" as a count.
func (p *parser) countGroups() {
	f := &p.frame
	counting := len(f.groups) > 0 || f.share || f.change || f.running || p.tooMany()
	if it := p.at(0); f.listed && it.is(english.Distinct) && it.lead == 0 && len(f.shown)+len(f.measures) == 0 && p.at(1).kind == thing && f.rank == nil {
		counting = true // "unique customers in March"
	}
	if len(f.measures) > 0 || !counting || f.rank != nil && !f.change && (!f.listed || f.rank.of == nil || f.subject.Same(f.rank.of)) ||
		p.at(0).lead.Has(english.List|english.Which) && !p.at(0).lead.Has(english.Be) && !f.share {
		return
	}
	switch sales := p.centralRevenue(); {
	case f.change && !f.ratio && sales != nil && (!f.listed || f.rank != nil) &&
		!p.has(func(it *item) bool { return it.kind == thing && it.lead.Has(english.In|english.Of) }):
		p.assume(sales, "With no measure named, the change is in %s.", sales.Name)
		f.measures = []measure{p.summary(query.Sum, sales)}
	case f.listed && len(f.shown) == 0 && !slices.ContainsFunc(f.groups, f.subject.Same):
		f.measures, f.listed = p.figuresOf(f.subject), false
	case !f.listed && len(f.shown) == 1 && len(f.mentions) == 0 && p.at(0).Plural && p.at(0).kind == field &&
		p.at(1).lead.Has(english.Per|english.By):
		f.measures, f.shown = []measure{p.countOf(p.valuesCounted(fieldItem(f.shown[0]), false))}, nil
	case !f.listed && len(f.shown) == 0 && len(f.groups) > 0 && (len(f.sorts) == 0 || f.sorts[0].by.kind == nothing && len(f.conditions) > 0):
		f.measures = p.bareFigures(p.countFor(f.groups[0]))
	case !f.listed && len(f.shown) == 0 && len(f.groups) == 0:
		f.measures = p.bareFigures(p.countFor(nil))
	case f.share && len(f.shown) > 0:
		f.measures = []measure{p.countFor(p.thingOf(f.shown[0]))}
	}
}

// tooMany reports whether a bare phrase such as "web orders in March" picks more nameless rows than anyone would read, and so asks how many.
func (p *parser) tooMany() bool {
	const readable = 100
	f := &p.frame
	if !f.listed || p.opening != 0 || len(f.subject.Labels) > 0 || f.subject.Person() || len(f.conditions) == 0 || len(f.shown)+len(f.sorts)+f.limit > 0 ||
		f.rank != nil || f.everything || p.Previous != nil || p.has(func(it *item) bool { return it.lead.Has(english.That) }) {
		return false
	}
	rows := float64(p.lex.Count(f.subject))
	for _, c := range f.conditions {
		rows *= c.selectivity()
	}
	if rows > readable {
		p.assume(nil, "They are counted, since there are many; \"list\" shows them.")
	}
	return rows > readable
}

// bareFigures gives a count, or the figures of what it counts when those are sums of money.
func (p *parser) bareFigures(count measure) []measure {
	if count.counted == nil || !count.counted.Rows || p.lex.Table(count.counted.Table).Quantity != nil {
		return []measure{count}
	}
	return p.figuresOf(count.counted)
}

// figuresOf sums up things that were named bare. Sums of money, such as payments, are added up as well as counted.
func (p *parser) figuresOf(t *lexicon.Thing) []measure {
	if sold := p.unitsSold(p.find(0, func(it *item) bool { return it.Thing == t }), t); sold != nil {
		return []measure{p.summary(query.Sum, sold)}
	}
	worth := p.lex.Table(t.Table).Worth()
	if worth == nil || len(t.Words) == 0 || !english.Is(t.Words[len(t.Words)-1], english.Money) || p.has(func(it *item) bool {
		return it.Thing == t && !english.Money.In(english.Lemmas(text.Fold(it.said)))
	}) {
		return []measure{p.countOf(t)}
	}
	total := p.summary(query.Sum, worth)
	if !p.frame.plain() {
		return []measure{total}
	}
	return []measure{total, p.countOf(t)}
}

// occasions gives what to count for how often a verb was done: for the lines of a sale, the orders that they are on.
func (p *parser) occasions(rows *lexicon.Thing) *lexicon.Thing {
	t := p.lex.Table(rows.Table)
	wholes := slices.Clone(t.Groups)
	for _, f := range t.Fields {
		if f.Refers != nil {
			wholes = append(wholes, p.lex.Table(f.Refers.Table).Rows)
		}
	}
	if i := slices.IndexFunc(wholes, func(w *lexicon.Thing) bool {
		return english.Commerce.In(w.Words) && len(w.Labels) == 0
	}); i >= 0 && t.Quantity != nil {
		return wholes[i]
	}
	return rows
}
