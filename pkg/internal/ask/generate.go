package ask

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/ask/pattern"
	"flyquery/pkg/internal/llm"
)

// generate gathers the candidates, and tries each.
func (q *inquiry) generate(ctx context.Context) error {
	if q.winner != nil {
		return nil
	}
	q.start("generate")
	var reply agent.Generated
	err := q.fitting(func() (err error) {
		reply, err = q.samples(ctx)
		return err
	})
	_, ranOn := errors.AsType[*ranOnError](err)
	if err != nil && !ranOn {
		return err
	}
	q.clarify(reply.MissingInfo...)
	entries := q.entriesOf(reply.Candidates)
	if q.planned != nil && (len(entries) > 0 || ranOn) {
		entries = append(entries, &entry{by: catalog.ByPlanner, written: q.planned.SQL})
	}
	if err := q.enter(ctx, entries...); err != nil {
		return err
	}
	// A small model repeats its mistakes, so several wrong samples would outvote the planner.
	if q.lean && q.planned == nil && (len(entries) > 0 || ranOn) {
		if err := q.sampleFurther(ctx); err != nil {
			return err
		}
	}
	switch {
	case len(q.entries) > 0:
		return nil
	case ranOn:
		return err
	case q.planned != nil:
		return q.enter(ctx, &entry{by: catalog.ByPlanner, written: q.planned.SQL})
	default:
		q.clarify(q.scope.Unclear...)
		return q.decline("The model found no way to answer this from the tables.")
	}
}

// samples makes independent requests at once. It fails only when all of them do.
func (q *inquiry) samples(ctx context.Context) (agent.Generated, error) {
	n := max(q.settings.Samples, 1)
	replies, errs := make([]agent.Generated, n), make([]error, n)
	in := q.generationInput()
	var requests sync.WaitGroup
	for i := range n {
		requests.Go(func() { replies[i], errs[i] = q.sample(ctx, in, i) })
	}
	requests.Wait()
	all := agent.Generated{MissingInfo: replies[0].MissingInfo} // the others would say the same in other words
	for _, reply := range replies {
		all.Candidates = append(all.Candidates, reply.Candidates...)
	}
	switch failure := cmp.Or(errs...); {
	case failure == nil:
		return all, nil
	case !slices.Contains(errs, nil):
		return all, failure
	default:
		return all, q.without(ctx, "some of the samples", failure)
	}
}

// sample makes the nth request. The first takes the model's likeliest reply.
func (q *inquiry) sample(ctx context.Context, in agent.GenerationInput, n int) (agent.Generated, error) {
	var temperature float64
	if n > 0 {
		temperature = q.settings.SampleTemperature
	}
	if n%4 > 1 { // an example can mislead, so half of the tries go without; each second one finds its prompt cached
		in.Patterns = nil
	}
	var reply agent.Generated
	var err error
	if q.lean {
		var brief agent.BrieflyGenerated
		brief, err = briefly(ctx, q.turn, agent.BriefGeneration, in, temperature)
		reply = brief.Generated()
	} else {
		reply, err = agent.Generation.Sample(ctx, q.job, in, temperature)
	}
	if cut, ok := errors.AsType[*llm.CutError](err); ok {
		if reply = agent.Salvage(cut.Text); len(reply.Candidates) > 0 {
			err = nil
		}
	}
	reply.Candidates = reply.Candidates[:min(len(reply.Candidates), max(q.settings.GenerationCandidates, 1))]
	return reply, err
}

func (q *inquiry) generationInput() agent.GenerationInput {
	in := agent.GenerationInput{Question: q.question(), Scope: q.scope, Candidates: q.settings.GenerationCandidates}
	if q.lean {
		in.Candidates = 1
	}
	if q.lean && q.thread.SQL == "" && len(q.shown.Examples) == 0 { // an earlier query or an approved example is a better guide than a made-up one
		in.Patterns = pattern.For(q.Question, q.engine.Dialect(), q.likeliest(), q.shown.Relations)
	}
	return in
}

// likeliest lists the tables shown, starting with the one that accounts for most of the question.
func (q *inquiry) likeliest() []catalog.Table {
	tables := slices.Clone(q.shown.Tables)
	if linked, _ := q.shown.Linked(); len(linked) > 0 {
		first := slices.IndexFunc(tables, func(t catalog.Table) bool { return t.Name == linked[0] })
		tables[0], tables[first] = tables[first], tables[0]
	}
	return tables
}

func (q *inquiry) entriesOf(written []agent.Written) []*entry {
	var entries []*entry
	for _, w := range written {
		if strings.TrimSpace(w.SQL) != "" {
			entries = append(entries, &entry{by: catalog.ByModel, written: q.policy.Restore(w.SQL), reasoning: w.Reasoning, assumptions: w.Assumptions})
		}
	}
	return entries
}

// sampleFurther asks for one query after another, for as long as code finds fault
// with the best so far. A small model does better by trying again than by criticising its first try.
func (q *inquiry) sampleFurther(ctx context.Context) error {
	for n := max(q.settings.Samples, 1); n < q.settings.LeanSamples && !q.DryRun && !q.convinced(); n++ {
		q.start("generate")
		reply, err := q.sample(ctx, q.generationInput(), n)
		if _, ranOn := errors.AsType[*ranOnError](err); err != nil && !ranOn {
			return q.without(ctx, "further samples", err)
		}
		q.resample = true
		if err := q.enter(ctx, q.entriesOf(reply.Candidates)...); err != nil {
			return err
		}
	}
	return nil
}

// convinced reports whether another sample is unlikely to change the answer.
func (q *inquiry) convinced() bool {
	groups, _ := q.tally()
	if len(groups) == 0 {
		return false
	}
	const insistent = 3
	votes := len(groups[0])
	return groups[0][0].flaws() == 0 || votes >= insistent || votes > 1 && !q.resample
}
