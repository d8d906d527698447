package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"flyquery/cmd/internal/style"
)

var gridLine = draw.LineStyle{Color: color.Gray{Y: 225}, Width: 0.5}

func (c *Chart) plotLines(p *plot.Plot) error {
	const roomForLabels, mostMarked = 90, 60
	p.X.Label.Text, p.Y.Label.Text = c.axis, c.measure
	p.Add(&plotter.Grid{Horizontal: gridLine})
	for n, s := range c.series {
		for _, run := range c.runs(s) {
			xys := make(plotter.XYs, len(run))
			for k, i := range run {
				xys[k] = plotter.XY{X: c.places[i].x, Y: s.points[i].value}
			}
			line, dots, err := plotter.NewLinePoints(xys)
			if err != nil {
				return err
			}
			line.Color, line.Width = seriesColour(n), 1.5
			dots.GlyphStyle = draw.GlyphStyle{Color: seriesColour(n), Radius: 2, Shape: draw.CircleGlyph{}}
			p.Add(line)
			if len(run) == 1 || len(c.places) <= mostMarked {
				p.Add(dots)
			}
		}
	}
	setTicks(&p.X, c.labelTicks(roomForLabels))
	setTicks(&p.Y, c.lineTicks(6))
	return nil
}

func (c *Chart) plotBars(p *plot.Plot) {
	p.X.Label.Text, p.Y.Label.Text = c.measure, c.axis
	p.Add(&plotter.Grid{Vertical: gridLine}, barPlot{c})
	low, high := c.extent()
	setTicks(&p.X, valueTicks(min(low, 0), max(high, 0), 6))
	labels := make([]tick, len(c.labels))
	for i, label := range c.labels {
		labels[i] = tick{-float64(i), style.Cut(label, longestLabel)}
	}
	setTicks(&p.Y, labels)
	p.Y.Min, p.Y.Max, p.Y.Tick.Length, p.Y.Width = 0.5-float64(len(labels)), 0.5, 0, 0
}

// setTicks labels an axis, and widens it to hold the ticks.
func setTicks(axis *plot.Axis, ticks []tick) {
	marks := make(plot.ConstantTicks, len(ticks))
	for i, t := range ticks {
		marks[i] = plot.Tick{Value: t.at, Label: t.label}
		axis.Min, axis.Max = min(axis.Min, t.at), max(axis.Max, t.at)
	}
	axis.Tick.Marker = marks
}

// barPlot draws bars with their amounts. The library's own refuses a missing number.
type barPlot struct{ *Chart }

func (b barPlot) Plot(area draw.Canvas, p *plot.Plot) {
	const filled = 0.8 // of the room of a group
	toX, toY := p.Transforms(&area)
	thickness := filled / float64(len(b.series))
	amount := sans(9)
	amount.YAlign = draw.YCenter
	for n, s := range b.series {
		for i, pt := range s.points {
			top, end := filled/2-float64(i)-float64(n)*thickness, toX(0)
			if !pt.missing() {
				end = toX(pt.value)
				area.SetColor(seriesColour(n))
				area.Fill(vg.Rectangle{Min: vg.Point{X: toX(0), Y: toY(top - thickness)}, Max: vg.Point{X: end, Y: toY(top)}}.Path())
			}
			area.FillText(amount, vg.Point{X: max(end, toX(0)) + 4, Y: toY(top - thickness/2)}, pt.text)
		}
	}
}

// GlyphBoxes keeps room for the amount after the longest bar.
func (b barPlot) GlyphBoxes(p *plot.Plot) []plot.GlyphBox {
	var boxes []plot.GlyphBox
	for _, pt := range b.points() {
		boxes = append(boxes, plot.GlyphBox{X: p.X.Norm(max(pt.value, 0)), Y: 0.5, Rectangle: vg.Rectangle{Max: vg.Point{X: sans(9).Width(pt.text) + 4}}})
	}
	return boxes
}

// pie draws slices clockwise from the top. The library has none.
type pie []wedge

func (wedges pie) Plot(area draw.Canvas, _ *plot.Plot) {
	const steps = 360
	radius, turned := min(area.Size().X, area.Size().Y)/2, 0.0
	for n, w := range wedges {
		outline := []vg.Point{area.Center()}
		for step := range steps + 1 {
			sin, cos := math.Sincos(2 * math.Pi * (turned + w.share*float64(step)/steps))
			outline = append(outline, area.Center().Add(vg.Point{X: vg.Length(sin), Y: vg.Length(cos)}.Scale(radius)))
		}
		area.FillPolygon(seriesColour(n), outline)
		turned += w.share
	}
}
