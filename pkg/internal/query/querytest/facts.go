package querytest

import (
	"flyquery/pkg/catalog"
	q "flyquery/pkg/internal/query"
)

func plain(aggregate q.Expr) q.Expr {
	aggregate.Plain = true
	return aggregate
}

func filtered(aggregate, condition q.Expr) q.Expr {
	aggregate.Filter = &condition
	return aggregate
}

func additivity() []Case {
	litres, taken, tank := sum(col("tanks.litres")), col("tanks.taken"), col("tanks.tank")
	balance, ctr, fee, total := sum(col("ledger.balance")), col("ads.ctr"), col("lines.fee"), col("lines.total")
	return []Case{
		{Name: "a level", Query: of(litres, q.CountRows("tanks")), Rows: "32 6", Assumes: "`flyquery tables annotate tanks.litres --adds last"},
		{Name: "a level by series", Query: of(tank, litres), Rows: "A 7; B 25"},
		{Name: "a level by period", Query: filled(of(monthOf(taken), litres)), Rows: "2024-01-01 32; 2024-02-01 -; 2024-03-01 32"},
		{Name: "a level as of a day", Query: where(of(litres), q.Call(q.Less, taken, day("2024-01-25"))), Rows: "30"},
		{Name: "a level whose series changed state", Query: where(of(litres), is(col("tanks.state"), "open")), Rows: "25"},
		{Name: "a level's average is of its rows", Query: of(q.Call(q.Average, col("tanks.litres"))), Rows: "14.8"},
		{Name: "a level that only chooses rows", Query: of(sum(q.Call(q.Case, above(col("tanks.litres"), 0), q.Number(1)))), Rows: "5"},
		{Name: "a level, summed plainly", Query: of(plain(litres)), Rows: "74", Warns: q.CodeNotAdditive},
		{Name: "a running balance", Query: of(balance, sum(col("ledger.moved"))), Rows: "124.9 124.9"},
		{Name: "a running balance by month", Query: of(monthOf(col("ledger.posted")), balance), Rows: "2024-01-01 124.9; 2024-02-01 124.9"},
		{Name: "a ratio", Query: of(col("ads.channel"), q.Call(q.Average, ctr), sum(ctr)), Rows: "mail 50 50; web 2 2", Assumes: "totals of clicks and views"},
		{Name: "a ratio's highest", Query: of(q.Call(q.Max, ctr)), Rows: "50"},
		{Name: "a ratio, averaged plainly", Query: of(plain(q.Call(q.Average, ctr))), Rows: "20.37", Warns: q.CodeNotAdditive},
		{Name: "what never adds", Query: of(sum(col("ads.lat"))), Rows: "210", Warns: q.CodeNotAdditive},
		{Name: "a parent's value", Query: of(sum(fee), q.Call(q.Average, fee), sum(col("lines.price"))), Rows: "12 4 100", Assumes: "once for each ref"},
		{Name: "a parent's value by its lines", Query: of(col("lines.product"), sum(fee), sum(total)), Rows: "cap 10 80; mug 12 100"},
		{Name: "a parent's value in a line's", Query: of(sum(q.Call(q.Multiply, fee, col("lines.price")))), Rows: "440"},
		{Name: "a status on one line", Query: of(col("lines.status"), sum(col("lines.price")), sum(total), distinct(col("lines.ref"))), Rows: "paid 70 70 2; void 30 30 1"},
		{Name: "a plain query", Query: q.Query{Select: q.Outputs(sum(fee)), Plain: true}, Rows: "22"},
	}
}

func rowFacts() []Case {
	region, takings := col("stores.region"), sum(col("stores.takings"))
	payer, paid := col("payments.payer"), sum(col("payments.paid"))
	return []Case{
		{Name: "total rows", Query: of(takings, q.CountRows("stores")), Rows: "35 3", Assumes: "marks a total"},
		{Name: "the top row is no total", Query: top(of(col("stores.store")), col("stores.takings")), Rows: "Oak"},
		{Name: "a total that is asked for", Query: where(of(takings), is(region, "North Total")), Rows: "30"},
		{Name: "a name that is part of a total's", Query: where(of(takings), q.Call(q.Contains, region, q.String("north"))), Rows: "30"},
		{Name: "a total beside the rest", Query: of(filtered(takings, is(region, "Total")), takings), Rows: "35 35"},
		{Name: "currencies", Query: of(paid), Rows: "JPY 10000; USD 120", Assumes: "each currency is kept apart"},
		{Name: "the top in each currency", Query: top(of(payer, paid, q.Call(q.Divide, paid, q.Call(q.Total, paid))), paid), Rows: "bo JPY 9000 0.9; ann USD 100 0.833"},
		{Name: "currencies through a nested query", Query: q.Query{Over: new(of(payer, paid)), Select: q.Outputs(q.Call(q.Average, q.Col("", "total_paid")))}, Rows: "JPY 5000; USD 60"},
		{Name: "one currency", Query: where(of(paid), is(col("payments.currency"), "USD")), Rows: "120"},
		{Name: "converted currencies", Query: of(sum(q.Call(q.Multiply, col("payments.paid"), col("payments.fx_rate")))), Rows: "220"},
		{Name: "a count has no currency", Query: of(q.Call(q.Count, col("payments.paid"))), Rows: "4"},
		{Name: "currencies, summed plainly", Query: of(plain(paid)), Rows: "10120", Warns: q.CodeMixedCurrencies},
		{Name: "the largest in any currency", Query: top(of(payer), col("payments.paid")), Rows: "bo", Warns: q.CodeMixedCurrencies},
		{Name: "a key with no partner keeps its label", Query: of(code, revenue), Rows: "ann 70; bo 80; zed 60"},
		{Name: "rows with no partner", Query: where(of(id, buyer), q.Call(q.IsNull, code)), Rows: "6 zed"},
		{Name: "a filter that misses rows with no partner", Query: where(of(revenue), is(town, "Ayr")), Rows: "70", Warns: q.CodeRowsLeftOut},
		{Name: "not equal", Query: where(of(revenue), q.Call(q.NotEqual, item, q.String("pen"))), Rows: "130", Assumes: "keeps the rows with no item"},
		{Name: "not among", Query: where(of(revenue), q.Call(q.Not, q.Call(q.In, item, q.String("pen"), q.String("ink")))), Rows: "110"},
		{Name: "not, as in SQL", Query: where(of(revenue), plain(q.Call(q.NotEqual, item, q.String("pen")))), Rows: "70"},
	}
}

func valueFacts() []Case {
	trip, mode, weight, starts, lasts := col("trips.id"), col("trips.mode"), col("trips.weight"), col("trips.starts"), col("trips.lasts")
	booked, seen := col("trips.booked"), col("visits.seen")
	byMonth := of(monthOf(seen), q.CountRows("visits"))
	return []Case{
		{Name: "placeholders are missing", Query: where(of(trip), q.Call(q.IsNull, mode)), Rows: "2; 3"},
		{Name: "placeholders are not counted", Query: of(distinct(mode), q.Call(q.Average, col("trips.score"))), Rows: "2 3"},
		{Name: "a placeholder can be asked for", Query: where(of(trip, mode), is(mode, "N/A"), q.Call(q.Equal, col("trips.score"), q.Number(-999))), Rows: "2 N/A"},
		{Name: "numbers as text", Query: of(sum(weight), q.Call(q.Max, weight)), Rows: "119.5 100", Warns: q.CodeRowsLeftOut},
		{Name: "numbers as text, compared", Query: where(of(trip), above(weight, 9)), Rows: "2; 4", Warns: q.CodeRowsLeftOut},
		{Name: "numbers as text, listed", Query: of(weight), Rows: "9; 10.5; 100; see 1"},
		{Name: "a note can be asked for", Query: where(of(trip), is(weight, "see 1")), Rows: "3"},
		{Name: "clock times", Query: q.Query{Select: q.Outputs(starts), OrderBy: []q.Order{{Expr: starts}}}, Rows: "09:00 AM; 11:22 AM; 02:00 PM; -"},
		{Name: "clock times, compared", Query: where(of(q.Dated(q.Part, q.Hour, starts)), q.Call(q.Greater, starts, q.String("11:00"))), Rows: "11; 14"},
		{Name: "durations", Query: where(of(sum(lasts)), q.Call(q.Greater, lasts, q.String("1:00"))), Rows: "11.76", Assumes: "in hours"},
		{Name: "dates as text", Query: of(monthOf(booked), q.CountRows("trips")), Rows: "2023-12-01 1; 2024-01-01 2; - 1", Warns: q.CodeRowsLeftOut},
		{Name: "no time zone", Query: byMonth, Rows: "2024-02-01 2; 2024-07-01 1"},
		{Name: "a named time zone", Calendar: catalog.Calendar{TimeZone: shown("America/Los_Angeles")}, Query: byMonth, Rows: "2024-01-01 1; 2024-02-01 1; 2024-07-01 1", Assumes: "America/Los_Angeles"},
		{Name: "an offset", Calendar: catalog.Calendar{TimeZone: shown("-08:00")}, Query: byMonth, Rows: "2024-01-01 1; 2024-02-01 1; 2024-06-01 1"},
		{Name: "today in a time zone", Calendar: catalog.Calendar{TimeZone: shown("+05:30")}, Query: where(of(q.CountRows("visits")), q.Call(q.Less, seen, q.Call(q.Today))), Rows: "3"},
	}
}
