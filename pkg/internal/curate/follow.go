package curate

import (
	"fmt"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query/expression"
)

// definition is a piece of SQL that a user taught, with what it is called in messages and in SchemaChange.Followed.
type definition struct {
	label string
	sql   *string
}

func definitions(cat *catalog.Catalog) []definition {
	var all []definition
	for i, m := range cat.Metrics {
		all = append(all, definition{"metric " + m.Name, &cat.Metrics[i].Expression})
	}
	for i, t := range cat.Terms {
		all = append(all, definition{termLabel(t), &cat.Terms[i].Filter})
	}
	for i, e := range cat.Examples {
		all = append(all, definition{fmt.Sprintf("example %d", e.ID), &cat.Examples[i].SQL})
	}
	return all
}

func termLabel(t catalog.Term) string { return "term " + t.Name }

func relationLabel(r catalog.Relation) string { return fmt.Sprintf("relation %d", r.ID) }

// users lists the definitions that name a column, or the table when column is empty.
func users(cat *catalog.Catalog, table, column string) []string {
	var labels []string
	for _, d := range definitions(cat) {
		if expression.Uses(*d.sql, cat, table, column) {
			labels = append(labels, d.label)
		}
	}
	for _, t := range cat.Terms {
		if meantTable, meantColumn, _ := strings.Cut(t.Means, "."); meantTable == table && (column == "" || meantColumn == column) {
			labels = append(labels, termLabel(t))
		}
	}
	return labels
}

// dependants lists all that a rename of the column would rewrite.
func dependants(cat *catalog.Catalog, table, column string) []string {
	labels := users(cat, table, column)
	for _, r := range cat.Relations {
		if r.Joins(table, column) {
			labels = append(labels, relationLabel(r))
		}
	}
	return labels
}

// DefinitionBroken is the code of a warning that a definition uses something that is gone.
const DefinitionBroken = "definition_broken"

// Orphans warns of each definition that uses a column that the changes took away.
func Orphans(cat *catalog.Catalog, changes []catalog.SchemaChange) []catalog.Warning {
	var warnings []catalog.Warning
	for _, change := range changes {
		if change.Change == catalog.ChangeRemoved || change.Change == catalog.ChangeRenamedCandidate {
			warnings = append(warnings, orphaned(cat, change.Table, change.Column)...)
		}
	}
	return warnings
}

func orphaned(cat *catalog.Catalog, table, column string) []catalog.Warning {
	labels := users(cat, table, column)
	if len(labels) == 0 {
		return nil
	}
	return []catalog.Warning{{
		Code:    DefinitionBroken,
		Message: fmt.Sprintf("%s is gone, which breaks %s", strings.TrimSuffix(table+"."+column, "."), strings.Join(labels, ", ")),
	}}
}

func everything(string) bool { return true }

// follow rewrites the chosen relations and definitions. It makes all the renames at once, since two columns may swap names.
func follow(cat *catalog.Catalog, table string, renames map[string]string, chosen func(label string) bool) {
	if len(renames) == 0 {
		return
	}
	rename := func(inTable string, column *string) {
		if renamed, ok := renames[*column]; ok && inTable == table {
			*column = renamed
		}
	}
	for i := range cat.Relations {
		if r := &cat.Relations[i]; chosen(relationLabel(*r)) {
			rename(r.FromTable, &r.FromColumn)
			rename(r.ToTable, &r.ToColumn)
		}
	}
	for i, t := range cat.Terms {
		if meantTable, column, ok := strings.Cut(t.Means, "."); ok && chosen(termLabel(t)) {
			rename(meantTable, &column)
			cat.Terms[i].Means = meantTable + "." + column
		}
	}
	for _, d := range definitions(cat) {
		if chosen(d.label) {
			*d.sql = expression.Rename(*d.sql, cat, table, renames)
		}
	}
}
