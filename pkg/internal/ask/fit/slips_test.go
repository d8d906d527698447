package fit

import (
	"strings"
	"testing"

	"flyquery/pkg/catalog"
)

func TestSlips(t *testing.T) {
	t.Parallel()
	cat := &catalog.Catalog{Tables: []catalog.Table{{Name: "loans", Columns: []catalog.Column{
		{Name: "reader_id"}, {Name: "reader"}, {Name: "branch"}, {Name: "fee"},
		{Name: "day", Profile: catalog.Profile{Min: "2022-03-01", Max: "2024-06-30"}},
	}}}}
	for _, c := range []struct{ question, sql, want string }{
		{"fees by branch", "SELECT sum(fee) FROM loans GROUP BY branch", CodeHiddenGroup},
		{"fees by branch and year", "SELECT branch, sum(fee) FROM loans GROUP BY branch, year(day)", CodeHiddenGroup},
		{"fees by year", "SELECT year(day) AS y, sum(fee) FROM loans GROUP BY y", ""},
		{"fees by reader", "SELECT reader, sum(fee) FROM loans GROUP BY reader_id, reader", ""},
		{"the best branch's fees", "SELECT sum(fee) FROM loans GROUP BY branch ORDER BY 1 DESC LIMIT 1", ""},
		{"fees of East", "SELECT sum(fee) FROM loans WHERE branch = 'East' GROUP BY branch", ""},
		{"fees in March", "SELECT sum(fee) FROM loans WHERE day BETWEEN '2019-03-01' AND '2019-03-31'", CodeInventedYear},
		{"fees", "SELECT sum(fee) FROM loans WHERE extract(year FROM day) = 2030", CodeInventedYear},
		{"fees in 2019", "SELECT sum(fee) FROM loans WHERE day >= '2019-01-01' AND day < '2020-01-01'", ""},
		{"fees in the latest year", "SELECT sum(fee) FROM loans WHERE day >= '2024-01-01' AND day < '2025-01-01'", ""},
		{"fees last month", "SELECT sum(fee) FROM loans WHERE day >= '2031-01-01'", ""},
		{"days with fees over 2k", "SELECT day FROM loans WHERE fee > 2000", ""},
	} {
		var codes []string
		for _, slip := range Slips(c.question, c.sql, cat) {
			codes = append(codes, slip.Code)
		}
		if got := strings.Join(codes, " "); got != c.want {
			t.Errorf("%q and %s: got %q, want %q", c.question, c.sql, got, c.want)
		}
	}
}
