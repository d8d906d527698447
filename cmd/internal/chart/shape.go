package chart

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

// shape sorts the columns of a result into those that name a row and those that measure it.
type shape struct {
	catalog.Result
	dimensions, measures []int
}

var calendarPart = regexp.MustCompile(`(?i)(^|_)(year|quarter|month|week|weekday|day|hour|decade)$`)

func shapeOf(result catalog.Result) shape {
	s := shape{Result: result}
	for i, field := range result.Columns {
		last := i == len(result.Columns)-1
		if field.Kind.Numeric() && (last && len(s.measures) == 0 && i > 0 || field.Unit.Kind != "" || !style.IsLabel(field) && !isCalendarPart(field)) {
			s.measures = append(s.measures, i)
		} else {
			s.dimensions = append(s.dimensions, i)
		}
	}
	if len(s.dimensions) == 0 && len(s.measures) > 1 && len(result.Rows) > 1 {
		s.dimensions, s.measures = s.measures[:1], s.measures[1:]
	}
	return s
}

func isCalendarPart(field catalog.Field) bool {
	return field.Kind == catalog.KindInteger && calendarPart.MatchString(field.Name)
}

// suited is the kind of chart for a result that came with no hint.
func (s shape) suited() catalog.ChartHint {
	if axis, ok := s.lineAxis(); ok && len(s.distinct(axis)) > 2 && (!s.Columns[axis].Kind.Numeric() || isCalendarPart(s.Columns[axis])) {
		return catalog.ChartLine
	}
	return catalog.ChartBar
}

// lineAxis finds the dimension with an order that has the most values.
func (s shape) lineAxis() (column int, ok bool) {
	most := 0
	for _, d := range s.dimensions {
		if n := len(s.distinct(d)); n > most && ordered(s.Result, d) {
			column, most = d, n
		}
	}
	return column, most > 0
}

// label names a row by some of its columns.
func (s shape) label(row catalog.Row, columns ...int) string {
	parts := make([]string, len(columns))
	for i, column := range columns {
		parts[i] = style.Escape(row[column].Text)
		if row[column].IsNull() {
			parts[i] = "NULL"
		}
	}
	return strings.Join(parts, " · ")
}

// distinct lists the labels that the columns give, in the order of the rows.
func (s shape) distinct(columns ...int) []string {
	var labels []string
	seen := map[string]bool{}
	for _, row := range s.Rows {
		if label := s.label(row, columns...); !seen[label] {
			seen[label] = true
			labels = append(labels, label)
		}
	}
	return labels
}

func (s shape) names(columns ...int) string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = style.Label(s.Columns[column])
	}
	return strings.Join(names, ", ")
}

func (s shape) points(column int) []point {
	numbers := style.NumbersOf(s.Result, column)
	points := make([]point, len(s.Rows))
	for i, row := range s.Rows {
		points[i] = point{style.Float(row[column]), "NULL"}
		if !row[column].IsNull() {
			points[i].text = numbers.Format(row[column])
		}
	}
	return points
}

// sharingScale splits the measures into those that can share the first one's axis, and the rest.
func (s shape) sharingScale() (shared, rest []int) {
	const ratio = 20 // beyond which the smaller is a flat line
	size := func(column int) (largest float64) {
		for _, row := range s.Rows {
			if v := math.Abs(style.Float(row[column])); v > largest {
				largest = v
			}
		}
		return largest
	}
	first := size(s.measures[0])
	for _, m := range s.measures {
		if this := size(m); len(shared) < len(style.Series) && alike(s.Columns[m], s.Columns[s.measures[0]]) && this <= first*ratio && first <= this*ratio {
			shared = append(shared, m)
		} else {
			rest = append(rest, m)
		}
	}
	return shared, rest
}

var proportion = regexp.MustCompile(`(?i)percent|pct|%|(^|_)(share|ratio|rate)(_|$)`)

// alike tells counts, proportions and other amounts apart, as one axis has one unit.
func alike(a, b catalog.Field) bool {
	return a.Unit == b.Unit && (a.Kind == catalog.KindInteger) == (b.Kind == catalog.KindInteger) && proportion.MatchString(a.Name) == proportion.MatchString(b.Name)
}

func (c *Chart) arrange(s shape) error {
	c.measuring(s, s.measures[0])
	switch {
	case c.kind == catalog.ChartLine:
		return c.arrangeLines(s)
	case c.kind == catalog.ChartScatter:
		return c.arrangeScatter(s)
	case c.kind == catalog.ChartHistogram:
		return c.arrangeHistogram(s)
	case c.kind == catalog.ChartHeatMap:
		return c.arrangeHeatMap(s)
	case len(s.dimensions) == 0:
		return c.byColumn(s)
	case c.kind == catalog.ChartWaterfall:
		c.arrangeWaterfall(s)
	case c.kind == catalog.ChartStacked && len(s.dimensions) > 1:
		return c.arrangeStacks(s)
	case c.kind == catalog.ChartBar && s.crossed():
		c.pivot(s, s.dimensions[0], s.dimensions[1:])
	default:
		c.byRow(s, s.dimensions...)
	}
	return nil
}

// measuring makes a column the one whose name and form the numbers have.
func (c *Chart) measuring(s shape, column int) {
	c.measure, c.field, c.numbers = s.names(column), s.Columns[column], style.NumbersOf(s.Result, column)
}

// crossed reports whether the rows are a grid of two dimensions, the second of them small.
func (s shape) crossed() bool {
	if len(s.dimensions) != 2 || len(s.distinct(s.dimensions...)) < len(s.Rows) {
		return false
	}
	groups, members := len(s.distinct(s.dimensions[0])), len(s.distinct(s.dimensions[1]))
	return members <= len(style.Series) && max(groups, members) < len(s.Rows)
}

// byColumn makes a label of each column of a single row.
func (c *Chart) byColumn(s shape) error {
	if len(s.measures) < 2 {
		return errors.New("the result has no column to label its amounts with")
	}
	c.measure, c.series = s.names(s.measures...), make([]series, 1)
	for _, m := range s.measures {
		c.labels = append(c.labels, s.names(m))
		c.series[0].points = append(c.series[0].points, s.points(m)...)
	}
	return nil
}

// byRow makes a label of each row, and a series of each measure.
func (c *Chart) byRow(s shape, dimensions ...int) {
	drawn, rest := s.sharingScale()
	if c.kind == catalog.ChartPie || c.kind == catalog.ChartWaterfall {
		drawn, rest = s.measures[:1], s.measures[1:]
	}
	c.axis, c.measure = s.names(dimensions...), s.names(drawn...)
	for _, row := range s.Rows {
		c.labels = append(c.labels, s.label(row, dimensions...))
	}
	for _, m := range drawn {
		c.series = append(c.series, series{s.names(m), s.points(m)})
	}
	c.noteUndrawn(s, rest)
}

// pivot makes a label of each value of one dimension, and a series of each value of the others.
func (c *Chart) pivot(s shape, axis int, others []int) {
	names := s.distinct(others...)
	if c.kind != catalog.ChartHeatMap && len(names) > len(style.Series) {
		c.notes = append(c.notes, fmt.Sprintf("only the %d largest of the %s values of %s", len(style.Series), style.Integer(len(names)), s.names(others...)))
		names = s.bySize(names, others)[:len(style.Series)]
	} else if (c.kind == catalog.ChartStacked || c.kind == catalog.ChartLine) && !ordered(s.Result, others[0]) {
		names = s.bySize(names, others)
	}
	// Other is listed last, wherever its first row stands.
	if i := slices.Index(names, other); i >= 0 {
		names = append(slices.Delete(names, i, i+1), other)
	}
	c.axis, c.labels = s.names(axis), s.distinct(axis)
	for _, name := range names {
		c.series = append(c.series, series{name, slices.Repeat([]point{{value: math.NaN()}}, len(c.labels))})
	}
	position := map[string]int{}
	for i, label := range c.labels {
		position[label] = i
	}
	for i, p := range s.points(s.measures[0]) {
		if n := slices.Index(names, s.label(s.Rows[i], others...)); n >= 0 {
			c.series[n].points[position[s.label(s.Rows[i], axis)]] = p
		}
	}
	c.noteUndrawn(s, s.measures[1:])
}

// other is the label of the groups that were folded into one.
const other = "Other"

// bySize sorts series, the largest first.
func (s shape) bySize(names []string, columns []int) []string {
	size := map[string]float64{}
	for _, row := range s.Rows {
		if v := math.Abs(style.Float(row[s.measures[0]])); v > 0 {
			size[s.label(row, columns...)] += v
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(size[b], size[a]) })
	return names
}

func (c *Chart) noteUndrawn(s shape, columns []int) {
	if len(columns) > 0 {
		c.notes = append(c.notes, "not drawn: "+s.names(columns...))
	}
}
