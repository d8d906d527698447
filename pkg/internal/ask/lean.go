package ask

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/llm"
)

// isLean asks a server what it is only once. One that does not answer is asked again at the next question.
func (t *turn) isLean(ctx context.Context) bool {
	if t.settings.Lean != "auto" {
		return t.settings.Lean == "on"
	}
	model := t.Agents.Model("generation")
	if known, ok := t.localServers.Load(model); ok {
		return known == true
	}
	local, err := t.Agents.IsLocal(ctx, "generation")
	if err == nil {
		t.localServers.Store(model, local)
	}
	return local
}

// briefly calls an agent. For a small model it caps the reply's length, since one can ramble
// for minutes. A model that spent the whole cap on thinking is asked again with no cap.
func briefly[In, Out any](ctx context.Context, t *turn, a agent.Agent[In, Out], in In, temperature float64) (Out, error) {
	if t.lean {
		out, err := a.Capped(t.settings.LeanOutputTokens).Sample(ctx, t.job, in, temperature)
		cut, ok := errors.AsType[*llm.CutError](err)
		if !ok || t.settings.LeanOutputTokens >= t.settings.AgentMaxOutputTokens {
			return out, err
		}
		if strings.HasPrefix(strings.TrimSpace(cut.Text), "{") {
			return out, &ranOnError{cut, t.settings.LeanOutputTokens}
		}
	}
	return a.Sample(ctx, t.job, in, temperature)
}

// ranOnError is a reply that was cut at the lean cap.
type ranOnError struct {
	cut    *llm.CutError
	tokens int
}

func (e *ranOnError) Error() string {
	return fmt.Sprintf("the model's reply was cut at %d tokens; FLYQUERY_LEAN_OUTPUT_TOKENS raises that", e.tokens)
}

func (e *ranOnError) Unwrap() error { return e.cut }
