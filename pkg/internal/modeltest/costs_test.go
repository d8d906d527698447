package modeltest

import (
	"math"
	"testing"

	"flyquery/pkg/catalog"
)

func withSales(t *testing.T) *shell {
	s := newShell(t)
	s.write("sales.csv", "region,amount\nnorth,10\nsouth,20\n")
	s.run("ingest", "sales.csv")
	return s
}

const byRegion = "SELECT region, sum(amount) AS total FROM sales GROUP BY 1"

func TestCostsSumUpCallsAndKeepUnknownApartFromZero(t *testing.T) {
	s := withSales(t)
	s.says(s.run("costs", "--format", "json"), "[]", "No model has been called")
	script(s.nameModel(), "sales", byRegion, "")
	s.Setenv("FLYQUERY_EXPLAINER_MODEL", "unlisted")
	s.Setenv("FLYQUERY_PRICES", "scripted=2/10")
	s.run("ask", "amount by region", "--answerer", "model")
	s.run("ask", "amount by region", "--answerer", "model")

	calls := map[string]int{}
	for _, row := range decode[[]catalog.Spending](s, "costs") {
		calls[row.Agent] += row.Calls // a run at midnight has two days
		want := float64(2*row.InputTokens+10*row.OutputTokens) / 1e6
		if unknown := row.Cost == nil; unknown != (row.Agent == "explainer") || !unknown && math.Abs(*row.Cost-want) > 1e-9 || want == 0 {
			t.Errorf("got %+v", row)
		}
	}
	if calls["generation"] != 2 || calls["explainer"] != 2 {
		t.Errorf("the calls were %v", calls)
	}
	s.says(s.run("costs"), ",unknown\n", "an unknown cost for unlisted", "FLYQUERY_PRICES")
	s.says(s.run("costs", "--since", "2999-01-01", "--format", "json"), "[]")
	s.says(s.exits(2, "costs", "--since", "May"), "YYYY-MM-DD")
}

func TestAQuestionStopsAtItsBudget(t *testing.T) {
	s := withSales(t)
	server := s.nameModel()
	s.Setenv("FLYQUERY_QUESTION_BUDGET_CENTS", "0.001")
	s.says(s.exits(1, "ask", "amount by region", "--answerer", "model"), "FLYQUERY_QUESTION_BUDGET_CENTS")
	if len(server.Requests()) > 0 {
		t.Error("a call was made")
	}
}
