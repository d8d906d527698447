package flyquery

import (
	"context"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/ask"
)

// AskOptions describe a question.
type AskOptions struct {
	Question string
	// Hint is background for this question.
	Hint string
	// After is the answer before this one in a conversation. The question follows it
	// up, on the snapshots that it read, unless it plainly stands alone.
	After *catalog.Answer
	// Continue makes the question a follow-up to the last answer in the history.
	Continue bool
	// Pick answers with one of the Choices of After, counting from 1, or else with one of the last
	// question's in the history. Question may then be empty; if it is another, it is asked, and Pick takes one of its own.
	Pick int
	// Once keeps a pick from being remembered. Otherwise the answer's Remembered says what the workspace learnt.
	Once bool
	// Guess takes the first choice, with a warning, where the question would be asked back. Nothing is remembered.
	Guess bool
	// MaxRows cuts the result; 0 keeps every row in memory. Stream gives the rest.
	MaxRows int
	// DryRun gives the checked SQL, reads no data and records nothing.
	DryRun bool
	Events event.Sink
}

// Ask answers a question in English. The answer is never nil. With an error its
// status is REJECTED or FAILED; a question that is DECLINED is no error.
func (w *Workspace) Ask(ctx context.Context, options AskOptions) (*catalog.Answer, error) {
	team, err := w.agents()
	if err != nil {
		return ask.Failed(options.Question, err), err
	}
	return w.asking.Ask(ctx, ask.Request{
		Question: options.Question, Hint: options.Hint, After: options.After, Continue: options.Continue,
		Pick: options.Pick, Once: options.Once, Guess: options.Guess,
		MaxRows: options.MaxRows, DryRun: options.DryRun, Events: options.Events, Agents: team,
	})
}

// Suggest returns up to n questions about the data that need no model.
func (w *Workspace) Suggest(ctx context.Context, n int) ([]string, error) {
	return w.asking.Suggest(ctx, n)
}
