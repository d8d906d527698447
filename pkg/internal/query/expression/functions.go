package expression

import (
	"maps"
	"math"
	"slices"
	"strings"

	"flyquery/internal/sqllex"
	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

type function struct {
	op           query.Op
	fewest, most int // arguments
	unit         query.Unit
}

const anyNumber = math.MaxInt

// unitFirst stands for the unit of a function whose first argument names it.
const unitFirst query.Unit = "?"

var functions = map[string]function{
	"count": {query.Count, 1, 1, ""}, "count_if": {query.Count, 1, 1, ""},
	"sum": {query.Sum, 1, 1, ""}, "avg": {query.Average, 1, 1, ""}, "mean": {query.Average, 1, 1, ""},
	"min": {query.Min, 1, 1, ""}, "max": {query.Max, 1, 1, ""},
	"median": {query.Median, 1, 1, ""}, "quantile_cont": {query.Percentile, 2, 2, ""},
	"stddev": {query.StdDev, 1, 1, ""}, "stddev_samp": {query.StdDev, 1, 1, ""},
	"variance": {query.Variance, 1, 1, ""}, "var_samp": {query.Variance, 1, 1, ""},

	"abs": {query.Abs, 1, 1, ""}, "round": {query.Round, 1, 2, ""}, "floor": {query.Floor, 1, 1, ""},
	"ceil": {query.Ceil, 1, 1, ""}, "ceiling": {query.Ceil, 1, 1, ""}, "sqrt": {query.Sqrt, 1, 1, ""}, "ln": {query.Ln, 1, 1, ""},
	"power": {query.Power, 2, 2, ""}, "pow": {query.Power, 2, 2, ""}, "mod": {query.Modulo, 2, 2, ""},
	"least": {query.Least, 2, anyNumber, ""}, "greatest": {query.Greatest, 2, anyNumber, ""},
	"coalesce": {query.Coalesce, 2, anyNumber, ""}, "ifnull": {query.Coalesce, 2, 2, ""},
	"nullif": {query.NullIf, 2, 2, ""}, "if": {query.Case, 3, 3, ""},

	"lower": {query.Lower, 1, 1, ""}, "upper": {query.Upper, 1, 1, ""}, "trim": {query.Trim, 1, 1, ""},
	"length": {query.Length, 1, 1, ""}, "concat": {query.Concat, 2, anyNumber, ""}, "replace": {query.Replace, 3, 3, ""},
	"substring": {query.Substring, 2, 3, ""}, "substr": {query.Substring, 2, 3, ""},

	"year": {query.Part, 1, 1, query.Year}, "quarter": {query.Part, 1, 1, query.Quarter}, "month": {query.Part, 1, 1, query.Month},
	"week": {query.Part, 1, 1, query.Week}, "day": {query.Part, 1, 1, query.Day}, "hour": {query.Part, 1, 1, query.Hour},
	"isodow": {query.Part, 1, 1, query.Weekday}, "dayname": {query.PartName, 1, 1, query.Weekday}, "monthname": {query.PartName, 1, 1, query.Month},
	"date_part": {query.Part, 2, 2, unitFirst}, "date_trunc": {query.Truncate, 2, 2, unitFirst},
	"date_diff": {query.Between, 3, 3, unitFirst}, "datediff": {query.Between, 3, 3, unitFirst},
}

func (p *parser) call() query.Expr {
	name := p.next()
	p.expect("(")
	switch {
	case name.Is("cast") || name.Is("try_cast"):
		defer p.expect(")")
		e := p.expression()
		p.expect("as")
		return p.castTo(e)
	case name.Is("extract"):
		defer p.expect(")")
		unit := p.next()
		p.expect("from")
		return query.Dated(query.Part, p.unit(unit, unit.Value()), p.expression())
	}
	outside := len(p.references)
	e := p.application(name)
	if !e.Op.Aggregate() {
		return e
	}
	if p.accept("filter") {
		p.expect("(")
		p.expect("where")
		e.Filter = new(both(e.Filter, p.expression()))
		p.expect(")")
	}
	for i := outside; i < len(p.references); i++ {
		p.references[i].aggregated = true
	}
	return e
}

func both(first *query.Expr, second query.Expr) query.Expr {
	if first == nil {
		return second
	}
	return query.All(*first, second)
}

func (p *parser) application(name sqllex.Token) query.Expr {
	f, ok := functions[name.Lower()]
	if !ok {
		return p.fail(name, "unknown function %q; choose from %s", name.Value(), strings.Join(slices.Sorted(maps.Keys(functions)), ", "))
	}
	if rows, ok := p.star(name); ok {
		return query.Call(query.Count, p.refer(rows))
	}
	e := query.Expr{Op: f.op, Unit: f.unit, Distinct: f.op.Aggregate() && p.accept("distinct")}
	switch e.Args = p.list(); {
	case len(e.Args) < f.fewest || len(e.Args) > f.most:
		return p.fail(name, "%s does not take %d arguments", name.Value(), len(e.Args))
	case f.unit == unitFirst:
		if e.Args[0].Kind != catalog.KindText {
			return p.fail(name, "%s takes a unit in quotes first, such as 'day'", name.Value())
		}
		e.Unit, e.Args = p.unit(name, e.Args[0].Text), e.Args[1:]
	case name.Is("count_if"):
		return query.Expr{Op: query.Count, Filter: &e.Args[0]}
	case name.Is("concat"): // unlike ||, it skips what is missing
		for i, arg := range e.Args {
			e.Args[i] = query.Call(query.Coalesce, query.Expr{Op: query.Cast, Kind: catalog.KindText, Args: []query.Expr{arg}}, query.String(""))
		}
	}
	return e
}

// star reads the rest of count(*), count(1) or count(table.*).
func (p *parser) star(function sqllex.Token) (reference, bool) {
	first := p.peek()
	switch {
	case !function.Is("count"):
		return reference{}, false
	case (first.Is("*") || (first.Kind == sqllex.Number && first.Value() == "1")) && p.tokens[1].Is(")"):
		p.tokens = p.tokens[2:]
		return reference{name: sqllex.Token{Kind: sqllex.Symbol, Text: "*", Start: first.Start}}, true
	case first.Identifier() && p.tokens[1].Is(".") && p.tokens[2].Is("*"):
		r := reference{table: &first, name: p.tokens[2]}
		p.tokens = p.tokens[3:]
		p.expect(")")
		return r, true
	default:
		return reference{}, false
	}
}
