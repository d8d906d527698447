package link

import (
	"slices"
	"strings"

	"flyquery/pkg/internal/english"
)

// tagGeneral tags the phrases of general English that start at a token.
func (s *Sentence) tagGeneral(i int) {
	if s.Tokens[i].Quoted {
		return
	}
	for end := i + 1; end <= min(i+english.LongestPhrase, len(s.Tokens)) && !s.Tokens[end-1].Quoted; end++ {
		phrase := english.Phrase(s.Tokens[i:end])
		for _, sense := range english.Senses(phrase) {
			if s.allows(i, sense) {
				s.tagSense(i, end, phrase, sense)
			}
		}
	}
	if t := s.Tokens[i]; t.Sign() && len(english.Senses(t.Word)) == 0 {
		s.add(i, i+1, Tag{Kind: Lead, Sense: english.Sense{Lead: english.Filler}})
	}
	if english.IsVerb(s.word(i)) && !s.has(func(t *Tag) bool { return t.Start == i && t.End == i+1 && !t.Unusual }) {
		verb := s.add(i, i+1, Tag{Kind: Lead, Sense: english.Sense{Lead: english.Verb}})
		verb.Features.Add("verb")
		verb.Features.Add("verb", s.place(i))
	}
	if width := english.Steps(s.word(i)); width.Value > 0 && slices.Contains([]string{"in", "into", "by"}, s.word(i-1)) {
		s.add(i, i+1, Tag{Kind: Word, Sense: english.Sense{Role: english.Bins}, Number: width})
	}
	if percentile, ok := strings.CutPrefix(s.word(i), "p"); ok && len(percentile) == 2 {
		if n, used := english.ReadNumber([]english.Token{{Word: percentile}}); used > 0 {
			s.add(i, i+1, Tag{Kind: Word, Sense: english.Sense{Role: english.Percentile}, Number: n})
		}
	}
}

func (s *Sentence) tagSense(start, end int, phrase string, sense english.Sense) {
	t := Tag{Kind: Word, Sense: sense, Plural: strings.HasSuffix(phrase, "s")}
	switch {
	case sense.Lead != 0:
		t.Kind = Lead
	case sense.Grain.Unit != "":
		t.Kind, t.Verb = Grain, strings.HasSuffix(phrase, "ly") || phrase == "annual" || end == start+3 && s.word(start) == s.word(end-1)
	}
	t.Features.AddIf(sense.Unusual, "unusual", string(t.Kind))
	t.Features.AddIf(end > start+1, "phrase", string(t.Kind))
	t.Features.AddIf(len(english.Senses(phrase)) > 1 || sense.Unusual, "sense", phrase, string(t.Kind), string(sense.Role))
	t.Features.AddIf(len(phrase) == 2 && s.Tokens[start].Capitals() && s.Text != strings.ToUpper(s.Text), "a code") // "US" and "IN"
	s.add(start, end, t)
}

// allows says where a word has a sense that depends on its place: "name" asks, and "who" questions, only at the start of a clause.
func (s *Sentence) allows(i int, sense english.Sense) bool {
	switch word := s.word(i); {
	case sense.Lead == english.Ask && (word == "name" || word == "state" || word == "group"):
		return s.opens(i) && slices.Contains([]string{"the", "all", "them", "it", "that", "those", "every"}, s.word(i+1))
	case sense.Lead == english.Ask || sense.Lead == english.List:
		return s.opens(i) || s.word(i-1) == "the" || s.word(i-1) == "a" || s.word(i-1) == "to"
	case sense.Lead == english.Whether:
		return word == "whether" || word == "if" && s.opens(i) || (i == 0 || s.Tokens[i-1].Sign() && i < 4) && s.word(i+1) != "you"
	case sense.Lead == english.Than && word != "than":
		return i > 0 && slices.ContainsFunc(english.Senses(s.word(i-1)), func(before english.Sense) bool { return before.Role == english.More || before.Role == english.Less })
	case sense.Role == english.Count && word == "how" && s.word(i+1) == "much":
		return !english.General(s.word(i + 2))
	case sense.Lead == english.Correction:
		return word != "no" || i == 0
	case sense.Role == english.No && i == 0:
		return !slices.Contains([]string{",", "i", "use", "sorry", "wait"}, s.word(1))
	case sense.Lead == english.In && (word == "over" || word == "under"):
		return !strings.ContainsAny(s.word(i+1), "0123456789")
	case word == "a" && (sense.Lead == english.Per || sense.Lead == english.The): // "clicks a day"
		return sense.Lead == english.Per == slices.Contains([]string{"day", "week", "month", "year"}, s.word(i+1))
	case sense.Role == english.Who || sense.Role == english.When || sense.Role == english.Where:
		return s.opens(i)
	case sense.Lead == english.That && slices.Contains([]string{"who", "when", "where", "which"}, word):
		return i > 0
	}
	return true
}

func (s *Sentence) opens(i int) bool {
	return i == 0 || i > 0 && (s.Tokens[i-1].Sign() && s.word(i-1) != "'s" ||
		slices.Contains([]string{"and", "then", "please", "also", "you", "only", "just", "now", "me", "but", "or", "ok", "know", "wondering", "see"}, s.word(i-1)))
}

// wantsNoun reports whether the word before calls for a noun, so that "plays" in "number of plays" is no idle verb.
func (s *Sentence) wantsNoun(i int) bool {
	return i == 0 || strings.HasSuffix(s.word(i-1), "est") || slices.Contains(beforeNouns, s.word(i-1))
}

var beforeNouns = strings.Fields("the a an of by per every many much total average avg mean top most least our their its no any in for with without what which")

// Beyond gives the tag of a word that asks for what no data holds, a cause or a forecast, or nil.
func (s *Sentence) Beyond() *Tag {
	for _, t := range s.tags {
		if (t.Role == english.Why || t.Role == english.Future) && !s.named(t.Start) &&
			!s.has(func(v *Tag) bool { return v.Kind == Value && v.Start <= t.Start && t.End <= v.End && !v.Guess }) {
			return t
		}
	}
	return nil
}
