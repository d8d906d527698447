package trino

import (
	"slices"
	"strings"

	"flyquery/internal/sqllex"
	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/text"
)

// formerNames gives a select item for each former name of a column that the
// statement uses. Others are left out, so that SELECT * shows no column twice.
func formerNames(t catalog.Table, s statement) []string {
	var items []string
	for _, c := range t.Columns {
		for _, former := range c.FormerNames {
			used := slices.ContainsFunc(s.tokens, func(t sqllex.Token) bool { return t.Identifier() && t.Lower() == former })
			if used && !slices.Contains(t.ColumnNames(), former) {
				items = append(items, text.QuoteName(c.Name)+" AS "+text.QuoteName(former))
			}
		}
	}
	return items
}

// define writes a table, with more select items, as an entry of a WITH clause.
func (f firewall) define(t catalog.Table, items []string) string {
	return text.QuoteName(t.Name) + " AS (SELECT " + strings.Join(append([]string{"*"}, items...), ", ") + " FROM " + f.address.qualify(t.Name) + ")"
}

// withFormerNames redefines the tables whose columns the statement calls by a former name.
func (f firewall) withFormerNames(s statement, reads []string) (statement, error) {
	var definitions []string
	for _, t := range f.tables {
		if items := formerNames(t, s); len(items) > 0 && slices.Contains(reads, t.Name) {
			definitions = append(definitions, f.define(t, items))
		}
	}
	with := "WITH " + strings.Join(definitions, ", ")
	switch {
	case len(definitions) == 0:
		return s, nil
	case s.at(0).Is("with"):
		return parseStatement(with + "," + s.sql[s.at(0).End():])
	default:
		return parseStatement(with + " " + s.sql)
	}
}
