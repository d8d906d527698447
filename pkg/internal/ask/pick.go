package ask

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/ask/planner"
)

var errNoChoices = errors.New("the last question offered no choices to pick from")

// findPick loads the choice that the request picks from an earlier answer. A question
// that is not the earlier one is left to be asked, and then choose picks among its own choices.
func (t *turn) findPick(ctx context.Context) error {
	if t.Pick == 0 {
		return nil
	}
	question, choices, err := t.lastChoices(ctx)
	switch {
	case err != nil:
		return err
	case t.Question != "" && (len(choices) == 0 || t.Question != question):
		return nil
	case len(choices) == 0:
		return errNoChoices
	}
	t.Question, t.answer.Question = question, question
	if t.picked, err = t.nth(choices, t.Pick); err != nil {
		return err
	}
	t.Hint, t.thread, t.After, t.Continue = t.picked.Hint, t.picked.Earlier, nil, false
	return nil
}

// lastChoices returns the question of After, or else the last in the history, and the threads of its choices.
func (t *turn) lastChoices(ctx context.Context) (question string, choices []json.RawMessage, err error) {
	var state []byte
	switch after := t.After; {
	case after != nil && after.Thread == nil && after.ID != 0:
		stored, err := t.space.Store().Turn(ctx, after.ID)
		if err != nil {
			return "", nil, err
		}
		question, state = stored.Answer.Question, stored.State
	case after != nil:
		question, state = after.Question, after.Thread
	default:
		last, err := t.space.Store().Turns(ctx, 1)
		if err != nil || len(last) == 0 {
			return "", nil, err
		}
		question, state = last[0].Answer.Question, last[0].State
	}
	var kept turnState
	if len(state) > 0 {
		err = json.Unmarshal(state, &kept)
	}
	return question, kept.Choices, err
}

// nth reads a choice, counting from 1. The choices stay open, so that a second pick can correct the first.
func (t *turn) nth(choices []json.RawMessage, n int) (*offered, error) {
	t.open = choices
	if n < 1 || n > len(choices) {
		return nil, fmt.Errorf("there is no choice %d; the question offered %d", n, len(choices))
	}
	var o offered
	return &o, json.Unmarshal(choices[n-1], &o)
}

func threadsOf(choices []catalog.Choice) []json.RawMessage {
	var threads []json.RawMessage
	for _, c := range choices {
		threads = append(threads, c.Thread)
	}
	return threads
}

// choose takes one of the choices just offered, if the request or an earlier pick says which. It is given the outcome of proposing.
func (t *turn) choose(ctx context.Context, outcome error) (err error) {
	declined, choices := errors.Is(outcome, errDeclined), t.answer.Choices
	switch {
	case outcome != nil && !declined:
		return outcome
	case len(choices) == 0:
		if t.Pick != 0 && !declined {
			t.warn(codeNothingToPick, "the question has one reading, so there was nothing to pick")
		}
		return outcome
	case t.Pick != 0:
		if t.picked, err = t.nth(threadsOf(choices), t.Pick); err != nil {
			return err
		}
		return t.take(ctx, t.picked)
	}
	if n, example := t.pickedBefore(); example != nil {
		return t.takeAgain(ctx, n, example)
	}
	if declined && t.Guess {
		return t.guess(ctx)
	}
	return outcome
}

// takeAgain takes the choice that an example stands for.
func (t *turn) takeAgain(ctx context.Context, n int, example *catalog.Example) error {
	o, err := t.nth(threadsOf(t.answer.Choices), n)
	if err != nil {
		return err
	}
	o.Assumptions = append(o.Assumptions, fmt.Sprintf("This is the reading of example %d.", example.ID))
	t.answer.Warnings = slices.DeleteFunc(t.answer.Warnings, func(w catalog.Warning) bool { return w.Code == codeExampleSkipped })
	return t.take(ctx, o)
}

// guess takes the first choice, and leaves the others on offer.
func (t *turn) guess(ctx context.Context) error {
	choices, doubt := t.answer.Choices, strings.Join(t.answer.Clarification, " ")
	var first offered
	if err := json.Unmarshal(choices[0].Thread, &first); err != nil {
		return err
	}
	if err := t.take(ctx, &first); err != nil {
		return err
	}
	t.answer.Choices = choices[1:]
	t.warn(codeGuessed, "this reading is a guess, so check it. %s", doubt)
	return nil
}

var sqlDate = regexp.MustCompile(`\b\d{4}-\d\d-\d\d\b`)

// pickedBefore finds the choice that an example of the same question stands for. It is needed when the example
// could not answer outright, as when "last month" has moved on, so the dates may differ.
func (t *turn) pickedBefore() (n int, by *catalog.Example) {
	undated := func(sql string) string { return sqlDate.ReplaceAllString(strings.TrimSpace(sql), "") }
	for _, e := range slices.Backward(t.catalog.Examples) {
		if e.Draft || t.Hint != "" || gist(e.Question) != gist(t.Question) {
			continue
		}
		same := func(c catalog.Choice) bool { return c.SQL == e.SQL }
		alike := func(c catalog.Choice) bool { return undated(c.SQL) == undated(e.SQL) }
		if i := slices.IndexFunc(t.answer.Choices, same); i >= 0 && !e.Outdates() {
			return i + 1, &e
		}
		// Choices that differ only in their dates cannot be told apart once the dates have moved.
		if i := slices.IndexFunc(t.answer.Choices, alike); i >= 0 && !slices.ContainsFunc(t.answer.Choices[i+1:], alike) {
			return i + 1, &e
		}
	}
	return 0, nil
}

// take answers with a choice, in place of whatever the answer has said so far.
func (t *turn) take(ctx context.Context, o *offered) error {
	a := t.answer
	if a.SQL != "" {
		a.Warnings, a.Repairs = []catalog.Warning{}, []catalog.Repair{} // they are about the query that is replaced
	}
	a.AnsweredBy, a.Reading, a.SQL, a.Grounding, a.Confidence = o.By, o.Reading, o.SQL, o.Grounding, o.Confidence
	a.Assumptions, a.Clarification, a.Suggestions, a.Choices = append([]string{}, o.Assumptions...), []string{}, []string{}, []catalog.Choice{}
	a.Candidates = []catalog.Candidate{{SQL: o.SQL, By: o.By, Votes: 1}}
	t.plan, t.compiledJoins = nil, o.Grounding.Joins
	if o.Plan != nil {
		t.plan = &planner.Plan{State: *o.Plan, Query: o.Query}
	}
	if asked, ok := t.readWhy(); ok && len(o.Query.Select) > 0 {
		a.SQL = ""
		return t.explainPlan(ctx, asked, &planner.Plan{State: *o.Plan, Query: o.Query})
	}
	t.pass(o.Warnings...)
	t.Events.Emit(event.Proposed{By: o.By, Reading: o.Reading, Candidates: a.Candidates})
	return t.run(ctx, o.SQL)
}
