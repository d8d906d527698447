package read_test

import (
	"archive/zip"
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// zipOf packs files, given as name and content by turns.
func zipOf(t *testing.T, files ...string) string {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for file := range slices.Chunk(files, 2) {
		member, err := w.Create(file[0])
		if err == nil {
			_, err = member.Write([]byte(file[1]))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestZipArchives(t *testing.T) {
	t.Parallel()
	two := zipOf(t, "b/fruit.csv", fruit, "a.json", `[{"n": 1}]`, "README.txt", "Hello", "__MACOSX/._a.json", "x", "inner.zip", "x")
	locked := []byte(zipOf(t, "a.csv", fruit))
	locked[bytes.Index(locked, []byte("PK\x01\x02"))+8] |= 1
	check(t, "data.zip", []example{
		{name: "one file", content: zipOf(t, "../x.csv", fruit), want: fruitTable},
		{name: "several", content: two, want: "a/n BIGINT 1; fruit/" + strings.ReplaceAll(fruitTable, "; ", "; fruit/"), codes: "files_left_out", says: "inner.zip"},
		{name: "one chosen", content: two, options: options{Sheet: "a"}, want: "a/n BIGINT 1"},
		{name: "a workbook and gzip within", content: zipOf(t, "a.xlsx", newBook([]any{"n"}, []any{1}).bytes(t), "b.csv.gz", packed(t, "m\n2\n")), want: "a/n BIGINT 1; b/m BIGINT 2"},
		{name: "an archive under another name", content: zipOf(t, "a.csv", zipOf(t, "b.csv", fruit)), says: "archive within an archive"},
		{name: "a bad member", content: zipOf(t, "a.csv", "a,b\n1,2\n\"x,1\n"), says: "a.csv"},
		{name: "no data", content: zipOf(t, "logo.png", "x"), says: "no file whose name"},
		{name: "password", content: string(locked), says: "password"},
		{name: "cut short", content: two[:200], says: "not a whole"},
	})
}

func TestWorkbooksOfOtherPrograms(t *testing.T) {
	t.Parallel()
	parts := func(sheet string) string {
		return zipOf(t, "_rels/.rels", `<R><Relationship Type="x/officeDocument" Target="/Book/main.xml"/></R>`,
			"book/Main.XML", `<workbook><sheets><sheet name="s" id="1"/></sheets></workbook>`,
			`book\_rels\main.xml.rels`, `<R><Relationship Id="1" Type="x/worksheet" Target="../My%20Sheet.xml"/><Relationship Type="x/sharedStrings" Target="sharedStrings.xml"/></R>`,
			"book/SharedStrings.xml", `<sst><si><t>mood</t></si><si><t>ok _xD83D__xDE00_ _x005F_x0041_</t></si></sst>`, "My Sheet.xml", sheet)
	}
	const cells = `<w><row><c t="s"><v>0</v></c></row><row><c t="s"><v>1</v></c></row>`
	one := func(value any, code string) string {
		return newBook([]any{"v"}, []any{value}).format("A2", code).bytes(t)
	}
	check(t, "data.xlsx", []example{
		{name: "other names, and an emoji", content: parts(cells + "</w>"), want: "mood VARCHAR ok 😀 _x0041_"},
		{name: "a sheet cut short", content: parts(cells), says: "unexpected EOF"},
		{name: "a letter", content: zipOf(t, "_rels/.rels", `<R><Relationship Type="x/officeDocument" Target="d.xml"/></R>`, "d.xml", "<document/>", "_rels/d.xml.rels", "<R/>"), says: "not a workbook"},
		{name: "a lap", content: one(83.45/86400, "mm:ss.00"), want: "v INTERVAL 00:01:23.45"},
		{name: "overtime owed", content: one(-0.0625, "[h]:mm"), want: "v INTERVAL -01:30:00"},
	})
}

// The fixture was written by Python's xlwt.
func TestOldWorkbooks(t *testing.T) {
	t.Parallel()
	book := contentOf(t, "testdata/harvest.xls")
	const xml2003 = `<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet ss:Name="a"><Table>
		<Row><Cell><Data ss:Type="String">d</Data></Cell><Cell><Data ss:Type="String">s</Data><Comment><Data>why</Data></Comment></Cell><Cell><Data ss:Type="String">n</Data></Cell></Row>
		<Row><Cell><Data ss:Type="DateTime">2024-09-23T00:00:00.000</Data></Cell><Cell ss:Index="3"><Data ss:Type="Number">1.234</Data></Cell></Row></Table></Worksheet></Workbook>`
	check(t, "data.xls", []example{
		{name: "binary", content: book, codes: "error_cells merged_cells sheets_left_out", want: "farm VARCHAR Östra 🍐|Östra 🍐; picked DATE 2024-09-23|2024-09-24; kg DECIMAL(18,4) 1234.5678|-0.2500; " +
			"crates BIGINT 3|-4; took INTERVAL 36:00:00|06:00:00; zip VARCHAR 01067|10115; ripe BOOLEAN true|false; note VARCHAR ok|∅"},
		{name: "strings across records", content: book, options: options{Sheet: "Long"}, want: "Long/text VARCHAR " + strings.Repeat("a", 8300) + "|" + strings.Repeat("я", 4200) + "|last; Long/n BIGINT 1|2|3"},
		{name: "cut short", content: book[:len(book)/2], says: "cannot read the workbook"},
		{name: "text", content: strings.ReplaceAll(fruit, ",", "\t"), want: fruitTable},
		{name: "XML", content: xml2003, want: "d DATE 2024-09-23; s VARCHAR ∅; n DECIMAL(18,3) 1.234"},
		{name: "XML cut short", content: xml2003[:300], says: "cannot read the workbook"},
		{name: "web page", codes: "merged_cells", want: "farm VARCHAR A & B|A & B; note VARCHAR one two\nthree|∅; kg DECIMAL(18,3) 1234.567|2.000",
			content: `<meta charset="utf-8"><style>td {}</style><table><tr><td><TABLE><tr><th>farm<th>note<th>kg<tr><td rowspan=2>A &amp; B<td>one
				<b>two</b><br>three<td x:num="1234.567">1,234.57<tr><td>&nbsp;<td x:num>2</TABLE></table>`},
		{name: "web page cut short", content: "<html><table><tr><td>a<td>b<tr><td>1", says: "not closed"},
		{name: "web page too deep", content: strings.Repeat("<table ><td>", 200), says: "nested more than"},
	})
}

func ods(t *testing.T, rows string) string {
	return zipOf(t, "META-INF/manifest.xml", "<manifest/>", "content.xml", `<d><office:spreadsheet><table:table table:name="a">`+rows+`</table:table></office:spreadsheet></d>`)
}

func TestOpenDocument(t *testing.T) {
	t.Parallel()
	const rows = `<table-row><table-cell><p>s</p></table-cell><table-cell><p>a</p></table-cell><table-cell><p>b</p></table-cell><table-cell><p>d</p></table-cell><table-cell><p>t</p></table-cell></table-row>
		<table-row number-rows-repeated="2"><table-cell><annotation><p>why</p></annotation><p>x<s c="2"/><span>y</span></p></table-cell>
		<table-cell value-type="percentage" value="0.125" number-columns-repeated="2"><p>13 %</p></table-cell><table-cell value-type="date" date-value="2024-09-23"><p>23.09.</p></table-cell>
		<table-cell value-type="time" time-value="PT37H30M00S"/><table-cell number-columns-repeated="16000"/></table-row>
		<table-row number-rows-repeated="1048000"><table-cell number-columns-repeated="16384"/></table-row>`
	check(t, "data.ods", []example{
		{name: "kinds and repeats", content: ods(t, rows), want: "s VARCHAR x  y|x  y; a DECIMAL(18,3) 0.125|0.125; b DECIMAL(18,3) 0.125|0.125; d DATE 2024-09-23|2024-09-23; t INTERVAL 37:30:00|37:30:00"},
		{name: "damaged", content: ods(t, "<table-row"), says: "cannot read the workbook"},
		{name: "password", content: zipOf(t, "META-INF/manifest.xml", "<m><file-entry><encryption-data/></file-entry></m>", "content.xml", "x"), says: "password"},
	})
}

func database(t *testing.T, script string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "made.db")
	db, err := sql.Open("sqlite3", path)
	if err != nil {
		t.Fatal(err)
	}
	if _, err = db.Exec(script); errors.Join(err, db.Close()) != nil {
		t.Fatal(err)
	}
	return contentOf(t, path)
}

func TestSQLite(t *testing.T) {
	t.Parallel()
	shop := database(t, `CREATE TABLE "my t" (id INTEGER PRIMARY KEY, s TEXT, x REAL, d DATETIME, ok BOOLEAN, b BLOB);
		INSERT INTO "my t" VALUES (9007199254740993, 'a "b"' || char(13), 1.234, '2024-09-23 14:05:00', 1, x'41'), (1, '', NULL, NULL, 0, NULL);
		CREATE TABLE other (n); CREATE VIEW v AS SELECT 1`)
	check(t, "shop #1?.db", []example{
		{name: "kinds", content: shop, options: options{Sheet: "MY T"},
			want: `my t/id BIGINT 1|9007199254740993; my t/s VARCHAR |a "b"; my t/x DECIMAL(18,3) ∅|1.234; my t/d TIMESTAMP ∅|2024-09-23T14:05:00; my t/ok BOOLEAN false|true; my t/b BLOB ∅|A`},
		{name: "an empty table and a view", content: database(t, "CREATE TABLE a (n); CREATE VIEW v AS SELECT 1"), want: "a/n VARCHAR", codes: "views_left_out"},
		{name: "table unknown", content: shop, options: options{Sheet: "z"}, says: "choose from my t, other"},
		{name: "cut short", content: shop[:5000], says: "malformed"},
	})
}

func TestContainersAreBounded(t *testing.T) {
	t.Parallel()
	r := newReader(t)
	r.Limits.MaxUnpackedMB = 1
	half := strings.Repeat("n\n", 300_000)
	for name, content := range map[string]string{
		"members.zip": zipOf(t, "a.csv", half, "b.csv", half),
		"nested.zip":  zipOf(t, "a.csv.gz", packed(t, half), "b.csv.gz", packed(t, half)),
		"repeats.ods": ods(t, `<table-row number-rows-repeated="1000000"><table-cell number-columns-repeated="1000"><p>x</p></table-cell></table-row>`),
		"spaces.ods":  ods(t, `<table-row><table-cell><p><s c="999999999"/></p></table-cell></table-row>`),
		"spans.xls":   "<table>" + strings.Repeat("<tr><td colspan=999>a<td>b", 5000) + "</table>",
		"computed.db": database(t, "CREATE TABLE a (n, big AS (zeroblob(n))); INSERT INTO a VALUES (400000), (400000)"),
	} {
		if _, err := load(t.Context(), r, name, content, options{}); err == nil || !strings.Contains(err.Error(), "FLYQUERY_MAX_UNPACKED_MB") {
			t.Errorf("%s: got %.300v; want the limit on unpacking", name, err)
		}
	}
}

// The fixture was written by pyarrow.
func TestParquetBeyondTheEngine(t *testing.T) {
	t.Parallel()
	check(t, "data.parquet", []example{{name: "wide decimals and nanoseconds", content: contentOf(t, "testdata/wide.parquet"), codes: "converted_to_utc digits_lost?", says: `"long" is a decimal`,
		want: "short DECIMAL(38,2) 1234567890123.45|-0.10; long DOUBLE 1e+22|1.0; seen TIMESTAMP_NS 2023-11-14T22:13:20.123456789|∅"}})
}
