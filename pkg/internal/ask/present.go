package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/explain"
	"flyquery/pkg/internal/ask/layout"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/query"
)

const codeNotPresented = "not_presented"

// readLayout takes the words about presentation out of the question, so that no answerer has to know them.
func (t *turn) readLayout() {
	rest, change := layout.Read(t.Question, t.current)
	if t.change = change; len(t.examplesIn(t.current)) == 0 {
		t.Question = rest
	}
	if layout.StandsAlone(t.answer.Question) && !t.Continue && t.picked == nil {
		t.thread = thread{}
	}
}

// repeat answers a question that asks only for another layout of the answer before it.
func (t *turn) repeat(ctx context.Context) error {
	earlier, a := t.earlier, t.answer
	if earlier == nil || t.thread.SQL == "" {
		return t.decline("That says how to show an answer, and not what to show. Add it to a question, or follow one up with --continue.")
	}
	if computed(earlier) {
		return t.decline("The rows of that answer have one layout only.")
	}
	a.AnsweredBy, a.Reading, a.Grounding = earlier.AnsweredBy, earlier.Reading, earlier.Grounding
	a.Assumptions, t.compiledJoins = append(a.Assumptions, earlier.Assumptions...), earlier.Grounding.Joins
	t.pass(ownWarnings(earlier)...)
	return t.run(ctx, t.thread.SQL)
}

// computed reports whether an answer's rows were worked out from several queries, and come with their own chart.
func computed(a *catalog.Answer) bool {
	return a.ChartHint == catalog.ChartWaterfall && (a.Presentation.Chart == "" || a.Presentation.Chart == catalog.ChartAuto)
}

// ownWarnings leaves out those about an answer's layout.
func ownWarnings(a *catalog.Answer) []catalog.Warning {
	return slices.DeleteFunc(slices.Clone(a.Warnings), func(w catalog.Warning) bool { return w.Code == codeNotPresented })
}

// compiledQuery is the query from which the compiler wrote the answer's SQL, or nil.
func (t *turn) compiledQuery() *query.Query {
	switch {
	case t.Question == "":
		return t.thread.Query
	case t.plan == nil || t.answer.AnsweredBy != catalog.ByPlanner || len(t.plan.Query.Select) == 0:
		return nil
	}
	return &t.plan.Query
}

// present lays the answer out as the question asks. The planner's follow-ups keep their totals, pivot and Other.
func (t *turn) present(ctx context.Context) error {
	var p catalog.Presentation
	if t.Question == "" {
		p = t.earlier.Presentation
	} else if t.answer.FollowUp && t.earlier != nil && t.answer.AnsweredBy == catalog.ByPlanner {
		p = t.earlier.Presentation
		p.Title, p.Chart = "", ""
	}
	if t.change != nil {
		t.change(&p)
	}
	return t.layOut(ctx, p)
}

// Present returns a copy of an answer with another layout.
func (f *Flow) Present(ctx context.Context, earlier *catalog.Answer, p catalog.Presentation) (*catalog.Answer, error) {
	t := f.begin(Request{After: earlier})
	if err := t.recall(ctx); err != nil {
		return nil, err
	}
	t.answer = new(*earlier)
	if t.answer.Warnings = ownWarnings(earlier); reshapes(earlier.Presentation) {
		t.MaxRows = f.settings.ChartFileRows
		if err := t.run(ctx, earlier.SQL); err != nil {
			return nil, err
		}
	}
	if !computed(earlier) && earlier.Question != "" && earlier.Presentation != (catalog.Presentation{}) {
		t.answer.ChartHint = explain.Hint(t.answer.Result)
	}
	return t.answer, t.layOut(ctx, p)
}

// source is the query behind the answer's rows.
func (t *turn) source() *layout.Source {
	if q := t.compiledQuery(); q != nil {
		return layout.OfQuery(*q, t.answer.Columns, t.catalog, t.engine.Dialect())
	}
	return layout.OfSQL(t.answer.SQL, t.answer.Columns, t.catalog)
}

func reshapes(p catalog.Presentation) bool { return p.Pivot || p.Total || p.Top > 0 }

// layOut gives the answer its title, labels and units, and whatever else of a presentation can be done rightly.
func (t *turn) layOut(ctx context.Context, p catalog.Presentation) error {
	a := t.answer
	if a.SQL == "" || computed(a) {
		if a.Title = cmp.Or(p.Title, a.Title); reshapes(p) {
			t.warn(codeNotPresented, "these rows have one layout only")
		}
		return nil
	}
	source := t.source()
	a.Columns, a.Title, a.Presentation, a.TotalRows, a.Plot = source.Labelled(), cmp.Or(p.Title, source.Title(p.Chart)), p, 0, nil
	if !t.DryRun && len(a.Rows) > 0 && (reshapes(p) || p.Chart != "" && p.Chart != catalog.ChartNone) {
		if err := t.inSession(ctx, func(session engine.Session) error { return t.reshape(ctx, session, source) }); err != nil {
			return err
		}
	}
	if p.Chart != "" && p.Chart != catalog.ChartAuto {
		a.ChartHint = p.Chart
	}
	return nil
}

// reshape runs the further queries that Other, totals and a chart of every row need.
func (t *turn) reshape(ctx context.Context, session engine.Session, source *layout.Source) error {
	a, p := t.answer, &t.answer.Presentation
	var failure error // of the engine, as against a layout that cannot be done
	run := func(sql string) (catalog.Result, error) {
		result, err := session.Run(ctx, sql, t.settings.ChartFileRows)
		if failure = fatal(err); err == nil && result.Truncated {
			err = fmt.Errorf("it has more than the %d rows that FLYQUERY_CHART_FILE_ROWS allows; ask for fewer", t.settings.ChartFileRows)
		}
		return result, err
	}
	grid, err := wholeGrid(a, source, run)
	if err != nil {
		if reshapes(*p) {
			t.warn(codeNotPresented, "the result is shown as it is: %v", err)
		}
		p.Top, p.Pivot, p.Total = 0, false, false
		return failure
	}
	if p.Top > 0 {
		if err := grid.Fold(p.Top); err != nil {
			p.Top = 0
			t.warn(codeNotPresented, "no Other was computed: %v", err)
		}
	}
	if reshapes(*p) {
		if a.Question != "" {
			a.ChartHint = explain.Hint(grid.Plain().Result)
		}
		if (p.Top > 0 || p.Pivot) && t.settings.Display != "model" {
			a.Summary = "" // it counts and names rows that are no longer shown
		}
		table := t.tabulate(grid)
		a.Result, a.TotalRows = table.Result, table.TotalRows
	}
	if p.Chart != "" {
		_ = grid.FoldFor(p.Chart) // failing that, the chart draws the largest series, and says so
	}
	a.Plot = new(grid.Plain().Result)
	return errors.Join(failure, ctx.Err())
}

func wholeGrid(a *catalog.Answer, source *layout.Source, run layout.Runner) (_ *layout.Grid, err error) {
	whole := a.Result
	if whole.Truncated {
		if whole, err = run(a.SQL); err != nil {
			return nil, err
		}
	}
	return source.Grid(whole.Rows, run)
}

// tabulate falls back from a pivot with totals to a pivot, to rows with a total, and to plain rows.
func (t *turn) tabulate(grid *layout.Grid) layout.Table {
	p := &t.answer.Presentation
	table := grid.Plain()
	total := grid.Totalled
	if p.Pivot {
		if pivoted, err := grid.Pivot(false); err != nil {
			p.Pivot = false
			t.warn(codeNotPresented, "there is no pivot: %v", err)
		} else {
			table, total = pivoted, func() (layout.Table, error) { return grid.Pivot(true) }
		}
	}
	if !p.Total {
		return table
	}
	totalled, err := total()
	if err != nil {
		p.Total = false
		t.warn(codeNotPresented, "no total was computed: %v", err)
		return table
	}
	return totalled
}
