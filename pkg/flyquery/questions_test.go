package flyquery_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/internal/eval/score"
)

// manual returns docs/questions.md, and the data that its examples are about.
func manual(t *testing.T) (string, *flyquery.Workspace) {
	t.Helper()
	page, err := os.ReadFile("../../docs/questions.md")
	if err != nil {
		t.Fatal(err)
	}
	w, err := flyquery.Open(t.Context(), flyquery.Options{Temporary: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	if _, err := w.Ingest(t.Context(), flyquery.IngestOptions{Paths: []string{"../../examples/bookstore/data"}}); err != nil {
		t.Fatal(err)
	}
	return string(page), w
}

func TestTheQuestionsInTheManualGetTheRightRows(t *testing.T) {
	t.Parallel()
	const suite = "testdata/manual.yaml"
	page, w := manual(t)
	report, err := w.Evaluate(t.Context(), flyquery.EvalOptions{Suite: suite})
	if err != nil {
		t.Fatal(err)
	}
	rows := strings.Join(regexp.MustCompile(`(?m)^\|.*`).FindAllString(page, -1), "\n")
	examples := regexp.MustCompile("`(.+?)`").FindAllStringSubmatch(rows, -1)
	if len(examples) == 0 {
		t.Fatal("the page has no examples")
	}
	for _, example := range examples {
		i := slices.IndexFunc(report.Cases, func(c catalog.CaseResult) bool { return c.Question == example[1] })
		if i < 0 {
			t.Errorf("%s: %s lacks its right answer", example[1], suite)
		} else if c := report.Cases[i]; c.Verdict != catalog.VerdictRight {
			t.Errorf("%s: %s, %s\n%s", c.Question, c.Verdict, c.Reason, c.Answer.SQL)
		}
	}
}

func TestTheConversationInTheManualEndsWithTheRightRows(t *testing.T) {
	t.Parallel()
	page, w := manual(t)
	gold, err := w.SQL(t.Context(), flyquery.SQLOptions{SQL: `
		SELECT channel, 100 * sum(unit_price * quantity) / sum(sum(unit_price * quantity)) OVER () AS share
		FROM order_items JOIN orders ON id = order_id WHERE year(order_date) = 2024 GROUP BY channel ORDER BY share DESC LIMIT 2`})
	if err != nil {
		t.Fatal(err)
	}
	_, followUps, _ := strings.Cut(page, "## Follow-ups")
	var last *catalog.Answer
	for turn := range strings.Lines(strings.TrimSpace(strings.Split(followUps, "```")[1])) {
		if last, err = w.Ask(t.Context(), flyquery.AskOptions{Question: turn, After: last}); err != nil || last.Status != catalog.StatusOK {
			t.Fatalf("%s: %s, %v %v", turn, last.Status, last.Clarification, err)
		}
	}
	if !score.Exactly(gold.Rows, true).Matches(last.Rows) {
		t.Errorf("it ended with %v, want %v\n%s", last.Rows, gold.Rows, last.SQL)
	}
}
