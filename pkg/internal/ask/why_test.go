package ask

import (
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/ask/why"
	"flyquery/pkg/internal/meaning"
	"flyquery/pkg/internal/workspace/workspacetest"
)

// The rows of a why on sales, where the web sells less in July and the phone more in August.
const (
	inJuly   = "channel: web,6000,1240,-4760,1.09174311927 Other,12000,12400,400,-0.0917431192661"
	inAugust = "channel: phone,6200,18600,12400,1 Other,7440,7440,0,0"
)

func withSales(s *shop) *shop {
	workspacetest.Load(s, s.space, workspacetest.Table{Name: "sales", Query: `
		SELECT d::DATE AS sale_date, ['web', 'store', 'phone'][1 + i % 3] AS channel, ['East', 'West'][1 + i // 3] AS area, 'p' || i || '@example.com' AS email,
			(CASE WHEN channel = 'web' AND month(d) > 6 THEN 20 WHEN channel = 'phone' AND month(d) = 8 THEN 300 ELSE 100 END)::INT AS revenue
		FROM range(DATE '2025-05-01', DATE '2025-09-01', INTERVAL 1 DAY) days(d), range(6) t(i)`})
	s.curate(func(c *catalog.Catalog) {
		c.Table("sales").Column("email").Personal = true
		if err := meaning.Study(s.Context(), meaning.Source{}, c, c.TableNames()); err != nil {
			s.Fatal(err)
		}
	})
	s.settings.Today = "2025-08-20"
	return s
}

func TestAWhyAndItsFollowUps(t *testing.T) {
	s := withSales(newShop(t))
	a := s.answers(question("why did revenue drop in July"), inJuly)
	if a.ChartHint != catalog.ChartWaterfall || len(a.Plot.Rows) != 4 || !strings.HasPrefix(a.Summary, "Total revenue fell by 4,360 (24%)") || strings.Contains(a.Reading, "email") {
		t.Errorf("got %+v", a)
	}
	a = s.answers(Request{Question: "what about August?", After: a}, inAugust)
	s.answers(Request{Question: "in the West", After: a}, "channel: phone,3100,9300,6200,1 Other,3720,3720,0,0")

	trend := s.answers(question("revenue by month"), "2025-05-01,18600 2025-06-01,18000 2025-07-01,13640 2025-08-01,26040")
	s.answers(Request{Question: "why?", Continue: true}, inAugust)
	s.answers(Request{Question: "what drove the fall", After: trend}, inJuly)
	s.answers(Request{Question: "why did it rise in July", After: trend}, inJuly, why.CodeOtherDirection)

	if a := s.answers(Request{Question: "why did revenue drop in July 2025", DryRun: true}, ""); !strings.Contains(a.SQL, "2025-06-01") {
		t.Errorf("a dry run gave %q", a.SQL)
	}
	for _, unclear := range []string{"why?", "why did morale drop in July"} {
		if a, err := s.try(question(unclear)); err != nil || a.Status != catalog.StatusDeclined {
			t.Errorf("%q: %s, %v", unclear, a.Status, err)
		}
	}
}

func TestAPinnedWhyMovesWithTheCalendar(t *testing.T) {
	s := withSales(newShop(t))
	saved, _, err := New(s.space, s.settings).Pin(t.Context(), s.answers(question("why did revenue change last month"), inJuly), "", nil)
	if err != nil {
		t.Fatal(err)
	}
	s.settings.Today = "2025-09-03"
	if a, err := New(s.space, s.settings).Rerun(t.Context(), saved, nil, Request{}); err != nil || rowsOf(a) != inAugust {
		t.Errorf("got %q, %v", rowsOf(a), err)
	}
	s.settings.Today = "2025-10-03"
	if _, err := New(s.space, s.settings).Rerun(t.Context(), saved, nil, Request{}); err == nil || !strings.Contains(err.Error(), "nothing for September 2025") {
		t.Errorf("got %v", err)
	}
}

func TestGroundingChoosesAWhyAndTheExplainerWordsIt(t *testing.T) {
	s := withSales(withModel(t, "SELECT date_trunc('month', sale_date) AS month, sum(revenue) AS revenue FROM sales WHERE sale_date < DATE '2025-08-01' GROUP BY 1 HAVING sum(revenue) < 0"))
	reply := grounded(0.9)
	reply.Change = &agent.Change{Figure: "sum(sales.revenue)", Date: "sales.sale_date", From: "2025-07-01", To: "2025-08-01", Presumed: "down"}
	s.model.Reply("grounding", reply)
	const worded = "Revenue fell by 4,360, all of it on the web."
	s.model.Reply("explainer", agent.Explained{Summary: worded, ChartHint: "pie"}, agent.Explained{Summary: "It fell by 5,555.", ChartHint: "pie"})
	const loose = "what went wrong with our takings in July"
	if a := s.answers(question(loose), inJuly); a.Summary != worded || a.ChartHint != catalog.ChartWaterfall {
		t.Errorf("got %q, %s", a.Summary, a.ChartHint)
	}
	s.called("grounding explainer")
	s.answers(question(loose), inJuly, codeUncheckedSummary)

	s.settings.Share = "schema"
	s.answers(question(loose), inJuly)
	s.called("grounding explainer grounding explainer grounding")

	// A bare why reads the figure from the model's SQL.
	trend := s.answers(question("takings over time"), "")
	s.settings.Answerer = "auto"
	s.answers(Request{Question: "why?", After: trend}, inJuly)
}
