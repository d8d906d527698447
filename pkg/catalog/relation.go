package catalog

import (
	"slices"
	"strings"
)

// Relation is a join between two columns, or two lists of them. The To side is the unique one.
type Relation struct {
	ID         int            `json:"id"`
	FromTable  string         `json:"from_table"`
	FromColumn string         `json:"from_column"`
	ToTable    string         `json:"to_table"`
	ToColumn   string         `json:"to_column"`
	Kind       RelationKind   `json:"kind"`
	Status     RelationStatus `json:"status"`
	Confidence float64        `json:"confidence"`
	// Usable says whether questions may use the join now. A workspace works it
	// out from its settings whenever it reads the catalog.
	Usable bool   `json:"usable"`
	Reason string `json:"reason"`
	// Broken says that the data no longer supports the join, as when its key repeats.
	Broken bool `json:"broken,omitempty"`
	// Unmatched is the share of the From side's filled rows that find no partner.
	Unmatched Fact[float64] `json:"unmatched,omitzero"`
	// AlsoFrom and AlsoTo hold the further columns of a composite join, paired in order, with commas between them.
	AlsoFrom string `json:"also_from,omitempty"`
	AlsoTo   string `json:"also_to,omitempty"`
}

// Columns lists the referring columns and those of the key, paired in order.
func (r Relation) Columns() (from, to []string) {
	from, to = []string{r.FromColumn}, []string{r.ToColumn}
	if r.AlsoFrom == "" {
		return from, to
	}
	return append(from, strings.Split(r.AlsoFrom, ",")...), append(to, strings.Split(r.AlsoTo, ",")...)
}

// From is the referring column, as table.column, or several as table.column,column.
func (r Relation) From() string { return relationEnd(r.FromTable, r.FromColumn, r.AlsoFrom) }

// To is the key, in the same form as From.
func (r Relation) To() string { return relationEnd(r.ToTable, r.ToColumn, r.AlsoTo) }

func relationEnd(table, column, also string) string {
	if also != "" {
		column += "," + also
	}
	return table + "." + column
}

func (r Relation) String() string { return r.From() + " = " + r.To() }

// Ends is equal for relations between the same two columns, in either direction.
func (r Relation) Ends() [2]string { return [2]string{min(r.From(), r.To()), max(r.From(), r.To())} }

// Joins reports whether one of the relation's ends has this column.
func (r Relation) Joins(table, column string) bool {
	from, to := r.Columns()
	return r.FromTable == table && slices.Contains(from, column) || r.ToTable == table && slices.Contains(to, column)
}

// Detected reports whether the relation was only detected, and nobody has decided on it.
func (r Relation) Detected() bool {
	return r.Kind == RelationHeuristic && r.Status == RelationProposed
}

// UsableAt reports whether questions may use the join under these settings.
// One that an agent proposed is never used before approval.
func (r Relation) UsableAt(minConfidence float64, requireApproval bool) bool {
	trusted := r.Detected() && !requireApproval && r.Confidence >= minConfidence
	return !r.Broken && (trusted || r.Status == RelationApproved)
}

// PendingRelations lists the relations that a user has yet to approve or reject.
func (c *Catalog) PendingRelations() []Relation {
	return slices.DeleteFunc(slices.Clone(c.Relations), func(r Relation) bool { return r.Status != RelationProposed || r.Broken })
}

// RelationKind says where a relation came from.
type RelationKind string

// A relation becomes manual when a user adds or approves it.
const (
	RelationHeuristic     RelationKind = "HEURISTIC"
	RelationAgentProposed RelationKind = "AGENT_PROPOSED"
	RelationManual        RelationKind = "MANUAL"
	RelationDeclared      RelationKind = "DECLARED" // a server's foreign key
)

// RelationStatus says what a user made of a relation.
type RelationStatus string

// A rejected relation is kept, so that it is not proposed again.
const (
	RelationProposed RelationStatus = "PROPOSED"
	RelationApproved RelationStatus = "APPROVED"
	RelationRejected RelationStatus = "REJECTED"
)
