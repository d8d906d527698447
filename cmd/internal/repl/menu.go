package repl

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"flyquery/cmd/internal/style"
)

// choice is something to pick from under the prompt.
type choice struct {
	label, note string
	// text is what the choice puts at the prompt, if it stands for any.
	text string
	pick func(*model) tea.Cmd
}

// menu is a list of choices, of which at most one is selected.
type menu struct {
	choices  []choice
	selected int // counts from 1; 0 is none
	// byOneKey lets a choice's number take it without Enter.
	byOneKey bool
	// printed says that the scrollback lists the choices, so that they are drawn only while one is selected.
	printed bool
}

func (m *menu) open() bool { return len(m.choices) > 0 }

func (m *menu) current() (choice, bool) {
	if m.selected == 0 {
		return choice{}, false
	}
	return m.choices[m.selected-1], true
}

// cycle selects the next or the previous choice, going round the ends.
func (m *menu) cycle(step int) {
	n := len(m.choices)
	if m.selected == 0 && step < 0 {
		m.selected = 1
	}
	if n > 0 {
		m.selected = (m.selected-1+step+n)%n + 1
	}
}

// lines draws the choices around the selected one, in at most height lines.
func (m *menu) lines(numbered bool, width, height int) []string {
	shown := min(len(m.choices), max(height, 1))
	first := max(m.selected-shown, 0)
	labelWidth := 0
	for _, c := range m.choices {
		labelWidth = min(max(labelWidth, style.Width(style.Escape(c.label))), width/2)
	}
	lines := make([]string, shown)
	for i, c := range m.choices[first : first+shown] {
		margin, label := "  ", style.Escape(c.label)
		if c.note != "" {
			label = style.Left(label, labelWidth)
		}
		if first+i+1 == m.selected {
			margin, label = style.Accent.Render("▸ "), style.Accent.Render(label)
		}
		if numbered {
			margin += style.Muted.Render(fmt.Sprintf("%d ", first+i+1))
		}
		if c.note != "" {
			label += "  " + style.Muted.Render(style.Escape(c.note))
		}
		lines[i] = style.Cut(margin+label, width)
	}
	return lines
}

func (m *model) offer(choices ...choice) { m.offers = menu{choices: choices} }

// entryChoice does what typing an entry would.
func entryChoice(label, entry string) choice {
	return choice{label: label, text: entry, pick: func(m *model) tea.Cmd { return m.submit(entry) }}
}

// fillChoice puts text at the prompt, for the user to finish.
func fillChoice(label, text string) choice {
	return choice{label: label, text: text, pick: func(m *model) tea.Cmd {
		m.editor.set(text, "")
		return nil
	}}
}

// questionChoices offers whole questions, each of which starts a conversation.
func questionChoices(questions []string) []choice {
	choices := make([]choice, len(questions))
	for i, question := range questions {
		choices[i] = choice{label: question, text: question, pick: func(m *model) tea.Cmd {
			m.thread = nil
			return m.submit(question)
		}}
	}
	return choices
}
