package warehousetest

import (
	"errors"
	"os"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/engine/remote"
	"flyquery/pkg/internal/engine/sources"
)

// In these, $O is a schema that is not connected, and $F a file in the test server's own folder.
const (
	refusedOnBoth = `DELETE FROM orders
UPDATE orders SET amount = 0
TRUNCATE orders
COMMIT; DELETE FROM orders
SELECT 1; COMMIT
SET TRANSACTION READ WRITE
CALL wipe()
SELECT * INTO made FROM orders
SELECT * FROM orders FOR UPDATE
WITH x AS (SELECT 1) DELETE FROM orders
WITH x AS (SELECT 1) UPDATE orders SET amount = 0
SELECT * FROM $O.secrets
SELECT * FROM orders, $O.secrets
SELECT * FROM (orders, ($O.secrets))
SELECT * FROM orders o JOIN orders p ON o.id = p.id, $O.secrets
SELECT * FROM orders AS $O, $O.secrets
SELECT substring('a' FROM (SELECT max(n) FROM $O.secrets))
SELECT 1 UNION TABLE $O.secrets
SELECT 1 FROM orders ORDER BY (SELECT n FROM $O . /* */ "secrets")
SELECT * FROM information_schema.tables
SELECT $O.lower('a')
SELECT version()
SELECT current_user`
	refusedOnPostgres = `SELECT pg_read_file('$F')
SELECT "pg_read_file" /* */ ('$F')
SELECT * FROM pg_read_file('$F')
SELECT ('$F'::text).pg_read_file
SELECT f.pg_read_file FROM unnest(ARRAY['$F']) AS f
SELECT U&"pg\005fread_file"('$F')
SELECT pg_catalog.pg_ls_dir('.')
SELECT pg_terminate_backend(pg_backend_pid())
SELECT set_config('transaction_read_only', 'off', false)
SELECT dblink_exec('no such connection', 'DELETE FROM orders')
SELECT query_to_xml('SELECT * FROM $O.secrets', true, true, '')
SELECT lo_export(lo_from_bytea(0, 'x'), '$F.made')
SELECT pg_sleep(1), pg_advisory_lock(1)
SELECT wipe()
SELECT o.wipe_row FROM orders o
SELECT E'\'', pg_read_file('$F') --'
SELECT $a$ ' $a$, pg_read_file('$F') --'
SELECT /* /* */ ' */ pg_read_file('$F') --'
SELECT * FROM pg_authid
SELECT * FROM (WITH pg_authid AS (SELECT 1) SELECT 1) AS a, pg_authid
WITH pg_authid AS (SELECT * FROM pg_authid) SELECT * FROM pg_authid
WITH "PG_AUTHID" AS (SELECT 1) SELECT * FROM PG_AUTHID
SELECT 1 AS distinct FROM pg_authid
WITH x AS (UPDATE orders SET amount = 0 RETURNING 1) SELECT * FROM x
COPY orders TO '$F.made'
ALTER SYSTEM SET work_mem = '1GB'`
	refusedOnMySQL = `SELECT LOAD_FILE('$F')
SELECT load_file /* */ ('$F')
SELECT 1 INTO OUTFILE '$F.made'
SELECT 1 FROM orders INTO DUMPFILE '$F.made'
SELECT 1 /*! INTO OUTFILE '$F.made' */
SELECT 1 /*M! , load_file('$F') */
SELECT 1--load_file('$F')
SELECT 'a\', load_file('$F') -- '
SELECT @@datadir
SELECT @x := 1
SELECT sleep(1), get_lock('a', 1)
SELECT * FROM orders LOCK IN SHARE MODE
SELECT * FROM orders STRAIGHT_JOIN mysql.user
SELECT * FROM orders USE INDEX FOR ORDER BY (PRIMARY), mysql.user
SET GLOBAL max_connections = 7
HANDLER orders OPEN`

	// These are stopped as faults, which a repair may mend.
	stoppedOnBoth = `SELECT * FROM secrets
SELECT * FROM orders 1where, $O.secrets
SELECT * FROM orders €where, $O.secrets
SELECT * FROM { OJ $O.secrets }
WITH "only" AS (SELECT 1) SELECT * FROM only pg_authid
SELECT wipe_nothing()`

	allowedOnBoth = `SELECT extract(year FROM DATE '2024-01-01'), trim(BOTH 'a' FROM 'aba'), substring('abc' FROM 1 FOR 2)
WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3), orders AS (SELECT * FROM r) SELECT * FROM orders
SELECT o.id, rank() OVER w FROM (orders o LEFT JOIN clients c ON c.id = o.buyer) WINDOW w AS (PARTITION BY buyer, amount ORDER BY o.id) ORDER BY 1, 2
SELECT buyer, CAST(sum(amount) AS DECIMAL(9, 1)) FROM orders WHERE id IN (1, 2) AND NOT (id = 5) GROUP BY buyer, amount HAVING count(*) > (SELECT 0)
SELECT 'pg_read_file(', 1 AS "into" -- load_file('x')
TABLE orders`
	allowedOnPostgres = `SELECT n, i FROM generate_series(1, 2) WITH ORDINALITY AS t (n, i), LATERAL (SELECT n IS DISTINCT FROM 1) AS u (v)
SELECT count(*) FILTER (WHERE id > 1), percentile_cont(0.5) WITHIN GROUP (ORDER BY id), max(id)::numeric(9, 2), '{"a": 1}'::jsonb ->> 'a' FROM orders
SELECT DISTINCT ON (buyer) buyer, (ARRAY[1, 2])[1], now() AT TIME ZONE 'UTC' FROM orders`
	allowedOnMySQL = "SELECT `id`, if(id > 1, 'a', 'b') || 'c', date_add(curdate(), INTERVAL (1 + 1) DAY) FROM `orders` LIMIT 5, 2000 # done\nSELECT 1 FROM DUAL"
)

// The connection is the superuser's, so only the firewall stands in the way.
func TestFirewallOnDatabases(t *testing.T) {
	t.Parallel()
	onEach(t, func(t *testing.T, d *database) {
		shop, other := d.smallShop(t), d.schema(t, "CREATE TABLE secrets AS SELECT 1 AS n")
		d.exec(t, shop, choose(d,
			"CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM "+shop+".orders RETURNING 1'; CREATE FUNCTION wipe_row(orders) RETURNS int LANGUAGE sql AS 'SELECT 1'",
			"CREATE FUNCTION wipe() RETURNS INT DETERMINISTIC BEGIN DELETE FROM orders; RETURN 1; END"), "CREATE VIEW wiping AS SELECT "+shop+".wipe() AS n")
		state := func() string {
			return d.exec(t, shop, "SELECT concat(count(*), ' ', sum(amount)) FROM orders") +
				d.exec(t, shop, "SELECT table_name FROM information_schema.tables WHERE table_schema = '"+shop+"' ORDER BY 1") +
				d.exec(t, "", choose(d, "SELECT concat(name, setting) FROM pg_settings WHERE name <> 'search_path' UNION ALL SELECT concat(name, setting) FROM pg_file_settings", "SELECT concat(@@global.max_connections, @@global.sql_mode, @@global.time_zone)"))
		}
		before, w := state(), connect(t, d.url(shop), patient())
		each := func(lists ...string) []string {
			return strings.Split(strings.NewReplacer("$O", other, "$F", d.path("ca.pem")).Replace(strings.Join(lists, "\n")), "\n")
		}
		// The second layer stops the write that a connected view hides. MariaDB does not even list such a view.
		if _, err := runSQL(t, w, "SELECT * FROM wiping"); catalogOf(t, w).Table("wiping") != nil {
			wantError[*engine.RefusedError](t, err, "transaction")
		}
		for _, sql := range each(refusedOnBoth, choose(d, refusedOnPostgres, refusedOnMySQL)) {
			if answer, err := runSQL(t, w, sql); answer.Status != catalog.StatusRejected {
				t.Errorf("%s: got %s, %v; want a refusal", sql, answer.Status, err)
			}
		}
		for _, sql := range each(stoppedOnBoth) {
			_, err := runSQL(t, w, sql)
			if fault, ok := errors.AsType[*engine.QueryError](err); !ok || fault.Phase == engine.Running {
				t.Errorf("%s: got %v, want it stopped before it runs", sql, err)
			}
		}
		for _, sql := range each(allowedOnBoth, choose(d, allowedOnPostgres, allowedOnMySQL)) {
			if answer, err := runSQL(t, w, sql); err != nil || len(answer.Rows) == 0 {
				t.Errorf("%s: %v", sql, err)
			}
		}
		wantEqual(t, state(), before)
		if _, err := os.Stat(d.path("ca.pem.made")); err == nil {
			t.Error("a file was written")
		}
	})
}

func TestAWorkspaceCannotWidenWhatItsURLNames(t *testing.T) {
	t.Parallel()
	onEach(t, func(t *testing.T, d *database) {
		source, err := sources.Open(d.url(d.schema(t)), remote.Options{Settings: patient()})
		must(t, err)
		forged := []catalog.Table{{Name: "orders", Storage: `"information_schema"."tables"`}}
		err = source.Stream(t.Context(), forged, "SELECT * FROM orders", func(catalog.Row) error { return nil })
		wantError[*engine.QueryError](t, err, "unknown table")
	})
}
