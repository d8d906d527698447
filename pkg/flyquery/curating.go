package flyquery

import (
	"context"
	"errors"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/curate"
)

type editor func(*catalog.Catalog) (catalog.Edit, error)

// edit stores one change, in one transaction.
func (w *Workspace) edit(ctx context.Context, change editor) (edit catalog.Edit, err error) {
	cat, err := w.space.Update(ctx, func(cat *catalog.Catalog) (err error) {
		edit, err = change(cat)
		return err
	})
	if err == nil && edit.Action == catalog.Added { // the store gives the id, and what is added comes last
		switch edit.Kind {
		case catalog.OfExample:
			edit.ID = cat.Examples[len(cat.Examples)-1].ID
		case catalog.OfRelation:
			edit.ID = cat.Relations[len(cat.Relations)-1].ID
		}
	}
	return edit, err
}

// define tries a change on a copy of the catalog, and stores it only if the engine accepts the definition.
func (w *Workspace) define(ctx context.Context, change editor) (catalog.Edit, error) {
	var tried catalog.Edit
	err := w.rehearse(ctx, nil, func(draft *catalog.Catalog, trial curate.Trial) (err error) {
		if tried, err = change(draft); err != nil {
			return err
		}
		trial.Run = draft.Server == "" // a warehouse's tables may be of any size
		return trial.Try(ctx, draft, &tried)
	})
	if err != nil {
		return catalog.Edit{}, err
	}
	edit, err := w.edit(ctx, change)
	edit.Detail, edit.Warnings = tried.Detail, tried.Warnings
	return edit, err
}

// rehearse calls work with a copy of the catalog and a session on its tables, outside any transaction.
func (w *Workspace) rehearse(ctx context.Context, events event.Sink, work func(*catalog.Catalog, curate.Trial) error) error {
	draft, err := w.space.Catalog(ctx)
	if err != nil {
		return err
	}
	e, err := w.space.Engine(draft, events)
	if err != nil {
		return err
	}
	session, err := e.Open(ctx, draft.Tables)
	if err != nil {
		return err
	}
	return errors.Join(work(draft, curate.Trial{Session: session, Dialect: e.Dialect()}), session.Close())
}
