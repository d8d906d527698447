package drift

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/privacy"
)

// Question is what the data left unclear about a table's new snapshot.
type Question struct {
	table          string
	removed, added []catalog.Column
	changes        map[string]catalog.SchemaChange // by the removed column
}

// Unclear gathers the changes worth asking a model about, if there are any.
// Columns whose rows disagree are not among them: a model sees less than that evidence.
func Unclear(old, next catalog.Table, changes []catalog.SchemaChange) (Question, bool) {
	q := Question{table: next.Name, changes: map[string]catalog.SchemaChange{}}
	for _, c := range changes {
		candidate := c.Change == catalog.ChangeRenamedCandidate && c.Confidence != contradicted
		if candidate || (c.Change == catalog.ChangeRemoved && c.Confidence < 1) {
			column := *cmp.Or(old.Column(c.Column), &catalog.Column{Name: c.Column}) // the old snapshot may not be kept
			column.Notes = c.Notes
			q.removed, q.changes[c.Column] = append(q.removed, column), c
		}
		if added := next.Column(cmp.Or(c.NewColumn, c.Column)); added != nil && (candidate || c.Change == catalog.ChangeAdded) {
			q.added = append(q.added, *added)
		}
	}
	return q, len(q.removed) > 0 && len(q.added) > 0
}

// Ask has the rename agent pair the columns, one to one. Each verdict has the
// ID of the change that it replaces, and is a rename when its confidence is sure.
func (q Question) Ask(ctx context.Context, job *agent.Job, policy *privacy.Policy, sure float64) (verdicts []catalog.SchemaChange, invented []string, err error) {
	const worthShowing = 0.3
	reply, err := agent.Rename.Call(ctx, job, agent.NewRenameInput(policy, q.table, q.removed, q.added))
	removed, added := catalog.Table{Columns: q.removed}, catalog.Table{Columns: q.added}
	slices.SortStableFunc(reply.Items, func(a, b agent.ProposedRename) int { return cmp.Compare(b.Confidence, a.Confidence) })
	for _, item := range reply.Items {
		old, next := removed.ColumnCalled(q.bare(item.RemovedColumn)), added.ColumnCalled(q.bare(item.NewColumn))
		if old == nil || next == nil {
			invented = append(invented, item.RemovedColumn+" → "+item.NewColumn)
			continue
		}
		v := q.changes[old.Name]
		v.Change, v.NewColumn = catalog.ChangeRenamedCandidate, next.Name
		v.Confidence, v.Rationale = item.Confidence, "a model says: "+cmp.Or(item.Rationale, "they are one column")
		if v.Confidence >= sure {
			v.Change = catalog.ChangeRenamed
		}
		taken := func(other catalog.SchemaChange) bool { return other.ID == v.ID || other.NewColumn == v.NewColumn }
		if v.Confidence >= worthShowing && !slices.ContainsFunc(verdicts, taken) {
			verdicts = append(verdicts, v)
		}
	}
	return verdicts, invented, err
}

func (q Question) bare(name string) string { return strings.TrimPrefix(name, q.table+".") }
