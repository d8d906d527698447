package ask

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/explain"
)

// lowAgreement reports whether no more than half of the candidates gave the winner's result.
// A capable model's query is not in doubt when only the planner differs.
func (q *inquiry) lowAgreement() bool {
	agreeing := q.agreeing(q.winner)
	objects := func(e *entry) bool { return !slices.Contains(agreeing, e) && (q.lean || e.by != catalog.ByPlanner) }
	return !q.DryRun && !q.repaired && 2*len(agreeing) <= len(q.entries) && slices.ContainsFunc(q.entries, objects)
}

// unsettled reports whether a small model's queries leave the user to choose: they disagree, and code
// finds fault with the best or none with another. The planner's agreement settles it.
func (q *inquiry) unsettled() bool {
	w := q.winner
	return q.lean && q.lowAgreement() && find(q.agreeing(w), (*entry).planned) == nil && (w.flaws() > 0 || len(q.others()) > 0)
}

// others lists a query for each other result, best first, but for those that are empty or less sound than the winner.
func (q *inquiry) others() []*entry {
	w := q.winner
	groups, _ := q.tally()
	var others []*entry
	for _, group := range groups {
		e := group[0]
		lessSound := len(e.Doubts) > len(w.Doubts) || q.lean && e.flaws() > w.flaws()
		if e.digest != nil && e.rows > 0 && q.differs(e) && !lessSound {
			others = append(others, e)
		}
	}
	return others
}

// askBack declines, and offers the queries that a small model could not choose between.
func (q *inquiry) askBack(ctx context.Context) error {
	if err := q.offerEntries(ctx, append([]*entry{q.winner}, q.others()...)); err != nil {
		return err
	}
	return q.decline(fmt.Sprintf("The model is unsure: only %d of its %d queries gave the likeliest result.", len(q.agreeing(q.winner)), len(q.entries)))
}

func (q *inquiry) offerEntries(ctx context.Context, entries []*entry) error {
	for _, e := range q.entries {
		if e.err == nil && e.digest != nil {
			q.digests[e.SQL] = *e.digest
		}
	}
	rivals := make([]rival, len(entries))
	for i, e := range entries {
		rivals[i] = q.rivalOf(e)
	}
	return q.offer(ctx, rivals...)
}

func (q *inquiry) rivalOf(e *entry) rival {
	if p := q.planned; e.planned() {
		return rival{
			By: e.by, Reading: p.Reading, SQL: e.SQL, Grounding: q.groundingOf(e), Plan: &p.State,
			Assumptions: slices.Concat(p.Plan.Assumptions, p.Compiled.Assumptions), Warnings: slices.Concat(p.Plan.Warnings, p.Compiled.Warnings),
		}
	}
	// Choices are told apart by their readings, so the SQL itself is better than none.
	reading := cmp.Or(e.reading, explain.Reading(e.SQL, q.catalog), e.reasoning, strings.Join(strings.Fields(e.SQL), " "))
	return rival{By: e.by, Reading: reading, SQL: e.SQL, Assumptions: e.assumptions, Grounding: q.groundingOf(e), Warnings: e.warnings()}
}
