package english

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"flyquery/pkg/internal/query"
)

// Sense is one thing that a general phrase can mean: a role, a lead or a grain.
type Sense struct {
	Role    Role
	Scale   []Gauge // of an adjective
	Lead    Leads
	Grain   Grain
	Unusual bool
}

// Gauge is a kind of column that an adjective measures.
type Gauge struct {
	Concept Concept
	Inverse bool // more of the adjective is less of the column
}

// Inverse reports whether more of an adjective is less of a column with these words: the oldest has the earliest date.
func Inverse(scale []Gauge, words []string) bool {
	for _, g := range scale {
		if g.Concept.In(words) || g.Concept == Time && slices.Contains(words, string(Time)) {
			return g.Inverse
		}
	}
	return len(scale) > 0 && scale[0].Inverse
}

// Grain splits rows by the calendar.
type Grain struct {
	Unit query.Unit
	// Cyclic says that it comes round again, as the day of the week does.
	Cyclic bool
}

// LongestPhrase is the most words in any general phrase.
const LongestPhrase = 6

var senses = sync.OnceValue(func() map[string][]Sense {
	all := map[string][]Sense{}
	add := func(phrases []string, sense Sense) {
		for _, phrase := range phrases {
			if sense.Unusual = len(phrase) > 1 && strings.HasSuffix(phrase, "?"); sense.Unusual {
				phrase = phrase[:len(phrase)-1]
			}
			all[phrase] = append(all[phrase], sense)
		}
	}
	for _, l := range read("roles") {
		add(l.items, Sense{Role: Role(l.key)})
	}
	for _, l := range read("leads") {
		if lead := Leads(1) << slices.Index(leadNames, l.key); lead == All {
			add(l.items, Sense{Lead: All | The})
		} else if lead != Verb {
			add(l.items, Sense{Lead: lead})
		}
	}
	for _, l := range read("time") {
		unit, cyclic := strings.CutSuffix(l.key, " of")
		add(l.items, Sense{Grain: Grain{query.Unit(unit), cyclic}})
	}
	for _, l := range read("scales") {
		var scale []Gauge
		for _, item := range l.items {
			concept, inverse := strings.CutPrefix(item, "-")
			scale = append(scale, Gauge{Concept(concept), inverse})
		}
		for degree, form := range strings.Fields(l.key) {
			if form != "-" {
				add([]string{form}, Sense{Role: []Role{Adjective, More, Highest}[degree], Scale: scale})
			}
		}
	}
	return all
})

// Senses lists what a folded phrase means in general English.
func Senses(phrase string) []Sense { return senses()[phrase] }

// General reports whether a word's usual meaning is one of general English.
func General(word string) bool {
	return slices.ContainsFunc(Senses(word), func(s Sense) bool { return !s.Unusual })
}

// Keywords lists the single words that have a sense, sorted.
var Keywords = sync.OnceValue(func() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(senses())), func(s string) bool { return strings.Contains(s, " ") })
})

var verbs = sync.OnceValue(func() map[string]bool {
	stems := map[string]bool{}
	leads := read("leads")
	for _, verb := range leads[len(leads)-1].items {
		stems[verb] = true
	}
	return stems
})

// IsVerb reports whether a folded word is a form of a verb that only relates two things, such as "owns".
func IsVerb(word string) bool {
	return verbs()[Singular(word)] || slices.ContainsFunc(bases(word), func(base string) bool { return verbs()[base] })
}

// Base gives the listed word of which a folded one is the -ed or -ing form, or "".
func Base(word string) string {
	all := bases(word)
	if i := slices.IndexFunc(all, Known); i >= 0 {
		return all[i]
	}
	return ""
}

// bases lists the verbs that would be spelled so with -ed or -ing.
func bases(word string) []string {
	for _, suffix := range []string{"ed", "ing"} {
		if base, ok := strings.CutSuffix(word, suffix); ok && len(base) > 1 {
			all := []string{base, base + "e", strings.TrimSuffix(base, "i") + "y"}
			if last := len(base) - 1; base[last] == base[last-1] {
				all = append(all, base[:last])
			}
			return all
		}
	}
	return nil
}

// Unit is a unit of measure. Those of one dimension convert by their sizes.
type Unit struct {
	Name, Dimension string
	Size            float64
}

// Timely reports whether the unit is one of time.
func (u Unit) Timely() bool { return u.Dimension == "time" || u.Dimension == "calendar" }

var units = sync.OnceValue(func() map[string]Unit {
	all := map[string]Unit{}
	for _, l := range read("units") {
		dimension, numeral, _ := strings.Cut(l.key, " ")
		size, _ := strconv.ParseFloat(numeral, 64)
		for _, name := range l.items {
			all[Lemma(name)] = Unit{l.items[0], dimension, size}
		}
	}
	return all
})

// UnitOf gives the unit that a lemma names.
func UnitOf(lemma string) (Unit, bool) {
	unit, ok := units()[lemma]
	return unit, ok
}

var idioms = inverted("idioms")

// Paraphrase puts plainer words in place of each idiom. It returns nil when there is none.
func Paraphrase(tokens []Token) []Token {
	var plain []Token
	changed := false
	for i := 0; i < len(tokens); {
		n := min(LongestPhrase+1, len(tokens)-i)
		for n > 0 && (idioms()[Phrase(tokens[i:i+n])] == "" || tokens[i].Quoted) {
			n--
		}
		if n == 0 {
			plain = append(plain, tokens[i])
			i++
			continue
		}
		meaning, describes := strings.CutPrefix(idioms()[Phrase(tokens[i:i+n])], "_ ")
		if describes && i+n < len(tokens) && !tokens[i+n].Sign() && len(Senses(tokens[i+n].Word)) == 0 {
			plain = append(plain, tokens[i+n])
			tokens = slices.Delete(slices.Clone(tokens), i+n, i+n+1)
		}
		for _, t := range Tokenize(meaning) {
			t.Start, t.End = tokens[i].Start, tokens[i+n-1].End
			plain = append(plain, t)
		}
		i, changed = i+n, true
	}
	if !changed {
		return nil
	}
	return plain
}

var step = regexp.MustCompile(`^(?:from|on|over|vs|versus|than|against|compared to|compared with) (?:the )?(?:(?:previous|prior|preceding|prev) (\w+)|(\w+) before)\b`)

// WithoutStep drops "from the previous month" where a question asks for a change by month, since it then names no date.
func WithoutStep(tokens []Token) []Token {
	changes := func(t Token) bool {
		return slices.ContainsFunc(Senses(t.Word), func(s Sense) bool { return s.Role == Change })
	}
	if !slices.ContainsFunc(tokens, changes) {
		return tokens
	}
	for i := range tokens {
		found := step.FindStringSubmatch(Phrase(tokens[i:min(i+5, len(tokens))]))
		if found == nil {
			continue
		}
		unit := found[1] + found[2]
		if slices.ContainsFunc(tokens[:i], func(t Token) bool { return t.Word == unit+"s" || t.Word == unit+"ly" }) ||
			slices.ContainsFunc([]string{"by ", "per ", "each ", "which "}, func(lead string) bool { return strings.Contains(Phrase(tokens[:i]), lead+unit) }) {
			return slices.Concat(tokens[:i], tokens[i+len(strings.Fields(found[0])):])
		}
	}
	return tokens
}
