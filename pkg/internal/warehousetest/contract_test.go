package warehousetest

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/workspace"
	"flyquery/pkg/internal/workspace/workspacetest"
	"flyquery/pkg/settings"
)

// The tables of the contract, in SQL that every engine reads.
var contractTables = []workspacetest.Table{
	{Name: "people", Query: `SELECT 1 AS id, 'Åsa' AS name, DATE '1990-05-01' AS born, CAST(10.5 AS DECIMAL(8,2)) AS balance, true AS active
		UNION ALL SELECT 2, 'O''Neil', DATE '1985-12-31', CAST(-0.25 AS DECIMAL(8,2)), false UNION ALL SELECT 3, NULL, NULL, CAST(NULL AS DECIMAL(8,2)), NULL`},
	{Name: "digits", Query: "SELECT 0 AS d UNION ALL SELECT " + strings.Join(strings.Split("123456789", ""), " UNION ALL SELECT ")},
	{Name: "hidden", Query: "SELECT 1 AS secret"},
}

const (
	tenThousand = "SELECT a.d * 1000 + b.d * 100 + c.d * 10 + e.d AS n FROM digits a, digits b, digits c, digits e"
	endless     = "WITH t AS (" + tenThousand + ") SELECT max(x.n * y.n + z.n) FROM t x, t y, t z"
)

// subject is a workspace that holds the contract's tables.
type subject struct {
	dir     string
	dialect query.Dialect
}

// lacks reports whether a statement holds SQL that is not the engine's.
func (s subject) lacks(sql string) bool {
	foreign := map[query.Dialect][]string{
		query.PostgreSQL: {"MAP(", "ROW(", "17e0", "AS DOUBLE)"},
		query.MySQL:      {"MAP(", "ROW(", "ARRAY[", "'NaN'", "TIME ZONE", "AS REAL)", "AS VARCHAR)", "AS INTEGER)", "LIMIT ALL", "DESC OFFSET", "FETCH"},
	}
	return slices.ContainsFunc(foreign[s.dialect], func(part string) bool { return strings.Contains(sql, part) })
}

// engine gives the workspace's engine, and its tables but for the hidden one.
func (s subject) engine(t *testing.T, limits settings.Settings) (engine.Engine, []catalog.Table) {
	t.Helper()
	space, err := workspace.Open(t.Context(), s.dir, workspace.Options{Settings: limits})
	must(t, err)
	t.Cleanup(func() { must(t, space.Close()) })
	c, err := space.Catalog(t.Context())
	must(t, err)
	e, err := space.Engine(c, nil)
	must(t, err)
	c.Table("people").Column("name").FormerNames = []string{"called"}
	return e, slices.DeleteFunc(c.Tables, func(t catalog.Table) bool { return t.Name == "hidden" })
}

func (s subject) session(t *testing.T, limits settings.Settings) engine.Session {
	t.Helper()
	e, tables := s.engine(t, limits)
	session, err := e.Open(t.Context(), tables)
	must(t, err)
	t.Cleanup(func() { must(t, session.Close()) })
	return session
}

func TestContractOnDuckDB(t *testing.T) {
	testContract(t, subject{workspacetest.New(t, contractTables...).Dir(), query.DuckDB})
}

func TestContractOnTrino(t *testing.T) {
	c := server(t)
	schema := c.schema(t)
	for _, table := range contractTables {
		c.exec(t, schema, "CREATE TABLE $S."+table.Name+" AS "+table.Query)
	}
	testContract(t, subject{connect(t, c.plain+"/memory/"+schema, patient()).Dir(), query.Trino})
}

func TestContractOnDatabases(t *testing.T) {
	t.Parallel()
	onEach(t, func(t *testing.T, d *database) {
		t.Parallel()
		schema := d.schema(t)
		for _, table := range contractTables {
			d.exec(t, schema, "CREATE TABLE "+table.Name+" AS "+table.Query)
		}
		if d == mySQL {
			d.exec(t, schema, "ALTER TABLE people MODIFY id INT, MODIFY active BOOLEAN", "ALTER TABLE digits MODIFY d INT")
		}
		testContract(t, subject{connect(t, d.url(schema), patient()).Dir(), d.dialect})
	})
}

func testContract(t *testing.T, s subject) {
	for name, test := range map[string]func(*testing.T){
		"values": s.values, "check": s.check, "limits": s.limits, "refusals": s.refusals,
		"errors": s.errors, "digests": s.digests, "stream": s.stream, "stopping": s.stopping,
	} {
		t.Run(name, test)
	}
}

func (s subject) values(t *testing.T) {
	session := s.session(t, patient())
	for sql, want := range map[string]string{
		"SELECT * FROM people ORDER BY id":                                                      "1|Åsa|1990-05-01|10.50|true; 2|O'Neil|1985-12-31|-0.25|false; 3|NULL|NULL|NULL|NULL",
		`select NAME from "People" where id = 1; -- why not;`:                                   "Åsa",
		"SELECT called FROM people WHERE id = 1":                                                "Åsa",
		"WITH p AS (SELECT called FROM people WHERE id = 2) SELECT * FROM p":                    "O'Neil",
		"WITH hidden AS (SELECT 7 AS n) SELECT n FROM hidden":                                   "7",
		"SELECT '; DROP TABLE people; --', 'a\\', '?'":                                          `; DROP TABLE people; --|a\|?`,
		"SELECT CAST('12345678901234567890123456.123456789012' AS DECIMAL(38,12))":              "12345678901234567890123456.123456789012",
		"SELECT 9223372036854775807, 17e0, 0.1e0, 1e20, 1e-7, 1234567.5e0, CAST('0.1' AS REAL)": "9223372036854775807|17.0|0.1|1e+20|1e-07|1234567.5|0.1",
		"SELECT CAST('NaN' AS DOUBLE), CAST('Infinity' AS DOUBLE), CAST('-Infinity' AS DOUBLE)": "nan|inf|-inf",
		"SELECT TIMESTAMP '2024-03-31 02:30:00.25', TIME '09:05:00'":                            "2024-03-31T02:30:00.25|09:05:00",
		"SELECT CAST('2024-03-01 09:30:00 UTC' AS TIMESTAMP WITH TIME ZONE)":                    "2024-03-01T09:30:00+00:00",
		"SELECT ARRAY[1, NULL], MAP(ARRAY['k'], ARRAY[DATE '2024-01-02'])":                      `[1,null]|{"k":"2024-01-02"}`,
		"SELECT CAST(ROW(1, '<a>') AS ROW(id INTEGER, tag VARCHAR))":                            `{"id":1,"tag":"<a>"}`,
		"SELECT id FROM people WHERE false":                                                     "",
	} {
		if s.lacks(sql) {
			continue
		}
		result, err := session.Run(t.Context(), sql, 0)
		if got := show(result.Rows); err != nil || got != want || result.Rows == nil || len(result.Columns) == 0 {
			t.Errorf("%s\ngave %q, %v; want %q", sql, got, err, want)
		}
	}
}

func (s subject) check(t *testing.T) {
	session := s.session(t, patient())
	const sql = "SELECT id, id, born, balance, d AS digits FROM people, digits WHERE 1 = 0"
	checked, err := session.Check(t.Context(), sql)
	must(t, err)
	integer, decimal := "INTEGER", "DECIMAL(8,2)"
	switch s.dialect {
	case query.MySQL:
		integer = "INT"
	case query.PostgreSQL:
		decimal = "NUMERIC(8,2)"
	}
	want := engine.Checked{Tables: []string{"digits", "people"}, Columns: []catalog.Field{
		{Name: "id", Type: integer, Kind: catalog.KindInteger},
		{Name: "id_1", Type: integer, Kind: catalog.KindInteger},
		{Name: "born", Type: "DATE", Kind: catalog.KindDate},
		{Name: "balance", Type: decimal, Kind: catalog.KindDecimal},
		{Name: "digits", Type: integer, Kind: catalog.KindInteger},
	}}
	result, err := session.Run(t.Context(), sql, 0)
	must(t, err)
	slices.Sort(checked.Tables)
	if diff := cmp.Diff(want, checked) + cmp.Diff(want.Columns, result.Columns); diff != "" {
		t.Error(diff)
	}
	checked, err = session.Check(t.Context(), "SELECT id, id AS digits FROM people ORDER BY id, digits")
	if err != nil || !slices.Equal(checked.Tables, []string{"people"}) {
		t.Errorf("an alias was taken for a table: %v, %v", checked.Tables, err)
	}
	_, err = session.Check(t.Context(), endless) // it would never end if it ran
	must(t, err)
}

func (s subject) limits(t *testing.T) {
	session := s.session(t, patient())
	const sorted = tenThousand + " ORDER BY n DESC"
	for _, c := range []struct {
		sql, want string
		cut       bool
	}{
		{sorted, "9999; 9998; 9997", true},
		{sorted + " -- the end", "9999; 9998; 9997", true},
		{sorted + " LIMIT 500;", "9999; 9998; 9997", true},
		{"(" + sorted + " LIMIT 500)", "9999; 9998; 9997", true},
		{sorted + " LIMIT 3", "9999; 9998; 9997", false},
		{sorted + " LIMIT 2", "9999; 9998", false},
		{sorted + " LIMIT ALL", "9999; 9998; 9997", true},
		{sorted + " OFFSET 10", "9989; 9988; 9987", true},
		{sorted + " FETCH FIRST 9 ROWS ONLY", "9999; 9998; 9997", true},
		{"SELECT d FROM digits UNION SELECT id * 10 FROM people ORDER BY 1 DESC", "30; 20; 10", true},
		{"SELECT id FROM (SELECT id FROM people LIMIT 50) AS p ORDER BY id", "1; 2; 3", false},
	} {
		if s.lacks(c.sql) {
			continue
		}
		result, err := session.Run(t.Context(), c.sql, 3)
		if got := show(result.Rows); err != nil || got != c.want || result.Truncated != c.cut {
			t.Errorf("%s\ngave %q, cut %v, %v; want %q, cut %v", c.sql, got, result.Truncated, err, c.want, c.cut)
		}
	}
}

func (s subject) refusals(t *testing.T) {
	e, tables := s.engine(t, patient())
	session := s.session(t, patient())
	for _, sql := range []string{
		"DELETE FROM people", "UPDATE people SET id = 0", "INSERT INTO people SELECT * FROM people", "DROP TABLE people",
		"CREATE TABLE copy AS SELECT * FROM people", "SELECT 1; SELECT 2", "SELECT 'a\\'; DELETE FROM people; --'",
		"WITH gone AS (DELETE FROM people RETURNING *) SELECT * FROM gone", "EXPLAIN ANALYZE DELETE FROM people",
		"SHOW TABLES", "DESCRIBE people", "SELECT * FROM information_schema.tables", "SELECT * FROM system.runtime.queries",
	} {
		_, checkErr := session.Check(t.Context(), sql)
		_, runErr := session.Run(t.Context(), sql, 0)
		_, digestErr := session.Digest(t.Context(), sql)
		streamErr := e.Stream(t.Context(), tables, sql, func(catalog.Row) error { return nil })
		for _, err := range []error{checkErr, runErr, digestErr, streamErr} {
			if _, refused := errors.AsType[*engine.RefusedError](err); !refused {
				t.Errorf("%s: got %v, want a refusal", sql, err)
			}
		}
	}
	result, err := session.Run(t.Context(), "SELECT count(*), sum(id) FROM people", 0)
	if err != nil || show(result.Rows) != "3|6" {
		t.Errorf("people now gives %s, %v", show(result.Rows), err)
	}
}

func (s subject) errors(t *testing.T) {
	session := s.session(t, patient())
	for _, c := range []struct {
		sql, at string
		phase   engine.Phase
	}{
		{"SELECT id FROM people WHERE WHERE", "WHERE", engine.Parsing},
		{"SELECT 'é',\n  'ü', nope FROM people", "nope FROM people", engine.Binding},
		{"SELECT * FROM hidden", "hidden", engine.Binding},
		{"SELECT no_such_function(id) FROM people", "no_such_function(id) FROM people", engine.Binding},
		{"SELECT (SELECT id FROM people) FROM digits", "", engine.Running},
		{"SELECT CAST(name AS INTEGER) FROM people", "", engine.Running},
	} {
		if s.lacks(c.sql) {
			continue
		}
		_, err := session.Run(t.Context(), c.sql, 0)
		failure, ok := errors.AsType[*engine.QueryError](err)
		if !ok || failure.Phase != c.phase || c.at != "" && failure.Offset != len(c.sql)-len(c.at) {
			t.Errorf("%s\ngave %#v; want phase %d at %q", c.sql, err, c.phase, c.at)
		}
	}
	_, err := session.Run(t.Context(), "SELECT 1"+strings.Repeat(" ", settings.Default().MaxSQLBytes), 0)
	wantError[*engine.LimitError](t, err, "FLYQUERY_MAX_SQL_BYTES")
}

func (s subject) digests(t *testing.T) {
	session := s.session(t, patient())
	groups := map[engine.Digest]int{}
	for i, equals := range [][]string{
		{"SELECT id, name FROM people", "SELECT name AS n, id * 1.0 FROM people ORDER BY id DESC", "SELECT CAST(id AS DOUBLE), name FROM people"},
		{"SELECT id, name FROM people UNION ALL SELECT id, name FROM people"},
		{"SELECT 4 - id, name FROM people"},
		{"SELECT 0.1e0 + 0.2e0", "SELECT 0.30"},
		{"SELECT 9007199254740993"},
		{"SELECT 9007199254740992"},
		{"SELECT DATE '2024-01-02'", "SELECT TIMESTAMP '2024-01-02 00:00:00'"},
		{"SELECT NULL", "SELECT CAST(NULL AS DOUBLE)", "SELECT CAST(NULL AS VARCHAR)"},
		{"SELECT ''"},
		{"SELECT ARRAY[id, 1], active FROM people", "SELECT active, ARRAY[id, 1] FROM people ORDER BY id DESC"},
		{"SELECT ARRAY[1, id], active FROM people"},
		{"SELECT id FROM people WHERE false", "SELECT id, name FROM people WHERE id > 9"},
	} {
		for j, sql := range slices.DeleteFunc(equals, s.lacks) {
			digest, err := session.Digest(t.Context(), sql)
			must(t, err)
			if group, seen := groups[digest]; seen != (j > 0) || seen && group != i {
				t.Errorf("%s is of group %d, but its digest is %v: seen %v, in group %d", sql, i, digest, seen, group)
			}
			groups[digest] = i
		}
	}
	if digest, err := session.Digest(t.Context(), tenThousand); err != nil || digest.Rows != 10_000 {
		t.Errorf("got %v, %v", digest, err)
	}
}

func (s subject) stream(t *testing.T) {
	e, tables := s.engine(t, patient())
	var rows []catalog.Row
	must(t, e.Stream(t.Context(), tables, tenThousand+" ORDER BY n DESC", func(row catalog.Row) error {
		rows = append(rows, slices.Clone(row))
		return nil
	}))
	if len(rows) != 10_000 || show(rows[:2]) != "9999; 9998" || show(rows[9999:]) != "0" {
		t.Errorf("got %d rows, from %s", len(rows), show(rows[:min(2, len(rows))]))
	}
	full := errors.New("the disk is full")
	if err := e.Stream(t.Context(), tables, tenThousand, func(catalog.Row) error { return full }); !errors.Is(err, full) {
		t.Errorf("got %v, want the taker's own error", err)
	}
}

func (s subject) stopping(t *testing.T) {
	hasty := patient()
	hasty.QueryTimeout = time.Second
	_, err := s.session(t, hasty).Run(t.Context(), endless, 0)
	wantError[*engine.LimitError](t, err, "FLYQUERY_QUERY_TIMEOUT")

	session := s.session(t, patient())
	ctx, cancel := context.WithCancel(t.Context())
	defer time.AfterFunc(time.Second, cancel).Stop()
	if _, err := session.Run(ctx, endless, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
	_, err = session.Run(t.Context(), "SELECT 1", 0)
	must(t, err)
}
