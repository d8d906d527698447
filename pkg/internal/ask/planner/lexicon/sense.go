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
	marks Marks
	// weak says that it counts only beside another word of the name, as "capita" does for the "cap" of gdp_per_cap.
	weak bool
}

// distance orders senses from the nearest, with the weak ones last.
func (s sense) distance() Marks {
	if s.weak {
		return s.marks | Vague
	}
	return s.marks
}

// senses lists what the tokens from i on can say, longest and then nearest first.
func (ix *index) senses(tokens []english.Token, i int) []sense {
	var found []sense
	add := func(n int, marks Marks, words ...string) {
		if len(words) > 0 && ix.byWord[words[0]] != nil {
			found = append(found, sense{end: i + n, words: words, marks: marks})
		}
	}
	var phrase []string
	joined := ""
	for n := 1; n <= 3 && i+n <= len(tokens) && !tokens[i+n-1].Sign(); n++ {
		phrase, joined = append(phrase, english.Lemmas(tokens[i+n-1].Word)...), joined+tokens[i+n-1].Word
		add(n, 0, english.Lemmas(joined)...)
		for _, words := range english.Synonyms(strings.Join(phrase, " ")) {
			add(n, Synonym, words...)
		}
	}
	word := english.Lemma(tokens[i].Word)
	found = append(found, ix.abbreviations(tokens, i)...)
	add(1, 0, ix.squashed[word]...)
	for _, words := range english.Synonyms(english.Base(tokens[i].Word)) {
		add(1, Synonym|Stem, words...)
	}
	for _, words := range slices.Concat(ix.initials[tokens[i].Word], ix.initials[strings.TrimSuffix(tokens[i].Word, "s")]) {
		if len(words) > 2 || !english.General(word) && !english.IsWord(word) {
			add(1, Clipped, words...)
		}
	}
	if !english.General(tokens[i].Word) && len(word) > 2 {
		for _, other := range ix.stems[english.Stem(word)] {
			add(1, Stem, other)
		}
		for _, other := range ix.roots[english.Root(word)] {
			add(1, Root, other)
		}
		found = slices.Concat(found, ix.endings(word, i), ix.clippings(word, i))
	} else if len(word) > 2 && !english.Is(word, english.Small) {
		others := ix.clippings(word, i)
		for _, other := range ix.stems[english.Stem(word)] {
			others = append(others, sense{end: i + 1, words: []string{other}, marks: Stem})
		}
		for _, s := range others {
			s.weak = true
			found = append(found, s)
		}
	}
	slices.SortStableFunc(found, func(a, b sense) int { return cmp.Or(b.end-a.end, cmp.Compare(a.distance(), b.distance())) })
	return found
}

// abbreviations finds the words of names that are some of a word's letters, or the first letters of several words.
func (ix *index) abbreviations(tokens []english.Token, i int) (found []sense) {
	const mostWords = 4
	word := english.Singular(tokens[i].Word)
	if tokens[i].Sign() || english.General(tokens[i].Word) && len(word) < 5 {
		return nil
	}
	for _, short := range ix.byLetter[word[0]] {
		if len(short) > 1 && len(short)+1 < len(tokens[i].Word) && english.Abbreviates(short, tokens[i].Word) &&
			(english.IsWord(word) || strings.HasPrefix(word, short)) {
			found = append(found, sense{end: i + 1, words: []string{short}, marks: Abbreviated})
		}
	}
	all, main := word[:1], word[:1]
	for n := 2; n <= mostWords && i+n <= len(tokens) && !tokens[i+n-1].Sign(); n++ {
		next := tokens[i+n-1].Word
		if all += next[:1]; english.Is(next, english.Small) {
			continue
		}
		main += next[:1]
		for _, initials := range slices.Compact([]string{all, main}) {
			if ix.byWord[initials] != nil && (len(initials) > 2 || !english.IsWord(initials)) && initials != "id" {
				found = append(found, sense{end: i + n, words: []string{initials}, marks: Abbreviated})
			}
		}
	}
	return found
}

// endings finds the long words of names that end in a word, as "thunderstorm" ends in "storm".
func (ix *index) endings(word string, i int) []sense {
	var found []sense
	for _, long := range ix.long {
		if len(word) > 3 && ix.byWord[word] == nil && len(long) > len(word)+2 && strings.HasSuffix(long, word) {
			found = append(found, sense{end: i + 1, words: []string{long}, marks: Suffix})
		}
	}
	return found
}

// clippings finds the words of names that are short for a word, that it is short for, or that are akin to it.
func (ix *index) clippings(word string, i int) []sense {
	var found []sense
	for _, other := range ix.byLetter[word[0]] {
		if clipped := english.Clipped(word, other); clipped || english.Shortens(other, word) && !english.Known(other) {
			found = append(found, sense{end: i + 1, words: []string{other}, marks: Clipped, weak: !clipped || ix.byWord[word] != nil})
		} else if ix.byWord[word] == nil && !english.Known(word) && english.Akin(word, other) {
			found = append(found, sense{end: i + 1, words: []string{other}, marks: Root})
		}
	}
	return found
}
