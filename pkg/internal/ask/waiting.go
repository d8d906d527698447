package ask

import (
	"context"
	"fmt"
	"slices"

	"flyquery/pkg/catalog"
)

// findWaitingJoins lists the unapproved joins with which the planner could answer a declined question. It reads no data.
func (t *turn) findWaitingJoins(ctx context.Context) {
	waiting := slices.DeleteFunc(t.catalog.PendingRelations(), func(r catalog.Relation) bool { return r.Usable })
	if len(waiting) == 0 || len(t.answer.Choices) > 0 {
		return
	}
	approved := *t.catalog
	approved.Relations = slices.Clone(approved.Relations)
	for i, r := range approved.Relations {
		approved.Relations[i].Usable = r.Usable || slices.Contains(waiting, r)
	}
	trial := t.begin(Request{Question: t.Question, Hint: t.Hint, DryRun: true, Guess: true})
	trial.current, trial.catalog, trial.engine, trial.thread = &approved, &approved, t.engine, t.thread
	if trial.choose(ctx, trial.byPlanner(ctx)) != nil {
		return
	}
	var reasons []string
	for _, r := range trial.relationsIn(trial.answer.SQL) {
		if slices.ContainsFunc(waiting, func(w catalog.Relation) bool { return w.ID == r.ID }) {
			t.answer.PendingJoins = append(t.answer.PendingJoins, r.ID)
			reasons = append(reasons, fmt.Sprintf("This needs the join %s, which waits for approval: `flyquery relations approve %d`.", r, r.ID))
		}
	}
	if len(reasons) > 0 {
		t.answer.Clarification, t.answer.Suggestions = reasons, []string{}
	}
}
