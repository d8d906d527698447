package explain

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
)

const (
	mostListed  = 5
	longestCell = 60 // characters
)

// Plain sums up a result with nothing but its own values.
func Plain(r catalog.Result) string {
	s := shapeOf(r)
	switch {
	case len(r.Rows) == 0:
		return "No rows match."
	case r.Truncated:
		return fmt.Sprintf("The result goes on past the %s fetched. The first has %s.", rows(len(r.Rows)), fields(r, 0))
	case len(r.Rows) == 1 && len(r.Columns) == 1 && r.Rows[0][0].IsNull():
		return fmt.Sprintf("There is no %s: no row that matches has a value.", title(r.Columns[0]))
	case len(r.Rows) == 1 && len(r.Columns) == 1:
		return fmt.Sprintf("The %s is %s.", title(r.Columns[0]), cell(r, 0, 0))
	case len(r.Rows) == 1:
		return fmt.Sprintf("One row: %s.", fields(r, 0))
	case len(r.Columns) == 1:
		return fmt.Sprintf("%s of %s: %s.", rows(len(r.Rows)), title(r.Columns[0]), some(len(r.Rows), func(i int) string { return cell(r, i, 0) }))
	case len(s.labels) > 0 && len(s.labels) <= 2 && len(s.measures) > 0 && len(numbers(r, s.measures[0])) > 1:
		return "Of " + rows(len(r.Rows)) + ", " + extremes(r, s)
	default:
		return fmt.Sprintf("Of %s, the first has %s.", rows(len(r.Rows)), fields(r, 0))
	}
}

func extremes(r catalog.Result, s shape) string {
	measure := s.measures[0]
	all := numbers(r, measure)
	at := func(n float64) string {
		var found []int
		for i, row := range r.Rows {
			if value, ok := number(row[measure]); ok && value == n {
				found = append(found, i)
			}
		}
		var label []string
		for _, column := range s.labels {
			label = append(label, cell(r, found[0], column))
		}
		if len(found) > 1 {
			return fmt.Sprintf("%s (%s and %s more)", cell(r, found[0], measure), strings.Join(label, ", "), grouped(strconv.Itoa(len(found)-1)))
		}
		return fmt.Sprintf("%s (%s)", cell(r, found[0], measure), strings.Join(label, ", "))
	}
	if slices.Max(all) == slices.Min(all) {
		return fmt.Sprintf("the %s is %s.", title(r.Columns[measure]), at(all[0]))
	}
	return fmt.Sprintf("the highest %s is %s, and the lowest %s.", title(r.Columns[measure]), at(slices.Max(all)), at(slices.Min(all)))
}

func rows(n int) string {
	if n == 1 {
		return "1 row"
	}
	return grouped(strconv.Itoa(n)) + " rows"
}

func fields(r catalog.Result, row int) string {
	return some(len(r.Columns), func(i int) string { return title(r.Columns[i]) + " " + cell(r, row, i) })
}

func some(n int, item func(int) string) string {
	var items []string
	for i := range min(n, mostListed) {
		items = append(items, item(i))
	}
	if n > mostListed {
		return strings.Join(items, ", ") + " and " + grouped(strconv.Itoa(n-mostListed)) + " more"
	}
	return strings.Join(items, ", ")
}

// aggregate matches the name that an engine gives an output with no alias.
var aggregate = regexp.MustCompile(`(?i)^(count|sum|avg|min|max)(?:_star)?\((distinct )?(?:\w+\.)?"?([\w ]*)"?\)$`)

func title(c catalog.Field) string {
	name := c.Name
	if parts := aggregate.FindStringSubmatch(name); parts != nil {
		words := map[string]string{"count": "count of", "sum": "total", "avg": "average", "min": "lowest", "max": "highest"}
		name = strings.TrimSuffix(words[strings.ToLower(parts[1])]+" "+strings.ToLower(parts[2])+parts[3], " of ")
	} else if strings.Contains(name, "(") {
		name = "result"
	}
	return strings.ReplaceAll(name, "_", " ")
}

func cell(r catalog.Result, row, column int) string {
	v := r.Rows[row][column]
	n, numeric := number(v)
	_, places, _ := strings.Cut(v.Text, ".")
	switch text := []rune(strings.Join(strings.Fields(v.Text), " ")); {
	case v.IsNull():
		return "missing"
	case numeric && (isTime(r, column) || isCode(r.Columns[column])):
		return v.Text
	case numeric && (v.Kind == catalog.KindFloat || len(places) > 2 && math.Abs(n) >= 10 && math.Abs(n) < 1e12):
		return grouped(rounded(n))
	case numeric:
		return grouped(v.Text)
	case len(text) > longestCell:
		return string(text[:longestCell]) + "…"
	default:
		return cmp.Or(string(text), "empty")
	}
}

// rounded keeps two places, or three significant digits of a number below 1.
func rounded(n float64) string {
	if math.Abs(n) < 1 || math.Abs(n) >= 1e15 {
		return strconv.FormatFloat(n, 'g', 3, 64)
	}
	return strings.TrimSuffix(strconv.FormatFloat(n, 'f', 2, 64), ".00")
}

var thousands = regexp.MustCompile(`^(-?\d+)(\d{3})`)

// grouped works on the digits, so that none of a long number is lost.
func grouped(digits string) string {
	for thousands.MatchString(digits) {
		digits = thousands.ReplaceAllString(digits, "$1,$2")
	}
	return digits
}

func number(v catalog.Value) (float64, bool) {
	n, err := strconv.ParseFloat(v.Text, 64)
	return n, err == nil && v.Kind.Numeric() && !v.NonFinite()
}

// numbers lists a column's values that are finite numbers.
func numbers(r catalog.Result, column int) []float64 {
	var found []float64
	for _, row := range r.Rows {
		if n, ok := number(row[column]); ok {
			found = append(found, n)
		}
	}
	return found
}
