package resolve

import (
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// usualTop is how many "top customers" are.
const usualTop = 10

// rank says what is ranked, by what, and how many are kept.
func (r *resolver) rank(closed *report, s *scope) {
	if closed.Top == nil {
		return
	}
	top := *closed.Top
	closed.Top = &top
	dims := dimensions(closed)
	if top.Of == nil && len(dims) == 0 {
		if top.Of = s.subject; closed.Measured() {
			r.fail()
		}
	}
	of := top.Of
	if of == nil && len(dims) > 0 {
		of = algebra.ThingOf(r.lex, dims[len(dims)-1])
	}
	if top.By == nil {
		top.By = r.rankedBy(closed, of, s)
	}
	if top.Mean {
		if top.By = r.term(top.By, s); !top.By.Bare() || r.holds(of, top.By) {
			r.fail()
		}
		top.By = algebra.Summarise(query.Average, top.By)
	}
	top.By = r.level(r.term(top.By, s), closed, of)
	if top.By.Is(algebra.Change) && top.By.Part == nil {
		r.changed(&top.By, s)
	}
	top.Sort = r.directed(top.Sort)
	if top.N == 0 {
		top.N, closed.Limit = max(1, closed.Limit), 0
		if top.N == 1 && top.Several && r.decide("size", []string{"one", "ten"}, when(s.Top.By == nil, "open"), when(s.Top.Direction >= algebra.Best, "top"), r.opening()) == "ten" {
			top.N = usualTop
			r.assume("With no number given, %d are shown.", usualTop)
		}
	}
	if t := closed.Show[0]; len(closed.Show) == 1 && len(closed.By) == 0 && top.N == 1 && t.Dated() && t.Hash() == top.By.Hash() && s.outer == nil {
		closed.Show, closed.Top = []*term{algebra.Summarise(extreme(top.Direction), t)}, nil // "the date of the latest order"
	}
}

func extreme(way algebra.Direction) query.Op {
	if way == algebra.Descending {
		return query.Max
	}
	return query.Min
}

// rankedBy finds what to rank by when the superlative itself does not say.
func (r *resolver) rankedBy(closed *report, of *thing, s *scope) *term {
	top := closed.Top
	figures := algebra.Keep(closed.Show, func(t *term) bool { return t.Numeric() && (!top.Common || t.Is(algebra.Count)) })
	switch {
	case len(closed.Sort) > 0 && closed.Sort[0].By != nil:
		by := closed.Sort[0]
		if closed.Sort = closed.Sort[1:]; by.Direction != algebra.Best && by.Direction != algebra.Unsaid {
			top.Sort = by
		} else if len(top.Scale) > 0 && !by.By.Dated() && top.Scale[0].Concept == english.Time { // "the first 5 by price"
			top.Scale, top.Direction = nil, algebra.Best
		}
		return by.By
	case top.Scale != nil && (len(figures) == 0 || !figures[0].Measure()):
		if dims := dimensions(closed); of == nil && len(dims) > 0 && dims[0].Timely() && top.Scale[0].Concept == english.Time {
			return dims[0]
		}
		return r.gauge(of, top.Scale, s)
	case len(figures) > 0:
		return figures[0]
	}
	by := r.usual("rank"+when(top.Common, " commonest"), of, s)
	if !top.Common {
		r.assume("With no measure named, the ranking is by %s.", by.Read(r.lex))
	}
	return by
}

// level makes what a report is ranked or sorted by have one value for each of its rows.
func (r *resolver) level(by *term, closed *report, of *thing) *term {
	for _, t := range closed.Show {
		if t.Measure() && (t.Arg().Hash() == by.Hash() && !t.Is(algebra.Share) || t.Is(algebra.Change) && t.Arg().Arg().Hash() == by.Hash()) {
			return t
		}
	}
	switch {
	case by.Measure() && of != nil && by.Is(algebra.Summary) && r.holds(of, by.Arg()) && !by.Arg().Is(algebra.Each):
		if by.Fn != query.Sum && len(closed.By) == 0 && closed.Top != nil && by.Fn != extreme(closed.Top.Direction) {
			return r.fail()
		}
		return by.Arg()
	case by.Measure() && of != nil && r.counts(by, of):
		return r.fail()
	case by.Measure(), r.holds(of, by), slices.ContainsFunc(slices.Concat(closed.By, closed.Show), func(t *term) bool { return t.Hash() == by.Hash() }):
		return by
	}
	ways := []string{"summed up"}
	if !closed.Measured() {
		ways = append(ways, "one row")
	}
	if r.decide("ranked", ways, by.Kind(), when(closed.Top == nil, "sorted"), when(of != nil && of.Rows, "rows"), when(closed.Top != nil && closed.Top.Scale != nil, "adjective"),
		when(slices.ContainsFunc(closed.Show, func(t *term) bool { return t.Is(algebra.Things) }), "things")) == "one row" {
		if closed.Top != nil {
			closed.Top.Of = r.lex.Table(by.Table()).Rows
		}
		return by
	}
	if !by.Numeric() {
		if closed.Top == nil {
			return r.fail()
		}
		return algebra.Summarise(extreme(r.directed(algebra.Sort{By: by, Direction: closed.Top.Direction, Scale: closed.Top.Scale}).Direction), by)
	}
	return r.summed(by)
}

// directed makes an order ascending or descending. The best has least of what is bad, and the oldest has the least date.
func (r *resolver) directed(s algebra.Sort) algebra.Sort {
	words := s.By.Source().Said()
	down := s.Direction == algebra.Descending || s.Direction == algebra.Best
	switch {
	case s.By.Falling: // the biggest fall is the lowest change
		down, s.By = !down, algebra.Edit(s.By, func(t *term) { t.Falling = false })
	case s.Scale != nil && !s.By.Is(algebra.Count):
		down = down != english.Inverse(s.Scale, words)
	case s.Scale != nil:
		down = down != s.Scale[0].Inverse
	case s.Direction == algebra.Unsaid:
		down = r.decide("direction", []string{"up", "down"}, s.By.Kind()+when(s.By.Fn == query.Sum, " sum")) == "down"
	case s.Direction >= algebra.Best && english.Adverse.In(english.Words(s.By.Read(r.lex))):
		down = r.decide("best", []string{"most", "least"}, when(s.Direction == algebra.Worst, "worst")) == "most" == down
	}
	if down {
		return algebra.Sort{By: s.By, Direction: algebra.Descending}
	}
	return algebra.Sort{By: s.By, Direction: algebra.Ascending}
}

func (r *resolver) sort(closed *report, s *scope) {
	if len(closed.Sort) == 0 {
		return
	}
	of, dims := s.subject, dimensions(closed)
	if len(closed.By) > 0 || closed.Measured() {
		if len(dims) == 0 {
			r.fail()
		}
		of = algebra.ThingOf(r.lex, dims[len(dims)-1])
	}
	unranked := algebra.Edit(closed, func(r *report) { r.Top = nil })
	closed.Sort = algebra.Map(closed.Sort, func(key algebra.Sort) algebra.Sort {
		if key.By == nil {
			key.By = r.sortedBy(key, closed, of, s)
		}
		if key.By.Is(algebra.Things) {
			key.By = algebra.Of(key.By.Thing.Captions()[0])
		}
		key.By = r.level(r.term(key.By, s), unranked, of)
		return r.directed(key)
	})
}

// sortedBy finds what to sort by when only a direction is given.
func (r *resolver) sortedBy(key algebra.Sort, closed *report, of *thing, s *scope) *term {
	all := slices.Concat(closed.By, closed.Show)
	find := func(wanted func(*term) bool) *term {
		if i := slices.IndexFunc(all, wanted); i >= 0 {
			return all[i]
		}
		return nil
	}
	text := find(func(t *term) bool { return t.Is(algebra.Things) || t.Field != nil && t.Field.Kind == catalog.KindText })
	number, time := find((*term).Numeric), find((*term).Timely)
	switch {
	case key.Direction == algebra.Alphabetical && text != nil:
		return text
	case key.Scale != nil && time != nil && slices.ContainsFunc(key.Scale, func(g english.Gauge) bool { return g.Concept == english.Time }):
		return time
	case closed.Measured():
		return find((*term).Measure)
	case key.Scale != nil:
		return r.gauge(of, key.Scale, s)
	case number != nil:
		return number
	case key.Direction == algebra.Best:
		return r.usual("rank", of, s)
	}
	return all[0]
}
