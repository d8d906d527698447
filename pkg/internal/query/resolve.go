package query

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
)

// resolve checks a query, and spells its names as the catalog does now.
func (c *compiler) resolve(q Query) Query {
	if q.Over != nil {
		q.Over = new(c.resolve(*q.Over))
	} else if q.From != "" {
		q.From = c.tableName(q.From)
	}
	q = q.Rewrite(func(e Expr) Expr { return c.resolveNode(e, q.Over) })
	if problem := q.problem(); problem != "" {
		c.fail(&InvalidError{problem})
	}
	return q
}

func (q Query) problem() string {
	windowed := func(e Expr) bool { return e.holds(Op.window) }
	switch {
	case len(q.Select) == 0:
		return "it has no outputs"
	case q.Limit < 0:
		return "its limit is negative"
	case slices.ContainsFunc(q.Where, Expr.Aggregated):
		return "a condition on rows holds an aggregate"
	case len(q.Having) > 0 && !q.Aggregated():
		return "it has a condition on groups, but no aggregate"
	case slices.ContainsFunc(slices.Concat(q.Where, q.Having, q.GroupBy), windowed),
		q.ranked() && slices.ContainsFunc(q.OrderBy, func(o Order) bool { return windowed(o.Expr) }):
		return "it filters or ranks by a total, a running total or a previous value, which needs a nested query"
	}
	return ""
}

func (c *compiler) resolveNode(e Expr, over *Query) Expr {
	if problem := e.problem(); problem != "" {
		c.fail(&InvalidError{problem})
	}
	if e.Query != nil {
		e.Query = new(c.resolve(*e.Query))
	}
	switch {
	case over != nil && (e.Table != "" || e.Op == Column && !slices.Contains(Names(*over), e.Column)):
		c.fail(&InvalidError{fmt.Sprintf("its nested query has no output %q", e.Table+"."+e.Column)})
	case over == nil && e.Op == Column:
		e.Table, e.Column = c.columnName(e.Table + "." + e.Column)
		c.used.column(e)
	case e.Table != "":
		e.Table = c.tableName(e.Table)
	}
	if e.Via != "" {
		table, key := c.columnName(e.Via)
		e.Via = table + "." + key
	}
	return e
}

func (c *compiler) tableName(name string) string {
	t, err := c.cat.FindTable(name)
	if c.fail(err); err != nil {
		return name
	}
	return t.Name
}

func (c *compiler) columnName(qualified string) (table, column string) {
	t, found, err := c.cat.FindColumn(qualified)
	if c.fail(err); err != nil {
		table, column, _ = strings.Cut(qualified, ".")
		return table, column
	}
	return t.Name, found.Name
}

var (
	numeral = regexp.MustCompile(`^-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
	units   = []Unit{Year, Quarter, Month, Week, Day, Hour, Minute, Second, Weekday}
)

// problem says what is wrong with one node. Whatever is written into SQL without quotes is checked here.
func (e Expr) problem() string {
	op, known := operators[e.Op]
	switch {
	case !known:
		return fmt.Sprintf("unknown operator %q", e.Op)
	case len(e.Args) < op.least || len(e.Args) > op.most:
		return fmt.Sprintf("%s cannot take %d arguments", e.Op, len(e.Args))
	case e.Op == Literal && e.Kind.Numeric() && !numeral.MatchString(e.Text),
		e.Op == Literal && e.Kind == catalog.KindBoolean && e.Text != "true" && e.Text != "false":
		return fmt.Sprintf("%q is not of kind %s", e.Text, e.Kind)
	case op.dated && !slices.Contains(units, e.Unit),
		e.Unit == Weekday && e.Op != Part && e.Op != PartName,
		e.Op == PartName && e.Unit != Month && e.Unit != Weekday:
		return fmt.Sprintf("%s cannot take the unit %q", e.Op, e.Unit)
	case e.Op == Cast && typeNames[e.Kind] == "":
		return fmt.Sprintf("nothing can be cast to %q", e.Kind)
	case (e.Op == Subquery || e.Op == In && len(e.Args) == 1) && (e.Query == nil || len(e.Query.Select) != 1):
		return "a nested query must have one output"
	case e.Op.Aggregate() && (slices.ContainsFunc(e.Args, Expr.Aggregated) || e.Filter != nil && e.Filter.Aggregated()):
		return "an aggregate holds another"
	case len(e.Args) == 2 && (e.Op == Percentile || e.Op == Shift || e.Op == Truncate) && (e.Args[1].Op != Literal || !e.Args[1].Kind.Numeric()):
		return fmt.Sprintf("the second argument of %s must be a number", e.Op)
	}
	return ""
}
