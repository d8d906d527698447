package inspect

import (
	"context"
	"math"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

// outliers finds numbers that stand far apart from all the rest, as 9999 or a slipped decimal point does.
// Tukey's fences are not used, since they would flag the long tail of every column of money.
func (i *inspection) outliers(ctx context.Context) error {
	const fewestRows = 12
	for n, summary := range i.report.Columns {
		c := &i.table.Columns[n]
		quartiles, measured := i.quartiles[c.Name]
		if !measured || i.table.Rows-summary.Missing < fewestRows {
			continue
		}
		var found []string
		for _, end := range []string{summary.Max, summary.Min} {
			distance := number(catalog.Value{Text: end}) - quartiles[1]
			if math.Abs(distance) <= apart*(quartiles[2]-quartiles[0]) {
				continue
			}
			values, err := i.standingApart(ctx, c, quartiles[1], distance > 0)
			if found = append(found, values...); err != nil {
				return err
			}
		}
		if len(found) > 0 {
			i.find(c, catalog.DataFinding{
				Code: "outliers", Message: "it has " + count(len(found), "value") + " far from all the rest", Examples: found,
				Remedies: []catalog.Remedy{i.annotate(c, "take them for missing", repeated("--missing", slices.Concat(c.Meaning.Missing.Value, found))...)},
			})
		}
	}
	return nil
}

// apart is how many times farther from the median an outlier is than the next value.
const apart = 10

func (i *inspection) standingApart(ctx context.Context, c *catalog.Column, median float64, highest bool) ([]string, error) {
	beyond := query.Less
	if highest {
		beyond = query.Greater
	}
	rows, err := i.run(ctx, query.Query{
		Select: query.Outputs(i.col(c)), Distinct: true, Where: []query.Expr{present(i.col(c)), query.Call(beyond, i.col(c), query.Number(median))},
		OrderBy: []query.Order{{Expr: i.col(c), Descending: highest}}, Limit: mostExamples + 1,
	})
	quartiles := i.quartiles[c.Name]
	for n := len(rows) - 1; n >= 0; n-- {
		next := quartiles[2] - quartiles[0] // where no value lies between this one and the median
		if n+1 < len(rows) {
			next = max(next, math.Abs(number(rows[n+1][0])-median))
		}
		if n < mostExamples && next > 0 && math.Abs(number(rows[n][0])-median) > apart*next {
			var values []string
			for _, row := range rows[:n+1] {
				values = append(values, row[0].Text)
			}
			return values, nil
		}
	}
	return nil, err
}
