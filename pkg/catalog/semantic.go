package catalog

// Metric is a named measure, such as revenue.
type Metric struct {
	Name string `json:"name"`
	// Expression is an aggregate in SQL, with each column written table.column.
	Expression  string   `json:"expression"`
	Description string   `json:"description,omitempty"`
	Synonyms    []string `json:"synonyms,omitempty"`
	Draft       bool     `json:"draft"` // questions do not use a draft
}

// Term is a word of the business. It stands for something in the catalog, or
// for a filter, or only has a definition for a model to read.
type Term struct {
	Name       string   `json:"name"`
	Definition string   `json:"definition,omitempty"`
	Synonyms   []string `json:"synonyms,omitempty"`
	// Means is a table, a table.column or a metric.
	Means string `json:"means,omitempty"`
	// Filter is a condition in SQL, with each column written table.column.
	Filter string `json:"filter,omitempty"`
	Draft  bool   `json:"draft"`
}

// Example is a question with the SQL that answers it.
type Example struct {
	ID       int    `json:"id"`
	Question string `json:"question"`
	SQL      string `json:"sql"`
	Draft    bool   `json:"draft"` // not yet approved
}
