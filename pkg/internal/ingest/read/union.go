package read

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine/duckdb"
	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/ingest/read/infer"
	"flyquery/pkg/internal/text"
)

// gatherColumns matches the parts' columns by name.
func (j *job) gatherColumns(ctx context.Context) error {
	position := map[string]int{}
	for _, p := range j.Parts {
		shared := 0
		for i := range p.Columns {
			if j.Labels != nil && p.Columns[i].Name == SourceColumn {
				p.Columns[i].Name = OwnSourceColumn
			}
			c := p.Columns[i]
			at, seen := position[c.Name]
			if !seen {
				position[c.Name], j.columns = len(j.columns), append(j.columns, c)
				continue
			}
			shared++
			if err := j.unite(ctx, &j.columns[at], c); err != nil {
				return err
			}
		}
		if p != j.Parts[0] && shared == 0 {
			return fmt.Errorf("%s shares no column with %s, so they cannot be one table; load them without --table, or choose one with --sheet", p.Place(), j.Parts[0].Place())
		}
	}
	for i, c := range j.columns {
		if j.Options.Types[c.Name]+j.Options.Coerce[c.Name] != "" || len(j.Options.Map[c.Name]) > 0 {
			j.columns[i].sqlType, j.columns[i].stored = "", c.storedAs()
			if c.sqlType == "VARCHAR" {
				j.columns[i].stored = infer.AsString
			}
		}
		j.evidence = append(j.evidence, infer.Column{Name: c.Name, Header: c.Header, Stored: j.columns[i].stored, Above: j.Above[c.Name], Counts: map[string]int{}})
	}
	j.noteLacking()
	return nil
}

// unite makes a column able to hold the values of its namesake in another part.
func (j *job) unite(ctx context.Context, c *Column, other Column) error {
	float := func(c Column) bool { return duckdb.KindOf(c.sqlType) == catalog.KindFloat }
	numbers := c.storedAs() == infer.AsNumber && other.storedAs() == infer.AsNumber
	switch {
	case c.sqlType == other.sqlType && c.stored == other.stored:
	case c.typed() && other.typed() && (!numbers || float(*c) == float(other)):
		fields, err := j.Engine.Describe(ctx, fmt.Sprintf("SELECT NULL::%s UNION ALL SELECT NULL::%s", c.sqlType, other.sqlType))
		if err != nil {
			return fmt.Errorf("column %s: %w", c.Name, err)
		}
		c.sqlType = fields[0].Type
	case numbers: // as text, since the engine would round a long integer to suit a float
		c.sqlType, c.stored = "", infer.AsNumber
	default:
		c.sqlType, c.stored = "", infer.Unsaid
	}
	return nil
}

func (j *job) noteLacking() {
	for _, p := range j.Parts {
		if len(p.Columns) < len(j.columns) {
			own := p.Names()
			lacking := slices.DeleteFunc(names(j.columns), func(name string) bool { return slices.Contains(own, name) })
			p.findings = append(p.findings, finding.Doubt("columns_differ", "it lacks %s, which other files have; its rows are empty there", finding.List(lacking)))
		}
	}
}

// batchSize bounds the files of one statement. The engine plans a statement in time that
// grows with the square of its files, and cannot be interrupted while it does.
const batchSize = 16

// batches gives SQL for all the rows, a few parts at a time.
func (j *job) batches() iter.Seq[string] {
	return func(yield func(string) bool) {
		for first := 0; first < len(j.Parts) && yield(j.union(first, batchSize)); {
			first += batchSize
		}
	}
}

// union is SQL for the rows of at most n parts, with a cell for each of the job's columns.
func (j *job) union(first, n int) string {
	selects := make([]string, min(n, len(j.Parts)-first))
	for part := range selects {
		p := j.Parts[first+part]
		own := map[string]int{}
		for i, c := range p.Columns {
			own[c.Name] = i
		}
		cells := joinEach(len(j.columns), func(i int) string {
			cell := "NULL"
			if at, ok := own[j.columns[i].Name]; ok {
				cell = "part." + cellName(at)
			}
			return cell + "::" + cmp.Or(j.columns[i].sqlType, "VARCHAR") + " AS " + cellName(i)
		})
		if j.Labels != nil {
			cells += ", " + text.QuoteString(j.Labels[first+part]) + " AS " + SourceColumn
		}
		selects[part] = fmt.Sprintf("SELECT %s FROM (%s) AS part", cells, p.rows.query())
	}
	return strings.Join(selects, " UNION ALL ")
}
