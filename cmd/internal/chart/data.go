package chart

import (
	"math"
	"slices"
	"strings"

	"flyquery/internal/unit"
	"flyquery/pkg/catalog"
)

// Data is what a spreadsheet needs to draw the chart itself.
type Data struct {
	Kind                 catalog.ChartHint
	Title, Axis, Measure string
	Upright              bool   // its bars stand
	NumberFormat         string // of the values
	AxisFormat           string // of round numbers on their axis
	Labels               []string
	X                    []float64 // in place of Labels, for a scatter plot
	Series               []Series
}

// Series is a named column of numbers, with NaN where there is none.
type Series struct {
	Name   string
	Colour string // as #rrggbb; empty for a series that only holds others up
	Values []float64
	// PointColours hold a colour for each slice of a pie.
	PointColours []string
}

// Data lists the chart's numbers. A waterfall becomes stacked bars on an invisible base, or plain ones if it goes below zero.
func (c *Chart) Data() Data {
	d := Data{Kind: c.kind, Title: c.Title(), Axis: c.axis, Measure: c.measure, Upright: c.upright(), NumberFormat: c.numbers.Spreadsheet(), Labels: spoken(c.labels)}
	d.AxisFormat = d.NumberFormat
	if low, high := c.extent(); max(-low, high)*unit.Scale(c.field.Unit) >= 10 {
		d.AxisFormat = strings.NewReplacer(".00", "", ".0", "").Replace(d.NumberFormat)
	}
	for n, name := range spoken(c.seriesNames()) {
		s := Series{Name: name, Colour: hex(palette[c.colour(n)%len(palette)])}
		for _, p := range c.series[n].points {
			s.Values = append(s.Values, p.value)
		}
		d.Series = append(d.Series, s)
	}
	if c.kind == catalog.ChartScatter {
		for _, p := range c.places {
			d.X = append(d.X, p.x)
		}
	}
	if c.kind == catalog.ChartPie {
		d.slice(c.wedges())
	}
	if c.kind == catalog.ChartLine {
		d.breakAtGaps(c.places)
	}
	if c.kind == catalog.ChartWaterfall {
		d.stackSteps(c.steps(d.Labels))
	}
	return d
}

func (d *Data) slice(wedges []wedge) {
	s := Series{Name: d.Series[0].Name, Colour: d.Series[0].Colour}
	d.Labels = nil
	for n, w := range wedges {
		d.Labels = append(d.Labels, spoken([]string{w.label})[0])
		s.Values, s.PointColours = append(s.Values, w.value), append(s.PointColours, hex(w.colour(n)))
	}
	d.Series = []Series{s}
}

// breakAtGaps adds an empty point where periods are missing, since a spreadsheet spaces its labels evenly.
func (d *Data) breakAtGaps(places []place) {
	d.Labels = withGaps(d.Labels, "…", places)
	for n, s := range d.Series {
		d.Series[n].Values = withGaps(s.Values, math.NaN(), places)
	}
}

func withGaps[T any](items []T, gap T, places []place) (spaced []T) {
	for i, item := range items {
		if places[i].afterGap {
			spaced = append(spaced, gap)
		}
		spaced = append(spaced, item)
	}
	return spaced
}

func (d *Data) stackSteps(steps []lane) {
	if d.Kind = catalog.ChartBar; slices.ContainsFunc(steps, func(l lane) bool { return l.blocks[0].to < 0 }) {
		return
	}
	colours := []int{-1, levelColour, riseColour, fallColour}
	d.Kind, d.Labels, d.Series = catalog.ChartStacked, nil, nil
	for i, name := range []string{" ", "Level", "Rise", "Fall"} {
		d.Series = append(d.Series, Series{Name: name, Values: slices.Repeat([]float64{math.NaN()}, len(steps))})
		if i > 0 {
			d.Series[i].Colour = hex(palette[colours[i]])
		}
	}
	for i, step := range steps {
		b := step.blocks[0]
		d.Labels = append(d.Labels, step.label)
		d.Series[0].Values[i], d.Series[slices.Index(colours, b.colour)].Values[i] = min(b.from, b.to), math.Abs(b.to-b.from)
	}
}
