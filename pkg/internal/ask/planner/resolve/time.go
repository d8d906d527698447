package resolve

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// dateOf chooses the date to which a scope's periods apply.
func (r *resolver) dateOf(s *scope) *term {
	if s.date != nil {
		return s.date
	}
	if i := slices.IndexFunc(s.Where, func(c *cond) bool { return c.Op == algebra.New && c.Term.Dated() }); i >= 0 {
		s.date = r.dimension(s.Where[i].Term, s)
		return s.date
	}
	if i := slices.IndexFunc(s.Where, func(c *cond) bool { return c.Op == algebra.New }); i >= 0 {
		s.date = r.firstDate(algebra.ThingOf(r.lex, s.Where[i].Term), s)
		return s.date
	}
	f := choose(r, r.dates(s))
	if table := r.lex.Table(f.Table); len(table.RivalDates) > 0 && (f == table.Time || slices.Contains(table.RivalDates, f)) {
		r.Lessons = append(r.Lessons, catalog.Lesson{Kind: catalog.LearnDate, Subject: f.Table, Value: f.Expr.Column})
		r.assume("The date is %s.", f.Expr.Column)
	}
	if table := r.lex.Table(f.Table); english.Hiring.In(f.Words) && !table.DateStated && !s.names(f) && slices.ContainsFunc(s.Show, func(t *term) bool { return t.Source() != nil && t.Source().Money }) {
		r.Unsure = true // the salaries of 2021 are not those of the people hired then
		r.assume("The date is %s.", f.Expr.Column)
	}
	s.date = algebra.Of(f)
	return s.date
}

// dates lists the dates that a scope's rows have. One that is stated for a metric or a table is the only one of its table.
// Rivals for a table's date have its own features, so that they split the probability unless their results agree.
func (r *resolver) dates(s *scope) (options []option[*lexicon.Field]) {
	for _, t := range s.figures() {
		if f := t.Source(); f != nil && f.DatedBy != nil {
			return []option[*lexicon.Field]{{value: f.DatedBy}}
		}
	}
	for i, p := range s.places {
		for _, f := range r.lex.Dates(p.table) {
			table := r.lex.Table(f.Table)
			own := f == table.Time || slices.Contains(table.RivalDates, f)
			if table.DateStated && !own && !s.names(f) || slices.ContainsFunc(options, func(o option[*lexicon.Field]) bool { return o.value == f }) {
				continue
			}
			o, relation := option[*lexicon.Field]{value: f}, r.lex.Relation(p.table, f.Table)
			if remote := table.Rows.Person() || f.Use == lexicon.Year || i == 0 && r.lex.Table(p.table).Time != nil; remote && !s.names(f) && (relation != "same" || i > 0) && slices.ContainsFunc(options, happened(r.lex)) {
				continue // when a customer joined or a book came out is not when it sold
			}
			o.features.Add("date", when(own, "the table's"), algebra.Of(f).Kind())
			o.features.Add("date of", p.part, relation)
			o.features.AddIf(i > 0, "date", "of a later table")
			o.features.AddIf(table.Rows.Person(), "date", "of a person", relation)
			o.features.AddIf(s.names(f), "date", "named")
			o.features.AddIf(s.concerns(f), "date", "of the event")
			options = append(options, o)
		}
	}
	return options
}

func happened(lex *lexicon.Lexicon) func(option[*lexicon.Field]) bool {
	return func(o option[*lexicon.Field]) bool {
		return o.value.Use == lexicon.Time && !lex.Table(o.value.Table).Rows.Person()
	}
}

// names reports whether the question names a date anywhere in the scope.
func (s *scope) names(date *lexicon.Field) bool {
	is := func(t *term) bool { return t.Source() == date }
	return slices.ContainsFunc(slices.Concat(s.Show, s.By), is) ||
		slices.ContainsFunc(s.Where, func(c *cond) bool { return c.Has(func(c *cond) bool { return is(c.Term) }) })
}

// concerns reports whether the scope is about the amounts or the statuses of the event that a date records.
func (s *scope) concerns(date *lexicon.Field) bool {
	event := date.Event
	return slices.ContainsFunc(s.figures(), func(t *term) bool { return t.Source() != nil && slices.Contains(event.Amounts, t.Source().Expr.Column) }) ||
		slices.ContainsFunc(s.Where, func(c *cond) bool {
			return c.Op == algebra.OneOf && c.Term.Field != nil && c.Term.Field.Expr.Column == event.Status && slices.Contains(event.Values, c.Values[0])
		})
}

// firstDate gives when each of a thing began: its own date, or that of its first record.
func (r *resolver) firstDate(of *thing, s *scope) *term {
	if own := r.lex.Table(of.Table).Time; of.Rows && own != nil && !slices.ContainsFunc(s.Show, func(t *term) bool { return t.Is(algebra.Retention) }) {
		return algebra.Of(own)
	}
	records := choose(r, r.countable(of, s))
	return r.forEach(algebra.Summarise(query.Min, r.dateOf(r.scope(algebra.Showing(algebra.SetOf(records)), nil))), of)
}

// returning gives the things that a cohort is made of: those named, or else the people.
func (r *resolver) returning(named *term, s *scope) *thing {
	if of := algebra.ThingOf(r.lex, named); of != nil {
		return of
	}
	people := r.lex.People()
	switch {
	case s.subject != nil && (s.subject.Person() || len(people) == 0):
		return s.subject
	case len(people) == 0:
		r.fail()
	}
	return people[0]
}

func (r *resolver) period(t *term, s *scope) *term {
	date := t.Arg()
	switch table := s.places[0].table; {
	case date == nil && t.Grain.Unit == "" && len(r.lex.Dates(table)) == 0 && r.lex.Table(table).Sequence != nil:
		return algebra.Of(r.lex.Table(table).Sequence)
	case date == nil:
		date = r.dateOf(s)
	case date.Is(algebra.Each) && date.Arg() == nil: // a cohort
		date = r.firstDate(r.returning(nil, s), s)
	case date.Is(algebra.Things):
		date = r.dateOf(r.inside(s, date, nil))
	default:
		date = r.dimension(date, s)
	}
	grain := t.Grain
	if grain.Unit == "" {
		grain.Unit = r.usualStep(date.Source())
	}
	return algebra.Edit(r.split(date, grain), func(split *term) { split.Plural = t.Plural })
}

// split gives the periods of a date, or the column that already holds them.
func (r *resolver) split(date *term, g english.Grain) *term {
	f := date.Source()
	if date.Is(algebra.Column) {
		if held := r.lex.Periods(f, g); held != nil {
			return algebra.Of(held)
		}
	}
	if f != nil && !f.Resolves(g.Unit) {
		r.Refusal = fmt.Sprintf("%s is not fine enough to split by %s.", f.Name, g.Unit)
	}
	return settled(&term{Op: algebra.Period, Grain: g, Args: []*term{date}})
}

// usualStep picks the steps in which to show a trend.
func (r *resolver) usualStep(f *lexicon.Field) query.Unit {
	const day = 24 * time.Hour
	first, last, known := f.Span()
	unit := query.Month
	if f.Use == lexicon.Year || known && last.Sub(first) > 10*365*day {
		unit = query.Year
	} else if known && last.Sub(first) < 62*day && f.Resolves(query.Day) {
		unit = query.Day
	}
	r.assume("Time is split by %s.", unit)
	return unit
}

// elapsed resolves both ends of a length of time. One that is a first or a last date is worked out for each row of the other.
func (r *resolver) elapsed(open *term, s *scope) *term {
	t := *open
	t.Args = algebra.Map(t.Args, func(end *term) *term {
		if end == nil {
			end = algebra.SetOf(r.lex.Table(open.Table()).Rows)
		}
		if end.Is(algebra.Things) {
			return r.dateOf(r.scope(algebra.Showing(end), nil))
		}
		return r.term(end, s)
	})
	if len(t.Args) == 2 && t.Args[0].Hash() == t.Args[1].Hash() {
		return r.fail()
	}
	if first, last := t.Args[0].Source(), t.Args[len(t.Args)-1].Source(); first != nil && last != nil && !slices.Contains(open.Args, nil) {
		if first.Table == last.Table && first.Profile.Min > last.Profile.Min && first.Profile.Max >= last.Profile.Max && t.Args[0].Is(algebra.Column) && t.Args[1].Is(algebra.Column) {
			r.Unsure = true
		}
		r.Features.AddIf(first.Profile.Min > last.Profile.Min, "elapsed", "backwards")
	}
	for i, end := range t.Args {
		if other := t.Args[len(t.Args)-1-i]; end.Measure() && !other.Measure() {
			t.Args[i] = r.forEach(end, r.lex.Table(other.Table()).Rows)
		}
	}
	if t.Unit.Name == "" {
		timed := algebra.AllOf(t.Args, func(end *term) bool { return end.Source() != nil && end.Source().Resolves(query.Hour) })
		t.Unit, _ = english.UnitOf(r.decide("elapsed", []string{"day", "hour"}, when(timed, "timestamps")))
	}
	return &t
}

// during gives a period its date and its year, and checks that the data has it.
func (r *resolver) during(c *cond, s *scope) {
	if c.Term == nil {
		c.Term = r.dateOf(s)
	} else {
		c.Term = r.dimension(c.Term, s)
	}
	f := c.Term.Source()
	if f == nil {
		r.fail()
	}
	switch other, named := s.period(c); {
	case c.Period.Back != "" && named:
		c.Period = other.Shifted(c.Period.Back, -1)
	case c.Period.From.IsZero() && c.Period.To.IsZero() && named:
		c.Period.From = other.To
	case c.Period.From.IsZero() && c.Period.To.IsZero():
		r.fail()
	case c.Period.Yearless:
		if year := r.yearOf(c, f, other, named); year != 0 {
			c.Period = c.Period.InYear(year)
			c.Ends = algebra.Map(c.Ends, func(p english.Period) english.Period { return p.InYear(year) })
		}
	}
	if p := c.Period; !p.Yearless && p.From.Year() == 0 {
		r.fail()
	}
	r.covered(f, c)
}

// period finds a period with a year that the question names besides this one.
func (s *scope) period(but *cond) (found english.Period, ok bool) {
	for ; s != nil; s = s.outer {
		for _, c := range s.Where {
			for inner := range c.Walk {
				if p := inner.Period; inner.Op == algebra.During && p != but.Period && !p.Yearless && !p.From.IsZero() && !p.To.IsZero() {
					return p, true
				}
			}
		}
	}
	return found, false
}

// yearOf gives the year of a period that names none, or 0 for every year.
func (r *resolver) yearOf(c *cond, f *lexicon.Field, other english.Period, named bool) int {
	if named {
		return other.From.Year()
	}
	first, last, known := f.Span()
	var years []int
	for year := first.Year(); known && year <= last.Year(); year++ {
		if overlaps(c.Period.InYear(year), first, last) {
			years = append(years, year)
		}
	}
	var ways []string
	if len(years) == 1 {
		return years[0]
	} else if len(years) > 1 {
		ways = append(ways, "latest")
	}
	if p := c.Period; !p.From.IsZero() && !p.To.IsZero() && p.From.Day() == 1 && p.To.Day() == 1 && len(c.Ends) == 0 {
		ways = append(ways, "every")
	}
	if len(ways) == 0 && known {
		return last.Year()
	}
	if r.decide("year", ways) == "latest" {
		r.assume("%q is taken to be in %d.", c.Said, years[len(years)-1])
		return years[len(years)-1]
	}
	r.assume("%q is taken from every year.", c.Said)
	return 0
}

func overlaps(p english.Period, first, last time.Time) bool {
	return (p.To.IsZero() || p.To.After(first)) && !p.From.After(last)
}

// covered refuses a period that the data lacks, and warns of one that it holds in part.
func (r *resolver) covered(f *lexicon.Field, c *cond) {
	first, last, known := f.Span()
	switch p := c.Period; {
	case !f.Resolves(p.Finest()):
		r.Refusal = fmt.Sprintf("%s is not fine enough for %q.", f.Name, c.Said)
	case !known || p.Yearless || f.Profile.Sampled:
	case !overlaps(p, first, last) && !r.Opening.Has(english.Whether):
		r.Refusal = fmt.Sprintf("The data has nothing for %q: %s.", c.Said, runs(f))
	case !p.From.IsZero() && !p.To.IsZero() && partly(f, p):
		r.Warnings = append(r.Warnings, fmt.Sprintf("The data holds only a part of %q: %s.", c.Said, runs(f)))
	}
}

func runs(f *lexicon.Field) string {
	first, last, _ := f.Span()
	layout := time.DateOnly
	if f.Use == lexicon.Year {
		layout = "2006"
	}
	return f.Describe() + " runs from " + first.Format(layout) + " to " + last.Format(layout)
}

// partly reports whether a period starts before a field's dates or ends after them, by more
// than a few of the usual gaps between two, and more than a sliver of the period.
func partly(f *lexicon.Field, period english.Period) bool {
	first, last, known := f.Span()
	if !known || f.Use == lexicon.Year || f.Profile.Sampled {
		return false
	}
	const gaps, negligible = 3, 32
	slack := last.Sub(first) / time.Duration(max(1, f.Profile.Distinct)) * gaps
	if slack = max(slack, period.To.Sub(period.From)/negligible); !f.Resolves(query.Day) {
		slack = 0
	}
	return first.Sub(period.From) > slack || period.To.Sub(last.AddDate(0, 0, 1)) > slack
}

// partialEnds warns when the first or last period of a series is only partly in the data.
func (r *resolver) partialEnds(closed *report) {
	i := slices.IndexFunc(closed.By, func(t *term) bool {
		return t.Is(algebra.Period) && !t.Grain.Cyclic && slices.Contains([]query.Unit{query.Year, query.Quarter, query.Month, query.Week}, t.Grain.Unit)
	})
	if i < 0 || slices.ContainsFunc(closed.Where, (*cond).Timely) {
		return
	}
	f, unit := closed.By[i].Source(), closed.By[i].Grain.Unit
	first, last, _ := f.Span()
	var ends []string
	if partly(f, r.Calendar.Holding(unit, first)) {
		ends = append(ends, "first")
	}
	if partly(f, r.Calendar.Holding(unit, last)) {
		ends = append(ends, "last")
	}
	if len(ends) > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("The data holds only a part of the %s %s: %s.", strings.Join(ends, " and the "), unit, runs(f)))
	}
}
