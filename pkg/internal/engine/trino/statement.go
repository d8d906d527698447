package trino

import (
	"strings"

	"flyquery/internal/sqllex"
	"flyquery/pkg/internal/engine/remote"
)

var language = remote.Language{Syntax: sqllex.Trino, Symbols: "-+*/%<>=!|&^?:,.(){}[]"}

// statement is a query that is safe to analyse.
type statement struct{ remote.Statement }

// parseStatement refuses what must not even be analysed: a server prepares the
// query of a pass-through table function on the other database to learn its columns.
func parseStatement(sql string) (statement, error) {
	s, err := language.Parse(sql)
	if err != nil {
		return statement{}, err
	}
	for i, t := range s.Tokens {
		switch {
		case t.Is("table") && s.At(i+1).Is("("):
			return statement{}, remote.Refuse("a table function may reach past the connected schema")
		case t.Is("insert", "delete", "create", "drop", "alter"): // reserved, so never a name
			return statement{}, remote.Refuse("only a SELECT may run, and this holds " + strings.ToUpper(t.Text))
		}
	}
	return statement{s}, nil
}

// dottedNames lists every name in the statement, each as its parts.
func (s statement) dottedNames() [][]sqllex.Token {
	var names [][]sqllex.Token
	for i, t := range s.Tokens {
		switch {
		case !t.Identifier():
		case s.At(i-1).Is(".") && s.At(i-2).Identifier():
			names[len(names)-1] = append(names[len(names)-1], t)
		default:
			names = append(names, []sqllex.Token{t})
		}
	}
	return names
}

// sources lists the names that FROM clauses seem to read, even those that WITH
// defines. It says which of the permitted tables are read, and permits none.
func (s statement) sources() []string {
	var read []string
	inFrom := []bool{false} // for each open parenthesis
	for i, t := range s.Tokens {
		depth, before := len(inFrom)-1, s.At(i-1)
		tablePlace := before.Is("from", "join", "table") || inFrom[depth] && before.Is(",", "(")
		switch {
		case t.Is("("):
			inFrom = append(inFrom, tablePlace)
		case t.Is(")"):
			inFrom = inFrom[:depth]
		case t.Is("from", "select", "values", "where", "group", "having", "order"):
			inFrom[depth] = t.Is("from")
		case tablePlace:
			read = append(read, s.lastPart(i).Lower())
		}
	}
	return read
}

func (s statement) lastPart(i int) sqllex.Token {
	for s.At(i + 1).Is(".") {
		i += 2
	}
	return s.At(i)
}
