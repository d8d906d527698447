package compose

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
)

// placeField shows a field, unless it only says what is ranked or tested. One that nothing leads to makes the reading odd.
func (p *parser) placeField(i int) {
	it, f := p.at(i), &p.frame
	if p.checkOwner(i, it.Field); p.onlyQualifies(i) || !p.weighLead(i) {
		return
	}
	f.distinct = f.distinct || p.asksWhich(i)
	if it.summed && it.Field.Use != lexicon.Amount {
		amount := *it.Field
		amount.Use = lexicon.Amount
		it.Field = &amount
	}
	if it.owner != nil && !it.numeric() && (it.Field.Profile.Distinct*2 > p.lex.Table(it.Field.Table).Size || len(f.shown) > 0) ||
		it.owner != nil && it.numeric() && it.Plural && it.Field.Use != lexicon.Amount {
		f.mentions = append(f.mentions, it.owner)
	}
	if !slices.Contains(f.shown, it.Field) {
		f.shown = append(f.shown, it.Field)
	}
}

// onlyQualifies reports whether the field at i is there for what is said of it, rather than to be shown. It notes the thing that it names.
func (p *parser) onlyQualifies(i int) bool {
	it, f := p.at(i), &p.frame
	t, lead, asked := p.noun(it), p.phraseLead(i), f.asks()
	tested := p.has(func(other *item) bool { return other.kind == conditioned && other.cond.field == it.Field })
	figures := len(f.measures) > 0 || slices.ContainsFunc(f.shown, (*lexicon.Field).Measurable)
	switch {
	case it.Verb && it.numeric() && (tested || f.rank != nil && f.rank.field == it.Field && len(p.items) > 1):
		// "paid a fare of 10" says the fare twice.
	case t == nil:
		return false
	case !it.numeric() && p.qualified(t) && it.lead.Has(english.In|english.Of|english.From) && !p.marked(english.Much) &&
		(asked || p.find(i+1, (*item).sortable) >= 0 && !it.lead.Has(english.Which)):
		f.mentions = append(f.mentions, t)
	case figures && it.Plural && lead.Has(english.In) && !lead.Has(breaks|english.Its) && (lead.Has(english.All) || p.at(i-1).touchesValue(it)):
		// "across all regions" leaves none out.
	case asked && t.Rows && it.lead.Has(english.With) && it.lead.Has(english.The) && !it.Plural && p.at(i+1).kind == conditioned:
		f.mentions, f.distinct = append(f.mentions, t), true // "shops that have an item over $50"
	default:
		return false
	}
	return true
}

// weighLead makes the reading odd where nothing leads to the field at i. It reports whether the field is to be shown.
func (p *parser) weighLead(i int) bool {
	it, before, f := p.at(i), p.at(i-1), &p.frame
	switch t := p.noun(it); {
	case it.touches() && before.kind == field && !before.groups() && !before.adverb && it.numeric() && !before.numeric() && !before.Verb:
		p.cost += odd // "region sales"
	case it.touches() && (before.kind == field && !before.adverb && !before.Verb && !it.Verb ||
		before.kind == measured && before.measure.counted == nil && !before.measure.bare()):
		return p.fail("No column is called %q.", before.said+" "+it.said)
	case !f.asks():
	case it.lead.Has(english.In|english.Of|english.From|english.To) && !it.lead.Has(breaks|english.Its|english.Which|english.Ask):
		f.mentions = append(f.mentions, p.lex.Table(it.Field.Table).Rows)
		if t != nil && t.Rows || it.Field.Refers != nil && it.Field.Refers.Table != it.Field.Table {
			return false
		}
		p.cost += veryOdd
	case it.lead.Has(english.With) && !it.lead.Has(breaks|english.Its) && (len(f.measures) > 0 || it.lead.Has(english.That)):
		p.cost += veryOdd
	case !it.lead.Has(breaks|english.Its|english.With|english.Which|english.Ask) && !p.marked(english.Much):
		p.cost += odd
	}
	return true
}

// asksWhich reports whether the field at i is asked for as its different values: "which towns", "states where".
func (p *parser) asksWhich(i int) bool {
	it, lead := p.at(i), p.phraseLead(i)
	if i == 0 && it.Plural && lead == 0 {
		return it.Field.Use == lexicon.Category && p.at(1).lead.Has(english.That|english.With)
	}
	listable := !it.numeric() || it.Plural && it.Field.Use == lexicon.Level && len(p.items) == 1
	return listable && lead.Has(english.Which) && !lead.Has(english.Be|english.The) && !p.frame.asks()
}

// qualified reports whether a thing is ranked, or picked by a condition on its rows.
func (p *parser) qualified(t *lexicon.Thing) bool {
	return p.frame.ranks(t) || p.has(func(it *item) bool { return it.kind == conditioned && t.Same(it.cond.of) })
}

// checkOwner makes a reading dearer when a field does not belong to the thing that it is said to be of.
func (p *parser) checkOwner(i int, f *lexicon.Field) {
	j := p.find(i+1, func(it *item) bool {
		return it.kind != conditioned && !(it.sortable() && it.kind != thing && it.lead.Has(english.And|english.Comma))
	})
	if of := p.at(j); f != nil && of.kind == thing && (of.lead | p.at(j-1).lead).Has(english.Of) && !of.groups() && p.at(i).owner == nil {
		p.belongs(f, of.Thing)
	}
}
