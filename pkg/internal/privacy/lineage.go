package privacy

import (
	"slices"
	"strings"

	"flyquery/internal/sqllex"
	"flyquery/pkg/catalog"
)

// readsPersonal reports whether a query may read a personal column: by its name,
// or without it, through a star, a position or a whole row. In doubt it says yes.
// It reads tokens, not a parse, so as to cope with broken SQL, and reads them as each engine would.
func (p *Policy) readsPersonal(sql string) bool {
	return slices.ContainsFunc([]sqllex.Syntax{sqllex.Lenient, sqllex.DuckDB, sqllex.PostgreSQL, sqllex.MySQL, sqllex.Trino}, func(syntax sqllex.Syntax) bool {
		return p.tokensReadPersonal(syntax.Tokens(sql))
	})
}

func (p *Policy) tokensReadPersonal(tokens []sqllex.Token) bool {
	for _, table := range p.catalog.Tables {
		if !slices.ContainsFunc(table.Columns, personal) {
			continue
		}
		if disguisesName(tokens) || namesWithSchema(tokens, table) || slices.ContainsFunc(tokens, naming(table.Name)) &&
			(namesPersonal(tokens, table) || hasWildcard(tokens) || readsWholeRows(tokens, table)) {
			return true
		}
	}
	return false
}

// disguisesName reports whether a name may be other than it reads: one in U&"…" escapes, or two strings that join up.
func disguisesName(tokens []sqllex.Token) bool {
	for i, t := range tokens {
		before := sqllex.At(tokens, i-1)
		if before.Is("u") && t.Is("&") || before.Kind == sqllex.String && t.Kind == sqllex.String {
			return true
		}
	}
	return false
}

// namesWithSchema reports whether a database's table is written as schema.table, which need not hold its name in the catalog.
func namesWithSchema(tokens []sqllex.Token, table catalog.Table) bool {
	stored := sqllex.Trino.Tokens(table.Storage)
	schema, name := naming(sqllex.At(stored, len(stored)-3).Value()), naming(sqllex.At(stored, len(stored)-1).Value())
	for i, t := range tokens {
		if t.Is(".") && schema(sqllex.At(tokens, i-1)) && name(sqllex.At(tokens, i+1)) {
			return true
		}
	}
	return false
}

// naming matches the tokens that name something. Strings count too, since DuckDB accepts FROM 'orders' and row['email'].
func naming(names ...string) func(sqllex.Token) bool {
	return func(t sqllex.Token) bool {
		return (t.Identifier() || t.Kind == sqllex.String) &&
			slices.ContainsFunc(names, func(name string) bool { return name != "" && strings.EqualFold(name, t.Value()) })
	}
}

func namesPersonal(tokens []sqllex.Token, table catalog.Table) bool {
	return slices.ContainsFunc(table.Columns, func(c catalog.Column) bool {
		names := append([]string{c.Name, c.Header}, c.FormerNames...)
		return personal(c) && slices.ContainsFunc(tokens, naming(names...))
	})
}

var clauses = []string{"select", "where", "group", "having", "order", "limit", "offset", "qualify", "window", "union", "except", "intersect"}

func hasWildcard(tokens []sqllex.Token) bool {
	for i, t := range tokens {
		before, after := sqllex.At(tokens, i-1), sqllex.At(tokens, i+1)
		counted := before.Is("(") && after.Is(")") && sqllex.At(tokens, i-2).Is("count")
		switch {
		case t.Is("#", "pivot", "unpivot", "pivot_wider", "pivot_longer", "match_recognize"),
			t.Is("columns") && after.Is("("),
			t.Is("*") && !counted && !multiplies(before, after):
			return true
		}
	}
	return false
}

func multiplies(before, after sqllex.Token) bool {
	left := before.Is(")", "]") || isOperand(before) && !before.Is("select", "distinct", "all", "by")
	right := after.Is("(", "-", "+") || isOperand(after) && !after.Is(clauses...) &&
		!after.Is("from", "as", "exclude", "replace", "rename", "like", "ilike", "glob", "similar", "not", "using", "fetch")
	return left && right
}

// scope is one level of brackets.
type scope struct {
	selects bool // it has a SELECT list; DuckDB's bare FROM means every column
	inFrom  bool
}

// readsWholeRows reports whether a table, or its alias, appears other than as a plain source or before one of its columns.
func readsWholeRows(tokens []sqllex.Token, table catalog.Table) bool {
	names, sources := []string{table.Name}, map[int]bool{}
	scopes := []scope{{}}
	for i, t := range tokens {
		here := scopes[len(scopes)-1]
		if naming(table.Name)(t) && here.inFrom && startsSource(sqllex.At(tokens, i-1)) {
			alias := i + 1
			if sqllex.At(tokens, alias).Is("as") {
				alias++
			}
			sources[i] = true
			if name := sqllex.At(tokens, alias); isOperand(name) && (alias > i+1 || mayBeAlias(name)) {
				names, sources[alias] = append(names, name.Value()), true
			}
			// A bracket after the alias gives the columns other names.
			if !here.selects || sources[alias] && sqllex.At(tokens, alias+1).Is("(") {
				return true
			}
		}
		scopes = enter(scopes, sqllex.At(tokens, i-1), t)
	}
	for i, t := range tokens {
		if t.Identifier() && naming(names...)(t) && !sources[i] && !qualifiesColumn(tokens, i, table) && !sqllex.At(tokens, i-1).Is("as") {
			return true
		}
	}
	return false
}

// mayBeAlias allows the keywords that some engine does not reserve.
func mayBeAlias(t sqllex.Token) bool {
	return t.Is("semi", "anti", "asof", "positional", "qualify") || !t.Is(clauses...) && !t.Is(joinWords...)
}

// qualifiesColumn tells p.city from p.to_json, which calls a function on the whole row.
func qualifiesColumn(tokens []sqllex.Token, i int, table catalog.Table) bool {
	return sqllex.At(tokens, i+1).Is(".") && table.ColumnCalled(sqllex.At(tokens, i+2).Value()) != nil && !sqllex.At(tokens, i+3).Is("(")
}

var joinWords = []string{"join", "on", "using", "inner", "left", "right", "full", "cross", "natural", "semi", "anti", "asof", "positional"}

func startsSource(before sqllex.Token) bool { return before.Is("from", "join", ",", "(") }

// enter returns the scopes after t.
func enter(scopes []scope, before, t sqllex.Token) []scope {
	here := &scopes[len(scopes)-1]
	switch {
	case t.Is("(", "[", "{"):
		return append(scopes, scope{inFrom: here.inFrom && t.Is("(") && startsSource(before)})
	case t.Is(")", "]", "}") && len(scopes) > 1:
		return scopes[:len(scopes)-1]
	case t.Is("from") && !before.Is("distinct"):
		here.inFrom = true
	case t.Is("select"):
		*here = scope{selects: true}
	case t.Is("union", "except", "intersect"):
		*here = scope{}
	case t.Is(clauses...):
		here.inFrom = false
	}
	return scopes
}

func isOperand(t sqllex.Token) bool { return t.Kind != sqllex.Symbol && t.Kind != sqllex.None }
