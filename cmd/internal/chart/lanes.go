package chart

import (
	"errors"
	"math"
	"slices"
	"strings"

	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

// lane is one bar, which may be made of several blocks, or float away from zero.
type lane struct {
	label  string // empty for a later bar of a group
	blocks []block
	text   string // shown at its end
}

type block struct {
	from, to float64
	colour   int
	tip      string
}

// The colours of a waterfall, and of Other, among those of the series.
const levelColour, riseColour, fallColour, otherColour = 0, 2, 5, 7

// colour gives a series its place among the colours.
func (c *Chart) colour(n int) int {
	if c.series[n].name == other && n == len(c.series)-1 {
		return otherColour
	}
	return n
}

func (c *Chart) arrangeStacks(s shape) error {
	if len(s.distinct(s.dimensions...)) < len(s.Rows) {
		return errors.New("several rows share one " + s.names(s.dimensions...))
	}
	axis, timed := s.lineAxis()
	if timed && !slices.ContainsFunc(s.Rows, func(row catalog.Row) bool { return row[axis].IsNull() }) {
		c.sortAlong(&s, axis)
	} else {
		axis = s.dimensions[0]
	}
	c.pivot(s, axis, slices.DeleteFunc(slices.Clone(s.dimensions), func(d int) bool { return d == axis }))
	return nil
}

// arrangeWaterfall takes its steps from a column named change, or else from the first amounts.
func (c *Chart) arrangeWaterfall(s shape) {
	if i := slices.IndexFunc(s.measures, func(m int) bool { return s.Columns[m].Name == "change" }); i >= 0 {
		s.measures = s.measures[i : i+1]
		c.measuring(s, s.measures[0])
	}
	c.byRow(s, s.dimensions...)
}

// lanes lists the bars under these labels.
func (c *Chart) lanes(labels []string) (lanes []lane) {
	if c.kind == catalog.ChartWaterfall {
		return c.steps(labels)
	}
	for i, label := range labels {
		stack := lane{label: label}
		var below, above float64
		for n, s := range c.series {
			p := s.points[i]
			b := block{colour: c.colour(n), tip: c.tip(label, n, p)}
			switch {
			case p.missing():
			case c.kind != catalog.ChartStacked:
				b.to = p.value
			case p.value < 0:
				b.from, b.to, below = below, below+p.value, below+p.value
			default:
				b.from, b.to, above = above, above+p.value, above+p.value
			}
			if label == other && len(c.series) == 1 {
				b.colour = otherColour
			}
			if stack.blocks = append(stack.blocks, b); c.kind != catalog.ChartStacked {
				stack.text = p.text
				lanes, stack = append(lanes, stack), lane{}
			}
		}
		if c.kind == catalog.ChartStacked {
			lanes = append(lanes, stack)
		}
	}
	return lanes
}

func (c *Chart) tip(label string, n int, p point) string {
	if len(c.series) > 1 {
		label += ", " + c.series[n].name
	}
	return label + ": " + p.text
}

// steps takes the first and last rows for levels if the rows between them lead from one to the other.
// Otherwise every row is a step from zero, and their total is added.
func (c *Chart) steps(labels []string) (lanes []lane) {
	points := c.series[0].points
	last, sum, size := len(points)-1, 0.0, 0.0
	for _, p := range points[:last] {
		sum, size = sum+p.value, size+math.Abs(p.value)
	}
	bridged := last > 1 && math.Abs(sum-points[last].value) <= size*1e-6
	level := 0.0
	for i, p := range points {
		b, text := block{from: level, to: level, colour: riseColour}, p.text
		switch {
		case p.missing():
		case bridged && (i == 0 || i == last):
			b = block{to: p.value, colour: levelColour}
		case p.value < 0:
			b.to, b.colour = level+p.value, fallColour
		default:
			b.to, text = level+p.value, "+"+text
		}
		b.tip, level = labels[i]+": "+text, b.to
		lanes = append(lanes, lane{labels[i], []block{b}, text})
	}
	if !bridged {
		lanes = append(lanes, lane{"Total", []block{{to: level, colour: levelColour}}, c.numbers.FormatFloat(level)})
	}
	return lanes
}

// span gives the ends of the axis that holds the lanes. It holds zero, unless that would dwarf the steps of a waterfall.
func (c *Chart) span(lanes []lane) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, l := range lanes {
		for _, b := range l.blocks {
			low, high = min(low, b.to), max(high, b.to)
		}
	}
	if c.kind == catalog.ChartWaterfall && lanes[0].blocks[0].colour == levelColour && low > high*2/3 && low < high {
		return low - (high-low)/2, high
	}
	return min(low, 0), max(high, 0)
}

const cutAxis = "the bars of the two levels do not start at zero"

// laneText draws stacked bars, or a waterfall.
func (c *Chart) laneText(width int) (lines []string) {
	lanes := c.lanes(spoken(c.labels))
	var labelWidth, textWidth int
	for _, l := range lanes {
		labelWidth, textWidth = min(max(labelWidth, style.Width(l.label)), width*2/5), max(textWidth, style.Width(l.text))
	}
	low, high := c.span(lanes)
	room := max(width-labelWidth-textWidth-2, 4)
	column := scale{low, high, 0, float64(room)}
	for _, l := range lanes {
		cells := slices.Repeat([]string{" "}, room)
		for n, b := range l.blocks {
			from, to := int(math.Round(column.of(min(b.from, b.to)))), int(math.Round(column.of(max(b.from, b.to))))
			if from == to && len(l.blocks) == 1 {
				cells[min(from, room-1)] = style.Series[b.colour].Render("▏")
			}
			for x := from; x < to; x++ {
				cells[x] = style.Series[b.colour].Render(fills[n])
			}
		}
		lines = append(lines, labelled(l.label, labelWidth, strings.TrimRight(strings.Join(cells, "")+" "+style.Right(l.text, textWidth), " "))...)
	}
	indent := style.Spaces(labelWidth + 1)
	if c.kind == catalog.ChartStacked {
		least := c.numbers.FormatFloat(low)
		lines = append(lines, indent+style.Muted.Render(style.Cut(least+" "+style.Right(c.numbers.FormatFloat(high), room-style.Width(least)-1), room)))
		return append(lines, style.Hang(indent, c.legend(fills), width))
	}
	if low > 0 {
		lines = append(lines, style.Hang("", style.Muted.Render(cutAxis), width))
	}
	return lines
}

// scale maps numbers to positions, and keeps them between its ends.
type scale struct{ low, high, from, to float64 }

func (s scale) of(v float64) float64 {
	if share := (v - s.low) / (s.high - s.low); share > 0 {
		return s.from + min(share, 1)*(s.to-s.from)
	}
	return s.from
}
