package trino

import (
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/text"
)

// define writes a table as an entry of a WITH clause, and reports whether the statement uses a former name of a column.
func (f firewall) define(t catalog.Table, s statement) (string, bool) {
	query, renamed := s.WithFormerNames(t, f.address.qualify(t.Name))
	return text.QuoteName(t.Name) + " AS " + query, renamed
}

// withFormerNames redefines the tables whose columns the statement calls by a former name.
func (f firewall) withFormerNames(s statement, reads []string) (statement, error) {
	var definitions []string
	for _, t := range f.tables {
		if definition, renamed := f.define(t, s); renamed && slices.Contains(reads, t.Name) {
			definitions = append(definitions, definition)
		}
	}
	with := "WITH " + strings.Join(definitions, ", ")
	switch {
	case len(definitions) == 0:
		return s, nil
	case s.At(0).Is("with"):
		return parseStatement(with + "," + s.SQL[s.At(0).End():])
	default:
		return parseStatement(with + " " + s.SQL)
	}
}
