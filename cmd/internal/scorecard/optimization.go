package scorecard

import (
	"fmt"
	"strings"

	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

var stops = map[catalog.StopReason]string{
	catalog.StoppedAtBudget:  "the budget had no room for another",
	catalog.StoppedPerfect:   "nothing can beat a perfect score",
	catalog.StoppedExhausted: "the feedback cases had nothing more to teach",
}

// Each has the run's number in place of RUN.
var findings = map[catalog.Finding]string{
	catalog.FindingUnchanged:  "Nothing beat the current prompts, so there is nothing to adopt.",
	catalog.FindingBetter:     "The winner did better on the test split too.\n`flyquery prompts adopt RUN` puts it to use.",
	catalog.FindingLevel:      "The winner did no better on the test split.\n`flyquery prompts adopt RUN` would still put it to use.",
	catalog.FindingWorse:      "The winner did worse on the test split. Keep the current prompts.",
	catalog.FindingUnreviewed: "The budget ran out before the winner was tested. Repeat the command with a larger one.",
}

// Optimization tells what a search tried, and what its review found.
func Optimization(o *catalog.Optimization, width int) string {
	lines := []string{
		fmt.Sprintf("Split into %d feedback, %d selection and %d test cases.", len(o.Splits.Feedback), len(o.Splits.Selection), len(o.Splits.Test)),
		fmt.Sprintf("Kept %d of %s, and stopped because %s.", len(o.Candidates)-1, style.Count(o.Rewrites, "rewrite"), stops[o.Stopped]),
		"", "On the selection split:",
	}
	for i, c := range o.Candidates {
		line := fmt.Sprintf("  %d. %6s  the current prompts", i, Percent(c.Score))
		if c.Parent >= 0 {
			line = fmt.Sprintf("  %d. %6s  %d with new %s instructions", i, Percent(c.Score), c.Parent, c.Agent)
		}
		if i == o.Winner {
			line = style.Paint(style.Strong, line+" (winner)")
		}
		lines = append(lines, line)
	}
	if len(o.Changes) > 0 {
		lines = append(lines, "", Diff(o.Changes))
	}
	lines = append(lines, "")
	if o.Review != nil {
		lines = append(lines, comparison("On the test split", o.Review)...)
	}
	footer := fmt.Sprintf("%s, rewritten by %s · %s · run %d", style.Escape(o.Model), style.Escape(o.ReflectionModel), effort(o.Seconds, o.Spend), o.Run)
	finding := strings.ReplaceAll(findings[o.Finding], "RUN", fmt.Sprint(o.Run))
	return style.Hang("", strings.Join(append(lines, style.Paint(style.Strong, finding), style.Paint(style.Muted, footer)), "\n"), width)
}

// Diff shows changes to instructions, each with its growth in tokens.
func Diff(changes []catalog.PromptChange) string {
	var lines []string
	for _, c := range changes {
		lines = append(lines, style.Paint(style.Strong, fmt.Sprintf("%s: about %d to %d tokens (%+d)",
			style.Escape(c.Agent), c.TokensBefore, c.TokensAfter, c.TokensAfter-c.TokensBefore)))
		for line := range strings.SplitSeq(style.EscapeLines(strings.TrimSuffix(c.Diff, "\n")), "\n") {
			switch {
			case strings.HasPrefix(line, "+"):
				line = style.Paint(style.Good, line)
			case strings.HasPrefix(line, "-"):
				line = style.Paint(style.Bad, line)
			}
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}
