package english

import (
	_ "embed"
	"slices"

	"flyquery/pkg/internal/text"
)

// vectors holds a unit vector, in signed bytes, for each word of the dictionary. words/distil.py writes it.
//
//go:embed words/vectors.bin
var vectors string

const dimensions = 96

func vector(word string) string {
	if i, found := place(word); found {
		return vectors[i*dimensions : (i+1)*dimensions]
	}
	return ""
}

// Words gives the lemmas of any text.
func Words(phrase string) []string { return Lemmas(text.Fold(phrase)) }

// Likeness grades how near in meaning a word is to the nearest of some others, from 0 for unrelated to 6.
func Likeness(word string, others []string) int {
	const unrelated, step, most = 0.2, 0.1, 6
	v, nearest := vector(word), 0
	for _, other := range others {
		if w := vector(other); v != "" && w != "" && !Is(other, Small) {
			dot := 0
			for i := range dimensions {
				dot += int(int8(v[i])) * int(int8(w[i]))
			}
			nearest = max(nearest, dot)
		}
	}
	return min(most, max(0, int((float64(nearest)/(127*127)-unrelated)/step)))
}

// Kinship is the mean Likeness of a word to some values, each of which may be one of its kind, as a latte is a drink.
func Kinship(word string, values []string) int {
	sum, known := 0, 0
	for _, value := range values {
		if words := Words(value); slices.ContainsFunc(words, IsWord) {
			sum, known = sum+Likeness(word, words), known+1
		}
	}
	return (sum + known/2) / max(2, known)
}
