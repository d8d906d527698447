// Package link tags each span of a question with everything that it could be. A tag has
// features, such as how its words match a name, and the parser chooses among the tags.
package link

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/internal/ask/planner/feature"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/values"
)

// Kind is what sort of thing a tag says that its span is.
type Kind string

// The kinds.
const (
	Lead   Kind = "lead"   // a small word, which adds nothing by itself
	Word   Kind = "word"   // an operator of general English
	Grain  Kind = "grain"  // "month", or as a Verb "monthly"
	Name   Kind = "name"   // of a thing or a field
	Value  Kind = "value"  // stored in a field
	Number Kind = "number" // as in "5" or "$1.2m"
	Unit   Kind = "unit"   // "minutes"
	Period Kind = "period" // "March 2024"
	Days   Kind = "days"   // of the week
	Hour   Kind = "hour"   // of the day, in Number
	Text   Kind = "text"   // to be taken as it stands
)

// Tag is one meaning of a span of tokens.
type Tag struct {
	Kind       Kind
	Start, End int
	Said       string
	Features   feature.List
	Score      float64

	english.Sense
	lexicon.Meaning
	Marks lexicon.Marks
	// Guess says that no word of the data matches, and that it is here only for its type or its likeness.
	Guess    bool
	Likeness int  // of a Guess, by english.Likeness
	Verb     bool // it was said as a verb, as in "shipped"
	Plural   bool
	Values   []string
	Number   english.Number
	Unit     english.Unit
	Period   english.Period
	Days     []int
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

// Describe says what a tag was taken to mean, as a user would name it.
func (t *Tag) Describe() string {
	switch {
	case t.Kind == Value:
		return fmt.Sprintf("the value '%s' of %s", strings.Join(t.Values, "', '"), t.Field.Describe())
	case t.Field != nil:
		return t.Field.Describe()
	case t.Thing.Rows:
		return "the rows of " + t.Thing.Table
	}
	return t.Thing.Key.Describe()
}

// plain reports whether the tag is a name or a value that was said as the data has it.
func (t *Tag) plain() bool { return t.Table() != "" && !t.Guess && t.Marks.Plain() }

// Linker tags questions about one catalog.
type Linker struct {
	Lexicon *lexicon.Lexicon
	Index   values.Index
	Weights feature.Weights

	listed map[string][]values.Match // the values of columns with few, by the stem of each of their words, and by their first letters
}

// Question is what Link needs to know of one.
type Question struct {
	Text     string
	Tokens   []english.Token
	Calendar english.Calendar
	Near     []string         // the tables that the conversation is about
	Defined  []*lexicon.Field // by the question itself, or by its hint
}

// Sentence is a question with its tags.
type Sentence struct {
	Question
	Notes []string // the typos that were mended

	weights feature.Weights
	tags    []*Tag
	gaps    [][]*Gap
}

// Link tags a question.
func (l *Linker) Link(ctx context.Context, q Question) (*Sentence, error) {
	s := &Sentence{Question: q, weights: l.Weights}
	s.Tokens = slices.Clone(q.Tokens)
	s.Calendar, s.Tokens = s.Calendar.AsOf(s.Tokens)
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
	s.tagText()
	l.tagGuesses(s)
	l.tagNet(s)
	s.tagMinus()
	l.weigh(s)
	s.findGaps()
	return s, nil
}

func (l *Linker) tag(ctx context.Context, s *Sentence) error {
	s.tags = nil
	for i := range s.Tokens {
		s.tagGeneral(i)
		s.tagQuantities(i)
		l.tagDefined(s, i)
	}
	for _, name := range l.Lexicon.Match(s.Tokens) {
		l.tagName(s, name)
	}
	return l.tagValues(ctx, s)
}

func (s *Sentence) add(start, end int, t Tag) *Tag {
	t.Start, t.End, t.Said = start, end, s.said(start, end)
	t.Features.Add("tag", string(t.Kind))
	s.tags = append(s.tags, &t)
	return &t
}

func (s *Sentence) said(start, end int) string {
	if end == start+1 || s.Tokens[end-1].End < s.Tokens[start].End {
		return s.Tokens[start].Text
	}
	return s.Text[s.Tokens[start].Start:s.Tokens[end-1].End]
}

func (s *Sentence) word(i int) string {
	if i < 0 || i >= len(s.Tokens) {
		return ""
	}
	return s.Tokens[i].Word
}

func (s *Sentence) has(fits func(*Tag) bool) bool { return slices.ContainsFunc(s.tags, fits) }

// sort names what a tag stands for, for features.
func (t *Tag) sort() string {
	switch f := t.Field; {
	case f == nil:
		return "thing"
	case f.Measurable():
		return "number"
	case f.Dated():
		return "date"
	}
	return [...]string{lexicon.Category: "category", lexicon.Key: "key", lexicon.Flag: "flag"}[t.Field.Use]
}

func (l *Linker) tagName(s *Sentence, name lexicon.Name) {
	span := s.Tokens[name.Start:name.End]
	first, last := span[0].Word, span[len(span)-1].Word
	if name.Field != nil && name.Field.Dated() && english.Doer(last) && name.Marks.Has(lexicon.Root) {
		return // a publisher is no date of publishing
	}
	t := s.add(name.Start, name.End, Tag{Kind: Name, Meaning: name.Meaning, Marks: name.Marks})
	particle := english.Is(last, english.Small) || last == "up" || last == "off" || last == "out"
	noun := name.Field == nil && english.Singular(first) == english.Singular(name.Thing.Name) && strings.HasSuffix(first, "ing")
	t.Verb = !noun && (len(span) == 1 && english.Participle(first) || len(span) == 2 && particle && (english.Participle(first) || english.IsVerb(first)) ||
		name.Field == nil && s.acts(name.Start))
	t.Plural = !t.Verb && english.Singular(last) != last
	sort, f := t.sort(), &t.Features
	f.Add("name", sort)
	for mark := range name.Marks.Names {
		f.Add("match", mark)
		f.Add("match", mark, sort)
		f.AddIf(t.Verb, "match", mark, "verb")
		f.AddIf(t.Plural, "match", mark, "plural")
	}
	f.AddIf(t.Plural, "name", sort, "plural")
	f.AddIf(t.Verb, "name", sort, "verb")
	f.AddIf(t.Field != nil && t.Field.Refers != nil, "name", "foreign key", strconv.FormatBool(name.Marks.Has(lexicon.OmitsSlight)))
	f.AddIf(t.Field != nil && t.Field.Expr.Column == "", "name", "derived")
	f.AddIf(len(span) > 1, "name", "several words")
	f.AddIf(len(span) > 1 && english.Singular(first) != first, "name", "starts with a plural")
	f.AddIf(len(span) > 1 && english.Participle(last), "name", "ends in a verb")
	f.AddIf(len(span) == 1 && english.General(first), "name", "a general word", strconv.FormatBool(name.Marks.Plain()))
	f.AddIf(len(span) == 1 && name.Marks.Has(lexicon.Habit|lexicon.Vague), "name word", english.Lemma(first), sort)
	f.AddIf(t.Field != nil && len(span) == 1 && slices.Contains(l.Lexicon.Table(t.Table()).Words, english.Lemma(first)) && len(t.Field.Words) > 1, "name", "only the table's word")
	f.AddIf(t.Field != nil && t.Field == l.Lexicon.Table(t.Table()).Worth && !name.Marks.Plain(), "name", "the table's worth")
	f.AddIf(len(span) == 1 && !name.Marks.Plain(), "name class", sort, english.ClassOf(first).Part())
	f.AddIf(span[0].Quoted, "name", "quoted")
}

// acts reports whether a word is a verb of trade in its plain form, as in "did they buy".
func (s *Sentence) acts(i int) bool {
	return s.word(i) == "buy" || s.word(i) == "sell" ||
		english.Is(s.word(i), english.Trade) && slices.Contains([]string{"we", "they", "not", "never", "to"}, s.word(i-1))
}

func (l *Linker) tagDefined(s *Sentence, i int) {
	for _, f := range s.Defined {
		if end := i + len(f.Words); end <= len(s.Tokens) && slices.Equal(english.Lemmas(english.Phrase(s.Tokens[i:end])), f.Words) {
			l.tagName(s, lexicon.Name{Start: i, End: end, Marks: lexicon.Defined, Meaning: lexicon.Meaning{Field: f}})
		}
	}
}

func (s *Sentence) tagQuantities(i int) {
	periods := s.Calendar.Read(s.Tokens[i:])
	if s.word(i) == "may" && (s.word(i+1) == "i" || s.word(i+1) == "we") {
		periods = nil
	}
	for _, m := range periods {
		t := s.add(i, i+m.Length, Tag{Kind: Period, Period: m.Period, Meaning: lexicon.Meaning{Note: m.Assumed}})
		t.Features.AddIf(m.Length > 2, "period", "long")
		t.Features.AddIf(english.IsWord(t.Said) && !s.Tokens[i].Capitalised(), "period", "a word", s.word(i))
	}
	if n, used := english.ReadNumber(s.Tokens[i:]); used > 0 {
		t := s.add(i, i+used, Tag{Kind: Number, Number: n})
		t.Features.AddIf(len(periods) > 0, "number", "a year")
		t.Features.AddIf(english.IsWord(s.word(i)), "number", "a word", s.word(i))
	}
	if unit, ok := english.UnitOf(english.Lemma(s.word(i))); ok {
		s.add(i, i+1, Tag{Kind: Unit, Unit: unit})
	}
	if hour, used := english.ReadHour(s.Tokens[i:]); used > 0 {
		s.add(i, i+used, Tag{Kind: Hour, Number: english.Number{Value: float64(hour)}})
	}
	if days := english.Weekdays(s.word(i)); days != nil {
		s.add(i, i+1, Tag{Kind: Days, Days: days})
	}
}

// tagText takes as it stands whatever is quoted, follows a word such as "containing", or is said to be "in the name".
func (s *Sentence) tagText() {
	for i, t := range s.Tokens {
		pattern := s.has(func(tag *Tag) bool {
			return (tag.End == i || tag.End == i-1 && s.word(i-1) == "the") && (tag.Role == english.Contains || tag.Role == english.Starts || tag.Role == english.Ends) ||
				tag.Start == i+1 && tag.Role == english.InName
		})
		if t.Quoted || pattern && !t.Sign() && (len(t.Word) == 1 || !english.General(t.Word)) && !slices.Contains([]string{"word", "letter", "substring"}, t.Word) {
			s.add(i, i+1, Tag{Kind: Text}).Features.Add("text", strconv.FormatBool(pattern), strconv.FormatBool(t.Quoted || t.Capitalised()))
		}
	}
}

// tagNet lets "after discounts" turn each mention of revenue into net revenue.
func (l *Linker) tagNet(s *Sentence) {
	i := slices.IndexFunc(s.tags, func(t *Tag) bool { return t.Role == english.Discounted })
	for _, t := range s.tags {
		if table := l.Lexicon.Table(t.Table()); i >= 0 && table != nil && table.Net != nil && (t.Field == table.Revenue || t.Field == table.Net) {
			t.Field, s.tags[i].Kind, s.tags[i].Lead = table.Net, Lead, english.Filler
		}
	}
}

// tagMinus leaves a hyphen between the names of two numbers no other sense than "minus".
func (s *Sentence) tagMinus() {
	number := func(fits func(*Tag) bool) bool {
		return s.has(func(t *Tag) bool {
			return t.Kind == Name && t.Field != nil && t.Field.Measurable() && t.plain() && fits(t)
		})
	}
	for i, t := range s.Tokens {
		if t.Word == "-" && number(func(t *Tag) bool { return t.End == i }) && number(func(t *Tag) bool { return t.Start == i+1 || t.Start == i+2 && english.General(s.word(i+1)) }) {
			s.tags = slices.DeleteFunc(s.tags, func(t *Tag) bool { return t.Start == i && t.End == i+1 })
			s.add(i, i+1, Tag{Kind: Word, Sense: english.Sense{Role: english.Minus}})
		}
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

// named reports whether a token plainly names something in the catalog.
func (s *Sentence) named(i int) bool {
	return s.has(func(t *Tag) bool {
		return t.Kind == Name && t.Start <= i && i < t.End && !t.Guess && !t.Marks.Has(lexicon.Vague|lexicon.OmitsHead|lexicon.OneLooseWord|lexicon.OmitsSeveral)
	})
}

// Ending lists the tags that carry meaning and end at a token.
func (s *Sentence) Ending(end int) (tags []*Tag) {
	for _, t := range s.tags {
		if t.End == end && t.Kind != Lead {
			tags = append(tags, t)
		}
	}
	return tags
}

// Edges lists the places at which a phrase can start or end.
func (s *Sentence) Edges() []int {
	edges := []int{0}
	for _, t := range s.tags {
		if t.Kind != Lead {
			edges = append(edges, t.End)
		}
	}
	slices.Sort(edges)
	return slices.Compact(edges)
}

// Named lists the best tag of each span that plainly names something, in order.
func (s *Sentence) Named() (named []*Tag) {
	for _, t := range s.tags {
		if t.Table() != "" && !t.Guess && (t.plain() || s.named(t.Start)) && (len(named) == 0 || named[len(named)-1].End <= t.Start) {
			named = append(named, t)
		}
	}
	return named
}

// Contested reports whether a name's span has another meaning in the data that scores about as well.
func (s *Sentence) Contested(t *Tag) bool {
	const margin = 2
	return t.Kind == Name && !english.General(s.word(t.Start)) && !t.Marks.Plain() && s.has(func(o *Tag) bool {
		return o != t && o.Kind == Name && o.Start == t.Start && o.End == t.End && o.Score > t.Score-margin
	})
}

// Defines reports whether the user has a meaning of their own for words that a paraphrase replaces, as with a metric called AOV.
func (s *Sentence) Defines(paraphrase []english.Token) bool {
	return s.has(func(t *Tag) bool {
		return t.Marks.Has(lexicon.Defined) && !slices.Contains(paraphrase, s.Tokens[t.Start])
	})
}
