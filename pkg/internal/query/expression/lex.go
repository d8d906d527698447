package expression

import (
	"regexp"
	"strings"
)

type tokenKind int

const (
	end tokenKind = iota
	word
	quoted // a name in double quotes
	stringLiteral
	number
	symbol
)

type token struct {
	kind       tokenKind
	text       string // without quotes
	start, end int    // bytes of the source
}

// is reports whether the token is this keyword or symbol.
func (t token) is(text string) bool {
	return (t.kind == word || t.kind == symbol) && strings.EqualFold(t.text, text)
}

func (t token) isName() bool { return t.kind == word || t.kind == quoted }

// lexeme has a group for each kind of token, in their order. Space and
// comments match no group, and anything else is a symbol, so no text is refused.
var lexeme = regexp.MustCompile(`(?s)\s+|--[^\n]*|/\*.*?\*/` +
	`|([\pL_][\pL\pM\pN_]*)|("(?:[^"]|"")*")|('(?:[^']|'')*')|((?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)|(<>|!=|<=|>=|==|\|\||::|.)`)

// lex splits SQL into tokens, the last of which is of kind end.
func lex(source string) []token {
	var tokens []token
	for _, match := range lexeme.FindAllStringSubmatchIndex(source, -1) {
		for kind := word; kind <= symbol; kind++ {
			if match[2*kind] >= 0 {
				tokens = append(tokens, token{kind, unquote(kind, source[match[0]:match[1]]), match[0], match[1]})
			}
		}
	}
	return append(tokens, token{start: len(source), end: len(source)})
}

func unquote(kind tokenKind, text string) string {
	if kind != quoted && kind != stringLiteral {
		return text
	}
	quote := text[:1]
	return strings.ReplaceAll(text[1:len(text)-1], quote+quote, quote)
}
