package resolve

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

const manyGroups = 30

// observe names how the figures go with the groups. A figure whose table does not lead up to a group's is counted in several.
func (r *resolver) observe(closed *report) {
	for _, t := range dimensions(closed) {
		r.Features.AddIf(told(t, closed.Where), "split", "by what was given", when(len(closed.Show) == 1, "alone"))
	}
	keys := algebra.Map(closed.Sort, func(key algebra.Sort) uint64 { return key.By.Hash() })
	r.Features.AddIf(len(slices.Compact(keys)) < len(closed.Sort), "said twice")
	r.Features.AddIf(len(closed.By) > 0 && !slices.ContainsFunc(closed.Show, (*term).Numeric) && closed.Top == nil, "split", "with no figure", closed.Show[0].Kind())
	for _, figure := range (&scope{report: closed}).figures() {
		for _, c := range closed.Where {
			if from, to := figure.Table(), c.Table(); from != "" && to != "" && c.Op == algebra.OneOf {
				r.Features.Add("narrowed across", r.lex.Relation(from, to), string(figure.Op))
			}
		}
		r.Features.AddIf(figure.Is(algebra.Share), "share of", when(figure.Part != nil, "a part"),
			when(slices.ContainsFunc(closed.Where, func(c *cond) bool { return c.Plain() && !c.Timely() }), "narrowed"))
		for _, by := range dimensions(closed) {
			if from, to := figure.Table(), by.Table(); from != "" && to != "" {
				r.Features.Add("split across", r.lex.Relation(from, to), string(figure.Op))
			}
			of := algebra.ThingOf(r.lex, by)
			r.Features.AddIf(figure.Measure() && of != nil && (r.counts(figure, of) || figure.Is(algebra.Summary) && figure.Fn != query.Sum && r.holds(of, figure.Arg())), "split", "into single rows", string(figure.Op))
			r.Features.AddIf(figure.Measure() && by.Is(algebra.Column) && by.Field.Profile.Distinct > manyGroups, "split", "into many", by.Kind())
			r.Features.AddIf(figure.Source() != nil && figure.Source() == by.Source(), "split", "by itself")
		}
	}
}

// told reports whether a dimension has one value, which the question itself gives.
func told(dimension *term, conds []*cond) bool {
	return slices.ContainsFunc(conds, func(c *cond) bool {
		if c.Op == algebra.Not && c.Conds[0].Op == algebra.Flagged {
			c = c.Conds[0]
		}
		return (c.Op == algebra.Flagged || c.Op == algebra.OneOf && len(c.Values) == 1) && c.Term.Hash() == dimension.Hash()
	})
}

// doubt marks the readings that the algebra can only come near: "who only ever bought poetry", or a correlation of monthly figures.
func (r *resolver) doubt(closed *report, s *scope) {
	only := r.Cues.Has(english.Only) && r.Cues.Has(english.That) && s.subject != nil && s.subject.Rows &&
		slices.ContainsFunc(closed.Where, func(c *cond) bool {
			return c.Op == algebra.OneOf && !c.Term.Is(algebra.Period) && !r.single(s.subject, c)
		})
	ownGroup := slices.ContainsFunc(closed.Where, func(c *cond) bool { return c.Term.Measure() && c.Other.Is(algebra.Each) })
	overTime := closed.Show[0].Is(algebra.Correlation) && slices.ContainsFunc(closed.By, (*term).Timely)
	r.Unsure = r.Unsure || only || ownGroup || overTime
}
