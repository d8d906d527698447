package catalog

// Relation is a join between two columns. The To side is the unique one.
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
}

// RelationKind says where a relation came from.
type RelationKind string

// A relation becomes manual when a user adds or approves it.
const (
	RelationHeuristic     RelationKind = "HEURISTIC"
	RelationAgentProposed RelationKind = "AGENT_PROPOSED"
	RelationManual        RelationKind = "MANUAL"
)

// RelationStatus says what a user made of a relation.
type RelationStatus string

// A rejected relation is kept, so that it is not proposed again.
const (
	RelationProposed RelationStatus = "PROPOSED"
	RelationApproved RelationStatus = "APPROVED"
	RelationRejected RelationStatus = "REJECTED"
)
