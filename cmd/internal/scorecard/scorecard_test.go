package scorecard

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"flyquery/pkg/catalog"
)

func TestOptimizationTellsTheReviewAndEscapesWhatAModelWrote(t *testing.T) {
	got := ansi.Strip(Optimization(&catalog.Optimization{
		Run: 4, Model: "small", ReflectionModel: "large", Rewrites: 3, Winner: 1, Stopped: catalog.StoppedAtBudget, Finding: catalog.FindingWorse,
		Candidates: []catalog.PromptCandidate{{Parent: -1, Score: 0.5}, {Agent: "critic", Score: 0.75}},
		Changes:    []catalog.PromptChange{{Agent: "critic", Diff: "+Be \x1b[2Jbold.\n", TokensBefore: 10, TokensAfter: 14}},
		Review: &catalog.Comparison{
			Before: catalog.Tally{Right: 2, Score: 1}, After: catalog.Tally{Right: 1, Wrong: 1, Score: 0.5}, Chance: 1,
			Lost: []catalog.CaseChange{{Question: "best book", Before: catalog.VerdictRight, After: catalog.VerdictWrong}},
		},
		Spend: catalog.Spend{Calls: 40, InputTokens: 1200},
	}, 0))
	for _, want := range []string{
		"Kept 1 of 3 rewrites", "75.0%  0 with new critic instructions (winner)", "about 10 to 14 tokens (+4)", `+Be \x1b[2Jbold.`,
		"100.0% to 50.0% right on 2 cases", "could be luck", "lost   best book (wrong, was right)", "Keep the current prompts", "cost unknown",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}
