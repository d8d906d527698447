package warehousetest

import (
	_ "embed"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/settings"
)

//go:embed testdata/questions.txt
var questions string

// loadedWith gives a workspace of files that hold the rows of a connected one.
func loadedWith(t *testing.T, remote *flyquery.Workspace, s settings.Settings) *flyquery.Workspace {
	t.Helper()
	dir := t.TempDir()
	for _, table := range catalogOf(t, remote).Tables {
		answer, err := runSQL(t, remote, "TABLE "+table.Name)
		must(t, err)
		records := [][]string{table.ColumnNames()}
		for _, row := range answer.Rows {
			record := make([]string, len(row))
			for i, v := range row {
				record[i] = v.Text
			}
			records = append(records, record)
		}
		var file strings.Builder
		must(t, csv.NewWriter(&file).WriteAll(records))
		must(t, os.WriteFile(filepath.Join(dir, table.Name+".csv"), []byte(file.String()), 0o600))
	}
	local := open(t, t.TempDir(), s)
	_, err := local.Ingest(t.Context(), flyquery.IngestOptions{Paths: []string{dir}, Load: catalog.LoadOptions{KeepSpaces: true}})
	must(t, err)
	return local
}

func TestQuestionsGiveTheSameRowsOnBothEngines(t *testing.T) {
	s := patient()
	s.Today = "1998-06-15"
	remote := connect(t, server(t).plain+"/tpch/tiny", s)
	local := loadedWith(t, remote, s)
	for line := range strings.Lines(questions) {
		question := strings.TrimSpace(line)
		t.Run(question, func(t *testing.T) {
			t.Parallel()
			ask := func(w *flyquery.Workspace, engine string) *catalog.Answer {
				answer, err := w.Ask(t.Context(), flyquery.AskOptions{Question: question, Guess: true})
				if err != nil || answer.AnsweredBy != catalog.ByPlanner || len(answer.Rows) == 0 {
					t.Fatalf("on %s: %s %v %v\n%s", engine, answer.Status, err, answer.Clarification, answer.SQL)
				}
				return answer
			}
			want, got := ask(local, "DuckDB"), ask(remote, "Trino")
			sameNames := slices.EqualFunc(got.Columns, want.Columns, func(a, b catalog.Field) bool { return a.Name == b.Name })
			if !sameRows(got.Rows, want.Rows) || !sameNames {
				t.Errorf("Trino:  %s\n%.300s\nDuckDB: %s\n%.300s", got.SQL, show(got.Rows), want.SQL, show(want.Rows))
			}
		})
	}
}
