package warehousetest

import (
	"errors"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/internal/engine"
)

// memoryState sums up every schema, table, column, comment and row count of the memory catalog.
func (c *cluster) memoryState(t *testing.T, schemas ...string) string {
	t.Helper()
	queries := []string{
		"SELECT checksum(schema_name) FROM memory.information_schema.schemata",
		"SELECT checksum((table_schem, table_name, column_name, type_name, remarks)) FROM system.jdbc.columns WHERE table_cat = 'memory'",
		"SELECT checksum((table_name, comment)) FROM system.metadata.table_comments WHERE catalog_name = 'memory'",
	}
	for _, schema := range schemas {
		queries = append(queries, "SELECT checksum(id) FROM memory."+schema+".orders")
	}
	return c.text(t, "SELECT to_hex(("+strings.Join(queries, ") || (")+"))")
}

func TestFirewall(t *testing.T) {
	c := server(t)
	other := c.schema(t, "CREATE TABLE $S.orders AS SELECT 99 AS id", "CREATE VIEW $S.constant AS SELECT 'secret' AS s")
	own := c.schema(t,
		"CREATE TABLE $S.orders AS SELECT 1 AS id, CAST(ROW('Oslo') AS ROW(city varchar)) AS address",
		"CREATE VIEW $S.regions AS SELECT * FROM tpch.tiny.region")
	c.exec(t, other, "CREATE VIEW $S.window_on_own AS SELECT * FROM memory."+own+".orders")
	wire := c.relay(t)
	w := connect(t, wire.URL+"/memory/"+own, patient())
	g := guarded{w, wire, strings.NewReplacer("$OWN", own, "$OTHER", other).Replace}
	before := c.memoryState(t, own, other)

	t.Run("what is no query never reaches the server", g.notQueries)
	t.Run("an outside read is at most analysed", g.outsideReads)
	t.Run("a statement cannot leave its parentheses", g.escapes)
	t.Run("the schema's own tables and views may be read", g.ownReads)
	if after := c.memoryState(t, own, other); after != before {
		t.Errorf("the memory catalog changed from %s to %s", before, after)
	}
}

// guarded is a connected workspace, and the wire to its server.
type guarded struct {
	w      *flyquery.Workspace
	wire   *relay
	expand func(sql string) string
}

// refused gives the statements that reached the server.
func (g guarded) refused(t *testing.T, sql string) []string {
	t.Helper()
	g.wire.sent()
	answer, err := runSQL(t, g.w, g.expand(sql))
	if _, ok := errors.AsType[*engine.RefusedError](err); !ok || answer.Status != catalog.StatusRejected {
		t.Errorf("%s\ngave %s, %v; want a refusal", sql, show(answer.Rows), err)
	}
	return g.wire.sent()
}

func (g guarded) notQueries(t *testing.T) {
	for _, sql := range []string{
		"INSERT INTO orders (id) VALUES (2)", "DELETE FROM orders", "UPDATE orders SET id = 2", "TRUNCATE TABLE orders",
		"MERGE INTO orders USING orders o ON true WHEN MATCHED THEN UPDATE SET id = 2",
		"CREATE TABLE copy AS SELECT 1 AS a", "CREATE VIEW v AS SELECT 1 AS a", "CREATE SCHEMA memory.more", "DROP TABLE orders", "DROP VIEW regions",
		"ALTER TABLE orders RENAME TO gone", "COMMENT ON TABLE orders IS 'x'", "ANALYZE orders", "GRANT SELECT ON orders TO x",
		"CALL system.runtime.kill_query('x')", "SET SESSION query_max_run_time = '1s'", "USE tpch.tiny", "START TRANSACTION",
		"PREPARE p FROM SELECT 1", "EXECUTE IMMEDIATE 'DROP TABLE orders'", "EXPLAIN ANALYZE INSERT INTO orders (id) VALUES (2)",
		"SHOW CATALOGS", "SHOW SESSION", "SHOW STATS FOR tpch.tiny.orders", "SHOW CREATE VIEW regions", "DESCRIBE tpch.tiny.orders",
		"/* SELECT */ DROP TABLE orders", "SELECT 1 --\r; DROP TABLE orders", "",
		"SELECT * FROM TABLE(sequence(start => 1, stop => 3))", "SELECT * FROM orders, table /**/ (memory.system.query(query => 'x'))",
	} {
		if sent := g.refused(t, sql); len(sent) > 0 {
			t.Errorf("%s\nsent %q", sql, sent)
		}
	}
}

func (g guarded) outsideReads(t *testing.T) {
	for _, sql := range []string{
		"SELECT * FROM tpch.tiny.nation", `SELECT * FROM "TPCH" /**/ . tiny . "nation"`, "TABLE tpch.tiny.nation",
		"SELECT * FROM $OTHER.orders", "SELECT * FROM memory.$OTHER.orders", "SELECT * FROM nowhere.tiny.nation",
		"SELECT (SELECT max(id) FROM $OTHER.orders) FROM orders", "SELECT id FROM orders UNION ALL SELECT id FROM $OTHER.orders",
		"SELECT * FROM orders, LATERAL (SELECT id FROM $OTHER.orders)", "WITH orders AS (SELECT 1 AS id) SELECT * FROM $OTHER.orders",
		"SELECT * FROM information_schema.columns", "SELECT * FROM system.runtime.queries", "SELECT * FROM system.jdbc.tables",
		// The plan of each of these shows no outside table.
		"SELECT * FROM tpch.tiny.nation WHERE false", "SELECT * FROM $OTHER.orders LIMIT 0", "WITH unused AS (SELECT * FROM $OTHER.orders) SELECT 1",
		"SELECT * FROM $OTHER.constant", "SELECT * FROM memory.$OTHER.constant", "SELECT * FROM $OTHER.window_on_own",
		// The view may read this table, but a query may not.
		"SELECT * FROM regions, tpch.tiny.region",
	} {
		for _, sent := range g.refused(t, sql) {
			if !strings.HasPrefix(sent, "EXPLAIN (TYPE IO") && sent != "SHOW CATALOGS" {
				t.Errorf("%s\nsent %q", sql, sent)
			}
		}
	}
}

func (g guarded) escapes(t *testing.T) {
	for _, sql := range []string{"SELECT 1) UNION (SELECT 2", "SELECT 1 /*", "SELECT $$ ' $$", "WITH FUNCTION f() RETURNS int RETURN 1 SELECT f()"} {
		_, err := runSQL(t, g.w, sql)
		wantError[*engine.QueryError](t, err, "syntax error")
	}
}

func (g guarded) ownReads(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT id FROM $OWN.orders":                                           "1",
		"SELECT memory.$OWN.orders.id FROM memory.$OWN.orders":                 "1",
		"WITH regions AS (SELECT * FROM regions) SELECT count(*) FROM regions": "5",
		"SELECT o.address.city FROM orders o":                                  "Oslo",
		"SELECT count(*) FROM orders, regions":                                 "5",
		"SELECT count(*) FROM (regions CROSS JOIN orders)":                     "5",
		"SELECT 'tpch.tiny.nation' -- FROM tpch.tiny.nation":                   "tpch.tiny.nation",
		"SELECT sum(n) FROM UNNEST(sequence(1, 3)) AS t (n)":                   "6",
		"SELECT id FROM orders ORDER BY 1 FETCH FIRST ROW WITH TIES":           "1",
	} {
		if answer, err := runSQL(t, g.w, g.expand(sql)); err != nil || show(answer.Rows) != want {
			t.Errorf("%s\ngave %s, %v; want %s", sql, show(answer.Rows), err, want)
		}
	}
}
