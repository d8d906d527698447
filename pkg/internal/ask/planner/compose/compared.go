package compose

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// compared finds what the comparison at i is about, and takes it out if it has no other part. It returns the comparison's new place.
func (p *parser) compared(i int, right *item) (*item, int) {
	it, before := p.at(i), p.at(i-1)
	j := p.trailing(i, right)
	if !p.precedes(i, right, p.at(j)) {
		if j >= 0 {
			return p.takeCounted(j), i
		}
		return p.understood(i, right), i
	}
	if after := p.at(j); after.kind == field && after.Field == before.Field || after.kind == measured && after.measure.bare() {
		p.discard(j)
	}
	p.keepOwner(i - 1)
	i = slices.Index(p.items, it)
	it.lead = 0
	p.remove(i - 1)
	return before, i - 1
}

// trailing gives the place of what a number counts or measures, as in "5 orders" or "$100 in sales", or -1.
func (p *parser) trailing(i int, right *item) int {
	j := p.head(i + 1)
	after, touching := p.at(j), p.at(i+1).follows(0)
	if right.kind != number || after.Verb || !touching && (j > i+1 || !after.follows(english.In|english.Of)) {
		return -1
	}
	var fits bool
	switch n, scale := right.numbers[0], p.at(i).Scale; after.kind {
	case thing:
		fits = touching && n.Whole() && right.Unit.Name == "" && (n.Value > 0 || !p.at(i-1).numeric())
	case measured:
		fits = after.figure() || after.measure.op == query.Count
	case field:
		gauged := scale == nil || slices.ContainsFunc(scale, func(g english.Gauge) bool { return g.Concept.In(after.Field.Words) }) ||
			after.Looseness == 0
		fits = gauged && (after.numeric() || after.touches() && (!after.dated() || after.Field.Expr.Unit != ""))
	default:
	}
	if !fits {
		return -1
	}
	return j
}

// precedes reports whether the item before the comparison at i is what it compares, rather than the one that trails its number.
func (p *parser) precedes(i int, right, trailing *item) bool {
	it, before := p.at(i), p.at(i-1)
	if !it.follows(english.Be|english.Of|english.Verb|english.That|english.In) ||
		trailing.kind == measured && trailing.measure.bare() && before.kind == field && before.Field.Monetary() ||
		trailing.kind != nothing && it.lead.Has(english.Verb|english.In) {
		return false
	}
	if before.kind == measured {
		return p.findBack(i-2, func(other *item) bool { return p.noun(other) != nil }) >= 0 && !(right.Number.Money && before.measure.op == query.Count)
	}
	if before.kind != field || trailing.kind == thing || before.groups() && (!before.numeric() || p.discrete(before.Field)) {
		return false
	}
	if before.Field.Use == lexicon.Time {
		return right.kind != number && (right.measure.field == nil || right.measure.field.Dated())
	}
	return before.Field.Use != lexicon.Category || right.kind == field || isNumeral(before.Field)
}

// takeCounted takes out the item at j, with any "different" before it. A field that is no quantity stands for its values.
func (p *parser) takeCounted(j int) *item {
	it := p.at(j)
	if p.discard(j); p.at(j - 1).is(english.Distinct) {
		p.discard(j - 1)
	}
	if it.kind == field && (!it.Field.Kind.Numeric() || it.Plural && !it.numeric()) {
		return thingItem(p.valuesCounted(it, true))
	}
	return it
}

// understood finds what the comparison at i is about when nothing beside it says, or gives nil.
func (p *parser) understood(i int, right *item) *item {
	it, before := p.at(i), p.at(i-1)
	continues := before.kind == conditioned && it.lead.Has(english.And|english.Or)
	var inUnit *lexicon.Field
	if right.Unit.Name != "" {
		inUnit = p.measuredIn(i, right.Unit)
	}
	switch c := before.cond; {
	case right.dated() && english.Due.In(right.Field.Words) && p.lex.Table(right.Field.Table).Done() != nil:
		return fieldItem(p.lex.Table(right.Field.Table).Done())
	case right.kind == benchmark && right.measure.field != nil && right.measure.field.Measurable():
		return fieldItem(right.measure.field)
	case it.Scale != nil && (inUnit == nil || inUnit.Unit.Name == "" || right.Unit.Name == "year"):
		return p.gauged(i, it.Scale)
	case inUnit != nil:
		return fieldItem(inUnit)
	case continues && c.compared.Op != "":
		return measureItem(measure{expr: c.compared, field: c.field})
	case continues && c.field != nil && (c.ranged || c.field.Measurable()):
		return fieldItem(c.field)
	case right.kind == benchmark && right.measure.field != nil:
		return fieldItem(right.measure.field)
	case right.kind == field || right.Unit.Name != "":
		return nil
	default:
		return p.implied(i, right)
	}
}

func isNumeral(f *lexicon.Field) bool {
	_, ok := asNumber(f)
	return ok
}

// implied finds what a comparison that names nothing is about: the last number named, or the size of the nearest thing.
func (p *parser) implied(i int, right *item) *item {
	var things []*lexicon.Thing
	for j := i - 1; j >= 0; j-- {
		it := p.at(j)
		continued := slices.ContainsFunc(p.items[j+1:i+1], func(o *item) bool { return o.lead.Has(english.And | english.Or) })
		switch t := p.noun(it); {
		case it.kind == conditioned && it.cond.ranged && it.cond.periods == nil && it.cond.field != nil && continued:
			return fieldItem(it.cond.field)
		case t != nil && (it.kind == thing || it.kind == field && t.Rows || it.kind == measured && j == i-1):
			if f := p.sizeOf(t, right); f != nil {
				return fieldItem(f)
			}
		case it.figure():
			p.cost += slightlyOdd
			return it
		case it.kind == conditioned && it.table() != "":
			things = append(things, p.lex.Table(it.table()).Rows)
		}
	}
	if previous := p.Previous; previous != nil && len(previous.measures) > 0 && len(previous.groups) > 0 {
		return measureItem(previous.measures[0])
	} else if previous != nil {
		things = []*lexicon.Thing{previous.topic()}
	} else if len(p.lex.Tables) == 1 && right.Number.Money {
		things = append(things, p.lex.Tables[0].Rows)
	}
	for _, t := range things {
		if f := p.sizeOf(t, right); f != nil {
			return fieldItem(f)
		}
	}
	return nil
}

// sizeOf gives the field that a bare number measures a thing by: its age or its worth, whichever can be that number.
func (p *parser) sizeOf(t *lexicon.Thing, right *item) *lexicon.Field {
	for _, f := range []*lexicon.Field{p.lex.Table(t.Table).Find(english.Age, (*lexicon.Field).Measurable), p.worth(t)} {
		if f == nil {
			continue
		}
		least, greatest, known := f.Range()
		age, money := english.Age.In(f.Words), right.kind == number && right.Number.Money
		fits := right.kind == number && right.numbers[0].Value >= least && (right.numbers[0].Value <= greatest || !age)
		if age && fits && !money || !age && (fits || money || !known || right.kind != number) {
			p.cost += slightlyOdd
			p.assume(f, "%q is compared with %s.", right.said, f.Name)
			return f
		}
	}
	return nil
}

// gauged finds the field that an adjective measures in the things before it.
func (p *parser) gauged(i int, scale []english.Gauge) *item {
	var passed []*lexicon.Thing
	for range 3 {
		t := p.ownerAt(i, func(t *lexicon.Thing) bool { return slices.ContainsFunc(passed, t.Same) })
		if j := p.findBack(i, func(it *item) bool { return it.kind == conditioned && it.table() != "" }); t == nil && j >= 0 && len(passed) == 0 {
			t = p.lex.Table(p.at(j).table()).Rows // "dogs older than 5"
		} else if t == nil {
			break
		}
		if f := p.gauge(t, scale); f != nil {
			return fieldItem(f)
		}
		passed = append(passed, t)
	}
	return nil
}
