package chart

import (
	"math"
	"strconv"

	"flyquery/cmd/internal/style"
	"flyquery/internal/unit"
	"flyquery/pkg/catalog"
)

// tick is a labelled position on an axis.
type tick struct {
	at    float64
	label string
}

// valueTicks returns round numbers that enclose low and high, in about so many steps.
func valueTicks(low, high float64, steps int, of catalog.Unit) []tick {
	if size := max(math.Abs(low), math.Abs(high)); high-low <= size*1e-12 {
		margin := max(size/10, 1)
		low, high = low-margin, high+margin
	}
	rough := high/float64(steps) - low/float64(steps)
	step := math.Pow10(max(int(math.Floor(math.Log10(rough))), -300))
	for _, factor := range []float64{1, 2, 5, 10} {
		if step*factor >= rough {
			step *= factor
			break
		}
	}
	var ticks []tick
	first, last := math.Floor(low/step), math.Ceil(high/step)
	for i := range max(int(last-first), 1) + 1 {
		at := (first + float64(i)) * step
		ticks = append(ticks, tick{at, unit.Mark(short(at*unit.Scale(of), step*unit.Scale(of)), of)})
	}
	return ticks
}

// short writes a multiple of step in few characters, such as 1.5M, with no digit lost.
func short(v, step float64) string {
	size := math.Abs(v)
	switch {
	case v == 0:
		return "0"
	case size >= 1e15 || step < 1e-6:
		return strconv.FormatFloat(v, 'g', 13, 64)
	}
	for i, suffix := range []string{"T", "B", "M", "k"} {
		if unit := math.Pow10(12 - 3*i); size >= unit && step >= unit/100 {
			return strconv.FormatFloat(v/unit, 'g', 12, 64) + suffix
		}
	}
	if step >= 1 {
		return style.Integer(int64(v))
	}
	return strconv.FormatFloat(v, 'f', int(math.Ceil(-math.Log10(step)-1e-9)), 64)
}

// lineTicks are the value ticks of a line chart. They start from zero unless that would flatten the lines.
func (c *Chart) lineTicks(steps int) []tick {
	low, high := c.extent()
	if low > 0 && low <= high/2 {
		low = 0
	}
	return valueTicks(low, high, steps, c.field.Unit)
}

// placeTicks picks labels that do not touch, for a horizontal axis with room for so many characters.
func (c *Chart) placeTicks(labels []string, room int) []tick {
	first, last := c.places[0].x, c.places[len(c.places)-1].x
	const mostNamed = 200 // as years or hours are; more numbers than that get round ticks
	if _, err := strconv.ParseFloat(c.labels[0], 64); c.kind == catalog.ChartScatter || err == nil && len(labels) > mostNamed {
		return valueTicks(first, last, max(room/14, 4), c.axisUnit)
	}
	apart := (last - first) * float64(style.Widest(labels)+3) / float64(room)
	apart = (math.Ceil(apart/c.step) - 0.5) * c.step // whole steps, though months differ in length
	var ticks []tick
	for i, p := range c.places {
		if i == 0 || p.x-ticks[len(ticks)-1].at >= apart {
			ticks = append(ticks, tick{p.x, labels[i]})
		}
	}
	return ticks
}

// reach gives the ends of a horizontal axis that holds every place and every tick.
func (c *Chart) reach(ticks []tick) (left, right float64) {
	return min(c.places[0].x, ticks[0].at), max(c.places[len(c.places)-1].x, ticks[len(ticks)-1].at)
}
