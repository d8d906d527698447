package ask

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/ask/outline"
	"flyquery/pkg/internal/ask/planner"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/query/expression"
	"flyquery/pkg/internal/text"
)

// fromMetrics compiles the query that grounding filled in. If that does not give a sound result, the path becomes HYBRID.
func (q *inquiry) fromMetrics(ctx context.Context, flat *agent.MetricQuery, g *catalog.Grounding) error {
	g.Path = agent.PathHybrid
	typed, err := q.typedQuery(flat)
	var compiled query.Compiled
	if err == nil {
		compiled, err = query.Compile(typed, q.catalog, q.engine.Dialect())
	}
	if err == nil {
		e := &entry{by: catalog.ByModel, written: compiled.SQL, reading: query.Read(typed, q.catalog), assumptions: compiled.Assumptions, compiled: compiled.Warnings}
		if err := q.enter(ctx, e); err != nil {
			return err
		}
		if err = e.err; err == nil {
			q.winner, q.compiledJoins = e, joinsOf(compiled.Relations)
			g.Path, g.Tables, g.Columns, g.Joins = agent.PathSemanticLayer, compiled.Tables, compiled.Columns, q.compiledJoins
			return nil
		}
		q.entries = nil
	}
	q.warn(codeMetricsBypassed, "the metrics alone did not make a query, so the model wrote the SQL: %v", err)
	return nil
}

func (t *turn) typedQuery(flat *agent.MetricQuery) (query.Query, error) {
	if flat == nil || len(flat.Metrics) == 0 {
		return query.Query{}, errors.New("the model named none")
	}
	b := builder{turn: t}
	typed := query.Query{Limit: max(flat.Limit, 0)}
	for _, d := range flat.GroupBy {
		typed.Select = append(typed.Select, query.Output{Expr: b.dimension(d)})
	}
	for _, name := range flat.Metrics {
		typed.Select = append(typed.Select, query.Output{Expr: b.metric(name)})
	}
	for _, f := range flat.Filters {
		if condition := b.filter(f); condition.Aggregated() {
			typed.Having = append(typed.Having, condition)
		} else {
			typed.Where = append(typed.Where, condition)
		}
	}
	for _, name := range flat.Terms {
		typed.Where = append(typed.Where, b.parse("named filter", name, t.term(name).Filter))
	}
	if i := slices.IndexFunc(flat.GroupBy, func(d agent.Dimension) bool { return strings.EqualFold(d.Column, flat.OrderBy) }); i >= 0 {
		typed.OrderBy = []query.Order{{Expr: typed.Select[i].Expr, Descending: flat.Descending}}
	} else if flat.OrderBy != "" {
		typed.OrderBy = []query.Order{{Expr: b.metric(flat.OrderBy), Descending: flat.Descending}}
	}
	return typed, b.err
}

// builder makes the parts of a typed query, and keeps the first fault.
type builder struct {
	turn *turn
	err  error
}

func (b *builder) fail(err error) query.Expr {
	if b.err == nil {
		b.err = err
	}
	return query.Expr{}
}

func (b *builder) parse(kind, name, text string) query.Expr {
	if text == "" {
		return b.fail(&catalog.NotFoundError{Kind: kind, Name: name})
	}
	e, err := expression.Parse(text, b.turn.catalog)
	if err != nil {
		return b.fail(err)
	}
	return e
}

func (b *builder) metric(name string) query.Expr {
	m := b.turn.metric(name)
	e := b.parse("metric", name, m.Expression)
	e.Label = m.Name
	return e
}

func (b *builder) column(qualified string) (query.Expr, catalog.Kind) {
	table, column, err := b.turn.catalog.FindColumn(qualified)
	if err != nil {
		return b.fail(err), catalog.KindNull
	}
	return query.Col(table.Name, column.Name), column.Kind
}

func (b *builder) dimension(d agent.Dimension) query.Expr {
	column, kind := b.column(d.Column)
	switch unit := query.Unit(d.Grain); {
	case !kind.Temporal() || unit == "" || unit == "none":
		return column
	case unit == query.Year:
		return query.Dated(query.Part, unit, column)
	case unit == query.Week:
		options, _ := planner.OptionsFrom(b.turn.settings.Planning) // admit has checked them
		return query.Dated(query.Truncate, unit, column, query.Number(float64((options.WeekStart+6)%7)))
	default:
		return query.Dated(query.Truncate, unit, column)
	}
}

func (b *builder) filter(f agent.Filter) query.Expr {
	var subject query.Expr
	kind := catalog.KindDecimal
	if b.turn.metric(f.Column).Name != "" {
		subject = b.metric(f.Column)
	} else {
		subject, kind = b.column(f.Column)
	}
	if kind == catalog.KindTimestamp && !slices.ContainsFunc(f.Values, func(v string) bool { return len(v) > len(time.DateOnly) }) {
		// "Up to the 31st" takes in all of that day.
		subject, kind = query.Expr{Op: query.Cast, Kind: catalog.KindDate, Args: []query.Expr{subject}}, catalog.KindDate
	}
	args := []query.Expr{subject}
	for _, value := range f.Values {
		args = append(args, b.literal(kind, value))
	}
	switch {
	case f.Operator == "is_null":
		return query.Call(query.IsNull, subject)
	case f.Operator == "not_null":
		return query.Call(query.Not, query.Call(query.IsNull, subject))
	case f.Operator == "in" && len(args) == 2:
		return query.Call(query.Equal, args...)
	case f.Operator == "in" && len(args) > 2:
		return query.Call(query.In, args...)
	case f.Operator == "not_in" && len(args) > 1:
		return query.Call(query.Not, query.Call(query.In, args...))
	case len(args) == 2:
		return query.Call(query.Op(f.Operator), args...)
	default:
		return b.fail(fmt.Errorf("the filter on %s has %d values", f.Column, len(f.Values)))
	}
}

// literal makes a literal of a value that the model wrote, with any hidden value put back.
// Only the model's own text may go to Restore, which marks its argument as seen by the model.
func (b *builder) literal(kind catalog.Kind, value string) query.Expr {
	restored := outline.Of(b.turn.policy.Restore(text.QuoteString(value)), b.turn.catalog).At(0).Value()
	if kind == catalog.KindInteger && strings.Contains(restored, ".") {
		kind = catalog.KindDecimal
	}
	return query.Lit(kind, restored)
}
