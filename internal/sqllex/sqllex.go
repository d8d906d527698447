// Package sqllex splits SQL into tokens. It accepts any text, so that queries
// which no engine will parse can still be shown, mended and screened.
package sqllex

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Syntax says which quotes and comments an engine knows beyond the standard's.
type Syntax struct {
	EscapeStrings  bool // E'a\'b'
	DollarStrings  bool // $$a$$ and $tag$a$tag$
	Backticks      bool // `name`
	NestedComments bool // /* a /* b */ c */
	// MySQLComments are those that start with #, or with -- and a space, and end at a line feed only.
	MySQLComments bool
}

// The engines' syntaxes. MySQL's is that of flyquery's sessions, in which
// double quotes hold a name and a backslash escapes nothing.
var (
	PostgreSQL = Syntax{EscapeStrings: true, DollarStrings: true, NestedComments: true}
	DuckDB     = PostgreSQL
	MySQL      = Syntax{Backticks: true, MySQLComments: true}
	Trino      = Syntax{}
	// Lenient is for SQL that may be meant for any of them.
	Lenient = Syntax{EscapeStrings: true, DollarStrings: true, NestedComments: true, Backticks: true}
)

// Tokens splits SQL, and leaves out its comments.
func (s Syntax) Tokens(sql string) []Token {
	return slices.DeleteFunc(s.WithComments(sql), func(t Token) bool { return t.Kind == Comment })
}

// WithComments splits SQL. Only white space lies between the tokens.
func (s Syntax) WithComments(sql string) []Token {
	var tokens []Token
	for rest := strings.TrimLeft(sql, spaces); rest != ""; rest = strings.TrimLeft(rest, spaces) {
		kind, length := s.scan(rest)
		t := Token{Kind: kind, Text: rest, Start: len(sql) - len(rest), Unclosed: length == unclosed}
		if !t.Unclosed {
			t.Text = rest[:length]
		}
		tokens, rest = append(tokens, t), rest[len(t.Text):]
	}
	return tokens
}

const (
	spaces   = " \t\r\n\f"
	unclosed = -1 // as a token's length
)

var operators = []string{"->>", "->", "<=", ">=", "<>", "!=", "==", "||", "::"}

// scan gives the kind and length of the token with which text starts.
func (s Syntax) scan(text string) (Kind, int) {
	first, size := utf8.DecodeRuneInString(text)
	switch {
	case s.startsLineComment(text):
		return Comment, span(text, func(r rune) bool { return r != '\n' && (r != '\r' || s.MySQLComments) })
	case strings.HasPrefix(text, "/*"):
		return Comment, s.blockComment(text)
	case first == '\'':
		return String, quoted(text, 0, false)
	case s.EscapeStrings && (strings.HasPrefix(text, "e'") || strings.HasPrefix(text, "E'")):
		return String, quoted(text, 1, true)
	case s.DollarStrings && dollarTag(text) > 0:
		return String, dollarString(text)
	case first == '"' || s.Backticks && first == '`':
		return Quoted, quoted(text, 0, false)
	case digits(strings.TrimPrefix(text, ".")) > 0:
		return Number, number(text)
	case first == '_' || unicode.IsLetter(first):
		return Word, span(text, func(r rune) bool { return inName(r) || r == '$' })
	}
	if i := slices.IndexFunc(operators, func(op string) bool { return strings.HasPrefix(text, op) }); i >= 0 {
		size = len(operators[i])
	}
	return Symbol, size
}

// span is the length of the longest prefix whose runes all pass.
func span(text string, pass func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, pass))
}

func inName(r rune) bool { return r == '_' || unicode.In(r, unicode.L, unicode.M, unicode.N) }

func (s Syntax) startsLineComment(text string) bool {
	rest, dashes := strings.CutPrefix(text, "--")
	if s.MySQLComments {
		return text[0] == '#' || dashes && (rest == "" || rest[0] <= ' ')
	}
	return dashes
}

func (s Syntax) blockComment(text string) int {
	for i, depth := 2, 1; i+1 < len(text); i++ {
		switch pair := text[i : i+2]; {
		case pair == "*/" && depth == 1:
			return i + 2
		case pair == "*/":
			i, depth = i+1, depth-1
		case pair == "/*" && s.NestedComments:
			i, depth = i+1, depth+1
		}
	}
	return unclosed
}

// quoted finds the end of what the quote at text[open] starts. A doubled quote stands for itself.
func quoted(text string, open int, backslashes bool) int {
	for i, quote := open+1, text[open]; i < len(text); i++ {
		switch {
		case backslashes && text[i] == '\\', text[i] == quote && i+1 < len(text) && text[i+1] == quote:
			i++
		case text[i] == quote:
			return i + 1
		}
	}
	return unclosed
}

// dollarTag is the length of the $$ or $tag$ with which text starts, or 0.
func dollarTag(text string) int {
	rest, ok := strings.CutPrefix(text, "$")
	if !ok || digits(rest) > 0 {
		return 0
	}
	if n := span(rest, inName); strings.HasPrefix(rest[n:], "$") {
		return n + 2
	}
	return 0
}

func dollarString(text string) int {
	tag := dollarTag(text)
	if n := strings.Index(text[tag:], text[:tag]); n >= 0 {
		return n + 2*tag
	}
	return unclosed
}

// digits is the length of the digits with which text starts, underscores among them included.
func digits(text string) int {
	if text == "" || text[0] == '_' {
		return 0
	}
	return span(text, func(r rune) bool { return '0' <= r && r <= '9' || r == '_' })
}

func number(text string) int {
	n := digits(text)
	if strings.HasPrefix(text[n:], ".") {
		n += 1 + digits(text[n+1:])
	}
	if exponent := n + 1; exponent < len(text) && (text[n] == 'e' || text[n] == 'E') {
		if text[exponent] == '+' || text[exponent] == '-' {
			exponent++
		}
		if length := digits(text[exponent:]); length > 0 {
			return exponent + length
		}
	}
	return n
}
