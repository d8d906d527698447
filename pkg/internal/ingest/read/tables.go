package read

import (
	"bufio"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/ingest/read/layout"
)

const (
	// largestReport bounds the files that are searched for several tables. Those are made for the eye, and so are small.
	largestReport = 8 << 20
	mostTables    = 100
)

// tables finds the tables in delimited text: the main one, and any that stand above, below or beside it.
func (r *Reader) tables(ctx context.Context, f *File, o catalog.LoadOptions) ([]*Part, error) {
	whole, err := r.delimited(ctx, f, o)
	if err != nil || o.OneTable || o.SkipFooter != nil || f.size > largestReport {
		return []*Part{whole}, err
	}
	blocks, findings, err := whole.rows.(*delimited).blocks()
	if err != nil || len(blocks) == 1 {
		whole.findings = append(whole.findings, findings...)
		return []*Part{whole}, err
	}
	var parts []*Part
	for _, b := range blocks {
		p, err := r.blockPart(ctx, b, o)
		if errors.Is(err, ErrEmpty) {
			continue
		} else if err != nil {
			return nil, err
		}
		p.findings, findings = append(p.findings, findings...), nil
		parts = append(parts, p)
	}
	return parts, nil
}

func (d *delimited) blocks() (blocks []layout.Block, findings []finding.Finding, _ error) {
	text, err := bytesAt(d.file.content, 0, d.file.size)
	if err != nil {
		return nil, nil, err
	}
	for _, stacked := range layout.Stacked(strings.TrimPrefix(text, byteOrderMark), d.dialect, d.header, mostTables) {
		beside, said := layout.SideBySide(stacked)
		blocks, findings = append(blocks, beside...), append(findings, said...)
	}
	if len(blocks) > mostTables {
		return nil, nil, fmt.Errorf("it seems to hold more than %d tables; --one-table reads it as one", mostTables)
	}
	return blocks, findings, nil
}

func (r *Reader) blockPart(ctx context.Context, b layout.Block, o catalog.LoadOptions) (*Part, error) {
	copied := &File{}
	if err := r.replace(ctx, copied, strings.NewReader(strings.ReplaceAll(b.Text, "\r\n", "\n"))); err != nil {
		return nil, err
	}
	if o.Delimiter, o.Quote = b.Dialect.Separator, b.Dialect.Quoting; b.Name != "" {
		o.HeaderRow, o.HeaderRows, o.LabelRows = b.Line, nil, nil
	}
	p, err := r.delimited(ctx, copied, o)
	if err != nil || b.Name == "" {
		return p, err
	}
	p.Section, p.Secondary, p.firstColumn = b.Name, true, b.Column
	p.findings = append(p.findings, finding.Note("another_table", "it is another table, which starts on line %d in column %d, and was loaded apart; --one-table reads all as one",
		p.rows.(*delimited).header.Line, b.Column+1))
	if len(b.Titles) > 0 {
		p.findings = append(p.findings, finding.Note("title_left_out", "left out %s above its header: %s", finding.Count(len(b.Titles), "line"), finding.List(b.Titles)))
	}
	return p, nil
}

// unrule rewrites a list that is drawn with bars or dashes as CSV, line for line.
func (r *Reader) unrule(ctx context.Context, f *File, ruling layout.Ruling) ([]finding.Finding, error) {
	source, err := os.Open(f.content)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	var others []string
	err = r.generate(ctx, f, func(w io.Writer) error {
		lines, out := bufio.NewScanner(source), csv.NewWriter(w)
		lines.Buffer(nil, r.Limits.MaxRowMB<<20)
		for lines.Scan() && out.Error() == nil {
			line := strings.TrimPrefix(lines.Text(), byteOrderMark)
			cells, drawn := ruling.Cells(line)
			if !drawn {
				others = append(others, strings.TrimSpace(line))
			}
			_ = out.Write(cells) // Error reports a failure
		}
		if out.Flush(); errors.Is(lines.Err(), bufio.ErrTooLong) {
			return fmt.Errorf("a line is longer than %d MB; FLYQUERY_MAX_ROW_MB raises the limit", r.Limits.MaxRowMB)
		}
		return errors.Join(lines.Err(), out.Error())
	})
	if err != nil || len(others) == 0 {
		return nil, err
	}
	return []finding.Finding{finding.Note("title_left_out", "left out %s outside the ruled list: %s; --delimiter reads the file as it is", finding.Count(len(others), "line"), finding.List(others))}, nil
}
