package explain

import (
	"strings"
	"testing"

	"flyquery/pkg/catalog"
)

// result reads "name:kind,..." and rows of "a|b". An empty cell is NULL.
func result(header string, rows ...string) catalog.Result {
	var r catalog.Result
	for column := range strings.SplitSeq(header, ",") {
		name, kind, _ := strings.Cut(column, ":")
		r.Columns = append(r.Columns, catalog.Field{Name: name, Kind: catalog.Kind(kind)})
	}
	for _, cells := range rows {
		var row catalog.Row
		for i, text := range strings.Split(cells, "|") {
			if row = append(row, catalog.Value{}); text != "" {
				row[i] = catalog.Value{Kind: r.Columns[i].Kind, Text: text}
			}
		}
		r.Rows = append(r.Rows, row)
	}
	return r
}

var sales = result("region:text,net_sales:decimal", "North|1200500.50", "South|300000.00", "Area 51|499499.50")

func TestPlainSummariesAndHints(t *testing.T) {
	cut := sales
	cut.Truncated = true
	for _, c := range []struct {
		result  catalog.Result
		summary string
		hint    catalog.ChartHint
	}{
		{result("n:integer"), "No rows match.", catalog.ChartNone},
		{result("answer:boolean,matches:integer", "false|0"), "No.", catalog.ChartTable},
		{result("count_star():integer", "12345678901234567890"), "The count is 12,345,678,901,234,567,890.", catalog.ChartNone},
		{result("avg(t.unit_price):float", "1234.5678"), "The average unit price is 1,234.57.", catalog.ChartNone},
		{result("total:integer", ""), "No row that matches has a value for total.", catalog.ChartNone},
		{result("order_id:integer,name:text", "10432|Ada"), "Order id 10432 and name Ada.", catalog.ChartTable},
		{result("name:text", "a", "b", "c", "d", "e", "f", "g"), "7 rows: a, b, c, d, e and 2 more.", catalog.ChartTable},
		{sales, "Of these 3, net sales are highest for North (1,200,500.50) and lowest for South (300,000.00).", catalog.ChartBar},
		{cut, "The result goes on past the 3 rows fetched. The first has region North and net sales 1,200,500.50.", catalog.ChartBar},
		{result("year:integer,n:integer", "2023|5", "2024|9", "2025|5"), "Of these 3, the n is highest in 2024 (9) and lowest in 2023 and 2025 (5).", catalog.ChartLine},
		{result("month:text,n:float", "2024-01|nan", "2024-02|"), "Of 2 rows, the first has month 2024-01 and n nan.", catalog.ChartLine},
	} {
		if summary, hint := Plain(c.result), Hint(c.result); summary != c.summary || hint != c.hint {
			t.Errorf("got %q, %s; want %q, %s", summary, hint, c.summary, c.hint)
		}
	}
}

func TestSummariesReadAsEnglish(t *testing.T) {
	share := result("share:float", "0.1234")
	share.Columns[0].Unit.Kind = catalog.UnitFraction
	for want, r := range map[string]catalog.Result{
		"Shipments come to 7,030.":       result("shipments:integer", "7030"),
		"There are 640 orders.":          result("number_of_orders:integer", "640"),
		"The number of orders is 1.":     result("number_of_orders:integer", "1"),
		"The status is open.":            result("status:text", "open"),
		"The share is 12.34%.":           share,
		"No.":                            result("any_late:boolean", "false"),
		"For Poetry, there are 4 books.": result("genre:text,number_of_books:integer", "Poetry|4"),
		"In Q3 2025, the revenue is 12.": result("quarter:date,revenue:integer", "2025-07-01|12"),
		"Of these 2, the revenue is highest in December 2025 (2,079.76) and lowest in May 2025 (3.10).": result("month:date,revenue:decimal", "2025-05-01|3.10", "2025-12-01|2079.76"),
		"Of these 2, sales are highest on 1 May 2025 (3) and lowest for rows with no day (2).":          result("day:date,sales:integer", "2025-05-01|3", "|2"),
		"Of these 2, sales are highest for North in 2024 (3) and lowest for South in 2025 (2).":         result("region:text,year:integer,sales:integer", "North|2024|3", "South|2025|2"),
		"Of these 2, sales are 3 for each.": result("region:text,sales:integer", "North|3", "South|3"),
	} {
		if got := Plain(r); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAHintThatContradictsTheShapeIsATable(t *testing.T) {
	losses := result("region:text,profit:integer", "North|5", "South|-2")
	if Checked(catalog.ChartPie, sales) != catalog.ChartPie || Checked(catalog.ChartLine, sales) != catalog.ChartTable || Checked(catalog.ChartPie, losses) != catalog.ChartTable {
		t.Error("a pie needs parts of a whole, and a line needs time")
	}
}

func TestNumbersMustFollowFromTheResult(t *testing.T) {
	for summary, want := range map[string]string{
		"North sold $1,200,500.50 in 2024, or 1.2 million.":   "",
		"The three regions sold 2M in all, and North 60%.":    "",
		"North is 900,500.5 ahead of South, or 300% more.":    "",
		"Area 51 sold about 500,000.":                         "",
		"Area 51 sold 500,000.":                               "500,000",
		"North sold 1.3 million.":                             "1.3 million",
		"North sold 1,200,500.50, up 12% on the year before.": "12%",
		"There are five regions.":                             "five",
		"North has 60 stores.":                                "60",
		"Sales in 2023 were flat.":                            "2023",
	} {
		if got, _ := Unsupported(summary, "sales by region in 2024", sales); got != want {
			t.Errorf("%q: got %q, want %q", summary, got, want)
		}
	}
	cut := sales
	cut.Truncated = true
	if _, found := Unsupported("They sold 2,000,000.", "", cut); !found {
		t.Error("the total of a cut result was accepted")
	}
}

var library = &catalog.Catalog{Tables: []catalog.Table{
	{Name: "books", Columns: []catalog.Column{{Name: "author_id", Kind: catalog.KindInteger}, {Name: "price", Kind: catalog.KindDecimal}}},
	{Name: "authors", Columns: []catalog.Column{{Name: "id", Kind: catalog.KindInteger}, {Name: "name", Kind: catalog.KindText}}},
}}

const joined = "SELECT a.name, avg(price) AS p FROM authors a LEFT JOIN books b ON a.id = b.author_id WHERE price > 5 GROUP BY 1 ORDER BY p DESC LIMIT 3"

func TestAReadingSaysAllOfAQueryOrNothing(t *testing.T) {
	reading := Reading(joined, library)
	for _, part := range []string{"average price", "authors with any books", "5", "by name", "descending", "the first 3"} {
		if !strings.Contains(reading, part) {
			t.Errorf("%q lacks %q", reading, part)
		}
	}
	for _, sql := range []string{
		"SELECT name FROM authors WHERE id IN (SELECT author_id FROM books)",
		"SELECT name FROM authors JOIN books ON id = author_id AND price > 5",
		"SELECT name FROM authors LIMIT 1 OFFSET 2",
		"SELECT rank() OVER (ORDER BY id) FROM authors",
	} {
		if reading := Reading(sql, library); reading != "" {
			t.Errorf("%s was read as %q", sql, reading)
		}
	}
}

func FuzzWords(f *testing.F) {
	f.Add(joined)
	f.Add("about $1,200.50k, or twelve per cent")
	f.Fuzz(func(t *testing.T, s string) {
		Reading(s, library)
		if number, found := Unsupported(s, s, sales); found {
			t.Errorf("%q is in the question %q", number, s)
		}
	})
}
