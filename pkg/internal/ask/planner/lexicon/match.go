package lexicon

import (
	"maps"
	"math/bits"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/english"
)

// Name is a span of tokens that names something.
type Name struct {
	Start, End int
	Cost       float64 // 0 for the data's own name, said in full
	// Looseness is the part of the cost that is for words left out or said otherwise.
	Looseness float64
	Meaning
	// Headless says that the word which tells what kind of thing a field holds was left out, as "type" is when "customer" stands for customer_type.
	Headless bool
	// Owned says that the span also names the field's table, as "customer country" does.
	Owned bool
}

// Exact reports whether the name was said in full, in its own words.
func (n Name) Exact() bool { return n.Cost < roleCost }

// What it costs to say a name's word in another way, or to leave it out.
const (
	stemCost     = 0.15
	rootCost     = 0.3
	synonymCost  = 0.35
	suffixCost   = 0.4
	paddingCost  = 0.42
	disorderCost = 0.08

	impliedCost  = 0.02 // a small word, or the table's own
	slightCost   = 0.12
	modifierCost = 0.22
	headCost     = 0.5
	doublingCost = 0.2 // for leaving words out and saying the rest otherwise
)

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
	cost  float64
	owned bool
	firm  bool // some word was said in a sense that is not weak
}

// match follows the tokens for as long as they say words of the entry, and adds a name wherever they could stop.
func (e *entry) match(tokens []english.Token, senses [][]sense, start int, names []Name) []Name {
	if first := tokens[start].Word; first == "no" && e.words[0] != "number" ||
		english.Lemma(first) == "number" && e.Field != nil && e.Field.Use != Amount && e.Field.Use != Number &&
			!slices.Contains(e.words[:1], "number") && start+1 < len(tokens) && (tokens[start+1].Word == "of" || start == 0) {
		return names // "no orders" and "number of orders" are not an order's number
	}
	p := progress{last: -1}
	for at, skipped := start, false; at < len(tokens); {
		next, end := e.advance(p, senses[at], skipped)
		if end == 0 {
			dated := at+1 < len(tokens) && (tokens[at].Word == "in" || tokens[at].Word == "for") && slices.Contains(e.words, tokens[at+1].Word)
			if at == start || !dated && !slices.Contains([]string{"of", "the", "'s", "("}, tokens[at].Word) || tokens[at].Word == "the" && !skipped {
				break
			}
			at, skipped = at+1, skipped || tokens[at].Word == "of"
			continue
		}
		p, at = next, end
		cost, headless, ok := e.omitted(p)
		if last := tokens[at-1].Word; headless && english.Singular(last) != last && !english.Participle(last) {
			cost += modifierCost // "houses" are not house styles
		}
		if at == start+1 && len(e.words) > 1 && e.Field != nil && e.Field.Unit.Name == tokens[start].Word {
			continue // "hour" alone is of the clock, not of resolution_hours
		}
		if at == start+1 && e.misnamed(tokens[start].Word, p, headless) {
			continue
		}
		if ok && (!english.Is(tokens[start].Word, english.Small) && (!strings.ContainsAny(tokens[start].Word, "0123456789") || at > start+1 && cost < modifierCost) ||
			at == start+1 && len(tokens[start].Word) > 3 || e.words[0] == tokens[start].Word) {
			name := Name{Start: start, End: at, Cost: e.cost + p.cost + cost, Looseness: p.cost + cost, Meaning: e.Meaning,
				Headless: headless, Owned: p.owned && at > start+1}
			if names = append(names, name); at < len(tokens) && cost < headCost && e.pads(tokens[at].Word) {
				name.End, name.Cost, name.Looseness = at+1, name.Cost+paddingCost, name.Looseness+paddingCost
				names = append(names, name)
			}
		}
	}
	return names
}

// misnamed reports whether one word that says a part of the entry's name speaks of something else.
func (e *entry) misnamed(word string, p progress, headless bool) bool {
	switch f := e.Field; {
	case f == nil: // "restaurants" are not their inspections
		return headless && english.Singular(word) != word && !english.Participle(word) && english.Is(e.words[len(e.words)-1], english.Happening)
	case f.Use == Flag: // a "guest" is not a repeat guest
		return len(e.words) > 1 && english.Is(english.Lemma(word), english.Person)
	default: // an "inspector" is not the date of an inspection
		return (f.Dated() || f.Measurable()) && p.cost == rootCost && english.Doer(word)
	}
}

// advance takes the cheapest sense that says more of the entry. After "of", as in
// "name of customers", the table's words are left to name the table itself.
func (e *entry) advance(p progress, senses []sense, afterOf bool) (progress, int) {
senses:
	for _, s := range senses {
		if e.whole && s.cost > stemCost {
			continue
		}
		next := p
		next.cost, next.firm = next.cost+s.cost, next.firm || !s.weak
		for _, word := range s.words {
			own, tables := slices.Index(e.words, word), slices.Index(e.table, word)
			bit := own
			if own < 0 && tables >= 0 && p.last < 0 && (s.cost != stemCost || len(e.table) == 1) {
				bit = len(e.words) + tables
			}
			if bit < 0 || next.said&(1<<bit) != 0 || (tables >= 0 || e.Field == nil || e.Field.Use == Key) && afterOf &&
				!slices.Contains(e.words, "of") {
				continue senses
			}
			if own < 0 && tables < len(e.table)-1 && !english.Is(e.table[len(e.table)-1], english.Slight) {
				next.cost += suffixCost
			}
			if own >= 0 && own < next.last && !afterOf {
				next.cost += disorderCost
			}
			next.said, next.last, next.owned = next.said|1<<bit, max(next.last, own), next.owned || tables >= 0 && tables == len(e.table)-1
		}
		return next, s.end
	}
	return p, 0
}

// omitted prices the words that were left out, and reports whether enough were said.
func (e *entry) omitted(p progress) (cost float64, headless, enough bool) {
	head := len(e.words) - 1
	for head > 0 && (english.Is(e.words[head], english.Slight) || english.Is(e.words[head], english.Small) ||
		e.Field != nil && (e.words[head] == "sell" && e.Field.Use == Amount || head > 1 && e.Field.Unit.Name == e.words[head] && !english.Is(e.words[head-1], english.Small))) {
		head--
	}
	if of := slices.IndexFunc(e.words, func(w string) bool { return english.Is(w, english.Small) }); of > 0 {
		head = of - 1
	} else if e.Field != nil && e.Field.Use == Flag { // a flag's first word is what it tells: repeat_guest, senior_citizen
		head = max(0, slices.IndexFunc(e.words, func(w string) bool { return !english.Is(w, english.Slight) && !slices.Contains(e.table, w) }))
	}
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
