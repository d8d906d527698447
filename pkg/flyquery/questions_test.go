package flyquery_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/settings"
)

func TestTheQuestionsInTheManualAreAnswered(t *testing.T) {
	page, err := os.ReadFile("../../docs/questions.md")
	if err != nil {
		t.Fatal(err)
	}
	s := settings.Default()
	s.Today = "2024-11-15"
	w, err := flyquery.Open(t.Context(), flyquery.Options{Temporary: true, Settings: &s})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	if _, err := w.Ingest(t.Context(), flyquery.IngestOptions{Paths: []string{"../../examples/bookstore/data"}}); err != nil {
		t.Fatal(err)
	}
	ask := func(question string, after *catalog.Answer) *catalog.Answer {
		answer, err := w.Ask(t.Context(), flyquery.AskOptions{Question: question, After: after})
		if err != nil || answer.Status != catalog.StatusOK || len(answer.Rows) == 0 {
			t.Errorf("%s: %s with %d rows, %v %v", question, answer.Status, len(answer.Rows), answer.Clarification, err)
		}
		return answer
	}

	rows := strings.Join(regexp.MustCompile(`(?m)^\|.*`).FindAllString(string(page), -1), "\n")
	questions := regexp.MustCompile("`(.+?)`").FindAllStringSubmatch(rows, -1)
	if len(questions) == 0 {
		t.Fatal("the page has no examples")
	}
	for _, question := range questions {
		ask(question[1], nil)
	}
	var last *catalog.Answer
	for turn := range strings.Lines(strings.TrimSpace(strings.Split(string(page), "```")[1])) {
		last = ask(strings.TrimSpace(turn), last)
	}
	if want := "by channel"; len(last.Rows) != 2 || !strings.Contains(last.Reading, want) || !strings.Contains(last.Reading, "2024") {
		t.Errorf("the conversation ended with %d rows of %s", len(last.Rows), last.Reading)
	}
}
