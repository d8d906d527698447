package inspect

import (
	"context"
	"math"
	"slices"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

// gaps finds stretches with no rows that are too long to be chance, as a lost export or a date of 1900 leaves.
func (i *inspection) gaps(ctx context.Context) error {
	c := i.table.Column(i.table.Meaning.Date.Value)
	if c == nil || c.Meaning.Role.Value != catalog.RoleDate {
		return nil
	}
	day := query.Dated(query.Truncate, query.Day, i.col(c))
	rows, err := i.run(ctx, query.Query{Select: query.Outputs(day), Distinct: true, OrderBy: []query.Order{{Expr: day}}})
	var days []float64
	for _, row := range rows {
		if n := dayNumber(row[0].Text); !math.IsNaN(n) {
			days = append(days, n)
		}
	}
	var spans []string
	for _, n := range longGaps(days) {
		spans = append(spans, "between "+dayOf(days[n]).Format(time.DateOnly)+" and "+dayOf(days[n+1]).Format(time.DateOnly))
	}
	if len(spans) > 0 {
		i.find(c, catalog.DataFinding{Code: "time_gaps", Message: "it has " + count(len(spans), "long stretch") + " with no rows", Examples: spans})
	}
	return err
}

// longGaps gives the place of each of the sorted days that a long gap follows.
func longGaps(days []float64) (places []int) {
	const (
		fewestGaps = 5
		unlikely   = 7 // such a gap comes by chance in about one table of a thousand, which is e to the -7
		holiday    = 7 // days
	)
	var gaps []float64
	for n := 1; n < len(days); n++ {
		gaps = append(gaps, days[n]-days[n-1])
	}
	if len(gaps) < fewestGaps {
		return nil
	}
	median := slices.Sorted(slices.Values(gaps))[len(gaps)/2]
	usual, sum := 0, 0.0
	for _, gap := range gaps {
		if sum += min(gap, 5*median); math.Abs(gap-median) <= median/8 {
			usual++
		}
	}
	longest := max(holiday, sum/float64(len(gaps))*(math.Log(float64(len(gaps)))+unlikely)*1.5)
	if regular := usual*5 >= len(gaps)*4 && (median > 1 || usual*20 >= len(gaps)*19); regular { // every day, week or month
		longest = median * 1.5
	}
	for n, gap := range gaps {
		if gap > longest {
			places = append(places, n)
		}
	}
	return places
}
