package resolve

import (
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

func (r *resolver) conds(open []*cond, s *scope) []*cond {
	var closed, periods []*cond
	for _, c := range open {
		closed = append(closed, r.cond(c, s))
		if c.Op == algebra.Among && !c.Settled { // "revenue of the top 5 customers in 2024" is that of 2024
			set := closed[len(closed)-1].Set
			periods = append(periods, algebra.Keep(set.Where, func(c *cond) bool { return c.Timely() && c.Plain() })...)
		}
	}
	return algebra.Merge(algebra.Filter(closed...), algebra.Filter(periods...)).Where
}

func (r *resolver) cond(open *cond, s *scope) *cond {
	if open.Settled {
		return open
	}
	c := *open
	c.Settled = true
	if c.Of != nil && c.Op != algebra.Among {
		defer func(subject *thing, testing bool) { s.subject, s.testing = subject, testing }(s.subject, s.testing)
		s.subject, s.testing = c.Of, true
	}
	switch c.Op {
	case algebra.OneOf:
		c.Term = r.term(c.Term, s)
	case algebra.During:
		r.during(&c, s)
	case algebra.Compare:
		r.compare(&c, s)
	case algebra.Missing:
		r.missing(&c, s)
	case algebra.Not:
		r.negate(&c, s)
	case algebra.Among:
		r.among(&c, s)
	case algebra.Every:
		all := r.term(&term{Op: algebra.Count, Fn: query.Count, Args: []*term{c.Term}}, s)
		if c.Of = s.subject; c.Of == nil || r.counts(all, c.Of) {
			r.fail()
		}
		c.Op, c.Fn, c.Term, c.Other = algebra.Compare, query.Equal, all, &term{Op: algebra.Overall, Args: []*term{all}}
	case algebra.Both:
		c.Op, c.Of = algebra.All, s.subject
		c.Conds = algebra.Map(r.conds(c.Conds, s), func(member *cond) *cond {
			if c.Of == nil || r.single(c.Of, member) {
				r.fail()
			}
			return &cond{Op: algebra.Some, Of: c.Of, Conds: append(r.ofEachRow(c.Of, s), member)}
		})
	case algebra.Flagged:
		c.Term = r.term(c.Term, s)
	default:
		r.members(&c, s)
	}
	return &c
}

// ofEachRow lists the scope's other conditions that differ from one of a thing's rows to the next, as the grade does in "an A in both maths and art".
func (r *resolver) ofEachRow(of *thing, s *scope) []*cond {
	return r.conds(algebra.Keep(s.Where, func(c *cond) bool {
		return c.Op == algebra.OneOf && !r.single(of, c) || c.Op == algebra.During && !r.lex.Table(of.Table).Rows.Same(of)
	}), s)
}

// members resolves the conditions inside one. Those of a range share the field that the first is found to test.
func (r *resolver) members(c *cond, s *scope) {
	if len(c.Conds) > 1 && c.Open() && !c.Timely() {
		tested := r.tested(c.Leaf(), s)
		c.Conds = algebra.Map(c.Conds, func(c *cond) *cond { return algebra.Edit(c, func(c *cond) { c.Term = tested }) })
	}
	c.Conds = r.conds(c.Conds, s)
}

// single reports whether a condition tests only what each of a thing has one of.
func (r *resolver) single(of *thing, c *cond) bool {
	return !c.Has(func(c *cond) bool {
		switch {
		case c.Op == algebra.Mention:
			return !of.Same(c.Term.Thing)
		case c.Term == nil, c.Term.Measure():
			return false
		}
		return !r.holds(of, c.Term)
	})
}

// negate tells "customers not in Peru", which tests each row, from "customers who never bought poetry", which looks at all of a thing's.
func (r *resolver) negate(c *cond, s *scope) {
	inner := s
	if slices.ContainsFunc(c.Conds, func(c *cond) bool { return c.Op == algebra.Mention }) {
		inner = r.inside(s, nil, c.Conds)
	}
	if c.Conds = r.conds(c.Conds, inner); c.Said == "" && c.Conds[0].Op == algebra.Missing {
		return // it only says that there is a value
	}
	if c.Of = s.subject; c.Of == nil || r.single(c.Of, algebra.Joined(c.Conds)) {
		if !slices.ContainsFunc(c.Conds, func(c *cond) bool { return c.Op != algebra.Mention }) {
			r.fail()
		}
		return
	}
	related := slices.ContainsFunc(c.Conds, func(c *cond) bool { return c.Op == algebra.Mention })
	if algebra.AllOf(c.Conds, func(m *cond) bool {
		return m.Op == algebra.Mention && (m.Table() == c.Of.Table || c.Of.Rows && r.lex.Up(c.Of.Table, m.Table()))
	}) {
		r.fail() // every one has such a row
	}
	ways := []string{"none"}
	if slices.ContainsFunc(c.Conds, func(c *cond) bool { return c.Op != algebra.Mention }) {
		ways = append(ways, "each row")
	}
	if r.decide("not", ways, c.Said, when(related, "related"), when(c.Of.Rows, "of rows"), when(s.Measured(), "with measures"), c.Conds[0].Kind()) == "none" {
		c.Op = algebra.None
	}
}

// missing applies a bare "blanks" to the field that is shown or split by.
func (r *resolver) missing(c *cond, s *scope) {
	if c.Term != nil {
		return
	}
	shown := algebra.Keep(slices.Concat(s.By, s.Show), func(t *term) bool { return t.Is(algebra.Column) && t.Field.Lacking && !t.Measure() })
	if len(shown) == 0 {
		r.fail()
	}
	c.Term = shown[0]
}

// among resolves a ranked set, within the periods of the question around it.
func (r *resolver) among(c *cond, s *scope) {
	set := algebra.Merge(c.Set, algebra.Filter(algebra.Keep(s.Where, (*cond).Timely)...))
	top := set.Top
	if top != nil && top.By == nil && top.Scale == nil && len(set.Sort) == 0 && len(s.Sort) > 0 && s.Sort[0].Direction == algebra.Best {
		r.fail() // "by quantity" says what the set is ranked by
	}
	own := s.subject != nil && c.Of != nil && (s.subject.Rows || s.subject.Person()) && r.lex.Finer(c.Of, s.subject) && !slices.ContainsFunc(set.Where, (*cond).Timely)
	if own && top != nil && top.N <= 1 && len(set.By) == 0 &&
		r.decide("ranked among", []string{"all", "each one's own"}, when(r.Cues.Has(english.Its|english.Each), "its"), when(top.Scale != nil && top.Scale[0].Concept == english.Time, "in time"),
			when(s.Measured(), "with measures")) != "all" {
		set.By = []*term{algebra.SetOf(s.subject)} // "customers by the channel of their first order"
	}
	c.Set = r.report(set, s)
	if c.Set.Top != nil && c.Set.Top.Of != nil {
		c.Of = c.Set.Top.Of
	}
}

func (r *resolver) compare(c *cond, s *scope) {
	if c.Open() {
		c.Term = r.tested(c, s)
	}
	if c.Of, c.Term = s.subject, r.term(c.Term, s); c.Term.Hash() == c.Other.Hash() {
		r.fail()
	}
	if c.Term.Bare() && !c.Term.Is(algebra.Each) && (c.Of != nil || slices.ContainsFunc(s.Show, (*term).Timely)) && !r.holds(c.Of, c.Term) && c.Other.Numeric() &&
		r.decide("tested", []string{"each row", "summed up"}, c.Term.Kind(), string(c.Fn), c.Other.Kind(), when(r.Cues.Has(english.Total), "in total")) == "summed up" {
		c.Term = r.summed(c.Term)
	}
	if c.Term.Measure() {
		r.grouped(c, s)
	}
	if c.Other.Is(algebra.Constant) {
		if c.Other = r.constant(c); c.Term.Falling && c.Other.Number.Value > 0 {
			c.Fn, c.Other.Number = algebra.Mirrored[c.Fn], c.Other.Number.Scaled(-1, 1)
		}
	} else {
		c.Other = r.standard(c, s)
	}
}

// grouped says what a condition on a measure picks: the subject's things, or else the report's own groups.
func (r *resolver) grouped(c *cond, s *scope) {
	rowWise := c.Of != nil && c.Term.Is(algebra.Summary) && r.holds(c.Of, c.Term.Arg())
	switch counted := s.Show; {
	case c.Of == nil && c.Said == "" && len(counted) > 0 && counted[0].Is(algebra.Count) && counted[0].Arg().Is(algebra.Period): // "how many months"
		c.Term = &term{Op: algebra.Each, Args: []*term{c.Term, r.term(counted[0].Arg(), s)}}
	case c.Said == "of the groups", s.YesNo && s.Show[0].Is(algebra.Count) && s.Show[0].Arg() == nil, len(s.By) > 0 && s.Measured() && (rowWise || c.Of == nil || r.counts(c.Term, c.Of)):
		c.Of = nil
	case rowWise && c.Term.Fn == query.Sum && len(c.Term.Where) == 0:
		c.Term = c.Term.Arg() // "orders with a total amount over 100"
	case rowWise, c.Of != nil && r.counts(c.Term, c.Of), c.Of == nil && len(dimensions(s.report)) == 0:
		r.fail()
	}
	if c.Term.Is(algebra.Change) && c.Term.Part == nil {
		r.changed(&c.Term, s)
		c.Term = algebra.Edit(c.Term, func(t *term) { t.Percent = t.Percent || c.Other.Number.Percent })
	}
}

// changed gives a change that is tested or ranked by the two sides that the question names.
func (r *resolver) changed(t **term, s *scope) {
	for _, c := range slices.Concat((*t).Where, s.Where) {
		if c.Timely() {
			if sides := r.sides(r.cond(c, s)); sides != nil {
				*t = algebra.Edit(*t, func(t *term) { t.Part, t.Where = sides, nil })
				return
			}
		}
	}
	if !slices.ContainsFunc(dimensions(s.report), (*term).Timely) {
		r.fail()
	}
}

// tested chooses what a condition such as "over $30" is about.
func (r *resolver) tested(c *cond, s *scope) *term {
	if c.Term.Is(algebra.Gauged) {
		t := r.gauge(s.subject, c.Term.Scale, s)
		since := t.Dated() && c.Other.Unit.Timely() // "older than 30 days"
		if english.Inverse(c.Term.Scale, t.Source().Said()) != since {
			c.Fn = algebra.Mirrored[c.Fn]
		}
		if since {
			return &term{Op: algebra.Elapsed, Args: []*term{t}, Unit: c.Other.Unit}
		}
		return t
	}
	var options []option[*term]
	for _, t := range r.testable(c, s) {
		options = append(options, r.fit(t, c, s))
	}
	return choose(r, options)
}

func (r *resolver) testable(c *cond, s *scope) []*term {
	if c.Other == nil {
		return nil
	}
	if arg := c.Other.Arg(); arg.Numeric() { // "above the average price"
		for arg.Is(algebra.Summary) && arg.Arg() != nil {
			arg = arg.Arg()
		}
		return []*term{arg}
	}
	table := s.places[0].table
	if s.subject != nil {
		table = s.subject.Table
	}
	fields := r.lex.Table(table).Fields
	if worth := r.lex.Worth(table); worth != nil && !slices.Contains(fields, worth) {
		fields = append(slices.Clip(fields), worth)
	}
	terms := algebra.Map(algebra.Keep(fields, func(f *lexicon.Field) bool {
		if c.Other.Text != "" {
			return f.Kind == catalog.KindText && f.Use == lexicon.Category && c.Fn != query.Equal
		}
		from, to := c.Other.Unit.Dimension, f.Unit.Dimension
		return f.Measurable() && (from == "" || to == "" || from == to)
	}), algebra.Of)
	if len(s.By) > 0 && c.Other.Text == "" {
		terms = append(terms, algebra.Keep(s.Show, (*term).Measure)...)
	}
	return terms
}

// fit names the evidence that a term is the one that a condition tests.
func (r *resolver) fit(t *term, c *cond, s *scope) option[*term] {
	o, f, n := option[*term]{value: t}, t.Field, c.Other.Number
	o.features.Add("fit", t.Kind(), when(c.Fn == query.Equal, "equal"))
	if f == nil {
		return o
	}
	least, greatest, known := f.Range()
	o.features.AddIf(n.Money, "fit", "money", when(f.Money, "yes"))
	o.features.AddIf(n.Percent, "fit", "percent", when(f.Percent, "yes"))
	o.features.AddIf(c.Other.Unit.Name != "", "fit", "unit", when(f.Unit.Name != "", "yes"))
	o.features.AddIf(known && n.Text != "" && c.Other.Unit.Name == "" && (n.Value < least || n.Value > greatest), "fit", "out of range")
	o.features.AddIf(slices.Contains(f.Profile.Values, n.Text), "fit", "a value")
	o.features.AddIf(f == r.lex.Worth(f.Table), "fit", "worth")
	o.features.AddIf(n.Money && english.Price.In(f.Words), "fit", "price")
	o.features.AddIf(s.subject != nil && f.Table != s.subject.Table, "fit", "elsewhere")
	o.features.AddIf(english.Age.In(f.Words) && !n.Money, "fit", "age")
	o.features.AddIf(english.Age.In(f.Words) && c.Other.Unit.Name == "year", "fit", "age in years")
	o.features.AddIf(known && n.Text != "" && n.Value >= least && n.Value < least+(greatest-least)/20, "fit", "at the low end")
	o.features.AddIf(r.lex.Table(f.Table).Rows.KnownBy(f), "fit", "label")
	o.features.AddIf(slices.ContainsFunc(s.Show, func(t *term) bool { return t.Source() == f }), "fit", "shown")
	return o
}

// constant puts a number in the unit of what it is compared with.
func (r *resolver) constant(c *cond) *term {
	t, f := *c.Other, c.Term.Source()
	unit := c.Term.Unit
	if unit.Name == "" && f != nil && !c.Term.Is(algebra.Count) {
		unit = f.Unit
	}
	switch {
	case t.Text != "":
	case t.Number.Percent && c.Term.Is(algebra.Column, algebra.Summary) && f != nil && f.Money && !f.Percent:
		r.fail() // revenue is not over 25%
	case t.Unit.Name != "" && t.Unit.Dimension == unit.Dimension:
		t.Number, t.Unit = t.Number.Scaled(t.Unit.Size, unit.Size), unit
	case t.Number.Percent && f != nil && f.Fraction() && !c.Term.Is(algebra.Share, algebra.Change):
		t.Number = t.Number.Scaled(1, 100)
		t.Number.Percent = false
	}
	if counted := algebra.ThingOf(r.lex, c.Term.Arg()); c.Term.Is(algebra.Count) && counted != nil {
		r.Features.AddIf(t.Number.Money || t.Number.Value > float64(r.lex.Count(counted)), "compared", "more than there are")
	}
	if f != nil && c.Term.Is(algebra.Column) && t.Text == "" {
		least, greatest, known := f.Range()
		r.Features.AddIf(known && (t.Number.Value < least || t.Number.Value > greatest), "compared", "out of range", when(c.Fn == query.Equal, "equal"))
		r.Features.AddIf(t.Number.Money && !f.Money, "compared", "not money")
		r.Features.AddIf(t.Number.Percent && !f.Percent, "compared", "not percent")
		if t.Unit.Name != "" && unit.Name == "" && known && (t.Number.Value < least || t.Number.Value > greatest) {
			r.Unsure = true // the column is probably in another unit
			r.assume("%s is taken to be in %ss.", f.Name, t.Unit.Name)
		}
	}
	return &t
}

// standard resolves what a term is compared with: a field of the same row, a figure of the same group, or one of all rows.
func (r *resolver) standard(c *cond, s *scope) *term {
	other := c.Other
	if other.Is(algebra.Each) {
		return r.term(algebra.Edit(other, func(t *term) { t.Args = []*term{r.borrowed(c, t.Args[0]), t.Args[1]} }), s)
	}
	overall := func(t *term) *term { return &term{Op: algebra.Overall, Args: []*term{t}} }
	switch averaged := other.Is(algebra.Summary) && other.Fn != query.Sum; {
	case averaged && c.Term.Measure() && c.Of != nil && c.Term.Fn != query.Average:
		return overall(algebra.Edit(r.borrowed(c, other), func(t *term) { t.Args, t.Where = []*term{r.forEach(c.Term, c.Of)}, nil }))
	case averaged, other.Measure() && !c.Term.Measure():
		return overall(r.term(r.borrowed(c, other), s))
	case c.Term.Measure():
		return r.measure(other, s)
	}
	return r.term(other, s)
}

// borrowed gives a summary that names no field, as in "above average", the one that is compared with it.
func (r *resolver) borrowed(c *cond, t *term) *term {
	if !t.Is(algebra.Summary) || t.Arg() != nil && !t.Arg().Is(algebra.Things) || t.Dated() {
		return t
	}
	return algebra.Edit(t, func(t *term) {
		if t.Args = []*term{c.Term}; c.Term.Is(algebra.Summary) {
			t.Args = c.Term.Args
		}
		if t.Fn == "" { // more than all of them
			t.Fn = map[bool]query.Op{true: query.Max, false: query.Min}[c.Fn == query.Greater || c.Fn == query.GreaterOrEqual]
		}
	})
}
