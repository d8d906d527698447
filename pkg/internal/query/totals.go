package query

import (
	"fmt"
	"slices"
	"strings"
)

// withoutTotals leaves out the total rows of the scope's tables. A label that a condition asks
// for stays; one that only some aggregates ask for stays for those.
func (s *scope) withoutTotals(q Query) Query {
	for _, n := range s.nodes {
		totals := s.findTable(n.table).Meaning.Totals
		if s.plain || len(totals.Value) == 0 {
			continue
		}
		labels := map[string][]Expr{}
		var columns []Expr
		for _, total := range totals.Value {
			column := Expr{Op: Column, Table: n.table, Via: n.via, column: s.findColumn(s.findTable(n.table), total.Column)}
			column.Column = column.column.Name
			label := storedValue(column.column.Kind, total.Label)
			asks := func(e Expr) bool { return e.asksFor(column, label) }
			switch {
			case slices.ContainsFunc(q.Where, asks):
				continue
			case slices.ContainsFunc(q.aggregates(), asks):
				q = q.Rewrite(func(e Expr) Expr {
					if e.Op.Aggregate() && !asks(e) {
						return e.taking(Call(differs, column, label))
					}
					return e
				})
				continue
			case labels[column.Column] == nil:
				columns = append(columns, column)
			}
			labels[column.Column] = append(labels[column.Column], label)
		}
		for _, column := range columns {
			q.Where = append(slices.Clip(q.Where), noneOf(column, labels[column.Column]))
			sentence := fmt.Sprintf("the rows of %s whose %s marks a total are left out", n.table, column.Column)
			s.assumeFact(totals.Guess(), sentence, s.storedName(n.table)+"."+column.Column+" --totals LABEL", "--totals ''")
		}
	}
	return q
}

// asksFor reports whether an expression picks rows by that value of a column.
func (e Expr) asksFor(column, value Expr) bool {
	switch e.Op {
	case Not:
		return false
	case Equal, In, Like, Contains, StartsWith, EndsWith:
		names := func(arg Expr) bool {
			wanted, label := strings.ToLower(strings.Trim(arg.Text, "%")), strings.ToLower(value.Text)
			if e.Op == Equal || e.Op == In {
				return arg.Op == Literal && wanted == label
			}
			// "North" does not ask for "North Total", but "total" does.
			return arg.Op == Literal && (wanted == label || strings.Contains(wanted, "total") && strings.Contains(label, wanted))
		}
		return slices.ContainsFunc(e.Args[0].columns(), column.Same) && slices.ContainsFunc(e.Args[1:], names)
	}
	return slices.ContainsFunc(e.Args, func(arg Expr) bool { return arg.asksFor(column, value) }) || e.Filter != nil && e.Filter.asksFor(column, value)
}

// noneOf holds for a value that is missing, or is none of these.
func noneOf(e Expr, values []Expr) Expr {
	if len(values) == 1 {
		return Call(differs, e, values[0])
	}
	return Call(Or, Call(IsNull, e), Call(Not, Call(In, append([]Expr{e}, values...)...)))
}
