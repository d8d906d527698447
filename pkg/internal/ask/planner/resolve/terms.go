package resolve

import (
	"cmp"
	"slices"

	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/feature"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// term fills in what is open in a term. A bare number stays bare.
func (r *resolver) term(open *term, s *scope) *term {
	if open == nil {
		return r.fail()
	}
	if open.Settled {
		return open
	}
	if len(open.Where) > 0 {
		s = r.inside(s, open, open.Where)
		t := r.measure(algebra.Edit(open, func(t *term) { t.Where = nil }), s)
		return settled(algebra.Edit(t, func(t *term) { t.Where = slices.Concat(t.Where, r.conds(open.Where, s)) }))
	}
	t := *open
	switch t.Op {
	case algebra.Column:
		if t.Field.Broken != nil {
			r.Refusal = "The definition of " + t.Field.Name + " no longer works: " + t.Field.Broken.Error() + "."
		}
		return open
	case algebra.Gauged:
		return r.gauge(s.subject, t.Scale, s)
	case algebra.Period:
		return r.period(open, s)
	case algebra.Count:
		return r.count(open, s)
	case algebra.Summary:
		return r.summary(open, s)
	case algebra.Elapsed:
		return r.elapsed(open, s)
	case algebra.Bin:
		return r.bin(open, s)
	case algebra.Each:
		group := r.term(t.Args[1], s)
		if t.Args[0].Bare() && t.Args[0].Kind() != "amount" && !t.Args[0].Is(algebra.Arithmetic) {
			return r.fail() // only what adds up has a total for each
		}
		const few = 15
		of := algebra.ThingOf(r.lex, group)
		r.Features.Add("each of", group.Kind(), when(of != nil && r.lex.Count(of) < few, "few"))
		t.Args, t.Thing = []*term{r.measure(t.Args[0], s), group}, algebra.ThingOf(r.lex, group)
	case algebra.Arithmetic:
		t.Args = r.operands(t.Args, s)
	case algebra.Correlation:
		t.Args = r.correlated(t.Args, s)
	case algebra.Retention:
		t.Args = []*term{algebra.SetOf(r.returning(t.Arg(), s))}
		t.Args = append(t.Args, r.firstDate(t.Args[0].Thing, s))
	case algebra.Share, algebra.Change, algebra.Running, algebra.Rolling:
		t.Args = []*term{r.transformed(open, s)}
		t.Part = r.conds(t.Part, r.inside(s, t.Args[0], t.Part))
		if t.Is(algebra.Share) && t.Part != nil && algebra.AllOf(t.Part, func(c *cond) bool { return r.idle(c, t.Args[0], s) }) {
			return r.fail() // the part is the whole
		}
	default:
		return open
	}
	return &t
}

// measure resolves a term, and sums it up if it is bare.
func (r *resolver) measure(open *term, s *scope) *term {
	if open.Is(algebra.Things) {
		open = &term{Op: algebra.Count, Args: []*term{open}}
	}
	t := r.term(open, s)
	if t.Bare() {
		return r.summed(t)
	}
	return t
}

// summed sums up a bare number, as is usual for its kind.
func (r *resolver) summed(t *term) *term {
	if t.Is(algebra.Arithmetic) && t.Fn != query.Multiply && algebra.AllOf(t.Args, (*term).Bare) {
		return settled(algebra.Summed(t))
	}
	if r.decide("adds", []string{"sum", "average"}, t.Kind(), when(r.Cues.Has(english.Total|english.Much), "in total"), t.Kind()+" "+shapeOf(t.Source()),
		when(r.Cues.Has(english.Vs|english.Apart), "compared "+t.Kind())) == "sum" {
		return settled(algebra.Summarise(query.Sum, t))
	}
	if t.Is(algebra.Column) {
		r.assume("%s is averaged, since it does not add up.", t.Field.Name)
	}
	return settled(algebra.Summarise(query.Average, t))
}

// shapeOf says how a field's values lie. Levels, such as heights, keep near each other, and amounts do not.
func shapeOf(f *lexicon.Field) string {
	const near = 6
	switch least, greatest, known := cmp.Or(f, &lexicon.Field{}).Range(); {
	case !known:
		return "of no known range"
	case least <= 0:
		return "from zero"
	case greatest < near*least:
		return "near each other"
	}
	return "far apart"
}

// operands puts the operands of a calculation on one level: if one is a measure, all are.
func (r *resolver) operands(args []*term, s *scope) []*term {
	measured := slices.ContainsFunc(args, (*term).Measure)
	return algebra.Map(args, func(arg *term) *term {
		if measured {
			return r.measure(arg, s)
		}
		return r.term(arg, s)
	})
}

// idle reports whether a condition leaves out none of what a measure takes in, or counts the very values that it picks.
func (r *resolver) idle(c *cond, measure *term, s *scope) bool {
	tested, counted := c.Leaf(), algebra.ThingOf(r.lex, measure.Arg())
	switch f := tested.Term.Source(); {
	case c.Op == algebra.Mention:
		return r.lex.Up(measure.Table(), c.Table())
	case f == nil:
		return false
	case f == measure.Source():
		return tested.Other.Is(algebra.Constant) && tested.Other.Number.Value == 0
	case measure.Is(algebra.Count) && counted != nil && !counted.Rows && counted.Key == f:
		return true
	}
	return c.Op != algebra.Compare && slices.ContainsFunc(s.Where, func(other *cond) bool { return other.Hash() == c.Hash() })
}

// correlated works a measure out for each row of the number that it is set against.
func (r *resolver) correlated(args []*term, s *scope) []*term {
	args = algebra.Map(args, func(arg *term) *term { return r.term(arg, s) })
	for i, arg := range args {
		if other := args[1-i]; other.Table() != "" {
			if arg.Bare() && arg.Kind() == "amount" && r.lex.Relation(arg.Table(), other.Table()) == "up" &&
				r.decide("correlated", []string{"by row", "summed up"}, when(r.Cues.Has(english.Its|english.Own), "its")) == "summed up" {
				arg = algebra.Summed(arg)
			}
			if !arg.Measure() {
				continue
			}
			args[i] = r.forEach(arg, r.lex.Table(other.Table()).Rows)
		}
	}
	return args
}

// transformed gives the measure of which a share, a change or the like is taken.
func (r *resolver) transformed(t *term, s *scope) *term {
	if t.Arg() == nil {
		return r.usual(t.Kind(), nil, r.inside(s, nil, t.Part))
	}
	inner := r.measure(t.Arg(), s)
	if t.Is(algebra.Share, algebra.Running) && inner.Is(algebra.Summary) && inner.Fn != query.Sum {
		return r.fail()
	}
	return inner
}

// usual chooses a measure for a purpose where the question names none. It is to tell apart each of a thing, which may be nil.
func (r *resolver) usual(purpose string, of *thing, s *scope) *term {
	if sale := slices.ContainsFunc(s.Where, func(c *cond) bool { return c.Kind() == "mention verb" }); sale && purpose == "rank" && of != nil && r.lex.Sold(of) != nil {
		return settled(algebra.Summarise(query.Sum, algebra.Of(r.lex.Sold(of)))) // "best selling"
	}
	var options []option[*term]
	for _, o := range r.countable(of, s) {
		o.features.Add("usual", purpose, "count")
		options = append(options, option[*term]{algebra.CountOf(o.value), o.features})
	}
	from := s.places[0].table
	if of != nil {
		from = of.Table
	}
	if f := r.lex.Worth(from); f != nil {
		worth := algebra.Of(f)
		if !r.holds(of, worth) {
			worth = algebra.Summarise(query.Sum, worth)
		}
		o := option[*term]{worth, feature.List{feature.New("usual", purpose, "worth"+when(f == r.lex.Table(f.Table).Revenue, " revenue"))}}
		o.features.AddIf(s.Top != nil && s.Top.Direction < algebra.Best, "usual", purpose, "worth", "most")
		options = append(options, o)
	}
	return settled(choose(r, options))
}

// countable lists what a count may be of when the question does not say. Each of a thing, which may be nil, must have several.
func (r *resolver) countable(of *thing, s *scope) (options []option[*thing]) {
	add := func(t *thing, source string) {
		if (of == nil || r.lex.Finer(t, of)) && !slices.ContainsFunc(options, func(o option[*thing]) bool { return o.value.Same(t) }) {
			options = append(options, option[*thing]{t, feature.List{feature.New("counted", source)}})
		}
	}
	for _, t := range s.Mentioned() {
		add(t, "mentioned")
	}
	for _, p := range s.places {
		add(r.lex.Table(p.table).Counted(), p.part)
	}
	if of != nil {
		for _, t := range r.lex.Records(of) {
			add(t, "records")
		}
	}
	return options
}

func (r *resolver) count(t *term, s *scope) *term {
	arg := t.Arg()
	if arg == nil {
		var of *thing
		if dims := dimensions(s.report); s.testing {
			of = s.subject
		} else if len(dims) > 0 {
			of = algebra.ThingOf(r.lex, dims[0])
		}
		arg = algebra.SetOf(choose(r, r.countable(of, s)))
	}
	if arg.Is(algebra.Period) {
		return settled(&term{Op: algebra.Count, Args: []*term{r.term(arg, s)}})
	}
	of := algebra.ThingOf(r.lex, arg)
	ways := map[string]*term{"different": algebra.CountOf(of)}
	table := r.lex.Table(arg.Table())
	if sold := r.lex.Sold(of); t.Arg() == nil && table.Quantity != nil {
		ways["units"] = algebra.Summarise(query.Sum, algebra.Of(table.Quantity))
	} else if sold != nil && t.Fn != query.Count && !arg.AsRows {
		ways["units"] = algebra.Summarise(query.Sum, algebra.Of(sold))
	}
	switch {
	case t.Fn == query.Count:
	case arg.Is(algebra.Things):
		if t.Fn == query.Sum && of.Rows && table.Worth != nil {
			ways["amount"] = algebra.Summarise(query.Sum, algebra.Of(table.Worth))
		}
	case arg.Numeric():
		ways["sum"] = algebra.Summarise(query.Sum, arg)
		fallthrough
	default:
		ways["rows"] = algebra.CountOf(table.Counted())
		if arg.Field.Use == lexicon.Flag {
			ways["rows"].Where = []*cond{{Op: algebra.Flagged, Term: arg}}
		} else if arg.Field.Lacking {
			ways["rows"] = &term{Op: algebra.Count, Args: []*term{arg}}
		}
	}
	names := algebra.Keep([]string{"different", "rows", "sum", "units", "amount"}, func(way string) bool { return ways[way] != nil })
	sale := slices.ContainsFunc(s.Where, func(c *cond) bool { return c.Kind() == "mention verb" })
	r.Features.AddIf(of.Rows && slices.ContainsFunc(s.Where, func(c *cond) bool { return c.Op == algebra.OneOf && of.KnownBy(c.Term.Field) }), "count", "of one")
	way := r.decide("count", names, t.Arg().Kind(), when(sale && t.Arg() == nil, "open, of a deed"), when(sale, "of a deed"), when(t.Fn == query.Sum, "total"+when(english.Money.In(of.Words), " money")),
		when(arg.Field != nil && arg.Field.Money, "money"), when(arg.Field != nil && arg.Field.Profile.Distinct*2 > table.Size, "varied"))
	return settled(ways[way])
}

func (r *resolver) summary(open *term, s *scope) *term {
	t, arg := *open, open.Arg()
	switch {
	case open.Dated() && arg.Is(algebra.Things):
		arg = r.dateOf(r.inside(s, arg, nil))
	case t.Scale != nil && t.Scale[0].Concept == english.Time && t.Fn == query.Max && arg.Source() != nil && arg.Source().Balance:
		return settled(algebra.Summarise(query.Sum, algebra.Of(arg.Source()))) // the total of a balance is its latest
	case len(t.Scale) == 1 && t.Scale[0].Concept == english.Time && arg.Numeric():
		return r.fail() // "the latest price" is that of the latest row
	case arg == nil && t.Scale != nil:
		arg = r.gauge(s.subject, t.Scale, s)
	case arg == nil || arg.Is(algebra.Things):
		arg = r.worth(arg, s)
	case arg.Is(algebra.Count) && arg.Arg().Numeric(): // "average number of rooms" names a column
		arg = arg.Arg()
	case arg.Is(algebra.Each) && r.holds(arg.Thing, arg.Arg()) && arg.Arg().Bare():
		arg = arg.Arg()
	case arg.Is(algebra.Column) && arg.Field.Aggregated && arg.Field.Summand == nil, arg.Is(algebra.Share, algebra.Arithmetic) && arg.Measure():
		if t.Fn != query.Average {
			return r.fail()
		}
		return r.term(arg, s)
	}
	if t.Scale != nil && english.Inverse(t.Scale, arg.Source().Said()) {
		t.Fn = map[query.Op]query.Op{query.Min: query.Max, query.Max: query.Min}[t.Fn]
	}
	t.Args, t.Scale = []*term{r.spread(t.Fn, arg, s)}, nil
	return settled(&t)
}

// worth gives the amount that says how big one of some things is: "average order".
func (r *resolver) worth(things *term, s *scope) *term {
	table := s.places[0].table
	if things != nil {
		table = things.Table()
	}
	f := r.lex.Worth(table)
	switch {
	case f == nil:
		return r.fail()
	case things == nil || r.lex.Holds(things.Thing, f):
		return algebra.Of(f)
	}
	return &term{Op: algebra.Each, Args: []*term{algebra.Summarise(query.Sum, algebra.Of(f)), things}, Thing: things.Thing}
}

// spread says what a summary is taken over: the rows, or the totals of each of some things that the question names.
func (r *resolver) spread(fn query.Op, arg *term, s *scope) *term {
	row := arg
	switch {
	case arg.Is(algebra.Each):
		return r.term(arg, s)
	case arg.Is(algebra.Summary) && arg.Fn == query.Sum: // "average total cost"
		row = arg.Arg()
	case arg.Is(algebra.Column) && arg.Field.Summand != nil:
		row = algebra.Of(arg.Field.Summand)
	case arg.Measure():
		row = nil
	}
	var options []option[*term]
	if row != nil {
		options = append(options, option[*term]{row, feature.List{feature.New("over", "rows", arg.Kind())}})
	}
	for _, c := range s.Where {
		of := c.Of
		if c.Op == algebra.Mention {
			of = algebra.ThingOf(r.lex, c.Term)
		}
		if (c.Op == algebra.Mention || c.Op == algebra.Among) && of != nil && fn != query.Sum && arg.Numeric() && !r.holds(of, arg) && !r.counts(arg, of) &&
			(row == nil || !r.holds(of, row) && (row.Field == nil || row.Field.Use != lexicon.Level)) {
			options = append(options, option[*term]{&term{Op: algebra.Each, Args: []*term{arg, algebra.SetOf(of)}, Thing: of},
				feature.List{feature.New("over", "each", arg.Kind()), feature.New("over", "each", c.Kind(), c.Term.Kind()), feature.New("over", "each", when(len(s.By) > 0, "split"))}})
		}
	}
	return r.term(choose(r, options), s)
}

// counts reports whether a term counts something of which each of a thing has only one.
func (r *resolver) counts(t *term, of *thing) bool {
	counted := algebra.ThingOf(r.lex, t.Arg())
	return t.Is(algebra.Count) && counted != nil && !t.Arg().Numeric() && !r.lex.Finer(counted, of)
}

// gauge chooses the field that an adjective such as "old" measures.
func (r *resolver) gauge(of *thing, scale []english.Gauge, s *scope) *term {
	table := s.places[0].table
	if of != nil {
		table = of.Table
	}
	var options []option[*term]
	for i, f := range r.lex.Gauges(table, scale) {
		if i > 0 && f.Table != table && options[0].value.Table() == table {
			continue // a book that has a price is not dear by its sales
		}
		o := option[*term]{value: algebra.Of(f)}
		o.features.Add("gauge", when(i == 0, "first")+when(f.Table != table, " elsewhere"))
		o.features.AddIf(slices.ContainsFunc(s.Show, func(t *term) bool { return t.Source() == f }), "gauge", "shown")
		options = append(options, o)
	}
	return choose(r, options)
}

// dimension resolves something to split by. A measure splits the things that are counted, each by its own figure.
func (r *resolver) dimension(open *term, s *scope) *term {
	if open.Is(algebra.Count) && open.Arg().Bare() { // "by number of bedrooms"
		open = open.Arg()
	}
	t := r.term(open, s)
	if t.Is(algebra.Things) && t.Thing.Key == nil && len(t.Thing.Labels) == 0 && len(s.figures()) > 0 {
		return r.fail() // nothing tells such rows apart
	}
	if !t.Measure() {
		return t
	}
	return r.forEach(t, s.subject)
}

func (r *resolver) forEach(t *term, of *thing) *term {
	if of == nil || r.counts(t, of) || t.Is(algebra.Summary) && r.holds(of, t.Arg()) {
		return r.fail()
	}
	return settled(&term{Op: algebra.Each, Args: []*term{t, algebra.SetOf(of)}, Thing: of})
}

// bin leaves alone a whole number that has few values.
func (r *resolver) bin(open *term, s *scope) *term {
	const few = 12
	t := open.Arg()
	switch ages := r.lex.Gauges(s.places[0].table, []english.Gauge{{Concept: english.Age}}); {
	case t != nil:
	case open.Label != "decade":
		t = r.worth(nil, s)
	case len(ages) > 0 && r.decide("decade", []string{"of age", "of time"}) == "of age":
		t = algebra.Of(ages[0])
	default:
		t = r.split(r.dateOf(s), english.Grain{Unit: query.Year})
	}
	if f := t.Field; open.Number.Value == 0 && f != nil && f.Profile.Distinct <= few {
		return t
	}
	return settled(algebra.Edit(open, func(bin *term) { bin.Args = []*term{r.dimension(t, s)} }))
}
