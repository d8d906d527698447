package compose

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/text"
)

// placeThing makes a thing the subject, shows it beside the subject, or only notes that it was named.
func (p *parser) placeThing(i int) {
	it, f := p.at(i), &p.frame
	lead := p.phraseLead(i)
	attached := it.Verb || lead.Has(english.Of|english.In|english.From|english.To|english.Verb|english.By|english.That) &&
		!lead.Has(english.Which|english.List)
	added := lead.Has(english.And|english.Comma|english.Stop) && !attached && !lead.Has(english.With|english.Be) ||
		lead.Has(english.Its) && !lead.Has(english.Of|english.In) || lead.Has(english.Which) && !it.Verb
	switch {
	case !f.asks() && p.heads(i, attached):
		f.subject, f.listed = it.Thing, true
	case it.pinned && f.asks(), lead.Has(english.And) && slices.ContainsFunc(f.mentions, it.Thing.Same):
		f.mentions = append(f.mentions, it.Thing)
	case p.merges(i, lead):
		p.fail("The planner does not merge %s with %s.", p.at(i-1).said, it.said)
	case !added:
		p.mention(i, lead)
	case len(f.measures) > 0 && f.measures[0].counted != nil && it.Plural && lead.Only(english.And|english.Comma):
		f.measures = append(f.measures, p.countOf(it.Thing))
	case !f.listed || !it.Thing.Same(f.subject):
		f.shown, f.mentions = append(f.shown, p.captions(it.Thing)...), append(f.mentions, it.Thing)
	}
}

// phraseLead is the lead of the thing at i, or of the words before it that describe it.
func (p *parser) phraseLead(i int) english.Leads {
	start := i
	for p.at(start).follows(english.Own) && !p.at(start).lead.Has(english.The) &&
		(p.at(start-1).kind == conditioned || p.at(start-1).is(english.Distinct)) {
		start--
	}
	if start < i && p.at(i).touches() && len(p.frame.measures) > 0 {
		return p.at(start).lead | english.In // "total, cancelled orders": the thing is only there for its condition
	}
	return p.at(start).lead
}

// heads reports whether the thing at i, before which nothing is asked for, is itself asked for.
func (p *parser) heads(i int, attached bool) bool {
	it := p.at(i)
	if p.marked(english.Who, english.When, english.Where) {
		return p.marked(english.Who) && it.Thing.Person() && !it.pinned
	}
	return !attached && !(it.pinned && p.find(i+1, (*item).sortable) >= 0)
}

// merges reports whether fields are asked of two things at once, as in "the phones of customers and staff".
func (p *parser) merges(i int, lead english.Leads) bool {
	it, before := p.at(i), p.at(i-1)
	last := i == len(p.items)-1 && !p.closing.Has(english.Verb|english.Filler|english.With)
	return before.kind == thing && !before.Verb && before.lead.Has(english.Of|english.In|english.By) && !it.Thing.Same(before.Thing) &&
		len(p.frame.shown) > 0 &&
		lead.Has(english.And|english.Or) && lead.Only(english.And|english.Or|english.By) && (last || it.lead.Has(english.By))
}

// mention notes a thing that is not shown, and doubts the reading where that would lose its meaning.
func (p *parser) mention(i int, lead english.Leads) {
	it, before, f := p.at(i), p.at(i-1), &p.frame
	modified := before.kind == field && !before.Verb && !before.adverb ||
		before.kind == measured && before.measure.counted == nil
	if it.touches() && !it.Verb && modified {
		p.cost += veryOdd // "sales reps" are not sales
	}
	if it.lead.Has(english.Own) && len(f.shown) > 0 && len(f.measures) == 0 && f.shown[0].Table != it.Thing.Table {
		p.cost += veryOdd // "the names of Ann's followers" are not Ann's
	}
	if lead.Has(english.With|english.That) && len(f.shown) == 1 && !f.shown[0].Measurable() && len(f.mentions) == 0 && !f.listed {
		f.distinct = true // "cities with a shop"
	}
	p.passive(it)
	f.mentions = append(f.mentions, it.Thing)
}

// passive joins by the key that names a table's object when its verb is passive: those who "are followed" are in follows.followed_id.
func (p *parser) passive(it *item) {
	for _, key := range p.lex.Table(it.Thing.Table).Fields {
		if it.Verb && it.lead.Has(english.Be) && key.Refers != nil && p.twofold(key) &&
			english.Stem(key.Words[0]) == english.Stem(text.Fold(it.said)) {
			p.frame.prefer = append(p.frame.prefer, key.Refers.Role)
		}
	}
}

// captions gives the fields by which to show a thing beside other things.
func (p *parser) captions(t *lexicon.Thing) []*lexicon.Field {
	switch {
	case len(t.Labels) > 0:
		return t.Labels
	case t.Key != nil:
		return []*lexicon.Field{t.Key}
	default:
		return p.lex.Table(t.Table).Fields
	}
}
