package infer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// The decimal marks, as LoadOptions name them.
const (
	point = "point"
	comma = "comma"
)

const (
	minusSigns = "-−–"
	groupMarks = " \u00a0\u202f\u2009'’" // besides the point or comma that is not the decimal mark
)

// numeral is one value, taken apart: "(", "$", "1,200.50", ")".
type numeral struct {
	prefix, suffix string // all that stands around the digits
	unit           string // the same without signs and spaces
	exponent       string
	// as holds the digits under each decimal mark that gives a well-formed number.
	asPoint, asComma *digits
}

type digits struct {
	whole, fraction string
	grouped         bool
}

var (
	mantissa   = regexp.MustCompile(`^(.*\d)([eE][-+]?\d{1,3})$`)
	currencies = []string{"USD", "EUR", "GBP", "CHF", "JPY", "CAD", "AUD", "NZD", "CNY", "INR", "SEK", "NOK", "DKK", "PLN", "CZK", "BRL", "MXN", "ZAR",
		"SGD", "HKD", "KRW", "HUF", "RON", "TRY", "RUB", "UAH", "AED", "SAR", "ILS", "THB", "IDR", "MYR", "PHP", "NGN", "KES", "kr", "kr.", "Rs.", "Fr.", "Ft", "lei", "zł", "Kč", "Rs", "円", "元"}
)

// parseNumber takes a value apart. Its unit must be a currency or a percent sign, unless any will do.
func parseNumber(value string, anyUnit bool) (numeral, bool) {
	start, end := strings.IndexFunc(value, isDigit), strings.LastIndexFunc(value, isDigit)+1
	if start < 0 {
		return numeral{}, false
	}
	if before := strings.TrimLeft(value[:start], minusSigns+"+$("); before == "." || before == "," {
		start--
	}
	n := numeral{prefix: value[:start], suffix: value[end:]}
	body := value[start:end]
	if strings.ContainsAny(body, "eE") {
		if parts := mantissa.FindStringSubmatch(body); parts != nil {
			body, n.exponent = parts[1], parts[2]
		}
	}
	n.asPoint, n.asComma = splitDigits(body, ".", ","), splitDigits(body, ",", ".")
	n.unit = strings.Trim(n.prefix, signsAndSpaces) + strings.Trim(n.suffix, signsAndSpaces)
	return n, (n.asPoint != nil || n.asComma != nil) && n.wellSigned() && (anyUnit || isNumberUnit(n.unit))
}

const signsAndSpaces = minusSigns + "+()\u202f" + spaces

func (n numeral) wellSigned() bool {
	signs := func(s string) string {
		return strings.Map(func(r rune) rune {
			if strings.ContainsRune(minusSigns, r) {
				return '-'
			} else if strings.ContainsRune("+()", r) {
				return r
			}
			return -1
		}, s)
	}
	return slices.Contains([]string{"0", "-0", "+0", "(0)", "0-"}, signs(n.prefix)+"0"+signs(n.suffix))
}

func isNumberUnit(unit string) bool {
	symbol := []rune(strings.TrimLeft(unit, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
	return unit == "" || unit == "%" || slices.Contains(currencies, unit) || len(symbol) == 1 && unicode.Is(unicode.Sc, symbol[0])
}

// splitDigits reads a number whose decimal mark is mark, or returns nil.
func splitDigits(body, mark, otherMark string) *digits {
	whole, fraction, _ := strings.Cut(body, mark)
	if !allDigits(fraction) {
		return nil
	}
	if allDigits(whole) {
		return &digits{whole: whole, fraction: fraction}
	}
	separator := string([]rune(strings.TrimLeftFunc(whole, isDigit))[0])
	groups := strings.Split(whole, separator)
	if !strings.Contains(groupMarks+otherMark, separator) || !wellGrouped(groups, separator) {
		return nil
	}
	return &digits{whole: strings.Join(groups, ""), fraction: fraction, grouped: true}
}

// wellGrouped accepts thousands, and the lakhs and crores of 1,23,45,678.
func wellGrouped(groups []string, separator string) bool {
	first, middle, last := groups[0], groups[1:len(groups)-1], groups[len(groups)-1]
	each := func(size int) bool {
		return len(first) <= size && !slices.ContainsFunc(middle, func(g string) bool { return len(g) != size })
	}
	return allDigits(strings.Join(groups, "")) && first != "" && first[0] != '0' && len(last) == 3 && (each(3) || separator == "," && each(2))
}

func isDigit(r rune) bool     { return r >= '0' && r <= '9' }
func allDigits(s string) bool { return strings.TrimLeftFunc(s, isDigit) == "" }

func isInfinity(value string) bool {
	value = strings.TrimLeft(value, "+-")
	return strings.EqualFold(value, "inf") || strings.EqualFold(value, "infinity")
}

// ParseAmount reads a cell as a number under each decimal mark that suits it.
func ParseAmount(cell string) []float64 {
	cell = strings.Trim(cell, spaces)
	if amounts := plainAmounts(cell); amounts != nil || !strings.ContainsAny(cell, "0123456789") || !strings.ContainsAny(cell, "'rRbB") {
		return amounts
	}
	return plainAmounts(numberSpellings().text(cell))
}

func plainAmounts(value string) []float64 {
	n, ok := parseNumber(value, false)
	if !ok {
		return nil
	}
	sign := ""
	if strings.ContainsAny(n.prefix+n.suffix, minusSigns+"(") {
		sign = "-"
	}
	var amounts []float64
	for _, d := range []*digits{n.asPoint, n.asComma} {
		if d == nil {
			continue
		}
		if amount, err := strconv.ParseFloat(sign+"0"+d.whole+"."+d.fraction+"0"+n.exponent, 64); err == nil {
			amounts = append(amounts, amount)
		}
	}
	return amounts
}
