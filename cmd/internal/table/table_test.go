package table

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"flyquery/cmd/internal/resulttest"
	"flyquery/cmd/internal/style"
)

func expect(t *testing.T, shown Shown, want string) {
	t.Helper()
	if got := ansi.Strip(shown.Text); got != strings.TrimPrefix(want, "\n") {
		t.Errorf("got\n%s\nwant%s", got, want)
	}
}

func TestColumnsLineUpWhateverTheCellsHold(t *testing.T) {
	result := resulttest.Of("ci\aty:text|sales:float|at:timestamp",
		"東京|1234.567|2024-01-02T00:00:00", "🎉 fun|-5|NULL", "\x1b[31mred|NULL|2024-03-04T00:00:00")
	expect(t, New(result).Text(Fit{Width: 80}), `
ci\aty          sales  at
───────────  ────────  ──────────
東京         1,234.57  2024-01-02
🎉 fun          -5.00  NULL
\x1b[31mred      NULL  2024-03-04`)
}

func TestLongTextWrapsInAShortTable(t *testing.T) {
	shown := New(resulttest.Of("note:text|n:integer", "one two three four five six|1000", "seven|2")).Text(Fit{Width: 22})
	expect(t, shown, `
note                 n
───────────────  ─────
one two three    1,000
four five six
seven                2`)
	if !shown.Whole() {
		t.Error("nothing was left out, but the table says otherwise")
	}
}

func TestALoneWideRowTurnsOnItsSide(t *testing.T) {
	expect(t, New(resulttest.Of("first_amount:integer|second_amount:integer", "1000|2")).Text(Fit{Width: 26}), `
first_amount   1,000
second_amount  2`)
}

func TestWhatIsLeftOutIsReported(t *testing.T) {
	rows := slices.Repeat([]string{"a very long name of a thing|123456789012|123456789012"}, 30)
	shown := New(resulttest.Of("name:text|a:integer|b:integer", rows...)).Text(Fit{Width: 36, Rows: 1})
	expect(t, shown, `
name                               a
───────────────────  ───────────────
a very long name o…  123,456,789,012`)
	if shown.HiddenRows != 29 || !slices.Equal(shown.HiddenColumns, []string{"b"}) || !shown.CutCells {
		t.Errorf("got %+v", shown)
	}
}

func TestNoLineIsWiderThanTheTerminal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "word ", "東京", "🎉", "é", "\t", "👩‍👩‍👧", "x-y"}
	for range 300 {
		columns, rows := 1+random.IntN(6), make([]string, random.IntN(20))
		for r := range rows {
			cells := make([]string, columns)
			for c := range cells {
				cells[c] = strings.Repeat(pieces[random.IntN(len(pieces))], random.IntN(30))
			}
			rows[r] = strings.Join(cells, "|")
		}
		width := 30 + random.IntN(100)
		text := New(resulttest.Of(strings.Repeat("|名前:text", columns)[1:], rows...)).Text(Fit{Width: width}).Text
		if widest := style.Widest(strings.Split(text, "\n")); widest > width {
			t.Fatalf("%d columns wide on a terminal of %d:\n%s", widest, width, text)
		}
	}
}
