package read

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ingest/read/infer"
	"flyquery/pkg/internal/ingest/read/layout"
	"flyquery/pkg/internal/ingest/read/spreadsheet"
	"flyquery/pkg/settings"
)

func FuzzLayout(f *testing.F) {
	for _, seed := range []string{"a,b\n1,2\n", "T\n\n,H1,,H2\na;\"b\"\"\n\";c\nTotal;1\n\nSource: x", "sep=|\r\n'a'|'b'", "\"\\\"\t\n"} {
		f.Add(seed, 1)
	}
	f.Fuzz(func(t *testing.T, text string, headerRows int) {
		var o catalog.LoadOptions
		if headerRows >= 0 && headerRows < 4 {
			o.HeaderRows = &headerRows
		}
		dialect := layout.Sniff(text, o)
		records, at := layout.Split(text, dialect, len(text)), 0
		for _, r := range records {
			if r.Start != at || r.End <= at {
				t.Fatalf("after byte %d comes %+v", at, r)
			}
			at = r.End
		}
		header, found := layout.FindHeader(records, o)
		if at != len(text) || found && len(header.Names) == 0 {
			t.Fatalf("the records end at %d of %d, under %+v", at, len(text), header)
		}
		if body := text[header.End:]; found && layout.FindFooter(body, dialect, header, o).Start > len(body) {
			t.Fatal("the footer starts past the end")
		}
		if found {
			for _, block := range layout.Stacked(text, dialect, header, mostTables) {
				layout.SideBySide(block)
			}
		}
		if ruling, ok := layout.FindRuling(text); ok {
			for line := range strings.Lines(text) {
				ruling.Cells(line)
			}
		}
	})
}

func FuzzValues(f *testing.F) {
	for _, seed := range []string{"(1,200.50)|$3", "1.5e3|inf", "3/4/24 2:05 PM|Sept. 3rd, 2024", "2024-09-23T01:00:00.123456789+02:00", "1 234,5 €|NA"} {
		f.Add(seed, uint8(0))
	}
	f.Fuzz(func(t *testing.T, values string, asked uint8) {
		o := infer.Options{}
		o.Types = map[string]string{"date": []string{"", infer.Number, infer.Date}[asked%3]}
		readings, _, err := infer.Guess([]infer.Column{{Name: "date", Header: "date", Values: strings.Split(values, "|")}}, o)
		if err == nil && strings.Count(readings[0].Value("c"), "'")%2 != 0 {
			t.Fatalf("a string is left open in %s", readings[0].Value("c"))
		}
	})
}

func FuzzJSONOutline(f *testing.F) {
	for _, seed := range []string{`{"a": {"b\"": [{"c": "]"}]}, "d": 1}`, `[{}] {`, `}]:"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		o, err := scanJSON(t.Context(), strings.NewReader(text), settings.Default().Loading)
		for _, list := range o.lists {
			if records := text[list.start:list.end]; err == nil && json.Valid([]byte(text)) && !json.Valid([]byte(records)) {
				t.Fatalf("%q is not a list", records)
			}
		}
	})
}

func FuzzSheet(f *testing.F) {
	f.Add(`<row r="2"><c r="B2" s="0"><v>45558.5</v></c><c t="inlineStr"><is><t>a_x000A_</t></is></c></row><row><c><f/></c></row><mergeCell ref="C2:C9"/>`, `d-mmm;[Red]0`)
	f.Add(`<row r="-1"><c t="s"><v>7</v></c></row>`, `00\-00`)
	f.Fuzz(func(t *testing.T, cells, code string) {
		var packed bytes.Buffer
		w := zip.NewWriter(&packed)
		for name, content := range map[string]string{
			"xl/_rels/workbook.xml.rels": `<R><Relationship Id="1" Type="x/worksheet" Target="s.xml"/><Relationship Type="x/styles" Target="y.xml"/></R>`,
			"xl/workbook.xml":            `<workbook><sheets><sheet name="s" id="1"/></sheets></workbook>`,
			"xl/y.xml":                   `<s><numFmts><numFmt numFmtId="9" formatCode="` + code + `"/></numFmts><cellXfs><xf numFmtId="9"/></cellXfs></s>`,
			"xl/s.xml":                   cells,
		} {
			member, _ := w.Create(name)
			_, _ = member.Write([]byte(content))
		}
		w.Close()
		archive, _ := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
		sheets, _ := spreadsheet.ReadXLSX(t.Context(), archive, (&budget{limit: 1 << 20}).spend)
		writeAll(t, sheets)
	})
}

func writeAll(t *testing.T, sheets []spreadsheet.Sheet) {
	for _, s := range sheets {
		if err := writeCSV(io.Discard, s.Grid); err != nil {
			t.Fatal(err)
		}
	}
}

func FuzzOldWorkbook(f *testing.F) {
	book, err := os.ReadFile("testdata/harvest.xls")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(book)
	f.Add([]byte(`<table><tr><td rowspan=2 colspan=9 x:num="1">1<table><td>b</table><tr><th>c</table>`))
	f.Add([]byte(`<Worksheet><Row Index="3"><Cell MergeDown="2"><Data Type="Number">1</Data></Cell></Row></Worksheet>`))
	f.Fuzz(func(t *testing.T, content []byte) {
		spend := (&budget{limit: 1 << 22}).spend
		binary, _ := spreadsheet.ReadXLS(t.Context(), bytes.NewReader(content), int64(len(content)), spend)
		page, _ := spreadsheet.ReadHTML(t.Context(), bytes.NewReader(content), 10, spend)
		xml, _ := spreadsheet.ReadXML2003(t.Context(), bytes.NewReader(content), spend)
		writeAll(t, slices.Concat(binary, page, xml))
	})
}
