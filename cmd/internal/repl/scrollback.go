package repl

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"flyquery/cmd/internal/present"
)

// scrollback holds text on its way to the terminal. Commands run in any
// order, so only one print is under way at a time.
type scrollback struct {
	waiting  []string
	printing bool
}

func (s *scrollback) empty() bool { return !s.printing && len(s.waiting) == 0 }

// print adds a paragraph to the scrollback.
func (m *model) print(text string) {
	if text != "" {
		m.scrollback.waiting = append(m.scrollback.waiting, text+"\n")
	}
}

func (m *model) say(text string) { m.print(present.Aside(text, m.textWidth())) }

func (m *model) warn(text string) { m.print(present.Warning(text, m.textWidth())) }

func (m *model) fail(err error) tea.Cmd {
	m.print(m.withSlashes(present.Error(err, m.textWidth())))
	return nil
}

// done is the final change of a job that has only its success to report.
func done(text string) change {
	return func(m *model) tea.Cmd {
		m.print(present.Done(text, m.textWidth()))
		return nil
	}
}

// flush prints what is waiting, unless the pager has the screen, where it would be lost.
func (m *model) flush() tea.Cmd {
	s := &m.scrollback
	if s.printing || len(s.waiting) == 0 || m.pagerShown {
		return nil
	}
	text := m.coloured(strings.Join(s.waiting, "\n"))
	s.waiting, s.printing = nil, true
	printed := change(func(m *model) tea.Cmd { m.scrollback.printing = false; return nil })
	return tea.Sequence(tea.Println(text), func() tea.Msg { return printed })
}
