package compose

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/english"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/text"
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

// duration makes a field of the time between two dates, as in "days from order to shipment" or "days to ship".
func (p *parser) duration(i int) bool {
	it := p.at(i)
	if it.kind != unit || it.Unit.Dimension != "time" && it.Unit.Dimension != "calendar" || it.Unit.Size < 1 {
		return false
	}
	j := i + 1
	if p.at(j).is(english.Between) {
		j++
	}
	var from, to *lexicon.Field
	switch first, second := p.at(j), p.at(j+1); {
	case first.dated() && second.dated() && second.lead.Has(english.To|english.And):
		from, to, j = first.Field, second.Field, j+1
	case first.dated() && first.lead.Has(english.To) && p.lex.Table(first.Field.Table).Time != first.Field:
		from, to = p.lex.Table(first.Field.Table).Time, first.Field
	}
	if from == nil || from.Use != lexicon.Time || to.Use != lexicon.Time || from == to {
		return false
	}
	p.cost -= odd
	elapsed := lexicon.Elapsed(from, to, it.Unit)
	if p.lex.Up(from.Table, to.Table) {
		elapsed.Table = from.Table
	}
	return p.replace(i, j+1, fieldItem(elapsed))
}

// taking reads "how many days does delivery take" as the average time from a row's own date to a later one.
func (p *parser) taking(i int) bool {
	if !p.at(i).is(english.Taking) {
		return false
	}
	in, _ := english.UnitOf("day")
	asks := 1
	if p.at(0).is(english.Count) && p.at(1).kind == unit {
		in, asks = p.at(1).Unit, 2
	} else if !p.at(0).is(english.Adjective) || p.at(0).said != "long" {
		return p.stray(p.at(i))
	}
	tables := p.tablesAround(i)
	j := p.find(asks, (*item).dated)
	if j >= 0 {
		tables = []string{p.at(j).table()}
	}
	if len(tables) == 0 {
		return p.stray(p.at(i))
	}
	t := p.lex.Table(tables[0])
	end := cmp.Or(p.at(j).Field, t.Done())
	if end == nil || t.Time == nil || end == t.Time || end.Use != lexicon.Time || t.Time.Use != lexicon.Time || in.Dimension != "time" {
		return p.stray(p.at(i))
	}
	p.items = slices.DeleteFunc(p.items[asks:], func(it *item) bool {
		return it.is(english.Taking, english.Average) || it.kind == field && it.Field == end
	})
	p.at(0).lead |= english.In
	p.items = slices.Insert(p.items, 0, measureItem(p.summary(query.Average, lexicon.Elapsed(t.Time, end, in))))
	p.cost -= MostGain
	return false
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

// novelty reads "new" of things in a period: by their own date where they have one, and otherwise by their first sale.
func (p *parser) novelty(i int) bool {
	it, next := p.at(i), p.at(i+1)
	t := p.noun(next)
	timed := p.has(func(other *item) bool { return other.kind == period || other.kind == grain || other.is(english.Trend) })
	if !it.is(english.Adjective) || !strings.EqualFold(it.said, "new") || !timed || t == nil {
		return false
	}
	if next.dated() {
		return p.remove(i)
	}
	if own := p.lex.Table(t.Table).Time; t.Rows && own != nil && !english.Sequel.In(own.Words) {
		p.frame.clock = own
		p.assume(own, "A %s is new on its %s.", t.Name, own.Expr.Column)
		return p.remove(i)
	}
	sales := p.revenue(t)
	if sales == nil || t.Key == nil || p.dateOf(sales.Table, true) == nil {
		return false
	}
	date := p.dateOf(sales.Table, true)
	if j := p.find(i, func(other *item) bool { return other.is(english.Highest) && other.said == "first" }); j >= 0 &&
		p.at(j+1).kind == thing {
		p.items = slices.Delete(p.items, j, j+2) // "by their first order" only says the same
	}
	pair := func(when query.Expr) query.Expr { return query.Call(query.Concat, t.Key.Expr, query.String(" "), when) }
	firsts := query.Query{Select: query.Outputs(pair(query.Call(query.Min, date.Date)))}
	test := query.Expr{Op: query.In, Args: []query.Expr{pair(date.Date)}, Query: &firsts, Label: date.Name + " is the " + t.Name + "'s first"}
	p.frame.clock, p.frame.conditions = date, append(p.frame.conditions, condition{test: test, field: date})
	return p.remove(i)
}

// event reads the plural of what a date records, such as "hires" or "signups", as the rows that have that date.
func (p *parser) event(i int) bool {
	it, next := p.at(i), p.at(i+1)
	said := english.Lemmas(text.Fold(it.said))
	if !it.dated() || !it.Plural || english.Moment.In(said) || slices.Contains(said, "year") || english.Birth.In(it.Field.Words) ||
		next.lead.Has(english.Of) {
		return false
	}
	f := it.Field
	if p.frame.clock = f; f.Profile.Nulls > 0 {
		p.frame.conditions = append(p.frame.conditions, condition{field: f, test: known(f)})
	}
	rows := thingItem(p.lex.Table(f.Table).Rows)
	rows.Plural = true
	p.cost += slightlyOdd
	p.replace(i, i+1, rows)
	return false
}
