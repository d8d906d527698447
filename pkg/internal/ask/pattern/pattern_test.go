package pattern

import (
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/workspace/workspacetest"
)

func TestEveryShapeRunsOnTheTablesThatItIsMadeFor(t *testing.T) {
	space := workspacetest.New(t,
		workspacetest.Table{Name: "order", Query: `SELECT 1 AS id, 1 AS shop_id, 'web' AS channel, 'a' AS "group", 2 AS weight, 9.5 AS unit_price, DATE '2020-01-02' AS day`},
		workspacetest.Table{Name: "shops", Query: `SELECT 1 AS id, 'Elm' AS town, 'Ivy' AS shop_name`},
	)
	cat, err := space.Catalog(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	e, err := space.Engine(cat, nil)
	if err != nil {
		t.Fatal(err)
	}
	session, err := e.Open(t.Context(), cat.Tables)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	relations := []catalog.Relation{{FromTable: "order", FromColumn: "shop_id", ToTable: "shops", ToColumn: "id"}}
	roles := cast("the group with the highest price", cat.Tables, relations)
	for _, s := range shapes {
		sql, complete := roles.fill(s.sql, func(name string) string { return name })
		if _, err := session.Run(t.Context(), sql, 0); err != nil || !complete {
			t.Errorf("%s: %v", sql, err)
		}
	}

	patterns := For("the group with the highest price", query.DuckDB, cat.Tables[:1], relations)
	if last := patterns[len(patterns)-1]; last.SQL != `SELECT "group" FROM "order" ORDER BY unit_price DESC LIMIT 1` || !strings.Contains(last.Question, "highest unit price") {
		t.Errorf("the best example is %+v", last)
	}
}
