package compose

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// measure is a number worked out from many rows.
type measure struct {
	expr    query.Expr // empty until it is known what a bare "how many" or "median" is of
	op      query.Op
	field   *lexicon.Field
	counted *lexicon.Thing

	// outer, when set, sums up the values that expr takes for each of per, as in "average sales per month".
	outer query.Op
	per   *lexicon.Thing
}

func (m measure) bare() bool { return m.expr.Op == "" }

// table is where the measure's rows are.
func (m measure) table() string {
	if m.counted != nil {
		return m.counted.Table
	}
	if m.field != nil {
		return m.field.Table
	}
	return homeOf(m.expr)
}

var aggregates = map[english.Role]query.Op{
	english.Sum: query.Sum, english.Average: query.Average, english.Median: query.Median, english.Minimum: query.Min, english.Maximum: query.Max,
	english.Deviation: query.StdDev, english.Variance: query.Variance, english.Percentile: query.Percentile,
}

// summary applies an aggregate to a field.
func (p *parser) summary(op query.Op, f *lexicon.Field) measure {
	e := f.Expr
	extreme := op == query.Min || op == query.Max
	switch {
	case f.Use == lexicon.Flag && !extreme:
		e = query.Call(query.Case, f.Yes, query.Number(1), not(f.Yes), query.Number(0))
		e.Label = f.Name
	case extreme && f.Use == lexicon.Time:
		e = inOrder(f)
	case !extreme && !f.Measurable() && (f.Use != lexicon.Year || op == query.Sum):
		p.fail("%s is not a number that can be summed or averaged.", f.Name)
	case extreme && !f.Measurable() && !f.Dated():
		p.cost += odd
	case op == query.Sum && f.Use == lexicon.Level:
		p.cost += slightlyOdd
	}
	m := measure{expr: query.Call(op, e), op: op, field: f}
	if op == query.Sum && e.Label != "" {
		m.expr.Label, m.expr.Args[0].Label = e.Label, ""
	}
	if f.Profile.Nulls > 0 && op != query.Sum && !extreme {
		p.assume(f, "Rows with no %s (%d) are skipped.", f.Expr.Column, f.Profile.Nulls)
	}
	return m
}

// usual sums a field up as one would when the question does not say how. otherwise is for a number that does not add up.
func (p *parser) usual(f *lexicon.Field, otherwise query.Op) measure {
	if f.Use == lexicon.Amount || f.Use == lexicon.Number && otherwise == query.Average {
		return p.summary(query.Sum, f)
	}
	if slices.Contains(f.Words, "average") {
		otherwise = query.Average
	}
	if otherwise == query.Average {
		p.assume(f, "%s is averaged, since it does not add up.", f.Expr.Column)
	}
	return p.summary(otherwise, f)
}

// hoist puts an item in place of the operator at i and its target at j. What described the target stays, after it.
func (p *parser) hoist(i, j int, with *item) bool {
	with.Verb = p.at(j).Verb
	with.said, with.lead = p.at(i).said+" "+p.at(j).said, p.at(i).lead
	for _, between := range p.items[i+1 : j] {
		between.cond.inner = true
	}
	p.discard(j)
	p.items[i] = with
	return true
}

// worth finds the field that says how big one of a thing is, in its own table or in one of its parts.
func (p *parser) worth(t *lexicon.Thing) *lexicon.Field {
	if f := p.lex.Table(t.Table).Worth(); f != nil {
		return p.noted(f)
	}
	return p.revenue(t)
}

// revenue finds the sales that a thing has a part in.
func (p *parser) revenue(t *lexicon.Thing) *lexicon.Field {
	table := p.nearest(t.Table, func(other *lexicon.Table) bool { return other.Revenue != nil })
	switch {
	case table == nil:
		return nil
	case p.marked(english.Discounted) && table.Net != nil:
		return p.noted(table.Net)
	default:
		return p.noted(table.Revenue)
	}
}

// measureOf gives the measure that an item stands for: itself, a field summed up, or a count.
func (p *parser) measureOf(it *item) measure {
	switch it.kind {
	case field:
		return p.usual(it.Field, query.Average)
	case thing:
		return p.countOf(it.Thing)
	default:
		return it.measure
	}
}
