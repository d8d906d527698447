package flyquery

import (
	"context"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/curate"
)

// ConfirmChange accepts a candidate rename: all that is known of the old column follows it.
func (w *Workspace) ConfirmChange(ctx context.Context, id int) (catalog.Edit, error) {
	return w.ConfirmChangeAs(ctx, id, "")
}

// ConfirmChangeAs says which new column a candidate or a removed column became.
func (w *Workspace) ConfirmChangeAs(ctx context.Context, id int, column string) (catalog.Edit, error) {
	return w.decide(ctx, id, func(cat *catalog.Catalog) (catalog.Edit, error) { return curate.Confirm(cat, id, column) })
}

// RejectChange turns a rename or a candidate into a removal and an addition, and takes back what followed.
func (w *Workspace) RejectChange(ctx context.Context, id int) (catalog.Edit, error) {
	return w.decide(ctx, id, func(cat *catalog.Catalog) (catalog.Edit, error) { return curate.RejectRename(cat, id) })
}

// decide stores a decision on a rename, and then measures the table's joins again, since one may have gained or lost a column.
func (w *Workspace) decide(ctx context.Context, id int, decision editor) (catalog.Edit, error) {
	var table string
	edit, err := w.edit(ctx, func(cat *catalog.Catalog) (catalog.Edit, error) {
		change, err := curate.FindChange(cat, id)
		if err != nil {
			return catalog.Edit{}, err
		}
		table = change.Table
		return decision(cat)
	})
	if err != nil || !edit.Changed {
		return edit, err
	}
	warnings, err := w.redetect(ctx, nil, table)
	edit.Warnings = append(edit.Warnings, warnings...)
	return edit, err
}
