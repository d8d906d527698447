package export

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"flyquery/cmd/internal/chart"
	"flyquery/cmd/internal/render"
	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

// Book is a report as a workbook: a sheet of contents, a sheet for each answer, and one of their queries.
type Book struct {
	file     *excelize.File
	styles   styles
	taken    []string // the names of sheets, in lower case
	contents int      // the rows written on that sheet
	queries  [][]string
	plotted  int // the rows written on the sheet of chart data
}

const contentsSheet, queriesSheet, chartSheet = "Report", "Queries", "Chart data"

const contentsWidth = 80

// NewBook starts a workbook. Close it after writing it.
func NewBook() (*Book, error) {
	file := excelize.NewFile()
	b := &Book{file: file, styles: styles{file: file}, taken: []string{"report", "queries", "chart data", "history"}}
	return b, errors.Join(file.SetSheetName(sheetName, contentsSheet), b.setUp(contentsSheet), file.SetColWidth(contentsSheet, "A", "A", contentsWidth), file.SetColWidth(contentsSheet, "B", "B", 18))
}

// Close removes the workbook's scratch files.
func (b *Book) Close() error { return b.file.Close() }

// setUp makes a sheet print one page wide, and hides its grid.
func (b *Book) setUp(sheet string) error {
	return errors.Join(
		b.file.SetSheetView(sheet, 0, &excelize.ViewOptions{ShowGridLines: new(false)}),
		b.file.SetSheetProps(sheet, &excelize.SheetPropsOptions{FitToPage: new(true)}),
		b.file.SetPageLayout(sheet, &excelize.PageLayoutOptions{Orientation: new("landscape"), FitToWidth: new(1), FitToHeight: new(0)}),
	)
}

func (b *Book) put(sheet string, column, row int, value any, as look) error {
	if text, ok := value.(string); ok {
		value = cellText(text)
	}
	id, err := b.styles.of(as)
	return errors.Join(err, b.file.SetCellValue(sheet, cellName(column, row), value), b.file.SetCellStyle(sheet, cellName(column, row), cellName(column, row), id))
}

// cellName takes a column from 0 and a row from 1.
func cellName(column, row int, absolute ...bool) string {
	name, _ := excelize.CoordinatesToCellName(column+1, row, absolute...)
	return name
}

// Text adds a heading of some level, or with level 0 a paragraph, to the contents.
func (b *Book) Text(text string, level int) error {
	as, height := look{role: paragraphCell}, heightOf(text, contentsWidth)
	if level == 1 {
		as.role, height = titleCell, 30
	} else if level > 1 {
		as.role, height = headingCell, 32
	}
	b.contents++
	return errors.Join(b.put(contentsSheet, 0, b.contents, text, as), b.file.SetRowHeight(contentsSheet, b.contents, height))
}

// heightOf estimates the height of wrapped text in a column, since a row of a file does not grow to fit.
func heightOf(text string, width int) float64 {
	const lineHeight, margin = 15, 8
	lines := 0
	for line := range strings.SplitSeq(text, "\n") {
		lines += style.Width(line)/width + 1
	}
	return min(float64(lines*lineHeight+margin), excelize.MaxRowHeight)
}

// Sheet is one answer of a report.
type Sheet struct {
	Answer  *catalog.Answer
	Rows    render.Source
	Chart   *chart.Chart // or nil
	Remarks []string     // shown under the title
	Notes   []string     // shown beside the query
}

// Add gives an answer a sheet, and a link to it in the contents.
func (b *Book) Add(s Sheet) error {
	a, name := s.Answer, b.nameFor(s.Answer.Title)
	if _, err := b.file.NewSheet(name); err != nil {
		return err
	}
	b.queries = append(b.queries, []string{a.Title, strings.Join(s.Notes, "\n"), a.SQL})
	b.contents++
	err := errors.Join(b.setUp(name), b.put(contentsSheet, 0, b.contents, a.Title, look{role: linkCell}),
		b.file.SetCellHyperLink(contentsSheet, cellName(0, b.contents), reference(name, "A1"), "Location"), b.file.SetRowHeight(contentsSheet, b.contents, 19))
	if len(a.Rows) == 1 && len(a.Columns) == 1 && a.Columns[0].Kind.Numeric() && !math.IsNaN(style.Float(a.Rows[0][0])) {
		err = errors.Join(err, b.put(contentsSheet, 1, b.contents, style.Float(a.Rows[0][0]), look{role: figureCell, format: style.NumbersOf(a.Result, 0).Spreadsheet()}))
	}
	above := append(append([]string{a.Title}, s.Remarks...), "")
	if s.Chart != nil {
		err = errors.Join(err, b.addChart(name, a, s.Chart.Data(), len(above)+1))
	}
	if err != nil {
		return err
	}
	return writeSheet(&b.styles, name, a, above, true, s.Rows)
}

// nameFor makes a name for a sheet, which has at most 31 characters and may not hold some signs.
func (b *Book) nameFor(title string) string {
	const room = excelize.MaxSheetNameLength
	words := strings.Fields(strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`:\/?*[]'`, r) {
			return ' '
		}
		return r
	}, title))
	for n := 1; ; n++ {
		suffix := ""
		if n > 1 {
			suffix = " " + strconv.Itoa(n)
		}
		name := []rune(strings.Join(words, " "))
		for whole := string(name); len(utf16.Encode(name))+len(suffix) > room; {
			if name = name[:len(name)-1]; strings.Contains(string(name), " ") { // at a comma if there is one, or else after a whole word
				name = []rune(whole[:cmp.Or(max(strings.LastIndex(string(name), ", "), 0), strings.LastIndex(string(name), " "))])
			}
		}
		if free := cmp.Or(string(name), "Answer") + suffix; !slices.Contains(b.taken, strings.ToLower(free)) {
			b.taken = append(b.taken, strings.ToLower(free))
			return free
		}
	}
}

func reference(sheet, cells string) string { return "'" + sheet + "'!" + cells }

// source is where a chart's numbers lie: its labels in one column, and each series in another, under a row of names.
type source struct {
	sheet        string
	header, rows int
	columns      []int
}

func (s source) cells(column int) string {
	return reference(s.sheet, cellName(column, s.header+1, true)+":"+cellName(column, s.header+s.rows, true))
}

// sourceOf finds a chart's numbers in the answer's own table, so that an edit there moves the chart. Otherwise it writes them on a sheet apart.
func (b *Book) sourceOf(sheet string, a *catalog.Answer, data chart.Data, header int) (source, error) {
	dated := a.Rows[0][0].Kind.Temporal() // an axis would show such cells as serial numbers
	own := source{sheet: sheet, header: header, rows: len(data.Labels)}
	for _, series := range data.Series {
		column := slices.IndexFunc(a.Columns, func(f catalog.Field) bool { return style.Label(f) == series.Name })
		if column > 0 && data.X == nil && !a.Truncated && !dated && data.Axis == style.Label(a.Columns[0]) &&
			slices.EqualFunc(a.Rows[:len(a.Rows)-a.TotalRows], series.Values, func(row catalog.Row, v float64) bool { return cmp.Compare(style.Float(row[column]), v) == 0 }) {
			own.columns = append(own.columns, column)
		}
	}
	if len(own.columns) == len(data.Series) {
		return own, nil
	}
	_, err := b.file.NewSheet(chartSheet)
	apart := source{sheet: chartSheet, header: b.plotted + 2, rows: len(data.Labels)}
	b.plotted += apart.rows + 3
	err = errors.Join(err, b.setUp(chartSheet), b.file.SetColWidth(chartSheet, "A", "BZ", 16),
		b.put(chartSheet, 0, apart.header-1, data.Title, look{role: headingCell}), b.put(chartSheet, 0, apart.header, data.Axis, look{role: headerCell}))
	for i, label := range data.Labels {
		var value any = label
		if data.X != nil {
			value = data.X[i]
		}
		err = cmp.Or(err, b.put(chartSheet, 0, apart.header+1+i, value, look{}))
	}
	for n, series := range data.Series {
		apart.columns, err = append(apart.columns, n+1), cmp.Or(err, b.put(chartSheet, n+1, apart.header, series.Name, look{role: headerCell, right: true}))
		for i, v := range series.Values {
			if !math.IsNaN(v) {
				err = cmp.Or(err, b.put(chartSheet, n+1, apart.header+1+i, v, look{format: data.NumberFormat}))
			}
		}
	}
	return apart, err
}

func solid(colour string) excelize.Fill {
	if colour == "" {
		return excelize.Fill{Type: "pattern"}
	}
	return excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{colour}}
}

// addChart puts a chart beside a table, or below one that is wide and short. A heat map is the table's own cells, shaded.
func (b *Book) addChart(sheet string, a *catalog.Answer, data chart.Data, header int) error {
	if data.Kind == catalog.ChartHeatMap {
		return b.shade(sheet, a, header)
	}
	from, err := b.sourceOf(sheet, a, data, header)
	if err != nil {
		return err
	}
	drawn := nativeChart(data)
	for n, series := range data.Series {
		native := excelize.ChartSeries{
			Name: reference(from.sheet, cellName(from.columns[n], from.header, true)), Categories: from.cells(0), Values: from.cells(from.columns[n]),
			Fill: solid(series.Colour), Line: excelize.LineOptions{Width: 2, Fill: solid(series.Colour)},
			Marker: excelize.ChartMarker{Symbol: "none", Size: 5, Fill: solid(series.Colour), Border: excelize.LineOptions{Fill: solid(series.Colour)}},
		}
		switch data.Kind {
		case catalog.ChartScatter:
			native.Marker.Symbol, native.Line.Type = "circle", excelize.LineNone
		case catalog.ChartPie:
			native.Fill = excelize.Fill{}
		default:
		}
		for i, colour := range series.PointColours {
			native.DataPoint = append(native.DataPoint, excelize.ChartDataPoint{Index: i, Fill: solid(colour)})
		}
		drawn.Series = append(drawn.Series, native)
	}
	at := cellName(len(a.Columns)+1, header)
	if len(a.Columns) > 5 && len(a.Rows) < 30 {
		at = cellName(0, header+len(a.Rows)+2)
	}
	return b.file.AddChart(sheet, at, drawn)
}

func nativeChart(data chart.Data) *excelize.Chart {
	text := excelize.Font{Color: mutedColour, Size: 9}
	c := &excelize.Chart{
		Title:     excelize.ChartTitle{Paragraph: []excelize.RichTextRun{{Text: cellText(data.Title), Font: &excelize.Font{Bold: true, Size: 12, Color: inkColour}}}},
		Dimension: excelize.ChartDimension{Width: 680, Height: 380}, Legend: excelize.ChartLegend{Position: "none"},
		VaryColors: new(data.Kind == catalog.ChartPie), GapWidth: new(uint(50)), ShowBlanksAs: "gap",
		XAxis: excelize.ChartAxis{Font: text, TickLabelPosition: excelize.ChartTickLabelLow},
		YAxis: excelize.ChartAxis{Font: text, MajorGridLines: true, NumFmt: excelize.ChartNumFmt{CustomNumFmt: data.AxisFormat}},
	}
	if len(data.Series) > 1 && data.Series[0].Colour != "" {
		c.Legend.Position = "bottom"
	}
	if lying := !data.Upright && data.Kind != catalog.ChartLine; len(data.Labels) > 10 && !lying {
		c.XAxis.Alignment.TextRotation = -45
	}
	named := func(name string) excelize.ChartTitle {
		return excelize.ChartTitle{Paragraph: []excelize.RichTextRun{{Text: cellText(name), Font: &text}}}
	}
	switch stacked := data.Kind == catalog.ChartStacked; {
	case data.Kind == catalog.ChartLine:
		c.Type = excelize.Line
	case data.Kind == catalog.ChartPie:
		c.Type, c.Legend.Position, c.PlotArea.ShowPercent = excelize.Pie, "right", true
	case data.Kind == catalog.ChartScatter:
		c.Type, c.XAxis.Title, c.YAxis.Title = excelize.Scatter, named(data.Axis), named(data.Measure)
	case data.Kind == catalog.ChartHistogram:
		c.Type, c.GapWidth, c.XAxis.Title = excelize.Col, new(uint(5)), named(data.Axis)
	case data.Upright && stacked:
		c.Type = excelize.ColStacked
	case data.Upright:
		c.Type = excelize.Col
	default:
		c.Type, c.XAxis.ReverseOrder, c.Dimension.Height = excelize.Bar, true, uint(max(300, 110+24*len(data.Labels)))
		if stacked {
			c.Type = excelize.BarStacked
		}
	}
	if c.Type != excelize.Line && c.Type != excelize.Scatter && !slices.ContainsFunc(data.Series, func(s chart.Series) bool { return slices.ContainsFunc(s.Values, func(v float64) bool { return v < 0 }) }) {
		c.YAxis.Minimum = new(0.0) // left alone, a spreadsheet may start bars above zero
	}
	return c
}

func (b *Book) shade(sheet string, a *catalog.Answer, header int) error {
	first, last := len(a.Columns)-1, len(a.Columns)-1
	if a.Presentation.Pivot {
		first = 1
		if a.Presentation.Total {
			last--
		}
	}
	cells := fmt.Sprintf("%s:%s", cellName(first, header+1), cellName(last, header+len(a.Rows)-a.TotalRows))
	return b.file.SetConditionalFormat(sheet, cells, []excelize.ConditionalFormatOptions{{
		Type: "2_color_scale", Criteria: "=", MinType: "min", MaxType: "max", MinColor: "#F3F7FB", MaxColor: "#7FA8D6",
	}})
}

// Write ends the workbook with its queries, and writes it.
func (b *Book) Write(w io.Writer) error {
	_, err := b.file.NewSheet(queriesSheet)
	err = errors.Join(err, b.setUp(queriesSheet), b.file.SetColWidth(queriesSheet, "A", "A", 32), b.file.SetColWidth(queriesSheet, "B", "B", 60), b.file.SetColWidth(queriesSheet, "C", "C", 100))
	widths := []int{32, 60, 100}
	for row, cells := range append([][]string{{"Answer", "Reading", "SQL"}}, b.queries...) {
		tallest := 0.0
		for column, text := range cells {
			tallest = max(tallest, heightOf(text, widths[column]))
			as := look{role: paragraphCell}
			if row == 0 {
				as.role = headerCell
			}
			err = cmp.Or(err, b.put(queriesSheet, column, row+1, text, as))
		}
		err = cmp.Or(err, b.file.SetRowHeight(queriesSheet, row+1, tallest))
	}
	if b.plotted > 0 {
		err = errors.Join(err, b.file.MoveSheet(chartSheet, queriesSheet))
	}
	if err != nil {
		return err
	}
	return save(b.file, w)
}
