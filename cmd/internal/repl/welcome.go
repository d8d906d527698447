package repl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"flyquery/cmd/internal/present"
	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
)

// welcome opens the session with the tables, and some questions that work on them.
func (m *model) welcome() tea.Cmd {
	data, options := m.source, m.options
	return m.start("opening", func(ctx context.Context, _ event.Sink) (change, error) {
		space, cat, err := data.known(ctx)
		if errors.Is(err, ErrNoData) {
			return (*model).explainLoading, nil
		}
		if err != nil {
			return nil, err
		}
		entries, historyErr := loadHistory(space.Dir(), options.Settings.PromptHistory)
		questions := suggest(ctx, session{space: space})
		thread, err := lastAnswered(ctx, session{space: space}, options.Continue)
		return func(m *model) tea.Cmd {
			m.history.prepend(entries)
			m.thread = thread
			m.print(present.Lines(overview(cat, m.textWidth()), pendingNote(cat, m.textWidth())))
			if historyErr != nil {
				m.warn("earlier entries cannot be recalled: " + historyErr.Error())
			}
			m.offer(questionChoices(questions)...)
			return nil
		}, err
	})
}

func (m *model) explainLoading() tea.Cmd {
	m.print(style.Strong.Render("flyquery") + style.Muted.Render(" · no data yet"))
	m.print(present.Prose("Load a file or a folder with /ingest PATH, then ask about it in plain English. Tab completes the path. CSV, Excel, JSON and Parquet all work.", m.textWidth()))
	m.offer(fillChoice("Load a file or a folder", "/ingest "))
	return nil
}

func suggest(ctx context.Context, s session) []string {
	const few = 4
	questions, _ := s.space.Suggest(ctx, few) // the prompt works without them
	return questions
}

func lastAnswered(ctx context.Context, s session, wanted bool) (*catalog.Answer, error) {
	const recent = 100
	if !wanted {
		return nil, nil
	}
	answers, err := s.space.History(ctx, recent)
	if i := slices.IndexFunc(answers, func(a catalog.Answer) bool { return a.Status.Answered() }); i >= 0 {
		return &answers[i], nil
	}
	return nil, err
}

// overview gives a line to each of the first tables.
func overview(cat *catalog.Catalog, width int) string {
	const most = 10
	tables := cat.Tables[:min(len(cat.Tables), most)]
	names, counts := make([]string, len(tables)), make([]string, len(tables))
	for i, t := range tables {
		names[i], counts[i] = style.Escape(t.Name), size(t)
	}
	lines := []string{style.Strong.Render("flyquery") + style.Muted.Render(" · "+style.Count(len(cat.Tables), "table"))}
	for i, t := range tables {
		line := fmt.Sprintf("  %s  %s  ", style.Left(names[i], min(style.Widest(names), width/2)), style.Right(counts[i], style.Widest(counts)))
		lines = append(lines, line+style.Muted.Render(style.Cut(style.Escape(strings.Join(t.ColumnNames(), ", ")), width-style.Width(line))))
	}
	if more := len(cat.Tables) - most; more > 0 {
		lines = append(lines, style.Muted.Render(fmt.Sprintf("  and %d more; /tables lists all", more)))
	}
	return strings.Join(lines, "\n")
}
