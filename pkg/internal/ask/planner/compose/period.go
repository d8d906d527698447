package compose

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// periodList joins periods into a list or a range, as in "from March to May".
func (p *parser) periodList(i int) bool {
	it, before, next := p.at(i), p.at(i-1), p.at(i+1)
	if it.is(english.Since) && (next.kind == nothing || next.lead.Has(english.Stop)) {
		if j := p.findBack(i, func(other *item) bool { return other.kind == period }); j >= 0 {
			return p.replace(i, i+1, &item{kind: period, periods: []english.Period{{From: p.at(j).periods[0].To}}})
		}
	}
	if it.kind != period {
		return false
	}
	if p.announcedPeriod(i) {
		return true
	}
	how, j, listed := p.joiningAt(i + 1)
	if next.is(english.Until) {
		j++
	}
	if next.is(english.Above) && p.marked(english.Change) { // "2024 over 2023"
		how, j, listed = byVersus, j+1, true
	}
	hyphened := next.kind == period && next.touches() && it.periods[0].Yearless && it.periods[0].Unit == next.periods[0].Unit // "Sep-Nov"
	ranged := hyphened || next.is(english.Until) || next.lead.Has(english.To) && how != byVersus ||
		next.follows(english.And) && before.is(english.Between)
	if other := p.at(j); other.kind == period && (listed || ranged) && it.joining != byRange &&
		!p.at(j+1).is(english.OrMore, english.OrLess) {
		it.periods, it.joining = slices.Concat(it.periods, other.periods), max(how, it.joining)
		if ranged {
			it.joining = byRange
		}
		shareYear(it.periods)
		if before.is(english.Between, english.Since) && ranged {
			return p.replace(i-1, j+1, it)
		}
		return p.replace(i, j+1, it)
	}
	return p.openEnd(i)
}

// announcedPeriod lets the period at i take in a word before it that adds nothing: "the year 2024", "over the 1990s".
func (p *parser) announcedPeriod(i int) bool {
	it, before := p.at(i), p.at(i-1)
	span := len(it.periods) == 1 && it.periods[0].Unit == "" && p.at(i+1).kind != period
	named := before.kind == grain && before.Grain.Unit == it.periods[0].Unit && it.follows(english.Of|english.Be) && !before.groups() &&
		(i > 1 || before.lead.Has(english.In))
	return (named || span && (before.is(english.Between) || before.is(english.Above) && !p.at(i-2).dated())) && p.replace(i-1, i+1, it)
}

// yearToDate reads "year to date" as a running total where the question names the year and a grain.
func (p *parser) yearToDate(i int) bool {
	said := strings.ReplaceAll(strings.ToLower(p.at(i).said), "-", " ")
	if said != "ytd" && said != "year to date" || p.yearNamed() == 0 || !p.has(func(it *item) bool { return it.kind == grain }) {
		return false
	}
	p.marks = append(p.marks, english.Running)
	return p.remove(i)
}

// openEnd opens the period at i at the end that a word beside it says.
func (p *parser) openEnd(i int) bool {
	it, before, next := p.at(i), p.at(i-1), p.at(i+1)
	if len(it.periods) > 1 || it.periods[0].From.IsZero() || it.periods[0].To.IsZero() {
		return false
	}
	if open, ok := opened(it.periods[0], before.Role); ok && before.kind == word &&
		(before.is(english.After, english.Before, english.Since, english.Until) || p.at(i-2).dated() || p.at(i-2).kind == grain ||
			before.timed()) {
		it.periods = []english.Period{open}
		return p.replace(i-1, i+1, it)
	}
	if open, ok := opened(it.periods[0], next.Role); ok && next.is(english.OrMore, english.OrLess) {
		it.periods = []english.Period{open}
		return p.replace(i, i+2, it)
	}
	return false
}

// shareYear gives a period that has no year that of its neighbour, as in "June to August 2024".
func shareYear(periods []english.Period) {
	if i := slices.IndexFunc(periods, func(p english.Period) bool { return !p.Yearless }); i >= 0 {
		for j, p := range periods {
			if p.Yearless {
				periods[j] = p.InYear(periods[i].From.Year())
			}
			if p.Yearless && j < i && periods[j].From.After(periods[i].From) && len(periods) == 2 {
				periods[j] = p.InYear(periods[i].From.Year() - 1)
			}
		}
	}
}

func opened(p english.Period, role english.Role) (english.Period, bool) {
	open := english.Period{Yearless: p.Yearless}
	switch role {
	case english.After, english.Above, english.More:
		open.From = p.To
	case english.Since, english.OrMore, english.AtLeast:
		open.From = p.From
	case english.Before, english.Below, english.Less:
		open.To = p.From
	case english.Until, english.OrLess, english.AtMost:
		open.To = p.To
	default:
		return p, false
	}
	return open, true
}

// period makes a condition of a period, on the date beside it or on the one that the question is about.
func (p *parser) period(i int) bool {
	it := p.at(i)
	if it.kind != period {
		return false
	}
	f, start, end := p.dateAt(i)
	if f == nil {
		return p.fail("There is no date to which %q could apply.", it.said)
	}
	c := p.during(f, it)
	return p.failure == nil && p.replace(start, end, conditionItem(c))
}

// during is the condition that a date lies in an item's periods.
func (p *parser) during(f *lexicon.Field, it *item) condition {
	c := condition{field: f, periods: p.placed(f, it), joining: it.joining}
	for _, period := range c.periods {
		c.members = append(c.members, p.within(f, period, it.said))
	}
	whole := c.periods
	if it.joining == byRange {
		whole = []english.Period{{From: c.periods[0].From, To: c.periods[1].To, Yearless: c.periods[0].Yearless}}
		if !whole[0].From.Before(whole[0].To) {
			p.refuse("%q ends before it starts.", it.said)
		}
		c.test = p.within(f, whole[0], it.said)
	} else if c.test = query.Call(query.Or, c.members...); len(c.members) == 1 {
		c.test = c.members[0]
	}
	if p.marked(english.Change) {
		whole = c.periods
	}
	for _, period := range whole {
		p.covered(f, period, it.said)
	}
	if c.ranged = len(whole) == 1; c.ranged {
		c.low, c.high = float64(whole[0].From.Unix()), float64(whole[0].To.Unix()-1)
		if whole[0].To.IsZero() {
			c.high = math.Inf(1)
		}
	}
	return c
}

// placed gives a year to periods that lack one, when the question or the data leaves only one.
func (p *parser) placed(f *lexicon.Field, it *item) []english.Period {
	periods := slices.Clone(it.periods)
	first, last, known := f.Span()
	for i, period := range periods {
		if !period.Yearless {
			continue
		}
		var years []int
		for year := first.Year(); known && year <= last.Year() && len(years) < 2; year++ {
			if placed := inYear(period, year); overlaps(placed, first, last) {
				years = append(years, year)
			}
		}
		if year := cmp.Or(p.yearNamed(), p.Previous.year()); year != 0 {
			periods[i] = inYear(period, year)
		} else if len(years) == 1 || known && first.Year() == last.Year() {
			periods[i] = inYear(period, append(years, first.Year())[0])
		}
	}
	return periods
}

// yearNamed gives the one year that the question names apart from a month, or 0.
func (p *parser) yearNamed() (year int) {
	for _, it := range p.items {
		for _, period := range slices.Concat(it.periods, it.cond.periods) {
			if !period.Yearless && !period.To.IsZero() && period.To.YearDay() == 1 && (period.From.IsZero() || period.Unit == query.Year) {
				if year != 0 && year != period.To.Year()-1 {
					return 0
				}
				year = period.To.Year() - 1
			}
		}
	}
	return year
}

func inYear(p english.Period, year int) english.Period {
	placed := p.InYear(year)
	if p.From.IsZero() {
		placed.From = time.Time{}
	}
	if p.To.IsZero() {
		placed.To = time.Time{}
	}
	return placed
}

func overlaps(p english.Period, first, last time.Time) bool {
	return !p.From.After(last) && (p.To.IsZero() || p.To.After(first))
}

// within is the test that a date lies in a period.
func (p *parser) within(f *lexicon.Field, period english.Period, said string) query.Expr {
	whole := func(unit query.Unit) bool {
		return p.Calendar.Holding(unit, period.From).From.Equal(period.From) && p.Calendar.Holding(unit, period.To).From.Equal(period.To)
	}
	subject, bound := f.Date, query.Date
	switch {
	case period.Yearless && (f.Use == lexicon.Year || !whole(query.Month) || period.From.IsZero() || period.To.IsZero()):
		p.refuse("%q needs a year.", said)
	case period.Yearless:
		p.assume(f, "%q is taken from every year.", said)
		var months []query.Expr
		for t := period.From; t.Before(period.To); t = t.AddDate(0, 1, 0) {
			months = append(months, query.String(t.Month().String()))
		}
		return among(&lexicon.Field{Expr: query.Dated(query.PartName, query.Month, f.Date)}, months).test
	case f.Use == lexicon.Year && !whole(query.Year), f.Monthly() && !whole(query.Month):
		p.refuse("%s is not fine enough for %q.", f.Expr.Column, said)
	case f.Year != nil && whole(query.Year):
		return p.within(f.Year, period, said)
	case f.Year != nil && period.Unit == query.Month:
		return query.All(p.within(f.Year, p.Calendar.Holding(query.Year, period.From), said),
			query.Call(query.Equal, f.Month.Expr, query.Number(float64(period.From.Month()))))
	case f.Use == lexicon.Year && period.Unit == query.Year:
		return query.Call(query.Equal, f.Expr, query.Number(float64(period.From.Year())))
	case f.Use == lexicon.Year:
		subject, bound = f.Expr, func(t time.Time) query.Expr { return query.Number(float64(t.Year())) }
	}
	var ends []query.Expr
	if !period.From.IsZero() {
		ends = append(ends, query.Call(query.GreaterOrEqual, subject, bound(period.From)))
	}
	if !period.To.IsZero() {
		ends = append(ends, query.Call(query.Less, subject, bound(period.To)))
	}
	return query.All(ends...)
}

// adjoining reads "the year before" and "next month" as counted from the period that was last named.
func (p *parser) adjoining(i int) bool {
	it, next := p.at(i), p.at(i+1)
	was, ok := p.lastPeriod(i)
	if !ok {
		return false
	}
	earlier, later := p.Calendar.Holding(was.Unit, was.From.AddDate(0, 0, -1)), p.Calendar.Holding(was.Unit, was.To)
	first, _, _ := strings.Cut(strings.ToLower(it.said), " ")
	switch {
	case english.Singular(it.said) == string(was.Unit) && next.is(english.Before, english.After) && p.at(i+2).kind != period:
		p.cost -= odd
		p.replace(i, i+2, &item{kind: period, periods: []english.Period{map[bool]english.Period{true: earlier, false: later}[next.is(english.Before)]}})
	case it.kind == period && it.periods[0].Unit == was.Unit && (first == "previous" || first == "prior"):
		it.periods = []english.Period{earlier}
	case it.kind == period && it.periods[0].Unit == was.Unit && first == "next":
		it.periods = []english.Period{later}
	}
	return false
}

// lastPeriod gives the year, month or the like that was last named: before the item at i, or in the question before.
func (p *parser) lastPeriod(i int) (english.Period, bool) {
	single := func(periods []english.Period) bool {
		return len(periods) == 1 && periods[0].Unit != "" && !periods[0].Yearless
	}
	if j := p.findBack(i-1, func(it *item) bool { return single(it.periods) }); j >= 0 {
		return p.at(j).periods[0], true
	}
	for j := 0; p.Previous != nil && j < len(p.Previous.conditions); j++ {
		if periods := p.Previous.conditions[j].periods; single(periods) {
			return periods[0], true
		}
	}
	return english.Period{}, false
}
