package ask

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/ask/repair"
	"flyquery/pkg/internal/llm"
	"flyquery/pkg/internal/llm/llmtest"
	"flyquery/pkg/internal/workspace/workspacetest"
)

const (
	total    = "SELECT sum(amount) FROM orders"
	paid     = "SELECT sum(amount) FROM orders WHERE status = 'paid'"
	byRegion = "SELECT region, sum(amount) AS total FROM orders o JOIN customers c ON c.id = o.customer_id GROUP BY 1 ORDER BY 1"
	broken   = "SELECT profit FROM orders"
)

func TestTheLargestGroupWins(t *testing.T) {
	s := withModel(t, total, paid, `SELECT sum(amount) AS n FROM orders WHERE status = "Paid";`)
	var stages []string
	a := s.answers(Request{Question: "paid amount", Events: func(e event.Event) {
		if started, ok := e.(event.Started); ok {
			stages = append(stages, started.Stage)
		}
	}}, "105")
	s.called("generation") // code grounds, and one value needs no explainer
	if got := strings.Join(stages, " "); got != "retrieve ground generate check vote run" {
		t.Errorf("the stages were %s", got)
	}
	if a.Status != catalog.StatusOK || a.SQL != paid || a.Confidence != 2.0/3 || a.Candidates[2].Votes != 2 || len(a.Usage) != 1 || fmt.Sprint(a.Grounding.Columns) != "[orders.amount orders.status]" {
		t.Errorf("got %+v", a)
	}
	if want := "total amount of orders, from orders, where status of orders is 'paid'"; a.Reading != want {
		t.Errorf("the reading is %q", a.Reading)
	}
}

func TestMendsAndJoinsAreSaid(t *testing.T) {
	s := withModel(t, "SELECT sum(amount) FROM orders o JOIN customers c ON c.id = o.customer_id WHERE region = 'north'")
	if a := s.answers(question("north"), "130", codeMended, codeUnapprovedJoin); a.Status != catalog.StatusRefinedOK || len(a.Repairs) != 1 {
		t.Errorf("got %+v", a)
	}
}

func TestAModelKeepsToApprovedJoinsWhereThatIsDemanded(t *testing.T) {
	s := withModel(t, "SELECT count(*) FROM orders o JOIN customers c ON c.name = o.status")
	s.settings.RequireJoinApproval, s.settings.MaxMends = true, 0
	if _, err := s.try(question("orders")); err == nil || !strings.Contains(err.Error(), "relations approve") {
		t.Errorf("got %v", err)
	}
	s.curate(func(c *catalog.Catalog) { c.Relations[0].Status = catalog.RelationApproved })
	s.model.Reply("generation", generated(byRegion))
	s.answers(question("by region"), "North,130 South,5")
}

func TestTheCriticBreaksATie(t *testing.T) {
	for pick, want := range map[string]string{paid + " -- this one": "105", broken: "135", "SELECT 1": "135"} {
		s := withModel(t, total, paid)
		s.model.Reply("critic", agent.Written{SQL: pick})
		s.answers(question("amount"), want, codeLowAgreement)
	}
}

func TestEmptyResults(t *testing.T) {
	const none, lacking, some = "SELECT id FROM orders WHERE amount > 500", "SELECT id FROM orders WHERE status = 'unpaid'", "SELECT id FROM orders WHERE status = 'open'"
	withModel(t, none, some).answers(question("unpaid orders"), "11")
	withModel(t, none, none, some).answers(question("unpaid orders"), "")
	withModel(t, lacking, lacking, some).answers(question("unpaid orders"), "11")

	// Dropping the filter does not answer a question about a value that is not there.
	s := withModel(t, lacking, lacking, "SELECT id FROM orders")
	s.model.Reply("critic", agent.Written{SQL: "SELECT id FROM orders ORDER BY id"})
	if a := s.answers(question("unpaid orders"), "", repair.CodeValueNotFound); a.Status != catalog.StatusOK {
		t.Errorf("the status is %s", a.Status)
	}
}

func TestTheCriticRepairs(t *testing.T) {
	s := withModel(t, "SELECT sum(amount) FROM orders WHERE status = 'settled'")
	s.model.Reply("critic", agent.Written{SQL: broken}, agent.Written{SQL: paid, Reasoning: "settled is paid"})
	a := s.answers(question("settled amount"), "105")
	if a.Status != catalog.StatusRefinedOK || len(a.Repairs) != 2 || a.Repairs[0].Error == "" || len(a.Warnings) > 0 {
		t.Errorf("got %+v", a)
	}
	for _, want := range []string{"holds 'settled'", "'paid', 'open'", broken, "not found"} {
		if prompt := s.lastPrompt("critic"); !strings.Contains(prompt, want) {
			t.Errorf("the critic was not told %q:\n%s", want, prompt)
		}
	}
}

func TestWithNoQueryThatRunsTheLastErrorIsGiven(t *testing.T) {
	for _, c := range []struct {
		repairs       []any
		status        catalog.Status
		message, asks string
	}{
		{[]any{agent.Written{SQL: broken + ";"}}, catalog.StatusFailed, "profit", "critic"},
		{[]any{agent.Written{SQL: "SELECT loss FROM orders"}, agent.Written{SQL: "DROP TABLE orders"}, agent.Written{SQL: total}}, catalog.StatusRejected, "firewall", "critic critic"},
	} {
		s := withModel(t, broken)
		s.model.Reply("critic", c.repairs...)
		if a, err := s.try(question("profit")); err == nil || a.Status != c.status || !strings.Contains(a.Error, c.message) {
			t.Errorf("got %s, %v", a.Status, err)
		}
		s.called("generation " + c.asks)
	}
}

func TestAModelMayDecline(t *testing.T) {
	s := withModel(t)
	s.model.Reply("generation", agent.Generated{Candidates: []agent.Written{}, MissingInfo: []string{"No table holds weather."}})
	if a, err := s.try(question("will it rain")); err != nil || a.Status != catalog.StatusDeclined || a.Clarification[0] != "No table holds weather." {
		t.Errorf("got %+v, %v", a, err)
	}
	s.called("generation")
}

func TestAnUnclearQuestionWidensAndIsClarified(t *testing.T) {
	s := withModel(t, total)
	var others []workspacetest.Table
	for i := range 30 {
		others = append(others, workspacetest.Table{Name: fmt.Sprint("ledger_", i), Query: "SELECT 1 AS debit, 2 AS credit, 3 AS balance"})
	}
	workspacetest.Load(t, s.space, others...)
	s.settings.SchemaTokens = 250
	reply := grounded(0.3, "Which ledger?")
	reply.Columns = []agent.GroundedColumn{{Name: "orders.AMOUNT"}, {Name: "orders.margin"}}
	s.model.Reply("grounding", reply)
	a := s.answers(question("amount"), "135", codeInventedName)
	s.called("grounding grounding grounding generation")
	if requests := s.model.Requests(); len(requests[2].User) <= len(requests[0].User) || fmt.Sprint(a.Clarification, a.Grounding.Columns) != "[Which ledger?] [orders.amount]" {
		t.Errorf("got %+v", a)
	}
}

func TestSamplesAreIndependentRequests(t *testing.T) {
	s := withModel(t)
	s.settings.Samples = 4
	s.model.Reply("generation", generated(total), generated(paid), llmtest.Response{Status: http.StatusInternalServerError}, generated(paid))
	if a := s.answers(question("amount"), "105", CodeModelUnavailable); len(a.Candidates) != 3 {
		t.Errorf("got %+v", a.Candidates)
	}
}

func TestTheQueriesOfAQuestionAreBounded(t *testing.T) {
	s := withModel(t, paid, total, total+" WHERE true")
	s.settings.MaxQuestionQueries = 2
	s.answers(question("amount"), "105", codeQueryLimit)
}

func TestADryRunReadsNoData(t *testing.T) {
	const fails = "SELECT CAST(status AS INTEGER) FROM orders"
	s := withModel(t, broken, fails)
	if a := s.answers(Request{Question: "amount", DryRun: true}, ""); a.SQL != fails {
		t.Errorf("got %+v", a)
	}
	s.called("generation")
}

func TestTheExplainersNumbersAreChecked(t *testing.T) {
	s := withModel(t, byRegion)
	s.model.Reply("explainer", agent.Explained{Summary: "North has 96% of 135.", ChartHint: "pie"}, agent.Explained{Summary: "North has 140.", ChartHint: "line"})
	if a := s.answers(question("by region"), "North,130 South,5"); a.Summary != "North has 96% of 135." || a.ChartHint != catalog.ChartPie {
		t.Errorf("got %q, %s", a.Summary, a.ChartHint)
	}
	if a := s.answers(question("by region"), "North,130 South,5", codeUncheckedSummary); !strings.Contains(a.Summary, "North (130)") || a.ChartHint != catalog.ChartTable {
		t.Errorf("got %q, %s", a.Summary, a.ChartHint)
	}
	s.model.Reply("explainer", "no JSON")
	s.answers(question("by region"), "North,130 South,5", codeBadReply)
}

func TestDisplayUserSendsNoRows(t *testing.T) {
	s := withModel(t, byRegion)
	s.settings.Display = "user"
	s.answers(question("by region"), "North,130 South,5")
	s.called("generation")
}

func TestAReplyThatIsNotTheSchemaIsAnError(t *testing.T) {
	s := withModel(t)
	s.model.Reply("generation", `{"queries": 3}`)
	if a, err := s.try(question("amount")); !errors.Is(err, llm.ErrBadReply) || a.Status != catalog.StatusFailed {
		t.Errorf("got %s, %v", a.Status, err)
	}
}

func TestNoSessionIsOpenWhileAModelThinks(t *testing.T) {
	s := withModel(t, broken)
	loading := func(reply any) func(llmtest.Request) llmtest.Response {
		return func(llmtest.Request) llmtest.Response {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			load, err := s.space.BeginLoad(ctx, nil)
			if err == nil {
				err = load.Close()
			}
			if err != nil {
				t.Errorf("a load was kept out: %v", err)
			}
			return llmtest.JSON(reply)
		}
	}
	s.model.Handle("critic", loading(agent.Written{SQL: byRegion}))
	s.model.Handle("explainer", loading(agent.Explained{Summary: "Done."}))
	s.answers(question("amount"), "North,130 South,5")
}

func TestAModelFollowsUpOnPinnedSnapshots(t *testing.T) {
	s := withModel(t, total)
	s.answers(question("total amount"), "135")
	workspacetest.Load(t, s.space, moreOrders)
	s.model.Reply("generation", generated(paid))
	a := s.answers(Request{Question: "only paid", Continue: true}, "105", codeOldSnapshot)
	if prompt := s.lastPrompt("generation"); !strings.Contains(prompt, total) || !strings.Contains(prompt, "- total amount") {
		t.Errorf("the prompt lacks the earlier turn:\n%s", prompt)
	}
	s.answers(Request{Question: "paid amount", Unrecorded: true}, "1105")
	for range s.settings.KeepSnapshots {
		workspacetest.Load(t, s.space, moreOrders)
	}
	s.answers(Request{Question: "again", After: a}, "1105", codeSnapshotGone)
}

func TestSchemaSharingKeepsMendedSpellingsFromTheModel(t *testing.T) {
	s := withModel(t, "SELECT CAST(name AS INTEGER) FROM customers WHERE region = 'SOUTH'")
	s.settings.Share = "schema"
	s.model.Reply("critic", agent.Written{SQL: "SELECT count(*) FROM customers WHERE region = '<hidden1>'"})
	s.answers(question("customers in SOUTH"), "2")
	s.model.Reply("generation", generated("SELECT min(id) FROM customers WHERE region = '<hidden1>'"))
	s.answers(Request{Question: "the first one", Continue: true}, "2")
	for _, r := range s.model.Requests() {
		if strings.Contains(r.Body, "South") || strings.Contains(r.Body, "Ben") {
			t.Errorf("%s was sent a value:\n%s", r.Agent, r.User)
		}
	}
}
