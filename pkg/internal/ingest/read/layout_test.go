package read_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

const (
	fruit      = "fruit,crates,price\nfig,3,1.5\nplum,4,2.5\n"
	fruitTable = "fruit VARCHAR fig|plum; crates BIGINT 3|4; price DECIMAL(18,1) 1.5|2.5"
)

func TestDialects(t *testing.T) {
	swap := func(old, now string) string { return strings.ReplaceAll(fruit, old, now) }
	check(t, "data.csv", []example{
		{name: "plain", content: fruit, want: fruitTable},
		{name: "tabs", content: swap(",", "\t"), want: fruitTable},
		{name: "bars", content: swap(",", "|"), want: fruitTable},
		{name: "padded", content: swap(",", " ; "), want: fruitTable},
		{name: "stated separator", content: "sep=:\n" + swap(",", ":"), want: fruitTable},
		{name: "given separator", content: swap(",", " "), options: options{Delimiter: "space"}, want: fruitTable},
		{name: "CR", content: swap("\n", "\r"), want: fruitTable},
		{name: "CR CR LF", content: swap("\n", "\r\r\n"), want: fruitTable},
		{name: "no last line end", content: strings.TrimSpace(swap("\n", "\r\n")), want: fruitTable},
		{name: "mark before a quote", content: "\ufeff" + swap("fruit", `"fruit"`), want: fruitTable},
		{name: "single quotes", content: "'a','b'\n'x, y','it''s'\n", want: "a VARCHAR x, y; b VARCHAR it's"},
		{name: "backslashes", content: "a,b\n\"say \\\"hi\\\", Al\",1\n", want: `a VARCHAR say "hi", Al; b BIGINT 1`},
		{name: "path before a quote", content: "a,b\n\"C:\\tmp\\\",1\n\"D:\\\",2\n", want: `a VARCHAR C:\tmp\|D:\; b BIGINT 1|2`},
		{name: "unquoted tabs", content: "a\tb\n\"Big\" Al\t1\n5\" nail\t2\n", want: `a VARCHAR "Big" Al|5" nail; b BIGINT 1|2`},
		{name: "late unquoted tabs", content: late("a\tb", "x\t1", "\"Big\" Al\t2"), want: `a VARCHAR …"Big" Al; b BIGINT …2`},
		{name: "late line break", content: late("a,b", "1,x", "2,\"one\ntwo\""), want: "a BIGINT …2; b VARCHAR …one\ntwo"},
		{name: "commas within semicolons", content: "name;cost, EUR\nAl;1,5\nBo;2,5\n", want: "name VARCHAR Al|Bo; cost_eur DECIMAL(18,1) 1.5|2.5"},
		{name: "bars within commas", content: "id,tags\n1,a|b|c\n2,d|e|f\n3,g|h|i\n", want: "id BIGINT 1|2|3; tags VARCHAR a|b|c|d|e|f|g|h|i"},
		{name: "list with commas", content: "name\nRay, Al\nLee, Bo\nKim, Cy\n", want: "name VARCHAR Ray, Al|Lee, Bo|Kim, Cy"},
		{name: "list of decimal commas", content: "cost\n1,5\n2,5\n", want: "cost DECIMAL(18,1) 1.5|2.5"},
		{name: "list of millions", content: "cost\n1,500,000\n2,500,000\n", want: "cost BIGINT 1500000|2500000"},
		{name: "quoted list", content: "name\n\"Ray, Al\"\nBo\n", want: "name VARCHAR Ray, Al|Bo"},
		{name: "trailing separators", content: swap("\n", ",\n"), want: fruitTable, codes: "empty_columns"},
		{name: "trailing separator on the header", content: swap("price", "price,"), want: fruitTable},
		{name: "large cell", content: "a,b\n\"" + strings.Repeat("x\n", 1<<20) + "\",1\n" + strings.Repeat("y,2\n", 6), want: "a VARCHAR …y; b BIGINT …2"},
	})
}

func TestEncodings(t *testing.T) {
	encoded := func(e encoding.Encoding, text string) string {
		bytes, err := e.NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		return bytes
	}
	const guessed = "encoding_guessed?"
	check(t, "data.csv", []example{
		{name: "UTF-16", content: encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM), "town,n\r\nKöln,1\r\n"), want: "town VARCHAR Köln; n BIGINT 1"},
		{name: "Western", content: encoded(charmap.Windows1252, "name,town\nJosé,São Paulo\nRenée,Münster\n"), want: "name VARCHAR José|Renée; town VARCHAR São Paulo|Münster", codes: guessed},
		{name: "one pound sign", content: encoded(charmap.Windows1252, "item,cost\ntea,£3.50\n"), want: "item VARCHAR tea; cost DECIMAL(18,2) 3.50", codes: guessed + " unit_removed"},
		{name: "Nordic", content: encoded(charmap.Windows1252, "by;antal\nÅrhus;1\nTromsø;2\nKøge;3\n"), want: "by VARCHAR Århus|Tromsø|Køge; antal BIGINT 1|2|3", codes: guessed},
		{name: "late accent", content: encoded(charmap.Windows1252, late("name,town", "Alexander,Wolverhampton", "Zoë,Orléans")), want: "name VARCHAR …Zoë; town VARCHAR …Orléans", codes: guessed},
		{name: "late UTF-8", content: late("name,town", "Alexander,Wolverhampton", "Zoë,Łódź"), want: "name VARCHAR …Zoë; town VARCHAR …Łódź"},
		{name: "Cyrillic", content: encoded(charmap.Windows1251, "город,описание\nМосква,столица и самый большой город страны\n"), want: "город VARCHAR Москва; описание VARCHAR столица и самый большой город страны", codes: guessed},
		{name: "Japanese", content: encoded(japanese.ShiftJIS, "名前,説明\nりんご,これはとてもおいしいです\n"), want: "名前 VARCHAR りんご; 説明 VARCHAR これはとてもおいしいです", codes: guessed},
		{name: "given", content: encoded(simplifiedchinese.GBK, "城市\n北京\n"), options: options{Encoding: "gbk"}, want: "城市 VARCHAR 北京"},
		{name: "given wrongly as UTF-8", content: "town\nK\xf6ln\n", options: options{Encoding: "utf-8"}, want: "town VARCHAR K\ufffdln", codes: "characters_lost?"},
		{name: "unknown", content: fruit, options: options{Encoding: "klingon"}, says: "--encoding"},
	})
}

func TestHeaders(t *testing.T) {
	const titled = "title_left_out"
	check(t, "data.csv", []example{
		{name: "title", content: "Harvest\n" + fruit, want: fruitTable, codes: titled, says: `"Harvest"`},
		{name: "title with a comma", content: "Harvest, 2024\n\n" + fruit, want: fruitTable, codes: titled},
		{name: "title over text", content: "Pickers\n\nname,farm\nAl,East\n", want: "name VARCHAR Al; farm VARCHAR East", codes: titled},
		{name: "details", content: "Farm:,East,\nDate:,2024-01-05,\n" + fruit, want: fruitTable, codes: titled},
		{name: "details set apart", content: "Farm,East,\nOwner,Al,\n,,\n" + fruit, want: fruitTable, codes: titled},
		{name: "many details", content: strings.Repeat("Farm,East\n", 8) + "\n" + fruit, want: fruitTable, codes: titled},
		{name: "details over two columns", content: "Farm,East\nDate,2024-01-05\n\nfruit,n\nfig,1\n", want: "fruit VARCHAR fig; n BIGINT 1", codes: titled},
		{name: "comments", content: "# made by hand, twice\n# units: crates\n" + fruit, want: fruitTable, codes: titled},
		{name: "header of a hash", content: "#,name\n1,Al\n", want: "column_1 BIGINT 1; name VARCHAR Al"},
		{name: "given line", content: "a,b,c\n1,2,3\n" + fruit, options: options{HeaderRow: 3}, want: fruitTable},
		{name: "given line past the end", content: fruit, options: options{HeaderRow: 9}, says: "line 9"},
		{name: "none", content: "fig,3\nplum,4\n", want: "column_1 VARCHAR fig|plum; column_2 BIGINT 3|4", codes: "no_header?"},
		{name: "none over dates", content: "2024-01-05,x\n2024-01-06,y\n", want: "column_1 DATE 2024-01-05|2024-01-06; column_2 VARCHAR x|y", codes: "no_header?"},
		{name: "none given", content: "a,b\nc,d\n", options: options{HeaderRows: new(0)}, want: "column_1 VARCHAR a|c; column_2 VARCHAR b|d"},
		{name: "numbers given", content: "size,10\nfig,3\n", options: options{HeaderRows: new(1)}, want: "size VARCHAR fig; 10 BIGINT 3"},
		{name: "dates", content: "farm,2024-01-31\nEast,3\n", want: "farm VARCHAR East; 2024_01_31 BIGINT 3"},
		{name: "months by number", content: "farm,1,2,3\nEast,7,9,8\n", want: "farm VARCHAR East; 1 BIGINT 7; 2 BIGINT 9; 3 BIGINT 8"},
		{name: "index", content: ",n\nfig,3\nplum,4\n", want: "column_1 VARCHAR fig|plum; n BIGINT 3|4"},
		{name: "row labels of R", content: "n\tm\nfig\t3\t5\nplum\t4\t6\n", want: "column_1 VARCHAR fig|plum; n BIGINT 3|4; m BIGINT 5|6", codes: "short_header?"},
		{name: "mostly blank", content: "id,,,note\n1,2,3,x\n4,5,6,y\n", want: "id BIGINT 1|4; column_2 BIGINT 2|5; column_3 BIGINT 3|6; note VARCHAR x|y"},
		{name: "blank over text", content: "name,,town\nAl,x,Ely\nBo,y,Rye\n", want: "name VARCHAR Al|Bo; column_2 VARCHAR x|y; town VARCHAR Ely|Rye"},
		{name: "names", content: "A b,a_b,a b 2,%,Größe\n1,2,3,4,5\n", want: "a_b BIGINT 1; a_b_3 BIGINT 2; a_b_2 BIGINT 3; column_4 BIGINT 4; größe BIGINT 5"},
		{name: "names that the reader uses", content: "c1,c0,rowid,part\nx,1,2,y\n", want: "c1 VARCHAR x; c0 BIGINT 1; rowid BIGINT 2; part VARCHAR y"},
		{name: "groups", content: ",H1,,H2,\nfarm,n,kg,n,kg\nEast,1,2,3,4\n", codes: "two_row_header?",
			want: "farm VARCHAR East; h1_n BIGINT 1; h1_kg BIGINT 2; h2_n BIGINT 3; h2_kg BIGINT 4"},
		{name: "groups of years", content: "farm,2023,,2024,\n,n,kg,n,kg\nEast,1,2,3,4\n", codes: "two_row_header?",
			want: "farm VARCHAR East; 2023_n BIGINT 1; 2023_kg BIGINT 2; 2024_n BIGINT 3; 2024_kg BIGINT 4"},
		{name: "groups given", content: ",H1,\nfarm,n,kg\nEast,1,2\n", options: options{HeaderRows: new(2)}, want: "farm VARCHAR East; h1_n BIGINT 1; h1_kg BIGINT 2"},
		{name: "units", content: "fruit,mass\n,kg\nfig,3\nplum,4\n", want: "fruit VARCHAR fig|plum; mass_kg BIGINT 3|4", codes: "two_row_header?"},
		{name: "underlined", content: "fruit,mass\n-----,----\nfig,3\nplum,4\n", want: "fruit VARCHAR fig|plum; mass BIGINT 3|4", codes: "rule_left_out"},
		{name: "alone", content: "a,b\n", want: "a VARCHAR; b VARCHAR"},
	})
}

func TestFooters(t *testing.T) {
	const total, note = "total_left_out", "footer_left_out"
	check(t, "data.csv", []example{
		{name: "total", content: fruit + "Grand Total,7,4.0\n", want: fruitTable, codes: total, says: "Grand Total, 7, 4.0"},
		{name: "total of one column", content: fruit + "\nTOTAL:,7,\n", want: fruitTable, codes: total},
		{name: "bare total", content: fruit + ",7,4\n", want: fruitTable, codes: total},
		{name: "total, average and note", content: fruit + "Total,7,4\nAverage,3.5,2\n\nSource: the farm,,\n", want: fruitTable, codes: note + " " + total},
		{name: "total under ids", content: "id,kg\n1,5\n2,6\nTotal,11\n", want: "id BIGINT 1|2; kg BIGINT 5|6", codes: total},
		{name: "total of a long file", content: late("a,b", "x,1", "Total,6000"), want: "a VARCHAR …x; b BIGINT …1", codes: total},
		{name: "firm called Total", content: "firm,n\nShell,5\nEni,3\nTotal,4\n", want: "firm VARCHAR Shell|Eni|Total; n BIGINT 5|3|4", codes: "totals_kept?"},
		{name: "film called Total", content: "film,n\nUp,5\nTotal Recall,4\n", want: "film VARCHAR Up|Total Recall; n BIGINT 5|4"},
		{name: "unnamed last row", content: "a,n\nx,5\ny,6\nz,1\n,4\n", want: "a VARCHAR x|y|z|∅; n BIGINT 5|6|1|4"},
		{name: "subtotals", content: "a,n\nx,5\nEast Total,5\ny,6\nWest Total,6\nTotal,11\n", want: "a VARCHAR x|East Total|y|West Total; n BIGINT 5|5|6|6", codes: total + " totals_kept?"},
		{name: "total kept", content: "a,n\nx,5\nTotal,5\n", options: options{SkipFooter: new(0)}, want: "a VARCHAR x|Total; n BIGINT 5|5"},
		{name: "given", content: fruit + "pear,1,1\n\nlime,2,2\n", options: options{SkipFooter: new(2)}, want: fruitTable},
		{name: "row count", content: fruit + "(2 rows)\n", want: fruitTable, codes: note},
		{name: "padded notes", content: fruit + ",,\nPrices are net,,\nChecked by:,Al,\n", want: fruitTable, codes: "empty_rows " + note},
		{name: "note with a comma", content: fruit + "\nPrinted on Monday, by Al\n", want: fruitTable, codes: note},
		{name: "code fence", content: "```csv\n" + fruit + "```\n", want: fruitTable, codes: note},
		{name: "sparse last row", content: "name,n\nAl,1\nBo,\n", want: "name VARCHAR Al|Bo; n BIGINT 1|∅"},
		{name: "sparse row like a note", content: "name,n\nPen,1\nNotebook A5,\n", want: "name VARCHAR Pen|Notebook A5; n BIGINT 1|∅"},
		{name: "last cell of several lines", content: "n,note\n1,\"first\n\nSource: none\"\n", want: "n BIGINT 1; note VARCHAR first\n\nSource: none"},
	})
}

func TestStrayRows(t *testing.T) {
	between := func(line string) string { return strings.Replace(fruit, "plum", line+"\nplum", 1) }
	check(t, "data.csv", []example{
		{name: "empty", content: between(",,\n\n   "), want: fruitTable, codes: "empty_rows"},
		{name: "repeated header", content: between("fruit,crates,price"), want: fruitTable, codes: "repeated_header"},
		{name: "section label", content: between("Stone fruit"), want: fruitTable, codes: "short_rows?", says: `line 3: "Stone fruit"`},
		{name: "padded section label", content: "a,b,c\nEast,,\nx,1,2\n", want: "a VARCHAR East|x; b BIGINT ∅|1; c BIGINT ∅|2", codes: "label_row", says: "line 2"},
		{name: "short", content: "a,b,c\n\"x\ny\",1,2\nz,3\nw,4,\n", want: "a VARCHAR x\ny|z|w; b BIGINT 1|3|4; c BIGINT 2|∅|∅", codes: "short_rows?", says: "line 4"},
		{name: "short, padded", content: "a,b\nx,1\ny\nz,2\n", options: options{Ragged: "pad"}, want: "a VARCHAR x|y|z; b BIGINT 1|∅|2", codes: "short_rows"},
		{name: "long", content: between("pear,red,1,2"), says: `line 3 has 4 fields, but the header has 3: "pear,red,1,2"`},
		{name: "long and late", content: "Title\n\n" + late("a,b", "x,1", "y,z,2"), says: "line 6004 has 3 fields"},
		{name: "long, after CR LF", content: "a,b\r\nx,1\r\n\r\ny,z,2\r\nx,1\r\n", says: `line 4 has 3 fields, but the header has 2: "y,z,2"`},
		{name: "long and short, skipped", content: between("pear,red,1,2\nlime,1"), options: options{Ragged: "skip"}, want: fruitTable, codes: "rows_left_out short_rows"},
		{name: "open quote", content: between(`"pear,1,2`), says: "line 3 has a quote that is not closed"},
		{name: "open quote in the last field", content: "a,b\n1,\"x\n2,y\n3,z\n", says: "line 2 has a quote"},
		{name: "cut short within a quote", content: late("a,b", `1,"x"`, `2,"y`), says: "line 6002 has a quote"},
		{name: "late open quote", content: late("a,b", "1,x", `2,"y`) + strings.Repeat("3,z\n", 6000), says: "line 6002 has a quote"},
		{name: "open quote in the header", content: "\"a,b\n1,2\n", says: "line 1 has a quote"},
		{name: "quotes as text", content: "a,b\n\"x,1\n", options: options{Quote: "none"}, want: `a VARCHAR "x; b BIGINT 1`},
	})
}
