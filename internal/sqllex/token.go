package sqllex

import (
	"slices"
	"strconv"
	"strings"
)

// Kind is the sort of a token.
type Kind int

// None is the kind of the zero Token, which stands for what lies beyond either end of the text.
const (
	None   Kind = iota
	Word        // a keyword or a bare name
	Quoted      // a name in double quotes or backticks
	String
	Number
	Symbol // an operator, a bracket or any other character
	Comment
)

// Token is one word, literal, symbol or comment.
type Token struct {
	Kind  Kind
	Text  string // as written, quotes included
	Start int    // in bytes
	// Unclosed marks a string, a quoted name or a comment that runs to the end of the text.
	Unclosed bool
}

// End is the byte after the token.
func (t Token) End() int { return t.Start + len(t.Text) }

// Is reports whether the token is one of these keywords or symbols, in any case.
func (t Token) Is(words ...string) bool {
	return (t.Kind == Word || t.Kind == Symbol) && slices.ContainsFunc(words, func(word string) bool {
		// Comparing lengths rules out letters such as the Kelvin sign, which Go folds to ASCII but no engine does.
		return len(word) == len(t.Text) && strings.EqualFold(word, t.Text)
	})
}

// Identifier reports whether the token is a word or a quoted name.
func (t Token) Identifier() bool { return t.Kind == Word || t.Kind == Quoted }

// Name reports whether the token is an identifier and no Keyword.
func (t Token) Name() bool { return t.Identifier() && !t.Keyword() }

// Keyword reports whether the token is one of the words that give a query its shape.
func (t Token) Keyword() bool { return t.Kind == Word && t.Is(keywords...) }

var keywords = strings.Fields(`all and anti any as asc asof between by case cross desc distinct else end escape except
	exists false fetch from full group having ilike in inner intersect interval is join lateral left like limit natural not
	null offset on or order outer over positional qualify right select semi then true union using when where window with`)

// Value is the text without its quotes and escapes.
func (t Token) Value() string {
	if t.Kind != Quoted && t.Kind != String {
		return t.Text
	}
	text := strings.TrimLeft(t.Text, "eE")
	escaped, quote := text != t.Text, text[:1]
	if quote == "$" {
		quote = text[:dollarTag(text)]
	}
	if text = text[len(quote):]; !t.Unclosed {
		text = strings.TrimSuffix(text, quote)
	}
	switch {
	case escaped:
		return unescape(text)
	case quote[0] == '$':
		return text
	default:
		return strings.ReplaceAll(text, quote+quote, quote)
	}
}

// Lower is the Value in lower case.
func (t Token) Lower() string { return strings.ToLower(t.Value()) }

func unescape(text string) string {
	var value strings.Builder
	for text != "" {
		if text[0] == '\\' {
			if r, _, rest, err := strconv.UnquoteChar(text, '\''); err == nil {
				value.WriteRune(r)
				text = rest
				continue
			}
		}
		if len(text) > 1 && (text[0] == '\\' || text[0] == '\'') {
			text = text[1:]
		}
		value.WriteByte(text[0])
		text = text[1:]
	}
	return value.String()
}

// At gives tokens[i], or the zero Token when there is none.
func At(tokens []Token, i int) Token {
	if i < 0 || i >= len(tokens) {
		return Token{}
	}
	return tokens[i]
}
