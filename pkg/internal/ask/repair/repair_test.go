package repair

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/workspace/workspacetest"
)

func shop(t testing.TB) (Repairer, engine.Session) {
	t.Helper()
	space := workspacetest.New(t,
		workspacetest.Table{Name: "customers", Query: `FROM (VALUES (1, 'Zoë', 'Köln ', 'C++', 'gold'), (2, 'O''Brien', 'Cork', 'C', 'Gold'),
			(3, 'Ada', 'Cork', 'Go', 'tin'), (4, 'Ada', 'Oslo', 'Go', 'tin')) v(id, name, city, language, tier)`},
		workspacetest.Table{Name: "orders", Query: `FROM (VALUES (10, 1, DATE '2024-01-31', 16777217, 'paid', 'a', '7'), (11, 1, DATE '2024-03-01', 30, 'open', 'a', 'n/a'),
			(12, 2, DATE '2023-12-25', 5, 'paid', 'b', '12')) v(id, customer_id, order_date, total_eur, status, "group", boxes)`},
		workspacetest.Table{Name: "lines", Query: `FROM (VALUES (10, 'pen', 2), (10, 'ink', 1), (12, 'pen', 9)) v(order_id, product, quantity)`},
		workspacetest.Table{Name: "show", Query: `FROM (VALUES (100), (300)) v(visitors)`},
	)
	cat, err := space.Update(t.Context(), func(c *catalog.Catalog) error {
		c.Table("orders").Column("total_eur").Header = "Total (€)"
		c.Relations = []catalog.Relation{
			{FromTable: "orders", FromColumn: "customer_id", ToTable: "customers", ToColumn: "id", Status: catalog.RelationApproved},
			{FromTable: "lines", FromColumn: "order_id", ToTable: "orders", ToColumn: "id", Status: catalog.RelationApproved},
		}
		return nil
	})
	must(t, err)
	e, err := space.Engine(cat, nil)
	must(t, err)
	session, err := e.Open(t.Context(), cat.Tables)
	must(t, err)
	t.Cleanup(func() { must(t, session.Close()) })
	return Repairer{Catalog: cat, Index: space.Values(cat.Tables), Dialect: query.DuckDB, Today: "2024-03-15", MaxMends: 16}, session
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// rows writes a result as its sorted rows.
func rows(result catalog.Result) string {
	var lines []string
	for _, row := range result.Rows {
		var cells []string
		for _, v := range row {
			cells = append(cells, v.Text)
		}
		lines = append(lines, strings.Join(cells, ","))
	}
	slices.Sort(lines)
	return strings.Join(lines, " ")
}

var mendCases = []struct{ sql, rows, reason string }{
	{"SELECT count(*) FROM orders; This counts the orders.", "3", "text after"},
	{"SELECT count(*) FROM orders\n\nThis query's result is a count", "3", "text after"},
	{"SELECT count(*) FROM orders\n```\nDone", "3", "text after"},
	{"SELECT [name] FROM customers WHERE id = 3", "Ada", "square brackets"},
	{"SELECT max([Total (€)]) FROM orders", "16777217", "header"},
	{`SELECT id FROM customers WHERE name = 'O\'Brien'`, "2", "MySQL"},
	{"SELECT id FROM customers ORDER BY id LIMIT 1, 2", "2 3", "OFFSET 1 LIMIT 2"},
	{"SELECT TOP 1 id FROM customers ORDER BY id DESC", "4", "TOP"},
	{"SELECT avg(visitors) FROM show", "200.0", "reserved"},
	{"SELECT group, count(*) FROM orders GROUP BY group ORDER BY group", "a,2 b,1", "reserved"},
	{"SELECT count(*) FROM customers c JOIN orders o JOIN lines l ON c.id = o.customer_id AND o.id = l.order_id", "3", "CROSS JOIN"},

	{`SELECT id FROM customers WHERE city = "Cork" AND name IN ("Ada", "Zoë") AND name LIKE "A%"`, "3", "double quotes"},
	{`SELECT id FROM customers WHERE "Oslo" = "city"`, "4", "double quotes"},
	{`SELECT id FROM customers WHERE lower(city) = "oslo"`, "4", "double quotes"},
	{`SELECT /* é */ 'ü', "Total (€)" FROM orders WHERE id = 12`, "ü,5", "header"},
	{"SELECT id FROM customers WHERE city = 'koln'", "1", "'Köln '"},
	{"SELECT id FROM customers WHERE name NOT IN ('ADA', 'zoe')", "2", "spelt"},
	{"SELECT id FROM customers WHERE city LIKE '%cork%'", "2 3", "any case"},

	{"SELECT c.name, count(*) FROM customers c JOIN orders o ON c.id = o.customer_id GROUP BY c.id", "O'Brien,1 Zoë,2", "GROUP BY"},
	{"SELECT c.name FROM customers c JOIN orders o ON c.id = o.customer_id GROUP BY o.customer_id ORDER BY count(*) DESC LIMIT 1", "Zoë", "GROUP BY"},
	{"SELECT name AS n, language FROM customers GROUP BY n", "Ada,Go O'Brien,C Zoë,C++", "GROUP BY"},
	{"WITH c AS (SELECT * FROM customers) SELECT name, language FROM c GROUP BY 1", "Ada,Go O'Brien,C Zoë,C++", "GROUP BY"},
	{"SELECT status, min(total_eur) FROM orders", "paid,5", "as SQLite does"},
	{"SELECT name, count(*) FROM customers WHERE id > 2", "Ada,2", "all agree"},

	{"SELECT date_format(order_date, '%M %e, %Y') FROM orders WHERE id = 11", "March 1, 2024", "strftime"},
	{"SELECT datediff(order_date, '2024-01-01') FROM orders WHERE id = 10", "30", "date_diff"},
	{"SELECT timestampdiff(MONTH, '2024-01-20', order_date) FROM orders WHERE id = 11", "1", "date_sub"},
	{"SELECT julianday(order_date) FROM orders WHERE id = 12", "2460303.5", "epoch"},
	{"SELECT id FROM orders WHERE order_date >= date('now', 'start of month', '-1 month')", "11", "2024-03-15"},
	{"SELECT id FROM orders WHERE order_date > date_sub(curdate(), INTERVAL 20 DAY)", "11", "current_date"},
	{"SELECT strftime('%Y', 'now') - strftime('%Y', order_date) FROM orders WHERE id = 12", "1", "strftime"},
	{"SELECT group_concat(product ORDER BY product SEPARATOR '+') FROM lines WHERE order_id = 10", "ink+pen", "string_agg"},
	{"SELECT iif(quantity > 5, 'many', 'few'), max(quantity - 5, 0) FROM lines WHERE product = 'pen'", "few,0 many,4", "greatest"},
	{"SELECT CAST(total_eur AS REAL) FROM orders WHERE id = 10", "16777217.0", "DOUBLE"},
	{"SELECT id FROM orders WHERE boxes > 8", "12", "as numbers"},
	{"SELECT id FROM orders WHERE boxes = 7", "10", "as numbers"},
	{"SELECT substr(order_date, 1, 4) FROM orders WHERE order_date LIKE '%-12-%'", "2023", "as text"},

	{"SELECT count(*) FROM customer WHERE customer.id > 1", "3", "the table customers"},
	{"SELECT customer_name FROM customers WHERE customer_id = 3", "Ada", "customers.name"},
	{"SELECT min(total) FROM orders", "5", "orders.total_eur"},
	{"SELECT DISTINCT o.city FROM orders o JOIN customers c ON o.customer_id = c.id WHERE o.id = 12", "Cork", "which has it"},
	{"SELECT customers.name FROM customers c WHERE c.id = 3", "Ada", "its name in the query"},
	{"SELECT id FROM orders WHERE city = 'Cork'", "12", "joined customers"},
	{"SELECT product FROM lines WHERE city = 'Cork'", "pen", "joined customers"},
	{"SELECT sum(quantity) FROM customers", "12", "in place of"},
	{"SELECT id FROM orders WHERE customer_id = 'O''Brien'", "12", "which holds it"},
	{"SELECT count(order_id) FROM lines a JOIN lines b ON a.order_id = b.order_id", "5", "makes equal"},
	{"SELECT c.name FROM customers c JOIN orders o ON c.id = o.id WHERE o.id = 12", "O'Brien", "known relations"},
	{"SELECT c.name FROM customers c JOIN lines l ON c.id = l.customer_id WHERE l.quantity = 9", "O'Brien", "known relations"},
	{"SELECT id FROM orders WHERE id NOT IN (SELECT id FROM lines)", "11", "lines.order_id"},
}

func TestMendsKeepTheMeaningAndAreSaid(t *testing.T) {
	repairer, session := shop(t)
	for _, c := range mendCases {
		rescued, err := repairer.Repair(t.Context(), session, c.sql)
		if err != nil {
			t.Errorf("%s\nbecame %s\nand failed: %v", c.sql, rescued.SQL, err)
			continue
		}
		result, err := session.Run(t.Context(), rescued.SQL, 0)
		if got := rows(result); err != nil || got != c.rows {
			t.Errorf("%s\nbecame %s\nand gave %q, %v; want %q", c.sql, rescued.SQL, got, err, c.rows)
		}
		if !slices.ContainsFunc(rescued.Repairs, func(r catalog.Repair) bool { return strings.Contains(r.Reason, c.reason) }) {
			t.Errorf("%s: no reason has %q: %+v", c.sql, c.reason, rescued.Repairs)
		}
	}
}

func TestSoundQueriesAreLeftAlone(t *testing.T) {
	repairer, session := shop(t)
	for _, sql := range []string{
		`SELECT "name" FROM customers WHERE "name" <> "city" -- it's fine`,
		"SELECT id FROM customers WHERE name = 'Ada' AND city LIKE 'Co%'",
		"SELECT max(quantity, 2), list(product)[1], [1, 2] FROM lines",
		"SELECT strftime(order_date, '%Y'), date_sub('day', order_date, DATE '2025-01-01'), datediff('day', order_date, order_date) FROM orders",
		"SELECT 'a; LIMIT 1, 2 `x` current_date'",
		"SELECT a.id FROM customers a JOIN customers b ON a.city = b.city AND a.id < b.id",
		"SELECT c.name, sum(o.total_eur) FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY ALL",
		"WITH customers AS (SELECT 'ADA' AS name) SELECT * FROM customers WHERE name = 'ADA'",
		"WITH total(n) AS (SELECT 1) SELECT n FROM total",
	} {
		rescued, err := repairer.Repair(t.Context(), session, sql)
		if err != nil || rescued.SQL != sql || len(rescued.Doubts) > 0 {
			t.Errorf("%s\nbecame %+v, %v", sql, rescued, err)
		}
	}
}

func TestWhatHasNoOneMeaningStaysAnError(t *testing.T) {
	repairer, session := shop(t)
	for _, sql := range []string{
		"SELECT name, city, count(*) FROM customers GROUP BY name",
		"SELECT name, count(*) FROM customers GROUP BY name ORDER BY city",
		"SELECT status, min(total_eur), max(total_eur) FROM orders",
		`SELECT "Cork" FROM customers`,
		`SELECT id FROM customers WHERE "Cork" = "Oslo"`,
		"SELECT id FROM customers JOIN orders ON customers.id = orders.customer_id",
		"SELECT profit FROM orders",
		"SELECT name FROM customers WHERE visitors > 1",
		"SELECT date_format(order_date, '%U') FROM orders",
		"SELECT id FROM orders\n\nWHRE id = 10",
	} {
		if rescued, err := repairer.Repair(t.Context(), session, sql); err == nil {
			t.Errorf("%s\nbecame %s", sql, rescued.SQL)
		}
	}
}

func TestRescueOpensNoWayPastTheFirewall(t *testing.T) {
	repairer, session := shop(t)
	for _, sql := range []string{"SELECT 1; DROP TABLE orders", "DELETE FROM `orders`", "SELECT * FROM `read_csv`('x.csv')", "```sql\nDROP TABLE orders\n```"} {
		rescued, err := repairer.Repair(t.Context(), session, sql)
		if _, refused := errors.AsType[*engine.RefusedError](err); !refused {
			t.Errorf("%s\nbecame %s: %v", sql, rescued.SQL, err)
		}
	}
}

func TestDoubts(t *testing.T) {
	repairer, session := shop(t)
	for sql, code := range map[string]string{
		"SELECT id FROM customers WHERE city = 'Paris'":                                           CodeValueNotFound,
		"SELECT id FROM customers WHERE language = 'c#'":                                          CodeValueNotFound, // punctuation is no accent
		"SELECT id FROM customers WHERE tier = 'GOLD'":                                            CodeValueNotFound, // two spellings are stored
		"SELECT sum(total_eur) FROM orders JOIN lines ON lines.order_id = orders.id":              CodeInflatedSum,
		"SELECT name, count(*) FROM customers c JOIN orders o ON c.id = o.customer_id GROUP BY 1": CodeMergedNames,
		"SELECT 1 FROM customers c, orders o WHERE c.id = o.id":                                   CodeDoubtfulJoin,
		"SELECT 1 FROM orders WHERE EXISTS (SELECT 1 FROM lines WHERE order_id = order_id)":       CodeDoubtfulJoin,
	} {
		rescued, err := repairer.Repair(t.Context(), session, sql)
		if err != nil || rescued.SQL != sql || len(rescued.Doubts) != 1 || rescued.Doubts[0].Code != code {
			t.Errorf("%s\ngave %+v, %v; want %s", sql, rescued, err, code)
		}
	}
}

func TestASampledColumnIsAskedBeforeItIsDoubted(t *testing.T) {
	repairer, session := shop(t)
	repairer.Catalog.Table("customers").Column("city").Profile = catalog.Profile{Sampled: true}
	repairer.Index = workspacetest.New(t).Values(nil)
	rescued, err := repairer.Repair(t.Context(), session, "SELECT id FROM customers WHERE city IN ('Cork', 'oslo')")
	if err != nil || !strings.HasSuffix(rescued.SQL, "('Cork', 'Oslo')") || len(rescued.Doubts) > 0 {
		t.Errorf("got %+v, %v", rescued, err)
	}
}

func TestTrinoGetsItsOwnTranslations(t *testing.T) {
	repairer := Repairer{Catalog: &catalog.Catalog{}, Dialect: query.Trino}
	for sql, want := range map[string]string{
		"SELECT `a``b` FROM t":               "SELECT \"a`b\" FROM t",
		"SELECT ifnull(a, 0) FROM t":         "SELECT coalesce(a, 0) FROM t",
		"SELECT date_format(a, '%Y') FROM t": "",
	} {
		var got string
		if m := repairer.draft(sql, &engine.QueryError{Phase: engine.Parsing, Offset: -1}, nil).firstMend(t.Context()); m != nil {
			got = m.sql
		}
		if got != want {
			t.Errorf("%s became %q, want %q", sql, got, want)
		}
	}
}

func FuzzRescue(f *testing.F) {
	for _, c := range mendCases {
		f.Add(c.sql, uint8(20), uint8(1))
	}
	repairer, session := shop(f)
	// The rules meet each kind of fault at any place, without the cost of asking the engine for a real one.
	f.Fuzz(func(t *testing.T, sql string, offset, phase uint8) {
		var fault error
		if phase%3 > 0 {
			fault = &engine.QueryError{Phase: engine.Phase(phase%3 - 1), Offset: int(offset) - 1}
		}
		d := repairer.draft(sql, fault, &evidence{session: spent{session}, index: repairer.Index})
		if m := d.firstMend(t.Context()); m != nil && m.reason == "" {
			t.Errorf("%q became %q for no reason", sql, m.sql)
		}
		d.doubts(t.Context())
	})
}

type spent struct{ engine.Session }

func (spent) Run(context.Context, string, int) (catalog.Result, error) {
	return catalog.Result{}, errors.ErrUnsupported
}
