package lexicon

import (
	"math/bits"
	"slices"

	"flyquery/pkg/catalog"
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

// omitted prices the words that were left out, and reports whether enough were said.
func (e *entry) omitted(p progress) (cost float64, headless, enough bool) {
	head := e.head()
	lost := false // a word that carries meaning
	for i, word := range e.words {
		small := english.Is(word, english.Small) && word != "per"
		switch {
		case p.said&(1<<i) != 0:
			enough = enough || !small || len(e.words) == 1
		case e.whole:
			return 0, false, false
		case small || slices.Contains(e.table, word) && len(e.words) > 1 && (e.Field.Refers == nil || e.Field.Profile.Unique):
			cost += impliedCost
		case english.Is(word, english.Identifier) && e.Field != nil && e.Field.Use == Key && e.Field.Refers == nil:
			cost += headCost // without it, the name is the thing's
		case word == "code" && len(e.words) > 1:
			cost += slightCost + impliedCost // a name says more than its code
		case english.Is(word, english.Slight) || len(word) == 1 && len(e.words) > 2:
			cost += slightCost
		case e.Field != nil && e.Field.Unit.Name == word && len(e.words) > 1 && (i != head || i == len(e.words)-1):
			cost += slightCost
		case e.Field != nil && e.Field.Use == Time && english.Is(word, english.Moment):
			cost += modifierCost
		case i == head:
			cost, headless, lost = cost+headCost, true, true
		case slices.Contains(e.words[:i+1], "per"):
			cost += slightCost
		case english.Is(word, english.Altering):
			cost, lost = cost+headCost, true
		case lost:
			cost += modifierCost + slightCost
		default:
			cost, lost = cost+modifierCost, true
		}
	}
	if lost && p.cost > disorderCost && bits.OnesCount32(p.said) == 1 {
		cost += doublingCost
	}
	return cost, headless, enough && p.firm
}

// pads reports whether a word after the name adds nothing to it, as "number" adds nothing to "fax".
func (e *entry) pads(word string) bool {
	word = english.Lemma(word)
	const few = 150
	switch f := e.Field; {
	case e.whole && e.cost > habitCost+roleCost && f != nil:
		return false
	case f != nil && english.Is(word, english.Sorts):
		return f.Use == Flag && word == "status" || f.Use == Category && f.Kind == catalog.KindText && f.Profile.Distinct <= few && !f.Profile.Unique &&
			!english.Sorts.In(e.words) && !english.Label.In(e.words)
	case f != nil && (word == "rate" || word == "percent"):
		return f.Use == Level && f.Fraction() && !slices.Contains(e.words, word)
	case f != nil && slices.Contains([]string{"cost", "spend", "bill", "expense"}, word):
		return english.Outlay.In(e.words) && !slices.Contains(e.words, word)
	case f != nil && f.Use == Time && word != "time":
		return word == "column" || word == "field" || word == "date" && !english.Moment.In(e.words)
	case f != nil && len(e.words) == 1 && slices.Contains([]string{"median", "mean", "average"}, e.words[0]):
		return english.Size.In([]string{word})
	case f != nil && word == "speed":
		return slices.Contains(e.words, "wind")
	case f != nil && word == "count" && f.Monetary():
		return false
	case f != nil && word == "time":
		return f.Unit.Dimension == "time" || f.Kind == catalog.KindTimestamp || slices.Contains(e.words, "delay")
	case !english.Is(word, english.Padding) || slices.Contains(e.words, word):
		return false
	case e.Field == nil:
		return english.Is(word, english.Row) || word == "member" || word == "information"
	case e.Field.Measurable():
		return !english.Is(word, english.Label) && word != "code"
	default:
		return !english.Is(word, english.Additive) && word != "size" && word != "score" || word == "number" || word == "value"
	}
}

// misnamed reports whether one word that says a part of the entry's name speaks of something else.
func (e *entry) misnamed(word string, p progress, headless bool) bool {
	switch f := e.Field; {
	case f == nil: // "restaurants" are not their inspections
		return headless && plural(word) && english.Is(e.words[len(e.words)-1], english.Happening)
	case f.Unit.Name == word: // "hour" is of the clock, not of resolution_hours
		return len(e.words) > 1
	case word == "name" && p.cost >= synonymCost: // a job title is no one's name
		return len(e.words) > 1
	case f.Use == Flag: // a "guest" is not a repeat guest
		return len(e.words) > 1 && english.Is(english.Lemma(word), english.Person)
	default: // an "inspector" is not the date of an inspection
		return (f.Dated() || f.Measurable()) && p.cost == rootCost && english.Doer(word)
	}
}
