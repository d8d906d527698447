package workspace

import (
	"context"
	"maps"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/meaning"
	"flyquery/pkg/internal/privacy"
	"flyquery/pkg/internal/store"
	"flyquery/pkg/internal/values"
)

// Catalog reads the current catalog. The caller may change its copy.
func (w *Workspace) Catalog(ctx context.Context) (*catalog.Catalog, error) {
	c, err := w.store.Catalog(ctx)
	if err != nil {
		return nil, w.diagnose(err)
	}
	w.markUsable(c)
	if w.filtered {
		return privacy.New(w.options.Settings, c).Catalog(), nil
	}
	return c, nil
}

// Update stores whatever edit changes in the current catalog, in one
// transaction, and returns the result. Other writers wait for it, so edit must be quick.
func (w *Workspace) Update(ctx context.Context, edit func(*catalog.Catalog) error) (*catalog.Catalog, error) {
	return w.Publish(ctx, nil, edit)
}

// Publish is Update for an edit that brings new snapshots, with their values.
// A table whose Storage or Snapshot the edit changes becomes its next snapshot.
func (w *Workspace) Publish(ctx context.Context, indexed []values.Column, edit func(*catalog.Catalog) error) (*catalog.Catalog, error) {
	if w.readOnly {
		return nil, &ReadOnlyError{Dir: w.dir}
	}
	c, err := w.store.Update(ctx, store.Change{
		Indexed:       indexed,
		KeepSnapshots: w.options.Settings.KeepSnapshots,
		Edit: func(c *catalog.Catalog) error {
			w.markUsable(c)
			defer w.markUsable(c)
			return edit(c)
		},
	})
	return c, w.diagnose(err)
}

// markUsable works out which joins a question may use.
func (w *Workspace) markUsable(c *catalog.Catalog) {
	s := w.options.Settings
	tables := make(map[string]*catalog.Table, len(c.Tables))
	for i, t := range c.Tables {
		tables[t.Name] = &c.Tables[i]
	}
	exists := func(table string, columns []string) bool {
		return tables[table] != nil && !slices.ContainsFunc(columns, func(name string) bool { return tables[table].Column(name) == nil })
	}
	for i, r := range c.Relations {
		from, to := r.Columns()
		c.Relations[i].Usable = r.UsableAt(s.RelationHeuristicMinConfidence, s.RequireJoinApproval) &&
			exists(r.FromTable, from) && exists(r.ToTable, to)
	}
}

// Values returns the index of these snapshots' values.
func (w *Workspace) Values(tables []catalog.Table) values.Index {
	index := w.store.Values(tables)
	if w.filtered {
		return privacy.New(w.options.Settings, &catalog.Catalog{Tables: tables}).Index(index)
	}
	return index
}

// Pin returns a copy of the catalog with tables at the given snapshots, and the
// names of those whose snapshot is gone, which stay at the current one.
func (w *Workspace) Pin(ctx context.Context, current *catalog.Catalog, snapshots map[string]int) (pinned *catalog.Catalog, gone []string, err error) {
	c := *current
	c.Tables, c.Relations = slices.Clone(c.Tables), slices.Clone(c.Relations)
	for _, name := range slices.Sorted(maps.Keys(snapshots)) {
		t := c.Table(name)
		if t != nil && t.Snapshot == snapshots[name] {
			continue
		}
		kept, err := w.store.Snapshots(ctx, name)
		if err != nil {
			return nil, nil, err
		}
		i := slices.IndexFunc(kept, func(s catalog.Table) bool { return s.Snapshot == snapshots[name] })
		if t == nil || i < 0 || c.Server != "" || w.filtered {
			gone = append(gone, name)
			continue
		}
		if *t = withNotes(kept[i], t); t.Meaning.Row.Known() {
			meaning.Apply(t)
		} else if err := meaning.Study(ctx, meaning.Source{}, &c, []string{t.Name}); err != nil { // stored in format 1
			return nil, nil, err
		}
	}
	w.markUsable(&c)
	return &c, gone, nil
}

// withNotes brings an old snapshot's notes up to date. A column that was since
// renamed answers to its new name too, and one since tagged as personal is so here.
func withNotes(old catalog.Table, current *catalog.Table) catalog.Table {
	for i, column := range old.Columns {
		now := current.Column(column.Name)
		if now == nil {
			continue
		}
		old.Columns[i].Notes = now.Notes
		if now.Name != column.Name {
			old.Columns[i].FormerNames = append(slices.Clip(column.FormerNames), now.Name)
		}
	}
	old.Description, old.Synonyms, old.Stated = current.Description, current.Synonyms, current.Stated
	return old
}
