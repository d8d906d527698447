package duckdb

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/settings"
)

var orders = []catalog.Table{{
	Name: "orders", Storage: "stored_orders",
	Columns: []catalog.Column{{Name: "id"}, {Name: "region"}, {Name: "amount", Notes: catalog.Notes{FormerNames: []string{"total"}}}},
}}

// newEngine stores three orders, and a table that no session is given, under a path that is no URL.
func newEngine(t testing.TB) Engine {
	t.Helper()
	dir := t.TempDir()
	e := Engine{
		Path:   filepath.Join(dir, "it's #1 100%.duckdb"),
		Limits: settings.Default().Limits,
		Share:  func(context.Context) (func() error, error) { return func() error { return nil }, nil },
	}
	w, err := OpenWriter(t.Context(), e.Path, dir, e.Limits)
	must(t, err)
	must(t, w.Exec(t.Context(),
		"CREATE TABLE stored_orders AS FROM (VALUES (1, 'North', 10.5), (2, 'South', 4.0), (3, 'North', NULL)) t(id, region, amount)",
		"CREATE TABLE hidden AS SELECT 1"))
	must(t, w.Close())
	return e
}

func open(t testing.TB, e Engine) *session {
	t.Helper()
	s, err := e.open(t.Context(), orders)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// flat writes rows as "a,b;c,d", with NULL as ∅.
func flat(rows []catalog.Row) string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		cells := make([]string, len(row))
		for j, v := range row {
			if cells[j] = v.Text; v.IsNull() {
				cells[j] = "∅"
			}
		}
		lines[i] = strings.Join(cells, ",")
	}
	return strings.Join(lines, ";")
}
