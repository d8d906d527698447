package compose

import (
	"slices"
	"strconv"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/ask/planner/link"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

func wordItem(role english.Role) *item {
	return &item{kind: word, Tag: link.Tag{Sense: english.Sense{Role: role}}}
}

// quantity brings numbers, units and degrees to one form each: "50+" becomes "at least 50", and "most costly" "costliest".
func (p *parser) quantity(i int) bool {
	it, next := p.at(i), p.at(i+1)
	switch {
	case it.is(english.Several) && next.kind != nothing && next.touches() && !next.Plural && next.sortable():
		return p.stray(it)
	case it.is(english.Several):
		p.items = slices.Insert(p.items, i+1, &item{kind: number, said: it.said, numbers: []english.Number{{Text: "1", Value: 1}}})
		it.Role = english.Above
	case it.is(english.Most, english.Fewest, english.More, english.Less) && it.Scale == nil && next.is(english.Adjective):
		next.Role = map[bool]english.Role{true: english.Highest, false: english.More}[it.is(english.Most, english.Fewest)]
		if it.is(english.Fewest, english.Less) {
			next.Scale = inverse(next.Scale)
		}
		return p.replace(i, i+2, next)
	case it.kind == grain && it.Plural && it.lead.Has(english.In) && !it.lead.Has(english.The|english.Which) &&
		p.has(func(other *item) bool { return other.kind == field && other.Field.Unit.Dimension == "time" }):
		return p.stray(it) // "in days" gives a unit
	case it.kind == unit && it.follows(english.In|english.Comma) && it.lead != english.Comma && !p.at(i+1).dated():
		j := p.findBack(i, func(other *item) bool { return other.kind == field && other.Field.Unit.Dimension == it.Unit.Dimension })
		return j >= 0 && p.convert(j, it.Unit) && p.discard(i)
	case it.kind == word && comparators[it.Role] != "" && next.kind == field && next.follows(0) && p.at(i+2).kind == number &&
		p.at(i+2).follows(english.Of):
		p.items[i], p.items[i+1] = next, it // "under age 30"
		next.lead, it.lead = it.lead|english.With, 0
	case it.kind == number:
		return p.number(i)
	}
	return false
}

func inverse(scale []english.Gauge) []english.Gauge {
	scale = slices.Clone(scale)
	for i := range scale {
		scale[i].Inverse = !scale[i].Inverse
	}
	return scale
}

func (p *parser) number(i int) bool {
	it, before, next := p.at(i), p.at(i-1), p.at(i+1)
	how, j, listed := p.joiningAt(i + 1)
	ranged := next.follows(english.To) && next.lead.Has(english.To) || before.is(english.Between) && next.lead.Has(english.And)
	switch other := p.at(j); {
	case next.kind == unit && next.touches() && !(p.at(i+2).dated() && p.at(i+2).lead.Has(english.To|english.From)):
		it.Unit = next.Unit
		return p.replace(i, i+2, it)
	case next.is(english.Percentile):
		next.Number = it.Number
		return p.replace(i, i+2, next)
	case other.kind == number && (listed || ranged) && it.joining != byRange && !p.at(j+1).superlative():
		it.numbers, it.joining = slices.Concat(it.numbers, other.numbers), max(how, it.joining)
		if ranged {
			it.joining = byRange
		}
		p.replace(i, j+1, it)
		return !ranged || before.is(english.Between) || p.announce(i, english.Between)
	}
	for j := i + 1; j <= i+2; j++ {
		if bound := p.at(j); bound.is(english.OrMore, english.OrLess) && p.at(j-1).kind != period {
			p.discard(j)
			return p.announce(i, map[english.Role]english.Role{english.OrMore: english.AtLeast, english.OrLess: english.AtMost}[bound.Role])
		}
	}
	return false
}

// announce puts a word before the item at i.
func (p *parser) announce(i int, role english.Role) bool {
	w := wordItem(role)
	w.lead, w.said, p.items[i].lead = p.items[i].lead&^english.From, p.items[i].said, 0
	p.items = slices.Insert(p.items, i, w)
	return true
}

// literals writes an item's numbers as a field holds them: 80% as 0.8, or 5 minutes in milliseconds. The field may be nil.
func (p *parser) literals(it *item, f *lexicon.Field) []query.Expr {
	var literals []query.Expr
	for _, n := range it.numbers {
		if n.Ordinal {
			p.stray(it)
		}
		if f != nil {
			n = p.scaled(n, it.Unit, f)
		} else if it.Unit.Name != "" || n.Percent || n.Money {
			p.stray(it)
		}
		literals = append(literals, query.Lit(catalog.KindDecimal, n.Text))
	}
	return literals
}

// asNumber gives a field as a number, if it is one, or is text of which most values are.
func asNumber(f *lexicon.Field) (query.Expr, bool) {
	if f.Kind.Numeric() {
		return f.Expr, true
	}
	numerals := 0
	for _, value := range f.Profile.Values {
		if _, err := strconv.ParseFloat(value, 64); err == nil {
			numerals++
		}
	}
	return query.Expr{Op: query.Cast, Kind: catalog.KindFloat, Args: []query.Expr{f.Expr}}, numerals*2 > len(f.Profile.Values)
}
