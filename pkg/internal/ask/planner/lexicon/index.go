package lexicon

import (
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
	marks Marks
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

func (l *Lexicon) index(words english.Splitter) index {
	ix := index{byWord: map[string][]*entry{}, squashed: map[string][]string{}, stems: map[string][]string{},
		roots: map[string][]string{}, initials: map[string][][]string{}, byLetter: map[byte][]string{}}
	for _, t := range l.Tables {
		ix.addTable(t, words)
		ix.addAmounts(t, l.sells)
		ix.addRowNames(t, slices.Contains(l.central, t))
		ix.addTimes(t)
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

func (ix *index) addPhrases(phrases []string, marks Marks, table []string, m Meaning) {
	for _, phrase := range phrases {
		ix.add(entry{words: english.Lemmas(strings.Join(text.NameWords(phrase), " ")), table: table, whole: true, marks: marks, Meaning: m})
	}
}

func (ix *index) addTable(t *Table, words english.Splitter) {
	rows := entry{words: t.Words, Meaning: Meaning{Thing: t.Rows}}
	for _, g := range t.Groups {
		ix.add(entry{words: g.Words, Meaning: Meaning{Thing: g}})
	}
	if t.Counted() != t.Rows || t.namedForColumn() {
		rows.marks = Vague
	}
	ix.add(rows)
	if noun := t.keyNoun(); noun != nil {
		ix.add(entry{words: noun, whole: true, marks: Indirect, Meaning: rows.Meaning})
	}
	ix.squashed[english.Lemma(english.Squash(text.Fold(t.Name)))] = t.Words
	ix.addPhrases(t.source.Synonyms, Defined, nil, rows.Meaning)
	for i, f := range t.Fields {
		ix.addField(t, f, t.source.Columns[i], words)
	}
	if labels := t.Rows.Labels; t.FullName != nil {
		ix.addPhrases([]string{"name", "full name"}, 0, t.Words, Meaning{Field: t.FullName})
	} else if len(labels) == 1 {
		ix.addPhrases([]string{"name"}, Habit, t.Words, Meaning{Field: labels[0]})
	}
	if key := t.Rows.Key; key != nil {
		ix.addPhrases([]string{"id"}, Indirect, t.Words, Meaning{Field: key})
	}
}

func (ix *index) addField(t *Table, f *Field, c catalog.Column, words english.Splitter) {
	m := Meaning{Field: f}
	ix.add(entry{words: f.Words, table: t.Words, Meaning: m})
	if _, header := words.Split(c.Header); !slices.Equal(header, f.Words) && f.Name != strings.Join(text.NameWords(c.Header), " ") {
		ix.add(entry{words: header, table: t.Words, Meaning: m})
	}
	ix.squashed[english.Lemma(english.Squash(f.Name))] = f.Words
	ix.addPhrases(c.FormerNames, 0, t.Words, m)
	if c.DescribedBy == catalog.AuthorModel {
		ix.addPhrases(c.Synonyms, Habit, t.Words, m)
	} else {
		ix.addPhrases(c.Synonyms, Defined, t.Words, m)
	}
	if f.Unit.Name != "" && len(f.Words) > 1 && f.Measurable() {
		ix.addPhrases([]string{f.Unit.Name}, Vague, nil, m) // the kilometers of dist_km
	}
	ix.addPhrases(t.unclaimed(f.Kinds, f), Habit, nil, m)
	if slices.Equal(f.Words, []string{"name"}) && !f.Profile.Unique && len(t.Words) > 1 {
		ix.addPhrases(t.Words[:1], Vague, nil, m) // the pizzas of pizza_sales
	}
	if t.source.LongViewOf != "" && f == t.Fields[len(t.Fields)-1] {
		ix.add(entry{words: t.Words, marks: Indirect, Meaning: m}) // the values of a table named population
	}
	if n := len(f.Words) - 1; f.Refers != nil && n > 0 && english.Is(f.Words[n], english.Identifier) &&
		!slices.ContainsFunc(f.Refers.Words, func(w string) bool { return slices.Contains(f.Words, w) }) {
		ix.add(entry{words: f.Words[:n], marks: Indirect, Meaning: Meaning{Thing: f.Refers}}) // the managers of manager_id
	}
}

// namedForColumn reports whether the table's name is a figure or a state before it is rows, as "sales" and "attrition" are.
func (t *Table) namedForColumn() bool {
	last := t.Words[max(0, len(t.Words)-1):]
	return t.Revenue != nil && slices.Contains(last, "sale") ||
		slices.ContainsFunc(t.Fields, func(f *Field) bool { return (f.Measurable() || f.Use == Flag) && slices.Equal(f.Words, last) })
}
