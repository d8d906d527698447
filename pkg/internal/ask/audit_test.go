package ask

import (
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/query"
)

func TestTheCriticHearsTheAuditOnce(t *testing.T) {
	summing := func(repairs ...any) *shop {
		s := withModel(t, total)
		s.curate(func(cat *catalog.Catalog) {
			cat.Table("orders").Column("amount").Meaning.Adds = catalog.Fact[catalog.Additivity]{Value: catalog.Additivity{Rule: catalog.AddsNever}, Basis: catalog.Stated}
		})
		s.model.Reply("critic", repairs...)
		return s
	}
	s := summing(agent.Written{SQL: "SELECT count(amount) > 0 FROM orders"})
	if a := s.answers(question("amount"), "true"); warns(a, query.CodeNotAdditive) || !strings.Contains(s.lastPrompt("critic"), "its sum means nothing") {
		t.Errorf("got %+v after\n%s", a, s.lastPrompt("critic"))
	}

	s = summing(agent.Written{SQL: paid}, agent.Written{SQL: broken})
	s.answers(question("amount"), "135", query.CodeNotAdditive)
	s.called("generation critic")
}
