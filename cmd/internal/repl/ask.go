package repl

import (
	"context"
	"regexp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

// submit remembers an entry, and puts it in line to be run.
func (m *model) submit(entry string) tea.Cmd {
	m.history.add(entry)
	m.queue = append(m.queue, entry)
	if m.settings.PromptHistory == 0 {
		return nil
	}
	data := m.source
	return m.aside(func(ctx context.Context) change {
		if space, err := data.get(ctx, false, nil); err == nil {
			_ = appendHistory(space.Dir(), entry) // a workspace that is read-only keeps none
		}
		return func(*model) tea.Cmd { return nil }
	})
}

func (m *model) run(entry string) tea.Cmd {
	m.offers = menu{}
	m.print(style.Hang(style.Accent.Bold(true).Render(promptMark), style.Paint(style.Accent.Bold(true), style.EscapeLines(entry)), m.textWidth()))
	switch {
	case strings.HasPrefix(entry, "/"):
		return m.runCommand(entry)
	case entry == "exit" || entry == "quit" || entry == "help":
		return m.runCommand("/" + entry)
	case looksLikeSQL(entry):
		return m.sql(entry)
	}
	return m.ask(entry, m.options.Hint, m.thread)
}

// looksLikeSQL is strict, as "select orders from Germany" is English.
func looksLikeSQL(entry string) bool {
	return regexp.MustCompile(`(?s)^(SELECT|WITH)\s|^(?i:select|with|from)\s.*;$|^(?i:select\s+\*)`).MatchString(entry)
}

func (m *model) ask(question, hint string, after *catalog.Answer) tea.Cmd {
	return m.put(flyquery.AskOptions{Question: question, Hint: hint, After: after}, after)
}

// put asks a question, or picks one of its readings. Followed is the answer that the question follows up.
func (m *model) put(options flyquery.AskOptions, followed *catalog.Answer) tea.Cmd {
	options.MaxRows, options.Guess, options.Once = m.settings.TerminalRows, m.options.Guess, m.options.Once
	cmd := m.onData("thinking", func(ctx context.Context, s session) (change, error) {
		options.Events = s.events
		answer, err := s.space.Ask(ctx, options)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return func(m *model) tea.Cmd {
			if m.question, m.followed = options.Question, followed; answer.Status.Answered() {
				m.thread = answer
			}
			if len(answer.Choices) > 0 {
				m.doubted = answer
			} else if options.Pick == 0 {
				m.doubted = nil
			}
			joins := pendingJoins(answer, s.catalog)
			m.show(answer, joins, err)
			m.offerAfter(answer, joins)
			return nil
		}, nil
	})
	m.job.answer.Question = options.Question
	return cmd
}

func (m *model) sql(query string) tea.Cmd {
	options := flyquery.SQLOptions{SQL: query, MaxRows: m.settings.TerminalRows}
	return m.onData("running", func(ctx context.Context, s session) (change, error) {
		options.Events = s.events
		answer, err := s.space.SQL(ctx, options)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return func(m *model) tea.Cmd {
			m.show(answer, nil, err)
			return nil
		}, nil
	})
}
