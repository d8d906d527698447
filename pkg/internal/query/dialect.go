package query

// Dialect is a flavour of SQL that the compiler writes.
type Dialect string

// The dialects, under the names that a model knows them by.
const (
	DuckDB Dialect = "DuckDB"
	Trino  Dialect = "Trino"
)
