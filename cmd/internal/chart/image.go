package chart

import (
	"fmt"
	"image/color"
	"io"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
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

// swatch is a colour's entry in the legend.
type swatch struct{ color.Color }

func (s swatch) Thumbnail(area *draw.Canvas) {
	area.SetColor(s.Color)
	area.Fill(area.Path())
}

func seriesColour(n int) color.Color { return style.Series[n].GetForeground() }

func sans(size vg.Length) text.Style {
	return text.Style{Color: color.Black, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Handler: plot.DefaultTextHandler}
}
