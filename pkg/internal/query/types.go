package query

import (
	"slices"

	"flyquery/pkg/catalog"
)

// KindOf gives the kind of an expression's values, or KindNull where the catalog does not tell.
func KindOf(e Expr, cat *catalog.Catalog) catalog.Kind {
	switch {
	case e.column != nil:
		return e.column.Kind
	case e.origin != nil:
		return KindOf(*e.origin, cat)
	case e.Op == Column:
		if c := columnOf(e, cat); c != nil {
			return c.Kind
		}
	case e.Op == Literal || e.Op == Cast:
		return e.Kind
	case (e.Op == Subquery || e.Op == Lookup) && e.Query != nil && len(e.Query.Select) > 0:
		return KindOf(e.Query.value(), cat)
	case e.Op == Case && len(e.Args) > 1:
		return KindOf(e.Args[1], cat)
	case e.Op == Subtract && len(e.Args) == 2 && KindOf(e.Args[1], cat).Temporal():
		return catalog.KindOther // a length of time
	case operators[e.Op].kind == "" && len(e.Args) > 0:
		return KindOf(e.Args[0], cat)
	}
	return operators[e.Op].kind
}

func columnOf(e Expr, cat *catalog.Catalog) *catalog.Column {
	if e.Op != Column || e.Table == "" {
		return nil
	}
	if t := cat.Table(e.Table); t != nil {
		return t.Column(e.Column)
	}
	return nil
}

// ValueKind is KindOf, but for a column that holds numbers, durations or times as text it gives the kind that the compiler reads.
func ValueKind(e Expr, cat *catalog.Catalog) catalog.Kind {
	if c := columnOf(e, cat); c != nil {
		e.column = c
		return KindOf(parsed(e, c), cat)
	}
	return KindOf(e, cat)
}

// root is what an expression computes, in whichever nested query that is done.
func (e Expr) root() Expr {
	for e.origin != nil {
		e = *e.origin
	}
	return e
}

// operand is what an operator needs of its arguments.
type operand int

const (
	anything   operand = iota
	numbers            // also lengths of time, and truths, which count as 1 and 0
	quantities         // numbers or dates
	dates
	texts
	conditions
	alike   // values that can be equal
	ordered // values that can be sorted together
)

// operands are the arguments that the operator works on, without its parameters and a window's time and series.
func (e Expr) operands() []Expr {
	switch {
	case e.Op == Shift, e.Op == Truncate, e.Op == Substring, e.Op.window():
		return e.Args[:1]
	default:
		return e.Args
	}
}

var kindWords = map[catalog.Kind]string{
	catalog.KindText: "text", catalog.KindInteger: "a number", catalog.KindDecimal: "a number", catalog.KindFloat: "a number",
	catalog.KindBoolean: "true or false", catalog.KindDate: "a date", catalog.KindTimestamp: "a date", catalog.KindNested: "a list or a record",
}

var operandWords = map[operand]string{numbers: "numbers", quantities: "numbers", dates: "dates", texts: "text", conditions: "a condition"}

// checkTypes refuses what no engine would run, or what one would answer with nonsense. A kind that is not known passes.
func (c *compilation) checkTypes(q Query) {
	for _, e := range slices.Concat(q.Where, q.Having, q.Qualify) {
		c.need("a filter", conditions, e)
	}
	for _, o := range q.With {
		for i, out := range o.Query.Select {
			c.needAlike(ordered, q.Over.Select[i].Expr, out.Expr)
		}
	}
	for _, e := range q.Exprs() {
		e.walk(func(node Expr) bool {
			c.checkOperands(node)
			return c.err == nil
		})
	}
}

func (c *compilation) checkOperands(e Expr) {
	takes := operators[e.Op].takes
	for i, arg := range e.operands() {
		switch {
		case e.Op == Lookup || e.Op == In && e.Query != nil && i == 0:
			c.needAlike(alike, arg, e.Query.Select[i].Expr)
		case e.Op == Case && i%2 == 0 && i+1 < len(e.Args):
			c.need(string(e.Op), conditions, arg)
		case takes == alike || takes == ordered:
			c.needAlike(takes, e.Args[0], arg)
		case takes != anything:
			c.need(string(e.Op), takes, arg)
		}
	}
	if e.Filter != nil {
		c.need("a filter", conditions, *e.Filter)
	}
}

func (c *compilation) need(user string, wanted operand, e Expr) {
	kind := KindOf(e, c.cat)
	fits := kindWords[kind] == ""
	switch wanted {
	case numbers:
		fits = fits || kind.Numeric() || kind == catalog.KindBoolean
	case quantities:
		fits = fits || kind.Numeric() || kind == catalog.KindBoolean || kind.Temporal()
	case dates:
		fits = fits || kind.Temporal() || kind == catalog.KindText && e.Op == Literal
	case texts:
		fits = fits || kind == catalog.KindText || kind == catalog.KindNested
	case conditions:
		fits = fits || kind == catalog.KindBoolean || kind == catalog.KindInteger && e.Op == Column
	}
	if !fits {
		c.invalid("%s needs %s, but %s is %s", user, operandWords[wanted], ReadExpr(e, c.cat), kindWords[kind])
	}
}

func (c *compilation) needAlike(wanted operand, a, b Expr) {
	kindA, kindB := KindOf(a, c.cat), KindOf(b, c.cat)
	if kindB == catalog.KindText || kindA.Numeric() && kindB == catalog.KindBoolean {
		a, b, kindA, kindB = b, a, kindB, kindA
	}
	switch {
	case kindWords[kindA] == "" || kindWords[kindB] == "" || kindWords[kindA] == kindWords[kindB]:
	case kindA == catalog.KindBoolean && kindB.Numeric():
	// The engine reads such text as the other side's type.
	case kindA == catalog.KindText && a.Op == Literal && (!kindB.Numeric() || numeral.MatchString(a.Text)):
	case kindA == catalog.KindText && a.Op != Literal && wanted == alike:
	default:
		c.invalid("%s is %s, so it cannot be compared with %s, which is %s", ReadExpr(a, c.cat), kindWords[kindA], ReadExpr(b, c.cat), kindWords[kindB])
	}
}

func cast(e Expr, kind catalog.Kind) Expr { return Expr{Op: Cast, Kind: kind, Args: []Expr{e}} }
