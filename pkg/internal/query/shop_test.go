package query_test

import (
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/query/querytest"
	"flyquery/pkg/internal/workspace/workspacetest"
)

// shop is a small database with every shape of join: chains, a bridge with no key, two keys to one table, and a key to its own.
type shop struct {
	cat     *catalog.Catalog
	session engine.Session
}

func openShop(t *testing.T) shop {
	t.Helper()
	s := openTables(t,
		workspacetest.Table{Name: "towns", Query: `FROM (VALUES (1, 'Ayr'), (2, 'Bath')) t(id, name)`},
		workspacetest.Table{Name: "people", Query: `FROM (VALUES (1, 'Ann', 1, 2, NULL), (2, 'O''Neil', 2, 2, 1), (3, 'Cy', 1, 1, 1)) t(id, name, born_in, lives_in, mentor)`},
		workspacetest.Table{Name: "order", Query: `FROM (VALUES
			(1, 1, DATE '2024-01-07', 10.5), (2, 1, DATE '2024-02-01', 10.5), (3, 2, DATE '2024-04-30', 4.0), (4, NULL, DATE '2024-04-02', 1.0)) t(id, person, "day", "ship fee")`},
		workspacetest.Table{Name: "lines", Query: `FROM (VALUES (1, 1, 2), (1, 1, 2), (1, 2, 1), (2, 2, 3), (3, 3, 5)) t("order", item, quantity)`},
		workspacetest.Table{Name: "items", Query: `FROM (VALUES (1, 'pen', 2), (2, 'pen', 3), (3, 'ink', 7), (4, 'pad', 1)) t(id, kind, price)`},
		workspacetest.Table{Name: "tags", Query: `FROM (VALUES (1, 'red'), (1, 'new'), (2, 'red')) t(item, tag)`},
		workspacetest.Table{Name: "notes", Query: `SELECT 'alone' AS note`},
	)
	cat := s.cat
	for _, r := range []string{"people born_in towns", "people lives_in towns", "people mentor people", "order person people", "lines order order", "lines item items", "tags item items"} {
		parts := strings.Fields(r)
		cat.Relations = append(cat.Relations, catalog.Relation{FromTable: parts[0], FromColumn: parts[1], ToTable: parts[2], ToColumn: "id", Usable: true})
	}
	cat.Relations = append(cat.Relations, catalog.Relation{FromTable: "notes", FromColumn: "note", ToTable: "towns", ToColumn: "name"})
	return s
}

func openTables(t *testing.T, tables ...workspacetest.Table) shop {
	t.Helper()
	w := workspacetest.New(t, tables...)
	cat, err := w.Catalog(t.Context())
	check(t, err)
	e, err := w.Engine(cat, nil)
	check(t, err)
	session, err := e.Open(t.Context(), cat.Tables)
	check(t, err)
	t.Cleanup(func() { check(t, session.Close()) })
	return shop{cat, session}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run compiles a query and passes it through the firewall, giving its rows as "a b; c d".
func (s shop) run(t *testing.T, q query.Query) string {
	t.Helper()
	compiled, err := query.Compile(q, s.cat, query.DuckDB)
	if err != nil {
		t.Fatalf("%s: %v", query.Read(q, s.cat), err)
	}
	return s.rows(t, compiled.SQL)
}

func (s shop) rows(t *testing.T, sql string) string {
	t.Helper()
	result, err := s.session.Run(t.Context(), sql, 0)
	if err != nil {
		t.Fatalf("%v in\n%s", err, sql)
	}
	return querytest.Show(result.Rows)
}

var (
	name     = query.Col("people", "name")
	day      = query.Col("order", "day")
	fee      = query.Col("order", "ship fee")
	quantity = query.Col("lines", "quantity")
	kind     = query.Col("items", "kind")
	price    = query.Col("items", "price")
	tag      = query.Col("tags", "tag")
	town     = query.Col("towns", "name")
)

func sum(e query.Expr) query.Expr          { return query.Call(query.Sum, e) }
func is(e query.Expr, s string) query.Expr { return query.Call(query.Equal, e, query.String(s)) }
func exprs(e ...query.Expr) []query.Expr   { return e }
func down(e query.Expr) []query.Order      { return []query.Order{{Expr: e, Descending: true}} }

func via(e query.Expr, key string) query.Expr {
	e.Via = key
	return e
}

func filtered(aggregate, test query.Expr) query.Expr {
	aggregate.Filter = &test
	return aggregate
}
