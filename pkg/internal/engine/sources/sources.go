// Package sources chooses the engine for a server by the scheme of its URL.
package sources

import (
	"strings"

	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/engine/mysql"
	"flyquery/pkg/internal/engine/postgres"
	"flyquery/pkg/internal/engine/remote"
	"flyquery/pkg/internal/engine/trino"
)

// IsURL reports whether a name is that of a server, and not of a file.
func IsURL(name string) bool { return opener(name) != nil }

// Open returns the source at a URL. It sends nothing yet.
func Open(url string, options remote.Options) (engine.Source, error) {
	open := opener(url)
	if open == nil {
		forms := postgres.Scheme.Form + ", " + mysql.Scheme.Form + " or, for Trino, " + trino.URLForm
		return nil, &engine.AddressError{Reason: "is not a valid one for PostgreSQL, MySQL or Trino", Form: forms}
	}
	return open(url, options)
}

func opener(url string) func(string, remote.Options) (engine.Source, error) {
	scheme, _, found := strings.Cut(strings.ToLower(url), "://")
	if !found {
		return nil
	}
	scheme, _, _ = strings.Cut(scheme, "+") // SQLAlchemy's URLs name a driver there
	switch scheme {
	case "postgres", "postgresql":
		return postgres.New
	case "mysql", "mariadb":
		return mysql.New
	case "http", "https":
		return func(url string, options remote.Options) (engine.Source, error) { return trino.New(url, options) }
	default:
		return nil
	}
}
