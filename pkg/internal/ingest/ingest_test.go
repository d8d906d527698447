package ingest_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/ingest"
	"flyquery/pkg/internal/workspace"
	"flyquery/pkg/settings"
)

type request = ingest.Request

// bench is a workspace beside a folder of files.
type bench struct {
	testing.TB
	space *workspace.Workspace
	dir   string
}

func newBench(t testing.TB) bench {
	t.Helper()
	space, err := workspace.Open(t.Context(), "", workspace.Options{Settings: settings.Default(), Temporary: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { space.Close() })
	return bench{t, space, t.TempDir()}
}

func (b bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// write saves files, given as name and content by turns, and returns their paths.
func (b bench) write(files ...string) (paths []string) {
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(b.dir, file[0])
		b.must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(file[1]), 0o600)))
		paths = append(paths, path)
	}
	return paths
}

func (b bench) try(r request, files ...string) ([]catalog.Ingested, error) {
	if paths := b.write(files...); r.Paths == nil {
		r.Paths = paths
	}
	return ingest.Run(b.Context(), b.space, settings.Default(), r)
}

// load ingests, and checks the codes of the warnings.
func (b bench) load(codes string, r request, files ...string) catalog.Ingested {
	b.Helper()
	results, err := b.try(r, files...)
	b.must(err)
	var got []string
	for _, result := range results {
		for _, w := range result.Warnings {
			got = append(got, w.Code)
		}
	}
	if slices.Sort(got); strings.Join(got, " ") != codes {
		b.Errorf("got the warnings %q; want %q\n%+v", got, codes, results)
	}
	return results[0]
}

func (b bench) refuse(says string, r request, files ...string) {
	b.Helper()
	before := b.contents()
	if _, err := b.try(r, files...); err == nil || !strings.Contains(err.Error(), says) {
		b.Errorf("got the error %v; want one that says %q", err, says)
	}
	b.expect(before)
}

// contents shows every table as "name(columns): row / row".
func (b bench) contents() string {
	known, err := b.space.Catalog(b.Context())
	b.must(err)
	load, err := b.space.BeginLoad(b.Context(), nil)
	b.must(err)
	defer load.Close()
	var tables []string
	for _, t := range known.Tables {
		result, err := load.Run(b.Context(), "FROM "+t.Storage, 0)
		b.must(err)
		var rows []string
		for _, row := range result.Rows {
			var cells []string
			for _, cell := range row {
				cells = append(cells, cell.Text)
			}
			rows = append(rows, strings.Join(cells, ","))
		}
		tables = append(tables, t.Name+"("+strings.Join(t.ColumnNames(), ",")+"): "+strings.Join(rows, " / "))
	}
	return strings.Join(tables, "\n")
}

func (b bench) expect(tables ...string) {
	b.Helper()
	if got, want := b.contents(), strings.Join(tables, "\n"); got != want {
		b.Errorf("the workspace holds\n%s\nwant\n%s", got, want)
	}
}

func TestSnapshots(t *testing.T) {
	b := newBench(t)
	b.load("", request{}, "Crop Yields.CSV", "crop,kg\noat,1\n")
	if again := b.load("", request{}, "moved/Crop Yields.CSV", "crop,kg\noat,1\n"); again.Changed || again.Rows != 1 {
		t.Errorf("the same content gave %+v", again)
	}
	next := b.load("", request{}, "Crop Yields.CSV", "crop,kg,field\noat,1,a\nrye,2,b\n")
	if !next.Changed || next.PreviousRows != 1 || next.Rows != 2 || len(next.Changes) != 1 || next.Changes[0].Column != "field" {
		t.Errorf("new content gave %+v", next)
	}
	b.load("same_columns", request{}, "later.csv", "crop,kg,field\nrye,3,b\n")
	b.expect("crop_yields(crop,kg,field): oat,1,a / rye,2,b", "later(crop,kg,field): rye,3,b")
}

func TestAnEmptiedColumnKeepsItsType(t *testing.T) {
	b := newBench(t)
	b.load("", request{}, "t.csv", "crop,sown\noat,2024-03-01\n")
	b.load("", request{Strict: true}, "t.csv", "crop,sown\noat,\n")
}

func TestATableRemembers(t *testing.T) {
	b := newBench(t)
	b.load("ambiguous_date", request{}, "t.csv", "sown\n03/04/2024\n")
	b.load("", request{Load: catalog.LoadOptions{DateOrder: "dmy"}}, "t.csv", "sown\n03/04/2024\n")
	b.load("", request{}, "t.csv", "sown\n05/04/2024\n")
	b.expect("t(sown): 2024-04-05")
	b.load("ambiguous_date", request{Forget: true}, "t.csv", "sown\n05/04/2024\n")
	b.load("", request{Choices: map[string]catalog.LoadOptions{"t": {DateOrder: "dmy"}}, Paths: b.write("t.csv", "sown\n06/04/2024\n")})
	b.expect("t(sown): 2024-04-06")
}

func TestEarlierDataSettlesADoubt(t *testing.T) {
	b := newBench(t)
	b.load("", request{}, "t.csv", "sown\tkg\n23/04/2024\t1,5\n")
	b.load("", request{}, "t.csv", "sown\tkg\n01/05/2024\t1,250\n")
	b.expect("t(sown,kg): 2024-05-01,1.250")
}

func TestSeveralFiles(t *testing.T) {
	b := newBench(t)
	b.load("columns_differ numbers_as_text", request{Table: "All Plots"},
		"a.csv", "plot,sown\n12,03/04/2024\n", "b.tsv", "Sown\tPlot\tkg\n23/04/2024\t007\t5\n", "old/a.csv", "plot,sown,kg\n13,,6\n")
	b.load("name_taken", request{}, "x.csv", "n\n1\n", "x.json", `[{"m": 2}]`)
	b.expect("all_plots(plot,sown,kg,source_file): 12,2024-04-03,,a.csv / 007,2024-04-23,5,b.tsv / 13,,6,old/a.csv", "x(n): 1", "x_2(m): 2")
	b.refuse("shares no column", request{Table: "t"}, "p.csv", "a\n1\n", "q.csv", "b\n1\n")
}

func TestFolders(t *testing.T) {
	b := newBench(t)
	b.load("empty_file files_left_out series_split", request{Paths: []string{b.dir}},
		"crops.csv", "crop\noat\n", "empty.csv", "", "logo.png", "x", ".hidden.csv", "a\n1\n", "todo.txt", "Sow the oats\nMend the gate\n",
		"rain/year=2023/part-0.csv", "mm\n7\n", "rain/year=2024/part-0.csv", "mm\n8\n",
		"sales Feb 2024.csv", "n,crop\n2,rye\n", "sales_2024-01.csv", "crop,n\noat,1\n", "sales_2024-03.csv", "crop,n,m\noat,3,4\n")
	b.expect("crops(crop): oat", "rain(mm,source_file): 7,part-0.csv / 8,year=2024/part-0.csv",
		"sales(n,crop,source_file): 2,rye,sales Feb 2024.csv / 1,oat,sales_2024-01.csv", "sales_2024_03(crop,n,m): oat,3,4")
	b.refuse("holds no file", request{Paths: []string{t.TempDir()}})
}

func TestAppend(t *testing.T) {
	b, more := newBench(t), request{Table: "t", Append: true}
	b.load("", request{Table: "t"}, "jan.csv", "plot,kg,note\n007,1,\n")
	b.load("", more, "feb.csv", "kg,plot,note\n2.5,1.50,4\n")
	b.expect("t(plot,kg,note,source_file): 007,1.0,,jan.csv / 1.50,2.5,4,feb.csv")
	if b.load("", more, "feb.csv", "kg,plot,note\n2.5,1.50,4\n").Changed {
		t.Error("the same file was appended twice")
	}
	b.load("rows_replaced", more, "jan.csv", "plot,kg,note\n008,3,\n")
	b.load("repeated_rows", request{Append: true}, "mar.csv", "plot,kg,note\n008,3,\n")
	b.expect("t(plot,kg,note,source_file): 1.50,2.5,4,feb.csv / 008,3.0,,jan.csv / 008,3.0,,mar.csv")
	b.refuse("cannot be appended", more, "other.csv", "a\n1\n")
}

func TestAppendToATableWithNoRows(t *testing.T) {
	b, more := newBench(t), request{Table: "t", Append: true}
	b.load("no_rows", more, "jan.csv", "crop,kg\n")
	b.load("", more, "feb.csv", "crop,kg\noat,1\n")
	b.load("", more, "mar.csv", "crop,kg\nrye,2.5\n")
	b.expect("t(crop,kg,source_file): oat,1.0,feb.csv / rye,2.5,mar.csv")
}

func TestAppendFollowsRenamesAndStreams(t *testing.T) {
	b := newBench(t)
	piped := func(content string, renames map[string]string) request {
		return request{Table: "t", Append: true, Paths: []string{"-"}, Stdin: strings.NewReader(content), Renames: renames}
	}
	b.load("", piped("crop,kg\noat,1\n", nil))
	b.load("", piped("crop,Mass\nrye,2\n", map[string]string{"kg": "Mass"}))
	b.load("", piped("crop,kg\npea,3\n", nil))
	b.load("columns_differ", piped("crop,source_file\nfig,x\n", nil))
	b.expect("t(crop,mass,source_file_2,source_file): oat,1,,stdin / rye,2,,stdin_2 / pea,3,,stdin_3 / fig,,x,stdin_4")
}

func TestAFailedLoadPublishesNothing(t *testing.T) {
	b, strict := newBench(t), request{Strict: true}
	b.load("title_left_out", strict, "t.csv", "Harvest\n\ncrop,kg\noat,1\nrye,2\n")
	b.refuse("bad.csv: line 3", request{}, "t.csv", "crop,kg\noat,5\n", "bad.csv", "a,b\n1,2\n1,2,3\n")
	b.refuse("no such file", request{Paths: []string{"missing.csv"}})
	b.refuse(`unknown column "mass"`, request{Load: catalog.LoadOptions{Types: map[string]string{"Mass": "text"}}}, "t.csv", "crop,kg\noat,5\n")
	b.refuse(`unknown stored column "mass"`, request{Renames: map[string]string{"mass": "kg"}}, "t.csv", "crop,kg\noat,5\n")
	b.refuse("--date-order", strict, "t.csv", "crop,kg,sown\noat,1,03/04/2024\n")
	b.refuse("kg was removed", strict, "t.csv", "crop\noat\n")
	b.refuse("kg changed its type", strict, "t.csv", "crop,kg\noat,much\n")
	b.refuse("no rows", strict, "t.csv", "crop,kg\n")
}

func TestTheLockWaitsForAPipeThatReadsTheWorkspace(t *testing.T) {
	b := newBench(t)
	stdin, pipe := io.Pipe()
	go func() {
		_, _ = io.WriteString(pipe, "n\n") // returns once the ingest is reading
		load, err := b.space.BeginLoad(t.Context(), func(event.Event) { pipe.CloseWithError(errors.New("the ingest holds the lock")) })
		if err == nil {
			_, err = io.WriteString(pipe, "1\n")
			load.Close()
		}
		pipe.CloseWithError(err)
	}()
	b.load("", request{Paths: []string{"-"}, Stdin: stdin})
	b.expect("stdin(n): 1")
}

func TestCancellingEndsTheWaitForASilentPipe(t *testing.T) {
	b := newBench(t)
	stdin, pipe := io.Pipe()
	defer pipe.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = io.WriteString(pipe, "n\n")
		cancel()
	}()
	if _, err := ingest.Run(ctx, b.space, settings.Default(), request{Paths: []string{"-"}, Stdin: stdin}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v; want a cancellation", err)
	}
}

func TestALongLoadReportsProgress(t *testing.T) {
	var mutex sync.Mutex
	furthest := 0.0
	events := func(e event.Event) {
		if progress, ok := e.(event.Progress); ok {
			mutex.Lock()
			defer mutex.Unlock()
			furthest = max(furthest, progress.Fraction)
		}
	}
	loaded := newBench(t).load("", request{Events: events}, "t.csv", "n\n"+strings.Repeat("1\n", 250_000))
	if loaded.Rows != 250_000 || furthest < 0.5 || furthest > 1 {
		t.Errorf("%d rows were loaded, and progress reached %v", loaded.Rows, furthest)
	}
}
