package outline

import (
	"regexp"
	"slices"
	"strings"
)

// Kind is the sort of a token.
type Kind int

// None is the kind of what lies before the first token and after the last.
const (
	None   Kind = iota
	Word        // a keyword or a bare name
	Quoted      // a name in double quotes or backticks
	String      // in single quotes
	Number
	Symbol // anything else, the rarer forms of string included
)

// Token is one word, literal or symbol.
type Token struct {
	Kind  Kind
	Text  string // as written, quotes included
	start int
}

func (t Token) end() int { return t.start + len(t.Text) }

// Is reports whether the token is one of these keywords or symbols, in any case.
func (t Token) Is(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, t.Text) })
}

// Value is the text without its quotes.
func (t Token) Value() string {
	if t.Kind != Quoted && t.Kind != String {
		return t.Text
	}
	quote := t.Text[:1]
	return strings.ReplaceAll(t.Text[1:len(t.Text)-1], quote+quote, quote)
}

// Name reports whether the token could name a table, a column or an alias.
func (t Token) Name() bool { return t.Kind == Quoted || t.Kind == Word && !t.Keyword() }

// Keyword reports whether the token is one of the words that give a query its shape.
func (t Token) Keyword() bool {
	return t.Kind == Word && slices.Contains(keywords, strings.ToLower(t.Text))
}

var keywords = strings.Fields(`all and anti any as asc asof between by case cross desc distinct else end escape except
	exists false fetch from full group having ilike in inner intersect interval is join lateral left like limit natural not
	null offset on or order outer over positional qualify right select semi then true union using when where window with`)

// Each group of lexeme holds a token of the kind that groupKinds gives it. A
// match with no group is a comment.
var lexeme = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?\*/` +
	`|(?P<escaped>[eE]'(?:\\.|''|[^'\\])*'|\$\$.*?\$\$)` +
	`|(?P<word>[\pL_][\pL\pM\pN_$]*)` +
	"|(?P<quoted>\"(?:\"\"|[^\"])*\"|`(?:``|[^`])*`)" +
	`|(?P<string>'(?:''|[^'])*')` +
	`|(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)` +
	`|(?P<symbol><=|>=|<>|!=|==|\|\||::|->>?|\S)`)

var groupKinds = []Kind{Symbol, Word, Quoted, String, Number, Symbol}

func lex(sql string) []Token {
	var tokens []Token
	for _, match := range lexeme.FindAllStringSubmatchIndex(sql, -1) {
		for group, kind := range groupKinds {
			if match[2*group+2] >= 0 {
				tokens = append(tokens, Token{kind, sql[match[0]:match[1]], match[0]})
			}
		}
	}
	return tokens
}
