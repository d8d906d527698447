// Package planner answers everyday questions with no model.
//
// It is a semantic parser. Package lexicon learns what the data calls things, link tags each span of a
// question with all that it could be, grammar parses the tags into the algebra, resolve fills in what is
// unsaid, and lower writes a typed query. Every step scores its options by the features in weights.txt.
// This package ranks the readings, pools those with the same result, and answers, asks back or declines.
package planner

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/feature"
	"flyquery/pkg/internal/ask/planner/grammar"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/ask/planner/link"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/values"
	"flyquery/pkg/settings"
)

//go:embed weights.txt
var fitted string

// Fitted gives the weights that ship with the planner.
var Fitted = sync.OnceValue(func() feature.Weights {
	weights, err := feature.Parse(fitted)
	if err != nil {
		panic(err) // the file is part of the program
	}
	return weights
})

// Options say how to read a question.
type Options struct {
	Today     time.Time // what "last month" counts from
	WeekStart time.Weekday
	MaxDoubt  float64         // past which the best reading is not taken unasked; see Doubt
	MaxLength int             // of a question or a hint, in characters; 0 for no limit
	Weights   feature.Weights // nil for the fitted ones
}

// OptionsFrom reads the settings.
func OptionsFrom(s settings.Planning) (Options, error) {
	options := Options{Today: time.Now(), MaxDoubt: s.PlannerMaxDoubt, MaxLength: s.MaxQuestionLength}
	if s.Today != "" {
		today, err := time.Parse(time.DateOnly, s.Today)
		if err != nil {
			return Options{}, fmt.Errorf("--today is %q, which is not a date such as 2024-03-31", s.Today)
		}
		options.Today = today
	}
	for day := range time.Weekday(7) {
		if strings.EqualFold(day.String(), s.WeekStart) {
			options.WeekStart = day
			return options, nil
		}
	}
	return Options{}, fmt.Errorf("FLYQUERY_WEEK_START is %q, which is not a day such as monday", s.WeekStart)
}

// Request is a question to plan.
type Request struct {
	Question string
	Hint     string
	Previous *State // of the answer that the question follows up, if any
	// Judge, if set, runs rival readings, so that those with the same result count as one.
	Judge Judge
}

// State is what a follow-up needs of an answer: the questions that led to it,
// which are planned again. Its JSON form is stored with past answers.
type State struct {
	Turns []Turn `json:"turns"`
}

// Turn is one question of a conversation.
type Turn struct {
	Question string    `json:"question"`
	Hint     string    `json:"hint,omitempty"`
	Today    time.Time `json:"today"`
	// Reading is the one that was taken. Without it, or if the question no longer has it, the best is.
	Reading string `json:"reading,omitempty"`
}

// Plan is a question, understood.
type Plan struct {
	Query       query.Query
	Reading     string
	Confidence  float64 // the probability that it is right
	Assumptions []string
	Warnings    []catalog.Warning
	Lessons     []catalog.Lesson // what picking it would teach
	Metrics     []string         // the names of those used
	Terms       []string
	State       State
	// About is set, in place of Query, to answer a question about the catalog itself.
	About *catalog.Result
}

// Declined says why a question has no plan.
type Declined struct {
	Reasons     []string
	Choices     []*Plan  // readings that may be right, likeliest first
	Suggestions []string // near questions, each of which has a plan
}

func (d *Declined) Error() string { return strings.Join(d.Reasons, " ") }

// TooLongError refuses a question or a hint past the limit.
type TooLongError struct{ Length, Limit int }

func (e *TooLongError) Error() string {
	return fmt.Sprintf("the question has %d characters, and the limit is %d; FLYQUERY_MAX_QUESTION_LENGTH raises it", e.Length, e.Limit)
}

// Planner plans questions on one catalog. It is not safe for concurrent use.
type Planner struct {
	lexicon  *lexicon.Lexicon
	linker   link.Linker
	parser   grammar.Parser
	compiler *query.Compiler
	compiled map[uint64]compilation // by the hashes of reports
	options  Options
}

// New learns a catalog's words.
func New(cat *catalog.Catalog, index values.Index, options Options) *Planner {
	if options.Weights == nil {
		options.Weights = Fitted()
	}
	if start := cat.Calendar.WeekStart; start.Known() {
		options.WeekStart = start.Value
	}
	lex := lexicon.New(cat)
	return &Planner{lexicon: lex, linker: link.Linker{Lexicon: lex, Index: index, Weights: options.Weights},
		parser: grammar.Parser{Lexicon: lex, Weights: options.Weights}, compiler: query.NewCompiler(cat, query.DuckDB), compiled: map[uint64]compilation{}, options: options}
}

// Plan fails with a *Declined, a *TooLongError, or an error of the index or the judge.
func (p *Planner) Plan(ctx context.Context, r Request) (*Plan, error) {
	if length := max(utf8.RuneCountInString(r.Question), utf8.RuneCountInString(r.Hint)); p.options.MaxLength > 0 && length > p.options.MaxLength {
		return nil, &TooLongError{Length: length, Limit: p.options.MaxLength}
	}
	if plan := p.about(ctx, r); plan != nil {
		return plan, nil
	}
	parsed, err := p.Read(ctx, r)
	if err != nil {
		return nil, err
	}
	// Running rivals can only add to a reading's share, so one that stands alone without that is spared the cost.
	pools, _ := Pool(ctx, parsed.Readings, nil, p.options.Weights) // only a judge can fail
	if answer, _ := Decide(pools, p.options.MaxDoubt); answer != nil && answer.Share >= plainly && !mayFail(answer.Query) {
		return p.plan(*answer), nil
	}
	if pools, err = Pool(ctx, parsed.Readings, r.Judge, p.options.Weights); err != nil {
		return nil, err
	}
	answer, choices := Decide(pools, p.options.MaxDoubt)
	if answer != nil {
		return p.plan(*answer), nil
	}
	return nil, p.decline(ctx, parsed, pools, choices)
}

// Plans gives the likeliest n readings of a question, however unlikely.
func (p *Planner) Plans(ctx context.Context, r Request, n int) (plans []*Plan, err error) {
	parsed, err := p.Read(ctx, r)
	if err != nil {
		return nil, err
	}
	for _, pooled := range bySQL(parsed.Readings) {
		if pooled.Refusal == "" && len(plans) < n {
			plans = append(plans, p.plan(pooled))
		}
	}
	return plans, nil
}

func (p *Planner) plan(pooled Pooled) *Plan {
	r := pooled.Reading
	plan := &Plan{Query: r.Query, Reading: r.String(), Confidence: pooled.Confidence, Lessons: slices.Clone(r.Lessons), Metrics: r.Metrics, State: r.State()}
	note := func(notes ...string) {
		for _, note := range notes {
			if note != "" && !slices.Contains(plan.Assumptions, note) {
				plan.Assumptions = append(plan.Assumptions, note)
			}
		}
	}
	note(r.sentence.Notes...)
	for _, t := range r.tags {
		if note(t.Note); t.Guess || t.Kind == link.Name && t.Marks.Has(lexicon.OneLooseWord) {
			note(fmt.Sprintf("%q is read as %s.", t.Said, t.Describe()))
		}
		if t.Term != "" && !slices.Contains(plan.Terms, t.Term) {
			plan.Terms = append(plan.Terms, t.Term)
		}
		plan.Lessons = append(plan.Lessons, lessons(t, r.sentence)...)
	}
	for _, word := range r.skipped {
		note(fmt.Sprintf("%q is passed over.", word.Said))
	}
	note(r.Assumptions...)
	for _, warning := range r.Warnings {
		plan.Warnings = append(plan.Warnings, catalog.Warning{Code: "partial_period", Message: warning})
	}
	return plan
}

// lessons teach what a word means, where the data does not say it plainly.
func lessons(t *link.Tag, s *link.Sentence) []catalog.Lesson {
	word := strings.ToLower(t.Said)
	switch {
	case !t.Guess && !s.Contested(t):
		return nil
	case t.Kind == link.Value:
		filter := t.Field.Describe() + " = '" + strings.ReplaceAll(t.Values[0], "'", "''") + "'"
		return []catalog.Lesson{{Kind: catalog.LearnFilter, Subject: filter, Value: word}}
	case t.Field != nil && t.Field.Expr.Op == query.Column:
		return []catalog.Lesson{{Kind: catalog.LearnSynonym, Subject: t.Field.Describe(), Value: word}}
	case t.Field == nil && t.Thing.Rows:
		return []catalog.Lesson{{Kind: catalog.LearnSynonym, Subject: t.Thing.Table, Value: word}}
	}
	return nil
}

// State gives what a follow-up needs of the reading.
func (r *Reading) State() State {
	turns := slices.Clone(r.turns)
	turns[len(turns)-1].Reading = r.String()
	return State{Turns: turns}
}

// mayFail reports whether a query that compiles may yet fail on the data, as a subquery does that gives several rows.
func mayFail(q query.Query) bool {
	for _, e := range q.Exprs() {
		for node := range e.Walk() {
			if node.Op == query.Subquery || node.Query != nil && mayFail(*node.Query) {
				return true
			}
		}
	}
	return q.Over != nil && mayFail(*q.Over)
}

// isFault reports whether an error is that of one query, as against the engine.
func isFault(err error) bool {
	_, faulty := errors.AsType[*engine.QueryError](err)
	_, limited := errors.AsType[*engine.LimitError](err)
	_, refused := errors.AsType[*engine.RefusedError](err)
	return faulty || limited || refused
}
