package query

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
)

// resolve checks a query, spells its names as the catalog does now, and makes it follow
// the facts. Only a query whose reader takes any columns may grow one.
func (c *compilation) resolve(q Query, mayGrow bool) Query {
	if q.Over != nil {
		q.Over = new(c.resolve(*q.Over, mayGrow && len(q.With) == 0))
	} else if q.From != "" {
		q.From = c.findTable(q.From).Name
	}
	q.With = mapped(q.With, func(o Operand) Operand { return Operand{o.Op, c.resolve(o.Query, false)} })
	q = q.Rewrite(func(e Expr) Expr { return c.resolveNode(e, q.Over) })
	if problem := q.problem(); problem != "" {
		c.invalid("%s", problem)
	}
	if c.err != nil {
		return q
	}
	for i, name := range Names(q) {
		q.Select[i].Name = name
	}
	if !q.Plain {
		q = c.follow(q, mayGrow)
	}
	q = q.sortedByValue(c)
	c.checkTypes(q)
	return q
}

func (q Query) problem() string {
	switch {
	case len(q.Select) == 0:
		return "it has no outputs"
	case q.Limit < 0:
		return "its limit is negative"
	case slices.ContainsFunc(q.Where, Expr.Aggregated):
		return "a condition on rows holds an aggregate"
	case len(q.Having) > 0 && !q.Aggregated():
		return "it has a condition on groups, but no aggregate"
	case slices.ContainsFunc(slices.Concat(q.Where, q.Having, q.GroupBy), windowed):
		return "it filters or groups by a window function, which needs Qualify or a nested query"
	case q.Fill != nil && !q.Aggregated():
		return "it fills in periods, but has no aggregate"
	case q.Fill != nil && slices.ContainsFunc([]*Expr{q.Fill.From, q.Fill.To}, func(e *Expr) bool { return e != nil && (e.Op != Literal || e.problem() != "") }):
		return "the ends of its periods must be literals"
	}
	for _, o := range q.With {
		switch {
		case !slices.Contains([]SetOp{Union, UnionAll, Intersect, Except}, o.Op):
			return fmt.Sprintf("unknown way to combine results, %q", o.Op)
		case q.Over == nil || len(o.Query.Select) != len(q.Over.Select):
			return fmt.Sprintf("the results in its %s must have as many columns as each other", o.Op)
		}
	}
	return ""
}

func (c *compilation) resolveNode(e Expr, over *Query) Expr {
	if problem := e.problem(); problem != "" {
		c.invalid("%s", problem)
	}
	if e.Query != nil {
		e.Query = c.resolveNested(e.Query)
	}
	switch {
	case over != nil && (e.Table != "" || e.Op == Column):
		if i := slices.Index(Names(*over), e.Column); i >= 0 && e.Table == "" {
			return e.giving(over.Select[i].Expr)
		}
		c.invalid("its nested query has no output %q", strings.TrimPrefix(e.Table+"."+e.Column, "."))
	case e.Op == Column:
		t := c.findTable(e.Table)
		e.column = c.findColumn(t, e.Column)
		e.Table, e.Column = t.Name, e.column.Name
		c.useColumn(t, e.Column)
	case e.Table != "":
		e.Table = c.findTable(e.Table).Name
	case (e.Op == Lookup || e.Op == Subquery) && c.err == nil:
		e = e.giving(e.Query.value())
	}
	if owner, key, found := strings.Cut(e.Via, "."); found || e.Via != "" {
		t := c.findTable(owner)
		e.Via = t.Name + "." + c.findColumn(t, key).Name
	}
	return e
}

// giving notes that the expression gives an output of a nested query.
func (e Expr) giving(origin Expr) Expr {
	e.origin, e.column = &origin, origin.column
	return e
}

// value is the last output, which is what a Subquery or a Lookup gives.
func (q Query) value() Expr { return q.Select[len(q.Select)-1].Expr }

func (c *compilation) resolveNested(q *Query) *Query {
	if c.resolved[q] == nil {
		if c.resolved == nil {
			c.resolved = map[*Query]*Query{}
		}
		c.resolved[q] = new(c.resolve(*q, false))
	}
	return c.resolved[q]
}

// findTable gives an empty table once it has failed, as findColumn gives an empty column.
func (c *compilation) findTable(name string) *catalog.Table {
	if t := c.tables[name]; t != nil {
		return t
	}
	t, err := c.cat.FindTable(name)
	if c.fail(err); err != nil {
		return &catalog.Table{Name: name}
	}
	return t
}

func (c *compilation) findColumn(t *catalog.Table, name string) *catalog.Column {
	if found := t.Column(name); found != nil {
		return found
	}
	c.fail(&catalog.NotFoundError{Kind: "column", Name: t.Name + "." + name, Known: t.ColumnNames()})
	return &catalog.Column{Name: name}
}

// useColumn records the stored columns that one of a table, or of its long view, is read from.
func (c *compilation) useColumn(t *catalog.Table, name string) {
	names := []string{name}
	if t.LongViewOf != "" {
		if t = c.findTable(t.LongViewOf); t.Column(name) == nil {
			names = t.Meaning.Periods.Value.Columns
		}
	}
	for _, name := range names {
		c.used.Columns = including(c.used.Columns, t.Name+"."+name)
	}
}

var (
	numeral = regexp.MustCompile(`^-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
	units   = []Unit{Year, Quarter, Month, Week, Day, Hour, Minute, Second, Weekday, FiscalYear, FiscalQuarter}
)

// problem says what is wrong with one node. Whatever is written into SQL without quotes is checked here.
func (e Expr) problem() string {
	op, known := operators[e.Op]
	switch {
	case !known || op.private:
		return fmt.Sprintf("unknown operator %q", e.Op)
	case len(e.Args) < op.least || len(e.Args) > op.most:
		return fmt.Sprintf("%s cannot take %d arguments", e.Op, len(e.Args))
	case e.Op == Literal && e.Kind.Numeric() && !numeral.MatchString(e.Text),
		e.Op == Literal && e.Kind == catalog.KindBoolean && e.Text != "true" && e.Text != "false":
		return fmt.Sprintf("%q is not of kind %s", e.Text, e.Kind)
	case (op.dated || e.Op.timed() && e.Unit != "") && !slices.Contains(units, e.Unit),
		e.Unit.fiscal() && e.Op != Part && e.Op != Truncate && !e.Op.timed(),
		e.Unit == Weekday && e.Op != Part && e.Op != PartName,
		e.Op == PartName && e.Unit != Month && e.Unit != Weekday:
		return fmt.Sprintf("%s cannot take the unit %q", e.Op, e.Unit)
	case e.Op == Cast && typeNames[e.Kind] == "":
		return fmt.Sprintf("nothing can be cast to %q", e.Kind)
	}
	return cmp.Or(e.nestingProblem(), e.parameterProblem())
}

func (e Expr) nestingProblem() string {
	within := func(wanted func(Op) bool) bool {
		holds := func(child Expr) bool { return child.holds(wanted) }
		return slices.ContainsFunc(e.Args, holds) || slices.ContainsFunc(e.Per, holds) || e.Filter != nil && holds(*e.Filter)
	}
	switch {
	case (e.Op == Subquery || e.Op == In && (len(e.Args) == 1 || e.Query != nil)) && (e.Query == nil || len(e.Query.Select) != 1):
		return "a nested query must have one output"
	case e.Op == Lookup && (e.Query == nil || len(e.Query.Select) != len(e.Args)+1):
		return "a lookup's query must have an output for each key, and then one value"
	case e.Op == Lookup && !e.Query.keyedBy(len(e.Args)):
		return "a lookup's query may have several rows for one key"
	case e.Op == Lookup && within(Op.Aggregate):
		return "a lookup's key holds an aggregate"
	case e.Op.Aggregate() && within(Op.Aggregate):
		return "an aggregate holds another"
	case (e.Op.Aggregate() || e.Op.window() || e.Op == Lookup) && within(Op.window):
		return fmt.Sprintf("%s holds a window function, which needs a nested query", e.Op)
	}
	return ""
}

// parameterProblem checks the parts that must be plain numbers.
func (e Expr) parameterProblem() string {
	switch e.Op {
	case MovingSum, MovingAverage, Tile:
		if e.N < 1 {
			return fmt.Sprintf("%s needs an N of 1 or more", e.Op)
		}
	case Percentile, Shift, Truncate, Bin, Band:
		least := math.Inf(-1)
		if e.Op == Bin {
			least = 0
		}
		for _, arg := range e.Args[1:] {
			n, _ := strconv.ParseFloat(arg.Text, 64)
			if arg.Op != Literal || !arg.Kind.Numeric() {
				return fmt.Sprintf("the second argument of %s must be a number", e.Op)
			} else if n <= least {
				return fmt.Sprintf("%s needs a number above %v, not %s", e.Op, least, arg.Text)
			}
			least = n
		}
	}
	return ""
}
