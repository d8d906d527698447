package link

import (
	"slices"
	"strconv"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
)

// mostGuessed is how many tables an unknown word may be placed in.
const mostGuessed = 6

// tagGuesses lets a word that names nothing stand for anything of the data, so that its place in the
// question decides: "takings" is an amount in "total takings". "Who", "when", "where" and "how much" are such words too.
func (l *Linker) tagGuesses(s *Sentence) {
	tables := l.guessedTables(s)
	for _, t := range slices.Clone(s.tags) {
		if t.Role == english.Who || t.Role == english.When || t.Role == english.Where || t.Lead.Has(english.Much) {
			l.tagAsked(s, t, tables)
		}
	}
	for i, token := range s.Tokens {
		known := s.has(func(t *Tag) bool {
			return t.Start <= i && i < t.End && !t.Guess && (t.plain() || t.Table() == "" && !t.Unusual && t.Lead != english.Verb)
		})
		known = known || s.has(func(t *Tag) bool {
			return t.Start == i && t.Kind == Name && t.Marks.Has(lexicon.Synonym) && !english.IsVerb(token.Word)
		})
		if !known && !token.Quoted && english.IsWord(token.Word) {
			for _, table := range tables {
				l.guess(s, i, table)
			}
		}
	}
}

// guessedTables lists the tables that the question names anything of, then their neighbours and the central ones.
func (l *Linker) guessedTables(s *Sentence) (tables []*lexicon.Table) {
	add := func(name string) {
		if t := l.Lexicon.Table(name); t != nil && len(tables) < mostGuessed && !slices.Contains(tables, t) {
			tables = append(tables, t)
		}
	}
	for _, name := range l.near(s) {
		add(name)
	}
	for _, t := range s.Named() {
		add(t.Table())
	}
	for _, t := range l.Lexicon.Central() {
		if len(tables) == 0 || len(l.Lexicon.Tables) <= mostGuessed {
			add(t.Name)
		}
	}
	for i := 0; i < len(tables); i++ {
		for _, step := range l.Lexicon.Graph.Steps(tables[i].Name) {
			add(step.End().Table)
		}
	}
	return tables
}

func (l *Linker) tagAsked(s *Sentence, word *Tag, tables []*lexicon.Table) {
	add := func(m lexicon.Meaning, usual bool) {
		s.add(word.Start, word.End, Tag{Kind: Name, Meaning: m, Marks: lexicon.Indirect}).Features.Add("asks", s.word(word.Start), strconv.FormatBool(usual))
	}
	for i, person := range l.Lexicon.People() {
		if word.Role == english.Who && slices.Contains(tables, l.Lexicon.Table(person.Table)) {
			add(lexicon.Meaning{Thing: person}, i == 0)
		}
	}
	for _, t := range tables {
		if word.Lead.Has(english.Much) && t.Worth != nil {
			add(lexicon.Meaning{Field: t.Worth}, t.Worth == t.Revenue)
		}
		for _, f := range t.Fields {
			person := english.Person.In(f.Words) && l.Lexicon.ThingOf(f).Key == f && f.Use == lexicon.Category
			if word.Role == english.When && f.Dated() || word.Role == english.Where && f.Use == lexicon.Category && english.Place.In(f.Words) ||
				word.Role == english.Who && (person || t.Rows.KnownBy(f) && f.Use == lexicon.Category && !t.Rows.Person()) {
				add(lexicon.Meaning{Field: f}, f == t.Time || person)
			}
		}
	}
}

// guess tags a word as each thing and field of a table, and as each value of its short lists that is alike in meaning.
func (l *Linker) guess(s *Sentence, i int, table *lexicon.Table) {
	word := s.word(i)
	asName := func(m lexicon.Meaning, words []string, usual bool) {
		s.guess(i, Tag{Kind: Name, Meaning: m}, words, usual)
	}
	if english.NounClass(word) != "" && !english.Participle(word) || len(l.Lexicon.Tables) > 1 {
		asName(lexicon.Meaning{Thing: table.Counted()}, table.Rows.Words, true)
	}
	for _, g := range table.Groups {
		asName(lexicon.Meaning{Thing: g}, g.Words, false)
	}
	if table.Worth != nil {
		asName(lexicon.Meaning{Field: table.Worth}, table.Worth.Words, true)
	}
	for _, f := range table.Fields {
		if f.Use != lexicon.Key {
			asName(lexicon.Meaning{Field: f}, slices.Concat(f.Words, f.Kinds), false)
		}
		if listed(f) && s.form(i) != "name" && !english.IsVerb(word) {
			for _, value := range f.Profile.Values {
				s.guess(i, Tag{Kind: Value, Meaning: lexicon.Meaning{Field: f}, Values: []string{value}}, english.Words(value), false)
			}
		}
	}
}

func listed(f *lexicon.Field) bool {
	return f != nil && f.Use == lexicon.Category && f.Profile.Complete && f.Profile.Distinct <= fewValues
}

// guess adds a tag for a word that is like its words or its values, or for any word if it is the usual thing to mean.
func (s *Sentence) guess(i int, t Tag, words []string, usual bool) {
	word, kinship := s.word(i), 0
	if t.Kind == Name && listed(t.Field) {
		kinship = english.Kinship(word, t.Field.Profile.Values)
	}
	likeness := english.Likeness(word, words)
	if max(likeness, kinship) < 2 && !usual || likeness < 3 && t.Kind == Value || s.has(func(o *Tag) bool {
		return o.Start <= i && i < o.End && o.Thing == t.Thing && o.Field == t.Field && o.Kind == t.Kind
	}) {
		return
	}
	t.Guess, t.Likeness, t.Verb = true, max(likeness, kinship), english.Participle(word)
	t.Plural = english.Singular(word) != word && !t.Verb
	sort, class, f := string(t.Kind)+" "+t.sort(), english.ClassOf(word), &t.Features
	f.Add("guess", sort)
	f.Add("guess form", sort, s.form(i))
	f.Add("guess class", sort, string(class))
	f.Add("guess place", sort, s.place(i))
	f.AddIf(usual, "guess", sort, "usual")
	f.AddIf(s.named(i), "guess", "of a known word")
	f.AddIf(slices.ContainsFunc(words, func(w string) bool {
		return english.NounClass(w) != "" && english.NounClass(w) == english.NounClass(word)
	}), "guess alike", sort)
	for level := range likeness {
		f.Add("likeness over", strconv.Itoa(level))
	}
	for level := range kinship {
		f.Add("kinship over", strconv.Itoa(level))
	}
	s.add(i, i+1, t)
}
