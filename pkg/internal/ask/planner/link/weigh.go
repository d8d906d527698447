package link

import (
	"slices"
	"strings"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
)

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
			before := t.End == v.Start || t.End == v.Start-1 && slices.Contains([]string{"is", "=", "of", "as", ":", "was"}, s.word(t.End)) &&
				s.word(v.Start) != "a"
			listed := t.Kind == Value && announced[j] && t.End == v.Start-1 && slices.Contains([]string{"and", "or", ",", "vs"}, s.word(t.End))
			announced[i] = announced[i] || t.Field == v.Field &&
				(t.Kind == Name && (before || t.Start == v.End && !english.Is(s.word(v.Start), english.Small)) || listed)
		}
		if !announced[i] && v.Field.Profile.Distinct > someValues && !l.labels(v.Field) && slices.ContainsFunc(s.tags, func(t Tag) bool {
			return t.Kind == Value && t.Start == v.Start && t.End == v.End && l.labels(t.Field)
		}) {
			v.Cost += passingCost
		}
		v.Cost += l.leaning(s, v)
		switch small := v.End == v.Start+1 && english.Is(s.word(v.Start), english.Small) && s.word(v.Start) != "a"; {
		case announced[i] && !small:
			v.Cost -= announceGain
			if s.word(v.Start) == "a" {
				v.Cost -= announceGain
			}
		case s.passing(v):
			v.Cost, v.Looseness = v.Cost+commonCost, v.Looseness+commonCost
		case !s.everyday(v.Start, v.End):
		case v.Field.Profile.Distinct <= fewValues && (!s.namedExactly(v.Start) || v.End > v.Start+1) && len(s.key(v.Start, v.End)) > 2:
			v.Cost += variantCost
		default:
			v.Cost += commonCost
		}
	}
}

// leaning is what a value costs, or gains, for the kind of its field and the words around it.
func (l *Linker) leaning(s *Sentence, v *Tag) (cost float64) {
	if l.labels(v.Field) {
		cost -= 2 * crowdCost
	}
	if english.Identifier.In(v.Field.Words) {
		cost += 2 * crowdCost
	}
	if s.inside(v.End - 1) {
		cost += commonCost
	}
	if s.echoes(v) {
		cost -= leadCost
	}
	if s.dates(v) || s.word(v.End) == "by" && s.namedAsKey(v) {
		cost += passingCost
	}
	return cost
}

// everyday reports whether a span holds only words that have some other use, and is not marked out as a name.
func (s *Sentence) everyday(start, end int) bool {
	for i := start; i < end; i++ {
		t := s.Tokens[i]
		_, number := english.ReadNumber(s.Tokens[i : i+1])
		if t.Quoted || i > 0 && t.Capitalised() && !s.opens(i) && t.Word != "i" ||
			!english.General(t.Word) && (number == 0 || strings.HasSuffix(t.Word, "k")) && !s.named(i) && !english.IsVerb(t.Word) {
			return false
		}
	}
	return true
}

// passing reports whether a value is one plain word that a long column of titles holds by chance, and that has a place without it.
func (s *Sentence) passing(v *Tag) bool {
	t := s.Tokens[v.Start]
	other := slices.ContainsFunc(s.tags, func(o Tag) bool { return o.Start == v.Start && (o.Kind == Unit || o.Kind == Grain) }) ||
		slices.Contains([]string{"once", "twice", "again"}, t.Word)
	return v.End == v.Start+1 && v.Field.Profile.Distinct > someValues && !t.Quoted && !t.Capitalised() && other
}

// named reports whether a token plainly names something in the catalog.
func (s *Sentence) named(i int) bool {
	return slices.ContainsFunc(s.tags, func(t Tag) bool { return t.Kind == Name && t.Start <= i && i < t.End && t.Cost < tagCost+0.45 })
}

func (s *Sentence) namedExactly(i int) bool {
	return slices.ContainsFunc(s.tags, func(t Tag) bool {
		return t.Kind == Name && t.Start <= i && i < t.End && t.Cost < tagCost+0.45 && (t.Looseness < variantCost+leadCost/5 || t.Field == nil)
	})
}

// echoes reports whether the question elsewhere says the word that tells a tag's field from its twin, as "pickup" does of pickup_zone.
func (s *Sentence) echoes(t *Tag) bool {
	return len(t.Field.Words) > 1 && slices.ContainsFunc(slices.Concat(s.Tokens[:t.Start], s.Tokens[t.End:]), func(other english.Token) bool {
		word := english.Lemma(other.Word)
		return word == t.Field.Words[0] || slices.ContainsFunc([]english.Concept{english.Birth, english.Origin, english.Destination}, func(c english.Concept) bool {
			return english.Is(word, c) && english.Is(t.Field.Words[0], c) && !english.Is(word, english.Small)
		})
	})
}

func (l *Linker) labels(f *lexicon.Field) bool {
	return slices.Contains(l.Lexicon.Table(f.Table).Rows.Labels, f)
}

// namedAsKey reports whether a value also starts the name of a foreign key, as "reported" does in "reported by Ann".
func (s *Sentence) namedAsKey(v *Tag) bool {
	return slices.ContainsFunc(s.tags, func(t Tag) bool {
		return t.Kind == Name && t.Start == v.Start && t.End > v.End && t.Field != nil && t.Field.Refers != nil
	})
}

// dates reports whether a value is also the name of a date that a period or another date follows, as "shipped" is in "shipped after March".
func (s *Sentence) dates(v *Tag) bool {
	return slices.ContainsFunc(s.tags, func(t Tag) bool {
		return t.Kind == Period && (t.Start == v.End || t.Start == v.End+1) || t.Start == v.End && (t.Role == english.After || t.Role == english.Before)
	}) &&
		slices.ContainsFunc(s.tags, func(t Tag) bool {
			return t.Kind == Name && t.Start == v.Start && t.Verb && t.Field != nil && t.Field.Dated()
		})
}
