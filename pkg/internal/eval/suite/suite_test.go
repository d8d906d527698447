package suite

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/eval/score"
)

func write(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestBothFormatsGiveTheSameCase(t *testing.T) {
	word := func(s string) catalog.Value { return catalog.Value{Kind: catalog.KindText, Text: s} }
	number := func(s string) catalog.Value { return catalog.Value{Kind: catalog.KindFloat, Text: s} }
	for name, content := range map[string]string{
		"s.yaml": `
- id: 7
  question: best book
  hint: by copies
  kind: top
  sql: SELECT 1
  or_sql: [SELECT 2]
  rows: [[007, 1.50, null, True]]
  ordered: true
  checks: [12, {any: [Ada, Bram]}]`,
		"s.jsonl": "\ufeff\r\n" + `{"id": 7, "question": "best book", "hint": "by copies", "kind": "top", "sql": "SELECT 1", "or_sql": ["SELECT 2"], ` +
			`"rows": [["007", 1.50, null, true]], "ordered": true, "checks": [12, {"any": ["Ada", "Bram"]}], "author": "x"}`,
	} {
		path := write(t, t.TempDir(), name, content)
		got, err := Read(path)
		want := []Case{{
			ID: "7", Question: "best book", Hint: "by copies", Kind: "top", Ordered: true, Place: Place{path, 2},
			Queries: []string{"SELECT 1", "SELECT 2"}, Reference: "SELECT 1",
			Results: [][]catalog.Row{{{word("007"), number("1.50"), {}, {Kind: catalog.KindBoolean, Text: "true"}}}},
			Checks:  []score.Check{{number("12")}, {word("Ada"), word("Bram")}},
		}}
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestFolders(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "NOTES.md", "")
	write(t, dir, "a/data/t.csv", "x\n1\n")
	write(t, dir, "a/questions.yaml", "today: 2026-01-15\ncases:\n- {question: none, rows: []}\n")
	write(t, dir, "b/data/t.csv", "x\n1\n")
	write(t, dir, "b/questions.jsonl", `{"question": "q", "gold_sql": "SELECT TOP 1 x", "gold_rows": [[1]], `+
		`"gold_alternatives": [[[2]]], "ordered": true, "order_ties": true, "difficulty": "easy"}`)
	cases, err := Read(dir)
	if err != nil || len(cases) != 2 {
		t.Fatal(cases, err)
	}
	if a := cases[0]; a.Dataset != (Dataset{filepath.Join(dir, "a", "data"), "2026-01-15"}) || len(a.Results) != 1 || len(a.Results[0]) != 0 {
		t.Errorf("got %+v", a)
	}
	if b := cases[1]; len(b.Queries) != 0 || len(b.Results) != 2 || b.Ordered || b.Kind != "easy" || b.Reference != "SELECT TOP 1 x" {
		t.Errorf("got %+v", b)
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	const good = "- {question: a, sql: SELECT 1}\n"
	const goodLine = `{"question": "a", "sql": "SELECT 1"}` + "\n"
	for _, c := range []struct{ name, content, want string }{
		{"s.yaml", good + "- question: b\n  sqll: SELECT 1\n", `s.yaml:3: unknown field "sqll"; choose from id, question`},
		{"s.yaml", good + "- question: b\n", "s.yaml:2: the case has no right answer"},
		{"s.yaml", good + "- sql: SELECT 1\n", "s.yaml:2: the case has no question"},
		{"s.yaml", good + "- just text\n", "s.yaml:2: expected fields here"},
		{"s.yaml", good + "- question: b\n  rows: [1, 2]\n", "s.yaml:3: rows has the wrong form"},
		{"s.yaml", good + "- question: b\n  rows: [[1, 2], [3]]\n", "s.yaml:2: gold row 2 has 1 values"},
		{"s.yaml", good + "- question: b\n  checks: [{all: [1]}]\n", "s.yaml:2: check 1 is empty"},
		{"s.yaml", good + "- question: b\n  checks: [[1, 2]]\n", "s.yaml:3: checks has the wrong form"},
		{"s.yaml", good + good, `s.yaml:2: "a" repeats the case at`},
		{"s.yaml", good + "- question: a: b\n", "line 2"},
		{"s.yaml", good + "---\n" + good, "s.yaml:2: a suite is one YAML document"},
		{"s.yaml", "today: soon\ncases:\n" + good, `s.yaml:1: today is "soon"`},
		{"s.yaml", "# nothing\n", "the suite has no cases"},
		{"s.jsonl", goodLine + `{"question": "b"`, "s.jsonl:2: each line must be one JSON object"},
		{"s.jsonl", goodLine + `{"question": "b", "rows": [1]}`, "s.jsonl:2: rows"},
		{"s.jsonl", goodLine + `{"question": "b", "checks": [null]}`, "s.jsonl:2: check 1 is empty"},
		{"s.csv", "a,b\n", "a suite is a .yaml file"},
	} {
		_, err := Read(write(t, t.TempDir(), c.name, c.content))
		if _, typed := errors.AsType[*Error](err); !typed || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %s", c.content, err, c.want)
		}
	}
}

func TestFolderWithoutDataSuggestsItsFile(t *testing.T) {
	dir := t.TempDir()
	file := write(t, dir, "questions.yaml", "- {question: a, sql: SELECT 1}\n")
	if _, err := Read(dir); !strings.Contains(fmt.Sprint(err), "name "+file) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyApprovedExamplesAreCases(t *testing.T) {
	examples := []catalog.Example{{ID: 1, Question: "a", SQL: "SELECT 1", Draft: true}, {ID: 2, Question: "b", SQL: "SELECT 2"}}
	if cases, err := FromExamples(examples); err != nil || len(cases) != 1 || cases[0].ID != "example 2" {
		t.Errorf("got %+v, %v", cases, err)
	}
	if _, err := FromExamples(examples[:1]); err == nil {
		t.Error("a draft made a suite")
	}
}

func FuzzParse(f *testing.F) {
	f.Add("- question: a\n  rows: [[1, ~]]\n  checks: [&x 1, {any: [*x]}]\n")
	f.Add("today: 2026-01-01\ncases: [{question: a, sql: b}]")
	f.Add(`{"question": "a", "gold_rows": [[1, {"a": []}]], "checks": [{"any": [true]}]}`)
	f.Fuzz(func(t *testing.T, content string) {
		for _, parse := range []func(string, []byte) ([]Case, error){parseYAML, parseLines} {
			cases, err := parse("s", []byte(content))
			if _, typed := errors.AsType[*Error](err); err != nil && !typed {
				t.Errorf("an error with no place: %v", err)
			}
			for _, c := range cases {
				if c.Place.Line == 0 || c.validate() != nil {
					t.Errorf("accepted %+v", c)
				}
			}
		}
	})
}
