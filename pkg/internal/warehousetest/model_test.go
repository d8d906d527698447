package warehousetest

import (
	"slices"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/internal/llm/llmtest"
	"flyquery/pkg/internal/query"
)

// testModelPath asks about a table of orders, of which the last was placed on 2025-05-15, and calls beforeVote between its two questions.
// The model is scripted: this shows the path through the engine, not a model's accuracy.
func testModelPath(t *testing.T, dir string, dialect query.Dialect, repaired, complaint string, beforeVote func()) {
	s, model := patient(), llmtest.New(t)
	model.Use(&s)
	s.Answerer, s.Lean = "model", "off"
	w := open(t, dir, s)
	propose := func(queries ...string) {
		var candidates []string
		for _, sql := range queries {
			candidates = append(candidates, `{"sql": "`+sql+`", "reasoning": "", "confidence": 0.9}`)
		}
		model.Reply("generation", `{"candidates": [`+strings.Join(candidates, ",")+`]}`)
	}
	model.Reply("grounding", `{"path": "SYNTHESIS", "tables": [{"table_qualified_name": "orders", "relevance": 1}], "columns": [], "joins": [],
		"metrics": [], "examples_used": [], "glossary_terms": [], "confidence": 0.9, "missing_info": [], "starting_point_sql": ""}`)
	model.Reply("critic", `{"sql": "`+repaired+`", "reasoning": "the server's function", "confidence": 0.9}`)
	model.Reply("explainer", `{"summary": "That is the latest.", "chart_hint": "none"}`)
	ask := func() (*catalog.Answer, error) {
		return w.Ask(t.Context(), flyquery.AskOptions{Question: "in which month was the last order placed"})
	}

	propose("SELECT strftime(max(placed), '%Y-%m') FROM orders", "DELETE FROM orders")
	answer, err := ask()
	must(t, err)
	if answer.Status != catalog.StatusRefinedOK || answer.AnsweredBy != catalog.ByModel || show(answer.Rows) != "2025-05" {
		t.Errorf("got %s by %s: %s", answer.Status, answer.AnsweredBy, show(answer.Rows))
	}
	for agent, told := range map[string]string{"generation": string(dialect), "critic": complaint} {
		if requests := model.Requests(agent); len(requests) == 0 || !strings.Contains(requests[0].Prompt(), told) || strings.Contains(requests[0].Prompt(), "DuckDB") {
			t.Errorf("the %s agent was not told %q, or was told of DuckDB: %v", agent, told, requests)
		}
	}

	propose("SELECT min(placed) FROM orders", "SELECT max(placed) FROM orders", "SELECT placed FROM orders ORDER BY 1 DESC LIMIT 1")
	beforeVote()
	answer, err = ask()
	must(t, err)
	if answer.Status != catalog.StatusOK || show(answer.Rows) != "2025-05-15" {
		t.Errorf("the vote gave %s: %s", answer.Status, show(answer.Rows))
	}
}

func TestModelPathOnTrino(t *testing.T) {
	c := server(t)
	wire, schema := c.relay(t), c.schema(t, shop...)
	testModelPath(t, connect(t, wire.URL+"/memory/"+schema, patient()).Dir(), query.Trino,
		"SELECT format_datetime(max(placed), 'yyyy-MM') FROM orders", "Function 'strftime' not registered", func() { wire.sent() })
	scans := slices.DeleteFunc(wire.sent(), func(sql string) bool { return strings.HasPrefix(sql, "EXPLAIN") || strings.HasSuffix(sql, "LIMIT 0") })
	if len(scans) > 6 {
		t.Errorf("three digests, the first rows of two rival results and the answer took %d scans: %q", len(scans), scans)
	}
	if got := c.text(t, "SELECT count(*) FROM memory."+schema+".orders"); got != "500" {
		t.Errorf("orders now has %s rows", got)
	}
}
