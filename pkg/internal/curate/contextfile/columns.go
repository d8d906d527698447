package contextfile

import (
	"slices"
	"strings"

	"flyquery/internal/sqllex"
)

// Columns lists, for each table that the file speaks of, the columns that it names.
func (f *File) Columns() map[string][]string {
	columns := map[string][]string{}
	add := func(table, column string) {
		if table, column = strings.ToLower(table), strings.ToLower(column); !slices.Contains(columns[table], column) {
			columns[table] = append(columns[table], column)
		}
	}
	for name, t := range f.Tables {
		columns[strings.ToLower(name)] = nil
		for column := range t.Columns {
			add(name, column)
		}
		for column := range t.Load.Types {
			add(name, column)
		}
	}
	var texts []string
	for _, m := range f.Metrics {
		texts = append(texts, m.Expression, m.Date)
	}
	for _, t := range f.Glossary {
		texts = append(texts, t.Means, t.Filter)
	}
	for _, r := range f.Relations {
		texts = append(texts, r.From, r.To)
	}
	for _, text := range texts {
		tokens := sqllex.Lenient.Tokens(text)
		for i, t := range tokens {
			if t.Is(".") && i > 0 && i+1 < len(tokens) {
				add(tokens[i-1].Value(), tokens[i+1].Value())
			}
		}
	}
	return columns
}
