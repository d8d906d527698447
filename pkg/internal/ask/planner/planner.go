// Package planner answers everyday questions with no model.
//
// It is a small compiler. Package lexicon learns what the data calls things,
// link tags each span of a question with all that it could be, compose builds
// a typed query from each way of reading the tags, and this package chooses
// among those and reads the choice back. It answers only when every word that
// carries meaning has a place in the query.
package planner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/compose"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/ask/planner/link"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/values"
	"flyquery/pkg/settings"
)

// Options say how to read a question.
type Options struct {
	Today     time.Time // what "last month" counts from
	WeekStart time.Weekday
	MaxDoubt  float64 // at which the best reading is declined
	MaxLength int     // of a question or a hint, in characters; 0 for no limit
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
}

// Plan is a question, understood.
type Plan struct {
	Query       query.Query
	Reading     string
	Assumptions []string
	Warnings    []catalog.Warning
	Metrics     []string // the names of those used
	Terms       []string
	State       State
	// About is set, in place of Query, to answer a question about the catalog itself.
	About *catalog.Result
}

// Declined says why a question has no plan.
type Declined struct {
	Reasons     []string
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
	lexicon *lexicon.Lexicon
	linker  link.Linker
	options Options
}

// New learns a catalog's words.
func New(cat *catalog.Catalog, index values.Index, options Options) *Planner {
	lex := lexicon.New(cat)
	return &Planner{lexicon: lex, linker: link.Linker{Lexicon: lex, Index: index}, options: options}
}

// Plan fails with a *Declined, a *TooLongError, or an error of the index.
func (p *Planner) Plan(ctx context.Context, r Request) (*Plan, error) {
	if length := max(utf8.RuneCountInString(r.Question), utf8.RuneCountInString(r.Hint)); p.options.MaxLength > 0 &&
		length > p.options.MaxLength {
		return nil, &TooLongError{Length: length, Limit: p.options.MaxLength}
	}
	if plan := p.about(ctx, r); plan != nil {
		return plan, nil
	}
	previous, turns, err := p.replay(ctx, r.Previous)
	if err != nil {
		return nil, err
	}
	turn := Turn{Question: r.Question, Hint: r.Hint, Today: p.options.Today}
	chosen, err := p.understand(ctx, turn, previous)
	if failed, ok := errors.AsType[*unanswered](err); ok {
		return nil, p.decline(ctx, turn, failed)
	} else if err != nil {
		return nil, err
	}
	if chosen.Fresh {
		turns = nil
	}
	plan := &Plan{
		Query: chosen.Query, Reading: query.Read(chosen.Query, p.lexicon.Catalog),
		Assumptions: chosen.Assumptions, Warnings: chosen.Warnings,
		Metrics: chosen.metrics, Terms: chosen.terms, State: State{Turns: append(slices.Clip(turns), turn)},
	}
	return plan, nil
}

// replay plans a conversation's questions again, and gives the last one's frame. One that no longer has a plan is forgotten.
func (p *Planner) replay(ctx context.Context, state *State) (*compose.Frame, []Turn, error) {
	if state == nil {
		return nil, nil, nil
	}
	var frame *compose.Frame
	for _, turn := range state.Turns {
		chosen, err := p.understand(ctx, turn, frame)
		if _, failed := errors.AsType[*unanswered](err); failed {
			return nil, nil, nil
		} else if err != nil {
			return nil, nil, err
		}
		frame = chosen.Frame
	}
	return frame, state.Turns, nil
}
