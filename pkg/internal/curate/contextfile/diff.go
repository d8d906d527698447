package contextfile

import (
	"maps"
	"reflect"
	"slices"

	"flyquery/pkg/catalog"
)

func same[T any](a, b T) bool { return reflect.DeepEqual(a, b) }

// diff lists the edits that lead from one document to another. It is never nil.
func diff(before, after document) []catalog.Edit {
	edits := []catalog.Edit{}
	if !same(before.Calendar, after.Calendar) {
		edits = append(edits, catalog.Edit{Kind: catalog.OfCalendar, Action: catalog.Updated, Changed: true})
	}
	edits = append(edits, compare(catalog.OfMetric, before.Metrics, after.Metrics, func(m metric) string { return m.Expression })...)
	edits = append(edits, compare(catalog.OfTerm, before.Glossary, after.Glossary, func(t term) string { return t.Filter + t.Means })...)
	edits = append(edits, compare(catalog.OfExample, before.examples(), after.examples(), func(example) string { return "" })...)
	edits = append(edits, compare(catalog.OfRelation, before.relations(), after.relations(), func(r relation) string { return r.Status })...)
	oldTables, oldColumns := before.notes()
	tables, columns := after.notes()
	notes := slices.Concat(
		compare(catalog.OfTable, oldTables, tables, func(table) string { return "" }),
		compare(catalog.OfColumn, oldColumns, columns, func(column) string { return "" }))
	for _, edit := range notes {
		edit.Action = catalog.Updated // the table or column itself neither comes nor goes
		if edit.Kind == catalog.OfTable && !same(oldTables[edit.Name].Load, tables[edit.Name].Load) {
			edit.Detail = "its load choices hold from the next ingest"
		}
		if edit.Kind == catalog.OfColumn && oldColumns[edit.Name].Personal && !columns[edit.Name].Personal {
			edit.Warnings = []catalog.Warning{{Code: "personal_tag_removed", Message: "the file does not tag " + edit.Name + " as personal, so a model may see its values"}}
		}
		edits = append(edits, edit)
	}
	return edits
}

func compare[T any](kind catalog.Subject, before, after map[string]T, detail func(T) string) []catalog.Edit {
	all := maps.Clone(before)
	maps.Copy(all, after)
	var edits []catalog.Edit
	for _, name := range slices.Sorted(maps.Keys(all)) {
		edit := catalog.Edit{Kind: kind, Name: name, Action: catalog.Updated, Changed: true, Detail: detail(all[name])}
		old, had := before[name]
		switch now, has := after[name]; {
		case !had:
			edit.Action = catalog.Added
		case !has:
			edit.Action = catalog.Removed
		case same(old, now):
			continue
		}
		edits = append(edits, edit)
	}
	return edits
}

func (d document) examples() map[string]example {
	byQuestion := map[string]example{}
	for _, e := range d.Examples {
		byQuestion[e.Question] = e
	}
	return byQuestion
}

func (d document) relations() map[string]relation {
	byJoin := map[string]relation{}
	for _, r := range d.Relations {
		byJoin[r.From+" = "+r.To] = r
	}
	return byJoin
}

// notes splits a document's notes into those on tables and those on columns.
func (d document) notes() (map[string]table, map[string]column) {
	tables, columns := map[string]table{}, map[string]column{}
	for name, t := range d.Tables {
		for columnName, c := range t.Columns {
			columns[name+"."+columnName] = c
		}
		if t.Columns = nil; !same(t, table{}) {
			tables[name] = t
		}
	}
	return tables, columns
}
