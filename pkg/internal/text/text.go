// Package text holds the rules by which flyquery compares and quotes users' text.
package text

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Fold is the form in which two spellings of a value are equal: lower case,
// without accents, and with one space for each run of anything but letters and digits.
func Fold(s string) string {
	var folded strings.Builder
	gap := false
	for _, r := range norm.NFD.String(s) {
		switch {
		case unicode.Is(accents, r):
		case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r):
			if gap && folded.Len() > 0 {
				folded.WriteByte(' ')
			}
			gap = false
			folded.WriteRune(unicode.ToLower(r))
		default:
			gap = true
		}
	}
	return folded.String()
}

// accents leaves out the marks of scripts in which a mark makes another letter.
var accents = &unicode.RangeTable{R16: []unicode.Range16{{Lo: 0x300, Hi: 0x36f, Stride: 1}}}

// QuoteName writes a name as a SQL identifier.
func QuoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// QuoteString writes text as a SQL string.
func QuoteString(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }
