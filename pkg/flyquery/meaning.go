package flyquery

import (
	"context"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/curate"
	"flyquery/pkg/internal/meaning"
)

// SetCalendar states how the workspace counts time: fiscal_year_start, fiscal_year_named_by, week_start
// and time_zone. A statement with no values withdraws its fact. Catalog gives the calendar.
func (w *Workspace) SetCalendar(ctx context.Context, statements ...catalog.Statement) (catalog.Edit, error) {
	return w.restudy(ctx, func(c *catalog.Catalog) (catalog.Edit, error) { return curate.SetCalendar(c, statements) })
}

// restudy stores a change to what is stated, along with all that then follows from the rows.
func (w *Workspace) restudy(ctx context.Context, change editor) (catalog.Edit, error) {
	var adopt func(*catalog.Catalog)
	err := w.rehearse(ctx, nil, func(draft *catalog.Catalog, trial curate.Trial) error {
		edit, err := change(draft)
		if err == nil {
			adopt, err = study(ctx, draft, trial, affected(draft, edit))
		}
		return err
	})
	if err != nil {
		return catalog.Edit{}, err
	}
	return w.edit(ctx, func(c *catalog.Catalog) (catalog.Edit, error) {
		edit, err := change(c)
		adopt(c)
		return edit, err
	})
}

// study works out the facts of some tables on a copy of the catalog, and returns an edit that stores them.
func study(ctx context.Context, draft *catalog.Catalog, trial curate.Trial, tables []string) (adopt func(*catalog.Catalog), err error) {
	err = meaning.Study(ctx, meaning.Source{Runner: trial.Session, Remote: draft.Server != ""}, draft, tables)
	return func(c *catalog.Catalog) { meaning.Adopt(c, draft, tables) }, err
}

// affected lists the tables whose facts the edits may bear on.
func affected(c *catalog.Catalog, edits ...catalog.Edit) []string {
	return slices.DeleteFunc(c.TableNames(), func(table string) bool {
		return !slices.ContainsFunc(edits, func(edit catalog.Edit) bool {
			named, _, _ := strings.Cut(edit.Name, ".")
			return (edit.Kind == catalog.OfTable || edit.Kind == catalog.OfColumn) && named == table ||
				edit.Kind == catalog.OfCalendar && c.Table(table).ByConcept(catalog.ConceptFiscalYear) != nil
		})
	})
}
