// Package table lays a result out in columns for a terminal.
package table

import (
	"cmp"
	"strconv"
	"strings"

	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

// gutter is the space between two columns.
const gutter = 2

// Table holds a result's cells as they are shown: escaped, and rounded.
type Table struct {
	columns []column
	rows    int
}

type column struct {
	name    string
	cells   []string
	width   int // of the widest cell or the name
	numeric bool
	// least is the width below which the column would be useless. Numbers and dates are never cut.
	least int
}

// New prepares every cell of a result, so that drawing any of its rows is quick.
func New(result catalog.Result) *Table {
	t := &Table{rows: len(result.Rows)}
	for i := range result.Columns {
		t.columns = append(t.columns, newColumn(result, i))
	}
	return t
}

func newColumn(result catalog.Result, index int) column {
	const readable = 14
	field := result.Columns[index]
	c := column{name: style.Escape(cmp.Or(field.Label, field.Name)), numeric: field.Kind.Numeric(), cells: make([]string, len(result.Rows))}
	format := style.Cells(result, index)
	for i, row := range result.Rows {
		if row[index].IsNull() {
			c.cells[i] = null
		} else {
			c.cells[i] = format(row[index])
		}
	}
	cells := style.Widest(c.cells)
	c.width = max(cells, style.Width(c.name), 1)
	c.least = min(c.width, readable)
	if c.numeric || field.Kind.Temporal() {
		c.least = max(c.least, cells)
	}
	return c
}

var null = style.Muted.Render("NULL")

// MarkTotals sets off the last n rows, in which an empty cell is not a missing value.
func (t *Table) MarkTotals(n int) {
	for _, c := range t.columns {
		for row := t.rows - n; row < t.rows; row++ {
			if c.cells[row] == null {
				c.cells[row] = ""
			} else {
				c.cells[row] = style.Strong.Render(c.cells[row])
			}
		}
	}
}

// Cell returns one cell as it is shown, but uncut.
func (t *Table) Cell(row, column int) string { return t.columns[column].cells[row] }

// widths lists the width that each column needs to be shown whole.
func (t *Table) widths() []int {
	widths := make([]int, len(t.columns))
	for i, c := range t.columns {
		widths[i] = c.width
	}
	return widths
}

// Window is some neighbouring columns, each at a width.
type Window struct {
	First  int
	Widths []int
}

// Window chooses as many columns from the first on as can be read in a width,
// and narrows the widest text until they fit.
func (t *Table) Window(first, width int) Window {
	shown, used := 0, -gutter
	for _, c := range t.columns[first:] {
		if used += c.least + gutter; used > width && shown > 0 {
			break
		}
		shown++
	}
	columns, widths := t.columns[first:first+shown], make([]int, shown)
	for limit := width; limit > 0; limit-- {
		used = -gutter
		for i, c := range columns {
			widths[i] = min(max(min(c.width, limit), c.least), width)
			used += widths[i] + gutter
		}
		if used <= width {
			break
		}
	}
	return Window{first, widths}
}

// Header returns the names of the columns, and the rule under them.
func (t *Table) Header(w Window) []string {
	names := t.line(w, func(c column, _ int) string { return style.Strong.Render(c.name) })
	rule := t.line(w, func(_ column, width int) string { return strings.Repeat("─", width) })
	return []string{names, style.Muted.Render(rule)}
}

// Row returns one row as one line.
func (t *Table) Row(w Window, row int) string {
	return t.line(w, func(c column, _ int) string { return c.cells[row] })
}

func (t *Table) line(w Window, text func(c column, width int) string) string {
	cells := make([]string, len(w.Widths))
	for i, width := range w.Widths {
		c := t.columns[w.First+i]
		if c.numeric {
			cells[i] = style.Right(style.Cut(text(c, width), width), width)
		} else {
			cells[i] = style.Left(text(c, width), width)
		}
	}
	return strings.TrimRight(strings.Join(cells, style.Spaces(gutter)), " ")
}

// OfText makes a result of rows of text. A column of plain whole numbers is numeric, and so aligned.
func OfText(header []string, rows [][]string) catalog.Result {
	result := catalog.Result{Rows: make([]catalog.Row, len(rows))}
	for i, name := range header {
		kind := catalog.KindInteger
		for _, row := range rows {
			if n, err := strconv.Atoi(row[i]); err != nil || strconv.Itoa(n) != row[i] {
				kind = catalog.KindText
			}
		}
		result.Columns = append(result.Columns, catalog.Field{Name: name, Kind: kind})
		for r, row := range rows {
			result.Rows[r] = append(result.Rows[r], catalog.Value{Kind: kind, Text: row[i]})
		}
	}
	return result
}
