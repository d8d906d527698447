package modeltest

import (
	"slices"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/llm/llmtest"
)

// The model is far too small to write good SQL. Whatever it writes must end in
// checked rows or a clean failure, with every call counted.
func TestAskingARealOllama(t *testing.T) {
	address := llmtest.Ollama(t, 2048)
	s := withSales(t)
	s.Setenv("OLLAMA_HOST", address)
	s.Setenv("FLYQUERY_MODEL", "ollama:"+llmtest.SmallModel)
	for name, value := range map[string]string{"AGENT_MAX_OUTPUT_TOKENS": "80", "LEAN_SAMPLES": "1", "MAX_REFINE_RETRIES": "1"} {
		s.Setenv("FLYQUERY_"+name, value)
	}

	answer := decode[struct {
		Status     catalog.Status
		By         catalog.Answerer `json:"answered_by"`
		SQL, Error string
		Usage      []catalog.Usage
	}](s, "ask", "how many sales are there", "--answerer", "model")
	t.Logf("%+v", answer)
	if answer.Status.Answered() {
		s.run("sql", answer.SQL)
	} else if answer.Error == "" && answer.Status != catalog.StatusDeclined {
		t.Error("it failed without a cause")
	}
	generated := func(u catalog.Usage) bool {
		return u.Agent == "generation" && u.InputTokens > 100 && u.OutputTokens > 0
	}
	if answer.By != catalog.ByModel || !slices.ContainsFunc(answer.Usage, generated) {
		t.Error("the model wrote nothing")
	}
	s.says(s.run("costs"), "generation,ollama:smol")
}
