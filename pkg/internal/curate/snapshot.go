// Package curate changes what a workspace knows. Its functions edit a catalog
// in place and do no IO, so any of them can run inside a transaction.
package curate

import (
	"cmp"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/meaning"
)

// Advance makes next the current snapshot of its table, and passes on what was
// known of the last one. It warns of each definition that a lost column breaks.
func Advance(cat *catalog.Catalog, next catalog.Table, changes []catalog.SchemaChange) []catalog.Warning {
	next.Columns = slices.Clone(next.Columns)
	current := cat.Table(next.Name)
	if current == nil {
		cat.Tables = append(cat.Tables, next)
		return nil
	}
	changes = slices.Clone(changes)
	renames := map[string]string{}
	for i, change := range changes {
		if old := current.Column(change.Column); old != nil && change.Change != catalog.ChangeAdded && change.Change != catalog.ChangeTypeChanged {
			changes[i].Notes = old.Notes
		}
		if change.Change == catalog.ChangeRenamed {
			renames[change.Column] = change.NewColumn
			changes[i].Followed = dependants(cat, current.Name, change.Column)
		}
	}
	warnings := Orphans(cat, changes)
	follow(cat, current.Name, renames, everything)
	cat.Changes = append(cat.Changes, changes...)
	carryNotes(cat, current, &next, changes)
	*current = next
	meaning.Apply(current)
	return warnings
}

func carryNotes(cat *catalog.Catalog, old, next *catalog.Table, changes []catalog.SchemaChange) {
	next.Description = cmp.Or(old.Description, next.Description)
	next.Synonyms, next.Stated = old.Synonyms, old.Stated
	notes := map[string]catalog.Notes{}
	for _, change := range cat.Changes { // a column that was removed earlier and returns gets its old notes back
		if change.Table == old.Name && (change.Change == catalog.ChangeRemoved || change.Change == catalog.ChangeRenamedCandidate) {
			notes[change.Column] = change.Notes
		}
	}
	for _, c := range old.Columns {
		notes[c.Name] = c.Notes
	}
	for _, change := range changes {
		if change.Change == catalog.ChangeRenamed {
			delete(notes, change.Column)
		}
	}
	// Any new column may be a personal one under another name, so it is tagged at once, without waiting for a confirmation.
	lostPersonal := slices.ContainsFunc(changes, func(c catalog.SchemaChange) bool { return c.Change != catalog.ChangeRenamed && c.Notes.Personal })
	for _, change := range changes {
		switch change.Change {
		case catalog.ChangeRenamed:
			notes[change.NewColumn] = withFormerName(change.Notes, change.Column)
		case catalog.ChangeRenamedCandidate:
			notes[change.NewColumn] = catalog.Notes{Personal: lostPersonal}
		case catalog.ChangeAdded:
			notes[change.Column] = inherit(notes[change.Column], catalog.Notes{Personal: lostPersonal})
		}
	}
	for i := range next.Columns {
		c := &next.Columns[i]
		c.Notes = inherit(notes[c.Name], sourceNotes(c.Notes))
	}
	dropTakenNames(next)
}

func sourceNotes(notes catalog.Notes) catalog.Notes {
	if notes.DescribedBy != catalog.AuthorSource {
		return catalog.Notes{}
	}
	return catalog.Notes{Description: notes.Description, DescribedBy: notes.DescribedBy}
}

func withFormerName(notes catalog.Notes, name string) catalog.Notes {
	notes.FormerNames = union(notes.FormerNames, []string{name})
	return notes
}

// inherit adds a predecessor's notes to a column's own. A user's description
// outranks the source's, which outranks a model's.
func inherit(old, own catalog.Notes) catalog.Notes {
	authors := []catalog.Author{"", catalog.AuthorModel, catalog.AuthorSource, catalog.AuthorUser}
	if slices.Index(authors, old.DescribedBy) > slices.Index(authors, own.DescribedBy) || own.Description == "" {
		own.Description, own.DescribedBy = old.Description, old.DescribedBy
	}
	own.Synonyms, own.FormerNames = union(old.Synonyms, own.Synonyms), union(old.FormerNames, own.FormerNames)
	own.Personal = own.Personal || old.Personal
	for _, statement := range old.Stated {
		if !slices.ContainsFunc(own.Stated, func(s catalog.Statement) bool { return s.Fact == statement.Fact }) {
			own.Stated = append(own.Stated, statement)
		}
	}
	return own
}

// dropTakenNames forgets a former name that a column now bears.
func dropTakenNames(t *catalog.Table) {
	names := t.ColumnNames()
	for i, c := range t.Columns {
		t.Columns[i].FormerNames = without(c.FormerNames, names)
	}
}

func union(a, b []string) []string { return slices.Concat(a, without(b, a)) }

func without(all, unwanted []string) []string {
	var kept []string
	for _, s := range all {
		if !slices.Contains(unwanted, s) {
			kept = append(kept, s)
		}
	}
	return kept
}

// Restore makes the rows of an older snapshot, given as it was stored, the next
// one. Notes stay as they are today, and renames since then are followed back.
func Restore(cat *catalog.Catalog, older catalog.Table) []catalog.Warning {
	current := cat.Table(older.Name)
	var changes []catalog.SchemaChange
	add := func(kind catalog.ChangeKind, column, newColumn string) {
		changes = append(changes, catalog.SchemaChange{
			Table: current.Name, Snapshot: current.Snapshot + 1, Change: kind, Column: column, NewColumn: newColumn,
			Confidence: 1, Rationale: "an older snapshot was restored",
		})
	}
	left := current.ColumnNames()
	for _, c := range older.Columns {
		now := nameToday(cat, older, c.Name)
		if !slices.Contains(left, now) {
			add(catalog.ChangeAdded, c.Name, "")
			continue
		}
		left = without(left, []string{now})
		if now != c.Name {
			add(catalog.ChangeRenamed, now, c.Name)
		}
		if current.Column(now).Kind != c.Kind {
			add(catalog.ChangeTypeChanged, c.Name, "")
		}
	}
	for _, name := range left {
		add(catalog.ChangeRemoved, name, "")
	}
	older.Snapshot = current.Snapshot + 1
	return Advance(cat, older, changes)
}

// nameToday follows a column of an older snapshot through one rename in each later snapshot.
func nameToday(cat *catalog.Catalog, older catalog.Table, name string) string {
	reached := older.Snapshot
	for _, change := range cat.Changes {
		if change.Table == older.Name && change.Snapshot > reached && change.Change == catalog.ChangeRenamed && change.Column == name {
			name, reached = change.NewColumn, change.Snapshot
		}
	}
	return name
}

// Drop forgets a table, its joins and its changes. Definitions that use it are
// kept, since it may be loaded again, and each draws a warning.
func Drop(cat *catalog.Catalog, table string) []catalog.Warning {
	t := cat.Table(table)
	if t == nil {
		return nil
	}
	name := t.Name
	warnings := orphaned(cat, name, "")
	cat.Relations = slices.DeleteFunc(cat.Relations, func(r catalog.Relation) bool { return r.FromTable == name || r.ToTable == name })
	cat.Changes = slices.DeleteFunc(cat.Changes, func(c catalog.SchemaChange) bool { return c.Table == name })
	cat.Tables = slices.DeleteFunc(cat.Tables, func(t catalog.Table) bool { return t.Name == name })
	return warnings
}
