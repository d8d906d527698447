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
				word.Role == english.Who && (person || t.Rows.KnownBy(f) && f.Use != lexicon.Key && !t.Rows.Person()) {
				add(lexicon.Meaning{Field: f}, f == t.Time || person)
			}
		}
	}
}

// guess tags a word as each thing and field of a table, and as each value of its short lists that is alike in meaning.
func (l *Linker) guess(s *Sentence, i int, table *lexicon.Table) {
	word := s.word(i)
	plural, verb := english.Singular(word) != word && !english.Participle(word), english.Participle(word)
	add := func(t Tag, words []string, usual bool) {
		likeness := english.Likeness(word, words)
		if likeness < 2 && !usual || likeness < 3 && t.Kind == Value || s.has(func(o *Tag) bool {
			return o.Start <= i && i < o.End && o.Thing == t.Thing && o.Field == t.Field && o.Kind == t.Kind
		}) {
			return
		}
		t.Guess, t.Likeness, t.Plural, t.Verb = true, likeness, plural, verb
		sort := string(t.Kind) + " " + t.sort()
		t.Features.Add("guess", sort)
		t.Features.Add("guess form", sort, s.form(i))
		t.Features.AddIf(usual, "guess", sort, "usual")
		t.Features.AddIf(s.named(i), "guess", "of a known word")
		for level := range likeness {
			t.Features.Add("likeness over", strconv.Itoa(level))
		}
		s.add(i, i+1, t)
	}
	add(Tag{Kind: Name, Meaning: lexicon.Meaning{Thing: table.Counted()}}, table.Rows.Words, true)
	for _, g := range table.Groups {
		add(Tag{Kind: Name, Meaning: lexicon.Meaning{Thing: g}}, g.Words, false)
	}
	if table.Worth != nil {
		add(Tag{Kind: Name, Meaning: lexicon.Meaning{Field: table.Worth}}, table.Worth.Words, true)
	}
	for _, f := range table.Fields {
		if f.Use != lexicon.Key {
			add(Tag{Kind: Name, Meaning: lexicon.Meaning{Field: f}}, f.Words, false)
		}
		if f.Use == lexicon.Category && f.Profile.Complete && f.Profile.Distinct <= fewValues && s.form(i) != "name" && !english.IsVerb(word) {
			for _, value := range f.Profile.Values {
				add(Tag{Kind: Value, Meaning: lexicon.Meaning{Field: f}, Values: []string{value}}, english.Words(value), false)
			}
		}
	}
}
