package ask

import (
	"cmp"
	"context"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/ask/fit"
	"flyquery/pkg/internal/ask/outline"
	"flyquery/pkg/internal/ask/repair"
	"flyquery/pkg/internal/ask/vote"
	"flyquery/pkg/internal/engine"
)

// vote picks a winner, unless no candidate runs. The critic breaks a tie.
func (q *inquiry) vote(ctx context.Context) error {
	if q.winner != nil {
		return nil
	}
	q.start("vote")
	groups, tied := q.tally()
	q.Events.Emit(event.Voted{Candidates: q.candidates()})
	if len(groups) == 0 {
		return nil
	}
	if len(groups) > 1 {
		for _, group := range groups {
			q.fetchPreview(ctx, group[0])
		}
	}
	leaders := make([]*entry, tied)
	for i := range leaders {
		leaders[i] = groups[i][0]
	}
	q.winner = leaders[0]
	if planned := find(leaders, (*entry).planned); planned != nil && q.lean {
		q.winner = planned // it is right more often than a small model, or than its critic
		return nil
	}
	if q.DryRun || q.resample || !slices.ContainsFunc(leaders[1:], q.differs) {
		return nil
	}
	return q.rank(ctx, leaders)
}

// fetchPreview reads the start of a query's result. It is only a help, so a failure leaves none.
func (q *inquiry) fetchPreview(ctx context.Context, e *entry) {
	const most = 200
	if e.preview = cmp.Or(e.preview, e.result); e.preview != nil || e.err != nil {
		return
	}
	_ = q.inSession(ctx, func(session engine.Session) error {
		result, err := q.rationed(session).Run(ctx, e.SQL, most)
		if err == nil {
			e.preview = &result
		}
		return err
	})
}

// differs reports whether a query gives another answer than the winner, and not just other columns beside it.
func (q *inquiry) differs(e *entry) bool {
	w := q.winner
	return e.ballotDigest() != w.ballotDigest() && (e.preview == nil || w.preview == nil || !vote.Restates(*e.preview, *w.preview))
}

// tally groups the entries that ran by their results, best first.
func (q *inquiry) tally() (groups [][]*entry, tied int) {
	ran := slices.DeleteFunc(slices.Clone(q.entries), func(e *entry) bool { return e.err != nil })
	ballots := make([]vote.Ballot, len(ran))
	for i, e := range ran {
		ballots[i] = vote.Ballot{Digest: e.ballotDigest(), Suspect: q.suspect(e, ran)}
		if q.lean {
			ballots[i].Flaws = e.flaws()
		} else {
			ballots[i].Flaws = len(e.Doubts)
		}
	}
	indexes, tied := vote.Tally(ballots)
	for _, group := range indexes {
		var members []*entry
		for _, i := range group {
			members = append(members, ran[i])
		}
		// The planner's query represents a group only if no model's query is in it.
		if len(members) > 1 && members[0].by == catalog.ByPlanner {
			members[0], members[1] = members[1], members[0]
		}
		groups = append(groups, members)
	}
	return groups, tied
}

func (e *entry) ballotDigest() engine.Digest {
	if e.digest != nil {
		return *e.digest
	}
	return engine.Digest{Rows: e.rows, Hash: e.SQL}
}

// suspect is a query that filters on a value that the data lacks, where another
// filters on one that it holds. After further samples, it is any that fits worse than another.
func (q *inquiry) suspect(e *entry, ran []*entry) bool {
	return slices.ContainsFunc(ran, func(other *entry) bool {
		return q.corrects(other, e) || q.resample && other.flaws() < e.flaws() && (len(e.absent()) == 0 || !q.named(e))
	})
}

// corrects reports whether one query lacks fewer values than another, and not by
// dropping a filter: a question about a value that is not there has no rows for its answer.
func (q *inquiry) corrects(better, worse *entry) bool {
	return len(better.absent()) < len(worse.absent()) &&
		(better.by == catalog.ByPlanner || !q.named(worse) || q.filterCount(better) >= q.filterCount(worse))
}

func (q *inquiry) filterCount(e *entry) int {
	o := outline.Of(e.SQL, q.catalog)
	columns := map[string]bool{}
	for _, c := range o.Comparisons() {
		if _, joined := o.RefIn(c.Other); !joined {
			columns[c.Column.Name] = true
		}
	}
	return len(columns)
}

// named reports whether the user's own words hold a value that the query finds missing.
func (q *inquiry) named(e *entry) bool {
	return slices.ContainsFunc(e.absent(), func(d repair.Doubt) bool { return fit.Mentions(q.typed(), d.Literal) })
}

func (q *inquiry) agreeing(e *entry) []*entry {
	return slices.DeleteFunc(slices.Clone(q.entries), func(o *entry) bool {
		return o.err != nil || e.err != nil || o.ballotDigest() != e.ballotDigest()
	})
}

func (q *inquiry) candidates() []catalog.Candidate {
	candidates := make([]catalog.Candidate, len(q.entries))
	for i, e := range q.entries {
		candidates[i] = catalog.Candidate{SQL: e.SQL, By: e.by, Votes: len(q.agreeing(e))}
		if e.err != nil {
			candidates[i].Error = e.err.Error()
		}
	}
	return candidates
}
