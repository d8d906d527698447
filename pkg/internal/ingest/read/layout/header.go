package layout

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/ingest/read/infer"
)

// Header is the top of a table.
type Header struct {
	Names []string // one for each column; some may be blank
	Rows  []Record // those that gave the names
	Body  []Record // the filled records after them
	Line  int      // on which the table starts
	// Descriptions are the cells of a row of labels under the header, if there is one.
	Descriptions []string
	above        []Record // titles and the like
	End          int      // the byte at which the body starts
	Findings     []finding.Finding
}

// FindHeader finds where the table starts, and how its columns are named. It
// reports false when there is no filled record at or after o.HeaderRow.
func FindHeader(records []Record, o catalog.LoadOptions) (Header, bool) {
	records = withoutBlanks(records)
	start := slices.IndexFunc(records, func(r Record) bool { return r.Line >= o.HeaderRow })
	if start < 0 {
		return Header{}, false
	}
	var h Header
	rows, labels := 1, *cmp.Or(o.LabelRows, new(0))
	if o.HeaderRow == 0 {
		start = tableStart(records)
	}
	switch {
	case o.HeaderRows != nil:
		if o.HeaderRow == 0 && *o.HeaderRows > 1 && start > 0 && groupsColumns(records[start-1], records[start]) {
			start--
		}
		rows = min(*o.HeaderRows, len(records)-start)
	case o.HeaderRow == 0 && o.LabelRows == nil && countLabelRows(records[start], records[start+1:]) > 0:
		labels = countLabelRows(records[start], records[start+1:])
	case o.HeaderRow == 0 && o.LabelRows == nil:
		start, rows = h.countRows(records, start)
	}
	h.Line = records[start].Line
	h.Rows, h.Body, h.End = records[start:start+rows], records[start+rows:], records[start].Start
	if rows > 0 {
		h.End = h.Rows[rows-1].End
	}
	if rows > 0 && len(h.Body) > 0 && isRule(h.Body[0]) {
		h.Findings = append(h.Findings, finding.Note("rule_left_out", "left out line %d, which has nothing but dashes", h.Body[0].Line))
		h.End, h.Body = h.Body[0].End, h.Body[1:]
	}
	h.takeLabelRows(labels, o.LabelRows != nil)
	h.name()
	h.noteSectionLabel()
	if o.HeaderRow == 0 {
		h.noteTitles(slices.DeleteFunc(slices.Clone(records[:start]), isMarkup))
	}
	return h, true
}

func (h *Header) noteTitles(above []Record) {
	if h.above = above; len(above) == 0 {
		return
	}
	advice := "--header-row N names the header's line"
	if rows := h.rowsAbove(); len(rows) > 2 && headsValues(rows) {
		advice = fmt.Sprintf("they may be another table, which --header-row %d loads", rows[0].Line)
	}
	h.Findings = append(h.Findings, finding.Note("title_left_out", "left out %s above the header on line %d: %s; %s", finding.Count(len(above), "line"), h.Line, listRecords(above), advice))
}

// isRule recognises the line that database consoles draw under a header.
func isRule(r Record) bool {
	return len(r.filled()) > 1 && strings.Trim(strings.Join(r.Cells, ""), "-=") == ""
}

// noteSectionLabel points out a lone label among full rows. It is kept, as it may be a row whose values are missing.
func (h *Header) noteSectionLabel() {
	width := len(h.Names)
	isLabel := func(r Record) bool { return r.Extent() == 1 && len(r.Cells) >= width && r.labels() }
	last := len(h.Body) - 1
	for last >= 0 && len(h.Body[last].filled()) < width {
		last--
	}
	rows := h.Body[:last+1]
	i := slices.IndexFunc(rows, isLabel)
	if i >= 0 && width > 2 && !slices.ContainsFunc(rows, func(r Record) bool { return !isLabel(r) && len(r.filled()) < width }) {
		h.Findings = append(h.Findings, finding.Note("label_row", "line %d has nothing but %s; it may head a section, but was kept as a row", rows[i].Line, finding.Quote(rows[i].String())))
	}
}

func listRecords(records []Record) string {
	shown := make([]string, len(records))
	for i, r := range records {
		shown[i] = r.String()
	}
	return finding.List(shown)
}

// countRows decides whether no row, one or two name the columns.
func (h *Header) countRows(records []Record, start int) (first, rows int) {
	r, below := records[start], records[start+1:]
	doubt := func(code, format string, args ...any) {
		h.Findings = append(h.Findings, finding.Doubt(code, format, args...))
	}
	const twoRows = "the header seems to span two rows, lines %d and %d, whose labels were merged; --header-rows 2 confirms that, and --header-row N takes one line alone"
	grouped := start > 0 && groupsColumns(records[start-1], r)
	switch {
	case isHeadless(r, below) || !hasLabelOverValues(r, below) && looksLikeItsColumn(r, below):
		doubt("no_header", "line %d looks like data, so the columns are numbered; --header-rows 0 confirms that, and --header-rows 1 takes it as the header", r.Line)
		return start, 0
	case grouped && (hasGaps(r) || r.indent() > records[start-1].indent()):
		doubt("two_row_header", twoRows, records[start-1].Line, r.Line)
		return start - 1, 2
	case grouped:
		doubt("two_row_header", "the header may span two rows, but line %d alone was taken; --header-row %[1]d confirms that, and --header-rows 2 merges both", r.Line)
	case len(below) > 1 && !isRule(below[0]) && continuesHeader(r, below[0], below[1:]):
		doubt("two_row_header", twoRows, r.Line, below[0].Line)
		return start, 2
	}
	return start, 1
}

// isHeadless reports whether a row is like the data beneath it. Years, dates and 1, 2, 3 are often headers.
func isHeadless(r Record, below []Record) bool {
	var alike []string
	for i, cell := range r.Cells {
		switch {
		case infer.IsMissing(cell) || !holdsValues(below, i):
		case !infer.IsValue(cell) || isDate(cell) && len(infer.ParseAmount(below[0].cell(i))) > 0:
			return false
		case !isYear(cell) || isYear(below[0].cell(i)):
			alike = append(alike, cell)
		}
	}
	return len(alike) > 0 && !countsUp(alike)
}

func hasLabelOverValues(r Record, below []Record) bool {
	for i, cell := range r.Cells {
		if !infer.IsMissing(cell) && holdsValues(below, i) && (!infer.IsValue(cell) || isYear(cell) && !isYear(below[0].cell(i))) {
			return true
		}
	}
	return false
}

func isDate(cell string) bool { return infer.IsValue(cell) && len(infer.ParseAmount(cell)) == 0 }

func countsUp(cells []string) bool {
	first, _ := strconv.Atoi(cells[0])
	for i, cell := range cells {
		if cell != strconv.Itoa(first+i) {
			return false
		}
	}
	return len(cells) > 2 && first <= 1 || len(cells) > 1 && isYear(cells[0])
}

// continuesHeader reports whether the row under a header holds units or further labels.
func continuesHeader(header, r Record, body []Record) bool {
	overValues, overText := 0, 0
	for i, cell := range r.Cells {
		switch {
		case infer.IsMissing(cell):
		case infer.IsValue(cell) || cell == header.cell(i) && !hasGaps(header):
			return false
		case holdsValues(body, i):
			overValues++
		case !strings.ContainsAny(cell[:1], "(["):
			overText++
		}
	}
	labelsSection := len(r.filled()) == 1 && r.indent() == 0
	return overValues > 0 && !labelsSection && (overText == 0 || overValues > overText || hasGaps(header))
}

// name joins the header's rows. A label in an upper row reaches right over blanks, as a merged cell does.
func (h *Header) name() {
	width, count := usualWidth(h.Body)
	extent, fields := 0, width
	for _, r := range h.Rows {
		extent, fields = max(extent, r.Extent()), len(r.Cells)
	}
	h.Names = make([]string, max(extent, min(width, fields)))
	for row, r := range h.Rows {
		spanning := ""
		for i := range h.Names {
			label := r.cell(i)
			if row+1 < len(h.Rows) && h.Rows[row+1].cell(i) != "" {
				label = cmp.Or(label, spanning)
			}
			if spanning = label; label != h.Names[i] {
				h.Names[i] = strings.TrimSpace(h.Names[i] + " " + label)
			}
		}
	}
	// R writes no name for the labels of its rows.
	if width == len(h.Names)+1 && count == len(h.Body) && count > 1 && !slices.ContainsFunc(h.Body, func(r Record) bool { return r.Extent() < width }) {
		h.Names = append([]string{""}, h.Names...)
		h.Findings = append(h.Findings, finding.Doubt("short_header",
			"every row has one more field than the header, so the first column was taken as unnamed; add the missing name to line %d", h.Rows[0].Line))
	}
}
