package table

import (
	"slices"
	"strings"

	"flyquery/cmd/internal/style"
)

// Fit is the room that a table has. Zero means no limit.
type Fit struct{ Width, Rows int }

// Shown is a drawn table, and what did not fit.
type Shown struct {
	Text          string
	HiddenRows    int
	HiddenColumns []string
	CutCells      bool
}

// Whole reports whether all of the result is shown.
func (s Shown) Whole() bool { return s.HiddenRows == 0 && len(s.HiddenColumns) == 0 && !s.CutCells }

// Text draws the table. Long text wraps in a short table and is cut in a long
// one, and a lone row that is too wide is turned on its side.
func (t *Table) Text(fit Fit) Shown {
	const short = 15 // rows
	w := Window{Widths: t.widths()}
	if fit.Width > 0 {
		w = t.Window(0, fit.Width)
	}
	narrowed := !slices.Equal(w.Widths, t.widths())
	if narrowed && t.rows == 1 {
		return t.sideways(fit.Width)
	}
	var shown Shown
	for _, c := range t.columns[len(w.Widths):] {
		shown.HiddenColumns = append(shown.HiddenColumns, c.name)
	}
	if fit.Rows > 0 {
		shown.HiddenRows = max(t.rows-fit.Rows, 0)
	}
	height := 1
	if t.rows <= short && len(shown.HiddenColumns) == 0 {
		height = tallestCell
	}
	lines := t.Header(w)
	if narrowed {
		lines = append(t.wrappedHeader(w), lines[1])
	}
	for row := range t.rows - shown.HiddenRows {
		if !narrowed {
			lines = append(lines, t.Row(w, row))
			continue
		}
		wrapped, cut := t.wrappedRow(w, row, height)
		lines, shown.CutCells = append(lines, wrapped...), shown.CutCells || cut
	}
	shown.Text = strings.Join(lines, "\n")
	return shown
}

const tallestCell = 8 // lines

// wrappedHeader runs a long label on to further lines. A name with no spaces is cut.
func (t *Table) wrappedHeader(w Window) []string {
	const tallest = 4
	header := Table{columns: slices.Clone(t.columns)}
	for i, c := range header.columns[:len(w.Widths)] {
		if header.columns[i].cells = []string{c.name}; !strings.Contains(c.name, " ") {
			header.columns[i].cells[0] = style.Cut(c.name, w.Widths[i])
		}
	}
	lines, _ := header.wrappedRow(w, 0, tallest)
	for i, line := range lines {
		lines[i] = style.Strong.Render(line)
	}
	return lines
}

func (t *Table) wrappedRow(w Window, row, height int) (lines []string, cut bool) {
	part := Table{columns: slices.Clone(t.columns[:len(w.Widths)])}
	for i, width := range w.Widths {
		cell, cellCut := wrap(t.columns[i].cells[row], width, height)
		part.rows, cut = max(part.rows, len(cell)), cut || cellCut
		part.columns[i].cells = slices.Concat(cell, make([]string, height))
	}
	for line := range part.rows {
		lines = append(lines, part.Row(w, line))
	}
	return lines, cut
}

// wrap breaks a cell into at most height lines.
func wrap(cell string, width, height int) (lines []string, cut bool) {
	switch {
	case style.Width(cell) <= width:
		return []string{cell}, false
	case height == 1:
		return []string{style.Cut(cell, width)}, true
	}
	lines = strings.Split(style.Hang("", style.Cut(cell, width*(height+1)), width), "\n")
	if len(lines) <= height {
		return lines, false
	}
	lines[height-1] = style.Cut(lines[height-1]+"…", width)
	return lines[:height], true
}

func (t *Table) sideways(width int) Shown {
	nameWidth := 0
	for _, c := range t.columns {
		nameWidth = min(max(nameWidth, style.Width(c.name)), width/2)
	}
	var shown Shown
	var lines []string
	for _, c := range t.columns {
		cell, cut := wrap(c.cells[0], width-nameWidth-gutter, tallestCell)
		name := style.Strong.Render(c.name)
		for _, line := range cell {
			lines, name = append(lines, style.Left(name, nameWidth)+style.Spaces(gutter)+line), ""
		}
		shown.CutCells = shown.CutCells || cut
	}
	shown.Text = strings.Join(lines, "\n")
	return shown
}
