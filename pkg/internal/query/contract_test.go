package query_test

import (
	"encoding/json"
	"testing"

	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/query/querytest"
	"flyquery/pkg/internal/workspace/workspacetest"
)

func openContract(t *testing.T) shop {
	t.Helper()
	var tables []workspacetest.Table
	for _, table := range querytest.Tables {
		tables = append(tables, workspacetest.Table{Name: table.Name, Query: table.SQL})
	}
	s := openTables(t, tables...)
	querytest.Describe(s.cat)
	return s
}

func TestContract(t *testing.T) {
	t.Parallel()
	s := openContract(t)
	for _, c := range querytest.Cases() {
		t.Run(c.Name, func(t *testing.T) {
			stored, err := json.Marshal(c.Query)
			check(t, err)
			c.Check(t, s.cat, query.DuckDB, s.session)
			if after, _ := json.Marshal(c.Query); string(after) != string(stored) {
				t.Errorf("compiling changed the query to %s", after)
			}
			c.Query = query.Query{}
			check(t, json.Unmarshal(stored, &c.Query))
			c.Check(t, s.cat, query.DuckDB, s.session)
		})
	}
}
