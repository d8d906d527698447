package ask

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/ask/repair"
	"flyquery/pkg/internal/audit"
	"flyquery/pkg/internal/privacy"
	"flyquery/pkg/internal/text"
)

// rank lets the critic choose among tied results. A choice that is none of them changes nothing.
func (q *inquiry) rank(ctx context.Context, leaders []*entry) error {
	q.start("rank")
	choice, err := q.criticise(ctx, true, leaders)
	if err != nil {
		return q.without(ctx, "the critic's ranking", err)
	}
	if err := q.try(ctx, choice); err != nil || choice.err != nil {
		return err
	}
	if chosen := find(leaders, func(e *entry) bool { return e.ballotDigest() == choice.ballotDigest() }); chosen != nil {
		q.winner = chosen
	}
	return nil
}

// repair has the critic rewrite a query, when none runs or the winner is in doubt. It stops when the SQL repeats.
func (q *inquiry) repair(ctx context.Context) error {
	attempts := []*entry{q.winner}
	if q.winner == nil {
		attempts = slices.CompactFunc(slices.Clone(q.entries), func(a, b *entry) bool { return a.SQL == b.SQL })
		attempts = attempts[:min(len(attempts), max(q.settings.GenerationCandidates, 1))]
	}
	retries := q.settings.MaxRefineRetries
	if q.resample { // a small model has had its tries, and more than one query confuses it
		retries, attempts = min(retries, 1), attempts[:1]
	}
	audited := false // the audit's findings go to the critic only once, since the question may ask for exactly what the audit flags
	for range retries {
		if q.winner != nil && (len(q.winner.Doubts) == 0 || audited && q.winner.onlyAudited()) || q.modelDown {
			return nil
		}
		audited = audited || q.winner != nil && slices.ContainsFunc(q.winner.findings, audit.Mendable)
		q.start("repair")
		e, err := q.criticise(ctx, false, attempts)
		if err != nil {
			q.failure = err
			return q.without(ctx, "the critic's repair", err)
		}
		if find(slices.Concat(attempts, q.entries), func(o *entry) bool { return sameSQL(o.written, e.written) || sameSQL(o.SQL, e.written) }) != nil {
			return nil
		}
		if err := q.try(ctx, e); err != nil {
			return err
		}
		q.judge(attempts[0], e)
		attempts = append(attempts, e)
	}
	return nil
}

// judge accepts a repair only if it runs and removes a doubt. Otherwise the earlier result stands.
func (q *inquiry) judge(before, after *entry) {
	repair := catalog.Repair{By: "critic", Before: before.SQL, After: after.written, Reason: after.reasoning}
	switch w := q.winner; {
	case after.err != nil:
		repair.Error, q.lastFault = after.err.Error(), after
	case w == nil || len(after.Doubts) < len(w.Doubts) && (len(w.absent()) == 0 || q.corrects(after, w)):
		q.winner, q.repaired, q.compiledJoins = after, true, nil
		if q.answer.Grounding.Path == agent.PathSemanticLayer {
			q.answer.Grounding.Path = agent.PathHybrid
		}
	default:
		repair.Error = "it is no sounder than the query that it was to replace"
	}
	q.answer.Repairs = append(q.answer.Repairs, repair)
	q.Events.Emit(event.Repaired{Repair: repair})
}

func sameSQL(a, b string) bool {
	return slices.Equal(strings.Fields(strings.TrimRight(a, "; \n")), strings.Fields(strings.TrimRight(b, "; \n")))
}

func (q *inquiry) criticise(ctx context.Context, ranking bool, entries []*entry) (*entry, error) {
	var attempts []agent.Attempt
	hidden := false
	for _, e := range entries {
		a := agent.Attempt{SQL: q.policy.SQL(e.SQL), Rows: e.rows, Faults: q.faults(ctx, e)}
		if !q.lean { // a small model copies what it sees into its filters
			a.Reasoning, a.Sample = q.intent(e), q.sampleRows(ctx, e)
		}
		attempts, hidden = append(attempts, a), hidden || strings.Contains(a.SQL, "<hidden")
	}
	var reply agent.Written
	err := q.fitting(func() (err error) {
		in := agent.CriticInput{Question: q.question(), Scope: q.scope, Ranking: ranking, Attempts: attempts}
		in.Hidden = in.Hidden || hidden
		reply, err = briefly(ctx, q.turn, agent.Critic, in, 0)
		return err
	})
	return &entry{by: catalog.ByModel, written: q.policy.Restore(reply.SQL), reasoning: reply.Reasoning}, err
}

// intent tells the critic what a query's writer meant by it. A reading made by code may quote
// stored values in a form that cannot be hidden, so it is sent only if the result may be.
func (q *inquiry) intent(e *entry) string {
	switch {
	case e.reasoning != "" || !q.policy.ShowsResult(e.SQL):
		return q.policy.Text(e.reasoning)
	case e.planned():
		return q.policy.Text(q.planned.Reading)
	default:
		return q.policy.Text(e.reading)
	}
}

// sampleRows shows the start of a query's result, if the model may see it.
func (q *inquiry) sampleRows(ctx context.Context, e *entry) string {
	const most = 5
	if e.err != nil || e.rows == 0 || q.settings.ExplainerRows == 0 || !q.policy.ShowsResult(e.SQL) {
		return ""
	}
	if q.fetchPreview(ctx, e); e.preview == nil {
		return ""
	}
	return privacy.Rows(*e.preview, min(most, q.settings.ExplainerRows))
}

// faults words what is wrong with a query, as the privacy policy lets a model see it.
func (q *inquiry) faults(ctx context.Context, e *entry) []string {
	q.policy.SQL(e.SQL) // so that Text knows which literals to hide
	if e.err != nil {
		return []string{q.policy.Error(e.SQL, e.err)}
	}
	var faults []string
	for _, d := range e.Doubts {
		faults = append(faults, q.policy.Text(d.Message)+q.nearValues(ctx, d))
	}
	return faults
}

// nearValues says what the column does hold, and where else the missing value is stored.
func (q *inquiry) nearValues(ctx context.Context, d repair.Doubt) string {
	_, column, err := q.catalog.FindColumn(d.Column)
	if err != nil {
		return ""
	}
	var near string
	if held := q.policy.Values(*column); held != "" {
		near = "; its values are " + held
	}
	const most = 5
	matches, _ := q.space.Values(q.catalog.Tables).Containing(ctx, text.Fold(d.Literal), most) // they are only a help
	for _, m := range matches {
		if _, c, err := q.catalog.FindColumn(m.Table + "." + m.Column); err == nil && q.policy.Shows(*c) && q.policy.Shows(*column) {
			near += fmt.Sprintf("; %s.%s holds %s", m.Table, m.Column, privacy.Quote(m.Value))
		}
	}
	return near
}
