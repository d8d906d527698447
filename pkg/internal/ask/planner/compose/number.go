package compose

import (
	"slices"
	"strconv"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/english"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/ask/planner/link"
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

// convert gives a field in another unit, as in "length in minutes".
func (p *parser) convert(i int, to english.Unit) bool {
	it := p.at(i)
	if from := it.Field.Unit; from != to {
		converted := *it.Field
		converted.Unit, converted.Profile = to, catalog.Profile{}
		converted.Expr = query.Call(query.Divide, it.Field.Expr, query.Number(to.Size/from.Size))
		if to.Size < from.Size {
			converted.Expr = query.Call(query.Multiply, it.Field.Expr, query.Number(from.Size/to.Size))
		}
		converted.Expr.Label = to.Name + "s"
		it.Field = &converted
	}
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

func (p *parser) scaled(n english.Number, unit english.Unit, f *lexicon.Field) english.Number {
	_, greatest, _ := f.Range()
	switch {
	case n.Percent && f.Fraction():
		return n.Scaled(1, 100)
	case n.Percent && f.Use == lexicon.Amount, n.Money && (f.Unit.Name != "" || slices.Contains(f.Words, "count")):
		p.cost += veryOdd
	case unit.Name != "" && unit.Dimension == f.Unit.Dimension:
		return n.Scaled(unit.Size, f.Unit.Size)
	case unit.Name != "" && (f.Unit.Name != "" || f.Monetary()):
		p.fail("%s is not measured in %ss.", f.Name, unit.Name)
	case unit.Name != "" && !(unit.Name == "year" && english.Age.In(f.Words)):
		p.assume(f, "%s is taken to be in %ss.", f.Expr.Column, unit.Name)
		if unit.Dimension == "time" && n.Value*100 < greatest {
			p.fail("%s runs to %s, so it is hardly in %ss, and its name does not give its unit.", f.Name, f.Profile.Max, unit.Name)
		}
	}
	const farBeyond = 1000
	for _, word := range f.Words {
		if size := english.Magnitude(word); size > 100 && len(word) > 2 && n.Value > greatest && n.Value*100 >= size {
			return n.Scaled(1, size)
		}
	}
	if n.Value >= 1e6 && n.Value > farBeyond*greatest*float64(max(1, p.lex.Table(f.Table).Size/farBeyond)) && greatest > 0 && f.Measurable() {
		p.refuse("%s goes no higher than %s, so it may be in thousands or millions. Give the number as the data holds it.", f.Name, f.Profile.Max)
	}
	return n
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

// unitField reads a unit that is summed up as the field that is measured in it, as in "total miles".
func (p *parser) unitField(i int) bool {
	it, before := p.at(i), p.at(i-1)
	_, aggregated := aggregates[before.Role]
	if it.kind != unit || !it.follows(english.Of) || p.at(i+1).numeric() || !aggregated && i > 0 && !before.is(english.Most, english.Fewest) && !it.lead.Has(english.By) ||
		english.Singular(it.said) == it.said {
		return false
	}
	f := p.measuredIn(i, it.Unit)
	if f == nil || f.Unit.Name == "" && it.Unit.Dimension != "distance" {
		return false
	}
	amount := *f
	amount.Use = lexicon.Amount
	p.replace(i, i+1, fieldItem(&amount))
	if f.Unit.Name == "" {
		p.assume(f, "%s is taken to be in %ss.", f.Expr.Column, it.Unit.Name)
		return false
	}
	return !p.convert(i, it.Unit)
}

// measuredIn finds the field that a number with a unit is about, in the tables that the question names.
func (p *parser) measuredIn(i int, unit english.Unit) *lexicon.Field {
	for _, name := range p.tablesAround(i) {
		t := p.lex.Table(name)
		if j := slices.IndexFunc(t.Fields, func(f *lexicon.Field) bool {
			return f.Measurable() && f.Unit.Dimension == unit.Dimension && !slices.Contains(f.Words, "since")
		}); j >= 0 {
			return t.Fields[j]
		}
		concept := map[string]english.Concept{"time": english.Duration, "calendar": english.Duration, "distance": english.Distance}[unit.Dimension]
		if f := t.Find(concept, func(f *lexicon.Field) bool { return f.Measurable() && len(f.Words) <= 2 && f.Unit.Name == "" }); f != nil {
			return f
		}
	}
	return nil
}
