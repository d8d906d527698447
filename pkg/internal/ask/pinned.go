package ask

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/explain"
	"flyquery/pkg/internal/ask/layout"
	"flyquery/pkg/internal/ask/pin"
	"flyquery/pkg/internal/ask/planner"
	"flyquery/pkg/internal/audit"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/text"
)

const codePeriodNotCovered = "period_not_covered"

// placeholders gives what those of a report stand for on a day, unless the settings name another.
func (t *turn) placeholders(day time.Time, params map[string]string) (pin.Values, error) {
	planning := t.settings.Planning
	planning.Today = cmp.Or(planning.Today, day.Format(time.DateOnly))
	options, err := planner.OptionsFrom(planning)
	if week := t.current.Calendar.WeekStart; week.Known() {
		options.WeekStart = week.Value
	}
	return pin.Values{Calendar: english.Calendar{Today: options.Today, WeekStart: options.WeekStart, Fiscal: t.current.Calendar}, Params: params}, err
}

// Fill replaces the placeholders of a text.
func (f *Flow) Fill(ctx context.Context, text string, params map[string]string) (_ string, err error) {
	t := f.begin(Request{})
	if t.current, err = f.space.Catalog(ctx); err != nil {
		return "", err
	}
	values, err := t.placeholders(time.Now(), params)
	if err != nil {
		return "", err
	}
	return values.Fill(text)
}

// aboutADate finds an assumption that would be stale in another month.
var aboutADate = regexp.MustCompile(`\b(19|20)\d\d\b`)

// Pin saves the query of an answer. The question is as a report has it, a line for each
// turn and with placeholders; without one it is the answer's own, with those that it follows up.
func (f *Flow) Pin(ctx context.Context, a *catalog.Answer, question string, params map[string]string) (catalog.Pin, []catalog.Warning, error) {
	t := f.begin(Request{After: a})
	if err := t.recall(ctx); err != nil {
		return catalog.Pin{}, nil, err
	}
	if a.SQL == "" {
		return catalog.Pin{}, nil, errors.New("it was not answered by one query")
	}
	saved := catalog.Pin{Question: cmp.Or(question, strings.Join(t.thread.Questions, "\n")), Tables: map[string][]string{}}
	values, err := t.placeholders(a.AskedAt, params)
	if err != nil {
		return saved, nil, err
	}
	for name := range a.Snapshots {
		table, err := t.catalog.FindTable(name)
		if err != nil {
			return saved, nil, err
		}
		saved.Tables[name] = table.ColumnNames()
	}
	if a.Question == "" { // its author wrote the dates
		saved.SQL = a.SQL
		return saved, nil, nil
	}
	saved.Assumptions = slices.DeleteFunc(slices.Clone(a.Assumptions), aboutADate.MatchString)
	binder := pin.NewBinder(saved.Question, values)
	if t.thread.Why != nil {
		saved.Assumptions = nil // a rerun says them anew
		if saved.Query, err = json.Marshal(pinWhy(t.thread.Why.Spec, binder)); err != nil {
			return saved, nil, err
		}
	} else if q := t.thread.Query; q == nil {
		saved.SQL = binder.SQL(a.SQL)
	} else {
		compiled, _ := query.Compile(*q, t.catalog, t.engine.Dialect()) // a rerun says anew what the compiler assumes
		saved.Assumptions = slices.DeleteFunc(saved.Assumptions, func(s string) bool { return slices.Contains(compiled.Assumptions, s) })
		if saved.Query, err = json.Marshal(binder.Query(*q)); err != nil {
			return saved, nil, err
		}
	}
	warnings, err := binder.Check()
	return saved, warnings, err
}

// Rerun answers with a pin's query. It reads no question, calls no model and records nothing.
func (f *Flow) Rerun(ctx context.Context, saved catalog.Pin, params map[string]string, req Request) (*catalog.Answer, error) {
	t := f.begin(Request{Unrecorded: true, MaxRows: req.MaxRows, Events: req.Events})
	byPin := func(ctx context.Context) error { return t.byPin(ctx, saved, params) }
	describe := func(ctx context.Context) error { return t.layOut(ctx, catalog.Presentation{}) }
	return t.finish(ctx, inOrder(ctx, t.recall, byPin, t.caveats, t.explain, describe))
}

func (t *turn) byPin(ctx context.Context, saved catalog.Pin, params map[string]string) error {
	values, err := t.placeholders(time.Now(), params)
	if err != nil {
		return err
	}
	a := t.answer
	if a.Question, err = values.Fill(saved.Question); err != nil {
		return err
	}
	a.Assumptions = append(a.Assumptions, saved.Assumptions...)
	if saved.Query == nil {
		if t.thread.SQL, err = values.SQL(saved.SQL); err != nil {
			return err
		}
		a.Reading = explain.Reading(t.thread.SQL, t.catalog)
		if err := t.run(ctx, t.thread.SQL); err != nil {
			return err
		}
		t.pass(audit.SQL(ctx, t.thread.SQL, t.catalog)...)
		return nil
	}
	var pinned pinnedQuery
	if err := json.Unmarshal(saved.Query, &pinned); err != nil {
		return fmt.Errorf("its pin is damaged: %w", err)
	}
	fill := func(q query.Query) (query.Query, error) {
		return values.Query(q, func(column query.Expr, value string) (string, error) { return t.stored(ctx, column, value) })
	}
	if pinned.Why != nil {
		return t.rerunWhy(ctx, *pinned.Why, fill)
	}
	q, err := fill(pinned.Query)
	if err != nil {
		return err
	}
	compiled, err := query.Compile(q, t.catalog, t.engine.Dialect())
	if err != nil {
		return err
	}
	t.thread.SQL, t.thread.Query, t.compiledJoins = compiled.SQL, &q, joinsOf(compiled.Relations)
	a.Reading, a.Assumptions = query.Read(q, t.catalog), append(a.Assumptions, compiled.Assumptions...)
	t.pass(compiled.Warnings...)
	t.checkCoverage(q)
	return t.run(ctx, compiled.SQL)
}

// stored finds how a column spells a parameter's value, since one that no row has would give a wrong zero.
func (t *turn) stored(ctx context.Context, e query.Expr, value string) (string, error) {
	table, column, err := t.catalog.FindColumn(e.Table + "." + e.Column)
	if err != nil || !column.Profile.Indexed && !column.Profile.Complete {
		return value, nil // it is no plain column, or the compiler will say what is wrong with it
	}
	var spellings []string
	for _, known := range column.Profile.Values {
		if text.Fold(known) == text.Fold(value) {
			spellings = append(spellings, known)
		}
	}
	matches, err := t.space.Values(t.catalog.Tables).Equal(ctx, []string{text.Fold(value)})
	for _, m := range matches {
		if m.Table == table.Name && m.Column == column.Name {
			spellings = append(spellings, m.Value)
		}
	}
	switch {
	case err != nil || slices.Contains(spellings, value):
		return value, err
	case len(spellings) == 0:
		return "", fmt.Errorf("no row of %s has the %s %q", table.Name, column.Name, value)
	}
	return spellings[0], nil
}

// checkCoverage warns when a query's period reaches past its data, as when a report is run on last month's export.
func (t *turn) checkCoverage(q query.Query) {
	const quietDays = 4 // at the end of a period, as over a long weekend
	for _, span := range layout.Spans(q) {
		_, column, err := t.catalog.FindColumn(span.Date.Table + "." + span.Date.Column)
		if err != nil || column.Profile.Sampled || !column.Kind.Temporal() || column.Profile.Max == "" {
			continue
		}
		first, _ := time.Parse(time.DateOnly, column.Profile.Min[:min(len(column.Profile.Min), len(time.DateOnly))])
		last, _ := time.Parse(time.DateOnly, column.Profile.Max[:min(len(column.Profile.Max), len(time.DateOnly))])
		if !span.From.IsZero() && (last.Before(span.From) || span.From.AddDate(0, 0, quietDays).Before(first)) || last.AddDate(0, 0, quietDays).Before(span.To.AddDate(0, 0, -1)) {
			t.warn(codePeriodNotCovered, "the data runs from %s, so it does not cover all of %s", layout.PeriodName(first, last.AddDate(0, 0, 1)), layout.PeriodName(span.From, span.To))
		}
	}
}
