package duckdb

import (
	_ "embed" // for functions.txt
	"slices"
	"strings"
	"sync"
)

// functions.txt lists the functions and operators that compute only from their
// arguments, the clock or chance. None reads settings, the catalog, files or
// the environment, changes state, or takes SQL as text.
//
//go:embed functions.txt
var functionList string

var harmlessFunctions = sync.OnceValue(func() []string { return slices.Sorted(strings.FieldsSeq(functionList)) })

func harmless(function string) bool {
	_, found := slices.BinarySearch(harmlessFunctions(), function)
	return found
}

// generators are the table functions that make rows from their arguments alone.
var generators = []string{"range", "generate_series", "unnest", "json_each", "json_tree"}

// sessionWords are functions that DuckDB calls without parentheses when no column has their name.
var sessionWords = []string{"current_catalog", "current_role", "current_schema", "current_user", "session_user", "user"}

var expressionClasses = []string{
	"BETWEEN", "CASE", "CAST", "COLLATE", "COLUMN_REF", "COMPARISON", "CONJUNCTION", "CONSTANT", "FUNCTION",
	"LAMBDA", "OPERATOR", "POSITIONAL_REFERENCE", "STAR", "SUBQUERY", "TYPE", "WINDOW",
}

var nodeTypes = []string{
	"SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE",
	"BASE_TABLE", "EMPTY", "EXPRESSION_LIST", "JOIN", "PIVOT", "SUBQUERY", "TABLE_FUNCTION",
	"DISTINCT_MODIFIER", "LIMIT_MODIFIER", "LIMIT_PERCENT_MODIFIER", "ORDER_MODIFIER",
	"ORDER_DEFAULT", "ASCENDING", "DESCENDING",
}
