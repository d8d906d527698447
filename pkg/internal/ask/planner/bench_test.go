package planner_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner"
)

// BenchmarkPlan times reading a question, beside building the lexicon.
func BenchmarkPlan(b *testing.B) {
	n := openNursery(b)
	for _, cat := range []*catalog.Catalog{n.cat, widened(n.cat, 500)} {
		b.Run(fmt.Sprintf("tables=%d/lexicon", len(cat.Tables)), func(b *testing.B) {
			for b.Loop() {
				planner.New(cat, n.index, options)
			}
		})
		for _, c := range []struct {
			name, question string
		}{
			{"plain", "revenue by category"},
			{"involved", "names of the top 2 customers in texas by revenue from trees or grasses since July 2023"},
			{"declined", "average name of the flavour by month"},
			{"long", strings.Repeat("revenue by category and state in 2024, ", 25)},
			{"longest parsed", strings.Repeat("revenue by category and state in 2024, ", 7)},
		} {
			b.Run(fmt.Sprintf("tables=%d/%s", len(cat.Tables), c.name), func(b *testing.B) {
				p := planner.New(cat, n.index, options)
				for b.Loop() {
					_, err := p.Read(b.Context(), planner.Request{Question: c.question})
					check(b, err)
				}
			})
		}
	}
}

// widened adds tables of 20 columns, which share common names and are all joined, until there are size of them.
func widened(cat *catalog.Catalog, size int) *catalog.Catalog {
	wide := &catalog.Catalog{Tables: slices.Clone(cat.Tables), Relations: slices.Clone(cat.Relations), Metrics: cat.Metrics, Terms: cat.Terms}
	word := func(i int) string { return fmt.Sprintf("z%c%c%cx", 'a'+i%26, 'a'+i/26%26, 'a'+i/676%26) }
	for i := len(wide.Tables); i < size; i++ {
		parent := wide.Tables[i/2-3].Name
		t := catalog.Table{Name: word(i) + "_log", Rows: 1000, Columns: []catalog.Column{
			{Name: "id", Kind: catalog.KindInteger, Profile: catalog.Profile{Unique: true, Distinct: 1000}},
			{Name: "parent_id", Kind: catalog.KindInteger},
			{Name: "name", Kind: catalog.KindText},
			{Name: "created_date", Kind: catalog.KindDate},
			{Name: "status", Kind: catalog.KindText, Profile: catalog.Profile{Complete: true, Distinct: 2, Values: []string{"open " + word(i), "closed"}}},
		}}
		for j := len(t.Columns); j < 20; j++ {
			t.Columns = append(t.Columns, catalog.Column{Name: word(i*7+j) + []string{"_count", "_code", "_rate"}[j%3], Kind: catalog.KindInteger})
		}
		wide.Tables = append(wide.Tables, t)
		if wide.Table(parent).Column("id") == nil {
			parent = "plants"
		}
		wide.Relations = append(wide.Relations, catalog.Relation{FromTable: t.Name, FromColumn: "parent_id", ToTable: parent, ToColumn: "id", Usable: true})
	}
	return wide
}
