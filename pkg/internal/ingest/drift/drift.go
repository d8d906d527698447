// Package drift says how a table's columns changed from one snapshot to the next.
package drift

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/settings"
)

const (
	// unsettled is the confidence of a removal that the rows could not tell from a rename.
	unsettled = 0.7
	// contradicted is the confidence of a candidate whose names are alike but whose rows differ.
	contradicted = 0.5
)

// Options govern a comparison.
type Options struct {
	// Renames are those that a user stated, from the old name to the new.
	Renames  map[string]string
	Settings settings.Curating
}

type comparison struct {
	old, next      catalog.Table
	declared       bool   // the types are a warehouse's, and not inferred from values
	kept           []pair // by name, or as stated
	removed, added []*catalog.Column
}

// pair is two columns that may be one.
type pair struct {
	old, next *catalog.Column
	verdict
}

// Compare lists the changes from old to next. The runner knows both by their
// Storage; it is nil for a warehouse's tables, of which only the profiles are
// compared. A stated rename of an unknown column fails with a *catalog.NotFoundError.
func Compare(ctx context.Context, runner engine.Runner, old, next catalog.Table, options Options) ([]catalog.SchemaChange, error) {
	c := &comparison{old: old, next: next, declared: runner == nil, removed: pointers(old.Columns), added: pointers(next.Columns)}
	if err := c.keepStated(options.Renames); err != nil {
		return nil, err
	}
	c.keepNamesakes()
	var judged []pair
	if n := len(c.removed) * len(c.added); n > 0 && n <= options.Settings.MaxRenamePairs {
		rows, err := c.sample(ctx, runner, options.Settings.RenameSampleRows)
		if err != nil {
			return nil, fmt.Errorf("compare the snapshots of %s: %w", next.Name, err)
		}
		judged = c.judge(rows)
		for _, p := range match(judged) {
			c.keep(p)
		}
	}
	return c.changes(judged, options.Settings.RenameMinConfidence), nil
}

func pointers(columns []catalog.Column) []*catalog.Column {
	all := make([]*catalog.Column, len(columns))
	for i := range columns {
		all[i] = &columns[i]
	}
	return all
}

func (c *comparison) keep(p pair) {
	c.kept = append(c.kept, p)
	c.removed = slices.DeleteFunc(c.removed, func(column *catalog.Column) bool { return column == p.old })
	c.added = slices.DeleteFunc(c.added, func(column *catalog.Column) bool { return column == p.next })
}

// keepStated accepts a rename that has already happened, so that a scheduled load can keep its flags.
func (c *comparison) keepStated(renames map[string]string) error {
	for _, from := range slices.Sorted(maps.Keys(renames)) {
		flag := fmt.Sprintf("--rename %s=%s", from, renames[from])
		old, next := c.old.ColumnCalled(from), c.next.ColumnCalled(renames[from])
		switch {
		case old == nil:
			return fmt.Errorf("%s: %s had %w", flag, c.old.Name, &catalog.NotFoundError{Kind: "column", Name: from, Known: c.old.ColumnNames()})
		case next == nil:
			return fmt.Errorf("%s: the new data has %w", flag, &catalog.NotFoundError{Kind: "column", Name: renames[from], Known: c.next.ColumnNames()})
		case !slices.Contains(c.removed, old) || !slices.Contains(c.added, next):
			return fmt.Errorf("%s: another --rename names one of these columns", flag)
		}
		c.keep(pair{old, next, verdict{confidence: 1, rationale: "stated with --rename"}})
	}
	return nil
}

func (c *comparison) keepNamesakes() {
	byName := map[string]*catalog.Column{}
	for _, old := range c.removed {
		byName[old.Name] = old
	}
	for _, next := range slices.Clone(c.added) {
		if old := byName[next.Name]; old != nil {
			c.keep(pair{old, next, verdict{confidence: 1}})
		}
	}
}

// match pairs the columns one to one, likeliest first. A pair with a rival as good is left to the user.
func match(judged []pair) []pair {
	const margin, contested = 0.03, 0.6
	open := slices.DeleteFunc(slices.Clone(judged), func(p pair) bool { return p.confidence == 0 })
	slices.SortStableFunc(open, func(a, b pair) int { return cmp.Or(cmp.Compare(b.score(), a.score()), cmp.Compare(a.moved, b.moved)) })
	var matched []pair
	doubted := map[*catalog.Column]bool{}
	for len(open) > 0 {
		best := open[0]
		shares := func(p pair) bool { return p.old == best.old || p.next == best.next }
		for _, rival := range open[1:] {
			if shares(rival) && best.score()-rival.score() < margin {
				doubted[rival.old], doubted[rival.next] = true, true
			}
		}
		if doubted[best.old] || doubted[best.next] {
			best.confidence, best.rationale = min(best.confidence, contested), best.rationale+", but another column fits as well"
		}
		matched, open = append(matched, best), slices.DeleteFunc(open, shares)
	}
	return matched
}

func (c *comparison) changes(judged []pair, sure float64) []catalog.SchemaChange {
	changes := []catalog.SchemaChange{}
	add := func(kind catalog.ChangeKind, column, newColumn string, confidence float64, rationale string) {
		changes = append(changes, catalog.SchemaChange{
			Table: c.next.Name, Snapshot: c.next.Snapshot, Change: kind, Column: column, NewColumn: newColumn, Confidence: confidence, Rationale: rationale,
		})
	}
	for _, p := range c.kept {
		if p.confidence < sure {
			add(catalog.ChangeRenamedCandidate, p.old.Name, p.next.Name, p.confidence, p.rationale)
			continue
		}
		if p.old.Name != p.next.Name {
			add(catalog.ChangeRenamed, p.old.Name, p.next.Name, p.confidence, p.rationale)
		}
		if retyped(p.old, p.next) || (c.declared && p.old.Type != p.next.Type) {
			add(catalog.ChangeTypeChanged, p.next.Name, "", 1, fmt.Sprintf("was %s, is now %s", p.old.Type, p.next.Type))
		}
	}
	for _, old := range c.removed {
		confidence := 1.0
		if slices.ContainsFunc(judged, func(p pair) bool { return p.old == old && !p.refuted && slices.Contains(c.added, p.next) }) {
			confidence = unsettled
		}
		add(catalog.ChangeRemoved, old.Name, "", confidence, "was "+old.Type)
	}
	for _, next := range c.added {
		add(catalog.ChangeAdded, next.Name, "", 1, "is "+next.Type)
	}
	return changes
}

// retyped ignores a change of width alone, such as one more digit in a file, which alters no query.
func retyped(old, next *catalog.Column) bool {
	return old.Kind != next.Kind || (old.Type != next.Type && !old.Kind.Numeric() && old.Kind != catalog.KindText)
}
