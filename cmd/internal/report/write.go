package report

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"flyquery/cmd/internal/export"
	"flyquery/cmd/internal/render"
	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

// CheckOutput says why a report could not be written to a path, before any work is spent on it.
func (f *File) CheckOutput(path string) error {
	if (&Document{}).writer(path) == nil {
		return fmt.Errorf("cannot tell a format from %q; end the name with .html, .xlsx or .md", path)
	}
	source, _ := os.Stat(f.Path)
	if target, err := os.Stat(path); err == nil && os.SameFile(source, target) {
		return fmt.Errorf("%s is the report itself; give the output another name", path)
	}
	return export.CheckFolder(path)
}

func (d *Document) writer(path string) func(context.Context, io.Writer) error {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".html", ".htm":
		return d.writePage
	case ".xlsx":
		return d.writeWorkbook
	case ".md":
		return d.WriteMarkdown
	}
	return nil
}

// Write makes every output before it replaces any, so that a failure leaves the old ones as they were.
func (d *Document) Write(ctx context.Context, paths []string) error {
	contents := make([]bytes.Buffer, len(paths))
	for i, path := range paths {
		if err := d.writer(path)(ctx, &contents[i]); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	for i, path := range paths {
		if err := export.WriteFile(path, func(w io.Writer) error { _, err := contents[i].WriteTo(w); return err }); err != nil {
			return err
		}
	}
	return nil
}

// WriteMarkdown writes the prose as it is, and each answer as a table.
func (d *Document) WriteMarkdown(_ context.Context, w io.Writer) error {
	var out bytes.Buffer
	paragraphs := func(lines ...string) {
		for _, line := range lines {
			if line != "" {
				out.WriteString(render.MarkdownText(line) + "\n\n")
			}
		}
	}
	for _, s := range d.sections {
		if s.answer == nil {
			out.WriteString(strings.TrimLeft(strings.Trim(s.prose, "\n")+"\n\n", "\n"))
			continue
		}
		a, cut := d.shown(s.answer)
		out.WriteString("**" + render.MarkdownText(a.Title) + "**\n\n")
		if paragraphs(lead(a)); len(a.Rows) > 0 {
			if err := render.FormattedMarkdown(&out, a, render.Of(a.Rows)); err != nil {
				return err
			}
			out.WriteString("\n")
		}
		paragraphs(append(remarks(a), cut)...)
		out.WriteString("<details><summary>" + methodHeading + "</summary>\n\n")
		paragraphs(notes(a)...)
		fmt.Fprintf(&out, "%ssql\n%s\n%[1]s\n\n</details>\n\n", fenceFor(a.SQL), style.EscapeLines(a.SQL))
	}
	out.WriteString("_" + d.footer() + "_\n")
	_, err := out.WriteTo(w)
	return err
}

const methodHeading = "How this was worked out"

// lead is what is said before an answer's rows: that there are none, or what explains a change.
func lead(a *catalog.Answer) string {
	if len(a.Rows) == 0 {
		return "No rows match."
	} else if a.ChartHint == catalog.ChartWaterfall && a.Presentation.Chart != catalog.ChartWaterfall {
		return style.Escape(a.Summary)
	}
	return ""
}

func (d *Document) writeWorkbook(ctx context.Context, w io.Writer) error {
	book, err := export.NewBook()
	if err != nil {
		return err
	}
	defer book.Close()
	for _, s := range d.sections {
		for _, p := range paragraphsOf(s.prose) {
			if err := book.Text(p.text, p.level); err != nil {
				return err
			}
		}
		if s.answer == nil {
			continue
		}
		sheet, err := d.sheet(ctx, s)
		if err == nil {
			err = book.Add(sheet)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", quoted(s.answer.Title), err)
		}
	}
	if err := errors.Join(book.Text("", 0), book.Text(d.footer(), 0)); err != nil {
		return err
	}
	return book.Write(w)
}

func (d *Document) sheet(ctx context.Context, s section) (sheet export.Sheet, err error) {
	a := s.answer
	if a.ChartHint == catalog.ChartHeatMap && s.chart != nil && !a.Presentation.Pivot { // a spreadsheet's heat map is a shaded pivot
		if a, err = d.space.Present(ctx, a, Overlaid(a.Presentation, catalog.Presentation{Pivot: true, Title: a.Title})); err != nil {
			return sheet, err
		}
		d.file.giveCurrency(a)
	}
	sheet = export.Sheet{Answer: a, Chart: s.chart, Remarks: remarks(s.answer), Notes: notes(a)}
	if text := lead(a); text != "" {
		sheet.Remarks = append([]string{text}, sheet.Remarks...)
	}
	sheet.Rows = func(each func(catalog.Row) error) error { return d.space.Stream(ctx, a, each) }
	return sheet, nil
}
