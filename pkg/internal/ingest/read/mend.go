package read

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/ingest/read/layout"
)

// What LoadOptions.Ragged may say.
const (
	padRagged  = "pad"
	skipRagged = "skip"
)

// mend looks for a style of quoting that explains every row, and otherwise allows for rows of the wrong length.
func (d *delimited) mend(ctx context.Context, r *Reader) ([]finding.Finding, error) {
	if d.mended {
		return nil, nil
	}
	d.mended = true
	styles := []string{d.dialect.Quoting}
	if d.options.Quote == "" && d.file.quotes {
		styles = append(styles, slices.DeleteFunc(layout.Quotings(d.dialect.Separator), func(s string) bool { return s == styles[0] })...)
	}
	for _, d.dialect.Quoting = range styles {
		if findings, err := d.countStrays(ctx, r); !isDataFault(err) {
			return findings, err
		}
	}
	d.dialect.Quoting, d.short = styles[0], true
	skipped, err := d.findMalformed(ctx)
	if err != nil {
		return nil, err
	}
	d.malformed = len(skipped) > 0
	findings, err := d.countStrays(ctx, r)
	return append(findings, skipped...), err
}

// findMalformed names the line of a fault. The engine cannot be asked: once it
// is told to pad short rows, it drops all that follows an open quote without a word.
func (d *delimited) findMalformed(ctx context.Context) ([]finding.Finding, error) {
	var first layout.Record
	count := 0
	for row := range d.records() {
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case int64(row.End-row.Start) >= d.maxRowSize:
			return nil, d.longRowError(row.Line)
		case row.Broken:
			return nil, quoteError(row.Line, row.String())
		case row.Extent() <= len(d.header.Names):
		case d.options.Ragged != skipRagged:
			return nil, fmt.Errorf(
				"line %d has %d fields, but the header has %d: %s; put quotes around a value that holds the separator, or leave such rows out with --ragged skip",
				row.Line, len(row.Cells), len(d.header.Names), d.show(row.Cells))
		default:
			if count++; count == 1 {
				first = row
			}
		}
	}
	if count == 0 {
		return nil, nil
	}
	return []finding.Finding{finding.Note("rows_left_out", "left out %s with too many fields, as on line %d: %s",
		finding.Count(count, "row"), first.Line, d.show(first.Cells))}, nil
}

func (d *delimited) show(cells []string) string {
	return finding.Quote(strings.Join(cells, d.dialect.Separator))
}

// wholeNumber reads a count that the engine wrote.
func wholeNumber(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

func quoteError(line int, row string) error {
	return fmt.Errorf("line %d has a quote that is not closed, or text after a closing quote: %s; mend the line, or take quotes as plain text with --quote none",
		line, finding.Quote(row))
}

func (d *delimited) longRowError(line int) error {
	return fmt.Errorf("line %d is longer than %d MB, or has a quote that is not closed; FLYQUERY_MAX_ROW_MB raises the limit", line, d.maxRowSize>>20)
}

// dropped is true of a short row that is left out. Unless the user says otherwise, that is a label with no other field.
func (d *delimited) dropped() string {
	switch {
	case !d.short || d.options.Ragged == padRagged:
		return "false"
	case d.options.Ragged == skipRagged:
		return cellName(len(d.header.Names)-1) + " IS NULL"
	default:
		return `c1 IS NULL AND NOT regexp_matches(c0, '^\s*\d')`
	}
}

func (d *delimited) countStrays(ctx context.Context, r *Reader) ([]finding.Finding, error) {
	width := len(d.header.Names)
	short := "false"
	if d.short {
		short = cellName(width-1) + " IS NULL"
	}
	result, err := r.Engine.Run(ctx, fmt.Sprintf(`
		SELECT CASE WHEN %s THEN CASE WHEN trim(concat(%s)) = '' THEN 'empty' ELSE 'header' END WHEN %s THEN 'dropped' ELSE 'padded' END AS fate,
			count(*), min(concat_ws(chr(31), %[2]s))
		FROM %[4]s WHERE %[1]s OR %[5]s GROUP BY ALL ORDER BY fate`,
		d.stray(), joinEach(width, cellName), d.dropped(), d.tolerantScan(), short), 0)
	report := finding.Doubt
	if d.options.Ragged != "" {
		report = finding.Note
	}
	var findings []finding.Finding
	for _, row := range result.Rows {
		rows := finding.Count(wholeNumber(row[1].Text), "row")
		switch row[0].Text {
		case "empty":
			findings = append(findings, finding.Note("empty_rows", "left out %s with no values", rows))
		case "header":
			findings = append(findings, finding.Note("repeated_header", "left out %s repeating the header", rows))
		case "dropped":
			findings = append(findings, report("short_rows", "left out %s with too few fields, as on %s; --ragged pad keeps such rows, and --ragged skip leaves them out", rows, d.showShort(row[2].Text)))
		default:
			findings = append(findings, report("short_rows", "kept %s with too few fields, as on %s; the rest of each is empty; --ragged pad confirms that, and --ragged skip leaves them out", rows, d.showShort(row[2].Text)))
		}
	}
	return findings, err
}

func (d *delimited) showShort(joined string) string {
	cells := strings.Split(joined, "\x1f")
	line := d.lineWhere(func(r layout.Record) bool {
		return slices.EqualFunc(r.Cells, cells, func(a, b string) bool { return a == strings.TrimSpace(b) })
	})
	return fmt.Sprintf("line %d: %s", line, d.show(cells))
}

// records goes through the body, to check it or to name a line, never to load it. It stops early if the file cannot be read.
func (d *delimited) records() iter.Seq[layout.Record] {
	return func(yield func(layout.Record) bool) {
		line, err := lineAt(d.file.content, d.start)
		for at, window := d.start, int64(firstWindow); at < d.end && err == nil; {
			var text string
			text, err = bytesAt(d.file.content, at, min(window, d.end-at))
			records := layout.Split(text, d.dialect, len(text))
			if len(records) == 0 {
				return
			}
			if at+window < d.end && (len(records) > 1 || window < d.maxRowSize) {
				records = records[:len(records)-1] // the window cut it short
			}
			end := 0
			for _, r := range records {
				if r.Line, end = r.Line+line-1, r.End; !yield(r) {
					return
				}
			}
			if at, line = at+int64(end), line+strings.Count(text[:end], "\n"); end == 0 {
				window *= 8
			}
		}
	}
}

// lineWhere gives the line of the first record that is wanted, or 0.
func (d *delimited) lineWhere(wanted func(layout.Record) bool) int {
	for r := range d.records() {
		if wanted(r) {
			return r.Line
		}
	}
	return 0
}
