// Package why finds where a figure changed between two periods.
//
// It settles two spans of equal length (periods.go), writes the figure in parts that add up (figure.go), and reads
// those parts by the values of each usable column (dimensions.go, cube.go). A segment is a driver if it moved unlike
// the rest by more than noise would (noise.go), and so explains a material part of the change beyond its size (search.go).
// One last query gives the numbers that are shown (table.go). Every query is a typed one, so any engine will do.
package why

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/layout"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/query"
)

// The codes of a finding's warnings.
const (
	CodeNoDriver       = "no_driver"
	CodeOtherDirection = "other_direction"
	codePartialPeriod  = "partial_period"
	codeUnequalPeriods = "unequal_periods"
	codeQueryLimit     = "query_limit"
)

// Source is the data in which to look.
type Source struct {
	Catalog *catalog.Catalog
	Dialect query.Dialect
	Runner  engine.Runner
	Queries int // the most that may be run
}

// Finding is the answer to a why.
type Finding struct {
	// Compiled is the last query, which gives each segment's parts of the figure.
	Compiled                query.Compiled
	Reading, Title, Summary string
	Assumptions             []string
	Warnings                []catalog.Warning
	Result                  catalog.Result
	// Found is the period that was chosen from the data, if the spec names none.
	Found     Period
	Waterfall *catalog.Result
}

// UnanswerableError says, in a sentence for the user, why a change cannot be explained.
type UnanswerableError struct{ Reason string }

func (e *UnanswerableError) Error() string { return e.Reason }

func unanswerable(format string, args ...any) error {
	return &UnanswerableError{fmt.Sprintf(format, args...)}
}

// analysis is one why on its way to a finding.
type analysis struct {
	Source
	Spec
	Finding
	compiler *query.Compiler
	graph    *query.Graph

	name          string // of the figure, with a capital
	unit          catalog.Unit
	figure        figure
	timeline      timeline
	before, after span
	dimensions    []*dimension
	unsearched    []string // the names of columns that have too many values, or are too many
	cubes         []*cube  // that hold the dimensions between them
}

// Explain answers a why. It fails with an *UnanswerableError, or an error of the compiler or the engine.
func Explain(ctx context.Context, source Source, spec Spec) (*Finding, error) {
	a, err := begin(source, spec)
	if err != nil {
		return nil, err
	}
	if err := a.readTimeline(ctx); err != nil {
		return nil, err
	}
	if err := a.choosePeriods(ctx); err != nil {
		return nil, err
	}
	c, err := a.survey(ctx)
	if err != nil {
		return nil, err
	}
	a.dimensions = slices.DeleteFunc(slices.Clone(a.dimensions), func(d *dimension) bool { return !a.turnover(d).splits() })
	s := a.newSearch(c)
	for i, period := range []span{a.before, a.after} {
		if sums := s.whole.period[i]; a.figure.bottom != nil && sums.bottom == 0 || len(c.cells) == 0 {
			return nil, unanswerable("%s has no value for %s, since no rows match.", a.name, period)
		}
	}
	t, err := a.tabulate(ctx, s)
	if err != nil {
		return nil, err
	}
	a.describe(t)
	return &a.Finding, nil
}

// Preview reads no data. Its finding has the reading and, in place of the last query, the figure in its periods.
func Preview(source Source, spec Spec) (*Finding, error) {
	a, err := begin(source, spec)
	if err != nil {
		return nil, err
	}
	q := a.trend()
	a.Reading = "where the change is in " + query.Read(q, a.Catalog)
	if !a.Period.IsZero() && !a.Period.Yearless {
		if err := a.placePeriods(time.Time{}); err != nil {
			return nil, err
		}
		q, a.Reading = a.compared(a.inPeriods("", a.figure.whole())...), a.reading()
	}
	a.assume("The segments are chosen from the data, so this query gives only the figure itself.")
	a.Compiled, err = a.compiler.Compile(q)
	return &a.Finding, err
}

func begin(source Source, spec Spec) (*analysis, error) {
	source.Catalog = source.Catalog.WithLongViews()
	a := &analysis{Source: source, Spec: spec, compiler: query.NewCompiler(source.Catalog, source.Dialect)}
	a.graph = query.NewGraph(a.Catalog).Preferring(a.Figure.Prefer)
	if len(a.Figure.Select) != 1 || !a.yearly() && len(a.Step.Args) == 0 {
		return nil, &query.InvalidError{Problem: "a why needs one figure and its date"}
	}
	compiled, err := a.compiler.Compile(a.trend())
	if err != nil {
		return nil, err
	}
	a.Assumptions, a.Warnings = compiled.Assumptions, compiled.Warnings
	described := layout.OfQuery(a.Figure, []catalog.Field{{Name: query.Names(a.Figure)[0], Kind: catalog.KindFloat}}, a.Catalog, a.Dialect)
	field := described.Labelled()[0]
	a.name, a.unit, a.Title = field.Label, catalog.Unit{Kind: field.Unit.Kind, Name: field.Unit.Name}, described.Title("")
	if len(compiled.Names) > 2 {
		return nil, unanswerable("%s is in several currencies, which cannot be added up. Name one %s in the question.", a.name, compiled.Names[1])
	}
	if err := a.takeApart(); err != nil {
		return nil, err
	}
	a.findDimensions()
	return a, nil
}

func (a *analysis) run(ctx context.Context, q query.Query) (catalog.Result, error) {
	const mostRows = 200_000
	if a.Queries--; a.Queries < 0 {
		return catalog.Result{}, unanswerable("A why takes more queries than one question may run; FLYQUERY_MAX_QUESTION_QUERIES raises the limit.")
	}
	var err error
	if a.Compiled, err = a.compiler.Compile(q); err != nil {
		return catalog.Result{}, err
	}
	result, err := a.Runner.Run(ctx, a.Compiled.SQL, mostRows)
	if result.Truncated {
		return result, unanswerable("There are too many segments to search. Name a column to split by, as in: why did revenue drop in July by region")
	}
	return result, err
}

func (a *analysis) assume(format string, args ...any) {
	a.Assumptions = append(slices.Clip(a.Assumptions), fmt.Sprintf(format, args...))
}

func (a *analysis) warn(code, format string, args ...any) {
	a.Warnings = append(a.Warnings, catalog.Warning{Code: code, Message: fmt.Sprintf(format, args...)})
}

// number reads NULL as 0.
func number(v catalog.Value) float64 {
	n, _ := strconv.ParseFloat(v.Text, 64)
	return n
}
