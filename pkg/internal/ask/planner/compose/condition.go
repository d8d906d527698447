package compose

import (
	"slices"
	"strings"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// condition picks rows, or things.
type condition struct {
	// test is on a row, or, when it aggregates, on all the rows of each of the things in of.
	test  query.Expr
	field *lexicon.Field // that it is about, if any one
	of    *lexicon.Thing

	// scope, when set, makes it ask whether each of the things has any row of table that passes the test.
	scope scope
	table string
	// either holds the alternatives that it stands for, in place of a test.
	either []condition

	// A list of values or periods keeps a test for each.
	values  []query.Expr
	periods []english.Period
	members []query.Expr
	joining joining
	// low and high are the ends of what it lets through, when ranged.
	low, high float64
	ranged    bool

	compared query.Expr // the measure that it tests
	// empty says that it holds of a thing with no rows at all, as "fewer than 3 orders" does.
	empty bool
	// part says that it picks the part of a share, rather than the whole.
	part bool
	// outside says that it came before the thing that is ranked, and so does not bear on the ranking.
	outside bool
	negated bool
	// inner says that it came before the noun that it describes, as in "2024 revenue".
	inner bool
}

type scope int

const (
	eachRow scope = iota
	someRow
	noRow
)

// plain reports whether the condition is a test of one row.
func (c condition) plain() bool { return c.scope == eachRow && c.either == nil && !c.test.Aggregated() }

func texts(values []string) []query.Expr {
	literals := make([]query.Expr, len(values))
	for i, v := range values {
		literals[i] = query.String(v)
	}
	return literals
}

// among is the condition that a field has one of some values.
func among(f *lexicon.Field, values []query.Expr) condition {
	c := condition{field: f, values: values, test: query.Call(query.In, append([]query.Expr{f.Expr}, values...)...)}
	if len(values) == 1 {
		c.test.Op = query.Equal
	}
	if f.Separator != "" && !slices.ContainsFunc(values, func(v query.Expr) bool { return strings.Contains(v.Text, f.Separator) }) {
		c.test = listing(f, values)
	}
	c.members = []query.Expr{c.test}
	return c
}

// listing is the test that a field's list has one of some members.
func listing(f *lexicon.Field, members []query.Expr) query.Expr {
	mark := query.String(f.Separator)
	var tests []query.Expr
	for _, m := range members {
		test := query.Call(query.Contains, query.Call(query.Concat, mark, f.Expr, mark), query.String(f.Separator+m.Text+f.Separator))
		tests = append(tests, labelled(f.Name+" includes '"+m.Text+"'", test))
	}
	if len(tests) == 1 {
		return tests[0]
	}
	return query.Call(query.Or, tests...)
}

func known(f *lexicon.Field) query.Expr { return not(query.Call(query.IsNull, f.Expr)) }

func not(e query.Expr) query.Expr {
	opposites := map[query.Op]query.Op{
		query.Equal: query.NotEqual, query.NotEqual: query.Equal, query.Less: query.GreaterOrEqual,
		query.GreaterOrEqual: query.Less, query.Greater: query.LessOrEqual, query.LessOrEqual: query.Greater,
	}
	if e.Op == query.Not {
		return e.Args[0]
	}
	if opposite, ok := opposites[e.Op]; ok {
		return query.Call(opposite, e.Args...)
	}
	return query.Call(query.Not, e)
}

// selectivity guesses at the share of rows that the condition keeps. It is 0 where there is no telling.
func (c condition) selectivity() float64 {
	if c.values != nil {
		return float64(len(c.values)) / float64(max(1, c.field.Profile.Distinct))
	}
	if c.periods == nil || !c.ranged {
		return 0
	}
	first, last, known := c.field.Span()
	if !known || !first.Before(last) {
		return 0
	}
	from, to := float64(first.Unix()), float64(last.Unix())
	return (min(c.high, to) - max(c.low, from)) / (to - from)
}
