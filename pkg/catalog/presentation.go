package catalog

import "encoding/json"

// Presentation says how to lay out an answer. The zero Presentation leaves it as its query gave it.
type Presentation struct {
	Title string    `json:"title,omitempty"`
	Chart ChartHint `json:"chart,omitempty"`
	// Pivot makes a column of each value of the last column of labels.
	Pivot bool `json:"pivot,omitempty"`
	// Total adds a row of totals, and to a pivot a column. They are computed from the data, not added up.
	Total bool `json:"total,omitempty"`
	// Top keeps so many of the largest groups, and computes the rest as one, named Other.
	Top int `json:"top,omitempty"`
}

// Pin is the query of an answer, saved so that it can run again with no planner and no model.
// It has either Query or SQL. In both, a placeholder such as {{start of last month}} stands for a value that moves.
type Pin struct {
	Question string `json:"question"`
	// Tables holds the columns that each table had, so that a file of another name can be matched to it.
	Tables      map[string][]string `json:"tables,omitempty"`
	Assumptions []string            `json:"assumptions,omitempty"`
	SQL         string              `json:"sql,omitempty"`
	// Query is the typed query, which is the same for every engine. It is opaque to callers.
	Query json.RawMessage `json:"query,omitempty"`
}
