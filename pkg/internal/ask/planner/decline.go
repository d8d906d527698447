package planner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/grammar"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/ask/planner/link"
	"flyquery/pkg/internal/english"
)

const (
	nearQuestions = 3
	namesShown    = 25
)

// decline asks back where there are choices. Otherwise it says why the question has no plan, what the data holds, and what could be asked.
func (p *Planner) decline(ctx context.Context, parsed *Parsed, pools, choices []Pooled) *Declined {
	var unknown []english.Token
	var named []*link.Tag
	if s := parsed.sentence; s != nil {
		unknown, named = s.Unknown(), s.Named()
	}
	d := &Declined{Choices: algebra.Map(choices, p.plan)}
	switch {
	case len(choices) > 0 && len(unknown) > 0:
		if d.Reasons = []string{unplaced(unknown)}; beside(unknown, named, parsed.sentence) == nil || choices[0].Confidence > 0.5 {
			return d
		}
		d.Choices, d.Reasons = nil, append(d.Reasons, p.holdings(unknown, named, parsed.sentence)) // a value that the data lacks
	case len(choices) > 0:
		d.Reasons = []string{cmp.Or(pools[0].Refusal, doubtOf(choices))}
		return d
	case len(pools) > 0 && pools[0].Refusal != "" && len(unknown) == 0:
		d.Reasons = []string{pools[0].Refusal}
	case parsed.problem != "" && (len(unknown) == 0 || parsed.sentence.Beyond() != nil):
		d.Reasons = []string{parsed.problem}
	case len(unknown) > 0:
		d.Reasons = []string{unplaced(unknown), p.holdings(unknown, named, parsed.sentence)}
	case parsed.sentence != nil && len(parsed.sentence.Edges()) > grammar.MostParts+1:
		d.Reasons = []string{"The question has too many parts for the planner. Ask it in steps."}
	default:
		d.Reasons = []string{"The words are known, but it is not clear what they ask for."}
	}
	d.Suggestions = p.answerable(ctx, slices.Concat(mended(parsed, unknown, named), p.near(named), p.examples(algebra.Map(named, (*link.Tag).Table))), nearQuestions)
	return d
}

// doubtOf names the first words that the best two readings take differently.
func doubtOf(choices []Pooled) string {
	if len(choices) == 1 {
		return "The planner is not sure that it has understood."
	}
	for _, a := range choices[0].tags {
		for _, b := range choices[1].tags {
			if a.Start == b.Start && a.End == b.End && a.Table() != "" && b.Table() != "" && a.Describe() != b.Describe() {
				return fmt.Sprintf("%q could be %s or %s.", a.Said, a.Describe(), b.Describe())
			}
		}
	}
	if a, b := choices[0].Lessons, choices[1].Lessons; len(a) > 0 && len(b) > 0 && a[0] != b[0] && a[0].Kind == catalog.LearnDate {
		return fmt.Sprintf("The date could be %s or %s.", a[0].Value, b[0].Value)
	}
	return "The question can be read in more than one way."
}

func unplaced(unknown []english.Token) string {
	return "Nothing in the data matches " + strings.Join(algebra.Map(unknown, func(t english.Token) string { return strconv.Quote(t.Text) }), " or ") + "."
}

// holdings lists the values of a field named beside an unknown word, or else the columns of the table named, or else the tables.
func (p *Planner) holdings(unknown []english.Token, named []*link.Tag, s *link.Sentence) string {
	if f := beside(unknown, named, s); f != nil {
		return fmt.Sprintf("The values of %s are %s.", f.Name, some(f.Profile.Values))
	}
	tables := p.tables()
	if len(named) == 0 && len(tables) != 1 {
		return "The tables are " + some(algebra.Map(tables, func(t catalog.Table) string { return t.Name })) + "."
	}
	t := &tables[0]
	if len(named) > 0 {
		t = p.lexicon.Catalog.Table(named[0].Table())
	}
	return fmt.Sprintf("The columns of %s are %s.", t.Name, some(t.ColumnNames()))
}

// beside finds a field of which an unknown word was probably meant as a value.
func beside(unknown []english.Token, named []*link.Tag, s *link.Sentence) *lexicon.Field {
	for _, word := range unknown {
		for _, t := range named {
			start, end := s.Tokens[t.Start].Start, s.Tokens[t.End-1].End
			next := start == word.End+1 || end <= word.Start && slices.Contains([]string{"", "is", "="}, strings.TrimSpace(s.Text[end:word.Start]))
			if f := t.Field; next && t.Kind == link.Name && f != nil && f.Use == lexicon.Category && f.Profile.Complete && len(f.Profile.Values) > 0 && !f.Profile.Personal {
				return f
			}
		}
	}
	return nil
}

func some(names []string) string {
	if len(names) > namesShown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:namesShown], ", "), len(names)-namesShown)
	}
	return strings.Join(names, ", ")
}

// mended gives the question with a real value for its unknown word, and without its unknown words.
func mended(parsed *Parsed, unknown []english.Token, named []*link.Tag) (near []string) {
	question := parsed.question
	if len(unknown) == 0 {
		return nil
	}
	if f := beside(unknown, named, parsed.sentence); f != nil && len(unknown) == 1 {
		near = append(near, question[:unknown[0].Start]+f.Profile.Values[0]+question[unknown[0].End:])
	}
	for _, word := range slices.Backward(unknown) {
		question = question[:word.Start] + question[word.End:]
	}
	words := strings.Fields(strings.TrimRight(question, " ?."))
	dangles := func(s english.Sense) bool { return s.Lead != 0 && !s.Unusual }
	for len(words) > 0 && slices.ContainsFunc(english.Senses(strings.ToLower(words[len(words)-1])), dangles) {
		words = words[:len(words)-1]
	}
	if len(words) > 1 && !english.Is(strings.ToLower(words[0]), english.Small) {
		near = append(near, strings.Join(words, " "))
	}
	return near
}

// near makes up questions of the measure and the groups that a question does name.
func (p *Planner) near(named []*link.Tag) (questions []string) {
	if len(named) == 0 {
		return nil
	}
	table := p.lexicon.Table(named[0].Table())
	measure, groups := measureOf(table), []string{}
	for _, t := range slices.Backward(named) {
		switch f := t.Field; {
		case f == nil:
		case f.Use == lexicon.Amount:
			measure = "total " + f.Name
		case f.Measurable():
			measure = "average " + f.Name
		case f.Use == lexicon.Category:
			groups = append(groups, f.Name)
		}
	}
	kinds, _ := p.dimensions(table)
	for _, f := range kinds[:min(len(kinds), 2)] {
		groups = append(groups, f.Name)
	}
	return algebra.Map(append(groups, "month"), func(group string) string { return measure + " by " + group })
}

func sentenceOf(message string) string {
	first, size := utf8.DecodeRuneInString(message)
	if strings.HasPrefix(message, "no ") || strings.HasPrefix(message, "the ") {
		first = unicode.ToUpper(first)
	}
	return string(first) + message[size:] + "."
}
