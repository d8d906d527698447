package query

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
)

// Compiled is a query as SQL, with the part of the catalog that it reads.
type Compiled struct {
	SQL       string
	Tables    []string
	Columns   []string // table.column, without those that only join
	Relations []catalog.Relation
	// Names are those of the result's columns: the query's, and a currency if the compiler added one.
	Names []string
	// Assumptions say how facts of the catalog changed the result, and how to correct one that is a guess.
	Assumptions []string
	Warnings    []catalog.Warning
}

// InvalidError says that a query makes no sense.
type InvalidError struct{ Problem string }

func (e *InvalidError) Error() string { return "the query cannot be compiled: " + e.Problem }

// Compile writes a query as one SELECT. It fails with a *catalog.NotFoundError,
// a *NoJoinError, an *AmbiguousJoinError or an *InvalidError.
func Compile(q Query, cat *catalog.Catalog, d Dialect) (Compiled, error) {
	return NewCompiler(cat, d).Compile(q)
}

// Compiler compiles many queries on one catalog, and keeps the join paths that it finds. It is not safe for concurrent use.
type Compiler struct {
	cat     *catalog.Catalog
	tables  map[string]*catalog.Table
	graph   *Graph
	dialect forms
}

// NewCompiler indexes a catalog, which must not change while the compiler is in use.
func NewCompiler(cat *catalog.Catalog, d Dialect) *Compiler {
	cat = cat.WithLongViews()
	tables := make(map[string]*catalog.Table, len(cat.Tables))
	for i := range cat.Tables {
		tables[cat.Tables[i].Name] = &cat.Tables[i]
	}
	return &Compiler{cat: cat, tables: tables, graph: NewGraph(cat), dialect: d.forms()}
}

// Compile is the function of that name, on the compiler's catalog and dialect.
func (c *Compiler) Compile(q Query) (Compiled, error) {
	one := &compilation{Compiler: *c}
	if len(q.Prefer) > 0 {
		one.graph = c.graph.Preferring(q.Prefer)
	}
	q = one.resolve(q, true)
	if one.err == nil {
		one.used.Names, one.used.SQL = Names(q), one.query(q, true)
	}
	if one.err != nil {
		return Compiled{}, one.err
	}
	return one.used, nil
}

// compilation is the work on one query. It keeps the first error, so that its methods can return plain text.
type compilation struct {
	Compiler
	used     Compiled
	resolved map[*Query]*Query // a nested query is often named many times
	lookups  int
	err      error
}

func (c *compilation) invalid(format string, args ...any) {
	c.fail(&InvalidError{fmt.Sprintf(format, args...)})
}

func (c *compilation) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

func including[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// statement is a SELECT whose parts are already SQL.
type statement struct {
	distinct                                       bool
	columns, where, groupBy, having, qualify, sort []string
	from                                           string
	limit                                          int
	scope                                          *scope // if set, the lookups that its expressions need are joined after from
}

func (s statement) String() string {
	sql := "SELECT "
	if s.distinct {
		sql += "DISTINCT "
	}
	sql += strings.Join(s.columns, ", ") + "\nFROM " + s.from + s.scope.lookupJoins() +
		clause("WHERE", s.where, " AND ") + clause("GROUP BY", mapped(s.groupBy, s.groupKey), ", ") + clause("HAVING", s.having, " AND ") +
		clause("QUALIFY", s.qualify, " AND ") + clause("ORDER BY", s.sort, ", ")
	if s.limit > 0 {
		sql += "\nLIMIT " + strconv.Itoa(s.limit)
	}
	return sql
}

// groupKey names a computed key by its place among the columns, for a server that may not see that the two are the same.
func (s statement) groupKey(key string) string {
	i := slices.IndexFunc(s.columns, func(column string) bool { return strings.HasPrefix(column, key+" AS ") })
	if i < 0 || s.scope == nil || !s.scope.dialect.bareAggregates || !strings.ContainsAny(key, "( ") {
		return key
	}
	return strconv.Itoa(i + 1)
}

func clause(keyword string, parts []string, separator string) string {
	if len(parts) == 0 {
		return ""
	}
	return "\n" + keyword + " " + strings.Join(parts, separator)
}

// nested indents a query in brackets. It leaves alone a line break inside a quoted name or string.
func nested(sql string) string {
	var b strings.Builder
	var quote byte
	for i := range len(sql) {
		b.WriteByte(sql[i])
		switch ch := sql[i]; {
		case ch == quote:
			quote = 0
		case quote == 0 && (ch == '\'' || ch == '"' || ch == '`'):
			quote = ch
		case quote == 0 && ch == '\n':
			b.WriteString("  ")
		}
	}
	return "(\n  " + b.String() + "\n)"
}

// query writes a resolved query. Only the outermost one, or one with a limit, needs its rows sorted.
func (c *compilation) query(q Query, outermost bool) string {
	if q.filtersWindows() {
		q = q.layered()
	}
	names := Names(q)
	s, q, st := c.rows(q)
	if c.err != nil {
		return ""
	}
	s.qualified = s.qualified || s.shadowed(q, names)
	if s.grouped(q) {
		st.groupBy = mapped(q.keys(), s.sql)
		st.having = mapped(q.Having, s.condition)
	} else {
		st.distinct = q.Distinct
	}
	for i, o := range q.Select {
		column := s.sql(o.Expr)
		if o.Expr.Op != Column || !strings.HasSuffix("."+column, "."+c.name(names[i])) {
			column += " AS " + c.name(names[i])
		}
		st.columns = append(st.columns, column)
	}
	if q.ranked() {
		return s.ranked(q, st, names).String()
	}
	if st.limit = q.Limit; outermost && !q.Scalar() || q.Limit > 0 {
		st.sort = s.sortKeys(q, names)
	}
	return st.String()
}

// grouped reports whether the query is written with GROUP BY or aggregates. MySQL cannot test a computed output of SELECT DISTINCT for NULL.
func (s *scope) grouped(q Query) bool {
	computed := s.dialect.bareAggregates && !slices.ContainsFunc(q.Exprs(), windowed) && slices.ContainsFunc(q.keys(), s.computed)
	return len(q.GroupBy) > 0 || q.Aggregated() || q.Distinct && (!q.plainlyDistinct() || computed)
}

func (q Query) ranked() bool {
	return q.Limit > 0 && (q.Ties && len(q.OrderBy) > 0 || len(q.Within) > 0)
}

// Scalar reports whether the query gives one row, whatever the data.
func (q Query) Scalar() bool { return q.Aggregated() && len(q.keys()) == 0 }

// plainlyDistinct reports whether SELECT DISTINCT will do: it cannot sort by what it does not show, and it comes after ranking.
func (q Query) plainlyDistinct() bool {
	return !q.ranked() && !slices.ContainsFunc(q.OrderBy, func(o Order) bool { return q.position(o.Expr) < 0 })
}

func (q Query) position(e Expr) int {
	return slices.IndexFunc(q.Select, func(o Output) bool { return o.Expr.Same(e) })
}

// shadowed reports whether an output takes the name of a column that the query also reads.
func (s *scope) shadowed(q Query, names []string) bool {
	for _, e := range q.Exprs() {
		for node := range e.Walk() {
			if i := slices.Index(names, node.Column); i >= 0 && !q.Select[i].Expr.Same(node) {
				return true
			}
		}
	}
	return false
}

// sortKeys orders by what was asked, and then by every output that can be compared.
func (s *scope) sortKeys(q Query, names []string) []string {
	return mapped(q.fullOrder(s.cat), func(o Order) string {
		value := s.sql(o.Expr)
		key := value
		if i := q.position(o.Expr); i >= 0 {
			key = s.name(names[i])
		}
		switch c := columnOf(o.Expr, s.cat); {
		case o.Descending:
		case o.Expr.Op == Count, c != nil && o.Expr.Table == s.nodes[0].table && o.Expr.Via == "" && c.Profile.Nulls == 0 && (c.Profile.Unique || !c.Profile.Sampled && len(q.OrderBy) == 0):
			return key // which is never NULL
		case s.grouped(q) && s.computed(o.Expr) && !o.Expr.Aggregated() && !windowed(o.Expr):
			value = "min(" + value + ")" // the group's key, in a form that the server lets be tested
		}
		return s.sortKey(key, value, o)
	})
}

func (q Query) fullOrder(cat *catalog.Catalog) []Order {
	var order []Order
	add := func(o Order) {
		if !slices.ContainsFunc(order, func(earlier Order) bool { return earlier.Expr.Same(o.Expr) }) {
			order = append(order, o)
		}
	}
	for _, e := range q.Within {
		add(Order{Expr: e})
	}
	for _, o := range q.OrderBy {
		add(o)
	}
	for _, o := range q.Select {
		if KindOf(o.Expr, cat) != catalog.KindNested && !o.Expr.holds(Op.window) {
			add(Order{Expr: o.Expr})
		}
	}
	return order
}

// sortKey sorts by a key, which may be the name of an output. Its value is what that stands for.
func (s *scope) sortKey(key, value string, o Order) string {
	if o.Descending {
		return fill(s.dialect.descending, []string{key, value})
	}
	return fill(s.dialect.ascending, []string{key, value})
}

// ranked applies a limit that keeps ties, or that holds within groups.
func (s *scope) ranked(q Query, st statement, names []string) statement {
	function, order := "rank", q.OrderBy
	if !q.Ties {
		function, order = "row_number", q.fullOrder(s.cat)
	}
	rank := function + "()" + s.over(q.Within, order, "")
	if s.dialect.qualify {
		st.qualify = []string{rank + " <= " + strconv.Itoa(q.Limit)}
		st.sort = s.sortKeys(q, names)
		return st
	}
	st.columns = append(st.columns, rank+" AS _rank", "row_number()"+s.over(nil, q.fullOrder(s.cat), "")+" AS _place")
	return statement{
		columns: mapped(names, s.name),
		from:    nested(st.String()) + " AS ranked",
		where:   []string{"_rank <= " + strconv.Itoa(q.Limit)},
		sort:    []string{"_place"},
	}
}
