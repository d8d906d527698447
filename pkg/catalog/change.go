package catalog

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
