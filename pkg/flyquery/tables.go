package flyquery

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/curate"
)

// Snapshots returns the kept snapshots of a table, oldest first. The last is the current one.
func (w *Workspace) Snapshots(ctx context.Context, table string) ([]catalog.Table, error) {
	c, err := w.space.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	t, err := c.FindTable(table)
	if err != nil {
		return nil, err
	}
	return w.space.Store().Snapshots(ctx, t.Name)
}

// RestoreOptions name a snapshot.
type RestoreOptions struct {
	Table    string
	Snapshot int
	Events   event.Sink
}

// Restore makes an older snapshot's rows current again, as the table's next snapshot.
func (w *Workspace) Restore(ctx context.Context, options RestoreOptions) (catalog.Edit, error) {
	edit, err := w.editRows(ctx, options.Events, func(c *catalog.Catalog) (catalog.Edit, error) {
		kept, err := w.Snapshots(ctx, options.Table)
		if err != nil {
			return catalog.Edit{}, err
		}
		i := slices.IndexFunc(kept, func(t catalog.Table) bool { return t.Snapshot == options.Snapshot })
		if i < 0 {
			missing := &catalog.NotFoundError{Kind: "snapshot", Name: strconv.Itoa(options.Snapshot)}
			for _, t := range kept {
				missing.Known = append(missing.Known, strconv.Itoa(t.Snapshot))
			}
			return catalog.Edit{}, missing
		}
		older := kept[i]
		edit := catalog.Edit{Kind: catalog.OfTable, Name: older.Name, Action: catalog.Updated, Detail: fmt.Sprintf("the rows are those of snapshot %d", older.Snapshot)}
		if edit.Changed = older.Storage != c.Table(older.Name).Storage; edit.Changed {
			edit.Warnings = curate.Restore(c, older)
		}
		return edit, nil
	})
	if err != nil || !edit.Changed {
		return edit, err
	}
	warnings, err := w.redetect(ctx, options.Events, edit.Name)
	edit.Warnings = append(edit.Warnings, warnings...)
	return edit, err
}

// DropOptions name a table.
type DropOptions struct {
	Table  string
	Events event.Sink
}

// Drop removes a table, with all its snapshots and joins.
func (w *Workspace) Drop(ctx context.Context, options DropOptions) (catalog.Edit, error) {
	return w.editRows(ctx, options.Events, func(c *catalog.Catalog) (catalog.Edit, error) {
		t, err := c.FindTable(options.Table)
		if err != nil {
			return catalog.Edit{}, err
		}
		edit := catalog.Edit{Kind: catalog.OfTable, Name: t.Name, Action: catalog.Removed, Changed: true}
		edit.Warnings = curate.Drop(c, t.Name)
		return edit, nil
	})
}

// editRows makes an edit that changes which rows are current, while it holds the write lock.
func (w *Workspace) editRows(ctx context.Context, events event.Sink, change func(*catalog.Catalog) (catalog.Edit, error)) (edit catalog.Edit, err error) {
	load, err := w.space.BeginLoad(ctx, events)
	if err != nil {
		return edit, err
	}
	defer func() { err = errors.Join(err, load.Close()) }()
	_, err = load.Publish(ctx, nil, func(c *catalog.Catalog) (err error) {
		edit, err = change(c)
		return err
	})
	return edit, err
}

// AnnotateOptions say something about a table or a column. What is nil stays as it is.
type AnnotateOptions struct {
	// Name is a table, or a table.column.
	Name        string
	Description *string
	// Synonyms are added to those that it has, and DropSynonyms removed.
	Synonyms, DropSynonyms []string
	// Personal keeps a column's values from every model.
	Personal *bool
	// Facts say what the data means. Unset names facts that are no longer stated, so that the data decides them again.
	Facts []catalog.Statement
	Unset []string
}

// Annotate stores a user's description, synonyms, privacy tag or facts.
func (w *Workspace) Annotate(ctx context.Context, options AnnotateOptions) (catalog.Edit, error) {
	annotate := func(c *catalog.Catalog) (catalog.Edit, error) { return curate.Annotate(c, curate.Annotation(options)) }
	if len(options.Facts)+len(options.Unset) == 0 {
		return w.edit(ctx, annotate)
	}
	return w.restudy(ctx, annotate)
}
