package ask

import (
	"context"
	"errors"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/ask/planner"
	"flyquery/pkg/internal/query"
)

// planning is the planner's answer to a question, before it runs.
type planning struct {
	*planner.Plan
	query.Compiled
}

func (t *turn) byPlanner(ctx context.Context) error {
	t.start("plan")
	t.answer.AnsweredBy = catalog.ByPlanner
	p, err := t.planQuestion(ctx)
	if declined, ok := errors.AsType[*planner.Declined](err); ok {
		t.answer.Suggestions = append(t.answer.Suggestions, declined.Suggestions...)
		return t.decline(append(declined.Reasons, t.modelAdvice()...)...)
	} else if err != nil {
		return err
	}
	return t.answerWith(ctx, p)
}

func (t *turn) modelAdvice() []string {
	switch {
	case t.space.IsFiltered(): // a model is asking
		return nil
	case t.Agents == nil:
		return []string{"A model can take on harder questions: " + nameAModel + "."}
	case t.job == nil:
		return []string{"Without --answerer planner, the model would try this question."}
	default:
		return nil
	}
}

// planQuestion fails with a *planner.Declined when the planner has no answer.
func (t *turn) planQuestion(ctx context.Context) (_ planning, err error) {
	request := planner.Request{Question: t.Question, Hint: t.Hint, Previous: t.thread.Plan}
	if request.Previous == nil && t.thread.SQL != "" {
		if request.Previous, err = t.replan(ctx); err != nil {
			return planning{}, err
		}
	}
	return t.compile(ctx, request)
}

func (t *turn) compile(ctx context.Context, request planner.Request) (planning, error) {
	plan, err := t.planOn(ctx, t.catalog, request)
	if err != nil || plan.About != nil {
		return planning{Plan: plan}, err
	}
	compiled, err := query.Compile(plan.Query, t.catalog, t.engine.Dialect())
	return planning{plan, compiled}, err
}

// replan lets the planner follow up SQL that it did not write, if its own reading of the earlier question gives the same rows.
func (t *turn) replan(ctx context.Context) (*planner.State, error) {
	if n := len(t.thread.Questions); n > 0 {
		if own, err := t.compile(ctx, planner.Request{Question: t.thread.Questions[n-1]}); err == nil && t.sameRows(ctx, own.SQL, t.thread.SQL) {
			return &own.State, nil
		}
	}
	const reason = "The planner cannot follow up SQL that it did not write. Ask the whole question afresh."
	return nil, &planner.Declined{Reasons: []string{reason}}
}

func (t *turn) answerWith(ctx context.Context, p planning) error {
	t.adopt(p)
	if p.About != nil {
		t.answer.Result = *p.About
		return nil
	}
	t.answer.Candidates = []catalog.Candidate{{SQL: p.SQL, By: catalog.ByPlanner, Votes: 1}}
	t.Events.Emit(event.Grounded{Grounding: t.answer.Grounding})
	t.Events.Emit(event.Proposed{By: catalog.ByPlanner, Reading: p.Reading, Candidates: t.answer.Candidates})
	t.answer.SQL = p.SQL
	return t.run(ctx, p.SQL)
}

// adopt makes the planner's reading the answer's.
func (t *turn) adopt(p planning) {
	t.plan, t.compiledJoins = p.Plan, joinsOf(p.Relations)
	a := t.answer
	a.AnsweredBy, a.Reading, a.Assumptions = catalog.ByPlanner, p.Reading, slices.Concat(a.Assumptions, p.Plan.Assumptions, p.Compiled.Assumptions)
	a.Grounding = catalog.Grounding{Tables: p.Tables, Columns: p.Columns, Joins: joinsOf(p.Relations), Metrics: p.Metrics, Terms: p.Terms}
	t.pass(slices.Concat(p.Plan.Warnings, p.Compiled.Warnings)...)
}
