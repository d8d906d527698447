package duckdb

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/text"
)

// unlocked is a session with the second layer off. It is only ever asked to screen.
func unlocked(t testing.TB) *session {
	t.Helper()
	in, err := start(t.Context(), nil, newEngine(t).Limits, t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, in.close()) })
	return &session{instance: in, tables: orders}
}

var refused = []string{
	"DELETE FROM orders",
	"CREATE TEMP TABLE t AS FROM orders",
	"SET threads = 1",
	"COPY orders TO 'out.csv'",
	"EXPLAIN ANALYZE FROM orders",
	"FROM orders; FROM orders",
	`SELECT '\'; DROP VIEW orders; --'`,
	"WITH d AS (DELETE FROM orders RETURNING id) FROM d",
	"FROM (WITH d AS (INSERT INTO orders VALUES (1) RETURNING id) FROM d)",
	"DESCRIBE orders",
	"FROM (SUMMARIZE orders)",
	"FROM 'in.csv'",
	"FROM orders WHERE id IN (FROM read_csv('in.csv'))",
	"FROM orders ORDER BY (SELECT count(*) FROM glob('*'))",
	"FROM range((SELECT count(*) FROM duckdb_settings()))",
	"FROM orders LIMIT (SELECT count(*) FROM pg_class)",
	"SELECT * REPLACE (current_setting('threads') AS id) FROM orders",
	"SELECT sum(id) FILTER (getvariable('x')) OVER () FROM orders",
	"SELECT list_transform([1], lambda x: nextval('s'))",
	"SELECT 'threads'.current_setting()",
	"SELECT 1::DECIMAL(3, 1), current_catalog",
	"PIVOT (FROM duckdb_tables()) ON sql IN ('a')",
	"FROM query_table('orders')",
	"FROM flyquery_data.main.hidden",
	"FROM main.range(1)",
	"SELECT $1",
	"WITH pg_type AS (FROM pg_type) FROM pg_type",
	"WITH a AS (FROM pg_type), pg_type AS (SELECT 1) FROM a",
	"WITH RECURSIVE pg_type AS (FROM pg_type UNION SELECT 1) FROM pg_type",
	`WITH "pg_ſettings" AS (SELECT 1) FROM pg_settings`,
	"(WITH pg_type AS (SELECT 1) FROM pg_type) UNION ALL FROM pg_type",
}

var allowed = []string{
	"SELECT region, sum(amount) FROM Orders GROUP BY ALL ORDER BY 2 DESC NULLS LAST LIMIT 1; -- the best",
	"WITH a AS (FROM orders), b AS (FROM a) SELECT * EXCLUDE (id) FROM b WHERE EXISTS (FROM a)",
	"WITH orders AS (FROM orders WHERE id > 1) FROM orders",
	"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3) FROM n",
	"SELECT DISTINCT ON (region) id, rank() OVER w FROM orders WINDOW w AS (ORDER BY amount) QUALIFY id > 0",
	"PIVOT orders ON region IN ('North', 'South') USING sum(amount)",
	"UNPIVOT (SELECT 1 AS a, 2 AS b) ON a, b",
	"SELECT region, grouping(region), count(*) FROM orders GROUP BY ROLLUP (region)",
	"FROM range(2) a, generate_series(1, 2) b, unnest([1]) c, (VALUES (1)) d",
	"SELECT region.lower(), region ILIKE 'n%', region SIMILAR TO 'N.*', region[1:2], {'a': id}.a, [x + 1 FOR x IN [id]] FROM orders",
	"SELECT extract(year FROM current_date), DATE '2024-01-31' + INTERVAL 1 MONTH, now() AT TIME ZONE 'UTC', date('2024-01-01')",
	"SELECT trim(BOTH 'x' FROM 'xa'), substring('abc' FROM 2), position('b' IN 'ab'), coalesce(NULL, 1), ifnull(1, 2), try(1), unnest([1])",
	`SELECT '{"a": 1}'::JSON ->> 'a', '{"a": 1}'::JSON -> 'a', 'a' COLLATE nocase, 2 ** 3, 7 // 2, -id, id IS DISTINCT FROM 1 FROM orders`,
	"SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY amount), string_agg(region, ',' ORDER BY id) FROM orders",
	"SELECT max(COLUMNS('id|amount')) FROM orders USING SAMPLE 100%",
	"SELECT id AS user FROM orders a SEMI JOIN orders b USING (id) WHERE id >= ALL (SELECT 1) ORDER BY user LIMIT 50%",
	"SELECT 1 INTERSECT SELECT 1 EXCEPT SELECT 2",
}

func TestAllowListAloneRefuses(t *testing.T) {
	s := unlocked(t)
	for _, sql := range refused {
		if _, err := s.screen(t.Context(), sql); !errors.As(err, new(*engine.RefusedError)) {
			t.Errorf("%s: got %v, want a refusal", sql, err)
		}
	}
}

func TestOrdinaryQueriesRun(t *testing.T) {
	s := open(t, newEngine(t))
	for _, sql := range allowed {
		if result, err := s.Run(t.Context(), sql, 0); err != nil || len(result.Rows) == 0 {
			t.Errorf("%s: %d rows, %v", sql, len(result.Rows), err)
		}
	}
}

func TestLockedConnectionAloneRefuses(t *testing.T) {
	s := open(t, newEngine(t))
	dir := t.TempDir()
	outside, written := filepath.Join(dir, "in.csv"), filepath.Join(dir, "out")
	must(t, os.WriteFile(outside, []byte("a\n1\n"), 0o600))
	paths := strings.NewReplacer("IN_FILE", text.QuoteString(outside), "OUT_FILE", text.QuoteString(written), "STORED", attached+".stored_orders")
	for _, sql := range []string{
		"DELETE FROM STORED", "UPDATE STORED SET id = 0", "DROP TABLE STORED", "CREATE TABLE " + attached + ".t (a INT)",
		"FROM IN_FILE", "FROM read_text(IN_FILE)", "FROM glob(IN_FILE)",
		"COPY STORED TO OUT_FILE", "ATTACH OUT_FILE AS other", "EXPORT DATABASE OUT_FILE", "LOAD IN_FILE",
		"SET enable_external_access = true", "SET lock_configuration = false", "SET memory_limit = '99GB'", "RESET allowed_paths",
	} {
		if err := s.exec(t.Context(), paths.Replace(sql)); err == nil {
			t.Errorf("%s ran", sql)
		}
	}
	if _, err := os.Stat(written); err == nil {
		t.Error("a file was written")
	}
	result, err := s.Run(t.Context(), "SELECT id FROM orders", 0)
	must(t, err)
	if got := flat(result.Rows); got != "1;2;3" {
		t.Errorf("the rows are now %s", got)
	}
}

// FuzzScreen holds that the allow-list never panics, and that what it allows names only known tables.
func FuzzScreen(f *testing.F) {
	for _, sql := range append(refused, allowed...) {
		f.Add(sql)
	}
	s := unlocked(f)
	f.Fuzz(func(t *testing.T, sql string) {
		found, err := s.screen(t.Context(), sql)
		if err != nil {
			return
		}
		for _, r := range found.references {
			if !strings.EqualFold(r.spelling, "orders") {
				t.Errorf("allowed the table %q", r.spelling)
			}
		}
	})
}
