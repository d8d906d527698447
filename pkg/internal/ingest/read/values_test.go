package read_test

import (
	"strings"
	"testing"
)

// column makes a file of one column under a header, with its values quoted.
func column(header string, values ...string) string {
	return header + "\n\"" + strings.Join(values, "\"\n\"") + "\"\n"
}

func typed(column, as string) options { return options{Types: map[string]string{column: as}} }

func TestNumbers(t *testing.T) {
	check(t, "data.csv", []example{
		{name: "signs", content: column("n", "+5", "-3", "−2", "4-", "(7)"), want: "n BIGINT 5|-3|-2|-4|-7"},
		{name: "bare fractions", content: column("n", ".5", "-.25"), want: "n DECIMAL(18,2) 0.50|-0.25"},
		{name: "many places", content: column("n", "51.507351", "0.30000000000000004"), want: "n DOUBLE 51.507351|0.30000000000000004"},
		{name: "more digits than a float", content: column("n", "1.00000000000000000001"), want: "n DECIMAL(38,20) 1.00000000000000000001"},
		{name: "large amount", content: column("n", "12345678901234567.89"), want: "n DECIMAL(38,2) 12345678901234567.89"},
		{name: "largest integer", content: column("n", "9223372036854775807"), want: "n BIGINT 9223372036854775807"},
		{name: "exponents", content: column("n", "1.5e3", "2E-2", "3e2", "-inf"), want: "n DOUBLE 1500.0|0.02|300.0|-inf"},
		{name: "whole through a float", content: column("n", "12.0", "7.0"), want: "n BIGINT 12|7"},
		{name: "grouping", content: column("n", "1,234,567", "12,34,567", "1'000", "2 500"), want: "n BIGINT 1234567|1234567|1000|2500"},
		{name: "continental", content: column("n", "1.234,5 €", "-7 €", "2\u202f000,25 €"), want: "n DECIMAL(18,2) 1234.50|-7.00|2000.25", codes: "unit_removed"},
		{name: "accounting", content: column("n", " $1,200.00 ", "($5.50)", "$(6.00)", " $-   ", "$.50"), want: "n DECIMAL(18,2) 1200.00|-5.50|-6.00|∅|0.50", codes: "missing_markers unit_removed"},
		{name: "currency codes", content: column("n", "CHF 5.50", "CHF -2"), want: "n DECIMAL(18,2) 5.50|-2.00", codes: "unit_removed"},
		{name: "percent", content: column("n", "12.5%", "-3%"), want: "n DECIMAL(18,1) 12.5|-3.0", codes: "unit_removed"},
		{name: "two currencies", content: column("n", "$5", "€6"), want: "n VARCHAR $5|€6", codes: "mixed_units?"},
		{name: "unit", content: column("n", "5 kg", "6.5 kg"), want: "n VARCHAR 5 kg|6.5 kg", codes: "unit_in_values"},
		{name: "unit dropped", content: column("n", "5 kg", "06.5 kg"), options: typed("n", "number"), want: "n DECIMAL(18,1) 5.0|6.5"},
		{name: "thousands or decimals", content: column("n", "1,250", "7"), want: "n BIGINT 1250|7", codes: "ambiguous_number?", says: "--decimal"},
		{name: "the same with points", content: "a;n\nx;1.250\n", want: "a VARCHAR x; n DECIMAL(18,3) 1.250", codes: "ambiguous_number?"},
		{name: "settled by the flag", content: column("n", "1,250"), options: options{Decimal: "comma"}, want: "n DECIMAL(18,3) 1.250"},
		{name: "settled by a neighbour", content: "a\tn\n0.5\t1,250\n", want: "a DECIMAL(18,1) 0.5; n BIGINT 1250"},
		{name: "settled late", content: late("a\tn", "x\t1,250", "y\t3,5"), want: "a VARCHAR …y; n DECIMAL(18,3) …3.500"},
		{name: "settled late as thousands", content: late("a\tn", "x\t1,250", "y\t3,000,000"), want: "a VARCHAR …y; n BIGINT …3000000"},
		{name: "flag against the data", content: column("n", "1.5"), options: options{Decimal: "comma"}, want: "n DECIMAL(18,1) 1.5", codes: "contradicted_option?"},
		{name: "both marks", content: column("n", "1.5", "2.5", "3,5"), want: "n VARCHAR 1.5|2.5|3,5", codes: "mixed_values?"},
		{name: "one word", content: column("n", "1", "2", "ask"), want: "n VARCHAR 1|2|ask", codes: "mixed_values?", says: `"ask"`},
		{name: "one word as missing", content: column("n", "1", "ask", "-99"), options: options{Nulls: []string{"ask", "-99"}}, want: "n BIGINT 1|∅|∅"},
		{name: "one word refused", content: column("n", "1", "ask"), options: typed("n", "number"), says: `line 3: "ask" in column n is not a number`},
		{name: "late fraction", content: late("n", "1", "2.125"), want: "n DECIMAL(18,3) …2.125"},
		{name: "late place", content: late("n", "1.25", "2.125"), want: "n DECIMAL(18,3) …2.125"},
		{name: "late short fraction", content: late("n", "1.25", "2.5"), want: "n DECIMAL(18,2) …2.50"},
		{name: "late hex", content: late("n", "1", "0x1F"), want: "n VARCHAR …0x1F", codes: "mixed_values?"},
		{name: "late digits", content: late("n", "0.123456", "0.12345678901234567891"), want: "n DECIMAL(38,20) …0.12345678901234567891"},
		{name: "late marker", content: late("n", "1", "N/A"), want: "n BIGINT …∅", codes: "missing_markers"},
		{name: "late word", content: late("n", "1", "ask"), want: "n VARCHAR …ask", codes: "mixed_values?"},
		{name: "late first value", content: late("a,n", "x,", "y,5"), want: "a VARCHAR …y; n BIGINT …5"},
		{name: "late value among markers", content: late("a,n", "x,NA", "y,5"), want: "a VARCHAR …y; n BIGINT …5", codes: "missing_markers"},
		{name: "late column", content: late("a,", "x,", "y,5"), want: "a VARCHAR …y; column_2 BIGINT …5"},
	})
}

func TestLabelsStayText(t *testing.T) {
	var examples []example
	for name, values := range map[string][]string{
		"zip": {"10115", "01067"}, "parcel_id": {"12345678901234567890", "1"}, "contact": {"+4930123456"}, "dial": {"+44", "+1"},
		"bin": {"12E3", "14E10"}, "version": {"1.1", "1.10"}, "phone": {"555 010 123"}, "hex": {"0x1F", "0b1"}, "underscored": {"1_000"},
		"shelf_code": {"11-02-03"}, "range": {"1-2", "3-4"}, "score": {"3:1"}, "ages": {"65+"}, "host": {"10.0.0.1"}, "month": {"2024-03", "Feb-2024"},
		"flag": {"T", "F"}, "answer": {"yes", "no"}, "country": {"NA"}, "damage": {"None", "Minor", "-"}, "part": {"4512-03-04"}, "lap": {"12:30"},
	} {
		examples = append(examples, example{name: name, content: column(name, values...), options: options{HeaderRows: new(1)}, want: name + " VARCHAR " + strings.Join(values, "|")})
	}
	check(t, "data.csv", append(examples,
		example{name: "late zero", content: late("n", "1234", "012"), want: "n VARCHAR …012", codes: "numbers_as_text", says: "--type n=number"},
		example{name: "late long id", content: late("n", "123", "99999999999999999999"), want: "n VARCHAR …99999999999999999999", codes: "numbers_as_text"},
		example{name: "evened", content: column("s", " Zoe\u0308 ", "a\u00a0b\t"), want: "s VARCHAR Zoë|a b"},
		example{name: "trimmed", content: column("s", " a", "b\t", "c\n", "d "), want: "s VARCHAR a|b|c|d"},
		example{name: "late tab", content: late("a,s", "x,y", "x,z\t"), want: "a VARCHAR …x; s VARCHAR …z"},
		example{name: "late line end", content: late("a,s", "x,y", "x,\"z\n\""), want: "a VARCHAR …x; s VARCHAR …z"},
		example{name: "evened late", content: late("s", "the same words in every row", "Zoe\u0308\u00a0"), want: "s VARCHAR …Zoë"},
		example{name: "kept exactly", content: column("s", " a "), options: options{KeepSpaces: true}, want: "s VARCHAR  a"},
		example{name: "asked for", content: column("n", "1", "NA"), options: typed("n", "text"), want: "n VARCHAR 1|NA"},
		example{name: "booleans", content: column("b", "TRUE", "false", "NA"), want: "b BOOLEAN true|false|∅", codes: "missing_markers"},
		example{name: "booleans asked for", content: column("b", "Y", "no", "1"), options: typed("b", "boolean"), want: "b BOOLEAN true|false|true"},
	))
}

func TestDates(t *testing.T) {
	var examples []example
	for _, spelling := range []string{
		"2024-09-23", "2024/9/23", "2024.09.23", "2024年9月23日", "20240923", "23/09/2024", "9/23/2024", "23.9.2024", "23. 9. 2024", "09-23-2024",
		"23 Sep 2024", "23-SEP-2024", "23SEP2024", "23 September 2024", "Sep 23, 2024", "Sept. 23, 2024", "September 23rd, 2024", "2024-Sep-23",
		"Monday, September 23, 2024", "Mon 23 Sep 2024", "23rd of September 2024",
	} {
		examples = append(examples, example{name: spelling, content: column("date", spelling), want: "date DATE 2024-09-23"})
	}
	for _, spelling := range []string{
		"2024-09-23 14:05", "2024-09-23T14:05:00Z", "2024-09-23T14:05:00.000Z", "2024-09-23 14:05:00 UTC", "9/23/2024 2:05 PM", "9/23/2024, 2:05:00pm",
		"23.09.2024 14:05:00,000", "Mon, 23 Sep 2024 14:05:00 GMT", "Sep 23, 2024 at 2:05 PM", "23SEP2024:14:05:00", "2024-09-23 14:05:00.0000000", "9/23/2024 2:05\u202fPM",
	} {
		examples = append(examples, example{name: spelling, content: column("seen", spelling), want: "seen TIMESTAMP 2024-09-23T14:05:00"})
	}
	check(t, "data.csv", append(examples, []example{
		{name: "offsets", content: column("t", "2024-09-23T01:00:00+02:00", "2024-09-23 23:00:00.5 -0530", "2024-09-23T08:00:00Z", "2024-09-23T08:00:00.123456789+01"),
			want: "t TIMESTAMP 2024-09-22T23:00:00|2024-09-24T04:30:00.5|2024-09-23T08:00:00|2024-09-23T07:00:00.123456", codes: "converted_to_utc rounded_times"},
		{name: "some offsets", content: column("t", "2024-09-23 01:00+02", "2024-09-23 01:00"), want: "t TIMESTAMP 2024-09-22T23:00:00|2024-09-23T01:00:00", codes: "mixed_zones?"},
		{name: "mixed spellings", content: column("d", "2024-09-23", "1 May 2024", "13/01/2024"), want: "d DATE 2024-09-23|2024-05-01|2024-01-13"},
		{name: "short years", content: column("d", "9/23/24", "1/2/99"), want: "d DATE 2024-09-23|1999-01-02", codes: "two_digit_years"},
		{name: "year first", content: column("date", "24-09-23"), options: options{DateOrder: "ymd"}, want: "date DATE 2024-09-23", codes: "two_digit_years"},
		{name: "year first or last", content: column("date", "24-09-23"), want: "date DATE 2023-09-24", codes: "ambiguous_date? two_digit_years", says: "ymd"},
		{name: "either order", content: column("d", "03/04/2024"), want: "d DATE 2024-03-04", codes: "ambiguous_date?", says: "--date-order"},
		{name: "order given", content: column("d", "03/04/2024"), options: options{DateOrder: "dmy"}, want: "d DATE 2024-04-03"},
		{name: "order from a neighbour", content: "a,b\n03/04/2024,13/04/2024\n", want: "a DATE 2024-04-03; b DATE 2024-04-13"},
		{name: "order proved late", content: late("a,b", "03/04/2024,03/04/2024", "03/04/2024,13/04/2024"), want: "a DATE …2024-04-03; b DATE …2024-04-13"},
		{name: "both orders, late", content: late("d", "13/04/2024", "04/13/2024"), want: "d VARCHAR …04/13/2024", codes: "conflicting_dates?"},
		{name: "no such day", content: column("d", "2024-02-28", "2024-02-30"), want: "d VARCHAR 2024-02-28|2024-02-30", codes: "mixed_values?", says: "2024-02-30"},
		{name: "no such day refused", content: column("d", "2024-02-30"), options: typed("d", "date"), says: "line 2"},
		{name: "late time", content: late("d", "2024-09-23", "2024-09-23 10:00:01"), want: "d TIMESTAMP …2024-09-23T10:00:01"},
		{name: "serials", content: column("date", "45558"), want: "date BIGINT 45558", codes: "date_serials?"},
		{name: "serials asked for", content: column("d", "45558", "45558.5"), options: typed("d", "date"), want: "d TIMESTAMP 2024-09-23T00:00:00|2024-09-23T12:00:00"},
		{name: "times of day", content: column("t", "09:05:00"), want: "t TIME 09:05:00"},
	}...))
}
