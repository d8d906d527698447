package layout

import (
	"slices"

	"flyquery/pkg/internal/query"
)

// Typed gives the outputs and conditions of written SQL as a typed query, if every one of them could be read.
func (s *Source) Typed() (query.Query, bool) {
	q := query.Query{From: s.query.From, Where: slices.DeleteFunc(slices.Clone(s.query.Where), query.Expr.Aggregated)}
	for _, c := range s.columns {
		q.Select = append(q.Select, query.Output{Expr: c.expr, Name: c.Name})
	}
	return q, s.readable && !slices.ContainsFunc(s.columns, func(c column) bool { return c.expr.Op == "" })
}
