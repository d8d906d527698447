package agent

import (
	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/privacy"
)

// Relations proposes joins that names do not reveal.
var Relations = New[RelationsInput, RelationsOutput]("relations")

// RelationsInput is every table, and the joins that need no proposing.
type RelationsInput struct {
	Tables []TableProfile
	Known  []string
}

// TableProfile is a table with a line for each column.
type TableProfile struct {
	Name, Description string
	Rows              int64
	Columns           []string
}

// NewRelationsInput asks about tables. Known should include the rejected relations.
func NewRelationsInput(policy *privacy.Policy, tables []catalog.Table, known []catalog.Relation) RelationsInput {
	var in RelationsInput
	for _, t := range tables {
		in.Tables = append(in.Tables, TableProfile{t.Name, t.Description, t.Rows, profileLines(policy, t.Columns)})
	}
	for _, r := range known {
		in.Known = append(in.Known, r.String())
	}
	return in
}

// RelationsOutput has not been measured against the data.
type RelationsOutput struct {
	Items []ProposedRelation `json:"items"`
}

// ProposedRelation is a join whose To side should be unique.
type ProposedRelation struct {
	FromTable  string  `json:"from_table"`
	FromColumn string  `json:"from_column"`
	ToTable    string  `json:"to_table"`
	ToColumn   string  `json:"to_column"`
	Confidence float64 `json:"confidence" jsonschema:"minimum=0,maximum=1"`
	Reason     string  `json:"reason,omitempty"`
}
