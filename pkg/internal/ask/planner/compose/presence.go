package compose

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/text"
)

// presence makes a condition of a field that is said to be set or unset, as in "shipped orders", "no phone" or "email is blank".
func (p *parser) presence(i int) bool {
	it, before, next := p.at(i), p.at(i-1), p.at(i+1)
	if it.is(english.Missing) && before.is(english.Except, english.No) && next.kind != field {
		return p.skipBlanks(i - 1)
	}
	if it.kind != field {
		return false
	}
	f := it.Field
	missing := condition{field: f, test: query.Call(query.IsNull, f.Expr)}
	if next.is(english.Not) && p.at(i+2).is(english.Missing, english.Present) {
		next.Role = map[english.Role]english.Role{english.Missing: english.Present, english.Present: english.Missing}[p.at(i+2).Role]
		p.discard(i + 2)
	}
	switch {
	case next.is(english.Missing) && next.follows(english.Be|english.Verb) && !(p.at(i+2).kind == field && p.at(i+2).follows(0)):
		p.keepOwner(i)
		i = slices.Index(p.items, it)
		return p.replace(i, i+2, conditionItem(missing))
	case before.is(english.Missing) && it.follows(english.Its):
		return p.replace(i-1, i+1, conditionItem(missing))
	case next.is(english.Present) && next.follows(english.Be):
		return p.replace(i, i+2, conditionItem(p.set(f, before.is(english.No, english.Not))))
	case p.tested(i):
		return false
	case before.is(english.No) && !it.Verb && it.follows(english.With|english.Its) &&
		(f.Use != lexicon.Key || f.Profile.Nulls > 0) && p.ownsField(i):
		return p.replace(i-1, i+1, conditionItem(condition{field: f, test: p.unset(f)}))
	case f.Use == lexicon.Flag && p.flags(i), it.Verb && p.describes(i), p.possessed(i):
		if f.Use != lexicon.Flag {
			p.cost += slightlyOdd * 2
		}
		if it.Verb && f.Use != lexicon.Flag && !f.Dated() {
			p.cost += odd
		}
		if f.Use != lexicon.Flag && f.Profile.Nulls == 0 && !f.Measurable() && nothingIn(f) < 0 &&
			!before.is(english.Not, english.No, english.Except) {
			p.frame.mentions = append(p.frame.mentions, p.lex.Table(f.Table).Rows)
			p.at(i + 1).lead |= english.Verb
			return p.remove(i)
		}
		return p.replace(i, i+1, conditionItem(p.set(f, false)))
	}
	return false
}

// tested reports whether the field at i is about to be compared or ranked.
func (p *parser) tested(i int) bool {
	next := p.at(i + 1)
	if next.is(english.Not) {
		next = p.at(i + 2)
	}
	_, compares := comparators[next.Role]
	return next.kind == conditioned && next.cond.field == p.at(i).Field ||
		next.kind == word && (compares || next.is(english.Between) ||
			next.superlative() && !next.lead.Has(english.And|english.Comma) && (next.Scale != nil || p.at(i).numeric())) ||
		next.kind == number && !next.lead.Has(english.And|english.Comma)
}

// ownsField reports whether a field that something has "no" of lies in that thing's own rows, or is a number.
func (p *parser) ownsField(i int) bool {
	owner := p.ownerAt(i, nil)
	f := p.at(i).Field
	return owner == nil || !owner.Rows && p.at(i-1).said != "never" || owner.Rows && p.lex.Single(owner.Table, f.Table)
}

// flags reports whether a flag is used to pick rows, rather than to be shown, grouped by or summed.
func (p *parser) flags(i int) bool {
	it, before, next := p.at(i), p.at(i-1), p.at(i+1)
	_, aggregated := aggregates[before.Role]
	listed := it.lead.Has(english.And|english.Comma) && before.kind == field ||
		next.kind == field && next.lead.Has(english.And|english.Comma) && !it.lead.Has(english.With)
	describing := next.touches() && (next.kind == thing || next.kind == field)
	return (describing || next.is(english.Versus)) && !it.groups() || !it.groups() && !it.lead.Has(english.Its) &&
		!(before.kind == word && aggregated && it.follows(english.Of)) && !listed &&
		!(i == 0 && next.lead.Has(english.Of))
}

// describes reports whether a field that was said as a verb says that something has happened, as "shipped" does.
func (p *parser) describes(i int) bool {
	it, before := p.at(i), p.at(i-1)
	asked := p.has(func(other *item) bool { return other.is(english.When, english.Who, english.Where) })
	_, aggregated := aggregates[before.Role]
	ordered := before.superlative() || before.is(english.Sort, english.Rank, english.Ascending, english.Descending)
	if it.Field.Measurable() {
		return before.is(english.No, english.Not) && !it.Field.Profile.Unique
	}
	return !asked && !it.groups() && !ordered && !(before.kind == word && aggregated && it.touches() && p.at(i+1).kind != thing) &&
		!(it.lead.Has(english.And|english.Comma) && before.kind == field) && !it.lead.Has(english.The)
}

// possessed reports whether something is said to have a field that not all have, as in "customers with an email".
func (p *parser) possessed(i int) bool {
	it, before, next := p.at(i), p.at(i-1), p.at(i+1)
	least, _, _ := it.Field.Range()
	lacking := it.Field.Profile.Nulls > 0 || it.Field.Measurable() && least == 0 && it.Field.Profile.Min != "" || nothingIn(it.Field) >= 0
	had := (it.lead.Has(english.With) || it.lead.Has(english.Verb) && it.lead.Has(english.The) && it.numeric()) && !it.lead.Has(english.Its|english.And) &&
		(it.lead.Has(english.The|english.That) || before.is(english.Not) || p.at(0).is(english.Count) ||
			!it.Plural && !next.lead.Has(english.And|english.Comma) || next.groups())
	return had && i > 0 && (lacking || before.is(english.Not)) && !next.touches() && !next.lead.Has(english.Of)
}

// set is the condition that a field says yes, has some amount, or has a value at all.
func (p *parser) set(f *lexicon.Field, recorded bool) condition {
	least, _, _ := f.Range()
	switch {
	case f.Use == lexicon.Flag:
		return condition{field: f, test: f.Yes}
	case f.Measurable() && (f.Profile.Nulls == 0 || !recorded && least == 0 && f.Use != lexicon.Level):
		return condition{field: f, test: query.Call(query.Greater, f.Expr, query.Number(0))}
	default:
		return condition{field: f, test: not(p.unset(f))}
	}
}

// unset is the test that something has none of a field.
func (p *parser) unset(f *lexicon.Field) query.Expr {
	missing := query.Call(query.IsNull, f.Expr)
	none := missing
	least, _, _ := f.Range()
	switch i := nothingIn(f); {
	case f.Use == lexicon.Flag:
		none = not(f.Yes)
	case i >= 0:
		none = query.Call(query.Equal, f.Expr, query.String(f.Profile.Values[i]))
	case f.Measurable() && (f.Profile.Nulls == 0 || least == 0 && f.Use == lexicon.Amount):
		none = query.Call(query.Equal, f.Expr, query.Number(0))
	}
	if f.Profile.Nulls > 0 && !none.Same(missing) {
		return query.Call(query.Or, none, missing)
	}
	return none
}

// nothingIn gives the place among a field's values of one such as "None", or -1.
func nothingIn(f *lexicon.Field) int {
	return slices.IndexFunc(f.Profile.Values, func(v string) bool { return english.Is(text.Fold(v), english.Nothing) })
}

// skipBlanks reads "ignoring blanks" as being about the last field named.
func (p *parser) skipBlanks(i int) bool {
	var f *lexicon.Field
	if j := p.findBack(i, func(it *item) bool { return it.kind == field }); j >= 0 {
		f = p.at(j).Field
	} else if p.Previous != nil && !p.Previous.topic().Rows {
		f = p.Previous.topic().Key
	} else {
		return p.stray(p.at(i + 1))
	}
	if f.Profile.Nulls == 0 && p.at(i+1).Unusual {
		p.cost += veryOdd
	}
	return p.replace(i, i+2, conditionItem(condition{field: f, test: known(f)}))
}
