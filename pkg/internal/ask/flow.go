// Package ask turns a question into checked SQL, its rows and a summary.
package ask

import (
	"context"
	"errors"
	"sync"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/workspace"
	"flyquery/pkg/settings"
)

// Flow answers questions about one workspace. It is safe for concurrent use,
// and each question sees what was loaded or curated before it, by any process.
type Flow struct {
	space        *workspace.Workspace
	settings     settings.Settings
	kept         keptPlanner
	localServers sync.Map // by a server's URL, whether it is the kind that serves small models
}

// New returns the flow for a workspace.
func New(space *workspace.Workspace, s settings.Settings) *Flow {
	return &Flow{space: space, settings: s}
}

// Request is a question, and how to ask it.
type Request struct {
	Question, Hint string
	// The question follows up After, unless it stands alone. With Continue, it follows up the last answer in the history.
	After    *catalog.Answer
	Continue bool
	// Pick takes a choice, counting from 1: of After, or else of the last question in the history, or else of Question.
	Pick int
	// Once keeps a pick from being remembered.
	Once bool
	// Guess takes the first choice where the flow would ask back.
	Guess   bool
	MaxRows int // 0 for all
	DryRun  bool
	Events  event.Sink
	// Agents is nil when no model is named.
	Agents *agent.Team
	// Unrecorded keeps the question out of the history.
	Unrecorded bool
	// Hide picks examples that neither answer the question nor are shown to a model.
	Hide func(catalog.Example) bool
}

// Ask answers a question. The answer is never nil, and the error is nil unless it is REJECTED or FAILED.
func (f *Flow) Ask(ctx context.Context, req Request) (*catalog.Answer, error) {
	t := f.begin(req)
	err := inOrder(ctx,
		t.findPick,
		t.admit,
		t.recall,
		t.propose,
		t.caveats,
		t.explain,
		t.present,
		t.remember,
	)
	if errors.Is(err, errDeclined) {
		t.findWaitingJoins(ctx)
	}
	return t.finish(ctx, err)
}

// propose leaves a query, and its rows, in the answer.
func (t *turn) propose(ctx context.Context) error {
	if t.picked != nil {
		return t.take(ctx, t.picked)
	}
	if t.Question == "" {
		return t.repeat(ctx)
	}
	if t.Pick == 0 { // a pick may be meant to correct the one that left an example
		if found, err := t.byExample(ctx); found || err != nil {
			return err
		}
	}
	if found, err := t.byWhy(ctx); found {
		return t.choose(ctx, err)
	}
	if t.job == nil {
		return t.choose(ctx, t.byPlanner(ctx))
	}
	return t.choose(ctx, t.byModel(ctx))
}

func inOrder(ctx context.Context, stages ...func(context.Context) error) error {
	for _, stage := range stages {
		if err := stage(ctx); err != nil {
			return err
		}
	}
	return nil
}
