package query_test

import (
	"fmt"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

// BenchmarkCompile joins three of a tree of tables, with and without the index that a planner keeps.
func BenchmarkCompile(b *testing.B) {
	for _, size := range []int{10, 500} {
		cat := &catalog.Catalog{}
		for i := range size {
			cat.Tables = append(cat.Tables, catalog.Table{Name: fmt.Sprint("t", i), Columns: []catalog.Column{
				{Name: "id", Kind: catalog.KindInteger}, {Name: "parent", Kind: catalog.KindInteger},
				{Name: "name", Kind: catalog.KindText}, {Name: "amount", Kind: catalog.KindFloat},
			}})
			cat.Relations = append(cat.Relations, catalog.Relation{FromTable: fmt.Sprint("t", i), FromColumn: "parent", ToTable: fmt.Sprint("t", i/2), ToColumn: "id", Usable: i > 0})
		}
		column := func(table int, name string) query.Expr { return query.Col(fmt.Sprint("t", table), name) }
		total := sum(column(size-1, "amount"))
		q := query.Query{Select: query.Outputs(column((size-1)/4, "name"), total), Where: exprs(is(column((size-1)/2, "name"), "x")), OrderBy: down(total), Limit: 5}
		kept := query.NewCompiler(cat, query.DuckDB)
		for name, compiler := range map[string]func() *query.Compiler{
			"kept":  func() *query.Compiler { return kept },
			"fresh": func() *query.Compiler { return query.NewCompiler(cat, query.DuckDB) },
		} {
			b.Run(fmt.Sprint(size, " tables/", name), func(b *testing.B) {
				for b.Loop() {
					if _, err := compiler().Compile(q); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
