package cmd

import (
	"strings"

	"github.com/spf13/cobra"

	"flyquery/pkg/catalog"
)

// factFlag is a flag that states the fact of the same name.
type factFlag struct {
	name, help string
	shape      factShape
	choices    string // for completion, with spaces between them
}

type factShape int

const (
	oneValue    factShape = iota
	columnList            // names, with commas between them
	storedValue           // repeatable, and taken as typed, since a value may hold a comma
)

var annotationFacts = []factFlag{
	{name: "row", help: "of a table: the `noun` for one row"},
	{name: "key", help: "of a table: the `columns` that tell its rows apart", shape: columnList},
	{name: "date", help: "of a table: the `column` that says when a row happened"},
	{name: "periods", help: "of a table: the `columns` that each hold one period, such as 2023,2024", shape: columnList},
	{name: "role", help: "the column's `part` in questions", choices: "key label category flag date year measure"},
	{name: "concept", help: "the `word` that business has for it",
		choices: "revenue price quantity discount cost unit_cost profit size due done ended birth given_name family_name fiscal_year fiscal_quarter"},
	{name: "adds", help: "the `rule` by which several rows make one number", choices: "sum average last ratio once never"},
	{name: "per", help: "with --adds last, the `columns` that tell series apart; with once, the parent's key", shape: columnList},
	{name: "ratio", help: "the two `columns` that it is the quotient of, numerator first", shape: columnList},
	{name: "unit", help: "its `unit`: money, a currency such as EUR, percent, fraction, or millisecond to week"},
	{name: "currency-column", help: "the `column` that holds each row's currency"},
	{name: "positive", help: "the `way` that money moves when the amount is above zero", choices: "in out"},
	{name: "holds", help: "the `form` of most of its text", choices: "number date clock duration list"},
	{name: "layout", help: "with --holds, the `format` of a date or clock, such as %d/%m/%Y, or the separator of a list"},
	{name: "missing", help: "a `value` that stands for none; repeatable", shape: storedValue},
	{name: "yes", help: "a `value` of a flag that says yes; repeatable", shape: storedValue},
	{name: "no", help: "a `value` of a flag that says no; repeatable", shape: storedValue},
	{name: "code", help: "the public `list` that its codes are from", choices: "country us_state currency"},
	{name: "event", help: "the `name` of what happened on this date, such as shipped"},
	{name: "entity", help: "the `noun` for what this column identifies, such as order"},
	{name: "totals", help: "a `value` that marks a row as the total of others; repeatable", shape: storedValue},
	{name: "accept", help: "a `finding` of inspect that is as it should be; repeatable", shape: storedValue,
		choices: "repeated_rows repeated_keys notes_among_values spellings unmatched_values outliers time_gaps"},
}

// addFactFlags returns a function that gives what the flags stated.
func addFactFlags(c *cobra.Command, facts []factFlag) func() []catalog.Statement {
	given := make([][]string, len(facts))
	for i, fact := range facts {
		help, choices := fact.help, strings.Fields(fact.choices)
		if len(choices) > 0 {
			help += ": " + strings.Join(choices, ", ")
		}
		if fact.shape == columnList {
			c.Flags().StringSliceVar(&given[i], fact.name, nil, help)
		} else {
			c.Flags().StringArrayVar(&given[i], fact.name, nil, help)
		}
		completeFlag(c, fact.name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
	}
	return func() (statements []catalog.Statement) {
		for i, fact := range facts {
			if c.Flags().Changed(fact.name) {
				statements = append(statements, catalog.Statement{Fact: strings.ReplaceAll(fact.name, "-", "_"), Values: given[i]})
			}
		}
		return statements
	}
}
