package scorecard

import (
	"fmt"
	"strings"

	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

// shownRows keeps a transcript to a screen. Its JSON has more.
const shownRows = 5

// Transcript tells how a case went, with the gold beside the answer.
func Transcript(c catalog.CaseResult, width int) string {
	t := transcript{width: width}
	t.lines = append(t.lines, fmt.Sprintf("%s %s %s", style.Paint(style.Bad, string(c.Verdict)),
		style.Paint(style.Strong, style.Escape(c.Question)), style.Paint(style.Muted, style.Escape(c.Place))))
	t.add("hint", c.Hint)
	t.add("why", c.Reason)
	t.add("gold SQL", c.GoldSQL)
	if c.RowsMatch != nil {
		t.add("gold", rows(c.Gold))
	}
	for _, call := range c.Calls {
		t.add(call.Agent, call.Output+"\n"+call.Error)
	}
	if c.Answer != nil {
		t.addChoices(c.Answer.Choices, c.RightChoice)
	}
	if a := c.Answer; a != nil && a.Status.Answered() {
		t.add("reading", a.Reading)
		t.add("SQL", a.SQL)
		t.add("rows", rows(a.Result))
		t.add("summary", a.Summary)
		t.add("not seen", strings.Join(c.Missed, ", "))
	}
	return strings.Join(t.lines, "\n")
}

type transcript struct {
	width int
	lines []string
}

func (t *transcript) add(label, text string) {
	if text = strings.TrimSpace(text); text != "" {
		marker := style.Paint(style.Muted, "  "+style.Left(style.Escape(label), len("generation ")))
		t.lines = append(t.lines, style.Hang(marker, style.EscapeLines(text), t.width))
	}
}

func (t *transcript) addChoices(choices []catalog.Choice, right int) {
	for i, choice := range choices {
		if i+1 == right {
			choice.Reading += " (right)"
		}
		t.add(fmt.Sprintf("choice %d", i+1), choice.Reading)
	}
}

func rows(result catalog.Result) string {
	if len(result.Rows) == 0 {
		return "no rows"
	}
	var lines []string
	for _, row := range result.Rows[:min(len(result.Rows), shownRows)] {
		cells := make([]string, len(row))
		for i, v := range row {
			if cells[i] = style.Escape(v.Text); v.IsNull() {
				cells[i] = "NULL"
			}
		}
		lines = append(lines, strings.Join(cells, " | "))
	}
	if len(result.Rows) > shownRows || result.Truncated {
		lines = append(lines, "…")
	}
	return strings.Join(lines, "\n")
}
