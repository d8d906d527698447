package query_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

func TestCompile(t *testing.T) {
	s := openShop(t)
	month := query.Dated(query.Truncate, query.Month, day)
	orders := query.CountRows("order")
	perPerson := query.Query{Select: []query.Output{{Expr: orders, Name: "n"}}, GroupBy: exprs(name)}
	for _, c := range []struct {
		name  string
		query query.Query
		want  string
	}{
		{"a group keeps the rows that refer to nothing", query.Query{Select: query.Outputs(name, sum(fee))}, "Ann 21; O'Neil 4; - 1"},
		{"a measure over two tables", query.Query{Select: query.Outputs(sum(query.Call(query.Multiply, price, quantity)))}, "55"},
		{"a filter on the many side", query.Query{Select: query.Outputs(sum(fee), orders), Where: exprs(is(kind, "pen"))}, "21 2"},
		{"a group on the many side", query.Query{Select: query.Outputs(kind, sum(fee), query.Call(query.Average, fee))}, "ink 4 4; pen 21 10.5"},
		{"equal rows of a table with no key", query.Query{Select: query.Outputs(tag, sum(quantity))}, "new 4; red 8"},
		{"measures of two homes", query.Query{Select: query.Outputs(name, sum(fee), sum(quantity), query.CountRows("lines"))}, "Ann 21 8 4; O'Neil 4 5 1; - 1 - 0"},
		{"an aggregate's own filter on the many side", query.Query{Select: query.Outputs(filtered(sum(fee), is(tag, "red")), sum(fee))}, "21 26"},
		{"one related row meets all conditions", query.Query{Select: query.Outputs(orders), Where: exprs(is(tag, "new"), query.Call(query.Equal, price, query.Number(3)))}, "0"},
		{"an alternative that needs no related row", query.Query{Select: query.Outputs(name), Where: exprs(query.Call(query.Or, is(name, "Cy"), is(kind, "ink")))}, "Cy; O'Neil"},
		{"never", query.Query{Select: query.Outputs(name), Where: exprs(query.Call(query.Not, query.Some("lines", is(kind, "pen"))))}, "Cy; O'Neil"},
		{"not among values that hold NULL", query.Query{Select: query.Outputs(name), Where: exprs(query.Call(query.Not,
			query.Expr{Op: query.In, Args: exprs(query.Col("people", "id")), Query: &query.Query{Select: query.Outputs(query.Col("order", "person"))}}))}, "Cy"},
		{"two roles of one table", query.Query{Select: query.Outputs(name, via(town, "people.born_in"), via(town, "people.lives_in"))}, "Ann Ayr Bath; Cy Ayr Ayr; O'Neil Bath Bath"},
		{"a preferred key", query.Query{Select: query.Outputs(town, orders), Prefer: []string{"people.born_in"}}, "Ayr 2; Bath 1; - 1"},
		{"a key to its own table", query.Query{Select: query.Outputs(name), Where: exprs(is(via(name, "people.mentor"), "Ann"))}, "Cy; O'Neil"},
		{"a limit", query.Query{Select: query.Outputs(day), OrderBy: down(fee), Limit: 1}, "2024-01-07"},
		{"a limit with ties", query.Query{Select: query.Outputs(day), OrderBy: down(fee), Limit: 1, Ties: true}, "2024-01-07; 2024-02-01"},
		{"a limit within groups", query.Query{Select: query.Outputs(kind, price), OrderBy: down(price), Limit: 1, Within: exprs(kind)}, "ink 7; pad 1; pen 3"},
		{"a condition on groups", query.Query{Select: query.Outputs(name), Having: exprs(query.Call(query.Greater, orders, query.Number(1)))}, "Ann"},
		{"a query over another", query.Query{Over: &perPerson, Select: query.Outputs(query.Call(query.Max, query.Col("", "n")))}, "2"},
		{"a running total and a share", query.Query{Select: query.Outputs(month, query.Call(query.Running, orders, month), query.Call(query.Divide, orders, query.Call(query.Total, orders)))},
			"2024-01-01 1 0.25; 2024-02-01 2 0.25; 2024-04-01 4 0.5"},
		{"no previous value across a gap", query.Query{Select: query.Outputs(month, query.Call(query.Previous, sum(fee), month))}, "2024-01-01 -; 2024-02-01 10.5; 2024-04-01 -"},
		{"a week from Sunday", query.Query{Select: query.Outputs(query.Call(query.Min, query.Dated(query.Truncate, query.Week, day, query.Number(6))))}, "2024-01-07"},
		{"a median between decimals", query.Query{Select: query.Outputs(query.Call(query.Median, fee))}, "7.25"},
		{"division by zero", query.Query{Select: query.Outputs(query.Call(query.Divide, sum(fee), query.Number(0)))}, "-"},
		{"brackets", query.Query{Select: query.Outputs(query.Call(query.Subtract, sum(price), query.Call(query.Subtract, query.Number(3), query.Number(-1))))}, "9"},
		{"text stays text", query.Query{Select: query.Outputs(name), Where: exprs(query.Call(query.In, name, query.String("O'Neil"), query.String("{0}') OR 1=1 --\n")))}, "O'Neil"},
		{"an output named as a column", query.Query{Select: []query.Output{{Expr: kind}, {Expr: sum(price), Name: "price"}}, OrderBy: down(query.Call(query.Min, price))}, "ink 7; pen 5; pad 1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := s.run(t, c.query); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			stored, err := json.Marshal(c.query)
			check(t, err)
			var restored query.Query
			if check(t, json.Unmarshal(stored, &restored)); !reflect.DeepEqual(restored, c.query) {
				t.Errorf("the query changed on its way through %s", stored)
			}
		})
	}
}

func failsWith[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func TestCompileRefuses(t *testing.T) {
	s := openShop(t)
	invalid := failsWith[*query.InvalidError]
	for name, c := range map[string]struct {
		outputs []query.Expr
		fails   func(error) bool
	}{
		"an unknown column":              {exprs(query.Col("people", "age")), failsWith[*catalog.NotFoundError]},
		"a relation that is not usable":  {exprs(query.Col("notes", "note"), town), failsWith[*query.NoJoinError]},
		"two ways to join":               {exprs(name, town), failsWith[*query.AmbiguousJoinError]},
		"no outputs":                     {nil, invalid},
		"an aggregate of an aggregate":   {exprs(sum(sum(fee))), invalid},
		"SQL in a number":                {exprs(name, query.Lit(catalog.KindInteger, "1; DROP TABLE people")), invalid},
		"SQL in a unit":                  {exprs(query.Dated(query.Truncate, "day', x) --", day)), invalid},
		"an operator with too few parts": {exprs(name, query.Call(query.Not)), invalid},
	} {
		if _, err := query.Compile(query.Query{Select: query.Outputs(c.outputs...)}, s.cat, query.DuckDB); !c.fails(err) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestCompileReportsWhatItReads(t *testing.T) {
	s := openShop(t)
	s.cat.Table("items").Column("kind").FormerNames = []string{"sort"}
	q := query.Query{Select: query.Outputs(sum(fee)), Where: exprs(is(query.Col("ITEMS", "sort"), "pen"))}
	compiled, err := query.Compile(q, s.cat, query.DuckDB)
	check(t, err)
	if want := []string{"order", "lines", "items"}; !slices.Equal(compiled.Tables, want) {
		t.Errorf("tables %v, want %v", compiled.Tables, want)
	}
	if want := []string{"order.ship fee", "items.kind"}; !slices.Equal(compiled.Columns, want) {
		t.Errorf("columns %v, want %v", compiled.Columns, want)
	}
	if want := s.cat.Relations[4:6]; !slices.Equal(compiled.Relations, want) {
		t.Errorf("relations %v, want %v", compiled.Relations, want)
	}
}

func TestNames(t *testing.T) {
	q := query.Query{Select: query.Outputs(name, town, sum(price), sum(price), query.CountRows("order"), query.Dated(query.Part, query.Year, day))}
	if got, want := query.Names(q), []string{"people_name", "towns_name", "total_price", "total_price_2", "order_count", "year"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRead(t *testing.T) {
	s := openShop(t)
	bound := func(op query.Op, date string) query.Expr {
		return query.Call(op, day, query.Lit(catalog.KindDate, date))
	}
	revenue := sum(query.Call(query.Multiply, quantity, price))
	revenue.Label = "revenue"
	month := query.Dated(query.Truncate, query.Month, day)
	for want, q := range map[string]query.Query{
		"total ship fee of order, by name of people, where day is from 2024-01-01 to 2024-03-31": {
			Select: query.Outputs(name, sum(fee)), Where: exprs(bound(query.GreaterOrEqual, "2024-01-01"), bound(query.Less, "2024-04-01")),
		},
		"revenue (sum of each row's quantity × price of items) of lines, by kind of items, keeping the 3 with the highest revenue (and any ties)": {
			Select: query.Outputs(kind, revenue), OrderBy: down(revenue), Limit: 3, Ties: true,
		},
		"day of order, where day is earliest day for its person": {
			Select: query.Outputs(day), Where: exprs(query.Call(query.Equal, day, query.PerKey(query.Call(query.Min, day), exprs(query.Col("order", "person"))))),
		},
		"what is in (kind of items) but not in (tag of tags)": query.Combine(query.Except, query.Query{Select: query.Outputs(kind)}, query.Query{Select: query.Outputs(tag)}),
		"moving average of total ship fee over 3 months and total ship fee 1 year before of order, by month of day, with a row even where there is nothing": {
			Select: query.Outputs(month, query.Expr{Op: query.MovingAverage, N: 3, Args: exprs(sum(fee), month)}, query.Expr{Op: query.Previous, Unit: query.Year, Args: exprs(sum(fee), month)}),
			Fill:   &query.Fill{},
		},
		"name of people, where it has no row in lines (where kind of items is 'pen')": {
			Select: query.Outputs(name), Where: exprs(query.Call(query.Not, query.Some("lines", is(kind, "pen")))),
		},
	} {
		if got := query.Read(q, s.cat); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
