package optimize

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/eval"
	"flyquery/pkg/internal/eval/suite"
	"flyquery/prompts"
)

func TestLottery(t *testing.T) {
	for _, c := range []struct {
		name   string
		scores grid
		want   []int
	}{
		{"a specialist survives a better mean", grid{{1, 1, 0}, {0, 0, 1}}, []int{0, 0, 1}},
		{"a candidate whose leads are all shared goes", grid{{1, 0, 0}, {1, 1, 0}}, []int{1, 1, 1}},
		{"it may share them with different candidates", grid{{1, 0, 1, 0}, {1, 1, 0, 0}, {0, 0, 1, 1}}, []int{1, 1, 2, 2}},
		{"of equals one stays", grid{{1, 0}, {1, 0}}, []int{1, 1}},
		{"the weaker goes first", grid{{1, 0.5, 0}, {1, 0, 0}, {0, 1, 1}}, []int{0, 2, 2}},
	} {
		if got := c.scores.parentPool(); !slices.Equal(got, c.want) {
			t.Errorf("%s: %v, want %v", c.name, got, c.want)
		}
	}
}

func TestEveryCaseKeepsALeader(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		scores := make(grid, 1+random.IntN(6))
		for i := range scores {
			for range 5 {
				scores[i] = append(scores[i], float64(random.IntN(3))/2)
			}
		}
		parentPool := scores.parentPool()
		for c, leaders := range scores.leaders() {
			if !slices.ContainsFunc(leaders, func(l int) bool { return slices.Contains(parentPool, l) }) {
				t.Fatalf("in %v, case %d lost all its leaders: %v", scores, c, parentPool)
			}
		}
	}
}

func TestTheEarliestWinsATie(t *testing.T) {
	if got := (grid{{0, 0, 0}, {0.3, 0.2, 0.1}, {0.1, 0.2, 0.3}}).best(); got != 1 {
		t.Errorf("candidate %d won", got)
	}
}

func TestSplitFollowsTheSeedAndKeepsARepeatedQuestionTogether(t *testing.T) {
	var tasks []eval.Task
	for i := range 40 {
		tasks = append(tasks, eval.Task{Case: suite.Case{ID: fmt.Sprint(i), Question: fmt.Sprintf("question %d%s", i/2, strings.Repeat("?", i%2))}})
	}
	first, _ := split(tasks, 1)
	again, _ := split(tasks, 1)
	other, _ := split(tasks, 2)
	if !slices.Equal(first.ids().Test, again.ids().Test) || slices.Equal(first.ids().Test, other.ids().Test) {
		t.Errorf("test splits: %v, again %v, by another seed %v", first.ids().Test, again.ids().Test, other.ids().Test)
	}
	if sizes := []int{len(first.feedback), len(first.selection), len(first.test)}; !slices.Equal(sizes, []int{14, 14, 12}) {
		t.Errorf("sizes %v", sizes)
	}
	if _, err := split(tasks[:4], 1); err == nil {
		t.Error("two questions were split three ways")
	}
}

func TestJournalSurvivesALineCutShortAndKeepsOthersOut(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal.jsonl")
	if err := os.WriteFile(path, []byte(`{"key": "a", "reply": "paid", "usage": [{}]}`+"\n"+`{"key": "b", "re`), 0o600); err != nil {
		t.Fatal(err)
	}
	for sitting := 1; sitting <= 2; sitting++ {
		j, err := openJournal(path)
		if err != nil {
			t.Fatal(err)
		}
		if reply, _ := j.reply("a"); reply != "paid" || len(j.usage) != sitting {
			t.Errorf("sitting %d read %q and %d calls", sitting, reply, len(j.usage))
		}
		if _, err := openJournal(path); err == nil {
			t.Error("the journal opened twice")
		}
		if err := j.add(entry{Key: "b", Usage: make([]catalog.Usage, 1)}); err != nil || j.close() != nil {
			t.Fatal(err)
		}
	}
}

func TestARewriteMayKeepTemplateCodeButAddNone(t *testing.T) {
	parent, _ := prompts.Set{}.With("generation", "Write {{.Count}} queries.\n")
	for text, usable := range map[string]bool{
		"Write {{.Count}} good queries.": true,
		"Write queries.":                 true,
		"Write {{.Count}} queries.":      false,
		"{{range 1000000}}x{{end}}":      false,
		"Write {{ queries.":              false,
		" ":                              false,
	} {
		if _, err := adapt(parent, "generation", text); (err == nil) != usable {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAbridge(t *testing.T) {
	shown := map[string]bool{}
	const first = "a\nb\nc\nd\nfirst\nend"
	if got := abridge(first, shown); got != first {
		t.Errorf("the first input became %q", got)
	}
	if got := abridge("a\nb\nc\nd\nsecond\nend", shown); got != "[lines as shown above]\nsecond\nend" {
		t.Errorf("the second input became %q", got)
	}
}
