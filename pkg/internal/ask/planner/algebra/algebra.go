// Package algebra holds what a question means: terms, conditions on rows, and the report that
// puts them together. They nest freely. A value is never changed once it is shared: an edit makes a copy.
//
// The grammar leaves open whatever a question does not say, such as the date to which
// "in March" applies, as a nil field or a missing argument. Package resolve fills those in.
package algebra

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// Report is what a question, or any phrase of one, asks for. One that shows a single thing is a set of them.
type Report struct {
	Show  []*Term
	By    []*Term // the dimensions that split it
	Where []*Cond
	Top   *Rank
	Sort  []Sort
	Limit int

	Distinct   bool
	Everything bool // every column of its subject is shown
	Fill       bool // a period with no rows is a row too
	YesNo      bool // all that is asked is whether it has any rows
	Counted    bool // all that is asked is how many rows it has
	Rounded    bool
	Places     int
	Prefer     []string // the foreign keys to join by
	Twofold    bool     // another join would do as well, so that a reading must name them
	Unfiltered bool     // a follow-up drops the conditions that came before
}

// Rank keeps the first of some things.
type Rank struct {
	Of *lexicon.Thing
	Sort
	N       int
	Nth     bool // only the Nth is kept, as in "second highest"
	Several bool // it was said in the plural
	Common  bool // it goes by how often each occurs
	Mean    bool // it goes by each one's average
}

// Sort is an order.
type Sort struct {
	By        *Term
	Direction Direction
	Scale     []english.Gauge // of the adjective that gave it, as in "oldest first"
}

// Direction is the way that an order runs.
type Direction int8

// The directions. Best and Worst depend on whether more of a measure is better.
const (
	Unsaid Direction = iota
	Ascending
	Descending
	Alphabetical
	Best
	Worst
)

// Term is something to show, to split by or to compare.
type Term struct {
	Op    Op
	Args  []*Term
	Thing *lexicon.Thing
	Field *lexicon.Field
	Fn    query.Op // of a Summary, an Arithmetic, a Change or a Rolling
	Where []*Cond  // the rows that it takes, beyond those of its report
	Part  []*Cond  // of a Share, what picks the part; of a Change, each side

	Number english.Number
	Text   string
	Unit   english.Unit
	Grain  english.Grain
	Scale  []english.Gauge
	Label  string

	Plural  bool // it was said in the plural
	Verb    bool // it was said as a verb
	AsRows  bool // Things were called rows or lines, and so are no units
	Outer   bool // of a dimension, it was said to hold the others, as in "within each region"
	Percent bool // a Change is relative
	Falling bool // a Change was said as a fall, so that more of it is a lower figure
	Settled bool // resolve has been over it
}

// Op is what a term is.
type Op string

// Terms that have a value in each row.
const (
	Things     Op = "things"
	Column     Op = "column"
	Constant   Op = "constant"   // Number, in Unit; or Text
	Gauged     Op = "gauged"     // whatever field the adjective of Scale measures; it is open
	Period     Op = "period"     // the Grain of a date
	Bin        Op = "bin"        // a number, in bins that are Number wide
	Elapsed    Op = "elapsed"    // the Units from one date to another
	Converted  Op = "converted"  // a number, in another Unit
	Each       Op = "each"       // a measure, worked out for the row's Thing
	Overall    Op = "overall"    // a measure, worked out for all rows
	Arithmetic Op = "arithmetic" // it is a measure when its arguments are
)

// Measures, which sum up many rows.
const (
	Count       Op = "count"
	Summary     Op = "summary" // Fn of a number; a percentile has its Number
	Correlation Op = "correlation"
	Share       Op = "share"
	Change      Op = "change" // between the two sides in Part, or else from each period to the next
	Running     Op = "running"
	Rolling     Op = "rolling"   // Fn over the last Number periods
	Retention   Op = "retention" // the share of each cohort of things that is still there
)

// Cond is a condition.
type Cond struct {
	Op    Test
	Term  *Term    // what is tested
	Fn    query.Op // of a Compare
	Other *Term
	Conds []*Cond
	Set   *Report
	// Of is the thing that the condition describes, where it looks beyond a single row.
	Of *lexicon.Thing

	Values []string
	Period english.Period
	Ends   []english.Period // of a Period that was given as "from one to another"
	Said   string

	Settled bool // resolve has been over it
}

// Test is what a condition does.
type Test string

// The tests.
const (
	OneOf   Test = "one of"
	Compare Test = "compare" // with Other
	During  Test = "during"
	Missing Test = "missing"
	Flagged Test = "flagged"
	Mention Test = "mention" // there is a related one of Term's things
	Among   Test = "among"   // the row's thing is in Set
	Every   Test = "every"   // the thing has rows for every value of Term
	New     Test = "new"     // periods apply to Term: a date, or things, which are then dated by their first row
	Not     Test = "not"     // of all of Conds
	All     Test = "all"
	Any     Test = "any"
	Versus  Test = "versus" // like Any, with the sides shown apart
	Both    Test = "both"   // the thing has a row for each of Conds
	Some    Test = "some"   // the thing has a row that meets all of Conds
	None    Test = "none"
)

// Of makes the term of a field.
func Of(f *lexicon.Field) *Term { return &Term{Op: Column, Field: f} }

// SetOf makes the term of some things.
func SetOf(t *lexicon.Thing) *Term { return &Term{Op: Things, Thing: t} }

// CountOf counts things.
func CountOf(t *lexicon.Thing) *Term { return &Term{Op: Count, Args: []*Term{SetOf(t)}} }

// Summarise applies an aggregate.
func Summarise(fn query.Op, t *Term) *Term { return &Term{Op: Summary, Fn: fn, Args: []*Term{t}} }

// Summed totals a number. Of a ratio, a sum or a difference it totals each part, so that a blank in one drops no row from the other.
func Summed(t *Term) *Term {
	if t.Is(Arithmetic) && t.Fn != query.Multiply && AllOf(t.Args, (*Term).Bare) {
		return Edit(t, func(t *Term) { t.Args = Map(t.Args, Summed) })
	}
	return Summarise(query.Sum, t)
}

// Number makes a constant.
func Number(n float64) *Term {
	return &Term{Op: Constant, Number: english.Number{Value: n, Text: query.Number(n).Text}}
}

// Showing makes a report of terms.
func Showing(terms ...*Term) *Report { return &Report{Show: terms} }

// Filter makes a report that only has conditions.
func Filter(conds ...*Cond) *Report { return &Report{Where: conds} }

// Joined makes one condition of several.
func Joined(conds []*Cond) *Cond {
	if len(conds) == 1 {
		return conds[0]
	}
	return &Cond{Op: All, Conds: conds}
}

// Edit returns a changed copy of a value.
func Edit[T any](value *T, change func(*T)) *T {
	edited := *value
	change(&edited)
	return &edited
}

// Map applies a function to each item.
func Map[From, To any](items []From, f func(From) To) []To {
	var mapped []To
	for _, item := range items {
		mapped = append(mapped, f(item))
	}
	return mapped
}

// Keep returns the items that pass a test, in a new slice.
func Keep[T any](items []T, test func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if test(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// AllOf reports whether every item passes a test.
func AllOf[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

// Merge puts two reports together, or gives nil when both rank or both have a limit.
func Merge(a, b *Report) *Report {
	if a.Top != nil && b.Top != nil && a.Top.By == nil && a.Top.Scale == nil && b.Top.By != nil && b.Top.N == 0 { // "top 5 | with the most orders"
		b = Edit(b, func(r *Report) { r.Top = Edit(r.Top, func(top *Rank) { top.N = a.Top.N }) })
	} else if a.Top != nil && b.Top != nil || a.Limit > 0 && b.Limit > 0 {
		return nil
	}
	merged := &Report{
		Show: union(a.Show, b.Show), By: union(a.By, b.By), Where: union(a.Where, b.Where), Top: a.Top,
		Sort: slices.Concat(a.Sort, b.Sort), Limit: a.Limit + b.Limit, Prefer: slices.Concat(a.Prefer, b.Prefer),
		Distinct: a.Distinct || b.Distinct, Everything: a.Everything || b.Everything, Fill: a.Fill || b.Fill,
		YesNo: a.YesNo || b.YesNo, Rounded: a.Rounded || b.Rounded, Places: a.Places + b.Places,
	}
	if b.Top != nil {
		merged.Top = b.Top
	}
	return merged
}

func union[T interface{ Same(other T) bool }](a, b []T) []T {
	if len(a) == 0 {
		return b
	}
	all := slices.Clip(a)
	for _, item := range b {
		if !slices.ContainsFunc(a, item.Same) {
			all = append(all, item)
		}
	}
	return all
}

// Mirrored gives each comparison as it reads from the other side.
var Mirrored = map[query.Op]query.Op{query.Greater: query.Less, query.Less: query.Greater, query.GreaterOrEqual: query.LessOrEqual,
	query.LessOrEqual: query.GreaterOrEqual, query.Equal: query.Equal, query.NotEqual: query.NotEqual}
