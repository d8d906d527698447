package planner_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"flyquery/pkg/internal/ask/planner"
	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/grammar"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/ask/planner/link"
	"flyquery/pkg/internal/english"
)

// cases reads the lines "question => want" of a file in testdata.
func cases(t *testing.T, file string) (all [][2]string) {
	t.Helper()
	content, err := os.ReadFile("testdata/" + file)
	check(t, err)
	for line := range strings.Lines(string(content)) {
		if question, want, ok := strings.Cut(strings.TrimSpace(line), " => "); ok && !strings.HasPrefix(line, "#") {
			all = append(all, [2]string{question, want})
		}
	}
	return all
}

func (n nursery) link(t *testing.T, lex *lexicon.Lexicon, question string) *link.Sentence {
	t.Helper()
	linker := link.Linker{Lexicon: lex, Index: n.index, Weights: planner.Fitted()}
	s, err := linker.Link(t.Context(), link.Question{Text: question, Tokens: english.Tokenize(question), Calendar: english.Calendar{Today: options.Today}})
	check(t, err)
	return s
}

func TestLinker(t *testing.T) {
	t.Parallel()
	n := openNursery(t)
	lex := lexicon.New(n.cat)
	for _, c := range cases(t, "links.txt") {
		s := n.link(t, lex, c[0])
		var got []string
		for _, tag := range s.Ending(len(s.Tokens)) {
			if tag.Start == 0 && tag.Table() != "" {
				got = append(got, strings.Join(slices.Concat([]string{tag.Describe()}, slices.Collect(tag.Marks.Names)), ", "))
			}
		}
		if !slices.Contains(got, c[1]) {
			t.Errorf("%s: got %q, want %s among them", c[0], got, c[1])
		}
	}
}

func TestGrammar(t *testing.T) {
	t.Parallel()
	n := openNursery(t)
	parser := grammar.Parser{Lexicon: lexicon.New(n.cat), Weights: planner.Fitted()}
	for _, c := range cases(t, "productions.txt") {
		var used []string
		for _, phrase := range parser.Parse(n.link(t, parser.Lexicon, c[0])) {
			for part := range phrase.Walk {
				used = append(used, part.Production)
			}
		}
		for name := range strings.SplitSeq(c[1], ", ") {
			if !slices.Contains(used, name) {
				t.Errorf("%s: no parse uses %q", c[0], name)
			}
		}
	}
}

// The algebra's meanings are checked by their readings.
func TestReadings(t *testing.T) {
	t.Parallel()
	n := openNursery(t)
	for _, c := range cases(t, "readings.txt") {
		plans, err := n.Plans(t.Context(), planner.Request{Question: c[0]}, 1)
		check(t, err)
		if got := algebra.Map(plans, func(p *planner.Plan) string { return p.Reading }); !slices.Contains(got, c[1]) {
			t.Errorf("%s => %s", c[0], strings.Join(got, ""))
		}
	}
}
