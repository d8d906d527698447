package repl

import (
	"context"
	"errors"
	"os"
	"slices"

	tea "charm.land/bubbletea/v2"

	"flyquery/cmd/internal/present"
	"flyquery/cmd/internal/repl/shell"
	"flyquery/pkg/event"
	"flyquery/pkg/flyquery"
)

func (m *model) ingest(argument string) tea.Cmd {
	options, err := m.ingestOptions(argument)
	if err != nil {
		return m.fail(err)
	}
	data := m.source
	return m.start("loading", func(ctx context.Context, events event.Sink) (change, error) {
		space, err := data.get(ctx, true, events)
		if err != nil {
			return nil, err
		}
		options.Events = events
		loaded, err := space.Ingest(ctx, options)
		if err != nil {
			return nil, err
		}
		cat, err := space.Catalog(ctx)
		questions := suggest(ctx, session{space: space})
		return func(m *model) tea.Cmd {
			m.thread = nil // or the next question would keep to the old data
			m.print(present.Lines(present.Ingested(loaded, m.textWidth()), pendingNote(cat, m.textWidth())))
			m.offer(questionChoices(questions)...)
			return nil
		}, err
	})
}

// ingestOptions reads flags, and paths with patterns, as a shell would.
func (m *model) ingestOptions(argument string) (flyquery.IngestOptions, error) {
	if whole := shell.OnePath(argument); exists(whole) {
		return flyquery.IngestOptions{Paths: []string{whole}}, nil
	}
	options, err := m.options.ParseIngest(shell.Words(argument))
	if err != nil {
		return options, err
	}
	if len(options.Paths) == 0 || slices.Contains(options.Paths, "-") {
		return options, errors.New("name a file or a folder to load")
	}
	options.Paths = shell.Expand(options.Paths)
	return options, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
