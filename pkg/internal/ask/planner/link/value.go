package link

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/internal/values"
)

const (
	longestValue = 14  // in tokens
	fewValues    = 25  // a part of one of so few may stand for several
	someValues   = 500 // one word may stand for one of so many
	lookupLimit  = 60
)

// spelling is a key under which a span may be stored.
type spelling struct {
	start, end int
	how        string
	columns    []string // see english.Alias
}

func (s *Sentence) key(start, end int) string {
	var parts []string
	for i, t := range s.Tokens[start:end] {
		if i == 0 || t.Start != s.Tokens[start+i-1].Start || t.Text != s.Tokens[start+i-1].Text {
			parts = append(parts, t.Text)
		}
	}
	return text.Fold(strings.Join(parts, " "))
}

// spans calls each with every run of tokens, up to a length, that could be a value.
func (s *Sentence) spans(longest int, each func(start, end int)) {
	for start, first := range s.Tokens {
		for end := start + 1; end <= min(start+longest, len(s.Tokens)) && !first.Sign(); end++ {
			if last := s.Tokens[end-1]; end > start+1 && (last.Quoted || first.Quoted) {
				break
			} else if !last.Sign() || last.Word == "'s" || last.Word == "+" ||
				last.Word == "-" && end == start+2 && last.Start == first.End && (end == len(s.Tokens) || s.Tokens[end].Start > last.End) {
				each(start, end)
			}
		}
	}
}

func (s *Sentence) spellings() map[string][]spelling {
	all := map[string][]spelling{}
	s.spans(longestValue, func(start, end int) {
		key := s.key(start, end)
		if key == "" {
			return
		}
		cut := strings.LastIndex(key, " ") + 1
		all[key] = append(all[key], spelling{start: start, end: end})
		for _, variant := range []string{key[:cut] + english.Singular(key[cut:]), english.Plural(key), strings.ReplaceAll(key, " ", "")} {
			if variant != key && end-start < 4 && len(key) > 2 {
				all[variant] = append(all[variant], spelling{start, end, "variant", nil})
			}
		}
		for _, alias := range english.Aliases(key) {
			if len(key) > 2 || s.Tokens[start].Capitals() || len(english.Senses(key)) == 0 ||
				s.meansCountry(start) {
				all[alias.Spelling] = append(all[alias.Spelling], spelling{start, end, "alias", alias.Columns})
			}
		}
	})
	return all
}

// meansCountry tells the "us" of "sales in the us" from that of "what did it cost us".
func (s *Sentence) meansCountry(i int) bool {
	return s.word(i) == "us" && slices.Contains([]string{"", "the", "in", "from", "non", "outside", "vs", "and", "or", "only", "many"}, s.word(i-1))
}

// small reports whether a span is a short small word in lower case, which no column's name announces as it does in "grade a".
func (s *Sentence) small(start, end int) bool {
	t := s.Tokens[start]
	announced := s.named(start-1) && len(t.Word) == 1 || slices.Contains([]string{"in", "or"}, s.word(start-1)) && t.Word != "a"
	return end == start+1 && len(t.Word) <= 2 && t.Text == t.Word && t.Word != "it" && !announced &&
		slices.ContainsFunc(english.Senses(t.Word), func(sense english.Sense) bool { return sense.Lead != 0 && !sense.Unusual })
}

func (l *Linker) tagValues(ctx context.Context, s *Sentence) error {
	spellings := s.spellings()
	keys := slices.Sorted(maps.Keys(spellings))
	if l.listed == nil {
		l.listValues()
	}
	matches, err := l.Index.Equal(ctx, keys)
	if err != nil {
		return err
	}
	for _, found := range l.byField(append(matches, l.members(keys)...), true) {
		for _, sp := range spellings[found.key] {
			if sp.columns != nil && !slices.ContainsFunc(sp.columns, func(w string) bool { return slices.Contains(found.field.Words, w) }) {
				sp.how = "code"
			}
			if s.small(sp.start, sp.end) && found.values[0] == strings.ToUpper(found.values[0]) && !s.meansCountry(sp.start) {
				continue // "in" is not the code IN
			}
			if sp.how != "code" || len(s.key(sp.start, sp.end)) > 1 && len(found.key) > 1 {
				l.tagValue(s, sp.start, sp.end, sp.how, found.exactly(s.said(sp.start, sp.end)))
			}
		}
	}
	l.tagFullNames(s)
	l.tagKindred(s)
	return l.tagParts(ctx, s)
}

// tagFullNames makes one value of a given name and the family name after it.
func (l *Linker) tagFullNames(s *Sentence) {
	for _, given := range s.tags {
		for _, family := range s.tags {
			if given.Kind != Value || family.Kind != Value || given.End != family.Start {
				continue
			}
			if name := l.Lexicon.Table(given.Table()).FullName; name != nil && slices.Equal(name.Parts, []*lexicon.Field{given.Field, family.Field}) {
				l.tagValue(s, given.Start, family.End, "", holding{field: name, values: []string{given.Values[0] + " " + family.Values[0]}})
			}
		}
	}
}

// holding is some values of one field.
type holding struct {
	field  *lexicon.Field
	key    string
	values []string
}

func (l *Linker) byField(matches []values.Match, byKey bool) []holding {
	var all []holding
	place := func(a, b values.Match) int {
		return cmp.Or(cmp.Compare(a.Table, b.Table), cmp.Compare(a.Column, b.Column))
	}
	for _, m := range slices.SortedStableFunc(slices.Values(matches), place) { // the index's own order depends on how it was loaded
		f := l.Lexicon.Field(m.Table, m.Column)
		if f == nil || f.Use == lexicon.Time {
			continue
		}
		i := slices.IndexFunc(all, func(h holding) bool { return h.field == f && (!byKey || h.key == m.Key) })
		if i < 0 {
			i, all = len(all), append(all, holding{field: f, key: m.Key})
		}
		if !slices.Contains(all[i].values, m.Value) {
			all[i].values = append(all[i].values, m.Value)
		}
	}
	return all
}

// exactly tells apart values that differ only in their signs, such as "A" and "A+". Those that differ in case stay together.
func (h holding) exactly(said string) holding {
	same := slices.DeleteFunc(slices.Clone(h.values), func(v string) bool { return !strings.EqualFold(strings.TrimSpace(v), said) })
	if len(same) > 0 && slices.ContainsFunc(h.values, func(v string) bool { return strings.ContainsAny(v, "+-#*<>") }) {
		h.values = same
	}
	return h
}

// tagValue tags a span as some values of a field. how names the way that it matches them, and is empty for their own spelling.
func (l *Linker) tagValue(s *Sentence, start, end int, how string, h holding) {
	if s.word(end) == ")" && strings.Contains(h.values[0], ")") {
		end++
	}
	t := s.add(start, end, Tag{Kind: Value, Meaning: lexicon.Meaning{Field: h.field}, Values: h.values})
	if how == "part" || how == "kindred" || how == "code" {
		t.Marks, t.Note = lexicon.OmitsModifier, fmt.Sprintf("%q is read as '%s'.", t.Said, strings.Join(h.values, "' or '"))
	}
	crowd := strconv.Itoa(int(math.Log10(float64(max(1, h.field.Profile.Distinct)) * 4)))
	marked := s.Tokens[start].Quoted || s.Tokens[start].Capitalised() && !s.opens(start)
	if !marked && s.everyday(start, end) {
		t.Features.Add("value", "everyday words", crowd)
		t.Features.AddIf(end == start+1 && english.General(s.word(start)), "value", "a general word")
		if h.field.Profile.Distinct > fewValues || english.General(s.word(start)) {
			t.Marks |= lexicon.Vague
		}
	}
	t.Features.Add("value match", how)
	t.Features.Add("value match", how, crowd)
	t.Features.AddIf(marked, "value", "marked out")
	t.Features.AddIf(end > start+1, "value", "several words")
	t.Features.AddIf(len(h.values) > 1, "value", "several", how)
	t.Features.AddIf(l.Lexicon.Table(h.field.Table).Rows.KnownBy(h.field), "value", "a label")
	t.Features.AddIf(h.field.Use != lexicon.Category, "value", t.sort())
}

// everyday reports whether a span holds only words that have some other use.
func (s *Sentence) everyday(start, end int) bool {
	for i := start; i < end; i++ {
		_, number := english.ReadNumber(s.Tokens[i : i+1])
		if word := s.word(i); len(english.Senses(word)) == 0 && number == 0 && !s.named(i) && !english.IsVerb(word) {
			return false
		}
	}
	return true
}

// members adds the members of the columns that hold lists, which the index has only as whole lists.
func (l *Linker) members(keys []string) (matches []values.Match) {
	for _, key := range keys {
		matches = append(matches, l.listed["member "+key]...)
	}
	return matches
}
