// Package unit writes numbers as money and as percentages.
package unit

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"flyquery/pkg/catalog"
)

// Percentage reports whether a unit is shown with a percent sign.
func Percentage(u catalog.Unit) bool {
	return u.Kind == catalog.UnitPercent || u.Kind == catalog.UnitFraction
}

// Scale is what a stored number is multiplied by to be shown.
func Scale(u catalog.Unit) float64 {
	if u.Kind == catalog.UnitFraction {
		return 100
	}
	return 1
}

// Mark gives a written number, already scaled, its currency or its percent sign.
func Mark(number string, u catalog.Unit) string {
	if Percentage(u) {
		return number + "%"
	}
	if size, negative := strings.CutPrefix(number, "-"); negative {
		return "-" + CurrencySign(u) + size
	}
	return CurrencySign(u) + number
}

// CurrencySign is what stands before an amount of money. It is empty when the currency is not known.
func CurrencySign(u catalog.Unit) string {
	if u.Kind != catalog.UnitMoney || strings.ContainsFunc(u.Name, func(r rune) bool { return !unicode.IsPrint(r) || r == '"' }) {
		return ""
	}
	if sign, ok := map[string]string{"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥"}[u.Name]; ok {
		return sign
	}
	if last, _ := utf8.DecodeLastRuneInString(u.Name); unicode.IsLetter(last) {
		return u.Name + "\u00a0"
	}
	return u.Name
}
