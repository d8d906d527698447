package agent

import (
	"context"
	"errors"
	"maps"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/llm"
)

// Probed is the outcome of a trial call to one of a team's models.
type Probed struct {
	Model  llm.Model
	Agents []string // those that call it
	Usage  []catalog.Usage
	Err    error
}

// Probe calls each of the team's models once, with nothing of the user's data.
func (j *Job) Probe(ctx context.Context) []Probed {
	var all []Probed
	for _, agent := range slices.Sorted(maps.Keys(j.team.models)) {
		model := j.team.models[agent]
		i := slices.IndexFunc(all, func(p Probed) bool { return p.Model == model && (p.Agents[0] == Embedding) == (agent == Embedding) })
		switch {
		case agent == "":
		case i >= 0:
			all[i].Agents = append(all[i].Agents, agent)
		default:
			all = append(all, j.probe(ctx, agent))
		}
	}
	return all
}

type probeReply struct {
	Summary string `json:"summary"`
}

func (j *Job) probe(ctx context.Context, agent string) Probed {
	const shortReply = 200 // tokens
	p := Probed{Model: j.team.Model(agent), Agents: []string{agent}}
	account := j.account(ctx, "doctor", func(u catalog.Usage) { p.Usage = append(p.Usage, u) })
	if agent == Embedding {
		_, p.Err = j.team.client.Embed(ctx, account, p.Model, []string{"ready"})
		return p
	}
	_, _, p.Err = llm.Ask[probeReply](ctx, j.team.client, llm.Request{
		Account: account, Model: p.Model, System: "You sum up in one word.", User: "All is ready.", MaxTokens: shortReply,
	})
	// A model that thinks first needs more room than is worth paying for here.
	if _, cut := errors.AsType[*llm.CutError](p.Err); cut {
		p.Err = nil
	}
	return p
}
