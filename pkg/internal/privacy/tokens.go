package privacy

import (
	"regexp"
	"slices"
	"strings"
)

// A token is a piece of SQL. This package reads tokens, not a parse, because it
// must also cope with SQL that does not parse, and with every engine's dialect.
type token struct {
	kind       tokenKind
	start, end int
	raw        string
	value      string // without quotes
}

type tokenKind int

const (
	symbol tokenKind = iota
	comment
	stringLiteral
	number
	word
	quotedName
)

// lexeme has a group for each tokenKind after symbol. What is left open runs to the end.
var lexeme = regexp.MustCompile(`(?s)(--[^\n]*|/\*.*?(?:\*/|$))` +
	`|([eE]'(?:[^'\\]|\\.|'')*'?|'(?:[^']|'')*'?|\$[A-Za-z_]*\$.*?(?:\$[A-Za-z_]*\$|$))` +
	`|(\d[\d_]*(?:\.\d*)?(?:[eE][+-]?\d+)?)` +
	`|([\pL_][\pL\pN\pM_]*)` +
	"|(\"(?:[^\"]|\"\")*\"?|`[^`]*`?)" +
	`|\S`)

func tokenize(sql string) []token {
	var tokens []token
	for _, match := range lexeme.FindAllStringSubmatchIndex(sql, -1) {
		t := token{start: match[0], end: match[1], raw: sql[match[0]:match[1]]}
		for kind := comment; kind <= quotedName; kind++ {
			if match[2*kind] >= 0 {
				t.kind = kind
			}
		}
		t.value = unquote(t)
		tokens = append(tokens, t)
	}
	return tokens
}

func unquote(t token) string {
	if t.kind != stringLiteral && t.kind != quotedName {
		return t.raw
	}
	raw := strings.TrimLeft(t.raw, "eE")
	quote := raw[:1]
	if quote == "$" {
		quote = raw[:strings.IndexByte(raw[1:], '$')+2]
	}
	return strings.ReplaceAll(strings.TrimSuffix(raw[len(quote):], quote), quote+quote, quote)
}

// is reports whether the token is one of these symbols or lower-case keywords.
func (t token) is(spellings ...string) bool {
	return (t.kind == word || t.kind == symbol) && slices.Contains(spellings, strings.ToLower(t.raw))
}

func (t token) isName() bool { return t.kind == word || t.kind == quotedName }

// rewrite replaces each token, and keeps the space between them.
func rewrite(sql string, tokens []token, replace func(token) string) string {
	var out strings.Builder
	at := 0
	for _, t := range tokens {
		out.WriteString(sql[at:t.start])
		out.WriteString(replace(t))
		at = t.end
	}
	return out.String() + sql[at:]
}
