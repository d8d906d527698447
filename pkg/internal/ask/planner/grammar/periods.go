package grammar

import (
	"slices"
	"time"

	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

func periodRange(_ *lexicon.Lexicon, a, b *Phrase) *report {
	left, right := single(a), single(b)
	if left == nil || right == nil {
		return nil
	}
	if left.Term.Is(algebra.Period) && left.Op == algebra.Compare && right.Op == algebra.Compare { // hours of the day
		return algebra.Filter(&cond{Op: algebra.All, Conds: slices.Concat(openEnded(left, query.GreaterOrEqual).Where, openEnded(right, query.Less).Where)})
	}
	if left.Op != algebra.During || right.Op != algebra.During || len(left.Ends)+len(right.Ends) > 0 || right.Term != nil || left.Period.To.IsZero() {
		return nil
	}
	from, to := english.Align(left.Period, right.Period)
	if from.From.IsZero() || to.To.IsZero() || !from.From.Before(to.From) {
		return nil
	}
	return algebra.Filter(&cond{Op: algebra.During, Term: left.Term, Ends: []english.Period{from, to}, Said: left.Said + " to " + right.Said,
		Period: english.Period{From: from.From, To: to.To, Yearless: from.Yearless}})
}

func bound(_ *lexicon.Lexicon, word, test *Phrase) *report {
	return openEnded(single(test), comparisons[word.role()])
}

// openEnded makes all the time before or after a period, or an hour.
func openEnded(c *cond, fn query.Op) *report {
	switch {
	case c == nil:
		return nil
	case c.Op == algebra.Compare && c.Term.Is(algebra.Period):
		if fn == query.Greater {
			fn = query.GreaterOrEqual // 9:05 is after 9
		}
		return algebra.Filter(algebra.Edit(c, func(c *cond) { c.Fn = fn }))
	case c.Op != algebra.During || c.Period.From.IsZero() || c.Period.To.IsZero() || len(c.Ends) > 0 && fn != query.GreaterOrEqual:
		return nil
	}
	p := c.Period
	ends := map[query.Op][2]time.Time{query.Greater: {p.To}, query.GreaterOrEqual: {p.From}, query.Less: {1: p.From}, query.LessOrEqual: {1: p.To}}[fn]
	words := map[query.Op]string{query.Greater: "after ", query.GreaterOrEqual: "since ", query.Less: "before ", query.LessOrEqual: "up to "}[fn]
	return algebra.Filter(&cond{Op: algebra.During, Term: c.Term, Said: words + c.Said, Period: english.Period{From: ends[0], To: ends[1], Yearless: p.Yearless}})
}

// everSince reads a closing "since" as all the time after the period that the question names.
func everSince(_ *lexicon.Lexicon, test, _ *Phrase) *report {
	if slices.ContainsFunc(test.Where, (*cond).Timely) || test.Where[0].Op != algebra.Mention {
		return nil
	}
	return algebra.Merge(test.Report, algebra.Filter(&cond{Op: algebra.During, Said: "since then"}))
}

// apart reads "more than 3 days after the due date" as a test of the time between two dates.
func apart(_ *lexicon.Lexicon, length, side *Phrase) *report {
	c, from := single(length), single(side)
	if c == nil || from == nil || c.Op != algebra.Compare || !c.Open() || !c.Other.Unit.Timely() || from.Op != algebra.Compare || !from.Open() || !from.Other.Dated() {
		return nil
	}
	ends := []*term{from.Other, nil}
	if from.Fn == query.Less {
		slices.Reverse(ends)
	}
	return algebra.Filter(algebra.Edit(c, func(c *cond) { c.Term = &term{Op: algebra.Elapsed, Args: ends, Unit: c.Other.Unit} }))
}

// datedBy gives such a test the other of its two dates: "delivered | more than 3 days after the due date".
func datedBy(_ *lexicon.Lexicon, date, test *Phrase) *report {
	c := single(test)
	if c == nil || !c.Term.Is(algebra.Elapsed) || !slices.Contains(c.Term.Args, nil) || !date.Alone().Dated() {
		return nil
	}
	ends := slices.Clone(c.Term.Args)
	ends[slices.Index(ends, nil)] = date.Alone()
	return algebra.Filter(algebra.Edit(c, func(c *cond) { c.Term = algebra.Edit(c.Term, func(t *term) { t.Args = ends }) }))
}
