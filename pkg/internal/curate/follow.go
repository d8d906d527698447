package curate

import (
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/meaning"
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

// reference is a place, outside SQL, where something that a user taught names a column.
type reference struct {
	label, table, column string
	rename               func(column string)
}

func references(cat *catalog.Catalog) []reference {
	var all []reference
	qualified := func(label string, name *string) {
		table, column, _ := strings.Cut(*name, ".")
		all = append(all, reference{label, table, column, func(column string) { *name = table + "." + column }})
	}
	for i, t := range cat.Terms {
		qualified(termLabel(t), &cat.Terms[i].Means)
	}
	for i, m := range cat.Metrics {
		qualified("metric "+m.Name, &cat.Metrics[i].Date)
	}
	stated := func(table, about string, statements []catalog.Statement) {
		for _, s := range statements {
			for i, column := range s.Values {
				if meaning.NamesColumns(s) {
					all = append(all, reference{"the " + s.Fact + " of " + about, table, column, func(column string) { s.Values[i] = column }})
				}
			}
		}
	}
	for _, t := range cat.Tables {
		stated(t.Name, t.Name, t.Stated)
		for _, c := range t.Columns {
			stated(t.Name, t.Name+"."+c.Name, c.Stated)
		}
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
	for _, r := range references(cat) {
		own := strings.HasPrefix(r.label, "the ") // a table's own facts go with it
		if r.table == table && (column == "" && !own || r.column == column) && !slices.Contains(labels, r.label) {
			labels = append(labels, r.label)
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
			from, to := r.Columns()
			for j := range from {
				rename(r.FromTable, &from[j])
				rename(r.ToTable, &to[j])
			}
			*r = joining(*r, from, to)
		}
	}
	for _, r := range references(cat) {
		if renamed, ok := renames[r.column]; ok && r.table == table && chosen(r.label) {
			r.rename(renamed)
		}
	}
	for _, d := range definitions(cat) {
		if chosen(d.label) {
			*d.sql = expression.Rename(*d.sql, cat, table, renames)
		}
	}
}
