package chart

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"strings"

	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

func rgb(n int) color.NRGBA {
	return color.NRGBA{R: uint8(n >> 16), G: uint8(n >> 8), B: uint8(n), A: 255}
}

var (
	// palette has the hues of style.Series, in their order.
	palette = []color.NRGBA{rgb(0x2f6db3), rgb(0xe5892f), rgb(0x3b9b6d), rgb(0x9467b8), rgb(0x4fb6c4), rgb(0xd2554d), rgb(0xc5a832), rgb(0xa3aab3)}

	white, gridColour, axisColour = rgb(0xffffff), rgb(0xe6e9ed), rgb(0x9aa2ac)

	titlePen = pen{size: 17, colour: rgb(0x1b2430), bold: true}
	labelPen = pen{size: 12.5, colour: rgb(0x1b2430)}
	axisPen  = pen{size: 11.5, colour: rgb(0x5c6673)}
)

const lineHeight = 16

// Frame is the room of a picture.
type Frame struct {
	Width float64
	// Bare leaves out the title and the margins, for a page that has its own.
	Bare bool
}

// FileFrame is the frame of a chart in a file of its own.
var FileFrame = Frame{Width: 720}

// drawing is a picture being laid out from the top. Its height is as far as it has come.
type drawing struct {
	*Picture
	*Chart
	left, right float64
	words       []string // the labels, as an image has them
}

// Picture lays the chart out. Labels wrap, and the picture grows as tall as they need.
func (c *Chart) Picture(frame Frame) *Picture {
	margin := 24.0
	if frame.Bare {
		margin = 1
	}
	d := drawing{&Picture{title: c.Title(), width: frame.Width, height: margin}, c, margin, frame.Width - margin, spoken(c.labels)}
	if !frame.Bare {
		d.paragraph(c.Title(), titlePen)
		d.height += 10
	}
	switch {
	case c.kind == catalog.ChartPie:
		d.pie()
	case c.kind == catalog.ChartHeatMap:
		d.heatMap()
	case c.kind == catalog.ChartLine || c.kind == catalog.ChartScatter:
		d.plane()
	case c.upright():
		d.columns(c.lanes(d.words))
	default:
		d.rows(c.lanes(d.words))
	}
	for _, note := range c.notes {
		d.paragraph(strings.ToUpper(note[:1])+note[1:]+".", axisPen)
	}
	d.height = math.Ceil(d.height + margin)
	return d.Picture
}

// upright reports whether bars stand on an axis of time or of bins.
func (c *Chart) upright() bool {
	timed := !slices.ContainsFunc(c.labels, func(label string) bool { _, ok := moment(label); return !ok })
	return c.kind == catalog.ChartHistogram || timed && (c.kind == catalog.ChartStacked || c.kind == catalog.ChartBar && len(c.series) == 1 && len(c.labels) > 3)
}

func (d drawing) paragraph(text string, with pen) {
	for _, line := range with.wrap(text, d.right-d.left) {
		d.write(d.left, d.height+with.size*0.7, line, with)
		d.height += with.size * 1.4
	}
}

// key names the colours of the series, if there are several.
func (d drawing) key() {
	const swatch, gap = 10, 18
	if len(d.series) < 2 {
		return
	}
	x := d.left
	for n, name := range spoken(d.seriesNames()) {
		lines := labelPen.wrap(style.Cut(name, longestLabel), d.right-d.left-gap)
		if x > d.left && x+gap+labelPen.widest(lines) > d.right {
			x, d.height = d.left, d.height+lineHeight+4
		}
		d.box(x, d.height+3, x+swatch, d.height+3+swatch, palette[d.colour(n)], "")
		d.stacked(x+swatch+5, d.height+float64(len(lines))*lineHeight/2, lines, labelPen)
		x, d.height = x+2*gap+labelPen.widest(lines), d.height+float64(len(lines)-1)*lineHeight
	}
	d.height += lineHeight + 12
}

// stacked writes lines of text around a middle.
func (d drawing) stacked(x, middle float64, lines []string, with pen) {
	for i, line := range lines {
		d.write(x, middle+(float64(i)-float64(len(lines)-1)/2)*lineHeight, line, with)
	}
}

// rows draws bars that lie, each with its label before it.
func (d drawing) rows(lanes []lane) {
	d.key()
	var labelWidth, textWidth float64
	for _, l := range lanes {
		labelWidth, textWidth = max(labelWidth, labelPen.width(l.label)), max(textWidth, labelPen.width(l.text)+6)
	}
	labelWidth = min(labelWidth, (d.right-d.left)*0.38)
	low, high := d.span(lanes)
	x := scale{low, high, d.left + labelWidth + 10, d.right - max(textWidth, 14)}
	var ticks []tick
	if d.kind == catalog.ChartStacked {
		ticks = valueTicks(low, high, max(int(x.to-x.from)/90, 4), d.field.Unit)
		x.low, x.high = ticks[0].at, ticks[len(ticks)-1].at
	}
	top, behind, group, thickness := d.height, len(d.shapes), 1, 18.0
	if d.kind == catalog.ChartBar && len(d.series) > 1 {
		group, thickness = len(d.series), 14
	}
	for members := range slices.Chunk(lanes, group) {
		lines := labelPen.wrap(style.Cut(members[0].label, longestLabel), labelWidth)
		height := max(float64(len(lines))*lineHeight, float64(group)*thickness) + 9
		d.stacked(d.left+labelWidth, d.height+height/2, lines, labelPen.aligned(1))
		for n, l := range members {
			d.lane(l, x, d.height+height/2+(float64(n)-float64(group)/2)*thickness, thickness-1)
		}
		if d.height += height; d.kind == catalog.ChartWaterfall && &members[0] != &lanes[len(lanes)-1] {
			level := x.of(members[0].blocks[0].to)
			d.rule(xy{level, d.height - (height-thickness)/2 - 1}, xy{level, d.height + 5}, axisColour)
		}
	}
	drawn := slices.Clone(d.shapes[behind:])
	d.shapes = d.shapes[:behind]
	for _, t := range ticks {
		d.rule(xy{x.of(t.at), top}, xy{x.of(t.at), d.height}, gridColour)
		d.write(x.of(t.at), d.height+10, t.label, axisPen.aligned(0.5))
	}
	d.shapes = append(d.shapes, drawn...)
	d.rule(xy{x.of(0), top}, xy{x.of(0), d.height}, axisColour)
	if d.height += 6; len(ticks) > 0 {
		d.height += lineHeight
	}
	if low > 0 {
		d.paragraph("T"+cutAxis[1:]+".", axisPen)
	}
}

func (d drawing) lane(l lane, x scale, top, thickness float64) {
	end := x.of(0)
	for _, b := range l.blocks {
		d.box(x.of(b.from), top, x.of(b.to), top+thickness, palette[b.colour], b.tip)
		end = max(end, x.of(b.from), x.of(b.to))
	}
	d.write(end+6, top+thickness/2, strings.Replace(l.text, "NULL", "–", 1), labelPen)
}

// valueAxis draws the name of the numbers, their ticks and a grid, and returns the room within.
func (d drawing) valueAxis(ticks []tick) (left float64, y scale) {
	d.key()
	if d.kind == catalog.ChartScatter || d.kind == catalog.ChartHistogram || !strings.Contains(strings.ToLower(d.Title()), strings.ToLower(d.measure)) && len(d.series) == 1 {
		d.paragraph(d.measure, axisPen)
		d.height += 4
	}
	y = scale{ticks[0].at, ticks[len(ticks)-1].at, d.height + 8 + min(max(d.width*0.36, 190), 270), d.height + 8}
	for _, t := range ticks {
		left = max(left, d.left+axisPen.width(t.label)+8)
	}
	for _, t := range ticks {
		colour := gridColour
		if t.at == 0 {
			colour = axisColour
		}
		d.rule(xy{left, y.of(t.at)}, xy{d.right, y.of(t.at)}, colour)
		d.write(left-8, y.of(t.at), t.label, axisPen.aligned(1))
	}
	d.height = y.from
	return left, y
}

// underAxis labels positions along the bottom, leaving out a label that would touch the last.
func (d drawing) underAxis(ticks []tick, x scale, dated bool) {
	taken := math.Inf(-1)
	for _, t := range ticks {
		half := axisPen.width(t.label) / 2
		if at := min(max(x.of(t.at), half), d.width-half); at-half > taken+4 {
			d.rule(xy{x.of(t.at), d.height}, xy{x.of(t.at), d.height + 4}, axisColour)
			d.write(at, d.height+14, t.label, axisPen.aligned(0.5))
			taken = at + half
		}
	}
	if d.height += 26; !dated {
		d.write((x.from+x.to)/2, d.height+6, d.axis, axisPen.aligned(0.5))
		d.height += 18
	}
}

// columns draws bars that stand.
func (d drawing) columns(lanes []lane) {
	low, high := d.span(lanes)
	left, y := d.valueAxis(valueTicks(low, high, 5, d.field.Unit))
	x := scale{-0.5, float64(len(lanes)) - 0.5, left, d.right}
	pitch := (x.to - x.from) / float64(len(lanes))
	half, textWidth := min(pitch*0.38, 45), 0.0
	if d.kind == catalog.ChartHistogram {
		half = pitch/2 - 0.5
	}
	for _, l := range lanes {
		textWidth = max(textWidth, axisPen.width(l.text))
	}
	var ticks []tick
	every := int(math.Ceil((axisPen.widest(d.words) + 8) / pitch))
	for i, l := range lanes {
		middle := x.of(float64(i))
		for _, b := range l.blocks {
			d.box(middle-half, y.of(b.to), middle+half, y.of(b.from), palette[b.colour], b.tip)
		}
		if textWidth < pitch-2 {
			d.write(middle, y.of(max(l.blocks[0].to, 0))-8, strings.Replace(l.text, "NULL", "–", 1), axisPen.aligned(0.5))
		}
		if i%every == 0 {
			ticks = append(ticks, tick{float64(i), l.label})
		}
	}
	d.underAxis(ticks, x, d.kind != catalog.ChartHistogram)
}

// plane draws lines, or the dots of a scatter plot.
func (d drawing) plane() {
	const mostMarked, characterWidth, inset = 40, 6.2, 8
	left, y := d.valueAxis(d.lineTicks(5))
	ticks := d.placeTicks(d.words, int((d.right-left)/characterWidth))
	x := scale{from: left + inset, to: d.right - 2*inset}
	x.low, x.high = d.reach(ticks)
	for n, s := range d.series {
		dot := figure{colour: palette[d.colour(n)], radius: 3}
		if d.kind == catalog.ChartScatter {
			dot.colour.A = 180
		}
		dotted := map[[2]int]bool{} // a second dot on one pixel would add only bytes
		for _, run := range d.runs(s) {
			points := make([]xy, len(run))
			for k, i := range run {
				points[k] = xy{x.of(d.places[i].x), y.of(s.points[i].value)}
				if pixel := [2]int{int(points[k].x), int(points[k].y)}; !dotted[pixel] && (len(run) == 1 || len(d.places) <= mostMarked) {
					dot.points, dot.tip, dotted[pixel] = points[k:k+1], d.tip(d.words[i], n, s.points[i]), true
					d.shapes = append(d.shapes, dot)
				}
			}
			if len(run) > 1 {
				d.shapes = append(d.shapes, figure{points: thinned(points), colour: dot.colour, line: 2})
			}
		}
	}
	_, dated := moment(d.labels[0])
	d.underAxis(ticks, x, dated && d.kind == catalog.ChartLine)
}

// thinned keeps the first, highest, lowest and last point in each column of pixels, which draw the same line as all of them.
func thinned(points []xy) (kept []xy) {
	byHeight := func(a, b xy) int { return cmp.Compare(a.y, b.y) }
	for len(points) > 0 {
		n := 1
		for n < len(points) && int(points[n].x) == int(points[0].x) {
			n++
		}
		column := points[:n]
		if n > 4 {
			column = []xy{column[0], slices.MinFunc(column, byHeight), slices.MaxFunc(column, byHeight), column[n-1]}
		}
		kept, points = append(kept, column...), points[n:]
	}
	return kept
}

// colour is that of the nth slice.
func (w wedge) colour(n int) color.NRGBA {
	if w.label == other {
		return palette[otherColour]
	}
	return palette[n]
}

// pie draws a ring, clockwise from the top, with its key beside it or, in a narrow frame, below.
func (d drawing) pie() {
	const radius, beside = 105, 520
	wedges := d.wedges()
	centre, keyLeft, y := xy{d.left + radius + 10, d.height + radius + 4}, d.left+2*radius+50, d.height+max(radius-float64(len(wedges))*12, 0)
	if d.right-d.left < beside {
		centre.x, keyLeft, y = d.width/2, d.left, centre.y+radius+16
	}
	var textWidth, labelWidth float64
	for _, w := range wedges {
		textWidth, labelWidth = max(textWidth, labelPen.width(w.text)), max(labelWidth, labelPen.width(w.label))
	}
	right, turned := min(d.right, keyLeft+labelWidth+textWidth+120), 0.0
	for n, w := range wedges {
		colour, label := w.colour(n), spoken([]string{w.label})[0]
		ring := append(arc(centre, radius, turned, turned+w.share), arc(centre, radius*0.58, turned+w.share, turned)...)
		d.shapes, turned = append(d.shapes, figure{points: ring, colour: colour, tip: label + ": " + w.text}), turned+w.share
		lines := labelPen.wrap(style.Cut(label, longestLabel), max(right-keyLeft-textWidth-84, 40))
		middle := y + float64(len(lines))*lineHeight/2 + 4
		d.box(keyLeft, middle-5, keyLeft+10, middle+5, colour, "")
		d.stacked(keyLeft+16, middle, lines, labelPen)
		d.write(right-56, middle, w.text, labelPen.aligned(1))
		d.write(right, middle, w.percent(), axisPen.aligned(1))
		y += float64(len(lines))*lineHeight + 8
	}
	d.height = max(y, centre.y+radius) + 8
}

// heatMap shades each cell by its number, and writes the number in it if there is room.
func (d drawing) heatMap() {
	heads := spoken(d.seriesNames())
	labelWidth := min(labelPen.widest(d.words), (d.right-d.left)*0.3)
	left := d.left + labelWidth + 8
	pitch := min((d.right-left)/float64(len(heads)), 110)
	d.heatHeads(heads, left, pitch)
	low, high := d.extent()
	shade, numbered := scale{low, high, 0.06, 1}, true
	for _, p := range d.points() {
		numbered = numbered && axisPen.width(p.text) < pitch-3
	}
	for i, label := range d.words {
		lines := labelPen.wrap(style.Cut(label, longestLabel), labelWidth)
		height := float64(len(lines))*lineHeight + 8
		d.stacked(left-8, d.height+height/2, lines, labelPen.aligned(1))
		for n, s := range d.series {
			p, x, with := s.points[i], left+float64(n)*pitch, pen{size: axisPen.size, colour: labelPen.colour, align: 0.5}
			if p.missing() {
				continue
			}
			d.box(x, d.height, x+pitch-1, d.height+height-1, tint(shade.of(p.value)), label+", "+heads[n]+": "+p.text)
			if shade.of(p.value) > 0.62 {
				with.colour = white
			}
			if numbered {
				d.write(x+pitch/2, d.height+height/2, p.text, with)
			}
		}
		d.height += height
	}
	least := d.numbers.FormatFloat(low)
	x := left + axisPen.width(least) + 6
	d.write(left, d.height+15, least, axisPen)
	for step := range 8 {
		d.box(x+float64(step)*10, d.height+10, x+float64(step+1)*10, d.height+20, tint(scale{0, 7, shade.from, 1}.of(float64(step))), "")
	}
	d.write(x+86, d.height+15, d.numbers.FormatFloat(high), axisPen)
	d.height += 30
}

// heatHeads names the columns of a heat map. Dates and numbers may be skipped, and names wrap.
func (d drawing) heatHeads(heads []string, left, pitch float64) {
	d.write(left, d.height+8, d.across, axisPen)
	d.height += lineHeight + 2
	every, tallest := 1, 1
	if first := d.series[0].name; first != "" && '0' <= first[0] && first[0] <= '9' {
		every = int(math.Ceil((axisPen.widest(strings.Fields(strings.Join(heads, " "))) + 4) / pitch))
	}
	for n := 0; n < len(heads); n += every {
		lines := axisPen.wrap(style.Cut(heads[n], longestLabel), pitch*float64(every)-3)
		d.stacked(left+(float64(n)+0.5)*pitch, d.height+float64(len(lines))*lineHeight/2, lines, axisPen.aligned(0.5))
		tallest = max(tallest, len(lines))
	}
	d.height += float64(tallest)*lineHeight + 2
}

// tint mixes white with so much of the first colour.
func tint(share float64) color.NRGBA {
	mix := func(full uint8) uint8 { return uint8(255 - share*float64(255-full)) }
	return color.NRGBA{R: mix(palette[0].R), G: mix(palette[0].G), B: mix(palette[0].B), A: 255}
}
