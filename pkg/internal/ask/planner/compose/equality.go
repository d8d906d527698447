package compose

import (
	"slices"
	"strconv"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// equality reads a number that no comparison took as the value of what stands beside it: "grade 9", "3 bedrooms", "order 1001".
func (p *parser) equality(i int) bool {
	it, before, next := p.at(i), p.at(i-1), p.at(i+1)
	if it.kind != number {
		return false
	}
	negated := before.is(english.Not) && p.at(i-2).kind == field
	if negated {
		before = p.at(i - 2)
	}
	const announcing = english.Be | english.Of | english.As | english.In
	switch {
	case before.kind == field && it.follows(announcing) &&
		(!it.lead.Has(english.In) || before.Verb && before.Field.Use != lexicon.Amount) &&
		!(it.lead.Has(english.The) && len(it.numbers) == 1) && !(next.kind == thing && next.touches() && it.lead != 0):
		if p.keepOwner(slices.Index(p.items, before)); negated {
			p.remove(slices.Index(p.items, before))
			i = slices.Index(p.items, it)
			return p.equals(i, i+1, it, before.Field)
		}
		i = slices.Index(p.items, it)
		return p.equals(i-1, i+1, it, before.Field)
	case before.kind == thing && !before.Verb && it.touches() && before.Thing.Key != nil &&
		(!next.touches() || !before.Plural && it.Number.Whole() && next.kind != thing || next.Verb):
		before.pinned = true
		return p.equals(i, i+1, it, before.Thing.Key)
	case before.kind == measured && it.follows(english.Be|english.Of) && it.lead != 0 && i > 1,
		it.lead.Has(english.With|english.Verb|english.In) && !it.lead.Has(english.The) && p.at(p.head(i+1)).kind == thing &&
			it.Unit.Name == "" && i > 0:
		p.announce(i, english.Equal)
		return p.comparison(i)
	case next.kind == field && next.touches() && next.Field.Kind.Numeric() && next.Field.Use != lexicon.Key &&
		(!p.counts(i) || !next.Plural && p.discrete(next.Field) && (p.at(i+2).touches() || p.marked(english.Them))):
		it.numbers[0].Ordinal = it.numbers[0].Ordinal && !p.discrete(next.Field) // "3rd class"
		return p.equals(i, i+2, it, next.Field)
	case it.Unit.Name != "":
		if f := p.measuredIn(i, it.Unit); f != nil {
			return p.equals(i, i+1, it, f)
		}
	}
	return false
}

// counts reports whether a number may be how many are asked for, as in "5 states with the most orders".
func (p *parser) counts(i int) bool {
	it := p.at(i)
	return it.kind == number && len(it.numbers) == 1 && it.numbers[0].Whole() && it.numbers[0].Value > 0 && it.numbers[0].Value < 1e6 &&
		it.Unit.Name == "" &&
		!it.lead.Has(english.With) && (i == 0 || it.lead.Has(english.The|english.Which|english.Ask|english.List))
}

func (p *parser) equals(start, end int, it *item, f *lexicon.Field) bool {
	values := p.literals(it, f)
	if f.Use == lexicon.Time || f.Use == lexicon.Flag && !f.Kind.Numeric() || f.Use == lexicon.Amount && len(it.numbers) > 1 {
		return p.stray(it)
	}
	if n := it.numbers[0]; f.Measurable() && n.Whole() && n.Value >= 1900 && n.Value <= 2100 && !it.lead.Has(english.Be) && !p.discrete(f) {
		p.cost += veryOdd // it looks like a year
	}
	for i, v := range values {
		if !f.Kind.Numeric() {
			values[i] = query.String(v.Text)
			if p.cost += slightlyOdd; f.Profile.Indexed {
				return p.fail("No %s is %s. %s", f.Name, v.Text, Holdings(f))
			}
		}
	}
	c := among(f, values)
	c.joining, c.members = it.joining, nil
	for _, v := range values {
		c.members = append(c.members, query.Call(query.Equal, f.Expr, v))
		n, _ := strconv.ParseFloat(v.Text, 64)
		if least, greatest, ok := f.Range(); ok && (n < least || n > greatest) && len(values) == 1 && !f.Profile.Sampled &&
			f.Use != lexicon.Amount {
			return p.fail("No %s is %s: it runs from %s to %s.", f.Name, v.Text, f.Profile.Min, f.Profile.Max)
		}
	}
	return p.replace(start, end, conditionItem(c))
}
