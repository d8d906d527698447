// Package workspacetest makes real workspaces for the tests of other packages.
package workspacetest

import (
	"fmt"
	"strconv"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/meaning"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/internal/values"
	"flyquery/pkg/internal/workspace"
	"flyquery/pkg/settings"
)

// Table is a table to load, with the query that gives its rows.
type Table struct{ Name, Query string }

// New returns a temporary workspace that holds the tables, and no relations.
func New(t testing.TB, tables ...Table) *workspace.Workspace {
	t.Helper()
	w, err := workspace.Open(t.Context(), "", workspace.Options{Settings: settings.Default(), Temporary: true})
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	Load(t, w, tables...)
	return w
}

// Load publishes a snapshot of each table, with an exact profile, the facts that names and profiles give, and every text value indexed.
func Load(t testing.TB, w *workspace.Workspace, tables ...Table) {
	t.Helper()
	load, err := w.BeginLoad(t.Context(), nil)
	must(t, err)
	defer func() { must(t, load.Close()) }()
	var loaded []catalog.Table
	var indexed []values.Column
	for _, source := range tables {
		table := catalog.Table{Name: source.Name, Storage: load.NewStorage()}
		must(t, load.Exec(t.Context(), "CREATE TABLE "+table.Storage+" AS "+source.Query))
		indexed = append(indexed, profile(t, load, &table)...)
		loaded = append(loaded, table)
	}
	_, err = load.Publish(t.Context(), indexed, func(c *catalog.Catalog) error {
		for _, table := range loaded {
			if old := c.Table(table.Name); old != nil {
				*old = table
			} else {
				c.Tables = append(c.Tables, table)
			}
		}
		return meaning.Study(t.Context(), meaning.Source{}, c, c.TableNames())
	})
	must(t, err)
}

func profile(t testing.TB, load *workspace.Load, table *catalog.Table) (indexed []values.Column) {
	t.Helper()
	fields, err := load.Describe(t.Context(), "FROM "+table.Storage)
	must(t, err)
	for _, f := range fields {
		groups, err := load.Run(t.Context(), fmt.Sprintf(
			"SELECT %s, count(*), min(%[1]s) OVER (), max(%[1]s) OVER () FROM %s GROUP BY 1 ORDER BY 2 DESC, 1", text.QuoteName(f.Name), table.Storage), 0)
		must(t, err)
		p := catalog.Profile{Complete: true, Indexed: f.Kind == catalog.KindText}
		table.Rows = 0
		for _, group := range groups.Rows {
			count, err := strconv.ParseInt(group[1].Text, 10, 64)
			must(t, err)
			table.Rows += count
			p.Min, p.Max = group[2].Text, group[3].Text
			if group[0].IsNull() {
				p.Nulls = count
			} else {
				p.Values = append(p.Values, group[0].Text)
			}
		}
		p.Distinct = int64(len(p.Values))
		p.Unique = p.Distinct == table.Rows-p.Nulls
		if p.Indexed {
			indexed = append(indexed, values.Column{Storage: table.Storage, Name: f.Name, Values: p.Values})
		}
		table.Columns = append(table.Columns, catalog.Column{Name: f.Name, Header: f.Name, Type: f.Type, Kind: f.Kind, Profile: p})
	}
	return indexed
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
