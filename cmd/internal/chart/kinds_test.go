package chart

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"flyquery/cmd/internal/resulttest"
	"flyquery/pkg/catalog"
)

func TestAWaterfallLeadsFromOneLevelToTheOther(t *testing.T) {
	expect(t, arranged(t, catalog.ChartWaterfall, "step:text|change:integer", "June|100", "web|-60", "shop|20", "July|60").Text(30), `
change by step
June █████████████████████ 100
web          █████████████ -60
shop         █████         +20
July █████████████          60`)
	steps := arranged(t, catalog.ChartWaterfall, "step:text|before:integer|change:integer", "web|9|-60", "shop|9|20")
	if last := steps.lanes(steps.labels)[2]; last.label != "Total" || last.text != "-40" {
		t.Errorf("steps with no levels end with %+v", last)
	}
}

func TestStacksGrowEachWayFromZero(t *testing.T) {
	c := arranged(t, catalog.ChartStacked, "shop:text|kind:text|n:integer", "A|x|30", "A|y|-20", "A|z|10")
	var got []float64
	for _, b := range c.lanes(c.labels)[0].blocks {
		got = append(got, b.from, b.to)
	}
	if want := []float64{0, 30, 0, -20, 30, 40}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestAHistogramCountsEveryValueOnce(t *testing.T) {
	c := arranged(t, catalog.ChartHistogram, "price:float", "0", "9.99", "10", "10", "50", "NULL")
	if got := fmt.Sprint(c.Data().Series[0].Values, c.labels[1], c.notes); got != "[2 2 0 0 0 1]10 to <20[not drawn: 1 row with no price]" {
		t.Errorf("got %s", got)
	}
	c = arranged(t, catalog.ChartHistogram, "age:integer|count:integer", "40|1", "10|7", "20|3")
	if got := fmt.Sprint(c.labels, c.Data().Series[0].Values); got != "[10 20 30 40] [7 3 0 1]" {
		t.Errorf("counts by bin became %s", got)
	}
}

func TestAHeatMapLaysCohortsOut(t *testing.T) {
	result := resulttest.Of("cohort:date|months:integer|kept:float", "2024-02-01|0|1", "2024-01-01|1|0.25", "2024-01-01|0|1")
	result.Columns[2].Unit.Kind = catalog.UnitFraction
	c, err := New(result, Options{Kind: catalog.ChartHeatMap, MaxBars: 40})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, c.Text(60), `
kept by cohort and months
              0      1
Jan 2024 █ 100% ·  25%
Feb 2024 █ 100%
         25% ·░▒▓█ 100%`)
}

func TestTooManySeriesLeaveTheLargest(t *testing.T) {
	var rows []string
	for i := range 60 {
		rows = append(rows, fmt.Sprintf("%d|c%d|%d", 2000+i%2, i/2, i))
	}
	c := arranged(t, catalog.ChartLine, "year:integer|k:text|n:integer", rows...)
	if len(c.series) != 8 || c.series[0].name != "c29" || !strings.Contains(c.notes[0], "8 largest of the 30") {
		t.Errorf("drew %v, and noted %q", c.seriesNames(), c.notes)
	}
}

func TestALongLabelWrapsAndIsNotCut(t *testing.T) {
	const label = "Credit reporting, credit repair services, or other personal consumer reports"
	p := arranged(t, catalog.ChartBar, "product:text|n:integer", label+"|5").Picture(Frame{Width: 330, Bare: true})
	var words []string
	for _, text := range p.texts {
		if words = append(words, text.text); text.x-text.align*text.width(text.text) < 0 {
			t.Errorf("%q starts left of the picture", text.text)
		}
	}
	if got := strings.Join(words, " "); got != label+" 5" {
		t.Errorf("got %q", got)
	}
}

func noisy(tb testing.TB, points int) *Chart {
	tb.Helper()
	random, rows := rand.New(rand.NewPCG(1, 2)), make([]string, points)
	for i := range rows {
		rows[i] = fmt.Sprintf("%d|%f", i, random.Float64())
	}
	c, err := New(resulttest.Of("x:integer|y:float", rows...), Options{Kind: catalog.ChartLine})
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

func TestAPNGStopsWhenItIsCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := noisy(t, 100).Picture(FileFrame).WritePNG(ctx, io.Discard); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// BenchmarkPNG draws a line through noise, up to the limit of a chart file. The smallest is the baseline.
func BenchmarkPNG(b *testing.B) {
	for _, points := range []int{500, 2000, 5000, 50_000} {
		c := noisy(b, points)
		b.Run(fmt.Sprint(points), func(b *testing.B) {
			for b.Loop() {
				if err := c.Picture(FileFrame).WritePNG(b.Context(), io.Discard); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
