package score

import (
	"fmt"
	"testing"

	"flyquery/pkg/catalog"
)

func TestWhatASummaryShows(t *testing.T) {
	for _, c := range []struct {
		summary, check string
		want           bool
	}{
		{"No books were sold in 2019.", "0", true},
		{"None of them has shipped.", "0", true},
		{"There aren't any such orders.", "0", true},
		{"She did not place any orders.", "0", true},
		{"No one ordered it.", "0", true},
		{"No one ordered it.", "1", false},
		{"Zero orders.", "0", true},
		{"No, sales rose.", "0", false},
		{"It is no longer sold.", "0", false},
		{"Norway leads.", "0", false},
		{"No books were sold.", "0.3", false},
		{"It sold 10 copies.", "0", false},

		{"It sold 120 copies.", "12", false},
		{"It sold 312 copies.", "12", false},
		{"It sold 12,000 copies.", "12", false},
		{"It costs 12.99.", "12", false},
		{"It costs 3.12.", "12", false},
		{"It sold 12.", "12", true},
		{"Shelf B12 is empty.", "12", false},
		{"Catch-22 leads.", "22", false},
		{"It shipped on 2024-12-05 at 10:12.", "12", false},
		{"It shipped on 2024-12-05.", "2024", true},
		{"Sizes 10-20.", "20", true},
		{"Ids 1,2,3.", "2", true},

		{"Revenue was $1,234,567.89.", "1234567.89", true},
		{"Revenue was US$1,200.", "1200", true},
		{"Revenue was 1\u202f234 €.", "1234", true},
		{"Revenue was 1200.", "$1,200", true},
		{"Revenue was £1,235.", "1234.56", true},
		{"Revenue was £1,234.", "1234.56", false},
		{"Revenue was $1.2M.", "1234567", true},
		{"Revenue was 1.2 million.", "1234567", true},
		{"Revenue was 1.2 million.", "1.2", false},
		{"Revenue was 1.3 million.", "1234567", false},
		{"The mean is 6.75.", "6.751724", true},
		{"The mean is 6.751724.", "6.75", true},
		{"The mean is 6.76.", "6.751724", false},
		{"The mean is 3.", "3.4", false},
		{"Profit was -$40.", "-40", true},
		{"Profit was −40.", "40", false},
		{"Profit was 40.", "-40", false},
		{"8.3% were cancelled.", "8.28125", true},
		{"8.3% were cancelled.", "0.0828125", true},
		{"A share of 0.45.", "45%", true},
		{"There are 45.", "0.45", false},

		{"Three authors qualify.", "3", true},
		{"Twenty-three never ordered.", "23", true},
		{"Twenty-three never ordered.", "3", false},
		{"Twenty-three never ordered.", "20", false},
		{"Two hundred orders.", "2", false},
		{"Someone often phoned.", "1", false},

		{"ZOE MARGINALIA wrote it.", "Zoë Marginalia", true},
		{"Anna wrote it.", "Ann", false},
		{"Agent 7.", "'007", false},
		{"Agent 007.", "'007", true},
		{"The first was on March 5, 2024.", "2024-03-05", true},
		{"The first was on 15 March 2024.", "2024-03-05", false},
		{"December 2025 was the busiest.", "2025-12-01", true},
	} {
		if got := len(NewView(c.summary, nil).Missed([]Check{{value(c.check)}})) == 0; got != c.want {
			t.Errorf("%q shows %s: %v", c.summary, c.check, got)
		}
	}
}

func TestWhatRowsShow(t *testing.T) {
	view := NewView("Here they are.", rows("Nine Winters,120,6.751724; Ada,Lovelace,9007199254740993"))
	checks := []Check{
		{value("nine winters")}, {value("120")}, {value("6.75")}, {value("Bram"), value("Ada")}, {value("9007199254740993")},
		{value("12")}, {value("9")}, {value("Ada Lovelace")}, {value("120.4")}, {value("9007199254740992")},
	}
	if got, want := fmt.Sprint(view.Missed(checks)), "[12 9 Ada Lovelace 120.4 9007199254740992]"; got != want {
		t.Errorf("missed %s, want %s", got, want)
	}
}

func TestChecksFromGold(t *testing.T) {
	tied, _ := Tied(rows("a,9; b,5; c,5"), rows("a,9; c,5; b,5"), 2, false)
	for want, checks := range map[string][]Check{
		"[a 9 b or c 5 or 5]": tied.Checks(5),
		"[a 9]":               tied.Checks(1),
		"[a]":                 Exactly(rows("a,NULL"), false).Checks(5),
	} {
		if got := fmt.Sprint(checks); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// A value is always visible in a row that holds it, whatever the text around it.
func FuzzView(f *testing.F) {
	for _, seed := range []string{"$1,200.50", "no one", "twenty-one thousand", "2024-01-01T10:00:00", "10-20%", "−.5k", "1-$5", "+"} {
		f.Add(seed, seed)
	}
	f.Fuzz(func(t *testing.T, summary, cell string) {
		check := Check{value("'" + cell)}
		if missed := NewView(summary, []catalog.Row{catalog.Row(check)}).Missed([]Check{check}); len(missed) > 0 {
			t.Errorf("%q is not seen in its own cell", cell)
		}
	})
}
