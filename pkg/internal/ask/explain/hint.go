// Package explain puts a result into words without a model, and checks the words of one.
package explain

import (
	"regexp"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/text"
)

// Hint names the chart that suits a result's shape.
func Hint(r catalog.Result) catalog.ChartHint {
	const mostBars = 50
	s := shapeOf(r)
	switch {
	case len(r.Rows) == 0 || len(r.Rows) == 1 && len(r.Columns) == 1:
		return catalog.ChartNone
	case len(r.Rows) == 1 || len(s.labels) != 1 || len(s.measures) == 0 || !distinct(r, s.labels[0]):
		return catalog.ChartTable
	case isTime(r, s.labels[0]):
		return catalog.ChartLine
	case len(r.Rows) <= mostBars:
		return catalog.ChartBar
	default:
		return catalog.ChartTable
	}
}

// Checked returns a model's hint, or a table when the result's shape contradicts it.
func Checked(hint catalog.ChartHint, r catalog.Result) catalog.ChartHint {
	suited := Hint(r)
	charted := suited == catalog.ChartBar || suited == catalog.ChartLine
	switch {
	case suited == catalog.ChartNone || hint == "" || hint == suited:
		return suited
	case charted && (hint == catalog.ChartBar || hint == catalog.ChartPie && partsOfWhole(r)):
		return hint
	default:
		return catalog.ChartTable
	}
}

func partsOfWhole(r catalog.Result) bool {
	return !r.Truncated && !slices.ContainsFunc(numbers(r, shapeOf(r).measures[0]), func(n float64) bool { return n < 0 })
}

// shape sorts the columns, by index, into those that name a row and those that measure it.
type shape struct{ labels, measures []int }

func shapeOf(r catalog.Result) shape {
	var s shape
	for i, c := range r.Columns {
		if c.Kind.Numeric() && !isTime(r, i) && !isCode(c) {
			s.measures = append(s.measures, i)
		} else {
			s.labels = append(s.labels, i)
		}
	}
	if len(s.labels) == 0 && len(s.measures) == 2 && r.Columns[0].Kind == catalog.KindInteger && distinct(r, 0) {
		return shape{labels: s.measures[:1], measures: s.measures[1:]} // a count by rating, say
	}
	return s
}

var period = regexp.MustCompile(`^\d{4}(-\d\d){0,2}$|^\d{4}[- ]?[QW]\d\d?$`)

func isTime(r catalog.Result, column int) bool {
	switch c := r.Columns[column]; c.Kind {
	case catalog.KindInteger:
		return endsWith(c, "year", "quarter", "month", "week", "day", "hour") && !slices.Contains(text.NameWords(c.Name), "per")
	case catalog.KindText:
		return !slices.ContainsFunc(r.Rows, func(row catalog.Row) bool { return !row[column].IsNull() && !period.MatchString(row[column].Text) })
	default:
		return c.Kind.Temporal()
	}
}

func isCode(c catalog.Field) bool {
	return c.Kind == catalog.KindInteger && endsWith(c, "id", "code", "zip") && !aggregate.MatchString(c.Name)
}

func endsWith(c catalog.Field, words ...string) bool {
	name := text.NameWords(c.Name)
	return len(name) > 0 && slices.Contains(words, name[len(name)-1])
}

func distinct(r catalog.Result, column int) bool {
	seen := map[catalog.Value]bool{}
	for _, row := range r.Rows {
		if seen[row[column]] {
			return false
		}
		seen[row[column]] = true
	}
	return true
}
