package inspect

import (
	"fmt"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/meaning"
)

const mostExamples = 3

// find reports something about a column, or about the table when that is nil, with
// the command that accepts it as the last remedy. What the user has accepted is not reported again.
func (i *inspection) find(c *catalog.Column, finding catalog.DataFinding) {
	accepted := meaning.Accepted(i.table, c)
	if slices.Contains(accepted, finding.Code) {
		return
	}
	if c != nil {
		finding.Column = c.Name
	}
	finding.Examples = finding.Examples[:min(len(finding.Examples), mostExamples)]
	finding.Remedies = append(finding.Remedies, i.annotate(c, "it is as it should be", repeated("--accept", append(accepted, finding.Code))...))
	i.report.Findings = append(i.report.Findings, finding)
}

func (i *inspection) annotate(c *catalog.Column, effect string, flags ...string) catalog.Remedy {
	subject := i.table.Name
	if c != nil {
		subject += "." + c.Name
	}
	return catalog.Remedy{Effect: effect, Arguments: append([]string{"tables", "annotate", subject}, flags...)}
}

// reload gives the remedy of loading the table's files again with these flags, if it came from files.
func (i *inspection) reload(effect string, flags ...string) []catalog.Remedy {
	const mostFiles = 3
	arguments := []string{"ingest"}
	for _, source := range i.table.Sources {
		arguments = append(arguments, source.Path)
	}
	switch files := len(i.table.Sources); {
	case files == 0:
		return nil
	case files > mostFiles:
		arguments = []string{"ingest", "FILES"}
	}
	return []catalog.Remedy{{Effect: effect, Arguments: slices.Concat(arguments, []string{"--table", i.table.Name}, flags)}}
}

func repeated(flag string, values []string) (flags []string) {
	for _, v := range values {
		flags = append(flags, flag, v)
	}
	return flags
}

// count writes "1 row" or "2 rows".
func count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun = english.Plural(noun)
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func valuesOf(counts []catalog.ValueCount) (values []string, rows int64) {
	for _, c := range counts {
		values, rows = append(values, c.Value), rows+c.Rows
	}
	return values, rows
}
