package ask

import (
	"context"
	"os"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/outline"
)

// caveats warns of what the rows do not show: how the tables were joined, and how old they are.
func (t *turn) caveats(context.Context) error {
	for _, r := range t.relationsIn(t.answer.SQL) {
		if r.Status != catalog.RelationApproved && t.answer.AnsweredBy != catalog.ByExample {
			t.warn(codeUnapprovedJoin, "the join %s is not approved yet; `flyquery relations approve %d` approves it", joinText(r), r.ID)
		}
	}
	for _, name := range t.tables {
		read, current := t.catalog.Table(name), t.current.Table(name)
		if read.Snapshot != current.Snapshot {
			t.warn(codeOldSnapshot, "this conversation reads snapshot %d of %s, and %d has been loaded since; a new question reads that one", read.Snapshot, name, current.Snapshot)
		}
		for _, source := range current.Sources {
			if changed(source) {
				t.warn(codeSourceChanged, "%s has changed since it was loaded as %s; `flyquery ingest` loads it again", source.Path, name)
			}
		}
	}
	return nil
}

// relationsIn lists the known relations that a query joins by.
func (t *turn) relationsIn(sql string) []catalog.Relation {
	var joins []string
	for _, e := range outline.Of(sql, t.catalog).Equations() {
		joins = append(joins, e.Left.Qualified()+" = "+e.Right.Qualified(), e.Right.Qualified()+" = "+e.Left.Qualified())
	}
	joins = append(joins, t.compiledJoins...)
	return slices.DeleteFunc(slices.Clone(t.catalog.Relations), func(r catalog.Relation) bool { return !slices.Contains(joins, joinText(r)) })
}

func joinText(r catalog.Relation) string {
	return r.FromTable + "." + r.FromColumn + " = " + r.ToTable + "." + r.ToColumn
}

// changed reads none of the file. One that is gone, as a download often is, has not changed.
func changed(source catalog.Source) bool {
	info, err := os.Stat(source.Path)
	if source.Path == "-" || err != nil || !info.Mode().IsRegular() {
		return false
	}
	return info.Size() != source.Size || !source.Modified.IsZero() && !info.ModTime().Equal(source.Modified)
}
