package chart

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/png"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"flyquery/cmd/internal/resulttest"
	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

func arranged(t *testing.T, kind catalog.ChartHint, header string, rows ...string) *Chart {
	t.Helper()
	c, err := New(resulttest.Of(header, rows...), Options{Kind: kind, MaxBars: 40})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got = ansi.Strip(got); got != strings.TrimPrefix(want, "\n") {
		t.Errorf("got\n%s\nwant%s", got, want)
	}
}

func TestBarsGrowFromZeroBothWays(t *testing.T) {
	c := arranged(t, catalog.ChartBar, "region:text|profit:integer", "North|300", "東京|-100", "NULL|1", "East|NULL", "West|0")
	expect(t, c.Text(35), `
profit by region
North      │███████████████ 300
東京  █████│ -100
NULL       │▏ 1
East       │ NULL
West       │ 0`)
	expect(t, strings.Join(c.Beside(26), "\n"), `
-100      profit      300
──────┬──────────────────
      │██████████████████
██████│
      │▏
      │
      │`)
}

func TestAGridBecomesGroupsOfBars(t *testing.T) {
	expect(t, arranged(t, catalog.ChartBar, "year:integer|shop:text|n:integer", "2023|A|10", "2023|B|5", "2024|A|20").Text(33), `
n by year
2023 A │██████████ 10
     B │█████ 5
2024 A │████████████████████ 20`)
}

func TestALineBreaksAtMissingPeriodsAndNumbers(t *testing.T) {
	for header, rows := range map[string]string{
		"month:date|n:integer":    "2024-02-01|2 2024-01-01|1 2024-04-01|3 2024-05-01|NULL 2024-06-01|4 2024-07-01|4 NULL|9",
		"quarter:text|n:integer":  "2023-Q4|1 2024-Q1|2 2024-Q3|3 2024-Q4|NULL 2025-Q1|4 2025-Q2|4",
		"year:integer|n:integer":  "2001|1 2002|2 2004|3 2005|NULL 2006|4 2007|4",
		"day:timestamp|n:integer": "2024-01-01T00:00:00|1 2024-01-02T00:00:00|2 2024-01-04T00:00:00|3 2024-01-05T00:00:00|NULL 2024-01-06T00:00:00|4 2024-01-07T00:00:00|4",
	} {
		c := arranged(t, "", header, strings.Fields(rows)...)
		if got, want := c.runs(c.series[0]), [][]int{{0, 1}, {2}, {4, 5}}; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: drawn in the runs %v, want %v", header, got, want)
		}
	}
}

func TestALineChartLabelsItsAxesAndSeries(t *testing.T) {
	c := arranged(t, catalog.ChartLine, "shop:text|month:date|sales:float|orders:integer",
		"A|2024-01-01|0|1", "B|2024-01-01|2000000|1", "A|2024-02-01|1000000|1", "B|2024-02-01|500000|1", "A|NULL|1|1")
	text := ansi.Strip(c.Text(60))
	for _, want := range []string{"sales by month", "  2M ┤●", "1.5M ┤", "   0 ┤○", "2024-01", "2024-02", "○\u00a0A", "not drawn: orders", "not drawn: 1 row with no month"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func TestAPieGivesEachSliceItsShareOfTheDisc(t *testing.T) {
	c := arranged(t, catalog.ChartPie, "kind:text|n:integer", "small|25", "large|75")
	drawn := ansi.Strip(strings.Join(disc(c.wedges(), 11), ""))
	large, small := float64(strings.Count(drawn, fills[0])), float64(strings.Count(drawn, fills[1]))
	if share := small / (large + small); share < 0.22 || share > 0.28 {
		t.Errorf("a quarter covers %.2f of the disc", share)
	}
	if text := ansi.Strip(c.Text(80)); !strings.Contains(text, "large  75.0%  75") {
		t.Errorf("no legend in\n%s", text)
	}
}

func TestWhatWouldMisleadIsRefused(t *testing.T) {
	var many []string
	for i := range 300 {
		many = append(many, fmt.Sprintf("c%d|1", i))
	}
	cut := resulttest.Of("k:text|n:integer", "a|1", "b|2")
	cut.Truncated = true
	for _, c := range []struct {
		kind   catalog.ChartHint
		result catalog.Result
		reason string
	}{
		{catalog.ChartBar, resulttest.Of("k:text|n:integer", many...), "300 bars are more than the 40"},
		{catalog.ChartBar, resulttest.Of("k:text|n:integer"), "no rows"},
		{catalog.ChartBar, resulttest.Of("k:text|v:text", "a|b"), "no column of amounts"},
		{catalog.ChartBar, resulttest.Of("k:text|n:float", "a|NULL", "b|nan"), "holds no numbers"},
		{catalog.ChartPie, resulttest.Of("k:text|n:integer", "a|1", "b|-1"), "negative"},
		{catalog.ChartPie, resulttest.Of("k:text|n:integer", "a|0", "b|0"), "total of zero"},
		{catalog.ChartPie, cut, "every row"},
		{catalog.ChartLine, resulttest.Of("k:text|n:integer", "a|1", "b|2"), "dates or numbers"},
		{catalog.ChartLine, resulttest.Of("d:date|n:integer", "2024-01-01|1", "2024-01-01|2", "2024-01-02|2"), "share one d"},
	} {
		if _, err := New(c.result, Options{Kind: c.kind, MaxBars: 40}); err == nil || !strings.Contains(err.Error(), c.reason) {
			t.Errorf("got %v, want a refusal that says %q", err, c.reason)
		}
	}
}

func TestAnyNumbersAreDrawnWithinTheWidth(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	numbers := []string{"0", "1", "-1", "0.5", "1e-9", "-2500000", "1e300", "1.7e308", "-1.7e308", "5e-324", "1000000000000.25", "NULL", "nan", "inf"}
	for i := range 1600 {
		rows := make([]string, 1+random.IntN(6))
		for r := range rows {
			rows[r] = fmt.Sprintf("2024-%02d-01|%s|%s", 1+r*2+random.IntN(2), numbers[random.IntN(len(numbers))], numbers[random.IntN(len(numbers))])
		}
		kind := catalog.ChartHint(Kinds[i%len(Kinds)])
		c, err := New(resulttest.Of("month:date|n:float|m:float", rows...), Options{Kind: kind, MaxBars: 40})
		if err != nil {
			continue
		}
		width := 45 + random.IntN(80)
		if text := c.Text(width); style.Widest(strings.Split(text, "\n")) > width {
			t.Fatalf("wider than %d:\n%s", width, text)
		}
		if err := c.Picture(FileFrame).WriteSVG(io.Discard); err != nil {
			t.Fatalf("%v: %v", rows, err)
		}
	}
}

func TestImagesAreValidAndHoldTheLabels(t *testing.T) {
	for _, kind := range []catalog.ChartHint{catalog.ChartBar, catalog.ChartLine, catalog.ChartPie} {
		c := arranged(t, kind, "month:date|<b>&\x1b:integer", "2024-01-01|1", "2024-02-01|3")
		var svg, bitmap bytes.Buffer
		if err := c.Picture(FileFrame).WriteSVG(&svg); err != nil {
			t.Fatal(err)
		}
		var image struct {
			Texts []string `xml:"text"`
		}
		if err := xml.Unmarshal(svg.Bytes(), &image); err != nil || !strings.Contains(strings.Join(image.Texts, " "), `<b>&\x1b by month`) {
			t.Errorf("%s: the SVG holds %q (%v)", kind, image.Texts, err)
		}
		if err := c.Picture(FileFrame).WritePNG(t.Context(), &bitmap); err != nil {
			t.Fatal(err)
		}
		if _, err := png.Decode(&bitmap); err != nil {
			t.Errorf("%s: %v", kind, err)
		}
	}
}

func TestAPNGRefusesLettersThatItsFontLacks(t *testing.T) {
	err := arranged(t, catalog.ChartBar, "city:text|n:integer", "Москва|1", "東京|2").Picture(FileFrame).WritePNG(t.Context(), io.Discard)
	if err == nil || !strings.Contains(err.Error(), "東京") || !strings.Contains(err.Error(), ".svg") {
		t.Errorf("got %v", err)
	}
}

func TestAmountsOfOtherUnitsDoNotShareAnAxis(t *testing.T) {
	c := arranged(t, catalog.ChartBar, "shop:text|sales:float|cost:float|orders:integer|sales_pct:float|tax:float", "A|100|80|90|60|0.1")
	if c.measure != "sales, cost" || !reflect.DeepEqual(c.notes, []string{"not drawn: orders, sales pct, tax"}) {
		t.Errorf("drew %s, and noted %q", c.measure, c.notes)
	}
}
