package expression_test

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/query/expression"
	"flyquery/pkg/internal/workspace/workspacetest"
)

func shop() *catalog.Catalog {
	table := func(name string, columns ...string) catalog.Table {
		t := catalog.Table{Name: name}
		for _, column := range columns {
			t.Columns = append(t.Columns, catalog.Column{Name: column, Header: strings.ReplaceAll(column, "_", " "), Kind: catalog.KindInteger})
		}
		return t
	}
	return &catalog.Catalog{
		Tables:  []catalog.Table{table("lines", "unit_price", "qty", "order", "sales", "date"), table("products", "id", "unit_price")},
		Metrics: []catalog.Metric{{Name: "sales", Expression: "sum(lines.sales)"}, {Name: "loop", Expression: "1 + loop"}},
	}
}

var aggregates = []string{
	"sum(n * 2 + x) - 1 - 2",
	"sum(n - (x - 1)) / 4 * -2",
	"count(*) + count(1) + count(x) + count(DISTINCT s)",
	"sum(n) FILTER (WHERE s = 'it''s' OR n > 2 AND NOT x IS NULL)",
	"count(*) FILTER (WHERE n NOT IN (1, 2) AND n NOT BETWEEN 4 AND 5)",
	"count_if(s ILIKE 'A%') + count_if(s NOT LIKE '%s')",
	"sum(CASE WHEN n < 2 THEN 10 WHEN n < 4 THEN .5 END)",
	"sum(CASE s WHEN 'Ab' THEN 1 ELSE 1e2 END)",
	"count_if((x > 2) IS NOT TRUE) + 10 * count_if((x > 2) IS FALSE)",
	"round(avg(coalesce(x, 0)), 1) + max(abs(-n)) + median(n) + quantile_cont(n, 0.25)",
	"sum(n % 2 + floor(x) + power(n, 2) + if(n > 1, 1, 0))",
	"sum(CAST(x / 3 AS DECIMAL(10, 1))) + sum(n::DOUBLE)",
	"max(length(upper(s) || '-')) + sum(length(concat(s, x)))",
	"sum(year(d) + extract(month FROM d) + date_part('day', d))",
	"sum(d - DATE '2024-01-01') + sum(date_diff('month', DATE '2023-01-01', d))",
	"count_if(d + INTERVAL 1 MONTH > DATE '2024-03-10') + 10 * count_if(d - 30 < '2024-01-15')",
	"count_if(d < current_date - INTERVAL '90 days') /* old */ -- ones",
	"count(DISTINCT date_trunc('quarter', d))",
}

func TestExpressionsMeanWhatTheEngineMeans(t *testing.T) {
	w := workspacetest.New(t, workspacetest.Table{Name: "t", Query: `FROM (VALUES
		(1, 1.5, 'Ab', DATE '2024-01-31'), (2, NULL, 'it''s', DATE '2024-02-29'), (3, 4.0, 'ab', DATE '2024-07-04'), (6, 2.5, NULL, NULL)) v(n, x, s, d)`})
	cat, err := w.Catalog(t.Context())
	must(t, err)
	e, err := w.Engine(cat, nil)
	must(t, err)
	session, err := e.Open(t.Context(), cat.Tables)
	must(t, err)
	defer session.Close()
	value := func(sql string) string {
		result, err := session.Run(t.Context(), sql, 1)
		must(t, err)
		n, err := strconv.ParseFloat(result.Rows[0][0].Text, 64)
		must(t, err)
		return fmt.Sprintf("%.6f", n)
	}
	for _, text := range aggregates {
		qualified, err := expression.Qualify(text, cat, "")
		must(t, err)
		parsed, err := expression.Parse(qualified, cat)
		must(t, err)
		compiled, err := query.Compile(query.Query{Select: query.Outputs(parsed)}, cat, query.DuckDB)
		must(t, err)
		if got, want := value(compiled.SQL), value("SELECT "+text+"\nFROM t"); got != want {
			t.Errorf("%s gives %s, but its translation gives %s:\n%s", text, want, got, compiled.SQL)
		}
	}
}

func TestQualify(t *testing.T) {
	for _, c := range []struct{ text, table, want string }{
		{"SUM( unit_price*qty )", "", "SUM( lines.unit_price*lines.qty )"},
		{`avg("Unit Price")`, "products", "avg(products.unit_price)"},
		{`count(DISTINCT "order")`, "", `count(DISTINCT lines."order")`},
		{"sum(qty) / count(*)", "", "sum(lines.qty) / count(lines.*)"},
		{"sales / sum(sales)", "", "sales / sum(lines.sales)"},
	} {
		if got, err := expression.Qualify(c.text, shop(), c.table); got != c.want || err != nil {
			t.Errorf("Qualify(%s) = %s, %v; want %s", c.text, got, err, c.want)
		}
	}
}

var faults = map[string]string{
	"":                               "character 1: expected a column",
	"sum(qty":                        `character 8: expected ")"`,
	"sum(qty) extra":                 "character 10: expected an operator",
	"sum(é + qtty)":                  `character 5: unknown column "é"`,
	"sum(unit_price)":                "lines.unit_price or products.unit_price",
	"count(*)":                       "lines.* or products.*",
	"sum(nowhere.qty)":               `unknown table "nowhere"`,
	`count_if(qty = "big")`:          "single quotes",
	"count_if(qty = 'big)":           "never closed",
	"(SELECT 1)":                     "subqueries",
	"sum(qty) OVER ()":               "window functions",
	"sum(qty); DROP TABLE lines":     "expected an operator",
	"read_csv('x')":                  `unknown function "read_csv"`,
	"round()":                        "expected a column",
	"sum(qty, 2)":                    "does not take 2 arguments",
	"sum(max(qty))":                  "cannot hold another",
	"loop":                           "defined by itself",
	"INTERVAL 1 DAY":                 "can only follow a date",
	"DATE '2024-02-30'":              "is not a date",
	strings.Repeat("(", 100) + "1":   "nests more than",
	strings.Repeat("1+", 5000) + "1": "words and symbols",
	strings.Repeat("(", 40) + "qty" + strings.Repeat(" BETWEEN 1 AND 2)", 40): "when written out",
}

func TestFaultsAreNamedAndPlaced(t *testing.T) {
	for text, want := range faults {
		_, err := expression.Parse(text, shop())
		if _, typed := errors.AsType[*expression.Error](err); !typed || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%.40s) = %v, want an error with %q", text, err, want)
		}
	}
}

func TestRename(t *testing.T) {
	renames := map[string]string{"unit_price": "list_price", "qty": "group", "date": "day_sold"}
	for source, want := range map[string]string{
		"sum(lines.qty * products.unit_price)":                                           `sum(lines."group" * products.unit_price)`,
		"SELECT sum(qty) AS qty, 'qty' FROM lines ORDER BY qty":                          `SELECT sum("group") AS "group", 'qty' FROM lines ORDER BY "group"`,
		"SELECT l.unit_price, p.unit_price FROM lines AS l JOIN products p ON true":      "SELECT l.list_price, p.unit_price FROM lines AS l JOIN products p ON true",
		"qty / sum(lines.qty)":                                                           `qty / sum(lines."group")`,
		"SELECT unit_price FROM products":                                                "SELECT unit_price FROM products",
		"SELECT 1 FROM lines WHERE lines.date > DATE '2024-01-01'":                       "SELECT 1 FROM lines WHERE lines.day_sold > DATE '2024-01-01'",
		"SELECT unit_price * 2 AS list_price FROM lines ORDER BY list_price, unit_price": "SELECT unit_price * 2 AS list_price FROM lines ORDER BY list_price, unit_price",
	} {
		if got := expression.Rename(source, shop(), "lines", renames); got != want {
			t.Errorf("Rename(%s)\n got %s\nwant %s", source, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range aggregates {
		f.Add(strings.NewReplacer("(n", "(qty", " x", " sales", "(d", "(lines.date", "(s", "(id").Replace(text))
	}
	for text := range faults {
		f.Add(text[:min(len(text), 200)])
	}
	cat := shop()
	f.Fuzz(func(t *testing.T, text string) {
		expression.Rename(text, cat, "lines", map[string]string{"qty": "n"})
		parsed, err := expression.Parse(text, cat)
		if err != nil {
			return
		}
		qualified, err := expression.Qualify(text, cat, "")
		must(t, err)
		if again, err := expression.Parse(qualified, cat); err != nil || !again.Same(parsed) {
			t.Fatalf("%q changed its meaning as %q: %v", text, qualified, err)
		}
		_, _ = query.Compile(query.Query{Select: query.Outputs(parsed)}, cat, query.DuckDB) // it may refuse, but not panic
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
