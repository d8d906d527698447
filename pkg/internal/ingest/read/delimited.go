package read

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ingest/read/infer"
	"flyquery/pkg/internal/ingest/read/layout"
	"flyquery/pkg/internal/text"
)

// delimited are the rows of a CSV file, or of a sheet that was written as one.
type delimited struct {
	file       *File
	options    catalog.LoadOptions
	dialect    layout.Dialect
	header     layout.Header
	maxRowSize int64

	start, end int64           // the body's bytes in the file
	totals     []layout.Record // rows after end that await the sums of the columns
	totalsEnd  int64
	top        *layout.Record // a row before start that does so too

	path       string // what the engine reads: the file itself, or a copy of the body
	withHeader bool   // path starts with the header

	// These are found by mend.
	mended, short, malformed bool
}

func (r *Reader) delimited(ctx context.Context, f *File, o catalog.LoadOptions) (*Part, error) {
	d := &delimited{file: f, options: o, maxRowSize: int64(r.Limits.MaxRowMB) << 20}
	if f.longestLine > d.maxRowSize {
		line, err := lineAt(f.content, f.longestLineEnd)
		return nil, cmp.Or(err, d.longRowError(line))
	}
	if err := d.findHeader(); err != nil {
		return nil, err
	}
	footer, err := d.findFooter()
	if err != nil {
		return nil, err
	}
	p := &Part{rows: d, separator: d.dialect.Separator, mayHoldNUL: f.nul, lacks: d.lacks(), findings: append(d.header.Findings, footer.Findings...)}
	for i, header := range d.header.Names {
		p.Columns = append(p.Columns, Column{Header: header})
		if i < len(d.header.Descriptions) && Name(d.header.Descriptions[i]) != Name(header) {
			p.Columns[i].description = d.header.Descriptions[i]
		}
	}
	return p, d.cutBody(ctx, r)
}

// lacks says what the survey rules out. Only quotes or an escape can put a line end or the separator in a cell.
func (d *delimited) lacks() (lacks infer.Lacks) {
	if !d.file.beyondASCII {
		lacks |= infer.NonASCII
	}
	bare := !d.file.quotes && d.dialect.Quoting != layout.SingleQuotes && d.dialect.Quoting != layout.Backslashes
	if bare && (!d.file.tabs || d.dialect.Separator == "\t") {
		lacks |= infer.Breaks
	}
	return lacks
}

const firstWindow = 32 << 10

func (d *delimited) findHeader() error {
	if bytes.HasPrefix(d.file.start, []byte(byteOrderMark)) {
		d.start = int64(len(byteOrderMark))
	}
	wanted := layout.HeadRecords + d.options.HeaderRow
	for window := int64(firstWindow); ; window *= 8 {
		head, err := bytesAt(d.file.content, d.start, window)
		if err != nil {
			return err
		}
		whole := d.start+window >= d.file.size
		if !whole && window < d.maxRowSize && strings.Count(head, "\n") < wanted {
			continue
		}
		if whole && strings.Trim(head, " \t\r\n,;|\"") == "" {
			return ErrEmpty
		}
		d.dialect = layout.Sniff(head, d.options)
		records := layout.Split(head, d.dialect, wanted)
		if last := len(records) - 1; !whole && records[last].End == len(head) {
			records = records[:last] // the window cut it short
		}
		var found bool
		switch d.header, found = layout.FindHeader(records, d.options); {
		case found && slices.ContainsFunc(d.header.Rows, func(r layout.Record) bool { return r.Broken }):
			return quoteError(d.header.Rows[0].Line, d.header.Rows[0].String())
		case found:
			d.startBody()
			return nil
		case !whole && window < d.maxRowSize:
		case !whole:
			return d.longRowError(len(records) + 1)
		case d.options.HeaderRow > 1:
			return fmt.Errorf("it has nothing on or after line %d, which --header-row names", d.options.HeaderRow)
		default:
			return ErrEmpty
		}
	}
}

// startBody moves start past the header, and past a total that may stand under it.
func (d *delimited) startBody() {
	if top, ok := d.header.TotalOnTop(); ok && d.options.SkipFooter == nil {
		d.top = &top
		d.start += int64(top.End)
	} else {
		d.start += int64(d.header.End)
	}
}

func (d *delimited) findFooter() (layout.Footer, error) {
	window := int64(firstWindow + 500*len(d.header.Names))
	if d.options.SkipFooter != nil {
		window *= int64(1 + *d.options.SkipFooter/30)
	}
	from := max(d.start, d.file.size-window)
	tail, err := bytesAt(d.file.content, from, window)
	if from > d.start {
		_, whole, _ := strings.Cut(tail, "\n")
		from, tail = from+int64(len(tail)-len(whole)), whole
	}
	footer := layout.FindFooter(tail, d.dialect, d.header, d.options)
	d.end, d.totals = from+int64(footer.Start), footer.Totals
	if len(d.totals) > 0 {
		d.end, d.totalsEnd = from+int64(d.totals[0].Start), d.end
	}
	return footer, err
}

// cutBody copies the body out of a file that has more around it than a plain header.
func (d *delimited) cutBody(ctx context.Context, r *Reader) (err error) {
	rows := d.header.Rows
	d.withHeader = d.top == nil && d.end == d.file.size && len(rows) == 1 && rows[0].Line == 1 && rows[0].End == d.header.End && len(rows[0].Cells) == len(d.header.Names)
	if d.path = d.file.content; !d.withHeader {
		d.path, err = r.section(ctx, d.file.content, d.start, d.end)
	}
	return err
}

// scan is SQL for the engine's reader, with every guess of its own turned off.
func (d *delimited) scan(extra ...string) string {
	quote, escape := d.dialect.Marks()
	longest := min(d.maxRowSize, d.file.size+16)
	options := append([]string{
		literalPath(d.path),
		"columns = {" + joinEach(len(d.header.Names), func(i int) string { return cellName(i) + ": 'VARCHAR'" }) + "}",
		"auto_detect = false, hive_partitioning = false, compression = 'none'",
		fmt.Sprintf("header = %t, max_line_size = %d, buffer_size = %d", d.withHeader, longest, 2*longest),
		"delim = " + text.QuoteString(d.dialect.Separator),
		"quote = " + text.QuoteString(quote),
		"escape = " + text.QuoteString(escape),
	}, extra...)
	return "read_csv(" + strings.Join(options, ", ") + ")"
}

// tolerantScan reads what mend found. A field that a short row lacks is NULL, and an empty one is not.
func (d *delimited) tolerantScan() string {
	var extra []string
	if d.short {
		extra = append(extra, `null_padding = true, nullstr = chr(1)`, fmt.Sprintf("parallel = %t", !d.file.quotes && d.dialect.Quoting != layout.SingleQuotes))
	}
	if d.malformed {
		extra = append(extra, "ignore_errors = true")
	}
	return d.scan(extra...)
}

func (d *delimited) query() string {
	if !d.mended {
		return fmt.Sprintf("FROM %s WHERE CASE WHEN %s THEN error('a row is not data') ELSE true END", d.scan(), d.stray())
	}
	cells := joinEach(len(d.header.Names), func(i int) string { return fmt.Sprintf("nullif(c%d, '') AS c%[1]d", i) })
	return fmt.Sprintf("SELECT %s FROM (FROM %s WHERE NOT (%s OR %s))", cells, d.tolerantScan(), d.stray(), d.dropped())
}

// stray is true of an empty row and of a repeated header. It looks past the first cell only when it must.
func (d *delimited) stray() string {
	names := d.header.Names
	if len(names) == 1 {
		return "coalesce(trim(c0), '') = ''"
	}
	squeezed := strings.ReplaceAll(strings.Join(names, ""), " ", "")
	return fmt.Sprintf("CASE WHEN c0 IS NULL OR c0 < '!' OR c0 = %s THEN replace(concat(%s), ' ', '') IN ('', %s) ELSE false END",
		text.QuoteString(names[0]), joinEach(len(names), cellName), text.QuoteString(squeezed))
}
