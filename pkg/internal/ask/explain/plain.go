package explain

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"flyquery/internal/unit"
	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
)

const (
	mostListed  = 5
	longestCell = 60 // characters
)

// Plain sums up a result with nothing but its own values.
func Plain(r catalog.Result) string {
	s := shapeOf(r)
	labelled := len(s.labels) > 0 && len(s.labels) <= 2 && len(s.measures) > 0
	switch {
	case len(r.Rows) == 0:
		return "No rows match."
	case r.Truncated:
		return fmt.Sprintf("The result goes on past the %s fetched. The first has %s.", rows(len(r.Rows)), fields(r, 0))
	case len(r.Rows) == 1 && len(r.Columns) == 1:
		return sentence(stated(r, 0))
	case len(r.Rows) == 1 && r.Columns[0].Name == "answer" && r.Rows[0][0].Kind == catalog.KindBoolean: // a yes or no, with its evidence
		return sentence(stated(r, 0))
	case len(r.Rows) == 1 && labelled && len(s.measures) == 1:
		return sentence(place(r, s.labels, []int{0}) + ", " + stated(r, s.measures[0]))
	case len(r.Rows) == 1:
		return sentence(fields(r, 0))
	case len(r.Columns) == 1:
		return fmt.Sprintf("%s: %s.", rows(len(r.Rows)), some(len(r.Rows), func(i int) string { return cell(r, i, 0) }))
	case labelled && len(numbers(r, s.measures[0])) > 1:
		return "Of these " + whole(len(r.Rows)) + ", " + extremes(r, s) + "."
	default:
		return fmt.Sprintf("Of %s, the first has %s.", rows(len(r.Rows)), fields(r, 0))
	}
}

func sentence(clause string) string {
	first, size := utf8.DecodeRuneInString(clause)
	return string(unicode.ToUpper(first)) + clause[size:] + "."
}

// stated puts a cell of the first row into a clause.
func stated(r catalog.Result, column int) string {
	v, name, value := r.Rows[0][column], title(r.Columns[column]), cell(r, 0, column)
	things, counted := strings.CutPrefix(name, "number of ")
	switch {
	case v.IsNull():
		return "no row that matches has a value for " + name
	case v.Kind == catalog.KindBoolean:
		return map[string]string{"true": "yes", "false": "no"}[v.Text]
	case counted && v.Kind == catalog.KindInteger && v.Text != "1" && plural(things):
		return "there are " + value + " " + things
	case plural(name) && v.Kind.Numeric():
		return name + " come to " + value
	default:
		return subject(name) + " " + value
	}
}

// subject puts a column's title before its verb: "the revenue is", "net sales are".
func subject(name string) string {
	if plural(name) {
		return name + " are"
	}
	return "the " + name + " is"
}

var qualifier = regexp.MustCompile(` (of|per|in|to|by|with|without|for|from|on|at|since|until) .*`)

// plural judges a title by its main noun: "sales per order" is plural, and "number of orders" is not.
func plural(name string) bool {
	head := strings.ToLower(qualifier.ReplaceAllString(name, ""))
	head = head[strings.LastIndex(head, " ")+1:]
	return head == "people" || strings.HasSuffix(head, "s") && english.Singular(head) != head
}

func extremes(r catalog.Result, s shape) string {
	measure := s.measures[0]
	all, is := numbers(r, measure), subject(title(r.Columns[measure]))
	holding := func(n float64) (found []int) {
		for i, row := range r.Rows {
			if value, ok := number(row[measure]); ok && value == n {
				found = append(found, i)
			}
		}
		return found
	}
	high, low := holding(slices.Max(all)), holding(slices.Min(all))
	switch {
	case len(high) == len(r.Rows):
		return fmt.Sprintf("%s %s for each", is, cell(r, 0, measure))
	case len(high) == len(all):
		return fmt.Sprintf("%s %s for each that has a value", is, cell(r, high[0], measure))
	}
	return fmt.Sprintf("%s highest %s (%s) and lowest %s (%s)", is,
		place(r, s.labels, high), cell(r, high[0], measure), place(r, s.labels, low), cell(r, low[0], measure))
}

func whole(n int) string { return grouped(strconv.Itoa(n)) }

func rows(n int) string {
	if n == 1 {
		return "1 row"
	}
	return whole(n) + " rows"
}

func fields(r catalog.Result, row int) string {
	return some(len(r.Columns), func(i int) string { return title(r.Columns[i]) + " " + cell(r, row, i) })
}

// some lists the first items, as in "a, b and c" or "a, b, c, d, e and 2 more".
func some(n int, item func(int) string) string {
	var items []string
	for i := range min(n, mostListed) {
		items = append(items, item(i))
	}
	if n > mostListed {
		items = append(items, whole(n-mostListed)+" more")
	}
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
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
	v, of := r.Rows[row][column], r.Columns[column].Unit
	n, numeric := number(v)
	_, places, _ := strings.Cut(v.Text, ".")
	switch text := []rune(strings.Join(strings.Fields(v.Text), " ")); {
	case v.IsNull():
		return "missing"
	case numeric && (isTime(r, column) || isCode(r.Columns[column])):
		return v.Text
	case numeric && unit.Percentage(of):
		return unit.Mark(grouped(rounded(n*unit.Scale(of))), of)
	case numeric && (v.Kind == catalog.KindFloat || len(places) > 2 && math.Abs(n) >= 10 && math.Abs(n) < 1e12):
		return unit.Mark(grouped(rounded(n)), of)
	case numeric:
		return unit.Mark(grouped(v.Text), of)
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
