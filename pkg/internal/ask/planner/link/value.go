package link

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/english"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/internal/values"
)

// What a value costs, beyond any tag.
const (
	variantCost  = 0.12
	partCost     = 0.6
	passingCost  = 0.7  // it is the name of a thing, and only mentioned here
	commonCost   = 1.3  // its words are everyday ones, which a long column of titles is bound to hold
	announceGain = 0.25 // its field is named beside it
	crowdCost    = 0.03 // for each power of ten in the number of its field's values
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
	cost       float64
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
			} else if !last.Sign() || last.Word == "'s" || last.Word == "+" {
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
				all[variant] = append(all[variant], spelling{start, end, variantCost, nil})
			}
		}
		for _, alias := range english.Aliases(key) {
			if len(key) > 2 || s.Tokens[start].Capitals() || len(english.Senses(key)) == 0 || key == "us" && s.word(start-1) != "tell" && s.word(start-1) != "show" {
				all[alias.Spelling] = append(all[alias.Spelling], spelling{start, end, variantCost, alias.Columns})
			}
		}
	})
	return all
}

func (l *Linker) tagValues(ctx context.Context, s *Sentence) error {
	spellings := s.spellings()
	keys := make([]string, 0, len(spellings))
	for key := range spellings {
		keys = append(keys, key)
	}
	matches, err := l.Index.Equal(ctx, keys)
	if err != nil {
		return err
	}
	for _, found := range l.byField(matches, true) {
		for _, sp := range spellings[found.key] {
			if sp.columns == nil || slices.ContainsFunc(sp.columns, func(w string) bool { return slices.Contains(found.field.Words, w) }) {
				s.tagValue(sp.start, sp.end, sp.cost, found.exactly(s.said(sp.start, sp.end)), "")
			}
		}
	}
	if err := l.tagParts(ctx, s); err != nil {
		return err
	}
	l.weighValues(s)
	return nil
}

// holding is some values of one field.
type holding struct {
	field  *lexicon.Field
	key    string
	values []string
}

func (l *Linker) byField(matches []values.Match, byKey bool) []holding {
	var all []holding
	for _, m := range matches {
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

func (s *Sentence) tagValue(start, end int, cost float64, h holding, note string) {
	looseness := cost
	cost += tagCost + crowdCost*math.Log10(float64(max(1, h.field.Profile.Distinct)))
	if s.word(end) == ")" && strings.Contains(h.values[0], ")") {
		end++
	}
	s.add(start, end, cost, Tag{Kind: Value, Meaning: lexicon.Meaning{Field: h.field, Note: note}, Values: h.values, Looseness: looseness})
}

// everyday reports whether a span holds only words that have some other use, and is not marked out as a name.
func (s *Sentence) everyday(start, end int) bool {
	for i := start; i < end; i++ {
		t := s.Tokens[i]
		_, number := english.ReadNumber(s.Tokens[i : i+1])
		if t.Quoted || i > 0 && t.Capitalised() && !s.opens(i) && t.Word != "i" || len(english.Senses(t.Word)) == 0 && number == 0 && !s.named(i) && !english.IsVerb(t.Word) {
			return false
		}
	}
	return true
}

// named reports whether a token plainly names something in the catalog.
func (s *Sentence) named(i int) bool {
	return slices.ContainsFunc(s.tags, func(t Tag) bool { return t.Kind == Name && t.Start <= i && i < t.End && t.Cost < tagCost+0.45 })
}

// weighValues favours a value beside the name of its field, or in a list with another of that field, and doubts any other made of everyday words.
func (l *Linker) weighValues(s *Sentence) {
	slices.SortStableFunc(s.tags, func(a, b Tag) int { return a.Start - b.Start })
	announced := map[int]bool{}
	for i := range s.tags {
		v := &s.tags[i]
		if v.Kind != Value {
			continue
		}
		for j, t := range s.tags {
			before := t.End == v.Start || t.End == v.Start-1 && slices.Contains([]string{"is", "=", "of", "as", ":", "was"}, s.word(t.End)) && s.word(v.Start) != "a"
			listed := t.Kind == Value && announced[j] && t.End == v.Start-1 && slices.Contains([]string{"and", "or", ",", "vs"}, s.word(t.End))
			announced[i] = announced[i] || t.Field == v.Field && (t.Kind == Name && (before || t.Start == v.End && !english.Is(s.word(v.Start), english.Small)) || listed)
		}
		if !announced[i] && v.Field.Profile.Distinct > someValues && !l.labels(v.Field) && slices.ContainsFunc(s.tags, func(t Tag) bool {
			return t.Kind == Value && t.Start == v.Start && t.End == v.End && l.labels(t.Field)
		}) {
			v.Cost += passingCost
		}
		if l.labels(v.Field) {
			v.Cost -= crowdCost
		}
		if s.dates(v) {
			v.Cost += passingCost
		}
		switch small := v.End == v.Start+1 && english.Is(s.word(v.Start), english.Small) && s.word(v.Start) != "a"; {
		case announced[i] && !small:
			v.Cost -= announceGain
			if s.word(v.Start) == "a" {
				v.Cost -= announceGain
			}
		case !s.everyday(v.Start, v.End):
		case v.Field.Profile.Distinct <= fewValues && !s.named(v.Start) && len(s.key(v.Start, v.End)) > 2:
			v.Cost += variantCost
		default:
			v.Cost += commonCost
		}
	}
}

// tagParts tags the spans that are a part of a value, as "acme" is of "Acme Trading Ltd".
func (l *Linker) tagParts(ctx context.Context, s *Sentence) (err error) {
	open := s.open()
	s.spans(3, func(start, end int) {
		whole := len(english.Senses(s.word(start))) == 0 && slices.ContainsFunc(s.tags, func(t Tag) bool {
			return t.Kind == Value && t.Start <= start && end <= t.End && t.Field.Profile.Distinct <= someValues
		})
		if err != nil || whole || !s.telling(start) || !s.telling(end-1) || end == start+1 && (s.named(start) || s.covered(start) && len(english.Senses(s.word(start))) == 0) {
			return
		}
		var matches []values.Match
		key := s.key(start, end)
		if matches, err = l.parts(ctx, key, slices.Contains(open[start:end], true)); err != nil {
			return
		}
		for _, h := range l.byField(matches, false) {
			s.tagPart(start, end, h)
		}
	})
	return err
}

// telling reports whether a token could be the part of a value by which someone names it.
func (s *Sentence) telling(i int) bool {
	t := s.Tokens[i]
	_, number := english.ReadNumber(s.Tokens[i : i+1])
	return len(t.Word) > 2 && number == 0 && !t.Sign() && !slices.ContainsFunc(english.Senses(t.Word), func(sense english.Sense) bool { return sense.Lead != 0 })
}

func (l *Linker) parts(ctx context.Context, key string, unknown bool) ([]values.Match, error) {
	matches, err := l.Index.Starting(ctx, key+" ", lookupLimit)
	if err == nil && unknown && len(matches) == 0 {
		matches, err = l.Index.Containing(ctx, key, lookupLimit)
	}
	if len(matches) == lookupLimit {
		matches = nil // too common to name anything
	}
	matches = append(matches, l.resembling(key, unknown)...)
	if singular := english.Singular(key); err == nil && len(matches) == 0 && singular != key && unknown {
		return l.parts(ctx, singular, unknown)
	}
	return matches, err
}

// resembling finds the values of short lists that hold a form of a word, or start with it: "renters" for RENT, "tech" for Technology.
func (l *Linker) resembling(word string, unknown bool) []values.Match {
	if l.listed == nil {
		l.listValues()
	}
	matches := l.listed[roots(word)]
	if len(matches) == 0 && unknown && len(word) > 3 {
		matches = slices.DeleteFunc(slices.Clone(l.listed[word[:4]+"…"]), func(m values.Match) bool { return !strings.HasPrefix(m.Key, word) })
	}
	return matches
}

func (l *Linker) listValues() {
	l.listed = map[string][]values.Match{}
	known := map[string]string{}
	for _, t := range l.Lexicon.Tables {
		for _, f := range t.Fields {
			if f.Kind != catalog.KindText || !f.Profile.Complete || f.Profile.Distinct > fewValues {
				continue
			}
			for _, value := range f.Profile.Values {
				m := values.Match{Table: t.Name, Column: f.Expr.Column, Value: value, Key: text.Fold(value)}
				if words := strings.Fields(m.Key); len(m.Key) > 2 && len(words) <= 4 {
					l.listed[m.Key[:min(4, len(m.Key))]+"…"] = append(l.listed[m.Key[:min(4, len(m.Key))]+"…"], m)
					forms := slices.Clone(words)
					if len(words) > 1 {
						forms = append(forms, m.Key, words[0]+words[1])
					}
					for _, form := range forms {
						if known[form] == "" {
							known[form] = roots(form)
						}
						l.listed[known[form]] = append(l.listed[known[form]], m)
					}
				}
			}
		}
	}
}

// tagPart takes all the values that a part fits where they are kinds of one thing. Otherwise they are rivals.
func (s *Sentence) tagPart(start, end int, h holding) {
	distinct, key := h.field.Profile.Distinct, s.key(start, end)
	negated := func(v string) bool {
		folded := text.Fold(v)
		return strings.HasPrefix(folded, "not ") || strings.HasPrefix(folded, "non ") || strings.HasPrefix(folded, "no ")
	}
	h.values = slices.DeleteFunc(h.values, negated)
	marked := s.Tokens[start].Quoted || start > 0 && s.Tokens[start].Capitalised()
	leading := !slices.ContainsFunc(h.values, func(v string) bool { return !strings.HasPrefix(text.Fold(v), key[:min(len(key), 4)]) })
	wordy := slices.ContainsFunc(h.values, func(v string) bool { return len(strings.Fields(v)) > 6 })
	if len(h.values) == 0 || !marked && end == start+1 && (distinct > someValues || wordy || !leading && (english.Known(key) || english.IsVerb(key))) {
		return
	}
	note := func(values []string) string {
		return fmt.Sprintf("%q is read as '%s'.", s.said(start, end), strings.Join(values, "' or '"))
	}
	if distinct <= fewValues && !h.field.Profile.Unique || len(english.Senses(key)) > 0 || english.Singular(key) != key && distinct <= someValues {
		s.tagValue(start, end, partCost, h, note(h.values))
		return
	}
	for _, value := range h.values[:min(len(h.values), 3)] {
		one := []string{value}
		s.tagValue(start, end, partCost, holding{field: h.field, values: one}, note(one))
	}
}

func (l *Linker) labels(f *lexicon.Field) bool {
	return slices.Contains(l.Lexicon.Table(f.Table).Rows.Labels, f)
}

// dates reports whether a value is also the name of a date that a period follows, as "shipped" is in "shipped after March".
func (s *Sentence) dates(v *Tag) bool {
	return slices.ContainsFunc(s.tags, func(t Tag) bool { return t.Kind == Period && (t.Start == v.End || t.Start == v.End+1) }) &&
		slices.ContainsFunc(s.tags, func(t Tag) bool {
			return t.Kind == Name && t.Start == v.Start && t.Verb && t.Field != nil && t.Field.Dated()
		})
}

func roots(phrase string) string {
	words := strings.Fields(phrase)
	for i, word := range words {
		words[i] = english.Root(word)
	}
	return strings.Join(words, " ")
}

// covered reports whether a token is a word of some column's own name.
func (s *Sentence) covered(i int) bool {
	return slices.ContainsFunc(s.tags, func(t Tag) bool {
		return t.Kind == Name && t.Start == i && t.Field != nil && slices.Contains(t.Field.Words, english.Lemma(s.word(i)))
	})
}
