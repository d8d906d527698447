package query

import (
	"slices"
	"strconv"
	"strings"
)

// lookupJoin is a Lookup's result, joined to a scope.
type lookupJoin struct {
	lookup      Expr
	join, value string
}

// lookup joins a result, once however often it is read, and writes its value.
// The join goes to the outermost scope that has its keys, since ON may not look outside an EXISTS.
func (s *scope) lookup(e Expr) string {
	if s.outer != nil && !slices.ContainsFunc(e.sources(), func(src source) bool { return s.outer.find(src) == nil }) {
		return s.outer.lookup(e)
	}
	if i := slices.IndexFunc(s.joins, func(j lookupJoin) bool { return j.lookup.Same(e) }); i >= 0 {
		return s.joins[i].value
	}
	alias, names := s.lookupAlias(), Names(*e.Query)
	column := func(i int) Expr { return Expr{Op: verbatim, Text: alias + "." + s.name(names[i])} }
	on := make([]string, len(e.Args))
	for i, key := range e.Args {
		equal := Call(Equal, column(i), key)
		if e.nullKeys {
			equal.Op = matches
		}
		on[i] = s.sql(equal)
	}
	value := column(len(e.Args))
	if e.Query.value().Op == Count {
		value = Call(Coalesce, value, Number(0))
	}
	j := lookupJoin{e, "\nLEFT JOIN " + nested(s.query(*e.Query, false)) + " AS " + alias + " ON " + strings.Join(on, " AND "), s.sql(value)}
	s.joins = append(s.joins, j)
	return j.value
}

func (c *compilation) lookupAlias() string {
	for {
		c.lookups++
		if alias := "lookup_" + strconv.Itoa(c.lookups); c.tables[alias] == nil {
			return alias
		}
	}
}

func (s *scope) lookupJoins() string {
	if s == nil {
		return ""
	}
	return strings.Join(mapped(s.joins, func(j lookupJoin) string { return j.join }), "")
}

func (q Query) looksUp() bool {
	return slices.ContainsFunc(q.Exprs(), func(e Expr) bool { return e.holds(func(op Op) bool { return op == Lookup }) })
}

// keyedBy reports whether the query has at most one row for each value of its first n outputs.
func (q Query) keyedBy(n int) bool {
	among := func(keys []Expr) bool {
		return !slices.ContainsFunc(keys, func(key Expr) bool { i := q.position(key); return i < 0 || i >= n })
	}
	return q.Aggregated() && among(q.keys()) || q.Limit == 1 && !q.Ties && among(q.Within)
}
