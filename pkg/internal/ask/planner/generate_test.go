package planner_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"flyquery/pkg/internal/ask/planner"
	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/ask/planner/lower"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// generator goes the other way from the grammar: it makes random algebra, with English that says it.
type generator struct {
	*rand.Rand
	lex *lexicon.Lexicon
}

type said[T any] struct {
	value T
	words string
}

func pick[T any](g generator, options ...said[T]) said[T] { return options[g.IntN(len(options))] }

func (g generator) column(table, column string) *algebra.Term {
	return algebra.Of(g.lex.Field(table, column))
}

func (g generator) measure() said[*algebra.Term] {
	return pick(g,
		said[*algebra.Term]{algebra.Summarise(query.Sum, algebra.Of(g.lex.Table("order_lines").Revenue)), "revenue"},
		said[*algebra.Term]{algebra.Summarise(query.Sum, g.column("order_lines", "quantity")), "total quantity"},
		said[*algebra.Term]{algebra.Summarise(query.Average, g.column("orders", "freight")), "average freight"},
		said[*algebra.Term]{algebra.CountOf(g.lex.Table("orders").Rows), "number of orders"})
}

func (g generator) dimension() said[*algebra.Term] {
	year := &algebra.Term{Op: algebra.Period, Grain: english.Grain{Unit: query.Year}, Args: []*algebra.Term{g.column("orders", "order_date")}}
	return pick(g, said[*algebra.Term]{g.column("plants", "category"), "category"}, said[*algebra.Term]{g.column("customers", "segment"), "segment"},
		said[*algebra.Term]{year, "year"})
}

// condition may hold a set of customers, which has a measure of its own.
func (g generator) condition() said[*algebra.Cond] {
	customers, by, n := g.lex.Table("customers").Rows, g.measure(), 1+g.IntN(2)
	set := &algebra.Report{Show: []*algebra.Term{algebra.SetOf(customers)},
		Top: &algebra.Rank{Of: customers, N: n + 1, Sort: algebra.Sort{By: by.value, Direction: algebra.Descending}}}
	return pick(g,
		said[*algebra.Cond]{&algebra.Cond{Op: algebra.OneOf, Term: g.column("customers", "state"), Values: []string{"TX"}}, "in Texas"},
		said[*algebra.Cond]{&algebra.Cond{Op: algebra.Among, Of: customers, Set: set}, "for the top " + strconv.Itoa(n+1) + " customers by " + by.words},
		said[*algebra.Cond]{&algebra.Cond{Op: algebra.Compare, Fn: query.Greater, Of: customers, Term: algebra.CountOf(g.lex.Table("orders").Rows),
			Other: algebra.Number(float64(n))}, "from customers with more than " + strconv.Itoa(n) + " orders"})
}

func (g generator) report() said[*algebra.Report] {
	m, by, c := g.measure(), g.dimension(), g.condition()
	if m.value.Fn == query.Sum && c.value.Plain() && g.IntN(2) == 0 {
		m = said[*algebra.Term]{&algebra.Term{Op: algebra.Share, Args: []*algebra.Term{m.value}}, "share of " + m.words}
	}
	return said[*algebra.Report]{&algebra.Report{Show: []*algebra.Term{m.value}, By: []*algebra.Term{by.value}, Where: []*algebra.Cond{c.value}},
		m.words + " by " + by.words + " " + c.words}
}

// Parsing generated English must give the rows of the algebra that it came from, as one of the three readings that would be offered.
func TestGeneratedQuestionsParseBack(t *testing.T) {
	t.Parallel()
	n := openNursery(t)
	g := generator{rand.New(rand.NewPCG(1, 2)), lexicon.New(n.cat)}
	for range 40 {
		r := g.report()
		want := n.rows(t, &planner.Plan{Query: lower.Lower(g.lex, english.Calendar{}, r.value).Query})
		plans, err := n.Plans(t.Context(), planner.Request{Question: r.words}, 3)
		check(t, err)
		if !slices.ContainsFunc(plans, func(p *planner.Plan) bool { return n.rows(t, p) == want }) {
			t.Errorf("%s: want %s, but it is read as %q", r.words, want, algebra.Map(plans, func(p *planner.Plan) string { return p.Reading }))
		}
	}
}
