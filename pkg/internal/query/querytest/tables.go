package querytest

import (
	"strings"

	"flyquery/pkg/catalog"
)

// Table is a table's name, and standard SQL that gives its rows.
type Table struct{ Name, SQL string }

func table(name, columns, rows string) Table {
	return Table{name, "SELECT * FROM (VALUES " + rows + ") AS t (" + columns + ")"}
}

// Tables are what the cases read.
var Tables = []Table{
	table("buyers", "code, town", `('ann', 'Ayr'), ('bo', 'Bath'), ('cy', 'Ayr'), ('di', NULL)`),
	table("sales", "id, buyer, item, sold, amount", `
		(1, 'ann', 'pen', DATE '2023-01-10', 10), (2, 'ann', 'ink', DATE '2023-02-05', 20), (3, 'bo', 'pen', DATE '2023-02-20', 30),
		(4, 'ann', 'pen', DATE '2023-04-02', 40), (5, 'bo', 'pad', DATE '2024-01-10', 50), (6, 'zed', NULL, DATE '2024-02-04', 60)`),
	table("tanks", "taken, tank, state, litres", `
		(DATE '2024-01-05', 'A', 'open', 10), (DATE '2024-01-31', 'A', 'open', 12), (DATE '2024-01-20', 'B', 'open', 20),
		(DATE '2024-03-10', 'A', 'shut', 7), (DATE '2024-03-11', 'B', 'open', 25), (DATE '2024-03-12', 'B', 'open', NULL)`),
	// The last days of January and February have several rows, and February's nets to nothing.
	table("ledger", "posted, moved, balance", `
		(DATE '2024-01-02', 100.0, 100.0), (DATE '2024-01-30', -30.1, 119.9), (DATE '2024-01-30', 50.0, 150.0), (DATE '2024-01-30', 5.0, 124.9),
		(DATE '2024-02-09', 40.0, 164.9), (DATE '2024-02-09', -40.0, 124.9)`),
	table("ads", "channel, views, clicks, ctr, lat", `('web', 100, 10, 10.0, 51), ('web', 900, 10, 1.111, 52), ('mail', 50, 25, 50.0, 53), ('mail', 50, NULL, NULL, 54)`),
	table("lines", "ref, status, total, fee, product, price", `
		('#1', 'paid', 50, 5, 'mug', 10), ('#1', NULL, NULL, 5, 'cap', 40), ('#2', 'void', 30, 5, 'mug', 10),
		('#2', NULL, NULL, 5, 'cap', 20), ('#3', 'paid', 20, 2, 'mug', 20)`),
	table("stores", "region, store, takings", `('North', 'Elm', 10), ('North', 'Oak', 20), ('North Total', NULL, 30), (NULL, 'Yew', 5), ('Total', NULL, 35)`),
	table("payments", "payer, currency, paid, fx_rate", `('ann', 'USD', 100, 1.0), ('bo', 'JPY', 9000, 0.01), ('bo', 'USD', 20, 1.0), ('cy', 'JPY', 1000, 0.01)`),
	table("trips", "id, mode, weight, score, starts, lasts, booked", `
		(1, 'air', '9', 4, '09:00 AM', '1:30', '05/01/2024'), (2, 'N/A', '10.5', -999, '02:00 PM', '10:15:36', '20/12/2023'),
		(3, NULL, 'see 1', 2, '11:22 AM', '0:45', 'unknown'), (4, 'sea', '100', NULL, NULL, NULL, '07/01/2024')`),
	table("visits", "id, seen", `(1, TIMESTAMP '2024-02-01 05:30:00'), (2, TIMESTAMP '2024-07-01 07:30:00'), (3, TIMESTAMP '2024-02-10 17:00:00')`),
	table("census", "buyer, y2021, y2022", `('ann', 10, 11), ('bo', 20, NULL), ('cy', 1, 2)`),
	table("quotas", "buyer, item, quota", `('ann', 'pen', 5), ('ann', 'ink', 6), ('bo', 'pen', 7)`),
}

func shown[T any](value T) catalog.Fact[T] {
	return catalog.Fact[T]{Value: value, Basis: catalog.Shown}
}

// Describe gives the catalog of Tables its relations and facts, in place of any that were detected.
func Describe(cat *catalog.Catalog) {
	for i := range cat.Tables {
		cat.Tables[i].Meaning = catalog.TableMeaning{}
		for j := range cat.Tables[i].Columns {
			cat.Tables[i].Columns[j].Meaning = catalog.ColumnMeaning{}
		}
	}
	column := func(qualified string) *catalog.Column {
		table, name, _ := strings.Cut(qualified, ".")
		return cat.Table(table).Column(name)
	}
	// Not every way of making a table profiles it.
	for name, missing := range map[string]int64{"buyers.town": 1, "sales.item": 1, "tanks.litres": 1, "ads.clicks": 1, "lines.status": 2, "lines.total": 2, "trips.mode": 1} {
		column(name).Profile.Nulls = missing
	}
	cat.Table("lines").Rows, column("lines.ref").Profile.Distinct = 5, 3
	cat.Relations = []catalog.Relation{
		{FromTable: "sales", FromColumn: "buyer", ToTable: "buyers", ToColumn: "code", Usable: true, Unmatched: shown(1.0 / 6)},
		{FromTable: "census", FromColumn: "buyer", ToTable: "buyers", ToColumn: "code", Usable: true},
		{FromTable: "sales", FromColumn: "buyer", ToTable: "quotas", ToColumn: "buyer", AlsoFrom: "item", AlsoTo: "item", Usable: true},
	}
	column("tanks.litres").Meaning.Adds = catalog.Fact[catalog.Additivity]{Value: catalog.Additivity{Rule: catalog.AddsLast, Per: []string{"tank"}}, Basis: catalog.Guessed}
	column("ledger.balance").Meaning.Adds = shown(catalog.Additivity{Rule: catalog.AddsLast, Change: "moved"})
	column("ads.ctr").Meaning.Adds = shown(catalog.Additivity{Rule: catalog.AddsRatio, Numerator: "clicks", Denominator: "views", Scale: 100})
	column("ads.lat").Meaning.Adds = shown(catalog.Additivity{Rule: catalog.AddsNever})
	column("lines.fee").Meaning.Adds = shown(catalog.Additivity{Rule: catalog.AddsOnce, Per: []string{"ref"}})
	cat.Table("lines").Meaning.Entities = shown([]catalog.Entity{{Name: "order", Key: "ref", Columns: []string{"status", "total", "fee"}}})
	cat.Table("stores").Meaning.Totals = shown([]catalog.TotalRow{{Column: "region", Label: "North Total"}, {Column: "region", Label: "Total"}})
	column("payments.paid").Meaning.Unit = shown(catalog.Unit{Kind: catalog.UnitMoney, Column: "currency"})
	column("trips.mode").Meaning.Missing = shown([]string{"N/A"})
	column("trips.score").Meaning.Missing = shown([]string{"-999"})
	column("trips.weight").Meaning.Holds = shown(catalog.Content{Form: catalog.FormNumber, Notes: 1})
	column("trips.starts").Meaning.Holds = shown(catalog.Content{Form: catalog.FormClock, Layout: "%I:%M %p"})
	column("trips.lasts").Meaning.Holds = shown(catalog.Content{Form: catalog.FormDuration})
	column("trips.booked").Meaning.Holds = shown(catalog.Content{Form: catalog.FormDate, Layout: "%d/%m/%Y", Notes: 1})
	column("visits.seen").Notation.Zoned = true
	cat.Table("census").Meaning.Periods = shown(catalog.Periods{
		Columns: []string{"y2021", "y2022"}, Labels: []string{"2021", "2022"}, Period: "year", Kind: catalog.KindInteger, Measure: "people",
	})
}
