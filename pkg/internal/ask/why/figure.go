package why

import (
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

// figure is a measure in parts that add up over segments: a total, or one total over another.
type figure struct {
	top    query.Expr
	bottom *query.Expr
	// quantity is the units sold, where top is what they sold for.
	quantity *query.Expr
	// table is the coarsest whose rows it takes. Segments are made of those rows.
	table string
	// irregular says that it is no plain sum over the rows of that table, as a balance is not.
	irregular bool
}

// takeApart fails for a measure that has no such parts, such as a median.
func (a *analysis) takeApart() error {
	measure := a.Figure.Select[0].Expr.Rewrite(a.expand)
	top, bottom := quotient(measure)
	if !adds(top) || bottom != nil && !adds(*bottom) {
		return unanswerable("%s cannot be split among segments, since their figures do not add up to it. Ask about a total, a count, an average or a ratio of totals.", a.name)
	}
	f := figure{top: top, bottom: bottom}
	var homes []string
	for _, aggregate := range f.aggregates() {
		home := a.finest(tablesOf(aggregate.Table, aggregate.Args...))
		if aggregate.Distinct || home == "" {
			home = a.finest(slices.Concat(tablesOf(aggregate.Table, aggregate.Args...), tablesOf(a.Figure.From, a.date())))
		}
		homes = append(homes, home)
		f.irregular = f.irregular || home != homes[0] || len(aggregate.Per) > 0 || !aggregate.Plain && !aggregate.Distinct && a.holds(aggregate, a.notPerRow)
	}
	i := slices.IndexFunc(homes, func(table string) bool {
		return !slices.ContainsFunc(homes, func(home string) bool { return !a.refers(home, table) })
	})
	if i < 0 || slices.ContainsFunc(tablesOf("", a.date()), func(dated string) bool { return !a.refers(homes[i], dated) }) {
		return unanswerable("%s takes rows that do not each have one %s, so it cannot be split between two periods.", a.name, query.ReadExpr(a.date(), a.Catalog))
	}
	f.table = homes[i]
	f.quantity = a.quantityOf(f)
	a.figure = f
	return nil
}

// expand writes an average, and any aggregate of a ratio, as a quotient of totals.
func (a *analysis) expand(e query.Expr) query.Expr {
	e.Label = ""
	if t := a.Catalog.Table(e.Table); e.Op == query.Count && len(e.Args) == 0 && t != nil && len(t.Meaning.Key.Value) == 1 && !a.refers(t.Name, a.finest(tablesOf("", a.date()))) {
		e.Table, e.Distinct, e.Args = "", true, []query.Expr{query.Col(t.Name, t.Meaning.Key.Value[0])} // customers, by the dates of their orders
	}
	if e.Op != query.Sum && e.Op != query.Average || e.Distinct {
		return e
	}
	if c := columnOf(e.Args[0], a.Catalog); c != nil && !e.Plain && !a.Figure.Plain && c.Meaning.Adds.Value.Numerator != "" {
		rule, top, bottom := c.Meaning.Adds.Value, e.Args[0], e.Args[0]
		top.Column, bottom.Column = rule.Numerator, rule.Denominator
		total := func(part, other query.Expr) query.Expr {
			return taking(query.Expr{Op: query.Sum, Args: []query.Expr{part}, Filter: e.Filter}, known(other))
		}
		ratio := query.Call(query.Divide, total(top, bottom), total(bottom, top))
		if rule.Scale != 0 && rule.Scale != 1 {
			return query.Call(query.Multiply, query.Number(rule.Scale), ratio)
		}
		return ratio
	}
	if e.Op == query.Sum {
		return e
	}
	e.Plain = e.Plain || a.holds(e, func(_ *catalog.Table, c *catalog.Column) bool { return c.Meaning.Adds.Value.Rule == catalog.AddsLast })
	sum, count := e, e
	sum.Op, count.Op = query.Sum, query.Count
	return query.Call(query.Divide, sum, count)
}

// quotient finds the division of two aggregates under any rounding and scaling. With none, bottom is nil.
func quotient(e query.Expr) (top query.Expr, bottom *query.Expr) {
	switch i := slices.IndexFunc(e.Args, query.Expr.Aggregated); {
	case i < 0:
		return e, nil
	case slices.Contains([]query.Op{query.Round, query.Cast, query.Coalesce, query.NullIf}, e.Op) && !slices.ContainsFunc(e.Args[1:], query.Expr.Aggregated):
		return quotient(e.Args[0])
	case e.Op == query.Divide && e.Args[1].Aggregated():
		above, overAbove := quotient(e.Args[0])
		below, overBelow := quotient(e.Args[1])
		if overAbove == nil && overBelow == nil {
			return above, &below
		}
	case scales(e):
		e.Args = slices.Clone(e.Args)
		e.Args[i], bottom = quotient(e.Args[i])
	}
	return e, bottom
}

// scales reports whether an expression multiplies or divides by a constant.
func scales(e query.Expr) bool {
	return len(e.Args) == 2 && (e.Op == query.Multiply && e.Args[0].Op == query.Literal || (e.Op == query.Multiply || e.Op == query.Divide) && e.Args[1].Op == query.Literal)
}

// adds reports whether an expression's values for segments add up to its value for the whole.
func adds(e query.Expr) bool {
	switch e.Op {
	case query.Sum, query.Count:
		return !e.Distinct || e.Op == query.Count
	case query.Add, query.Subtract, query.Negate:
		return !slices.ContainsFunc(e.Args, func(arg query.Expr) bool { return !adds(arg) })
	case query.Coalesce:
		return len(e.Args) == 2 && adds(e.Args[0]) && e.Args[1].Text == "0"
	default:
		return scales(e) && slices.ContainsFunc(e.Args, adds)
	}
}

func (f figure) aggregates() (found []query.Expr) {
	parts := []query.Expr{f.top}
	if f.bottom != nil {
		parts = append(parts, *f.bottom)
	}
	for node := range query.Call(query.Add, parts...).Walk() {
		if node.Op.Aggregate() {
			found = append(found, node)
		}
	}
	return found
}

// counts reports whether the figure is a number of things, so that its rows have no amounts that could move.
func (f figure) counts() bool { return f.bottom == nil && f.top.Op == query.Count }

// holds reports whether an aggregate takes a column of some kind.
func (a *analysis) holds(aggregate query.Expr, kind func(*catalog.Table, *catalog.Column) bool) bool {
	for node := range query.Call(query.Add, aggregate.Args...).Walk() {
		if c := columnOf(node, a.Catalog); c != nil && kind(a.Catalog.Table(node.Table), c) {
			return true
		}
	}
	return false
}

// notPerRow reports whether the compiler may take a column's value once for several rows.
func (a *analysis) notPerRow(t *catalog.Table, c *catalog.Column) bool {
	rule := c.Meaning.Adds.Value.Rule
	filledOnce := c.Profile.Nulls > 0 && slices.ContainsFunc(t.Meaning.Entities.Value, func(e catalog.Entity) bool { return slices.Contains(e.Columns, c.Name) })
	return !a.Figure.Plain && (rule == catalog.AddsLast || rule == catalog.AddsOnce || filledOnce)
}

// quantityOf finds the units behind a sum of revenue, or of anything times the quantity.
func (a *analysis) quantityOf(f figure) *query.Expr {
	units := a.Catalog.Table(f.table).ByConcept(catalog.ConceptQuantity)
	if units == nil || f.bottom != nil || f.irregular || f.top.Op != query.Sum {
		return nil
	}
	quantity, amount := query.Col(f.table, units.Name), f.top.Args[0]
	revenue := a.Catalog.Table(f.table).ByConcept(catalog.ConceptRevenue)
	multiplied := slices.ContainsFunc(slices.Collect(amount.Walk()), func(e query.Expr) bool {
		return e.Op == query.Multiply && slices.ContainsFunc(e.Args, quantity.Same)
	})
	if !multiplied && (revenue == nil || !amount.Same(query.Col(f.table, revenue.Name))) {
		return nil
	}
	return &query.Expr{Op: query.Sum, Args: []query.Expr{quantity}, Filter: f.top.Filter}
}

// part readies a part of the figure for segments. A thing that is counted once, such as a customer, is shared
// equally among its rows of a period, so that the segments add up even when it is in several.
func (a *analysis) part(e query.Expr, conditions ...query.Expr) query.Expr {
	alone := e.Op.Aggregate()
	return e.Rewrite(func(e query.Expr) query.Expr {
		if !e.Op.Aggregate() {
			return e
		}
		if e.Distinct {
			e = taking(e, known(e.Args[0]))
			rows := query.PerKey(query.CountRows(a.figure.table), []query.Expr{e.Args[0], a.periodKey()}, append(a.compared().Where, *e.Filter)...)
			rows.Query.Prefer = a.Figure.Prefer
			e = query.Expr{Op: query.Sum, Args: []query.Expr{query.Call(query.Divide, query.Number(1), rows)}, Filter: e.Filter}
		}
		if e = taking(e, conditions...); alone || e.Op == query.Count {
			return e
		}
		return query.Call(query.Coalesce, e, query.Number(0))
	})
}

// perRow is what one row adds to a part, as a float.
func perRow(part query.Expr) query.Expr {
	return part.Rewrite(func(e query.Expr) query.Expr {
		if !e.Op.Aggregate() {
			return e
		}
		value := query.Number(1)
		if e.Op == query.Sum {
			value = e.Args[0]
		} else if len(e.Args) > 0 {
			e = taking(e, known(e.Args[0]))
		}
		if e.Filter != nil {
			value = query.Call(query.Case, *e.Filter, value, query.Number(0))
		}
		return query.Expr{Op: query.Cast, Kind: catalog.KindFloat, Args: []query.Expr{value}}
	})
}

func known(e query.Expr) query.Expr { return query.Call(query.Not, query.Call(query.IsNull, e)) }

// taking narrows the rows that an aggregate takes.
func taking(e query.Expr, conditions ...query.Expr) query.Expr {
	if e.Filter != nil {
		conditions = append([]query.Expr{*e.Filter}, conditions...)
	}
	if len(conditions) > 0 {
		e.Filter = new(query.All(conditions...))
	}
	return e
}
