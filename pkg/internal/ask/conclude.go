package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/ask/explain"
	"flyquery/pkg/internal/llm"
)

// conclude makes the winner the answer, and says how it came about.
func (q *inquiry) conclude(ctx context.Context) error {
	a, w := q.answer, q.winner
	a.Candidates = q.candidates()
	if w == nil {
		return q.noWinner()
	}
	agreeing := q.agreeing(w)
	if len(q.entries) > 1 && !q.DryRun {
		a.Confidence = float64(len(agreeing)) / float64(len(q.entries))
		if 2*len(agreeing) <= len(q.entries) && !q.repaired {
			q.warn(codeLowAgreement, "only %d of %d candidate queries gave this result; check its SQL", len(agreeing), len(q.entries))
		}
	}
	if w.by == catalog.ByPlanner {
		q.adopt(*q.planned)
		q.warn(codePlannerAnswered, "the planner's query was taken, since the model wrote none that did better")
	} else {
		q.describe(w)
	}
	if w.by != catalog.ByPlanner && find(agreeing, func(e *entry) bool { return e.by == catalog.ByPlanner }) != nil {
		q.plan = q.planned.Plan
		a.Assumptions = append(a.Assumptions, q.plan.Assumptions...)
		q.pass(q.plan.Warnings...)
	}
	if a.SQL = w.SQL; w.result == nil {
		return q.run(ctx, w.SQL)
	}
	q.settle(w.SQL, w.Checked.Tables, *w.result)
	return nil
}

// describe gives the reading of a model's query, its mends and the doubts that remain.
func (q *inquiry) describe(w *entry) {
	a := q.answer
	a.Reading = cmp.Or(w.reading, explain.Reading(w.SQL, q.catalog), w.reasoning, "a query of "+strings.Join(w.Checked.Tables, " and "))
	for _, r := range w.Repairs {
		a.Repairs = append(a.Repairs, r)
		q.Events.Emit(event.Repaired{Repair: r})
		q.warn(codeMended, "mended the model's SQL: %s", r.Reason)
	}
	for _, d := range w.Doubts {
		q.pass(d.Warning)
	}
}

// noWinner reports the last fault, so that a query which the firewall refused ends as REJECTED.
func (q *inquiry) noWinner() error {
	last := cmp.Or(q.lastFault, q.entries[len(q.entries)-1])
	q.answer.SQL = last.SQL
	err := fmt.Errorf("the model wrote no query that runs; the last one failed: %w", last.err)
	if q.failure != nil && !errors.Is(q.failure, llm.ErrBadReply) {
		return fmt.Errorf("%w; and it could not be repaired: %w", err, q.failure)
	}
	return err
}
