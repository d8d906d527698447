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
func (j *job) confirmTotals(ctx context.Context, loaded []catalog.Column) (bool, error) {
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
		row := d.totals[0]
		if sumsUp(row, sums) {
			for _, row := range d.totals {
				p.findings = append(p.findings, finding.Note("total_left_out", "left out the totals below the table: %s; --skip-footer 0 keeps them", finding.Quote(row.String())))
			}
			d.totals = nil
			continue
		}
		if d.totals, d.end, confirmed = d.totals[1:], d.end+int64(row.End-row.Start), false; len(d.totals) == 0 {
			d.end = d.totalsEnd
		} else {
			d.end += int64(d.totals[0].Start - row.End)
		}
		if err := d.cutBody(ctx, j.Reader); err != nil {
			return false, err
		}
	}
	return confirmed, nil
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
func sumsUp(row layout.Record, sums []sum) bool {
	agree, differ := 0, 0
	for i, cell := range row.Cells[:min(len(row.Cells), len(sums))] {
		s := sums[i]
		near := func(want, tolerance float64) bool {
			return s.count > 0 && want != 0 && slices.ContainsFunc(infer.ParseAmount(cell), func(got float64) bool { return math.Abs(got-want) <= tolerance })
		}
		rounding := 0.0051
		if row.Labelled() {
			rounding = max(rounding, math.Abs(s.total)*0.002)
		}
		switch {
		case cell == "":
		case near(s.total, rounding) && (s.count > 1 || row.Labelled()),
			row.Labelled() && (near(s.total/2, rounding) || row.Averaged() && near(s.total/s.count, 0.51)): // half, when subtotals were counted too
			agree++
		default:
			differ++
		}
	}
	return agree > 0 && (differ == 0 || row.Labelled())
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
