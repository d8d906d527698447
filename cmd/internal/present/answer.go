package present

import (
	"fmt"
	"slices"
	"strings"

	"flyquery/cmd/internal/chart"
	"flyquery/cmd/internal/style"
	"flyquery/cmd/internal/table"
	"flyquery/pkg/catalog"
)

// Reading says what was computed, and on what assumptions.
func Reading(a *catalog.Answer, width int) string {
	var lines []string
	if a.Reading != "" {
		lines = append(lines, style.Hang("", style.Paint(style.Strong, style.EscapeLines(a.Reading)), width))
	}
	for _, assumption := range a.Assumptions {
		lines = append(lines, style.Hang(style.Muted.Render("assuming: "), style.EscapeLines(assumption), width))
	}
	return Lines(lines...)
}

// Clarification says what is unclear about a question, or why it was declined.
func Clarification(a *catalog.Answer, width int) string {
	marker := "unclear: "
	if a.Status == catalog.StatusDeclined && len(a.Choices) == 0 {
		marker = "declined: "
	}
	if len(a.Clarification) == 0 {
		return ""
	}
	return style.Hang(style.Caution.Render(marker), style.EscapeLines(strings.Join(a.Clarification, "\n")), width)
}

// Suggestions lists the questions to try instead.
func Suggestions(a *catalog.Answer, width int) string {
	lines := make([]string, len(a.Suggestions))
	for i, question := range a.Suggestions {
		lines[i] = style.Hang(style.Muted.Render("try: "), style.Escape(question), width)
	}
	return Lines(lines...)
}

// Footer says who answered, in what time and at what cost, and may count the rows in memory.
func Footer(a *catalog.Answer, countRows bool, width int) string {
	var rows, agreement, id string
	if countRows {
		rows = style.Count(len(a.Rows), "row")
	}
	if countRows && a.Truncated {
		rows = "first " + rows
	}
	if a.AnsweredBy == catalog.ByModel && len(a.Candidates) > 1 && a.Confidence > 0 {
		agreement = fmt.Sprintf("%.0f%% agree", a.Confidence*100)
	}
	if a.ID > 0 {
		id = fmt.Sprintf("#%d", a.ID)
	}
	return Aside(dotted(answerer(a), agreement, rows, seconds(a.Seconds), cost(a.Usage), id), width)
}

func answerer(a *catalog.Answer) string {
	switch {
	case !a.Status.Answered():
		return ""
	case a.AnsweredBy == catalog.ByExample:
		return "answered by an approved example"
	case a.AnsweredBy == catalog.ByPlanner:
		return "answered by the planner"
	case a.AnsweredBy != catalog.ByModel:
		return ""
	}
	if i := slices.IndexFunc(a.Usage, func(u catalog.Usage) bool { return u.Agent == "generation" }); i >= 0 {
		return "answered by the model " + a.Usage[i].Model
	}
	return "answered by the model"
}

// cost gives the price of some calls, or their tokens when a price is unknown.
func cost(calls []catalog.Usage) string {
	if len(calls) == 0 {
		return ""
	}
	tokens, dollars, known := 0, 0.0, true
	for _, u := range calls {
		tokens += u.InputTokens + u.OutputTokens
		if known = known && u.Cost != nil; known {
			dollars += *u.Cost
		}
	}
	if !known {
		return style.Count(tokens, "token") + ", cost unknown"
	}
	return fmt.Sprintf("$%.4f", dollars)
}

// Layout says how much room a result has, and what of it to show.
type Layout struct {
	table.Fit
	Display string // the setting: both, user or model
	MaxBars int
	// Hint says how to see what did not fit.
	Hint string
}

// Body is the rows, summary and chart of an answer.
type Body struct {
	Rows, Summary, Chart string
	// Hidden says that rows or columns are left out, and no chart stands for them.
	Hidden bool
}

func (b Body) String() string { return Paragraphs(b.Rows, b.Summary, b.Chart) }

// NewBody draws an answer. Bars that fit stand beside the rows, not below them.
func NewBody(a *catalog.Answer, layout Layout) (body Body) {
	if layout.Display != "user" {
		body.Summary = Prose(a.Summary, layout.Width)
	}
	if layout.Display == "model" && a.Question != "" {
		return body
	}
	rows := table.New(a.Result)
	rows.MarkTotals(a.TotalRows)
	shown := rows.Text(layout.Fit)
	body.Rows = Lines(shown.Text, LeftOut(shown, layout.Hint, layout.Width))
	body.Hidden = shown.HiddenRows > 0 || len(shown.HiddenColumns) > 0
	if !charted(a) {
		return body
	}
	drawn, err := Chart(a, layout.MaxBars)
	if err != nil {
		body.Chart = Aside("no chart: "+err.Error(), layout.Width)
		return body
	}
	if both, fits := sideBySide(rows, drawn, a.TotalRows, layout.Width); fits && !a.Presentation.Pivot && a.Presentation.Title == "" {
		return Body{Rows: both, Summary: body.Summary}
	}
	body.Chart, body.Hidden = drawn.Text(layout.Width), false
	return body
}

// charted reports whether an answer asks for a chart, or suits one and is no pivot.
func charted(a *catalog.Answer) bool {
	if asked := a.Presentation.Chart; asked != "" {
		return asked != catalog.ChartNone
	}
	return slices.Contains(chart.Kinds, string(a.ChartHint)) && len(a.Rows) > 1 && !a.Presentation.Pivot
}

func sideBySide(rows *table.Table, drawn *chart.Chart, totals, width int) (text string, fits bool) {
	const gap = 3
	lines := strings.Split(rows.Text(table.Fit{}).Text, "\n")
	tableWidth := style.Widest(lines) + gap
	bars := drawn.Beside(width - tableWidth)
	if len(bars)+totals != len(lines) {
		return "", false
	}
	for i := range bars {
		lines[i] = style.Left(lines[i], tableWidth) + bars[i]
	}
	return strings.Join(lines, "\n"), true
}

// Chart arranges an answer to be drawn on a terminal.
func Chart(a *catalog.Answer, maxBars int) (*chart.Chart, error) {
	return chart.Of(a, chart.Options{MaxBars: maxBars, Setting: "FLYQUERY_CHART_BARS"})
}

// LeftOut says what a table does not show, and how to see it.
func LeftOut(shown table.Shown, hint string, width int) string {
	const named = 60 // columns of text
	if shown.Whole() {
		return ""
	}
	var columns, cut string
	if n := len(shown.HiddenColumns); n > 0 {
		columns = style.Count(n, "more column") + " (" + style.Cut(strings.Join(shown.HiddenColumns, ", "), named) + ")"
	}
	if shown.CutCells {
		cut = "long text is cut"
	}
	return Aside("… "+dotted(some(shown.HiddenRows, "more row"), columns, cut, hint), width)
}
