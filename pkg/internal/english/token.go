package english

import (
	"regexp"
	"strings"
	"unicode"

	"flyquery/pkg/internal/text"
)

// Token is a word, a number or a sign of a question.
type Token struct {
	Text       string // as typed; without its quotes when Quoted
	Word       string // folded, or the sign itself
	Start, End int    // bytes of the question
	Quoted     bool
}

// Sign reports whether the token is punctuation or a symbol.
func (t Token) Sign() bool { return t.Word == "'s" || text.Fold(t.Word) == "" }

// Capitals reports whether the token was typed in capitals, as a code is.
func (t Token) Capitals() bool {
	return t.Text == strings.ToUpper(t.Text) && t.Text != strings.ToLower(t.Text)
}

// Capitalised reports whether the token starts with a capital.
func (t Token) Capitalised() bool { return strings.IndexFunc(t.Text, unicode.IsUpper) == 0 }

// Phrase joins the tokens' words.
func Phrase(tokens []Token) string {
	if len(tokens) == 1 {
		return tokens[0].Word
	}
	words := make([]string, len(tokens))
	for i, t := range tokens {
		words[i] = t.Word
	}
	return strings.Join(words, " ")
}

var (
	quotation = regexp.MustCompile("^(?:\"([^\"]+)\"|“([^”]+)”|``(.+?)''|`([^`]+)`|['‘](.+?)['’](?:$|[^\\pL\\pN]))")
	piece     = regexp.MustCompile(`^(?:\d{4}-\d\d(?:-\d\d)?\b|\d{1,4}/\d\d?/\d{1,4}\b|` + // dates
		`-?[$€£]?-?(?:\d{1,3}(?:,\d{3})+\b|\d+|\.\d+)(?:\.\d+)?[\pL\pN]*(?:['’]s\b)?|` + // numbers, with any suffix
		`[\pL\pM\pN]+(?:['’]\pL+)?|[<>!=]=|<>|\S)`)
	signs        = map[string]string{"%": "percent", "#": "number", "≥": ">=", "≤": "<=", "–": "-", "—": "-", "×": "*", "÷": "/"}
	contractions = map[string]string{"s": "'s", "re": "are", "ve": "have", "d": "would", "ll": "will", "m": "am"}
	negations    = map[string]string{"dont": "do", "doesnt": "does", "didnt": "did", "isnt": "is", "arent": "are", "wasnt": "was", "werent": "were",
		"hasnt": "has", "havent": "have", "hadnt": "had", "cant": "can", "cannot": "can", "wont": "will"}
)

// Tokenize splits a question. Quoted text is one token, and a contraction is two.
func Tokenize(question string) []Token {
	var tokens []Token
	for at := 0; at < len(question); {
		rest := question[at:]
		if trimmed := strings.TrimLeftFunc(rest, unicode.IsSpace); len(trimmed) < len(rest) {
			at += len(rest) - len(trimmed)
			continue
		}
		joined := len(tokens) > 0 && tokens[len(tokens)-1].End == at && !tokens[len(tokens)-1].Sign()
		if t, ok := quoted(rest, at); ok && !joined {
			tokens, at = append(tokens, t), t.End
			continue
		}
		typed := piece.FindString(rest)
		if joined && (rest[0] == '-' || rest[0] == '.') || typed == "" {
			typed = rest[:1]
		}
		tokens = append(tokens, words(typed, at, joined, rest[len(typed):])...)
		at += len(typed)
	}
	return tokens
}

func quoted(rest string, at int) (Token, bool) {
	found := quotation.FindStringSubmatchIndex(rest)
	for group := 2; group < len(found); group += 2 {
		if found[group] < 0 {
			continue
		}
		end := found[1]
		if group == len(found)-2 { // the last kind of quote also takes what follows it
			end = found[group+1] + len(piece.FindString(rest[found[group+1]:]))
		}
		inner := strings.TrimSpace(rest[found[group]:found[group+1]])
		return Token{Text: inner, Word: text.Fold(inner), Start: at, End: at + end, Quoted: true}, true
	}
	return Token{}, false
}

// words turns one piece into its tokens. A mark inside a word, as in "sub-category" or "order_id", gives none.
func words(typed string, at int, joined bool, after string) []Token {
	token := func(word string) Token { return Token{Text: typed, Word: word, Start: at, End: at + len(typed)} }
	folded := text.Fold(typed)
	base, suffix, _ := strings.Cut(folded, " ")
	next := piece.FindString(after)
	inside := joined && text.Fold(next) != ""
	switch number, unit := measurement(typed); {
	case unit != "":
		first, second := token(number), token(strings.ToLower(unit))
		first.Text, first.End = number, at+len(number)
		second.Text, second.Start = unit, first.End
		return []Token{first, second}
	case signs[typed] != "":
		return []Token{token(signs[typed])}
	case strings.Trim(typed, "_'’\"`$€£") == "", inside && (typed == "." || typed == "-" && !unicode.IsDigit(rune(next[0]))):
		return nil
	case folded == "":
		return []Token{token(typed)}
	case (strings.ContainsAny(typed[:1], "-.$0123456789") || strings.ContainsAny(typed, "€£")) && !strings.ContainsAny(typed, "'’"):
		return []Token{token(strings.ToLower(typed))}
	case negations[strings.ReplaceAll(folded, " ", "")] != "":
		return []Token{token(negations[strings.ReplaceAll(folded, " ", "")]), token("not")}
	case contractions[suffix] != "":
		first, second := token(base), token(contractions[suffix])
		first.Text = typed[:strings.LastIndexAny(typed, "'’")]
		first.End = at + len(first.Text)
		second.Start, second.Text = first.End, typed[len(first.Text):]
		if suffix == "s" && len(Senses(base)) > 0 && Senses(base)[0].Lead|Senses(base)[len(Senses(base))-1].Lead != 0 {
			second.Word = "is"
		}
		return []Token{first, second}
	default:
		return []Token{token(folded)}
	}
}

// measurement parts a number from a unit that is typed against it, as in "10kg". It gives no unit for anything else.
func measurement(typed string) (number, unit string) {
	number = strings.TrimRightFunc(typed, unicode.IsLetter)
	unit = typed[len(number):]
	if _, ok := UnitOf(Lemma(strings.ToLower(unit))); !ok || unit == "" || strings.Trim(number, "0123456789.") != "" || number == "" {
		return typed, ""
	}
	return number, unit
}
