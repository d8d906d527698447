package ask

import (
	"context"
	"slices"
	"testing"

	"flyquery/pkg/catalog"
)

var (
	byCount  = rival{By: catalog.ByPlanner, Reading: "the number of orders", SQL: "SELECT count(*) FROM orders"}
	byAmount = rival{By: catalog.ByPlanner, Reading: "total amount", SQL: "SELECT sum(amount) FROM orders", Assumptions: []string{"open orders count"}}
)

// offers puts a question through the flow with a proposer that asks back, so that no test here depends on what the planner doubts.
func (s *shop) offers(req Request, rivals ...rival) *catalog.Answer {
	s.Helper()
	t := New(s.space, s.settings).begin(req)
	askBack := func(ctx context.Context) error {
		if err := t.offer(ctx, rivals...); err != nil {
			return err
		}
		return t.choose(ctx, t.decline("Which is meant?"))
	}
	a, err := t.finish(s.Context(), inOrder(s.Context(), t.findPick, t.admit, t.recall, askBack))
	if err != nil {
		s.Fatal(err)
	}
	return a
}

func readings(a *catalog.Answer) (all []string) {
	for _, c := range a.Choices {
		all = append(all, c.Reading)
	}
	return all
}

func TestChoicesRunAndDiffer(t *testing.T) {
	t.Parallel()
	a := newShop(t).offers(question("how is business"),
		rival{Reading: "broken", SQL: "SELECT nothing FROM orders"},
		rival{Reading: "refused", SQL: "DROP TABLE orders"},
		byCount,
		rival{Reading: "same result", SQL: "SELECT count(id) AS n FROM orders"},
		byAmount,
		rival{Reading: "largest", SQL: "SELECT max(amount) FROM orders"},
		rival{Reading: "one too many", SQL: "SELECT min(amount) FROM orders"},
	)
	if want := []string{byCount.Reading, byAmount.Reading, "largest"}; a.Status != catalog.StatusDeclined || !slices.Equal(readings(a), want) {
		t.Errorf("%s with %q, want %q", a.Status, readings(a), want)
	}
}

func TestPick(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	if _, err := s.try(Request{Pick: 1}); err == nil {
		t.Error("a pick with no question before it was answered")
	}
	asked := s.offers(question("how is business"), byCount, byAmount)
	if _, err := s.try(Request{Pick: 3}); err == nil {
		t.Error("a third choice of two was answered")
	}
	a := s.answers(Request{Pick: 2, Once: true}, "135")
	if a.Question != asked.Question || a.Reading != byAmount.Reading || !slices.Equal(a.Assumptions, byAmount.Assumptions) || len(a.Choices) > 0 {
		t.Errorf("picked %+v", a)
	}
	s.answers(Request{Pick: 1, Once: true}, "3")
	s.answers(question("how many customers"), "3")
	if _, err := s.try(Request{Pick: 1}); err == nil {
		t.Error("a pick reached past the last question")
	}
	s.answers(Request{Pick: 2, Once: true, After: asked}, "135")
	s.answers(Request{Pick: 2, Once: true, After: &catalog.Answer{ID: asked.ID}}, "135")
	if a := s.offers(Request{Question: "how is trade", Pick: 2, Once: true}, byCount, byAmount); rowsOf(a) != "135" {
		t.Errorf("a question with its pick gave %q", rowsOf(a))
	}
}

func TestGuess(t *testing.T) {
	t.Parallel()
	a := newShop(t).offers(Request{Question: "how is business", Guess: true}, byCount, byAmount)
	if a.Status != catalog.StatusOK || rowsOf(a) != "3" || !warns(a, codeGuessed) || !slices.Equal(readings(a), []string{byAmount.Reading}) {
		t.Errorf("guessed %+v", a)
	}
}

func TestAPickIsRemembered(t *testing.T) {
	t.Parallel()
	taught := byAmount
	taught.Lessons = []catalog.Lesson{{Kind: catalog.LearnSynonym, Subject: "orders.amount", Value: "zorkmids"}}
	for _, c := range []struct {
		name, question string
		picked         rival
		undone         []string // the commands that undo what is remembered
	}{
		{"by its lesson", "total zorkmids", taught, []string{"glossary"}},
		{"as an example, with no lesson", "how is business", byAmount, []string{"examples"}},
		{"both ways, when the lesson is not enough", "quux the zorkmids wibbly", taught, []string{"glossary", "examples"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			s.offers(question(c.question), byCount, c.picked)
			var undone []string
			for _, m := range s.answers(Request{Pick: 2}, "135").Remembered {
				undone = append(undone, m.Undo[0])
			}
			if !slices.Equal(undone, c.undone) {
				t.Errorf("undone by %q, want %q", undone, c.undone)
			}
			s.answers(question(c.question), "135")
		})
	}
}

func TestAPickOutlivesItsDates(t *testing.T) {
	t.Parallel()
	since := func(r rival, day string) rival {
		r.SQL += " WHERE order_date >= DATE '" + day + "'"
		return r
	}
	s, asked := newShop(t), question("how is business this month")
	s.offers(asked, since(byCount, "2024-01-01"), since(byAmount, "2024-01-01"))
	s.answers(Request{Pick: 2}, "135")
	if a := s.offers(asked, since(byCount, "2024-02-01"), since(byAmount, "2024-02-01")); rowsOf(a) != "35" {
		t.Errorf("a month later: %s, %q", a.Status, rowsOf(a))
	}
}

func TestAJoinThatWaitsIsNamed(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.curate(func(c *catalog.Catalog) { c.Relations[0].Kind = catalog.RelationAgentProposed })
	if a, _ := s.try(question("total amount by region")); a.Status != catalog.StatusDeclined || len(a.PendingJoins) != 1 {
		t.Errorf("%s, with the joins %v: %q", a.Status, a.PendingJoins, a.Clarification)
	}
	if a, _ := s.try(question("what is the weather like")); len(a.PendingJoins) != 0 {
		t.Errorf("a join was offered for nothing: %q", a.Clarification)
	}
}

func TestAPickOfAFollowUpIsNoExample(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.answers(question("how many orders"), "3")
	s.offers(Request{Question: "and the rest", Continue: true}, byCount, byAmount)
	if a := s.answers(Request{Pick: 2}, "135", codeNotRemembered); !a.FollowUp || len(a.Remembered) > 0 {
		t.Errorf("picked %+v", a)
	}
}
