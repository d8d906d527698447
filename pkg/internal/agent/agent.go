// Package agent holds the model agents. Each is a typed function: an input
// struct, a prompt template, one call, and an output struct checked in code.
package agent

import (
	"cmp"
	"context"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/llm"
)

// Agent turns an In into an Out. Its input must already have passed the privacy policy.
type Agent[In, Out any] struct {
	name      string
	maxTokens int // 0 leaves it to the settings
	omit      []string
}

// New returns the agent whose prompt files, schema and records go by that name.
func New[In, Out any](name string) Agent[In, Out] { return Agent[In, Out]{name: name} }

// Capped returns the agent with a limit on its replies, where that is lower than the settings'.
func (a Agent[In, Out]) Capped(tokens int) Agent[In, Out] {
	a.maxTokens = tokens
	return a
}

// Without returns the agent with these fields left out of the reply that it asks for.
func (a Agent[In, Out]) Without(fields ...string) Agent[In, Out] {
	a.omit = slices.Concat(a.omit, fields)
	return a
}

// Call is one call of an agent, as an observer sees it.
type Call struct {
	Agent        string
	System, User string
	Reply        string          // as the model wrote it
	Usage        []catalog.Usage // more than one when it was asked again
	Err          error
}

// Call asks for the model's likeliest reply. Its errors are those of package llm.
func (a Agent[In, Out]) Call(ctx context.Context, job *Job, in In) (Out, error) {
	return a.Sample(ctx, job, in, 0)
}

// Sample is Call at a temperature, for replies that should differ from each other.
func (a Agent[In, Out]) Sample(ctx context.Context, job *Job, in In, temperature float64) (out Out, err error) {
	team, call := job.team, Call{Agent: a.name}
	if team.observe != nil {
		defer func() {
			call.Err = err
			team.observe(call)
		}()
	}
	prompt, err := team.prompts.Render(a.name, in)
	if err != nil {
		return out, err
	}
	call.System, call.User = prompt.System, prompt.User
	limit := team.Settings.AgentMaxOutputTokens
	out, call.Reply, err = llm.Ask[Out](ctx, team.client, llm.Request{
		Account: job.account(ctx, a.name, func(u catalog.Usage) { call.Usage = append(call.Usage, u) }),
		Model:   team.Model(a.name), System: prompt.System, User: prompt.User,
		MaxTokens: min(limit, cmp.Or(a.maxTokens, limit)), Temperature: temperature, Brief: a.maxTokens > 0, Omit: a.omit,
	})
	return out, err
}
