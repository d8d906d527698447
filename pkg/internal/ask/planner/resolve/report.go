package resolve

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// report resolves a whole question, or a set inside one.
func (r *resolver) report(open *report, outer *scope) *report {
	closed := *open
	if outer == nil {
		closed = *r.lift(r.asked(r.axes(binned(open))))
	}
	closed.Show = borrowArguments(closed.Show)
	s := r.scope(algebra.Edit(&closed, func(*report) {}), outer)
	if len(s.places) == 0 {
		r.fail()
	}
	closed.Where = r.conds(r.emptyPeriods(&closed), s)
	closed.Where = r.consistent(closed.Where)
	r.groups(&closed, s)
	r.sideBySide(&closed)
	if outer == nil {
		closed.Show = r.countThings(&closed, s)
	}
	closed.Show = algebra.Map(closed.Show, func(t *term) *term { return r.term(t, s) })
	r.sumNumbers(&closed, s)
	if closed.YesNo && slices.ContainsFunc(closed.Show, func(t *term) bool { return t.Measure() && !t.Is(algebra.Count) }) {
		r.fail()
	}
	r.series(&closed, s)
	r.rank(&closed, s)
	r.Features.AddIf(s.date == nil && slices.ContainsFunc(closed.Where, func(c *cond) bool { return c.Op == algebra.New }), "verify", "date unused")
	r.sort(&closed, s)
	r.observe(&closed)
	r.doubt(&closed, s)
	for _, date := range append(algebra.Map(closed.By, (*term).Arg), s.date) { // one with no first order belongs to no period of it
		if dated := (&cond{Op: algebra.Not, Settled: true, Conds: []*cond{{Op: algebra.Missing, Term: date}}}); date.Is(algebra.Each) && date.Dated() {
			closed.Where = algebra.Merge(algebra.Filter(closed.Where...), algebra.Filter(dated)).Where
		}
	}
	if outer == nil {
		r.repeats(&closed, s)
		r.partialEnds(&closed)
	}
	closed.Show = r.once(closed.Show)
	return &closed
}

// once drops the terms that turned out to be the same as one before.
func (r *resolver) once(terms []*term) (kept []*term) {
	for _, t := range terms {
		twice := slices.ContainsFunc(kept, func(other *term) bool { return other.Hash() == t.Hash() })
		if r.Features.AddIf(twice, "said twice"); !twice {
			kept = append(kept, settled(t))
		}
	}
	return kept
}

func settled(t *term) *term { return algebra.Edit(t, func(t *term) { t.Settled = true }) }

// binned gives bins that name no number the one that the question does name, and counts the rows in bins that are all that is shown.
func binned(open *report) *report {
	edited := *open
	if i := slices.IndexFunc(open.By, func(t *term) bool { return t.Is(algebra.Bin) && t.Arg() == nil }); i >= 0 {
		number := func(t *term) bool { return t.Bare() || t.Is(algebra.Bin) && t.Arg() != nil }
		if j := slices.IndexFunc(slices.Concat(open.By, open.Show), number); j >= 0 {
			of := slices.Concat(open.By, open.Show)[j]
			other := func(t *term) bool { return t != of && t != open.By[i] }
			bin := algebra.Edit(open.By[i], func(t *term) {
				if t.Args = []*term{of}; of.Is(algebra.Bin) {
					t.Args = of.Args
				}
			})
			edited.By, edited.Show = append(algebra.Keep(open.By, other), bin), algebra.Keep(open.Show, other)
		}
	}
	if len(edited.Show) == 1 && edited.Show[0].Is(algebra.Bin) {
		edited.By, edited.Show = slices.Concat(edited.By, edited.Show), nil
	}
	return &edited
}

// asked says what a question asks for when it only has conditions or groups, and whether that is just yes or no.
func (r *resolver) asked(open *report) *report {
	asked := *open
	if r.Opening.Has(english.Whether) && len(open.By) == 0 && (!open.Measured() || open.Show[0].Is(algebra.Count)) {
		asked.YesNo = r.decide("yes or no", []string{"yes", "no"}, open.Kind(), when(r.Cues.Has(english.Ask|english.List), "asks"),
			when(len(open.Show) > 1, "several"), when(open.Top != nil, "ranked"), when(r.Cues.Has(english.Its|english.Them|english.Which), "of which")) == "yes"
	}
	switch whole := open.Everything && open.Show[0].Is(algebra.Count); {
	case len(open.Show) > 0 && !whole:
	case asked.YesNo && r.inTotal(&asked):
		asked.Show = []*term{{Op: algebra.Count}}
	case len(open.By) > 0 || asked.YesNo && slices.ContainsFunc(open.Where, func(c *cond) bool { return c.Term.Measure() }):
		asked.Show = []*term{{Op: algebra.Count}}
	case open.Table() != "":
		asked.Show = []*term{{Op: algebra.Things, Thing: r.lex.Table(open.Table()).Rows, Plural: true}}
		if top := open.Top; top != nil {
			asked.Top = algebra.Edit(top, func(top *algebra.Rank) { top.Of = asked.Show[0].Thing })
		}
	case len(r.lex.Tables) == 1:
		asked.Show = []*term{algebra.SetOf(r.lex.Tables[0].Rows)}
	default:
		r.fail()
	}
	return &asked
}

// inTotal says whether a question of yes or no tests the total of an amount, as "did sales exceed 1,000" does, and if so makes it.
func (r *resolver) inTotal(asked *report) bool {
	i := slices.IndexFunc(asked.Where, func(c *cond) bool { return c.Op == algebra.Compare && c.Term.Bare() && c.Term.Kind() == "amount" })
	if i < 0 || r.decide("whether", []string{"of a row", "of the total"}, asked.Where[i].Other.Kind(), when(r.Cues.Has(english.The), "any")) == "of a row" {
		return false
	}
	asked.Where = slices.Clone(asked.Where)
	asked.Where[i] = algebra.Edit(asked.Where[i], func(c *cond) { c.Term = algebra.Summed(c.Term) })
	return true
}

// lift ranks in place where the question asks about each of a ranked set: "the price of the cheapest book".
func (r *resolver) lift(open *report) *report {
	i := slices.IndexFunc(open.Where, func(c *cond) bool { return c.Op == algebra.Among && !c.Settled })
	if i < 0 || open.Top != nil || open.Limit > 0 || len(open.By) > 0 || open.Where[i].Of == nil || algebra.ThingOf(r.lex, open.Where[i].Set.Show[0]) == nil {
		return open
	}
	set, of := open.Where[i].Set, open.Where[i].Of
	held := func(t *term) bool {
		return t.Is(algebra.Column) && !t.Measure() && r.lex.Holds(of, t.Field) || t.Is(algebra.Things) && !r.lex.Finer(t.Thing, of)
	}
	lifted := *open
	lifted.Where = slices.Concat(open.Where[:i], open.Where[i+1:], []*cond{{Op: algebra.Mention, Term: set.Show[0]}})
	if !algebra.AllOf(open.Show, held) {
		if !algebra.AllOf(open.Show, func(t *term) bool { return held(t) || t.Numeric() && !t.Is(algebra.Share) }) ||
			r.decide("ranked set", []string{"together", "each"}, open.Show[0].Kind()+string(open.Show[0].Fn), when(set.Show[0].Plural, "several")) != "each" {
			return open
		}
		lifted.Show = slices.Concat(set.Show, open.Show)
	}
	return algebra.Merge(&lifted, algebra.Edit(set, func(set *report) { set.Show = nil }))
}

// borrowArguments lets a measure that names nothing share its neighbour's: "lowest and highest price".
func borrowArguments(show []*term) []*term {
	show = slices.Clone(show)
	for i, t := range show {
		if t.Arg() != nil || !t.Is(algebra.Summary, algebra.Share, algebra.Change, algebra.Running) || t.Part != nil {
			continue
		}
		for _, other := range slices.Concat(show[i+1:], show[:i]) {
			arg := other
			if t.Op == algebra.Summary && other.Is(algebra.Summary) {
				arg = other.Arg()
			}
			if arg.Numeric() && (arg.Arg() != nil || !arg.Is(algebra.Summary, algebra.Share, algebra.Change, algebra.Running)) {
				show[i] = algebra.Edit(t, func(t *term) { t.Args = []*term{arg} })
				break
			}
		}
	}
	return algebra.Keep(show, func(t *term) bool { // "revenue and its share" shows the revenue once
		return !slices.ContainsFunc(show, func(other *term) bool { return other.Arg() == t && (other.Op != algebra.Summary || t.Bare()) })
	})
}

// emptyPeriods reads "months with no orders" as a count of zero, among all periods. It gives the report's conditions.
func (r *resolver) emptyPeriods(closed *report) []*cond {
	shown, counted := closed.Show[0], false
	if shown.Is(algebra.Count) && shown.Arg().Is(algebra.Period) && len(closed.By) == 0 {
		shown, counted = shown.Arg(), true
	}
	if !shown.Timely() {
		return closed.Where
	}
	var conds []*cond
	for _, c := range closed.Where {
		if c.Op == algebra.Not && (c.Leaf().Op == algebra.Mention || c.Said == string(english.No)) && !c.Settled || c.Op == algebra.Missing && (c.Term == nil || !c.Term.Field.Lacking) {
			if shown.Is(algebra.Column) {
				shown = &term{Op: algebra.Period, Grain: english.Grain{Unit: query.Day}, Args: []*term{shown}}
			}
			closed.Show, closed.Fill, closed.Counted = []*term{shown}, true, counted
			conds = append(conds, c.Conds...)
			c = &cond{Op: algebra.Compare, Fn: query.Equal, Term: &term{Op: algebra.Count}, Other: algebra.Number(0), Said: "of the groups"}
		}
		conds = append(conds, c)
	}
	return conds
}

// sideBySide splits a report by whatever it compares with "vs". Sides that are no values of one field get a column each.
func (r *resolver) sideBySide(closed *report) {
	for _, c := range closed.Where {
		if (c.Op == algebra.Versus || c.Op == algebra.Any) && closed.Measured() {
			r.Features.AddIf(r.Cues.Has(english.Apart|english.Pair), "sides", string(c.Op), "compared")
			r.Features.AddIf(r.Cues.Has(english.Total), "sides", string(c.Op), "in total")
			r.Features.AddIf(r.Opening.Has(english.Whether), "sides", string(c.Op), "whether")
			r.Features.Add("sides", string(c.Op), closed.Show[0].Kind()+string(closed.Show[0].Fn))
		}
		if c.Op != algebra.Versus || slices.ContainsFunc(closed.Show, func(t *term) bool { return t.Is(algebra.Change) }) {
			continue
		}
		side, by := c.Conds[0].Leaf(), (*term)(nil)
		switch alike := func(same func(*cond) bool) bool {
			return algebra.AllOf(c.Conds, func(o *cond) bool {
				return o.Leaf().Op == side.Op && o.Leaf().Term.Hash() == side.Term.Hash() && same(o)
			})
		}; {
		case side.Op == algebra.OneOf && alike(func(o *cond) bool { return len(o.Values) == 1 }),
			side.Op == algebra.Flagged && alike(func(*cond) bool { return true }),
			side.Op == algebra.Compare && alike(func(o *cond) bool { return o.Fn == query.Equal }):
			by = side.Term
		case side.Op == algebra.During && alike(func(o *cond) bool { return o.Period.Unit == side.Period.Unit && o.Period.Unit != "" }):
			by = r.split(side.Term, english.Grain{Unit: side.Period.Unit, Cyclic: side.Period.Yearless && side.Period.Unit == query.Month})
		default:
			closed.Show = forEachSide(closed.Show, c.Conds)
			continue
		}
		if !slices.ContainsFunc(slices.Concat(closed.By, closed.Show), func(t *term) bool { return t.Hash() == by.Hash() }) {
			closed.By = slices.Concat([]*term{by}, closed.By)
		}
	}
}

func forEachSide(show []*term, sides []*cond) (all []*term) {
	for _, t := range show {
		if !t.Numeric() && !t.Is(algebra.Things) {
			all = append(all, t)
			continue
		}
		for _, side := range sides {
			all = append(all, algebra.Edit(t, func(t *term) { t.Where, t.Settled = append(slices.Clip(t.Where), side), false }))
		}
	}
	return all
}

// countThings says whether things that are named bare are listed or counted: "orders by month".
func (r *resolver) countThings(closed *report, s *scope) []*term {
	var show []*term
	for i, t := range closed.Show {
		of := algebra.ThingOf(r.lex, t)
		countable := t.Is(algebra.Things) || t.Is(algebra.Column) && t.Plural && !t.Numeric() && !t.Dated() && (len(closed.By) > 0 || closed.Distinct)
		if t.Settled || of == nil || !countable || closed.Everything || closed.YesNo || closed.Top != nil && of.Same(closed.Top.Of) && len(closed.By) == 0 {
			show = append(show, t)
			continue
		}
		ways, worth := []string{"list", "count"}, r.lex.Table(of.Table).Worth
		if len(closed.Show) == 1 && len(closed.By) == 0 && len(of.Labels) > 0 && of.Rows && !closed.Distinct && !r.Cues.Has(english.Total|english.Vs) &&
			!slices.ContainsFunc(closed.Where, (*cond).Timely) && len(closed.Where) > 0 {
			ways = ways[:1] // things that have names are listed
		}
		if of.Rows && worth != nil && english.Money.In(of.Words) {
			ways = append(ways, "amount")
		}
		figures := slices.ContainsFunc(closed.Show, (*term).Numeric)
		split := when(len(closed.By) > 0, "split")
		switch r.decide("things", ways, split+" "+r.opening(), split+when(figures, " with figures")+when(figures && i == 0, ", first"), t.Kind(),
			when(len(closed.Show) > 1 && !figures, "with fields"), when(closed.Distinct, "distinct"), when(closed.Top != nil, "ranked"),
			when(r.Cues.Has(english.That|english.With), "described"), when(len(of.Labels) > 0, "named"+split),
			when(split == "" && len(s.Where) > 0 && algebra.AllOf(s.Where, (*cond).Timely), "of a period, "+r.opening()), when(len(closed.Sort) > 0, "sorted"), when(r.Opening == 0 && split == "" && r.many(of, s), "many"), when(r.Cues.Has(english.Total), "in total")) {
		case "count":
			show = append(show, &term{Op: algebra.Count, Args: []*term{t}})
		case "amount":
			show = append(show, algebra.Summarise(query.Sum, algebra.Of(worth)), algebra.CountOf(of))
		default:
			show = append(show, t)
		}
	}
	return show
}

// many reports whether the conditions leave more nameless rows than anyone would read.
func (r *resolver) many(of *thing, s *scope) bool {
	const readable, narrowing = 100, 4
	rows := r.lex.Count(of)
	for _, c := range s.Where {
		if f := c.Leaf().Term.Source(); c.Leaf().Op == algebra.OneOf && f != nil {
			rows /= max(1, f.Profile.Distinct)
		} else {
			rows /= narrowing * narrowing
		}
	}
	return len(of.Labels) == 0 && len(s.Where) > 0 && rows > readable
}

// dimensions lists what tells the report's rows apart.
func dimensions(r *report) []*term {
	return slices.Concat(r.By, algebra.Keep(r.Show, func(t *term) bool { return !t.Numeric() && !t.Measure() }))
}

// holds reports whether each of a thing has one value of a term.
func (r *resolver) holds(of *thing, t *term) bool {
	if t == nil {
		return true
	}
	if of == nil || t.Measure() {
		return false
	}
	if t.Is(algebra.Each) {
		return t.Thing != nil && !r.lex.Finer(t.Thing, of)
	}
	return (t.Field == nil || r.lex.Holds(of, t.Field)) && algebra.AllOf(t.Args, func(arg *term) bool { return r.holds(of, arg) })
}

// sumNumbers says whether the numbers that are named bare are shown as they stand or summed up.
func (r *resolver) sumNumbers(closed *report, s *scope) {
	isBare := func(t *term) bool { return t.Bare() && !t.Settled }
	bare := algebra.Keep(closed.Show, isBare)
	if len(bare) == 0 || r.Literal {
		return
	}
	t, dims := bare[0], dimensions(closed)
	held := slices.ContainsFunc(dims, func(d *term) bool { return r.holds(algebra.ThingOf(r.lex, d), t) })
	pinned := slices.ContainsFunc(closed.Where, func(c *cond) bool {
		f := c.Term.Source()
		return (c.Op == algebra.OneOf || c.Fn == query.Equal) && f != nil && r.holds(r.lex.ThingOf(f), t)
	})
	shape := when(len(closed.By) > 0, "split") + when(len(dims) > len(closed.By), " with fields") + when(held, ", held")
	if r.decide("number", []string{"as it stands", "summed up"}, t.Kind(), shape, when(shape == "", t.Kind()+" alone"), when(shape == "", r.opening()),
		when(closed.Measured(), "with measures"), when(pinned, "of one row"), when(t.Plural, "plural "+t.Kind()), when(closed.Distinct, "distinct"),
		when(slices.ContainsFunc(s.Mentioned(), func(of *thing) bool { return r.holds(of, t) }), "of things"),
		when(closed.Top != nil && r.holds(closed.Top.Of, t), "of the ranked"), when(r.Cues.Has(english.Vs|english.Apart), "compared"+when(len(bare) > 1, " with a number")), when(len(closed.Sort) > 0, "sorted"),
		when(r.Cues.Has(english.Total|english.Much), "in total")) != "summed up" {
		return
	}
	closed.Show = algebra.Map(closed.Show, func(t *term) *term {
		if isBare(t) {
			return r.summed(t)
		}
		return t
	})
}

// repeats says whether a list of values shows each only once.
func (r *resolver) repeats(closed *report, s *scope) {
	unique := func(t *term) bool {
		return t.Is(algebra.Things) || t.Settled || t.Field != nil && t.Field.Profile.Unique && len(closed.Show) == 1
	}
	if closed.Distinct || closed.Measured() || closed.Top != nil || slices.ContainsFunc(closed.Show, unique) || algebra.AllOf(closed.Show, (*term).Numeric) {
		return
	}
	t := closed.Show[0]
	closed.Distinct = r.decide("values", []string{"once", "for each row"}, t.Kind(), when(len(closed.Show) > 1, "several"), r.opening(),
		when(s.subject != nil && s.subject.Rows, "of rows"), when(len(closed.Sort) > 0, "sorted"), when(len(closed.Where) == 0, "all"),
		when(r.Opening.Has(english.Which) && !r.Opening.Has(english.Be), "which of them"),
		when(t.Field != nil && t.Field.Use == lexicon.Category && t.Field.Profile.Distinct*10 < r.lex.Table(t.Field.Table).Size, "few")) == "once"
}

// series gives a change its two sides, or else it and its like the time that they run along.
func (r *resolver) series(closed *report, s *scope) {
	for i, t := range closed.Show {
		switch dims := dimensions(closed); {
		case t.Is(algebra.Share) && t.Part == nil && len(dims) == 0:
			r.fail()
		case t.Is(algebra.Change) && t.Part == nil && !slices.ContainsFunc(dims, (*term).Timely):
			closed.Show[i] = r.contrast(t, closed)
		}
		if t = closed.Show[i]; t.Is(algebra.Change, algebra.Running, algebra.Rolling, algebra.Retention) && t.Part == nil &&
			!slices.ContainsFunc(dimensions(closed), (*term).Timely) {
			closed.By = append(slices.Clip(closed.By), r.term(&term{Op: algebra.Period, Grain: t.Grain}, s))
		}
	}
}

// contrast takes the two sides of a change from the report's conditions, and widens those to hold both.
func (r *resolver) contrast(t *term, closed *report) *term {
	i := slices.IndexFunc(closed.Where, func(c *cond) bool { return r.sides(c) != nil })
	if i < 0 {
		if t.Fn == query.Divide {
			return r.fail()
		}
		return t
	}
	sides := r.sides(closed.Where[i])
	closed.Where = slices.Clone(closed.Where)
	closed.Where[i] = &cond{Op: algebra.Any, Conds: sides, Settled: true}
	return algebra.Edit(t, func(t *term) { t.Part = sides })
}

// sides gives the two sides that a condition names, the earlier or the baseline first. One period is set against the one before.
func (r *resolver) sides(c *cond) []*cond {
	during := func(p english.Period) *cond { return &cond{Op: algebra.During, Term: c.Term, Period: p, Settled: true} }
	switch {
	case (c.Op == algebra.Versus || c.Op == algebra.Any) && len(c.Conds) == 2:
		if c.Timely() && c.Conds[0].Period.From.Before(c.Conds[1].Period.From) {
			return c.Conds
		}
		return []*cond{c.Conds[1], c.Conds[0]}
	case len(c.Ends) == 2:
		return algebra.Map(c.Ends, during)
	case c.Op == algebra.During && c.Period.Unit != "" && !c.Period.Yearless:
		return []*cond{during(c.Period.Shifted(c.Period.Unit, -1)), c}
	}
	return nil
}
