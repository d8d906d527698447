package chart

import (
	"bufio"
	"context"
	"fmt"
	"html"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"math"
	"strings"
	"sync"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

// Picture is a chart laid out in pixels, from the top left. Its text lies over its shapes.
type Picture struct {
	title         string
	width, height float64
	shapes        []figure
	texts         []caption
}

type xy struct{ x, y float64 }

// figure is a filled polygon, a line of some width through its points, or a dot of some radius at its one point.
type figure struct {
	points       []xy
	colour       color.NRGBA
	line, radius float64
	tip          string // shown when the pointer rests on it
}

// caption is one line of text. Its y is the middle of its height.
type caption struct {
	xy
	text string
	pen
}

type pen struct {
	size   float64
	colour color.NRGBA
	bold   bool
	align  float64 // how much of the text lies left of x: 0, 0.5 or 1
}

func (p pen) aligned(align float64) pen {
	p.align = align
	return p
}

// The font has Arial's widths, so text that is measured in it fits in a browser too.
var (
	regularFont = sync.OnceValue(func() *opentype.Font { f, _ := opentype.Parse(liberationsansregular.TTF); return f })
	boldFont    = sync.OnceValue(func() *opentype.Font { f, _ := opentype.Parse(liberationsansbold.TTF); return f })
)

func (p pen) font() *opentype.Font {
	if p.bold {
		return boldFont()
	}
	return regularFont()
}

func (p pen) width(text string) (width float64) {
	const em = 1000
	for _, r := range text {
		advance := fixed.I(em) // of a letter that the font lacks, such as a Chinese one
		if glyph, _ := p.font().GlyphIndex(nil, r); glyph != 0 {
			advance, _ = p.font().GlyphAdvance(nil, glyph, fixed.I(em), font.HintingNone)
		}
		width += float64(advance.Round()) * p.size / em
	}
	return width
}

func (p pen) widest(texts []string) (width float64) {
	for _, text := range texts {
		width = max(width, p.width(text))
	}
	return width
}

// wrap breaks text at spaces, or within a word that is too long by itself.
func (p pen) wrap(text string, width float64) (lines []string) {
	start, space, used := 0, 0, 0.0
	for i, r := range text {
		if r == ' ' {
			space = i
		}
		if used += p.width(string(r)); used > width+0.01 && i > start {
			end := i
			if space > start {
				end = space + 1
			}
			lines, start = append(lines, strings.TrimSpace(text[start:end])), end
			used = p.width(text[min(start, i):i] + string(r))
		}
	}
	return append(lines, text[start:])
}

func (p *Picture) box(left, top, right, bottom float64, colour color.NRGBA, tip string) {
	p.shapes = append(p.shapes, figure{points: []xy{{left, top}, {right, top}, {right, bottom}, {left, bottom}}, colour: colour, tip: tip})
}

func (p *Picture) rule(from, to xy, colour color.NRGBA) {
	p.shapes = append(p.shapes, figure{points: []xy{from, to}, colour: colour, line: 1})
}

func (p *Picture) write(x, y float64, text string, with pen) {
	if text != "" {
		p.texts = append(p.texts, caption{xy{x, y}, text, with})
	}
}

// WriteSVG writes the picture as SVG, which can also stand within HTML.
func (p *Picture) WriteSVG(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="%s" width="%.0f" height="%.0f" viewBox="0 0 %.0[2]f %.0[3]f" font-family="Helvetica,Arial,'Liberation Sans',sans-serif">`+"\n",
		html.EscapeString(p.title), p.width, p.height)
	fmt.Fprintln(out, `<rect width="100%" height="100%" fill="#fff"/>`)
	for _, f := range p.shapes {
		f.writeSVG(out)
	}
	for _, t := range p.texts {
		weight := ""
		if t.bold {
			weight = ` font-weight="bold"`
		}
		fmt.Fprintf(out, `<text x="%.1f" y="%.1f" font-size="%g" fill="%s" text-anchor="%s"%s>%s</text>`+"\n",
			t.x, t.baseline(), t.size, hex(t.colour), []string{"start", "middle", "end"}[int(2*t.align)], weight, html.EscapeString(t.text))
	}
	fmt.Fprintln(out, "</svg>")
	return out.Flush()
}

func (t caption) baseline() float64 { return t.y + t.size*0.35 }

func hex(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

func (f figure) writeSVG(out io.Writer) {
	var points strings.Builder
	for _, at := range f.points {
		fmt.Fprintf(&points, "%.1f,%.1f ", at.x, at.y)
	}
	tag, looks := "polygon", fmt.Sprintf(`points="%s" fill="%s"`, &points, hex(f.colour))
	if f.line > 0 {
		tag, looks = "polyline", fmt.Sprintf(`points="%s" fill="none" stroke="%s" stroke-width="%g" stroke-linejoin="round"`, &points, hex(f.colour), f.line)
	} else if f.radius > 0 {
		tag, looks = "circle", fmt.Sprintf(`cx="%.1f" cy="%.1f" r="%g" fill="%s" opacity="%.1f"`, f.points[0].x, f.points[0].y, f.radius, hex(f.colour), float64(f.colour.A)/255)
	}
	if f.tip == "" {
		fmt.Fprintf(out, "<%s %s/>\n", tag, looks)
	} else {
		fmt.Fprintf(out, "<%s %s><title>%s</title></%[1]s>\n", tag, looks, html.EscapeString(f.tip))
	}
}

// density is how many pixels of a PNG, each way, stand for one of a picture.
const density = 2

// WritePNG writes the picture as PNG. It refuses text that its one font cannot draw.
func (p *Picture) WritePNG(ctx context.Context, w io.Writer) error {
	bitmap := image.NewRGBA(image.Rect(0, 0, int(p.width*density), int(p.height*density)))
	draw.Draw(bitmap, bitmap.Bounds(), image.White, image.Point{}, draw.Src)
	var raster vector.Rasterizer
	for _, f := range p.shapes {
		for _, polygon := range f.polygons() {
			if err := ctx.Err(); err != nil {
				return err
			}
			fill(&raster, bitmap, polygon, f.colour)
		}
	}
	for _, t := range p.texts {
		if err := t.paint(bitmap); err != nil {
			return err
		}
	}
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, bitmap)
}

// polygons splits a line into its segments, each with a round end. Filling one long path
// costs the square of its crossings in most rasterizers; a segment costs only its own box.
func (f figure) polygons() (all [][]xy) {
	if f.radius > 0 {
		return [][]xy{arc(f.points[0], f.radius, 0, 1)}
	} else if f.line == 0 {
		return [][]xy{f.points}
	}
	for i := 1; i < len(f.points); i++ {
		a, b := f.points[i-1], f.points[i]
		heading := math.Atan2(b.x-a.x, a.y-b.y) / (2 * math.Pi)
		all = append(all, append(arc(b, f.line/2, heading-0.25, heading+0.25), arc(a, f.line/2, heading+0.25, heading+0.75)...))
	}
	return all
}

// arc lists points of a circle, between two angles that are in turns, clockwise from the top.
func arc(centre xy, radius, from, to float64) (points []xy) {
	steps := math.Ceil(math.Abs(to-from)*(8+2*radius)) + 1
	for step := range int(steps) + 1 {
		sin, cos := math.Sincos(2 * math.Pi * (from + (to-from)*float64(step)/steps))
		points = append(points, xy{centre.x + radius*sin, centre.y - radius*cos})
	}
	return points
}

func fill(raster *vector.Rasterizer, bitmap *image.RGBA, polygon []xy, colour color.NRGBA) {
	var box image.Rectangle
	for _, at := range polygon {
		x, y := int(at.x*density), int(at.y*density)
		box = box.Union(image.Rect(x, y, x+1, y+1))
	}
	box = box.Intersect(bitmap.Bounds())
	raster.Reset(box.Dx(), box.Dy())
	to := raster.MoveTo
	for _, at := range polygon {
		to(float32(at.x*density)-float32(box.Min.X), float32(at.y*density)-float32(box.Min.Y))
		to = raster.LineTo
	}
	raster.ClosePath()
	raster.Draw(bitmap, box, image.NewUniform(colour), image.Point{})
}

func (t caption) paint(bitmap *image.RGBA) error {
	if strings.ContainsFunc(t.text, func(r rune) bool { glyph, _ := t.font().GlyphIndex(nil, r); return glyph == 0 }) {
		return fmt.Errorf("the font of a PNG chart cannot draw %q; name a .svg file, which uses the viewer's fonts", t.text)
	}
	face, err := opentype.NewFace(t.font(), &opentype.FaceOptions{Size: t.size * density, DPI: 72})
	if err != nil {
		return err
	}
	start := fixed.P(int(math.Round((t.x-t.align*t.width(t.text))*density)), int(math.Round(t.baseline()*density)))
	(&font.Drawer{Dst: bitmap, Src: image.NewUniform(t.colour), Face: face, Dot: start}).DrawString(t.text)
	return face.Close()
}
