package link

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
)

// Rivals past these add time, and never win.
const (
	mostTags   = 8
	widestSpan = 8
)

// weigh adds the features that compare a tag with the others, and keeps the best few of each span.
func (l *Linker) weigh(s *Sentence) {
	near := l.near(s)
	plain := slices.DeleteFunc(slices.Clone(s.tags), func(t *Tag) bool { return !t.plain() })
	exact := slices.DeleteFunc(slices.Clone(s.tags), func(t *Tag) bool { return t.Guess || t.Marks.Has(lexicon.Loose) })
	s.tags = slices.DeleteFunc(s.tags, func(t *Tag) bool { return slices.ContainsFunc(exact, func(o *Tag) bool { return l.yields(t, o) }) })
	for _, t := range s.tags {
		if table := t.Table(); table != "" && len(near) > 0 {
			t.Features.Add("joins away", strconv.Itoa(l.distance(near, table)))
		}
		if i := slices.IndexFunc(plain, func(o *Tag) bool { return o.Start <= t.Start && t.End <= o.End }); i >= 0 && !t.plain() {
			t.Features.Add("shadowed", string(t.Kind), string(plain[i].Kind), strconv.FormatBool(plain[i].End-plain[i].Start > t.End-t.Start))
		}
		t.Features.AddIf(slices.ContainsFunc(plain, func(o *Tag) bool {
			return o.Marks == 0 && o.Start <= t.Start && t.End <= o.End && o.End-o.Start > t.End-t.Start
		}), "shadowed", "by a longer name", string(t.Kind))
		t.Features.AddIf(s.has(func(o *Tag) bool {
			return o.Kind == Name && !o.Guess && !o.plain() && !o.Marks.Has(lexicon.Padded|lexicon.OneLooseWord|lexicon.Owned) && o.Start <= t.Start && t.End <= o.End && o.End-o.Start > t.End-t.Start
		}), "shadowed", "by a longer loose name", string(t.Kind))
		t.Features.AddIf(t.Kind == Name && t.Field != nil && slices.ContainsFunc(plain, func(o *Tag) bool {
			return o.Start == t.Start && o.End == t.End && o.Field == nil
		}), "shadowed", "by a thing", t.sort())
		t.Features.AddIf(t.Field != nil && s.echoes(t), "echoed", string(t.Kind))
		t.Score = s.weights.Sum(t.Features)
	}
	slices.SortStableFunc(s.tags, func(a, b *Tag) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End), cmp.Compare(b.Score, a.Score))
	})
	var kept []*Tag
	first := 0
	for _, t := range s.tags {
		if len(kept) > first && (kept[first].Start != t.Start || kept[first].End != t.End) {
			first = len(kept)
		}
		rivals := kept[first:]
		wanted := t.Table() == "" || len(rivals) < mostTags && (len(rivals) == 0 || t.Score > rivals[0].Score-widestSpan)
		if wanted && !slices.ContainsFunc(rivals, t.same) {
			kept = append(kept, t)
		}
	}
	s.tags = kept
}

// yields reports whether a tag is ruled out by another: the user's own word beats any other, and an exact word beats a loose match that adds nothing to it.
func (l *Linker) yields(t, o *Tag) bool {
	switch {
	case o.Marks.Has(lexicon.Defined):
		return !t.Marks.Has(lexicon.Defined) && o.Start < t.End && t.Start < o.End && (o.End-o.Start >= t.End-t.Start || t.Marks.Has(lexicon.Habit))
	case t.Unusual && t.Kind == Lead:
		return o.Kind == Name && o.Marks == 0 && o.Start <= t.Start && t.End <= o.End && o.End-o.Start > 1
	case o.Kind == Period:
		return (t.Kind == Period || t.Kind == Number) && o.Start <= t.Start && t.End <= o.End && o.End-o.Start > t.End-t.Start
	case o.Marks == lexicon.Vague && o.Kind == Name: // "line items" are rows
		inside := o.End-o.Start > 1 && o.Start <= t.Start && t.End <= o.End
		return inside && t.Kind == Name && t != o && (o.Plural && t.Marks.Has(lexicon.Loose) || t.End-t.Start == 1 && !t.plain())
	case t.Kind == Value && o.Kind == Value:
		return slices.Contains(o.Field.Parts, t.Field) && o.Start <= t.Start && t.End <= o.End
	case t.Kind == Name && t.Field != nil && t.Marks == lexicon.OmitsSlight && t.Plural && o.Marks == 0 && t.Field.Refers.Same(o.Thing): // "customers" are not their ids
		return o.Start == t.Start && o.End == t.End
	case t.Kind == Name && t.Field == nil && t.Marks.Has(lexicon.OmitsHead): // "orders" are not order_details
		return o.Kind == Name && o.Field == nil && o.Marks == 0 && o.Start == t.Start && o.End == t.End
	case t.Kind != Name || t.Field == nil || t.Marks == 0 || o.Marks != 0 || o.Verb && o.End-o.Start == 1 || t.Start < o.Start || t.End > o.End:
		return false
	case o.Kind == Grain, o.Kind == Name && o.Field == nil: // "year" and "order" are no way to say published_year or order_date
		return t.Field.Dated() && t.Marks.Has(lexicon.Loose) && t.End-t.Start == o.End-o.Start
	}
	return o.Kind == Name && (o.Table() == t.Table() && t.Marks.Has(lexicon.Loose&^lexicon.OmitsSlight) ||
		t.Marks.Has(lexicon.Habit|lexicon.Vague) && l.Lexicon.Relation(o.Table(), t.Table()) == "apart")
}

func (t *Tag) same(o *Tag) bool {
	return t.Table() != "" && t.Kind == o.Kind && t.Thing == o.Thing && t.Field == o.Field && slices.Equal(t.Values, o.Values)
}

// near lists the tables that the question names outright, and those of the conversation.
func (l *Linker) near(s *Sentence) []string {
	near := slices.Clone(s.Near)
	for _, t := range s.tags {
		if t.Thing != nil && t.plain() && !slices.Contains(near, t.Table()) {
			near = append(near, t.Table())
		}
	}
	return near[:min(len(near), mostTags)]
}

func (l *Linker) distance(near []string, table string) int {
	nearest := 3
	for _, named := range near {
		if d, ok := l.Lexicon.Distance(named, table); ok {
			nearest = min(nearest, d)
		}
	}
	return nearest
}

// echoes reports whether the question elsewhere says a word of the field's name, as "pickup" tells pickup_zone from its twin.
func (s *Sentence) echoes(t *Tag) bool {
	for i, other := range s.Tokens {
		if word := english.Lemma(other.Word); (i < t.Start || i >= t.End) && !english.Is(word, english.Small) &&
			slices.ContainsFunc(t.Field.Words, func(w string) bool { return w == word || len(w) > 3 && strings.HasPrefix(word, w) }) {
			return true
		}
	}
	return false
}
