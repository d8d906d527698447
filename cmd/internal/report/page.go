package report

import (
	"context"
	_ "embed"
	"html/template"
	"io"
	"path/filepath"
	"strings"

	"flyquery/cmd/internal/chart"
	"flyquery/cmd/internal/render"
	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

// page is what the template shows.
type page struct {
	Title, Footer, MethodHeading string
	Style                        template.CSS
	Blocks                       []block
}

// block is prose, a row of headline figures, or one answer.
type block struct {
	Prose   template.HTML
	Figures []card
	Answer  *card
}

type card struct {
	Title, Lead, Cut, SQL string
	Remarks, Notes        []string
	Figures               []figure // in place of a table of one row
	// The chart is drawn twice, since text that is scaled down to a phone cannot be read.
	Wide, Narrow template.HTML
	Table        *table
	TableShown   bool
}

type figure struct{ Label, Value string }

type table struct {
	Header       []cell
	Rows, Totals [][]cell
	Wide         bool
}

type cell struct {
	Text   string
	Number bool
	Short  bool // it is never broken over lines
}

func (d *Document) writePage(_ context.Context, w io.Writer) error {
	p := page{Footer: d.footer(), MethodHeading: methodHeading, Style: template.CSS(pageStyle)}
	for _, s := range d.sections {
		if s.answer != nil {
			p.add(d.card(s))
			continue
		}
		prose, err := proseHTML(s.prose, filepath.Dir(d.file.Path))
		if err != nil {
			return err
		}
		if paragraphs := paragraphsOf(s.prose); p.Title == "" && len(paragraphs) > 0 && paragraphs[0].level > 0 {
			p.Title = paragraphs[0].text
		}
		if prose != "" {
			p.Blocks = append(p.Blocks, block{Prose: prose})
		}
	}
	if p.Title == "" {
		p.Title = titleOf(d.file.Path)
	}
	return template.Must(template.New("page").Parse(pageTemplate)).Execute(w, p)
}

// add sets single figures that follow each other side by side.
func (p *page) add(c card) {
	last := len(p.Blocks) - 1
	switch {
	case len(c.Figures) != 1:
		p.Blocks = append(p.Blocks, block{Answer: &c})
	case last >= 0 && p.Blocks[last].Figures != nil:
		p.Blocks[last].Figures = append(p.Blocks[last].Figures, c)
	default:
		p.Blocks = append(p.Blocks, block{Figures: []card{c}})
	}
}

func (d *Document) card(s section) card {
	const mostFigures, wide, narrow = 4, 780, 326
	a, cut := d.shown(s.answer)
	c := card{Title: a.Title, Lead: lead(a), Cut: cut, SQL: style.EscapeLines(a.SQL), Remarks: remarks(a), Notes: notes(a), TableShown: s.table}
	if s.chart != nil {
		c.Wide, c.Narrow = svg(s.chart, wide), svg(s.chart, narrow)
	}
	if len(a.Rows) == 1 && len(a.Columns) <= mostFigures && s.chart == nil && a.TotalRows == 0 {
		for i, field := range a.Columns {
			c.Figures = append(c.Figures, figure{style.Label(field), style.DocumentCells(a.Result, i)(a.Rows[0][i])})
		}
	} else if len(a.Rows) > 0 {
		c.Table = tableOf(a)
	}
	return c
}

func svg(c *chart.Chart, width float64) template.HTML {
	var out strings.Builder
	_ = c.Picture(chart.Frame{Width: width, Bare: true}).WriteSVG(&out) // a builder takes every write
	return template.HTML(out.String())
}

func tableOf(a *catalog.Answer) *table {
	const wideColumns, shortText = 7, 16
	t, rows := &table{Wide: len(a.Columns) > wideColumns}, make([][]cell, len(a.Rows))
	for i, field := range a.Columns {
		numeric := field.Kind.Numeric() && (i > 0 || !style.IsLabel(field))
		t.Header = append(t.Header, cell{Text: style.Label(field), Number: numeric})
		format := style.DocumentCells(a.Result, i)
		for r, row := range a.Rows {
			text := format(row[i])
			if row[i].IsNull() && render.IsTotal(a, r) {
				text = ""
			}
			rows[r] = append(rows[r], cell{text, numeric, len(text) <= shortText})
		}
	}
	t.Rows, t.Totals = rows[:len(rows)-a.TotalRows], rows[len(rows)-a.TotalRows:]
	return t
}
