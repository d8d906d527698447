// Package engine says what a SQL engine must do for flyquery. Every statement
// that goes through these interfaces passes the engine's firewall.
package engine

import (
	"context"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

// Engine runs queries on a workspace's tables. It is safe for concurrent use.
type Engine interface {
	Dialect() query.Dialect
	// Open starts a session in which each of the tables goes by its Name, and
	// no other table exists. A session may block writers, so close it before
	// waiting for a model or a person.
	Open(ctx context.Context, tables []catalog.Table) (Session, error)
	// Stream passes every row of a query to each, in constant memory and with no time limit.
	Stream(ctx context.Context, tables []catalog.Table, sql string, each func(catalog.Row) error) error
}

// Runner runs a query, and returns at most limit rows, or all when limit is 0.
type Runner interface {
	Run(ctx context.Context, sql string, limit int) (catalog.Result, error)
}

// Session runs queries one at a time. A fault of the query itself is a
// *RefusedError, a *QueryError or a *LimitError.
type Session interface {
	Runner
	// Check passes a query through the firewall and binds it, without running it.
	Check(ctx context.Context, sql string) (Checked, error)
	// Digest summarises a query's whole result without fetching it.
	Digest(ctx context.Context, sql string) (Digest, error)
	Close() error
}

// Checked describes a query that may run.
type Checked struct {
	Tables  []string // the tables that it reads
	Columns []catalog.Field
}

// Digest stands for a result in a vote. Results that differ only in the order
// of rows or columns, in column names, or in the type of equal numbers have equal digests.
type Digest struct {
	Rows int64
	Hash string
}
