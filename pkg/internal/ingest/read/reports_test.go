package read_test

import (
	"strings"
	"testing"
)

func TestLabelRows(t *testing.T) {
	const questions, ids = "Start Date,How old are you?,Where?\n", `"{""ImportId"":""a""}","{""ImportId"":""b""}","{""ImportId"":""c""}"` + "\n"
	const header, answers = "StartDate,Q1,Q2\n", "2025-03-10,31,Ely\n2025-03-11,44,Rye\n"
	const table = "startdate DATE 2025-03-10|2025-03-11; q1 BIGINT 31|44; q2 VARCHAR Ely|Rye"
	check(t, "data.csv", []example{
		{name: "questions and ids", content: header + questions + ids + answers, want: table, codes: "label_rows?", says: "--label-rows 2"},
		{name: "confirmed", content: header + questions + ids + answers, options: options{LabelRows: new(2)}, want: table},
		{name: "questions and types", content: header + questions + "date,number,text\n" + answers, want: table, codes: "label_rows?"},
		{name: "a name repeated", content: "Progress,Q2\nProgress,Where?\n100,Ely\n50,Rye\n", want: "progress BIGINT 100|50; q2 VARCHAR Ely|Rye", codes: "label_rows?"},
		{name: "late answers", content: "who,a,b\nAl,tbd,tbd\nBo,tbd,tbd\nCy,1,2\nDi,3,4\n", want: "who VARCHAR Al|Bo|Cy|Di; a VARCHAR tbd|tbd|1|3; b VARCHAR tbd|tbd|2|4", codes: "mixed_values?"},
	})
	loaded, err := load(t.Context(), newReader(t), "data.csv", header+questions+ids+answers, options{})
	if err != nil || loaded[0].Columns[1].Description != "How old are you?" {
		t.Errorf("the question did not describe its column: %+v, %v", loaded, err)
	}
}

func TestTextWithNoHeader(t *testing.T) {
	check(t, "data.csv", []example{
		{name: "addresses", content: "Al,al@example.org\nBo,bo@example.org\n", want: "column_1 VARCHAR Al|Bo; column_2 VARCHAR al@example.org|bo@example.org", codes: "no_header?"},
		{name: "codes", content: "INV-1001\nINV-1002\n", want: "column_1 VARCHAR INV-1001|INV-1002", codes: "no_header?"},
		{name: "a value repeated", content: "Al,Ely\nBo,Rye\nCy,Ely\nDi,Rye\n", want: "column_1 VARCHAR Al|Bo|Cy|Di; column_2 VARCHAR Ely|Rye|Ely|Rye", codes: "no_header?"},
		{name: "ticked boxes", content: "who,Tea\nAl,Tea\nBo,\nCy,Tea\n", want: "who VARCHAR Al|Bo|Cy; tea VARCHAR Tea|∅|Tea"},
	})
}

func TestSeveralTables(t *testing.T) {
	const staff, apart = "name,age\nAl,30\nBo,40\n", "another_table"
	check(t, "data.csv", []example{
		{name: "stacked", content: fruit + "\n" + staff, want: fruitTable + "; name/name VARCHAR Al|Bo; name/age BIGINT 30|40", codes: apart, says: "line 5"},
		{name: "titled, with totals", content: strings.ReplaceAll(fruit+"Total,7,4\n,,\nStaff,,\nname,age,\nAl,30,\nBo,40,\n", "\n", "\r\n"),
			want: fruitTable + "; Staff/name VARCHAR Al|Bo; Staff/age BIGINT 30|40", codes: apart + " empty_columns title_left_out total_left_out"},
		{name: "wider below", content: "a,b,c\nx,1,2\ny,3,4\n\nd,e,f,g,h\nz,5,6,7,8\nw,5,6,7,9\nv,5,6,7,9\nu,5,6,7,9\n", codes: apart,
			want: "a/a VARCHAR x|y; a/b BIGINT 1|3; a/c BIGINT 2|4; d VARCHAR z|w|v|u; e BIGINT 5|5|5|5; f BIGINT 6|6|6|6; g BIGINT 7|7|7|7; h BIGINT 8|9|9|9"},
		{name: "a narrow one above", content: staff + "\n" + fruit + "lime,1,1.0\nkiwi,2,1.0\n", codes: "title_left_out", says: "another table, which --header-row 1 loads",
			want: "fruit VARCHAR fig|plum|lime|kiwi; crates BIGINT 3|4|1|2; price DECIMAL(18,1) 1.5|2.5|1.0|1.0"},
		{name: "two narrow ones", content: staff + "\nb,m\ny,2\nz,3\n", want: "name/name VARCHAR Al|Bo; name/age BIGINT 30|40; b VARCHAR y|z; m BIGINT 2|3", codes: apart},
		{name: "as one", content: fruit + "\nb,m,k\ny,2,1\n", options: options{OneTable: true}, want: "fruit VARCHAR fig|plum|b|y; crates VARCHAR 3|4|m|2; price VARCHAR 1.5|2.5|k|1", codes: "mixed_values?"},
		{name: "groups of one table", content: fruit + "\nfig,soon,soon\nlime,1,1\n", want: "fruit VARCHAR fig|plum|fig|lime; crates VARCHAR 3|4|soon|1; price VARCHAR 1.5|2.5|soon|1", codes: "mixed_values?"},
		{name: "empty line in a cell", content: "a,n\n\"x\n\nb,m\ny,2\nz,3\",1\n", want: "a VARCHAR x\n\nb,m\ny,2\nz,3; n BIGINT 1"},
		{name: "side by side", content: "a,n,,name,age\nx,1,,Al,30\ny,2,,,\nz,3,,,\n", want: "a VARCHAR x|y|z; n BIGINT 1|2|3; name/name VARCHAR Al; name/age BIGINT 30", codes: apart, says: "column 4"},
		{name: "a spacer", content: "a,b,,n,m\nx,p,,1,2\ny,q,,3,4\n", want: "a VARCHAR x|y; b VARCHAR p|q; n BIGINT 1|3; m BIGINT 2|4", codes: "empty_columns tables_beside"},
	})
}

func TestTotalsOrData(t *testing.T) {
	const total = "total_left_out"
	check(t, "data.csv", []example{
		{name: "several", content: fruit + "Total: all,7,4\nTotal: red,4,2.5\nTotal: green,3,1.5\nTotal: blue,0,0\nTotal: rest,0,0\n", want: fruitTable, codes: total},
		{name: "shares alone", content: "a,n\nx,1\ny,2\nz,4\nTotal: red,3\nTotal: green,4\n", want: "a VARCHAR x|y|z; n BIGINT 1|2|4", codes: total},
		{name: "on top", content: strings.Replace(fruit, "fig", "Total,7,4\nfig", 1), want: fruitTable, codes: total},
		{name: "on top, labelled in a field of its own", content: strings.Replace(fruit, "fig", ",6,2,Grand total\nfig", 1), want: fruitTable, codes: total},
		{name: "on top and below", content: strings.Replace(fruit, "fig", "Total,7,4\nfig", 1) + "Total,7,4\n", want: fruitTable, codes: total},
		{name: "firm on top", content: "firm,n\nTotal,4\nShell,5\nEni,3\n", want: "firm VARCHAR Total|Shell|Eni; n BIGINT 4|5|3", codes: "totals_kept?"},
		{name: "product", content: "sku,item,n,price\nA,soap,4,2\nB,brush,6,3\nC,Total Care paste,10,4\n", want: "sku VARCHAR A|B|C; item VARCHAR soap|brush|Total Care paste; n BIGINT 4|6|10; price BIGINT 2|3|4"},
		{name: "product or total", content: "item,n\noats,4\nrice,6\nAll Bran,10\n", want: "item VARCHAR oats|rice|All Bran; n BIGINT 4|6|10", codes: "totals_kept?"},
		{name: "named, and all agree", content: fruit + "Total North Field,7,4\n", want: fruitTable, codes: total},
		{name: "of accounts", content: "item,n\nrent,4\nfuel,6\nTotal Operating Expenses,10\n", want: "item VARCHAR rent|fuel; n BIGINT 4|6", codes: total},
	})
}

func TestRuledLists(t *testing.T) {
	check(t, "data.txt", []example{
		{name: "boxed", content: "+-------+--------+-------+\n| fruit | crates | price |\n+-------+--------+-------+\n| fig   |      3 |   1.5 |\n| plum  |      4 |   2.5 |\n+-------+--------+-------+\n", want: fruitTable},
		{name: "Markdown", content: "| fruit | crates | price |\n|:---|---:|---|\n| fig | 3 | 1.5 |\n| plum | 4 | 2.5 |\n", want: fruitTable},
		{name: "drawn", content: "┌───┬───┐\n│ a │ n │\n├───┼───┤\n│ x, y │ 1 │\n└───┴───┘\n", want: "a VARCHAR x, y; n BIGINT 1"},
		{name: "psql", content: " fruit | crates | price\n-------+--------+------\n fig   |      3 |   1.5\n plum  |      4 |   2.5\n(2 rows)\n", want: fruitTable, codes: "title_left_out"},
		{name: "columns under dashes", content: "fruit     crates price\n--------- ------ -----\nfig            3   1.5\nplum           4   2.5\n\n(2 rows affected)\n", want: fruitTable, codes: "title_left_out"},
		{name: "pages", codes: "repeated_header title_left_out total_left_out", want: "a VARCHAR x|y; n DECIMAL(18,2) 1250.50|-80.10",
			content: "Stock  1\n---------\n| a | n |\n|-------|\n| x | 1.250,50 |\n---------\n\fStock  2\n---------\n| a | n |\n|-------|\n| y | 80,10- |\n|-------|\n|*  | 1.170,40 |\n---------\n"},
	})
}
