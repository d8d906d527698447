package flyquery

import (
	"context"
	"errors"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/ask"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/privacy"
	"flyquery/pkg/internal/workspace"
)

// WarningRowsWithheld is the code of the warning on a View's answer whose rows a model may not see.
// The query of such an answer was checked, and not run.
const WarningRowsWithheld = "rows_withheld"

// View is a workspace as a model may see it: all that it returns, errors included, has passed the
// privacy policy. It changes nothing, not even the history, and calls no model. Each of its errors
// is an *Error, or else its context's. It is safe for concurrent use, until its workspace is closed.
type View struct {
	whole    *Workspace
	filtered *Workspace
}

// View returns the workspace's view for a model, under the settings Share and Display.
func (w *Workspace) View() *View {
	s := w.settings
	if s.Answerer == "model" {
		s.Answerer = "auto"
	}
	return &View{whole: w, filtered: newWorkspace(w.space.Filtered(), s)}
}

// Ask answers a question from the approved examples or with the planner, which here knows no private
// value. A follow-up or a pick needs After, an answer of a View, and a pick is never remembered.
// The answer is nil with an error. Its Thread, which JSON leaves out, is not filtered: keep it from the model.
func (v *View) Ask(ctx context.Context, options AskOptions) (*catalog.Answer, error) {
	if after := options.After; options.Continue || after == nil && options.Pick != 0 || after != nil && after.Thread == nil {
		return nil, &Error{Kind: ErrorInvalid, Message: "there is no earlier answer to follow up or pick from", Remedy: "ask the whole question"}
	}
	req := ask.Request{
		Question: options.Question, Hint: options.Hint, After: options.After, Pick: options.Pick, Once: true, Guess: options.Guess,
		MaxRows: options.MaxRows, DryRun: options.DryRun,
	}
	return v.answer(ctx, req, v.filtered.asking.Ask, options.Question, options.Hint)
}

// SQL runs one SELECT as it would a model's: through the firewall, with slips mended, and audited.
// The warnings tell of each mend and finding. The answer is nil with an error.
func (v *View) SQL(ctx context.Context, options SQLOptions) (*catalog.Answer, error) {
	return v.answer(ctx, ask.Request{MaxRows: options.MaxRows}, func(ctx context.Context, req ask.Request) (*catalog.Answer, error) {
		return v.filtered.asking.SQL(ctx, req, options.SQL)
	}, options.SQL)
}

// MetricQuery asks for published metrics. Each column is written table.column.
type MetricQuery struct {
	Metrics []string
	GroupBy []Dimension
	Filters []Filter
	// Terms name glossary terms whose filters apply too.
	Terms []string
	// OrderBy is a metric, or a column of GroupBy.
	OrderBy    string
	Descending bool
	// Limit is part of the query, as in "the top 5". MaxRows cuts its result.
	Limit, MaxRows int
}

// Dimension is a column to group by.
type Dimension struct {
	Column string
	// Grain is, for a date, day, week, month, quarter or year.
	Grain string
}

// Filter is a condition on a column or a metric.
type Filter struct {
	Column string
	// Operator is in, not_in, lt, le, gt, ge, contains, is_null or not_null.
	Operator string
	Values   []string
}

// Metrics compiles and runs a query of metrics. The answer is nil with an error.
func (v *View) Metrics(ctx context.Context, q MetricQuery) (*catalog.Answer, error) {
	flat := agent.MetricQuery{Metrics: q.Metrics, Terms: q.Terms, OrderBy: q.OrderBy, Descending: q.Descending, Limit: q.Limit}
	for _, d := range q.GroupBy {
		flat.GroupBy = append(flat.GroupBy, agent.Dimension(d))
	}
	var typed []string
	for _, f := range q.Filters {
		flat.Filters, typed = append(flat.Filters, agent.Filter(f)), append(typed, f.Values...)
	}
	return v.answer(ctx, ask.Request{MaxRows: q.MaxRows}, func(ctx context.Context, req ask.Request) (*catalog.Answer, error) {
		return v.filtered.asking.Metrics(ctx, req, flat)
	}, typed...)
}

// answer runs a flow on the filtered workspace, and again as a dry run if that withholds the rows.
// Typed is what the caller wrote, which needs no hiding from it.
func (v *View) answer(ctx context.Context, req ask.Request, flow func(context.Context, ask.Request) (*catalog.Answer, error), typed ...string) (*catalog.Answer, error) {
	c, err := v.whole.Catalog(ctx)
	if err != nil {
		return nil, ErrorOf(err)
	}
	policy := privacy.New(v.whole.settings, c, typed...)
	a, err := flow(ctx, req)
	withheld := errors.Is(err, workspace.ErrWithheld)
	if withheld {
		req.DryRun = true
		a, err = flow(ctx, req)
	}
	if err != nil {
		return nil, shownError(ctx, policy, err)
	}
	shown := policy.Answer(a)
	if withheld && shown.Status.Answered() {
		shown.Result = catalog.Result{}
		shown.Warnings = append(shown.Warnings, catalog.Warning{Code: WarningRowsWithheld, Message: "the query is valid, but was not run: " + v.whyWithheld(c, a)})
	}
	if unseen := v.unseen(c); shown.Status == catalog.StatusDeclined && len(shown.Choices) == 0 && unseen != "" {
		shown.Clarification = append(shown.Clarification, "The words were not looked for among "+unseen+", since a model may not see them.")
	}
	return shown, nil
}

// unseen is empty when a model may see every value.
func (v *View) unseen(c *catalog.Catalog) string {
	switch {
	case v.whole.settings.Share != "values":
		return "the stored values"
	case len(privacy.Personal(c.Tables)) > 0:
		return "the values of personal columns"
	default:
		return ""
	}
}

func (v *View) whyWithheld(c *catalog.Catalog, a *catalog.Answer) string {
	const remedy = "The user can run your own SQL with `flyquery sql`. SQL that flyquery wrote here may lack a condition on private values, " +
		"so for that they put the question to `flyquery ask`"
	switch s := v.whole.settings; {
	case s.Share != "values":
		return "share is set to schema, so a model sees no stored value. " + remedy
	case s.Display == "user":
		return "display is set to user, so a model sees no rows. " + remedy
	}
	read := slices.DeleteFunc(slices.Clone(c.Tables), func(t catalog.Table) bool { _, ok := a.Snapshots[t.Name]; return !ok })
	return "it may read a personal column (" + strings.Join(privacy.Personal(read), ", ") + "), if only through * or a whole row. " +
		"A query that names only other columns runs. " + remedy
}

// shownError is for an error from the filtered workspace. Such an error may quote a definition, but never a private cell.
func shownError(ctx context.Context, policy *privacy.Policy, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	e := *ErrorOf(err)
	if is[*engine.QueryError](err) {
		e.Message = privacy.WithoutExcerpt(e.Message)
	}
	policy.HideDefinitions()
	e.Message, e.Remedy = policy.Text(e.Message), policy.Text(e.Remedy)
	return &e
}

// discreetError is for an error from work on private cells. If its kind may quote a cell,
// its message is replaced by a note of what failed.
func discreetError(ctx context.Context, err error, failed, command string) error {
	switch e := ErrorOf(err); {
	case ctx.Err() != nil:
		return ctx.Err()
	case slices.Contains([]ErrorKind{ErrorNotFound, ErrorRefused, ErrorLimit, ErrorWorkspace, ErrorServer}, e.Kind):
		return e
	default:
		return &Error{Kind: ErrorWithheld, Message: failed + ". The reason is withheld, since it may quote a cell", Remedy: "`" + command + "` shows it to the user"}
	}
}
