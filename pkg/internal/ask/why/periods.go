package why

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/layout"
	"flyquery/pkg/internal/query"
)

// span is the days from one up to, but not including, another.
type span struct{ from, to time.Time }

func (s span) String() string { return layout.PeriodName(s.from, s.to) }

func (s span) days() int { return daysBetween(s.from, s.to) }

func daysBetween(from, to time.Time) int { return int((to.Unix() - from.Unix()) / (24 * 60 * 60)) }

// length is a stretch of the calendar.
type length struct{ months, days int }

var lengths = map[query.Unit]length{
	query.Year: {12, 0}, query.FiscalYear: {12, 0}, query.Quarter: {3, 0}, query.FiscalQuarter: {3, 0},
	query.Month: {1, 0}, query.Week: {0, 7}, query.Day: {0, 1},
}

// length counts in months where the span starts on the first of one.
func (s span) length() length {
	if s.from.Day() != 1 {
		return length{days: s.days()}
	}
	return length{(s.to.Year()-s.from.Year())*12 + int(s.to.Month()-s.from.Month()), s.to.Day() - 1}
}

// from gives the day that lies n such lengths after another. A day that its month lacks becomes the first of the next.
func (l length) from(day time.Time, n int) time.Time {
	first := time.Date(day.Year(), day.Month()+time.Month(n*l.months), 1, 0, 0, 0, 0, time.UTC)
	return earlier(first.AddDate(0, 0, day.Day()-1), first.AddDate(0, 1, 0)).AddDate(0, 0, n*l.days)
}

func (s span) moved(by length, n int) span { return span{by.from(s.from, n), by.from(s.to, n)} }

// previous is the span before. For one that starts a month or a year and stops short, as "this year to date" does, it is the same part of the one before.
func (s span) previous() span {
	switch l := s.length(); {
	case l.days == 0:
		return s.moved(l, -1)
	case s.from.YearDay() == 1 && l.months > 0 && l.months < 12:
		return s.moved(lengths[query.Year], -1)
	case s.from.Day() == 1 && l.months == 0 && l.days > 7:
		return s.moved(lengths[query.Month], -1)
	}
	return s.moved(length{days: s.days()}, -1)
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func (p Period) span() (span, error) {
	from, fromErr := time.Parse(time.DateOnly, p.From)
	to, toErr := time.Parse(time.DateOnly, p.To)
	if fromErr != nil || toErr != nil || !from.Before(to) {
		return span{}, unanswerable("From %q to %q is not a period.", p.From, p.To)
	}
	return span{from, to}, nil
}

// latest places a yearless period in the last year in which it starts before a day.
func (p Period) latest(before time.Time) (span, error) {
	s, err := p.span()
	if err != nil || !p.Yearless {
		return s, err
	}
	years := before.Year() - s.from.Year()
	if !s.from.AddDate(years, 0, 0).Before(before) {
		years--
	}
	return s.moved(lengths[query.Year], years), nil
}

// timeline is the days on which the figure's table has rows, whatever the question's filters.
type timeline struct {
	days []time.Time
	rows []float64
}

func (a *analysis) readTimeline(ctx context.Context) error {
	key := a.date()
	if !a.yearly() && query.KindOf(key, a.Catalog) != catalog.KindDate {
		key = query.Dated(query.Truncate, query.Day, key)
	}
	result, err := a.run(ctx, query.Query{Select: query.Outputs(key, query.CountRows(a.figure.table)), Prefer: a.Figure.Prefer})
	for _, row := range result.Rows {
		if day, ok := dayOf(row[0]); ok {
			a.timeline.days, a.timeline.rows = append(a.timeline.days, day), append(a.timeline.rows, number(row[1]))
		}
	}
	if err == nil && len(a.timeline.days) == 0 {
		return unanswerable("No row of %s has a date, so there are no two periods to compare.", a.figure.table)
	}
	return err
}

// dayOf reads a date, a timestamp or a year.
func dayOf(v catalog.Value) (time.Time, bool) {
	n := min(len(v.Text), len(time.DateOnly))
	day, err := time.Parse(time.DateOnly[:n], v.Text[:n])
	return day, err == nil && n >= len("2006")
}

func (t timeline) extent() span { return span{t.days[0], t.days[len(t.days)-1].AddDate(0, 0, 1)} }

func (t timeline) rowsIn(s span) (rows float64) {
	for i, day := range t.days {
		if !day.Before(s.from) && day.Before(s.to) {
			rows += t.rows[i]
		}
	}
	return rows
}

// covered is the part of a span that the data reaches. Days with no rows at its edge count as covered if gaps
// as long are usual nearby: a weekend, or the rest of the month in a table of monthly figures.
func (t timeline) covered(s span) span {
	const nearby = 20
	gap := func(days []time.Time) (longest int) {
		for i := 1; i < len(days); i++ {
			longest = max(longest, daysBetween(days[i-1], days[i]))
		}
		if longest >= 28 { // months and years differ in length
			longest += 3
		}
		return longest
	}
	extent, n := t.extent(), min(nearby, len(t.days))
	if daysBetween(s.from, extent.from) >= max(gap(t.days[:n]), 1) {
		s.from = extent.from
	}
	if daysBetween(extent.to, s.to) >= max(gap(t.days[len(t.days)-n:]), 1) {
		s.to = extent.to
	}
	return s
}

// choosePeriods settles the two spans.
func (a *analysis) choosePeriods(ctx context.Context) (err error) {
	if a.Period.IsZero() && a.Base.IsZero() {
		err = a.findMove(ctx)
	} else {
		err = a.placePeriods(a.timeline.extent().to)
	}
	if err != nil {
		return err
	}
	for _, s := range []span{a.after, a.before} {
		if extent := a.timeline.extent(); !s.from.Before(extent.to) || !extent.from.Before(s.to) {
			return unanswerable("The data runs from %s, so it has nothing for %s.", extent.ends(), s)
		}
	}
	return a.equalise()
}

func (s span) ends() string {
	return s.from.Format(time.DateOnly) + " to " + s.to.AddDate(0, 0, -1).Format(time.DateOnly)
}

// placePeriods works out the spans from those that are named, given the day after the data's last.
func (a *analysis) placePeriods(end time.Time) (err error) {
	for _, window := range layout.Spans(query.Query{Where: a.Window}) {
		end = earlier(end, cmp.Or(window.To, end))
	}
	if a.Period.IsZero() { // "since June" compares the latest month with June
		if a.before, err = a.Base.latest(end); err != nil {
			return err
		}
		step := a.before.length()
		for a.after = a.before.moved(step, 1); a.after.to.Before(end); {
			a.after = a.after.moved(step, 1)
		}
		return nil
	}
	if a.after, err = a.Period.latest(end); err != nil {
		return err
	}
	switch {
	case !a.Base.IsZero():
		a.before, err = a.Base.latest(a.after.from)
	case a.Lag != "":
		a.before = a.after.moved(lengths[a.Lag], -1)
	default:
		a.before = a.after.previous()
	}
	if year := lengths[query.Year]; a.before.length() == year && a.before.from.YearDay() == 1 && a.after.days() < 365 { // "July, against 2024"
		a.before = a.after.moved(year, a.before.from.Year()-a.after.from.Year())
	}
	if a.after.from.Before(a.before.from) {
		a.before, a.after, a.Presumed = a.after, a.before, -a.Presumed
	}
	switch {
	case err != nil:
		return err
	case a.after.from.Before(a.before.to):
		return unanswerable("%s and %s overlap, so one cannot be compared with the other.", a.before, a.after)
	case a.yearly() && (a.after.from.YearDay() != 1 || a.after.to.YearDay() != 1 || a.before.from.YearDay() != 1):
		return unanswerable("That figure is dated by the year, so it has nothing for %s alone.", a.after)
	}
	return nil
}

func (a *analysis) trend() query.Query {
	step := a.Step
	if a.Lag != "" && !a.yearly() {
		step = query.Dated(query.Truncate, a.Lag, a.date())
	}
	q := a.Figure
	q.Select, q.Where = []query.Output{{Expr: step}, q.Select[0]}, slices.Concat(q.Where, a.Window)
	return q
}

// findMove picks, from the figure's trend, the latest of its large moves in the presumed direction.
func (a *analysis) findMove(ctx context.Context) error {
	const recent = 24 // periods
	trend := a.trend()
	result, err := a.run(ctx, trend)
	if err != nil {
		return err
	}
	step := lengths[cmp.Or(trend.Select[0].Expr.Unit, query.Year)]
	var periods []span
	var sizes []float64 // of the move into each period
	previous := math.NaN()
	for _, row := range result.Rows {
		day, ok := dayOf(row[0])
		if !ok {
			continue
		}
		period, value := span{day, step.from(day, 1)}, number(row[1])
		if a.timeline.covered(period) != period {
			value = math.NaN()
		}
		size := (value - previous) * float64(a.Presumed)
		if a.Presumed == 0 {
			size = math.Abs(value - previous)
		}
		if !(size > 0) {
			size = 0
		}
		periods, sizes, previous = append(periods, period), append(sizes, size), value
	}
	if len(periods) == 0 {
		return unanswerable("No rows match, so there is no change to explain.")
	}
	i := len(periods) - 1
	if largest := slices.Max(sizes[max(len(sizes)-recent, 0):]); largest > 0 && a.Lag == "" && i > 1 {
		for sizes[i] < largest/2 {
			i--
		}
		a.assume("No period is named, so this is about the latest large %s, in %s.", a.Presumed.noun(), periods[i])
	}
	if a.after, a.before = periods[i], periods[i].moved(step, -1); i > 0 {
		a.before = periods[i-1]
	}
	a.Found = NewPeriod(a.after.from, a.after.to, false)
	return nil
}

// equalise cuts both spans to the same part, where one is longer or the data covers only some of one.
func (a *analysis) equalise() error {
	before, after := a.before, a.after
	if before.length() != after.length() && before.days() != after.days() && (a.Lag == "" || before.days()-after.days() > 3) {
		a.after.to, a.before.to = earlier(after.to, before.length().from(after.from, 1)), earlier(before.to, after.length().from(before.from, 1))
		a.warn(codeUnequalPeriods, "%s and %s differ in length, so %s is compared with %s", before, after, a.after, a.before)
	}
	covered := span{a.timeline.covered(a.before).from, a.timeline.covered(a.after).to}
	if covered == (span{a.before.from, a.after.to}) {
		return nil
	}
	if start := (span{a.before.from, covered.from}); start.days() > 0 {
		a.before.from, a.after.from = covered.from, start.length().from(after.from, 1)
	}
	if covered.to.Before(a.after.to) {
		a.after.to, a.before.to = covered.to, earlier(a.before.to, span{after.from, covered.to}.length().from(before.from, 1))
	}
	if a.before.days() <= 0 || a.after.days() <= 0 {
		return unanswerable("The data runs from %s, so it covers no like parts of %s and %s.", a.timeline.extent().ends(), before, after)
	}
	a.warn(codePartialPeriod, "the data runs from %s, so %s is compared with %s", a.timeline.extent().ends(), a.after, a.before)
	return nil
}

// bound is a day as a literal to compare the date with.
func (a *analysis) bound(day time.Time) query.Expr {
	if a.yearly() {
		return query.Number(float64(day.AddDate(0, 0, -1).Year() + 1))
	}
	return query.Date(day)
}

func (a *analysis) within(s span) query.Expr {
	return query.All(query.Call(query.GreaterOrEqual, a.date(), a.bound(s.from)), query.Call(query.Less, a.date(), a.bound(s.to)))
}

// periodKey is 0 in the span before, and 1 in the span after.
func (a *analysis) periodKey() query.Expr {
	return query.Call(query.Case, query.Call(query.Less, a.date(), a.bound(a.after.from)), query.Number(0), query.Number(1))
}

// compared asks for outputs of the rows of both spans.
func (a *analysis) compared(outputs ...query.Output) query.Query {
	q := a.Figure
	q.Select, q.Where = outputs, append(slices.Clip(q.Where), a.within(span{a.before.from, a.after.to}))
	if a.before.to.Before(a.after.from) {
		q.Where = append(q.Where, query.Call(query.Or, a.within(a.before), a.within(a.after)))
	}
	return q
}

// noteDays says so when a quarter of the change in a total, or more, is down to the lengths of two months.
func (a *analysis) noteDays(before, after float64) {
	perDay := after / float64(a.after.days()) * float64(a.before.days())
	daily := a.timeline.daysIn(a.before) > 15 && a.figure.bottom == nil && !a.figure.irregular
	if daily && before > 0 && after != before && math.Abs(after-perDay) >= math.Abs(after-before)/4 {
		a.assume("%s has %d days and %s has %d; for each day, the change is %+.1f%%.", a.after, a.after.days(), a.before, a.before.days(), 100*(perDay/before-1))
	}
}

func (t timeline) daysIn(s span) int {
	from, _ := slices.BinarySearchFunc(t.days, s.from, time.Time.Compare)
	to, _ := slices.BinarySearchFunc(t.days, s.to, time.Time.Compare)
	return to - from
}
