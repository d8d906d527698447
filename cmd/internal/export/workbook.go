package export

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"flyquery/cmd/internal/render"
	"flyquery/cmd/internal/style"
	"flyquery/internal/unit"
	"flyquery/pkg/catalog"
)

const (
	sheetName = "Sheet1"
	elsewhere = "; write a .csv or .parquet file instead"
	// A spreadsheet keeps 15 digits of a number, and silently zeroes the rest.
	numberDigits = 15
)

// sheet writes an answer's table. Its rows wait on disk, not in memory, until the workbook is zipped.
type sheet struct {
	*excelize.StreamWriter
	styles  *styles
	answer  *catalog.Answer
	formats []string // of each column's numbers or days
	header  int      // the number of that row
	rows    int
}

// writeWorkbook writes an XLSX file of one table.
func writeWorkbook(w io.Writer, answer *catalog.Answer, formatted bool, rows render.Source) error {
	book := excelize.NewFile()
	defer book.Close()
	if err := writeSheet(&styles{file: book}, sheetName, answer, nil, formatted, rows); err != nil {
		return err
	}
	return save(book, w)
}

func save(book *excelize.File, w io.Writer) error {
	// Left alone, the library builds the whole archive in memory first.
	book.SetZipWriter(func(io.Writer) excelize.ZipWriter { return zip.NewWriter(w) })
	return book.Write(io.Discard)
}

// writeSheet writes a table under some lines, the first of which is a title.
// Money and percentages always have their formats; formatted adds labels, and the formats of other numbers.
func writeSheet(styles *styles, name string, answer *catalog.Answer, above []string, formatted bool, rows render.Source) error {
	s, err := newSheet(styles, name, answer, above, formatted)
	if err != nil {
		return err
	}
	if err := rows(s.add); err != nil {
		return err
	}
	return s.Flush()
}

func newSheet(styles *styles, name string, answer *catalog.Answer, above []string, formatted bool) (*sheet, error) {
	if len(answer.Columns) > excelize.MaxColumns {
		return nil, errors.New("a workbook holds at most " + style.Count(excelize.MaxColumns, "column") + elsewhere)
	}
	stream, err := styles.file.NewStreamWriter(name)
	if err != nil {
		return nil, err
	}
	s := &sheet{StreamWriter: stream, styles: styles, answer: answer, header: len(above) + 1, rows: len(above) + 1}
	names := make([]any, len(answer.Columns))
	for i, field := range answer.Columns {
		label, format := field.Name, ""
		if formatted {
			label = style.Label(field)
		}
		if formatted && slices.ContainsFunc(answer.Rows, func(row catalog.Row) bool { return row[i].Kind.Temporal() }) {
			format = map[string]string{"month": "mmm yyyy", "year": "yyyy"}[style.Grain(answer.Result, i)]
		}
		if field.Kind.Numeric() && (formatted || field.Unit.Kind == catalog.UnitMoney || unit.Percentage(field.Unit)) {
			format = style.NumbersOf(answer.Result, i).Spreadsheet()
		}
		s.formats = append(s.formats, format)
		id, styleErr := styles.of(look{role: headerCell, right: field.Kind.Numeric()})
		names[i], err = excelize.Cell{StyleID: id, Value: cellText(label)}, cmp.Or(err, styleErr, s.SetColWidth(i+1, i+1, columnWidth(answer.Result, i, label)))
	}
	err = cmp.Or(err, s.SetPanes(&excelize.Panes{Freeze: true, YSplit: s.header, TopLeftCell: cellName(0, s.header+1), ActivePane: "bottomLeft"}))
	as := look{role: titleCell}
	for i, line := range above {
		id, styleErr := styles.of(as)
		err, as.role = cmp.Or(err, styleErr, s.SetRow(cellName(0, i+1), []any{excelize.Cell{StyleID: id, Value: cellText(line)}})), remarkCell
	}
	return s, cmp.Or(err, s.SetRow(cellName(0, s.header), names))
}

// columnWidth fits a column's first rows, since a number that is too wide is shown as ####.
func columnWidth(result catalog.Result, column int, label string) float64 {
	const sample, narrowest, widest, margin = 1000, 10, 60, 3
	cut := result.Truncated || len(result.Rows) > sample
	result.Rows = result.Rows[:min(len(result.Rows), sample)]
	width, format := max(min(style.Width(label), 24), narrowest), style.Cells(result, column)
	for _, row := range result.Rows {
		width = max(width, style.Width(format(row[column])))
	}
	if cut || result.Columns[column].Kind == catalog.KindTimestamp {
		width = max(width, 19)
	}
	return float64(min(width, widest) + margin)
}

func (s *sheet) add(row catalog.Row) error {
	total := render.IsTotal(s.answer, s.rows-s.header)
	if s.rows++; s.rows > excelize.TotalRows {
		return errors.New("a workbook holds at most " + style.Count(excelize.TotalRows-s.header, "row") + " under its header, and the result has more" + elsewhere)
	}
	cells := make([]any, len(row))
	for i, v := range row {
		value, as := cell(v, s.formats[i])
		if text, _ := value.(string); len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
			return fmt.Errorf("row %d of %s is longer than the %s that a workbook's cell holds%s", s.rows-s.header, s.answer.Columns[i].Name, style.Count(excelize.TotalCellChars, "character"), elsewhere)
		}
		if total {
			as.role = totalCell
		}
		id, err := s.styles.of(as)
		if err != nil {
			return err
		}
		if cells[i] = value; id != 0 {
			cells[i] = excelize.Cell{StyleID: id, Value: value}
		}
	}
	return s.SetRow("A"+strconv.Itoa(s.rows), cells)
}

// cell gives a value the spreadsheet's own type where that loses nothing, and
// otherwise leaves it as text. The library never reads a string as a formula.
func cell(v catalog.Value, format string) (any, look) {
	switch {
	case v.IsNull():
		return nil, look{}
	case v.Kind == catalog.KindBoolean:
		return v.Text == "true", look{}
	case v.Kind.Numeric():
		if f := style.Float(v); !math.IsNaN(f) && (v.Kind == catalog.KindFloat || fitsNumber(v.Text)) {
			return f, look{format: format}
		}
	case v.Kind == catalog.KindDate:
		if t, ok := serialTime(time.DateOnly, v.Text); ok {
			return t, look{format: cmp.Or(format, "yyyy-mm-dd")}
		}
	case v.Kind == catalog.KindTimestamp:
		if t, ok := serialTime("2006-01-02T15:04:05", v.Text); ok {
			return t, look{format: cmp.Or(format, "yyyy-mm-dd hh:mm:ss")}
		}
	}
	return cellText(v.Text), look{}
}

func cellText(text string) string { return notInXML().ReplaceAllStringFunc(text, style.Escape) }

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
