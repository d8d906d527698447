package lexicon

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// Measurable reports whether the field is a number that measures something.
func (f *Field) Measurable() bool { return f.Use >= Amount }

// Graded reports whether the field is a number with so few values, as a star rating has, that each can be a group.
func (f *Field) Graded() bool {
	const few, rowsForEach = 25, 4
	return f.Measurable() && !f.Money && f.Profile.Distinct > 1 && f.Profile.Distinct <= few && f.Profile.Distinct*rowsForEach <= f.rows
}

// Dated reports whether the field lies on the calendar.
func (f *Field) Dated() bool { return f.Use == Time || f.Use == Year }

// Said gives the words of the field's name, with "time" for a date. The field may be nil.
func (f *Field) Said() []string {
	switch {
	case f == nil:
		return nil
	case f.Dated():
		return append(slices.Clip(f.Words), string(english.Time))
	}
	return f.Words
}

// Describe names the field for a message.
func (f *Field) Describe() string {
	if f.Expr.Column == "" {
		return f.Name
	}
	return f.Table + "." + f.Expr.Column
}

// Range gives the least and greatest number of a field, if they are known.
func (f *Field) Range() (least, greatest float64, ok bool) {
	least, lowErr := strconv.ParseFloat(f.Profile.Min, 64)
	greatest, highErr := strconv.ParseFloat(f.Profile.Max, 64)
	return least, greatest, lowErr == nil && highErr == nil && f.Kind != catalog.KindText
}

// Fraction reports whether the field holds a share of one, so that 80% is 0.8 in it.
func (f *Field) Fraction() bool {
	least, greatest, ok := f.Range()
	return ok && least >= -1 && greatest <= 1
}

// Resolves reports whether a date is fine enough to tell one unit of time from the next.
func (f *Field) Resolves(unit query.Unit) bool {
	switch unit {
	case query.Year:
		return true
	case query.Quarter, query.Month, query.FiscalYear, query.FiscalQuarter:
		return f.Use != Year
	case query.Hour:
		return f.Kind == catalog.KindTimestamp || strings.ContainsAny(f.layout, "HI")
	default:
		return f.Use != Year && (f.layout == "" || strings.Contains(f.layout, "d"))
	}
}

var goLayout = strings.NewReplacer("%Y", "2006", "%y", "06", "%m", "1", "%d", "2", "%b", "Jan", "%B", "January")

// Span gives the first and last day of a dated field, if they are known.
func (f *Field) Span() (first, last time.Time, ok bool) {
	if f.Use == Year {
		least, greatest, ok := f.Range()
		return time.Date(int(least), 1, 1, 0, 0, 0, 0, time.UTC), time.Date(int(greatest), 12, 31, 0, 0, 0, 0, time.UTC), ok
	}
	layout, ends := time.DateOnly, []string{f.Profile.Min, f.Profile.Max}
	if f.Kind == catalog.KindText {
		if layout, ends = goLayout.Replace(f.layout), f.Profile.Values; !f.Profile.Complete {
			return first, last, false
		}
	}
	var days []time.Time
	for _, end := range ends {
		if f.Kind != catalog.KindText {
			end = end[:min(len(end), len(layout))]
		}
		if day, err := time.Parse(layout, end); err == nil {
			days = append(days, day)
		}
	}
	if len(days) == 0 {
		return first, last, false
	}
	first, last = slices.MinFunc(days, time.Time.Compare), slices.MaxFunc(days, time.Time.Compare)
	if f.Kind == catalog.KindText && !f.Resolves(query.Day) {
		last = last.AddDate(0, 1, -1)
	}
	return first, last, true
}

// Periods gives the column that already holds a grain of a date, or nil.
func (l *Lexicon) Periods(f *Field, g english.Grain) *Field {
	first, last, _ := f.Span()
	switch {
	case f.Use == Year && g.Unit == query.Year:
		return f
	case f.Year != nil && g.Unit == query.Year:
		return f.Year
	case f.Month != nil && g.Unit == query.Month && (g.Cyclic || first.Year() == last.Year()):
		return f.Month
	case g.Unit == query.Hour && !f.Resolves(query.Hour):
		return l.tables[f.Table].Hour
	}
	return nil
}

// Elapsed is the time from one date to another. A unit under a day has its fraction.
func Elapsed(from, to query.Expr, unit english.Unit) query.Expr {
	if unit.Name != "hour" && unit.Name != "minute" {
		return query.Dated(query.Between, query.Unit(unit.Name), from, to)
	}
	e := query.Call(query.Divide, query.Dated(query.Between, query.Second, from, to), query.Number(unit.Size))
	e.Label = strings.ReplaceAll(fmt.Sprintf("%ss from %s to %s", unit.Name, from.Column, to.Column), "_", " ")
	return e
}
