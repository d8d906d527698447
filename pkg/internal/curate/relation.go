package curate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
)

// FindRelation fails with a *catalog.NotFoundError.
func FindRelation(cat *catalog.Catalog, id int) (*catalog.Relation, error) {
	return byID(cat.Relations, "relation", id, func(r catalog.Relation) int { return r.ID })
}

// NewRelation is a user's join towards a unique key. Each end is table.column, or
// table.column,column for a join on several. It is not yet measured.
func NewRelation(cat *catalog.Catalog, from, to string) (catalog.Relation, error) {
	referring, err := findEnd(cat, from)
	if err != nil {
		return catalog.Relation{}, err
	}
	key, err := findEnd(cat, to)
	switch {
	case err != nil:
		return catalog.Relation{}, err
	case len(referring.columns) != len(key.columns):
		return catalog.Relation{}, fmt.Errorf("%s and %s differ in their number of columns; a join pairs them in order", from, to)
	case referring.table == key.table && slices.Equal(referring.columns, key.columns):
		return catalog.Relation{}, errors.New("a column cannot join itself; name the key that it refers to")
	case referring.unique() && !key.unique():
		referring, key = key, referring
	}
	return joining(catalog.Relation{
		FromTable: referring.table.Name, ToTable: key.table.Name,
		Kind: catalog.RelationManual, Status: catalog.RelationApproved, Confidence: 1, Reason: "stated by a user",
	}, referring.columns, key.columns), nil
}

// joining is the inverse of Relation.Columns.
func joining(r catalog.Relation, from, to []string) catalog.Relation {
	r.FromColumn, r.AlsoFrom = from[0], strings.Join(from[1:], ",")
	r.ToColumn, r.AlsoTo = to[0], strings.Join(to[1:], ",")
	return r
}

// joinEnd is one side of a join.
type joinEnd struct {
	table   *catalog.Table
	columns []string
}

// findEnd also takes a further column with its table, as in sales.store,sales.day.
func findEnd(cat *catalog.Catalog, written string) (joinEnd, error) {
	if t, c, err := cat.FindColumn(written); err == nil { // a warehouse's column may have a comma in its name
		return joinEnd{t, []string{c.Name}}, nil
	}
	var end joinEnd
	table, columns, _ := strings.Cut(written, ".")
	for name := range strings.SplitSeq(columns, ",") {
		t, c, err := cat.FindColumn(table + "." + strings.TrimPrefix(strings.TrimSpace(name), table+"."))
		if err != nil {
			return end, err
		}
		if slices.Contains(end.columns, c.Name) {
			return end, fmt.Errorf("%s names %s twice", written, c.Name)
		}
		end = joinEnd{t, append(end.columns, c.Name)}
	}
	return end, nil
}

// unique reports whether the catalog knows that no two rows agree on the columns.
func (e joinEnd) unique() bool {
	key := e.table.Meaning.Key.Value
	return slices.ContainsFunc(e.columns, func(name string) bool { return e.table.Column(name).Profile.Unique }) ||
		len(key) > 1 && !slices.ContainsFunc(key, func(name string) bool { return !slices.Contains(e.columns, name) })
}

// Approve stores a measured relation as a user's own. It takes the place of
// any between the same columns, and of the detector's guess for the same column.
func Approve(cat *catalog.Catalog, r catalog.Relation) catalog.Edit {
	r.Kind, r.Status = catalog.RelationManual, catalog.RelationApproved
	cat.Relations = slices.DeleteFunc(cat.Relations, func(other catalog.Relation) bool {
		return other.Detected() && other.From() == r.From() && other.To() != r.To()
	})
	edit := catalog.Edit{Kind: catalog.OfRelation, Name: r.String(), Action: catalog.Approved, Changed: true}
	i := slices.IndexFunc(cat.Relations, func(other catalog.Relation) bool { return other.Ends() == r.Ends() })
	if i < 0 {
		cat.Relations, edit.Action = append(cat.Relations, r), catalog.Added
		return edit
	}
	known := &cat.Relations[i]
	edit.ID, r.ID = known.ID, known.ID
	if edit.Changed = known.Status != r.Status || known.From() != r.From() || known.Broken != r.Broken; edit.Changed {
		*known = r
	}
	return edit
}

// RejectRelation keeps the relation, so that it is not proposed again.
func RejectRelation(cat *catalog.Catalog, id int) (catalog.Edit, error) {
	r, err := FindRelation(cat, id)
	if err != nil {
		return catalog.Edit{}, err
	}
	edit := catalog.Edit{Kind: catalog.OfRelation, ID: id, Name: r.String(), Action: catalog.Rejected, Changed: r.Status != catalog.RelationRejected}
	r.Status = catalog.RelationRejected
	return edit, nil
}
