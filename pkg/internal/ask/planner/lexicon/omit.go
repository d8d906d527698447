package lexicon

import (
	"math/bits"
	"slices"

	"flyquery/pkg/internal/english"
)

// head gives the place of the word that tells most of what the entry is.
func (e *entry) head() int {
	if of := slices.IndexFunc(e.words, func(w string) bool { return english.Is(w, english.Small) }); of > 0 {
		return of - 1
	}
	if e.Field != nil && e.Field.Use == Flag { // a flag's first word is what it tells: repeat_guest, senior_citizen
		return max(0, slices.IndexFunc(e.words, func(w string) bool { return !english.Is(w, english.Slight) && !slices.Contains(e.table, w) }))
	}
	for head, word := range slices.Backward(e.words) {
		measure := e.Field != nil && (word == "sell" && e.Field.Use == Amount || head > 1 && word == e.Field.Unit.Name)
		if !measure && !english.Is(word, english.Slight) && !english.Is(word, english.Small) {
			return head
		}
	}
	return 0
}

// omitted marks the words that were left out, and reports whether enough were said.
func (e *entry) omitted(p progress) (marks Marks, enough bool) {
	head := e.head()
	for i, word := range e.words {
		small := english.Is(word, english.Small) && word != "per"
		switch {
		case p.said&(1<<i) != 0:
			enough = enough || !small || len(e.words) == 1
		case e.whole:
			return 0, false
		case small && len(e.words) == 2 && i == 1: // paid_in is not paid_out
			marks |= OmitsModifier
		case small || slices.Contains(e.table, word) && len(e.words) > 1 && (e.Field.Refers == nil || e.Field.Profile.Unique):
		case e.slight(i, head):
			marks |= OmitsSlight
		case i == head || english.Is(word, english.Altering) || english.Is(word, english.Identifier):
			marks |= OmitsHead
		case marks.Has(OmitsModifier):
			marks |= OmitsSeveral
		default:
			marks |= OmitsModifier
		}
	}
	if marks > OmitsSlight && p.marks&^Owned != 0 && bits.OnesCount32(p.said) == 1 {
		marks |= OneLooseWord
	}
	return marks, enough && p.firm && !(marks.Has(OmitsHead) && p.marks.Has(Owned) && p.marks&^Owned != 0)
}

// slight reports whether the name means much the same without one of its words.
func (e *entry) slight(i, head int) bool {
	word, f := e.words[i], e.Field
	if f != nil && f.Use == Key && english.Is(word, english.Identifier) {
		return f.Refers != nil // without it, the name is the thing's
	}
	return english.Is(word, english.Slight) || len(word) == 1 && len(e.words) > 2 || i != head && slices.Contains(e.words[:i+1], "per") ||
		f != nil && len(e.words) > 1 && (f.Unit.Name == word && (i != head || i == len(e.words)-1) || f.Use == Time && english.Is(word, english.Moment))
}

// pads reports whether a word after the name may add nothing to it, as "number" adds nothing to "fax".
func (e *entry) pads(word string) bool {
	word = english.Lemma(word)
	switch f := e.Field; {
	case slices.Contains(e.words, word) || e.marks.Has(Vague):
		return false
	case f == nil:
		return english.Is(word, english.Row) || word == "member"
	case f.Use == Time:
		return english.Is(word, english.Moment) || word == "column"
	case !f.Measurable():
		return english.Is(word, english.Sorts) || english.Is(word, english.Padding)
	case word == "rate" || word == "percent":
		return f.Use == Level
	case word == "time":
		return f.Unit.Dimension == "time" || slices.Contains(e.words, "delay")
	case word == "cost" || word == "spend" || word == "expense":
		return f.Money || english.Outlay.In(e.words)
	default:
		return english.Is(word, english.Padding) && !english.Is(word, english.Label)
	}
}
