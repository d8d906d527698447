package flyquery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/engine/remote"
	"flyquery/pkg/internal/engine/sources"
	"flyquery/pkg/internal/ingest/connect"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/settings"
)

// ConnectOptions say which server to connect to. A password comes from PGPASSWORD or ~/.pgpass,
// from MYSQL_PWD or ~/.my.cnf, or from FLYQUERY_TRINO_PASSWORD or FLYQUERY_TRINO_TOKEN.
type ConnectOptions struct {
	// URL is postgres://[user@]host[:port]/database[?schema=a,b], mysql://[user@]host[:port]/database[,other]
	// or, for Trino, http[s]://[user@]host[:port]/catalog/schema. Naming a server here
	// lets it be sent the secret, now and later, so it must come from the user.
	// When it is empty, the connected schema is read again.
	URL string
	// Count counts the rows of large tables, which may scan them in full.
	Count bool
	// Replace lets a workspace that is connected to one schema take another.
	Replace bool
	Events  event.Sink
}

// Connected reports what Connect found.
type Connected struct {
	Server        string             `json:"server"`
	Tables        []catalog.Ingested `json:"tables"`
	RemovedTables []string           `json:"removed_tables"`
	Warnings      []catalog.Warning  `json:"warnings"` // those that concern no one table
}

// Connect makes a server the workspace's engine. The rows stay on the
// server, and a failure leaves the catalog as it was.
func (w *Workspace) Connect(ctx context.Context, options ConnectOptions) (*Connected, error) {
	known, err := w.space.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	if options.URL == "" && known.Server == "" {
		return nil, errors.New("this workspace is not connected yet; give a URL, as in `flyquery connect postgres://USER@HOST/DATABASE`")
	}
	server, err := sources.Open(cmp.Or(options.URL, known.Server), remote.Options{Settings: w.settings, NamedByUser: options.URL != ""})
	if err != nil {
		return nil, err
	}
	defer server.Close()
	report, err := connect.Flow{
		Space: w.space, Server: server, Settings: w.settings, Count: options.Count, Replace: options.Replace, Events: options.Events,
	}.Run(ctx)
	if err != nil {
		return nil, err
	}
	if err := server.Remember(); err != nil {
		message := "later commands will not send your secret, since the server could not be recorded as yours: " + err.Error()
		report.Warnings = append(report.Warnings, catalog.Warning{Code: "server_not_recorded", Message: message})
	}
	connected := &Connected{server.Location().URL, report.Tables, report.Removed, report.Warnings}
	return connected, w.enrich(ctx, connected.Tables, options.Events)
}

// CheckURL reports what is wrong with a URL for Connect, without using it.
func CheckURL(url string) error {
	_, err := sources.Open(url, remote.Options{Settings: settings.Default()})
	if _, bad := errors.AsType[*engine.AddressError](err); bad {
		return err
	}
	return nil
}

// checkServer says how a connected workspace's server is, and fails when
// questions would: it is out of reach, or its schema has changed.
func (w *Workspace) checkServer(ctx context.Context, known *catalog.Catalog) (string, error) {
	server, err := sources.Open(known.Server, remote.Options{Settings: w.settings})
	if err != nil {
		return "", err
	}
	defer server.Close()
	schema, err := server.Schema(ctx)
	if err != nil {
		return "", err
	}
	tables := schema.Tables
	sameColumn := func(a, b catalog.Column) bool { return a.Name == b.Name && a.Type == b.Type }
	for _, t := range tables {
		if was := known.Table(t.Name); was == nil || len(tables) != len(known.Tables) || !slices.EqualFunc(was.Columns, t.Columns, sameColumn) {
			return "", fmt.Errorf("the tables of %s have changed; `flyquery connect` reads them again", server.Location().Dataset)
		}
	}
	err = server.Stream(ctx, tables, "SELECT * FROM "+text.QuoteName(tables[0].Name)+" LIMIT 0", func(catalog.Row) error { return nil })
	return known.Server + " answers, and its tables are as they were read", err
}
