// Package resulttest writes the results that tests of the terminal draw.
package resulttest

import (
	"strings"

	"flyquery/pkg/catalog"
)

// Of builds a result from a header such as "city:text|sales:float" and rows
// such as "Oslo|1.5". The cell NULL is NULL.
func Of(header string, rows ...string) catalog.Result {
	var result catalog.Result
	for column := range strings.SplitSeq(header, "|") {
		name, kind, _ := strings.Cut(column, ":")
		result.Columns = append(result.Columns, catalog.Field{Name: name, Kind: catalog.Kind(kind)})
	}
	for _, line := range rows {
		row := make(catalog.Row, len(result.Columns))
		for i, cell := range strings.Split(line, "|") {
			if cell != "NULL" {
				row[i] = catalog.Value{Kind: result.Columns[i].Kind, Text: cell}
			}
		}
		result.Rows = append(result.Rows, row)
	}
	return result
}
