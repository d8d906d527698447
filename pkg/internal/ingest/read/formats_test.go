package read_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"flyquery/pkg/internal/text"
)

func TestJSON(t *testing.T) {
	const two = "n BIGINT 1|2"
	check(t, "data.json", []example{
		{name: "array", content: "\ufeff [{\"n\": 1},\n{\"n\": 2}]", want: two},
		{name: "lines", content: "{\"n\": 1}\r\n\r\n{\"n\": 2}", want: two},
		{name: "one after another", content: "{\n\"n\": 1\n}{\"n\": 2}", want: two},
		{name: "wrapped", content: `{"ok": true, "data": {"tip": "[{", "items": [{"n": 1}, {"n": 2}]}}`, want: two, codes: "keys_left_out", says: `"ok"`},
		{name: "two lists", content: `{"a": [{"n": 1}], "b": [{"m": 2}]}`, want: "a/n BIGINT 1; b/m BIGINT 2"},
		{name: "list chosen", content: `{"a": [{"n": 1}], "b": [{"m": 2}]}`, options: options{Records: "b"}, want: "b/m BIGINT 2"},
		{name: "list unknown", content: `{"a": [{"n": 1}]}`, options: options{Records: "z"}, says: "choose from a"},
		{name: "document", content: `{"id": 7, "a": [{"n": 1}]}`, options: options{Records: "."}, want: `id BIGINT 7; a JSON [{"n":1}]`},
		{name: "lines with lists", content: "{\"a\": [{\"n\": 1}]}\n{\"a\": []}\n", want: `a JSON [{"n":1}]|[]`},
		{name: "nested", content: `[{"a": {"b": {"c": 1}}, "tags": ["x"]}, {"a": null, "a/b": "~"}]`, want: `a_b_c BIGINT 1|∅; tags VARCHAR[] ["x"]|∅; a_b VARCHAR ∅|~`},
		{name: "keys like numbers and paths", content: `[{"0": 1, "$.x": 2, "*": 3, "A": 4, "a": 5}]`, want: "0 BIGINT 1; x BIGINT 2; column_3 BIGINT 3; a BIGINT 4; a_2 BIGINT 5"},
		{name: "late key", content: late(`{"n": 1}`, `{"n": 1}`, `{"n": 2.5, "m": "x"}`), want: "n DECIMAL(18,1) …2.5; m VARCHAR …x"},
		{name: "strings", content: `[{"id": "12", "b": "true", "e": "", "d": "2024-01-05"}]`, want: "id VARCHAR 12; b VARCHAR true; e VARCHAR; d DATE 2024-01-05"},
		{name: "numbers", content: `[{"n": 1.234, "big": 123456789012345678901234, "id": 9007199254740993}]`, want: "n DECIMAL(18,3) 1.234; big VARCHAR 123456789012345678901234; id BIGINT 9007199254740993"},
		{name: "numbers among markers", content: `[{"n": 1}, {"n": "N/A"}]`, want: "n BIGINT 1|∅", codes: "missing_markers"},
		{name: "digits as strings among numbers", content: `[{"n": 1}, {"n": "007"}]`, want: "n VARCHAR 1|007", codes: "numbers_as_text"},
		{name: "object or text", content: `[{"a": {"b": 1}}, {"a": "x"}]`, want: `a VARCHAR {"b":1}|x`},
		{name: "one object", content: `{"a": 1, "b": {"c": 2}}`, want: "a BIGINT 1; b_c BIGINT 2", codes: "one_record"},
		{name: "plain values", content: `[1, 2]`, want: "value BIGINT 1|2"},
		{name: "escaped keys", content: `[{"\u00e9\"": 1}, {"é\"": 2}]`, want: "é BIGINT 1|2"},
		{name: "lists of numbers", content: `[{"a": [1, null], "b": [-1, 2], "c": [1, 2e3], "d": [true], "e": [1, "x"]}]`,
			want: `a UBIGINT[] [1,null]; b HUGEINT[] [-1,2]; c DOUBLE[] [1.0,2000.0]; d BOOLEAN[] [true]; e JSON [1,"x"]`},
		{name: "NUL", content: `[{"s": "é\u0000 rest"}]`, want: "s VARCHAR é\x00 rest"},
		{name: "no records", content: `[]`, says: "empty"},
		{name: "stray value", content: `[{"n": 1}, 2]`, says: "not objects"},
		{name: "broken", content: "{\"n\": 1}\n{\"n\": 2}\n{\"n\": oops}\n", says: "line 3 is not valid JSON"},
		{name: "cut short", content: "[\n{\"n\": 1},\n{\"n\": 2}", says: "line 3 is not valid JSON"},
		{name: "too deep", content: strings.Repeat("[", 100_000), says: "FLYQUERY_MAX_JSON_DEPTH"},
	})
}

// book builds a workbook. A row's cells start at column A.
type book struct {
	*excelize.File
	err error
}

func newBook(rows ...[]any) *book { return (&book{File: excelize.NewFile()}).sheet("Sheet1", rows...) }

func (b *book) sheet(name string, rows ...[]any) *book {
	_, err := b.NewSheet(name)
	for i, row := range rows {
		cell, _ := excelize.CoordinatesToCellName(1, i+1)
		err = errors.Join(err, b.SetSheetRow(name, cell, &row))
	}
	return b.do(func(*excelize.File) error { return err })
}

func (b *book) do(edit func(*excelize.File) error) *book {
	b.err = errors.Join(b.err, edit(b.File))
	return b
}

func (b *book) format(cell, code string) *book {
	style, err := b.NewStyle(&excelize.Style{CustomNumFmt: &code})
	return b.do(func(f *excelize.File) error { return errors.Join(err, f.SetCellStyle("Sheet1", cell, cell, style)) })
}

func (b *book) merge(first, last string) *book {
	return b.do(func(f *excelize.File) error { return f.MergeCell("Sheet1", first, last) })
}

func (b *book) bytes(t *testing.T) string {
	t.Helper()
	content, err := b.WriteToBuffer()
	if err := errors.Join(b.err, err); err != nil {
		t.Fatal(err)
	}
	return content.String()
}

func TestWorkbooks(t *testing.T) {
	type row = []any
	small := func() *book { return newBook(row{"a", "n"}, row{"x", 1}) }
	const smallTable = "a VARCHAR x; n BIGINT 1"
	one := func(value any, code string) string { return newBook(row{"v"}, row{value}).format("A2", code).bytes(t) }
	check(t, "data.xlsx", []example{
		{name: "kinds", content: newBook(row{"s", "n", "b", "t", "code"}, row{"a \"b\"\r\nc", 1.234, true, time.Date(2024, 9, 23, 14, 5, 0, 0, time.UTC), "007"}).bytes(t),
			want: "s VARCHAR a \"b\"\nc; n DECIMAL(18,3) 1.234; b BOOLEAN true; t TIMESTAMP 2024-09-23T14:05:00; code VARCHAR 007"},
		{name: "date", content: one(45558, `[$-409]d\-mmm\-yy;@`), want: "v DATE 2024-09-23"},
		{name: "date that hides a time", content: one(45558.75, "dd/mm/yyyy"), want: "v TIMESTAMP 2024-09-23T18:00:00"},
		{name: "date from 1904", want: "v DATE 2024-09-23", content: newBook(row{"v"}, row{44096}).format("A2", "yyyy-mm-dd").
			do(func(f *excelize.File) error {
				return f.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)})
			}).bytes(t)},
		{name: "time", content: one(0.5, "h:mm AM/PM"), want: "v TIME 12:00:00"},
		{name: "duration", content: one(1.5, "[h]:mm"), want: "v INTERVAL 36:00:00"},
		{name: "rounded for show", content: one(1234.5678, `#,##0 "days";[Red]-0`), want: "v DECIMAL(18,4) 1234.5678"},
		{name: "percent", content: one(0.125, "0%"), want: "v DECIMAL(18,3) 0.125"},
		{name: "mask", content: one(1234567, `00000\-000`), want: "v VARCHAR 01234-567"},
		{name: "binary noise", content: one(0.30000000000000004, "General"), want: "v DECIMAL(18,1) 0.3"},
		{name: "number beside typed commas", content: newBook(row{"a", "b"}, row{1.234, "2,5"}, row{"7", "3,5"}).bytes(t), want: "a DECIMAL(18,3) 1.234|7.000; b DECIMAL(18,1) 2.5|3.5"},
		{name: "offset, titled and totalled", content: newBook(row{nil, "Harvest"}, nil, row{nil, "a", "n"}, row{nil, "x", 1}, row{nil, "y", 2}, row{nil, "Total", 3}).merge("B1", "C1").bytes(t),
			want: "a VARCHAR x|y; n BIGINT 1|2", codes: "empty_columns title_left_out total_left_out"},
		{name: "merged down", content: newBook(row{"a", "n"}, row{"x", 1}, row{nil, 2}).merge("A2", "A3").bytes(t), want: "a VARCHAR x|x; n BIGINT 1|2", codes: "merged_cells"},
		{name: "merged header", content: newBook(row{"farm", "H1", nil, "H2"}, row{nil, "n", "kg", "n", "kg"}, row{"East", 1, 2, 3, 4}).merge("A1", "A2").merge("B1", "C1").merge("D1", "E1").bytes(t),
			want: "farm VARCHAR East; h1_n BIGINT 1; h1_kg BIGINT 2; h2_n BIGINT 3; h2_kg BIGINT 4", codes: "merged_cells two_row_header?"},
		{name: "formula with no result", content: small().do(func(f *excelize.File) error {
			return errors.Join(f.SetCellStr("Sheet1", "C1", "m"), f.SetCellFormula("Sheet1", "C2", "B2*2"))
		}).bytes(t),
			want: smallTable + "; m VARCHAR ∅", codes: "unsaved_formulas?", says: "C2"},
		{name: "two sheets", content: small().sheet("Empty").sheet("More", row{"m"}, row{2}).bytes(t), want: "Sheet1/a VARCHAR x; Sheet1/n BIGINT 1; More/m BIGINT 2"},
		{name: "sheet chosen", content: small().sheet("More", row{"m"}, row{2}).bytes(t), options: options{Sheet: "more"}, want: "More/m BIGINT 2"},
		{name: "sheet unknown", content: small().bytes(t), options: options{Sheet: "z"}, says: "choose from Sheet1"},
		{name: "notes and a hidden sheet", want: smallTable, codes: "sheets_left_out", content: small().sheet("Read me", row{"Counts"}, row{"Ask Al"}).sheet("Lists", row{"k", "v"}, row{"x", 1}).
			do(func(f *excelize.File) error { return f.SetSheetVisible("Lists", false) }).bytes(t)},
		{name: "empty", content: newBook().bytes(t), says: "empty"},
		{name: "cut short", content: small().bytes(t)[:900], says: "not a whole workbook"},
	})
}

func TestParquetKeepsItsTypes(t *testing.T) {
	r, path := newReader(t), filepath.Join(t.TempDir(), "made.parquet")
	err := r.Engine.Exec(t.Context(), `COPY (SELECT '12' AS "Code No", 1.5::FLOAT AS f, [1] AS list, 2::INTEGER AS n) TO `+text.QuoteString(path))
	content, readErr := os.ReadFile(path)
	if err := errors.Join(err, readErr); err != nil {
		t.Fatal(err)
	}
	check(t, "a[1]*.parquet", []example{
		{name: "whole", content: string(content), want: "code_no VARCHAR 12; f FLOAT 1.5; list INTEGER[] [1]; n INTEGER 2"},
		{name: "retyped", content: string(content), options: typed("code_no", "number"), want: "code_no BIGINT 12; f FLOAT 1.5; list INTEGER[] [1]; n INTEGER 2"},
		{name: "cut short", content: string(content[:100]), says: "not a whole Parquet file"},
	})
}

func packed(t *testing.T, content string) string {
	t.Helper()
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	if _, err := w.Write([]byte(content)); errors.Join(err, w.Close()) != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestBadInput(t *testing.T) {
	check(t, "data.csv", []example{
		{name: "packed", content: packed(t, fruit), want: fruitTable},
		{name: "packed and cut short", content: packed(t, fruit)[:30], says: "unexpected EOF"},
		{name: "JSON by its look", content: `{"n": 1}`, want: "n BIGINT 1"},
		{name: "empty", says: "empty"},
		{name: "blank", content: "\n \n,,\n", says: "empty"},
		{name: "picture", content: "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x01\x08\x06", says: "binary"},
		{name: "web page", content: "<!DOCTYPE html><html>Sign in</html>", says: "HTML"},
		{name: "old workbook", content: "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", says: "cannot read the workbook"},
		{name: "too wide", content: strings.Repeat("a,", 5000) + "a\n", says: "FLYQUERY_MAX_COLUMNS"},
	})
}

func TestLimits(t *testing.T) {
	r := newReader(t)
	r.Limits.MaxRowMB, r.Limits.MaxUnpackedMB = 1, 1
	long := strings.Repeat("x", 3<<20)
	for name, c := range map[string]struct{ content, says string }{
		"first.csv":   {long, "line 1 is longer than 1 MB"},
		"later.csv":   {late("a,b", "x,1", long+",2"), "line 6002 is longer than 1 MB"},
		"cell.csv":    {late("a,b", "x,1", `"`+strings.Repeat("x\n", 3<<20)+`",2`+"\ny,3"), "line 6002 is longer than 1 MB"},
		"record.json": {`[{"a": "` + long + `"}]`, "FLYQUERY_MAX_ROW_MB"},
		"bomb.csv.gz": {packed(t, long), "FLYQUERY_MAX_UNPACKED_MB"},
	} {
		if _, err := load(t.Context(), r, name, c.content, options{}); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: got %.300v; want an error that says %q", name, err, c.says)
		}
	}
}
