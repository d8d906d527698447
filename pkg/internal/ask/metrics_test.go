package ask

import (
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/agent"
)

func withRevenue(t *testing.T, flat agent.MetricQuery) *shop {
	s := withModel(t, total)
	s.curate(func(c *catalog.Catalog) {
		c.Metrics = []catalog.Metric{{Name: "revenue", Expression: "sum(orders.amount)"}, {Name: "secret", Expression: "max(orders.amount)", Draft: true}}
		c.Terms = []catalog.Term{{Name: "settled", Filter: "orders.status = 'paid'"}}
	})
	reply := grounded(0.9)
	reply.Path, reply.Metrics, reply.Query = agent.PathSemanticLayer, []agent.GroundedMetric{{Name: "revenue"}}, &flat
	s.model.Reply("grounding", reply)
	return s
}

func TestTheSemanticLayerNeedsNoGeneration(t *testing.T) {
	revenue := []string{"revenue"}
	for want, flat := range map[string]agent.MetricQuery{
		"South,5 North,100": {Metrics: revenue, GroupBy: []agent.Dimension{{Column: "customers.region"}}, Terms: []string{"settled"}, OrderBy: "revenue"},
		"2024-02-01,30": {Metrics: revenue, GroupBy: []agent.Dimension{{Column: "orders.order_date", Grain: "month"}}, Filters: []agent.Filter{
			{Column: "customers.region", Operator: "in", Values: []string{"north"}}, {Column: "orders.order_date", Operator: "ge", Values: []string{"2024-02-01"}},
		}},
		"Ada,130": {Metrics: revenue, GroupBy: []agent.Dimension{{Column: "customers.name"}}, Filters: []agent.Filter{{Column: "revenue", Operator: "gt", Values: []string{"50"}}}},
	} {
		s := withRevenue(t, flat)
		if a := s.answers(question("revenue"), want, codeUnapprovedJoin); a.Grounding.Path != agent.PathSemanticLayer || !strings.Contains(a.Reading, "revenue") {
			t.Errorf("got %+v", a)
		}
		s.called("grounding explainer")
	}
}

func TestAQueryThatDoesNotCompileGoesOnAsHybrid(t *testing.T) {
	for _, flat := range []agent.MetricQuery{
		{Metrics: []string{"secret"}},
		{Metrics: []string{"revenue"}, GroupBy: []agent.Dimension{{Column: "orders.planet"}}},
		{Metrics: []string{"revenue"}, Filters: []agent.Filter{{Column: "orders.amount", Operator: "gt", Values: []string{"1 OR true"}}}},
	} {
		s := withRevenue(t, flat)
		if a := s.answers(question("revenue"), "135", codeMetricsBypassed); a.Grounding.Path != agent.PathHybrid || len(a.Candidates) != 1 {
			t.Errorf("got %+v", a)
		}
		if prompt := s.lastPrompt("generation"); !strings.Contains(prompt, "revenue = sum(orders.amount)") || strings.Contains(prompt, "secret") {
			t.Errorf("the prompt is %s", prompt)
		}
	}
}
