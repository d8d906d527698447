package score

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"flyquery/pkg/internal/text"
)

// roughest is the largest share of a number that rounding may take: 12 states 12.4, but 3 does not state 3.4.
const roughest = 0.05

// mention is a number as some text gives it.
type mention struct {
	value   float64
	step    float64 // the place value of its last digit; 0 when it is not rounded
	percent bool
}

// states reports whether m gives the number want, allowing for rounding.
func (m mention) states(want mention) bool {
	return m.agrees(want) || m.percent && !want.percent && m.share().agrees(want) ||
		want.percent && !m.percent && m.agrees(want.share())
}

func (m mention) share() mention { return mention{value: m.value / 100, step: m.step / 100} }

// agrees lets either side be the rounded one.
func (m mention) agrees(want mention) bool {
	gap := math.Abs(m.value - want.value)
	return near(m.value, want.value) || gap <= max(m.step, want.step)/2*(1+relativeTolerance) && gap <= roughest*math.Abs(want.value)
}

// step is the place value of the last digit of a number written in digits.
func step(digits string) float64 {
	_, places, _ := strings.Cut(digits, ".")
	return math.Pow10(-len(places))
}

// fractionStep is step for a cell or a check, in which a whole number is taken as exact.
func fractionStep(digits string) float64 {
	if !strings.Contains(digits, ".") || strings.ContainsAny(digits, "eE") {
		return 0
	}
	return step(digits)
}

var (
	figure = regexp.MustCompile(`([-−]?)\p{Sc}?([-−]?)(\d{1,3}(?:[,\x{a0}\x{202f}]\d{3})+\b(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+)` +
		`(?:(k|K|M|B|bn)\b| (hundred|thousand|million|billion)\b| ?(%|percent\b|per cent\b))?`)
	// The parts of a date or a time of day are not amounts. A date still shows its year.
	calendar = regexp.MustCompile(`\b(\d{4})-\d\d-\d\d(?:T|\b)|\d\d?:\d\d(?::\d\d)?`)

	scales = map[string]float64{
		"": 1, "hundred": 100, "thousand": 1e3, "k": 1e3, "K": 1e3, "million": 1e6, "M": 1e6, "billion": 1e9, "B": 1e9, "bn": 1e9,
	}
)

// figures finds the numbers that s gives in digits.
func figures(s string) []mention {
	s = calendar.ReplaceAllString(s, "$1 ")
	var found []mention
	for _, at := range figure.FindAllStringIndex(s, -1) {
		before, _ := utf8.DecodeLastRuneInString(s[:at[0]])
		written := s[at[0]:at[1]]
		first, _ := utf8.DecodeRuneInString(written)
		if unicode.IsLetter(before) && (unicode.IsDigit(first) || first == '-') {
			continue // part of a name, as in B12 or Catch-22
		}
		if unicode.IsDigit(before) {
			written = strings.TrimLeft(written, "-−") // a range, as in 10-20
		}
		found = append(found, newMention(figure.FindStringSubmatch(written)))
	}
	return found
}

// soleFigure reads a check such as "$1,200" or "45%".
func soleFigure(s string) (mention, bool) {
	parts := figure.FindStringSubmatch(s)
	if parts == nil || parts[0] != s || !strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsDigit(r) }) {
		return mention{}, false
	}
	return newMention(parts), true
}

func newMention(parts []string) mention {
	digits := strings.Map(func(r rune) rune {
		if r == '.' || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, parts[3])
	value, _ := strconv.ParseFloat(digits, 64) // at worst infinite, which states nothing
	if parts[1]+parts[2] != "" {
		value = -value
	}
	scale := scales[parts[4]+parts[5]]
	return mention{value: value * scale, step: step(digits) * scale, percent: parts[6] != ""}
}

var (
	units = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve " +
		"thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
	tens = strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")

	// "No" counts nothing in "No, it rose", and is followed by a space here so as to leave that out.
	nothing  = regexp.MustCompile(`(?i)\b(?:no[ -]one|none|nobody|nothing)\b|(?:\bnot|n['’]t)(?: \pL+)? any\b|\bno (\pL+)`)
	notCount = []string{"more", "less", "fewer", "longer", "later", "earlier", "doubt"}
)

// spelled finds the numbers that prose gives in words, the ways of saying zero among them.
func spelled(s string) []mention {
	var found []mention
	for _, parts := range nothing.FindAllStringSubmatch(s, -1) {
		if !slices.Contains(notCount, strings.ToLower(parts[1])) {
			found = append(found, mention{})
		}
	}
	words := strings.Fields(text.Fold(nothing.ReplaceAllString(s, " ")))
	for len(words) > 0 {
		m, used := leadingNumber(words)
		if used > 0 {
			found = append(found, m)
		}
		words = words[max(used, 1):]
	}
	return found
}

// leadingNumber reads a number such as "twenty one" or "two million", and says how many words it took.
func leadingNumber(words []string) (m mention, used int) {
	word := func() string { return strings.Join(words[used:min(used+1, len(words))], "") }
	if ten := slices.Index(tens, word()); ten >= 0 {
		m.value, used = float64(20+10*ten), 1
	}
	if unit := slices.Index(units, word()); unit >= 0 && (used == 0 || unit > 0 && unit < 10) {
		m.value, used = m.value+float64(unit), used+1
	}
	if scale, ok := scales[word()]; ok && used > 0 && word() != "" {
		m.value, used = m.value*scale, used+1
	}
	m.percent = word() == "percent"
	return m, used
}
