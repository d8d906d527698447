// Package llm is the one client for OpenAI-compatible endpoints. It sends a
// strict schema, checks the reply in code, and counts what each call costs.
package llm

import (
	"context"
	"errors"
	"net/http"
	"sync"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/settings"
)

// Client calls models. It is safe for concurrent use.
type Client struct {
	settings  settings.Models
	prices    priceList
	transport http.RoundTripper

	mu     sync.Mutex
	quirks map[Model]quirks
}

// New checks the settings, and contacts nobody.
func New(s settings.Models) (*Client, error) {
	prices, err := parsePrices(s.Prices)
	if err != nil {
		return nil, err
	}
	return &Client{settings: s, prices: prices, transport: http.DefaultTransport, quirks: map[Model]quirks{}}, nil
}

// Account says whose a call is, and who pays for it.
type Account struct {
	Agent   string // also the name of the reply's schema
	Budgets []*Budget
	Events  event.Sink
	// Spent, if set, is told of each request that the endpoint served, even when its reply is unusable.
	Spent func(catalog.Usage)
	Gate  Gate // may be nil
}

// Gate stands before each chat request. It may send it, answer it itself, or refuse it.
type Gate func(req Request, send func(Request) (string, error)) (string, error)

// Request is one prompt for one model.
type Request struct {
	Account
	Model        Model
	System, User string
	MaxTokens    int
	Temperature  float64
	// Brief says that MaxTokens leaves no room for thinking.
	Brief bool
	// Omit names fields of the reply that are not to be asked for.
	Omit []string
}

// Ask returns the model's reply as an Out, and as it was written. When the reply
// does not fit Out's schema, or fails its Check method, it asks once more, with the reason.
func Ask[Out any](ctx context.Context, c *Client, req Request) (out Out, written string, err error) {
	shape := schemaOf[Out](req.Omit...)
	req.System += "\n\nReply with one JSON object, and nothing else: " + shape.sketch
	send := func(req Request) (string, error) { return c.chat(ctx, req, shape) }
	if gate, direct := req.Gate, send; gate != nil {
		send = func(req Request) (string, error) { return gate(req, direct) }
	}
	var flaw error
	for range 2 {
		if written, err = send(req); err != nil {
			return out, written, err
		}
		if out, flaw = decode[Out](written, shape); flaw == nil {
			return out, written, nil
		}
		// The reason goes into the same message: given a second one, Ollama silently drops the first when the window is full.
		req.User += "\n\nYour last reply was refused: " + flaw.Error() + ". Reply again, with the JSON object alone."
	}
	var none Out
	return none, written, fail(ErrBadReply, "%s twice gave a reply that is not the %s schema: %v; try a more capable model", req.Model, req.Agent, flaw)
}

// chat makes one call, changing the parameters that the endpoint objects to until it accepts them.
func (c *Client) chat(ctx context.Context, req Request, shape schema) (string, error) {
	for {
		known := c.quirksOf(req.Model)
		reply, err := c.complete(ctx, req, c.params(req, shape, known))
		if err == nil {
			return c.accept(ctx, req, shape, reply)
		}
		objection, ok := errors.AsType[*statusError](err)
		if !ok {
			return "", err
		}
		learnt := known.after(objection)
		if learnt == known {
			return "", objection.explain(req.Model)
		}
		c.remember(req.Model, learnt)
	}
}
