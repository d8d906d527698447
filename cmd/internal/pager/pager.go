// Package pager scrolls through a result or a text that is larger than the screen.
package pager

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"flyquery/cmd/internal/style"
)

// content is what a pager scrolls through. It draws only what is in view.
type content interface {
	resize(width int)
	length() int
	header() []string
	line(i int) string
	// plain is the whole of a line, in view or not, for searching.
	plain(i int) string
	// position says where the view is, given its first and last line.
	position(first, last int) string
}

// Pager fills the screen. Its owner passes it the keys and the size.
type Pager struct {
	title, keys   string
	content       content
	width, height int
	top, cursor   int
	record        *Pager // one row in full, opened over the table

	typing bool // a search
	search string
	notice string
}

// Resize sets the size of the screen.
func (p *Pager) Resize(width, height int) {
	p.width, p.height = width, height
	p.content.resize(width - marginWidth)
	p.move(0)
	if p.record != nil {
		p.record.Resize(width, height)
	}
}

const marginWidth = 2

// page is the number of lines that scroll: all but the title, the header and the status line.
func (p *Pager) page() int { return max(p.height-2-len(p.content.header()), 1) }

// Press handles a key, and reports whether the pager stays open.
func (p *Pager) Press(key tea.KeyPressMsg) bool {
	p.notice = ""
	switch {
	case p.record != nil:
		if !p.record.Press(key) {
			p.record = nil
		}
	case p.typing:
		p.edit(key)
	case slices.Contains([]string{"q", "esc", "ctrl+c", "ctrl+d", "ctrl+o", "ctrl+t"}, key.String()):
		return false
	default:
		return p.command(key.String())
	}
	return true
}

func (p *Pager) command(key string) bool {
	rows, isTable := p.content.(*rows)
	switch key {
	case "down", "j":
		p.step(1)
	case "up", "k":
		p.step(-1)
	case "pgdown", "space", "f", "ctrl+f":
		p.scroll(p.page())
	case "pgup", "b", "ctrl+b":
		p.scroll(-p.page())
	case "home", "g":
		p.scroll(-p.content.length())
	case "end", "G":
		p.scroll(p.content.length())
	case "/":
		p.typing, p.search = true, ""
	case "n":
		p.find(1, 1)
	case "N":
		p.find(-1, -1)
	case "right", "l", "left", "h":
		if isTable {
			rows.shift(key == "right" || key == "l")
		}
	case "enter":
		if isTable && rows.length() > 0 {
			p.record = rows.record(p.cursor)
			p.record.Resize(p.width, p.height)
		}
		return isTable
	}
	return true
}

// step moves the cursor through a table, and scrolls a text, which shows no cursor.
func (p *Pager) step(lines int) {
	if _, isTable := p.content.(*rows); isTable {
		p.move(lines)
	} else {
		p.scroll(lines)
	}
}

func (p *Pager) scroll(lines int) {
	p.top += lines
	p.move(lines)
}

// move shifts the cursor, and the view as far as it must to follow.
func (p *Pager) move(lines int) {
	n := p.content.length()
	p.cursor = max(min(p.cursor+lines, n-1), 0)
	p.top = max(min(p.top, p.cursor, n-p.page()), p.cursor-p.page()+1, 0)
	if _, isTable := p.content.(*rows); !isTable && lines != 0 && p.search == "" {
		p.cursor = p.top
	}
}

func (p *Pager) edit(key tea.KeyPressMsg) {
	switch key.String() {
	case "enter":
		p.typing = false
		p.find(0, 1)
	case "esc", "ctrl+c":
		p.typing, p.search = false, ""
	case "backspace":
		runes := []rune(p.search)
		p.search = string(runes[:max(len(runes)-1, 0)])
	default:
		p.search += key.Text
	}
}

// find moves to the nearest line that holds the search, going round the end.
func (p *Pager) find(skip, direction int) {
	n := p.content.length()
	for i := range n {
		at := ((p.cursor+skip+i*direction)%n + n) % n
		if strings.Contains(strings.ToLower(p.content.plain(at)), strings.ToLower(p.search)) {
			p.move(at - p.cursor)
			return
		}
	}
	p.notice = fmt.Sprintf("%q is not here", p.search)
}

// View draws the whole screen.
func (p *Pager) View() string {
	if p.record != nil {
		return p.record.View()
	}
	_, isTable := p.content.(*rows)
	lines := []string{style.Strong.Render(style.Cut(p.title, p.width))}
	for _, line := range p.content.header() {
		lines = append(lines, style.Spaces(marginWidth)+line)
	}
	end := min(p.top+p.page(), p.content.length())
	for i := p.top; i < end; i++ {
		margin := style.Spaces(marginWidth)
		if i == p.cursor && (isTable || p.search != "") {
			margin = style.Accent.Render("› ")
		}
		lines = append(lines, margin+p.content.line(i))
	}
	lines = append(lines, make([]string, max(p.height-1-len(lines), 0))...)
	return strings.Join(append(lines, style.Cut(p.status(end), p.width)), "\n")
}

func (p *Pager) status(end int) string {
	switch {
	case p.typing:
		return "/" + style.Escape(p.search) + "▏"
	case p.notice != "":
		return style.Caution.Render(p.notice)
	}
	return style.Accent.Render(p.content.position(min(p.top+1, end), end)) + style.Muted.Render(" · "+p.keys)
}
