package ask

import (
	"context"
	"errors"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/ask/fit"
	"flyquery/pkg/internal/ask/retrieve"
	"flyquery/pkg/internal/llm"
)

// inquiry is a turn that a model answers.
type inquiry struct {
	*turn
	planned   *planning // the planner's own answer, if it has one and may give it
	shown     *retrieve.Context
	scope     agent.Scope
	toExplain *agent.Change // set when grounding takes the question for a why
	entries   []*entry      // the candidates, in the order of their arrival
	// groundedByCode says that no model was asked for the tables, so the winner's SQL tells them best.
	groundedByCode bool
	resample       bool // some of them were asked for because the first were in doubt
	winner         *entry

	repaired  bool   // the winner is the critic's
	lastFault *entry // the critic's last repair that did not run
	failure   error  // of a call to the critic
}

func (t *turn) byModel(ctx context.Context) error {
	q := &inquiry{turn: t}
	q.consultPlanner(ctx)
	if q.planned != nil && q.planned.About != nil {
		return t.answerWith(ctx, *q.planned)
	}
	t.answer.AnsweredBy, t.lean = catalog.ByModel, t.isLean(ctx)
	err := inOrder(ctx, q.retrieve, q.ground)
	if err == nil && q.toExplain != nil {
		return t.byChange(ctx, *q.toExplain)
	} else if err == nil {
		err = inOrder(ctx, q.generate, q.vote, q.repair, q.conclude)
	}
	if (errors.Is(err, llm.ErrDown) || errors.Is(err, llm.ErrBadReply)) && t.settings.Answerer == "auto" {
		return q.fallBack(ctx, err)
	}
	return err
}

// consultPlanner gets the planner's vote, if it has one. Why it has none matters only if the model fails too.
func (q *inquiry) consultPlanner(ctx context.Context) {
	if q.settings.Answerer != "auto" {
		return
	}
	if p, err := q.planQuestion(ctx); err == nil {
		q.planned = &p
	}
}

// fallBack lets the planner answer for a model that cannot be reached, or whose replies are unusable.
func (q *inquiry) fallBack(ctx context.Context, down error) error {
	q.modelDown = true
	if q.planned == nil {
		_ = q.byPlanner(ctx) // it declines again, this time with its reasons and suggestions in the answer
		return down
	}
	q.answer.Clarification = []string{}
	q.warn(failureCode(down), "the planner answered, since the model did not: %v", down)
	return q.answerWith(ctx, *q.planned)
}

// without warns that an optional call to the model failed. The answer goes on, unless the user has cancelled it.
func (t *turn) without(ctx context.Context, what string, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	code := failureCode(err)
	t.modelDown = t.modelDown || code == CodeModelUnavailable
	t.warn(code, "went on without %s: %v", what, err)
	return nil
}

func failureCode(err error) string {
	if errors.Is(err, llm.ErrBadReply) || errors.Is(err, llm.ErrPromptTooLong) {
		return codeBadReply
	}
	return CodeModelUnavailable
}

func (q *inquiry) retrieve(ctx context.Context) (err error) {
	q.start("retrieve")
	request := retrieve.Request{
		Catalog: q.catalog, Index: q.space.Values(q.catalog.Tables), Policy: q.policy, Settings: q.settings,
		Question: q.typed(), Keep: q.thread.tables(q.catalog), Embed: q.job.Embedder(),
	}
	if q.shown, err = retrieve.Retrieve(ctx, request); err == nil {
		q.pass(q.shown.Warnings...)
	}
	return err
}

// question is what the agents are told, as the privacy policy lets them see it.
func (q *inquiry) question() agent.Question {
	in := agent.Question{
		Dialect: string(q.engine.Dialect()), Today: q.today(), Schema: q.shown.Schema(), Notes: q.shown.Notes(),
		Earlier: q.thread.Questions, EarlierSQL: q.policy.SQL(q.thread.SQL), Hint: q.Hint, Text: q.Question,
		HasMetrics: len(q.shown.Metrics) > 0, HasTerms: len(q.shown.Terms) > 0, HasExamples: len(q.shown.Examples) > 0, Lean: q.lean,
		MayBeWhy: q.mayBeWhy(),
	}
	if q.lean {
		in.Schema = q.shown.Brief()
	}
	if q.lean && !fit.RelativeTime.In(q.typed()) { // a small model filters on any date that it is told
		in.Today = ""
	}
	in.Hidden = strings.Contains(in.EarlierSQL+in.Notes+in.Schema, "<hidden")
	return in
}

// fitting repeats a call with less of the schema, for as long as that overflows the model's window.
func (q *inquiry) fitting(call func() error) error {
	for {
		err := call()
		if !errors.Is(err, llm.ErrPromptTooLong) {
			return err
		}
		narrower, ok := q.shown.Narrow()
		if !ok {
			return err
		}
		q.shown = narrower
		q.warn(codeSchemaCut, "the schema overflowed the model's window, so it saw only the likeliest tables")
	}
}
