package layout

import (
	"slices"
	"strings"

	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/ingest/read/infer"
)

// Block is one of the tables of a file.
type Block struct {
	// Text holds the table alone, on the lines that it has in the file.
	Text    string
	Dialect Dialect
	// Name is its title or its first header. It is empty for the file's main table.
	Name   string
	Line   int // of its header, or 0 if that must be found
	Column int // of the file, from 0, in which it starts
	Titles []string
}

// Stacked divides a file at each header that follows an empty line, up to a limit. h is the header that was found for the whole.
func Stacked(text string, d Dialect, h Header, limit int) []Block {
	if len(h.Body) > 2 && h.Body[1].apart && h.Body[2].apart { // every row is followed by an empty line
		return []Block{{Text: text, Dialect: d}}
	}
	var blocks []Block
	current, start := Block{Dialect: d}, 0
	finish := func(end int) {
		current.Text = strings.Repeat("\n", strings.Count(text[:start], "\n")) + text[start:end]
		blocks, start = append(blocks, current), end
	}
	at := h.End
	if above, ok := h.tableAbove(); ok {
		current.Name, current.Line = above[0].filled()[0], above[0].Line
		finish(above[len(above)-1].End)
		current = Block{Dialect: d}
	}
	names, body := Record{Cells: h.Names}, h.Body
	for len(blocks) < limit {
		gap := d.nextGap(text, at)
		if gap < 0 {
			break
		}
		titles, rows := d.afterGap(text, gap)
		if len(rows) == 0 {
			break
		}
		if at = rows[0].End; !startsTable(rows, names, body) {
			continue
		}
		finish(gap)
		current = Block{Dialect: d, Name: rows[0].filled()[0], Line: 1 + strings.Count(text[:rows[0].Start], "\n"), Titles: titles}
		if len(titles) > 0 && len(titles[0]) <= 40 {
			current.Name = titles[0]
		}
		names, body = rows[0], rows[1:]
	}
	finish(len(text))
	return blocks
}

// nextGap finds the next line that is empty or a comment, and not within quotes. It gives -1 if there is none.
func (d Dialect) nextGap(text string, at int) int {
	quote, _ := d.Marks()
	quotes := 0
	for line := range strings.Lines(text[at:]) {
		if quotes%2 == 0 && (strings.HasPrefix(line, "# ") || strings.TrimLeft(line, d.Separator+" \"\r\n") == "") {
			return at
		}
		if at += len(line); quote != "" {
			quotes += strings.Count(line, quote)
		}
	}
	return -1
}

// afterGap reads past empty lines, comments and titles, and then the first few rows that stand together.
func (d Dialect) afterGap(text string, at int) (titles []string, rows []Record) {
	for at < len(text) && len(rows) < 4 {
		r := d.record(text, at)
		switch at = r.End; {
		case len(rows) > 0 && r.blank():
			return titles, rows
		case len(rows) > 0 || len(r.filled()) > 1 && !strings.HasPrefix(r.Cells[0], "# "):
			rows = append(rows, r)
		case !r.blank() && !strings.HasPrefix(r.Cells[0], "#"):
			titles = append(titles, r.String())
		}
	}
	return titles, rows
}

// startsTable reports whether some rows are a header and its data, and not more of the table above them.
func startsTable(rows []Record, header Record, body []Record) bool {
	r := rows[0]
	if len(rows) < 2 || !r.labels() || strings.EqualFold(r.String(), header.String()) {
		return false
	}
	if r.Extent() == header.Extent() && repeatsBelow(r, slices.Concat(body, rows[1:])) {
		return false
	}
	otherWidth := r.Extent() > header.Extent() || len(r.Cells) < len(header.Cells)
	return headsValues(rows) || otherWidth && len(rows) > 2 && !hasGaps(r) && !slices.ContainsFunc(rows, func(b Record) bool { return b.Extent() != r.Extent() })
}

// headsValues reports whether the first row has a label above numbers or dates. Two short rows are more likely a form's fields.
func headsValues(rows []Record) bool {
	r := rows[0]
	return len(rows)+len(r.filled()) > 4 && r.labels() && !strings.HasSuffix(r.filled()[0], ":") && hasLabelOverValues(r, rows[1:])
}

// tableAbove finds a table among the lines that were taken for titles. Two columns
// above a wider table are more likely an export's details, such as an account's number.
func (h Header) tableAbove() ([]Record, bool) {
	rows := h.rowsAbove()
	return rows, len(rows) > 2 && (len(rows[0].filled()) > 2 || len(h.Names) == 2) && headsValues(rows)
}

// rowsAbove gives the first run of lines above the header that have several cells.
func (h Header) rowsAbove() []Record {
	start := slices.IndexFunc(h.above, func(r Record) bool { return len(r.filled()) > 1 && !strings.HasPrefix(r.Cells[0], "#") })
	if start < 0 {
		return nil
	}
	end := start + 1
	for end < len(h.above) && !h.above[end].apart {
		end++
	}
	return h.above[start:end]
}

// side is a run of columns between empty ones.
type side struct {
	from, to int
	rows     []Record // those that have something in it, cut down to it
}

// SideBySide divides a block at its empty columns, if what stands on either side are tables of different lengths.
// Where the evidence is weaker, it leaves the block whole and says so.
func SideBySide(b Block) ([]Block, []finding.Finding) {
	head := Split(b.Text, b.Dialect, HeadRecords+b.Line)
	if len(sidesOf(head)) < 2 {
		return []Block{b}, nil
	}
	sides := sidesOf(Split(b.Text, b.Dialect, len(b.Text)))
	if len(sides) < 2 || slices.ContainsFunc(sides, func(s side) bool { return s.to-s.from < 2 || len(s.rows) < 2 }) {
		return []Block{b}, nil
	}
	lengths := make([]int, len(sides))
	for i, s := range sides {
		lengths[i] = s.length()
	}
	const message = "an empty column divides it, so it may be separate tables side by side; they were read as one, which --one-table confirms"
	switch spread := slices.Max(lengths) - slices.Min(lengths); {
	case spread == 0 || slices.Min(lengths) == 0:
		return []Block{b}, []finding.Finding{finding.Note("tables_beside", message)}
	case spread == 1 && !slices.ContainsFunc(sides[1:], side.hasLabels):
		return []Block{b}, []finding.Finding{finding.Doubt("tables_beside", message)}
	}
	blocks := make([]Block, len(sides))
	for i, s := range sides {
		blocks[i] = Block{Text: s.text(b.Dialect.Separator), Dialect: Dialect{b.Dialect.Separator, DoubleQuotes}, Name: s.rows[0].filled()[0], Column: s.from}
	}
	blocks[0].Name, blocks[0].Titles = b.Name, b.Titles
	return blocks, nil
}

func sidesOf(records []Record) (sides []side) {
	var used []bool
	for _, r := range records {
		used = append(used, make([]bool, max(0, r.Extent()-len(used)))...)
		for i, cell := range r.Cells[:r.Extent()] {
			used[i] = used[i] || cell != ""
		}
	}
	for i, filled := range used {
		if filled && (i == 0 || !used[i-1]) {
			sides = append(sides, side{from: i})
		}
		if filled {
			sides[len(sides)-1].to = i + 1
		}
	}
	for i, s := range sides {
		for _, r := range records {
			if r.Cells = r.Cells[min(s.from, len(r.Cells)):min(s.to, len(r.Cells))]; !r.blank() {
				sides[i].rows = append(sides[i].rows, r)
			}
		}
	}
	return sides
}

// length counts the side's rows, without titles, notes and totals. It is 0 for one with gaps, which is more likely optional columns.
func (s side) length() int {
	rows := slices.DeleteFunc(slices.Clone(s.rows), func(r Record) bool { return len(r.filled()) < 2 || r.Labelled() })
	if len(rows) == 0 || (rows[len(rows)-1].Line-rows[0].Line+1)*9 > len(s.rows)*10 {
		return 0
	}
	return len(rows)
}

// hasLabels reports whether the side's last row starts with text, as that of a table of its own does.
func (s side) hasLabels() bool {
	first := s.rows[len(s.rows)-1].cell(0)
	return first != "" && !infer.IsValue(first)
}

func (s side) text(separator string) string {
	var text strings.Builder
	line := 1
	for _, r := range s.rows {
		cells := make([]string, s.to-s.from)
		for i, cell := range r.Cells {
			cells[i] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		row := strings.Repeat("\n", max(0, r.Line-line)) + strings.Join(cells, separator) + "\n"
		text.WriteString(row)
		line += strings.Count(row, "\n")
	}
	return text.String()
}
