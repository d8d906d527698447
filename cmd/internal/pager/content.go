package pager

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"flyquery/cmd/internal/style"
	"flyquery/cmd/internal/table"
	"flyquery/pkg/catalog"
)

// Rows pages through a result, under a header that stays in place.
func Rows(title string, result catalog.Result) *Pager {
	return &Pager{title: style.Escape(title), keys: "q closes · / finds · enter opens a row", content: &rows{result: result, table: table.New(result)}}
}

// Text pages through what draw gives for the width of the screen.
func Text(title string, draw func(width int) string) *Pager {
	return &Pager{title: style.Escape(title), keys: "q closes · ↑↓ scroll · / finds", content: &text{draw: draw}}
}

type rows struct {
	result catalog.Result
	table  *table.Table
	window table.Window
	width  int
}

func (r *rows) resize(width int) {
	r.width = max(width, 1)
	r.window = r.table.Window(r.window.First, r.width)
}

func (r *rows) shift(right bool) {
	if right && r.lastColumn() < len(r.result.Columns) {
		r.window.First++
	} else if !right && r.window.First > 0 {
		r.window.First--
	}
	r.resize(r.width)
}

func (r *rows) lastColumn() int   { return r.window.First + len(r.window.Widths) }
func (r *rows) length() int       { return len(r.result.Rows) }
func (r *rows) header() []string  { return r.table.Header(r.window) }
func (r *rows) line(i int) string { return r.table.Row(r.window, i) }

func (r *rows) plain(i int) string {
	var forms []string // as shown, and as stored
	for column, v := range r.result.Rows[i] {
		forms = append(forms, ansi.Strip(r.table.Cell(i, column)), v.Text)
	}
	return strings.Join(forms, "\n")
}

func (r *rows) position(first, last int) string {
	where := fmt.Sprintf("%s–%s of %s", style.Integer(first), style.Integer(last), style.Integer(r.length()))
	if r.result.Truncated {
		where += "+"
	}
	if len(r.window.Widths) < len(r.result.Columns) {
		where += fmt.Sprintf(" · ←→ columns %d–%d of %d", r.window.First+1, r.lastColumn(), len(r.result.Columns))
	}
	return where
}

// record shows one row with nothing cut or rounded.
func (r *rows) record(row int) *Pager {
	return Text("Row "+style.Integer(row+1), func(width int) string {
		names := make([]string, len(r.result.Columns))
		for i, field := range r.result.Columns {
			names[i] = style.Escape(field.Name)
		}
		nameWidth := min(style.Widest(names), width/2)
		lines := make([]string, len(names))
		for i, v := range r.result.Rows[row] {
			value := style.EscapeLines(v.String())
			if v.IsNull() {
				value = style.Muted.Render("NULL")
			}
			lines[i] = style.Hang(style.Accent.Render(style.Left(names[i], nameWidth))+"  ", value, width)
		}
		return strings.Join(lines, "\n")
	})
}

type text struct {
	draw  func(width int) string
	lines []string
}

func (t *text) resize(width int)   { t.lines = strings.Split(t.draw(width), "\n") }
func (t *text) length() int        { return len(t.lines) }
func (t *text) header() []string   { return []string{""} }
func (t *text) line(i int) string  { return t.lines[i] }
func (t *text) plain(i int) string { return ansi.Strip(t.lines[i]) }

func (t *text) position(first, last int) string {
	return fmt.Sprintf("lines %d–%d of %d", first, last, len(t.lines))
}
