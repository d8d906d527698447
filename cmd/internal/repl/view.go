package repl

import (
	"fmt"
	"io"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"flyquery/cmd/internal/present"
	"flyquery/cmd/internal/style"
)

// View draws only what still changes: the running job, the prompt and what
// can be picked. All else has gone to the terminal's scrollback.
func (m *model) View() tea.View {
	switch {
	case m.leaving || m.width == 0:
		return tea.NewView("")
	case m.pagerShown:
		view := tea.NewView(m.coloured(m.pager.View()))
		view.AltScreen = true
		return view
	}
	lines := strings.Split(m.editor.View(), "\n")
	lines = append(lines, m.underPrompt(min(m.height-len(lines)-2, tallestMenu))...)
	lines = append(lines, style.Muted.Render(style.Cut("  "+m.hints(), m.textWidth())))
	above := m.jobLines(m.height - len(lines) - 1)

	view := tea.NewView(m.coloured(strings.Join(append(above, lines...), "\n")))
	view.Cursor = m.editor.Cursor()
	view.Cursor.Y += len(above)
	return view
}

const tallestMenu = 9

// textWidth leaves the last column free, where terminals differ in how they wrap.
func (m *model) textWidth() int { return max(m.width-1, 1) }

func (m *model) coloured(text string) string {
	var allowed strings.Builder
	_, _ = io.WriteString(&colorprofile.Writer{Forward: &allowed, Profile: m.options.Colours}, text) // a Builder never fails
	return allowed.String()
}

func (m *model) underPrompt(height int) []string {
	text := m.editor.Value()
	switch {
	case m.search != nil:
		return m.search.lines(false, m.textWidth(), height)
	case m.completions.open():
		return m.completions.lines(false, m.textWidth(), height)
	case isCommandName(text):
		return (&menu{choices: m.commands.choices(text)}).lines(false, m.textWidth(), height)
	case strings.Trim(text, "0123456789") == "" && (!m.offers.printed || m.offers.selected > 0):
		return m.offers.lines(true, m.textWidth(), height)
	}
	return nil
}

// hints says which keys matter now.
func (m *model) hints() string {
	switch {
	case m.notice != "":
		return m.notice
	case m.search != nil:
		return fmt.Sprintf("history search, %d found · ↑↓ choose · enter takes · esc closes", len(m.search.choices))
	case m.completions.open():
		return fmt.Sprintf("%d found · tab chooses · esc closes", len(m.completions.choices))
	case isCommandName(m.editor.Value()):
		return "tab completes · /help lists all"
	case len(m.queue) > 0:
		return "next: " + style.Escape(strings.Join(m.queue, "; "))
	case m.job != nil:
		return "ctrl+c cancels"
	case m.offers.byOneKey && m.editor.Value() == "":
		return "press a number · or just type · /help"
	case m.offers.open() && m.editor.Value() == "":
		return "↓ or a number picks · or just type · /help"
	case m.editor.LineCount() > 1:
		return "enter sends · ctrl+j adds a line"
	case m.last != nil:
		return m.modelName() + " · ctrl+o stages · ctrl+t rows · /new starts afresh · /help"
	}
	return m.modelName() + " · tab completes · /help · ctrl+d leaves"
}

func (m *model) modelName() string {
	if !m.usesModel() {
		return "planner"
	}
	return style.Escape(m.settings.Model)
}

// jobLines shows the end of what a job has reported, in at most height lines.
// A job that ends before its first tick shows nothing, so nothing flickers.
func (m *model) jobLines(height int) []string {
	j := m.job
	if j == nil || j.ticks == 0 {
		return nil
	}
	status := style.Spinner(j.ticks) + " " + style.Escape(j.status)
	if j.fraction > 0 {
		status = style.Cut(status, m.width/2) + " " + present.ProgressBar(j.fraction)
	}
	if elapsed := time.Since(j.started); elapsed >= time.Second {
		status += style.Muted.Render(" " + style.Duration(elapsed))
	}
	lines := append(strings.Split(present.Lines(j.shown, style.Cut(status, m.textWidth())), "\n"), "")
	return lines[len(lines)-min(max(height, 0), len(lines)):]
}
