package layout

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/ingest/read/infer"
)

// Footer is what stands below a table. Its offsets are within the text that it was found in.
type Footer struct {
	Start int // of the notes, or the end of the text
	// Totals are the rows just above Start that look like totals. Only the sums of the columns can tell.
	Totals   []Record
	Findings []finding.Finding
}

var noteOpening = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:(?:data )?(?:sources?|notes?|quelle)\s*:|(?:report )?(?:generated|exported|printed|created|downloaded)(?::| on\b| by\b| at\b| from\b)` +
		`|page \d|end of\b|copyright\b|confidential\b|©|\*|# |//|--|==|\x1a|\(?\d+ (?:row|record))`)
})

const (
	// mostFooterLines bounds the search, so that a table of sparse rows is not taken for notes.
	mostFooterLines = 30
	// mostTotalRows bounds the loads that it takes to put back rows which only looked like totals.
	mostTotalRows = 12
)

// FindFooter studies the last lines of a table's body.
func FindFooter(tail string, d Dialect, h Header, o catalog.LoadOptions) Footer {
	f := Footer{Start: len(tail)}
	if o.SkipFooter != nil {
		if lines := lastLines(tail, d, *o.SkipFooter); len(lines) > 0 {
			f.Start = lines[0].Start
		}
		return f
	}
	lines := lastLines(tail, d, mostFooterLines)
	notes := len(lines)
	for notes > 0 && isNote(lines[:notes], h) {
		notes--
	}
	if notes < len(lines) {
		f.Start = lines[notes].Start
		f.Findings = append(f.Findings, finding.Note("footer_left_out", "left out %s below the table: %s; --skip-footer 0 keeps them",
			finding.Count(len(lines)-notes, "line"), listRecords(lines[notes:])))
	}
	totals := notes
	for totals > max(0, notes-mostTotalRows) && (lines[totals-1].Labelled() || totals == notes && isBareTotal(lines[totals-1], h.Body)) {
		totals--
	}
	f.Totals = lines[totals:notes]
	return f
}

// lastLines reads filled lines backwards, and stops at one that may end a cell of several lines.
func lastLines(tail string, d Dialect, limit int) []Record {
	var lines []Record
	quote, _ := d.Marks()
	for end := len(tail); end > 0 && len(lines) < limit; {
		start := strings.LastIndex(tail[:end-1], "\n") + 1
		if quote != "" && strings.Count(tail[start:end], quote)%2 == 1 {
			break
		}
		if r := d.record(tail[:end], start); !r.blank() {
			lines = append(lines, r)
		} else if len(lines) > 0 {
			lines[len(lines)-1].apart = true
		}
		end = start
	}
	slices.Reverse(lines)
	return lines
}

// isNote judges the last of some lines.
func isNote(lines []Record, h Header) bool {
	r, width := lines[len(lines)-1], len(h.Names)
	filled, short := r.filled(), len(r.Cells) < width
	switch {
	case isMarkup(r):
		return true
	case width == 1:
		return inBlockOfNotes(lines, width) && opensNote(r)
	case r.Labelled() && !short:
		return false
	case inBlockOfNotes(lines, width):
		return opensNote(r) || !infer.IsValue(filled[0]) && (len(filled) == 1 || short || strings.HasSuffix(filled[0], ":"))
	case len(filled) > 1:
		return opensNote(r) && short
	case opensNote(r):
		return short || strings.Contains(filled[0], " ")
	default:
		return !infer.IsValue(filled[0]) && (holdsValues(h.Body, r.indent()) && r.indent() == 0 || short && strings.Count(filled[0], " ") > 2)
	}
}

// inBlockOfNotes reports whether no line since the last empty one is as full as a row.
func inBlockOfNotes(lines []Record, width int) bool {
	for _, r := range slices.Backward(lines) {
		if len(r.filled()) > max(1, width/2) && len(r.Cells) >= width && !strings.HasSuffix(r.filled()[0], ":") && !opensNote(r) {
			return false
		}
		if r.apart {
			return true
		}
	}
	return false
}

func opensNote(r Record) bool { return noteOpening().MatchString(r.filled()[0]) }
