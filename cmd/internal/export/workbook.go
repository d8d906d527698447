package export

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"flyquery/cmd/internal/render"
	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

const (
	sheetName = "Sheet1"
	elsewhere = "; write a .csv or .parquet file instead"
	// A spreadsheet keeps 15 digits of a number, and silently zeroes the rest.
	numberDigits = 15
)

// sheet writes the one sheet of a workbook.
type sheet struct {
	*excelize.StreamWriter
	columns                 []catalog.Field
	header, date, timestamp int // styles
	rows                    int
}

// writeWorkbook writes an XLSX file. Rows wait on disk, not in memory, until it is zipped.
func writeWorkbook(w io.Writer, columns []catalog.Field, rows render.Source) error {
	book := excelize.NewFile()
	defer book.Close()
	s, err := newSheet(book, columns)
	if err != nil {
		return err
	}
	if err := rows(s.add); err != nil {
		return err
	}
	if err := s.Flush(); err != nil {
		return err
	}
	// Left alone, the library builds the whole archive in memory first.
	book.SetZipWriter(func(io.Writer) excelize.ZipWriter { return zip.NewWriter(w) })
	return book.Write(io.Discard)
}

func newSheet(book *excelize.File, columns []catalog.Field) (*sheet, error) {
	const columnWidth = 20
	if len(columns) > excelize.MaxColumns {
		return nil, errors.New("a workbook holds at most " + style.Count(excelize.MaxColumns, "column") + elsewhere)
	}
	stream, err := book.NewStreamWriter(sheetName)
	if err != nil {
		return nil, err
	}
	s := &sheet{StreamWriter: stream, columns: columns, rows: 1}
	for id, look := range map[*int]*excelize.Style{
		&s.header:    {Font: &excelize.Font{Bold: true}},
		&s.date:      {CustomNumFmt: new("yyyy-mm-dd")},
		&s.timestamp: {CustomNumFmt: new("yyyy-mm-dd hh:mm:ss")},
	} {
		if *id, err = book.NewStyle(look); err != nil {
			return nil, err
		}
	}
	names := make([]any, len(columns))
	for i, field := range columns {
		names[i] = excelize.Cell{StyleID: s.header, Value: field.Name}
	}
	return s, errors.Join(
		s.SetColWidth(1, len(columns), columnWidth),
		s.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}),
		s.SetRow("A1", names),
	)
}

func (s *sheet) add(row catalog.Row) error {
	if s.rows++; s.rows > excelize.TotalRows {
		return errors.New("a workbook holds at most " + style.Count(excelize.TotalRows-1, "row") + " under its header, and the result has more" + elsewhere)
	}
	cells := make([]any, len(row))
	for i, v := range row {
		cells[i] = s.cell(v)
		if text, _ := cells[i].(string); len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
			return fmt.Errorf("row %d of %s is longer than the %s that a workbook's cell holds%s", s.rows-1, s.columns[i].Name, style.Count(excelize.TotalCellChars, "character"), elsewhere)
		}
	}
	return s.SetRow("A"+strconv.Itoa(s.rows), cells)
}

// cell gives a value the spreadsheet's own type where that loses nothing, and
// otherwise leaves it as text. The library never reads a string as a formula.
func (s *sheet) cell(v catalog.Value) any {
	switch {
	case v.IsNull():
		return nil
	case v.Kind == catalog.KindBoolean:
		return v.Text == "true"
	case v.Kind.Numeric():
		if f := style.Float(v); !math.IsNaN(f) && (v.Kind == catalog.KindFloat || fitsNumber(v.Text)) {
			return f
		}
	case v.Kind == catalog.KindDate:
		if t, ok := serialTime(time.DateOnly, v.Text); ok {
			return excelize.Cell{StyleID: s.date, Value: t}
		}
	case v.Kind == catalog.KindTimestamp:
		if t, ok := serialTime("2006-01-02T15:04:05", v.Text); ok {
			return excelize.Cell{StyleID: s.timestamp, Value: t}
		}
	}
	return notInXML().ReplaceAllStringFunc(v.Text, style.Escape)
}

// notInXML finds the characters that the library would replace with U+FFFD.
var notInXML = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\x00-\x08\x0b\x0c\x0e-\x1f]`) })

func fitsNumber(number string) bool {
	whole, fraction, _ := strings.Cut(number, ".")
	return len(strings.TrimLeft(whole+strings.TrimRight(fraction, "0"), "-0")) <= numberDigits
}

// serialTime reads a time that spreadsheets agree on: from March 1900, with no zone, to the millisecond.
func serialTime(layout, text string) (time.Time, bool) {
	t, err := time.Parse(layout, text)
	return t, err == nil && !t.Before(time.Date(1900, time.March, 1, 0, 0, 0, 0, time.UTC)) && t.Nanosecond()%int(time.Millisecond) == 0
}
