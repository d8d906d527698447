package catalog

import (
	"regexp"
	"slices"
	"strings"
)

// Metric is a named measure, such as revenue.
type Metric struct {
	Name string `json:"name"`
	// Expression is an aggregate in SQL, with each column written table.column.
	Expression  string   `json:"expression"`
	Description string   `json:"description,omitempty"`
	Synonyms    []string `json:"synonyms,omitempty"`
	Draft       bool     `json:"draft"` // questions do not use a draft
	// Date is the column, as table.column, that places the metric in time. Without it, its table's date does.
	Date string `json:"date,omitempty"`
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

var (
	relativeTime = regexp.MustCompile(`(?i)\b(today|yesterday|ytd|mtd|ago|to date|so far|(this|last|past|previous|current|next)( \w+)? (day|week|month|quarter|year)s?)\b`)
	fixedYear    = regexp.MustCompile(`\b(19|20)\d\d\b`)
)

// Outdates reports whether the question counts from today while the SQL has fixed dates.
func (e Example) Outdates() bool {
	return relativeTime.MatchString(e.Question) && fixedYear.MatchString(e.SQL)
}

// Metric returns the metric of that name, in any case and with spaces for underscores, or nil.
func (c *Catalog) Metric(name string) *Metric {
	if i := slices.IndexFunc(c.Metrics, func(m Metric) bool { return sameName(m.Name, name) }); i >= 0 {
		return &c.Metrics[i]
	}
	return nil
}

// Term returns the glossary term of that name, matched as by Metric, or nil.
func (c *Catalog) Term(name string) *Term {
	if i := slices.IndexFunc(c.Terms, func(t Term) bool { return sameName(t.Name, name) }); i >= 0 {
		return &c.Terms[i]
	}
	return nil
}

func sameName(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "_", " "), strings.ReplaceAll(b, "_", " "))
}

// ColumnCalled is Column for a name that a user typed, which may also be the source's header.
func (t *Table) ColumnCalled(name string) *Column {
	if c := t.Column(name); c != nil {
		return c
	}
	if i := slices.IndexFunc(t.Columns, func(c Column) bool { return name != "" && strings.EqualFold(c.Header, name) }); i >= 0 {
		return &t.Columns[i]
	}
	return nil
}
