package chart

import (
	"math"
	"strings"

	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

// markers tell series apart where there is no colour.
var markers = strings.Split("●○▲□◆×▽+", "")

// planeText draws lines, or the dots of a scatter plot.
func (c *Chart) planeText(width int) []string {
	const steps, rows = 4, 10
	ticks := c.lineTicks(steps)
	rowsPerTick := max(rows/(len(ticks)-1), 1)
	margin := 0
	for _, t := range ticks {
		margin = max(margin, style.Width(t.label))
	}
	plane := newCanvas(max(width-margin-2, 10), rowsPerTick*(len(ticks)-1)+1)
	along := c.placeTicks(c.labels, plane.width)
	plane.left, plane.right = c.reach(along)
	plane.bottom, plane.top = ticks[0].at, ticks[len(ticks)-1].at
	for n := range c.series {
		c.trace(plane, n)
	}

	var lines []string
	for y, row := range plane.lines() {
		edge := style.Spaces(margin) + " │"
		if y%rowsPerTick == 0 {
			edge = style.Right(ticks[len(ticks)-1-y/rowsPerTick].label, margin) + " ┤"
		}
		lines = append(lines, style.Muted.Render(edge)+row)
	}
	for _, line := range bottomEdge(plane, along, margin+2) {
		lines = append(lines, style.Muted.Render(line))
	}
	if c.kind == catalog.ChartScatter {
		lines = append(lines, style.Hang(style.Spaces(margin+2), style.Muted.Render("→ "+c.axis+"   ↑ "+c.measure), width))
	}
	if len(c.series) > 1 {
		lines = append(lines, style.Hang(style.Spaces(margin+2), c.legend(markers), width))
	}
	return lines
}

func (c *Chart) trace(plane *canvas, n int) {
	const markerSpacing = 6 // columns
	s := c.series[n]
	marked := -markerSpacing
	for _, run := range c.runs(s) {
		from := plane.dot(c.places[run[0]].x, s.points[run[0]].value)
		for _, i := range run {
			to := plane.dot(c.places[i].x, s.points[i].value)
			plane.line(from, to, c.colour(n))
			from = to
			sparse := len(c.places) <= plane.width/2
			if len(run) == 1 && (sparse || c.kind == catalog.ChartScatter && len(c.series) > 1) || len(c.series) > 1 && to.x/dotsAcross-marked >= markerSpacing {
				plane.mark(to, markers[n], c.colour(n))
				marked = to.x / dotsAcross
			}
		}
	}
}

// bottomEdge draws the horizontal axis and its labels.
func bottomEdge(plane *canvas, ticks []tick, indent int) []string {
	edge := []rune(strings.Repeat("─", plane.width))
	labels := ""
	for _, t := range ticks {
		column := plane.dot(t.at, plane.bottom).x / dotsAcross
		start := min(indent+column-style.Width(t.label)/2, indent+plane.width-style.Width(t.label))
		if labels != "" && start <= style.Width(labels) {
			continue
		}
		edge[column] = '┬'
		labels += style.Spaces(start-style.Width(labels)) + t.label
	}
	return []string{style.Spaces(indent-1) + "└" + string(edge), labels}
}

func (c *Chart) legend(signs []string) string {
	entries := make([]string, len(c.series))
	for n, s := range c.series {
		entries[n] = style.Series[c.colour(n)].Render(signs[n]) + "\u00a0" + s.name
	}
	return strings.Join(entries, "   ")
}

// A Braille character is a grid of dots.
const dotsAcross, dotsDown = 2, 4

var brailleBits = [dotsDown][dotsAcross]rune{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}

// canvas is a grid of characters on which lines are drawn in Braille dots.
type canvas struct {
	width, height            int
	cells                    []cell
	left, right, bottom, top float64
}

type cell struct {
	dots   rune
	marker string
	series int
}

type dot struct{ x, y int }

func newCanvas(width, height int) *canvas {
	return &canvas{width: width, height: height, cells: make([]cell, width*height)}
}

// dot places a point. The top and the bottom lie in the middle of their rows, beside their ticks.
func (c *canvas) dot(x, y float64) dot {
	share := func(part, whole float64) float64 {
		if s := part / whole; s > 0 {
			return min(s, 1)
		}
		return 0
	}
	return dot{
		x: int(math.Round(share(x-c.left, c.right-c.left) * float64(c.width*dotsAcross-1))),
		y: int(math.Round(share(c.top-y, c.top-c.bottom)*float64((c.height-1)*dotsDown) + 1.5)),
	}
}

func (c *canvas) at(d dot) *cell { return &c.cells[d.y/dotsDown*c.width+d.x/dotsAcross] }

func (c *canvas) line(from, to dot, series int) {
	dx, dy := float64(to.x-from.x), float64(to.y-from.y)
	steps := max(math.Abs(dx), math.Abs(dy), 1)
	for i := 0.0; i <= steps; i++ {
		d := dot{from.x + int(math.Round(dx*i/steps)), from.y + int(math.Round(dy*i/steps))}
		if cell := c.at(d); cell.marker == "" {
			cell.dots |= brailleBits[d.y%dotsDown][d.x%dotsAcross]
			cell.series = series
		}
	}
}

func (c *canvas) mark(d dot, marker string, series int) {
	*c.at(d) = cell{marker: marker, series: series}
}

func (c *canvas) lines() []string {
	const blankBraille = 0x2800
	lines := make([]string, c.height)
	for i, cell := range c.cells {
		glyph := " "
		if cell.marker != "" {
			glyph = style.Series[cell.series].Render(cell.marker)
		} else if cell.dots != 0 {
			glyph = style.Series[cell.series].Render(string(blankBraille + cell.dots))
		}
		lines[i/c.width] += glyph
	}
	for y := range lines {
		lines[y] = strings.TrimRight(lines[y], " ")
	}
	return lines
}
