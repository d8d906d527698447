package flyquery

import (
	"context"
	"path/filepath"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/store"
	"flyquery/prompts"
)

// agents returns the team, with the workspace's own prompts, or nil when no model is named.
func (w *Workspace) agents() (*agent.Team, error) {
	options := agent.Options{Settings: w.settings.Models, Vectors: w.space.Store()}
	if !w.space.ReadOnly() {
		options.Record = w.recordCall
	}
	team, err := agent.NewTeam(options)
	if team == nil {
		return nil, err
	}
	set, err := prompts.Load(w.promptsDir())
	if err != nil {
		return nil, err
	}
	return team.WithPrompts(set), nil
}

func (w *Workspace) promptsDir() string { return filepath.Join(w.Dir(), "prompts") }

func (w *Workspace) recordCall(ctx context.Context, flow, subject string, usage catalog.Usage) error {
	return w.space.Store().AddCall(ctx, store.Call{At: time.Now(), Purpose: flow, Subject: subject, Usage: usage})
}
