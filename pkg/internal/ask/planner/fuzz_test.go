package planner_test

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"flyquery/pkg/internal/ask/planner"
)

// try asks anything at all: it must be declined, or give SQL that runs.
func (n nursery) try(t *testing.T, r planner.Request) *planner.Plan {
	t.Helper()
	defer func() {
		if failure := recover(); failure != nil {
			t.Logf("asked %q after %+v", r.Question, r.Previous)
			panic(failure)
		}
	}()
	plan, err := n.Plan(t.Context(), r)
	_, declined := errors.AsType[*planner.Declined](err)
	_, long := errors.AsType[*planner.TooLongError](err)
	if declined || long {
		return nil
	}
	check(t, err)
	n.rows(t, plan)
	return plan
}

func questions(t testing.TB) []string {
	t.Helper()
	var all []string
	byKind := examples(t)
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		for _, e := range byKind[kind] {
			all = append(all, strings.TrimPrefix(e.question, "? "))
		}
	}
	return all
}

func FuzzPlan(f *testing.F) {
	n := openNursery(f)
	for _, question := range append(questions(f), "", "'", `"" 's`, "\xff$-.5%", "1e999 0000-00-00", "top 0 of of", "订单 by 月") {
		f.Add(question, "top 3", "")
	}
	f.Add("how many giant plants", "and trees?", "giant = height_cm > 1")
	f.Fuzz(func(t *testing.T, question, followUp, hint string) {
		if plan := n.try(t, planner.Request{Question: question, Hint: hint}); plan != nil {
			n.try(t, planner.Request{Question: followUp, Previous: &plan.State})
		}
	})
}

// Pieces of good questions, spliced at random, reach rules in combinations that no one would write down.
func TestSplicedQuestions(t *testing.T) {
	n, all := openNursery(t), questions(t)
	random := rand.New(rand.NewPCG(5, 6))
	piece := func() []string {
		words := strings.Fields(all[random.IntN(len(all))])
		start := random.IntN(len(words))
		return words[start : start+1+random.IntN(len(words)-start)]
	}
	var previous *planner.State
	answered := 0
	for range 300 {
		question := strings.Join(slices.Concat(piece(), piece()), " ")
		if plan := n.try(t, planner.Request{Question: question, Previous: previous}); plan != nil && plan.About == nil {
			answered, previous = answered+1, &plan.State
		}
		if random.IntN(3) == 0 {
			previous = nil
		}
	}
	if answered < 30 {
		t.Errorf("only %d were answered, too few to show anything", answered)
	}
}
