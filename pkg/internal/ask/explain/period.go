package explain

import (
	"fmt"
	"slices"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/outline"
)

// PartialPeriods warns when a result by month, quarter or year has a period in which the data starts late or ends early.
func PartialPeriods(sql string, r catalog.Result, cat *catalog.Catalog) []catalog.Warning {
	date, ok := groupedDate(outline.Of(sql, cat))
	starts, months := periods(r)
	first, isFirst := day(date.Profile.Min)
	last, isLast := day(date.Profile.Max)
	// A table of monthly figures dates each by its month's first or last day, and lacks nothing.
	const shortestMonth = 28
	monthly := months == 1 && date.Profile.Distinct <= int64(last.Sub(first).Hours()/24/shortestMonth)+1
	if !ok || !isFirst || !isLast || monthly || date.Profile.Sampled {
		return nil
	}
	var warnings []catalog.Warning
	unit := map[int]string{1: "month", 3: "quarter", 12: "year"}[months]
	for _, start := range starts {
		end := start.AddDate(0, months, -1)
		slack := end.Sub(start) / 10 // a few days with no rows are no gap
		for _, edge := range []struct {
			verb string
			day  time.Time
			gap  time.Duration
		}{{"starts", first, first.Sub(start)}, {"ends", last, end.Sub(last)}} {
			if !edge.day.Before(start) && !edge.day.After(end) && edge.gap > slack {
				message := fmt.Sprintf("%s %s on %s, so that %s is only partly in the data", date.Name, edge.verb, edge.day.Format(time.DateOnly), unit)
				warnings = append(warnings, catalog.Warning{Code: "partial_period", Message: message})
			}
		}
	}
	return warnings
}

// groupedDate finds the one date column from which the query works out its groups.
func groupedDate(o *outline.Outline) (catalog.Column, bool) {
	var dates []*catalog.Column
	for _, s := range o.Selects {
		keys := o.Split(s.GroupBy, ",")
		if len(keys) == 1 && o.At(keys[0].From).Is("all") {
			keys = o.Split(s.Outputs, ",")
		}
		for _, key := range keys {
			key = o.Meant(s, key)
			for _, ref := range o.Refs(key) {
				if b, ok := ref.Binding(); ok && ref.Span != key && b.Column.Kind.Temporal() && !slices.Contains(dates, b.Column) {
					dates = append(dates, b.Column)
				}
			}
		}
	}
	if len(dates) != 1 {
		return catalog.Column{}, false
	}
	return *dates[0], true
}

// periods reads a result's one column of time as the first days of periods, and says how many months each lasts.
func periods(r catalog.Result) (starts []time.Time, months int) {
	columns := slices.DeleteFunc(shapeOf(r).labels, func(column int) bool { return !isTime(r, column) })
	if len(columns) != 1 {
		return nil, 0
	}
	months = 12
	for _, row := range r.Rows {
		start, ok := day(row[columns[0]].Text)
		switch {
		case row[columns[0]].IsNull() || slices.Contains(starts, start):
			continue
		case !ok || start.Day() != 1:
			return nil, 0
		case (start.Month()-1)%3 != 0:
			months = 1
		case start.Month() != time.January:
			months = min(months, 3)
		}
		starts = append(starts, start)
	}
	if len(starts) < 2 { // one period does not show its length
		return nil, 0
	}
	return starts, months
}

// day reads the start of a year, a month, a date or a timestamp.
func day(text string) (time.Time, bool) {
	n := min(len(text), len(time.DateOnly))
	t, err := time.Parse(time.DateOnly[:n], text[:n])
	return t, err == nil && n >= len("2006")
}
