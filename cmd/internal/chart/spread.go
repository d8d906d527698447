package chart

import (
	"cmp"
	"errors"
	"math"
	"regexp"
	"slices"

	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

// amounts lists the numeric columns other than ids.
func (s shape) amounts() (columns []int) {
	for i, field := range s.Columns {
		if field.Kind.Numeric() && (slices.Contains(s.measures, i) || !style.IsLabel(field) || isCalendarPart(field)) {
			columns = append(columns, i)
		}
	}
	return columns
}

// arrangeScatter puts the first amounts along the bottom and the second up the side. A column of a few labels colours the dots.
func (c *Chart) arrangeScatter(s shape) error {
	amounts := s.amounts()
	if len(amounts) < 2 {
		return errors.New("a scatter plot needs two columns of numbers")
	}
	x, y := amounts[0], amounts[1]
	undrawn := func(row catalog.Row) bool {
		return !(math.Abs(style.Float(row[x])) <= largestDrawn) || math.IsNaN(style.Float(row[y]))
	}
	rows := slices.DeleteFunc(slices.Clone(s.Rows), undrawn)
	if lost := len(s.Rows) - len(rows); lost > 0 {
		c.notes = append(c.notes, "not drawn: "+style.Count(lost, "row")+" without both numbers")
	}
	slices.SortStableFunc(rows, func(a, b catalog.Row) int { return cmp.Compare(style.Float(a[x]), style.Float(b[x])) })
	s.Rows, s.dimensions = rows, slices.DeleteFunc(slices.Clone(s.dimensions), func(d int) bool { return slices.Contains(amounts, d) })
	c.measuring(s, y)
	c.axis, c.axisUnit = s.names(x), s.Columns[x].Unit
	var groups []int
	if i := slices.IndexFunc(s.dimensions, func(d int) bool { return len(s.distinct(d)) <= min(len(style.Series), len(rows)/2) }); i >= 0 {
		groups = s.dimensions[i : i+1]
	}
	names := s.distinct(groups...)
	for _, name := range names {
		c.series = append(c.series, series{cmp.Or(name, c.measure), slices.Repeat([]point{{value: math.NaN()}}, len(rows))})
	}
	xs := s.points(x)
	for i, p := range s.points(y) {
		// Each dot stands after a gap, so that no line joins it to the last.
		c.places = append(c.places, place{x: xs[i].value, afterGap: true})
		c.labels = append(c.labels, s.label(rows[i], s.dimensions...)+" "+xs[i].text)
		c.series[slices.Index(names, s.label(rows[i], groups...))].points[i] = p
	}
	c.noteUndrawn(s, amounts[2:])
	return nil
}

var countName = regexp.MustCompile(`(?i)count|number|frequency|^(n|rows)$`)

// arrangeHistogram draws counts by bin as they are, and otherwise bins the first amounts.
func (c *Chart) arrangeHistogram(s shape) error {
	amounts := s.amounts()
	counted := len(s.Columns) == 2 && s.Columns[1].Kind == catalog.KindInteger && countName.MatchString(s.Columns[1].Name)
	if !counted || amounts[0] != 0 {
		return c.bin(s, amounts[0])
	}
	s.dimensions, s.measures = []int{0}, []int{1}
	c.sortAlong(&s, 0)
	c.measuring(s, 1)
	c.axis, c.series = s.names(0), []series{{name: c.measure}}
	edges, counts := s.points(0), s.points(1)
	width := math.Inf(1)
	for i := 1; i < len(edges); i++ {
		width = min(width, edges[i].value-edges[i-1].value)
	}
	const mostBins = 200
	numbers := style.NumbersOf(s.Result, 0)
	for i, edge := range edges {
		// A bin with no row is empty, and keeps its place.
		for at := edges[max(i-1, 0)].value + width; at < edge.value-width/2; at += width {
			if c.addBin(numbers.FormatFloat(at), point{0, "0"}); len(c.labels) > mostBins {
				return errors.New("the values of " + c.axis + " are not evenly spaced bins")
			}
		}
		c.addBin(edge.text, counts[i])
	}
	return nil
}

func (c *Chart) addBin(label string, count point) {
	c.labels, c.series[0].points = append(c.labels, label), append(c.series[0].points, count)
}

// bin counts a column's values between round edges. A bin holds its lower edge.
func (c *Chart) bin(s shape, column int) error {
	var values []float64
	for _, row := range s.Rows {
		if v := style.Float(row[column]); math.Abs(v) <= largestDrawn {
			values = append(values, v)
		}
	}
	if len(values) < 2 {
		return errors.New("a histogram needs two or more numbers")
	}
	if lost := len(s.Rows) - len(values); lost > 0 {
		c.notes = append(c.notes, "not drawn: "+style.Count(lost, "row")+" with no "+s.names(column))
	}
	low, high, field := slices.Min(values), slices.Max(values), s.Columns[column]
	bins := min(max(2*math.Sqrt(float64(len(values))), 6), 24)
	if field.Kind == catalog.KindInteger {
		bins = max(min(bins, high-low), 1)
	}
	edges := valueTicks(low, high+max((high-low)*1e-6, math.Abs(high)*1e-14), int(bins)+1, field.Unit)
	width := edges[1].at - edges[0].at
	counts := make([]int, len(edges)-1)
	for _, v := range values {
		counts[min(int((v-edges[0].at)/width+1e-9), len(counts)-1)]++
	}
	c.axis, c.measure, c.field, c.numbers, c.series = s.names(column), "Count", catalog.Field{}, style.Numbers{}, []series{{name: "Count"}}
	c.heading = cmp.Or(c.heading, "Distribution of "+inSentence(c.axis))
	for i, n := range counts {
		label := edges[i].label + " to <" + edges[i+1].label
		if field.Kind == catalog.KindInteger && width == 1 {
			label = edges[i].label
		}
		c.addBin(label, point{float64(n), style.Integer(n)})
	}
	return nil
}
