package store

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/values"
)

// checked turns a call's result and error into the result, and fails the test on an error.
func checked[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func openAt(t *testing.T, path string, mode Mode) *Store {
	t.Helper()
	s := checked(Open(path, mode))(t)
	t.Cleanup(func() { s.Close() })
	return s
}

// newStore is under a path that is no URL.
func newStore(t *testing.T) *Store {
	t.Helper()
	s := openAt(t, filepath.Join(t.TempDir(), "it's #1 100%.sqlite"), Temporary)
	if err := s.Migrate(t.Context()); err != nil {
		t.Fatal(err)
	}
	return s
}

func edit(t *testing.T, s *Store, change func(*catalog.Catalog)) *catalog.Catalog {
	t.Helper()
	return checked(s.Update(t.Context(), Change{Edit: func(c *catalog.Catalog) error { change(c); return nil }}))(t)
}

// load makes a storage the next snapshot of the table shops, and keeps two.
func load(t *testing.T, s *Store, storage string, cities ...string) []catalog.Table {
	t.Helper()
	return checked(s.Update(t.Context(), Change{
		KeepSnapshots: 2, Indexed: []values.Column{{Storage: storage, Name: "city", Values: cities}},
		Edit: func(c *catalog.Catalog) error {
			c.Tables = []catalog.Table{{Name: "shops", Storage: storage}}
			return nil
		},
	}))(t).Tables
}

func TestACatalogComesBackAsItWasStored(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	want := edit(t, s, func(c *catalog.Catalog) {
		c.Tables = []catalog.Table{{Name: "zebras", Storage: "z"}, {Name: "ants", Storage: "a", Columns: []catalog.Column{{Name: "größe"}}}}
		c.Metrics, c.Terms = []catalog.Metric{{Name: "herd"}}, []catalog.Term{{Name: "foal"}}
		c.Relations, c.Changes, c.Examples = []catalog.Relation{{}}, []catalog.SchemaChange{{}}, []catalog.Example{{}}
		c.Calendar.FiscalYearStart, c.Server = catalog.Fact[time.Month]{Value: time.April, Basis: catalog.Stated}, "trino://zoo"
	})
	if diff := cmp.Diff(want, checked(s.Catalog(t.Context()))(t)); diff != "" {
		t.Error(diff)
	}
}

func TestAnEditThatFailsStoresNothing(t *testing.T) {
	t.Parallel()
	s, failure := newStore(t), errors.New("no")
	_, err := s.Update(t.Context(), Change{Edit: func(c *catalog.Catalog) error {
		c.Terms = []catalog.Term{{Name: "foal"}}
		return failure
	}})
	if terms := checked(s.Catalog(t.Context()))(t).Terms; !errors.Is(err, failure) || len(terms) > 0 {
		t.Errorf("%v, and the terms %v", err, terms)
	}
}

func TestAnIDIsNeverGivenTwice(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	edit(t, s, func(c *catalog.Catalog) { c.Examples = make([]catalog.Example, 2) })
	edit(t, s, func(c *catalog.Catalog) { c.Examples = nil })
	if id := edit(t, s, func(c *catalog.Catalog) { c.Examples = make([]catalog.Example, 1) }).Examples[0].ID; id != 3 {
		t.Errorf("the third example has the id %d", id)
	}
}

func TestEditsAtOnceLoseNothing(t *testing.T) {
	t.Parallel()
	const writers = 8
	s := newStore(t)
	var all sync.WaitGroup
	for i := range writers {
		all.Go(func() {
			add := func(c *catalog.Catalog) error {
				c.Terms = append(c.Terms, catalog.Term{Name: strconv.Itoa(i)})
				return nil
			}
			if _, err := s.Update(t.Context(), Change{Edit: add}); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if terms := checked(s.Catalog(t.Context()))(t).Terms; len(terms) != writers {
		t.Errorf("%d writers left %v", writers, terms)
	}
}

func TestOldSnapshotsGoWithTheirValues(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	first, second, third := load(t, s, "s1", "Oslo"), load(t, s, "s2", "Oslo"), load(t, s, "s3", "Bergen")
	edit(t, s, func(c *catalog.Catalog) { c.Tables[0].Description = "a note is no new snapshot" })
	if kept := checked(s.Snapshots(t.Context(), "shops"))(t); len(kept) != 2 || kept[0].Snapshot != 2 || kept[1].Snapshot != 3 || kept[1].Description == "" {
		t.Errorf("kept %+v", kept)
	}
	oslo := func(in []catalog.Table) int {
		return len(checked(s.Values(in).Equal(t.Context(), []string{"oslo"}))(t))
	}
	if got := []int{oslo(first), oslo(second), oslo(third)}; !slices.Equal(got, []int{0, 1, 0}) {
		t.Errorf("the three snapshots hold Oslo %v times", got)
	}
	edit(t, s, func(c *catalog.Catalog) { c.Tables = nil })
	if left := checked(s.Storages(t.Context()))(t); len(left) > 0 || oslo(second) > 0 {
		t.Errorf("a dropped table left %v", left)
	}
}

func TestValuesAreFoundByTheirFoldedText(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	index := s.Values(load(t, s, "s1", "São Paulo", "New York", "York", "Yorkshire", "Newark"))
	for want, matches := range map[string][]values.Match{
		"São Paulo":      checked(index.Equal(t.Context(), []string{"sao paulo", "paulo"}))(t),
		"New YorkNewark": checked(index.Starting(t.Context(), "new", 9))(t),
		"York":           checked(index.Starting(t.Context(), "york", 1))(t),
		"New YorkYork":   checked(index.Containing(t.Context(), "york", 9))(t),
	} {
		got := ""
		for _, m := range matches {
			if got += m.Value; m.Table != "shops" || m.Column != "city" {
				t.Errorf("%+v is not of shops.city", m)
			}
		}
		if got != want {
			t.Errorf("found %q, want %q", got, want)
		}
	}
}

func TestTheHistoryKeepsStateAndNoRows(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	answered := catalog.Answer{Status: catalog.StatusOK, Result: catalog.Result{Rows: []catalog.Row{{{Kind: catalog.KindText, Text: "secret"}}}}}
	checked(s.AddTurn(t.Context(), Turn{Answer: answered, State: []byte("state")}))(t)
	checked(s.AddTurn(t.Context(), Turn{Answer: catalog.Answer{Status: catalog.StatusDeclined}}))(t)
	if last := checked(s.LastAnswered(t.Context()))(t); last.Answer.ID != 1 || len(last.Answer.Rows) > 0 || string(last.State) != "state" {
		t.Errorf("the last answered is %+v", last)
	}
	if newest := checked(s.Turns(t.Context(), 1))(t); len(newest) != 1 || newest[0].Answer.ID != 2 {
		t.Errorf("the newest is %+v", newest)
	}
	if _, err := s.Turn(t.Context(), 3); !errors.As(err, new(*catalog.NotFoundError)) {
		t.Errorf("a third turn gave %v", err)
	}
}

func TestCallsAreFoundByTheInstantInAnyZone(t *testing.T) {
	t.Parallel()
	s, noon := newStore(t), time.Date(2025, 3, 1, 12, 0, 0, 0, time.UTC)
	for _, at := range []time.Time{noon.Add(-time.Hour).In(time.FixedZone("east", 9*3600)), noon} {
		if err := s.AddCall(t.Context(), Call{At: at}); err != nil {
			t.Fatal(err)
		}
	}
	if calls := checked(s.Calls(t.Context(), noon))(t); len(calls) != 1 || !calls[0].At.Equal(noon) {
		t.Errorf("since noon: %v", calls)
	}
}

func TestEmbeddingsBelongToTheirModel(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	if err := s.AddEmbeddings(t.Context(), "small", []string{"known"}, [][]float32{{0.5, -2}}); err != nil {
		t.Fatal(err)
	}
	got := slices.Concat(checked(s.Embeddings(t.Context(), "small", []string{"new", "known"}))(t), checked(s.Embeddings(t.Context(), "large", []string{"known"}))(t))
	if diff := cmp.Diff([][]float32{nil, {0.5, -2}, nil}, got); diff != "" {
		t.Error(diff)
	}
}

func TestACopyOpensFrozenAndRefusesWrites(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "copy.sqlite")
	if err := newStore(t).CopyTo(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	frozen := openAt(t, path, Frozen)
	if version := checked(frozen.Version(t.Context()))(t); version != Format {
		t.Errorf("the migrations end at %d, but Format is %d", version, Format)
	}
	if _, err := frozen.AddTurn(t.Context(), Turn{}); err == nil {
		t.Error("a frozen file was written")
	}
}

func TestAFileThatIsNoDatabaseIsDamage(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "notes.sqlite")
	if err := os.WriteFile(path, []byte("These are somebody's notes, and no database."), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := openAt(t, path, Durable).Version(t.Context()); !IsDamage(err) {
		t.Errorf("got %v", err)
	}
}
