// Package link tags each span of a question with everything that it could be,
// and lists the ways to read the whole question as a row of tags.
package link

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/values"
)

// Kind is what sort of thing a tag says that its span is.
type Kind int

// The kinds.
const (
	Lead   Kind = iota // a small word, which adds nothing by itself
	Word               // an operator of general English
	Grain              // "monthly"
	Name               // of a thing or a field
	Value              // stored in a field
	Number             // as in "5" or "$1.2m"
	Unit               // "minutes"
	Period             // "March 2024"
	Days               // of the week
	Hour               // of the day, in Number
	Text               // to be taken as it stands
)

// Tag is one meaning of a span of tokens.
type Tag struct {
	Kind       Kind
	Start, End int
	Said       string
	Cost       float64 // the lower, the likelier
	// Looseness is the part of the cost that is for a name or a value not said exactly.
	Looseness float64

	english.Sense
	lexicon.Meaning
	// Owned and Headless are as in lexicon.Name.
	Owned, Headless bool
	Verb            bool // it was said as a verb, as in "shipped"
	Plural          bool
	// Homes lists the tables in which the same span names a field about as well.
	Homes  []string
	Values []string
	Number english.Number
	Unit   english.Unit
	Period english.Period
	Days   []int
}

// Table is the table that a tag belongs to, if any.
func (t *Tag) Table() string {
	switch {
	case t.Field != nil:
		return t.Field.Table
	case t.Thing != nil:
		return t.Thing.Table
	}
	return ""
}

// What a tag costs. Each has a price, so that one long span beats several short ones.
const (
	leadCost     = 0.1
	tagCost      = 0.5
	unusualCost  = 0.45
	verbCost     = 1.25
	textCost     = 1.6
	strangerCost = 0.06 // for each join between a tag's table and the nearest that the question names
)

// Linker tags questions about one catalog.
type Linker struct {
	Lexicon  *lexicon.Lexicon
	Index    values.Index
	Calendar english.Calendar

	listed map[string][]values.Match // the values of columns with few, by the stem of each of their words, and by their first letters
}

// Sentence is a question with its tags.
type Sentence struct {
	Tokens []english.Token
	Notes  []string // the typos that were mended

	source string
	tags   []Tag
}

// Link tags the tokens of a question. Tags in or near the given tables are preferred.
func (l *Linker) Link(ctx context.Context, question string, tokens []english.Token, near []string) (*Sentence, error) {
	s := &Sentence{Tokens: slices.Clone(tokens), source: question}
	if err := l.tag(ctx, s); err != nil {
		return nil, err
	}
	mended, err := l.mend(ctx, s)
	if err == nil && mended {
		err = l.tag(ctx, s)
	}
	if err != nil {
		return nil, err
	}
	s.tagNames()
	l.prune(s, near)
	return s, nil
}

func (l *Linker) tag(ctx context.Context, s *Sentence) error {
	s.tags = nil
	for i := range s.Tokens {
		s.tagGeneral(i)
		s.tagQuantities(i, l.Calendar)
	}
	for _, name := range l.Lexicon.Match(s.Tokens) {
		s.tagName(name)
	}
	s.tagPaying()
	s.tagPatterns()
	return l.tagValues(ctx, s)
}

func (s *Sentence) add(start, end int, cost float64, t Tag) {
	t.Start, t.End, t.Cost = start, end, cost
	t.Said = s.said(start, end)
	s.tags = append(s.tags, t)
}

func (s *Sentence) said(start, end int) string {
	if end == start+1 || s.Tokens[end-1].End < s.Tokens[start].End {
		return s.Tokens[start].Text
	}
	return s.source[s.Tokens[start].Start:s.Tokens[end-1].End]
}

func (s *Sentence) word(i int) string {
	if i < 0 || i >= len(s.Tokens) {
		return ""
	}
	return s.Tokens[i].Word
}

func (s *Sentence) tagName(name lexicon.Name) {
	span := s.Tokens[name.Start:name.End]
	first, last := span[0].Word, span[len(span)-1].Word
	t := Tag{Kind: Name, Meaning: name.Meaning, Owned: name.Owned, Headless: name.Headless, Looseness: name.Looseness}
	particle := english.Is(last, english.Small) || last == "up" || last == "off" || last == "out"
	t.Verb = len(span) == 1 && english.Participle(first) ||
		len(span) == 2 && particle && (english.Participle(first) || english.IsVerb(first)) ||
		name.Thing != nil && name.Field == nil && s.acts(name.Start)
	t.Plural = !t.Verb && english.Singular(last) != last
	if name.Thing != nil && name.Field == nil && english.Singular(first) == english.Singular(name.Thing.Name) &&
		strings.HasSuffix(first, "ing") {
		t.Verb = false // a noun such as "booking"
	}
	if name.Owned && english.Participle(last) && len(span) == 2 || name.Owned && english.Singular(first) != first ||
		len(span) > 1 && english.Singular(first) != first && english.Participle(span[1].Word) {
		name.Cost += 2 * unusualCost // "staff hired" speaks of staff
	}
	if len(span) == 1 && english.IsVerb(first) && !s.wantsNoun(name.Start) && name.Looseness > 3*leadCost && name.Field != nil &&
		name.Field.Measurable() && len(name.Field.Words) > 2 {
		name.Cost += unusualCost // "women work overtime" says nothing of total_working_years
	}
	if name.Field != nil {
		name.Cost += leadCost / 5 // a thing wins a tie with a field
	}
	if span[0].Quoted {
		name.Cost += unusualCost
	}
	s.add(name.Start, name.End, tagCost+name.Cost, t)
	for i, idle := range s.tags {
		if t.Verb && t.Field == nil && idle.Start == name.Start && idle.Lead == english.Verb &&
			english.Is(english.Singular(first), english.Trade) {
			s.tags[i].Cost = verbCost + textCost // where there are sales, "sold" means them
		}
	}
}

// acts reports whether a word is a verb of trade in its plain form, as in "did they buy".
func (s *Sentence) acts(i int) bool {
	return s.word(i) == "buy" || s.word(i) == "sell" ||
		english.Is(s.word(i), english.Trade) && slices.Contains([]string{"we", "they", "not", "never", "last", "first", "to"}, s.word(i-1)) && s.word(i) != "order"
}

func (s *Sentence) tagQuantities(i int, calendar english.Calendar) {
	for _, m := range calendar.Read(s.Tokens[i:]) {
		s.add(i, i+m.Length, tagCost, Tag{Kind: Period, Period: m.Period, Meaning: lexicon.Meaning{Note: m.Assumed}})
	}
	if n, used := english.ReadNumber(s.Tokens[i:]); used > 0 {
		cost := tagCost + leadCost/2
		if s.word(i-1) == "in" && len(calendar.Read(s.Tokens[i:i+1])) > 0 {
			cost += unusualCost
		}
		s.add(i, i+used, cost, Tag{Kind: Number, Number: n})
	}
	if s.word(i) == "first" && english.Is(s.word(i+1), english.Sorts) {
		s.add(i, i+1, tagCost, Tag{Kind: Number, Number: english.Number{Text: "1", Value: 1, Ordinal: true}})
	}
	if unit, ok := english.UnitOf(english.Lemma(s.word(i))); ok {
		s.add(i, i+1, tagCost+leadCost/2, Tag{Kind: Unit, Unit: unit})
	}
	if hour, used := english.ReadHour(s.Tokens[i:]); used > 0 {
		s.add(i, i+used, tagCost, Tag{Kind: Hour, Number: english.Number{Value: float64(hour)}})
	}
	if days := english.Weekdays(s.word(i)); days != nil {
		s.add(i, i+1, tagCost+2*leadCost, Tag{Kind: Days, Days: days})
	}
}

// open marks the tokens that no tag covers.
func (s *Sentence) open() []bool {
	open := slices.Repeat([]bool{true}, len(s.Tokens))
	for _, t := range s.tags {
		clear(open[t.Start:t.End])
	}
	return open
}

// Same reports whether two tags mean the same.
func (t *Tag) Same(other Tag) bool {
	return t.Kind == other.Kind && t.Thing == other.Thing && t.Field == other.Field && t.Role == other.Role && t.Lead == other.Lead &&
		t.Grain == other.Grain && t.Period == other.Period && slices.Equal(t.Values, other.Values)
}

// Describe says what a tag was taken to mean, as a user would name it.
func (t *Tag) Describe() string {
	switch {
	case t.Kind == Value:
		return fmt.Sprintf("the value '%s' of %s.%s", strings.Join(t.Values, "', '"), t.Field.Table, t.Field.Expr.Column)
	case t.Field != nil && t.Field.Expr.Column != "":
		return t.Field.Table + "." + t.Field.Expr.Column
	case t.Field != nil:
		return "the " + t.Field.Name + " of " + t.Field.Table
	case t.Thing != nil && t.Thing.Rows:
		return "the table " + t.Thing.Table
	case t.Thing != nil:
		return t.Thing.Table + "." + t.Thing.Key.Expr.Column
	}
	return "plain English"
}
