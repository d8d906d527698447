package ask

import (
	"context"
	"os"

	"flyquery/pkg/catalog"
)

// caveats warns of what the rows do not show: how the tables were joined, and how old they are.
func (t *turn) caveats(context.Context) error {
	for _, r := range t.relationsIn(t.answer.SQL) {
		if r.Status != catalog.RelationApproved && t.answer.AnsweredBy != catalog.ByExample {
			t.answer.PendingJoins = append(t.answer.PendingJoins, r.ID)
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

// changed compares a file's size and time, without reading it. A file that is gone, as a download often is, counts as unchanged.
func changed(source catalog.Source) bool {
	info, err := os.Stat(source.Path)
	if source.Path == "-" || err != nil || !info.Mode().IsRegular() {
		return false
	}
	return info.Size() != source.Size || !source.Modified.IsZero() && !info.ModTime().Equal(source.Modified)
}
