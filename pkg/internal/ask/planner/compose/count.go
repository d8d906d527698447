package compose

import (
	"slices"
	"strings"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/text"
)

// countOf counts things.
func (p *parser) countOf(t *lexicon.Thing) measure {
	m := measure{expr: query.CountRows(t.Table), op: query.Count, counted: t}
	if !t.Rows && !t.Wares {
		m.expr = query.Expr{Op: query.Count, Args: []query.Expr{t.Key.Expr}, Distinct: true}
	}
	if t.Note != "" {
		p.assume(t.Key, "%s", t.Note)
	}
	m.expr.Label = "number of " + english.Plural(t.Name)
	if t.Rows && !strings.HasSuffix(t.Table, "s") && len(p.lex.Tables) == 1 {
		m.expr.Label = "number of rows"
	}
	return m
}

// count makes a measure of "how many" and the thing after it, or before it as in "order count".
func (p *parser) count(i int) bool {
	it, before := p.at(i), p.at(i-1)
	if !it.is(english.Count) {
		return false
	}
	j := p.head(i + 1)
	target, opening := p.at(j), p.at(i+1).follows(english.Of|english.Its)
	switch {
	case it.Unusual && strings.HasSuffix(it.said, "of") && !p.at(i+1).follows(0):
		return p.stray(it)
	case opening && target.is(english.Count):
		return p.replace(i, j+1, it)
	case opening && target.kind == measured:
		return p.remove(i)
	case target.numeric() && j > i+1 && !target.Plural && p.tested(j): // "how many paperbacks cost over $30" counts paperbacks
	case opening && target.kind == field && target.Plural && p.oneEach(target.Field):
		return p.hoist(i, j, measureItem(p.countOf(p.lex.Table(target.Field.Table).Rows)))
	case before.kind == field && it.touches() && p.oneEach(before.Field):
		return p.replace(i-1, i+1, measureItem(p.countOf(p.lex.Table(before.Field.Table).Rows)))
	case opening && target.numeric() && !p.at(j-1).is(english.Distinct) && p.tallied(target, j == i+1):
		if target.summed = true; target.Field.Monetary() {
			p.cost += veryOdd
		}
		return p.hoist(i, j, target)
	case opening && (target.kind == thing && !target.Verb || target.kind == field && !(target.Verb && target.Field.Dated())):
		return p.countNoun(i, j)
	case before.kind == thing && it.touches():
		return p.replace(i-1, i+1, measureItem(p.countOf(before.Thing)))
	case before.numeric() && before.kind == field && it.touches():
		before.summed = true
		return p.replace(i-1, i+1, before)
	case before.kind == field && it.touches() && !before.groups():
		before.lead |= english.By
	}
	if target.kind != conditioned {
		j--
	}
	if sold := p.unitsSold(j, nil); sold != nil && j > i {
		return p.replace(i, i+1, measureItem(p.summary(query.Sum, sold)))
	}
	if strings.EqualFold(it.said, "headcount") {
		return p.headcount(i)
	}
	p.cost += slightlyOdd
	return p.replace(i, i+1, measureItem(measure{op: query.Count}))
}

// countNoun makes a measure of the "how many" at i and the noun at j.
func (p *parser) countNoun(i, j int) bool {
	target, distinct := p.at(j), p.at(j-1).is(english.Distinct)
	counted := target.Thing
	if target.kind == field {
		counted = p.valuesCounted(target, distinct)
	}
	if sold := p.unitsSold(j, counted); sold != nil && !distinct {
		return p.hoist(i, j, measureItem(p.summary(query.Sum, sold)))
	}
	if distinct {
		if counted.Wares {
			counted = lexicon.ValuesOf(counted.Key)
		}
		p.remove(j - 1)
		j--
	}
	return p.hoist(i, j, measureItem(p.countOf(counted)))
}

// oneEach reports whether a field is a sum of money of which every row has one, such as a bill.
func (p *parser) oneEach(f *lexicon.Field) bool {
	least, _, _ := f.Range()
	return f.Measurable() && len(f.Words) > 0 && english.Is(f.Words[len(f.Words)-1], english.Single) && least > 0 && f.Profile.Nulls == 0
}

// tallied reports whether a number after "how many" is what is asked for, rather than a verb about what is: "how many earn more".
func (p *parser) tallied(it *item, next bool) bool {
	return it.lead.Has(english.Did) || (!it.Verb || next) && (it.Plural || !english.IsVerb(it.said))
}

// headcount counts the staff, or else the only people that there are.
func (p *parser) headcount(i int) bool {
	var people []*lexicon.Thing
	for _, t := range p.lex.Tables {
		for _, candidate := range append([]*lexicon.Thing{t.Rows}, t.Groups...) {
			if english.Staff.In(candidate.Words) || len(p.lex.Tables) == 1 && (candidate.Person() || candidate.Rows && t.Personal()) {
				people = append(people, candidate)
			}
		}
	}
	if len(people) == 0 {
		return p.fail("There are no staff to count.")
	}
	return p.replace(i, i+1, measureItem(p.countOf(people[0])))
}

// unitsSold gives the quantity that "how many" means when the goods at j are followed by "sold" or "did we sell".
func (p *parser) unitsSold(j int, goods *lexicon.Thing) *lexicon.Field {
	verb := p.at(j + 1)
	if verb.kind != thing || !verb.Verb || verb.lead.Has(english.With|english.That) && !verb.lead.Has(english.Filler) ||
		strings.EqualFold(verb.said, "sell") && !verb.lead.Has(english.Did) {
		return nil
	}
	sold := p.lex.Table(verb.Thing.Table).Quantity
	if sold == nil || goods != nil && (goods.Person() || english.Commerce.In(goods.Words) && !slices.Contains(goods.Words, "product") ||
		!goods.Rows && slices.Contains(goods.Labels, goods.Key)) {
		return nil
	}
	p.assume(sold, "Units are counted, by %s; \"how many different\" counts kinds.", sold.Expr.Column)
	return sold
}

// valuesCounted gives what "how many" of a field counts: its values, or the things that they name.
func (p *parser) valuesCounted(it *item, distinct bool) *lexicon.Thing {
	if it.dated() && it.Field.Expr.Unit == "" && !english.Moment.In(english.Lemmas(text.Fold(it.said))) &&
		!slices.Contains(it.Field.Words, "year") {
		p.cost += veryOdd
	}
	if it.Headless && english.Sorts.In(it.Field.Words) && (!distinct || english.Person.In(it.Field.Words)) {
		p.fail("%q are not the same as %s.", it.said, english.Plural(it.Field.Name))
	}
	if number := it.Field.Measurable() || it.Field.Kind.Numeric() && it.Field.Use == lexicon.Category; it.Field.Use == lexicon.Flag ||
		number && !distinct && !it.Plural {
		p.cost += veryOdd
	}
	if it.Field.Refers != nil && !distinct && !p.twofold(it.Field) && !english.Identifier.In(english.Lemmas(text.Fold(it.said))) {
		return p.lex.Table(it.Field.Refers.Table).Rows
	}
	if t := p.lex.ThingOf(it.Field); it.Field.Refers == nil && (!t.Rows || !distinct) && t.Key != nil {
		return t
	}
	return lexicon.ValuesOf(it.Field)
}
