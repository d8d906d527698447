package layout

import (
	"cmp"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ingest/read/infer"
)

// HeadRecords is how many records of a file's start are studied.
const HeadRecords = 100

// separators are in order of preference: a comma is the likeliest to be part of a value.
var separators = []string{"\t", ";", "|", ","}

// separatorNamed gives the character that a --delimiter names.
func separatorNamed(name string) string {
	return cmp.Or(map[string]string{"tab": "\t", `\t`: "\t", "space": " ", "none": NoSeparator}[name], name)
}

// Sniff chooses the dialect under which the start of a file is most like a table.
func Sniff(head string, o catalog.LoadOptions) Dialect {
	with := func(separator string) Dialect {
		return Dialect{Separator: separator, Quoting: cmp.Or(o.Quote, quoting(head, separator))}
	}
	firstLine, _, _ := strings.Cut(head, "\n")
	if stated := cmp.Or(separatorNamed(o.Delimiter), statedSeparator(firstLine)); stated != "" {
		return with(stated)
	}
	best, bestScore := NoSeparator, 0
	for _, separator := range separators {
		if !strings.Contains(head, separator) {
			continue
		}
		if score := regularity(Split(head, with(separator), HeadRecords)); score > bestScore {
			best, bestScore = separator, score
		}
	}
	return with(best)
}

// statedSeparator reads the line "sep=;", with which a file tells a spreadsheet its separator.
func statedSeparator(line string) string {
	stated, ok := strings.CutPrefix(strings.Trim(line, "\"\r"), "sep=")
	if !ok || len(stated) != 1 {
		return ""
	}
	return stated
}

// Quotings lists the styles that may be assumed with a separator, likeliest
// first. Programs that write tabs or bars often quote nothing.
func Quotings(separator string) []string {
	if separator == "\t" || separator == "|" || separator == NoSeparator {
		return []string{DoubleQuotes, Backslashes, NoQuotes}
	}
	return []string{DoubleQuotes, Backslashes}
}

func quoting(head, separator string) string {
	if strings.HasPrefix(head, "'") && strings.Contains(head, "'"+separator+"'") {
		return SingleQuotes
	}
	if header, _, _ := strings.Cut(head, "\n"); !strings.Contains(head, `"`) || separator == NoSeparator && strings.HasPrefix(header, `"`) {
		return DoubleQuotes
	}
	for _, style := range Quotings(separator) {
		records := Split(head, Dialect{separator, style}, HeadRecords)
		whole := records[:max(1, len(records)-1)] // the last may be cut short
		if !slices.ContainsFunc(whole, func(r Record) bool { return r.Broken }) {
			return style
		}
	}
	return DoubleQuotes
}

// regularity scores how well a separator divides the records, or gives 0 when they are one column.
func regularity(records []Record) int {
	records = withoutBlanks(records)
	divided := slices.DeleteFunc(slices.Clone(records), func(r Record) bool { return len(r.Cells) < 2 || r.Broken })
	if len(divided) == 0 {
		return 0
	}
	width, count := usualWidth(divided)
	if len(records[0].Cells) < 2 && !isTitled(records, width, count) {
		return 0
	}
	return count*1000 + min(width, 999)
}

// isTitled tells a title above a table from the header of a list whose values hold the separator.
func isTitled(records []Record, width, count int) bool {
	first := slices.IndexFunc(records, func(r Record) bool { return len(r.Cells) == width })
	if count < 2 || count*2 <= len(records)-first {
		return false
	}
	if first > 1 || records[first].apart || width > 2 && !infer.IsValue(strings.Join(records[first].Cells, ",")) {
		return true
	}
	return records[first].labels() && slices.ContainsFunc(records[first:], func(r Record) bool { return !r.labels() })
}
