package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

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
	if q.unsettled() {
		return q.askBack(ctx)
	}
	agreeing := q.agreeing(w)
	if len(q.entries) > 1 && !q.DryRun {
		a.Confidence = float64(len(agreeing)) / float64(len(q.entries))
	}
	if q.lowAgreement() {
		q.warn(codeLowAgreement, "only %d of %d candidate queries gave this result; check its SQL", len(agreeing), len(q.entries))
	}
	planned := find(agreeing, (*entry).planned)
	switch {
	case w.planned():
		q.adopt(*q.planned)
		q.warn(codePlannerAnswered, "the planner's query was taken, since the model wrote none that did better")
	case planned != nil:
		q.describe(w)
		same := q.rivalOf(planned)
		q.plan, a.Assumptions = q.planned.Plan, append(a.Assumptions, same.Assumptions...)
		q.pass(same.Warnings...)
	default:
		q.describe(w)
		a.Assumptions = append(a.Assumptions, w.assumptions...)
	}
	if a.SQL = w.SQL; w.result != nil {
		q.settle(w.SQL, w.Checked.Tables, *w.result)
	} else if err := q.run(ctx, w.SQL); err != nil {
		return err
	}
	if planned == nil { // the planner has said so itself
		q.pass(explain.PartialPeriods(a.SQL, a.Result, q.catalog)...)
	}
	return q.offerEntries(ctx, q.others())
}

// describe gives the reading of a model's query, its mends and the doubts that remain.
func (q *inquiry) describe(w *entry) {
	a := q.answer
	a.Reading = cmp.Or(w.reading, explain.Reading(w.SQL, q.catalog), w.reasoning, "a query of "+strings.Join(w.Checked.Tables, " and "))
	if q.groundedByCode {
		a.Grounding = q.groundingOf(w)
	}
	for _, r := range w.Repairs {
		a.Repairs = append(a.Repairs, r)
		q.Events.Emit(event.Repaired{Repair: r})
		q.warn(codeMended, "mended the model's SQL: %s", r.Reason)
	}
	q.pass(w.warnings()...)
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
