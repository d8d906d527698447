package profile_test

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine/duckdb"
	"flyquery/pkg/internal/ingest/profile"
	"flyquery/pkg/internal/values"
	"flyquery/pkg/settings"
)

// profiled makes a table of a query, and profiles it.
func profiled(t *testing.T, query string) (catalog.Table, []values.Column) {
	t.Helper()
	dir, s := t.TempDir(), settings.Default()
	s.IndexedValues = 1000
	db, err := duckdb.OpenWriter(t.Context(), filepath.Join(dir, "data.duckdb"), dir, s.Limits)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	err = db.Exec(t.Context(), "CREATE TABLE t AS "+query)
	if err != nil {
		t.Fatal(err)
	}
	fields, err := db.Describe(t.Context(), "FROM t")
	if err != nil {
		t.Fatal(err)
	}
	table := catalog.Table{Storage: "t"}
	for _, f := range fields {
		table.Columns = append(table.Columns, catalog.Column{Name: f.Name, Type: f.Type, Kind: f.Kind})
	}
	indexed, err := profile.Table(t.Context(), db, &table, nil, s.Loading)
	if err != nil {
		t.Fatal(err)
	}
	return table, indexed
}

func TestSmallTable(t *testing.T) {
	table, _ := profiled(t, `SELECT *, NULL::INT AS place FROM (VALUES (10, 'b', 0.5), (9, 'a', 0.5), (11, 'b', NULL)) AS rows(n, v, "values")`)
	for name, want := range map[string]catalog.Profile{
		"n":      {Distinct: 3, Unique: true, Complete: true, Min: "9", Max: "11", Values: []string{"9", "10", "11"}},
		"v":      {Distinct: 2, Complete: true, Indexed: true, Min: "a", Max: "b", Values: []string{"b", "a"}},
		"values": {Nulls: 1, Distinct: 1, Complete: true, Min: "0.5", Max: "0.5", Values: []string{"0.5"}},
		"place":  {Nulls: 3, Complete: true},
	} {
		if diff := cmp.Diff(want, table.Column(name).Profile); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestRepeatedTextIsOutlinedByItsGroups(t *testing.T) {
	table, _ := profiled(t, "SELECT CASE WHEN i % 4 > 0 THEN 'v' || i % 4 END AS kind, NULL::VARCHAR AS never FROM range(240000) AS numbers(i)")
	want := []catalog.Profile{
		{Nulls: 60000, Distinct: 3, Complete: true, Indexed: true, Min: "v1", Max: "v3", Values: []string{"v1", "v2", "v3"}},
		{Nulls: 240000, Complete: true, Indexed: true},
	}
	if diff := cmp.Diff(want, []catalog.Profile{table.Columns[0].Profile, table.Columns[1].Profile}); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestLargeTable(t *testing.T) {
	table, indexed := profiled(t, `SELECT
		i AS dense, greatest(i, 1)::SMALLINT AS one_repeat, i * 1000000 AS sparse, 'k' || i AS code, 'v' || i % 100 AS town,
		CASE WHEN i < 10 THEN 'rare' WHEN i < 9000 THEN 'usual' END AS status, TIMESTAMP '2024-03-01 10:00' AS seen,
		repeat('x', 400) AS essay, [1] AS list, NULL::DATE AS never FROM range(10000) AS numbers(i)`)
	if table.Rows != 10000 || len(indexed) != 2 || len(indexed[0].Values) != 100 {
		t.Fatalf("got %d rows and %d indexed columns", table.Rows, len(indexed))
	}
	const moment = "2024-03-01T10:00:00"
	for name, want := range map[string]catalog.Profile{
		"dense":      {Distinct: 10000, Unique: true, Min: "0", Max: "9999"},
		"one_repeat": {Distinct: 9999, Min: "1", Max: "9999"},
		"sparse":     {Distinct: 10000, Unique: true, Min: "0", Max: "9999000000"},
		"code":       {Distinct: 10000, Unique: true, Min: "k0", Max: "k9999"},
		"town":       {Distinct: 100, Indexed: true, Min: "v0", Max: "v99"},
		"status":     {Nulls: 1000, Distinct: 2, Complete: true, Indexed: true, Min: "rare", Max: "usual", Values: []string{"usual", "rare"}},
		"seen":       {Distinct: 1, Complete: true, Min: moment, Max: moment, Values: []string{moment}},
		"list":       {Distinct: 1, Values: []string{"[1]"}},
		"never":      {Nulls: 10000, Complete: true},
	} {
		got := table.Column(name).Profile
		if want.Values == nil && len(got.Values) == 8 {
			got.Values = nil
		}
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
	if essay := table.Column("essay").Profile; essay.Complete || essay.Indexed || len(essay.Values[0]) != settings.Default().IndexedValueLen {
		t.Errorf("long text gave %+v", essay)
	}
}

func TestLooksPersonal(t *testing.T) {
	for _, c := range []struct {
		name   string
		values []string
		want   bool
	}{
		{"note", []string{"late", "write to al@example.org", "paid", "lost", "ok"}, true},
		{"x", []string{"+44 20 7946 0000"}, true},
		{"x", []string{"(202) 555-0100", "202-555-0101"}, true},
		{"x", []string{"4111 1111 1111 1111", "5500005555555559"}, true},
		{"x", []string{"GB82 WEST 1234 5698 7654 32"}, true},
		{"x", []string{"078-05-1120"}, true},
		{"HomePhone", []string{"030-0074321"}, true},
		{"Account No.", []string{"31926819"}, true},
		{"x", []string{"4111111111111112"}, false},
		{"order_id", []string{"31926819", "CA-2014-115812"}, false},
		{"mobile", []string{"yes", "12"}, false},
		{"mobile_signup", []string{"2024-03-01"}, false},
		{"phone_sales", []string{"125000.50"}, false},
		{"x", []string{"2024-03-01", "3 @ 4.50"}, false},
		{"email", nil, false},
	} {
		if got := profile.LooksPersonal(c.name, c.values); got != c.want {
			t.Errorf("LooksPersonal(%q, %q) = %v", c.name, c.values, got)
		}
	}
}
