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
	"fmt"
	"strings"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/values"
	"flyquery/pkg/settings"
)

// Options say how to read a question.
type Options struct {
	Today     time.Time // what "last month" counts from
	WeekStart time.Weekday
	MaxLength int // of a question or a hint, in characters; 0 for no limit
}

// OptionsFrom reads the settings.
func OptionsFrom(s settings.Planning) (Options, error) {
	options := Options{Today: time.Now(), MaxLength: s.MaxQuestionLength}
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
	cat     *catalog.Catalog
	index   values.Index
	options Options
}

// New learns a catalog's words.
func New(cat *catalog.Catalog, index values.Index, options Options) *Planner {
	return &Planner{cat: cat, index: index, options: options}
}

// Plan fails with a *Declined, a *TooLongError, or an error of the index.
func (p *Planner) Plan(_ context.Context, _ Request) (*Plan, error) {
	return nil, &Declined{Reasons: []string{"The planner has no rules yet."}}
}

// Suggest gives at most n questions that have a plan.
func (p *Planner) Suggest(_ context.Context, _ int) []string { return nil }
