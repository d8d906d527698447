// Package eval scores the ask flow on a suite of questions.
package eval

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/ask"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/eval/suite"
	"flyquery/pkg/internal/llm"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/settings"
	"flyquery/prompts"
)

// Subject is a workspace, as much of it as scoring needs.
type Subject struct {
	Settings settings.Settings
	Catalog  *catalog.Catalog
	Engine   engine.Engine
	Flow     *ask.Flow
}

// Admit finds what the flow would refuse outright, so that it is an error and not a low score.
func Admit(ctx context.Context, tasks []Task, team *agent.Team) error {
	if len(tasks) > 0 && len(Runnable(tasks)) == 0 {
		return &suite.Error{Place: tasks[0].Place, Err: tasks[0].Unrunnable}
	}
	for _, t := range tasks {
		if err := t.Subject.Flow.Admit(ctx, ask.Request{Question: "?", Agents: team}); err != nil {
			return err // of the settings, whatever the question
		}
		if err := t.Subject.Flow.Admit(ctx, ask.Request{Question: t.Question, Hint: t.Hint, Agents: team}); err != nil {
			return &suite.Error{Place: t.Place, Err: err}
		}
	}
	return nil
}

// Attempt is what came of asking a task's question.
type Attempt struct {
	catalog.CaseResult
	Err    error // the flow's, for a case that failed
	Outage error // the endpoint's, for a case that is therefore unscored
}

// Ask puts the question to the flow, which records nothing, and scores the answer.
// Team may be nil. The flow sees no approved example of this question, or of the hidden ones.
func (t Task) Ask(ctx context.Context, team *agent.Team, hidden []Task) (Attempt, error) {
	var heard transcript
	if team != nil {
		team = team.Observing(heard.add)
	}
	answer, err := t.Subject.Flow.Ask(ctx, ask.Request{
		Question: t.Question, Hint: t.Hint, MaxRows: t.Subject.Settings.EvalMaxRows, Unrecorded: true, Agents: team,
		Hide: func(e catalog.Example) bool {
			asks := func(other Task) bool { return text.Fold(other.Question) == text.Fold(e.Question) }
			return asks(t) || slices.ContainsFunc(hidden, asks)
		},
	})
	if stop := cmp.Or(ctx.Err(), heard.brokenPrompt()); stop != nil {
		return Attempt{}, stop
	}
	attempt := Attempt{Outage: heard.outage(t.readsSummary())}
	if attempt.Outage == nil {
		attempt.CaseResult, attempt.Err = t.judge(answer), err
	} else {
		attempt.CaseResult = t.unasked()
		attempt.Reason = attempt.Outage.Error()
	}
	if attempt.RightChoice, err = t.rightChoice(ctx, answer); err != nil {
		return Attempt{}, err
	}
	t.shorten(&answer.Result)
	attempt.Answer, attempt.Calls = answer, heard.entries()
	return attempt, nil
}

// readsSummary reports whether the explainer can change the task's scores.
func (t Task) readsSummary() bool { return len(t.Checks) > 0 || t.Subject.Settings.Display == "model" }

// transcript collects the calls of one question.
type transcript struct {
	mu    sync.Mutex
	calls []agent.Call
}

func (t *transcript) add(call agent.Call) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.calls = append(t.calls, call)
}

func (t *transcript) brokenPrompt() error {
	for _, call := range t.calls {
		if errors.Is(call.Err, prompts.ErrBroken) {
			return call.Err
		}
	}
	return nil
}

// outage finds a failure of the endpoint, as against one of the prompt, even if the flow recovered from it.
func (t *transcript) outage(summaryCounts bool) error {
	for _, call := range t.calls {
		endpoint := errors.Is(call.Err, llm.ErrDown) || errors.Is(call.Err, llm.ErrRefused)
		if endpoint && (summaryCounts || call.Agent != "explainer") {
			return call.Err
		}
	}
	return nil
}

func (t *transcript) entries() []catalog.AgentCall {
	entries := make([]catalog.AgentCall, len(t.calls))
	for i, call := range t.calls {
		entries[i] = catalog.AgentCall{Agent: call.Agent, Input: call.User, Output: call.Reply}
		if call.Err != nil {
			entries[i].Error = call.Err.Error()
		}
	}
	return entries
}
