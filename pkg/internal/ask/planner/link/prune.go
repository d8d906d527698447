package link

import (
	"cmp"
	"slices"

	"flyquery/pkg/internal/english"
)

// Rivals past these add time, and never win.
const (
	mostTags   = 8
	widestSpan = 1.4
)

// prune makes tags in far tables dearer, and keeps the cheapest few of each span.
func (l *Linker) prune(s *Sentence, near []string) {
	s.heed(len(near) > 0)
	for _, t := range s.tags {
		if t.Thing != nil && t.Cost < tagCost+0.3 && !slices.Contains(near, t.Thing.Table) {
			near = append(near, t.Thing.Table)
		}
	}
	s.favourExact()
	s.favourPhrases()
	for i := range s.tags {
		if t := &s.tags[i]; t.Kind == Name && t.Field != nil && t.Looseness > 0 && s.echoes(t) {
			t.Cost -= crowdCost
		}
	}
	const far = 3
	for i := range s.tags {
		if table := s.tags[i].Table(); table != "" && len(near) > 0 {
			nearest := far
			for _, named := range near[:min(len(near), mostTags)] {
				if d, ok := l.Lexicon.Distance(named, table); ok {
					nearest = min(nearest, d)
				}
			}
			s.tags[i].Cost += strangerCost * float64(nearest)
		}
	}
	slices.SortStableFunc(s.tags, func(a, b Tag) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End), cmp.Compare(a.Cost, b.Cost))
	})
	var kept []Tag
	first := 0
	for _, t := range s.tags {
		if len(kept) > 0 && (kept[first].Start != t.Start || kept[first].End != t.End) {
			first = len(kept)
		}
		rivals := kept[first:]
		named := len(rivals) < mostTags && (len(rivals) == 0 || t.Cost < rivals[0].Cost+widestSpan)
		if (named || t.Table() == "") && !slices.ContainsFunc(rivals, t.Same) {
			kept = append(kept, t)
		}
	}
	s.tags = kept
	s.findHomes()
}

// favourExact makes the other meanings of a span dearer where it is the very name of a thing or a column.
func (s *Sentence) favourExact() {
	type span struct {
		start, end int
		thing      bool
	}
	exact := map[span]Tag{}
	var values []Tag
	for _, t := range s.tags {
		if t.Kind == Value {
			values = append(values, t)
		}
		at := span{t.Start, t.End, t.Field == nil}
		if best, ok := exact[at]; t.Kind == Name && t.Cost <= tagCost+0.3 && (!ok || t.Cost < best.Cost) {
			exact[at] = t
		}
	}
	for i := range s.tags {
		t, extra := &s.tags[i], 0.0
		for _, thing := range []bool{true, false} {
			if name, ok := exact[span{t.Start, t.End, thing}]; ok {
				extra = max(extra, t.yields(name))
			}
		}
		if t.Kind == Name && t.Cost > tagCost+2*variantCost && slices.ContainsFunc(values, t.spelledBy) {
			if extra += unusualCost; t.Thing != nil {
				extra += commonCost // where only some rows are movies, "movies" are not all of them
			}
		}
		t.Cost += extra
	}
}

// spelledBy reports whether another tag takes the same span as a whole value of a short list.
func (t *Tag) spelledBy(value Tag) bool {
	return value.Start == t.Start && value.End == t.End && value.Looseness <= 2*variantCost &&
		value.Field.Profile.Distinct <= fewValues && value.Field != t.Field && !t.Verb
}

// yields gives what a tag costs beside a name of the same span.
func (t *Tag) yields(name Tag) float64 {
	switch {
	case t.Kind == Word && name.Cost < tagCost+leadCost &&
		slices.Contains([]english.Role{english.Rank, english.Share, english.Rate, english.Change, english.Limit}, t.Role):
		return 2 * leadCost
	case name.Field != nil && name.Cost < tagCost+leadCost && (t.Lead == english.Filler && t.Unusual || t.habitual()):
		return unusualCost
	case t.Kind != Name || name.Field != nil || t.Verb:
		return 0
	case t.Field == nil && t.Cost > name.Cost && name.Cost < tagCost+leadCost:
		return unusualCost
	case t.Field == nil || t.Field.Measurable() && (t.Cost < tagCost+leadCost || !t.Plural || t.Field.Expr.Column == "") ||
		t.Field.Dated() && !t.Plural:
		return 0
	case t.Field.Refers != nil || t.Cost > name.Cost || t.Field.Table == name.Thing.Table:
		return unusualCost
	}
	return 0
}

// habitual reports whether a tag names a number by a habit of business rather than by its own words.
func (t *Tag) habitual() bool {
	return t.Kind == Name && t.Field != nil && t.Field.Measurable() && t.Looseness == 0 && t.Cost > tagCost+4*leadCost
}

// rivalled reports whether a field is about as good a meaning of a span as the tag.
func (t *Tag) rivalled(field Tag) bool {
	switch {
	case t.Field == nil:
		return field.Field.Refers == nil && field.Cost < t.Cost+partCost
	case t.Owned:
		return field.Cost < t.Cost+leadCost
	default:
		return field.Cost < t.Cost+unusualCost
	}
}

func (s *Sentence) findHomes() {
	for i, t := range s.tags {
		for j := max(0, i-2*mostTags); j < min(len(s.tags), i+2*mostTags) && t.Kind == Name; j++ {
			if rival := s.tags[j]; rival.Kind == Name && rival.Field != nil && rival.Start == t.Start && rival.End == t.End && t.rivalled(rival) {
				s.tags[i].Homes = append(s.tags[i].Homes, rival.Field.Table)
			}
		}
	}
}
