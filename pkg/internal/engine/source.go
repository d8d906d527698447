package engine

import (
	"context"

	"flyquery/pkg/catalog"
)

// Source is an engine whose tables stay on a server, which can describe them
// without reading much. Its own methods pass no firewall.
type Source interface {
	Engine
	Location() Location
	// Schema lists the tables and views, each with its Storage, columns and comments.
	Schema(ctx context.Context) (Schema, error)
	// Statistics gives what the server knows of a table without scanning it.
	Statistics(ctx context.Context, t catalog.Table) (Statistics, error)
	// Sample gives some rows of a table, and says in Truncated whether there are more.
	Sample(ctx context.Context, t catalog.Table) (catalog.Result, error)
	// Count counts a table's rows, which may read all of it.
	Count(ctx context.Context, t catalog.Table) (int64, error)
	// Remember lets later commands send the user's secret to this server. It does
	// nothing when no secret was sent, so that trying an open server grants it none.
	Remember() error
	// Close ends the connections that the methods above have opened.
	Close() error
}

// Location says where a source's tables are. It holds no secret.
type Location struct {
	URL string // in the form that a workspace stores
	// Dataset names the schemas, without the server: a replica holds the same dataset.
	Dataset string
}

// Schema is what a server declares.
type Schema struct {
	// Tables have Profile.Unique set on each column that is declared to be a key.
	Tables []catalog.Table
	// ForeignKeys are those between two of the Tables.
	ForeignKeys []catalog.Relation
	Warnings    []catalog.Warning
}

// Statistics are what a server estimates of a table. A figure that it lacks is NaN.
type Statistics struct {
	Rows    float64
	Columns map[string]ColumnStatistics
}

// ColumnStatistics are the estimates for one column.
type ColumnStatistics struct {
	Distinct, NullShare float64
	Min, Max            string // in the form of Value.Text, or empty
}

// AddressError reports a URL that cannot be used. It never quotes the URL, which may hold a secret.
type AddressError struct {
	Reason string
	Form   string // how a URL is written
}

func (e *AddressError) Error() string {
	return "the server's URL " + e.Reason + "; write it as " + e.Form
}

// ServerError is a fault of a server or of the way to it, which no other query would mend.
type ServerError struct {
	Server  string // such as "the Trino server at https://example.com:443"
	Problem string // such as "refused the login"
	Advice  string
}

func (e *ServerError) Error() string { return e.Server + " " + e.Problem + "; " + e.Advice }
