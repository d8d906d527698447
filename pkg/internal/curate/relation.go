package curate

import (
	"errors"
	"slices"

	"flyquery/pkg/catalog"
)

// FindRelation fails with a *catalog.NotFoundError.
func FindRelation(cat *catalog.Catalog, id int) (*catalog.Relation, error) {
	return byID(cat.Relations, "relation", id, func(r catalog.Relation) int { return r.ID })
}

// NewRelation is a user's join of two columns, each as table.column, towards the unique one. It is not yet measured.
func NewRelation(cat *catalog.Catalog, from, to string) (catalog.Relation, error) {
	fromTable, fromColumn, err := cat.FindColumn(from)
	if err != nil {
		return catalog.Relation{}, err
	}
	toTable, toColumn, err := cat.FindColumn(to)
	if err != nil {
		return catalog.Relation{}, err
	}
	if fromColumn == toColumn {
		return catalog.Relation{}, errors.New("a column cannot join itself; name the key that it refers to")
	}
	if fromColumn.Profile.Unique && !toColumn.Profile.Unique {
		fromTable, fromColumn, toTable, toColumn = toTable, toColumn, fromTable, fromColumn
	}
	return catalog.Relation{
		FromTable: fromTable.Name, FromColumn: fromColumn.Name, ToTable: toTable.Name, ToColumn: toColumn.Name,
		Kind: catalog.RelationManual, Status: catalog.RelationApproved, Confidence: 1, Reason: "stated by a user",
	}, nil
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
