package lower

import (
	"slices"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// Test writes some conditions on a row by themselves.
func Test(lex *lexicon.Lexicon, calendar english.Calendar, conds []*cond) query.Expr {
	return query.All((&lowering{Report: &algebra.Report{}, lex: lex, calendar: calendar, out: &Lowered{}}).tests(conds)...)
}

// tests writes conditions as tests of the rows that some expressions read.
func (l *lowering) tests(conds []*cond, of ...query.Expr) (tests []query.Expr) {
	for _, c := range conds {
		if c.Op != algebra.Mention && c.Op != algebra.New {
			tests = append(tests, l.rowTest(c))
		}
	}
	for _, c := range conds {
		if c.Op == algebra.Mention {
			tests = append(tests, l.related(c.Term, tablesOf(query.Query{Select: query.Outputs(of...), Where: tests}))...)
		}
	}
	return tests
}

// rowConditions lists the report's tests of single rows, to which a nested measure is subject too.
func (l *lowering) rowConditions(measure query.Expr) []query.Expr {
	return l.nested(&algebra.Report{}).tests(algebra.Keep(l.Where, (*cond).Plain), measure)
}

// rowTest writes any condition as a test of a row. One on a measure picks the things that pass it in a nested query.
func (l *lowering) rowTest(c *cond) query.Expr {
	if !c.Term.Measure() || c.Of == nil {
		return l.test(c)
	}
	having := l.test(c)
	if keepsEmpty(c) {
		return not(l.oneOf(c.Of, query.Query{Where: l.rowConditions(having), Having: []query.Expr{not(having)}}))
	}
	return l.oneOf(c.Of, query.Query{Where: l.rowConditions(having), Having: []query.Expr{having}})
}

// keepsEmpty reports whether a thing with no rows at all passes a test of their count, as it does "fewer than 3 orders".
func keepsEmpty(c *cond) bool {
	if !c.Term.Is(algebra.Count) || !c.Other.Is(algebra.Constant) || c.Of == nil || !c.Of.Rows {
		return false
	}
	n := c.Other.Number.Value
	return c.Fn == query.Less && n > 0 || c.Fn == query.LessOrEqual || c.Fn == query.Equal && n == 0
}

// oneOf tests that a row's thing is among those of a query, whose outputs it sets.
func (l *lowering) oneOf(of *thing, q query.Query) query.Expr {
	key := l.identity(of)[0]
	q.Select = query.Outputs(key)
	return query.Expr{Op: query.In, Args: []query.Expr{key}, Query: &q}
}

func (l *lowering) test(c *cond) query.Expr {
	switch c.Op {
	case algebra.OneOf:
		return l.valueTest(c)
	case algebra.Compare:
		return l.compare(c)
	case algebra.During:
		return l.during(c.Term, c.Period)
	case algebra.Missing:
		return query.Call(query.IsNull, l.expr(c.Term))
	case algebra.Flagged:
		l.field(c.Term.Field)
		return c.Term.Field.Yes
	case algebra.Mention:
		return query.Some(algebra.ThingOf(l.lex, c.Term).Table)
	case algebra.Among:
		return l.among(c.Set)
	case algebra.Not:
		if inner := c.Conds[0]; len(c.Conds) == 1 && inner.Op == algebra.Flagged {
			l.field(inner.Term.Field)
			return inner.Term.Field.No
		}
		return not(query.All(l.members(c)...))
	case algebra.Some:
		return l.has(c)
	case algebra.None:
		return not(l.has(c))
	case algebra.Any, algebra.Versus:
		if merged := mergedValues(c.Conds); merged != nil {
			return l.test(merged)
		}
		return query.Call(query.Or, l.members(c)...)
	default:
		return query.All(l.members(c)...)
	}
}

// members writes the conditions inside one, on groups if it is tested in place and otherwise on rows.
func (l *lowering) members(c *cond) []query.Expr {
	of := c.Leaf().Of
	if !c.Has(func(c *cond) bool { return len(c.Conds) == 0 && !c.Term.Measure() }) && (of == nil || of.Same(l.each)) {
		return algebra.Map(c.Conds, l.test)
	}
	if c.Op == algebra.Any || c.Op == algebra.Versus {
		return algebra.Map(c.Conds, l.rowTest)
	}
	return l.tests(c.Conds)
}

// mergedValues makes one condition of several on the values of one field, or gives nil.
func mergedValues(conds []*cond) *cond {
	merged := &cond{Op: algebra.OneOf, Term: conds[0].Term}
	for _, c := range conds {
		if c.Op != algebra.OneOf || c.Term.Hash() != merged.Term.Hash() {
			return nil
		}
		merged.Values = append(merged.Values, c.Values...)
	}
	return merged
}

func (l *lowering) valueTest(c *cond) query.Expr {
	tested, values := l.expr(c.Term), algebra.Map(c.Values, query.String)
	if f := c.Term.Field; f != nil && f.Separator != "" {
		l.assume("%s holds lists, and any one member counts.", f.Name)
		mark := query.String(f.Separator)
		members := algebra.Map(c.Values, func(v string) query.Expr {
			return query.Call(query.Contains, query.Call(query.Concat, mark, tested, mark), query.String(f.Separator+v+f.Separator))
		})
		if len(members) == 1 {
			return members[0]
		}
		return query.Call(query.Or, members...)
	}
	if len(values) == 1 {
		return query.Call(query.Equal, tested, values[0])
	}
	return query.Call(query.In, slices.Concat([]query.Expr{tested}, values)...)
}

func (l *lowering) compare(c *cond) query.Expr {
	var against catalog.Kind
	if f := c.Term.Field; f != nil && !f.Measurable() {
		against = f.Kind
	}
	if c.Other.Is(algebra.Constant) {
		return query.Call(c.Fn, l.expr(c.Term), constant(c.Other, against))
	}
	return query.Call(c.Fn, l.expr(c.Term), l.expr(c.Other))
}

// has tests that a thing has a row that meets some conditions.
func (l *lowering) has(c *cond) query.Expr {
	if c.Of.Rows && c.Of.Key == nil && len(c.Of.Labels) == 0 {
		return query.Some(c.Table(), l.tests(c.Conds)...)
	}
	key := l.identity(c.Of)[0]
	tests := l.tests(c.Conds, key)
	if c.Of.Rows && len(tests) == 1 && tests[0].Op == query.Exists && l.about(c.Of) {
		return tests[0]
	}
	return l.oneOf(c.Of, query.Query{Where: tests})
}

// among tests that a row's thing is one of a ranked set.
func (l *lowering) among(set *algebra.Report) query.Expr {
	inner := l.nested(set)
	key := inner.captionKeys(set.Show[0])[0]
	if set.Top != nil && set.Top.Of != nil {
		key = l.identity(set.Top.Of)[0]
	}
	q := inner.query()
	if q.Over != nil {
		q.Over.Select = append(slices.Clip(q.Over.Select), query.Output{Expr: key, Name: "ranked_key"})
		q.Select = query.Outputs(query.Col("", "ranked_key"))
	} else {
		if q.Aggregated() {
			q.GroupBy = slices.Concat(q.GroupBy, q.Within)
		}
		q.Select = query.Outputs(key)
	}
	return query.Expr{Op: query.In, Args: []query.Expr{key}, Query: &q}
}

func (l *lowering) during(date *term, p english.Period) query.Expr {
	tested, bound := l.expr(date), query.Date
	switch f := date.Source(); {
	case p.Yearless:
		months := []query.Expr{query.Dated(query.PartName, query.Month, tested)}
		for t := p.From; t.Before(p.To); t = t.AddDate(0, 1, 0) {
			months = append(months, query.String(t.Month().String()))
		}
		return query.Call(query.In, months...)
	case f.Use == lexicon.Year && p.Unit == query.Year:
		return query.Call(query.Equal, tested, query.Number(float64(p.From.Year())))
	case f.Use == lexicon.Year:
		bound = func(t time.Time) query.Expr { return query.Number(float64(t.Year())) }
	}
	var ends []query.Expr
	if !p.From.IsZero() {
		ends = append(ends, query.Call(query.GreaterOrEqual, tested, bound(p.From)))
	}
	if !p.To.IsZero() {
		ends = append(ends, query.Call(query.Less, tested, bound(p.To)))
	}
	return query.All(ends...)
}
