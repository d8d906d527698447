package warehousetest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/internal/engine"
	connecting "flyquery/pkg/internal/ingest/connect"
	"flyquery/pkg/internal/workspace"
	"flyquery/pkg/internal/workspace/workspacetest"
)

var shop = []string{
	`CREATE TABLE $S.customers COMMENT 'Who buys' AS SELECT * FROM (VALUES
		(1, 'Oslo', 'a@example.com'), (2, 'Lima', 'b@example.com'), (10, 'Lima', NULL)) AS t (id, city, email)`,
	"COMMENT ON COLUMN $S.customers.city IS 'Where they live'",
	`CREATE TABLE $S.orders AS SELECT n AS id, n % 2 + 1 AS customer_id, DATE '2024-01-01' + n * INTERVAL '1' DAY AS placed
		FROM UNNEST(sequence(1, 500)) AS t (n)`,
}

func reconnect(t *testing.T, w *flyquery.Workspace, options flyquery.ConnectOptions) *flyquery.Connected {
	t.Helper()
	connected, err := w.Connect(t.Context(), options)
	must(t, err)
	return connected
}

func changesOf(connected *flyquery.Connected) (changes []string) {
	for _, table := range connected.Tables {
		for _, c := range table.Changes {
			changes = append(changes, strings.TrimSpace(fmt.Sprintf("%s %s.%s %s", c.Change, c.Table, c.Column, c.NewColumn)))
		}
	}
	slices.Sort(changes)
	return changes
}

func TestConnectProfilesFromASample(t *testing.T) {
	c, small := server(t), patient()
	small.TrinoSampleRows = 100
	wire := c.relay(t)
	known := catalogOf(t, connect(t, wire.URL+"/memory/"+c.schema(t, shop...), small))

	customers, orders := known.Table("customers"), known.Table("orders")
	want := catalog.Column{
		Name: "city", Header: "city", Type: "VARCHAR(4)", Kind: catalog.KindText,
		Notes:   catalog.Notes{Description: "Where they live", DescribedBy: catalog.AuthorSource},
		Profile: catalog.Profile{Distinct: 2, Min: "Lima", Max: "Oslo", Values: []string{"Lima", "Oslo"}, Complete: true, Indexed: true},
		Meaning: catalog.ColumnMeaning{Role: catalog.Fact[catalog.Role]{Value: catalog.RoleCategory, Basis: catalog.Guessed}},
	}
	if diff := cmp.Diff(want, *customers.Column("city")); diff != "" {
		t.Error(diff)
	}
	if customers.Description != "Who buys" || customers.Column("id").Profile.Max != "10" || !customers.Column("email").Profile.Personal {
		t.Errorf("customers is %+v", customers)
	}
	if p := orders.Column("placed").Profile; orders.Rows != 500 || orders.RowsAtLeast || !p.Sampled || p.Complete || p.Max != "" {
		t.Errorf("a sample of orders was taken for the whole: %d rows, %+v", orders.Rows, p)
	}
	if r := known.Relations; len(r) != 1 || r[0].From() != "orders.customer_id" || !r[0].Usable || !strings.Contains(r[0].Reason, "sample") {
		t.Errorf("the relations are %+v", r)
	}
	for _, sql := range wire.sent() {
		if !strings.Contains(sql, "LIMIT") && !strings.HasPrefix(sql, "SHOW") && !strings.Contains(sql, "FROM system.") {
			t.Errorf("this read has no bound: %s", sql)
		}
	}
}

func TestConnectAgainReportsChanges(t *testing.T) {
	c := server(t)
	schema := c.schema(t, append(slices.Clone(shop), "CREATE TABLE $S.old AS SELECT 1 AS n")...)
	w := connect(t, c.plain+"/memory/"+schema, patient())
	same := reconnect(t, w, flyquery.ConnectOptions{})
	if slices.ContainsFunc(same.Tables, func(t catalog.Ingested) bool { return t.Changed }) || catalogOf(t, w).Table("orders").Snapshot != 1 {
		t.Errorf("nothing changed, but got %+v", same)
	}

	c.exec(t, schema, "DROP TABLE $S.old", "ALTER TABLE $S.customers RENAME TO before",
		"CREATE TABLE $S.customers AS SELECT CAST(id AS varchar) AS id, city AS home_city, id * 1.5 AS credit FROM $S.before", "DROP TABLE $S.before")
	_, err := runSQL(t, w, "SELECT * FROM old")
	wantError[*engine.ServerError](t, err, "run flyquery connect")

	changed := reconnect(t, w, flyquery.ConnectOptions{})
	want := []string{"ADDED customers.credit", "REMOVED customers.email", "RENAMED customers.city home_city", "TYPE_CHANGED customers.id"}
	if diff := cmp.Diff(want, changesOf(changed)) + cmp.Diff([]string{"old"}, changed.RemovedTables); diff != "" {
		t.Error(diff)
	}
	known := catalogOf(t, w)
	if len(known.Changes) != len(want) || changed.Tables[0].Changes[0].ID == 0 || known.Table("old") != nil {
		t.Errorf("the catalog holds %v and %+v", known.TableNames(), known.Changes)
	}
	if answer, err := runSQL(t, w, "SELECT max(city) FROM customers"); err != nil || show(answer.Rows) != "Oslo" {
		t.Errorf("the old name gave %s, %v", show(answer.Rows), err)
	}
}

func TestConnectGoesOnWithoutWhatOneTableWillNotTell(t *testing.T) {
	c, small := server(t), patient()
	small.TrinoSampleRows = 10
	schema := c.schema(t, "CREATE TABLE $S.base AS SELECT 1 AS n", "CREATE VIEW $S.broken AS SELECT n FROM $S.base",
		"CREATE VIEW $S.numbers AS SELECT n FROM UNNEST(sequence(1, 50)) AS t (n)")
	w := open(t, t.TempDir(), small)
	reconnect(t, w, flyquery.ConnectOptions{URL: c.plain + "/memory/" + schema})
	c.exec(t, schema, "DROP TABLE $S.base")
	connected := reconnect(t, w, flyquery.ConnectOptions{})
	if warned := connected.Tables[0].Warnings; len(warned) != 1 || warned[0].Code != "not_sampled" {
		t.Errorf("the broken view drew %v", warned)
	}
	if kept := catalogOf(t, w).Table("broken"); kept.Rows != 1 || kept.Columns[0].Profile.Max != "1" {
		t.Errorf("the broken view lost its profile: %+v", kept)
	}
	if numbers := catalogOf(t, w).Table("numbers"); numbers.Rows != 10 || !numbers.RowsAtLeast || connected.Warnings[0].Code != "rows_unknown" {
		t.Errorf("got %+v and %v", numbers, connected.Warnings)
	}
	reconnect(t, w, flyquery.ConnectOptions{Count: true})
	if numbers := catalogOf(t, w).Table("numbers"); numbers.Rows != 50 || numbers.RowsAtLeast {
		t.Errorf("after counting, got %+v", numbers)
	}
}

func TestFailedConnectLeavesTheCatalog(t *testing.T) {
	c := server(t)
	wire, schema := c.relay(t), c.schema(t, shop...)
	w := connect(t, wire.URL+"/memory/"+schema, patient())
	before := catalogOf(t, w)
	c.exec(t, schema, "CREATE TABLE $S.later AS SELECT 1 AS n")
	try := func(address string) error {
		_, err := w.Connect(t.Context(), flyquery.ConnectOptions{URL: address, Replace: true})
		return err
	}

	wantError[*catalog.NotFoundError](t, try(c.plain+"/memory/nope"), `unknown schema "nope"`)
	wantError[*catalog.NotFoundError](t, try(c.plain+"/nope/tiny"), "memory, system, tpch")
	wantError[*engine.ServerError](t, try(c.plain+"/memory/"+c.schema(t)), "shows no table")
	wire.loseAfter(`"orders" LIMIT`)
	wantError[*engine.ServerError](t, try(""), "the Trino server at "+wire.URL)
	wire.Close()
	wantError[*engine.ServerError](t, try(""), "cannot be reached")
	_, err := w.Connect(t.Context(), flyquery.ConnectOptions{URL: c.plain + "/tpch/tiny"})
	wantError[error](t, err, "--replace")

	if diff := cmp.Diff(before, catalogOf(t, w)); diff != "" {
		t.Error(diff)
	}
}

func TestFilesAndAServerDoNotMix(t *testing.T) {
	c := server(t)
	address := c.plain + "/memory/" + c.schema(t, oneTable)
	_, err := connect(t, address, patient()).Ingest(t.Context(), flyquery.IngestOptions{Paths: []string{"-"}, Table: "more", Stdin: strings.NewReader("a\n1\n")})
	wantError[error](t, err, workspace.ErrConnected.Error())
	_, err = open(t, workspacetest.New(t, contractTables...).Dir(), patient()).Connect(t.Context(), flyquery.ConnectOptions{URL: address})
	wantError[error](t, err, connecting.ErrHoldsFiles.Error())
}
