package read

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/ingest/read/infer"
	"flyquery/pkg/internal/ingest/read/layout"
	"flyquery/pkg/internal/ingest/read/spreadsheet"
)

// oldWorkbook reads what is saved as .xls: Excel's binary format, its XML of 2003, or a web page.
func (r *Reader) oldWorkbook(ctx context.Context, f *File, choices Choices) ([]*Part, error) {
	source, err := os.Open(f.content)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	var sheets []spreadsheet.Sheet
	switch {
	case bytes.HasPrefix(f.start, []byte(compoundMagic)):
		sheets, err = spreadsheet.ReadXLS(ctx, source, f.size, f.cells.spend)
	case bytes.Contains(f.start, []byte(spreadsheet.XML2003)) && bytes.Contains(f.start, []byte("Workbook")) && !bytes.Contains(f.start, []byte("<html")):
		sheets, err = spreadsheet.ReadXML2003(ctx, source, f.cells.spend)
	default:
		sheets, err = spreadsheet.ReadHTML(ctx, source, r.Limits.MaxJSONDepth, f.cells.spend)
		// A page of errors may be laid out as a table too, but is seldom saved under a spreadsheet's name.
		named := slices.Contains([]string{".xls", ".xlsx", ".html", ".htm"}, Extension(f.Name))
		if err == nil && !slices.ContainsFunc(sheets, func(s spreadsheet.Sheet) bool { return s.Width > 0 && (named || s.Width > 1 && len(s.Rows) > 2) }) {
			return nil, errors.New("it is HTML or XML with no table, as a failed download often is; save the data as CSV, JSON or XLSX")
		}
	}
	return r.workbook(ctx, f, sheets, err, choices)
}

// workbook makes parts of the sheets that a reader gave, or explains its failure.
func (r *Reader) workbook(ctx context.Context, f *File, sheets []spreadsheet.Sheet, failure error, choices Choices) ([]*Part, error) {
	if failure != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("cannot read the workbook: %w", failure))
	}
	if sheets = slices.DeleteFunc(sheets, func(s spreadsheet.Sheet) bool { return s.Width == 0 }); len(sheets) == 0 {
		return nil, ErrEmpty
	}
	chosen, several, findings, err := chooseSheets(sheets, choices("", "").Sheet)
	if err != nil {
		return nil, err
	}
	var parts []*Part
	for _, s := range chosen {
		section := ""
		if several {
			section = s.Name
		}
		tables, err := r.sheetParts(ctx, f, s.Grid, choices("", section))
		if err != nil {
			return nil, fmt.Errorf("sheet %q: %w", s.Name, err)
		}
		for _, p := range tables {
			p.Section = strings.TrimSpace(section + " " + p.Section)
		}
		parts = append(parts, tables...)
	}
	return noting(parts, findings), nil
}

// chooseSheets passes over hidden sheets and notes. It reports whether tables need their sheet's name to be told apart.
func chooseSheets(sheets []spreadsheet.Sheet, wanted string) (chosen []spreadsheet.Sheet, several bool, _ []finding.Finding, _ error) {
	var names, others []string
	for _, s := range sheets {
		if names = append(names, s.Name); s.Hidden || isNotes(s) {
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
func isNotes(s spreadsheet.Sheet) bool {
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

// sheetParts writes a sheet as CSV, so that one reader finds every table's header, footer and types.
func (r *Reader) sheetParts(ctx context.Context, f *File, g spreadsheet.Grid, o catalog.LoadOptions) ([]*Part, error) {
	if g.Width > r.Limits.MaxColumns {
		return nil, r.columnsError(g.Width)
	}
	if err := f.cells.spend(int64(g.Width) * int64(len(g.Rows))); err != nil { // its commas
		return nil, err
	}
	written := &File{}
	if err := r.generate(ctx, written, func(w io.Writer) error { return writeCSV(w, g) }); err != nil {
		return nil, err
	}
	o.Delimiter, o.Quote = ",", layout.DoubleQuotes
	parts, err := r.tables(ctx, written, o)
	if err != nil {
		return nil, err
	}
	kinds := storedKinds(g)
	for _, p := range parts {
		for i := range min(g.Width-p.firstColumn, len(p.Columns)) {
			p.Columns[i].stored = kinds[p.firstColumn+i]
		}
	}
	parts[0].findings = append(parts[0].findings, gridFindings(g)...)
	return parts, nil
}

var cellEscapes = strings.NewReplacer(`"`, `""`, "\r\n", "\n", "\r", "\n")

func writeCSV(w io.Writer, g spreadsheet.Grid) error {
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
func storedKinds(g spreadsheet.Grid) []infer.Stored {
	type seen struct{ typed, fractions, durations, numbers bool }
	columns := make([]seen, g.Width)
	for _, row := range g.Rows {
		for _, c := range row {
			s := &columns[c.Column]
			switch c.Kind {
			case spreadsheet.Number:
				s.numbers, s.fractions = true, s.fractions || strings.Contains(c.Text, ".")
			case spreadsheet.Duration:
				s.durations = true
			default:
				s.typed = s.typed || len(infer.ParseAmount(c.Text)) > 0
			}
		}
	}
	kinds := make([]infer.Stored, g.Width)
	for i, s := range columns {
		switch {
		case s.durations && !s.numbers:
			kinds[i] = infer.AsDuration
		case !s.typed:
			kinds[i] = infer.AsNumber
		case s.fractions:
			kinds[i] = infer.AsEither
		}
	}
	return kinds
}

func gridFindings(g spreadsheet.Grid) []finding.Finding {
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
