package remote

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"flyquery/internal/sqllex"
	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/text"
)

// maxDepth bounds the nesting of brackets, and so the stack of whoever walks them.
const maxDepth = 500

// Language is what must be known of a server's SQL to tell its tokens apart.
type Language struct {
	sqllex.Syntax
	// Symbols are the characters that may stand outside quotes, beside letters
	// and digits. A server might read any other as a quote, or as part of a name.
	Symbols string
}

// Statement is text that has the outline of one query, so that it can stand
// between parentheses and stay there. Only the server knows its grammar.
type Statement struct {
	SQL    string // up to its last token, with spaces in place of its comments
	Tokens []sqllex.Token
	mates  map[int]int
}

// Refuse is the firewall's refusal.
func Refuse(reason string) error { return &engine.RefusedError{Reason: reason} }

// SyntaxError is a fault at a byte of a statement.
func SyntaxError(offset int, message string) error {
	return &engine.QueryError{Phase: engine.Parsing, Message: "syntax error: " + message, Offset: offset}
}

// CheckLength refuses a statement that is longer than the limit.
func CheckLength(sql string, limit int) error {
	if len(sql) > limit {
		return &engine.LimitError{Limit: fmt.Sprintf("its length limit of %d bytes", limit), Setting: "FLYQUERY_MAX_SQL_BYTES"}
	}
	return nil
}

// Parse refuses all but one statement that starts as a query.
func (l Language) Parse(sql string) (Statement, error) {
	s, err := l.lex(sql)
	if err != nil {
		return Statement{}, err
	}
	for s.At(len(s.Tokens) - 1).Is(";") {
		s.Tokens = s.Tokens[:len(s.Tokens)-1]
	}
	if len(s.Tokens) == 0 {
		return Statement{}, Refuse("there is no query")
	}
	s.SQL = s.SQL[:s.Tokens[len(s.Tokens)-1].End()]
	if err := s.CheckStart(0); err != nil {
		return Statement{}, err
	}
	for _, t := range s.Tokens {
		if t.Kind == sqllex.Symbol && !strings.Contains(l.Symbols, t.Text[:1]) {
			return Statement{}, SyntaxError(t.Start, fmt.Sprintf("unexpected %q; a name with such a character goes in double quotes", t.Text))
		}
	}
	return s, s.pairBrackets()
}

func (l Language) lex(sql string) (Statement, error) {
	if !utf8.ValidString(sql) || strings.Contains(sql, "\x00") {
		return Statement{}, SyntaxError(-1, "the query holds a NUL, or bytes that are not UTF-8")
	}
	s, bare := Statement{mates: map[int]int{}}, []byte(sql)
	for _, t := range l.WithComments(sql) {
		switch {
		case t.Kind != sqllex.Comment && !t.Is(";") && s.At(len(s.Tokens)-1).Is(";"):
			return s, Refuse("only one statement may run")
		case t.Unclosed:
			return s, SyntaxError(t.Start, "this quote or comment is never closed")
		case t.Kind != sqllex.Comment:
			s.Tokens = append(s.Tokens, t)
		case l.MySQLComments && strings.HasPrefix(strings.Replace(t.Text, "/*M", "/*", 1), "/*!"):
			return s, Refuse("the server would run what this comment holds")
		default:
			copy(bare[t.Start:], strings.Repeat(" ", len(t.Text)))
		}
	}
	s.SQL = string(bare)
	return s, nil
}

// CheckStart refuses a statement that is no query, given its first token.
func (s Statement) CheckStart(i int) error {
	for s.At(i).Is("(") {
		i++
	}
	if first := s.At(i); !first.Is("select", "with", "values", "table") {
		return Refuse("only a SELECT may run, and this starts with " + strconv.Quote(first.Text))
	}
	return nil
}

func (s Statement) pairBrackets() error {
	var open []int
	for i, t := range s.Tokens {
		last := len(open) - 1
		switch {
		case t.Is("(", "[") && len(open) == maxDepth:
			return Refuse(fmt.Sprintf("its brackets nest more than %d deep", maxDepth))
		case t.Is("(", "["):
			open = append(open, i)
		case !t.Is(")", "]"):
		case last < 0 || s.At(open[last]).Is("(") != t.Is(")"):
			return SyntaxError(t.Start, "this "+t.Text+" closes nothing")
		default:
			s.mates[open[last]], open = i, open[:last]
		}
	}
	if len(open) > 0 {
		t := s.At(open[len(open)-1])
		return SyntaxError(t.Start, "this "+t.Text+" is never closed")
	}
	return nil
}

// At gives a token that matches nothing when i is out of range.
func (s Statement) At(i int) sqllex.Token { return sqllex.At(s.Tokens, i) }

// Next steps over a token, or over all that a bracket opens.
func (s Statement) Next(i int) int { return max(i, s.mates[i]) + 1 }

// CutAfter gives the query with one row more than limit at most, which tells whether rows were cut; 0 means all.
func (s Statement) CutAfter(limit int) string {
	if limit <= 0 || limit >= math.MaxInt32 { // the most that Trino takes after ORDER BY
		return s.SQL
	}
	return s.Limited(limit + 1)
}

// Limited gives the query with n rows at most, unless its own limit is no plain number. The
// limit goes into the query itself, since a server may drop the ORDER BY of a query that another one wraps.
func (s Statement) Limited(n int) string {
	from, to := 0, len(s.Tokens)
	for s.At(from).Is("(") && s.Next(from) == to {
		from, to = from+1, to-1
	}
	for i := from; i < to; i = s.Next(i) {
		switch {
		case s.At(i-1).Is(".", "as"):
		case s.At(i).Is("limit") && s.At(i+1).Kind == sqllex.Number && s.At(i+2).Is(","): // MySQL's LIMIT offset, count
			return s.lowered(i+3, n)
		case s.At(i).Is("limit") && (s.At(i+1).Kind == sqllex.Number || s.At(i+1).Is("all", "null", "(")):
			return s.lowered(i+1, n)
		case s.At(i).Is("fetch") && s.At(i+1).Is("first", "next"):
			return s.lowered(i+2, n)
		}
	}
	end := s.At(to - 1).End()
	return s.SQL[:end] + "\nLIMIT " + strconv.Itoa(n) + s.SQL[end:]
}

// lowered writes n in place of a count of rows that is greater.
func (s Statement) lowered(i, n int) string {
	count, next := s.At(i), s.At(i+1)
	rows, _ := strconv.Atoi(strings.ReplaceAll(count.Text, "_", ""))
	if rows <= n && !count.Is("all", "null") || next.Kind == sqllex.Symbol && !next.Is(")") {
		return s.SQL
	}
	return s.SQL[:count.Start] + strconv.Itoa(n) + s.SQL[count.End():]
}

// WithFormerNames selects all of a table, and the columns that the statement calls by a former name under that
// name too. Other former names are left out, so that SELECT * shows no column twice. It reports whether there was one.
func (s Statement) WithFormerNames(t catalog.Table, qualified string) (string, bool) {
	items := []string{"*"}
	for _, c := range t.Columns {
		for _, former := range c.FormerNames {
			used := slices.ContainsFunc(s.Tokens, func(t sqllex.Token) bool { return t.Identifier() && strings.EqualFold(t.Value(), former) })
			if used && !slices.Contains(t.ColumnNames(), former) {
				items = append(items, text.QuoteName(c.Name)+" AS "+text.QuoteName(former))
			}
		}
	}
	return "(SELECT " + strings.Join(items, ", ") + " FROM " + qualified + ")", len(items) > 1
}
