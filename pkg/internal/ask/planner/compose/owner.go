package compose

import (
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
)

// compound joins a thing to the name straight after it, as in "order value" or "the customer's country".
func (p *parser) compound(i int) bool {
	first, next := p.at(i), p.at(i+1)
	if first.kind == field && first.Field.Use == lexicon.Category && !first.Plural && first.touches() && p.at(i-1).is(english.Average, english.Median) &&
		next.kind == field && next.numeric() && next.touches() {
		next.owner = p.thingOf(first.Field) // "average county population"
		return p.replace(i, i+2, next)
	}
	if first.kind != thing || first.Verb || next.Verb || next.kind != field && next.kind != thing {
		return false
	}
	owned := next.follows(english.Own) && next.lead.Has(english.Own) && !p.at(i-1).touchesValue(first)
	if !owned && (!next.touches() || first.Plural && !next.numeric() && first.groups() || first.Plural && next.kind == thing) {
		return false
	}
	if next.kind == thing {
		if first.Thing.Same(next.Thing) {
			p.cost -= slightlyOdd
		} else if !p.lex.Up(next.Thing.Table, first.Thing.Table) && !p.lex.Up(first.Thing.Table, next.Thing.Table) {
			p.cost += odd
		}
		if owned && first.groups() {
			return false
		}
		p.frame.mentions = append(p.frame.mentions, first.Thing)
		p.cost += slightlyOdd
		return p.replace(i, i+2, next)
	}
	if next.numeric() && (first.groups() || first.Plural) || p.at(i-1).is(english.Count, english.Top, english.Bottom) && first.Plural ||
		p.at(i+2).kind == conditioned && p.at(i+2).cond.field == next.Field {
		return false
	}
	p.belongs(next.Field, first.Thing)
	next.owner = first.Thing
	p.cost += slightlyOdd / 2
	return p.replace(i, i+2, next)
}

func (it *item) touchesValue(next *item) bool { return it.kind == conditioned && next.touches() }

// belongs makes a reading dearer the further a field lies from the thing that it is said to be of.
func (p *parser) belongs(f *lexicon.Field, t *lexicon.Thing) {
	switch {
	case f.Table == t.Table:
	case f.Use == lexicon.Amount && p.lex.Up(f.Table, t.Table):
	case p.lex.Single(t.Table, f.Table):
		p.cost += slightlyOdd
	default:
		p.cost += odd
	}
}

// ownership doubts a field when the thing that it is said of has one of that name itself.
// That thing is the one after "of", or else the first that the question asks about.
func (p *parser) ownership(i int) bool {
	it := p.at(i)
	if near := p.at(p.nearestThing(i)); it.justName() && near.kind == thing && near.Thing.Table == it.Field.Table &&
		len(near.Thing.Labels) == 1 && !near.Thing.Rows && near.Thing.Labels[0] != it.Field {
		p.cost += veryOdd
	}
	if it.kind != field && it.kind != thing || len(it.Homes) == 0 || it.groups() || it.Verb {
		return false
	}
	j := p.find(i+1, func(other *item) bool { return other.kind != field || !other.lead.Has(english.And|english.Comma) })
	k := j
	for k >= 0 && (p.at(k).kind == conditioned || p.at(k).kind == word || p.at(k).kind == number) && (k == j || p.at(k).follows(0)) {
		k++
	}
	owner := p.at(k)
	if before := p.at(i - 1); before.kind == thing && it.follows(english.Own|english.With) {
		owner = before
	} else if owner.kind != thing || !(p.at(j).lead | owner.lead).Has(english.Of|english.In|english.Each) {
		if it.Owned || it.kind == thing {
			return false
		}
		owner = p.leading(i)
	}
	if it.kind == thing && (it.Plural && owner.lead.Has(english.In|english.Each) || p.at(i-1).kind == word || it.lead.Has(english.Of)) {
		return false
	}
	if table := owner.Table(); table != it.Table() && slices.Contains(it.Homes, table) {
		p.cost += veryOdd
	}
	return false
}

// nearestThing gives the place of the thing that the item at i is said to be of, or else of the last before it, or -1.
func (p *parser) nearestThing(i int) int {
	if j := p.find(i, func(it *item) bool { return it.kind == thing }); p.at(j).lead.Has(english.Of) {
		return j
	}
	return p.findBack(i, func(it *item) bool { return it.kind == thing })
}

// leading finds what a bare field at i is most likely a field of: the field that it is listed after, what is grouped by, or the first thing named.
func (p *parser) leading(i int) *item {
	it := p.at(i)
	if before := p.at(i - 1); before.kind == field && it.lead.Has(english.And|english.Comma) {
		return before
	}
	if it.lead.Has(english.With | english.That) {
		return p.at(p.findBack(i, func(other *item) bool { return other.kind == thing && !other.Verb }))
	}
	if j := p.find(0, func(other *item) bool { return other.kind == thing && other.groups() }); j >= 0 && !it.numeric() {
		return p.at(j)
	}
	return p.at(p.find(0, func(other *item) bool { return other.kind == thing && !other.Verb }))
}

// naming drops a "name" that is a field's own value, as in "the names of towns" or "towns whose name contains".
func (p *parser) naming(i int) bool {
	it, next := p.at(i), p.at(i+1)
	kinds := func(other *item) bool {
		return other.kind == field && other.Field.Use == lexicon.Category && other.Field.Kind == catalog.KindText && !other.Verb &&
			!other.justName()
	}
	if it.kind == field && kinds(next) && next.lead.Has(english.Of) &&
		slices.Contains(next.Field.Words, english.Singular(strings.ToLower(it.said))) {
		next.lead &^= english.Of
		return p.remove(i)
	}
	if !it.justName() {
		return false
	}
	if kinds(next) && next.lead.Has(english.Of) && !next.groups() {
		next.lead &^= english.Of
		return p.remove(i)
	}
	if j := p.findBack(i-1, (*item).sortable); it.lead.Has(english.With|english.Its) && !it.lead.Has(breaks) && kinds(p.at(j)) &&
		!english.Label.In(p.at(j).Field.Words) && p.find(j, func(o *item) bool { return o.kind == literal }) >= 0 {
		it.Field = p.at(j).Field
	}
	return false
}

// kindsOf reads "kinds of" a thing as the column that tells its kinds.
func (p *parser) kindsOf(i int) bool {
	it, next := p.at(i), p.at(i+1)
	if !it.is(english.Distinct) || !strings.HasSuffix(it.said, " of") || it.said == "set of" || next.kind != thing || !next.Thing.Rows {
		return false
	}
	table := p.lex.Table(next.Thing.Table)
	kind := table.Find(english.Sorts, func(f *lexicon.Field) bool {
		return f.Use == lexicon.Category && english.Sorts.Rank(f.Words) < english.Sorts.Rank([]string{"method"})
	})
	if kind != nil {
		p.assume(kind, "Kinds of %s go by %s.", english.Plural(next.Thing.Name), kind.Expr.Column)
		next.kind, next.Field, next.Thing = field, kind, nil
	}
	return false
}

func (it *item) justName() bool {
	return it.kind == field && english.Singular(strings.ToLower(it.said)) == "name"
}

// personal refuses to take one kind of person's age or pay for another's, when only the other is named.
func (p *parser) personal(i int) bool {
	it := p.at(i)
	if it.kind != field || it.Owned || !english.Personal.In(it.Field.Words) {
		return false
	}
	has := func(other *item) bool {
		return other.kind == thing && (other.Thing.Table == it.Field.Table || p.extends(other.Thing, it.Field.Table))
	}
	if j := p.find(0, func(other *item) bool { return other.kind == thing && other.Thing.Person() }); j >= 0 && !p.has(has) &&
		p.lex.Table(it.Field.Table).Rows.Person() {
		p.refuse("%s has no %s.", p.at(j).Thing.Table, it.Field.Name)
	}
	return false
}
