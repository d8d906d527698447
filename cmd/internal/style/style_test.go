package style

import (
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"flyquery/cmd/internal/resulttest"
)

func TestEscapeSpellsOutWhatSteersATerminal(t *testing.T) {
	for text, want := range map[string]string{
		"東京 👩‍👩‍👧 O'Neil": "東京 👩‍👩‍👧 O'Neil",
		"\x1b[2Jgone":     `\x1b[2Jgone`,
		"a\tb\r\nc\a":     `a\tb\r\nc\a`,
		"\u009b31m":       `\u009b31m`,
		"pay\u202e001":    `pay\u202e001`,
		"bad\x9b":         "bad\uFFFD",
	} {
		if got := Escape(text); got != want {
			t.Errorf("Escape(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzEscape(f *testing.F) {
	f.Add("a\x1b]0;title\a\u202e\xff")
	f.Fuzz(func(t *testing.T, text string) {
		if got := Escape(text); !utf8.ValidString(got) || strings.ContainsFunc(got, steers) {
			t.Errorf("Escape(%q) = %q", text, got)
		}
	})
}

func TestNumbersOfAColumn(t *testing.T) {
	for _, c := range []struct{ column, values, want string }{
		{"orders:integer", "7 -1234567 170141183460469231731687303715884105727", "7 -1,234,567 170,141,183,460,469,231,731,687,303,715,884,105,727"},
		{"customer_id:integer", "10248", "10248"},
		{"InvoiceId:integer", "10248", "10248"},
		{"year:integer", "2024", "2024"},
		{"total_per_year:integer", "2024", "2,024"},
		{"paid:integer", "2024", "2,024"},
		{"sales:float", "1200.5 999.996 3", "1,200.50 1,000.00 3.00"},
		{"sales:float", "1200 3", "1,200 3"},
		{"price:decimal", "12.00 90071992547409931.05", "12.00 90,071,992,547,409,931.05"},
		{"rate:float", "0.123456 0.0456789", "0.1235 0.0457"},
		{"discount:float", "0.1 0.25 0", "0.10 0.25 0.00"},
		{"profit:float", "1234.5678 0.0123 -17.1", "1,234.57 0.01 -17.10"},
		{"odd:float", "1e-12 1e+300 nan -inf", "1e-12 1e+300 nan -inf"},
		{"latitude:float", "59.913868", "59.913868"},
	} {
		result := resulttest.Of(c.column, strings.Fields(c.values)...)
		var got []string
		for _, row := range result.Rows {
			got = append(got, NumbersOf(result, 0).Format(row[0]))
		}
		if !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%s of %s = %v, want %s", c.column, c.values, got, c.want)
		}
	}
}

func TestColoursReadOnBlackAndOnWhite(t *testing.T) {
	const leastContrast = 3.3
	linear := func(channel uint32) float64 { return math.Pow((float64(channel)/0xffff+0.055)/1.055, 2.4) }
	for _, s := range Series {
		r, g, b, _ := s.GetForeground().RGBA()
		light := 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b) + 0.05
		if onBlack, onWhite := light/0.05, 1.05/light; min(onBlack, onWhite) < leastContrast {
			t.Errorf("colour %v has a contrast of %.1f on black and %.1f on white", s.GetForeground(), onBlack, onWhite)
		}
	}
}

func TestWrappingKeepsSignsFlagsAndDatesWhole(t *testing.T) {
	got := Hang("> ", "the lowest is -3,361 on 2024-01-02; try --max-rows", 17)
	if want := "> the lowest is\n  -3,361 on\n  2024-01-02; try\n  --max-rows"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
