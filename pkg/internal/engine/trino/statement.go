package trino

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"flyquery/internal/sqllex"
	"flyquery/pkg/internal/engine"
)

// statement is text that has the outline of one query, so that it can stand
// between parentheses and stay there. Only the server knows its grammar.
type statement struct {
	sql    string // up to its last sqllex.Token
	tokens []sqllex.Token
}

func refuse(reason string) error { return &engine.RefusedError{Reason: reason} }

func parseStatement(sql string) (statement, error) {
	tokens, err := lex(sql)
	if err != nil {
		return statement{}, err
	}
	for len(tokens) > 0 && tokens[len(tokens)-1].Is(";") {
		tokens = tokens[:len(tokens)-1]
	}
	if len(tokens) == 0 {
		return statement{}, refuse("there is no query")
	}
	s := statement{sql[:tokens[len(tokens)-1].End()], tokens}
	if err := s.checkWords(); err != nil {
		return statement{}, err
	}
	return s, s.checkParentheses()
}

// at gives a token that matches nothing when i is out of range.
func (s statement) at(i int) sqllex.Token {
	if i < 0 || i >= len(s.tokens) {
		return sqllex.Token{}
	}
	return s.tokens[i]
}

// checkWords refuses what must not even be analysed: a server prepares the
// query of a pass-through table function on the other database to learn its columns.
func (s statement) checkWords() error {
	first := s.at(slices.IndexFunc(s.tokens, func(t sqllex.Token) bool { return !t.Is("(") }))
	if !first.Is("select", "with", "values", "table") {
		return refuse("only a SELECT may run, and this starts with " + strconv.Quote(s.sql[first.Start:first.End()]))
	}
	for i, t := range s.tokens {
		switch {
		case t.Is(";"):
			return refuse("only one statement may run")
		case t.Is("table") && s.at(i+1).Is("("):
			return refuse("a table function may reach past the connected schema")
		case t.Is("insert", "delete", "create", "drop", "alter"): // reserved, so never a name
			return refuse("only a SELECT may run, and this holds " + strings.ToUpper(t.Lower()))
		}
	}
	return nil
}

func (s statement) checkParentheses() error {
	var open []int
	for _, t := range s.tokens {
		switch {
		case t.Is("("):
			open = append(open, t.Start)
		case t.Is(")") && len(open) == 0:
			return syntaxError(t.Start, "this ) closes nothing")
		case t.Is(")"):
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return syntaxError(open[len(open)-1], "this ( is never closed")
	}
	return nil
}

// dottedNames lists every name in the statement, each as its parts.
func (s statement) dottedNames() [][]sqllex.Token {
	var names [][]sqllex.Token
	for i, t := range s.tokens {
		switch {
		case !t.Identifier():
		case s.at(i-1).Is(".") && s.at(i-2).Identifier():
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
	for i, t := range s.tokens {
		depth, before := len(inFrom)-1, s.at(i-1)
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
	for s.at(i + 1).Is(".") {
		i += 2
	}
	return s.at(i)
}

// cutAfter gives the query with one row more than limit at most, which tells
// whether rows were cut; 0 means all. The limit goes into the query itself,
// since Trino drops the ORDER BY of a query that another one wraps.
func (s statement) cutAfter(limit int) string {
	last, n := len(s.tokens)-1, limit+1
	switch {
	case limit <= 0 || limit >= math.MaxInt32: // the most that Trino takes after ORDER BY
		return s.sql
	case s.at(last-1).Is("limit") && (s.at(last).Kind == sqllex.Number || s.at(last).Is("all")):
		return s.lowered(s.at(last), n)
	case s.at(last).Is("only") && s.at(last-1).Is("row", "rows"):
		return s.lowered(s.at(last-2), n)
	case s.at(last).Is("ties") && s.at(last-1).Is("with"):
		return s.sql // it has a limit of its own, and can take no other
	default:
		return s.sql + "\nLIMIT " + strconv.Itoa(n)
	}
}

// lowered writes n in place of a count of rows that is greater.
func (s statement) lowered(count sqllex.Token, n int) string {
	if rows, _ := strconv.Atoi(strings.ReplaceAll(count.Lower(), "_", "")); rows <= n && !count.Is("all") {
		return s.sql
	}
	return s.sql[:count.Start] + strconv.Itoa(n) + s.sql[count.End():]
}
