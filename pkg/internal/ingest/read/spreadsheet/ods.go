package spreadsheet

import (
	"archive/zip"
	"context"
	"encoding/xml"
	"errors"
	"regexp"
	"strconv"
	"strings"
)

// IsODS reports whether an archive is an OpenDocument spreadsheet.
func IsODS(archive *zip.Reader) bool {
	return member(archive, "content.xml") != nil && member(archive, "META-INF/manifest.xml") != nil
}

// ReadODS reads an OpenDocument spreadsheet.
func ReadODS(ctx context.Context, archive *zip.Reader, spend Spend) ([]Sheet, error) {
	var manifest struct {
		Encrypted []struct{} `xml:"file-entry>encryption-data"`
	}
	if err := decode(archive, "META-INF/manifest.xml", &manifest); err != nil {
		return nil, err
	} else if len(manifest.Encrypted) > 0 {
		return nil, ErrPassword
	}
	content, err := member(archive, "content.xml").Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	r := &odsReader{spend: spend, hidden: map[string]bool{}}
	if err = walk(ctx, content, r); err == nil && !r.isSpreadsheet {
		err = errors.New("it is an OpenDocument file, but not a spreadsheet")
	}
	return r.sheets, err
}

type odsReader struct {
	spend         Spend
	sheets        []Sheet
	isSpreadsheet bool
	style         string          // the one being defined
	hidden        map[string]bool // by a table's style

	merges            []merge
	row, rows, column int // the row's number from 1, how often it is repeated, and the next column
	cell              xml.StartElement
	text              strings.Builder
	paragraphs        int
	inParagraph       bool
	aside             int // the depth within a comment or a drawing
}

func (r *odsReader) enter(e xml.StartElement) error {
	name := e.Name.Local
	if r.aside > 0 || name == "annotation" || name == "shapes" || name == "frame" || name == "dde-links" {
		r.aside++
		return nil
	}
	switch name {
	case "spreadsheet":
		r.isSpreadsheet = true
	case "style":
		r.style = attribute(e, "name")
	case "table-properties":
		r.hidden[r.style] = attribute(e, "display") == "false"
	case "table":
		r.sheets = append(r.sheets, Sheet{Name: attribute(e, "name"), Hidden: r.hidden[attribute(e, "style-name")]})
		r.row, r.rows, r.merges = 1, 0, nil
	case "table-row":
		r.row, r.rows, r.column = r.row+r.rows, count(attribute(e, "number-rows-repeated"), 1), 0
	case "table-cell", "covered-table-cell":
		r.cell, r.paragraphs = e, 0
		r.text.Reset()
	case "p":
		if r.paragraphs++; r.paragraphs > 1 {
			r.text.WriteByte('\n')
		}
		r.inParagraph = true
	case "s":
		spaces := count(attribute(e, "c"), 1)
		if err := r.spend(int64(spaces)); err != nil {
			return err
		}
		r.text.WriteString(strings.Repeat(" ", spaces))
	case "tab":
		r.text.WriteByte('\t')
	case "line-break":
		r.text.WriteByte('\n')
	}
	return nil
}

func (r *odsReader) characters(text []byte) {
	if r.inParagraph && r.aside == 0 {
		r.text.Write(text)
	}
}

func (r *odsReader) leave(name string) error {
	switch {
	case r.aside > 0:
		r.aside--
	case name == "p":
		r.inParagraph = false
	case len(r.sheets) == 0:
	case name == "table":
		return r.sheets[len(r.sheets)-1].repeatDown(r.merges, r.spend)
	case name == "covered-table-cell":
		r.column += count(attribute(r.cell, "number-columns-repeated"), 1)
	case name == "table-cell":
		return r.endCell(&r.sheets[len(r.sheets)-1].Grid)
	}
	return nil
}

func (r *odsReader) endCell(g *Grid) error {
	first := r.column
	r.column += count(attribute(r.cell, "number-columns-repeated"), 1)
	if spanned := count(attribute(r.cell, "number-rows-spanned"), 1); spanned > 1 {
		r.merges = append(r.merges, merge{first, r.row, r.row + spanned - 1})
	}
	c, failed := r.value()
	switch {
	case failed:
		g.Errors = append(g.Errors, address(r.row, first))
		return nil
	case strings.TrimSpace(c.Text) == "":
		if attribute(r.cell, "formula") != "" && r.paragraphs == 0 && attribute(r.cell, "value-type") != "string" {
			g.Unsaved = append(g.Unsaved, address(r.row, first))
		}
		return nil
	}
	for row := r.row; row < r.row+r.rows; row++ {
		for c.Column = first; c.Column < r.column; c.Column++ {
			if err := g.put(row, c, r.spend); err != nil {
				return err
			}
		}
	}
	return nil
}

var isoDuration = regexp.MustCompile(`^(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?$`)

// value takes what is stored, and not what is shown, except for a code whose format gives it leading zeros.
func (r *odsReader) value() (_ Cell, failed bool) {
	shown := r.text.String()
	for _, a := range r.cell.Attr { // LibreOffice's own value-type comes after the standard one
		failed = failed || a.Name.Local == "value-type" && a.Value == "error"
	}
	switch attribute(r.cell, "value-type") {
	case "float", "percentage", "currency":
		stored := attribute(r.cell, "value")
		if strings.HasPrefix(shown, "0") && strings.TrimLeft(shown, "0") == stored {
			return Cell{Text: shown}, failed
		}
		return format{}.show(stored, false), failed
	case "date":
		return Cell{Text: strings.Replace(attribute(r.cell, "date-value"), "T", " ", 1)}, failed
	case "boolean":
		return Cell{Text: attribute(r.cell, "boolean-value")}, failed
	case "time":
		if parts := isoDuration.FindStringSubmatch(attribute(r.cell, "time-value")); parts != nil {
			seconds, _ := strconv.ParseFloat(parts[5], 64)
			seconds += float64((count(parts[2], 0)*24+count(parts[3], 0))*60+count(parts[4], 0)) * 60
			return Cell{Text: parts[1] + showElapsed(seconds)}, failed
		}
	}
	return Cell{Text: shown}, failed
}
