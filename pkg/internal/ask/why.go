package ask

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/ask/layout"
	"flyquery/pkg/internal/ask/pin"
	"flyquery/pkg/internal/ask/planner"
	"flyquery/pkg/internal/ask/why"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/query"
)

// answeredWhy is what a why hands on to its follow-up, and to a report. It is stored, so a field may be added but never renamed.
type answeredWhy struct {
	Spec why.Spec `json:"spec"`
	// Found is the period that the data gave, where the question named none.
	Found why.Period `json:"found,omitzero"`
}

// readWhy reports whether the question is a why, or amends the why before it.
func (t *turn) readWhy() (why.Question, bool) {
	values, _ := t.placeholders(time.Now(), nil) // admit has checked the settings
	asked, ok := why.Read(t.Question, values.Calendar)
	if !ok && t.thread.Why != nil {
		asked = why.Amend(t.Question, values.Calendar)
		ok = asked.Follows
	}
	return asked, ok
}

// mayBeWhy reports whether grounding is to judge if the question is a why.
func (t *turn) mayBeWhy() bool {
	_, read := t.readWhy()
	return read || why.Suspected(t.Question)
}

// byWhy answers a why whose figure the planner can read, or the answer before gives. It leaves any other to a model, if there is one.
func (t *turn) byWhy(ctx context.Context) (found bool, err error) {
	asked, ok := t.readWhy()
	if !ok || t.settings.Answerer == "model" {
		return false, nil
	}
	t.start("plan")
	t.answer.AnsweredBy = catalog.ByPlanner
	if asked.Follows && t.thread.SQL == "" {
		return true, t.decline("Name the figure whose change is to be explained, as in: why did revenue drop in July. Or ask for a trend first, and follow it up.")
	}
	if asked.Figure == "" {
		spec, err := t.earlierSpec(ctx)
		if err != nil && t.job != nil {
			return false, nil
		} else if err != nil {
			return true, t.declineWhy(err)
		}
		t.answer.Grounding = t.earlier.Grounding
		t.answer.Assumptions = append(t.answer.Assumptions, asked.Assumptions...)
		return true, t.explainChange(ctx, spec.Amended(asked.Comparison))
	}
	plan, doubted, err := t.planFigure(ctx, asked)
	switch {
	case plan != nil:
		return true, t.explainPlan(ctx, asked, plan)
	case err != nil || t.job != nil:
		return err != nil, err
	}
	return true, t.askBackOnFigure(ctx, doubted)
}

// planFigure has the planner read the figure as a trend, which gives its date too. With no plan, it returns the wording to ask back about.
func (t *turn) planFigure(ctx context.Context, asked why.Question) (plan *planner.Plan, doubted string, err error) {
	wordings := []string{"what about " + asked.Figure, asked.Figure}
	if !asked.Follows {
		wordings = []string{asked.Figure + " by month", asked.Figure + " by year"}
	}
	const counted = "number of "
	for i := 0; i < len(wordings); i++ {
		err = t.reworded(wordings[i], func() error {
			p, err := t.planQuestion(ctx)
			plan = p.Plan
			return err
		})
		_, declined := errors.AsType[*planner.Declined](err)
		switch {
		case err != nil && !declined:
			return nil, "", err
		case err == nil && plan.About == nil && (plan.Query.Aggregated() || plan.Query.Over != nil):
			return plan, "", nil
		case err == nil && !strings.HasPrefix(wordings[i], counted): // it would list the rows
			wordings = slices.Insert(wordings, i+1, counted+wordings[i])
		}
	}
	return nil, wordings[0], nil
}

// reworded does some work as if the question had been put in other words.
func (t *turn) reworded(wording string, work func() error) error {
	question := t.Question
	defer func() { t.Question = question }()
	t.Question = wording
	return work()
}

// askBackOnFigure passes on the planner's reasons and choices. A pick among them comes back through explainPlan.
func (t *turn) askBackOnFigure(ctx context.Context, wording string) error {
	err := t.reworded(wording, func() error { return t.byPlanner(ctx) })
	if err == nil {
		*t.answer = *newAnswer(t.answer.Question)
		return t.decline("A why needs a figure that is followed over time, such as a total, a count or an average.")
	}
	if errors.Is(err, errDeclined) {
		t.answer.Clarification = slices.Insert(t.answer.Clarification, 0, fmt.Sprintf("To explain the change, it must first read %q.", wording))
	}
	return err
}

// earlierSpec is the figure of the answer that the question follows up.
func (t *turn) earlierSpec(ctx context.Context) (why.Spec, error) {
	if t.thread.Plan != nil {
		t.plan = &planner.Plan{State: *t.thread.Plan}
	}
	if earlier := t.thread.Why; earlier != nil {
		return earlier.Spec.Amended(why.Comparison{Period: earlier.Found}), nil
	}
	if t.thread.Query != nil {
		return why.Of(*t.thread.Query, t.catalog)
	}
	if q, ok := layout.OfSQL(t.thread.SQL, t.earlier.Columns, t.catalog).Typed(); ok {
		return why.Of(q, t.catalog)
	}
	if n := len(t.thread.Questions); n > 0 {
		if own, err := t.compile(ctx, planner.Request{Question: t.thread.Questions[n-1]}); err == nil && t.sameRows(ctx, own.SQL, t.thread.SQL) {
			return why.Of(own.Query, t.catalog)
		}
	}
	return why.Spec{}, &why.UnanswerableError{Reason: "The figure of that answer cannot be told from its SQL. Name it, as in: why did revenue drop in July"}
}

func (t *turn) explainPlan(ctx context.Context, asked why.Question, plan *planner.Plan) error {
	spec, err := why.Of(plan.Query, t.catalog)
	if err != nil {
		return t.declineWhy(err)
	}
	if earlier := t.thread.Why; earlier != nil && asked.Follows {
		spec.Comparison = earlier.Spec.Amended(why.Comparison{Period: earlier.Found}).Comparison
		spec.Presumed = 0
	}
	a := t.answer
	t.plan, a.Assumptions = plan, slices.Concat(a.Assumptions, plan.Assumptions, asked.Assumptions)
	a.Grounding.Metrics, a.Grounding.Terms = plan.Metrics, plan.Terms
	return t.explainChange(ctx, spec.Amended(asked.Comparison))
}

// byChange answers with the change that grounding chose to have explained.
func (t *turn) byChange(ctx context.Context, c agent.Change) error {
	b := builder{turn: t}
	q := query.Query{Select: query.Outputs(b.dimension(agent.Dimension{Column: c.Date, Grain: "month"}), query.Expr{})}
	if t.metric(c.Figure).Name != "" {
		q.Select[1].Expr = b.metric(c.Figure)
	} else {
		q.Select[1].Expr = b.parse("figure", c.Figure, t.policy.Restore(c.Figure)).Rewrite(func(e query.Expr) query.Expr {
			e.Plain = e.Plain && !e.Op.Aggregate() // unlike a user's metric, it follows the facts
			return e
		})
	}
	for _, f := range c.Filters {
		q.Where = append(q.Where, b.filter(f))
	}
	if b.err != nil {
		return t.decline(fmt.Sprintf("The model did not name a figure whose change can be explained: %v.", b.err))
	}
	spec, err := why.Of(q, t.catalog)
	if err != nil {
		return t.declineWhy(err)
	}
	return t.explainChange(ctx, spec.Amended(why.Comparison{
		Period: why.Period{From: c.From, To: c.To}, Base: why.Period{From: c.BaseFrom, To: c.BaseTo},
		Presumed: map[string]why.Direction{"down": why.Down, "up": why.Up}[c.Presumed],
	}))
}

// explainChange makes a why's finding the answer. Its SQL is the last of the why's queries.
func (t *turn) explainChange(ctx context.Context, spec why.Spec) error {
	t.start("run")
	return t.inSession(ctx, func(session engine.Session) (err error) {
		source := why.Source{Catalog: t.catalog, Dialect: t.engine.Dialect(), Runner: session, Queries: t.settings.MaxQuestionQueries - t.queries}
		var f *why.Finding
		if !t.DryRun {
			f, err = why.Explain(ctx, source, spec)
		} else if f, err = why.Preview(source, spec); err == nil {
			var checked engine.Checked
			checked, err = session.Check(ctx, f.Compiled.SQL)
			f.Result.Columns = checked.Columns
		}
		if err != nil {
			return t.declineWhy(err)
		}
		a := t.answer
		t.why, t.compiledJoins = &answeredWhy{spec, f.Found}, joinsOf(f.Compiled.Relations)
		a.Reading, a.Title, a.Summary, a.ChartHint, a.Plot = f.Reading, f.Title, f.Summary, catalog.ChartWaterfall, f.Waterfall
		a.Grounding.Tables, a.Grounding.Columns, a.Grounding.Joins = f.Compiled.Tables, f.Compiled.Columns, t.compiledJoins
		a.Assumptions, a.Candidates = append(a.Assumptions, f.Assumptions...), []catalog.Candidate{{SQL: f.Compiled.SQL, By: a.AnsweredBy, Votes: 1}}
		t.Events.Emit(event.Proposed{By: a.AnsweredBy, Reading: a.Reading, Candidates: a.Candidates})
		t.pass(f.Warnings...)
		t.settle(f.Compiled.SQL, f.Compiled.Tables, f.Result)
		return nil
	})
}

// declineWhy declines a why that cannot be answered, and passes any other error on.
func (t *turn) declineWhy(err error) error {
	if unanswerable, ok := errors.AsType[*why.UnanswerableError](err); ok {
		return t.decline(unanswerable.Reason)
	}
	return err
}

// pinnedQuery is the content of a pin's Query: a typed query, or a why.
type pinnedQuery struct {
	query.Query
	pinnedWhy
}

type pinnedWhy struct {
	Why *why.Spec `json:"why"`
}

func pinWhy(spec why.Spec, binder *pin.Binder) pinnedWhy {
	spec, _ = spec.Rewrite(func(q query.Query) (query.Query, error) { return binder.Query(q), nil })
	return pinnedWhy{&spec}
}

// rerunWhy fails where a question would be declined, so that a report names it.
func (t *turn) rerunWhy(ctx context.Context, spec why.Spec, fill func(query.Query) (query.Query, error)) (err error) {
	if spec, err = spec.Rewrite(fill); err != nil {
		return err
	}
	if err = t.explainChange(ctx, spec); errors.Is(err, errDeclined) {
		return errors.New(strings.Join(t.answer.Clarification, " "))
	}
	return err
}
