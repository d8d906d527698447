package eval

import (
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/eval/score"
)

// unasked is the result of a task before its question is put.
func (t Task) unasked() catalog.CaseResult {
	result := catalog.CaseResult{
		ID: t.ID, Place: t.Place.String(), Kind: t.Kind, Question: t.Question, Hint: t.Hint, GoldSQL: t.Reference,
		Verdict: catalog.VerdictUnscored, Reason: "the run stopped first", Missed: []string{}, Calls: []catalog.AgentCall{},
		Gold: catalog.Result{Columns: append([]catalog.Field{}, t.columns...), Rows: []catalog.Row{}},
	}
	if !t.runnable() {
		result.Reason = t.Unrunnable.Error()
	}
	if len(t.golds) > 0 {
		result.Gold.Rows = append(result.Gold.Rows, t.golds[0].Rows()...)
		t.shorten(&result.Gold)
	}
	return result
}

func (t Task) shorten(result *catalog.Result) {
	if kept := t.Subject.Settings.EvalKeptRows; len(result.Rows) > kept {
		result.Rows, result.Truncated = slices.Clone(result.Rows[:kept]), true
	}
}

// judge scores an answer. To be right it needs the gold's rows and the case's own checks, whichever the case has.
func (t Task) judge(answer *catalog.Answer) catalog.CaseResult {
	result := t.unasked()
	match := slices.IndexFunc(t.golds, func(g score.Gold) bool {
		return answer.Status.Answered() && !answer.Truncated && g.Matches(answer.Rows)
	})
	if len(t.golds) > 0 {
		result.RowsMatch = new(match >= 0)
	}
	result.Visible, result.Missed = t.visible(answer, max(match, 0))
	switch {
	case answer.Status == catalog.StatusDeclined:
		result.Verdict, result.Reason = catalog.VerdictDeclined, strings.Join(answer.Clarification, " ")
	case !answer.Status.Answered():
		result.Verdict, result.Reason = catalog.VerdictFailed, answer.Error
	case len(t.golds) > 0 && match < 0:
		result.Verdict, result.Reason = catalog.VerdictWrong, t.mismatch(answer.Result)
	case len(t.Checks) > 0 && len(result.Missed) > 0:
		result.Verdict, result.Reason = catalog.VerdictWrong, fmt.Sprintf("%d of %d checks are not visible", len(result.Missed), len(t.Checks))
	default:
		result.Verdict, result.Reason = catalog.VerdictRight, ""
	}
	return result
}

// visible returns the share of the checks that a user sees, and those that they do not.
// A case with no checks of its own takes them from one of its golds.
func (t Task) visible(answer *catalog.Answer, gold int) (share float64, missed []string) {
	checks := t.Checks
	if len(checks) == 0 {
		checks = t.golds[gold].Checks(t.Subject.Settings.EvalKeptRows)
	}
	missed = []string{}
	for _, check := range t.view(answer).Missed(checks) {
		missed = append(missed, check.String())
	}
	if len(checks) > 0 {
		return 1 - float64(len(missed))/float64(len(checks)), missed
	}
	if answer.Status.Answered() && t.golds[gold].Matches(answer.Rows) {
		return 1, missed // the gold has no rows, or only NULL
	}
	return 0, missed
}

// view holds the rows that a terminal shows, which are more than the explainer saw.
func (t Task) view(answer *catalog.Answer) score.View {
	switch s := t.Subject.Settings; {
	case !answer.Status.Answered():
		return score.View{}
	case s.Display == "model":
		return score.NewView(answer.Summary, nil)
	default:
		return score.NewView(answer.Summary, answer.Rows[:min(len(answer.Rows), s.TerminalRows)])
	}
}

// mismatch says how a result differs from the first gold, without quoting either.
func (t Task) mismatch(got catalog.Result) string {
	want := t.golds[0].Rows()
	switch {
	case got.Truncated:
		return fmt.Sprintf("rows: more than %d, where the gold has %d", len(got.Rows), len(want))
	case len(got.Rows) != len(want):
		return fmt.Sprintf("rows: %d, where the gold has %d", len(got.Rows), len(want))
	case len(got.Columns) < len(want[0]):
		return fmt.Sprintf("columns: %d, where the gold has %d", len(got.Columns), len(want[0]))
	case score.Exactly(want, false).Matches(got.Rows):
		return "the right rows, in the wrong order"
	default:
		return "as many rows as the gold, with other values"
	}
}
