package grammar

import (
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// single is the one condition of a test, or nil.
func single(test *Phrase) *cond {
	if test.Class != Test || len(test.Where) != 1 {
		return nil
	}
	return test.Where[0]
}

// rivals reports whether no row can meet both conditions, since each gives the same field another value.
func rivals(a, b *cond) bool {
	if a.Op == algebra.Not || b.Op == algebra.Not {
		return false
	}
	a, b = a.Leaf(), b.Leaf()
	pins := func(c *cond) bool {
		return c.Op == algebra.OneOf || c.Op == algebra.Compare && c.Fn == query.Equal ||
			c.Op == algebra.During && !c.Period.From.IsZero() && !c.Period.To.IsZero()
	}
	if b.Term == nil && a.Op == algebra.During {
		b = algebra.Edit(b, func(c *cond) { c.Term = a.Term })
	}
	return a.Excludes(b) || b.Excludes(a) || pins(a) && a.Op == b.Op && pins(b) && (a.Term.Hash() == b.Term.Hash() || b.Term == nil) && a.Hash() != b.Hash()
}

func and(_ *lexicon.Lexicon, a, b *Phrase) *report {
	if left, right := a.Where[len(a.Where)-1], b.Where[0]; rivals(left, right) && left.Leaf().Period.Yearless == right.Leaf().Period.Yearless {
		return nil
	}
	return algebra.Merge(a.Report, b.Report)
}

func joining(op algebra.Test, a, b *cond) *report {
	members := func(c *cond) []*cond {
		if c.Op == op {
			return c.Conds
		}
		return []*cond{c}
	}
	if a.Op == algebra.Compare && b.Op == algebra.Compare && a.Other.Is(algebra.Constant) && a.Other.Unit.Name == "" && b.Other.Is(algebra.Constant) { // "36 vs 60 months"
		a = algebra.Edit(a, func(c *cond) {
			if c.Other = algebra.Edit(c.Other, func(t *term) { t.Unit = b.Other.Unit }); c.Term == nil {
				c.Term = b.Term
			}
		})
	}
	if t := a.Leaf().Term; b.Open() && t != nil && !t.Is(algebra.Gauged) {
		b = about(b, t)
	}
	if b == nil {
		return nil
	}
	return algebra.Filter(&cond{Op: op, Conds: slices.Concat(members(a), members(b))})
}

func either(_ *lexicon.Lexicon, a, b *Phrase) *report {
	if algebra.AllOf(a.Where, isMention) != algebra.AllOf(b.Where, isMention) || len(a.Where) > 1 && len(b.Where) == 1 && rivals(a.Where[len(a.Where)-1], b.Where[0]) ||
		len(a.Where) == 1 && len(b.Where) > 1 && rivals(a.Where[0], b.Where[0]) {
		return nil
	}
	return joining(algebra.Any, algebra.Joined(a.Where), algebra.Joined(b.Where))
}

// alike joins two tests that end in values of one field.
func alike(op algebra.Test) builder {
	return func(_ *lexicon.Lexicon, a, b *Phrase) *report {
		left, right := a.Where[len(a.Where)-1], b.Where[len(b.Where)-1]
		if op != algebra.Both && len(a.Where)+len(b.Where) > 2 || len(left.Conds) > 0 && left.Op != op && left.Op != algebra.Any ||
			!rivals(left, right) && (op != algebra.Versus || right.Op != algebra.Not || !right.Excludes(left)) {
			return nil
		}
		return joining(op, algebra.Joined(a.Where), algebra.Joined(b.Where))
	}
}

func versus(_ *lexicon.Lexicon, a, b *Phrase) *report {
	left, right := single(a), single(b)
	switch {
	case left == nil || right == nil || left.Timely() != right.Timely():
		return nil
	case isMention(right) && b.Guesses() && left.Op == algebra.Flagged: // "organic vs conventional"
		right = negated(left)
	case isMention(left) || isMention(right), left.Op == algebra.OneOf && right.Op == algebra.OneOf && twins(left.Term.Field, right.Term.Field):
		return nil
	}
	return joining(algebra.Versus, left, right)
}

// twins reports whether two fields are of one sort and yet not the same, as a ship country and a customer's country are.
func twins(a, b *lexicon.Field) bool {
	return a != nil && b != nil && a != b && len(a.Words) > 0 && slices.Contains(b.Words, a.Words[len(a.Words)-1])
}

func otherwise(_ *lexicon.Lexicon, test, _ *Phrase) *report {
	if c := single(test); c != nil && c.Plain() && !c.Open() && c.Op != algebra.Versus {
		return joining(algebra.Versus, c, negated(c))
	}
	return nil
}

func not(_ *lexicon.Lexicon, word, test *Phrase) *report {
	c := negated(test.Where...)
	if inner := single(test); inner != nil && inner.Op == algebra.Versus || inner == nil && strings.EqualFold(word.Tag.Said, "non") {
		return nil
	}
	c.Said = string(word.role())
	return &report{Where: []*cond{c}, Prefer: test.Prefer}
}

// about tells an open condition what it tests, or gives nil where the types do not fit.
func about(c *cond, t *term) *cond {
	if len(c.Conds) > 0 {
		inner := algebra.Map(c.Conds, func(c *cond) *cond { return about(c, t) })
		if slices.Contains(inner, nil) {
			return nil
		}
		return algebra.Edit(c, func(c *cond) { c.Conds = inner })
	}
	if !tests(c, t) {
		return nil
	}
	return algebra.Edit(c, func(c *cond) {
		if c.Term.Is(algebra.Gauged) && english.Inverse(c.Term.Scale, t.Source().Said()) {
			c.Fn = algebra.Mirrored[c.Fn]
		}
		c.Term = t
	})
}

func tests(c *cond, t *term) bool {
	other := c.Other
	switch {
	case t.Hash() == other.Hash():
		return false
	case c.Term.Is(algebra.Gauged) && !t.Is(algebra.Gauged) && !t.Numeric() && !t.Dated(), other.Is(algebra.Constant) && other.Number.Percent && t.Is(algebra.Count):
		return false
	case c.Op == algebra.During:
		return t.Dated()
	case c.Op == algebra.Missing:
		return t.Is(algebra.Column) && !t.Measure()
	case other.Is(algebra.Constant) && other.Text != "":
		return t.Is(algebra.Column) && t.Field.Kind == catalog.KindText
	case other.Is(algebra.Column) && !other.Numeric() && !other.Dated():
		return t.Is(algebra.Column) && t.Field != other.Field && t.Field.Kind == other.Field.Kind
	case other.Dated():
		return t.Dated()
	case other.Is(algebra.Things), other.Is(algebra.Summary) && other.Arg() == nil:
		return t.Numeric() || t.Dated()
	case t.Is(algebra.Column) && other.Is(algebra.Constant) && other.Number.Ordinal && t.Numeric():
		return false
	case t.Is(algebra.Column) && other.Is(algebra.Constant):
		from, to := other.Unit.Dimension, t.Field.Unit.Dimension
		return (t.Numeric() || t.Field.Kind.Numeric() || c.Fn == query.Equal && t.Field.Use != lexicon.Time) && (from == "" || to == "" || from == to)
	}
	return t.Numeric() && other.Numeric()
}

func subject(_ *lexicon.Lexicon, noun, test *Phrase) *report {
	c := single(test)
	if c == nil || !c.Open() {
		return nil
	}
	t := noun.Alone()
	if t == nil || t.Op == algebra.Things || t.Op == algebra.Period || c.Leaf().Op == algebra.Compare && t.Plural && !t.Numeric() && c.Leaf().Other.Text == "" {
		t = figure(noun.Report)
	}
	if t == nil {
		return nil
	}
	if c = about(c, t); c == nil {
		return nil
	}
	return algebra.Filter(c)
}

// fieldValue lets the name of a field announce its value. A foreign key leads to the values of its table.
func fieldValue(lex *lexicon.Lexicon, noun, test *Phrase) *report {
	t := noun.Alone()
	if !t.Is(algebra.Column, algebra.Period, algebra.Things) {
		return nil
	}
	role := algebra.ThingOf(lex, t)
	all := func(fits func(*cond) bool) bool {
		return algebra.AllOf(test.Where, func(c *cond) bool { return !c.Has(func(c *cond) bool { return len(c.Conds) == 0 && !fits(c) }) })
	}
	switch {
	case t.Op == algebra.Period && all(func(c *cond) bool { return c.Op == algebra.During || c.Term.Is(algebra.Period) }),
		t.Op == algebra.Column && all(func(c *cond) bool {
			return c.Op == algebra.OneOf && (c.Term.Field == t.Field || slices.Contains(t.Field.Parts, c.Term.Field))
		}):
		return test.Report
	case role != nil && role.Role != "" && all(func(c *cond) bool { return c.Op == algebra.OneOf && c.Table() == role.Table }):
		return &report{Where: reached(lex, role.Role, test.Where), Prefer: []string{role.Role}}
	case t.Op == algebra.Things && all(func(c *cond) bool { return c.Op == algebra.OneOf && role.KnownBy(c.Term.Field) }):
		return test.Report
	}
	return nil
}

func reached(lex *lexicon.Lexicon, key string, conds []*cond) []*cond {
	return algebra.Map(conds, func(c *cond) *cond {
		return algebra.Edit(c, func(c *cond) {
			if c.Conds = reached(lex, key, c.Conds); c.Term != nil {
				c.Term = algebra.Of(lex.Through(key, c.Term.Field))
			}
		})
	})
}

func comparing(fn query.Op, t, other *term) *report {
	c := &cond{Op: algebra.Compare, Fn: fn, Other: other}
	if t != nil {
		c = about(c, t)
	}
	if c == nil {
		return nil
	}
	return algebra.Filter(c)
}

// equals reads a number beside a field as its value, and one after a thing as its key.
func equals(_ *lexicon.Lexicon, noun, value *Phrase) *report {
	t, v := noun.Alone(), value.Show[0]
	if t.Is(algebra.Things) && !t.Plural {
		known := t.Thing.Key
		if v.Text != "" && len(t.Thing.Labels) > 0 {
			known = t.Thing.Labels[0]
		}
		if known == nil || t.Verb || noun.Guesses() || v.Unit.Name != "" || !value.Lead.Has(bare|english.Be) {
			return nil
		}
		t = algebra.Of(known)
	} else if !t.Is(algebra.Column) {
		t = figure(noun.Report)
	}
	if t == nil || t.Is(algebra.Constant) || t.Is(algebra.Count) && v.Number.Value > 1e6 {
		return nil
	}
	return comparing(query.Equal, t, v)
}

func openEquals(_ *lexicon.Lexicon, number, _ *Phrase) *report {
	return comparing(query.Equal, nil, number.Show[0])
}

func isValue(_ *lexicon.Lexicon, word, test *Phrase) *report {
	switch c := single(test); {
	case c == nil || c.Leaf().Op != algebra.OneOf && !c.Timely():
		return nil
	case word.role() == english.Unequal:
		return algebra.Filter(negated(c))
	}
	return test.Report
}

var comparisons = map[english.Role]query.Op{
	english.Above: query.Greater, english.More: query.Greater, english.After: query.Greater, english.Adjective: query.Greater,
	english.Below: query.Less, english.Less: query.Less, english.Before: query.Less,
	english.AtLeast: query.GreaterOrEqual, english.Since: query.GreaterOrEqual, english.OrMore: query.GreaterOrEqual,
	english.AtMost: query.LessOrEqual, english.Until: query.LessOrEqual, english.OrLess: query.LessOrEqual,
	english.Equal: query.Equal, english.Unequal: query.NotEqual,
	english.Contains: query.Contains, english.InName: query.Contains, english.Starts: query.StartsWith, english.Ends: query.EndsWith,
}

// against makes the open condition of a comparing word.
func against(word *Phrase, other *term) *report {
	c := cond{Op: algebra.Compare, Fn: comparisons[word.role()]}
	if word.Report != nil {
		c = *word.Where[0]
	}
	c.Other = other
	return algebra.Filter(&c)
}

// standard makes what to compare with of a phrase: a number, a field, or a figure with its own rows and groups.
func standard(r *report) *term {
	if len(r.Show) != 1 || r.Top != nil || len(r.By) > 1 {
		return nil
	}
	t := algebra.Edit(r.Show[0], func(t *term) { t.Where = slices.Concat(t.Where, r.Where) })
	switch {
	case len(r.By) == 1 && t.Measure():
		return &term{Op: algebra.Each, Args: []*term{t, r.By[0]}}
	case len(r.By) == 0 && (t.Numeric() || t.Dated()):
		return t
	}
	return nil
}

func compare(_ *lexicon.Lexicon, word, other *Phrase) *report {
	if t := standard(other.Report); t != nil {
		return against(word, t)
	}
	if t := other.Alone(); t.Is(algebra.Column) && (word.role() == english.Equal || word.role() == english.Unequal) {
		return against(word, t)
	}
	return nil
}

func compareNamed(_ *lexicon.Lexicon, word, test *Phrase) *report {
	if c := single(test); test.Production == "equals" && c.Term.Bare() {
		return comparing(comparisons[word.role()], c.Term, c.Other)
	}
	return nil
}

// compareWithSet compares with the same field of other rows: "older than Ann", "dearer than every paperback".
func compareWithSet(_ *lexicon.Lexicon, word, test *Phrase) *report {
	fn := comparisons[word.role()]
	if test.Where[0].Timely() || test.Where[0].Open() || test.Production == "equals" && test.Where[0].Term.Bare() || fn == query.Equal || fn == query.NotEqual || !test.Lead.Has(english.Than) && word.Report != nil {
		return nil
	}
	return against(word, &term{Op: algebra.Summary, Where: test.Where})
}

func moreAdjective(_ *lexicon.Lexicon, word, adjective *Phrase) *report {
	if word.Where[0].Term != nil {
		return nil
	}
	return algebra.Filter(algebra.Edit(word.Where[0], func(c *cond) { c.Term = adjective.Where[0].Term }))
}

func comparative(_ *lexicon.Lexicon, word, noun *Phrase) *report {
	t := figure(noun.Report)
	if t == nil {
		return nil
	}
	return algebra.Filter(algebra.Edit(word.Where[0], func(c *cond) { c.Term = t }))
}

// most reads a comparative with nothing to compare with as a superlative: "the site with more solar".
func most(_ *lexicon.Lexicon, more, _ *Phrase) *report {
	c := more.Where[0]
	way := map[query.Op]algebra.Direction{query.Greater: algebra.Descending, query.Less: algebra.Ascending}[c.Fn]
	if c.Other != nil {
		return nil
	}
	return &report{Top: &algebra.Rank{Sort: algebra.Sort{By: c.Term, Direction: way}}}
}

func timesAs(_ *lexicon.Lexicon, number, more *Phrase) *report {
	if c := more.Where[0]; c.Other == nil && c.Fn == query.Greater {
		return algebra.Filter(algebra.Edit(c, func(c *cond) { c.Fn, c.Other = query.GreaterOrEqual, number.Show[0] }))
	}
	return nil
}

func than(_ *lexicon.Lexicon, more, b *Phrase) *report {
	c := *more.Where[0]
	other := standard(b.Report)
	if b.Class == Test { // "more orders in 2024 | than in 2023"
		other = algebra.Edit(c.Term, func(t *term) { t.Where = b.Where })
	} else if b.Only().Is(algebra.Things) {
		other = figure(b.Report)
	}
	if other == nil {
		return nil
	}
	if c.Other != nil {
		other = calculated(query.Multiply, c.Other, other).Show[0]
	}
	c.Other = other
	return algebra.Filter(&c)
}

func orMore(_ *lexicon.Lexicon, a, word *Phrase) *report {
	fn := comparisons[word.role()]
	switch c := single(a); {
	case a.Class == Number:
		return comparing(fn, nil, a.Show[0])
	case c != nil && c.Op == algebra.Compare && c.Fn == query.Equal:
		return algebra.Filter(algebra.Edit(c, func(c *cond) { c.Fn = fn }))
	default:
		return openEnded(c, fn)
	}
}

func numberRange(_ *lexicon.Lexicon, a, b *Phrase) *report {
	low, high := a.Show[0], b.Show[0]
	if low.Number.Value >= high.Number.Value {
		return nil
	}
	low = algebra.Edit(low, func(t *term) { t.Unit, t.Number.Percent = high.Unit, high.Number.Percent })
	return algebra.Filter(&cond{Op: algebra.All, Conds: []*cond{
		{Op: algebra.Compare, Fn: query.GreaterOrEqual, Other: low}, {Op: algebra.Compare, Fn: query.LessOrEqual, Other: high}}})
}

func between(_ *lexicon.Lexicon, _, test *Phrase) *report {
	if c := single(test); c != nil && (c.Op == algebra.All || c.Op == algebra.Versus && c.Leaf().Op != algebra.Compare || len(c.Ends) > 0) {
		return test.Report
	}
	return nil
}

func match(_ *lexicon.Lexicon, word, text *Phrase) *report {
	return comparing(comparisons[word.role()], nil, text.Show[0])
}

func missing(_ *lexicon.Lexicon, _, noun *Phrase) *report {
	if t := noun.Alone(); t.Is(algebra.Column) && !t.Measure() && t.Field.Use != lexicon.Flag {
		if none := algebra.Keep(t.Field.Profile.Values, func(v string) bool { return english.Is(strings.ToLower(v), english.Nothing) }); none != nil {
			return algebra.Filter(&cond{Op: algebra.OneOf, Term: t, Values: none})
		}
		if least, _, known := t.Field.Range(); known && least == 0 && t.Numeric() && !t.Field.Lacking {
			return comparing(query.Equal, t, algebra.Number(0))
		}
		return algebra.Filter(&cond{Op: algebra.Missing, Term: t})
	}
	return nil
}

func several(_ *lexicon.Lexicon, _, noun *Phrase) *report {
	if t := figure(noun.Report); t != nil {
		return comparing(query.Greater, t, algebra.Number(1))
	}
	return nil
}

func allOf(lex *lexicon.Lexicon, number, noun *Phrase) *report {
	if !number.Lead.Has(english.All) {
		return nil
	}
	return every(lex, noun, nil)
}

func every(_ *lexicon.Lexicon, noun, _ *Phrase) *report {
	if t := noun.Alone(); t != nil && !t.Numeric() {
		return algebra.Filter(&cond{Op: algebra.Every, Term: t})
	}
	return nil
}

func quantity(_ *lexicon.Lexicon, number, unit *Phrase) *report {
	if number.Show[0].Unit.Name != "" {
		return nil
	}
	return algebra.Showing(algebra.Edit(number.Show[0], func(t *term) { t.Unit = unit.Show[0].Unit }))
}

func measured(_ *lexicon.Lexicon, test, adjective *Phrase) *report {
	c := single(test)
	if c == nil || !c.Open() || c.Leaf().Op != algebra.Compare {
		return nil
	}
	if c = about(c, adjective.Where[0].Term); c == nil {
		return nil
	}
	return algebra.Filter(c)
}

func flagged(_ *lexicon.Lexicon, noun, _ *Phrase) *report {
	if t := noun.Alone(); t.Is(algebra.Column) && t.Field.Use == lexicon.Flag {
		return algebra.Filter(&cond{Op: algebra.Flagged, Term: t})
	}
	return nil
}

// present reads a field named as a condition: it has a value or, if it always does, one above zero.
func present(_ *lexicon.Lexicon, noun, _ *Phrase) *report {
	t := noun.Alone()
	if !t.Is(algebra.Column) || t.Measure() || t.Field.Use == lexicon.Flag {
		return nil
	}
	if least, _, known := t.Field.Range(); t.Numeric() && known && least == 0 {
		return comparing(query.Greater, t, algebra.Number(0))
	}
	if !t.Field.Lacking && !(t.Verb && t.Dated()) {
		return nil
	}
	return algebra.Filter(negated(&cond{Op: algebra.Missing, Term: t}))
}
