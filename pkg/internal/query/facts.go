package query

import (
	"fmt"
	"slices"

	"flyquery/pkg/catalog"
)

// The codes of the warnings about what the data means. The audit of other SQL uses them too.
const (
	CodeNotAdditive     = "not_additive"
	CodeMixedCurrencies = "mixed_currencies"
	CodeRowsLeftOut     = "rows_left_out"
)

// follow rewrites one resolved query, but not those nested in it, to agree with the catalog's facts.
// Total rows and join keys are left to the second pass, which knows what is joined.
func (c *compilation) follow(q Query, mayGrow bool) Query {
	q = q.Rewrite(c.added)
	q = c.currenciesApart(q, mayGrow)
	values := valueReader{compilation: c, query: q}
	q = q.each(values.expr)
	if !slices.ContainsFunc(q.aggregates(), func(a Expr) bool { return a.level }) {
		return q
	}
	return q.Rewrite(func(e Expr) Expr {
		if e.level {
			return values.lastOf(e, q)
		}
		return e
	})
}

// sibling is another column of the same row as e, which a fact names.
func (c *compilation) sibling(e Expr, column string) Expr {
	return c.resolveNode(Expr{Op: Column, Table: e.Table, Via: e.Via, Column: column}, nil)
}

func (c *compilation) siblings(e Expr, columns []string) []Expr {
	return mapped(columns, func(column string) Expr { return c.sibling(e, column) })
}

func (c *compilation) assume(sentence string) {
	c.used.Assumptions = including(c.used.Assumptions, sentence)
}

// assumeFact says what a fact did to the result, and for a guess, the arguments that confirm it and the flag that denies it.
func (c *compilation) assumeFact(guess bool, sentence, confirm, deny string) {
	if guess {
		sentence += " (a guess; `flyquery tables annotate " + confirm + "` confirms it, and `" + deny + "` denies it)"
	}
	c.assume(sentence)
}

func (c *compilation) warn(w catalog.Warning) { c.used.Warnings = including(c.used.Warnings, w) }

// Unmatched warns of the rows that find no partner in a join.
func Unmatched(r catalog.Relation) catalog.Warning {
	columns, _ := r.Columns()
	share := fmt.Sprintf("%.0f%%", r.Unmatched.Value*100)
	if r.Unmatched.Value < 0.01 {
		share = "under 1%"
	}
	return catalog.Warning{Code: CodeRowsLeftOut, Message: fmt.Sprintf(
		"in %s of the rows of %s, %s is not in %s, so whatever comes from %[4]s misses them; `flyquery inspect %[2]s` shows the values",
		share, r.FromTable, list(columns, "with"), r.ToTable)}
}

// Unreadable warns of the notes among a column's numbers or dates.
func Unreadable(table string, c *catalog.Column) catalog.Warning {
	holds := c.Meaning.Holds.Value
	rows := fmt.Sprintf("%d rows hold", holds.Notes)
	if holds.Notes == 1 {
		rows = "1 row holds"
	}
	return catalog.Warning{Code: CodeRowsLeftOut, Message: fmt.Sprintf(
		"in %s, %s a note in place of a %s, which counts as missing; `flyquery inspect %s` shows the notes", c.Name, rows, holds.Form, table)}
}

// NotAdditive warns of a sum or an average that goes against the way that a column adds.
func NotAdditive(table string, c *catalog.Column) catalog.Warning {
	adds := c.Meaning.Adds
	var message string
	switch adds.Value.Rule {
	case catalog.AddsLast:
		message = c.Name + " is a level, such as a balance, so its sum over several dates counts the same thing again; take its value on the last date"
	case catalog.AddsOnce:
		message = fmt.Sprintf("%s is repeated on each row with the same %s, so it is counted more than once; take one row for each", c.Name, list(adds.Value.Per, "and"))
	case catalog.AddsRatio:
		message = c.Name + " is a ratio, so its sum or its plain average is not the ratio of the whole"
		if adds.Value.Numerator != "" {
			message += fmt.Sprintf("; divide the sum of %s by the sum of %s", adds.Value.Numerator, adds.Value.Denominator)
		}
	default:
		message = c.Name + " is not an amount, so its sum means nothing"
	}
	if adds.Guess() {
		message += fmt.Sprintf(" (a guess; `flyquery tables annotate %s.%s --adds sum` denies it)", table, c.Name)
	}
	return catalog.Warning{Code: CodeNotAdditive, Message: message}
}

// MixedCurrencies warns that amounts in several currencies are taken as if they were in one.
func MixedCurrencies(c *catalog.Column) catalog.Warning {
	return catalog.Warning{Code: CodeMixedCurrencies, Message: fmt.Sprintf(
		"%s is in several currencies, which are taken here as if they were one; group or filter by %s", c.Name, c.Meaning.Unit.Value.Column)}
}

// columns lists the stored columns that an expression names, outside any nested query.
func (e Expr) columns() []Expr {
	var found []Expr
	for node := range e.Walk() {
		if node.Op == Column && node.Table != "" {
			found = append(found, node)
		}
	}
	return found
}

// amounts lists the stored columns that a value is made of, without those that only choose between values.
func (e Expr) amounts() []Expr {
	switch {
	case e.Op == Column && e.Table != "":
		return []Expr{e}
	case e.Op == Lookup && e.column != nil && e.origin == nil: // the same column, from another row
		return e.Query.value().amounts()
	case e.Op == Lookup || e.Op == Count || operators[e.Op].kind == kindTruth:
		return nil
	default:
		return slices.Concat(mapped(e.Args, Expr.amounts)...)
	}
}

func known(e Expr) Expr { return Call(Not, Call(IsNull, e)) }

// taking narrows the rows that an aggregate takes.
func (e Expr) taking(conditions ...Expr) Expr {
	if e.Filter != nil {
		conditions = append([]Expr{*e.Filter}, conditions...)
	}
	if len(conditions) > 0 {
		e.Filter = new(All(conditions...))
	}
	return e
}
