package meaning

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no zones of its own

	"flyquery/pkg/catalog"
)

// The facts of a calendar, as statements name them.
const (
	fiscalYearStart   = "fiscal_year_start"
	fiscalYearNamedBy = "fiscal_year_named_by"
	weekStart         = "week_start"
	timeZone          = "time_zone"
)

var utcOffset = regexp.MustCompile(`^[+-](0\d|1[0-4]):[0-5]\d$`)

// StateCalendar sets one fact of a calendar. A statement with no values withdraws it.
func StateCalendar(c *catalog.Calendar, s catalog.Statement) error {
	value := strings.Join(s.Values, ",")
	switch strings.ReplaceAll(s.Fact, "-", "_") {
	case fiscalYearStart:
		return stateParsed(&c.FiscalYearStart, value, "a fiscal year starts in a month, such as april", parseMonth)
	case fiscalYearNamedBy:
		return stateParsed(&c.FiscalYearNamedByStart, value, "a fiscal year is named by the year of its start or its end",
			func(v string) (bool, bool) { return v == "start", v == "start" || v == "end" })
	case weekStart:
		return stateParsed(&c.WeekStart, value, "a week starts on a day, such as sunday", parseWeekday)
	case timeZone:
		return stateParsed(&c.TimeZone, value, "a time zone is a name such as Europe/Paris, or an offset such as -08:00", parseZone)
	default:
		return &catalog.NotFoundError{Kind: "fact of the calendar", Name: s.Fact, Known: []string{fiscalYearStart, fiscalYearNamedBy, weekStart, timeZone}}
	}
}

func stateParsed[T any](fact *catalog.Fact[T], value, wanted string, parse func(string) (T, bool)) error {
	parsed, ok := parse(value)
	switch {
	case value == "" && fact.Basis == catalog.Stated:
		*fact = catalog.Fact[T]{}
	case value == "":
	case !ok:
		return fmt.Errorf("%s, not %q", wanted, value)
	default:
		offer(fact, parsed, catalog.Stated, "")
	}
	return nil
}

func parseMonth(value string) (time.Month, bool) {
	for _, reference := range []string{"January", "Jan", "1"} {
		if day, err := time.Parse(reference, value); err == nil {
			return day.Month(), true
		}
	}
	return 0, false
}

func parseWeekday(value string) (time.Weekday, bool) {
	for day := range time.Weekday(7) {
		if strings.EqualFold(value, day.String()) || strings.EqualFold(value, day.String()[:3]) {
			return day, true
		}
	}
	return 0, false
}

func parseZone(value string) (string, bool) {
	_, err := time.LoadLocation(value)
	return value, utcOffset.MatchString(value) || err == nil && value != "Local"
}

// CalendarStatements lists what has been stated of a calendar.
func CalendarStatements(c catalog.Calendar) []catalog.Statement {
	var all []catalog.Statement
	add := func(basis catalog.Basis, fact, value string) {
		if basis == catalog.Stated {
			all = append(all, catalog.Statement{Fact: fact, Values: []string{value}})
		}
	}
	namedBy := "end"
	if c.FiscalYearNamedByStart.Value {
		namedBy = "start"
	}
	add(c.FiscalYearStart.Basis, fiscalYearStart, strings.ToLower(c.FiscalYearStart.Value.String()))
	add(c.FiscalYearNamedByStart.Basis, fiscalYearNamedBy, namedBy)
	add(c.WeekStart.Basis, weekStart, strings.ToLower(c.WeekStart.Value.String()))
	add(c.TimeZone.Basis, timeZone, c.TimeZone.Value)
	return all
}

// findTimeZone takes the offset that all times with a zone were written in.
func findTimeZone(cat *catalog.Catalog) {
	var offsets []string
	for _, t := range cat.Tables {
		for _, c := range t.Columns {
			if c.Notation.Zoned && !slices.Contains(offsets, c.Notation.Offset) {
				offsets = append(offsets, c.Notation.Offset)
			}
		}
	}
	adopt(&cat.Calendar.TimeZone, catalog.Fact[string]{})
	if len(offsets) == 1 && offsets[0] != "" && offsets[0] != "+00:00" {
		offer(&cat.Calendar.TimeZone, offsets[0], catalog.Shown, "every time was written with this offset")
	}
}

// findFiscalYear finds the month in which years must start for a column of fiscal labels to fit the table's dates.
func (s *study) findFiscalYear() {
	fiscal := func(unit, short string) *field {
		return first(s.fields, func(f *field) bool {
			return f.words.has("fiscal", "financial", "fy") && f.words.has(unit) || f.words.are(short)
		})
	}
	s.tag(fiscal("year", "fy"), catalog.ConceptFiscalYear)
	s.tag(fiscal("quarter", "fq"), catalog.ConceptFiscalQuarter)
	if !s.has(catalog.ConceptFiscalYear) || s.date() == nil || !s.date().Kind.Temporal() || s.sampled == 0 {
		return
	}
	var fitting []catalog.Calendar
	// Where the dates leave the month open, the first of a quarter is likeliest.
	for _, month := range []time.Month{1, 4, 7, 10, 2, 3, 5, 6, 8, 9, 11, 12} {
		for _, byStart := range []bool{false, true} {
			c := catalog.Calendar{FiscalYearStart: catalog.Fact[time.Month]{Value: month}, FiscalYearNamedByStart: catalog.Fact[bool]{Value: byStart}}
			if !(byStart && month == time.January) && s.fitsLabels(c) {
				fitting = append(fitting, c)
			}
		}
	}
	if len(fitting) == 0 {
		return
	}
	basis, reason := catalog.Shown, "it fits "+s.Name+"."+s.ByConcept(catalog.ConceptFiscalYear).Name
	if len(fitting) > 1 {
		basis = catalog.Guessed
	}
	if old := s.calendar.FiscalYearStart; old.Reason == reason || old.Basis != catalog.Shown || basis == catalog.Shown {
		adopt(&s.calendar.FiscalYearStart, catalog.Fact[time.Month]{Value: fitting[0].FiscalYearStart.Value, Basis: basis, Reason: reason})
		adopt(&s.calendar.FiscalYearNamedByStart, catalog.Fact[bool]{Value: fitting[0].FiscalYearNamedByStart.Value, Basis: basis, Reason: reason})
	}
}

var (
	// yearLabel takes the last year of a label, since that of "2024/25" is the year in which it ends.
	yearLabel    = regexp.MustCompile(`(\d\d)\D*$`)
	quarterLabel = regexp.MustCompile(`(?i)(?:q|^)([1-4])\b`)
)

func (s *study) fitsLabels(c catalog.Calendar) bool {
	says := func(concept catalog.Concept, pattern *regexp.Regexp, row, wanted int) bool {
		column := s.ByConcept(concept)
		if column == nil || s.field(column.Name).cells[row] == "" {
			return true
		}
		found := pattern.FindStringSubmatch(s.field(column.Name).cells[row])
		if found == nil {
			return false
		}
		n, _ := strconv.Atoi(found[1]) // the pattern holds only digits
		return n == wanted
	}
	for row, cell := range s.date().cells {
		day, err := time.Parse(time.DateOnly, cell[:min(len(cell), len(time.DateOnly))])
		quarter := int(day.Month()-c.FiscalYearStart.Value+12)%12/3 + 1
		if err == nil && !(says(catalog.ConceptFiscalYear, yearLabel, row, c.FiscalYearOf(day)%100) && says(catalog.ConceptFiscalQuarter, quarterLabel, row, quarter)) {
			return false
		}
	}
	return true
}
