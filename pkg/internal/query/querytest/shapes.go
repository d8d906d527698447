package querytest

import (
	"strings"
	"time"

	"flyquery/pkg/catalog"
	q "flyquery/pkg/internal/query"
)

func col(qualified string) q.Expr {
	table, column, _ := strings.Cut(qualified, ".")
	return q.Col(table, column)
}

func list(exprs ...q.Expr) []q.Expr        { return exprs }
func of(outputs ...q.Expr) q.Query         { return q.Query{Select: q.Outputs(outputs...)} }
func sum(e q.Expr) q.Expr                  { return q.Call(q.Sum, e) }
func is(e q.Expr, text string) q.Expr      { return q.Call(q.Equal, e, q.String(text)) }
func day(text string) q.Expr               { return q.Lit(catalog.KindDate, text) }
func monthOf(e q.Expr) q.Expr              { return q.Dated(q.Truncate, q.Month, e) }
func distinct(e q.Expr) q.Expr             { return q.Expr{Op: q.Count, Distinct: true, Args: list(e)} }
func descending(e q.Expr) []q.Order        { return []q.Order{{Expr: e, Descending: true}} }
func above(e q.Expr, limit float64) q.Expr { return q.Call(q.Greater, e, q.Number(limit)) }

func where(query q.Query, conditions ...q.Expr) q.Query {
	query.Where = conditions
	return query
}

func top(query q.Query, by q.Expr) q.Query {
	query.OrderBy, query.Limit = descending(by), 1
	return query
}

func filled(query q.Query) q.Query {
	query.Fill = &q.Fill{}
	return query
}

var (
	id, buyer, item = col("sales.id"), col("sales.buyer"), col("sales.item")
	sold, amount    = col("sales.sold"), col("sales.amount")
	code, town      = col("buyers.code"), col("buyers.town")
	month, year     = monthOf(sold), q.Dated(q.Part, q.Year, sold)
	revenue, sales  = sum(amount), q.CountRows("sales")
	in2023          = q.Call(q.Less, sold, day("2023-06-01"))
	fromApril       = catalog.Calendar{FiscalYearStart: shown(time.April)}
)

func lookups() []Case {
	first := q.PerKey(q.Call(q.Min, sold), list(buyer))
	cohort, active := monthOf(first), distinct(buyer)
	spend := q.PerKey(revenue, list(code))
	return []Case{
		{Name: "first orders", Query: where(of(id), q.Call(q.Equal, sold, first)), Rows: "1; 3; 6"},
		{Name: "a value of the latest row", Query: q.Query{Select: q.Outputs(buyer, q.FirstPerKey(item, descending(sold), list(buyer))), Distinct: true}, Rows: "ann pen; bo pad; zed -"},
		{Name: "an average for each entity", Query: of(q.Call(q.Average, spend)), Rows: "75"},
		{Name: "entities by their count", Query: of(q.PerKey(sales, list(code)), q.CountRows("buyers")), Rows: "0 2; 2 1; 3 1"},
		{Name: "a lookup on the many side", Query: where(of(code), q.Call(q.Equal, sold, first), above(amount, 20)), Rows: "bo"},
		{Name: "retention", Query: of(cohort, q.Dated(q.Between, q.Year, first, sold), q.Call(q.Divide, active, q.PerKey(active, list(cohort)))),
			Rows: "2023-01-01 0 1; 2023-02-01 0 1; 2023-02-01 1 1; 2024-02-01 0 1"},
		{Name: "once for each key", Query: of(q.Expr{Op: q.Average, Args: list(q.PerKey(revenue, list(buyer))), Per: list(buyer)}), Rows: "70"},
		{Name: "a join on two columns", Query: of(id, col("quotas.quota")), Rows: "1 5; 2 6; 3 7; 4 5; 5 -; 6 -"},
		{Name: "a long view", Query: of(col("census_long.year"), sum(col("census_long.people"))), Rows: "2021 31; 2022 13"},
		{Name: "a long view, joined", Query: where(of(town, sum(col("census_long.people"))), above(col("census_long.year"), 2021)), Rows: "Ayr 13; Bath -"},
		{Name: "a long view, as a filter", Query: where(of(code), above(col("census_long.people"), 10)), Rows: "ann; bo"},
		{Name: "correlation", Query: of(q.Call(q.Correlation, id, amount), q.Call(q.Correlation, id, q.Call(q.Negate, amount))), Rows: "1 -1"},
	}
}

func sets() []Case {
	bought := func(what string) q.Query { return where(of(buyer), is(item, what)) }
	mixed := q.Combine(q.Union, bought("ink"), bought("pad"))
	mixed.With = append(mixed.With, q.Operand{Op: q.Intersect, Query: bought("pad")})
	return []Case{
		{Name: "union", Query: q.Combine(q.Union, bought("pen"), bought("ink")), Rows: "ann; bo"},
		{Name: "intersection", Query: q.Combine(q.Intersect, bought("pen"), bought("ink")), Rows: "ann"},
		{Name: "difference", Query: q.Combine(q.Except, of(code), bought("ink"), top(of(buyer), amount)), Rows: "bo; cy; di"},
		{Name: "sets are combined in turn", Query: mixed, Rows: "bo"},
		{Name: "a count of a union", Query: q.Query{Over: new(q.Combine(q.UnionAll, bought("pen"), bought("ink"))), Select: q.Outputs(q.CountRows(""))}, Rows: "4"},
	}
}

func windows() []Case {
	window := func(op q.Op, n int, unit q.Unit, args ...q.Expr) q.Expr {
		return q.Expr{Op: op, N: n, Unit: unit, Args: args}
	}
	in2024 := func(time q.Expr, outputs ...q.Expr) q.Query {
		return q.Query{Select: q.Outputs(outputs...), Qualify: list(q.Call(q.GreaterOrEqual, time, day("2024-01-01")))}
	}
	week, fiscalYear := q.Dated(q.Truncate, q.Week, sold), q.Dated(q.Truncate, q.FiscalYear, sold)
	rank := q.Call(q.Rank, amount, buyer)
	return []Case{
		{Name: "a moving sum sees a gap", Query: where(of(month, window(q.MovingSum, 2, "", revenue, month)), in2023), Rows: "2023-01-01 10; 2023-02-01 60; 2023-04-01 40"},
		{Name: "a moving average of rows", Query: where(of(id, window(q.MovingAverage, 2, "", amount, sold)), in2023), Rows: "1 10; 2 15; 3 25; 4 35"},
		{Name: "two periods back, and one ahead", Query: where(of(month, window(q.Previous, 2, "", revenue, month), window(q.Previous, -1, "", revenue, month)), in2023),
			Rows: "2023-01-01 - 50; 2023-02-01 - -; 2023-04-01 50 -"},
		{Name: "the same month last year", Query: in2024(month, month, window(q.Previous, 0, q.Year, revenue, month)), Rows: "2024-01-01 10; 2024-02-01 50"},
		{Name: "the same week last year", Query: in2024(week, week, window(q.Previous, 0, q.Year, revenue, week)), Rows: "2024-01-08 10; 2024-01-29 20"},
		{Name: "the same day last year", Query: in2024(sold, sold, window(q.Previous, 0, q.Year, revenue, sold)), Rows: "2024-01-10 10; 2024-02-04 -"},
		{Name: "the year before", Query: of(year, q.Call(q.Previous, revenue, year)), Rows: "2023 -; 2024 100"},
		{Name: "a rank in each group", Query: q.Query{Select: q.Outputs(buyer, amount, rank), Qualify: list(q.Call(q.Equal, rank, q.Number(2)))}, Rows: "ann 20 2; bo 30 2"},
		{Name: "the greatest rise", Query: q.Query{Select: q.Outputs(month), OrderBy: descending(q.Call(q.Subtract, revenue, q.Call(q.Previous, revenue, month))), Limit: 1, Ties: true}, Rows: "2023-02-01"},
		{Name: "tiles", Query: of(id, window(q.Tile, 3, "", amount), q.Call(q.RankUp, amount)), Rows: "1 1 1; 2 1 2; 3 2 3; 4 2 4; 5 3 5; 6 3 6"},
		{Name: "fiscal quarters", Calendar: fromApril, Query: of(q.Dated(q.Part, q.FiscalYear, sold), q.Dated(q.Part, q.FiscalQuarter, sold), revenue), Rows: "2023 4 60; 2024 1 40; 2024 4 110"},
		{Name: "the fiscal year before", Calendar: fromApril, Query: of(fiscalYear, q.Call(q.Previous, revenue, fiscalYear)), Rows: "2022-04-01 -; 2023-04-01 60"},
		{Name: "a fiscal year named by its start", Calendar: catalog.Calendar{FiscalYearStart: shown(time.February), FiscalYearNamedByStart: shown(true)},
			Query: of(q.Dated(q.Part, q.FiscalYear, sold), revenue), Rows: "2022 10; 2023 140; 2024 60"},
		{Name: "no fiscal year is set", Query: of(q.Dated(q.Part, q.FiscalYear, sold), revenue), Rows: "2023 100; 2024 110", Assumes: "starts in January"},
		{Name: "the calendar's week", Calendar: catalog.Calendar{WeekStart: shown(time.Sunday)}, Query: of(q.Call(q.Max, week)), Rows: "2024-02-04"},
	}
}

func spines() []Case {
	none := filled(where(of(month), in2023))
	none.Having = list(q.Call(q.Equal, sales, q.Number(0)))
	longer := where(of(year, revenue), is(buyer, "ann"))
	longer.Fill = &q.Fill{From: new(day("2022-05-05")), To: new(day("2025-01-01"))}
	return []Case{
		{Name: "bins", Query: of(q.Call(q.Bin, amount, q.Number(25)), sales), Rows: "0 2; 25 2; 50 2"},
		{Name: "bins of a fraction", Query: of(q.Call(q.Bin, q.Call(q.Divide, amount, q.Number(100)), q.Number(0.1)), sales), Rows: "0.1 1; 0.2 1; 0.3 1; 0.4 1; 0.5 1; 0.6 1"},
		{Name: "empty bins", Query: filled(where(of(q.Call(q.Bin, amount, q.Number(20)), sales), is(item, "pad"))), Rows: "0 0; 20 0; 40 1; 60 0"},
		{Name: "bands sort by their edges", Query: of(q.Call(q.Band, amount, q.Number(20), q.Number(50)), sales), Rows: "under 20 1; 20 to under 50 3; 50 or more 2"},
		{Name: "an empty month is a zero", Query: filled(where(of(month, revenue, q.Call(q.Max, amount)), in2023)),
			Rows: "2023-01-01 10 10; 2023-02-01 50 30; 2023-03-01 0 -; 2023-04-01 40 40; 2023-05-01 0 -"},
		{Name: "months with no sales", Query: none, Rows: "2023-03-01; 2023-05-01"},
		{Name: "a spine for each series", Query: filled(of(buyer, year, sales)), Rows: "ann 2023 3; ann 2024 0; bo 2023 1; bo 2024 1; zed 2023 0; zed 2024 1"},
		{Name: "a spine with its ends given", Query: longer, Rows: "2022 0; 2023 70; 2024 0; 2025 0"},
		{Name: "a spine of fiscal quarters", Calendar: catalog.Calendar{FiscalYearStart: shown(time.February)},
			Query: filled(of(q.Dated(q.Part, q.FiscalYear, sold), q.Dated(q.Truncate, q.FiscalQuarter, sold), sales)),
			Rows:  "2023 2022-11-01 1; 2024 2023-02-01 3; 2024 2023-05-01 0; 2024 2023-08-01 0; 2024 2023-11-01 1; 2025 2024-02-01 1"},
		{Name: "a moving average over a spine", Query: filled(where(of(month, q.Expr{Op: q.MovingAverage, N: 2, Args: list(revenue, month)}), in2023)),
			Rows: "2023-01-01 10; 2023-02-01 30; 2023-03-01 25; 2023-04-01 20; 2023-05-01 20"},
		{Name: "a spine of more than 10,000 periods", Query: q.Query{Over: new(filled(of(q.Dated(q.Truncate, q.Minute, col("visits.seen")), q.CountRows("visits")))), Select: q.Outputs(q.CountRows(""))}, Rows: "217561"},
		{Name: "a spine of no rows", Query: filled(q.Query{Over: new(where(of(sold), above(amount, 99))), Select: q.Outputs(monthOf(q.Col("", "sold")), q.CountRows(""))}), Rows: ""},
	}
}
