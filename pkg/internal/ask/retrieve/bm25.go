package retrieve

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"

	"flyquery/pkg/internal/text"
)

// fillers are the stop words: those that any question may have, whatever it is about.
var fillers = func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`a about all along also an and any are as at be been both but by can could did do does
		each either every find for from get give had has have how i in into is it its list many me more most much my no not of on
		or our per please return s show so some tell than that the their them there these they this those to top us was we were
		what when where which who whom whose with without would you`) {
		words[word] = true
	}
	return words
}()

// terms returns the stems of the words that carry meaning, with names split into their words.
func terms(texts ...string) []string {
	var stems []string
	for _, s := range texts {
		for _, word := range text.NameWords(s) {
			if !fillers[word] {
				env := snowballstem.NewEnv(word)
				english.Stem(env)
				stems = append(stems, env.Current())
			}
		}
	}
	return stems
}

// bm25 scores each document for a query, with the usual constants.
func bm25(docs [][]string, query []string) []float64 {
	const k1, b = 1.2, 0.75
	total := 0
	for _, doc := range docs {
		total += len(doc)
	}
	meanLength := float64(total) / float64(len(docs))
	scores, counts := make([]float64, len(docs)), make([]float64, len(docs))
	for _, term := range slices.Compact(slices.Sorted(slices.Values(query))) {
		holders := 0.0
		for i, doc := range docs {
			counts[i] = occurrences(doc, term)
			holders += min(counts[i], 1)
		}
		rarity := math.Log(1 + (float64(len(docs))-holders+0.5)/(holders+0.5))
		for i, count := range counts {
			if count > 0 {
				scores[i] += rarity * count * (k1 + 1) / (count + k1*(1-b+b*float64(len(docs[i]))/meanLength))
			}
		}
	}
	return scores
}

func occurrences(doc []string, term string) (count float64) {
	for _, word := range doc {
		if word == term {
			count++
		}
	}
	return count
}

// bestFirst returns the indexes of scores from highest to lowest, equal ones in their own order.
func bestFirst(scores []float64) []int {
	order := make([]int, len(scores))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return order
}
