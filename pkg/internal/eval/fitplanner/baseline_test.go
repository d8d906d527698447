package main

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flyquery/pkg/internal/ask/planner"
)

var update = flag.Bool("update", false, "record each case's outcome as the baseline")

// worth orders the outcomes.
var worth = map[string]int{wrong: 0, declined: 1, offered: 2, right: 3}

// No case of the project's question sets may have a worse outcome than is recorded. It names a case by its id alone, so that the test set stays unread.
func TestBaseline(t *testing.T) {
	for _, set := range []string{"train", "test"} {
		t.Run(set, func(t *testing.T) {
			folder := filepath.Join("../../../../questions", set)
			if _, err := os.Stat(folder); err != nil || testing.Short() {
				t.Skip("it needs", folder, "and a minute")
			}
			verdicts, file := verdictsOf(t, folder), filepath.Join("testdata", set+".txt")
			if *update {
				record(t, file, verdicts)
			}
			compare(t, file, verdicts)
		})
	}
}

func verdictsOf(t *testing.T, folder string) []verdict {
	t.Helper()
	datasets, err := findDatasets([]string{folder})
	if err != nil {
		t.Fatal(err)
	}
	examples, err := gather(t.Context(), datasets, planner.Fitted(), options{brief: true})
	if err != nil {
		t.Fatal(err)
	}
	return judgeAll(examples, planner.Fitted())
}

func record(t *testing.T, file string, verdicts []verdict) {
	t.Helper()
	var lines strings.Builder
	for _, v := range verdicts {
		lines.WriteString(v.ID + " " + v.outcome + "\n")
	}
	if err := os.WriteFile(file, []byte(lines.String()), 0o644); err != nil {
		t.Fatal(err)
	}
}

func compare(t *testing.T, file string, verdicts []verdict) {
	t.Helper()
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatalf("%v; -update records it", err)
	}
	recorded := map[string]string{}
	for line := range strings.Lines(string(content)) {
		id, outcome, _ := strings.Cut(strings.TrimSpace(line), " ")
		recorded[id] = outcome
	}
	for _, v := range verdicts {
		if was, ok := recorded[v.ID]; !ok || worth[v.outcome] < worth[was] {
			t.Errorf("%s is %s, and was recorded as %q", v.ID, v.outcome, was)
		}
	}
}
