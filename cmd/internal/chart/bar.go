package chart

import (
	"math"
	"strings"

	"flyquery/cmd/internal/style"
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
		labelWidth = min(max(labelWidth, style.Width(b.label)), width/3)
		memberWidth = min(max(memberWidth, style.Width(b.member)), width/5)
		numberWidth = max(numberWidth, len(b.text))
	}
	low, high := c.extent()
	low, high = min(low, 0), max(high, 0)
	room := float64(max(width-labelWidth-memberWidth-numberWidth-6, 4))
	length := func(v float64) float64 { return math.Abs(v) / max(high-low, math.SmallestNonzeroFloat64) * room }
	leftRoom := int(math.Ceil(length(low)))

	lines := make([]string, len(bars))
	for i, b := range bars {
		line := style.Left(b.label, labelWidth) + " "
		if memberWidth > 0 {
			line += style.Left(b.member, memberWidth) + " "
		}
		var left, right string
		if b.value < 0 {
			left = style.Series[b.series].Render(leftward(length(b.value)))
		} else if b.value > 0 {
			right = style.Series[b.series].Render(rightward(length(b.value)))
		}
		lines[i] = line + style.Right(left, leftRoom) + style.Muted.Render("│") + right + " " + b.text
	}
	return lines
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
