package workspace_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/values"
	"flyquery/pkg/internal/workspace"
	"flyquery/pkg/internal/workspace/workspacetest"
	"flyquery/pkg/settings"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string) (*workspace.Workspace, error) {
	return workspace.Open(t.Context(), dir, workspace.Options{Settings: settings.Default(), Create: true})
}

func version(n int) workspacetest.Table {
	return workspacetest.Table{Name: "t", Query: fmt.Sprintf("SELECT 'Version %d' AS v", n)}
}

func current(t *testing.T, w *workspace.Workspace) *catalog.Catalog {
	t.Helper()
	c, err := w.Catalog(t.Context())
	must(t, err)
	return c
}

func read(t *testing.T, w *workspace.Workspace, c *catalog.Catalog, events event.Sink) string {
	t.Helper()
	e, err := w.Engine(c, events)
	must(t, err)
	session, err := e.Open(t.Context(), c.Tables)
	must(t, err)
	defer session.Close()
	result, err := session.Run(t.Context(), "SELECT v FROM t", 0)
	must(t, err)
	return result.Rows[0][0].Text
}

func TestOnlyTheLastSnapshotsAreKept(t *testing.T) {
	w := workspacetest.New(t)
	for n := 1; n <= 7; n++ {
		workspacetest.Load(t, w, version(n))
	}
	for snapshot, want := range map[int]string{2: "Version 7", 3: "Version 3", 7: "Version 7"} {
		pinned, gone, err := w.Pin(t.Context(), current(t, w), map[string]int{"t": snapshot})
		must(t, err)
		matches, err := w.Values(pinned.Tables).Starting(t.Context(), "version", 10)
		must(t, err)
		if got := read(t, w, pinned, nil); got != want || (len(gone) > 0) != (snapshot == 2) || len(matches) != 1 || matches[0].Value != want {
			t.Errorf("snapshot %d: read %q, gone %v, values %v", snapshot, got, gone, matches)
		}
	}
	found, err := w.Inspect(t.Context(), nil)
	if err != nil || found.Orphans > 0 || len(found.DataFaults) > 0 {
		t.Errorf("found %+v, %v", found, err)
	}
}

func TestValuesAreFoundByTheirFoldedForm(t *testing.T) {
	w := workspacetest.New(t, workspacetest.Table{Name: "t", Query: "SELECT unnest(['São Paulo', 'Paulo', 'Paulownia']) AS city"})
	index := w.Values(current(t, w).Tables)
	equal, err := index.Equal(t.Context(), []string{"sao paulo", "rio"})
	must(t, err)
	containing, err := index.Containing(t.Context(), "paulo", 10)
	must(t, err)
	if !slices.Equal(equal, []values.Match{{Table: "t", Column: "city", Value: "São Paulo", Key: "sao paulo"}}) || len(containing) != 2 {
		t.Errorf("equal %v, containing %v", equal, containing)
	}
}

func TestAFailedPublishChangesNothing(t *testing.T) {
	w := workspacetest.New(t, version(1))
	load, err := w.BeginLoad(t.Context(), nil)
	must(t, err)
	storage, failure := load.NewStorage(), errors.New("no")
	must(t, load.Exec(t.Context(), "CREATE TABLE "+storage+" AS SELECT 'new' AS v"))
	_, err = load.Publish(t.Context(), nil, func(c *catalog.Catalog) error { c.Tables[0].Storage = storage; return failure })
	must(t, load.Close())
	found, _ := w.Inspect(t.Context(), nil)
	if got := read(t, w, current(t, w), nil); !errors.Is(err, failure) || got != "Version 1" || found.Orphans > 0 {
		t.Errorf("got %v, read %q, %d orphans", err, got, found.Orphans)
	}
}

func TestIDsAreNeverUsedTwice(t *testing.T) {
	w := workspacetest.New(t)
	for want := 1; want <= 2; want++ {
		_, err := w.Update(t.Context(), func(c *catalog.Catalog) error { c.Examples = []catalog.Example{{Question: "q"}}; return nil })
		must(t, err)
		if got := current(t, w).Examples[0].ID; got != want {
			t.Errorf("id %d, want %d", got, want)
		}
	}
}

func TestAReaderWaitsForALoadAndSaysSo(t *testing.T) {
	w := workspacetest.New(t, version(1))
	load, err := w.BeginLoad(t.Context(), nil)
	must(t, err)
	waited := false
	got := read(t, w, current(t, w), func(e event.Event) {
		_, waited = e.(event.Waiting)
		must(t, load.Close())
	})
	if !waited || got != "Version 1" {
		t.Errorf("waited %v, read %q", waited, got)
	}
}

func TestAHeldWorkspaceReadsEachSnapshotWhileALoadWaits(t *testing.T) {
	w := workspacetest.New(t, version(1))
	first := current(t, w)
	workspacetest.Load(t, w, version(2))
	held, release, err := w.Hold(t.Context(), nil)
	must(t, err)
	var got []string
	load, err := w.BeginLoad(t.Context(), func(event.Event) {
		got = append(got, read(t, held, first, nil), read(t, held, current(t, w), nil))
		must(t, release())
	})
	must(t, err)
	must(t, load.Close())
	if !slices.Equal(got, []string{"Version 1", "Version 2"}) {
		t.Errorf("read %q", got)
	}
}

func TestAWaitCanBeCancelled(t *testing.T) {
	w := workspacetest.New(t)
	load, err := w.BeginLoad(t.Context(), nil)
	must(t, err)
	defer load.Close()
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := w.BeginLoad(ctx, func(event.Event) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestManyCreateOneWorkspaceAtOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "what? #1 100%")
	var creators sync.WaitGroup
	for range 6 {
		creators.Go(func() {
			w, err := open(t, dir)
			if err == nil {
				err = w.Close()
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	creators.Wait()
	if info, err := os.Stat(dir); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the folder is %v, %v", info, err)
	}
}

func TestABadWorkspaceIsRefusedUntouched(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(path string) error
		newer bool
	}{
		"garbled": {spoil: func(path string) error { return os.WriteFile(path, bytes.Repeat([]byte("x"), 9000), 0o600) }},
		"emptied": {spoil: func(path string) error { return os.Truncate(path, 0) }},
		"removed": {spoil: os.Remove},
		"newer": {newer: true, spoil: func(path string) error {
			db, _ := sql.Open("sqlite3", path)
			_, err := db.Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)")
			return errors.Join(err, db.Close())
		}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			w, err := open(t, dir)
			must(t, err)
			workspacetest.Load(t, w, version(1))
			must(t, w.Close())
			must(t, c.spoil(filepath.Join(dir, "metadata.sqlite")))
			before := contents(t, dir)
			_, err = open(t, dir)
			if errors.As(err, new(*workspace.NewerError)) != c.newer || errors.As(err, new(*workspace.DamagedError)) == c.newer {
				t.Errorf("got %v", err)
			}
			if !slices.Equal(before, contents(t, dir)) {
				t.Error("the files changed")
			}
		})
	}
}

func contents(t *testing.T, dir string) (files []string) {
	entries, err := os.ReadDir(dir)
	must(t, err)
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		must(t, err)
		files = append(files, entry.Name(), string(content))
	}
	return files
}
