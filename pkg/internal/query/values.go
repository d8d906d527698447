package query

import (
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
)

// valueReader rewrites the expressions of one query to read each column as what its values mean.
type valueReader struct {
	*compilation
	query Query
	// ownRow says that a column is read from its own row, even if its entity has it on another.
	ownRow bool
}

func (r valueReader) expr(e Expr) Expr {
	if e.Op == Column && e.Table != "" {
		return r.stored(e)
	}
	if e.Op.Aggregate() {
		return r.aggregate(e)
	}
	return r.node(e.below(r.expr))
}

func (r valueReader) aggregate(e Expr) Expr {
	args := e.Args
	e.Args = nil
	e = e.below(r.expr)
	r.ownRow = e.Plain || len(e.Per) > 0 && !r.readsLines(e.Per[0])
	e.Args = mapped(args, r.expr)
	return r.node(e)
}

// readsLines reports whether the query tells apart the rows that share an entity's key.
func (r valueReader) readsLines(key Expr) bool {
	if key.Op != Column || key.Table == "" {
		return true
	}
	entities := r.findTable(key.Table).Meaning.Entities.Value
	i := slices.IndexFunc(entities, func(e catalog.Entity) bool { return e.Key == key.Column })
	return i < 0 || slices.ContainsFunc(slices.Concat(mapped(r.query.Exprs(), Expr.columns)...), func(e Expr) bool {
		return !e.Same(key) && (e.Table != key.Table || !slices.Contains(entities[i].Columns, e.Column))
	})
}

// stored reads a column on the workspace's clocks, and from whichever row of its entity has it.
func (r valueReader) stored(e Expr) Expr {
	entity, ok := FilledOnce(r.findTable(e.Table), e.column)
	if !ok || r.ownRow {
		return r.localTime(e)
	}
	r.assume(fmt.Sprintf("%s is filled in on one row of each %s, and holds for them all", e.Column, entity.Name))
	own := r.localTime(e)
	shared := PerKey(Call(Max, own), []Expr{r.sibling(e, entity.Key)})
	shared.Query.Plain, shared.column = true, own.column
	return shared
}

// node makes an operator take the values that it needs. Its arguments have been rewritten.
func (r valueReader) node(e Expr) Expr {
	switch takes := operators[e.Op].takes; {
	case e.Op == IsNull, e.Op == Count:
		e.Args = mapped(e.Args, r.present)
	case e.Op == Not:
		return r.negation(e)
	case e.Op == Cast && e.Kind != catalog.KindText:
		e.Args = mapped(e.Args, r.value)
		if inner := e.Args[0]; inner.Op == Cast && inner.Kind == kindFloat {
			e.Args = inner.Args
		}
	case takes == alike || e.Op == Coalesce:
		// Text is compared with the text that is stored, so that a note or a placeholder can be asked for.
		if slices.ContainsFunc(e.Args, func(arg Expr) bool { return kindWords[KindOf(arg, r.cat)] != "" && KindOf(arg, r.cat) != kindText }) && !r.namesPlaceholder(e) {
			e.Args = r.together(e.Args)
		} else if e.Op == Coalesce {
			e.Args = mapped(e.Args, r.present)
		}
	case e.Op.window():
		e.Args[0] = r.value(e.Args[0])
		if e.Op.timed() {
			e.Args[1] = r.value(e.Args[1])
		}
	case takes == ordered:
		e.Args = r.together(e.Args)
	case takes == numbers || takes == quantities || takes == dates:
		e.Args = mapped(e.Args, r.value)
	}
	if e.Op == NotEqual && !e.Plain && e.Args[1].Op == Literal && r.keepsMissing(e.Args[0]) {
		e.Op = differs
	}
	return r.onCalendar(e)
}

func (valueReader) namesPlaceholder(e Expr) bool {
	c := e.Args[0].column
	return c != nil && slices.ContainsFunc(e.Args[1:], func(arg Expr) bool { return arg.Op == Literal && slices.Contains(c.Meaning.Missing.Value, arg.Text) })
}

// together reads values that are compared. Beside a clock time or a duration, text such as '14:30' is one too.
func (r valueReader) together(args []Expr) []Expr {
	i := slices.IndexFunc(args, func(e Expr) bool { return e.column != nil && form(e.column) != "" })
	return mapped(args, func(e Expr) Expr {
		switch {
		case i < 0 || e.Op != Literal || e.Kind != kindText:
			return r.value(e)
		case form(args[i].column) == catalog.FormClock:
			return Call(timeOfDay, e)
		case form(args[i].column) == catalog.FormDuration:
			return hours(e)
		case form(args[i].column) == catalog.FormDate:
			return cast(e, catalog.KindDate)
		default:
			return cast(e, kindFloat)
		}
	})
}

// value reads an expression as the number or the time that it stands for.
func (r valueReader) value(e Expr) Expr {
	switch {
	case e.column != nil:
		c, table := e.column, e.table()
		holds := c.Meaning.Holds
		if form(c) == catalog.FormDuration {
			r.assumeFact(holds.Guess(), c.Name+" is a length of time, given in hours", table+"."+c.Name+" --holds duration", "--holds ''")
		}
		if form(c) != "" && holds.Value.Notes > 0 {
			r.warn(Unreadable(table, c))
		}
		return parsed(r.present(e), c)
	case e.Op == Case:
		e.Args = slices.Clone(e.Args)
		for i := range e.Args {
			if i%2 == 1 || i == len(e.Args)-1 {
				e.Args[i] = r.value(e.Args[i])
			}
		}
	}
	return e
}

// table names the table of the stored column that an expression gives.
func (e Expr) table() string {
	if e = e.root(); e.Op == Lookup {
		return e.Args[0].Table
	}
	return e.Table
}

// present makes a column's placeholders missing.
func (r valueReader) present(e Expr) Expr {
	c := e.column
	if c == nil || len(c.Meaning.Missing.Value) == 0 {
		return e
	}
	r.assumeFact(c.Meaning.Missing.Guess(), "the placeholders in "+c.Name+" count as missing", e.table()+"."+c.Name+" --missing VALUE", "--missing ''")
	for _, placeholder := range c.Meaning.Missing.Value {
		if value := storedValue(c.Kind, placeholder); value.Kind == c.Kind {
			e = Call(NullIf, e, value)
		}
	}
	return e
}

// form says what a column must be parsed as, if anything.
func form(c *catalog.Column) catalog.Form {
	switch held := c.Meaning.Holds.Value.Form; {
	case c.Kind == catalog.KindOther && (held == catalog.FormDuration || c.Notation.Duration):
		return catalog.FormDuration
	case c.Kind == catalog.KindOther && held == catalog.FormClock, c.Kind == kindText && held != catalog.FormList:
		return held
	default:
		return ""
	}
}

// parsed reads a value of a column as what the column holds. What does not fit is missing.
func parsed(e Expr, c *catalog.Column) Expr {
	layout := c.Meaning.Holds.Value.Layout
	switch held := form(c); {
	case held == catalog.FormNumber:
		return cast(e, kindFloat)
	case held == catalog.FormDuration && strings.HasPrefix(c.Type, "INTERVAL"):
		return Call(intervalHours, e)
	case held == catalog.FormDuration:
		return hours(cast(e, kindText))
	case held == catalog.FormClock && c.Kind == kindText && layout != "":
		return Call(timeOfDay, Call(parseTime, e, String(layout)))
	case held == catalog.FormDate && layout == "":
		return cast(e, catalog.KindDate)
	case held == catalog.FormDate && strings.ContainsAny(layout, "HI"):
		return Call(parseTime, e, String(layout))
	case held == catalog.FormDate:
		return Call(ParseDate, e, String(layout))
	default:
		return e
	}
}

// hours reads text of the form h:mm or h:mm:ss.
func hours(text Expr) Expr {
	part := func(n float64) Expr { return cast(Call(splitPart, text, String(":"), Number(n)), kindFloat) }
	seconds := Call(Add, Call(Multiply, part(1), Number(3600)), Call(Multiply, part(2), Number(60)), Call(Coalesce, part(3), Number(0)))
	return Call(Divide, seconds, Number(3600))
}

// negation makes "not X" hold for the rows where X cannot be told, which SQL would drop.
func (r valueReader) negation(e Expr) Expr {
	switch inner := e.Args[0]; {
	case e.Plain || inner.Op == IsNull || inner.Op == Exists || inner.Op == Not || inner.Aggregated() || !r.keepsMissing(inner):
		return e
	case inner.Op == Equal && inner.Args[1].Op == Literal:
		return Call(differs, inner.Args...)
	default:
		return Call(Not, Call(Coalesce, inner, Lit(kindTruth, "false")))
	}
}

// keepsMissing reports whether a negated condition must take care of rows with no value, and says so where there are some.
func (r valueReader) keepsMissing(e Expr) bool {
	if e.Aggregated() {
		return false
	}
	keeps := false
	for node := range e.Walk() {
		if c := node.column; c != nil && c.Profile.Nulls > 0 {
			r.assume(`"not" keeps the rows with no ` + c.Name)
		}
		keeps = keeps || node.Op == Lookup || node.Op == Column && (node.Table == "" || mayBeMissing(node.column) || r.mayLackPartner(node))
	}
	return keeps
}

func mayBeMissing(c *catalog.Column) bool {
	return c.Profile.Nulls > 0 || c.Profile.Sampled || len(c.Meaning.Missing.Value) > 0 || c.Meaning.Holds.Value.Notes > 0
}

// mayLackPartner reports whether a row of the query may have no row of a column's table.
func (r valueReader) mayLackPartner(column Expr) bool {
	loose := func(s Step) bool {
		return !s.Down && (s.Relation.Unmatched.Value > 0 || mayBeMissing(r.findColumn(r.findTable(s.Relation.FromTable), s.Relation.FromColumn)))
	}
	return column.Via != "" || slices.ContainsFunc(append(sourcesOf(r.query.Exprs()), source{table: r.query.From}), func(src source) bool {
		path, ok := r.graph.Path(src.table, column.Table)
		return ok && slices.ContainsFunc(path.Steps, loose)
	})
}

// sortedByValue sorts bands by their edges, and text by what it holds. Where an output
// of such a kind only breaks ties, it and those before it become sort keys.
func (q Query) sortedByValue(c *compilation) Query {
	key := func(e Expr) Expr {
		if e.column != nil && !q.Plain && (form(e.column) != "" || e.column.Kind != kindText) {
			return valueReader{compilation: c}.value(e)
		}
		return e.bandOrder()
	}
	for i, o := range q.OrderBy {
		q.OrderBy[i].Expr = key(o.Expr)
	}
	special := func(o Output) bool {
		return o.Expr.root().Op == Band || !q.Plain && o.Expr.column != nil && o.Expr.column.Kind == kindText && form(o.Expr.column) != ""
	}
	if i := slices.IndexFunc(q.Select, special); i >= 0 && len(q.OrderBy) == 0 && !q.Ties {
		for _, o := range q.Select[:i+1] {
			if e := o.Expr.bandOrder(); e.column != nil && !q.Plain {
				q.OrderBy = append(q.OrderBy, Order{Expr: parsed(e, e.column)})
			} else if !windowed(e) && KindOf(e, c.cat) != catalog.KindNested {
				q.OrderBy = append(q.OrderBy, Order{Expr: e})
			}
		}
	}
	return q
}
