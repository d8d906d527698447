// Package expression reads the SQL of metrics and named filters as typed expressions.
//
// The text is never printed back from the tree. Qualify and Rename edit the
// names in it, so a definition stays as its author wrote it.
package expression

import (
	"fmt"
	"unicode/utf8"

	"flyquery/internal/sqllex"
	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

// These bound the stack and the time that a definition can take. They hold
// for the expression together with the metrics that it names.
const (
	maxDepth  = 64
	maxTokens = 4000
)

// Error is a fault in an expression.
type Error struct {
	Character int // counted from 1
	Err       error
}

func (e *Error) Error() string { return fmt.Sprintf("at character %d: %v", e.Character, e.Err) }

func (e *Error) Unwrap() error { return e.Err }

// MetricError is a fault in a metric that an expression names.
type MetricError struct {
	Name string
	Err  error
}

func (e *MetricError) Error() string { return fmt.Sprintf("in the metric %q, %v", e.Name, e.Err) }

func (e *MetricError) Unwrap() error { return e.Err }

func errorAt(source string, t sqllex.Token, format string, args ...any) error {
	return &Error{Character: utf8.RuneCountInString(source[:t.Start]) + 1, Err: fmt.Errorf(format, args...)}
}

// Parse reads an expression over the catalog's columns. The name of another
// metric stands for its definition. It fails with an *Error.
func Parse(text string, cat *catalog.Catalog) (query.Expr, error) {
	e, _, err := (&resolver{cat: cat}).read(text)
	return e, err
}

// Qualify writes each column of an expression as table.column, so that tables
// loaded later cannot change its meaning. A column that several tables have is
// taken from the one named by table, which may be empty.
func Qualify(text string, cat *catalog.Catalog, table string) (string, error) {
	preferred, err := cat.FindTable(table)
	if err != nil && table != "" {
		return "", err
	}
	_, edits, err := (&resolver{cat: cat, preferred: preferred}).read(text)
	return applyEdits(text, edits), err
}
