package read

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/ingest/read/layout"
)

// What LoadOptions.Ragged may say.
const (
	PadRagged  = "pad"
	SkipRagged = "skip"
)

// The kinds of fault in the engine's table of rejected rows.
const (
	tooFew   = "MISSING COLUMNS"
	tooMany  = "TOO MANY COLUMNS"
	badQuote = "UNQUOTED VALUE"
	tooLong  = "LINE SIZE OVER MAXIMUM"
)

// fault is the first row that the engine rejects for one reason.
type fault struct {
	kind   string
	rows   int64
	offset int64 // in what the engine reads
}

func (d *delimited) mend(ctx context.Context, r *Reader) ([]finding.Finding, error) {
	if d.mended {
		return nil, nil
	}
	faults, err := d.faultsInBestQuoting(ctx, r)
	if err != nil {
		return nil, err
	}
	var findings []finding.Finding
	for _, f := range faults {
		found, err := d.judge(f)
		if err != nil {
			return nil, err
		}
		findings = append(findings, found...)
	}
	d.mended = true
	strays, err := d.countStrays(ctx, r)
	return append(findings, strays...), err
}

func (d *delimited) faultsInBestQuoting(ctx context.Context, r *Reader) ([]fault, error) {
	misquoted := func(faults []fault) bool {
		return slices.ContainsFunc(faults, func(f fault) bool { return f.kind == badQuote })
	}
	faults, err := d.faults(ctx, r)
	if err != nil || !misquoted(faults) || d.options.Quote != "" {
		return faults, err
	}
	for _, style := range layout.Quotings(d.dialect.Separator) {
		other := *d
		other.dialect.Quoting = style
		if others, err := other.faults(ctx, r); err == nil && len(others) == 0 {
			d.dialect = other.dialect
			return nil, nil
		}
	}
	return faults, ctx.Err()
}

func (d *delimited) faults(ctx context.Context, r *Reader) ([]fault, error) {
	err := r.Engine.Exec(ctx, "DROP TABLE IF EXISTS temp.reject_errors", "DROP TABLE IF EXISTS temp.reject_scans",
		"SELECT count(c0) FROM "+d.scan("store_rejects = true"))
	if err != nil {
		return nil, err
	}
	result, err := r.Engine.Run(ctx, "SELECT error_type, count(DISTINCT line), min(line_byte_position) AS first FROM reject_errors GROUP BY ALL ORDER BY first, error_type DESC", 0)
	faults := make([]fault, len(result.Rows))
	for i, row := range result.Rows {
		faults[i] = fault{kind: row[0].Text, rows: wholeNumber(row[1].Text), offset: wholeNumber(row[2].Text)}
	}
	return faults, err
}

// wholeNumber reads a count that the engine wrote.
func wholeNumber(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

// judge decides whether the load can go on despite a fault.
func (d *delimited) judge(f fault) ([]finding.Finding, error) {
	row, err := d.recordAt(f.offset)
	switch {
	case err != nil:
		return nil, err
	case f.kind == tooLong:
		return nil, d.longRowError(row.Line)
	case f.kind == tooFew:
		d.short = true
		return nil, nil
	case d.options.Ragged == SkipRagged:
		d.malformed = true
		return []finding.Finding{finding.Note("rows_left_out", "left out %s with too many fields or a stray quote, first on line %d: %s",
			finding.Count(f.rows, "row"), row.Line, finding.Quote(row.String()))}, nil
	case f.kind == tooMany:
		return nil, fmt.Errorf("line %d has %d fields, but the header has %d: %s; put quotes around a value that holds the separator, or leave such rows out with --ragged skip",
			row.Line, len(row.Cells), len(d.header.Names), finding.Quote(strings.Join(row.Cells, d.dialect.Separator)))
	default:
		return nil, quoteError(row.Line, row.String())
	}
}

func quoteError(line int, row string) error {
	return fmt.Errorf("line %d has a quote that is not closed, or text after a closing quote: %s; mend the line, take quotes as plain text with --quote none, or leave such rows out with --ragged skip",
		line, finding.Quote(row))
}

func (d *delimited) longRowError(line int) error {
	return fmt.Errorf("line %d is longer than %d MB, or has a quote that is not closed; FLYQUERY_MAX_ROW_MB raises the limit", line, d.maxRowSize>>20)
}

// dropped is true of a short row that is left out. Unless the user says otherwise, that is a label with no other field.
func (d *delimited) dropped() string {
	switch {
	case !d.short || d.options.Ragged == PadRagged:
		return "false"
	case d.options.Ragged == SkipRagged:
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
	return fmt.Sprintf("line %d: %s", line, finding.Quote(strings.Join(cells, d.dialect.Separator)))
}

// recordAt returns the first filled record at an offset that the engine reported, which counts from 1.
func (d *delimited) recordAt(offset int64) (layout.Record, error) {
	if offset = max(0, offset-1); !d.withHeader {
		offset += d.start
	}
	rest, err := bytesAt(d.file.content, offset, firstWindow)
	if err != nil {
		return layout.Record{}, err
	}
	row := strings.TrimLeft(rest, "\r\n")
	r := append(layout.Split(row, d.dialect, 1), layout.Record{})[0]
	r.Line, err = lineAt(d.file.content, offset+int64(len(rest)-len(row)))
	return r, err
}

// lineAt gives the line, from 1, that holds a byte.
func lineAt(path string, offset int64) (int, error) {
	source, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer source.Close()
	line, scanner := 1, blocks(io.LimitReader(source, offset))
	for scanner.Scan() {
		line += strings.Count(scanner.Text(), "\n")
	}
	return line, scanner.Err()
}

// lineWhere searches the body, for the sake of a message. It gives 0 when it finds nothing.
func (d *delimited) lineWhere(wanted func(layout.Record) bool) int {
	for at, window := d.start, int64(firstWindow); at < d.end; {
		text, err := bytesAt(d.file.content, at, window)
		records := layout.Split(text, d.dialect, len(text))
		if err != nil || len(records) == 0 {
			break
		}
		if at+window < d.file.size {
			records = records[:len(records)-1] // the window cut it short
		}
		if i := slices.IndexFunc(records, wanted); i >= 0 {
			line, _ := lineAt(d.file.content, at+int64(records[i].Start))
			return line
		}
		if len(records) == 0 {
			window *= 8
		} else {
			at += int64(records[len(records)-1].End)
		}
	}
	return 0
}
