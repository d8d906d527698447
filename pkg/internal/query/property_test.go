package query_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

type generator struct{ *rand.Rand }

func pick[T any](g generator, from ...T) T { return from[g.IntN(len(from))] }

func (g generator) some(most int, next func() query.Expr) []query.Expr {
	var all []query.Expr
	for range g.IntN(most + 1) {
		all = append(all, next())
	}
	return all
}

func (g generator) key() query.Expr {
	return pick(g, name, kind, tag, day, via(name, "people.mentor"), via(town, "people.lives_in"),
		query.Dated(pick(g, query.Truncate, query.Part), pick(g, query.Year, query.Quarter, query.Month, query.Week), day), query.Dated(query.PartName, query.Weekday, day))
}

func (g generator) number() query.Expr {
	return pick(g, fee, quantity, price, query.Call(pick(g, query.Add, query.Subtract, query.Multiply, query.Divide), quantity, price))
}

func (g generator) condition() query.Expr {
	switch g.IntN(7) {
	case 0:
		return query.Call(pick(g, query.And, query.Or), g.condition(), g.condition())
	case 1:
		return query.Call(query.Not, g.condition())
	case 2:
		return query.Call(query.IsNull, g.key())
	case 3:
		return query.Call(pick(g, query.Equal, query.Contains, query.StartsWith, query.EndsWith), pick(g, name, kind, tag), query.String(pick(g, "pen", "red", "Ann", `'"%`)))
	case 4:
		return query.Call(query.Greater, price, query.Expr{Op: query.Subquery, Query: &query.Query{Select: query.Outputs(g.aggregate())}})
	default:
		return query.Call(pick(g, query.Less, query.GreaterOrEqual, query.NotEqual), g.number(), query.Number(float64(g.IntN(12))/2))
	}
}

func (g generator) aggregate() query.Expr {
	e := pick(g, query.CountRows(pick(g, "order", "lines", "people")), query.Expr{Op: query.Count, Distinct: true, Args: exprs(g.key())},
		query.Call(pick(g, query.Sum, query.Average, query.Min, query.Max, query.Median, query.StdDev), g.number()), query.Call(query.Percentile, g.number(), query.Number(0.9)))
	if g.IntN(4) == 0 {
		return filtered(e, g.condition())
	}
	return e
}

func (g generator) query() query.Query {
	keys, measures := g.some(2, g.key), g.some(2, g.aggregate)
	if len(keys)+len(measures) == 0 {
		keys = exprs(g.key())
	}
	q := query.Query{Select: query.Outputs(append(keys, measures...)...), Where: g.some(2, g.condition), Distinct: g.IntN(2) == 0, Limit: g.IntN(3), Ties: g.IntN(2) == 0}
	q.OrderBy = down(pick(g, q.Select...).Expr)
	if len(keys) > 0 && len(measures) > 0 {
		q.Having = g.some(1, func() query.Expr { return query.Call(query.Greater, g.aggregate(), query.Number(1)) })
		q.Select = append(q.Select, query.Outputs(g.some(1, func() query.Expr {
			return query.Call(pick(g, query.Total, query.Running, query.Previous), measures[0], keys[0])
		})...)...)
		q.Within = keys[:g.IntN(2)]
	}
	return q
}

func TestRandomQueriesPassTheFirewallAndRun(t *testing.T) {
	s := openShop(t)
	g := generator{rand.New(rand.NewPCG(1, 2))}
	for range 120 {
		q := g.query()
		if first, again := s.run(t, q), s.run(t, q); first != again {
			t.Errorf("%s gave %q and then %q", query.Read(q, s.cat), first, again)
		}
		if _, err := query.Compile(q, s.cat, query.Trino); err != nil {
			t.Errorf("%s: %v", query.Read(q, s.cat), err)
		}
	}
}

// The sum of fees in any group must be that of the group's different orders, whatever is joined.
func TestJoinsNeverInflateASum(t *testing.T) {
	s := openShop(t)
	g := generator{rand.New(rand.NewPCG(3, 4))}
	for range 60 {
		key, where := g.key(), g.some(2, g.condition)
		orders := query.Query{From: "order", Select: []query.Output{{Expr: key, Name: "k"}, {Expr: query.Col("order", "id")}, {Expr: fee, Name: "fee"}}, Where: where, Distinct: true}
		compiled, err := query.Compile(orders, s.cat, query.DuckDB)
		check(t, err)
		want := s.rows(t, fmt.Sprintf("SELECT k, sum(fee) FROM (%s) GROUP BY k ORDER BY k", compiled.SQL))
		q := query.Query{Select: query.Outputs(key, sum(fee)), Where: where}
		if got := s.run(t, q); got != want {
			t.Errorf("%s: got %q, want %q", query.Read(q, s.cat), got, want)
		}
	}
}

// Facts, lookups, windows and spines must work together, in whatever way a planner combines them.
func TestRandomQueriesFollowTheFactsAndRun(t *testing.T) {
	t.Parallel()
	s := openShop(t)
	meaning := func(e query.Expr) *catalog.ColumnMeaning { return &s.cat.Table(e.Table).Column(e.Column).Meaning }
	meaning(fee).Adds = catalog.Fact[catalog.Additivity]{Value: catalog.Additivity{Rule: catalog.AddsLast, Per: []string{"person"}}, Basis: catalog.Stated}
	meaning(quantity).Adds = catalog.Fact[catalog.Additivity]{Value: catalog.Additivity{Rule: catalog.AddsOnce, Per: []string{"order"}}, Basis: catalog.Stated}
	meaning(price).Unit.Value.Column, meaning(kind).Missing.Value = "kind", []string{"pad"}
	s.cat.Table("tags").Meaning.Totals.Value = []catalog.TotalRow{{Column: "tag", Label: "new"}}
	g := generator{rand.New(rand.NewPCG(5, 6))}
	month := query.Dated(query.Truncate, query.Month, day)
	for range 150 {
		q := g.query()
		switch g.IntN(4) {
		case 0:
			q.Select = append(q.Select, query.Output{Expr: query.PerKey(g.aggregate(), exprs(g.key()), g.some(1, g.condition)...)})
		case 1:
			window := query.Expr{Op: pick(g, query.Previous, query.MovingSum, query.MovingAverage), N: 2, Args: exprs(sum(g.number()), month)}
			q.Select, q.Fill = append(q.Select, query.Outputs(month, window)...), &query.Fill{}
		case 2:
			q.Qualify = exprs(query.Call(query.Less, query.Call(query.Rank, q.Select[0].Expr), query.Number(3)))
		}
		s.run(t, q)
	}
}
