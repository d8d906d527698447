package agent

import (
	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/privacy"
)

// Rename matches removed columns with added ones.
var Rename = New[RenameInput, RenameOutput]("rename").Capped(2048)

// RenameInput has a line for each column that left or joined a table.
type RenameInput struct {
	Table          string
	Removed, Added []string
}

// NewRenameInput asks which of the added columns are removed ones.
func NewRenameInput(policy *privacy.Policy, table string, removed, added []catalog.Column) RenameInput {
	added = privacy.Successors(removed, added)
	return RenameInput{Table: table, Removed: profileLines(policy, removed), Added: profileLines(policy, added)}
}

// RenameOutput lists the likeliest pair first.
type RenameOutput struct {
	Items []ProposedRename `json:"items"`
}

// ProposedRename is one pair of columns.
type ProposedRename struct {
	RemovedColumn string  `json:"removed_column"`
	NewColumn     string  `json:"new_column"`
	Confidence    float64 `json:"confidence" jsonschema:"minimum=0,maximum=1"`
	Rationale     string  `json:"rationale,omitempty"`
}
