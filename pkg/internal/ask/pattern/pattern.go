// Package pattern makes worked examples on a question's own tables. A small
// model cannot follow a rule, but it can follow an example of the same shape.
package pattern

import (
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/ask/fit"
	"flyquery/pkg/internal/query"
)

// shape is an example with a role, such as {table}, in the place of each name.
type shape struct {
	cue           fit.Cue // empty for one that suits any question
	question, sql string
}

const perParent = " FROM {parent} JOIN {child} ON {parent}.{key} = {child}.{reference} GROUP BY {parent}.{key}, {parent}.{name}"

// shapes come in the order in which they are preferred.
var shapes = []shape{
	{fit.Negation, "Which {parent} have no {child}?", "SELECT {name} FROM {parent} WHERE {key} NOT IN (SELECT {reference} FROM {child})"},
	{fit.Negation, "Which {table} have a {category} that is not Other?", "SELECT {label} FROM {table} WHERE {category} <> 'Other'"},
	{fit.Both, "Which {category} have both {measure} over 9 and {measure} under 5?", "SELECT {category} FROM {table} WHERE {measure} > 9 INTERSECT SELECT {category} FROM {table} WHERE {measure} < 5"},
	{fit.VersusAll, "Which {table} have {measure} above the average?", "SELECT {label} FROM {table} WHERE {measure} > (SELECT avg({measure}) FROM {table})"},
	{fit.Period, "How many {table} are there in each month of 2020?", "SELECT date_trunc('month', {date}) AS month, count(*) FROM {table} WHERE year({date}) = 2020 GROUP BY 1 ORDER BY 1"},
	{fit.MostCommon, "Which {parent} has the most {child}?", "SELECT {parent}.{name}" + perParent + " ORDER BY count(*) DESC LIMIT 1"},
	{fit.MostCommon, "Which {category} has the most {table}?", "SELECT {category} FROM {table} GROUP BY {category} ORDER BY count(*) DESC LIMIT 1"},
	{fit.Threshold, "Which {parent} have more than 3 {child}?", "SELECT {parent}.{name}" + perParent + " HAVING count(*) > 3"},
	{fit.Threshold, "Which {table} have more than 9 {quantity}?", "SELECT {label} FROM {table} WHERE {quantity} > 9"},
	{fit.Threshold, "Which {category} have at least two {table}?", "SELECT {category} FROM {table} GROUP BY {category} HAVING count(*) >= 2"},
	{fit.Sorting, "List the {label} of {table} in ascending order of {measure}.", "SELECT {label} FROM {table} ORDER BY {measure} ASC"},
	{fit.Breakdown, "How many {child} does each {parent} have?", "SELECT {parent}.{name}, count(*)" + perParent},
	{fit.Breakdown, "Show each {category} and its number of {table}.", "SELECT {category}, count(*) FROM {table} GROUP BY {category}"},
	{fit.Superlative, "What is the {label} of the {table} with the highest {measure}?", "SELECT {label} FROM {table} ORDER BY {measure} DESC LIMIT 1"},
	{fit.Distinction, "What are the different {category}?", "SELECT DISTINCT {category} FROM {table}"},
	{"", "Show the {parent} {name} and {detail} of the {child}.", "SELECT {parent}.{name}, {child}.{detail} FROM {joined}"},
	{"", "Show the {label} and {measure} of all {table}.", "SELECT {label}, {measure} FROM {table}"},
}

// respelt pairs each piece of the shapes that a dialect lacks with its own.
var respelt = map[query.Dialect][]string{
	query.PostgreSQL: {"year({date})", "extract(year FROM {date})"},
	query.MySQL:      {"date_trunc('month', {date})", "date_format({date}, '%Y-%m')"},
}

// For makes the examples whose wording a question shares. Tables come likeliest
// first. A small model copies the last example most, so the best comes last.
func For(question string, dialect query.Dialect, tables []catalog.Table, relations []catalog.Relation) []agent.Pattern {
	const most = 3
	if len(tables) == 0 {
		return nil
	}
	roles := cast(question, tables, relations)
	var picked []agent.Pattern
	for _, s := range shapes {
		sql, complete := roles.fill(strings.NewReplacer(respelt[dialect]...).Replace(s.sql), func(name string) string { return name })
		if len(picked) < most && complete && (s.cue == "" || s.cue.In(question)) {
			asked, _ := roles.fill(s.question, strings.NewReplacer("_", " ", `"`, "").Replace)
			picked = append(picked, agent.Pattern{Question: asked, SQL: sql})
		}
	}
	slices.Reverse(picked)
	return picked
}
