package read_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine/duckdb"
	"flyquery/pkg/internal/ingest/read"
	"flyquery/pkg/settings"
)

type options = catalog.LoadOptions

func newReader(t testing.TB) *read.Reader {
	t.Helper()
	dir, s := t.TempDir(), settings.Default()
	engine, err := duckdb.OpenWriter(t.Context(), filepath.Join(dir, "data.duckdb"), dir, s.Limits)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { engine.Close() })
	return &read.Reader{Engine: engine, Scratch: dir, Limits: s.Loading}
}

// outcome is one table as it was loaded.
type outcome struct {
	read.Loaded
	section string
	rows    []catalog.Row
}

func load(ctx context.Context, r *read.Reader, name, content string, o options) ([]outcome, error) {
	path := filepath.Join(r.Scratch, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		return nil, err
	}
	file, err := r.Open(ctx, path, nil)
	if err != nil {
		return nil, err
	}
	parts, err := r.Find(ctx, file, func(_, _ string) options { return o })
	if err != nil {
		return nil, err
	}
	var outcomes []outcome
	for _, p := range parts {
		loaded, err := r.Load(ctx, read.Request{Storage: "loaded", Parts: []*read.Part{p}, Options: o})
		if err != nil {
			return nil, err
		}
		result, err := r.Engine.Run(ctx, "FROM loaded", 0)
		if err != nil {
			return nil, err
		}
		outcomes = append(outcomes, outcome{loaded, p.Table + p.Section, result.Rows})
	}
	return outcomes, nil
}

// columns shows each column as "name TYPE value|value", with ∅ for NULL, and only the last values of a long one.
func (o outcome) columns() []string {
	const shown = 6
	var columns []string
	for i, c := range o.Columns {
		var cells []string
		for _, row := range o.rows[max(0, len(o.rows)-shown):] {
			if cells = append(cells, row[i].Text); row[i].IsNull() {
				cells[len(cells)-1] = "∅"
			}
		}
		if len(o.rows) > shown {
			cells = []string{"…" + cells[shown-1]}
		}
		columns = append(columns, strings.TrimSpace(strings.TrimPrefix(o.section+"/", "/")+c.Name+" "+c.Type+" "+strings.Join(cells, "|")))
	}
	return columns
}

// example is a file, and what must come of it.
type example struct {
	name, content string
	options       options
	want          string // columns, with "; " between them
	codes         string // of the findings, sorted; a doubt's ends in "?"
	says          string // part of a finding, or of the error when want is empty
}

func check(t *testing.T, fileName string, examples []example) {
	t.Helper()
	r := newReader(t)
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			outcomes, err := load(t.Context(), r, fileName, e.content, e.options)
			if err != nil {
				if e.want != "" || !strings.Contains(err.Error(), e.says) || !strings.Contains(err.Error(), fileName) {
					t.Fatalf("got the error %q; want %q%s", err, e.says, e.want)
				}
				return
			}
			e.compare(t, outcomes)
		})
	}
}

func (e example) compare(t *testing.T, outcomes []outcome) {
	t.Helper()
	var columns, codes, messages []string
	for _, o := range outcomes {
		columns = append(columns, o.columns()...)
		for _, f := range o.Findings {
			codes, messages = append(codes, f.Code+map[bool]string{true: "?"}[f.Doubt]), append(messages, f.Message)
		}
	}
	if diff := cmp.Diff(strings.Split(e.want, "; "), columns); diff != "" {
		t.Errorf("columns (-want +got):\n%s", diff)
	}
	slices.Sort(codes)
	if said := strings.Join(messages, "\n"); strings.Join(slices.Compact(codes), " ") != e.codes || !strings.Contains(said, e.says) {
		t.Errorf("want the findings %q, saying %q; got %q:\n%s", e.codes, e.says, slices.Compact(codes), said)
	}
}

// late makes a file in which one line follows more repeats of another than any sample holds.
func late(header, usual, last string) string {
	return header + "\n" + strings.Repeat(usual+"\n", 6000) + last + "\n"
}
