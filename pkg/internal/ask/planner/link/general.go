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
		for _, sense := range english.Senses(english.Phrase(s.Tokens[i:end])) {
			if s.allows(i, sense) {
				s.tagSense(i, end, sense)
			}
		}
	}
	if t := s.Tokens[i]; t.Sign() && len(english.Senses(t.Word)) == 0 && !strings.ContainsAny(t.Word, "^~|@") {
		s.add(i, i+1, leadCost, Tag{Kind: Lead, Sense: english.Sense{Lead: english.Filler}})
	}
	if english.IsVerb(s.word(i)) && (english.Participle(s.word(i)) && !strings.HasSuffix(s.word(i), "ing") || !s.wantsNoun(i)) {
		s.add(i, i+1, verbCost, Tag{Kind: Lead, Sense: english.Sense{Lead: english.Verb}})
	}
	if percentile, ok := strings.CutPrefix(s.word(i), "p"); ok && len(percentile) == 2 {
		if n, used := english.ReadNumber([]english.Token{{Word: percentile}}); used > 0 {
			s.add(i, i+1, tagCost, Tag{Kind: Word, Sense: english.Sense{Role: english.Percentile}, Number: n})
		}
	}
}

func (s *Sentence) tagSense(start, end int, sense english.Sense) {
	kind, cost := Word, tagCost
	if _, number := english.ReadNumber(s.Tokens[max(0, start-1):]); s.word(start) == "times" && sense.Role == english.Count && number > 0 {
		sense.Unusual = false // "3 times"
	}
	switch {
	case sense.Lead != 0:
		kind, cost = Lead, leadCost
	case sense.Role == english.Instead && end > start+1:
		cost = leadCost // or "what about" would pass for two idle words
	case sense.Grain.Unit != "":
		kind, cost = Grain, tagCost+leadCost/2
	}
	if sense.Unusual && kind == Lead {
		cost += tagCost
	}
	if sense.Unusual {
		cost += unusualCost
	}
	if end == start+1 && len(s.word(start)) == 2 && s.Tokens[start].Capitals() && s.source != strings.ToUpper(s.source) {
		cost += textCost // "US" and "IN" are codes
	}
	s.add(start, end, cost, Tag{Kind: kind, Sense: sense, Plural: strings.HasSuffix(s.word(end-1), "s")})
}

// allows says where a word has a sense that depends on its place: "name" asks, and "who" questions, only at the start of a clause.
func (s *Sentence) allows(i int, sense english.Sense) bool {
	questions := sense.Role == english.Who || sense.Role == english.When || sense.Role == english.Where
	switch {
	case sense.Lead == english.Ask && (s.word(i) == "name" || s.word(i) == "state" || s.word(i) == "group"):
		return s.opens(i) && slices.Contains([]string{"the", "all", "them", "it", "that", "those", "every"}, s.word(i+1))
	case sense.Lead == english.Ask || sense.Lead == english.List:
		return s.opens(i) || s.word(i-1) == "the" || s.word(i-1) == "a"
	case sense.Lead == english.In && (s.word(i) == "over" || s.word(i) == "under"):
		return !slices.ContainsFunc(s.Tokens[i+1:min(i+3, len(s.Tokens))], func(t english.Token) bool {
			return strings.ContainsAny(t.Word, "0123456789")
		})
	case sense.Lead == english.Filler && sense.Unusual && strings.ContainsAny(s.word(i-1), "0123456789") &&
		english.Singular(s.word(i)) == "person":
		return false // "1000 people" counts something
	case s.word(i) == "on" && i == len(s.Tokens)-1 && strings.ContainsAny(s.word(i-1), "0123456789"):
		return sense.Role == english.OrMore // "from 1990 on"
	case s.word(i) == "on" && sense.Role == english.OrMore && s.word(i+1) != "or":
		return false
	case s.word(i) == "a" && sense.Lead == english.Per: // "clicks a day"
		return english.Singular(s.word(i-1)) != s.word(i-1) && slices.Contains([]string{"day", "week", "month", "year"}, s.word(i+1))
	case s.word(i+1) == "night" && sense.Lead == english.Filler:
		return strings.ContainsAny(s.word(i-1), "0123456789")
	case s.word(i+1) == "us" && sense.Lead == english.Filler && s.word(i) == "with":
		return s.word(i-1) != "still"
	case s.word(i) == "a" && sense.Lead == english.The && s.allows(i, english.Sense{Lead: english.Per}):
		return false
	case s.word(i) == "with" && sense.Lead == english.Filler: // "top 3 shops by sales, with the totals"
		return s.word(i-1) == "," && i+3 >= len(s.Tokens)
	case s.word(i) == "us" && sense.Lead == english.Filler:
		return !s.Tokens[i].Capitals() && (english.Participle(s.word(i-1)) || english.IsVerb(s.word(i-1)) || english.Is(s.word(i-1), english.Paying))
	case questions:
		return s.opens(i)
	case sense.Lead == english.Which:
		return s.word(i) != "which" || s.opens(i) || s.opens(i-1) && english.Is(s.word(i-1), english.Small) || s.closes(i+1)
	case sense.Lead == english.That && slices.Contains([]string{"who", "when", "where", "which"}, s.word(i)):
		return i > 0 && !(s.word(i) == "which" && s.closes(i+1)) && (!s.opens(i) || s.word(i-1) == "and" || s.word(i-1) == "or" || s.word(i) == "where")
	}
	return true
}

func (s *Sentence) opens(i int) bool {
	return i == 0 || i > 0 && (s.Tokens[i-1].Sign() && s.word(i-1) != "'s" ||
		slices.Contains([]string{"and", "then", "please", "also", "you", "only", "just", "now", "me", "but", "or", "ok", "know"}, s.word(i-1)))
}

// closes reports whether a token is the last word.
func (s *Sentence) closes(i int) bool {
	return i == len(s.Tokens)-1 || i == len(s.Tokens)-2 && s.Tokens[i+1].Sign()
}

// tagPaying passes over a verb such as "paid" where the question names the money, as in "tolls paid".
func (s *Sentence) tagPaying() {
	for i, t := range s.Tokens {
		monetary := func(name Tag) bool {
			return name.Kind == Name && name.Field != nil && name.Field.Measurable() && name.Field.Monetary() && name.Cost < tagCost+0.45 &&
				(name.End <= i || name.Start > i)
		}
		if english.Is(english.Singular(t.Word), english.Paying) && !s.wantsNoun(i) && slices.ContainsFunc(s.tags, monetary) {
			s.add(i, i+1, verbCost, Tag{Kind: Lead, Sense: english.Sense{Lead: english.Verb}})
		}
	}
}

// wantsNoun reports whether the word before calls for a noun, so that "plays" in "number of plays" is no idle verb.
func (s *Sentence) wantsNoun(i int) bool {
	superlative := slices.ContainsFunc(english.Senses(s.word(i-1)), func(sense english.Sense) bool { return sense.Role == english.Highest })
	return i == 0 || superlative && strings.HasSuffix(s.word(i-1), "est") || slices.Contains(strings.Fields(
		"the a an of by per each every many much total average avg mean top most least highest lowest our their its no any in for with without what"), s.word(i-1)) &&
		s.word(i-1) != "each"
}

// Dangles reports whether a word leads to another, and so cannot end a question.
func Dangles(word string) bool {
	return slices.ContainsFunc(english.Senses(strings.ToLower(word)), func(s english.Sense) bool { return s.Lead != 0 && !s.Unusual })
}

// Beyond gives the tag of a word that asks for what no data holds, a cause or a forecast, or nil.
func (s *Sentence) Beyond() *Tag {
	for i, t := range s.tags {
		if (t.Role == english.Why || t.Role == english.Future) && !s.named(t.Start) &&
			!slices.ContainsFunc(s.tags, func(v Tag) bool { return v.Kind == Value && v.Start <= t.Start && t.End < v.End }) {
			return &s.tags[i]
		}
	}
	return nil
}

// favourPhrases makes the words inside an operator such as "at least" dearer by themselves.
func (s *Sentence) favourPhrases() {
	for _, phrase := range s.tags {
		if phrase.Kind != Word || phrase.Unusual || phrase.End-phrase.Start < 2 || !slices.Contains(boundRoles, phrase.Role) {
			continue
		}
		for i, t := range s.tags {
			if t.Kind == Word && phrase.Start <= t.Start && t.End <= phrase.End && t.End-t.Start < phrase.End-phrase.Start {
				s.tags[i].Cost += textCost
			}
		}
	}
}

var boundRoles = []english.Role{english.AtLeast, english.AtMost, english.Commonest, english.Rarest, english.Running}
