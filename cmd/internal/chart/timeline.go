package chart

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

// place is where a label lies along a line's axis.
type place struct {
	x        float64
	afterGap bool // periods are missing before it, so no line leads to it
}

func (c *Chart) arrangeLines(s shape) error {
	axis, ok := s.lineAxis()
	if !ok {
		return errors.New("a line needs a column of dates or numbers to run along")
	}
	c.sortAlong(&s, axis)
	others := slices.DeleteFunc(slices.Clone(s.dimensions), func(d int) bool { return d == axis })
	switch n := len(s.distinct(axis)); {
	case n < 2:
		return fmt.Errorf("a line needs two values of %s", s.names(axis))
	case len(s.distinct(s.dimensions...)) < len(s.Rows):
		return fmt.Errorf("several rows share one %s", s.names(axis))
	case n == len(s.Rows) && (len(others) == 0 || len(s.distinct(others...)) == n || ordered(s.Result, others[0])):
		c.byRow(s, axis)
	default:
		c.pivot(s, axis, others)
	}
	c.place(s.Columns[axis].Kind.Numeric())
	return nil
}

// sortAlong puts the rows in the order of the axis, without those that have no place on it.
func (c *Chart) sortAlong(s *shape, axis int) {
	rows := slices.DeleteFunc(slices.Clone(s.Rows), func(row catalog.Row) bool { return row[axis].IsNull() })
	if lost := len(s.Rows) - len(rows); lost > 0 {
		c.notes = append(c.notes, fmt.Sprintf("not drawn: %s with no %s", style.Count(lost, "row"), s.names(axis)))
	}
	slices.SortStableFunc(rows, func(a, b catalog.Row) int { return cmp.Compare(position(a[axis]), position(b[axis])) })
	s.Rows = rows
}

// place gives each label its position, and finds the gaps between them.
func (c *Chart) place(numeric bool) {
	c.places = make([]place, len(c.labels))
	moments := make([]time.Time, len(c.labels))
	c.step = math.Inf(1)
	for i, label := range c.labels {
		if numeric {
			c.places[i].x, _ = strconv.ParseFloat(label, 64)
		} else {
			moments[i], _ = moment(label)
			c.places[i].x = seconds(moments[i])
		}
		if i > 0 {
			c.step = min(c.step, c.places[i].x-c.places[i-1].x)
		}
	}
	if period, ok := grainOf(moments); ok && !numeric {
		c.step = period.length.Seconds()
		for i, m := range moments {
			c.labels[i] = period.format(m)
		}
	}
	for i := 1; i < len(c.places); i++ {
		c.places[i].afterGap = c.places[i].x-c.places[i-1].x > 1.5*c.step
	}
	if slices.ContainsFunc(c.places, func(p place) bool { return p.afterGap }) {
		c.notes = append(c.notes, "the line breaks where the result has no row")
	}
}

// runs splits a series into stretches of indexes with no gap and no missing number.
func (c *Chart) runs(s series) [][]int {
	var runs [][]int
	for i, p := range s.points {
		switch {
		case p.missing():
		case i == 0 || c.places[i].afterGap || s.points[i-1].missing():
			runs = append(runs, []int{i})
		default:
			runs[len(runs)-1] = append(runs[len(runs)-1], i)
		}
	}
	return runs
}

// ordered reports whether every value of a column has a place on an axis.
func ordered(result catalog.Result, column int) bool {
	return !slices.ContainsFunc(result.Rows, func(row catalog.Row) bool {
		return !row[column].IsNull() && math.IsNaN(position(row[column]))
	})
}

// position is a number itself, a date in seconds, and NaN for anything else.
func position(v catalog.Value) float64 {
	if v.Kind.Numeric() {
		return style.Float(v)
	}
	if m, ok := moment(v.Text); ok {
		return seconds(m)
	}
	return math.NaN()
}

func seconds(t time.Time) float64 { return float64(t.UnixMicro()) / 1e6 }

var quarterMonths = strings.NewReplacer("-Q1", "-01", "-Q2", "-04", "-Q3", "-07", "-Q4", "-10", " Q1", "-01", " Q2", "-04", " Q3", "-07", " Q4", "-10", " ", "T")

// moment reads a date, or a period as SQL commonly labels one.
func moment(text string) (time.Time, bool) {
	text = quarterMonths.Replace(text)
	for _, layout := range []string{time.DateOnly, "2006-01-02T15:04:05", time.RFC3339, "2006-01-02T15:04:05Z07", "2006-01", "2006"} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// spoken rewrites labels for an image: periods as "Jan 2024", and NULL as "(none)".
func spoken(labels []string) []string {
	words, moments := slices.Clone(labels), []time.Time{}
	for _, label := range labels {
		if m, ok := moment(label); ok && len(label) > len("2006") {
			moments = append(moments, m)
		}
	}
	period, dated := grainOf(moments)
	for i, label := range labels {
		if m, ok := moment(label); ok && dated && len(moments) > 1 && len(label) > len("2006") {
			words[i] = style.Period(m, period.name)
		} else if label == "NULL" {
			words[i] = style.None
		}
	}
	return words
}

// grain is a period of the calendar.
type grain struct {
	name   string
	length time.Duration
	starts func(t, first time.Time) bool
	format func(time.Time) string
}

// grainOf finds the longest period of which every moment is the start.
func grainOf(moments []time.Time) (grain, bool) {
	const day, year = 24 * time.Hour, 8766 * time.Hour
	layout := func(l string) func(time.Time) string { return func(t time.Time) string { return t.Format(l) } }
	quarter := func(t time.Time) string { return fmt.Sprintf("%d-Q%d", t.Year(), (t.Month()+2)/3) }
	if slices.ContainsFunc(moments, func(t time.Time) bool { return t.Hour()+t.Minute()+t.Second()+t.Nanosecond() > 0 }) {
		return grain{}, false
	}
	for _, g := range []grain{
		{"year", year, func(t, _ time.Time) bool { return t.YearDay() == 1 }, layout("2006")},
		{"quarter", year / 4, func(t, _ time.Time) bool { return t.Day() == 1 && t.Month()%3 == 1 }, quarter},
		{"month", year / 12, func(t, _ time.Time) bool { return t.Day() == 1 }, layout("2006-01")},
		{"week", 7 * day, func(t, first time.Time) bool { return t.Weekday() == first.Weekday() }, layout(time.DateOnly)},
	} {
		if !slices.ContainsFunc(moments, func(t time.Time) bool { return !g.starts(t, moments[0]) }) {
			return g, true
		}
	}
	return grain{length: day, format: layout(time.DateOnly)}, true
}
