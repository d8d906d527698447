package connect

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/engine/duckdb"
	"flyquery/pkg/internal/engine/remote"
	"flyquery/pkg/internal/engine/sources"
	"flyquery/pkg/internal/ingest/read"
	"flyquery/pkg/internal/ingest/relate"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/settings"
)

// Copier brings a server's tables to the ingest flow as Parquet files, so that
// they get the snapshots, changes and joins of any other file.
type Copier struct {
	Settings settings.Settings
	// Tables choose what to copy; none means every table and view.
	Tables []string
	Events event.Sink

	dir    string
	copies []copied
	keys   []catalog.Relation // between the names of the files
	names  read.Namer
}

// copied is a table of a server, and the file that holds its rows.
type copied struct {
	catalog.Table
	path, url string
}

// Fetch returns the paths with each URL replaced by the files of its tables. Close removes those.
func (c *Copier) Fetch(ctx context.Context, paths []string) ([]string, error) {
	var files []string
	for _, path := range paths {
		if !sources.IsURL(path) {
			files = append(files, path)
			continue
		}
		before := len(c.copies)
		if err := c.fetchServer(ctx, path); err != nil {
			return nil, err
		}
		for _, t := range c.copies[before:] {
			files = append(files, t.path)
		}
	}
	return files, nil
}

func (c *Copier) fetchServer(ctx context.Context, url string) (err error) {
	if strings.HasPrefix(strings.ToLower(url), "http") && len(c.Tables) == 0 {
		return errors.New("a file on the web must be downloaded first, or piped in; to copy from Trino, name the tables with --tables")
	}
	server, err := sources.Open(url, remote.Options{Settings: c.Settings, NamedByUser: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	c.Events.Emit(event.Started{Stage: "read", Detail: server.Location().Dataset})
	schema, err := server.Schema(ctx)
	if err != nil {
		return err
	}
	tables, err := c.choose(schema.Tables)
	if err != nil {
		return err
	}
	if c.dir == "" {
		if c.dir, err = os.MkdirTemp("", "flyquery-"); err != nil {
			return err
		}
		c.names = read.Namer{}
	}
	fileNames := map[string]string{}
	for _, t := range tables {
		fileNames[t.Name] = c.names.Unique(read.Name(t.Name))
		if err := c.fetchTable(ctx, server, t, filepath.Join(c.dir, fileNames[t.Name]+".parquet")); err != nil {
			return fmt.Errorf("copy %s: %w", t.Name, err)
		}
	}
	for _, key := range schema.ForeignKeys {
		key.FromTable, key.ToTable = fileNames[key.FromTable], fileNames[key.ToTable]
		c.keys = append(c.keys, key)
	}
	return nil
}

func (c *Copier) choose(all []catalog.Table) ([]catalog.Table, error) {
	if len(c.Tables) == 0 {
		return all, nil
	}
	var chosen []catalog.Table
	for _, name := range c.Tables {
		i := slices.IndexFunc(all, func(t catalog.Table) bool {
			return strings.EqualFold(t.Name, name) || strings.EqualFold(strings.ReplaceAll(t.Storage, `"`, ""), name)
		})
		if i < 0 {
			return nil, &catalog.NotFoundError{Kind: "table", Name: name, Known: (&catalog.Catalog{Tables: all}).TableNames()}
		}
		if !slices.ContainsFunc(chosen, func(t catalog.Table) bool { return t.Name == all[i].Name }) {
			chosen = append(chosen, all[i])
		}
	}
	return chosen, nil
}

func (c *Copier) fetchTable(ctx context.Context, server engine.Source, t catalog.Table, path string) error {
	c.Events.Emit(event.Started{Stage: "read", Detail: t.Name})
	tables, sql := []catalog.Table{t}, remote.SelectAll(t, text.QuoteName(t.Name))
	session, err := server.Open(ctx, tables)
	if err != nil {
		return err
	}
	checked, err := session.Check(ctx, sql)
	if err := errors.Join(err, session.Close()); err != nil {
		return err
	}
	c.copies = append(c.copies, copied{t, path, server.Location().URL + "#" + t.Name})
	return duckdb.WriteParquet(ctx, path, c.Settings.Limits, checked.Columns, func(each func(catalog.Row) error) error {
		return server.Stream(ctx, tables, sql, each)
	})
}

// Copied reports whether any path was a URL.
func (c *Copier) Copied() bool { return len(c.copies) > 0 }

// Annotate gives the loaded tables what their files could not hold: where they came from, their comments and their foreign keys.
func (c *Copier) Annotate(cat *catalog.Catalog) error {
	loaded := map[string]*catalog.Table{} // by the name of the file
	for _, from := range c.copies {
		fetched := func(s catalog.Source) bool {
			return strings.HasSuffix(s.Path, filepath.Join(filepath.Base(c.dir), filepath.Base(from.path)))
		}
		for i := range cat.Tables {
			t := &cat.Tables[i]
			if j := slices.IndexFunc(t.Sources, fetched); j >= 0 {
				t.Sources[j] = catalog.Source{Path: from.url, Digest: t.Sources[j].Digest}
				loaded[strings.TrimSuffix(filepath.Base(from.path), ".parquet")] = t
				from.describe(t)
			}
		}
	}
	for _, key := range c.keys {
		from, to := loaded[key.FromTable], loaded[key.ToTable]
		columns, referred := key.Columns()
		// Appended copies may repeat a key.
		if !rename(from, columns) || !rename(to, referred) || len(referred) == 1 && !to.Column(referred[0]).Profile.Unique {
			continue
		}
		relate.Declare(cat, []catalog.Relation{{
			FromTable: from.Name, FromColumn: columns[0], AlsoFrom: strings.Join(columns[1:], ","),
			ToTable: to.Name, ToColumn: referred[0], AlsoTo: strings.Join(referred[1:], ","),
		}})
	}
	return nil
}

// rename turns the server's names for some columns into the table's, and reports whether it has them all.
func rename(t *catalog.Table, names []string) bool {
	for i, name := range names {
		c := headed(t, name)
		if c == nil {
			return false
		}
		names[i] = c.Name
	}
	return true
}

func (from copied) describe(t *catalog.Table) {
	if t.Description == "" {
		t.Description = from.Description
	}
	for _, source := range from.Columns {
		if c := headed(t, source.Name); c != nil && source.Description != "" && c.DescribedBy != catalog.AuthorUser {
			c.Description, c.DescribedBy = source.Description, catalog.AuthorSource
		}
	}
}

// headed finds the column that the server calls by a name, or gives nil.
func headed(t *catalog.Table, name string) *catalog.Column {
	if t == nil {
		return nil
	}
	if i := slices.IndexFunc(t.Columns, func(c catalog.Column) bool { return c.Header == name }); i >= 0 {
		return &t.Columns[i]
	}
	return nil
}

// Close removes the files.
func (c *Copier) Close() error { return os.RemoveAll(c.dir) }
