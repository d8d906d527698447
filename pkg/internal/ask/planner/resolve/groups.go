package resolve

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// graded gives the number with few values that a term names, as "cylinder count" does, or nil.
func graded(t *term) *term {
	if t.Is(algebra.Count) && t.Arg().Bare() {
		t = t.Arg()
	}
	if t.Is(algebra.Column) && t.Field.Graded() && !t.Settled {
		return t
	}
	return nil
}

// axes says whether a number with few values, named beside another figure, makes groups: "average price against bedrooms".
func (r *resolver) axes(open *report) *report {
	show, related := open.Show, open.Only().Is(algebra.Correlation)
	if related {
		show = show[0].Args
	}
	if len(algebra.Keep(show, func(t *term) bool { return t.Numeric() || t.Is(algebra.Things) })) < 2 || open.Top != nil {
		return open
	}
	for i, t := range slices.Backward(show) {
		others := slices.Delete(slices.Clone(show), i, i+1)
		if graded(t) == nil || r.decide("grade", []string{"figure", "group"}, graded(t).Kind(), when(related, "related"), when(r.Cues.Has(english.Vs), "against"),
			when(slices.ContainsFunc(others, (*term).Measure), "beside a measure"), when(len(open.By) > 0, "split"), when(others[0].Is(algebra.Things), "of things")) == "figure" {
			continue
		}
		if related && others[0].Bare() {
			others[0] = algebra.Summarise(query.Average, others[0])
		}
		return algebra.Edit(open, func(r *report) { r.Show, r.By = others, slices.Concat([]*term{graded(t)}, r.By) })
	}
	return open
}

// groups resolves what a report is split by, with the outer groups first. A trend adds nothing to a period that is named, nor does a period that is named twice.
func (r *resolver) groups(closed *report, s *scope) {
	trend := func(t *term) bool { return t.Is(algebra.Period) && t.Grain.Unit == "" && t.Arg() == nil }
	if slices.ContainsFunc(slices.Concat(closed.By, closed.Show), func(t *term) bool { return t.Timely() && !trend(t) }) {
		closed.By = algebra.Keep(closed.By, func(t *term) bool { return !trend(t) })
	}
	if slices.ContainsFunc(closed.Show, func(t *term) bool { return t.Is(algebra.Share) && t.Part == nil }) {
		closed.By = slices.Concat(algebra.Keep(closed.By, func(t *term) bool { return t.Outer }), algebra.Keep(closed.By, func(t *term) bool { return !t.Outer }))
		if shown := algebra.Keep(closed.Show, func(t *term) bool { return !t.Numeric() }); len(closed.By) == 1 && closed.By[0].Outer {
			closed.By, closed.Show = append(closed.By, shown...), algebra.Keep(closed.Show, (*term).Numeric)
		}
	}
	closed.By = algebra.Merge(&report{By: closed.By[:min(1, len(closed.By))]}, &report{By: closed.By}).By
	closed.By = algebra.Map(closed.By, func(t *term) *term { return r.dimension(t, s) })
}

// consistent sets values of one field side by side where the question names them apart, and fails where no row could meet the conditions.
func (r *resolver) consistent(conds []*cond) (kept []*cond) {
	for _, c := range conds {
		i := slices.IndexFunc(kept, func(other *cond) bool { return clash(c, other) })
		switch {
		case i < 0:
			kept = append(kept, c)
		case c.Op != algebra.OneOf && c.Op != algebra.During || c.Op != kept[i].Op:
			r.fail()
		default:
			op := r.decide("rivals", []string{string(algebra.Versus), string(algebra.Any)})
			kept[i] = &cond{Op: algebra.Test(op), Conds: []*cond{kept[i], c}, Settled: true}
		}
	}
	return kept
}

func clash(a, b *cond) bool {
	switch {
	case a.Op == algebra.All:
		return slices.ContainsFunc(a.Conds, func(c *cond) bool { return clash(c, b) })
	case a.Op == algebra.Any || a.Op == algebra.Versus:
		return algebra.AllOf(a.Conds, func(c *cond) bool { return clash(c, b) })
	case b.Op == algebra.All || b.Op == algebra.Any || b.Op == algebra.Versus:
		return clash(b, a)
	}
	return a.Excludes(b) || b.Excludes(a)
}
