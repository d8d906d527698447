package grammar

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// wrap changes each term that a phrase shows. It gives nil if the change does for any, or if the phrase is ranked.
func wrap(r *report, change func(*term) *term) *report {
	if r.Top != nil || r.Limit > 0 || r.Everything {
		return nil
	}
	var show []*term
	for _, t := range r.Show {
		if t = change(t); t == nil {
			return nil
		}
		show = append(show, t)
	}
	return algebra.Edit(r, func(r *report) { r.Show, r.Distinct = show, false })
}

func over(op algebra.Op, t *term) *term { return &term{Op: op, Args: []*term{t}} }

func count(_ *lexicon.Lexicon, _, noun *Phrase) *report {
	return wrap(noun.Report, func(t *term) *term {
		switch {
		case t.Is(algebra.Count) || t.Is(algebra.Summary) && t.Fn == query.Sum || t.Is(algebra.Elapsed):
			return t
		case t.Measure() || !t.Is(algebra.Things, algebra.Column, algebra.Period) || t.Dated() && t.Verb,
			t.Is(algebra.Column) && t.Field.Money && t.Numeric() && !english.Single.In(t.Field.Words):
			return nil
		}
		counted := over(algebra.Count, t)
		if noun.Distinct {
			counted.Fn = query.Count // of different values
		}
		return counted
	})
}

var functions = map[english.Role]query.Op{
	english.Sum: query.Sum, english.Average: query.Average, english.Median: query.Median, english.Minimum: query.Min, english.Maximum: query.Max,
	english.Deviation: query.StdDev, english.Variance: query.Variance, english.Percentile: query.Percentile,
}

// aggregate gives the open summary that a word such as "average" or "highest" stands for, or nil.
func aggregate(word *Phrase) *term {
	if word.Class == "percentile" {
		if n := word.Show[0].Number; n.Value > 0 && n.Value < 100 {
			return &term{Op: algebra.Summary, Fn: query.Percentile, Number: n}
		}
		return nil
	}
	if word.Class != Extreme {
		return &term{Op: algebra.Summary, Fn: functions[word.role()]}
	}
	if top := word.Top; top.N == 0 && !top.Common {
		fn := query.Max
		if top.Direction == algebra.Ascending || top.Direction == algebra.Worst {
			fn = query.Min
		}
		return &term{Op: algebra.Summary, Fn: fn, Scale: top.Scale}
	}
	return nil
}

func summarise(_ *lexicon.Lexicon, word, noun *Phrase) *report {
	summary := aggregate(word)
	if summary == nil {
		return nil
	}
	extreme := summary.Fn == query.Min || summary.Fn == query.Max
	return wrap(noun.Report, func(t *term) *term {
		switch {
		case summary.Fn == query.Sum && t.Measure() && t.Arg() != nil || summary.Fn == query.Sum && t.Is(algebra.Count):
			return t
		case summary.Fn == query.Sum && (t.Is(algebra.Things) || t.Is(algebra.Column) && t.Plural && !t.Numeric()):
			return &term{Op: algebra.Count, Args: []*term{t}, Fn: query.Sum} // resolve may take it for their amount
		case t.Is(algebra.Things) && word.Class == Extreme, extreme && t.Is(algebra.Summary) && t.Dated(), t.Is(algebra.Period, algebra.Bin, algebra.Running, algebra.Rolling), t.Is(algebra.Summary) && t.Arg() == nil,
			t.Is(algebra.Column) && t.Field.Use == lexicon.Key && !extreme,
			word.Class == Extreme && !t.Numeric() && !t.Dated() && !slices.Contains([]english.Role{english.Highest, english.Lowest}, word.role()),
			t.Is(algebra.Column) && !t.Numeric() && !extreme && t.Field.Use != lexicon.Flag && !t.Field.Kind.Numeric():
			return nil
		}
		return algebra.Edit(summary, func(s *term) {
			if s.Args = []*term{t}; word.Class == Extreme && word.Top.Direction == algebra.Worst && english.Adverse.In(t.Source().Said()) {
				s.Fn = query.Max // the worst delay is the longest
			}
		})
	})
}

// summariseEach sums up a figure that is first worked out for each group: "average orders per customer".
func summariseEach(lex *lexicon.Lexicon, word, noun *Phrase) *report {
	summary := aggregate(word)
	if summary == nil || summary.Fn == query.Sum || summary.Scale != nil && !noun.Show[0].Numeric() && word.Tag != nil && summary.Scale[0].Concept != "extent" || len(noun.By) != 1 || len(noun.Show) != 1 || noun.Top != nil {
		return nil
	}
	for p := range noun.Walk {
		if p.Production == "split" && !p.Left.Lead.Has(english.Per|english.Each) {
			return nil // "by" never means "over"
		}
	}
	inner, group := figure(algebra.Showing(noun.Show[0])), noun.By[0]
	if inner == nil || !group.Is(algebra.Things, algebra.Column, algebra.Period) {
		return nil
	}
	each := &term{Op: algebra.Each, Args: []*term{inner, group}, Thing: algebra.ThingOf(lex, group)}
	return algebra.Edit(noun.Report, func(r *report) {
		r.Show, r.By = []*term{algebra.Edit(summary, func(s *term) { s.Args = []*term{each} })}, nil
	})
}

// firstDate reads "first order" as the date of it.
func firstDate(_ *lexicon.Lexicon, word, noun *Phrase) *report {
	summary := aggregate(word)
	if summary == nil || len(summary.Scale) == 0 || summary.Scale[0].Concept != english.Time || !noun.Only().Is(algebra.Things) {
		return nil
	}
	return wrap(noun.Report, func(t *term) *term { return algebra.Edit(summary, func(s *term) { s.Args = []*term{t} }) })
}

func percentile(_ *lexicon.Lexicon, number, _ *Phrase) *report { return number.Report }

func openMeasure(_ *lexicon.Lexicon, word, _ *Phrase) *report {
	ops := map[Class]algebra.Op{"count": algebra.Count, "share": algebra.Share, "running": algebra.Running,
		"retention": algebra.Retention}
	if word.Class == "change" {
		return algebra.Showing(changeOf(word))
	}
	if op, ok := ops[word.Class]; ok {
		return algebra.Showing(&term{Op: op})
	}
	if summary := aggregate(word); summary != nil {
		return algebra.Showing(summary)
	}
	return nil
}

func gauged(_ *lexicon.Lexicon, adjective, _ *Phrase) *report {
	return algebra.Showing(gauge(adjective.Tag.Scale))
}

func weighted(_ *lexicon.Lexicon, noun, by *Phrase) *report {
	t, weight := noun.Alone(), by.Show[0].Arg()
	if by.Show[0].Fn != "" || !weight.Bare() || !t.Is(algebra.Summary) || t.Fn != query.Average || !t.Arg().Bare() {
		return nil
	}
	return calculated(query.Divide, algebra.Summarise(query.Sum, calculated(query.Multiply, t.Arg(), weight).Show[0]), algebra.Summarise(query.Sum, weight))
}

func spanOf(_ *lexicon.Lexicon, _, noun *Phrase) *report {
	t := noun.Show[0]
	if len(noun.Show) > 1 || !t.Bare() && !t.Dated() {
		return nil
	}
	return algebra.Edit(noun.Report, func(r *report) { r.Show = []*term{algebra.Summarise(query.Min, t), algebra.Summarise(query.Max, t)} })
}

func calculated(fn query.Op, a, b *term) *report {
	if a == nil || b == nil {
		return nil
	}
	return algebra.Showing(&term{Op: algebra.Arithmetic, Fn: fn, Args: []*term{a, b}})
}

func per(lex *lexicon.Lexicon, a, b *Phrase) *report {
	top, bottom := figure(a.Report), b.Alone()
	if thing := algebra.ThingOf(lex, bottom); thing != nil && !bottom.Numeric() {
		if top.Bare() && thing.Rows && thing.Table == top.Table() {
			return algebra.Showing(algebra.Summarise(query.Average, top))
		}
		return calculated(query.Divide, top, over(algebra.Count, bottom))
	}
	return calculated(query.Divide, top, figure(b.Report))
}

var operations = map[english.Role]query.Op{english.Divided: query.Divide, english.Times: query.Multiply, english.Minus: query.Subtract, english.Plus: query.Add,
	"correlation": query.Correlation}

func operand(_ *lexicon.Lexicon, word, b *Phrase) *report {
	if t := key(b.Report); t != nil {
		return algebra.Showing(&term{Op: algebra.Arithmetic, Fn: operations[word.role()], Args: []*term{t}})
	}
	return nil
}

// arithmetic binds as on paper: products before sums, and from the left.
func arithmetic(_ *lexicon.Lexicon, a, operand *Phrase) *report {
	fn, left, right := operand.Show[0].Fn, key(a.Report), operand.Show[0].Arg()
	product := func(fn query.Op) bool { return fn == query.Multiply || fn == query.Divide }
	switch bracketed := func(p *Phrase) bool { return p.Lead.Has(english.Bracket) }; {
	case fn == query.Correlation && left.Numeric() && right.Numeric():
		return algebra.Showing(&term{Op: algebra.Correlation, Args: []*term{left, right}})
	case fn == query.Subtract && left.Dated() && right.Dated():
		return algebra.Showing(&term{Op: algebra.Elapsed, Args: []*term{right, left}})
	case fn == "" || fn == query.Correlation || !left.Numeric() || !right.Numeric() || left.Is(algebra.Constant) && (right.Is(algebra.Constant) || fn == query.Add),
		fn == query.Add && left.Is(algebra.Count) != right.Is(algebra.Count), operand.Left.Tag.Unusual && right.Is(algebra.Constant) && fn == query.Divide,
		left.Is(algebra.Arithmetic) && product(fn) && !product(left.Fn) && !bracketed(a),
		right.Is(algebra.Arithmetic) && (product(fn) || !product(right.Fn)) && !bracketed(operand.Right):
		return nil
	}
	return calculated(fn, left, right)
}

// pair gives the two figures that a phrase shows.
func pair(r *report) (a, b *term) {
	if len(r.Show) != 2 || r.Top != nil {
		return nil, nil
	}
	a, b = figure(algebra.Showing(r.Show[0])), figure(algebra.Showing(r.Show[1]))
	if a.Is(algebra.Summary) && a.Arg() == nil && b.Is(algebra.Summary) { // "the highest and the lowest price"
		a = algebra.Edit(a, func(t *term) { t.Args = b.Args })
	}
	return a, b
}

// ofPair puts a function of a phrase's two figures in their place.
func ofPair(r *report, op algebra.Op, fn query.Op) *report {
	a, b := pair(r)
	if a == nil || b == nil || a.Is(algebra.Change) || b.Is(algebra.Change) {
		return nil
	}
	return algebra.Edit(r, func(r *report) { r.Show = []*term{{Op: op, Fn: fn, Args: []*term{a, b}}} })
}

func ratio(_ *lexicon.Lexicon, _, noun *Phrase) *report {
	if len(noun.Show) == 2 {
		return ofPair(noun.Report, algebra.Arithmetic, query.Divide)
	}
	return transform(noun.Report, &term{Op: algebra.Change, Fn: query.Divide})
}

func ratioOfSides(_ *lexicon.Lexicon, _, test *Phrase) *report {
	if c := single(test); c == nil || c.Op != algebra.Versus {
		return nil
	}
	return &report{Show: []*term{{Op: algebra.Change, Fn: query.Divide, Args: []*term{{Op: algebra.Count}}}}, Where: test.Where}
}

func correlation(_ *lexicon.Lexicon, _, noun *Phrase) *report {
	if noun.Only().Is(algebra.Correlation) {
		return noun.Report
	}
	return ofPair(noun.Report, algebra.Correlation, "")
}

// varies reads how a number relates to a category as its average in each.
func varies(_ *lexicon.Lexicon, _, noun *Phrase) *report {
	numbers, groups := algebra.Keep(noun.Show, (*term).Numeric), algebra.Keep(noun.Show, func(t *term) bool { return t.Is(algebra.Column) && !t.Numeric() })
	if len(noun.Show) != 2 || len(numbers) != 1 || len(groups) != 1 || noun.Top != nil {
		return nil
	}
	if numbers[0].Bare() {
		numbers[0] = algebra.Summarise(query.Average, numbers[0])
	}
	return algebra.Edit(noun.Report, func(r *report) { r.Show, r.By = numbers, slices.Concat(r.By, groups) })
}

func convert(_ *lexicon.Lexicon, noun, unit *Phrase) *report {
	t, to := noun.Alone(), unit.Show[0].Unit
	switch {
	case t.Is(algebra.Elapsed) && to.Timely():
		return algebra.Showing(algebra.Edit(t, func(t *term) { t.Unit = to }))
	case !t.Is(algebra.Column) || !t.Bare():
		return nil
	case t.Field.Unit.Dimension == "" || t.Field.Unit.Name == to.Name:
		return noun.Report
	case t.Field.Unit.Dimension != to.Dimension:
		return nil
	}
	return algebra.Showing(&term{Op: algebra.Converted, Args: []*term{t}, Unit: to})
}

func moment(t *term) bool { return t.Dated() || t.Is(algebra.Things) }

func span(_ *lexicon.Lexicon, a, b *Phrase) *report {
	if from, to := a.Alone(), b.Alone(); moment(from) && moment(to) && from.Hash() != to.Hash() {
		return algebra.Showing(&term{Op: algebra.Elapsed, Args: []*term{from, to}})
	}
	return nil
}

func lasting(unit *Phrase, ends ...*term) *report {
	t := &term{Op: algebra.Elapsed, Args: ends}
	if unit.Class == Unit {
		if t.Unit = unit.Show[0].Unit; !t.Unit.Timely() {
			return nil
		}
	}
	return algebra.Showing(t)
}

func elapsed(_ *lexicon.Lexicon, unit, span *Phrase) *report {
	return lasting(unit, span.Show[0].Args...)
}

func elapsedTo(_ *lexicon.Lexicon, unit, date *Phrase) *report {
	if !date.Alone().Dated() {
		return nil
	}
	return lasting(unit, nil, date.Alone())
}

func elapsedSince(_ *lexicon.Lexicon, unit, since *Phrase) *report {
	if t := since.Show[0]; t.Fn == "" && t.Arg().Dated() {
		return lasting(unit, t.Arg())
	}
	return nil
}
