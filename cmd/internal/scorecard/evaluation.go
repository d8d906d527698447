// Package scorecard puts the outcome of eval and optimize into words. Users' text comes out escaped.
package scorecard

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

// Kinds is a table of the tallies: of each kind of case, and last of all of them.
func Kinds(e *catalog.Evaluation) catalog.Result {
	result := catalog.Result{Columns: []catalog.Field{{Name: "kind", Kind: catalog.KindText}}}
	for _, name := range []string{"right", "wrong", "declined", "failed", "score %", "low %", "high %", "visible %", "asked back", "offered"} {
		result.Columns = append(result.Columns, catalog.Field{Name: name, Kind: catalog.KindInteger})
	}
	for _, k := range e.Kinds {
		result.Rows = append(result.Rows, tallyRow(cmp.Or(k.Kind, "(none)"), k.Tally))
	}
	result.Rows = append(result.Rows, tallyRow("(all)", e.Tally))
	return result
}

func tallyRow(kind string, t catalog.Tally) catalog.Row {
	row := catalog.Row{{Kind: catalog.KindText, Text: kind}, count(t.Right), count(t.Wrong), count(t.Declined), count(t.Failed)}
	for _, share := range []float64{t.Score, t.Interval[0], t.Interval[1], t.Visible} {
		value := catalog.Value{Kind: catalog.KindInteger, Text: fmt.Sprintf("%.0f", 100*share)}
		if t.Scored() == 0 {
			value = catalog.Value{}
		}
		row = append(row, value)
	}
	return append(row, count(t.AskedBack), count(t.Offered))
}

func count(n int) catalog.Value {
	return catalog.Value{Kind: catalog.KindInteger, Text: strconv.Itoa(n)}
}

// Summary is the lines under that table.
func Summary(e *catalog.Evaluation, width int) string {
	headline := fmt.Sprintf("%s right: %d of %d", Percent(e.Score), e.Right, e.Scored())
	lines := []string{
		fmt.Sprintf("%s (95%% interval %s to %s).", style.Paint(style.Strong, headline), Percent(e.Interval[0]), Percent(e.Interval[1])),
		fmt.Sprintf("%d wrong, %d declined, %d failed. Visible answer %s.", e.Wrong, e.Declined, e.Failed, Percent(e.Visible)),
	}
	if e.AskedBack > 0 {
		lines = append(lines, fmt.Sprintf("Of the declined, %d asked back, %d with a right choice: %s reached.", e.AskedBack, e.Offered, Percent(e.Reached)))
	}
	if e.Confident > 0 {
		lines = append(lines, fmt.Sprintf("With confidence 0.9 or more: %s right, %d of %d.", Percent(float64(e.ConfidentRight)/float64(e.Confident)), e.ConfidentRight, e.Confident))
	}
	if e.Unscored > 0 {
		lines = append(lines, style.Paint(style.Caution, fmt.Sprintf("%s went unscored: %s",
			style.Count(e.Unscored, "case"), style.Escape(whyUnscored(e.Cases)))))
	}
	if e.Baseline != nil {
		lines = append(lines, comparison("Against the baseline", e.Baseline)...)
	}
	footer := cmp.Or(style.Escape(e.Model), "planner") + " · " + effort(e.Seconds, e.Spend)
	if e.Run > 0 {
		footer += fmt.Sprintf(" · run %d", e.Run)
	}
	return style.Hang("", strings.Join(append(lines, style.Paint(style.Muted, footer)), "\n"), width)
}

// whyUnscored prefers the endpoint's own error to that of a case that was never asked.
func whyUnscored(cases []catalog.CaseResult) (reason string) {
	for _, c := range cases {
		if c.Verdict == catalog.VerdictUnscored && (reason == "" || c.Answer != nil) {
			reason = c.Reason
		}
	}
	return reason
}

// significance is the chance above which a difference is put down to luck.
const significance = 0.05

func comparison(title string, c *catalog.Comparison) []string {
	head := fmt.Sprintf("%s: %s to %s right on %s, with %d gained and %d lost.",
		title, Percent(c.Before.Score), Percent(c.After.Score), style.Count(c.After.Scored(), "case"), len(c.Gained), len(c.Lost))
	if len(c.Gained) != len(c.Lost) && c.Chance > significance {
		head += fmt.Sprintf(" That could be luck (p = %.2f).", c.Chance)
	}
	lines := []string{head}
	add := func(mark string, changes []catalog.CaseChange) {
		for _, change := range changes {
			lines = append(lines, fmt.Sprintf("  %s %s (%s, was %s)", mark, style.Escape(change.Question), change.After, change.Before))
		}
	}
	add(style.Paint(style.Good, "gained"), c.Gained)
	add(style.Paint(style.Bad, "lost  "), c.Lost)
	add(style.Paint(style.Caution, "worse "), c.Worsened)
	return lines
}

func effort(seconds float64, s catalog.Spend) string {
	took := style.Duration(time.Duration(seconds * float64(time.Second)))
	if s.Calls == 0 {
		return took
	}
	cost := "cost unknown"
	if s.Cost != nil {
		cost = fmt.Sprintf("$%.4f", *s.Cost)
	}
	return fmt.Sprintf("%s · %s · %s tokens in, %s out · %s",
		took, style.Count(s.Calls, "call"), style.Integer(s.InputTokens), style.Integer(s.OutputTokens), cost)
}

// Percent writes a share from 0 to 1.
func Percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }
