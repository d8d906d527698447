package repl

import (
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"
)

// press gives a key to whatever has the keyboard: the pager, the search, the completions, or the prompt.
func (m *model) press(key tea.KeyPressMsg) tea.Cmd {
	m.notice = ""
	switch {
	case m.pager != nil:
		if !m.pager.Press(key) {
			m.pager = nil
		}
		return nil
	case m.search != nil:
		return m.pressInSearch(key)
	case m.completions.open() && m.pressInCompletions(key):
		return nil
	}
	return m.pressAtPrompt(key)
}

func (m *model) paste(text tea.PasteMsg) tea.Cmd {
	if m.pager != nil {
		return nil
	}
	m.completions = completions{}
	if m.search != nil {
		defer m.searchHistory()
	}
	return m.editor.update(text)
}

func (m *model) pressAtPrompt(key tea.KeyPressMsg) tea.Cmd {
	empty := m.editor.Value() == ""
	switch name := key.String(); {
	case name == "enter":
		return m.enter()
	case name == "tab":
		return m.tab()
	case name == "ctrl+c":
		m.interrupt()
	case name == "esc":
		m.offers = menu{}
		m.cancelJob()
	case name == "ctrl+d" && empty:
		return m.quit("")
	case name == "ctrl+z":
		return tea.Suspend
	case name == "ctrl+l":
		return tea.Sequence(tea.ClearScreen, tea.Println(spacer))
	case name == "ctrl+o":
		return m.showStages("")
	case name == "ctrl+t":
		return m.showRows("")
	case name == "ctrl+y":
		return m.approveUsed()
	case name == "ctrl+r":
		m.search = &menu{}
		m.searchHistory()
	case (name == "up" || name == "ctrl+p") && m.editor.onFirstRow():
		m.step(-1)
	case (name == "down" || name == "ctrl+n") && m.editor.onLastRow():
		m.step(1)
	default:
		return tea.Batch(m.editor.update(key), m.pickSoon())
	}
	return nil
}

// step moves along one list: the history above the empty prompt, and the offers below it.
func (m *model) step(by int) {
	if m.editor.Value() == "" && m.offers.open() && m.offers.selected+by >= 0 {
		m.offers.selected = min(m.offers.selected+by, len(m.offers.choices))
		return
	}
	m.editor.set(m.history.recall(by, m.editor.Value()), "")
}

func (m *model) interrupt() {
	switch {
	case m.job != nil:
		m.cancelJob()
	case m.editor.Value() != "" || m.offers.open():
		m.editor.set("", "")
		m.offers, m.history.at = menu{}, len(m.history.entries)
	default:
		m.notice = "ctrl+d leaves"
	}
}

func (m *model) enter() tea.Cmd {
	text := strings.TrimSpace(m.editor.Value())
	m.editor.set("", "")
	if n, err := strconv.Atoi(text); err == nil && n >= 1 && n <= len(m.offers.choices) {
		m.offers.selected, text = n, ""
	}
	if text != "" {
		return m.submit(text)
	}
	picked, ok := m.offers.current()
	if !ok {
		return nil
	}
	m.offers = menu{}
	return picked.pick(m)
}

// tab takes a selected offer to the prompt for editing, and otherwise completes.
func (m *model) tab() tea.Cmd {
	if picked, ok := m.offers.current(); ok && m.editor.Value() == "" && picked.text != "" {
		m.editor.set(picked.text, "")
		return nil
	}
	return m.complete()
}

// pressInCompletions reports whether it used the key. Any other key closes the list.
func (m *model) pressInCompletions(key tea.KeyPressMsg) bool {
	switch key.String() {
	case "tab", "down":
		m.completions.cycle(1)
	case "shift+tab", "up":
		m.completions.cycle(-1)
	default:
		used := key.String() == "esc" || key.String() == "enter" && m.completions.selected > 0
		m.completions = completions{}
		return used
	}
	picked, _ := m.completions.current()
	m.editor.set(picked.text, m.completions.after)
	return true
}

// pressInSearch narrows the history by what is typed, and takes the selected entry to the prompt.
func (m *model) pressInSearch(key tea.KeyPressMsg) tea.Cmd {
	switch key.String() {
	case "ctrl+r", "down":
		m.search.cycle(1)
	case "up":
		m.search.cycle(-1)
	case "enter", "tab":
		if picked, ok := m.search.current(); ok {
			m.editor.set(picked.text, "")
		}
		m.search = nil
	case "esc", "ctrl+c", "ctrl+g", "ctrl+d":
		m.search = nil
	default:
		defer m.searchHistory()
		return m.editor.update(key)
	}
	return nil
}

func (m *model) searchHistory() {
	*m.search = menu{}
	for _, entry := range m.history.matches(m.editor.Value()) {
		m.search.choices = append(m.search.choices, choice{label: strings.Join(strings.Fields(entry), " "), text: entry})
	}
	m.search.cycle(1)
}
