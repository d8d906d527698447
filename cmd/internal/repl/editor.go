package repl

import (
	"strings"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"

	"flyquery/cmd/internal/style"
)

const promptMark = "› "

// editor is the text at the prompt.
type editor struct{ textarea.Model }

func newEditor() editor {
	const mostLines = 10_000
	area := textarea.New()
	area.ShowLineNumbers, area.DynamicHeight, area.MaxContentHeight = false, true, mostLines
	area.KeyMap.InsertNewline.SetKeys("alt+enter", "shift+enter", "ctrl+j")
	area.SetStyles(textarea.Styles{
		Focused: textarea.StyleState{Prompt: style.Accent.Bold(true), Placeholder: style.Muted, Selection: style.Plain.Reverse(true)},
		Cursor:  textarea.CursorStyle{Blink: true},
	})
	area.SetPromptFunc(style.Width(promptMark), func(line textarea.PromptInfo) string {
		if line.LineNumber == 0 {
			return promptMark
		}
		return ""
	})
	area.SetVirtualCursor(false)
	area.Focus()
	return editor{area}
}

func (e *editor) resize(width, height int) {
	e.MaxHeight = max(height/2, 1)
	e.SetWidth(width - 1)
}

func (e *editor) update(msg tea.Msg) (cmd tea.Cmd) {
	if paste, ok := msg.(tea.PasteMsg); ok {
		// The text area would make two line breaks of CR LF.
		msg = tea.PasteMsg{Content: strings.TrimRight(strings.ReplaceAll(paste.Content, "\r\n", "\n"), "\r\n")}
	}
	e.Model, cmd = e.Update(msg)
	return cmd
}

// set replaces the text, and puts the cursor between its two parts.
func (e *editor) set(before, after string) {
	e.SetValue(after)
	e.MoveToBegin()
	e.InsertString(before)
	e.update(nil) // scrolls to the cursor
}

// split returns the text on each side of the cursor.
func (e *editor) split() (before, after string) {
	lines := strings.Split(e.Value(), "\n")
	line := []rune(lines[e.Line()])
	before = strings.Join(append(lines[:e.Line():e.Line()], string(line[:e.Column()])), "\n")
	return before, e.Value()[len(before):]
}

func (e *editor) onFirstRow() bool { return e.Line() == 0 && e.LineInfo().RowOffset == 0 }

func (e *editor) onLastRow() bool {
	info := e.LineInfo()
	return e.Line() == e.LineCount()-1 && info.RowOffset == info.Height-1
}
