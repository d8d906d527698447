package catalog

import "slices"

// SchemaChange is one difference between a snapshot and the one before it.
type SchemaChange struct {
	ID         int        `json:"id"`
	Table      string     `json:"table"`
	Snapshot   int        `json:"snapshot"` // the one that brought the change
	Change     ChangeKind `json:"change"`
	Column     string     `json:"column"`
	NewColumn  string     `json:"new_column"` // set for a rename
	Confidence float64    `json:"confidence"`
	Rationale  string     `json:"rationale"`
	// Notes are those that Column had, kept so that a later decision can pass them on or take them back.
	Notes Notes `json:"notes,omitzero"`
	// Rejected is set on a removal whose rename a user rejected. It names the added column.
	Rejected string `json:"rejected,omitempty"`
	// Followed lists what a rename rewrote, such as "metric revenue".
	Followed []string `json:"followed,omitempty"`
}

// PendingChanges lists the candidate renames that a user can still confirm.
func (c *Catalog) PendingChanges() []SchemaChange {
	return slices.DeleteFunc(slices.Clone(c.Changes), func(change SchemaChange) bool {
		t := c.Table(change.Table)
		return change.Change != ChangeRenamedCandidate || t == nil || t.Column(change.Column) != nil || t.Column(change.NewColumn) == nil
	})
}

// ChangesOf lists the changes that brought a table to its current snapshot. It is never nil.
func (c *Catalog) ChangesOf(table string) []SchemaChange {
	changes := []SchemaChange{}
	t := c.Table(table)
	for _, change := range c.Changes {
		if t != nil && change.Table == t.Name && change.Snapshot == t.Snapshot {
			changes = append(changes, change)
		}
	}
	return changes
}

// ChangeKind says what happened to a column.
type ChangeKind string

// A candidate waits for a user to confirm or reject it.
const (
	ChangeAdded            ChangeKind = "ADDED"
	ChangeRemoved          ChangeKind = "REMOVED"
	ChangeTypeChanged      ChangeKind = "TYPE_CHANGED"
	ChangeRenamed          ChangeKind = "RENAMED"
	ChangeRenamedCandidate ChangeKind = "RENAMED_CANDIDATE"
)

// Ingested reports what an ingest did to one table.
type Ingested struct {
	Table        string         `json:"table"`
	Changed      bool           `json:"changed"` // false when the content was already loaded
	Rows         int64          `json:"rows"`
	PreviousRows int64          `json:"previous_rows"`
	Changes      []SchemaChange `json:"changes"`
	Warnings     []Warning      `json:"warnings"`
}
