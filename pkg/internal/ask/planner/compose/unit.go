package compose

import (
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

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

// unitField reads a unit that is summed up as the field that is measured in it, as in "total miles".
func (p *parser) unitField(i int) bool {
	it, before := p.at(i), p.at(i-1)
	_, aggregated := aggregates[before.Role]
	summed := aggregated || i == 0 || before.is(english.Most, english.Fewest) || it.lead.Has(english.By)
	if it.kind != unit || !summed || !it.follows(english.Of) || p.at(i+1).numeric() || english.Singular(it.said) == it.said {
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
		fields := slices.DeleteFunc(slices.Clone(t.Fields), func(f *lexicon.Field) bool {
			return !f.Measurable() || f.Unit.Dimension != unit.Dimension || slices.Contains(f.Words, "since")
		})
		if len(fields) > 0 {
			return fields[max(0, slices.IndexFunc(fields, func(f *lexicon.Field) bool { return f.Unit == unit }))]
		}
		concept := map[string]english.Concept{"time": english.Duration, "calendar": english.Duration, "distance": english.Distance}[unit.Dimension]
		if f := t.Find(concept, func(f *lexicon.Field) bool { return f.Measurable() && len(f.Words) <= 2 && f.Unit.Name == "" }); f != nil {
			return f
		}
	}
	return nil
}
