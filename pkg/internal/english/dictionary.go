package english

import (
	"slices"
	"strings"
	"sync"

	"flyquery/pkg/internal/text"
)

// dictionary holds everyday words, sorted. docs/notice.txt has their origin.
var dictionary = sync.OnceValue(func() []string { return strings.Fields(content("dictionary")) })

// IsWord reports whether a folded word is an everyday one, and so no typo, code or abbreviation.
func IsWord(word string) bool {
	_, found := place(word)
	return found
}

// Shortens reports whether short could be a clipped form of word, as "qual" is of "quality" and "bldg" of "building".
func Shortens(short, word string) bool {
	plain := strings.HasPrefix(word, short) || len(short) > 4 || !strings.ContainsAny(short[min(1, len(short)):], "aeiou")
	return len(short) > 2 && plain && text.Abbreviates(short, word) && Stem(short) != Stem(word)
}

// Clipped reports whether one of two words is a short form of the other, and no word itself.
func Clipped(a, b string) bool {
	return Shortens(a, b) && !IsWord(a) && IsWord(b) || Shortens(b, a) && !IsWord(b) && IsWord(a)
}

var endings = strings.Fields("e y ed ing er or al ly is ist age ion ation ition ive ment ance ence ant ent ulent ure ity ic ical ian ery")

// Akin reports whether two words differ only in the endings that make one part of speech of another, as "expiring" and "expiry" do.
func Akin(a, b string) bool {
	const shortest = 5
	ending := func(rest string) bool { return rest == "" || slices.Contains(endings, rest) }
	for n := shortest; a != b && n <= min(len(a), len(b)) && a[:n] == b[:n]; n++ {
		if ending(a[n:]) && ending(b[n:]) {
			return true
		}
	}
	return false
}

// Abbreviates reports whether short could stand for a word in a header: its start, or some of its letters that make no word themselves.
func Abbreviates(short, word string) bool {
	if strings.HasPrefix(word, short) {
		return !IsWord(short) || len(short) > 2 && len(short) < 5
	}
	rest := word
	for _, letter := range short {
		_, after, found := strings.Cut(rest, string(letter))
		if !found {
			return false
		}
		rest = after
	}
	return !IsWord(short)
}
