package chart

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

// arrangeHeatMap makes a label of each row of the map, and a series of each of its columns.
func (c *Chart) arrangeHeatMap(s shape) error {
	const mostColumns = 60
	if len(s.Columns) >= 3 && len(s.dimensions) < 2 && len(s.distinct(0)) < len(s.Rows) {
		// The second column is a number that labels, such as the months since a cohort began.
		s.dimensions, s.measures = []int{0, 1}, slices.DeleteFunc(s.measures, func(m int) bool { return m < 2 })
	}
	switch {
	case len(s.dimensions) == 1 && len(s.measures) > 1 && len(s.measures) <= mostColumns: // a pivot already
		c.axis = s.names(s.dimensions[0])
		for _, row := range s.Rows {
			c.labels = append(c.labels, s.label(row, s.dimensions[0]))
		}
		for _, m := range s.measures {
			c.series = append(c.series, series{s.names(m), s.points(m)})
		}
		return nil
	case len(s.dimensions) != 2 || len(s.measures) == 0 || len(s.distinct(s.dimensions...)) < len(s.Rows):
		return errors.New("a heat map needs one amount for each pair of two labels")
	}
	down, across := s.dimensions[0], s.dimensions[1]
	if n := len(s.distinct(across)); n > mostColumns {
		return fmt.Errorf("%s gives %d columns, and a heat map has at most %d", s.names(across), n, mostColumns)
	}
	s.Rows = slices.Clone(s.Rows)
	byPosition := func(column int) {
		if ordered(s.Result, column) {
			slices.SortStableFunc(s.Rows, func(a, b catalog.Row) int { return cmp.Compare(position(a[column]), position(b[column])) })
		}
	}
	given := slices.Clone(s.Rows)
	byPosition(across)
	order := s.distinct(across)
	s.Rows = given
	byPosition(down)
	c.measuring(s, s.measures[0])
	c.across = s.names(across)
	c.pivot(s, down, []int{across})
	slices.SortStableFunc(c.series, func(a, b series) int { return slices.Index(order, a.name) - slices.Index(order, b.name) })
	return nil
}

func (c *Chart) seriesNames() []string {
	names := make([]string, len(c.series))
	for n, s := range c.series {
		names[n] = s.name
	}
	return names
}

// heatText shades each cell, and writes its number too if there is room.
func (c *Chart) heatText(width int) []string {
	shades := []string{"·", "░", "▒", "▓", "█"}
	labels, heads := spoken(c.labels), spoken(c.seriesNames())
	labelWidth, cellWidth := min(style.Widest(labels), width/3), min(style.Widest(heads), 12)
	for _, p := range c.points() {
		cellWidth = max(cellWidth, style.Width(p.text)+2)
	}
	room := (width - labelWidth - 1) / len(heads)
	numbered := cellWidth < room
	low, high := c.extent()
	shade := scale{low, high, 0, float64(len(shades)) - 0.01}
	lines := []string{style.Hang("", style.Muted.Render(fmt.Sprintf("→ %s: %s to %s", c.across, heads[0], heads[len(heads)-1])), width)}
	if numbered {
		lines[0] = style.Spaces(labelWidth)
		for _, head := range heads {
			lines[0] += " " + style.Muted.Render(style.Right(style.Cut(head, cellWidth), cellWidth))
		}
	}
	for i, label := range labels {
		row := ""
		for _, s := range c.series {
			sign, text := " ", ""
			if p := s.points[i]; !p.missing() {
				sign, text = style.Accent.Render(shades[int(shade.of(p.value))]), p.text
			}
			if numbered {
				row += sign + style.Right(text, cellWidth-1) + " "
			} else {
				row += strings.Repeat(sign, min(max(room, 1), 4))
			}
		}
		lines = append(lines, labelled(label, labelWidth, style.Cut(strings.TrimRight(row, " "), width-labelWidth-1))...)
	}
	key := c.numbers.FormatFloat(low) + " " + style.Accent.Render(strings.Join(shades, "")) + " " + c.numbers.FormatFloat(high)
	return append(lines, style.Hang(style.Spaces(labelWidth+1), key, width))
}
