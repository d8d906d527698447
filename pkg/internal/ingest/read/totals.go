package read

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/ingest/read/infer"
	"flyquery/pkg/internal/ingest/read/layout"
	"flyquery/pkg/internal/text"
)

// confirmTotals checks the rows that were held back as totals against the loaded
// columns. It reports false when some were data after all, and have been put back.
func (j *job) confirmTotals(ctx context.Context, loaded []catalog.Column, subtotalled bool) (bool, error) {
	confirmed := true
	for i, p := range j.Parts {
		d, ok := p.rows.(*delimited)
		if !ok || len(d.totals) == 0 {
			continue
		}
		sums, err := j.sums(ctx, i, loaded)
		if err != nil {
			return false, err
		}
		if !sumsUp(d.totals[0], sums, subtotalled) {
			confirmed = false
			if err := d.putBackTotal(ctx, j.Reader); err != nil {
				return false, err
			}
			continue
		}
		for _, row := range d.totals {
			p.findings = append(p.findings, finding.Note("total_left_out", "left out the totals below the table: %s; --skip-footer 0 keeps them", finding.Quote(row.String())))
		}
		d.totals = nil
	}
	return confirmed, nil
}

// putBackTotal returns the first row that was held back to the body.
func (d *delimited) putBackTotal(ctx context.Context, r *Reader) error {
	if len(d.totals) == 1 {
		d.end = d.totalsEnd
	} else {
		d.end += int64(d.totals[1].Start - d.totals[0].Start)
	}
	d.totals = d.totals[1:]
	return d.cutBody(ctx, r)
}

// sum is what a row of totals might say of one column.
type sum struct{ total, count float64 }

// sums gives the sum of each of a part's columns that holds numbers.
func (j *job) sums(ctx context.Context, part int, loaded []catalog.Column) ([]sum, error) {
	p := j.Parts[part]
	numeric := map[string]bool{}
	for _, c := range loaded {
		numeric[c.Name] = c.Kind.Numeric()
	}
	query := "SELECT " + joinEach(len(p.Columns), func(i int) string {
		if name := p.Columns[i].Name; numeric[name] {
			return fmt.Sprintf("sum(%s::DOUBLE), count(%[1]s)", text.QuoteName(name))
		}
		return "0, 0"
	}) + ", count(*) FROM " + j.Storage
	if j.Labels != nil {
		query += " WHERE " + SourceColumn + " = " + text.QuoteString(j.Labels[part])
	}
	result, err := j.Engine.Run(ctx, query, 0)
	if err != nil {
		return nil, err
	}
	sums := make([]sum, len(p.Columns))
	for i := range sums {
		sums[i].total, _ = strconv.ParseFloat(result.Rows[0][2*i].Text, 64)
		sums[i].count = float64(wholeNumber(result.Rows[0][2*i+1].Text))
	}
	return sums, nil
}

// sumsUp reports whether a row holds the columns' totals. A labelled row needs
// one number that agrees, since others may be rates; a bare row needs all.
func sumsUp(row layout.Record, sums []sum, subtotalled bool) bool {
	agree, labelled := 0, row.Labelled()
	for i, cell := range row.Cells[:min(len(row.Cells), len(sums))] {
		s := sums[i]
		rounding := math.Abs(s.total) * 0.002
		switch {
		case cell == "":
		case s.count > 1 && isNear(cell, s.total, 0),
			labelled && isNear(cell, s.total, rounding),
			labelled && subtotalled && isNear(cell, s.total/2, rounding),
			row.Averaged() && s.count > 0 && isNear(cell, s.total/s.count, 0.5):
			agree++
		case !labelled:
			return false
		}
	}
	return agree > 0
}

// isNear allows for rounding to cents, besides the tolerance. A sum of nothing proves nothing.
func isNear(cell string, want, tolerance float64) bool {
	return want != 0 && slices.ContainsFunc(infer.ParseAmount(cell), func(got float64) bool { return math.Abs(got-want) <= tolerance+0.0051 })
}

// totalsWithin looks in the first column of text for rows that call themselves totals, which would be counted twice.
func (j *job) totalsWithin(ctx context.Context, loaded []catalog.Column) ([]finding.Finding, error) {
	i := slices.IndexFunc(loaded, func(c catalog.Column) bool { return c.Kind == catalog.KindText })
	_, fromText := j.Parts[0].rows.(*delimited)
	if i < 0 || i > 1 || !fromText || j.Options.SkipFooter != nil || !slices.ContainsFunc(loaded, func(c catalog.Column) bool { return c.Kind.Numeric() }) {
		return nil, nil
	}
	result, err := j.Engine.Run(ctx, fmt.Sprintf("SELECT count(*), min(%s) FROM %s WHERE regexp_full_match(%[1]s, %[3]s)",
		text.QuoteName(loaded[i].Name), j.Storage, text.QuoteString(layout.TotalLabel)), 0)
	if err != nil || result.Rows[0][1].IsNull() {
		return nil, err
	}
	return []finding.Finding{finding.Doubt("totals_kept",
		"kept %s labelled like %s, which a sum would count twice if they are totals; --skip-footer N leaves out the last N rows, and --skip-footer 0 confirms that all are data",
		finding.Count(wholeNumber(result.Rows[0][0].Text), "row"), finding.Quote(result.Rows[0][1].Text))}, nil
}
