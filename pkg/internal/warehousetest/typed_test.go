package warehousetest

import (
	"testing"

	"flyquery/pkg/internal/query/querytest"
	"flyquery/pkg/internal/workspace"
)

// testTypedQueries runs the typed query's contract in a workspace that is connected to querytest.Tables.
// The query package runs it on DuckDB.
func testTypedQueries(t *testing.T, dir string) {
	space, err := workspace.Open(t.Context(), dir, workspace.Options{Settings: patient()})
	must(t, err)
	t.Cleanup(func() { must(t, space.Close()) })
	cat, err := space.Catalog(t.Context())
	must(t, err)
	e, err := space.Engine(cat, nil)
	must(t, err)
	session, err := e.Open(t.Context(), cat.Tables)
	must(t, err)
	t.Cleanup(func() { must(t, session.Close()) })
	querytest.Describe(cat)
	for _, c := range querytest.Cases() {
		t.Run(c.Name, func(t *testing.T) { c.Check(t, cat, e.Dialect(), session) })
	}
}

func TestTypedContractOnTrino(t *testing.T) {
	c := server(t)
	schema := c.schema(t)
	for _, table := range querytest.Tables {
		c.exec(t, schema, "CREATE TABLE $S."+table.Name+" AS "+table.SQL)
	}
	testTypedQueries(t, connect(t, c.plain+"/memory/"+schema, patient()).Dir())
}
