package link

import (
	"context"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/internal/values"
)

// tagParts tags the spans that are a part of a value, as "acme" is of "Acme Trading Ltd".
func (l *Linker) tagParts(ctx context.Context, s *Sentence) (err error) {
	open := s.open()
	s.spans(3, func(start, end int) {
		whole := len(english.Senses(s.word(start))) == 0 && s.has(func(t *Tag) bool {
			return t.Kind == Value && t.Start <= start && end <= t.End && t.Field.Profile.Distinct <= someValues
		})
		if err != nil || whole || !s.telling(start) || !s.telling(end-1) ||
			end == start+1 && (s.named(start) || s.covered(start) && len(english.Senses(s.word(start))) == 0) {
			return
		}
		var matches []values.Match
		key := s.key(start, end)
		if matches, err = l.parts(ctx, key, slices.Contains(open[start:end], true)); err != nil {
			return
		}
		for _, h := range l.byField(matches, false) {
			l.tagPart(s, start, end, h)
		}
	})
	return err
}

// telling reports whether a token could be the part of a value by which someone names it.
func (s *Sentence) telling(i int) bool {
	t := s.Tokens[i]
	_, number := english.ReadNumber(s.Tokens[i : i+1])
	return len(t.Word) > 2 && number == 0 && !t.Sign() &&
		!slices.ContainsFunc(english.Senses(t.Word), func(sense english.Sense) bool {
			return sense.Lead&^english.Ask != 0 && !(sense.Unusual && sense.Lead == english.The)
		})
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
	matches := l.listed[roots(word)]
	if len(matches) == 0 && unknown && len(word) > 3 {
		matches = slices.DeleteFunc(slices.Clone(l.listed[opening(word)]), func(m values.Match) bool { return !strings.HasPrefix(m.Key, word) })
	}
	return matches
}

func (l *Linker) listValues() {
	l.listed = map[string][]values.Match{}
	for _, t := range l.Lexicon.Tables {
		for _, f := range t.Fields {
			if f.Separator != "" {
				l.listMembers(f)
			} else if f.Kind == catalog.KindText && f.Profile.Complete && f.Profile.Distinct <= fewValues {
				l.listField(f)
			}
		}
	}
}

func (l *Linker) listMembers(f *lexicon.Field) {
	for _, list := range f.Profile.Values {
		for member := range strings.SplitSeq(list, f.Separator) {
			m := values.Match{Table: f.Table, Column: f.Expr.Column, Value: member, Key: text.Fold(member)}
			if key := "member " + m.Key; !slices.Contains(l.listed[key], m) {
				l.listed[key] = append(l.listed[key], m)
			}
		}
	}
}

func (l *Linker) listField(f *lexicon.Field) {
	const mostWords = 4
	for _, value := range f.Profile.Values {
		m := values.Match{Table: f.Table, Column: f.Expr.Column, Value: value, Key: text.Fold(value)}
		words := strings.Fields(m.Key)
		if len(m.Key) < 3 || len(words) > mostWords {
			continue
		}
		if len(words) > 1 {
			words = append(words, m.Key, words[0]+words[1])
		}
		for _, form := range words {
			l.listed[roots(form)] = append(l.listed[roots(form)], m)
		}
		for _, key := range []string{opening(m.Key), m.Key[:1]} {
			l.listed[key] = append(l.listed[key], m)
		}
	}
}

// opening is the key under which a value is listed by its first letters.
func opening(key string) string { return key[:min(4, len(key))] + "…" }

// tagPart takes all the values that a part fits where they are kinds of one thing. Otherwise they are rivals.
func (l *Linker) tagPart(s *Sentence, start, end int, h holding) {
	distinct, key := h.field.Profile.Distinct, s.key(start, end)
	negated := func(v string) bool {
		folded := text.Fold(v)
		return strings.HasPrefix(folded, "not ") || strings.HasPrefix(folded, "non ") || strings.HasPrefix(folded, "no ")
	}
	h.values = slices.DeleteFunc(h.values, negated)
	marked := s.Tokens[start].Quoted || start > 0 && s.Tokens[start].Capitalised()
	leading := !slices.ContainsFunc(h.values, func(v string) bool { return !strings.HasPrefix(text.Fold(v), key[:min(len(key), 4)]) })
	wordy := slices.ContainsFunc(h.values, func(v string) bool { return len(strings.Fields(v)) > 6 })
	// "taken" is a verb, and no part of "Take-off".
	inflected := english.IsVerb(key) && english.Participle(key) && !strings.Contains(text.Fold(strings.Join(h.values, " ")), key)
	if len(h.values) == 0 || inflected || !marked && end == start+1 &&
		(distinct > someValues || wordy || !leading && (english.Known(key) || english.IsVerb(key) || h.field.Profile.Unique && english.IsWord(key))) {
		return
	}
	if distinct <= fewValues && !h.field.Profile.Unique || len(english.Senses(key)) > 0 ||
		english.Singular(key) != key && distinct <= someValues {
		l.tagValue(s, start, end, "part", h)
		return
	}
	for _, value := range h.values[:min(len(h.values), 3)] {
		l.tagValue(s, start, end, "part", holding{field: h.field, values: []string{value}})
	}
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
	return s.has(func(t *Tag) bool {
		return t.Kind == Name && t.Start == i && t.Field != nil && slices.Contains(t.Field.Words, english.Lemma(s.word(i)))
	})
}
