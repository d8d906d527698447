package link

import (
	"slices"
	"strings"

	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/values"
)

// tagKindred tags the spans that say a value of a short list in other forms of its words: "lab technicians" and "HR".
func (l *Linker) tagKindred(s *Sentence) {
	s.spans(4, func(start, end int) {
		said := strings.Fields(s.key(start, end))
		stored := s.has(func(t *Tag) bool { return t.Kind == Value && t.Start == start && t.End == end })
		if stored || len(said) == 0 || end == start+1 && (english.General(said[0]) || s.named(start)) {
			return
		}
		matches := slices.DeleteFunc(slices.Clone(l.listed[said[0][:1]]), func(m values.Match) bool { return !says(said, strings.Fields(m.Key)) })
		for _, h := range l.byField(matches, false) {
			if len(h.values) == 1 {
				l.tagValue(s, start, end, "kindred", h)
			}
		}
	})
}

func says(said, stored []string) bool {
	idle := func(word string) bool { return word == "and" || word == "of" }
	said, stored = slices.DeleteFunc(slices.Clone(said), idle), slices.DeleteFunc(stored, idle)
	if strings.Join(said, "") == strings.Join(stored, "") {
		return true
	}
	initials := ""
	for _, word := range stored {
		initials += word[:1]
	}
	if letters := strings.Join(said, ""); len(stored) > 1 && letters == initials {
		return !english.IsWord(letters) && len(english.Senses(letters)) == 0
	}
	return slices.EqualFunc(said, stored, func(a, b string) bool {
		a, b = english.Lemma(a), english.Lemma(b)
		return a == b || english.Clipped(a, b) || !english.Known(a) && english.Akin(a, b) || len(said) > 1 && english.Shortens(a, b)
	})
}
