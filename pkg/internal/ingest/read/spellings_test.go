package read_test

import (
	"fmt"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
)

func coerced(column, as string) options { return options{Coerce: map[string]string{column: as}} }

func TestMarkedNumbers(t *testing.T) {
	const signed = "debit_credit"
	check(t, "data.csv", []example{
		{name: "debits", content: column("n", "1,200.50 Cr", "40.25 Dr", "3.00DR", "Dr. 7.00", "0.00"), want: "n DECIMAL(18,2) 1200.50|-40.25|-3.00|-7.00|0.00", codes: signed},
		{name: "debits asked for", content: column("n", "5 Cr", "4 Dr"), options: typed("n", "number"), want: "n BIGINT 5|-4", codes: signed},
		{name: "debits in a currency", content: column("n", "₹5.50 (Dr)", "₹4.00 (Cr)"), want: "n DECIMAL(18,2) -5.50|4.00", codes: signed + " unit_removed"},
		{name: "only debits marked", content: column("n", "5", "4 Dr"), want: "n BIGINT 5|-4", codes: signed},
		{name: "only credits marked", content: column("n", "5", "4 CR"), want: "n BIGINT 5|-4", codes: signed + "?"},
		{name: "late debit", content: late("n", "5 Cr", "4 Dr"), want: "n BIGINT …-4", codes: signed},
		{name: "Soll and Haben", content: column("Betrag", "5,10 H", "4,20 S"), want: "betrag DECIMAL(18,2) 5.10|-4.20", codes: signed},
		{name: "degrees", content: column("air", "5.10 C", "4.20 C"), want: "air VARCHAR 5.10 C|4.20 C", codes: "unit_in_values"},
		{name: "rupiah", content: column("n", "450 IDR"), want: "n BIGINT 450", codes: "unit_removed"},
		{name: "guarded signs", content: column("n", "'-4.25", "'+1", "2"), want: "n DECIMAL(18,2) -4.25|1.00|2.00"},
		{name: "guarded phone", content: column("n", "'+4930123456"), want: "n VARCHAR '+4930123456"},
		{name: "formulas", content: "isbn,n\n=\"0123\",1\n=\"\",2\n\"=\"\"978\"\"\",3\n", want: "isbn VARCHAR 0123|∅|978; n BIGINT 1|2|3"},
		{name: "formulas of dates", content: "d,n\n=\"2024-01-05\",1\n", want: "d DATE 2024-01-05; n BIGINT 1"},
		{name: "flags", content: "geo\t2022 \nAA\t1.5 e\nBB\t: c\nCC\t2.5 bp\nDD\t: \n", want: "geo VARCHAR AA|BB|CC|DD; 2022 DECIMAL(18,1) 1.5|∅|2.5|∅", codes: "flags_removed missing_markers"},
		{name: "houses", content: column("house", "12", "14", "12 b"), want: "house VARCHAR 12|14|12 b", codes: "unit_in_values"},
		{name: "both marks", content: column("n", "1,5", "2,25", "3.5", "1.200,75"), want: "n VARCHAR 1,5|2,25|3.5|1.200,75", codes: "mixed_values?", says: "--type n=number reads each"},
		{name: "both marks asked for", content: column("n", "1,5", "3.5", "1.200,75", "1,300.25"), options: typed("n", "number"), want: "n DECIMAL(18,2) 1.50|3.50|1200.75|1300.25", codes: "mixed_marks"},
		{name: "scaled", content: column("n", "1.2k", "3M", "4.5k"), want: "n VARCHAR 1.2k|3M|4.5k", codes: "unit_in_values", says: "without scaling"},
		{name: "scaled, asked for", content: column("n", "1.2k", "900"), options: typed("n", "number"), want: "n DECIMAL(18,1) 1.2|900.0", codes: "unit_removed?"},
		{name: "long integer beside a fraction", content: column("n", "9007199254740993", "0.123456"), want: "n DECIMAL(38,6) 9007199254740993.000000|0.123456"},
		{name: "late long integer", content: late("n", "0.123456", "9007199254740993"), want: "n DECIMAL(38,6) …9007199254740993.000000"},
		{name: "long integer beside an exponent", content: column("n", "9007199254740993", "1.5e-30"), want: "n DOUBLE 9007199254740992.0|1.5e-30", codes: "digits_lost?"},
		{name: "NUL", content: "n,s\n" + strings.Repeat("1,plain text\n", 8) + "2,é\x00 rest \n", want: "n BIGINT …2; s VARCHAR …é\x00 rest"},
	})
}

func TestNearlyTyped(t *testing.T) {
	var many strings.Builder
	for i := range 600 {
		fmt.Fprintf(&many, "%d\n", i)
		if i%10 == 0 {
			fmt.Fprintf(&many, "see note %d\n", i)
		}
	}
	ratings := "n\n" + strings.Repeat("1\n2\n", 20) + "refused\nunsure\nskipped\n"
	check(t, "data.csv", []example{
		{name: "many different notes", content: "n\n" + many.String(), want: "n VARCHAR …599", codes: "mixed_values?", says: "--coerce n=number"},
		{name: "few different numbers", content: ratings, options: options{SkipFooter: new(0)}, want: "n VARCHAR …skipped", codes: "mixed_values?", says: "--coerce n=number"},
		{name: "coerced", content: "n\n" + many.String(), options: coerced("n", "number"), want: "n BIGINT …599", codes: "values_coerced", says: "read 60 values"},
		{name: "coerced, with a late fraction", content: late("n", "1\nask", "2.125"), options: coerced("n", "number"), want: "n DECIMAL(18,3) …2.125", codes: "values_coerced", says: "6000 values"},
		{name: "coerced, with a unit", content: column("n", "5 kg", "6 kg", "7 kg", "<2", "NA"), options: coerced("n", "number"), want: "n BIGINT 5|6|7|∅|∅", codes: "missing_markers values_coerced", says: "1 value that"},
		{name: "coerced dates", content: column("d", "2024-02-28", "2024-02-30", "soon"), options: coerced("d", "date"), want: "d DATE 2024-02-28|∅|∅", codes: "values_coerced", says: "2 values"},
		{name: "coerced to one order", content: column("d", "13/04/2024", "04/13/2024"), options: options{DateOrder: "dmy", Coerce: map[string]string{"d": "date"}}, want: "d DATE 2024-04-13|∅", codes: "values_coerced"},
		{name: "coerced, and nothing fits", content: column("d", "soon"), options: coerced("d", "date"), want: "d DATE ∅", codes: "values_coerced"},
		{name: "dates or codes", content: column("slot", "11-02-03"), want: "slot VARCHAR 11-02-03", codes: "dates_as_text", says: "--type slot=date"},
		{name: "mapped", content: "state,n\nCalif. ,1\nCA,2\nit's,one\n", want: "state VARCHAR CA|CA|∅; n BIGINT 1|2|1",
			options: options{Map: map[string]map[string]string{"state": {"Calif.": "CA", "it's": ""}, "n": {"one": "1"}}}},
	})
}

func TestMoreDates(t *testing.T) {
	var examples []example
	for _, spelling := range []string{
		"14. März 2024", "14. Mrz 2024", "14-MÄR-2024", "Donnerstag, 14. März 2024", "14 mars 2024", "jeu. 14 mars 2024", "14 de marzo de 2024", "quinta-feira, 14 de março de 2024",
		"14 maart 2024", "14-mrt-2024", "14 marca 2024 r.", "14 марта 2024 г.", "14. maaliskuuta 2024", "2024.03.14", "2024. 03. 14.", "Do, 14.03.2024",
	} {
		examples = append(examples, example{name: spelling, content: column("seen", spelling), want: "seen DATE 2024-03-14"})
	}
	for _, spelling := range []string{
		"Jul 4, 2024 7:05:00 AM PDT", "2024-07-04 16:05 CEST", "2024-07-04 10:05:00 ET", "2024-07-04 10:05:00 America/New_York", "2024-07-04T16:05:00+02:00[Europe/Paris]",
		"Thu Jul 04 2024 15:05:00 GMT+0100 (British Summer Time)", "2024/07/04 7:35:00 PM GMT+5:30", "Thu Jul  4 10:05:00 EDT 2024", "Thu Jul 04 14:05:00 +0000 2024",
	} {
		examples = append(examples, example{name: spelling, content: column("seen", spelling), want: "seen TIMESTAMP 2024-07-04T14:05:00", codes: "converted_to_utc"})
	}
	check(t, "data.csv", append(examples, []example{
		{name: "dots and short years", content: column("beleg", "31.01.25", "01.02.25"), want: "beleg DATE 2025-01-31|2025-02-01", codes: "two_digit_years"},
		{name: "releases", content: column("release", "10.11.12", "1.2.10"), want: "release VARCHAR 10.11.12|1.2.10"},
		{name: "months that English shares", content: column("d", "1er avril 2024", "3 April 2024", "5 févr. 2024", "6 aout 2024"), want: "d DATE 2024-04-01|2024-04-03|2024-02-05|2024-08-06"},
		{name: "late foreign month", content: late("d", "3. April 2024", "3. Mai 2024"), want: "d DATE …2024-05-03"},
		{name: "with words about the time", content: column("d", "3. Mai 2024 um 14:05 Uhr", "5/3/2024 2:05 p.m.", "5/13/2024 2 PM"), want: "d TIMESTAMP 2024-05-03T14:05:00|2024-05-03T14:05:00|2024-05-13T14:00:00"},
		{name: "zone of several places", content: column("d", "2024-01-04 08:05 CST"), want: "d TIMESTAMP 2024-01-04T14:05:00", codes: "ambiguous_zone?"},
		{name: "no such zone", content: column("d", "2024-01-04 08:05 Europe/Paris", "2024-01-04 08:05 Middle/Earth"), want: "d VARCHAR 2024-01-04 08:05 Europe/Paris|2024-01-04 08:05 Middle/Earth", codes: "mixed_values?"},
		{name: "twelve hours", content: column("t", "02:00 PM", "12:05am", "9:30:15 AM", "7:00:00"), want: "t TIME 14:00:00|00:05:00|09:30:15|07:00:00"},
		{name: "durations", content: column("t", "08:00:00", "09:00:00", "37:30:00", "-0:05:00.25"), want: "t INTERVAL 08:00:00|09:00:00|37:30:00|-00:05:00.25"},
		{name: "late duration", content: late("t", "08:00:00", "37:30:00"), want: "t INTERVAL …37:30:00"},
	}...))
}

func TestNotation(t *testing.T) {
	r := newReader(t)
	for content, want := range map[string]catalog.Notation{
		column("n", "€1,50", "€2"):                                          {Unit: "€", Convention: "comma"},
		column("n", "1,250", "7"):                                           {Bare: true, Convention: "point", Assumed: true},
		column("d", "13/04/2024"):                                           {Bare: true, Convention: "dmy"},
		column("t", "25:00:00"):                                             {Duration: true},
		column("t", "2024-01-04T08:05:00+0530", "NA"):                       {Zoned: true, Offset: "+05:30"},
		late("t", "2024-01-04T08:05:00+01:00", "2024-07-04T08:05:00+02:00"): {Zoned: true},
	} {
		loaded, err := load(t.Context(), r, "data.csv", content, options{})
		if err != nil {
			t.Fatal(err)
		}
		if columns := loaded[0].Columns; len(columns) != 1 || columns[0].Notation != want {
			t.Errorf("%.50q gave %+v; want one column with %+v", content, columns, want)
		}
	}
}
