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
		if !ok || !d.holdsTotals() {
			continue
		}
		sums, err := j.sums(ctx, i, loaded)
		if err != nil {
			return false, err
		}
		findings, settled := d.judgeBottom(sums, subtotalled)
		if p.findings = append(p.findings, findings...); settled {
			findings, settled = d.judgeTop(sums, subtotalled)
			p.findings = append(p.findings, findings...)
		}
		if confirmed = confirmed && settled; !settled {
			if err := d.cutBody(ctx, j.Reader); err != nil {
				return false, err
			}
		}
	}
	return confirmed, nil
}

func (d *delimited) holdsTotals() bool { return len(d.totals) > 0 || d.top != nil }

// judgeBottom leaves out the rows that were held back below the table, or else returns the first to the body and reports false.
func (d *delimited) judgeBottom(sums []sum, subtotalled bool) (findings []finding.Finding, settled bool) {
	if len(d.totals) == 0 {
		return nil, true
	}
	row := d.totals[0]
	agree, differ := compare(row, sums, subtotalled)
	switch named := row.MayBeAName(d.header.Names); {
	case named && agree > 1 && differ == 0, !named && agree > 0, !named && !subtotalled && row.Labelled() && sumUpTogether(d.totals, sums):
		shown := make([]string, len(d.totals))
		for i, total := range d.totals {
			shown[i] = total.String()
		}
		d.totals = nil
		return []finding.Finding{finding.Note("total_left_out", "left out the totals below the table: %s; --skip-footer 0 keeps them", finding.List(shown))}, true
	case agree > 0 && (differ == 0 || !row.Described()):
		findings = append(findings, finding.Doubt("totals_kept",
			"kept %s as data, though it holds the sum of the rows above; --skip-footer N leaves out the last N rows, and --skip-footer 0 confirms that all are data", finding.Quote(row.String())))
	}
	if d.totals = d.totals[1:]; len(d.totals) == 0 {
		d.end = d.totalsEnd
	} else {
		d.end += int64(d.totals[0].Start - row.Start)
	}
	return findings, false
}

// sumUpTogether reports whether rows that each total a share of the table, as "Total: Search" does, end in its total or add up to it.
func sumUpTogether(rows []layout.Record, sums []sum) bool {
	if len(rows) < 2 {
		return false
	}
	for i, s := range sums {
		together := 0.0
		for _, row := range rows {
			if i < len(row.Cells) && isNear(row.Cells[i], s.total, 0) {
				return true
			} else if i < len(row.Cells) {
				together += append(infer.ParseAmount(row.Cells[i]), 0)[0]
			}
		}
		if s.total != 0 && math.Abs(together-s.total) < 0.0051 {
			return true
		}
	}
	return false
}

// judgeTop is judgeBottom for a total under the header. One whose label has a field to itself needs no proof.
func (d *delimited) judgeTop(sums []sum, subtotalled bool) (findings []finding.Finding, settled bool) {
	row := d.top
	if d.top = nil; row == nil {
		return nil, true
	}
	if agree, _ := compare(*row, sums, subtotalled); agree == 0 && row.Extent() <= len(d.header.Names) {
		d.start -= int64(row.End - d.header.End)
		return nil, false
	}
	return []finding.Finding{finding.Note("total_left_out", "left out the totals under the header: %s; --skip-footer 0 keeps them", finding.Quote(row.String()))}, true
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

// compare counts the numbers of a row that are their columns' totals, and those that are not.
// A labelled row may hold rates too, but no number of a bare row agrees unless all do.
func compare(row layout.Record, sums []sum, subtotalled bool) (agree, differ int) {
	labelled := row.Labelled()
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
			return 0, 1
		case s.count > 0 && !infer.IsMissing(cell):
			differ++
		}
	}
	return agree, differ
}

// isNear allows for rounding to cents, besides the tolerance. A sum of nothing proves nothing.
func isNear(cell string, want, tolerance float64) bool {
	return want != 0 && slices.ContainsFunc(infer.ParseAmount(cell), func(got float64) bool { return math.Abs(got-want) <= tolerance+0.0051 })
}

// totalsWithin looks in the first column of text for rows that call themselves totals, which would be counted twice.
func (j *job) totalsWithin(ctx context.Context, loaded []catalog.Column) ([]finding.Finding, error) {
	i := slices.IndexFunc(loaded, func(c catalog.Column) bool { return c.Kind == catalog.KindText })
	if i < 0 || i > 1 || j.Parts[0].separator == "" || j.Options.SkipFooter != nil || !slices.ContainsFunc(loaded, func(c catalog.Column) bool { return c.Kind.Numeric() }) {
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
