package compose

import (
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

var patterns = map[english.Role]query.Op{english.Contains: query.Contains, english.Starts: query.StartsWith, english.Ends: query.EndsWith}

// pattern makes a condition on part of a text, as in "title contains 'sea'" or "'sea' in its title".
func (p *parser) pattern(i int) bool {
	it, next := p.at(i), p.at(i+1)
	if it.kind == literal && next.kind == field && next.lead.Has(english.In) && next.Field.Kind == catalog.KindText {
		return p.replace(i, i+2, conditionItem(condition{field: next.Field, test: query.Call(query.Contains, next.Field.Expr, query.String(it.said))}))
	}
	if it.kind == literal && next.is(english.InName) {
		f := p.matched(i)
		if f == nil {
			return p.fail("It is not clear what should hold %q.", it.said)
		}
		return p.replace(i, i+2, conditionItem(condition{field: f, test: query.Call(query.Contains, f.Expr, query.String(it.said))}))
	}
	op, ok := patterns[it.Role]
	switch {
	case it.kind != word || !ok:
		return false
	case next.is(english.Contains):
		return p.replace(i, i+2, it)
	case next.kind != literal, next.Unusual && p.at(i+2).touches() && p.at(i+2).kind != word:
		return false
	}
	start, end := i, i+2
	if p.at(i - 1).is(english.Not) {
		start--
	}
	var f *lexicon.Field
	if after := p.at(end); after.kind == field && after.lead.Has(english.In) && after.Field.Kind == catalog.KindText {
		f, end = after.Field, end+1
	} else if f = p.matched(start); f == nil {
		return p.fail("It is not clear what should hold %q.", next.said)
	} else if before := p.at(start - 1); before.kind == field && before.Field == f &&
		before.lead.Has(english.With|english.That|english.And|english.Or|english.Its) && start > 1 {
		p.remove(start - 1)
		i, end = i-1, end-1
	}
	if strings.EqualFold(it.said, "like") && strings.Contains(next.said, "%") {
		op = query.Like
	}
	test := query.Call(op, f.Expr, query.String(next.said))
	for ; p.at(end).kind == literal && p.at(end).lead.Has(english.Or); end++ {
		test = query.Call(query.Or, test, query.Call(op, f.Expr, query.String(p.at(end).said)))
	}
	return p.replace(i, end, conditionItem(condition{field: f, test: test}))
}

// matched finds the text that a pattern at i is about: a field before it, or the name of a thing.
func (p *parser) matched(i int) *lexicon.Field {
	switch before := p.at(i - 1); {
	case before.kind == field && before.Field.Kind == catalog.KindText:
		return before.Field
	case before.kind == conditioned && p.at(i).lead.Has(english.Or|english.And) && before.cond.field != nil &&
		before.cond.field.Kind == catalog.KindText:
		return before.cond.field
	case before.kind == thing && len(before.Thing.Labels) == 1:
		return before.Thing.Labels[0]
	case before.kind == thing:
		return p.lex.Table(before.Thing.Table).FullName
	}
	return nil
}
