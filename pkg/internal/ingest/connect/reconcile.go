package connect

import (
	"context"
	"slices"
	"strings"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/curate"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/ingest/drift"
	"flyquery/pkg/internal/ingest/relate"
	"flyquery/pkg/internal/meaning"
	"flyquery/pkg/internal/values"
	"flyquery/pkg/settings"
)

// update is all that a run learned from the server. Applying it asks the server nothing.
type update struct {
	server   string
	tables   []profiled
	declared engine.Schema
	joins    joins
	studied  *catalog.Catalog // a draft that holds the tables' facts
	settings settings.Curating
}

// joins are the detector's findings, and what kept it from finding more.
type joins struct {
	relate.Findings
	skipped []catalog.Warning
}

func (u update) indexed() []values.Column {
	var columns []values.Column
	for _, t := range u.tables {
		if !t.unread {
			// The empty entry clears the old values of a table that has no text left.
			columns = append(append(columns, values.Column{Storage: t.Storage}), t.indexed...)
		}
	}
	return columns
}

func (u update) apply(ctx context.Context, c *catalog.Catalog) (Report, error) {
	c.Server = u.server
	report := Report{Removed: []string{}, Warnings: append([]catalog.Warning{}, slices.Concat(u.declared.Warnings, u.joins.Warnings, u.joins.skipped)...)}
	for _, name := range c.TableNames() {
		if !slices.ContainsFunc(u.tables, func(t profiled) bool { return t.Name == name }) {
			report.Removed = append(report.Removed, name)
			report.Warnings = append(report.Warnings, curate.Drop(c, name)...)
		}
	}
	for _, t := range u.tables {
		result, err := u.advance(ctx, c, t)
		if err != nil {
			return Report{}, err
		}
		report.Tables = append(report.Tables, result)
	}
	undeclare(c, u.declared.ForeignKeys)
	relate.Declare(c, u.declared.ForeignKeys)
	u.joins.Apply(c)
	if u.studied != nil {
		meaning.Adopt(c, u.studied, c.TableNames())
	}
	report.Warnings = append(report.Warnings, u.unsized()...)
	return report, nil
}

func (u update) unsized() []catalog.Warning {
	var names []string
	for _, t := range u.tables {
		if t.RowsAtLeast && !t.unread {
			names = append(names, t.Name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	message := "the server does not know the size of " + strings.Join(names, ", ") + ", so the rows shown are those of a sample; --count counts them"
	return []catalog.Warning{{Code: "rows_unknown", Message: message}}
}

// advance gives a table a new snapshot when its columns changed. Otherwise only
// its profile is renewed: the server's rows have no snapshots to keep.
func (u update) advance(ctx context.Context, c *catalog.Catalog, t profiled) (_ catalog.Ingested, err error) {
	result := catalog.Ingested{Table: t.Name, Changed: true, Changes: []catalog.SchemaChange{}}
	next := t.Table
	next.Snapshot, next.LoadedAt = 1, time.Now()
	if old := c.Table(t.Name); old != nil {
		if t.unread {
			next = withProfileOf(old, next)
		}
		next.Snapshot = old.Snapshot + 1
		if result.Changes, err = drift.Compare(ctx, nil, *old, next, drift.Options{Settings: u.settings}); err != nil {
			return catalog.Ingested{}, err
		}
		if len(result.Changes) == 0 {
			next.Snapshot = old.Snapshot
		}
		result.PreviousRows, result.Changed = old.Rows, len(result.Changes) > 0 || old.Rows != next.Rows
	}
	result.Rows = next.Rows
	result.Warnings = append(append([]catalog.Warning{}, t.warnings...), curate.Advance(c, next, result.Changes)...)
	return result, nil
}

// withProfileOf reuses a table's earlier profile, so that one failed sample does not lose its values and joins.
func withProfileOf(old *catalog.Table, next catalog.Table) catalog.Table {
	next.Rows, next.RowsAtLeast, next.Columns = old.Rows, old.RowsAtLeast, slices.Clone(next.Columns)
	for i, c := range next.Columns {
		if was := old.Column(c.Name); was != nil && was.Type == c.Type {
			next.Columns[i].Profile = was.Profile
		}
	}
	return next
}
