package english

import (
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Number is a number as a question gives it.
type Number struct {
	// Text is the exact value, which a float would spoil for a long identifier.
	Text    string
	Value   float64
	Money   bool
	Percent bool
	Ordinal bool
}

// Whole reports whether the number could count something.
func (n Number) Whole() bool {
	return !n.Money && !n.Percent && !n.Ordinal && !strings.ContainsAny(n.Text, ".-")
}

// Scaled multiplies the number exactly.
func (n Number) Scaled(by, over float64) Number {
	exact := func(f float64) *big.Rat {
		r, _ := new(big.Rat).SetString(strconv.FormatFloat(f, 'f', -1, 64))
		return r
	}
	value, _ := new(big.Rat).SetString(n.Text)
	value.Quo(value.Mul(value, exact(by)), exact(over))
	n.Text = strings.TrimSuffix(strings.TrimRight(value.FloatString(12), "0"), ".")
	n.Value, _ = value.Float64()
	return n
}

var (
	numeral    = regexp.MustCompile(`^(-?)([$€£]?)(-?)([\d,]{0,30}\.?\d{1,12})(k|m|mm|b|bn|st|nd|rd|th)?$`)
	cardinals  = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty")
	ordinals   = strings.Fields("zeroth first second third fourth fifth sixth seventh eighth ninth tenth")
	spelled    = map[string]string{"thirty": "30", "forty": "40", "fifty": "50", "sixty": "60", "ninety": "90", "hundred": "100", "dozen": "12", "single": "1"}
	magnitudes = map[string]float64{"hundred": 100, "k": 1e3, "thousand": 1e3, "grand": 1e3, "m": 1e6, "mm": 1e6, "million": 1e6, "b": 1e9, "bn": 1e9, "billion": 1e9}
)

// Magnitude gives the size of a word such as "million", or 0.
func Magnitude(word string) float64 { return magnitudes[word] }

// ReadNumber reads a number from the start of the tokens, and says how many it took: 0 when there is none.
func ReadNumber(tokens []Token) (Number, int) {
	n, ok := oneNumber(tokens[0])
	if !ok {
		return Number{}, 0
	}
	used := 1
	for ; used < len(tokens) && !n.Percent && !n.Ordinal; used++ {
		switch word := tokens[used].Word; {
		case magnitudes[word] > 0 && len(word) > 1 && used == 1 && (word != "mm" || n.Money):
			n = n.Scaled(magnitudes[word], 1)
		case word == "percent":
			n.Percent = true
		case slices.Contains([]string{"dollar", "usd", "euro", "eur", "buck", "gbp"}, Singular(word)):
			n.Money = true
		default:
			return n, used
		}
	}
	return n, used
}

func oneNumber(t Token) (Number, bool) {
	word, ordinal := t.Word, false
	if t.Quoted {
		word = t.Text
	} else if i := slices.Index(cardinals, word); i >= 0 {
		word = strconv.Itoa(i)
	} else if i := slices.Index(ordinals, word); i > 1 {
		word, ordinal = strconv.Itoa(i), true
	} else if spelled[word] != "" {
		word = spelled[word]
	}
	parts := numeral.FindStringSubmatch(word)
	if parts == nil {
		return Number{}, false
	}
	if parts[5] == "mm" && parts[2] == "" {
		return Number{}, false
	}
	n := Number{Text: strings.ReplaceAll(parts[4], ",", ""), Money: parts[2] != "", Ordinal: ordinal ||
		parts[5] != "" && magnitudes[parts[5]] == 0}
	if parts[1]+parts[3] != "" {
		n.Text = "-" + n.Text
	}
	return n.Scaled(max(1, magnitudes[parts[5]]), 1), true
}

// Steps reads a plural such as "tens" or "25s" as its number, which is 0 for any other word.
func Steps(word string) Number {
	for _, one := range []string{strings.TrimSuffix(word, "s"), Singular(word)} {
		if n, used := ReadNumber([]Token{{Word: one}}); one != word && used > 0 && n.Value >= 5 {
			return n
		}
	}
	return Number{}
}
