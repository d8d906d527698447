package layout

import (
	"slices"
	"strings"
)

// tableStart passes over titles, and the details that an export writes above its table.
func tableStart(records []Record) int {
	most := 0
	for _, r := range records {
		most = max(most, len(r.filled()))
	}
	width, _ := usualWidth(records)
	for i, r := range records[:len(records)-1] {
		if !isMarkup(r) && !isPreamble(records[i:], most, width) {
			return i
		}
	}
	return len(records) - 1
}

// isMarkup recognises a line that is meant for a program.
func isMarkup(r Record) bool {
	return r.Extent() == 1 && (strings.HasPrefix(r.Cells[0], "sep=") && len(r.Cells[0]) <= len("sep=;") || strings.HasPrefix(r.Cells[0], "```"))
}

// isPreamble judges the first of some records, in a table whose fullest row has most cells and whose usual row has width fields.
func isPreamble(records []Record, most, width int) bool {
	r, next, filled := records[0], records[1], records[0].filled()
	// heading is the first row below that is as full as a header.
	heading := 1 + slices.IndexFunc(records[1:], func(b Record) bool {
		return len(b.filled()) > max(len(filled), most/2) || len(b.filled()) == most
	})
	named := heading > 0 && !isHeadless(records[heading], records[heading+1:])
	switch {
	case most < 2:
		return next.apart && len(records) > 2 && strings.Contains(filled[0], " ")
	case len(filled) == 1 && r.Cells[0] == "" && most == 2 && !next.labels():
		return false // ",value" above labelled numbers
	case len(filled) == 1:
		return named || len(r.Cells) < width || next.apart
	case strings.HasSuffix(filled[0], ":") && len(filled) == 2, strings.HasPrefix(filled[0], "# ") && len(r.Cells) != width:
		return named
	case groupsColumns(r, next) && next.labels() && (hasGaps(next) || hasValuesBelow(records[1:])):
		return true
	case len(filled) < most && (len(r.Cells) < width || len(filled)*2 <= most) && named && records[heading].labels():
		return !r.labels() || heading > 1 || next.apart || hasValuesBelow(records[heading:])
	default:
		return len(filled) == 2 && endsAtHeading(records)
	}
}

func hasValuesBelow(records []Record) bool { return len(records) > 1 && !records[1].labels() }

// endsAtHeading reports whether the records start with a block of names and
// values, followed by an empty line and a header.
func endsAtHeading(records []Record) bool {
	for i, r := range records[1 : len(records)-1] {
		filled := len(r.filled())
		if r.apart && filled > 2 {
			return len(records[i+2].filled()) > 2 && !isHeadless(r, records[i+2:]) || r.labels() && hasValuesBelow(records[i+1:])
		}
		if r.apart && filled == 2 || filled > 2 {
			return r.labels() && hasValuesBelow(records[i+1:]) && slices.ContainsFunc(records[:i+1], func(b Record) bool { return !b.labels() })
		}
	}
	return false
}

// groupsColumns reports whether a row has a few labels spread over the columns of the row beneath.
func groupsColumns(r, below Record) bool {
	filled := len(r.filled())
	spread := r.Extent()-below.indent() > filled || filled > 1 && hasGaps(below)
	return spread && !below.apart && r.labels() && filled < below.Extent() && len(below.filled()) > 1 &&
		(hasGaps(below) || below.indent() > r.indent() || filled*3 <= below.Extent()*2)
}

// hasGaps reports whether a row cannot name the columns alone: a label repeats, or is missing after the first.
func hasGaps(r Record) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(r.filled())))) < r.Extent()-r.indent()
}
