package audit_test

import (
	"slices"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/audit"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/query/querytest"
	"flyquery/pkg/internal/workspace/workspacetest"
)

func described(t *testing.T) *catalog.Catalog {
	t.Helper()
	var tables []workspacetest.Table
	for _, table := range querytest.Tables {
		tables = append(tables, workspacetest.Table{Name: table.Name, Query: table.SQL})
	}
	cat, err := workspacetest.New(t, tables...).Catalog(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	querytest.Describe(cat)
	cat.Table("sales").Column("sold").Profile = catalog.Profile{Min: "2023-01-01", Max: "2024-02-04", Distinct: 380}
	cat.Table("sales").Column("id").Profile.Unique = true
	cat.Table("tanks").Column("taken").Profile = catalog.Profile{Min: "2024-01-01", Max: "2024-03-12", Distinct: 72}
	cat.Table("ledger").Column("posted").Profile = catalog.Profile{Min: "2024-01-31", Max: "2024-12-31", Distinct: 12}
	cat.Table("stores").Column("store").Profile.Nulls = 2
	return cat
}

// cases holds, by the code of its finding, SQL that draws it. That under "" draws none.
var cases = map[string][]string{
	"not_additive": {
		"SELECT sum(litres) FROM tanks",
		"SELECT `tank`, SUM(t.`litres`) FROM `tanks` t GROUP BY 1",
		"SELECT date_trunc('month', taken) AS m, sum(litres) FROM tanks GROUP BY m",
		"SELECT sum(balance) FROM ledger WHERE year(posted) = 2024",
		"WITH open AS (SELECT *, litres * 2 AS pints FROM tanks WHERE state = 'open') SELECT round(sum(pints)) FROM open",
		"SELECT 1 UNION ALL SELECT (SELECT sum(coalesce(litres, 0)) FROM tanks)",
		"SELECT channel, avg(ctr) FROM ads GROUP BY ALL",
		"SELECT sum(lat) FROM ads",
		"SELECT avg(fee) FROM lines",
		"SELECT ref, sum(fee) FROM lines GROUP BY ref",
	},
	"total_rows": {
		"SELECT sum(takings) FROM stores",
		"SELECT count(*) FROM stores WHERE takings > 5",
		"SELECT store, takings FROM stores ORDER BY 2 DESC LIMIT 1",
		"SELECT region, sum(takings) AS t FROM stores GROUP BY 1 ORDER BY t DESC LIMIT 3",
		"SELECT avg(t) FROM (SELECT region, sum(takings) AS t FROM stores GROUP BY 1)",
	},
	"mixed_currencies": {
		"SELECT payer, sum(paid) FROM payments GROUP BY 1",
		"SELECT avg(paid) FROM payments WHERE currency IN ('USD', 'JPY')",
		"SELECT sum(t) FROM (SELECT currency, sum(paid) AS t FROM payments GROUP BY 1)",
	},
	"rows_left_out": {
		"SELECT sum(try_cast(weight AS DOUBLE)) FROM trips",
		"SELECT id FROM trips WHERE try_cast(weight AS DOUBLE) > 9",
		"SELECT town, sum(amount) FROM sales s JOIN buyers b ON b.code = s.buyer GROUP BY 1",
		"SELECT count(*) FROM sales, buyers WHERE buyer = code",
		"SELECT sum(price) FROM lines WHERE status = 'paid'",
	},
	"unequal_periods": {
		"SELECT sum(amount) FILTER (WHERE year(sold) = 2024) - sum(amount) FILTER (WHERE year(sold) = 2023) FROM sales",
		"SELECT sum(CASE WHEN strftime(sold, '%Y-%m') = '2024-02' THEN amount END) / sum(CASE WHEN strftime(sold, '%Y-%m') = '2024-01' THEN amount END) FROM sales",
		"SELECT (SELECT count(*) FROM sales WHERE sold BETWEEN '2023-01-01' AND '2023-06-30'), (SELECT count(*) FROM sales WHERE sold >= DATE '2023-07-01' AND sold < DATE '2023-09-01')",
		"WITH y AS (SELECT extract(year FROM sold) AS y, sum(amount) AS t FROM sales GROUP BY 1) SELECT y, t - lag(t) OVER (ORDER BY y) FROM y",
	},
	"": {
		"SELECT * FROM tanks",
		"SELECT avg(litres), max(litres) FROM tanks",
		"SELECT taken, sum(litres) FROM tanks GROUP BY ALL",
		"SELECT sum(litres) FROM tanks WHERE taken = (SELECT max(taken) FROM tanks)",
		"SELECT sum(litres) FROM tanks WHERE taken >= '2024-01-05' AND taken < '2024-01-06'",
		"SELECT sum(litres) FILTER (WHERE taken = '2024-01-31') FROM tanks",
		"SELECT sum(litres) FROM (SELECT * FROM tanks QUALIFY row_number() OVER (PARTITION BY tank ORDER BY taken DESC) = 1)",
		"WITH r AS (SELECT *, rank() OVER (PARTITION BY tank ORDER BY taken DESC) AS n FROM tanks) SELECT sum(litres) FROM r WHERE n = 1",
		"SELECT sum(l) FROM (SELECT arg_max(litres, taken) AS l FROM tanks GROUP BY tank)",
		"SELECT sum(litres) FROM tanks JOIN (SELECT tank, max(taken) AS taken FROM tanks GROUP BY 1) last USING (tank, taken)",
		"SELECT sum(litres) FROM tanks a WHERE NOT EXISTS (SELECT 1 FROM tanks b WHERE b.tank = a.tank AND b.taken > a.taken)",
		"SELECT sum(litres) / count(DISTINCT taken) FROM tanks",
		"SELECT sum(CASE WHEN litres > 10 THEN 1 ELSE 0 END) FROM tanks",
		"SELECT date_trunc('month', posted), sum(balance) FROM ledger GROUP BY 1",
		"WITH tanks AS (SELECT 1 AS litres) SELECT sum(litres) FROM tanks",
		"SELECT sum(ctr * views) / sum(views), max(ctr), avg(lat) FROM ads",
		"SELECT avg(fee) FROM (SELECT DISTINCT ref, fee FROM lines)",
		"SELECT sum(fee) FROM (SELECT ref, max(fee) AS fee FROM lines GROUP BY 1)",
		"SELECT sum(fee) FROM lines WHERE product = 'mug'",
		"SELECT sum(total) FROM lines WHERE status = 'paid'",
		"SELECT sum(price) FROM lines WHERE ref IN (SELECT ref FROM lines WHERE status = 'paid')",
		"SELECT sum(takings) FROM stores WHERE region NOT LIKE '%Total'",
		"SELECT sum(takings) FROM stores WHERE store IS NOT NULL",
		"SELECT region, sum(takings) FROM stores GROUP BY 1 ORDER BY 2 DESC",
		"SELECT count(store), min(takings) FROM stores",
		"SELECT currency, sum(paid) FROM payments GROUP BY 1",
		"SELECT sum(paid) FROM payments WHERE upper(currency) = 'USD'",
		"SELECT sum(paid * fx_rate), count(paid) FROM payments",
		"SELECT sum(paid * CASE currency WHEN 'JPY' THEN 0.01 ELSE 1 END) FROM payments",
		"SELECT sum(paid * r.worth) FROM payments JOIN (VALUES ('USD', 1)) r (currency, worth) ON r.currency = payments.currency",
		"SELECT weight FROM trips WHERE try_cast(weight AS DOUBLE) IS NULL",
		"SELECT sum(weight::DOUBLE) FROM trips WHERE regexp_full_match(weight, '[0-9.]+')",
		"SELECT town, sum(amount) FROM sales LEFT JOIN buyers ON code = buyer GROUP BY 1",
		"SELECT sum(amount) FROM sales JOIN buyers ON code = buyer WHERE code = 'ann'",
		"SELECT * FROM sales WHERE NOT EXISTS (SELECT 1 FROM buyers WHERE code = buyer)",
		"SELECT sum(amount) FILTER (WHERE year(sold) = 2024), sum(amount) FILTER (WHERE year(sold) = 2023) FROM sales WHERE dayofyear(sold) <= 35",
		"SELECT sum(amount) FILTER (WHERE month(sold) = 2), sum(amount) FILTER (WHERE month(sold) = 3) FROM sales WHERE year(sold) = 2023",
		"SELECT sum(amount) FILTER (WHERE sold BETWEEN '2023-01-01' AND '2023-03-31') / sum(amount) FILTER (WHERE year(sold) = 2023) FROM sales",
		"SELECT avg(amount) FILTER (WHERE year(sold) = 2024), avg(amount) FILTER (WHERE year(sold) = 2023) FROM sales",
		"SELECT lag(sum(amount)) OVER (ORDER BY date_trunc('month', sold)) FROM sales WHERE sold < '2024-01-01' GROUP BY date_trunc('month', sold)",
		"SELECT x AS x, sum(x) FROM ads, nowhere GROUP BY 1",
		"SELECT sum(litres) FROM tanks this is no SQL",
	},
}

func codes(findings []catalog.Warning) []string {
	var codes []string
	for _, f := range findings {
		codes = append(codes, f.Code)
	}
	return codes
}

func TestFindings(t *testing.T) {
	t.Parallel()
	cat := described(t)
	for want, queries := range cases {
		for _, sql := range queries {
			if findings := audit.SQL(t.Context(), sql, cat); strings.Join(codes(findings), " ") != want {
				t.Errorf("%s\ndrew %v, want %q", sql, findings, want)
			}
		}
	}
}

// An approved example may hold the compiler's own SQL, which follows the facts.
func TestCompiledSQLDrawsOnlyWhatTheCompilerWarnedOf(t *testing.T) {
	t.Parallel()
	cat := described(t)
	for _, c := range querytest.Cases() {
		for _, dialect := range []query.Dialect{query.DuckDB, query.Trino} {
			compiled, err := query.Compile(c.Query, cat, dialect)
			if err != nil {
				t.Fatal(err)
			}
			for _, f := range audit.SQL(t.Context(), compiled.SQL, cat) {
				if audit.Mendable(f) && !c.Query.Plain && !slices.Contains(codes(compiled.Warnings), f.Code) {
					t.Errorf("%s:\n%s\ndrew %v", c.Name, compiled.SQL, f)
				}
			}
		}
	}
}
