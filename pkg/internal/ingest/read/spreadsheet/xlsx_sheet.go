package spreadsheet

import (
	"cmp"
	"context"
	"encoding/xml"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// storedCell is a cell as the file has it.
type storedCell struct {
	kind, value    string
	style          int
	formula, saved bool
}

// sheetReader follows a sheet's XML.
type sheetReader struct {
	*xlsxBook
	Grid
	row, column int // from 1
	cell        storedCell
	inValue     bool
	phonetic    bool
	merges      []merge
	formulas    int
	zeros       []string // the addresses of formulas whose saved result is 0
}

func (b *xlsxBook) readSheet(ctx context.Context, name string) (Grid, error) {
	part, err := open(b.archive, name)
	if err != nil {
		return Grid{}, err
	}
	defer part.Close()
	r := &sheetReader{xlsxBook: b}
	err = cmp.Or(walk(ctx, part, r), r.repeatDown(r.merges, b.spend))
	if len(r.zeros) == r.formulas && r.formulas > 1 { // some libraries save 0 for a result that they never worked out
		r.Unsaved = append(r.Unsaved, r.zeros...)
	}
	return r.Grid, err
}

func (r *sheetReader) characters(text []byte) {
	if r.inValue && !r.phonetic {
		r.cell.value += string(text)
	}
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
	case "v", "t":
		r.inValue, r.cell.saved = true, true
	case "rPh":
		r.phonetic = true
	case "f":
		r.cell.formula = true
	case "mergeCell":
		first, last, _ := strings.Cut(attribute(e, "ref"), ":")
		column, top, _ := excelize.CellNameToCoordinates(first)
		_, bottom, _ := excelize.CellNameToCoordinates(last)
		r.merges = append(r.merges, merge{column - 1, top, bottom})
	}
	return err
}

func (r *sheetReader) leave(element string) error {
	r.inValue, r.phonetic = false, r.phonetic && element != "rPh"
	if element != "c" {
		return nil
	}
	switch c := r.cell; {
	case c.kind == "e":
		r.Errors = append(r.Errors, address(r.row, r.column-1))
		return nil
	case c.formula && c.value == "" && (c.kind != "str" || !c.saved):
		r.Unsaved = append(r.Unsaved, address(r.row, r.column-1))
	case c.formula && c.value == "0":
		r.formulas, r.zeros = r.formulas+1, append(r.zeros, address(r.row, r.column-1))
	case c.formula:
		r.formulas++
	}
	c := r.value(r.cell)
	c.Column = r.column - 1
	return r.put(r.row, c, r.spend)
}

var booleans = map[string]string{"0": "false", "1": "true"}

func (b *xlsxBook) value(c storedCell) Cell {
	switch c.kind {
	case "s":
		if i, err := strconv.Atoi(c.value); err == nil && i >= 0 && i < len(b.shared) {
			return Cell{Text: b.shared[i]}
		}
		return Cell{}
	case "b":
		return Cell{Text: booleans[c.value]}
	case "", "n":
		var f format
		if c.style >= 0 && c.style < len(b.formats) {
			f = b.formats[c.style]
		}
		return f.show(c.value, b.from1904)
	default:
		return Cell{Text: richText{Plain: c.value}.String()}
	}
}
