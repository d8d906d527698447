package layout

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/ingest/read/infer"
)

const mostLabelRows = 3

// countLabelRows counts the rows under a header that describe its columns, as a survey's questions do.
func countLabelRows(header Record, below []Record) int {
	for n := min(mostLabelRows, len(below)-1); n > 0; n-- {
		rows, body := below[:n], below[n:]
		if isImportRow(rows[n-1]) {
			return n
		}
		if hasGaps(header) || slices.ContainsFunc(rows, func(r Record) bool { return !labelsValues(header, r, body) }) {
			continue
		}
		// One row of units, or of further names, is part of the header.
		if n > 1 || !continuesHeader(header, rows[0], body) && restates(header, rows[0]) {
			return n
		}
	}
	return 0
}

// isImportRow recognises the row of ids that Qualtrics writes under its questions.
func isImportRow(r Record) bool { return strings.HasPrefix(r.Cells[0], `{"ImportId"`) }

// labelsValues reports whether a row has a label above each column of numbers or dates, and they are not one word such as "pending".
func labelsValues(header, r Record, body []Record) bool {
	var labels []string
	for i, cell := range r.Cells {
		if holdsValues(body, i) && !infer.IsMissing(cell) {
			labels = append(labels, cell)
		}
	}
	varied := len(slices.Compact(labels)) > 1 || len(labels) > 0 && restates(header, r)
	return varied && !isRule(r) && r.String() != header.String() && !slices.ContainsFunc(r.Cells, infer.IsValue)
}

// restates reports whether a row repeats some name of the header, or asks a question.
func restates(header, r Record) bool {
	squeezed := strings.NewReplacer(" ", "", "_", "").Replace
	for i, cell := range r.Cells {
		if cell != "" && strings.EqualFold(squeezed(cell), squeezed(header.cell(i))) || strings.HasSuffix(cell, "?") {
			return true
		}
	}
	return false
}

// takeLabelRows moves rows from the body to the columns' descriptions.
func (h *Header) takeLabelRows(n int, stated bool) {
	if n = min(n, len(h.Body)); n == 0 {
		return
	}
	if !isImportRow(h.Body[0]) {
		h.Descriptions = h.Body[0].Cells
	}
	if !stated {
		h.Findings = append(h.Findings, finding.Doubt("label_rows",
			"the header seems to have %s of labels under it, from line %d, which became the columns' descriptions; --label-rows %d confirms that, --header-rows %d merges them into the names, and --label-rows 0 keeps them as data",
			finding.Count(n, "row"), h.Body[0].Line, n, n+1))
	}
	h.End, h.Body = h.Body[n-1].End, h.Body[n:]
}

// dataShapes match what is never the name of a column.
var dataShapes = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`^[^@\s]+@[^@\s]+\.\pL+$`),
		regexp.MustCompile(`^(?:https?://|www\.)\S+$`),
		regexp.MustCompile(`^[[:xdigit:]]{8}-[[:xdigit:]-]{27}$`),
		regexp.MustCompile(`^[+(]?\d[\d ().:-]{6,}\d$`), // a phone number, an address of a network or a time
		regexp.MustCompile(`^[A-Z]{1,5}[-_/]?\d{3,}[\dA-Z-]*$`),
	}
})

// looksLikeItsColumn reports whether a row of text has a cell that is shaped like those below it, or that is one of them.
func looksLikeItsColumn(r Record, below []Record) bool {
	below = slices.DeleteFunc(slices.Clone(below), func(b Record) bool { return b.String() == r.String() })
	for i, cell := range r.Cells {
		if len(below) == 0 || !strings.ContainsAny(cell, "0123456789@.") {
			continue
		}
		for _, shape := range dataShapes() {
			if shape.MatchString(cell) && !slices.ContainsFunc(below[:min(len(below), 5)], func(b Record) bool { return !shape.MatchString(b.cell(i)) }) {
				return true
			}
		}
	}
	return len(r.filled()) > 1 && len(below) > 1 && repeatsBelow(r, below[1:])
}

// repeatsBelow reports whether a cell of a row is also among the varied values of its column in other rows.
// A form that exports a ticked box as the box's name fills its column with that one value.
func repeatsBelow(r Record, rows []Record) bool {
	for i, cell := range r.Cells {
		same := func(b Record) bool { return b.cell(i) == cell && b.String() != r.String() }
		other := func(b Record) bool { return b.cell(i) != cell && !infer.IsMissing(b.cell(i)) }
		if !infer.IsMissing(cell) && slices.ContainsFunc(rows, same) && slices.ContainsFunc(rows, other) {
			return true
		}
	}
	return false
}
