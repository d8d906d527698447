package ask

import (
	"fmt"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/ask/fit"
	"flyquery/pkg/internal/workspace/workspacetest"
)

func (s *shop) wasTold(agent string, texts ...string) {
	s.Helper()
	for _, text := range texts {
		if prompt := s.lastPrompt(agent); !strings.Contains(prompt, text) {
			s.Errorf("%s was not told %q:\n%s", agent, text, prompt)
		}
	}
}

func TestASecondReadingIsOfferedAndAPickRemembered(t *testing.T) {
	s := withModel(t)
	s.settings.Answerer = "auto"
	s.model.Reply("generation", agent.Generated{Candidates: []agent.Written{
		{SQL: total, Reasoning: "every order", Assumptions: []string{"open orders count"}}, {SQL: paid, Reasoning: "what was paid"},
	}})
	s.model.Reply("critic", agent.Written{SQL: total})
	const asked = "how much dosh did we rake in"
	a := s.answers(question(asked), "135")
	s.wasTold("critic", `"every order"`, `"what was paid"`, "\n135\n", "\n105")
	if len(a.Choices) != 1 || a.Choices[0].SQL != paid || fmt.Sprint(a.Assumptions) != "[open orders count]" {
		t.Fatalf("got %+v", a)
	}
	s.answers(Request{Pick: 1}, "105")
	s.answers(question(asked), "105")
	s.called("generation critic")
}

func TestTheCriticSeesNoRowsThatAreNotShared(t *testing.T) {
	s := withModel(t, total, paid)
	s.settings.Display = "user"
	s.model.Reply("critic", agent.Written{SQL: paid})
	s.answers(question("amount"), "105")
	if prompt := s.lastPrompt("critic"); strings.Contains(prompt, "135") || strings.Contains(prompt, "105") {
		t.Error(prompt)
	}
}

func TestASmallModelThatDisagreesWithItselfAsksBack(t *testing.T) {
	const asked = "average amount of orders"
	tries := []any{generated(total), generated(paid), generated("SELECT max(amount) FROM orders"), generated("SELECT min(amount) FROM orders")}
	a, err := leanShop(t, tries...).try(question(asked))
	if err != nil || a.Status != catalog.StatusDeclined || len(a.Choices) != 3 || len(a.Rows) > 0 || !strings.Contains(a.Clarification[0], "1 of its 4") {
		t.Errorf("got %+v, %v", a, err)
	}
	leanShop(t, tries...).answers(Request{Question: asked, Guess: true}, "135", codeGuessed)
}

func TestSlipsAreCaughtByCode(t *testing.T) {
	s := leanShop(t, generated("SELECT sum(amount) FROM orders GROUP BY status ORDER BY 1"))
	s.model.Reply("critic", agent.Written{SQL: "SELECT status, sum(amount) FROM orders GROUP BY 1 ORDER BY 1"})
	s.answers(question("total amount of orders by status"), "open,30 paid,105")

	const invented = total + " WHERE year(order_date) = 2019"
	s = withModel(t, invented)
	s.model.Reply("critic", agent.Written{SQL: invented})
	s.answers(question("total amount"), "", fit.CodeInventedYear)
}

func TestWhatGroundingFindsUnclearReachesGeneration(t *testing.T) {
	s := withModel(t)
	s.settings.Grounding = "always"
	s.model.Reply("grounding", grounded(0.9, "Do open orders count?"))
	s.model.Reply("generation", agent.Generated{Candidates: []agent.Written{{SQL: total}}, MissingInfo: []string{"Which currency?"}})
	if a := s.answers(question("amount"), "135"); fmt.Sprint(a.Clarification) != "[Which currency?]" {
		t.Errorf("got %q", a.Clarification)
	}
	s.wasTold("generation", "Do open orders count?")
	for _, r := range s.model.Requests() {
		if body := strings.ToLower(r.Body); strings.Contains(body, "metric") || strings.Contains(body, "glossary") {
			t.Errorf("%s was told of what the workspace lacks: %s", r.Agent, r.Body)
		}
	}
}

func TestThePlannerAnswersAfterTwoUnusableReplies(t *testing.T) {
	s := withModel(t)
	s.settings.Answerer = "auto"
	s.model.Reply("generation", "I would rather not.")
	if a := s.answers(question("total amount"), "135", codeBadReply); a.AnsweredBy != catalog.ByPlanner {
		t.Errorf("got %+v", a)
	}
	s.called("generation generation")
}

func TestTheExplainerSeesBothEndsOfALongResult(t *testing.T) {
	s := withModel(t, "SELECT vendor, on_time FROM vendors ORDER BY 2 DESC, 1")
	workspacetest.Load(t, s.space, workspacetest.Table{Name: "vendors", Query: "SELECT 'v' || i AS vendor, least(100, 160 - i) AS on_time FROM range(1, 74) t(i)"})
	s.model.Reply("explainer", agent.Explained{Summary: "60 vendors tie at 100, and 13 fall short; v73 is last, at 87."})
	if a, err := s.try(question("punctuality by vendor")); err != nil || !strings.HasPrefix(a.Summary, "60 vendors") {
		t.Errorf("got %q, %v, %v", a.Summary, a.Warnings, err)
	}
	s.wasTold("explainer", "'v1', 100", "'v73', 87", "highest 100 (60 rows tie), lowest 87, sum 7209")
}

func TestAPartialPeriodIsSaidToUserAndExplainer(t *testing.T) {
	s := withModel(t, "SELECT date_trunc('month', order_date)::DATE AS month, sum(amount) FROM orders GROUP BY 1 ORDER BY 1")
	a := s.answers(question("by month"), "2024-01-01,100 2024-02-01,35", "partial_period")
	if len(a.Warnings) != 1 { // February is whole
		t.Errorf("got %v", a.Warnings)
	}
	s.wasTold("explainer", "order_date starts on 2024-01-31")
}

func TestMoreColumnsAreNoSecondReading(t *testing.T) {
	s := withModel(t, "SELECT status, avg(amount) / 9 FROM orders GROUP BY 1 ORDER BY 1", "SELECT count(*), round(avg(amount) / 9, 2), status FROM orders GROUP BY 3")
	if a, err := s.try(question("amount by status")); err != nil || len(a.Choices) > 0 {
		t.Errorf("got %+v, %v", a, err)
	}
	s.called("generation explainer")
}
