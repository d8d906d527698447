// Package query holds the typed query: what a question asks for, apart from
// any join or dialect. Compile writes it as SQL, and Read as English.
//
// A query names columns of any tables and leaves the joins to the compiler.
// Each aggregate has a home, the finest table among its columns, and takes a
// row of that table at most once in each group, whatever else is joined.
//
// Compiling has two passes. The first (resolve.go) checks each name and type,
// and rewrites the query to follow the catalog's facts (facts.go). The second
// (compile.go) chooses the joins and writes the SQL.
package query

import "slices"

// Query asks for rows. When it aggregates, it groups by every output and
// every sort key that does not, and by GroupBy. Its JSON form is stored with
// past answers, so a field may be added but never renamed.
type Query struct {
	// From is the table whose rows are asked about. It may be left empty: it is
	// then the home of the aggregates, or the finest table among the outputs.
	From string `json:"from,omitempty"`
	// Over, when set, is read in place of any table. A column with no Table names one of its outputs.
	Over *Query `json:"over,omitempty"`
	// With holds further results, which are combined with Over's in turn.
	With   []Operand `json:"with,omitempty"`
	Select []Output  `json:"select"`
	// Distinct drops repeated rows from a query that does not aggregate.
	Distinct bool `json:"distinct,omitempty"`
	// Where holds conditions on rows. One on the many side of a join holds when some row there meets it.
	Where []Expr `json:"where,omitempty"`
	// GroupBy holds keys that split groups without being shown, such as the id behind a name.
	GroupBy []Expr `json:"group_by,omitempty"`
	Having  []Expr `json:"having,omitempty"`
	// Fill gives a row to each period that has none.
	Fill *Fill `json:"fill,omitempty"`
	// Qualify holds conditions on the result's rows. They apply after its window functions, and before Limit.
	Qualify []Expr `json:"qualify,omitempty"`
	// OrderBy comes first; the outputs break its ties, so that the order is always the same.
	OrderBy []Order `json:"order_by,omitempty"`
	// Limit keeps the first rows, or all when it is 0.
	Limit int `json:"limit,omitempty"`
	// Ties also keeps the rows that OrderBy cannot tell from the last one kept.
	Ties bool `json:"ties,omitempty"`
	// Within applies Limit to each group of rows that agree on these.
	Within []Expr `json:"within,omitempty"`
	// Prefer holds the foreign keys, as table.column, to take where two join paths are equally short.
	Prefer []string `json:"prefer,omitempty"`
	// Plain takes the rows as they are stored, whatever the catalog says that they mean.
	Plain bool `json:"plain,omitempty"`

	currencies []string // the outputs that the compiler added, to keep currencies apart
}

// Operand is a result that is combined with another of as many columns.
type Operand struct {
	Op    SetOp `json:"op"`
	Query Query `json:"query"`
}

// SetOp is a way of combining two results.
type SetOp string

// All but UnionAll drop repeated rows.
const (
	Union     SetOp = "union"
	UnionAll  SetOp = "union all"
	Intersect SetOp = "intersect"
	Except    SetOp = "except"
)

// Combine gives the union, intersection or difference of results, under the first one's names.
func Combine(op SetOp, first Query, others ...Query) Query {
	return Query{
		Over:   &first,
		With:   mapped(others, func(q Query) Operand { return Operand{op, q} }),
		Select: Outputs(mapped(Names(first), output)...),
	}
}

// output is a column of the query that another reads.
func output(name string) Expr { return Col("", name) }

// Fill completes the first key that is a Truncate, a year or a Bin, for each
// combination of the other keys. In a row that it adds, sums and counts are 0.
// An end that is not given is that of the data, within the conditions on the key's own column.
type Fill struct {
	From *Expr `json:"from,omitempty"` // a literal in the first period
	To   *Expr `json:"to,omitempty"`   // a literal in the last
}

// Output is a column of the result. Without a Name, one is made from the expression.
type Output struct {
	Expr Expr   `json:"expr"`
	Name string `json:"name,omitempty"`
}

// Order is a sort key. Missing values come last in either direction.
type Order struct {
	Expr       Expr `json:"expr"`
	Descending bool `json:"descending,omitempty"`
}

// Outputs makes an unnamed output of each expression.
func Outputs(exprs ...Expr) []Output {
	outputs := make([]Output, len(exprs))
	for i, e := range exprs {
		outputs[i].Expr = e
	}
	return outputs
}

// Exprs lists the query's own expressions, without those of Over.
func (q Query) Exprs() []Expr {
	all := make([]Expr, 0, len(q.Select)+len(q.GroupBy)+len(q.Within)+len(q.Having)+len(q.Qualify)+len(q.OrderBy)+len(q.Where))
	for _, o := range q.Select {
		all = append(all, o.Expr)
	}
	all = append(append(append(append(all, q.GroupBy...), q.Within...), q.Having...), q.Qualify...)
	for _, o := range q.OrderBy {
		all = append(all, o.Expr)
	}
	return append(all, q.Where...)
}

// Aggregated reports whether the query sums its rows up.
func (q Query) Aggregated() bool { return slices.ContainsFunc(q.Exprs(), Expr.Aggregated) }

// Rewrite returns a copy with Expr.Rewrite applied to each of Exprs.
func (q Query) Rewrite(change func(Expr) Expr) Query {
	return q.each(func(e Expr) Expr { return e.Rewrite(change) })
}

func (q Query) each(change func(Expr) Expr) Query {
	q.Select, q.OrderBy = slices.Clone(q.Select), slices.Clone(q.OrderBy)
	for i, o := range q.Select {
		q.Select[i].Expr = change(o.Expr)
	}
	for i, o := range q.OrderBy {
		q.OrderBy[i].Expr = change(o.Expr)
	}
	for _, list := range []*[]Expr{&q.Where, &q.GroupBy, &q.Having, &q.Within, &q.Qualify} {
		*list = mapped(*list, change)
	}
	return q
}

// keys lists what a query that aggregates groups by.
func (q Query) keys() []Expr {
	var keys []Expr
	var collect func(Expr)
	collect = func(e Expr) {
		switch {
		case e.Op.Aggregate():
		case e.Aggregated() || e.holds(Op.window):
			for _, arg := range e.Args {
				collect(arg)
			}
		case len(e.sources()) > 0 && !slices.ContainsFunc(keys, e.Same):
			keys = append(keys, e)
		}
	}
	for _, e := range q.shown() {
		collect(e)
	}
	return keys
}

// aggregates lists each aggregate of the query once.
func (q Query) aggregates() []Expr {
	var found []Expr
	for _, e := range q.Exprs() {
		for node := range e.Walk() {
			if node.Op.Aggregate() && !slices.ContainsFunc(found, node.Same) {
				found = append(found, node)
			}
		}
	}
	return found
}

func mapped[From, To any](items []From, change func(From) To) []To {
	if len(items) == 0 {
		return nil
	}
	changed := make([]To, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}
