// Package spreadsheet reads the cells of workbooks, and of the web pages that pass for them, as text that loses nothing.
//
// It has its own reader of .xlsx because a cell's meaning depends on its number format, which excelize
// gives only after building a tree of the whole sheet, at many times the cost. No maintained
// library reads .xls or .ods.
package spreadsheet

import (
	"errors"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// Sheet is a worksheet, or a table of a web page.
type Sheet struct {
	Name   string
	Hidden bool
	Grid
}

// Grid holds the filled cells of a sheet.
type Grid struct {
	Rows  [][]Cell // from the sheet's first, each in the order of its columns
	Width int

	Errors   []string // the addresses of cells such as #DIV/0!, which are left empty
	Unsaved  []string // and of formulas that have no saved result
	Repeated int      // cells that were given the value of a merged cell above them
}

// Cell is a value as text.
type Cell struct {
	Column int // from 0
	Text   string
	Kind   Kind
}

// Kind is what a workbook says that a cell holds. Dates are Text, in the ISO form.
type Kind uint8

// The kinds.
const (
	Text Kind = iota
	Number
	Duration
	Written // a number as a web page shows it
)

// Spend is told the bytes of each cell before it is kept. Its error ends the reading,
// as when a small file says that one cell is repeated a billion times.
type Spend func(bytes int64) error

const (
	cellSize = 32 // besides its text
	// Beyond these no spreadsheet goes, though a web page has no limit on its rows.
	mostColumns, mostRows = excelize.MaxColumns, 16 * excelize.TotalRows
)

var errOutside = errors.New("a cell lies outside the sheet")

// put fills a cell, unless it is filled already or the text is blank. Rows count from 1.
func (g *Grid) put(row int, c Cell, spend Spend) error {
	if strings.TrimSpace(c.Text) == "" {
		return nil
	}
	if row < 1 || row > mostRows || c.Column < 0 || c.Column >= mostColumns {
		return errOutside
	}
	added := max(0, row-len(g.Rows))
	if err := spend(int64(cellSize + len(c.Text) + added*24)); err != nil {
		return err
	}
	g.Rows = append(g.Rows, make([][]Cell, added)...)
	if i, filled := g.find(row, c.Column); !filled {
		g.Rows[row-1], g.Width = slices.Insert(g.Rows[row-1], i, c), max(g.Width, c.Column+1)
	}
	return nil
}

func (g *Grid) find(row, column int) (int, bool) {
	return slices.BinarySearchFunc(g.Rows[row-1], column, func(c Cell, column int) int { return c.Column - column })
}

// merge is a cell that covers the rows from top to bottom.
type merge struct{ column, top, bottom int }

// repeatDown gives a label that is merged over several rows to each of them. A number is not repeated, since sums would count it again.
func (g *Grid) repeatDown(merges []merge, spend Spend) error {
	for _, m := range merges {
		if m.top < 1 || m.top > len(g.Rows) {
			continue
		}
		i, filled := g.find(m.top, m.column)
		if !filled || g.Rows[m.top-1][i].Kind != Text {
			continue
		}
		for row := m.top + 1; row <= min(m.bottom, len(g.Rows)); row++ {
			err := spend(1) // so that endless merges over the same rows come to an end
			if _, filled := g.find(row, m.column); err == nil && !filled && len(g.Rows[row-1]) > 0 {
				err = g.put(row, g.Rows[m.top-1][i], spend)
				g.Repeated++
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// address names a cell as a spreadsheet does. Its row counts from 1, and its column from 0.
func address(row, column int) string {
	name, _ := excelize.CoordinatesToCellName(column+1, row)
	return name
}
