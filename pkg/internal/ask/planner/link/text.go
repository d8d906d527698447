package link

import (
	"slices"

	"flyquery/pkg/internal/english"
)

// tagPatterns takes as it stands whatever is quoted, follows a word such as "containing", or is said to be "in the name".
func (s *Sentence) tagPatterns() {
	for i, t := range s.Tokens {
		pattern := slices.ContainsFunc(s.tags, func(tag Tag) bool {
			return (tag.End == i || tag.End == i-1 && s.word(i-1) == "the") &&
				(tag.Role == english.Contains || tag.Role == english.Starts || tag.Role == english.Ends)
		})
		if (pattern || s.inside(i)) && !t.Sign() {
			s.add(i, i+1, tagCost+unusualCost, Tag{Kind: Text, Sense: english.Sense{Unusual: !t.Quoted && !t.Capitalised()}})
		} else if t.Quoted {
			s.add(i, i+1, textCost, Tag{Kind: Text})
		}
	}
}

// inside reports whether a token is said to be "in the name", or the like.
func (s *Sentence) inside(i int) bool {
	return s.Tokens[i].Quoted && s.word(i+1) == "in" && (s.word(i+2) == "them" || s.word(i+2) == "it") ||
		s.word(i+1) == "in" && slices.Contains([]string{"the", "its", "their"}, s.word(i+2)) && english.Is(english.Singular(s.word(i+3)), english.Label)
}

// tagNames takes as it stands each run of unknown words with capitals.
func (s *Sentence) tagNames() {
	open := s.open()
	for i := 1; i < len(open); i++ {
		end := i
		for end < len(open) && open[end] && s.Tokens[end].Capitalised() {
			end++
		}
		if end > i {
			s.add(i, end, textCost, Tag{Kind: Text})
			i = end
		}
	}
}
