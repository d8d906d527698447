package compose

import (
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// value lets a stored value take in the words around it that only announce it, as in "whose city is Oslo" or "the west region".
func (p *parser) value(i int) bool {
	it, before, next := p.at(i), p.at(i-1), p.at(i+1)
	if it.kind == literal {
		return p.unseen(i)
	}
	if it.kind != conditioned || it.cond.values == nil {
		return false
	}
	f := it.cond.field
	const announcing = english.Be | english.As | english.Of | english.Comma
	switch names := func(other *item) bool {
		return other.kind == field && (other.Field == f || slices.Contains(other.Field.Parts, f) || slices.Contains(f.Parts, other.Field))
	}; {
	case next.kind == conditioned && next.touches() && p.fullName(i):
		return true
	case next.kind == conditioned && next.touches() && it.Note != "" && next.Note != "":
		return p.fail("Nothing in the data is called %q.", it.said+" "+next.said)
	case before.is(english.Named, english.Equal):
		if p.cost -= slightlyOdd; before.is(english.Named) && !slices.Contains(f.Words, "name") && !p.labels(p.lex.Table(f.Table).Rows, f) {
			p.cost += odd
		}
		return p.replace(i-1, i+1, it)
	case names(before) && (it.follows(announcing) && !it.lead.Has(english.Comma) ||
		before.Verb && !it.lead.Has(english.And|english.Stop) ||
		before.lead.Has(english.With|english.That) && it.follows(announcing|english.In)):
		p.keepOwner(i - 1)
		if before.lead.Has(english.By) && p.at(p.find(0, func(other *item) bool { return other == it })+1).kind == conditioned {
			it.cond.joining = byVersus
		}
		i = slices.Index(p.items, it)
		return p.replace(i-1, i+1, it)
	case before.is(english.Not, english.Unequal) && names(p.at(i-2)) && before.follows(english.Be):
		before.Role = english.Not
		p.keepOwner(i - 2)
		return p.remove(slices.Index(p.items, it) - 2)
	case names(next) && (next.touches() || next.lead.Has(english.As|english.Its)):
		return p.replace(i, i+2, it)
	}
	if it.lead.Has(english.From) && english.Destination.In(f.Words) || it.lead.Has(english.To) && english.Origin.In(f.Words) {
		p.cost += odd
	}
	p.pin(i)
	return false
}

// keepOwner brings back the thing that a field named, before the field is taken into a condition.
func (p *parser) keepOwner(i int) {
	if it := p.at(i); it.owner != nil && p.findBack(i-1, func(other *item) bool { return p.noun(other) != nil || other.kind == field }) < 0 {
		owner := thingItem(it.owner)
		owner.lead, owner.said, it.lead, it.owner = it.lead, it.said, english.With, nil
		p.items = slices.Insert(p.items, i, owner)
	}
}

func (p *parser) labels(t *lexicon.Thing, f *lexicon.Field) bool {
	return f.Table == t.Table && (f == t.Key || slices.Contains(t.Labels, f) || len(f.Parts) > 0 && t.Rows || t.Rows && f.Profile.Unique)
}

// pin marks a thing that the value beside it names, and doubts a value that has nothing to do with the thing that it touches.
func (p *parser) pin(i int) {
	it := p.at(i)
	for _, j := range []int{i - 1, i + 1} {
		other := p.at(j)
		if other.kind != thing || other.Verb || !p.at(max(i, j)).touches() || other.pinned {
			continue
		}
		if p.labels(other.Thing, it.cond.field) {
			other.pinned = true
		} else if j < i && !other.Plural && it.cond.field.Table != other.Thing.Table {
			p.cost += slightlyOdd
		}
	}
}

// fullName joins a given name to the family name after it.
func (p *parser) fullName(i int) bool {
	given, family := p.at(i).cond, p.at(i+1).cond
	name := p.lex.Table(given.field.Table).FullName
	if name == nil || given.field != name.Parts[0] || family.field != name.Parts[1] || len(family.values) == 0 {
		return false
	}
	var names []string
	for _, first := range given.values {
		for _, last := range family.values {
			names = append(names, first.Text+" "+last.Text)
		}
	}
	p.cost -= odd
	return p.replace(i, i+2, conditionItem(among(name, texts(names))))
}

// unseen deals with text that no column is known to hold, beside the name of one.
func (p *parser) unseen(i int) bool {
	j := i - 1
	if p.at(j).is(english.Named, english.Equal) {
		j--
	}
	f := p.at(j).Field
	if t := p.at(j).Thing; p.at(j).kind == thing && len(t.Labels) == 1 {
		f = t.Labels[0]
	} else if p.at(j).kind != field && p.at(i+1).kind == field && p.at(i+1).touches() {
		j, f = i+1, p.at(i+1).Field
	}
	if f == nil || p.at(j).kind == conditioned || f.Kind != catalog.KindText ||
		j < i && !p.at(j+1).follows(english.Be|english.As|english.Of) {
		return p.fail("No column is known to hold %q.", p.at(i).said)
	}
	if f.Profile.Indexed || f.Profile.Complete {
		return p.fail("No %s is %q. %s", f.Name, p.at(i).said, Holdings(f))
	}
	p.assume(f, "%q is looked for as it was typed, in any case, since the values of %s are not all known.", p.at(i).said, f.Expr.Column)
	c := condition{field: f, test: query.Call(query.Equal, query.Call(query.Lower, f.Expr), query.String(strings.ToLower(p.at(i).said)))}
	if p.at(j).kind == thing {
		j++
	}
	return p.replace(min(i, j), max(i, j)+1, conditionItem(c))
}

// Holdings says what values a field has.
func Holdings(f *lexicon.Field) string {
	const shown = 12
	values := f.Profile.Values
	if len(values) == 0 || f.Profile.Personal {
		return ""
	}
	if f.Profile.Complete && len(values) <= shown {
		return "The values of " + f.Expr.Column + " are " + strings.Join(values, ", ") + "."
	}
	return "Values of " + f.Expr.Column + " include " + strings.Join(values[:min(len(values), shown/2)], ", ") + "."
}

// joiningAt says how the item at j is joined to a list that ends before it, and where the next member is.
func (p *parser) joiningAt(j int) (how joining, member int, ok bool) {
	const between = english.And | english.Or | english.Comma | english.In | english.From | english.By | english.With | english.To
	switch it := p.at(j); {
	case it.is(english.Versus):
		return byVersus, j + 1, true
	case it.lead.Has(english.Than) && p.marked(english.Change), it.lead.Has(english.To) && p.has(func(o *item) bool { return o.is(english.Ratio) }):
		return byVersus, j, true
	case !it.follows(between) || !it.lead.Has(english.And|english.Or|english.Comma) &&
		!(it.lead.Has(english.To|english.With) && p.marked(english.Compare)):
		return byOr, j, false
	case p.marked(english.Compare):
		return byVersus, j, true
	case it.lead.Has(english.And):
		return byAnd, j, true
	default:
		return byOr, j, true
	}
}

// valueList joins values of one field, as in "Oslo, Bergen or Bodø".
func (p *parser) valueList(i int) bool {
	it := p.at(i)
	if it.kind != conditioned || it.cond.values == nil {
		return false
	}
	how, j, ok := p.joiningAt(i + 1)
	next := p.at(j)
	if !ok || next.kind != conditioned || next.cond.values == nil || !next.cond.field.Expr.Same(it.cond.field.Expr) {
		return false
	}
	list := among(it.cond.field, slices.Concat(it.cond.values, next.cond.values))
	list.members, list.joining = slices.Concat(it.cond.members, next.cond.members), max(how, it.cond.joining)
	f := list.field
	all := how == byAnd && f.Profile.Complete && len(list.values) == len(f.Profile.Values)
	if all && p.has(func(o *item) bool { return o.is(english.Average, english.Median, english.Count) }) &&
		!p.marked(english.Both) && p.ownerAt(i, func(t *lexicon.Thing) bool { return p.holds(t, f) }) == nil {
		list.joining = byVersus // to name them all is to ask for each
	}
	p.cost -= slightlyOdd
	return p.replace(i, j+1, conditionItem(list))
}

// valueNoun lets a value that is counted stand for the rows that have it, as in "reps with over 70 wins".
func (p *parser) valueNoun(i int) bool {
	it, before := p.at(i), p.at(i-1)
	_, compared := comparators[p.at(i-2).Role]
	if it.kind != conditioned || it.cond.values == nil || !it.touches() || english.Singular(it.said) == it.said || p.at(p.head(i)).touches() && p.head(i) > i ||
		!(before.kind == number && compared) && !(before.is(english.Most, english.Fewest) && i > 1) {
		return false
	}
	table := p.lex.Table(it.table())
	rows := thingItem(p.counted(table))
	if it.cond.field.Profile.Unique {
		if rows.Thing = p.records(table.Rows); rows.Thing == nil {
			return false
		}
	}
	rows.Plural = true
	p.items = slices.Insert(p.items, i+1, rows)
	return false
}
