package query_test

import (
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

func TestCompileNamesWhatMakesNoSense(t *testing.T) {
	t.Parallel()
	s := openShop(t)
	of := func(outputs ...query.Expr) query.Query { return query.Query{Select: query.Outputs(outputs...)} }
	month := query.Dated(query.Truncate, query.Month, day)
	for want, q := range map[string]query.Query{
		"sum needs numbers, but kind of items is text":            of(sum(kind)),
		"multiply needs numbers, but day of order is a date":      of(query.Call(query.Multiply, day, fee)),
		"truncate needs dates, but ship fee of order is a number": of(query.Dated(query.Truncate, query.Month, fee)),
		"contains needs text, but price of items is a number":     of(query.Call(query.Contains, price, query.String("1"))),
		"a filter needs a condition, but kind of items is text":   {Select: query.Outputs(price), Where: exprs(kind)},
		"is a number, so it cannot be compared with day of order": of(query.Call(query.Less, fee, day)),
		"'many' is text, so it cannot be compared with price":     of(is(price, "many")),
		"avg needs numbers, but kind is text":                     {Over: new(of(kind)), Select: query.Outputs(query.Call(query.Average, query.Col("", "kind")))},
		"is a date, so it cannot be compared with price":          query.Combine(query.Union, of(day), of(price)),
		"must have as many columns":                               query.Combine(query.Except, of(kind), of(kind, price)),
		"unknown way to combine":                                  query.Combine("; DROP TABLE items", of(kind), of(kind)),
		"may have several rows for one key":                       of(query.PerKey(price, exprs(kind))),
		"holds a window function":                                 of(month, query.Call(query.Rank, query.Call(query.Previous, sum(fee), month))),
		"needs an N of 1 or more":                                 of(month, query.Call(query.MovingSum, sum(fee), month)),
		"a series by month cannot be counted in days":             of(month, query.Expr{Op: query.Previous, Unit: query.Day, Args: exprs(sum(fee), month)}),
		"bin needs a number above 0":                              of(query.Call(query.Bin, price, query.Number(0))),
		"band needs a number above 5":                             of(query.Call(query.Band, price, query.Number(5), query.Number(2))),
		"no period or bin among its keys":                         {Select: query.Outputs(kind, sum(price)), Fill: &query.Fill{}},
		"must be literals":                                        {Select: query.Outputs(month, sum(fee)), Fill: &query.Fill{To: new(query.Lit(catalog.KindInteger, "1; --"))}},
		`unknown operator "verbatim"`:                             of(kind, query.Expr{Op: "verbatim", Text: "1"}),
	} {
		if _, err := query.Compile(q, s.cat, query.DuckDB); !failsWith[*query.InvalidError](err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
