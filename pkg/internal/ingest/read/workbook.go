package read

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/ingest/read/infer"
	"flyquery/pkg/internal/ingest/read/layout"
	"flyquery/pkg/internal/ingest/read/xlsx"
)

// sheet is a worksheet with something in it.
type sheet struct {
	xlsx.Sheet
	xlsx.Grid
}

func (r *Reader) workbook(ctx context.Context, f *File, choices Choices) ([]*Part, error) {
	sheets, err := r.filledSheets(ctx, f)
	if err != nil {
		return nil, err
	}
	chosen, several, findings, err := chooseSheets(sheets, choices("").Sheet)
	if err != nil {
		return nil, err
	}
	var parts []*Part
	for _, s := range chosen {
		section := ""
		if several {
			section = s.Name
		}
		p, err := r.sheetPart(ctx, f, s.Grid, choices(section))
		if err != nil {
			return nil, fmt.Errorf("sheet %q: %w", s.Name, err)
		}
		p.Section, p.findings, findings = section, append(findings, p.findings...), nil
		parts = append(parts, p)
	}
	return parts, nil
}

func (r *Reader) filledSheets(ctx context.Context, f *File) ([]sheet, error) {
	archive, err := zip.OpenReader(f.content)
	if err != nil {
		return nil, fmt.Errorf("it is not a whole workbook: %w", err)
	}
	defer archive.Close()
	room := uint64(r.unpackLimit(f.size))
	for _, member := range archive.File { // the zip package holds a member to its stated size
		if member.UncompressedSize64 > room {
			return nil, unpackError(r.unpackLimit(f.size))
		}
		room -= member.UncompressedSize64
	}
	book, err := xlsx.Open(&archive.Reader)
	if err != nil {
		return nil, err
	}
	var sheets []sheet
	for _, s := range book.Sheets {
		grid, err := book.Read(ctx, s)
		if err != nil {
			return nil, err
		}
		if grid.Width > 0 {
			sheets = append(sheets, sheet{s, grid})
		}
	}
	if len(sheets) == 0 {
		return nil, ErrEmpty
	}
	return sheets, nil
}

// chooseSheets passes over hidden sheets and notes. It reports whether tables need their sheet's name to be told apart.
func chooseSheets(sheets []sheet, wanted string) (chosen []sheet, several bool, _ []finding.Finding, _ error) {
	var names, others []string
	for _, s := range sheets {
		if names = append(names, s.Name); s.Hidden || s.isNotes() {
			others = append(others, s.Name)
		} else {
			chosen = append(chosen, s)
		}
	}
	switch i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) }); {
	case wanted != "" && i < 0:
		return nil, false, nil, &catalog.NotFoundError{Kind: "filled sheet", Name: wanted, Known: names}
	case wanted != "":
		return sheets[i : i+1], len(chosen) > 1 || len(sheets) > 1 && slices.Contains(others, names[i]), nil, nil
	case len(chosen) == 0 || len(others) == 0:
		return sheets, len(sheets) > 1, nil, nil
	default:
		return chosen, len(chosen) > 1, []finding.Finding{finding.Note("sheets_left_out",
			"left out %s, hidden or holding only notes; --sheet NAME loads one", finding.List(others))}, nil
	}
}

// isNotes reports whether a sheet has a few lines of prose, and no table.
func (s sheet) isNotes() bool {
	lines, sentences := 0, 0
	for _, row := range s.Rows {
		if len(row) > 1 {
			return false
		}
		if lines += len(row); len(row) == 1 && strings.Count(row[0].Text, " ") > 2 {
			sentences++
		}
	}
	named := slices.Contains([]string{"notes", "note", "readme", "read_me", "about", "info", "instructions", "cover", "help"}, Name(s.Name))
	return lines == 1 || lines < 30 && (named || sentences*2 >= lines)
}

// sheetPart writes a sheet as CSV, so that one reader finds every table's header, footer and types.
func (r *Reader) sheetPart(ctx context.Context, f *File, g xlsx.Grid, o catalog.LoadOptions) (*Part, error) {
	if g.Width > r.Limits.MaxColumns {
		return nil, r.columnsError(g.Width)
	}
	written := &File{}
	stream, writer := io.Pipe()
	defer stream.Close()
	go func() { writer.CloseWithError(writeCSV(writer, g)) }()
	err := r.replace(ctx, written, &boundedReader{Reader: stream, limit: r.unpackLimit(f.size)})
	if err != nil {
		return nil, err
	}
	o.Delimiter, o.Quote = ",", layout.DoubleQuotes
	p, err := r.delimited(ctx, written, o)
	if err != nil {
		return nil, err
	}
	for i, stored := range storedKinds(g)[:min(g.Width, len(p.Columns))] {
		p.Columns[i].stored = stored
	}
	p.findings = append(p.findings, gridFindings(g)...)
	return p, nil
}

var cellEscapes = strings.NewReplacer(`"`, `""`, "\r\n", "\n", "\r", "\n")

func writeCSV(w io.Writer, g xlsx.Grid) error {
	var text bytes.Buffer
	for _, row := range g.Rows {
		at := 0
		for _, c := range row {
			text.WriteString(strings.Repeat(",", c.Column-at) + `"` + cellEscapes.Replace(c.Text) + `"`)
			at = c.Column
		}
		if len(row) > 0 {
			text.WriteString(strings.Repeat(",", g.Width-1-at))
		}
		if text.WriteByte('\n'); text.Len() > firstWindow {
			if _, err := text.WriteTo(w); err != nil {
				return err
			}
		}
	}
	_, err := text.WriteTo(w)
	return err
}

// storedKinds tells columns of true numbers from those with numbers typed as text, which may be codes or have another decimal mark.
func storedKinds(g xlsx.Grid) []infer.Stored {
	typed, fractions := make([]bool, g.Width), make([]bool, g.Width)
	for _, row := range g.Rows {
		for _, c := range row {
			typed[c.Column] = typed[c.Column] || !c.IsNumber && len(infer.ParseAmount(c.Text)) > 0
			fractions[c.Column] = fractions[c.Column] || c.IsNumber && strings.Contains(c.Text, ".")
		}
	}
	kinds := make([]infer.Stored, g.Width)
	for i := range kinds {
		if !typed[i] {
			kinds[i] = infer.AsNumber
		} else if fractions[i] {
			kinds[i] = infer.AsEither
		}
	}
	return kinds
}

func gridFindings(g xlsx.Grid) []finding.Finding {
	var findings []finding.Finding
	if len(g.Unsaved) > 0 {
		findings = append(findings, finding.Doubt("unsaved_formulas",
			"no result seems to be saved for the formulas in %s, which load as empty or 0; open the workbook in a spreadsheet and save it, to recalculate them", finding.List(g.Unsaved)))
	}
	if len(g.Errors) > 0 {
		findings = append(findings, finding.Note("error_cells", "read the errors in %s as missing", finding.List(g.Errors)))
	}
	if g.Repeated > 0 {
		findings = append(findings, finding.Note("merged_cells", "repeated the label of a merged cell in %s beneath it", finding.Count(g.Repeated, "cell")))
	}
	return findings
}
