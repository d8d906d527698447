package privacy

import (
	"slices"
	"strings"

	"flyquery/pkg/catalog"
)

// readsPersonal reports whether a query may read a personal column: by its name,
// or without it, through a star, a position or a whole row. In doubt it says yes.
func (p *Policy) readsPersonal(sql string) bool {
	tokens := slices.DeleteFunc(tokenize(sql), func(t token) bool { return t.kind == comment })
	for _, table := range p.catalog.Tables {
		if slices.ContainsFunc(table.Columns, personal) && slices.ContainsFunc(tokens, naming(table.Name)) &&
			(namesPersonal(tokens, table) || hasWildcard(tokens) || readsWholeRows(tokens, table.Name)) {
			return true
		}
	}
	return false
}

// naming counts strings too, since DuckDB takes FROM 'orders' and row['email'].
func naming(names ...string) func(token) bool {
	return func(t token) bool {
		return (t.isName() || t.kind == stringLiteral) &&
			slices.ContainsFunc(names, func(name string) bool { return name != "" && strings.EqualFold(name, t.value) })
	}
}

func namesPersonal(tokens []token, table catalog.Table) bool {
	return slices.ContainsFunc(table.Columns, func(c catalog.Column) bool {
		names := append([]string{c.Name, c.Header}, c.FormerNames...)
		return personal(c) && slices.ContainsFunc(tokens, naming(names...))
	})
}

// at is tokens[i], or an empty symbol beyond either end.
func at(tokens []token, i int) token {
	if i < 0 || i >= len(tokens) {
		return token{}
	}
	return tokens[i]
}

var clauses = []string{"select", "where", "group", "having", "order", "limit", "offset", "qualify", "window", "union", "except", "intersect"}

func hasWildcard(tokens []token) bool {
	for i, t := range tokens {
		before, after := at(tokens, i-1), at(tokens, i+1)
		counted := before.is("(") && after.is(")") && at(tokens, i-2).is("count")
		switch {
		case t.is("#", "pivot", "unpivot", "pivot_wider", "pivot_longer", "match_recognize"),
			t.is("columns") && after.is("("),
			t.is("*") && !counted && !multiplies(before, after):
			return true
		}
	}
	return false
}

func multiplies(before, after token) bool {
	left := before.is(")", "]") || before.kind != symbol && !before.is("select", "distinct", "all", "by")
	right := after.is("(", "-", "+") || after.kind != symbol && !after.is(clauses...) &&
		!after.is("from", "as", "exclude", "replace", "rename", "like", "ilike", "glob", "similar", "not", "using", "fetch")
	return left && right
}

// scope is one level of brackets.
type scope struct {
	selects bool // it has a SELECT list; DuckDB's bare FROM means every column
	inFrom  bool
}

// readsWholeRows reports whether a table, or its alias, appears other than as a plain source or before a dot.
func readsWholeRows(tokens []token, table string) bool {
	names, sources := []string{table}, map[int]bool{}
	scopes := []scope{{}}
	for i, t := range tokens {
		here := scopes[len(scopes)-1]
		if naming(table)(t) && here.inFrom && startsSource(at(tokens, i-1)) {
			alias := i + 1
			if at(tokens, alias).is("as") {
				alias++
			}
			sources[i] = true
			if name := at(tokens, alias); name.kind != symbol && !name.is(clauses...) && !name.is(joinWords...) {
				names, sources[alias] = append(names, name.value), true
			}
			// A bracket after the alias gives the columns other names.
			if !here.selects || sources[alias] && at(tokens, alias+1).is("(") {
				return true
			}
		}
		scopes = enter(scopes, at(tokens, i-1), t)
	}
	for i, t := range tokens {
		if t.isName() && naming(names...)(t) && !sources[i] && !at(tokens, i+1).is(".") && !at(tokens, i-1).is("as") {
			return true
		}
	}
	return false
}

var joinWords = []string{"join", "on", "using", "inner", "left", "right", "full", "cross", "natural", "semi", "anti", "asof", "positional"}

func startsSource(before token) bool { return before.is("from", "join", ",", "(") }

// enter returns the scopes after t.
func enter(scopes []scope, before, t token) []scope {
	here := &scopes[len(scopes)-1]
	switch {
	case t.is("(", "[", "{"):
		return append(scopes, scope{inFrom: here.inFrom && t.is("(") && startsSource(before)})
	case t.is(")", "]", "}") && len(scopes) > 1:
		return scopes[:len(scopes)-1]
	case t.is("from") && !before.is("distinct"):
		here.inFrom = true
	case t.is("select"):
		*here = scope{selects: true}
	case t.is("union", "except", "intersect"):
		*here = scope{}
	case t.is(clauses...):
		here.inFrom = false
	}
	return scopes
}
