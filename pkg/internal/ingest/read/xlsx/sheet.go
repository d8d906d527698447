package xlsx

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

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
	Column   int // from 0
	Text     string
	IsNumber bool
}

// storedCell is a cell as the file has it.
type storedCell struct {
	kind, value    string
	style          int
	formula, saved bool
}

// sheetReader follows a sheet's XML.
type sheetReader struct {
	*Book
	Grid
	row, column int // from 1
	cell        storedCell
	inValue     bool
	phonetic    bool
	formulas    int
	zeros       []string // the addresses of formulas whose saved result is 0
}

// Read reads one of the book's sheets.
func (b *Book) Read(ctx context.Context, s Sheet) (Grid, error) {
	member, err := b.archive.Open(s.path)
	if err != nil {
		return Grid{}, err
	}
	defer member.Close()
	r, decoder := sheetReader{Book: b}, xml.NewDecoder(member)
	for err == nil {
		var token xml.Token
		token, err = decoder.RawToken()
		switch t := token.(type) {
		case xml.StartElement:
			err = cmp.Or(r.enter(t), ctx.Err())
		case xml.CharData:
			if r.inValue && !r.phonetic {
				r.cell.value += string(t)
			}
		case xml.EndElement:
			r.leave(t.Name.Local)
		}
	}
	if !errors.Is(err, io.EOF) {
		return Grid{}, fmt.Errorf("sheet %q is damaged: %w", s.Name, err)
	}
	if len(r.zeros) == r.formulas && r.formulas > 1 { // some libraries save 0 for a result that they never worked out
		r.Unsaved = append(r.Unsaved, r.zeros...)
	}
	return r.Grid, nil
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (r *sheetReader) enter(e xml.StartElement) (err error) {
	switch e.Name.Local {
	case "row":
		stated, _ := strconv.Atoi(attribute(e, "r"))
		r.row, r.column = cmp.Or(stated, r.row+1), 0
	case "c":
		r.cell = storedCell{kind: attribute(e, "t")}
		r.cell.style, _ = strconv.Atoi(cmp.Or(attribute(e, "s"), "0"))
		if r.column++; attribute(e, "r") != "" {
			r.column, r.row, err = excelize.CellNameToCoordinates(attribute(e, "r"))
		}
		if err == nil && (r.row < 1 || r.row > excelize.TotalRows || r.column > excelize.MaxColumns) {
			err = errors.New("a cell lies outside the sheet")
		}
	case "v", "t":
		r.inValue, r.cell.saved = true, true
	case "rPh":
		r.phonetic = true
	case "f":
		r.cell.formula = true
	case "mergeCell":
		r.repeatDown(attribute(e, "ref"))
	}
	return err
}

func (r *sheetReader) leave(element string) {
	r.inValue, r.phonetic = false, r.phonetic && element != "rPh"
	if element != "c" || r.column == 0 || r.row < 1 || r.row > excelize.TotalRows {
		return
	}
	address := func() string {
		name, _ := excelize.CoordinatesToCellName(r.column, r.row)
		return name
	}
	switch c := r.cell; {
	case c.kind == "e":
		r.Errors = append(r.Errors, address())
		return
	case c.formula && c.value == "" && (c.kind != "str" || !c.saved):
		r.Unsaved = append(r.Unsaved, address())
	case c.formula && c.value == "0":
		r.formulas, r.zeros = r.formulas+1, append(r.zeros, address())
	case c.formula:
		r.formulas++
	}
	if text, isNumber := r.text(r.cell); strings.TrimSpace(text) != "" {
		r.put(r.row, Cell{Column: r.column - 1, Text: text, IsNumber: isNumber})
	}
}

func (b *Book) text(c storedCell) (text string, isNumber bool) {
	switch c.kind {
	case "s":
		if i, err := strconv.Atoi(c.value); err == nil && i >= 0 && i < len(b.shared) {
			return b.shared[i], false
		}
		return "", false
	case "b":
		return map[string]string{"0": "false", "1": "true"}[c.value], false
	case "", "n":
		var f format
		if c.style >= 0 && c.style < len(b.formats) {
			f = b.formats[c.style]
		}
		return f.show(c.value, b.from1904)
	default:
		return richText{Plain: c.value}.String(), false
	}
}

func (g *Grid) find(row, column int) (int, bool) {
	return slices.BinarySearchFunc(g.Rows[row-1], column, func(c Cell, column int) int { return c.Column - column })
}

// put fills a cell, and reports whether it was empty.
func (g *Grid) put(row int, c Cell) bool {
	for len(g.Rows) < row {
		g.Rows = append(g.Rows, nil)
	}
	i, filled := g.find(row, c.Column)
	if !filled {
		g.Rows[row-1], g.Width = slices.Insert(g.Rows[row-1], i, c), max(g.Width, c.Column+1)
	}
	return !filled
}

// repeatDown gives a label that is merged over several rows to each of them. A number is not repeated, since sums would count it again.
func (g *Grid) repeatDown(area string) {
	first, last, _ := strings.Cut(area, ":")
	column, top, err := excelize.CellNameToCoordinates(first)
	_, bottom, lastErr := excelize.CellNameToCoordinates(last)
	if err != nil || lastErr != nil || top > len(g.Rows) {
		return
	}
	i, filled := g.find(top, column-1)
	if !filled || g.Rows[top-1][i].IsNumber {
		return
	}
	for row := top + 1; row <= min(bottom, len(g.Rows)); row++ {
		if len(g.Rows[row-1]) > 0 && g.put(row, g.Rows[top-1][i]) {
			g.Repeated++
		}
	}
}
