// Package chart draws a result as bars, lines or a pie, on a terminal or in an
// image. A result that cannot be drawn truthfully is refused, with the reason.
package chart

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

// Chart is a result arranged for drawing. Its text is already escaped.
type Chart struct {
	kind    catalog.ChartHint
	axis    string   // what the labels are
	measure string   // what the numbers are
	labels  []string // one for each point of every series
	places  []place  // where each label lies; for lines only
	step    float64  // between two places with no gap
	series  []series
	notes   []string // what was left out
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
	// Kind is bar, line or pie. With any other, the result's shape decides.
	Kind    catalog.ChartHint
	MaxBars int
	Setting string // the variable that raises MaxBars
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
	c := &Chart{kind: options.Kind}
	if !slices.Contains([]catalog.ChartHint{catalog.ChartBar, catalog.ChartLine, catalog.ChartPie}, c.kind) {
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
	case c.kind == catalog.ChartBar && len(points) > options.MaxBars:
		return fmt.Errorf("%s are more than the %d that %s allows; ask for the top few", style.Count(len(points), "bar"), options.MaxBars, options.Setting)
	case c.kind != catalog.ChartPie:
		return nil
	case result.Truncated:
		return errors.New("a pie needs every row, and the result was cut")
	case len(c.series) > 1:
		return errors.New("a pie shows one column of amounts")
	case slices.ContainsFunc(points, func(p point) bool { return p.value < 0 }):
		return errors.New("a pie cannot show negative amounts")
	case !slices.ContainsFunc(points, func(p point) bool { return p.value > 0 }):
		return errors.New("a pie cannot show a total of zero")
	}
	return nil
}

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

func (c *Chart) title() string {
	if c.axis == "" {
		return c.measure
	}
	return c.measure + " by " + c.axis
}

// Text draws the chart for a terminal of that width.
func (c *Chart) Text(width int) string {
	const narrowest, widest = 30, 110
	width = min(max(width, narrowest), widest)
	lines := []string{style.Strong.Render(style.Cut(c.title(), width))}
	switch c.kind {
	case catalog.ChartLine:
		lines = append(lines, c.lineText(width)...)
	case catalog.ChartPie:
		lines = append(lines, c.pieText(width)...)
	default:
		lines = append(lines, c.barText(width)...)
	}
	for _, note := range c.notes {
		lines = append(lines, style.Hang("", style.Muted.Render(note), width))
	}
	return strings.Join(lines, "\n")
}
