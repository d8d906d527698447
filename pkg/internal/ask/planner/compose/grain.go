package compose

import (
	"strings"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// grain makes a field of a word such as "monthly", from the date beside it or the one that the question is about.
func (p *parser) grain(i int) bool {
	it, before, next := p.at(i), p.at(i-1), p.at(i+1)
	if it.is(english.Trend) && p.has(func(other *item) bool { return other.kind == grain || other.dated() && other.groups() }) {
		return p.remove(i)
	}
	if it.kind != grain && !it.is(english.Trend) {
		return false
	}
	if _, aggregated := aggregates[before.Role]; aggregated && it.said == "daily" && next.numeric() && p.lex.Table(next.table()).Rows.Name == "day" {
		return p.remove(i) // each row is a day already
	}
	start, end := i, i+1
	var f *lexicon.Field
	switch {
	case before.dated() && it.touches() && (!before.groups() || before.lead.Has(english.By) || before.Looseness > 0):
		f, start = before.Field, i-1
	case before.dated() && it.groups() && i > 1 && (before.Verb || before.lead.Has(english.With)) && before.Field.Use == lexicon.Time:
		f, start, before.lead = before.Field, i-1, it.lead // "hired each year"
		if f.Profile.Nulls > 0 {
			p.frame.conditions = append(p.frame.conditions, condition{field: f, test: known(f)})
		}
	case next.dated() && next.follows(english.Of|english.Be) && (next.Verb || !next.lead.Has(english.Be)):
		f, end = next.Field, i+2
	default:
		if j := p.find(0, func(other *item) bool { return other.kind == conditioned && other.cond.periods != nil }); j >= 0 {
			f = p.at(j).cond.field
		} else if f = p.clock(i); f == nil {
			return p.fail("There is no date to split by %q.", it.said)
		}
	}
	g := it.Grain
	if it.is(english.Trend) {
		g = p.usualGrain(f)
	}
	split := p.split(f, g)
	if split == nil {
		return false
	}
	p.replace(start, end, fieldItem(split))
	p.at(start).Plural = it.Plural
	if it.is(english.Trend) || strings.HasSuffix(strings.ToLower(it.said), "ly") || strings.EqualFold(it.said, "annual") {
		p.at(start + 1).lead |= p.at(start).lead &^ english.By
		p.at(start).lead, p.at(start).Verb = english.By, false
		p.at(start).adverb = true
	}
	return false
}

// stepwise reads "month by month" as "by month".
func (p *parser) stepwise(i int) bool {
	it, next := p.at(i), p.at(i+1)
	if it.kind != grain && it.kind != field || it.said != next.said || next.lead != english.By && next.lead != english.To {
		return false
	}
	next.lead = english.By
	return p.discard(i)
}

// usualGrain picks the steps in which to show a trend.
func (p *parser) usualGrain(f *lexicon.Field) english.Grain {
	const day = 24 * time.Hour
	first, last, known := f.Span()
	unit := query.Month
	if f.Use == lexicon.Year || known && last.Sub(first) > 10*365*day {
		unit = query.Year
	} else if known && last.Sub(first) < 62*day && !f.Monthly() {
		unit = query.Day
	}
	p.assume(f, "Time is split by %s.", unit)
	return english.Grain{Unit: unit}
}

// split gives the field that a grain makes of a date.
func (p *parser) split(f *lexicon.Field, g english.Grain) *lexicon.Field {
	coarse := g.Unit == query.Year || g.Unit == query.Quarter || g.Unit == query.Month
	first, last, _ := f.Span()
	switch {
	case f.Use == lexicon.Year && g.Unit == query.Year:
		return f
	case f.Month != nil && g.Unit == query.Month && (g.Cyclic || first.Year() == last.Year()):
		return f.Month
	case g.Cyclic && g.Unit == query.Hour && f.Kind == catalog.KindDate && p.lex.Table(f.Table).Hour != nil:
		return p.lex.Table(f.Table).Hour
	case f.Use == lexicon.Year, f.Monthly() && !coarse, g.Unit == query.Hour && f.Kind != catalog.KindTimestamp:
		p.fail("%s is not fine enough to split by %s.", f.Name, g.Unit)
		return nil
	}
	split := &lexicon.Field{Name: string(g.Unit), Table: f.Table, Use: lexicon.Time, Kind: catalog.KindDate, Date: f.Date, Profile: f.Profile}
	split.Profile.Unique = false
	switch offset := (int(p.Calendar.WeekStart) + 6) % 7; {
	case g.Cyclic && (g.Unit == query.Weekday || g.Unit == query.Month):
		split.Expr, split.Use = query.Dated(query.PartName, g.Unit, f.Date), lexicon.Category
	case g.Cyclic:
		split.Expr, split.Use = query.Dated(query.Part, g.Unit, f.Date), lexicon.Category
	case g.Unit == query.Year:
		split.Expr = query.Dated(query.Part, g.Unit, f.Date)
	case g.Unit == query.Week && offset > 0:
		split.Expr = query.Dated(query.Truncate, g.Unit, f.Date, query.Number(float64(offset)))
	default:
		split.Expr = query.Dated(query.Truncate, g.Unit, f.Date)
	}
	if g.Unit == query.Week {
		p.assume(f, "A week starts on %s.", p.Calendar.WeekStart)
	}
	p.frame.clock = f
	return split
}

// inOrder gives what to sort a field's values by, which for a month's name is its number.
func inOrder(f *lexicon.Field) query.Expr {
	switch {
	case f.Expr.Op == query.PartName:
		return query.Dated(query.Part, f.Expr.Unit, f.Expr.Args...)
	case f.Use == lexicon.Time && f.Expr.Op == query.Column:
		return f.Date
	default:
		return f.Expr
	}
}

// calendrical reports whether a thing is a stretch or a part of the calendar.
func calendrical(t *lexicon.Thing) bool { return !t.Rows && (t.Key.Dated() || t.Key.Expr.Unit != "") }

// ordinal reports whether a thing is a number that puts its values in order, as a grade does.
func ordinal(t *lexicon.Thing) bool {
	return !t.Rows && t.Key.Kind.Numeric() && t.Key.Use != lexicon.Key
}

// weekday makes a value of a day of the week, or of "weekend".
func (p *parser) weekday(i int) bool {
	it := p.at(i)
	if it.kind != days {
		return false
	}
	f, start, end := p.dateAt(i)
	if f == nil || f.Use != lexicon.Time {
		return p.fail("There is no date to which %q could apply.", it.said)
	}
	day := p.split(f, english.Grain{Unit: query.Weekday, Cyclic: true})
	if day == nil {
		return false
	}
	value := time.Weekday(it.Days[0] % 7).String()
	if len(it.Days) > 1 {
		const friday = 5
		weekend := query.Call(query.Greater, query.Dated(query.Part, query.Weekday, f.Date), query.Number(friday))
		day.Expr = labelled("part of week", query.Call(query.Case, weekend, query.String("weekend"), not(weekend), query.String("weekday")))
		value = map[bool]string{true: "weekend", false: "weekday"}[it.Days[0] > friday]
	}
	return p.replace(start, end, conditionItem(among(day, texts([]string{value}))))
}
