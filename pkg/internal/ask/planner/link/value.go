package link

import (
	"context"
	"math"
	"slices"
	"strings"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/internal/values"
)

// What a value costs, beyond any tag.
const (
	variantCost  = 0.12
	partCost     = 0.6
	passingCost  = 0.7  // it is the name of a thing, and only mentioned here
	commonCost   = 1.3  // its words are everyday ones, which a long column of titles is bound to hold
	announceGain = 0.25 // its field is named beside it
	crowdCost    = 0.03 // for each power of ten in the number of its field's values
)

const (
	longestValue = 14  // in tokens
	fewValues    = 25  // a part of one of so few may stand for several
	someValues   = 500 // one word may stand for one of so many
	lookupLimit  = 60
)

// spelling is a key under which a span may be stored.
type spelling struct {
	start, end int
	cost       float64
	columns    []string // see english.Alias
}

func (s *Sentence) key(start, end int) string {
	var parts []string
	for i, t := range s.Tokens[start:end] {
		if i == 0 || t.Start != s.Tokens[start+i-1].Start || t.Text != s.Tokens[start+i-1].Text {
			parts = append(parts, t.Text)
		}
	}
	return text.Fold(strings.Join(parts, " "))
}

// spans calls each with every run of tokens, up to a length, that could be a value.
func (s *Sentence) spans(longest int, each func(start, end int)) {
	for start, first := range s.Tokens {
		for end := start + 1; end <= min(start+longest, len(s.Tokens)) && !first.Sign(); end++ {
			if last := s.Tokens[end-1]; end > start+1 && (last.Quoted || first.Quoted) {
				break
			} else if !last.Sign() || last.Word == "'s" || last.Word == "+" ||
				last.Word == "-" && end == start+2 && last.Start == first.End && (end == len(s.Tokens) || s.Tokens[end].Start > last.End) {
				each(start, end)
			}
		}
	}
}

func (s *Sentence) spellings() map[string][]spelling {
	all := map[string][]spelling{}
	s.spans(longestValue, func(start, end int) {
		key := s.key(start, end)
		if key == "" {
			return
		}
		cut := strings.LastIndex(key, " ") + 1
		all[key] = append(all[key], spelling{start: start, end: end})
		for _, variant := range []string{key[:cut] + english.Singular(key[cut:]), english.Plural(key), strings.ReplaceAll(key, " ", "")} {
			if variant != key && end-start < 4 && len(key) > 2 {
				all[variant] = append(all[variant], spelling{start, end, variantCost, nil})
			}
		}
		for _, alias := range english.Aliases(key) {
			if len(key) > 2 || s.Tokens[start].Capitals() || len(english.Senses(key)) == 0 ||
				key == "us" && !slices.Contains([]string{"tell", "show", "with"}, s.word(start-1)) && !english.IsVerb(s.word(start-1)) {
				all[alias.Spelling] = append(all[alias.Spelling], spelling{start, end, variantCost, alias.Columns})
			}
		}
	})
	return all
}

func (l *Linker) tagValues(ctx context.Context, s *Sentence) error {
	spellings := s.spellings()
	keys := make([]string, 0, len(spellings))
	for key := range spellings {
		keys = append(keys, key)
	}
	matches, err := l.Index.Equal(ctx, keys)
	if err != nil {
		return err
	}
	for _, found := range l.byField(matches, true) {
		for _, sp := range spellings[found.key] {
			if sp.columns == nil || slices.ContainsFunc(sp.columns, func(w string) bool { return slices.Contains(found.field.Words, w) }) {
				s.tagValue(sp.start, sp.end, sp.cost, found.exactly(s.said(sp.start, sp.end)), "")
			}
		}
	}
	l.tagKindred(s)
	if err := l.tagParts(ctx, s); err != nil {
		return err
	}
	l.weighValues(s)
	return nil
}

// holding is some values of one field.
type holding struct {
	field  *lexicon.Field
	key    string
	values []string
}

func (l *Linker) byField(matches []values.Match, byKey bool) []holding {
	var all []holding
	for _, m := range matches {
		f := l.Lexicon.Field(m.Table, m.Column)
		if f == nil || f.Use == lexicon.Time {
			continue
		}
		i := slices.IndexFunc(all, func(h holding) bool { return h.field == f && (!byKey || h.key == m.Key) })
		if i < 0 {
			i, all = len(all), append(all, holding{field: f, key: m.Key})
		}
		if !slices.Contains(all[i].values, m.Value) {
			all[i].values = append(all[i].values, m.Value)
		}
	}
	return all
}

// exactly tells apart values that differ only in their signs, such as "A" and "A+". Those that differ in case stay together.
func (h holding) exactly(said string) holding {
	same := slices.DeleteFunc(slices.Clone(h.values), func(v string) bool { return !strings.EqualFold(strings.TrimSpace(v), said) })
	if len(same) > 0 && slices.ContainsFunc(h.values, func(v string) bool { return strings.ContainsAny(v, "+-#*<>") }) {
		h.values = same
	}
	return h
}

func (s *Sentence) tagValue(start, end int, cost float64, h holding, note string) {
	looseness := cost
	cost += tagCost + crowdCost*math.Log10(float64(max(1, h.field.Profile.Distinct)))
	if s.word(end) == ")" && strings.Contains(h.values[0], ")") {
		end++
	}
	s.add(start, end, cost, Tag{Kind: Value, Meaning: lexicon.Meaning{Field: h.field, Note: note}, Values: h.values, Looseness: looseness})
}
