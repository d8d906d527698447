package lexicon

import (
	"maps"
	"slices"
	"strings"

	"flyquery/pkg/internal/english"
)

// Name is a span of tokens that names something.
type Name struct {
	Start, End int
	Marks      Marks
	Meaning
}

// maxWords keeps a set of a name's words within one integer.
const maxWords = 32

// Match finds every span that names something, in whole or in part.
func (l *Lexicon) Match(tokens []english.Token) []Name {
	senses := make([][]sense, len(tokens)+1)
	for i := range tokens {
		senses[i] = l.names.senses(tokens, i)
	}
	var names []Name
	for start := range tokens {
		tried := map[*entry]bool{}
		for _, s := range senses[start] {
			for _, e := range l.names.byWord[s.words[0]] {
				if !tried[e] {
					tried[e], names = true, e.match(tokens, senses, start, names)
				}
			}
		}
	}
	return names
}

// Words lists the words of all names, sorted.
func (l *Lexicon) Words() []string { return slices.Sorted(maps.Keys(l.names.byWord)) }

// progress is how much of an entry some tokens have said.
type progress struct {
	said  uint32 // the entry's words, and after them its table's
	last  int    // the latest of its words to be said
	marks Marks
	firm  bool // some word was said in a sense that is not weak
}

// match follows the tokens for as long as they say words of the entry, and adds a name wherever they could stop.
func (e *entry) match(tokens []english.Token, senses [][]sense, start int, names []Name) []Name {
	if e.counts(tokens, start) {
		return names
	}
	var follow func(p progress, at int, afterOf bool)
	follow = func(p progress, at int, afterOf bool) {
		reached := 0
		for _, s := range senses[at] {
			if next, ok := e.advance(p, s, afterOf); ok && s.end != reached { // the nearest sense of each length
				reached, names = s.end, append(names, e.stop(next, tokens, start, s.end)...)
				follow(next, s.end, afterOf)
			}
		}
		if reached == 0 && start < at && at < len(tokens) && e.skips(tokens[at:], afterOf) {
			follow(p, at+1, afterOf || tokens[at].Word == "of")
		}
	}
	follow(progress{last: -1}, start, false)
	return names
}

// stop gives the name that ends at a token if enough of it has been said, and the same with a word of padding.
func (e *entry) stop(p progress, tokens []english.Token, start, end int) []Name {
	omitted, enough := e.omitted(p)
	if !enough || !e.opens(tokens[start:end], omitted) || e.Field == nil && omitted != 0 && english.Is(tokens[end-1].Word, english.Small) {
		return nil
	}
	name := Name{Start: start, End: end, Marks: e.marks | p.marks | omitted, Meaning: e.Meaning}
	if end < len(tokens) && !omitted.Has(OmitsHead) && e.pads(tokens[end].Word) {
		return []Name{name, {Start: start, End: end + 1, Marks: name.Marks | Padded, Meaning: e.Meaning}}
	}
	return []Name{name}
}

// counts reports whether the tokens start with a word of counting: "no orders" and "number of orders" are not an order's number.
func (e *entry) counts(tokens []english.Token, start int) bool {
	first := tokens[start].Word
	opening := start+1 < len(tokens) && (tokens[start+1].Word == "of" || start == 0)
	return e.words[0] != "number" &&
		(first == "no" || english.Lemma(first) == "number" && opening && e.Field != nil && e.Field.Use != Amount && e.Field.Use != Number)
}

// skips reports whether the first of some tokens may stand between the entry's words, as "in" does in "population in 2021".
func (e *entry) skips(rest []english.Token, afterOf bool) bool {
	switch rest[0].Word {
	case "of", "'s", "(":
		return true
	case "the":
		return afterOf
	case "in", "for":
		return len(rest) > 1 && slices.Contains(e.words, rest[1].Word)
	}
	return false
}

// opens reports whether a name can start with the first word of a span, which a small word or a number seldom does.
func (e *entry) opens(span []english.Token, omitted Marks) bool {
	first := span[0].Word
	numeral := strings.ContainsAny(first, "0123456789")
	return e.words[0] == first || strings.Join(e.words, "") == first || len(span) == 1 && len(first) > 3 ||
		!english.Is(first, english.Small) && (!numeral || len(span) > 1 && omitted <= OmitsSlight)
}

// advance takes a sense if it says more of the entry. After "of", as in
// "name of customers", the table's words are left to name the table itself.
func (e *entry) advance(p progress, s sense, afterOf bool) (next progress, ok bool) {
	if e.whole && s.marks > Clipped {
		return p, false
	}
	next = p
	next.marks, next.firm = next.marks|s.marks, next.firm || !s.weak
	for _, word := range s.words {
		own, tables := slices.Index(e.words, word), slices.Index(e.table, word)
		bit := own
		if own < 0 && tables >= 0 && p.last < 0 && (s.marks != Stem || len(e.table) == 1) {
			bit = len(e.words) + tables
		}
		if bit < 0 || next.said&(1<<bit) != 0 || (tables >= 0 || e.Field == nil || e.Field.Use == Key) && afterOf && !slices.Contains(e.words, "of") {
			return p, false
		}
		if own < 0 && tables < len(e.table)-1 && !english.Is(e.table[len(e.table)-1], english.Slight) {
			next.marks |= Suffix
		}
		if own >= 0 && own < next.last && !afterOf {
			next.marks |= Disordered
		}
		if own < 0 {
			next.marks |= Owned
		}
		next.said, next.last = next.said|1<<bit, max(next.last, own)
	}
	return next, true
}
