package relate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
)

// Findings are what Detect learned. They are applied apart from the measuring,
// so that no transaction waits for a query, and a user's decision in between stands.
type Findings struct {
	Warnings []catalog.Warning

	found    []catalog.Relation
	searched map[string]bool // the referring columns whose detected joins are replaced
	reviewed map[[2]string]catalog.Relation
}

func (f *Findings) warn(code, message string) {
	f.Warnings = append(f.Warnings, catalog.Warning{Code: code, Message: message})
}

// Apply brings the catalog's relations up to date. What a user or an agent
// said of two columns outranks the detector, and so does an approved join of the same column.
func (f Findings) Apply(cat *catalog.Catalog) {
	decided, approved := map[[2]string]bool{}, map[string]bool{}
	ids := map[[2]string]int{}
	var kept []catalog.Relation
	for _, r := range cat.Relations {
		if r.Detected() && f.searched[r.From()] {
			ids[r.Ends()] = r.ID
			continue
		}
		if measured, ok := f.reviewed[r.Ends()]; ok {
			r.Broken, r.Reason, r.Unmatched = measured.Broken, measured.Reason, measured.Unmatched
		}
		kept = append(kept, r)
		decided[r.Ends()] = true
		approved[r.From()] = approved[r.From()] || (r.Status == catalog.RelationApproved && !r.Broken)
	}
	for _, r := range f.found {
		if !decided[r.Ends()] && !approved[r.From()] {
			r.ID, decided[r.Ends()] = ids[r.Ends()], true
			kept = append(kept, r)
		}
	}
	slices.SortStableFunc(kept, func(a, b catalog.Relation) int { return cmp.Or(trueFirst(a.ID > 0, b.ID > 0), cmp.Compare(a.ID, b.ID)) })
	cat.Relations = kept
}

// review measures a known relation again, and warns when a join that was in use is lost.
func (d *detector) review(ctx context.Context, r catalog.Relation) error {
	if r.Status == catalog.RelationRejected || (!d.changed(r.FromTable) && !d.changed(r.ToTable)) {
		return nil
	}
	if r.Detected() {
		d.searched[r.From()] = true // its column may be gone
		if !r.Usable || d.confidence[r.From()] >= r.Confidence {
			return nil
		}
	}
	measured, err := d.remeasure(ctx, d.cat, r)
	if err != nil {
		return err
	}
	d.reviewed[r.Ends()] = measured
	renamed := func(c catalog.SchemaChange) bool { return r.Joins(c.Table, c.Column) }
	switch {
	case measured.Broken && slices.ContainsFunc(d.cat.PendingChanges(), renamed): // confirming the rename restores it
	case r.Detected() && d.flawed[r.From()]: // already said
	case r.Usable && measured.Broken:
		d.warn("join_lost", fmt.Sprintf("the join %s no longer holds: %s", r, Finding(measured)))
	case r.Detected():
		d.warn("join_weakened", fmt.Sprintf("the join %s is less sure than it was: %s; see `flyquery relations list`", r, Finding(measured)))
	}
	return nil
}

// Measure judges a relation that a user or an agent stated. It sets Broken
// when the data does not bear it out, and ends the Reason with what was found.
func Measure(ctx context.Context, runner engine.Runner, cat *catalog.Catalog, r catalog.Relation, options Options) (catalog.Relation, error) {
	return measurer{runner, options}.remeasure(ctx, cat, r)
}

func (g measurer) remeasure(ctx context.Context, cat *catalog.Catalog, r catalog.Relation) (catalog.Relation, error) {
	conclude := func(broken bool, found string) catalog.Relation {
		if i := strings.LastIndex(r.Reason, "; "); i >= 0 {
			r.Reason = r.Reason[:i]
		}
		r.Broken, r.Reason = broken, r.Reason+"; "+found
		return r
	}
	from, to := ends(cat, r)
	switch {
	case slices.Contains(from, nil):
		return conclude(true, r.From()+" is gone"), nil
	case slices.Contains(to, nil):
		return conclude(true, r.To()+" is gone"), nil
	}
	measured, err := g.measureAll(ctx, from, to)
	r.Unmatched = measured.unmatched()
	return conclude(measured.flaw != "" || (measured.share == 0 && !measured.partial), measured.describe(together(to))), err
}

func find(cat *catalog.Catalog, tableName, columnName string) *column {
	t := cat.Table(tableName)
	if t == nil || t.Column(columnName) == nil {
		return nil
	}
	return &column{Column: t.Column(columnName), table: &table{Table: t}}
}

// Refusal says why a broken relation cannot be approved.
func Refusal(r catalog.Relation) error {
	return fmt.Errorf("%s cannot be a join: %s. A join needs columns of one type, one of them unique and holding the other's values", r, Finding(r))
}

// Finding is the end of a relation's Reason: what the data last said of it.
func Finding(r catalog.Relation) string {
	return r.Reason[strings.LastIndex(r.Reason, "; ")+len("; "):]
}
