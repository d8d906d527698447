package workspace

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/meaning"
	"flyquery/pkg/internal/store"
)

// upgrade brings a new or an older workspace to today's format. One that cannot be written is upgraded in a private copy of its metadata.
func (w *Workspace) upgrade(ctx context.Context, version int) error {
	if w.readOnly && version == 0 {
		return &ReadOnlyError{Dir: w.dir}
	}
	if w.readOnly {
		if err := w.useCopy(ctx); err != nil {
			return w.diagnose(err)
		}
	}
	if version == 1 { // before the migration, so that a kill in between has it done again
		if err := w.addFacts(ctx); err != nil {
			return err
		}
	}
	if w.readOnly {
		return w.store.Migrate(ctx)
	}
	release, err := w.lock(ctx, exclusive, w.options.Events)
	if err != nil {
		return err
	}
	return errors.Join(w.store.Migrate(ctx), release())
}

func (w *Workspace) useCopy(ctx context.Context) (err error) {
	if w.copyDir, err = os.MkdirTemp("", "flyquery-"); err != nil {
		return err
	}
	path := filepath.Join(w.copyDir, metadataFile)
	if err := errors.Join(w.store.CopyTo(ctx, path), w.store.Close()); err != nil {
		return err
	}
	w.store, err = store.Open(path, store.Temporary)
	return err
}

// addFacts works out what the tables mean. It goes by names and profiles alone where the rows are on a
// server, which opening must not call, or cannot be read, since `doctor` must still open the workspace.
func (w *Workspace) addFacts(ctx context.Context) error {
	draft, err := w.Catalog(ctx)
	if err != nil {
		return err
	}
	tables := draft.TableNames()
	if draft.Server != "" || w.studyRows(ctx, draft) != nil {
		if err := meaning.Study(ctx, meaning.Source{}, draft, tables); err != nil {
			return err
		}
	}
	_, err = w.store.Update(ctx, store.Change{Edit: func(c *catalog.Catalog) error {
		meaning.Adopt(c, draft, tables)
		return nil
	}})
	return w.diagnose(err)
}

func (w *Workspace) studyRows(ctx context.Context, draft *catalog.Catalog) error {
	session, err := w.embedded(w.options.Events).Open(ctx, draft.Tables)
	if err != nil {
		return err
	}
	return errors.Join(meaning.Study(ctx, meaning.Source{Runner: session}, draft, draft.TableNames()), session.Close())
}
