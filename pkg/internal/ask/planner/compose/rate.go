package compose

import (
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/text"
)

// rate makes a measure of how often a condition holds, as in "churn rate".
func (p *parser) rate(i int) bool {
	it, next := p.at(i), p.at(i+1)
	if it.kind == conditioned && it.cond.plain() && it.table() != "" {
		j := i + 1
		if p.at(j).kind == thing && !p.at(j).Plural && p.at(j).touches() {
			j++
		}
		if p.at(j).is(english.Rate) && p.at(j).touches() {
			return p.replace(i, j+1, p.rateOf(it.cond, it.said))
		}
	}
	if _, compares := comparators[next.Role]; it.kind == field && it.Field.Use == lexicon.Flag && compares && p.at(i+2).Number.Percent {
		return p.replace(i, i+1, p.rateOf(p.set(it.Field, false), it.said))
	}
	return false
}

func (p *parser) rateOf(c condition, said string) *item {
	whole, name := p.countOf(p.counted(p.lex.Table(c.field.Table))), text.Fold(said)+" percent"
	f := &lexicon.Field{Expr: query.Call(query.Case, c.test, query.Number(100), query.Number(0)), Name: name, Table: c.field.Table,
		Words: slices.Concat(english.Lemmas(text.Fold(said)), c.field.Words), Use: lexicon.Level, Kind: catalog.KindFloat}
	made := measureItem(measure{expr: labelled(name, percent(only(whole.expr, c.test), whole.expr)), field: f, counted: whole.counted})
	made.Field = f
	return made
}
