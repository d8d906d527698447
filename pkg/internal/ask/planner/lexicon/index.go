package lexicon

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/text"
)

// entry is one name for a thing or a field.
type entry struct {
	words []string
	// table holds the words that may stand before a field's name to say whose it is.
	table []string
	whole bool // it is matched in full, or not at all
	cost  float64
	Meaning
}

// Meaning is what a name stands for: a thing, a field, or a named filter with the thing that it picks from.
type Meaning struct {
	Thing *Thing
	Field *Field
	Note  string // what is assumed by reading the name so
	Term  string // of the glossary, if the name is one
}

type index struct {
	entries  []*entry
	byWord   map[string][]*entry
	squashed map[string][]string // the words of a name, by the name without its spaces
	stems    map[string][]string
	roots    map[string][]string
	initials map[string][][]string
	long     []string // words that may be two run together
	byLetter map[byte][]string
}

// What a name costs, beside one that the data itself gives.
const (
	definedCost = -0.25 // the user's word settles a matter
	roleCost    = 0.1
	habitCost   = 0.3 // a habit of business, such as revenue for sales
	vagueCost   = 0.6
	// borrowedGain makes up for the join by which an amount fetches a price, which the question did not ask for.
	borrowedGain = 0.25
)

func (l *Lexicon) index(words english.Splitter) index {
	ix := index{byWord: map[string][]*entry{}, squashed: map[string][]string{}, stems: map[string][]string{},
		roots: map[string][]string{}, initials: map[string][][]string{}, byLetter: map[byte][]string{}}
	for i, t := range l.Tables {
		ix.addTable(t, &l.Catalog.Tables[i], words)
		ix.addHabits(t, l.central(t))
		ix.addDurations(t)
		ix.addStates(t)
	}
	l.addDefinitions(&ix)
	for _, word := range slices.Sorted(maps.Keys(ix.byWord)) {
		stem, root := english.Stem(word), english.Root(word)
		ix.stems[stem], ix.roots[root] = append(ix.stems[stem], word), append(ix.roots[root], word)
		ix.byLetter[word[0]] = append(ix.byLetter[word[0]], word)
		if len(word) > 7 && !english.Known(word) {
			ix.long = append(ix.long, word)
		}
	}
	return ix
}

func (ix *index) add(e entry) {
	if len(e.words) == 0 || len(e.words)+len(e.table) > maxWords {
		return
	}
	ix.entries = append(ix.entries, &e)
	for _, word := range slices.Concat(e.words, e.table) {
		if listed := ix.byWord[word]; len(listed) == 0 || listed[len(listed)-1] != &e {
			ix.byWord[word] = append(listed, &e)
		}
	}
	for i := 1; i < len(e.words); i++ {
		ix.squashed[e.words[i-1]+e.words[i]] = e.words[i-1 : i+1]
	}
	if (len(e.words) > 2 || len(e.words) == 2 && e.Field == nil) && !e.whole {
		initials := ""
		for _, word := range e.words {
			initials += word[:1]
		}
		ix.initials[initials] = append(ix.initials[initials], e.words)
	}
}

func (ix *index) addPhrases(phrases []string, cost float64, table []string, m Meaning) {
	for _, phrase := range phrases {
		ix.add(entry{words: english.Lemmas(strings.Join(text.NameWords(phrase), " ")), table: table, whole: true, cost: cost, Meaning: m})
	}
}

func (ix *index) addTable(t *Table, source *catalog.Table, words english.Splitter) {
	rows := entry{words: t.Words, Meaning: Meaning{Thing: t.Rows}}
	for _, g := range t.Groups {
		ix.add(entry{words: g.Words, cost: roleCost / 2, Meaning: Meaning{Thing: g}})
		if slices.Equal(g.Words, t.Words) && !g.Key.Profile.Unique {
			rows.cost = vagueCost
		}
	}
	if t.namedForAmount() {
		rows.cost = vagueCost - roleCost
	}
	if t.pairsKeys() {
		rows.cost = vagueCost + roleCost // "film categories" are categories before they are pairs
	}
	ix.add(rows)
	if noun := t.keyNoun(); noun != nil {
		ix.add(entry{words: noun, whole: true, cost: roleCost, Meaning: rows.Meaning})
	}
	ix.squashed[english.Lemma(english.Squash(text.Fold(t.Name)))] = t.Words
	ix.addPhrases(source.Synonyms, 0, nil, rows.Meaning)
	for i, f := range t.Fields {
		c, m := source.Columns[i], Meaning{Field: f}
		own := entry{words: f.Words, table: t.Words, Meaning: m}
		if common := t.converted(f); common != nil {
			note := fmt.Sprintf("%s is taken from %s, since the rows are in several currencies.", f.Name, common.Expr.Column)
			ix.add(entry{words: f.Words, table: t.Words, Meaning: Meaning{Field: common, Note: note}})
			own.cost = vagueCost
		}
		ix.add(own)
		if f.Name != strings.Join(text.NameWords(c.Header), " ") {
			ix.addHeader(c.Header, t, f, words)
		}
		ix.squashed[english.Lemma(english.Squash(f.Name))] = f.Words
		ix.addPhrases(c.FormerNames, 0, t.Words, m)
		ix.addPhrases(c.Synonyms, synonymCostOf(c), t.Words, m)
		if t.repeats(f) && len(t.Words) > 1 { // the pizzas of pizza_sales
			named := ValuesOf(f)
			named.Words = t.Words[:len(t.Words)-1]
			named.Name, named.Wares = strings.Join(named.Words, " "), true
			ix.add(entry{words: named.Words, cost: roleCost, Meaning: Meaning{Thing: named}})
		}
		if f.Refers != nil && len(f.Words) > 1 && (english.Origin.In(f.Words[:1]) || english.Destination.In(f.Words[:1])) {
			ix.addPhrases(map[bool][]string{true: {"origin"}, false: {"destination"}}[english.Origin.In(f.Words[:1])], habitCost, nil, m)
		}
		if f.Refers != nil && len(t.Words) > 0 && !slices.ContainsFunc(f.Refers.Words, func(w string) bool {
			return slices.Contains(f.Words, w)
		}) && f.identifies() && len(t.own(f)) > 1 && english.Stem(f.Words[0]) != english.Stem(t.Words[0]) {
			ix.add(entry{words: f.Words[:len(f.Words)-1], cost: roleCost, Meaning: Meaning{Thing: f.Refers}})
		}
	}
	if labels := t.Rows.Labels; t.FullName != nil {
		ix.addPhrases([]string{"name", "full name"}, roleCost/2, t.Words, Meaning{Field: t.FullName})
	} else if len(labels) == 1 {
		ix.addPhrases([]string{"name"}, habitCost, t.Words, Meaning{Field: labels[0]})
	}
	if key := t.Rows.Key; key != nil {
		ix.addPhrases([]string{"id"}, roleCost, t.Words, Meaning{Field: key})
	}
}

// addHeader adds a column's header, where that says more than its name does.
func (ix *index) addHeader(header string, t *Table, f *Field, words english.Splitter) {
	if _, lemmas := words.Split(header); !slices.Equal(lemmas, f.Words) {
		ix.add(entry{words: lemmas, table: t.Words, Meaning: Meaning{Field: f}})
	}
}

// synonymCostOf trusts a model's synonyms less than a user's.
func synonymCostOf(c catalog.Column) float64 {
	if c.DescribedBy == catalog.AuthorModel {
		return habitCost
	}
	return definedCost
}
