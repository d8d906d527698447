package chart

import (
	"math"
	"strings"

	"charm.land/lipgloss/v2"

	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

// bar is one line of a bar chart.
type bar struct {
	label, member string // the member names its series, when there are several
	series        int
	point
}

// bars lists a bar for each row of the result. A label stands only on the first of its group.
func (c *Chart) bars() []bar {
	var bars []bar
	for i, label := range c.labels {
		for n, s := range c.series {
			if s.points[i].text == "" {
				continue
			}
			b := bar{label: label, series: n, point: s.points[i]}
			if len(c.series) > 1 {
				b.member = s.name
			}
			bars, label = append(bars, b), ""
		}
	}
	return bars
}

func (c *Chart) barText(width int) []string {
	bars := c.bars()
	var labelWidth, memberWidth, numberWidth int
	for _, b := range bars {
		labelWidth = min(max(labelWidth, style.Width(b.label)), width*2/5)
		memberWidth = min(max(memberWidth, style.Width(b.member)), width/5)
		numberWidth = max(numberWidth, style.Width(b.text))
	}
	scale := c.barScale(width - labelWidth - memberWidth - numberWidth - 4)
	var lines []string
	for _, b := range bars {
		drawn := scale.draw(b) + " " + b.text
		if memberWidth > 0 {
			drawn = style.Left(b.member, memberWidth) + " " + drawn
		}
		lines = append(lines, labelled(b.label, labelWidth, drawn)...)
	}
	return lines
}

// labelled puts a label before a bar, and runs a long one on to further lines.
func labelled(label string, width int, drawn string) []string {
	lines := []string{label}
	if style.Width(label) > width {
		lines = strings.Split(style.Hang("", style.Cut(label, longestLabel), width), "\n")
	}
	lines[0] = style.Left(lines[0], width) + " " + drawn
	return lines
}

// longestLabel keeps a paragraph from passing as a label.
const longestLabel = 160

// Beside draws the chart to stand at the right of its result's table, which
// labels it: two lines of axis, then a bar for each row. It returns nothing
// when the chart is not one bar for each row, or the width is too small.
func (c *Chart) Beside(width int) []string {
	const narrowest, widest = 24, 60
	if c.kind != catalog.ChartBar || len(c.series) > 1 || c.axis == "" || width < narrowest {
		return nil
	}
	scale := c.barScale(min(width, widest))
	least, most := point{text: "0"}, point{text: "0"}
	for _, p := range c.points() {
		if p.value < least.value {
			least = p
		} else if p.value > most.value {
			most = p
		}
	}
	span := scale.left + 1 + scale.right
	between := span - style.Width(least.text) - style.Width(most.text)
	if between < 3 {
		return nil
	}
	names := least.text + lipgloss.PlaceHorizontal(between, lipgloss.Center, style.Cut(c.measure, between-2)) + most.text
	lines := []string{style.Muted.Render(names), style.Muted.Render(strings.Repeat("─", scale.left) + "┬" + strings.Repeat("─", scale.right))}
	for _, b := range c.bars() {
		lines = append(lines, scale.draw(b))
	}
	return lines
}

// barScale turns amounts into lengths on either side of a zero line.
type barScale struct {
	span, columns float64
	left, right   int // the columns on each side
}

func (c *Chart) barScale(width int) barScale {
	low, high := c.extent()
	low, high = min(low, 0), max(high, 0)
	s := barScale{span: max(high-low, math.SmallestNonzeroFloat64), columns: float64(max(width-2, 4))}
	s.left, s.right = int(math.Ceil(s.length(low))), int(math.Ceil(s.length(high)))
	return s
}

func (s barScale) length(v float64) float64 { return math.Abs(v) / s.span * s.columns }

func (s barScale) draw(b bar) string {
	var left, right string
	if b.value < 0 {
		left = style.Series[b.series].Render(leftward(s.length(b.value)))
	} else if b.value > 0 {
		right = style.Series[b.series].Render(rightward(s.length(b.value)))
	}
	return style.Right(left, s.left) + style.Muted.Render("│") + right
}

// rightward draws a bar to an eighth of a column. The least amount still shows.
func rightward(length float64) string {
	eighths := max(int(math.Round(length*8)), 1)
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// leftward draws a bar to half a column, as fonts have few blocks that fill from the right.
func leftward(length float64) string {
	halves := int(math.Round(length * 2))
	if halves == 0 {
		return "▕"
	}
	return strings.Repeat("▐", halves%2) + strings.Repeat("█", halves/2)
}
