package spreadsheet

import (
	"context"
	"encoding/xml"
	"io"
	"strings"
)

// XML2003 is the namespace of Excel 2003's XML, which many programs save under the name .xls.
const XML2003 = "urn:schemas-microsoft-com:office:spreadsheet"

// ReadXML2003 reads such a workbook, in UTF-8.
func ReadXML2003(ctx context.Context, document io.Reader, spend Spend) ([]Sheet, error) {
	r := &xml2003Reader{spend: spend}
	err := walk(ctx, document, r)
	return r.sheets, err
}

type xml2003Reader struct {
	spend             Spend
	sheets            []Sheet
	merges            []merge
	row, column, next int // next is the column after this cell and those that it covers
	kind              string
	text              strings.Builder
	inComment         bool
}

func (r *xml2003Reader) enter(e xml.StartElement) error {
	switch e.Name.Local {
	case "Worksheet":
		r.sheets, r.row, r.merges = append(r.sheets, Sheet{Name: attribute(e, "Name")}), 0, nil
	case "Row":
		r.row, r.next = count(attribute(e, "Index"), r.row+1), 0
	case "Cell":
		r.column = count(attribute(e, "Index"), r.next+1) - 1
		r.next = r.column + 1 + count(attribute(e, "MergeAcross"), 0)
		if down := count(attribute(e, "MergeDown"), 0); down > 0 {
			r.merges = append(r.merges, merge{r.column, r.row, r.row + down})
		}
	case "Comment":
		r.inComment = true
	case "Data", "Visible":
		r.kind = attribute(e, "Type")
		r.text.Reset()
	}
	return nil
}

func (r *xml2003Reader) characters(text []byte) { r.text.Write(text) }

func (r *xml2003Reader) leave(name string) error {
	if r.inComment || len(r.sheets) == 0 {
		r.inComment = r.inComment && name != "Comment"
		return nil
	}
	sheet, c := &r.sheets[len(r.sheets)-1], Cell{Text: r.text.String()}
	switch {
	case name == "Worksheet":
		return sheet.repeatDown(r.merges, r.spend)
	case name == "Visible":
		sheet.Hidden = strings.HasSuffix(c.Text, "Hidden")
		return nil
	case name != "Data":
		return nil
	case r.kind == "Error":
		sheet.Errors = append(sheet.Errors, address(r.row, r.column))
		return nil
	case r.kind == "Number":
		c = format{}.show(c.Text, false)
	case r.kind == "Boolean":
		c.Text = booleans[c.Text]
	case r.kind == "DateTime": // a time alone is on the day before the first
		c.Text = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSuffix(c.Text, ".000"), "1899-12-31T"), "T00:00:00")
	}
	c.Column = r.column
	return sheet.put(r.row, c, r.spend)
}
