package text

import (
	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// Stem gives what the forms of a folded English word have in common: "citi" for city and cities.
func Stem(word string) string {
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// Stems gives the stem of each word of a name or a sentence.
func Stems(s string) []string {
	words := NameWords(s)
	for i, word := range words {
		words[i] = Stem(word)
	}
	return words
}
