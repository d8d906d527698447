package engine

// RefusedError is the firewall's refusal of a statement.
type RefusedError struct{ Reason string }

func (e *RefusedError) Error() string { return "refused by the firewall: " + e.Reason }

// QueryError is an engine's complaint about a query.
type QueryError struct {
	Phase   Phase
	Message string
	// Offset is the byte of the query at which the fault lies, or -1.
	Offset int
}

func (e *QueryError) Error() string { return e.Message }

// Phase says how far a query came.
type Phase int

// Only the message of a query that was Running can quote the data.
const (
	Parsing Phase = iota
	Binding
	Running
)

// LimitError says that a query was stopped at one of its limits.
type LimitError struct {
	Limit   string // such as "its time limit of 30s"
	Setting string // the variable that raises it
}

func (e *LimitError) Error() string {
	return "the query was stopped at " + e.Limit + "; " + e.Setting + " raises it"
}

// DiskFullError says that a write found no room.
type DiskFullError struct{}

func (*DiskFullError) Error() string {
	return "the disk is full, and nothing was changed; free some space and try again"
}
