package link

import (
	"cmp"
	"slices"
	"strings"

	"flyquery/pkg/internal/ask/planner/feature"
	"flyquery/pkg/internal/english"
)

// Gap is a run of words that no phrase takes: small words, and any that are skipped.
type Gap struct {
	Leads    english.Leads
	Last     string // the last of its words that is no article or filler
	Skipped  []Skip
	Features feature.List
	Score    float64
}

// Skip is a word that is left out.
type Skip struct {
	Said string
	// Harmless says that it is an adverb, an operator said twice, or a verb where none could narrow the rows, as in "we carry".
	Harmless bool
	Senses   []*Tag // what of the data it might have meant
}

// Gap gives the best way to pass over some tokens, or nil if one of them must have a place.
func (s *Sentence) Gap(start, end int) *Gap {
	if start > end || end-start >= len(s.gaps[start]) {
		return nil
	}
	return s.gaps[start][end-start]
}

// longestGap is in tokens.
const longestGap = 16

func (s *Sentence) findGaps() {
	n := len(s.Tokens)
	steps := make([][]step, n)
	for i := range s.Tokens {
		steps[i] = s.steps(i)
	}
	s.gaps = make([][]*Gap, n+1)
	for start := range s.gaps {
		best := make([]*Gap, min(n-start, longestGap)+1)
		best[0] = &Gap{}
		for at := 0; at < len(best)-1; at++ {
			for _, next := range steps[start+at] {
				from, to := best[at], next.end-start
				if from != nil && to < len(best) && (best[to] == nil || from.Score+next.Score > best[to].Score) {
					best[to] = &Gap{from.Leads | next.Leads, cmp.Or(next.Last, from.Last), slices.Concat(from.Skipped, next.Skipped), slices.Concat(from.Features, next.Features), from.Score + next.Score}
				}
			}
		}
		s.gaps[start] = best
	}
}

type step struct {
	Gap
	end int
}

// steps lists the ways to pass over the words that start at a token. A small word has all its leads at once.
func (s *Sentence) steps(i int) (steps []step) {
	for _, t := range s.tags {
		if t.Start != i || t.Kind != Lead {
			continue
		}
		if at := slices.IndexFunc(steps, func(s step) bool { return s.end == t.End }); at >= 0 {
			steps[at].Leads |= t.Lead
		} else {
			steps = append(steps, step{Gap{Leads: t.Lead, Features: t.Features, Score: t.Score}, t.End})
		}
	}
	for at, next := range steps {
		if next.Leads&^(english.The|english.Filler|english.Verb) != 0 {
			steps[at].Last = english.Phrase(s.Tokens[i:next.end])
		}
	}
	if skip := s.skip(i); skip != nil && !slices.ContainsFunc(steps, func(s step) bool { return s.end == i+1 }) {
		part := english.ClassOf(s.word(i)).Part()
		harmless := skip[0][1] == string(Word) && s.repeated(i) || s.form(i) == "adverb" || part == "adverb" || s.place(i) == "after a pronoun" ||
			s.word(i) == "who" && (s.word(i+1) == "does" || s.word(i+1) == "did") ||
			english.Is(english.Lemma(s.word(i)), english.Sorts) && s.has(func(t *Tag) bool { return t.End == i && t.Kind == Name && t.Field != nil && !t.Guess }) ||
			part == "verb" && (s.place(i) == "first" || !english.Participle(s.word(i)) && s.place(i) == "after a name")
		senses := slices.DeleteFunc(slices.Clone(s.tags), func(t *Tag) bool { return t.Start != i || t.End != i+1 || t.Table() == "" })
		gap := Gap{Skipped: []Skip{{s.Tokens[i].Text, harmless, senses}}, Features: skip, Score: s.weights.Sum(skip)}
		if english.Participle(s.word(i)) {
			gap.Leads = english.Verb
		}
		steps = append(steps, step{gap, i + 1})
	}
	return steps
}

// repeated reports whether a token's operator is said elsewhere too.
func (s *Sentence) repeated(i int) bool {
	return s.has(func(t *Tag) bool {
		return t.Start == i && t.Kind == Word && s.has(func(o *Tag) bool { return o.Role == t.Role && (o.End <= i || o.Start > i) })
	})
}

// essential lists the operators without which a question would mean something else.
var essential = []english.Role{english.Not, english.No, english.Except, english.Above, english.Below, english.AtLeast, english.AtMost, english.Average,
	english.Median, english.Share, english.Most, english.Fewest, english.Lowest, english.Top, english.Bottom, english.Distinct, english.Why, english.Future,
	english.Running, "retention", "rolling"}

// skip gives the features of leaving a word out, or nil for one that cannot be: a number, a quotation, a plain name or value, or a name that the data lacks.
func (s *Sentence) skip(i int) feature.List {
	t, kind := s.Tokens[i], "unknown"
	for _, tag := range s.tags {
		switch {
		case i < tag.Start || i >= tag.End || tag.Guess || tag.Kind == Lead:
		case tag.Kind == Number && !english.IsWord(t.Word), tag.Kind == Period && t.Word != "may", tag.plain() && tag.End == tag.Start+1 && !english.IsVerb(t.Word),
			slices.Contains(essential, tag.Role) && tag.End == tag.Start+1:
			return nil
		case tag.Table() != "" && kind != "loose":
			kind = "loose"
		case kind == "unknown":
			kind = string(tag.Kind)
		}
	}
	lacked := kind == "unknown" && s.form(i) == "name" && (i > 0 && s.wantsNoun(i) || len(s.Named()) == 0)
	if t.Quoted || strings.ContainsAny(t.Word, "0123456789") || lacked {
		return nil
	}
	var f feature.List
	f.Add("skip", kind)
	f.AddIf(s.has(func(tag *Tag) bool {
		return tag.Start == i && tag.Guess && slices.Contains(tag.Features, feature.New("likeness over", "2"))
	}), "skip", "like the data")
	f.Add("skip form", kind, s.form(i))
	f.Add("skip place", s.place(i), s.form(i))
	f.Add("skip class", string(english.ClassOf(t.Word)))
	f.Add("skip part", s.place(i), english.ClassOf(t.Word).Part())
	f.AddIf(english.IsWord(t.Word), "skip word", english.Lemma(t.Word))
	return f
}

// form says what sort of word a token looks like.
func (s *Sentence) form(i int) string {
	switch t := s.Tokens[i]; {
	case t.Capitalised() && !s.opens(i), !english.IsWord(t.Word):
		return "name"
	case english.Participle(t.Word):
		return "participle"
	case strings.HasSuffix(t.Word, "ly"):
		return "adverb"
	case english.Singular(t.Word) != t.Word:
		return "plural"
	}
	return "word"
}

// place says what a token's neighbours suggest that it is.
func (s *Sentence) place(i int) string {
	before := s.named(i+1) || s.has(func(t *Tag) bool { return t.Start == i+1 && t.Kind == Value })
	switch {
	case i == 0 && !before:
		return "first"
	case slices.Contains([]string{"we", "you", "i", "they", "us", "me", "to", "it"}, s.word(i-1)):
		return "after a pronoun"
	case slices.Contains([]string{"by", "per", "each"}, s.word(i-1)):
		return "after by"
	case slices.Contains([]string{"is", "are", "was", "were", "many", "have", "has", "had"}, s.word(i-1)):
		return "of a predicate"
	case before:
		return "before a name"
	case s.wantsNoun(i):
		return "of a noun"
	case s.named(i - 1):
		return "after a name"
	}
	return "elsewhere"
}

// Unknown lists the runs of words that match nothing of the data or of general English.
func (s *Sentence) Unknown() (runs []english.Token) {
	for i, t := range s.Tokens {
		if s.has(func(tag *Tag) bool { return tag.Start <= i && i < tag.End && !tag.Guess && tag.Kind != Text }) {
			continue
		}
		if last := len(runs) - 1; last >= 0 && runs[last].End == s.Tokens[i-1].End {
			runs[last].End = t.End
			runs[last].Text = s.Text[runs[last].Start:t.End]
		} else {
			runs = append(runs, t)
		}
	}
	return runs
}
