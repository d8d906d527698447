package meaning_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

// Each file of testdata/*.txtar is a table in CSV, under the facts that it must have:
//
//	# balance adds {"rule":"last","change":"amount"}
//	# amount adds {"rule":"sum"}
//	# . date "day"
//
// A line names a column, or the table by a dot; a fact; and the JSON of its value, or "none".
func TestFacts(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		must(t, err)
		for _, file := range archive.Files {
			t.Run(filepath.Base(path)+"/"+file.Name, func(t *testing.T) {
				t.Parallel()
				var wanted []string
				var rows strings.Builder
				for line := range strings.Lines(string(file.Data)) {
					if fact, ok := strings.CutPrefix(line, "# "); ok {
						wanted = append(wanted, strings.TrimSpace(fact))
					} else {
						rows.WriteString(line)
					}
				}
				expect(t, load(t, open(t), filepath.Base(file.Name), rows.String()), wanted...)
			})
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T) *flyquery.Workspace {
	t.Helper()
	w, err := flyquery.Open(t.Context(), flyquery.Options{Temporary: true})
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	return w
}

// load keeps any total at the foot of the file, so that it is for the facts to find.
func load(t *testing.T, w *flyquery.Workspace, table, rows string) *catalog.Catalog {
	t.Helper()
	path := filepath.Join(t.TempDir(), table+".csv")
	must(t, os.WriteFile(path, []byte(rows), 0o600))
	_, err := w.Ingest(t.Context(), flyquery.IngestOptions{Paths: []string{path}, Load: catalog.LoadOptions{SkipFooter: new(0)}})
	must(t, err)
	return known(t, w)
}

func known(t *testing.T, w *flyquery.Workspace) *catalog.Catalog {
	t.Helper()
	cat, err := w.Catalog(t.Context())
	must(t, err)
	return cat
}

// expect checks facts of the catalog's first table, or of its "calendar".
func expect(t *testing.T, cat *catalog.Catalog, lines ...string) {
	t.Helper()
	if len(lines) == 0 {
		t.Fatal("no fact is expected")
	}
	for _, line := range lines {
		parts := strings.SplitN(line, " ", 3)
		var encoded []byte
		var err error
		switch table := cat.Tables[0]; parts[0] {
		case ".":
			encoded, err = json.Marshal(table.Meaning)
		case "calendar":
			encoded, err = json.Marshal(cat.Calendar)
		default:
			encoded, err = json.Marshal(table.Column(parts[0]).Meaning)
		}
		must(t, err)
		var facts map[string]json.RawMessage
		must(t, json.Unmarshal(encoded, &facts))
		got := "none"
		if raw, ok := facts[parts[1]]; ok {
			fact := catalog.Fact[json.RawMessage]{Value: raw}
			_ = json.Unmarshal(raw, &fact) // rival_dates is a bare list
			got = string(fact.Value)
		}
		if got != parts[2] {
			t.Errorf("%s %s is %s, want %s", parts[0], parts[1], got, parts[2])
		}
	}
}

// The leading rows alone would show a total for each order, and no notes.
func TestRowsBeyondTheSampleCount(t *testing.T) {
	t.Parallel()
	var rows strings.Builder
	rows.WriteString("order_id,order_date,item,order_fee,order_tip,freight_cost,shop\n")
	const lines = 3000
	for line := range lines {
		order := line / 2
		tip, freight := order%7+1, fmt.Sprint(line%50+1)
		if line == lines-1 {
			tip++
		}
		if line == 0 || line > lines-4 {
			freight = "see invoice"
		}
		fmt.Fprintf(&rows, "%d,2025-01-%02d,item %d,%d,%d,%s,shop %d\n", order, order%28+1, line%9, order%5+1, tip, freight, line%100)
	}
	expect(t, load(t, open(t), "lines", rows.String()),
		`order_fee adds {"rule":"once","per":["order_id"]}`, `order_tip adds {"rule":"sum"}`, `freight_cost holds {"form":"number","notes":4}`)
}

func TestATotalBeyondTheSampleIsFound(t *testing.T) {
	t.Parallel()
	var rows strings.Builder
	rows.WriteString("shop,sales\n")
	for row := range 2000 {
		fmt.Fprintf(&rows, "shop %d,3\n", row%500)
	}
	expect(t, load(t, open(t), "report", rows.String()+"Grand Total,6000\n"), `. totals [{"column":"shop","label":"Grand Total"}]`)
}
