package algebra

import (
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/query"
)

// Arg is the term's first argument, or nil.
func (t *Term) Arg() *Term {
	if t == nil || len(t.Args) == 0 {
		return nil
	}
	return t.Args[0]
}

// Is reports whether there is a term, and it is one of these.
func (t *Term) Is(ops ...Op) bool { return t != nil && slices.Contains(ops, t.Op) }

// Measure reports whether the term sums up many rows.
func (t *Term) Measure() bool {
	switch {
	case t == nil:
		return false
	case t.Op == Column:
		return t.Field.Aggregated || len(t.Where) > 0
	case t.Is(Arithmetic, Converted):
		return len(t.Where) > 0 || slices.ContainsFunc(t.Args, func(arg *Term) bool { return arg.Measure() || arg.Is(Things) })
	}
	return t.Is(Count, Summary, Correlation, Share, Change, Running, Rolling, Retention)
}

// Numeric reports whether the term is a number that measures something.
func (t *Term) Numeric() bool {
	switch {
	case t == nil:
		return false
	case t.Op == Column:
		return t.Field.Measurable()
	case t.Is(Summary, Each, Overall) && t.Dated():
		return false
	}
	return !t.Is(Things, Period, Bin)
}

// Bare reports whether the term is a number that has yet to be summed up.
func (t *Term) Bare() bool { return t.Numeric() && !t.Measure() && !t.Is(Constant, Overall) }

// Dated reports whether the term lies on the calendar.
func (t *Term) Dated() bool {
	switch {
	case t.Is(Column):
		return t.Field.Dated()
	case t.Is(Summary):
		return (t.Fn == query.Min || t.Fn == query.Max) && (t.Arg().Dated() || t.Scale != nil && t.Arg().Is(Things))
	}
	return t.Is(Each, Overall) && t.Arg().Dated()
}

// Timely reports whether the term splits rows by the calendar.
func (t *Term) Timely() bool { return t.Is(Period) || t.Is(Column) && t.Field.Dated() }

// Source is the first field that the term is made from, or nil.
func (t *Term) Source() *lexicon.Field {
	if t == nil || t.Field != nil {
		return t.field()
	}
	for _, arg := range t.Args {
		if f := arg.Source(); f != nil {
			return f
		}
	}
	return nil
}

func (t *Term) field() *lexicon.Field {
	if t == nil {
		return nil
	}
	return t.Field
}

// Table is where the term's rows are, if that is known yet.
func (t *Term) Table() string {
	switch {
	case t == nil:
		return ""
	case t.Field != nil:
		return t.Field.Table
	case t.Thing != nil:
		return t.Thing.Table
	}
	for _, arg := range t.Args {
		if table := arg.Table(); table != "" {
			return table
		}
	}
	return ""
}

var uses = map[lexicon.Use]string{lexicon.Category: "category", lexicon.Key: "key", lexicon.Flag: "flag", lexicon.Time: "date",
	lexicon.Year: "year", lexicon.Amount: "amount", lexicon.Level: "level", lexicon.Number: "number"}

// Kind names the sort of term that it is, for features.
func (t *Term) Kind() string {
	switch {
	case t == nil:
		return "open"
	case t.Verb && t.Op == Things:
		return "verb"
	case t.Op == Things && !t.Plural:
		return "thing"
	case t.Op == Count && t.Arg() == nil:
		return "open count"
	case t.Op == Summary && t.Arg() == nil:
		return "open summary"
	case t.Op != Column:
		return string(t.Op)
	}
	switch f := t.Field; {
	case f.Aggregated:
		return "summary"
	case f.Graded() && f.Use != lexicon.Amount:
		return "grade"
	case f.Use == lexicon.Time && t.Verb:
		return "dated verb"
	case f.Use == lexicon.Category && (f.Profile.Unique || len(f.Parts) > 0) && f.Kind == catalog.KindText:
		return "label"
	}
	return uses[t.Field.Use]
}

// Walk yields the condition and those inside it, but nothing of a nested set.
func (c *Cond) Walk(yield func(*Cond) bool) { c.walk(yield) }

func (c *Cond) walk(yield func(*Cond) bool) bool {
	return yield(c) && AllOf(c.Conds, func(inner *Cond) bool { return inner.walk(yield) })
}

// Has reports whether the condition, or one inside it, passes a test.
func (c *Cond) Has(test func(*Cond) bool) bool {
	return !c.walk(func(inner *Cond) bool { return !test(inner) })
}

// Leaf is the first condition inside it that holds no others.
func (c *Cond) Leaf() *Cond {
	for len(c.Conds) > 0 {
		c = c.Conds[0]
	}
	return c
}

// Open reports whether the condition has yet to be told what it tests.
func (c *Cond) Open() bool {
	if len(c.Conds) > 0 {
		return AllOf(c.Conds, (*Cond).Open)
	}
	return (c.Op == Compare || c.Op == During || c.Op == Missing) && (c.Term == nil || c.Term.Is(Gauged))
}

// Excludes reports whether no row can meet both conditions: one denies the other, or each gives the same term another value.
func (c *Cond) Excludes(other *Cond) bool {
	switch {
	case c.Op == Not && len(c.Conds) == 1:
		return c.Conds[0].Hash() == other.Hash()
	case c.Op != other.Op || c.Term == nil && c.Op != During || c.Term.Hash() != other.Term.Hash() || c.Term.Measure() && !c.Of.Same(other.Of):
		return false
	case c.Op == OneOf:
		listed := c.Term.Field != nil && c.Term.Field.Separator != ""
		return !listed && !slices.ContainsFunc(c.Values, func(v string) bool { return slices.Contains(other.Values, v) })
	case c.Op == During:
		return !c.Period.Yearless && !other.Period.Yearless && !c.Period.To.IsZero() && !other.Period.From.Before(c.Period.To)
	case c.Op == Compare && c.Other.Is(Constant) && other.Other.Is(Constant):
		caps, floors := []query.Op{query.Equal, query.Less, query.LessOrEqual}, []query.Op{query.Equal, query.Greater, query.GreaterOrEqual}
		return slices.Contains(caps, c.Fn) && slices.Contains(floors, other.Fn) && c.Other.Number.Value < other.Other.Number.Value
	}
	return false
}

// Timely reports whether the condition is about a period.
func (c *Cond) Timely() bool { return c.Leaf().Op == During }

// Plain reports whether the condition tests each row by itself.
func (c *Cond) Plain() bool {
	return !c.Has(func(inner *Cond) bool {
		return inner.Term.Measure() || slices.Contains([]Test{Mention, Among, Every, New, Both, Some, None}, inner.Op)
	})
}

// Table is that of the first thing that the condition tests, if it is known yet.
func (c *Cond) Table() string {
	if c = c.Leaf(); c.Set != nil {
		return c.Set.Table()
	}
	return c.Term.Table()
}

// Kind names the sort of condition that it is, for features.
func (c *Cond) Kind() string {
	switch {
	case c.Op == Compare && c.Open():
		return "open compare"
	case c.Op == Compare && c.Term.Measure():
		return "compare measure"
	case c.Op == Mention && c.Term.Verb:
		return "mention verb"
	case c.Op == All || c.Op == Any:
		return c.Conds[0].Kind()
	}
	return string(c.Op)
}

// Only is the report's one term, when it shows one and neither splits, ranks nor sorts it.
func (r *Report) Only() *Term {
	if len(r.Show) != 1 || len(r.By)+len(r.Sort)+r.Limit > 0 || r.Top != nil || r.Rounded {
		return nil
	}
	return r.Show[0]
}

// Alone is the report's one term, when that is all that there is to it.
func (r *Report) Alone() *Term {
	if len(r.Where) > 0 {
		return nil
	}
	return r.Only()
}

// Measured reports whether it shows a measure.
func (r *Report) Measured() bool { return slices.ContainsFunc(r.Show, (*Term).Measure) }

// Table is that of the first thing that the report names, if it names any.
func (r *Report) Table() string {
	for _, terms := range [][]*Term{r.Show, r.By} {
		for _, t := range terms {
			if table := t.Table(); table != "" {
				return table
			}
		}
	}
	for _, c := range r.Where {
		if table := c.Table(); table != "" {
			return table
		}
	}
	if r.Top != nil {
		return r.Top.By.Table()
	}
	return ""
}

// Kind names the sort of report that it is, for features.
func (r *Report) Kind() string {
	switch {
	case len(r.Show) > 0:
		return r.Show[len(r.Show)-1].Kind()
	case r.Top != nil && r.Top.By == nil:
		return "open rank"
	case r.Top != nil:
		return "rank"
	case len(r.By) > 0:
		return "groups"
	case len(r.Sort) > 0:
		return "sort"
	case len(r.Where) > 0:
		return r.Where[0].Kind()
	}
	return "other"
}

// Mentioned lists the things that the report names only to say which rows it is about.
func (r *Report) Mentioned() []*lexicon.Thing {
	var things []*lexicon.Thing
	for _, c := range r.Where {
		if c.Op == Mention && c.Term.Thing != nil {
			things = append(things, c.Term.Thing)
		} else if c.Op == Among && c.Of != nil {
			things = append(things, c.Of)
		}
	}
	return things
}

// ThingOf gives what a term tells apart, or nil for a measure or a term that is still open.
func ThingOf(lex *lexicon.Lexicon, t *Term) *lexicon.Thing {
	switch {
	case t.Is(Things):
		return t.Thing
	case t.Is(Column) && !t.Measure():
		return lex.ThingOf(t.Field)
	}
	return nil
}

// Subject is the thing that a report is about, and that a condition on it describes. It is nil while that is open.
func Subject(lex *lexicon.Lexicon, r *Report) *lexicon.Thing {
	for _, t := range r.Show {
		if t.Op == Things {
			return t.Thing
		}
	}
	columns := Keep(r.Show, func(t *Term) bool { return t.Op == Column && !t.Measure() })
	for _, thing := range r.Mentioned() {
		if len(columns) > 0 && AllOf(columns, func(t *Term) bool { return lex.Holds(thing, t.Field) }) {
			return thing
		}
	}
	for _, t := range r.Show {
		switch {
		case t.Op == Period:
			return nil
		case t.Op == Column && !t.Numeric():
			return lex.ThingOf(t.Field)
		}
	}
	for _, t := range r.Show {
		for t.Is(Count, Share) {
			if t = t.Arg(); t != nil && !t.Numeric() {
				return ThingOf(lex, t)
			}
		}
		if table := t.Table(); table != "" {
			return lex.Table(table).Rows
		}
	}
	return nil
}
