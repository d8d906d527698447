package compose

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/query"
)

// doubt is for the shapes of query that are most often a misreading.
func (p *parser) doubt(q query.Query) float64 {
	const joining, mostJoins = 0.18, 3
	f := &p.frame
	doubt := joining * float64(min(p.joins, mostJoins))
	for _, shape := range []struct {
		doubt float64
		holds bool
	}{
		{0.5, f.rank != nil && nests(q)},
		{0.4, slices.ContainsFunc(f.shown, (*lexicon.Field).Measurable)}, // a number that is not summed up
		{0.4, len(f.groups) > 0 && len(f.measures) == 0 && f.rank == nil},
		{0.4, p.pairs(q)},
		{0.5, len(f.measures) > 0 && len(f.shown) > 0}, // a group that no "by" asked for
		{0.5, !q.Aggregated() && len(p.lex.Tables) > 1},
	} {
		if shape.holds {
			doubt += shape.doubt
		}
	}
	return doubt
}

func nests(q query.Query) bool {
	return slices.ContainsFunc(q.Where, func(e query.Expr) bool {
		return e.Op == query.In && e.Query != nil || e.Op == query.Not && e.Args[0].Query != nil
	})
}

// pairs reports whether a query shows a row beside several of another table.
func (p *parser) pairs(q query.Query) bool {
	shown := tablesOf(query.Query{From: q.From, Select: q.Select}, false)
	if i := slices.IndexFunc(q.Select, func(o query.Output) bool { return o.Expr.Aggregated() }); i >= 0 {
		shown = append([]string{homeOf(q.Select[i].Expr)}, shown...)
	}
	return slices.ContainsFunc(shown, func(table string) bool { return shown[0] != "" && !p.lex.Up(shown[0], table) })
}
