// Package layout finds the table in a delimited file from its first and last
// lines: the separator, the header, and what stands above and below.
package layout

import (
	"slices"
	"strings"

	"flyquery/pkg/internal/ingest/read/infer"
)

// The styles of quoting, as LoadOptions name them.
const (
	DoubleQuotes = "double"    // "a ""b"""
	SingleQuotes = "single"    // 'a ''b'''
	Backslashes  = "backslash" // "a \"b\""
	NoQuotes     = "none"
)

// NoSeparator stands in for the separator of a file with one column.
const NoSeparator = "\x1f"

// Dialect is the way that a file divides its fields.
type Dialect struct {
	Separator string
	Quoting   string
}

// Marks returns the character that quotes a field, and the one that escapes it within.
func (d Dialect) Marks() (quote, escape string) {
	switch d.Quoting {
	case NoQuotes:
		return "", ""
	case SingleQuotes:
		return "'", "'"
	case Backslashes:
		return `"`, `\`
	default:
		return `"`, `"`
	}
}

// Record is one row of a file.
type Record struct {
	Cells      []string // trimmed
	Line       int      // from 1
	Start, End int      // its bytes, with the line end
	Broken     bool     // a quote is not closed, or text follows it
	apart      bool     // an empty row stands before it
}

// Split reads at most limit records from the start of some text.
func Split(text string, d Dialect, limit int) []Record {
	var records []Record
	for at, line := 0, 1; at < len(text) && len(records) < limit; {
		r := d.record(text, at)
		r.Line, r.apart = line, at > 0 && records[len(records)-1].blank()
		line += strings.Count(text[at:r.End], "\n")
		records, at = append(records, r), r.End
	}
	return records
}

func (d Dialect) record(text string, start int) Record {
	r := Record{Start: start}
	rest := text[start:]
	for more := true; more; {
		quoted, after, closed := d.unquote(rest)
		end := 0
		for end < len(after) && after[end] != '\n' && !strings.HasPrefix(after[end:], d.Separator) {
			end++
		}
		bare := after[:end]
		r.Broken = r.Broken || !closed || len(after) < len(rest) && strings.TrimSpace(bare) != ""
		r.Cells = append(r.Cells, strings.TrimSpace(quoted+bare))
		rest, more = strings.CutPrefix(after[end:], d.Separator)
	}
	r.End = len(text) - len(strings.TrimPrefix(rest, "\n"))
	return r
}

// unquote reads the quoted text at the start of a field, if it has any.
func (d Dialect) unquote(field string) (quoted, after string, closed bool) {
	quote, escape := d.Marks()
	opening := field
	if d.Separator != " " {
		opening = strings.TrimPrefix(field, " ")
	}
	rest, ok := strings.CutPrefix(opening, quote)
	if !ok || quote == "" {
		return "", field, true
	}
	var value strings.Builder
	for i := 0; i < len(rest); i++ {
		switch {
		case rest[i] == escape[0] && i+1 < len(rest) && (rest[i+1] == quote[0] || rest[i+1] == escape[0]):
			i++
		case rest[i] == quote[0]:
			return value.String(), rest[i+1:], true
		}
		value.WriteByte(rest[i])
	}
	return value.String(), "", false
}

// cell is blank past the end of the record.
func (r Record) cell(i int) string {
	if i < len(r.Cells) {
		return r.Cells[i]
	}
	return ""
}

func (r Record) filled() []string {
	return slices.DeleteFunc(slices.Clone(r.Cells), func(cell string) bool { return cell == "" })
}

func (r Record) blank() bool { return r.Extent() == 0 }

// indent counts the cells before the first that is filled.
func (r Record) indent() int {
	return slices.IndexFunc(r.Cells, func(cell string) bool { return cell != "" })
}

// Extent counts the cells up to the last that is filled.
func (r Record) Extent() int {
	n := len(r.Cells)
	for n > 0 && r.Cells[n-1] == "" {
		n--
	}
	return n
}

// labels reports whether every filled cell could name a column.
func (r Record) labels() bool {
	return !slices.ContainsFunc(r.Cells, func(cell string) bool { return infer.IsValue(cell) && !isYear(cell) })
}

// String shows the record in a message.
func (r Record) String() string { return strings.Join(r.filled(), ", ") }

func isYear(cell string) bool {
	return len(cell) == 4 && cell >= "1900" && cell <= "2100" && strings.Trim(cell, "0123456789") == ""
}

func withoutBlanks(records []Record) []Record {
	return slices.DeleteFunc(slices.Clone(records), Record.blank)
}

// usualWidth is the commonest number of fields, or the greatest of several, and how many records have it.
func usualWidth(records []Record) (width, count int) {
	counts := map[int]int{}
	for _, r := range records {
		n := len(r.Cells)
		if counts[n]++; counts[n] > count || counts[n] == count && n > width {
			width, count = n, counts[n]
		}
	}
	return width, count
}

// holdsValues reports whether a column has numbers or dates, and no labels, in its first rows.
func holdsValues(body []Record, column int) bool {
	found := false
	for _, r := range body[:min(len(body), 3)] {
		if cell := r.cell(column); !infer.IsMissing(cell) {
			if !infer.IsValue(cell) {
				return false
			}
			found = true
		}
	}
	return found
}
