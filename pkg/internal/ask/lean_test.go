package ask

import (
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/llm/llmtest"
)

func leanShop(t *testing.T, replies ...any) *shop {
	s := withModel(t)
	s.settings.Lean = "on"
	s.model.Reply("generation", replies...)
	return s
}

func TestLeanMakesOneCallForAClearQuestion(t *testing.T) {
	s := leanShop(t, generated(paid))
	a := s.answers(question("total amount of paid orders"), "105")
	s.called("generation")
	if prompt := s.lastPrompt("generation"); strings.Contains(prompt, "customers") || !strings.Contains(prompt, "orders.status = 'paid'") || len(a.Grounding.Tables) != 1 {
		t.Errorf("the prompt is:\n%s", prompt)
	}
}

func TestLeanStillGroundsAVagueQuestion(t *testing.T) {
	s := leanShop(t, generated(total))
	s.model.Reply("grounding", grounded(0.2, "Good by what measure?"))
	if a := s.answers(question("are things going well"), "135"); len(a.Clarification) != 1 {
		t.Errorf("got %+v", a)
	}
}

func TestLeanAsksAgainUntilAQueryFits(t *testing.T) {
	const average = "SELECT avg(amount) FROM orders"
	s := leanShop(t, generated(total), generated(broken), generated(average))
	s.answers(question("average amount of orders"), "45.0")
}

func TestLeanSurvivesRepliesThatRunOn(t *testing.T) {
	cut := func(content string) llmtest.Response {
		return llmtest.Response{Content: content, FinishReason: "length"}
	}
	one := `{"sql": "` + total + `"}, `
	for name, first := range map[string]llmtest.Response{
		"in the first query": cut(`{"candidates": [{"sql": "SELECT 10000000`),
		"in repeats":         cut(`{"candidates": [` + one + one + `{"sq`),
		"in thought":         cut(`<think>Well`),
	} {
		if a := leanShop(t, first, generated(total)).answers(question("total amount of orders"), "135"); len(a.Candidates) != 1 {
			t.Errorf("%s: %+v", name, a.Candidates)
		}
	}
	if a, err := leanShop(t, cut(`{"cand`)).try(question("total amount of orders")); err == nil || !strings.Contains(a.Error, "FLYQUERY_LEAN_OUTPUT_TOKENS") {
		t.Errorf("got %v", err)
	}
}

// The smallest model writes nonsense, which must end in an answer or a clean failure.
func TestARealModel(t *testing.T) {
	t.Setenv("OLLAMA_HOST", llmtest.Ollama(t, 4096))
	s := newShop(t)
	s.settings.Model, s.settings.Answerer = "ollama:"+llmtest.SmallModel, "model"
	s.settings.LeanSamples, s.settings.LeanOutputTokens, s.settings.MaxRefineRetries = 1, 80, 1
	a, err := s.try(question("how many orders are there?"))
	failed := a.Status == catalog.StatusFailed || a.Status == catalog.StatusRejected
	if failed != (err != nil) || a.Status.Answered() && a.SQL == "" || len(a.Usage) == 0 || a.Usage[0].InputTokens == 0 || a.Usage[0].OutputTokens == 0 {
		t.Errorf("got %+v, %v", a, err)
	}
	t.Logf("%s: %s %v", a.Status, a.SQL, err)
}
