package audit

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/sqltree"
)

// use is one mention of a table in a FROM clause.
type use struct{ *catalog.Table }

// field is a stored column, in one use of its table.
type field struct {
	*catalog.Column
	use *use
}

func (u *use) field(name string) field { return field{u.Column(name), u} }

// source is what a FROM clause calls by one name: a table, or a nested query's result.
type source struct {
	name   string
	use    *use
	result *block
}

// block is one SELECT, with its names resolved.
type block struct {
	node    *sqltree.Node
	outer   *block
	sources []source
	// uses and conditions include those of the queries in its FROM clause.
	uses       []*use
	conditions []expr
	// thinned holds the tables that may have been cut down to chosen rows, such as the last of each account.
	thinned map[*use]bool
	// joined holds the pairs of columns by which it joins tables, dropping the rows that find no partner.
	joined     [][2]field
	aggregates []aggregate
	keys       []expr
	// lacks holds the names that are not among its outputs. A star would have each looked for again by every way down.
	lacks map[string]bool
}

// query audits a query node, and returns its SELECT. A set operation's outputs cannot be traced, so it has none.
func (a *auditor) query(n *sqltree.Node, outer *block, named map[string]*block) *block {
	if n == nil {
		return nil
	}
	for _, cte := range n.In(sqltree.RoleCTE) {
		named = maps.Clone(named)
		if named == nil {
			named = map[string]*block{}
		}
		for _, body := range cte.Children {
			named[strings.ToLower(cte.Last())] = a.query(body, outer, named)
		}
	}
	if n.Type != "SELECT_NODE" {
		for _, side := range n.Children {
			if strings.HasSuffix(side.Type, "_NODE") {
				a.query(side, outer, named)
			}
		}
		return nil
	}
	b := &block{node: n, outer: outer, thinned: map[*use]bool{}, lacks: map[string]bool{}}
	a.from(b, n.Child("from_table"), named)
	for _, e := range b.exprs() {
		for part := range e.parts() {
			if part.Class == "SUBQUERY" {
				a.query(part.Child("subquery"), b, named)
			}
		}
	}
	for _, where := range b.in("where_clause") {
		b.filter(where, true)
	}
	for _, having := range b.in("having") {
		b.conditions = append(b.conditions, having.conjuncts()...)
	}
	b.aggregates = b.findAggregates()
	b.keys = b.findKeys()
	a.check(b)
	return b
}

func (a *auditor) from(b *block, n *sqltree.Node, named map[string]*block) {
	if n == nil {
		return
	}
	name := strings.ToLower(n.Last())
	result, isNamed := named[name]
	switch {
	case n.Type == "JOIN":
		a.from(b, n.Child("left"), named)
		left := len(b.sources)
		a.from(b, n.Child("right"), named)
		b.join(n, left)
	case n.Type == "SUBQUERY":
		b.read(n.Alias, a.query(n.Child("subquery"), b.outer, named))
	case n.Type != "BASE_TABLE":
	case isNamed && len(n.Name) == 1:
		b.read(aliasOr(n, name), result)
	case a.cat.Table(name) != nil:
		u := &use{a.cat.Table(name)}
		b.sources, b.uses = append(b.sources, source{name: aliasOr(n, name), use: u}), append(b.uses, u)
	}
}

func aliasOr(n *sqltree.Node, name string) string {
	if n.Alias != "" {
		return n.Alias
	}
	return name
}

// read takes a nested query's result as a source.
func (b *block) read(name string, result *block) {
	if result == nil {
		return
	}
	b.sources = append(b.sources, source{name: name, result: result})
	for _, c := range result.conditions {
		// Without this check, a CTE that is read twice would double the conditions at each level of nesting.
		if !slices.Contains(b.conditions, c) {
			b.conditions = append(b.conditions, c)
		}
	}
	thins := result.has("DISTINCT_MODIFIER") || result.has("LIMIT_MODIFIER") || result.node.Child("qualify") != nil || len(result.keys) > 0
	for _, u := range result.uses {
		if !slices.Contains(b.uses, u) {
			b.uses = append(b.uses, u)
		}
		b.thinned[u] = thins || result.thinned[u]
	}
}

// join takes in a join's conditions. The sources from left on are those of its right side.
func (b *block) join(n *sqltree.Node, left int) {
	inner := n.JoinType == "INNER"
	if on := n.Child("condition"); on != nil {
		b.filter(expr{on, b}, inner)
	}
	for _, column := range n.Using {
		var sides []*sqltree.Node
		for _, sources := range [][]source{b.sources[:left], b.sources[left:]} {
			if i := slices.IndexFunc(sources, func(s source) bool { return s.has(column) }); i >= 0 {
				sides = append(sides, &sqltree.Node{Class: "COLUMN_REF", Name: []string{sources[i].name, column}})
			}
		}
		b.filter(expr{&sqltree.Node{Type: "COMPARE_EQUAL", Children: sides}, b}, inner)
	}
}

// filter takes in a condition on rows.
func (b *block) filter(condition expr, drops bool) {
	for _, c := range condition.conjuncts() {
		b.conditions = append(b.conditions, c)
		if sides := c.arguments(); drops && c.Type == "COMPARE_EQUAL" && len(sides) == 2 {
			x, isX := sides[0].bare()
			if y, isY := sides[1].bare(); isX && isY && slices.Contains(b.uses, x.use) && slices.Contains(b.uses, y.use) {
				b.joined = append(b.joined, [2]field{x, y})
			}
		}
		// A condition on a row's rank, or on other rows of its table, is how SQL picks one row of each series.
		for _, u := range b.uses {
			b.thinned[u] = b.thinned[u] || c.ranks() || c.queries(u)
		}
	}
}

// queries reports whether an expression holds a query of the same table as a use.
func (e expr) queries(u *use) bool {
	for n := range e.All() {
		if n.Type == "BASE_TABLE" && strings.EqualFold(n.Last(), u.Name) {
			return true
		}
	}
	return false
}

func (b *block) has(modifier string) bool {
	return slices.ContainsFunc(b.node.In("modifiers"), func(n *sqltree.Node) bool { return n.Type == modifier })
}

func (b *block) in(role string) []expr { return expr{b.node, b}.in(role) }

// exprs lists the block's own expressions, but not the conditions of its joins.
func (b *block) exprs() []expr {
	return slices.Concat(b.in("select_list"), b.in("where_clause"), b.in("having"), b.in("qualify"), b.in("modifiers"))
}

// findKeys lists what the block groups by. Beside an aggregate, SQL allows no other outputs, so GROUP BY ALL needs no case of its own.
func (b *block) findKeys() []expr {
	keys := b.in("group_expressions")
	for i, key := range keys {
		keys[i] = b.positional(key)
	}
	if len(keys) > 0 || len(b.aggregates) == 0 {
		return keys
	}
	return slices.DeleteFunc(b.in("select_list"), func(e expr) bool { return e.aggregated() || len(e.fields()) == 0 })
}

// positional gives the output that a number in GROUP BY or ORDER BY stands for.
func (b *block) positional(e expr) expr {
	outputs := b.in("select_list")
	if n, err := strconv.Atoi(e.Literal.Text); err == nil && n >= 1 && n <= len(outputs) {
		return outputs[n-1]
	}
	return e
}

func (s source) has(column string) bool {
	_, _, ok := s.find(column)
	return ok
}

// find gives a source's column: a stored one, or the expression that a nested query computes for it.
func (s source) find(column string) (stored field, computed expr, ok bool) {
	if s.use != nil {
		stored = s.use.field(column)
		return stored, expr{}, stored.Column != nil
	}
	starred := false
	for _, output := range s.result.in("select_list") {
		starred = starred || output.Class == "STAR"
		if strings.EqualFold(output.Alias, column) || output.Alias == "" && output.Class == "COLUMN_REF" && strings.EqualFold(output.Last(), column) {
			return field{}, output, true
		}
	}
	for _, inner := range s.result.sources {
		if starred && !ok && !s.result.lacks[column] {
			stored, computed, ok = inner.find(column)
		}
	}
	s.result.lacks[column] = !ok
	return stored, computed, ok
}
