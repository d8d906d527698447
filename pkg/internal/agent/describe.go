package agent

import (
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/privacy"
)

// Describe says what columns mean.
var Describe = New[DescribeInput, DescribeOutput]("describe")

// DescribeInput is one batch of a table's columns.
type DescribeInput struct {
	Table      string
	AllColumns []string // names, for context
	Columns    []string // a line for each column to describe
}

// NewDescribeInput asks about the named columns of a table.
func NewDescribeInput(policy *privacy.Policy, table catalog.Table, columns []string) DescribeInput {
	const mostNames = 200 // a very wide table would repeat thousands in each batch
	batch := slices.DeleteFunc(slices.Clone(table.Columns), func(c catalog.Column) bool { return !slices.Contains(columns, c.Name) })
	names := table.ColumnNames()
	return DescribeInput{Table: table.Name, AllColumns: names[:min(len(names), mostNames)], Columns: profileLines(policy, batch)}
}

// DescribeOutput may skip columns, and may name ones that do not exist.
type DescribeOutput struct {
	Columns []Description `json:"columns"`
}

// Description is the meaning of one column.
type Description struct {
	QualifiedName string   `json:"qualified_name"`
	Description   string   `json:"description"`
	Synonyms      []string `json:"synonyms,omitempty"`
	// Adds, Unit and OwnDate propose facts. They are empty or false when the model is unsure.
	Adds    string `json:"adds,omitempty"`
	Unit    string `json:"unit,omitempty"`
	OwnDate bool   `json:"own_date,omitempty"`
}
