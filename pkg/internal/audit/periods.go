package audit

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"flyquery/pkg/catalog"
)

// days is a stretch of days, without its end. An end that is open is the zero time.
type days struct{ from, to time.Time }

func (d days) length() float64 { return max(d.to.Sub(d.from).Hours()/24, 0) }

func (d days) and(other days) days {
	if other.from.After(d.from) {
		d.from = other.from
	}
	if d.to.IsZero() || !other.to.IsZero() && other.to.Before(d.to) {
		d.to = other.to
	}
	return d
}

// day reads the start of a year, a month, a date or a timestamp.
func day(text string) (time.Time, bool) {
	n := min(len(text), len(time.DateOnly))
	t, err := time.Parse(time.DateOnly[:n], text[:n])
	return t, err == nil && n >= len("2006")
}

// spacing is the average number of days from one of a column's dates to the next.
func spacing(date *catalog.Column) float64 {
	first, _ := day(date.Profile.Min)
	last, _ := day(date.Profile.Max)
	return max(days{first, last}.length()/float64(max(date.Profile.Distinct-1, 1)), 1)
}

// within keeps the days that a column's data covers. A date stands for the days as far as the next one.
func (d days) within(date *catalog.Column) days {
	first, isFirst := day(date.Profile.Min)
	last, isLast := day(date.Profile.Max)
	if !isFirst || !isLast || date.Profile.Sampled {
		return d
	}
	apart := int(math.Round(spacing(date)))
	return d.and(days{first.AddDate(0, 0, 1-apart), last.AddDate(0, 0, apart)})
}

var periodLengths = map[string]float64{
	"year": 365, "%y": 365, "quarter": 91, "month": 30, "monthname": 30, "last_day": 30, "%y-%m": 30, "%y-%m-01": 30, "week": 7, "yearweek": 7,
}

// periodDays is the length of the period that an expression gives for a date: 1 for the date itself.
func periodDays(e expr) float64 {
	for part := range e.traced(everywhere) {
		if length := max(periodLengths[part.function()], periodLengths[strings.ToLower(part.Literal.Text)]); length > 0 {
			return length
		}
	}
	return 1
}

// rangeOf gives the days that some conditions leave of a date. It fails if one of them limits the date in another way.
func rangeOf(conditions []expr, date field) (all days, ok bool) {
	month := 0
	for _, c := range conditions {
		if !c.reads(date) {
			continue
		}
		sides := c.arguments()
		if len(sides) == 2 && c.Type == "COMPARE_EQUAL" && periodDays(sides[0]) == periodLengths["month"] && len(sides[1].Literal.Text) <= len("12") {
			if month, _ = strconv.Atoi(sides[1].Literal.Text); month > 0 {
				continue
			}
		}
		limit, understood := limitOf(c.Type, sides)
		if !understood {
			return all, false
		}
		all = all.and(limit)
	}
	if month > 0 {
		from := time.Date(all.from.Year(), time.Month(month), 1, 0, 0, 0, 0, time.UTC)
		return days{from, from.AddDate(0, 1, 0)}, all.length() > 0 && all.length() <= 366
	}
	return all, true
}

// limitOf reads a comparison of a date, or of its period, with constants.
func limitOf(comparison string, sides []expr) (days, bool) {
	if len(sides) < 2 {
		return days{}, false
	}
	var named []days
	for _, side := range sides[1:] {
		text, _ := side.constant()
		start, ok := day(text)
		if !ok {
			return days{}, false
		}
		named = append(named, periodFrom(start, periodDays(sides[0])))
	}
	first, last := named[0], named[len(named)-1]
	switch comparison {
	case "COMPARE_EQUAL", "COMPARE_BETWEEN":
		return days{first.from, last.to}, true
	case "COMPARE_GREATERTHANOREQUALTO":
		return days{from: first.from}, true
	case "COMPARE_GREATERTHAN":
		return days{from: first.to}, true
	case "COMPARE_LESSTHAN":
		return days{to: first.from}, true
	case "COMPARE_LESSTHANOREQUALTO":
		return days{to: first.to}, true
	case "COMPARE_IN":
		slices.SortFunc(named, func(a, b days) int { return a.from.Compare(b.from) })
		return days{named[0].from, named[len(named)-1].to}, true
	default:
		return days{}, false
	}
}

func periodFrom(start time.Time, length float64) days {
	if months := int(length / 30); months > 0 {
		return days{start, start.AddDate(0, months, 0)}
	}
	return days{start, start.AddDate(0, 0, int(length))}
}

// span is a sum or a count over a bounded stretch of days.
type span struct {
	days
	date    *catalog.Column
	measure string
	amounts []*catalog.Column
}

func (a *auditor) noteSpan(total aggregate) {
	if !total.sums() && !total.counts() {
		return
	}
	s := span{measure: total.function()}
	if total.value.Node != nil {
		for _, f := range total.value.amounts(false) {
			s.amounts = append(s.amounts, f.Column)
		}
	}
	for _, c := range total.conditions() {
		for _, f := range c.fields() {
			grouped := slices.ContainsFunc(total.block.keys, func(key expr) bool { return key.reads(f) })
			if limits, ok := rangeOf(total.conditions(), f); ok && f.Kind.Temporal() && !grouped && !limits.from.IsZero() && !limits.to.IsZero() {
				s.days, s.date = limits, f.Column
				a.spans = append(a.spans, s)
			}
		}
	}
}

// tolerance is how much shorter one period may be than another, as February is than March.
const tolerance = 0.85

// unequalPeriods finds the same measure in two separate periods, of which the data covers different numbers of days.
func (a *auditor) unequalPeriods() {
	for _, earlier := range a.spans {
		for _, later := range a.spans {
			if earlier.date != later.date || earlier.measure != later.measure || !slices.Equal(earlier.amounts, later.amounts) || later.from.Before(earlier.to) {
				continue
			}
			x, y := earlier.within(earlier.date).length(), later.within(later.date).length()
			if min(x, y) < tolerance*max(x, y) {
				a.report(catalog.Warning{Code: CodeUnequalPeriods, Message: fmt.Sprintf(
					"the periods that are compared hold about %.0f and %.0f days of the data's %s; compare spans of the same length", x, y, later.date.Name)})
				return
			}
		}
	}
}

// lagOfPartialPeriod finds a total that is set beside the one before it, where the data ends part of the way through the last.
func (a *auditor) lagOfPartialPeriod(b *block) {
	for _, output := range b.in("select_list") {
		for part := range output.parts() {
			if part.function() != "lag" && part.function() != "lead" || len(part.in("orders")) == 0 || len(part.arguments()) == 0 || !part.arguments()[0].adds() {
				continue
			}
			period := part.in("orders")[0]
			for _, date := range period.fields() {
				if length := periodDays(period); length >= periodLengths["month"] && endsEarly(b.conditions, date, int(length/30)) {
					a.report(catalog.Warning{Code: CodeUnequalPeriods, Message: "the data's " + date.Name +
						" ends part of the way through the last period, which is compared with a whole one; leave it out, or compare the same days of each"})
				}
			}
		}
	}
}

// adds reports whether a value is a sum or a count, which grows with its period.
func (e expr) adds() bool {
	for part := range e.traced(func(parent, _ expr) bool { return parent.function() != "/" }) {
		if total := (aggregate{expr: part}); total.sums() || total.counts() {
			return true
		}
	}
	return false
}

// endsEarly reports whether the conditions let in a last period of some months that the data does not fill.
func endsEarly(conditions []expr, date field, months int) bool {
	limits, understood := rangeOf(conditions, date)
	last, known := day(date.Profile.Max)
	period := periodFrom(time.Date(last.Year(), (last.Month()-1)/time.Month(months)*time.Month(months)+1, 1, 0, 0, 0, 0, time.UTC), float64(months*30))
	return date.Kind.Temporal() && understood && known && period.and(limits).length() > 0 && period.within(date.Column).length() < tolerance*period.length()
}
