package grammar

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

func split(_ *lexicon.Lexicon, noun, _ *Phrase) *report {
	if len(noun.By) > 0 || slices.ContainsFunc(noun.Show, func(t *term) bool {
		return isVerb(t) || t.Measure() && !t.Is(algebra.Count, algebra.Summary)
	}) {
		return nil
	}
	by := algebra.Map(noun.Show, func(t *term) *term {
		return algebra.Edit(t, func(t *term) { t.Outer = noun.Lead.Has(english.In | english.Per) })
	})
	return algebra.Edit(noun.Report, func(r *report) { r.By, r.Show, r.Distinct = by, nil, false })
}

func inBins(lex *lexicon.Lexicon, noun, _ *Phrase) *report {
	if !noun.Alone().Is(algebra.Bin) {
		return nil
	}
	return split(lex, noun, nil)
}

// periodOf tells a word such as "month" which date it is of.
func periodOf(_ *lexicon.Lexicon, period, date *Phrase) *report {
	p, d := period.Alone(), date.Alone()
	if !p.Is(algebra.Period) || p.Arg() != nil || !d.Dated() && !d.Is(algebra.Things) {
		return nil
	}
	return algebra.Showing(algebra.Edit(p, func(t *term) { t.Args = []*term{d} }))
}

func datedGroups(_ *lexicon.Lexicon, date, groups *Phrase) *report {
	d := date.Alone()
	i := slices.IndexFunc(groups.By, func(t *term) bool { return t.Op == algebra.Period && t.Arg() == nil })
	if i < 0 || !d.Dated() {
		return nil
	}
	return algebra.Edit(groups.Report, func(r *report) {
		r.By = slices.Clone(r.By)
		r.By[i] = algebra.Edit(r.By[i], func(t *term) { t.Args = []*term{d} })
		r.Where = append(slices.Clip(r.Where), negated(&cond{Op: algebra.Missing, Term: d}))
	})
}

// distribution counts the rows by a field, or by the bins of a number.
func distribution(_ *lexicon.Lexicon, _, noun *Phrase) *report {
	t := noun.Show[0]
	switch {
	case len(noun.Show) > 1, len(noun.By) == 1 && noun.By[0].Outer && noun.By[0].Is(algebra.Things) && t.Is(algebra.Things, algebra.Count):
		return nil
	case len(noun.By) > 0, t.Is(algebra.Things):
		return noun.Report
	case t.Bare():
		t = &term{Op: algebra.Bin, Args: []*term{t}}
	}
	return algebra.Edit(noun.Report, func(r *report) {
		r.Show, r.By = []*term{{Op: algebra.Count}}, []*term{t}
	})
}

// distributionEach counts things by a figure of each.
func distributionEach(lex *lexicon.Lexicon, _, noun *Phrase) *report {
	if len(noun.Show) != 1 || len(noun.By) != 1 || noun.Top != nil {
		return nil
	}
	t, of := figure(algebra.Showing(noun.Show[0])), algebra.ThingOf(lex, noun.By[0])
	if t == nil || of == nil {
		return nil
	}
	if t.Bare() {
		t = algebra.Summed(t)
	}
	return algebra.Edit(noun.Report, func(r *report) { r.Show, r.By, r.Distinct = []*term{algebra.CountOf(of)}, []*term{t}, false })
}

func bandWidth(_ *lexicon.Lexicon, number, bins *Phrase) *report {
	if t := bins.Alone(); t.Is(algebra.Bin) && t.Number.Value == 0 && number.Show[0].Number.Value > 0 {
		return algebra.Showing(algebra.Edit(t, func(t *term) { t.Number = number.Show[0].Number }))
	}
	return nil
}

func binWidth(_ *lexicon.Lexicon, bins, number *Phrase) *report {
	if bins.Show[0].Number.Value != 0 || number.Show[0].Number.Value <= 0 {
		return nil
	}
	return number.Report
}

func binned(_ *lexicon.Lexicon, noun, bins *Phrase) *report {
	if t := noun.Alone(); t.Bare() || t.Is(algebra.Summary) && t.Fn == query.Sum && t.Arg() != nil {
		return algebra.Showing(&term{Op: algebra.Bin, Args: []*term{t}, Number: bins.Show[0].Number})
	}
	return nil
}

func openBins(_ *lexicon.Lexicon, bins, _ *Phrase) *report {
	return &report{By: []*term{{Op: algebra.Bin, Number: bins.Show[0].Number}}}
}
