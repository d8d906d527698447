package workspace

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/engine/duckdb"
	"flyquery/pkg/internal/values"
)

// Load is the one writer of a workspace's rows. What it creates in the engine
// is seen by nobody until Publish names it, and is dropped if Publish never
// does. Sessions wait until it is closed, those of its own process too.
type Load struct {
	*duckdb.Writer
	// Catalog is as it was when the load began. Only a load changes a table's snapshot.
	Catalog *catalog.Catalog
	// Scratch is a private folder, which Close removes.
	Scratch string

	space     *Workspace
	release   func() error
	published bool
}

// BeginLoad waits until nobody else is reading or writing rows.
func (w *Workspace) BeginLoad(ctx context.Context, events event.Sink) (*Load, error) {
	if w.readOnly {
		return nil, &ReadOnlyError{Dir: w.dir}
	}
	release, err := w.lock(ctx, exclusive, events)
	if err != nil {
		return nil, err
	}
	l := &Load{space: w, release: release, Scratch: w.path(scratchFolder)}
	if err := l.open(ctx); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

func (l *Load) open(ctx context.Context) (err error) {
	w := l.space
	if l.Catalog, err = w.Catalog(ctx); err != nil {
		return err
	}
	switch {
	case l.Catalog.Server != "":
		return ErrConnected
	case len(l.Catalog.Tables) > 0 && !w.has(dataFile):
		return &DamagedError{Dir: w.dir, Fault: dataFile + " is missing"}
	}
	if err := errors.Join(os.RemoveAll(l.Scratch), os.Mkdir(l.Scratch, 0o700)); err != nil {
		return err
	}
	l.Writer, err = duckdb.OpenWriter(ctx, w.path(dataFile), l.Scratch, w.options.Settings.Limits)
	return err
}

// NewStorage returns an unused name for a table in the engine. It needs no quoting.
func (*Load) NewStorage() string { return "snapshot_" + strings.ToLower(rand.Text()[:16]) }

// Publish makes the rows durable, and then, in one transaction, current. See Workspace.Publish.
func (l *Load) Publish(ctx context.Context, indexed []values.Column, edit func(*catalog.Catalog) error) (*catalog.Catalog, error) {
	if err := l.Flush(ctx); err != nil {
		return nil, err
	}
	c, err := l.space.Publish(ctx, indexed, edit)
	l.published = err == nil
	return c, err
}

// Close drops what no snapshot needs, a killed load's tables included, and lets others in. It may be called twice.
func (l *Load) Close() (err error) {
	if l.release == nil {
		return nil
	}
	if l.Writer != nil {
		l.sweep(context.Background())
		if err = l.Writer.Close(); !l.published {
			l.giveBack(context.Background())
		}
	}
	err = errors.Join(err, os.RemoveAll(l.Scratch), l.release())
	l.release = nil
	return err
}

// sweep drops the tables that no snapshot needs. It may fail, as on a full disk, without failing the load: the next one sweeps again.
func (l *Load) sweep(ctx context.Context) {
	if needed, err := l.space.store.Storages(ctx); err == nil {
		_ = l.Sweep(ctx, needed)
	}
}

// giveBack frees the disk that a failed load took. It opens the file afresh, since
// an engine that has met a full disk does nothing more. Like sweep, it may fail.
func (l *Load) giveBack(ctx context.Context) {
	path := l.space.path(dataFile)
	if err := errors.Join(os.RemoveAll(l.Scratch), os.Mkdir(l.Scratch, 0o700)); err != nil {
		return
	}
	var err error
	if l.Writer, err = duckdb.OpenWriter(ctx, path, l.Scratch, l.space.options.Settings.Limits); err != nil {
		return
	}
	defer l.Writer.Close()
	if l.Trim(ctx, path) == nil {
		l.sweep(ctx)
		_ = l.Flush(ctx)
	}
}
