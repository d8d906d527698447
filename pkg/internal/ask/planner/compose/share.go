package compose

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/english"
	"flyquery/pkg/internal/ask/planner/lexicon"
)

// share takes "percent" or "rate", and marks the conditions that pick the part rather than the whole.
func (p *parser) share(i int) bool {
	it, before := p.at(i), p.at(i-1)
	rated := it.is(english.Rate) && before.kind == conditioned && it.touches() && before.table() != ""
	if !it.is(english.Share) && !rated {
		return false
	}
	if p.frame.share = true; p.marked(english.Change) {
		it.lead &^= english.By
		return p.remove(i)
	}
	j := p.head(i + 1)
	if whole := p.at(j); p.at(i+1).follows(english.Of) && (whole.kind == thing || whole.kind == field) {
		if whole.kind == field && !whole.numeric() {
			whole = thingItem(p.valuesCounted(whole, false))
		}
		lead := p.at(j).lead
		p.items[j] = measureItem(p.measureOf(whole))
		p.items[j].lead = lead
	} else if whole.kind != measured {
		j = i
	}
	if p.markParts(i, j, rated); rated && p.findBack(i, func(other *item) bool {
		return other.kind == thing && !other.groups()
	}) < 0 && j == i {
		p.frame.mentions = append([]*lexicon.Thing{p.counted(p.lex.Table(before.table()))}, p.frame.mentions...)
	}
	return p.remove(i)
}

// markParts splits the conditions of a share at i, whose whole is named at j.
func (p *parser) markParts(i, j int, rated bool) {
	conditions := func(from, to int) []*item {
		return slices.DeleteFunc(slices.Clone(p.items[from:to]), func(it *item) bool { return it.kind != conditioned })
	}
	undated := func(all []*item) []*item {
		return slices.DeleteFunc(all, func(it *item) bool { return it.cond.periods != nil || it.cond.joining == byVersus })
	}
	end := p.find(j+1, func(it *item) bool { return it.groups() && it.kind != conditioned && p.noun(it) != nil })
	grouped := end >= 0
	if !grouped {
		end = len(p.items)
	}
	verb := p.find(j+1, func(it *item) bool { return it.Verb || it.lead.Has(english.Be|english.Verb|english.With|english.That) })
	var parts []*item
	switch {
	case rated:
		parts = p.items[i-1 : i]
	case p.at(i-1).kind == conditioned && p.at(i).follows(english.Own|english.As) && p.at(i-1).cond.periods == nil:
		parts = p.items[i-1 : i]
	case verb >= 0 && verb < end && len(conditions(verb, end)) > 0:
		if parts = undated(conditions(verb, end)); len(parts) == 0 {
			parts = conditions(verb, end)
		}
	default:
		after := slices.DeleteFunc(conditions(j+1, end), func(it *item) bool { return it.cond.inner })
		if parts = undated(slices.Clone(after)); len(parts) == 0 {
			if parts = undated(conditions(i, end)); len(parts) == 0 && !grouped {
				parts = after
			}
		}
	}
	for _, part := range parts {
		part.cond.part = part.cond.joining != byVersus
	}
}
