package ask

import (
	"errors"
	"sync"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/llm"
	"flyquery/pkg/internal/workspace/workspacetest"
	"flyquery/pkg/settings"
)

func TestThePlannerAnswersAndFollowsUp(t *testing.T) {
	s := newShop(t)
	first := s.answers(question("total amount"), "135")
	if first.AnsweredBy != catalog.ByPlanner || first.Reading == "" || first.FollowUp {
		t.Errorf("got %+v", first)
	}
	workspacetest.Load(t, s.space, moreOrders)
	if a := s.answers(Request{Question: "only paid", Continue: true}, "105", codeOldSnapshot); !a.FollowUp {
		t.Errorf("got %+v", a)
	}
	s.answers(Request{Question: "only South", After: first}, "5", codeOldSnapshot, codeUnapprovedJoin)
	s.answers(Request{Question: "how many orders are there", After: first}, "4")
}

func TestThePlannerFollowsUpOnlySQLThatItUnderstands(t *testing.T) {
	s := withExample(t, catalog.Example{Question: "total amount", SQL: total})
	s.answers(question("total amount"), "135")
	s.answers(Request{Question: "only paid", Continue: true}, "105")

	s = withExample(t, catalog.Example{Question: "total amount", SQL: total + " WHERE id > 10"})
	s.answers(question("total amount"), "35")
	if a, err := s.try(Request{Question: "only paid", Continue: true}); err != nil || a.Status != catalog.StatusDeclined {
		t.Errorf("got %+v, %v", a, err)
	}
}

func TestThePlannerVotesOnlyUnderAuto(t *testing.T) {
	s := withModel(t, paid, total+" WHERE true")
	s.settings.Answerer = "auto"
	if a := s.answers(question("total amount"), "135"); a.AnsweredBy != catalog.ByModel || len(a.Candidates) != 3 || a.Candidates[2].By != catalog.ByPlanner {
		t.Errorf("got %+v", a)
	}
	s.model.Reply("generation", generated(broken))
	if a := s.answers(question("total amount"), "135", codePlannerAnswered); a.AnsweredBy != catalog.ByPlanner {
		t.Errorf("got %+v", a)
	}
	s.settings.Answerer = "model"
	if _, err := s.try(question("total amount")); err == nil {
		t.Error("the planner answered under --answerer model")
	}
}

func TestThePlannerAnswersWhenTheEndpointIsDown(t *testing.T) {
	s := withModel(t)
	s.model.Close()
	if _, err := s.try(question("total amount")); !errors.Is(err, llm.ErrDown) {
		t.Errorf("under --answerer model: %v", err)
	}
	s.settings.Answerer = "auto"
	if a := s.answers(question("total amount"), "135", CodeModelUnavailable); a.AnsweredBy != catalog.ByPlanner || len(a.Warnings) != 1 {
		t.Errorf("got %+v", a)
	}
	if a, err := s.try(question("what is our zorp")); !errors.Is(err, llm.ErrDown) || a.Status != catalog.StatusFailed || len(a.Clarification) == 0 {
		t.Errorf("got %+v, %v", a, err)
	}
}

func TestOneFlowServesManyQuestionsAndSeesNewData(t *testing.T) {
	s := newShop(t)
	flow := New(s.space, s.settings)
	for _, want := range []string{"135", "1135"} {
		var askers sync.WaitGroup
		for range 4 {
			askers.Go(func() {
				if a, err := flow.Ask(t.Context(), question("total amount")); err != nil || rowsOf(a) != want {
					t.Errorf("got %q, %v; want %s", rowsOf(a), err, want)
				}
			})
		}
		askers.Wait()
		workspacetest.Load(t, s.space, moreOrders)
	}
}

// BenchmarkAsk sets a whole question beside running its SQL alone.
func BenchmarkAsk(b *testing.B) {
	flow := New(workspacetest.New(b, customers, orders), settings.Default())
	req := Request{Question: "total amount by status", Unrecorded: true}
	t := flow.begin(req)
	if err := inOrder(b.Context(), t.recall, t.propose); err != nil {
		b.Fatal(err)
	}
	b.Run("sql", func(b *testing.B) {
		for b.Loop() {
			if err := t.run(b.Context(), t.answer.SQL); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("question", func(b *testing.B) {
		for b.Loop() {
			if _, err := flow.Ask(b.Context(), req); err != nil {
				b.Fatal(err)
			}
		}
	})
}
