package flyquery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"flyquery/pkg/event"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/ask"
	"flyquery/pkg/internal/eval"
	"flyquery/pkg/internal/eval/suite"
	"flyquery/pkg/internal/workspace"
	"flyquery/pkg/settings"
)

// maxHolds bounds the memory of a suite with many folders of data.
const maxHolds = 8

// bench is a suite that is ready to be asked.
type bench struct {
	name    string
	tasks   []eval.Task
	holds   int // how many more workspaces may be held open between questions
	closers []func() error
}

// openSuite reads a suite, loads any data that it brings, and runs its gold queries. It calls no model.
func (w *Workspace) openSuite(ctx context.Context, path string, team *agent.Team, events event.Sink) (*bench, error) {
	cases, err := w.readSuite(ctx, path)
	if err != nil {
		return nil, err
	}
	b := &bench{name: cmp.Or(path, "approved examples")}
	if team == nil {
		b.holds = maxHolds
	}
	for len(cases) > 0 {
		n := 1
		for n < len(cases) && cases[n].Dataset == cases[0].Dataset {
			n++
		}
		if err := b.add(ctx, w, cases[:n], events); err != nil {
			return nil, errors.Join(err, b.close())
		}
		cases = cases[n:]
	}
	if err := eval.Admit(ctx, b.tasks, team); err != nil {
		return nil, errors.Join(err, b.close())
	}
	return b, nil
}

func (w *Workspace) readSuite(ctx context.Context, path string) ([]suite.Case, error) {
	if path != "" {
		return suite.Read(path)
	}
	known, err := w.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	return suite.FromExamples(known.Examples)
}

// add prepares cases that share a dataset.
func (b *bench) add(ctx context.Context, w *Workspace, cases []suite.Case, events event.Sink) (err error) {
	dataset, s := cases[0].Dataset, w.settings
	s.Today = cmp.Or(s.Today, dataset.Today)
	if dataset.Dir != "" {
		if w, err = b.load(ctx, dataset.Dir, s, events); err != nil {
			return err
		}
	}
	space, err := b.hold(ctx, w.space, events)
	if err != nil {
		return err
	}
	subject := &eval.Subject{Settings: s, Flow: ask.New(space, s)}
	if subject.Catalog, err = w.Catalog(ctx); err != nil {
		return err
	}
	if len(subject.Catalog.Tables) == 0 {
		return errors.New("the workspace has no tables to ask about; load some with `flyquery ingest`, or name a suite's folder that has data/")
	}
	if subject.Engine, err = space.Engine(subject.Catalog, events); err != nil {
		return err
	}
	tasks, err := subject.Prepare(ctx, cases)
	b.tasks = append(b.tasks, tasks...)
	return err
}

func (b *bench) hold(ctx context.Context, space *workspace.Workspace, events event.Sink) (*workspace.Workspace, error) {
	if b.holds == 0 {
		return space, nil
	}
	held, release, err := space.Hold(ctx, events)
	if err == nil {
		b.holds, b.closers = b.holds-1, append(b.closers, release)
	}
	return held, err
}

// load ingests a suite's data into a temporary workspace. That calls no model, so it is free and gives the same catalog every time.
func (b *bench) load(ctx context.Context, dir string, s settings.Settings, events event.Sink) (*Workspace, error) {
	scratch, err := Open(ctx, Options{Temporary: true, Settings: &s})
	if err != nil {
		return nil, err
	}
	b.closers = append(b.closers, scratch.Close)
	if _, err := scratch.Ingest(ctx, IngestOptions{Paths: []string{dir}, Events: events}); err != nil {
		return nil, fmt.Errorf("loading the suite's data: %w", err)
	}
	return scratch, nil
}

func (b *bench) close() (err error) {
	for _, closer := range slices.Backward(b.closers) {
		err = errors.Join(err, closer())
	}
	return err
}
