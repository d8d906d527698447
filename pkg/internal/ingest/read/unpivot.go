package read

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/ingest/read/infer"
	"flyquery/pkg/internal/text"
)

// unpivoted are a wide part's rows, each made into a row for every one of some columns.
type unpivoted struct {
	rows
	cells string
}

func (u unpivoted) query() string {
	return fmt.Sprintf("SELECT %s FROM (%s) AS wide", u.cells, u.rows.query())
}

// Unpivot turns the columns that the options name into rows: one column for their headers, and one for their values.
// It comes before types are chosen, so that all the values are read alike.
func (r *Reader) Unpivot(ctx context.Context, p *Part, o catalog.LoadOptions) error {
	chosen, err := chooseColumns(p.Names(), o.Unpivot)
	if err != nil {
		return fmt.Errorf("%s: --unpivot: %w", p.Place(), err)
	}
	if err := r.settleTotals(ctx, p, o); err != nil {
		return err
	}
	var columns []Column
	var cells, headers, values []string
	value := Column{Name: cmp.Or(Name(o.ValuesTo), "value"), stored: p.Columns[slices.Index(chosen, true)].storedAs()}
	for i, c := range p.Columns {
		if !chosen[i] {
			columns, cells = append(columns, c), append(cells, "wide."+cellName(i))
			continue
		}
		headers, values = append(headers, text.QuoteString(cmp.Or(c.Header, c.Name))), append(values, "wide."+cellName(i)+"::VARCHAR")
		if c.storedAs() != value.stored {
			value.stored = infer.Unsaid
		}
	}
	for _, added := range []Column{{Name: cmp.Or(Name(o.NamesTo), "name")}, value} {
		if slices.Contains(names(columns), added.Name) {
			return fmt.Errorf("%s: --unpivot: it has a column %s already; name the new ones with --names-to and --values-to", p.Place(), added.Name)
		}
		added.Header = added.Name
		columns = append(columns, added)
	}
	cells = append(cells, "unnest(["+strings.Join(headers, ", ")+"])", "unnest(["+strings.Join(values, ", ")+"])")
	p.Columns, p.rows = columns, unpivoted{p.rows, joinEach(len(cells), func(i int) string { return cells[i] + " AS " + cellName(i) })}
	p.findings = append(p.findings, finding.Note("unpivoted", "made rows of %s, under %s and %s", finding.Count(len(headers), "column"), columns[len(columns)-2].Name, value.Name))
	return nil
}

// settleTotals loads a part as it stands, if only that can tell whether its last rows are totals.
func (r *Reader) settleTotals(ctx context.Context, p *Part, o catalog.LoadOptions) error {
	if d, ok := p.rows.(*delimited); !ok || !d.holdsTotals() {
		return nil
	}
	const storage = "before_unpivot"
	if _, err := r.Load(ctx, Request{Storage: storage, Parts: []*Part{p}, Options: o}); err != nil {
		return err
	}
	return r.Engine.Exec(ctx, "DROP TABLE "+storage)
}

// chooseColumns marks the columns that some names and ranges select. It selects at least one, or fails.
func chooseColumns(columns, wanted []string) ([]bool, error) {
	chosen := make([]bool, len(columns))
	for _, item := range wanted {
		first, last, isRange := strings.Cut(item, "..")
		if !isRange {
			last = first
		}
		ends := []int{0, len(columns) - 1}
		for i, end := range []string{first, last} {
			if end == "" && isRange {
				continue
			}
			if ends[i] = slices.Index(columns, Name(end)); ends[i] < 0 {
				return nil, &catalog.NotFoundError{Kind: "column", Name: end, Known: columns}
			}
		}
		for i := slices.Min(ends); i <= slices.Max(ends); i++ {
			chosen[i] = true
		}
	}
	return chosen, nil
}
