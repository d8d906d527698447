package ask

import (
	"context"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/ask/explain"
	"flyquery/pkg/internal/privacy"
)

// explain sums up the result. A model's words replace the plain ones only if every number in them holds.
func (t *turn) explain(ctx context.Context) error {
	a := t.answer
	if t.DryRun {
		return nil
	}
	if t.why == nil { // which has its own words and chart
		a.Columns = t.source().WithUnits()
		a.Summary, a.ChartHint = explain.Plain(a.Result), explain.Hint(a.Result)
	}
	if !t.needsExplainer() {
		return nil
	}
	t.start("explain")
	in := t.explainerInput()
	reply, err := briefly(ctx, t, agent.Explainer, in, 0)
	if err != nil {
		return t.without(ctx, "the model's summary", err)
	}
	if t.why == nil {
		a.ChartHint = explain.Checked(catalog.ChartHint(reply.ChartHint), a.Result)
	}
	if number, found := explain.Unsupported(reply.Summary, t.typed()+"\n"+strings.Join(in.Caveats, "\n"), a.Result); found {
		t.warn(codeUncheckedSummary, "the model's summary had a number, %s, that does not follow from the result, so a plain one stands in", number)
	} else if summary := strings.TrimSpace(reply.Summary); summary != "" {
		a.Summary = summary
	}
	return nil
}

// needsExplainer leaves to code a single value, unless the workspace has its own instructions for the
// wording, and all of a small model's results. Neither holds where the summary is all that will be shown.
func (t *turn) needsExplainer() bool {
	a := t.answer
	if t.job == nil || t.modelDown || a.AnsweredBy == catalog.ByExample || a.SQL == "" || t.settings.ExplainerRows == 0 {
		return false
	}
	plain := len(a.Rows) == 1 && len(a.Columns) == 1 && !t.Agents.Prompts().Overridden("explainer")
	return len(a.Rows) > 0 && (!t.lean && !plain || t.settings.Display == "model") && t.policy.ShowsResult(a.SQL)
}

func (t *turn) explainerInput() agent.ExplainerInput {
	a := t.answer
	first, last := explain.Ends(a.Result, t.settings.ExplainerRows)
	in := agent.ExplainerInput{
		Earlier: t.thread.Questions, Question: t.Question, SQL: t.policy.SQL(a.SQL), Rows: privacy.Rows(a.Result, len(first)),
		Shown: len(first) + len(last), Count: len(a.Rows), Cut: a.Truncated, Overview: explain.Overview(a.Result),
	}
	if in.Shown < in.Count {
		in.Rows += "\n" + strings.Join(append([]string{"…"}, privacy.Lines(last)...), "\n")
	}
	if t.why != nil {
		in.Caveats = []string{"Code worked the rows out from several queries, and found this. Say it in two sentences, of where the change is: " + t.policy.Text(a.Summary)}
	}
	for _, assumption := range a.Assumptions {
		in.Caveats = append(in.Caveats, t.policy.Text(assumption))
	}
	for _, w := range a.Warnings {
		if slices.Contains(aboutFigures, w.Code) {
			in.Caveats = append(in.Caveats, t.policy.Text(w.Message))
		}
	}
	return in
}

// aboutFigures are the codes of warnings that change what a result's figures mean.
var aboutFigures = []string{"partial_period", "unequal_periods", "not_additive", "total_rows", "mixed_currencies", "rows_left_out"}
