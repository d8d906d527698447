package layout

import (
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/text"
)

var (
	percent  = catalog.Unit{Kind: catalog.UnitPercent}
	fraction = catalog.Unit{Kind: catalog.UnitFraction}
	// quotient is the unit of like over like, which may be a share or a multiple. It never leaves the package.
	quotient = catalog.Unit{Kind: "quotient"}
)

// UnitOf gives the unit of an output of that name, or the zero Unit when it is not sure of one.
func UnitOf(e query.Expr, name string, cat *catalog.Catalog) catalog.Unit {
	unit := units{cat: cat}.of(e)
	return settled(unit, name)
}

// settled resolves the unit quotient: the result is a fraction if the output is named like a share.
func settled(unit catalog.Unit, name string) catalog.Unit {
	switch {
	case unit != quotient:
		return unit
	case slices.ContainsFunc(text.NameWords(name), func(word string) bool { return slices.Contains(shareWords, word) }):
		return fraction
	}
	return catalog.Unit{}
}

var shareWords = []string{"share", "rate", "margin", "growth", "change", "retention", "percent", "percentage", "pct", "proportion", "fraction"}

// units works out the units of one query's expressions.
type units struct {
	cat  *catalog.Catalog
	over *query.Query // whose outputs the columns with no table are
}

func (u units) of(e query.Expr) catalog.Unit {
	switch e.Op {
	case query.Column:
		return u.ofColumn(e)
	case query.Subquery, query.Lookup:
		return units{u.cat, e.Query.Over}.of(e.Query.Select[len(e.Query.Select)-1].Expr)
	case query.Multiply:
		return u.ofProduct(e.Args[0], e.Args[1])
	case query.Divide:
		return u.ofQuotient(e.Args[0], e.Args[1])
	case query.Add, query.Subtract, query.Coalesce, query.Least, query.Greatest:
		return u.shared(e.Args)
	case query.Case:
		return u.ofCase(e)
	case query.Sum, query.Average, query.Min, query.Max, query.Median, query.Percentile, query.StdDev,
		query.Negate, query.Abs, query.Round, query.Floor, query.Ceil, query.NullIf, query.Cast, query.Bin,
		query.Total, query.Running, query.Previous, query.MovingSum, query.MovingAverage:
		return u.ofFirst(e)
	default:
		return catalog.Unit{}
	}
}

func (u units) ofColumn(e query.Expr) catalog.Unit {
	if e.Table == "" && u.over != nil {
		if i := slices.Index(query.Names(*u.over), e.Column); i >= 0 {
			return units{u.cat, u.over.Over}.of(u.over.Select[i].Expr)
		}
	}
	if c := columnOf(e, u.cat); c != nil {
		return c.Meaning.Unit.Value
	}
	return catalog.Unit{}
}

// ofFirst passes on the unit of the first argument. The average of a Case that gives 100 or 0 is how a percentage of rows is written.
func (u units) ofFirst(e query.Expr) catalog.Unit {
	if arg := e.Args[0]; e.Op == query.Average && arg.Op == query.Case && len(arg.Args) == 3 && is(arg.Args[2], 0) {
		if is(arg.Args[1], 100) {
			return percent
		} else if is(arg.Args[1], 1) {
			return fraction
		}
	}
	return u.of(e.Args[0])
}

func (u units) ofCase(e query.Expr) catalog.Unit {
	var values []query.Expr
	for i, arg := range e.Args {
		if i%2 == 1 || i == len(e.Args)-1 {
			values = append(values, arg)
		}
	}
	return u.shared(values)
}

// shared is the unit that all but the literals have.
func (u units) shared(exprs []query.Expr) (unit catalog.Unit) {
	for i, e := range slices.DeleteFunc(slices.Clone(exprs), func(e query.Expr) bool { return e.Op == query.Literal }) {
		if i > 0 && u.of(e) != unit {
			return catalog.Unit{}
		}
		unit = u.of(e)
	}
	return unit
}

func (u units) ofProduct(a, b query.Expr) catalog.Unit {
	if a.Op == query.Literal {
		a, b = b, a
	}
	left, right := u.of(a), u.of(b)
	switch {
	case is(b, 100) && (left == quotient || left == fraction):
		return percent
	case is(b, 1):
		return left
	case b.Op == query.Literal: // it may turn dollars into cents, or into euros
		return catalog.Unit{}
	case (left.Kind == catalog.UnitMoney) == (right.Kind == catalog.UnitMoney):
		return catalog.Unit{}
	case left.Kind == catalog.UnitMoney && !u.converts(b):
		return left
	case right.Kind == catalog.UnitMoney && !u.converts(a):
		return right
	}
	return catalog.Unit{}
}

// converts reports whether a factor may be a rate of exchange, which would change the currency.
func (u units) converts(factor query.Expr) bool {
	return slices.ContainsFunc(text.NameWords(factor.Column), func(word string) bool { return word == "fx" || word == "exchange" || word == "rate" }) &&
		u.of(factor) == catalog.Unit{}
}

func (u units) ofQuotient(a, b query.Expr) catalog.Unit {
	hundredfold := false
	if a.Op == query.Multiply && (is(a.Args[0], 100) || is(a.Args[1], 100)) {
		hundredfold, a = true, a.Args[slices.IndexFunc(a.Args, func(e query.Expr) bool { return is(e, 100) })^1]
	}
	above, below := u.of(a), u.of(b)
	switch {
	case b.Op == query.Literal && is(b, 100) && above == percent:
		return fraction
	case b.Op == query.Literal:
		return catalog.Unit{}
	case above.Kind == below.Kind && hundredfold:
		return percent
	case above.Kind == below.Kind && b.Op == query.Total:
		return fraction
	case above.Kind == below.Kind:
		return quotient
	case above.Kind == catalog.UnitMoney && !hundredfold && !u.converts(b):
		return above
	}
	return catalog.Unit{}
}

func is(e query.Expr, n float64) bool {
	return e.Op == query.Literal && e.Kind.Numeric() && number(catalog.Value{Kind: e.Kind, Text: e.Text}) == n
}

// columnOf finds the column that an expression is, or nil.
func columnOf(e query.Expr, cat *catalog.Catalog) *catalog.Column {
	if t := cat.Table(e.Table); e.Op == query.Column && t != nil {
		return t.Column(e.Column)
	}
	return nil
}
