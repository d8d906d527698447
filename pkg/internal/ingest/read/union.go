package read

import (
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/ingest/read/infer"
	"flyquery/pkg/internal/text"
)

// gatherColumns matches the parts' columns by name.
func (j *job) gatherColumns() error {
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
			if j.columns[at].typed = j.columns[at].typed && c.typed; j.columns[at].stored != c.stored {
				j.columns[at].stored = infer.Unsaid
			}
		}
		if p != j.Parts[0] && shared == 0 {
			return fmt.Errorf("%s shares no column with %s, so they cannot be one table; load them without --table, or choose one with --sheet", p.Place(), j.Parts[0].Place())
		}
	}
	for i, c := range j.columns {
		j.columns[i].typed = c.typed && j.Options.Types[c.Name] == ""
		j.evidence = append(j.evidence, infer.Column{Name: c.Name, Header: c.Header, Stored: c.stored})
	}
	for _, p := range j.Parts {
		if len(p.Columns) < len(j.columns) {
			own := p.Names()
			lacking := slices.DeleteFunc(names(j.columns), func(name string) bool { return slices.Contains(own, name) })
			p.findings = append(p.findings, finding.Doubt("columns_differ", "it lacks %s, which other files have; its rows are empty there", finding.List(lacking)))
		}
	}
	return nil
}

// union is SQL for the rows of the first n parts, with a cell for each of the job's columns.
func (j *job) union(n int) string {
	selects := make([]string, n)
	for part, p := range j.Parts[:n] {
		own := map[string]int{}
		for i, c := range p.Columns {
			own[c.Name] = i
		}
		cells := joinEach(len(j.columns), func(i int) string {
			cell := "NULL"
			if at, ok := own[j.columns[i].Name]; ok {
				cell = "part." + cellName(at)
			}
			if !j.columns[i].typed {
				cell += "::VARCHAR"
			}
			return cell + " AS " + cellName(i)
		})
		if j.Labels != nil {
			cells += ", " + text.QuoteString(j.Labels[part]) + " AS " + SourceColumn
		}
		selects[part] = fmt.Sprintf("SELECT %s FROM (%s) AS part", cells, p.rows.query())
	}
	return strings.Join(selects, " UNION ALL ")
}
