package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"flyquery/cmd/internal/style"
)

// fills tell slices apart where there is no colour.
var fills = []string{"█", "▒", "▓", "░", "#", "o", "+", "·"}

// wedge is one slice of a pie.
type wedge struct {
	label string
	point
	share float64
}

func (w wedge) percent() string {
	if w.share > 0 && w.share < 0.0005 {
		return "<0.1%"
	}
	return fmt.Sprintf("%.1f%%", w.share*100)
}

// wedges lists the slices, largest first. Those past the last colour become one.
func (c *Chart) wedges() []wedge {
	var wedges []wedge
	total := 0.0
	for i, p := range c.series[0].points {
		if !p.missing() {
			wedges = append(wedges, wedge{label: c.labels[i], point: p})
			total += p.value
		}
	}
	slices.SortStableFunc(wedges, func(a, b wedge) int { return cmp.Compare(b.value, a.value) })
	if i := slices.IndexFunc(wedges, func(w wedge) bool { return w.label == other }); i >= 0 {
		rest := wedges[i]
		wedges = append(slices.Delete(wedges, i, i+1), rest)
	}
	if last := len(fills) - 1; len(wedges) > len(fills) {
		wedges = append(wedges[:last], c.merged(wedges[last:]))
	}
	for i := range wedges {
		wedges[i].share = wedges[i].value / total
	}
	return wedges
}

func (c *Chart) merged(wedges []wedge) wedge {
	rest := wedge{label: other}
	for _, w := range wedges {
		rest.value += w.value
	}
	rest.text = c.numbers.FormatFloat(rest.value)
	return rest
}

func (c *Chart) pieText(width int) []string {
	const rows, gutter, roomForLegend = 11, 3, 32
	wedges := c.wedges()
	lines := disc(wedges, rows)
	if width < 2*rows+gutter+roomForLegend {
		return append(lines, pieLegend(wedges, width)...)
	}
	legend := pieLegend(wedges, width-2*rows-gutter)
	for i, entry := range legend {
		y := (rows-len(legend))/2 + i
		lines[y] = style.Left(lines[y], 2*rows+gutter) + entry
	}
	return lines
}

// disc draws the slices clockwise from the top. A character is about twice as tall as it is wide.
func disc(wedges []wedge, rows int) []string {
	lines := make([]string, rows)
	radius := float64(rows) / 2
	for row := range rows {
		for column := range 2 * rows {
			x, y := (float64(column)+0.5)/2-radius, radius-float64(row)-0.5
			if math.Hypot(x, y) > radius {
				lines[row] += " "
				continue
			}
			n, turn := 0, math.Mod(math.Atan2(x, y)/(2*math.Pi)+1, 1)
			for ; n < len(wedges)-1 && turn >= wedges[n].share; n++ {
				turn -= wedges[n].share
			}
			lines[row] += style.Series[n].Render(fills[n])
		}
		lines[row] = strings.TrimRight(lines[row], " ")
	}
	return lines
}

func pieLegend(wedges []wedge, width int) []string {
	const percentWidth = 7
	var labelWidth, numberWidth int
	for _, w := range wedges {
		labelWidth, numberWidth = max(labelWidth, style.Width(w.label)), max(numberWidth, style.Width(w.text))
	}
	labelWidth = min(labelWidth, width-numberWidth-percentWidth-5)
	lines := make([]string, len(wedges))
	for n, w := range wedges {
		lines[n] = style.Series[n].Render(fills[n]+fills[n]) + " " + style.Left(w.label, labelWidth) + style.Right(w.percent(), percentWidth) + "  " + style.Right(w.text, numberWidth)
	}
	return lines
}
