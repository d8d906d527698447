package query

import (
	"fmt"
	"regexp"
	"slices"
)

// ExchangeRate matches the name of a column that converts between currencies.
var ExchangeRate = regexp.MustCompile(`(?i)(^|_)(fx|exchange|conversion|forex)($|_)|^rate$|(^|_)(to|per)_[a-z]{3}$|^[a-z]{3}_rate$`)

// currenciesApart groups by the currency of the amounts that a query sums up, or warns where it cannot show one more column.
func (c *compilation) currenciesApart(q Query, mayGrow bool) Query {
	for _, a := range q.aggregates() {
		for _, amount := range a.amounts() {
			switch currency, mixed := c.mixes(q, a, amount); {
			case mixed && (a.Plain || !mayGrow):
				c.warn(MixedCurrencies(amount.column))
			case mixed:
				sentence := fmt.Sprintf("%s is in several currencies, so each %s is kept apart", amount.Column, currency.Column)
				c.assumeFact(amount.column.Meaning.Unit.Guess(), sentence, fmt.Sprintf("%s.%s --currency-column %s", amount.Table, amount.Column, currency.Column), "--currency-column ''")
				q = q.splitBy(currency)
			}
		}
	}
	if q.Over != nil && slices.ContainsFunc(q.shown(), func(e Expr) bool { return c.readsNumber(e) }) {
		for _, name := range q.Over.currencies {
			q = q.splitBy(c.resolveNode(output(name), q.Over))
		}
	}
	if len(q.OrderBy) > 0 && q.Limit > 0 && !q.Aggregated() {
		for _, amount := range q.OrderBy[0].Expr.amounts() {
			if _, mixed := c.mixes(Query{Where: q.Where, GroupBy: q.Within}, q.OrderBy[0].Expr, amount); mixed {
				c.warn(MixedCurrencies(amount.column))
			}
		}
	}
	return q
}

func (c *compilation) readsNumber(e Expr) bool {
	return !e.walk(func(node Expr) bool { return node.Op != Column || !KindOf(node, c.cat).Numeric() })
}

// mixes reports whether a value would take an amount in several currencies as if they were one, and gives the column of those.
func (c *compilation) mixes(q Query, value, amount Expr) (currency Expr, mixed bool) {
	holder := c.findTable(amount.Table).Column(amount.column.Meaning.Unit.Value.Column)
	if holder == nil || holder.Profile.Distinct == 1 {
		return Expr{}, false
	}
	currency = Expr{Op: Column, Table: amount.Table, Via: amount.Via, Column: holder.Name, column: holder}
	converts := func(e Expr) bool { return e.Same(currency) || ExchangeRate.MatchString(e.Column) }
	pins := func(e Expr) bool {
		return (e.Op == Equal || e.Op == In) && len(e.Args) == 2 && e.Args[1].Op == Literal && slices.ContainsFunc(e.Args[0].columns(), currency.Same)
	}
	return currency, !slices.ContainsFunc(value.columns(), converts) && !slices.ContainsFunc(conjuncts(q.Where), pins) && !slices.ContainsFunc(q.keys(), currency.Same)
}

// splitBy shows a key before the first measure, and confines each window and limit to one of its values.
func (q Query) splitBy(key Expr) Query {
	if q.position(key) >= 0 {
		return q
	}
	q = q.Rewrite(func(e Expr) Expr {
		if e.Op.window() {
			e.Args = append(e.Args, key)
		}
		return e
	})
	if q.Limit > 0 {
		q.Within = append(q.Within, key)
	}
	at := slices.IndexFunc(q.Select, func(o Output) bool { return o.Expr.Aggregated() || o.Expr.root().Aggregated() })
	if at < 0 {
		at = len(q.Select)
	}
	name := Names(Query{Select: append(slices.Clip(q.Select), Output{Expr: key, Name: key.Column})})[len(q.Select)]
	q.Select, q.currencies = slices.Insert(q.Select, at, Output{Expr: key, Name: name}), append(q.currencies, name)
	return q
}
