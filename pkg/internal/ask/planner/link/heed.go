package link

import (
	"slices"

	"flyquery/pkg/internal/english"
)

// heed takes away the idle sense of a word where it cannot be idle, so that the word is not dropped in silence.
func (s *Sentence) heed(following bool) {
	s.tags = slices.DeleteFunc(slices.Clone(s.tags), func(t Tag) bool {
		return t.Kind == Lead && t.Unusual && t.Lead.Has(english.Filler|english.The) && (s.meant(t) || following && s.looksBack(t))
	})
}

// meant reports whether a noun that is often idle is what the question is about: "order value", "more records", "how many people".
func (s *Sentence) meant(t Tag) bool {
	word, before, after := english.Singular(s.word(t.Start)), s.word(t.Start-1), s.word(t.End)
	some := func(fits func(Tag) bool) bool { return slices.ContainsFunc(s.tags, fits) }
	counted := slices.Contains([]string{"many", "different", "unique", "distinct", "more", "fewer", "most", "fewest"}, before)
	switch word {
	case "value":
		return before == "total" || after != "of" && some(func(name Tag) bool { return name.End == t.Start && name.Thing != nil && name.Cost < tagCost+leadCost })
	case "worth":
		return after != "of" && !some(func(next Tag) bool { return next.Start == t.End && next.Kind != Lead && next.Role != english.Overall })
	case "dollar", "money":
		return !some(func(other Tag) bool {
			return other.Kind == Number || other.Kind == Name && other.Start != t.Start &&
				other.Field != nil && other.Field.Measurable() && other.Cost < tagCost+unusualCost
		})
	case "one":
		return some(func(name Tag) bool { return name.Start == t.End && name.Kind == Name })
	case "record":
		counted = counted || s.word(t.Start-2) == "many" || s.word(t.Start-2) == "of"
	case "person":
		return counted && !some(func(name Tag) bool { return name.Thing != nil && name.Thing.Person() })
	}
	return (before == "and" || counted) && some(func(name Tag) bool { return name.Start == t.Start && name.Kind == Name })
}

// looksBack reports whether a word at either end of a follow-up ties it to the question before.
func (s *Sentence) looksBack(t Tag) bool {
	last := t.End == len(s.Tokens) || s.Tokens[t.End].Sign()
	return slices.Contains([]string{"only", "too", "just"}, s.word(t.Start)) && (last || t.Start == 0) ||
		slices.Contains([]string{"that", "before", "it", "them"}, s.word(t.Start)) && last
}
