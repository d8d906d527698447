package text

import (
	"strings"
	"unicode"
)

// NameWords splits the name of a table or column into folded words. A word
// also ends where the case rises and where letters meet digits, so
// "SupportRepID2" gives support, rep, id and 2.
func NameWords(name string) []string {
	runes := []rune(name)
	var spaced strings.Builder
	for i, r := range runes {
		if i > 0 && startsWord(runes[i-1], r, runes[i+1:]) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
	}
	return strings.Fields(Fold(spaced.String()))
}

func startsWord(before, r rune, after []rune) bool {
	if unicode.IsUpper(before) && unicode.IsUpper(r) {
		// "HTTPCode" has two words, and "IDs" one.
		return len(after) > 1 && unicode.IsLower(after[0]) && unicode.IsLower(after[1])
	}
	return unicode.IsLower(before) && unicode.IsUpper(r) || unicode.IsDigit(before) != unicode.IsDigit(r)
}

// Abbreviates reports whether short could stand for the longer word: as its
// start ("cust"), or as its first letter and some later consonants ("dept", "qty").
func Abbreviates(short, word string) bool {
	if short == "" || len(short) >= len(word) {
		return false
	}
	shared := 0
	for shared < len(short) && short[shared] == word[shared] {
		shared++
	}
	rest := word[shared:]
	for _, r := range short[shared:] {
		var found bool
		if _, rest, found = strings.Cut(rest, string(r)); !found || strings.ContainsRune("aeiou", r) {
			return false
		}
	}
	return shared > 0
}
