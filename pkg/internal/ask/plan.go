package ask

import (
	"context"
	"errors"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/ask/planner"
	"flyquery/pkg/internal/engine"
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
		if err := t.offer(ctx, t.rivalsOf(declined.Choices)...); err != nil {
			return err
		} else if len(t.answer.Choices) > 0 {
			return t.decline(declined.Reasons...)
		}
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
	judge, done := t.judge()
	request.Judge = judge
	plan, err := t.planOn(ctx, t.catalog, request)
	if closing := done(); closing != nil {
		return planning{}, closing
	}
	if err != nil || plan.About != nil {
		return planning{Plan: plan}, err
	}
	compiled, err := query.Compile(plan.Query, t.catalog, t.engine.Dialect())
	return planning{plan, compiled}, err
}

// judge runs the planner's rival readings, within the question's limit of queries. Call done when it has planned.
func (t *turn) judge() (judge planner.Judge, done func() error) {
	var session engine.Session
	judge = func(ctx context.Context, r *planner.Reading) (*planner.Outline, error) {
		compiled, err := query.Compile(r.Query, t.catalog, t.engine.Dialect())
		if err != nil || t.DryRun {
			return nil, nil //nolint:nilerr // it fails again if it is chosen
		}
		if session == nil {
			if session, err = t.engine.Open(ctx, t.catalog.Tables); err != nil {
				return nil, err
			}
		}
		result, err := t.rationed(session).Run(ctx, compiled.SQL, planner.MostJudgedRows)
		if errors.Is(err, errSpent) {
			return nil, nil
		}
		return planner.OutlineOf(result), err
	}
	return judge, func() error {
		if session == nil {
			return nil
		}
		return session.Close()
	}
}

// rivalsOf gives the readings that this engine can run, as choices.
func (t *turn) rivalsOf(plans []*planner.Plan) (rivals []rival) {
	for _, plan := range plans {
		if compiled, err := query.Compile(plan.Query, t.catalog, t.engine.Dialect()); err == nil {
			rivals = append(rivals, planning{plan, compiled}.rival())
		}
	}
	return rivals
}

func (p planning) rival() rival {
	return rival{By: catalog.ByPlanner, Reading: p.Reading, SQL: p.SQL, Confidence: p.Confidence, Lessons: p.Lessons, Plan: &p.State, Query: p.Query,
		Assumptions: slices.Concat(p.Plan.Assumptions, p.Compiled.Assumptions), Warnings: slices.Concat(p.Plan.Warnings, p.Compiled.Warnings),
		Grounding: catalog.Grounding{Tables: p.Tables, Columns: p.Columns, Joins: joinsOf(p.Relations), Metrics: p.Metrics, Terms: p.Terms}}
}

// replan lets the planner follow up SQL that it did not write, if one of its own readings of the earlier question gives the same rows.
func (t *turn) replan(ctx context.Context) (*planner.State, error) {
	var plans []*planner.Plan
	if n := len(t.thread.Questions); n > 0 {
		err := t.withPlanner(t.catalog, func(p *planner.Planner) (err error) {
			plans, err = p.Plans(ctx, planner.Request{Question: t.thread.Questions[n-1]}, mostChoices+1)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	for _, own := range t.rivalsOf(plans) {
		if t.sameRows(ctx, own.SQL, t.thread.SQL) {
			return own.Plan, nil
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
	a, r := t.answer, p.rival()
	a.AnsweredBy, a.Reading, a.Confidence, a.Grounding = r.By, r.Reading, r.Confidence, r.Grounding
	a.Assumptions = slices.Concat(a.Assumptions, r.Assumptions)
	t.pass(r.Warnings...)
}
