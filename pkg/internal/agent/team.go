package agent

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/llm"
	"flyquery/pkg/settings"
	"flyquery/prompts"
)

// Team is the agents' models and prompts. It never changes: its With methods return copies.
type Team struct {
	Options
	client  *llm.Client
	models  map[string]llm.Model // by agent; "" holds the model of any other
	prompts prompts.Set
	gate    llm.Gate
	observe func(Call)
}

// Options are what a team is made from. Only Settings is needed.
type Options struct {
	Settings settings.Models
	// Record keeps the record of a request. Its flow is "ask" or "ingest", and its subject the question or the tables.
	Record func(ctx context.Context, flow, subject string, usage catalog.Usage) error
	// Vectors saves embedding the same text twice.
	Vectors VectorCache
}

// Embedding stands for the agent in the records of embeddings.
const Embedding = "embedding"

// The models that "anthropic" alone stands for: the quick one where the work is mere wording.
const (
	anthropicCapable = "claude-sonnet-4-6"
	anthropicQuick   = "claude-haiku-4-5"
)

// NewTeam returns a team with the built-in prompts, or nil when no model is named.
func NewTeam(o Options) (*Team, error) {
	s := o.Settings
	specs := map[string]string{
		"": s.Model, "grounding": s.GroundingModel, "generation": s.GenerationModel, "critic": s.CriticModel,
		"explainer": s.ExplainerModel, "describe": s.DescribeModel, "relations": s.RelationProposerModel, "rename": s.RenameDetectModel,
	}
	if s.Model == "" {
		if cmp.Or(slices.Collect(maps.Values(specs))...) != "" {
			return nil, errors.New("a model is named for one agent, but none for the others; give --model too")
		}
		return nil, nil
	}
	client, err := llm.New(s)
	if err != nil {
		return nil, err
	}
	team := &Team{Options: o, client: client, models: map[string]llm.Model{}}
	if s.EmbeddingModel != "" {
		specs[Embedding] = s.EmbeddingModel
	}
	for _, agent := range slices.Sorted(maps.Keys(specs)) {
		if team, err = team.WithModel(agent, cmp.Or(specs[agent], s.Model)); err != nil {
			return nil, err
		}
	}
	return team, nil
}

// Model returns the model that an agent calls.
func (t *Team) Model(agent string) llm.Model { return cmp.Or(t.models[agent], t.models[""]) }

// Prompts returns the team's instructions.
func (t *Team) Prompts() prompts.Set { return t.prompts }

// WithModel gives one agent another model, named as --model would name it.
func (t Team) WithModel(agent, spec string) (*Team, error) {
	model, err := t.client.Model(spec)
	if err != nil {
		return nil, err
	}
	if model.Name == "" {
		model.Name = anthropicCapable
		if agent == "explainer" || agent == "describe" || agent == "rename" {
			model.Name = anthropicQuick
		}
	}
	t.models = maps.Clone(t.models)
	t.models[agent] = model
	return &t, nil
}

// WithPrompts gives the team other instructions.
func (t Team) WithPrompts(set prompts.Set) *Team {
	t.prompts = set
	return &t
}

// Gated passes every chat request through gate.
func (t Team) Gated(gate llm.Gate) *Team {
	t.gate = gate
	return &t
}

// Observing shows each finished call to observe, which may be called concurrently.
func (t Team) Observing(observe func(Call)) *Team {
	t.observe = observe
	return &t
}
