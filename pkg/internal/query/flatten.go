package query

import (
	"slices"
	"strconv"
	"strings"
)

// needsFlat reports whether a dialect with bareAggregates cannot group a query as it
// stands: it has a percentile, or reads a computed key anywhere but as an output.
func (s *scope) needsFlat(q Query) bool {
	if !s.dialect.bareAggregates || !s.grouped(q) {
		return false
	}
	if slices.ContainsFunc(q.aggregates(), Expr.isPercentile) {
		return true
	}
	others := q
	others.GroupBy, others.Select, others.OrderBy = nil, slices.Clone(q.Select), slices.Clone(q.OrderBy)
	if !q.ranked() {
		others.Select = slices.DeleteFunc(others.Select, func(o Output) bool { return !o.Expr.Aggregated() && !windowed(o.Expr) })
		others.OrderBy = slices.DeleteFunc(others.OrderBy, func(o Order) bool { return q.position(o.Expr) >= 0 })
	}
	// HAVING sees only the columns that are selected.
	return len(q.Having) > 0 && len(Query{Having: q.Having}.keys()) > 0 ||
		slices.ContainsFunc(others.keys(), s.computed)
}

// computed reports whether an expression is written as more than a column's name.
func (s *scope) computed(e Expr) bool { return e.Op != Column || s.storedForm(e) != "" }

// aggregatesFirst reports whether the aggregates must be computed in a query of their own.
// MariaDB 10.11 silently gives no rows for a SELECT with a DISTINCT aggregate, HAVING and a window function.
func (c *compilation) aggregatesFirst(q Query) bool {
	return c.dialect.bareAggregates && len(q.Having) > 0 && (q.ranked() || slices.ContainsFunc(q.Exprs(), windowed)) &&
		slices.ContainsFunc(q.aggregates(), func(a Expr) bool { return a.Distinct })
}

func (e Expr) isPercentile() bool { return e.Op == Median || e.Op == Percentile }

// flatten computes the keys and the aggregates' inputs of a stage row by row. It
// returns a statement that groups those, and the aggregates as they read there.
func flatten(rows statement, aggregates []Expr) (statement, []Expr) {
	s, keys := rows.scope, make([]string, len(rows.groupBy))
	for i := range keys {
		keys[i] = keyName(i)
	}
	input := func(sql string, of Expr) Expr {
		name := "term_" + strconv.Itoa(len(rows.columns)-len(keys)+1)
		rows.columns = append(rows.columns, sql+" AS "+name)
		return output(name).giving(of)
	}
	aggregates = mapped(aggregates, func(a Expr) Expr {
		args := a.filteredArgs()
		if a.isPercentile() {
			return Call(Sum, input(s.percentileTerm(a, args, rows.groupBy), cast(args[0], kindFloat)))
		}
		return Expr{Op: a.Op, Distinct: a.Distinct, Args: mapped(args, func(arg Expr) Expr { return input(s.sql(arg), arg) })}
	})
	rows.groupBy = nil
	_, st := s.derived(rows.String())
	st.columns, st.groupBy = slices.Clone(keys), keys
	return st, aggregates
}

// percentileTerm weighs a row's value by how near its place is to the percentile's, so that a group's terms add up to that.
func (s *scope) percentileTerm(a Expr, args []Expr, keys []string) string {
	if a.Distinct {
		s.invalid("this server cannot take a percentile of distinct values")
	}
	value, share := "("+s.sql(args[0])+")", "0.5"
	if a.Op == Percentile {
		share = s.sql(args[1])
	}
	partition := "PARTITION BY " + strings.Join(append(slices.Clip(keys), value+" IS NULL"), ", ")
	return fill("CAST({0} AS DOUBLE) * greatest(0, 1 - abs(row_number() OVER ({2} ORDER BY {0}) - 1e0 - {1} * (count(*) OVER ({2}) - 1)))", []string{value, share, partition})
}

// filteredArgs are an aggregate's arguments, of which the first is NULL where its Filter fails.
func (e Expr) filteredArgs() []Expr {
	args := slices.Clone(e.Args)
	if len(args) == 0 {
		args = []Expr{Number(1)}
	}
	if e.Filter != nil {
		args[0] = Call(Case, *e.Filter, args[0])
	}
	return args
}
