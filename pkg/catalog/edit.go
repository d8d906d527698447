package catalog

// Edit reports one change to what a workspace has been taught.
type Edit struct {
	Kind   Subject `json:"kind"`
	ID     int     `json:"id,omitempty"`
	Name   string  `json:"name"`
	Action Action  `json:"action"`
	// Changed is false when it had already been done.
	Changed  bool      `json:"changed"`
	Detail   string    `json:"detail,omitempty"`
	Warnings []Warning `json:"warnings,omitempty"`
}

// Subject says what an Edit is about.
type Subject string

// The subjects.
const (
	OfMetric   Subject = "metric"
	OfTerm     Subject = "term"
	OfExample  Subject = "example"
	OfRelation Subject = "relation"
	OfRename   Subject = "rename"
	OfTable    Subject = "table"
	OfColumn   Subject = "column"
	OfCalendar Subject = "calendar"
)

// Action says what an Edit did.
type Action string

// The actions.
const (
	Added     Action = "added"
	Updated   Action = "updated"
	Removed   Action = "removed"
	Published Action = "published"
	Approved  Action = "approved"
	Confirmed Action = "confirmed"
	Rejected  Action = "rejected"
)
