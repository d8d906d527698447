package optimize

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/eval"
	"flyquery/pkg/internal/privacy"
	"flyquery/pkg/internal/text"
)

// shownRows is enough of a result to see what kind of thing is wrong with it.
const shownRows = 5

// feedback tells the reflection model how a case went, as far as the privacy policy allows.
type feedback struct {
	eval.Attempt
	task   eval.Task
	policy *privacy.Policy
	lines  []string
}

func feedbackOn(task eval.Task, attempt eval.Attempt) string {
	f := feedback{Attempt: attempt, task: task, policy: privacy.New(task.Subject.Settings, task.Subject.Catalog, task.Question, task.Hint)}
	f.say("Question: %s", task.Question)
	if worth(attempt.CaseResult) == 1 {
		f.say("The answer was right.")
	} else {
		f.answer()
		f.gold()
	}
	return strings.Join(f.lines, "\n")
}

func (f *feedback) say(format string, args ...any) {
	f.lines = append(f.lines, fmt.Sprintf(format, args...))
}

func (f *feedback) answer() {
	switch f.Verdict {
	case catalog.VerdictRight:
		f.say("The rows were right, but the user did not see all of the answer.")
	case catalog.VerdictWrong:
		f.say("The answer was wrong (%s).", f.Reason)
	default:
		f.say("No query ran.")
	}
	guarded, private := f.guardedQuery()
	if f.Answer.Status.Answered() {
		f.say("The query that ran: %s", f.policy.SQL(f.Answer.SQL))
		if !private {
			f.say("It gave:\n%s", privacy.Rows(f.Answer.Result, shownRows))
		}
	}
	for _, c := range f.Answer.Candidates {
		if c.Error != "" && !private {
			f.say("A proposed query failed: %s", c.Error)
		}
	}
	if fromEngine(f.Err) {
		f.say("The engine's error: %s", f.policy.Error(guarded, f.Err))
	}
}

// guardedQuery finds a query of the answer whose rows and errors are private, since any of them may have caused the error.
func (f *feedback) guardedQuery() (sql string, private bool) {
	queries := []string{f.Answer.SQL}
	for _, c := range f.Answer.Candidates {
		queries = append(queries, c.SQL)
	}
	for _, r := range f.Answer.Repairs {
		queries = append(queries, r.Before, r.After)
	}
	for _, query := range queries {
		f.policy.SQL(query) // so that an error hides its literals too
		if !f.policy.ShowsResult(query) {
			sql, private = query, true
		}
	}
	return sql, private
}

func fromEngine(err error) bool {
	_, failed := errors.AsType[*engine.QueryError](err)
	_, refused := errors.AsType[*engine.RefusedError](err)
	_, stopped := errors.AsType[*engine.LimitError](err)
	return failed || refused || stopped
}

func (f *feedback) gold() {
	if f.GoldSQL != "" {
		f.say("A right query: %s", f.policy.SQL(strings.TrimSpace(f.GoldSQL)))
	}
	if slices.ContainsFunc(f.goldSources(), func(sql string) bool { return !f.policy.ShowsResult(sql) }) {
		f.say("The right answer's values are private.")
		return
	}
	if f.RowsMatch != nil {
		f.say("The right answer:\n%s", privacy.Rows(f.Gold, shownRows))
	}
	if len(f.Missed) > 0 && f.Answer.Status.Answered() {
		missed := slices.Clone(f.Missed[:min(len(f.Missed), shownRows)])
		for i, value := range missed {
			missed[i] = privacy.Quote(value)
		}
		f.say("Values that the user should have seen, and did not: %s", strings.Join(missed, ", "))
	}
}

// goldSources are queries that cover where the gold's values came from. Values given outright may be from anywhere.
func (f *feedback) goldSources() []string {
	sources := slices.Clone(f.task.Queries)
	if len(sources) == 0 || len(f.task.Results) > 0 {
		for _, name := range f.task.Subject.Catalog.TableNames() {
			sources = append(sources, "SELECT * FROM "+text.QuoteName(name))
		}
	}
	return sources
}
