// Package chart draws a result on a terminal or in an image. A result that
// cannot be drawn truthfully is refused, with the reason.
package chart

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

// Kinds lists the kinds of chart, by the names that users give them.
var Kinds = []string{"bar", "line", "pie", "stacked", "scatter", "histogram", "heatmap", "waterfall"}

// Chart is a result arranged for drawing. Its text is already escaped.
type Chart struct {
	kind    catalog.ChartHint
	heading string        // the answer's title, if it has one
	axis    string        // what the labels are
	measure string        // what the numbers are
	field   catalog.Field // the first column of them
	numbers style.Numbers
	labels  []string // one for each point of every series
	places  []place  // where each label lies; for lines and scatter plots only
	step    float64  // between two places with no gap
	series  []series
	notes   []string // what was left out

	across   string       // what the columns of a heat map are
	axisUnit catalog.Unit // of a scatter plot's places
}

type series struct {
	name   string
	points []point
}

// point is a number and its form for reading. The value is NaN where there is none.
type point struct {
	value float64
	text  string
}

func (p point) missing() bool { return math.IsNaN(p.value) }

// Options say what to draw.
type Options struct {
	// Kind is one of Kinds. With any other, the result's shape decides.
	Kind    catalog.ChartHint
	Title   string
	MaxBars int
	Setting string // the variable that raises MaxBars
}

// Of is New for an answer: its rows without their totals or pivot, its title and its kind of chart.
func Of(answer *catalog.Answer, options Options) (*Chart, error) {
	options.Kind, options.Title = answer.ChartHint, answer.Title
	return New(*cmp.Or(answer.Plot, &answer.Result), options)
}

// New arranges a result for drawing, or says why it makes no chart of that kind.
func New(result catalog.Result, options Options) (*Chart, error) {
	shape := shapeOf(result)
	switch {
	case len(result.Rows) == 0:
		return nil, errors.New("the result has no rows")
	case len(shape.measures) == 0:
		return nil, errors.New("the result has no column of amounts")
	}
	c := &Chart{kind: options.Kind, heading: style.Escape(options.Title)}
	if !slices.Contains(Kinds, string(c.kind)) {
		c.kind = shape.suited()
	}
	if err := c.arrange(shape); err != nil {
		return nil, err
	}
	if result.Truncated {
		c.notes = append(c.notes, "only the first "+style.Count(len(result.Rows), "row")+" of the result")
	}
	if err := c.check(result, options); err != nil {
		return nil, err
	}
	return c, nil
}

// largestDrawn leaves room to add and round numbers without overflow.
const largestDrawn = 1e300

func (c *Chart) check(result catalog.Result, options Options) error {
	points := c.points()
	switch {
	case len(points) == 0:
		return fmt.Errorf("%s holds no numbers", c.measure)
	case slices.ContainsFunc(points, func(p point) bool { return math.Abs(p.value) > largestDrawn }):
		return fmt.Errorf("%s holds a number too large to draw", c.measure)
	case c.barCount() > options.MaxBars:
		return fmt.Errorf("%s are more than the %d that %s allows; ask for \"top 10 and other\"", style.Count(c.barCount(), "bar"), options.MaxBars, options.Setting)
	case result.Truncated && slices.Contains([]catalog.ChartHint{catalog.ChartPie, catalog.ChartHistogram, catalog.ChartWaterfall}, c.kind):
		return fmt.Errorf("a %s needs every row, and the result was cut", c.kind)
	case c.kind != catalog.ChartPie:
		return nil
	case len(c.series) > 1:
		return errors.New("a pie shows one column of amounts")
	case slices.ContainsFunc(points, func(p point) bool { return p.value < 0 }):
		return errors.New("a pie cannot show negative amounts")
	case !slices.ContainsFunc(points, func(p point) bool { return p.value > 0 }):
		return errors.New("a pie cannot show a total of zero")
	}
	return nil
}

func (c *Chart) barCount() int {
	switch c.kind {
	case catalog.ChartBar:
		return len(c.points())
	case catalog.ChartLine, catalog.ChartPie, catalog.ChartScatter:
		return 0
	default:
		return len(c.labels)
	}
}

// Whole reports whether the chart shows every row and every amount of its result.
func (c *Chart) Whole() bool { return len(c.notes) == 0 }

// points lists the numbers of all series.
func (c *Chart) points() []point {
	var all []point
	for _, s := range c.series {
		all = append(all, s.points...)
	}
	return slices.DeleteFunc(all, point.missing)
}

// extent returns the least and the greatest number.
func (c *Chart) extent() (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, p := range c.points() {
		low, high = min(low, p.value), max(high, p.value)
	}
	return low, high
}

// Title is the answer's, or else one made of the names of its columns.
func (c *Chart) Title() string {
	switch {
	case c.heading != "":
		return c.heading
	case c.axis == "":
		return c.measure
	case c.kind == catalog.ChartScatter:
		return c.measure + " against " + inSentence(c.axis)
	case c.across != "":
		return c.measure + " by " + inSentence(c.axis) + " and " + inSentence(c.across)
	}
	return c.measure + " by " + inSentence(c.axis)
}

// inSentence lowers a label whose only capital is its first letter.
func inSentence(label string) string {
	if _, first := utf8.DecodeRuneInString(label); label[first:] == strings.ToLower(label[first:]) {
		return strings.ToLower(label)
	}
	return label
}

// Text draws the chart for a terminal of that width.
func (c *Chart) Text(width int) string {
	const narrowest, widest = 30, 110
	width = min(max(width, narrowest), widest)
	lines := []string{style.Hang("", style.Strong.Render(c.Title()), width)}
	switch c.kind {
	case catalog.ChartLine, catalog.ChartScatter:
		lines = append(lines, c.planeText(width)...)
	case catalog.ChartPie:
		lines = append(lines, c.pieText(width)...)
	case catalog.ChartHeatMap:
		lines = append(lines, c.heatText(width)...)
	case catalog.ChartStacked, catalog.ChartWaterfall:
		lines = append(lines, c.laneText(width)...)
	default:
		lines = append(lines, c.barText(width)...)
	}
	for _, note := range c.notes {
		lines = append(lines, style.Hang("", style.Muted.Render(note), width))
	}
	return strings.Join(lines, "\n")
}
