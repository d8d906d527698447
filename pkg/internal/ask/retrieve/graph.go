package retrieve

import (
	"slices"

	"flyquery/pkg/catalog"
)

// graph holds, by table, the usable relations that touch it.
type graph map[string][]catalog.Relation

func newGraph(cat *catalog.Catalog) graph {
	g := graph{}
	for _, r := range cat.Relations {
		if !r.Usable {
			continue
		}
		g[r.FromTable] = append(g[r.FromTable], r)
		if r.ToTable != r.FromTable {
			g[r.ToTable] = append(g[r.ToTable], r)
		}
	}
	return g
}

// across returns the table at the other end of r.
func across(r catalog.Relation, from string) string {
	if r.FromTable == from {
		return r.ToTable
	}
	return r.FromTable
}

func (g graph) uses(table, column string) bool {
	return slices.ContainsFunc(g[table], func(r catalog.Relation) bool {
		return r.FromTable == table && r.FromColumn == column || r.ToTable == table && r.ToColumn == column
	})
}

// link returns table, and after it the tables on its shortest way to any of taken, if there is a short one.
func (g graph) link(table string, taken []string) []string {
	const longestWay = 4 // joins
	seen := map[string]bool{table: true}
	for ways := [][]string{{table}}; len(ways) > 0 && len(ways[0]) <= longestWay; ways = ways[1:] {
		way := ways[0]
		end := way[len(way)-1]
		for _, r := range g[end] {
			next := across(r, end)
			if slices.Contains(taken, next) {
				return way
			}
			if !seen[next] {
				seen[next] = true
				ways = append(ways, append(slices.Clip(way), next))
			}
		}
	}
	return []string{table}
}
