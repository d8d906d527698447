package chart

import (
	"fmt"
	"image/color"
	"io"
	"math"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

const (
	imageWidth, imageHeight vg.Length = 720, 420
	imageMargin             vg.Length = 16
	imageDPI                          = 144
	longestLabel                      = 40
)

// WriteSVG draws the chart as an SVG image.
func (c *Chart) WriteSVG(w io.Writer) error {
	canvas := vgsvg.New(imageWidth, c.imageHeight())
	if err := c.draw(draw.New(canvas)); err != nil {
		return err
	}
	_, err := canvas.WriteTo(w)
	return err
}

// WritePNG draws the chart as a PNG image. It refuses text that its one font cannot draw.
func (c *Chart) WritePNG(w io.Writer) error {
	words := append([]string{c.title()}, c.labels...)
	for _, s := range c.series {
		words = append(words, s.name)
	}
	face := font.DefaultCache.Lookup(sans(10).Font, 10).Face
	for _, word := range words {
		if strings.ContainsFunc(word, func(r rune) bool { glyph, _ := face.GlyphIndex(nil, r); return glyph == 0 }) {
			return fmt.Errorf("the font of a PNG chart cannot draw %q; name a .svg file, which uses the viewer's fonts", word)
		}
	}
	canvas := vgimg.NewWith(vgimg.UseWH(imageWidth, c.imageHeight()), vgimg.UseDPI(imageDPI))
	if err := c.draw(draw.New(canvas)); err != nil {
		return err
	}
	_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(w)
	return err
}

func (c *Chart) imageHeight() vg.Length {
	const frame, perBar, perGroup = 130, 14, 8
	if c.kind != catalog.ChartBar {
		return imageHeight
	}
	return vg.Length(frame + len(c.labels)*(len(c.series)*perBar+perGroup))
}

func (c *Chart) draw(page draw.Canvas) error {
	page.SetColor(color.White)
	page.Fill(page.Path())
	page = draw.Crop(page, imageMargin, -imageMargin, imageMargin, -imageMargin)
	if len(c.notes) > 0 {
		page.FillText(sans(9), page.Min, strings.Join(c.notes, "; "))
		page = draw.Crop(page, 0, 0, imageMargin, 0)
	}

	p := c.newPlot()
	legend := plot.NewLegend()
	legend.TextStyle, legend.Top, legend.Left, legend.Padding = sans(11), true, true, 5
	switch c.kind {
	case catalog.ChartLine:
		if err := c.plotLines(p); err != nil {
			return err
		}
	case catalog.ChartPie:
		p.HideAxes()
		p.Add(pie(c.wedges()))
	default:
		c.plotBars(p)
	}
	var legendWidth vg.Length
	for n, name := range c.legendNames() {
		legend.Add(name, swatch{seriesColour(n)})
		legendWidth = max(legendWidth, legend.TextStyle.Width(name)+legend.ThumbnailWidth+imageMargin)
	}
	p.Draw(draw.Crop(page, 0, -legendWidth, 0, 0))
	legend.Draw(draw.Crop(page, page.Size().X-legendWidth+imageMargin/2, 0, 0, -2*imageMargin))
	return nil
}

func (c *Chart) newPlot() *plot.Plot {
	p := plot.New()
	p.Title.Text, p.Title.Padding = style.Cut(c.title(), 2*longestLabel), 12
	p.Title.TextStyle.Font = sans(15).Font
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font, axis.Label.Padding = sans(11).Font, sans(10).Font, 6
	}
	return p
}

func (c *Chart) legendNames() []string {
	var names []string
	if c.kind == catalog.ChartPie {
		for _, w := range c.wedges() {
			names = append(names, fmt.Sprintf("%s: %s (%s)", style.Cut(w.label, longestLabel), w.text, w.percent()))
		}
	} else if len(c.series) > 1 {
		for _, s := range c.series {
			names = append(names, style.Cut(s.name, longestLabel))
		}
	}
	return names
}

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

// swatch is a colour's entry in the legend.
type swatch struct{ color.Color }

func (s swatch) Thumbnail(area *draw.Canvas) {
	area.SetColor(s.Color)
	area.Fill(area.Path())
}

var gridLine = draw.LineStyle{Color: color.Gray{Y: 225}, Width: 0.5}

func seriesColour(n int) color.Color { return style.Series[n].GetForeground() }

func sans(size vg.Length) text.Style {
	return text.Style{Color: color.Black, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Handler: plot.DefaultTextHandler}
}
