// Package store keeps a workspace's metadata in SQLite, which is the only truth
// about what the workspace holds.
package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"net/url"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/mattn/go-sqlite3"
)

// Store is an open metadata file. It is safe for concurrent use.
type Store struct{ db *sql.DB }

// Mode says how a file is opened.
type Mode int

// The modes.
const (
	Durable   Mode = iota // a finished transaction survives a power cut
	Temporary             // nothing needs to survive the process
	ReadOnly              // beside writers, whose journal is there to be read
	Frozen                // on a disk that cannot be written, not even SQLite's shared memory
)

// Open opens a file, at an absolute path, without reading or changing it.
func Open(path string, mode Mode) (*Store, error) {
	options := url.Values{"_busy_timeout": {"60000"}, "_foreign_keys": {"on"}, "_txlock": {"immediate"}}
	switch mode {
	case Durable:
		options.Set("_synchronous", "FULL")
	case Temporary:
		options.Set("_synchronous", "OFF")
	case ReadOnly:
		options.Set("mode", "ro")
	case Frozen:
		options.Set("mode", "ro")
		options.Set("immutable", "1")
	}
	dsn := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options.Encode()}
	db, err := sql.Open("sqlite3", dsn.String())
	return &Store{db}, err
}

// Close closes the file.
func (s *Store) Close() error { return s.db.Close() }

// IsDamage reports whether err says that the file is not a sound database.
func IsDamage(err error) bool {
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return true
	}
	e, ok := errors.AsType[sqlite3.Error](err)
	return ok && (e.Code == sqlite3.ErrNotADB || e.Code == sqlite3.ErrCorrupt)
}

// IsDiskFull reports whether err says that there was no room to write.
func IsDiskFull(err error) bool {
	e, ok := errors.AsType[sqlite3.Error](err)
	return ok && (e.Code == sqlite3.ErrFull || e.SystemErrno == syscall.ENOSPC)
}

// Verify reads the whole file, and returns the faults that SQLite finds in it.
func (s *Store) Verify(ctx context.Context) ([]string, error) {
	faults, err := collect(ctx, s.db, scanText, "PRAGMA integrity_check(5)")
	if len(faults) == 1 && faults[0] == "ok" {
		return nil, err
	}
	return faults, err
}

func (s *Store) write(ctx context.Context, work func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // SQLite may have rolled back already, and err says why
		return err
	}
	return tx.Commit()
}

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// collect runs a query, and scans each row into a T.
func collect[T any](ctx context.Context, q querier, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var item T
		if err := scan(rows, &item); err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, rows.Err()
}

func scanText(rows *sql.Rows, text *string) error { return rows.Scan(text) }

// scanDoc reads a row whose one column is the JSON of a T.
func scanDoc[T any](rows *sql.Rows, item *T) error {
	var doc sql.RawBytes
	if err := rows.Scan(&doc); err != nil {
		return err
	}
	return json.Unmarshal(doc, item)
}

// jsonList makes one parameter of a list, for json_each.
func jsonList(items []string) string {
	list, _ := json.Marshal(items) // strings always marshal
	return string(list)
}
