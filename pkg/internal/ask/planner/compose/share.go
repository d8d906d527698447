package compose

import (
	"slices"

	"flyquery/pkg/internal/english"
)

// share takes "percent", and marks the conditions that pick the part rather than the whole.
func (p *parser) share(i int) bool {
	it := p.at(i)
	if !it.is(english.Share) {
		return false
	}
	if p.frame.share = true; p.marked(english.Change) {
		it.lead &^= english.By
		return p.remove(i)
	}
	if group := p.at(i + 1); group.lead.Has(english.Each) && p.at(i+2).lead.Has(english.Own) { // "of each store's orders"
		p.items = append(slices.Delete(p.items, i+1, i+2), group)
		p.at(i+1).lead, group.lead = english.Of, english.Each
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
	if i == len(p.items)-1 && it.lead.Has(english.As) && p.marked(english.Much) { // "how much of it came from the web, as a percentage"
		i, j = 0, 0
		p.items = slices.Insert(p.items[:len(p.items)-1], 0, it)
		it.lead = 0
	}
	p.markParts(i, j)
	return p.remove(i)
}

// markParts splits the conditions of a share at i, whose whole is named at j.
func (p *parser) markParts(i, j int) {
	conditions := func(from, to int) []*item {
		return slices.DeleteFunc(slices.Clone(p.items[from:to]), func(it *item) bool { return it.kind != conditioned })
	}
	undated := func(all []*item) []*item {
		return slices.DeleteFunc(all, func(it *item) bool { return it.cond.periods != nil || it.cond.joining == byVersus })
	}
	end := p.find(j+1, func(it *item) bool { return it.groups() && it.kind != conditioned && p.noun(it) != nil })
	grouped := p.has(func(it *item) bool { return it.groups() && it.kind != conditioned && p.noun(it) != nil })
	if end < 0 {
		end = len(p.items)
	}
	verb := p.find(j+1, func(it *item) bool { return it.Verb || it.lead.Has(english.Be|english.Verb|english.With|english.That) })
	var parts []*item
	switch {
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
		if len(parts) == 0 && p.at(i).lead.Has(english.Which) {
			parts = undated(conditions(0, i)) // "Ohio accounts for what share"
		}
	}
	for _, part := range parts {
		part.cond.part = part.cond.joining != byVersus
	}
}
