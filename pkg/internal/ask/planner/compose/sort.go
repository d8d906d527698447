package compose

import (
	"slices"

	"flyquery/pkg/internal/english"
)

// sortKey is something to sort by. Either part may be of no kind, to be filled in once the whole frame is known.
type sortKey struct {
	by        *item
	direction *item
}

// direction reads "highest first" and "from oldest to youngest" as directions.
func (p *parser) direction(i int) bool {
	it, next := p.at(i), p.at(i+1)
	switch {
	case it.is(english.Descending) && next.is(english.Alphabetical), it.is(english.Ascending) && next.is(english.Alphabetical):
		return p.replace(i, i+2, it)
	case it.superlative() && next.superlative() && (next.lead.Has(english.To) || next.said == "first" && next.touches()):
		if it.Scale == nil && !p.descending(it, nil) {
			it.Role = english.Ascending
		} else {
			it.Role = english.Descending
		}
		it.afterthought = true
		return p.replace(i, i+2, it)
	}
	return false
}

func (it *item) directs() bool {
	return it.is(english.Ascending, english.Descending, english.Alphabetical)
}

func (it *item) sortable() bool { return it.kind == field || it.kind == measured || it.kind == thing }

// unitsOrdered keeps "units ordered by region" from being read as a sort.
func (p *parser) unitsOrdered(i int) bool {
	units := p.at(i - 1)
	if i != 1 || p.at(i).said != "ordered by" || units.kind != field || units.Field != p.lex.Table(units.Field.Table).Quantity {
		return false
	}
	p.at(i + 1).lead |= english.By
	return p.discard(i)
}

// sorting takes the words of a sort, in whatever order they come.
func (p *parser) sorting(i int) bool {
	it := p.at(i)
	if !it.is(english.Sort, english.Rank) && !it.directs() {
		return false
	}
	direction := &item{}
	if it.is(english.Rank) {
		direction = wordItem(english.Descending)
	}
	start := i
	var lead english.Leads // of what follows the words
	for ; p.at(i).is(english.Sort, english.Rank) || p.at(i).directs(); p.remove(i) {
		if it, lead = p.at(i), p.at(i+1).lead; it.directs() {
			direction = it
		}
	}
	opening := start == 0 && !p.at(0).lead.Has(english.By|english.Of) && !leadsKey(it.said)
	switch next := p.at(i); {
	case opening:
		if j := p.find(1, func(other *item) bool {
			return other.lead.Has(english.By) || other.numeric() && other.lead.Has(english.In) || other.directs() || other.is(english.Sort)
		}); j >= 0 && p.at(j).sortable() {
			return p.sortKeys(j, direction)
		} else if j >= 0 || direction.kind == nothing && p.Previous != nil && len(p.items) == 0 {
			return true
		} else if len(p.items) == 1 && p.Previous != nil && next.sortable() {
			return p.sortKeys(0, direction)
		}
	case next.sortable() && !it.afterthought && !lead.Has(english.Stop|english.Each) &&
		(leadsKey(it.said) || lead.Has(english.By|english.Of) || lead.Only(english.Its|english.In)):
		return p.sortKeys(i, direction)
	}
	if last := len(p.frame.sorts) - 1; last >= 0 && (p.frame.sorts[last].direction.kind == nothing ||
		p.frame.sorts[last].direction.said == "") {
		p.frame.sorts[last].direction = direction
	} else if before := p.at(i - 1); before.sortable() && before.lead.Has(english.By) &&
		(before.numeric() || before.kind == field && !p.has((*item).numeric) &&
			p.find(0, func(o *item) bool { return o.kind == field }) < i-1) {
		p.sortKeys(i-1, direction)
	} else if last < 0 {
		p.frame.sorts = append(p.frame.sorts, sortKey{&item{}, direction})
	}
	return true
}

func leadsKey(said string) bool {
	tokens := english.Tokenize(said)
	return len(tokens) > 0 && slices.Contains([]string{"by", "of"}, tokens[len(tokens)-1].Word)
}

// sortKeys takes the keys from j on, each with any direction after it.
func (p *parser) sortKeys(j int, direction *item) bool {
	for first := true; p.at(j).sortable() && (first ||
		p.at(j).follows(english.And|english.Comma|english.By) && p.at(j).lead.Has(english.And|english.Comma)); first = false {
		key := sortKey{p.at(j), direction}
		p.discard(j)
		if of := p.at(j); of.kind == thing && of.lead.Has(english.Of) && key.by.kind == field {
			p.belongs(key.by.Field, of.Thing)
			p.frame.mentions = append(p.frame.mentions, of.Thing)
			p.discard(j)
		}
		for p.at(j).directs() || p.at(j).is(english.Sort) && key.direction != direction {
			if p.at(j).directs() {
				key.direction = p.at(j)
			}
			p.discard(j)
		}
		p.frame.sorts = append(p.frame.sorts, key)
	}
	return true
}
