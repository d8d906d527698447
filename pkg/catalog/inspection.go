package catalog

// Inspection says what a table means, and what looks wrong in it.
type Inspection struct {
	Table string   `json:"table"`
	Rows  int64    `json:"rows"`
	Row   string   `json:"row"` // what one row is
	Key   []string `json:"key"`
	// Date is the table's date column, which runs From one value To another.
	Date string `json:"date,omitempty"`
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// Notes are the table's other facts, in sentences that quote no cell.
	Notes   []string        `json:"notes"`
	Columns []ColumnSummary `json:"columns"`
	// Guesses are facts that change answers and rest on names alone.
	Guesses  []DataFinding `json:"guesses"`
	Findings []DataFinding `json:"findings"`
	Warnings []Warning     `json:"warnings"` // of checks that could not be made
}

// ColumnSummary is one column at a glance.
type ColumnSummary struct {
	Name    string `json:"name"`
	Role    Role   `json:"role"`
	Meaning string `json:"meaning"` // its other facts, in a phrase that quotes no cell
	Missing int64  `json:"missing"` // rows with no value, or a placeholder
	// A number or a date has a Histogram of equal bins from Min to Max, and anything else its Top values.
	Min       string       `json:"min,omitempty"`
	Max       string       `json:"max,omitempty"`
	Histogram []int64      `json:"histogram,omitempty"`
	Top       []ValueCount `json:"top,omitempty"`
	Distinct  int64        `json:"distinct"`
}

// ValueCount is a value, and how many rows hold it.
type ValueCount struct {
	Value string `json:"value"`
	Rows  int64  `json:"rows"`
}

// DataFinding is something about a table that a person should settle. Its code is stable.
type DataFinding struct {
	Code    string `json:"code"`
	Column  string `json:"column,omitempty"`
	Message string `json:"message"` // quotes no cell
	// Examples are the values concerned, or the first few.
	Examples []string `json:"examples,omitempty"`
	// Remedies are the commands that settle it, of which one is to be run. They may quote cells.
	Remedies []Remedy `json:"remedies"`
}

// Remedy is a command, and what running it says or does.
type Remedy struct {
	Effect    string   `json:"effect"`
	Arguments []string `json:"arguments"` // of flyquery
}
