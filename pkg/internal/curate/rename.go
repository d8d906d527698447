package curate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/meaning"
)

// FindChange fails with a *catalog.NotFoundError.
func FindChange(cat *catalog.Catalog, id int) (*catalog.SchemaChange, error) {
	return byID(cat.Changes, "schema change", id, func(c catalog.SchemaChange) int { return c.ID })
}

func byID[T any](items []T, kind string, id int, idOf func(T) int) (*T, error) {
	missing := &catalog.NotFoundError{Kind: kind, Name: strconv.Itoa(id)}
	for i, item := range items {
		if idOf(item) == id {
			return &items[i], nil
		}
		missing.Known = append(missing.Known, strconv.Itoa(idOf(item)))
	}
	return nil, missing
}

func renameEdit(change catalog.SchemaChange, newColumn string, action catalog.Action) catalog.Edit {
	return catalog.Edit{Kind: catalog.OfRename, ID: change.ID, Name: fmt.Sprintf("%s.%s → %s", change.Table, change.Column, newColumn), Action: action}
}

// Confirm accepts a candidate rename. With newColumn, it says what a candidate or a removed column became.
func Confirm(cat *catalog.Catalog, id int, newColumn string) (catalog.Edit, error) {
	change, err := FindChange(cat, id)
	if err != nil {
		return catalog.Edit{}, err
	}
	newColumn = cmp.Or(newColumn, change.NewColumn, change.Rejected)
	if c := cat.Table(change.Table).ColumnCalled(newColumn); c != nil && newColumn != change.NewColumn {
		newColumn = c.Name
	}
	edit := renameEdit(*change, newColumn, catalog.Confirmed)
	switch {
	case change.Change == catalog.ChangeRenamed && newColumn == change.NewColumn:
		return edit, nil
	case change.Change == catalog.ChangeRenamed:
		return edit, fmt.Errorf("change %d is already a rename to %s; undo it first with `flyquery schema-changes reject %[1]d`", id, change.NewColumn)
	case change.Change == catalog.ChangeAdded || change.Change == catalog.ChangeTypeChanged:
		return edit, notARename(*change)
	case newColumn == "":
		return edit, fmt.Errorf("change %d is a removal; name the column that %s became with --as COLUMN", id, change.Column)
	}
	edit.Changed = true
	return edit, pair(cat, catalog.SchemaChange{ID: id, Change: catalog.ChangeRenamed, NewColumn: newColumn, Confidence: 1, Rationale: "confirmed by a user"})
}

func notARename(change catalog.SchemaChange) error {
	return fmt.Errorf("change %d (%s %s) is not a rename, so there is nothing to decide; `flyquery tables restore %s` brings back the earlier data",
		change.ID, change.Change, change.Column, change.Table)
}

// Settle stores an agent's verdicts on removals and candidates, but for those that a user has decided meanwhile.
func Settle(cat *catalog.Catalog, verdicts []catalog.SchemaChange) error {
	for _, verdict := range verdicts {
		change, err := FindChange(cat, verdict.ID)
		if err == nil && change.Change != catalog.ChangeRenamed && change.Rejected == "" {
			err = pair(cat, verdict)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// pair turns the removal or candidate that has verdict's ID into the rename or
// candidate that verdict describes. A candidate that claimed either column is dissolved.
func pair(cat *catalog.Catalog, verdict catalog.SchemaChange) error {
	found, err := FindChange(cat, verdict.ID)
	if err != nil {
		return err
	}
	change, t := *found, cat.Table(found.Table)
	sibling := func(c catalog.SchemaChange) bool { return c.Table == change.Table && c.Snapshot == change.Snapshot }
	if added := newColumns(cat.Changes, sibling); !slices.Contains(added, verdict.NewColumn) {
		return &catalog.NotFoundError{Kind: "added column", Name: verdict.NewColumn, Known: added}
	}
	if t.Column(change.Column) != nil || t.Column(verdict.NewColumn) == nil {
		return fmt.Errorf("change %d is out of date: the columns of %s have changed again", change.ID, t.Name)
	}
	for i, c := range cat.Changes {
		if sibling(c) && c.Change == catalog.ChangeRenamedCandidate && (c.ID == change.ID || c.NewColumn == verdict.NewColumn) {
			dissolve(cat, i)
		}
	}
	cat.Changes = slices.DeleteFunc(cat.Changes, func(c catalog.SchemaChange) bool {
		return sibling(c) && c.Change == catalog.ChangeAdded && c.Column == verdict.NewColumn
	})
	change.Change, change.NewColumn, change.Rejected = verdict.Change, verdict.NewColumn, ""
	change.Confidence, change.Rationale = verdict.Confidence, verdict.Rationale
	successor := t.Column(change.NewColumn)
	successor.Personal = successor.Personal || change.Notes.Personal
	if change.Change == catalog.ChangeRenamed {
		change.Followed = dependants(cat, t.Name, change.Column)
		follow(cat, t.Name, map[string]string{change.Column: successor.Name}, everything)
		successor.Notes = inherit(withFormerName(change.Notes, change.Column), successor.Notes)
		dropTakenNames(t)
		meaning.Apply(t)
	}
	cat.Changes[slices.IndexFunc(cat.Changes, func(c catalog.SchemaChange) bool { return c.ID == change.ID })] = change
	return nil
}

// newColumns lists the columns that the chosen changes brought and that no rename accounts for.
func newColumns(changes []catalog.SchemaChange, chosen func(catalog.SchemaChange) bool) []string {
	var names []string
	for _, c := range changes {
		if chosen(c) && (c.Change == catalog.ChangeAdded || c.Change == catalog.ChangeRenamedCandidate) {
			names = append(names, cmp.Or(c.NewColumn, c.Column))
		}
	}
	return names
}

// dissolve turns a rename or a candidate into a removal and an addition.
func dissolve(cat *catalog.Catalog, i int) {
	c := &cat.Changes[i]
	c.Confidence, c.Rationale = 1, fmt.Sprintf("%s and %s are different columns", c.Column, c.NewColumn)
	added := catalog.SchemaChange{Table: c.Table, Snapshot: c.Snapshot, Change: catalog.ChangeAdded, Column: c.NewColumn, Confidence: 1, Rationale: c.Rationale}
	c.Change, c.NewColumn, c.Followed = catalog.ChangeRemoved, "", nil
	cat.Changes = append(cat.Changes, added)
}

// RejectRename says that two columns are different, and takes back all that followed the one to the other.
func RejectRename(cat *catalog.Catalog, id int) (catalog.Edit, error) {
	found, err := FindChange(cat, id)
	if err != nil {
		return catalog.Edit{}, err
	}
	change := *found
	edit := renameEdit(change, cmp.Or(change.NewColumn, change.Rejected), catalog.Rejected)
	switch {
	case change.Rejected != "":
		return edit, nil
	case change.NewColumn == "":
		return edit, notARename(change)
	case change.Change == catalog.ChangeRenamed:
		unfollow(cat, change)
	}
	found.Rejected = change.NewColumn
	dissolve(cat, slices.IndexFunc(cat.Changes, func(c catalog.SchemaChange) bool { return c.ID == id }))
	cat.Changes = slices.DeleteFunc(cat.Changes, func(c catalog.SchemaChange) bool {
		return c.Table == change.Table && c.Snapshot == change.Snapshot && c.Change == catalog.ChangeTypeChanged && c.Column == change.NewColumn
	})
	if edit.Changed = true; cat.Table(change.Table).Column(change.Column) == nil {
		edit.Warnings = orphaned(cat, change.Table, change.Column)
	}
	return edit, nil
}

// unfollow takes back the notes that a rename passed on. It keeps those added since, and the
// personal tag: a mistake must not expose data.
func unfollow(cat *catalog.Catalog, change catalog.SchemaChange) {
	successor := cat.Table(change.Table).Column(change.NewColumn)
	if successor == nil {
		return
	}
	follow(cat, change.Table, map[string]string{successor.Name: change.Column}, func(label string) bool { return slices.Contains(change.Followed, label) })
	if successor.Description == change.Notes.Description {
		successor.Description, successor.DescribedBy = "", ""
	}
	successor.Stated = slices.DeleteFunc(successor.Stated, func(s catalog.Statement) bool {
		return slices.ContainsFunc(change.Notes.Stated, func(old catalog.Statement) bool { return old.Fact == s.Fact && slices.Equal(old.Values, s.Values) })
	})
	successor.Synonyms = without(successor.Synonyms, change.Notes.Synonyms)
	successor.FormerNames = without(successor.FormerNames, withFormerName(change.Notes, change.Column).FormerNames)
}
