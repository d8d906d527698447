package lexicon

import (
	"cmp"
	"slices"
	"strings"

	"flyquery/pkg/internal/english"
)

// sense is a way in which the tokens up to end can say some words of a name.
type sense struct {
	end   int
	words []string
	cost  float64
	// weak says that it counts only beside another word of the name, as "capita" does for the "cap" of gdp_per_cap.
	weak bool
}

// senses lists what the tokens from i on can say, longest and then cheapest first.
func (ix *index) senses(tokens []english.Token, i int) []sense {
	var found []sense
	add := func(n int, cost float64, words ...string) {
		if len(words) > 0 && ix.byWord[words[0]] != nil {
			found = append(found, sense{end: i + n, words: words, cost: cost})
		}
	}
	var phrase []string
	joined := ""
	for n := 1; n <= 3 && i+n <= len(tokens) && !tokens[i+n-1].Sign(); n++ {
		phrase, joined = append(phrase, english.Lemmas(tokens[i+n-1].Word)...), joined+tokens[i+n-1].Word
		add(n, 0, english.Lemmas(joined)...)
		for _, words := range english.Synonyms(strings.Join(phrase, " ")) {
			add(n, synonymCost, words...)
		}
	}
	word := english.Lemma(tokens[i].Word)
	add(1, 0, ix.squashed[word]...)
	for _, words := range english.Synonyms(english.Base(tokens[i].Word)) {
		add(1, synonymCost+impliedCost, words...)
	}
	for _, words := range slices.Concat(ix.initials[tokens[i].Word], ix.initials[strings.TrimSuffix(tokens[i].Word, "s")]) {
		if len(words) > 2 || !english.General(word) && !english.IsWord(word) {
			add(1, stemCost, words...)
		}
	}
	if !english.General(tokens[i].Word) && len(word) > 2 {
		for _, other := range ix.stems[english.Stem(word)] {
			add(1, stemCost, other)
		}
		for _, other := range ix.roots[english.Root(word)] {
			add(1, rootCost, other)
		}
		found = slices.Concat(found, ix.endings(word, i), ix.clippings(word, i))
	} else if len(word) > 2 && !english.Is(word, english.Small) {
		others := ix.clippings(word, i)
		for _, other := range ix.stems[english.Stem(word)] {
			others = append(others, sense{end: i + 1, words: []string{other}, cost: stemCost})
		}
		for _, s := range others {
			s.weak = true
			found = append(found, s)
		}
	}
	slices.SortStableFunc(found, func(a, b sense) int { return cmp.Or(b.end-a.end, cmp.Compare(a.cost, b.cost)) })
	return found
}

// endings finds the long words of names that end in a word, as "thunderstorm" ends in "storm".
func (ix *index) endings(word string, i int) []sense {
	var found []sense
	for _, long := range ix.long {
		if len(word) > 3 && ix.byWord[word] == nil && len(long) > len(word)+2 && strings.HasSuffix(long, word) {
			found = append(found, sense{end: i + 1, words: []string{long}, cost: suffixCost})
		}
	}
	return found
}

// clippings finds the words of names that are short for a word, that it is short for, or that are akin to it.
func (ix *index) clippings(word string, i int) []sense {
	var found []sense
	for _, other := range ix.byLetter[word[0]] {
		if clipped := english.Clipped(word, other); clipped || english.Shortens(other, word) && !english.Known(other) {
			found = append(found, sense{end: i + 1, words: []string{other}, cost: stemCost, weak: !clipped || ix.byWord[word] != nil})
		} else if ix.byWord[word] == nil && !english.Known(word) && english.Akin(word, other) {
			found = append(found, sense{end: i + 1, words: []string{other}, cost: rootCost})
		}
	}
	return found
}
