package lexicon

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// Elapsed is the time from one date to another. Between timestamps, a unit under a day has its fraction.
func Elapsed(from, to *Field, unit english.Unit) *Field {
	e := query.Dated(query.Between, query.Unit(unit.Name), from.Date, to.Date)
	if unit.Name == "hour" || unit.Name == "minute" {
		e = query.Call(query.Divide, query.Dated(query.Between, query.Second, from.Date, to.Date), query.Number(unit.Size))
		e.Label = fmt.Sprintf("%ss from %s to %s", unit.Name, from.Name, to.Name)
	}
	return &Field{Expr: e, Name: unit.Name + "s", Words: []string{"duration"}, Table: to.Table, Use: Level,
		Kind: catalog.KindFloat, Unit: unit}
}

// addDurations names the time from a table's own date to each that follows it, as in "shipping time".
func (ix *index) addDurations(t *Table) {
	var ends []*Field
	for _, f := range t.Fields {
		if t.Time != nil && t.Time.Kind.Temporal() && f != t.Time && f.Kind.Temporal() && !english.Birth.In(f.Words) {
			ends = append(ends, f)
		}
	}
	for _, end := range ends {
		unit, _ := english.UnitOf("day")
		if end.Kind == catalog.KindTimestamp && t.Time.Kind == catalog.KindTimestamp {
			unit, _ = english.UnitOf("hour")
		}
		m := Meaning{Field: Elapsed(t.Time, end, unit)}
		for _, word := range t.own(end) {
			if !english.Is(word, english.Moment) {
				ix.addPhrases([]string{word + " time", "time to " + word}, habitCost, nil, m)
			}
		}
		if slices.Contains(end.Words, "discharge") || slices.Contains(end.Words, "checkout") {
			ix.addPhrases([]string{"length of stay", "stay"}, habitCost, nil, m)
		}
		if len(ends) == 1 {
			ix.addPhrases([]string{"duration", "turnaround", "turnaround time", "lead time"}, vagueCost, t.Words, m)
		}
	}
}

// assembled makes a date of a year, a month and perhaps a day that are held as numbers, or gives nil.
func (t *Table) assembled() *Field {
	for _, year := range t.Fields {
		if month := t.partOf(year, "month", 12); year.Use == Year && month != nil {
			return t.assemble(year, month, t.partOf(year, "day", 31))
		}
	}
	return nil
}

// partOf finds the column that is named as a year's is, but for another unit: mo_sold for yr_sold.
func (t *Table) partOf(year *Field, unit string, most float64) *Field {
	at := slices.Index(year.Words, "year")
	if at < 0 {
		return nil
	}
	words := slices.Replace(slices.Clone(year.Words), at, at+1, unit)
	for _, f := range t.Fields {
		if least, greatest, ok := f.Range(); f.Kind == catalog.KindInteger && slices.Equal(f.Words, words) && ok && least >= 1 && greatest <= most {
			return f
		}
	}
	return nil
}

func (t *Table) assemble(year, month, day *Field) *Field {
	parts, layout := []query.Expr{year.Expr, query.String("-"), month.Expr}, "%Y-%m"
	if day != nil {
		parts, layout = append(parts, query.String("-"), day.Expr), layout+"-%d"
	}
	date := query.Call(query.ParseDate, query.Call(query.Concat, parts...), query.String(layout))
	date.Label = "date"
	f := &Field{Expr: date, Date: date, Name: "date", Table: t.Name, Use: Time, Kind: catalog.KindDate, Year: year, Month: month}
	f.Words = append(slices.DeleteFunc(slices.Clone(year.Words), func(w string) bool { return w == "year" }), "date")
	f.Profile = catalog.Profile{Min: year.Profile.Min + "-01-01", Max: year.Profile.Max + "-12-31", Distinct: t.Size}
	return f
}

// layouts holds the forms of date that a load leaves as text, as SQL and as Go write them.
var layouts = [][2]string{
	{"%b-%Y", "Jan-2006"}, {"%b %Y", "Jan 2006"}, {"%B %Y", "January 2006"}, {"%Y-%m", "2006-01"}, {"%Y/%m", "2006/01"}, {"%m/%Y", "01/2006"},
	{"%d %B %Y", "2 January 2006"}, {"%B %d, %Y", "January 2, 2006"}, {"%Y-%m-%d", time.DateOnly},
}

// layout gives the form in which every value of a text field is a date, if there is one.
func (f *Field) layout() string {
	values := f.Profile.Values
	if f.Kind != catalog.KindText || !f.Profile.Complete || len(values) == 0 || !strings.ContainsAny(values[0], "12") {
		return ""
	}
	for _, layout := range layouts {
		if !slices.ContainsFunc(values, func(v string) bool { _, err := time.Parse(layout[1], v); return err != nil }) {
			return layout[0]
		}
	}
	return ""
}

var clockTime = regexp.MustCompile(`^\d\d:\d\d(:\d\d)?$`)

// hour gives the hour in a column that holds times of day, or nil.
func (f *Field) hour(sqlType string) *Field {
	e := query.Dated(query.Part, query.Hour, f.Expr)
	switch {
	case strings.EqualFold(sqlType, "time"):
	case f.Kind == catalog.KindText && english.Moment.In(f.Words) && len(f.Profile.Values) > 0 &&
		!slices.ContainsFunc(f.Profile.Values, func(v string) bool { return !clockTime.MatchString(v) }):
		digits := query.Call(query.Substring, f.Expr, query.Number(1), query.Number(2))
		e = query.Expr{Op: query.Cast, Kind: catalog.KindInteger, Args: []query.Expr{digits}}
	case f.Kind == catalog.KindInteger && slices.Equal(f.Words, []string{"hour"}):
		return f
	default:
		return nil
	}
	e.Label = "hour"
	return &Field{Expr: e, Name: "hour", Table: f.Table, Kind: catalog.KindInteger}
}

// Span gives the first and last day of a dated field, if they are known.
func (f *Field) Span() (first, last time.Time, ok bool) {
	if f.Use == Year {
		least, greatest, ok := f.Range()
		return time.Date(int(least), 1, 1, 0, 0, 0, 0, time.UTC), time.Date(int(greatest), 12, 31, 0, 0, 0, 0, time.UTC), ok
	}
	if f.Kind == catalog.KindText {
		return f.textSpan()
	}
	day := func(s string) (time.Time, error) {
		return time.Parse(time.DateOnly, s[:min(len(s), len(time.DateOnly))])
	}
	first, firstErr := day(f.Profile.Min)
	last, lastErr := day(f.Profile.Max)
	return first, last, firstErr == nil && lastErr == nil
}

func (f *Field) textSpan() (first, last time.Time, ok bool) {
	layout := layouts[slices.IndexFunc(layouts, func(l [2]string) bool { return l[0] == f.Date.Args[1].Text })]
	var days []time.Time
	for _, value := range f.Profile.Values {
		day, _ := time.Parse(layout[1], value) // layout has tried them all
		days = append(days, day)
	}
	first, last = slices.MinFunc(days, time.Time.Compare), slices.MaxFunc(days, time.Time.Compare)
	if f.Monthly() {
		last = last.AddDate(0, 1, -1)
	}
	return first, last, true
}

// Monthly reports whether a dated field tells no more than the month.
func (f *Field) Monthly() bool {
	return f.Date.Op == query.ParseDate && !strings.Contains(f.Date.Args[1].Text, "%d")
}

// ageFrom gives the whole years since a date of birth.
func ageFrom(birth *Field) *Field {
	const daysInYear = 365.25
	days := query.Dated(query.Between, query.Day, birth.Date, query.Call(query.Today))
	e := query.Call(query.Floor, query.Call(query.Divide, days, query.Number(daysInYear)))
	e.Label = "age"
	return &Field{Expr: e, Name: "age", Words: []string{"age"}, Table: birth.Table, Use: Level, Kind: catalog.KindInteger}
}

// time picks the date on which a row happened.
func (t *Table) time() *Field {
	var best *Field
	bestScore := 0
	for _, f := range t.Fields {
		if !f.Dated() || english.Birth.In(f.Words) {
			continue
		}
		score := 10
		own := slices.DeleteFunc(t.own(f), func(w string) bool {
			return slices.ContainsFunc(t.Words, func(name string) bool { return english.Root(name) == english.Root(w) })
		})
		switch {
		case english.Sequel.In(own):
			score -= 6
		case english.Hiring.In(own):
			score -= 2
		case len(own) <= 1 && f.Use == Time && !slices.ContainsFunc(own, english.Participle), english.Start.In(own):
			score += 2
		}
		if f.Use == Year {
			score--
		}
		if score > bestScore {
			best, bestScore = f, score
		}
	}
	return best
}

// daily reports whether the table has one row for each day.
func (t *Table) daily() bool {
	return t.Time != nil && t.Time.Kind == catalog.KindDate && t.Time.Profile.Unique && (t.Rows.Key == nil || t.Rows.Key == t.Time) && t.Size > 31
}
