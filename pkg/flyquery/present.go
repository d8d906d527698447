package flyquery

import (
	"context"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/ask"
)

// Present returns a copy of an answer, laid out as a presentation says. What cannot
// be computed rightly from the answer's query is left out, with the warning not_presented.
func (w *Workspace) Present(ctx context.Context, answer *catalog.Answer, p catalog.Presentation) (*catalog.Answer, error) {
	return w.asking.Present(ctx, answer, p)
}

// PinOptions say which answer to pin.
type PinOptions struct {
	Answer *catalog.Answer
	// Question is the one that was asked, with a placeholder such as {{month}} for each of Params. By default it is the answer's own.
	Question string
	Params   map[string]string
}

// Pin saves the query of an answer, with its relative periods still relative. It fails if they cannot be kept so.
func (w *Workspace) Pin(ctx context.Context, options PinOptions) (catalog.Pin, []catalog.Warning, error) {
	return w.asking.Pin(ctx, options.Answer, options.Question, options.Params)
}

// RerunOptions say which pin to run.
type RerunOptions struct {
	Pin    catalog.Pin
	Params map[string]string
	// MaxRows cuts the result; 0 keeps every row in memory. Stream gives the rest.
	MaxRows int
	Events  event.Sink
}

// Rerun answers with the query of a pin, on the current data and with no model. The answer is never nil.
func (w *Workspace) Rerun(ctx context.Context, options RerunOptions) (*catalog.Answer, error) {
	return w.asking.Rerun(ctx, options.Pin, options.Params, ask.Request{MaxRows: options.MaxRows, Events: options.Events})
}

// Fill replaces the placeholders of a text, such as {{month}} or {{last quarter}}, with what they stand for today.
func (w *Workspace) Fill(ctx context.Context, text string, params map[string]string) (string, error) {
	return w.asking.Fill(ctx, text, params)
}
