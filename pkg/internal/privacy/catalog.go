package privacy

import (
	"context"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/values"
)

// Catalog returns a copy of the catalog without the values that a model may not see.
// Metrics, terms and examples keep their literals, so that they still compile; see Definitions.
func (p *Policy) Catalog() *catalog.Catalog {
	c := *p.catalog
	c.Tables, c.Relations, c.Changes = slices.Clone(c.Tables), slices.Clone(c.Relations), nil
	for i, whole := range c.Tables {
		t := p.Table(whole)
		t.Load, t.Stated = catalog.LoadOptions{}, nil // both may quote cells
		for j, column := range t.Columns {
			t.Columns[j].Stated = nil
			t.Columns[j].Profile.Indexed = column.Profile.Indexed && p.Shows(column)
		}
		c.Tables[i] = t
	}
	for i := range c.Relations {
		c.Relations[i].Reason = ""
	}
	return &c
}

// Personal lists the personal columns of some tables, as table.column.
func Personal(tables []catalog.Table) (names []string) {
	for _, t := range tables {
		for _, c := range t.Columns {
			if personal(c) {
				names = append(names, t.Name+"."+c.Name)
			}
		}
	}
	return names
}

// Definitions returns copies in which private literals are hidden, also where the prose repeats them.
func (p *Policy) Definitions(metrics []catalog.Metric, terms []catalog.Term, examples []catalog.Example) ([]catalog.Metric, []catalog.Term, []catalog.Example) {
	metrics, terms, examples = slices.Clone(metrics), slices.Clone(terms), slices.Clone(examples)
	for i, m := range metrics {
		metrics[i].Expression = p.SQL(m.Expression)
		metrics[i].Description = p.Text(m.Description)
	}
	for i, t := range terms {
		terms[i].Filter = p.SQL(t.Filter)
		terms[i].Definition = p.Text(t.Definition)
	}
	for i, e := range examples {
		examples[i].SQL = p.SQL(e.SQL)
		examples[i].Question = p.Text(e.Question)
	}
	return metrics, terms, examples
}

// Index returns an index that finds only the values which a model may see.
func (p *Policy) Index(index values.Index) values.Index {
	if !p.sharesValues {
		return noValues{}
	}
	return values.Filter(index, func(m values.Match) bool { return p.showsNamed(m.Table + "." + m.Column) })
}

type noValues struct{}

func (noValues) Equal(context.Context, []string) ([]values.Match, error)         { return nil, nil }
func (noValues) Starting(context.Context, string, int) ([]values.Match, error)   { return nil, nil }
func (noValues) Containing(context.Context, string, int) ([]values.Match, error) { return nil, nil }
