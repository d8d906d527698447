package planner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/feature"
	"flyquery/pkg/internal/ask/planner/grammar"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/ask/planner/link"
	"flyquery/pkg/internal/ask/planner/lower"
	"flyquery/pkg/internal/ask/planner/resolve"
	"flyquery/pkg/internal/ask/planner/verify"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// Reading is one way to understand a question, from its words to its SQL.
type Reading struct {
	lower.Lowered
	SQL      string // in DuckDB's dialect
	Score    float64
	Features feature.List
	Warnings []string
	Lessons  []catalog.Lesson
	// Refusal says why the data cannot answer the question, if it means this.
	Refusal string

	lexicon  *lexicon.Lexicon
	report   *algebra.Report
	sentence *link.Sentence
	tags     []*link.Tag
	skipped  []link.Skip
	unsure   bool
	turns    []Turn // of the conversation, ending with this one
}

// String says the reading in English.
func (r *Reading) String() string { return r.report.Read(r.lexicon) }

// Parsed is all that was made of a question.
type Parsed struct {
	Readings []*Reading // best first; several may have the same SQL

	question string
	sentence *link.Sentence
	problem  string // why the best phrase has no reading, if it has none
}

// How far the search for readings goes.
const (
	mostReadings = 30
	mostTries    = 120
	searchWidth  = 8 // how far behind the best reading a path may score
	mostGain     = 2 // that a resolved report is expected to make when it is verified and compiled
)

// Read gives the readings of a question, without choosing among them.
func (p *Planner) Read(ctx context.Context, r Request) (*Parsed, error) {
	var turns []Turn
	if r.Previous != nil {
		turns = r.Previous.Turns
	}
	turn := Turn{Question: r.Question, Hint: r.Hint, Today: p.options.Today}
	if n := len(turns); n > 0 && says(r.Question, english.Undo) {
		if n == 1 {
			return &Parsed{question: r.Question, problem: "There is no follow-up to undo."}, nil
		}
		undone, err := p.replay(ctx, turns[:n-1])
		return certain(undone), err
	}
	previous, err := p.replay(ctx, turns)
	if err != nil {
		return nil, err
	}
	return p.understand(ctx, turn, previous)
}

func certain(r *Reading) *Parsed {
	if r == nil {
		return &Parsed{problem: "The earlier question can no longer be answered."}
	}
	r.Features = feature.List{feature.New("certain")}
	return &Parsed{Readings: []*Reading{r}}
}

// says reports whether a question is nothing but a phrase of one role.
func says(question string, role english.Role) bool {
	words := algebra.Keep(english.Tokenize(question), func(t english.Token) bool { return !t.Sign() && t.Word != "please" && t.Word != "no" })
	return slices.ContainsFunc(english.Senses(english.Phrase(words)), func(s english.Sense) bool { return s.Role == role })
}

// replay plans a conversation's questions again, and gives the last one's reading. One that no longer has any is forgotten.
func (p *Planner) replay(ctx context.Context, turns []Turn) (last *Reading, err error) {
	for _, turn := range turns {
		parsed, err := p.understand(ctx, turn, last)
		if err != nil || len(parsed.Readings) == 0 {
			return nil, err
		}
		last = parsed.Readings[max(0, slices.IndexFunc(parsed.Readings, func(r *Reading) bool { return r.String() == turn.Reading }))]
		last.turns[len(last.turns)-1].Reading = turn.Reading
	}
	return last, nil
}

func (p *Planner) calendar(turn Turn) english.Calendar {
	return english.Calendar{Today: turn.Today, WeekStart: p.options.WeekStart, Fiscal: p.lexicon.Catalog.Calendar}
}

// path is a reading in the making: an open report, and the choices with which to resolve it.
type path struct {
	phrase   *grammar.Phrase
	sentence *link.Sentence
	edit     edit
	choices  []int
	score    float64 // as far as it is known
}

// understand finds the readings of one turn.
func (p *Planner) understand(ctx context.Context, turn Turn, previous *Reading) (*Parsed, error) {
	brief, err := p.brief(ctx, turn)
	if err != nil || brief.problem != "" {
		return &Parsed{question: turn.Question, problem: brief.problem}, err
	}
	parsed := &Parsed{question: brief.question}
	sentences, err := p.link(ctx, brief, previous)
	if err != nil {
		return nil, err
	}
	parsed.sentence = sentences[0]
	if beyond := parsed.sentence.Beyond(); beyond != nil {
		if parsed.problem = "The data says what happened, not why."; beyond.Role == english.Future {
			parsed.problem = fmt.Sprintf("%q asks about what is to come, and the data holds only what has been.", beyond.Said)
		}
		return parsed, nil
	}
	var paths []path
	for i, s := range sentences {
		if i == 0 && len(s.Unknown()) > len(sentences[len(sentences)-1].Unknown()) {
			continue // a word such as "yoy" means nothing but as an idiom
		}
		for _, phrase := range p.parser.Parse(s) {
			for _, e := range p.edits(phrase, previous) {
				e.features.AddIf(i > 0, "paraphrased")
				e.report = algebra.Merge(e.report, algebra.Filter(brief.filters...))
				paths = append(paths, path{phrase: phrase, sentence: s, edit: e, score: phrase.Score + p.options.Weights.Sum(e.features)})
			}
		}
	}
	p.search(parsed, paths, brief.calendar)
	for _, r := range parsed.Readings {
		r.turns = append(slices.Clip(r.turns), turn)
	}
	return parsed, nil
}

// link tags a question as it stands and, if it has idioms, in plainer words too.
func (p *Planner) link(ctx context.Context, b brief, previous *Reading) (sentences []*link.Sentence, err error) {
	q := link.Question{Text: b.question, Tokens: english.WithoutStep(english.Tokenize(b.question)), Calendar: b.calendar, Defined: b.defined}
	if previous != nil {
		q.Near, q.Tokens = []string{previous.report.Table()}, corrected(q.Tokens)
	}
	for _, tokens := range [][]english.Token{q.Tokens, english.Paraphrase(q.Tokens)} {
		if q.Tokens = tokens; len(sentences) == 0 || tokens != nil && !sentences[0].Defines(tokens) {
			s, err := p.linker.Link(ctx, q)
			if err != nil {
				return nil, err
			}
			sentences = append(sentences, s)
		}
	}
	return sentences, nil
}

// search resolves the likeliest paths first, until it has enough readings.
func (p *Planner) search(parsed *Parsed, paths []path, calendar english.Calendar) {
	byScore := func(a, b path) int { return cmp.Compare(b.score, a.score) }
	slices.SortStableFunc(paths, byScore)
	clear(p.compiled)
	for tries := 0; len(paths) > 0 && tries < mostTries && len(parsed.Readings) < mostReadings; tries++ {
		next := paths[0]
		if paths = paths[1:]; len(parsed.Readings) > 0 && next.score < parsed.Readings[0].Score-searchWidth {
			break
		}
		result := resolve.Resolve(resolve.Context{Lexicon: p.lexicon, Weights: p.options.Weights, Calendar: calendar,
			Opening: next.phrase.Opening(), Cues: next.phrase.Cues}, next.edit.report, next.choices)
		for _, other := range result.Others {
			branch := next
			branch.choices, branch.score = other.Choices, next.score-other.Loss
			at, _ := slices.BinarySearchFunc(paths, branch, byScore)
			paths = slices.Insert(paths, at, branch)
		}
		if result.Report == nil || len(parsed.Readings) > 0 && next.phrase.Score+p.options.Weights.Sum(slices.Concat(next.edit.features, result.Features)) < parsed.Readings[0].Score-searchWidth-mostGain {
			continue
		}
		readings, err := p.readings(next, result, calendar)
		if err != nil && tries == 0 {
			parsed.problem = sentenceOf(err.Error())
		}
		parsed.Readings = append(parsed.Readings, readings...)
		slices.SortStableFunc(parsed.Readings, func(a, b *Reading) int { return cmp.Compare(b.Score, a.Score) })
	}
}

// readings lowers, verifies and scores a resolved report. It has two readings where its tables join in two ways.
func (p *Planner) readings(from path, result resolve.Result, calendar english.Calendar) ([]*Reading, error) {
	r := &Reading{Lowered: lower.Lower(p.lexicon, calendar, result.Report), Warnings: result.Warnings, Lessons: result.Lessons, Refusal: result.Refusal,
		lexicon: p.lexicon, report: result.Report, sentence: from.sentence, turns: from.edit.turns}
	r.Assumptions = slices.Concat(result.Assumptions, r.Assumptions)
	for part := range from.phrase.Walk {
		if part.Tag != nil {
			r.tags = append(r.tags, part.Tag)
		}
		if part.Gap != nil {
			r.skipped = append(r.skipped, part.Gap.Skipped...)
		}
	}
	if !verify.Complete(r.Query, r.tags) {
		return nil, nil
	}
	r.unsure = result.Unsure || verify.Unsure(r.Query, r.tags, r.skipped)
	r.Features = slices.Concat(p.parser.Features(from.phrase), from.edit.features, result.Features, verify.Observe(r.Query, from.sentence, r.tags, r.skipped))
	return p.compile(r)
}

// compilation is what came of compiling a report. A search reaches most reports by several paths.
type compilation struct {
	query.Compiled
	err error
}

func (p *Planner) compile(r *Reading) (readings []*Reading, err error) {
	const mostPreferred = 2
	hash := r.report.Hash()
	if _, known := p.compiled[hash]; !known {
		compiled, err := p.compiler.Compile(r.Query)
		p.compiled[hash] = compilation{compiled, err}
	}
	compiled, err := p.compiled[hash].Compiled, p.compiled[hash].err
	if twofold, ok := errors.AsType[*query.AmbiguousJoinError](err); ok && len(r.Query.Prefer) <= mostPreferred {
		for i, way := range twofold.Ways {
			at := slices.IndexFunc(way, func(s query.Step) bool { return !slices.Contains(twofold.Ways[1-i], s) })
			if at >= 0 && p.lexicon.Sidetracks(way[at]) {
				continue
			}
			if at >= 0 && !slices.Contains(r.Query.Prefer, way[at].Key()) {
				more, _ := p.compile(p.joinedBy(*r, way[at], i)) // the other way may still work
				readings = append(readings, more...)
			}
		}
		return readings, nil
	}
	if apart, ok := errors.AsType[*query.NoJoinError](err); ok {
		if !p.lexicon.Apart(apart.From, apart.To) {
			return nil, nil // the fault is the reading's, and not the data's
		}
		r.Refusal = sentenceOf(err.Error())
		r.Features.Add("refused", "no join")
	} else if err != nil && r.Refusal == "" {
		return nil, err
	}
	r.SQL = compiled.SQL
	r.Features.Add("joins", strconv.Itoa(min(len(compiled.Relations), 4)))
	r.Features.AddIf(r.Refusal != "", "refused", strconv.FormatBool(strings.Contains(r.Refusal, "fine enough")))
	r.Features.AddIf(len(compiled.Warnings) > 0, "warned")
	r.Score = p.options.Weights.Sum(r.Features)
	return []*Reading{r}, nil
}

func (p *Planner) joinedBy(r Reading, step query.Step, nth int) *Reading {
	r.Query.Prefer = append(slices.Clip(r.Query.Prefer), step.Key())
	r.report = algebra.Edit(r.report, func(report *algebra.Report) { report.Prefer, report.Twofold = r.Query.Prefer, true })
	r.Assumptions = append(slices.Clip(r.Assumptions), "The join is by "+step.Key()+".")
	r.Features = slices.Clone(r.Features)
	r.Features.Add("join by", strconv.Itoa(nth))
	r.Features.AddIf(p.lexicon.Special(step), "join by", "a special key")
	r.Features.AddIf(slices.ContainsFunc(r.tags, func(t *link.Tag) bool { return t.Table() == step.Relation.FromTable }), "join by", "a named table")
	return &r
}
