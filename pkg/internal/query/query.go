// Package query holds the typed query: what a question asks for, apart from
// any join or dialect. Compile writes it as SQL, and Read as English.
//
// A query names columns of any tables and leaves the joins to the compiler.
// Each aggregate has a home, the finest table among its columns, and takes a
// row of that table at most once in each group, whatever else is joined.
package query

// Query asks for rows. When it aggregates, it groups by every output and
// every sort key that does not, and by GroupBy. Its JSON form is stored with
// past answers, so a field may be added but never renamed.
type Query struct {
	// From is the table whose rows are asked about. It may be left empty: it is
	// then the home of the aggregates, or the finest table among the outputs.
	From string `json:"from,omitempty"`
	// Over, when set, is read in place of any table. A column with no Table names one of its outputs.
	Over     *Query   `json:"over,omitempty"`
	Select   []Output `json:"select"`
	Distinct bool     `json:"distinct,omitempty"`
	// Where holds conditions on rows. One on the many side of a join holds when some row there meets it.
	Where []Expr `json:"where,omitempty"`
	// GroupBy holds keys that split groups without being shown, such as the id behind a name.
	GroupBy []Expr `json:"group_by,omitempty"`
	Having  []Expr `json:"having,omitempty"`
	// OrderBy comes first; the outputs break its ties, so that the order is always the same.
	OrderBy []Order `json:"order_by,omitempty"`
	// Limit keeps the first rows, or all when it is 0.
	Limit int `json:"limit,omitempty"`
	// Ties also keeps the rows that OrderBy cannot tell from the last one kept.
	Ties bool `json:"ties,omitempty"`
	// Within applies Limit to each group of rows that agree on these.
	Within []Expr `json:"within,omitempty"`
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
	var all []Expr
	for _, o := range q.Select {
		all = append(all, o.Expr)
	}
	all = append(append(append(all, q.GroupBy...), q.Within...), q.Having...)
	for _, o := range q.OrderBy {
		all = append(all, o.Expr)
	}
	return append(all, q.Where...)
}
