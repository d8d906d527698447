package ask

import (
	"slices"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/llm/llmtest"
	"flyquery/pkg/internal/workspace"
	"flyquery/pkg/internal/workspace/workspacetest"
	"flyquery/pkg/settings"
)

var (
	customers = workspacetest.Table{Name: "customers", Query: `FROM (VALUES (1, 'Ada', 'North'), (2, 'Ben', 'South'), (3, 'Cy', 'South')) v(id, name, region)`}
	orders    = workspacetest.Table{Name: "orders", Query: `FROM (VALUES (10, 1, DATE '2024-01-31', 100, 'paid'), (11, 1, DATE '2024-02-01', 30, 'open'),
		(12, 2, DATE '2024-02-29', 5, 'paid')) v(id, customer_id, order_date, amount, status)`}
	moreOrders = workspacetest.Table{Name: "orders", Query: orders.Query + ` UNION ALL VALUES (13, 3, DATE '2024-03-01', 1000, 'paid')`}
)

// shop is a real workspace, and perhaps a scripted model.
type shop struct {
	*testing.T
	space    *workspace.Workspace
	settings settings.Settings
	model    *llmtest.Server
}

func newShop(t *testing.T) *shop {
	t.Helper()
	s := &shop{T: t, space: workspacetest.New(t, customers, orders), settings: settings.Default()}
	s.curate(func(c *catalog.Catalog) {
		c.Relations = []catalog.Relation{{
			FromTable: "orders", FromColumn: "customer_id", ToTable: "customers", ToColumn: "id",
			Kind: catalog.RelationHeuristic, Status: catalog.RelationProposed, Confidence: 0.95,
		}}
	})
	return s
}

// withModel names a model that grounds any question in both tables, writes these queries and says little.
func withModel(t *testing.T, candidates ...string) *shop {
	t.Helper()
	s := newShop(t)
	s.model = llmtest.New(t)
	s.model.Use(&s.settings)
	s.settings.Answerer, s.settings.Lean = "model", "off"
	s.model.Reply("grounding", grounded(0.9))
	s.model.Reply("generation", generated(candidates...))
	s.model.Reply("explainer", agent.Explained{Summary: "Here it is.", ChartHint: "table"})
	return s
}

func grounded(confidence float64, missing ...string) agent.Grounded {
	return agent.Grounded{
		Path: agent.PathSynthesis, Tables: []agent.GroundedTable{{Name: "orders"}, {Name: "customers"}},
		Confidence: confidence, MissingInfo: missing,
	}
}

func generated(candidates ...string) agent.Generated {
	reply := agent.Generated{Candidates: []agent.Written{}}
	for _, sql := range candidates {
		reply.Candidates = append(reply.Candidates, agent.Written{SQL: sql})
	}
	return reply
}

func (s *shop) curate(edit func(*catalog.Catalog)) {
	s.Helper()
	if _, err := s.space.Update(s.Context(), func(c *catalog.Catalog) error { edit(c); return nil }); err != nil {
		s.Fatal(err)
	}
}

func (s *shop) try(req Request) (*catalog.Answer, error) {
	s.Helper()
	var err error
	if req.Agents, err = agent.NewTeam(agent.Options{Settings: s.settings.Models}); err != nil {
		s.Fatal(err)
	}
	return New(s.space, s.settings).Ask(s.Context(), req)
}

// answers checks the rows, written as "a,1 b,2", and that there are these warnings at least.
func (s *shop) answers(req Request, rows string, codes ...string) *catalog.Answer {
	s.Helper()
	a, err := s.try(req)
	if err != nil || !a.Status.Answered() || rowsOf(a) != rows {
		s.Fatalf("%q: %s, %v, %q by %s; want %q\n%+v", req.Question, a.Status, err, rowsOf(a), a.SQL, rows, a)
	}
	for _, code := range codes {
		if !warns(a, code) {
			s.Errorf("%q: no warning %s among %v", req.Question, code, a.Warnings)
		}
	}
	return a
}

// called checks which agents were called, in order.
func (s *shop) called(want string) {
	s.Helper()
	var agents []string
	for _, r := range s.model.Requests() {
		agents = append(agents, r.Agent)
	}
	if got := strings.Join(agents, " "); got != want {
		s.Errorf("called %q, want %q", got, want)
	}
}

func (s *shop) lastPrompt(agent string) string {
	s.Helper()
	requests := s.model.Requests(agent)
	if len(requests) == 0 {
		s.Fatalf("%s was not called", agent)
	}
	return requests[len(requests)-1].Prompt()
}

func question(text string) Request { return Request{Question: text} }

func warns(a *catalog.Answer, code string) bool {
	return slices.ContainsFunc(a.Warnings, func(w catalog.Warning) bool { return w.Code == code })
}

func rowsOf(a *catalog.Answer) string {
	var rows []string
	for _, row := range a.Rows {
		var cells []string
		for _, v := range row {
			cells = append(cells, v.Text)
		}
		rows = append(rows, strings.Join(cells, ","))
	}
	return strings.Join(rows, " ")
}
