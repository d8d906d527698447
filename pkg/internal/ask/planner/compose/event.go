package compose

import (
	"slices"
	"strings"

	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/text"
)

// novelty reads "new" of things in a period: by their own date where they have one, and otherwise by their first sale.
func (p *parser) novelty(i int) bool {
	it, next := p.at(i), p.at(i+1)
	t := p.noun(next)
	timed := p.has(func(other *item) bool { return other.kind == period || other.kind == grain || other.is(english.Trend) })
	if !it.is(english.Adjective) || !strings.EqualFold(it.said, "new") || !timed || t == nil {
		return false
	}
	if next.dated() {
		return p.remove(i)
	}
	if own := p.lex.Table(t.Table).Time; t.Rows && own != nil && !english.Sequel.In(own.Words) {
		p.frame.clock = own
		p.assume(own, "A %s is new on its %s.", t.Name, own.Expr.Column)
		return p.remove(i)
	}
	sales := p.revenue(t)
	if sales == nil || t.Key == nil || p.dateOf(sales.Table, true) == nil {
		return false
	}
	date := p.dateOf(sales.Table, true)
	if j := p.find(i, func(other *item) bool { return other.is(english.Highest) && other.said == "first" }); j >= 0 &&
		p.at(j+1).kind == thing {
		p.items = slices.Delete(p.items, j, j+2) // "by their first order" only says the same
	}
	pair := func(when query.Expr) query.Expr { return query.Call(query.Concat, t.Key.Expr, query.String(" "), when) }
	firsts := query.Query{Select: query.Outputs(pair(query.Call(query.Min, date.Date)))}
	test := query.Expr{Op: query.In, Args: []query.Expr{pair(date.Date)}, Query: &firsts, Label: date.Name + " is the " + t.Name + "'s first"}
	p.frame.clock, p.frame.conditions = date, append(p.frame.conditions, condition{test: test, field: date})
	return p.remove(i)
}

// event reads the plural of what a date records, such as "hires" or "signups", as the rows that have that date.
func (p *parser) event(i int) bool {
	it, next := p.at(i), p.at(i+1)
	said := english.Lemmas(text.Fold(it.said))
	if !it.dated() || !it.Plural || english.Moment.In(said) || slices.Contains(said, "year") || english.Birth.In(it.Field.Words) ||
		next.lead.Has(english.Of) {
		return false
	}
	f := it.Field
	if p.frame.clock = f; f.Profile.Nulls > 0 {
		p.frame.conditions = append(p.frame.conditions, condition{field: f, test: known(f)})
	}
	rows := thingItem(p.lex.Table(f.Table).Rows)
	rows.Plural = true
	p.cost += slightlyOdd
	p.replace(i, i+1, rows)
	return false
}

// debut reads "made their first order in 2024" as a test of each one's earliest date.
func (p *parser) debut(i int) bool {
	it, event, when := p.at(i), p.at(i+1), p.at(i+2)
	owner := p.ownerAt(i, nil)
	if !it.is(english.Highest) || !it.lead.Has(english.Its|english.With) || !it.timed() || event.kind != thing || event.Plural || when.kind != conditioned ||
		when.cond.periods == nil || owner == nil || !p.finer(event.Thing, owner) || p.holds(owner, when.cond.field) {
		return false
	}
	date := when.cond.field.Date
	edge := query.Call(extreme(p.descending(it, when.cond.field)), date)
	test := when.cond.test.Rewrite(func(e query.Expr) query.Expr {
		if e.Same(date) {
			return edge
		}
		return e
	})
	return test.Aggregated() && p.replace(i, i+3, conditionItem(condition{of: owner, test: test, compared: edge}))
}
