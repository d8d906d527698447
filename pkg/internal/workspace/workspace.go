// Package workspace keeps a dataset's two stores in step: rows in DuckDB, and
// in SQLite the catalog that says which of them are current.
package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"flyquery/pkg/event"
	"flyquery/pkg/internal/engine/duckdb"
	"flyquery/pkg/internal/store"
	"flyquery/pkg/settings"
)

const (
	metadataFile  = "metadata.sqlite"
	dataFile      = "data.duckdb"
	dataLockFile  = "data.lock"
	queueLockFile = "queue.lock"
	scratchFolder = "load.tmp"
)

// Workspace is an open workspace. It holds no lock between calls, and is safe for concurrent use.
type Workspace struct {
	dir      string
	options  Options
	store    *store.Store
	readOnly bool
	filtered bool         // set by Filtered
	pool     *duckdb.Pool // set by Hold
	spare    *duckdb.Spare
	copyDir  string // holds the upgraded metadata of a read-only workspace
}

// Options say how to open a workspace.
type Options struct {
	Settings settings.Settings
	// Create makes the workspace if it is missing.
	Create bool
	// Temporary makes a new workspace in place of dir, which Close removes.
	Temporary bool
	// Events receives an event if opening has to wait for another process.
	Events event.Sink
}

// Open opens the workspace in dir, and migrates it if an earlier release wrote it.
func Open(ctx context.Context, dir string, options Options) (_ *Workspace, err error) {
	w := &Workspace{options: options, spare: new(duckdb.Spare)}
	if options.Temporary {
		w.dir, err = os.MkdirTemp("", "flyquery-")
	} else {
		w.dir, err = filepath.Abs(dir)
	}
	if err != nil {
		return nil, err
	}
	if err := w.open(ctx); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func (w *Workspace) open(ctx context.Context) (err error) {
	if !w.has(metadataFile) {
		if err := w.create(); err != nil {
			return err
		}
	}
	if w.store, err = store.Open(w.path(metadataFile), w.mode()); err != nil {
		return err
	}
	version, err := w.version(ctx)
	if err != nil || version == store.Format {
		return err
	}
	return w.upgrade(ctx, version)
}

// create makes the folder, with a .gitignore unless it already holds a user's files.
func (w *Workspace) create() error {
	switch {
	case w.has(dataFile) && !w.has(metadataFile):
		return &DamagedError{Dir: w.dir, Fault: metadataFile + " is missing"}
	case !w.options.Create && !w.options.Temporary:
		return &MissingError{Dir: w.dir}
	}
	if err := os.MkdirAll(w.dir, 0o700); err != nil {
		return err
	}
	if entries, err := os.ReadDir(w.dir); err == nil && len(entries) == 0 {
		if err := errors.Join(os.Chmod(w.dir, 0o700), os.WriteFile(w.path(".gitignore"), []byte("*\n"), 0o600)); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(w.path(metadataFile), os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

// mode finds out whether the folder can be written. It leaves SQLite's own
// file alone: closing any handle on that would drop this process's locks on it.
func (w *Workspace) mode() store.Mode {
	probe, err := os.CreateTemp(w.dir, "probe-*.tmp")
	if err == nil {
		_ = errors.Join(probe.Close(), os.Remove(probe.Name())) // an empty file left behind harms nothing
	}
	w.readOnly = errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
	switch {
	case w.options.Temporary:
		return store.Temporary
	case !w.readOnly:
		return store.Durable
	case w.has(metadataFile + "-wal"):
		return store.ReadOnly
	default:
		return store.Frozen
	}
}

// version refuses a workspace that is damaged or newer. An empty catalog beside
// stored rows is damage: taken as the truth, it would have them swept away.
func (w *Workspace) version(ctx context.Context) (int, error) {
	hasRows := w.has(dataFile)
	version, err := w.store.Version(ctx)
	switch {
	case err != nil:
		return 0, w.diagnose(err)
	case version == 0 && hasRows:
		return 0, &DamagedError{Dir: w.dir, Fault: metadataFile + " is empty"}
	case version > store.Format:
		return 0, &NewerError{Dir: w.dir, Format: version}
	}
	return version, nil
}

// Close closes the workspace, and removes a temporary one.
func (w *Workspace) Close() (err error) {
	if w.store != nil {
		err = w.store.Close()
	}
	err = errors.Join(err, w.spare.Close(), os.RemoveAll(w.copyDir))
	if w.options.Temporary {
		err = errors.Join(err, os.RemoveAll(w.dir))
	}
	return err
}

// Dir is the workspace's folder.
func (w *Workspace) Dir() string { return w.dir }

// Temporary reports whether Close removes the workspace.
func (w *Workspace) Temporary() bool { return w.options.Temporary }

// ReadOnly reports whether the workspace's folder cannot be written.
func (w *Workspace) ReadOnly() bool { return w.readOnly }

// Store gives the history, the call records, embeddings and older snapshots.
func (w *Workspace) Store() *store.Store { return w.store }

func (w *Workspace) path(name string) string { return filepath.Join(w.dir, name) }

func (w *Workspace) has(name string) bool {
	_, err := os.Stat(w.path(name))
	return !errors.Is(err, fs.ErrNotExist)
}
