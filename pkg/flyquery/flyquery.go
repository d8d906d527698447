// Package flyquery loads files into a workspace, and answers questions about
// them in English or SQL. The flyquery command is built on it.
package flyquery

import (
	"context"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/ask"
	"flyquery/pkg/internal/workspace"
	"flyquery/pkg/settings"
)

// Workspace is one dataset, with all that is known about it. It is safe for
// concurrent use, and keeps no other process out between calls.
type Workspace struct {
	space    *workspace.Workspace
	settings settings.Settings
	asking   *ask.Flow // kept, since it remembers the lexicon
}

// Options say which workspace to open, and how.
type Options struct {
	// Dir is the workspace's folder.
	Dir string
	// Create makes the workspace if it is missing.
	Create bool
	// Temporary makes a new workspace in place of Dir, which Close removes.
	Temporary bool
	// Settings are settings.Default() when nil.
	Settings *settings.Settings
	// Events receives an event if opening has to wait for another process.
	Events event.Sink
}

// Open opens a workspace.
func Open(ctx context.Context, options Options) (*Workspace, error) {
	s := settings.Default()
	if options.Settings != nil {
		s = *options.Settings
	}
	space, err := workspace.Open(ctx, options.Dir, workspace.Options{
		Settings: s, Create: options.Create, Temporary: options.Temporary, Events: options.Events,
	})
	if err != nil {
		return nil, err
	}
	return newWorkspace(space, s), nil
}

func newWorkspace(space *workspace.Workspace, s settings.Settings) *Workspace {
	return &Workspace{space: space, settings: s, asking: ask.New(space, s)}
}

// Close closes the workspace, and removes a temporary one.
func (w *Workspace) Close() error { return w.space.Close() }

// Dir is the workspace's folder.
func (w *Workspace) Dir() string { return w.space.Dir() }

// Catalog returns what the workspace knows now. Changing it changes nothing stored.
func (w *Workspace) Catalog(ctx context.Context) (*catalog.Catalog, error) {
	return w.space.Catalog(ctx)
}

// History returns the last questions, newest first and without their rows: at most limit, or all when it is 0.
func (w *Workspace) History(ctx context.Context, limit int) ([]catalog.Answer, error) {
	turns, err := w.space.Store().Turns(ctx, limit)
	answers := make([]catalog.Answer, len(turns))
	for i, turn := range turns {
		answers[i] = turn.Answer
	}
	return answers, err
}

// Recall returns one past question, without its rows.
func (w *Workspace) Recall(ctx context.Context, id int) (*catalog.Answer, error) {
	turn, err := w.space.Store().Turn(ctx, id)
	if err != nil {
		return nil, err
	}
	return &turn.Answer, nil
}
