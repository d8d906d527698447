package repl

import (
	"context"
	"errors"
	"sync"

	tea "charm.land/bubbletea/v2"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/settings"
)

// Opener opens the workspace, which its caller closes after the session. When
// there is none and create is false, it returns ErrNoData.
type Opener func(ctx context.Context, create bool, events event.Sink) (*flyquery.Workspace, error)

// ErrNoData says that nothing has been loaded.
var ErrNoData = errors.New("there is no data yet; load a file or a folder with /ingest PATH")

// source opens the workspace when it is first needed, as a session may start before there is one.
type source struct {
	open Opener

	mu    sync.Mutex
	space *flyquery.Workspace
	// chosen names the model of a workspace that is yet to be opened.
	chosen *settings.Settings
}

func (s *source) get(ctx context.Context, create bool, events event.Sink) (_ *flyquery.Workspace, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.space == nil {
		s.space, err = s.open(ctx, create, events)
		if err == nil && s.chosen != nil {
			s.space, err = s.space.WithModel(s.chosen.Models, s.chosen.Asking)
		}
	}
	return s.space, err
}

// known returns the workspace and what it knows now. It fails when there are no tables.
func (s *source) known(ctx context.Context) (*flyquery.Workspace, *catalog.Catalog, error) {
	space, err := s.get(ctx, false, nil)
	if err != nil {
		return nil, nil, err
	}
	cat, err := space.Catalog(ctx)
	if err == nil && len(cat.Tables) == 0 {
		err = ErrNoData
	}
	return space, cat, err
}

func (s *source) changeModel(ctx context.Context, to settings.Settings) error {
	space, err := s.get(ctx, false, nil)
	switch {
	case err == nil:
		space, err = space.WithModel(to.Models, to.Asking)
	case errors.Is(err, ErrNoData) && to.Model == "":
		err = nil
	case errors.Is(err, ErrNoData):
		_, err = flyquery.LocateModel(ctx, to.Models)
	}
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.space, s.chosen = space, &to
	return nil
}

// session is what a job on loaded data works with.
type session struct {
	space   *flyquery.Workspace
	catalog *catalog.Catalog
	events  event.Sink
}

// onData starts a job that needs tables.
func (m *model) onData(status string, do func(context.Context, session) (change, error)) tea.Cmd {
	data := m.source
	return m.start(status, func(ctx context.Context, events event.Sink) (change, error) {
		space, cat, err := data.known(ctx)
		if err != nil {
			return nil, err
		}
		return do(ctx, session{space, cat, events})
	})
}
