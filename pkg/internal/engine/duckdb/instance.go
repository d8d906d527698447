// Package duckdb is the embedded engine: a firewalled, read-only Engine for
// queries, and a Writer for loads.
package duckdb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"strings"

	driver "github.com/duckdb/duckdb-go/v2"

	"flyquery/pkg/internal/text"
	"flyquery/pkg/settings"
)

// attached is the name under which the workspace's file is known to an instance.
const attached = "flyquery_data"

// instance is one in-memory DuckDB with one connection. A file is attached to
// it and never named in the DSN, which the driver reads as a URL.
type instance struct {
	db     *sql.DB
	conn   *sql.Conn
	limits settings.Limits
}

// start gives an instance that spills to a folder. It is the spare one, if that is not nil and has one.
func start(ctx context.Context, spare *Spare, limits settings.Limits, spill string) (in *instance, err error) {
	if in = spare.take(); in == nil {
		if in, err = launch(ctx, limits); err != nil {
			return nil, err
		}
	}
	if err := in.exec(ctx, "SET temp_directory = "+text.QuoteString(spill), fmt.Sprintf("SET max_temp_directory_size = '%dMiB'", limits.SpillLimitMB)); err != nil {
		return nil, errors.Join(err, in.close())
	}
	return in, nil
}

func launch(ctx context.Context, limits settings.Limits) (*instance, error) {
	// The engine fills all that it is given, so it must leave room for the rest of the process.
	const engineKiBPerMB = 720
	options := url.Values{
		"autoinstall_known_extensions": {"false"},
		"autoload_known_extensions":    {"false"},
		"disabled_optimizers":          {"window_self_join"}, // it gives wrong rows when a query filters on a window's average
		"memory_limit":                 {fmt.Sprintf("%dKiB", limits.MemoryLimitMB*engineKiBPerMB)},
	}
	connector, err := driver.NewConnector("?"+options.Encode(), nil)
	if err != nil {
		return nil, fmt.Errorf("starting DuckDB: %w", err)
	}
	in := &instance{db: sql.OpenDB(connector), limits: limits}
	if in.conn, err = in.db.Conn(ctx); err != nil {
		return nil, errors.Join(err, in.db.Close())
	}
	if err := in.exec(ctx, "SET TimeZone = 'UTC'"); err != nil {
		return nil, errors.Join(err, in.close())
	}
	return in, nil
}

func (in *instance) exec(ctx context.Context, statements ...string) error {
	_, err := in.conn.ExecContext(ctx, strings.Join(statements, ";\n"))
	return err
}

func (in *instance) close() error { return errors.Join(in.conn.Close(), in.db.Close()) }

// attach opens a database file. The type is stated so that a damaged file is not taken for another format.
func (in *instance) attach(ctx context.Context, path, mode string) error {
	err := in.exec(ctx, fmt.Sprintf("ATTACH %s AS %s (TYPE duckdb, %s)", text.QuoteString(path), attached, mode))
	if err != nil && ctx.Err() == nil {
		return &FileError{Path: path, Err: err}
	}
	return err
}

// FileError says that a database file could not be opened.
type FileError struct {
	Path string
	Err  error
}

func (e *FileError) Error() string {
	return fmt.Sprintf("cannot open %s: %v; `flyquery doctor` says what can be done", e.Path, e.Err)
}

func (e *FileError) Unwrap() error { return e.Err }
