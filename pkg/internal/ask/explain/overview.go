package explain

import (
	"fmt"
	"slices"
	"strconv"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/text"
)

// Ends returns at most n rows of a result: its first and its last. A sorted result may look quite unlike at its other end.
func Ends(r catalog.Result, n int) (first, last []catalog.Row) {
	if len(r.Rows) <= n {
		return r.Rows, nil
	}
	return r.Rows[:n-n/2], r.Rows[len(r.Rows)-n/2:]
}

// Overview gives what a sample of the rows would not show of each measure: its sum, its range, and ties at either end.
func Overview(r catalog.Result) []string {
	var lines []string
	for _, column := range shapeOf(r).measures {
		values := numbers(r, column)
		if len(values) < 2 || r.Truncated {
			continue
		}
		extreme := func(n float64) string {
			if ties := count(values, n); ties > 1 {
				return fmt.Sprintf("%s (%d rows tie)", plainNumber(n), ties)
			}
			return plainNumber(n)
		}
		name := r.Columns[column].Name
		line := fmt.Sprintf("%q: highest %s, lowest %s", name, extreme(slices.Max(values)), extreme(slices.Min(values)))
		if !slices.ContainsFunc(text.NameWords(name), func(word string) bool { return slices.Contains(notSummed, word) }) {
			line += ", sum " + plainNumber(sum(values))
		}
		lines = append(lines, line)
	}
	return lines
}

// notSummed are words in the name of a figure whose sum means nothing.
var notSummed = []string{
	"avg", "average", "mean", "median", "min", "max", "rate", "ratio", "pct", "percent", "percentage", "per", "price",
	"margin", "rank", "running", "cumulative", "balance", "growth", "age", "score", "rating", "distinct", "unique",
}

func count(values []float64, n float64) (times int) {
	for _, value := range values {
		if value == n {
			times++
		}
	}
	return times
}

func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}

// plainNumber drops the noise that adding binary fractions leaves in the last digits.
func plainNumber(n float64) string {
	n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', 13, 64), 64)
	return strconv.FormatFloat(n, 'f', -1, 64)
}
