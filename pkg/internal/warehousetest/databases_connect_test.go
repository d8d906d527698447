package warehousetest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/internal/engine"
	q "flyquery/pkg/internal/query"
)

// counting gives a table of the numbers from 0 up to a power of ten, as n.
func counting(power int) string {
	digit := "(" + contractTables[1].Query + ")"
	terms, from := []string{"0"}, []string{}
	for i := range power {
		terms, from = append(terms, fmt.Sprintf("d%d.d * 1%s", i, strings.Repeat("0", i))), append(from, fmt.Sprintf("%s AS d%d", digit, i))
	}
	return "(SELECT " + strings.Join(terms, " + ") + " AS n FROM " + strings.Join(from, ", ") + ") AS numbers"
}

// smallShop has a foreign key that no name gives away, and names that are not in lower case.
func (d *database) smallShop(t *testing.T) string {
	return d.schema(t,
		`CREATE TABLE "Clients" (id INT PRIMARY KEY, "HomeTown" VARCHAR(20) `+choose(d, `); COMMENT ON TABLE "Clients" IS 'Who buys'; COMMENT ON COLUMN "Clients"."HomeTown" IS 'Where they live'`,
			`COMMENT 'Where they live') COMMENT 'Who buys'`),
		`INSERT INTO "Clients" VALUES (1, 'Oslo'), (2, 'Lima'), (3, 'Lima')`,
		`CREATE TABLE orders (id INT PRIMARY KEY, buyer INT, amount DECIMAL(8,2), CONSTRAINT bought FOREIGN KEY (buyer) REFERENCES "Clients" (id))`,
		"INSERT INTO orders SELECT n, n % 2 + 1, 1.25 FROM "+counting(3),
		"CREATE VIEW large_orders AS SELECT id FROM orders WHERE id > 990",
		choose(d, "ANALYZE orders", "ANALYZE TABLE orders"))
}

func declaredJoins(c *catalog.Catalog) (joins []string) {
	for _, r := range c.Relations {
		if r.Kind == catalog.RelationDeclared {
			joins = append(joins, fmt.Sprint(r, " ", r.Status, " ", r.Usable))
		}
	}
	return joins
}

func wantRows(t testing.TB, w *flyquery.Workspace, sql, want string) {
	t.Helper()
	if answer, err := runSQL(t, w, sql); err != nil || show(answer.Rows) != want {
		t.Errorf("%s\ngave %s, %v\nwant %s", sql, show(answer.Rows), err, want)
	}
}

func wantEqual[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got\n%s", diff)
	}
}

func TestConnectReadsWhatADatabaseDeclares(t *testing.T) {
	t.Parallel()
	onEach(t, func(t *testing.T, d *database) {
		small, shop := patient(), d.smallShop(t)
		small.TrinoSampleRows = 100 // the older name still holds
		other := d.schema(t, "CREATE TABLE orders AS SELECT 7 AS code", "CREATE TABLE staff AS SELECT 'Ana' AS name")
		w := connect(t, d.url(shop, other), small)
		c := catalogOf(t, w)
		wantEqual(t, c.TableNames(), []string{"Clients", "large_orders", "orders", other + "_orders", "staff"})
		wantEqual(t, c.Table("clients").Description+"; "+c.Table("clients").Column("hometown").Description, "Who buys; Where they live")
		wantEqual(t, declaredJoins(c), []string{"orders.buyer = Clients.id APPROVED true"})
		if orders, id := c.Table("orders"), c.Table("orders").Column("id").Profile; orders.Rows < 900 || !id.Sampled || !id.Unique || id.Min != "0" || id.Max != "999" {
			t.Errorf("orders has %d rows, and the key %+v", orders.Rows, id)
		}
		wantRows(t, w, "SELECT clients.id, code, name FROM clients, "+other+".orders, staff WHERE clients.id = 1", "1|7|Ana")
		wantRows(t, w, "SELECT count(*) FROM large_orders, "+other+"_orders WHERE "+other+"_orders.code = 7", "9")

		d.exec(t, shop, "ALTER TABLE orders DROP CONSTRAINT bought", "ALTER TABLE orders ADD note TEXT", "DROP VIEW large_orders")
		_, err := runSQL(t, w, "SELECT * FROM large_orders")
		wantError[*engine.ServerError](t, err, "run flyquery connect")
		connected := reconnect(t, w, flyquery.ConnectOptions{})
		wantEqual(t, append(changesOf(connected), connected.RemovedTables...), []string{"ADDED orders.note", "large_orders"})
		wantEqual(t, declaredJoins(catalogOf(t, w)), nil)
	})
}

func TestAForeignKeyOnTwoColumnsIsOneJoin(t *testing.T) {
	t.Parallel()
	onEach(t, func(t *testing.T, d *database) {
		url := d.url(d.schema(t, "CREATE TABLE shelves (room INT, place INT, PRIMARY KEY (room, place))", "INSERT INTO shelves VALUES (1, 1), (1, 2), (2, 1)",
			"CREATE TABLE boxes (b INT, a INT, FOREIGN KEY (a, b) REFERENCES shelves (room, place))", "INSERT INTO boxes VALUES (2, 1), (2, 1)"))
		local := open(t, t.TempDir(), patient())
		_, err := local.Ingest(t.Context(), flyquery.IngestOptions{Paths: []string{url}})
		must(t, err)
		for _, w := range []*flyquery.Workspace{local, connect(t, url, patient())} {
			wantEqual(t, declaredJoins(catalogOf(t, w)), []string{"boxes.a,b = shelves.room,place APPROVED true"})
		}
	})
}

// typed is a column's type, a value for it, and how that must come out.
type typed struct{ name, literal, want string }

func (d *database) typesTable(t *testing.T) (schema string, want []string) {
	types := choose(d, []typed{
		{"numeric", "12345678901234567890.123456789012345678", "12345678901234567890.123456789012345678"},
		{"numeric", "'NaN'", "nan"}, {"money", "-1234.5", "-1234.50"}, {"real", "0.1", "0.1"}, {"float8", "3", "3.0"},
		{"timestamptz", "'2024-07-01 12:00:00.5+09'", "2024-07-01T03:00:00.5+00:00"}, {"timestamp", "'2024-03-31 02:30'", "2024-03-31T02:30:00"},
		{"interval", "'14 months 3 days 4 hours'", "1 year 2 months 3 days 04:00:00"}, {"mood", "'glad'", "glad"}, {"positive", "7", "7"},
		{"uuid", "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"},
		{"int[]", "'{{1,NULL},{3,4}}'", "[[1,null],[3,4]]"}, {"text[]", `ARRAY['a,"b"\', 'NULL', '', NULL]`, `["a,\"b\"\\","NULL","",null]`},
		{"mood[]", "'{glad}'", `["glad"]`}, {"jsonb", `'{"a": [1, 2.5]}'`, `{"a":[1,2.5]}`}, {"bytea", `'\x41ff'`, `A\xFF`}, {"char(4)", "'ab'", "ab"}, {"boolean", "true", "true"},
	}, []typed{
		{"DECIMAL(65,18)", "12345678901234567890.123456789012345678", "12345678901234567890.123456789012345678"},
		{"BIGINT UNSIGNED", "18446744073709551615", "18446744073709551615"}, {"TINYINT UNSIGNED", "255", "255"}, {"DECIMAL(6,2) ZEROFILL", "0.5", "0.50"},
		{"FLOAT", "0.1", "0.1"}, {"DOUBLE", "3", "3.0"}, {"BIT(10)", "513", "513"}, {"YEAR", "2024", "2024"}, {"BOOLEAN", "true", "true"}, {"TINYINT(1)", "5", "5"},
		{"TIMESTAMP(3) NULL", "'2024-07-01 12:00:00.5'", "2024-07-01T03:00:00.5+00:00"}, {"DATETIME(6)", "'2024-03-31 02:30:00'", "2024-03-31T02:30:00"},
		{"DATE", "'0000-00-00'", "NULL"}, {"DATETIME", "'0000-00-00 00:00:00'", "NULL"}, {"DATE", "'2024-02-00'", "NULL"}, {"TIME", "'-100:30:00'", "-100:30:00"},
		{"ENUM('sad', 'glad')", "'glad'", "glad"}, {"SET('a', 'b')", "'a,b'", "a,b"}, {"JSON", `'{"a":[1,2.5]}'`, `{"a":[1,2.5]}`}, {"BLOB", "x'41ff'", `A\xFF`}, {"TEXT", "'🙂'", "🙂"},
	})
	var columns, values []string
	for i, c := range types {
		columns, values, want = append(columns, fmt.Sprintf("c%d %s", i, c.name)), append(values, c.literal), append(want, c.want)
	}
	return d.schema(t, choose(d, "CREATE TYPE mood AS ENUM ('sad', 'glad'); CREATE DOMAIN positive AS int CHECK (VALUE > 0)", "DO 0"),
		"CREATE TABLE t ("+strings.Join(columns, ", ")+")", "INSERT INTO t VALUES ("+strings.Join(values, ", ")+")"), want
}

func TestTypesComeOutRightAskedOrCopied(t *testing.T) {
	t.Parallel()
	onEach(t, func(t *testing.T, d *database) {
		schema, want := d.typesTable(t)
		wantRows(t, connect(t, d.url(schema), patient()), "SELECT * FROM t", strings.Join(want, "|"))
		local := open(t, t.TempDir(), patient())
		_, err := local.Ingest(t.Context(), flyquery.IngestOptions{Paths: []string{d.url(schema)}})
		must(t, err)
		wantRows(t, local, "SELECT * FROM t", strings.Join(want, "|"))
	})
}

func TestTypedQueriesReadAServersOwnTypes(t *testing.T) {
	t.Parallel()
	onEach(t, func(t *testing.T, d *database) {
		w := connect(t, d.url(d.schema(t,
			choose(d, `CREATE TYPE mood AS ENUM ('sad', 'glad'); CREATE TABLE t ("key" mood, day date, paid money, notes json)`, `CREATE TABLE t ("key" ENUM('sad', 'glad'), day DATE, paid DECIMAL(8,2), notes JSON)`),
			"INSERT INTO t VALUES ('sad', "+choose(d, "NULL", "'0000-00-00'")+", 1, '1'), ('glad', '2024-03-01', 2, '1'), ('glad', '2024-02-28', 6, '2')")), patient())
		key, day, paid := q.Col("t", "key"), q.Col("t", "day"), q.Col("t", "paid")
		count, first := q.CountRows("t"), q.Call(q.Min, day)
		for want, typed := range map[string]q.Query{
			"2024-02-28|2|3.0|2": {Select: q.Outputs(first, q.Call(q.Count, day), q.Call(q.Average, paid), q.Call(q.Subtract, q.Call(q.Max, day), first))},
			"2024|2; NULL|1":     {Select: q.Outputs(q.Dated(q.Part, q.Year, day), count)},
			"1":                  {Select: q.Outputs(count), Where: []q.Expr{q.Call(q.Less, day, q.Lit(catalog.KindDate, "2024-03-01"))}},
			"2":                  {Select: q.Outputs(count), Where: []q.Expr{q.Call(q.Contains, key, q.String("LA")), q.Call(q.NotEqual, key, q.String("no such label"))}},
			"3|2":                {Select: q.Outputs(count, q.Expr{Op: q.Count, Distinct: true, Args: []q.Expr{q.Col("t", "notes")}})},
		} {
			compiled, err := q.Compile(typed, catalogOf(t, w), d.dialect)
			must(t, err)
			wantRows(t, w, compiled.SQL, want)
		}
	})
}

func TestCopiedTablesJoinAFile(t *testing.T) {
	t.Parallel()
	onEach(t, func(t *testing.T, d *database) {
		shop, w, file := d.smallShop(t), open(t, t.TempDir(), patient()), filepath.Join(t.TempDir(), "targets.csv")
		must(t, os.WriteFile(file, []byte("town,target\nOslo,600\nLima,700\n"), 0o600))
		options := flyquery.IngestOptions{Paths: []string{d.url(shop), file}, Tables: []string{"clients", "nope"}}
		_, err := w.Ingest(t.Context(), options)
		wantError[*catalog.NotFoundError](t, err, "choose from Clients, large_orders, orders")
		options.Tables[1] = shop + ".orders"
		for _, changed := range []bool{true, false} {
			results, err := w.Ingest(t.Context(), options)
			must(t, err)
			wantEqual(t, results[1].Changed, changed)
		}
		c := catalogOf(t, w)
		wantEqual(t, c.TableNames(), []string{"clients", "orders", "targets"})
		wantEqual(t, c.Table("clients").Column("hometown").Description, "Where they live")
		wantEqual(t, declaredJoins(c), []string{"orders.buyer = clients.id APPROVED true"})
		if source := c.Table("orders").Sources[0].Path; !flyquery.IsURL(source) {
			t.Errorf("orders came from %s", source)
		}
		wantRows(t, w, "SELECT town, sum(amount) - target FROM orders JOIN clients c ON c.id = buyer JOIN targets ON town = hometown GROUP BY town, target ORDER BY 1", "Lima|-75.00; Oslo|25.00")
	})
}

func TestAFailedConnectLeavesTheCatalog(t *testing.T) {
	t.Parallel()
	onEach(t, func(t *testing.T, d *database) {
		wire, shop := d.cable(t), d.smallShop(t)
		address := strings.Replace(d.url(shop), "127.0.0.1:"+d.port, wire.Addr().String(), 1)
		w := connect(t, address, patient())
		before := catalogOf(t, w)
		try := func(url string, events event.Sink) error {
			_, err := w.Connect(t.Context(), flyquery.ConnectOptions{URL: url, Replace: true, Events: events})
			wantEqual(t, catalogOf(t, w), before)
			return err
		}
		wantError[*catalog.NotFoundError](t, try(d.url(shop, "nope"), nil), `unknown schema "nope"`)
		wantError[*engine.ServerError](t, try(d.url(d.schema(t)), nil), "shows no table")
		wantError[*engine.ServerError](t, try(strings.Replace(address, d.superuser+"@", user+"@", 1), nil), "refused the login")
		wantError[*engine.AddressError](t, try(strings.Replace(address, "@", ":hunter2@", 1), nil), d.passwordVariable)
		wantError[*engine.ServerError](t, try("", func(e event.Event) {
			if started, ok := e.(event.Started); ok && started.Stage == "profile" {
				wire.cut()
			}
		}), "the "+string(d.dialect)+" server at "+wire.Addr().String())
		wantError[*engine.ServerError](t, try("", nil), "cannot be reached")
	})
}

func (d *database) awaitRunning(t *testing.T, marker, want string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); d.exec(t, "", fmt.Sprintf(d.running, marker)) != want; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the number of running queries never came to %s", want)
		}
	}
}

func TestAnInterruptedQueryEndsOnTheServer(t *testing.T) {
	t.Parallel()
	onEach(t, func(t *testing.T, d *database) {
		schema := d.schema(t, "CREATE TABLE digits AS "+contractTables[1].Query)
		w := connect(t, d.url(schema), patient())
		ctx, interrupt := context.WithCancel(t.Context())
		ended := make(chan error)
		go func() {
			_, err := w.SQL(ctx, flyquery.SQLOptions{SQL: endless})
			ended <- err
		}()
		d.awaitRunning(t, schema+"%z", "1")
		interrupt()
		if err := <-ended; !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want a cancellation", err)
		}
		d.awaitRunning(t, schema, "0")

		answer, err := w.SQL(t.Context(), flyquery.SQLOptions{SQL: "SELECT repeat('x', 1000000) FROM digits a, digits b, digits c, digits d, digits e", MaxRows: 2})
		must(t, err)
		full := errors.New("the disk is full")
		if err := w.Stream(t.Context(), answer, func(catalog.Row) error { return full }); !errors.Is(err, full) {
			t.Errorf("got %v, want the taker's own error", err)
		}
		d.awaitRunning(t, schema, "0")
	})
}

func TestPasswordsAndTLSOnDatabases(t *testing.T) {
	onEach(t, func(t *testing.T, d *database) {
		home, w := newUser(t), open(t, t.TempDir(), patient())
		plain := strings.Replace(d.url(d.smallShop(t)), d.superuser+"@", user+"@", 1)
		verifying := plain + choose(d, "&sslmode=verify-full", "&ssl-mode=VERIFY_IDENTITY")
		trusting := verifying + choose(d, "&sslrootcert=", "&ssl-ca=") + d.path("ca.pem")
		try := func(url string) error {
			_, err := w.Connect(t.Context(), flyquery.ConnectOptions{URL: url})
			return err
		}
		t.Setenv(d.passwordVariable, "wrong")
		wantError[*engine.ServerError](t, try(plain), "refused the login")
		t.Setenv(d.passwordVariable, password)
		wantError[*engine.ServerError](t, try(verifying), "certificate")
		must(t, try(trusting))
		wantRows(t, w, "SELECT count(*) FROM orders", "1000")
		holdsNoSecret(t, home)
		holdsNoSecret(t, w.Dir())

		// To another user, the workspace is someone else's, until they name its server themselves.
		home = newUser(t)
		file := filepath.Join(home, choose(d, ".pgpass", ".my.cnf"))
		must(t, os.WriteFile(file, []byte(choose(d, "*:*:*:*:"+password, "[mysqld]\npassword=no\n[client]\npassword = '"+password+"' # mine\n")), 0o600))
		t.Setenv("PGPASSFILE", file)
		for _, variable := range []string{password, ""} {
			t.Setenv(d.passwordVariable, variable)
			_, err := runSQL(t, w, "SELECT 1")
			wantError[*engine.ServerError](t, err, "your secret was not sent")
		}
		must(t, try(trusting))
		wantRows(t, w, "SELECT 1", "1")
	})
}
