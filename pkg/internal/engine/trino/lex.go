package trino

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"flyquery/pkg/internal/engine"
)

type tokenKind int

// The kinds are in the order of lexeme's groups.
const (
	blank tokenKind = iota
	word
	quotedName
	number
	stringLiteral
	unclosed
	symbol
)

// lexeme follows Trino's grammar (SqlBase.g4): a string knows no backslash,
// comments do not nest, and a line comment ends at a carriage return too.
// Whatever else a server might read as quoting, such as $$, matches nothing.
var lexeme = regexp.MustCompile(`^(?:` + strings.Join([]string{
	`([ \t\r\n]+|--[^\r\n]*|/\*(?s:.*?)\*/)`,
	`([A-Za-z_][A-Za-z0-9_]*)`,
	`("(?:[^"]|"")*")`,
	`((?:[0-9][0-9_]*(?:\.[0-9_]*)?|\.[0-9][0-9_]*)(?:[eE][+-]?[0-9]+)?)`,
	`('(?:[^']|'')*')`,
	`(['"]|/\*)`,
	`([-+*/%<>=!|&^?:;,.(){}\[\]])`,
}, "|") + `)`)

type token struct {
	kind tokenKind
	// text is in lower case, as Trino reads names, and without a name's quotes.
	text       string
	start, end int
}

// is reports whether the token is one of these keywords or symbols.
func (t token) is(texts ...string) bool {
	return (t.kind == word || t.kind == symbol) && slices.Contains(texts, t.text)
}

func (t token) isName() bool { return t.kind == word || t.kind == quotedName }

// lex splits SQL into tokens, without its blanks and comments.
func lex(sql string) ([]token, error) {
	var tokens []token
	for start := 0; start < len(sql); {
		match := lexeme.FindStringSubmatchIndex(sql[start:])
		if match == nil {
			r, _ := utf8.DecodeRuneInString(sql[start:])
			return nil, syntaxError(start, fmt.Sprintf("unexpected %q; a name with such a character goes in double quotes", r))
		}
		end := start + match[1]
		t := token{tokenKind(slices.Index(match[2:], 0) / 2), strings.ToLower(sql[start:end]), start, end}
		if t.kind == unclosed {
			return nil, syntaxError(start, "this "+t.text+" is never closed")
		}
		if t.kind == quotedName {
			t.text = strings.ReplaceAll(t.text[1:len(t.text)-1], `""`, `"`)
		}
		if t.kind != blank {
			tokens = append(tokens, t)
		}
		start = end
	}
	return tokens, nil
}

func syntaxError(offset int, message string) error {
	return &engine.QueryError{Phase: engine.Parsing, Message: "syntax error: " + message, Offset: offset}
}
