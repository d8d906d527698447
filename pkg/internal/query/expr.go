package query

import (
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"flyquery/pkg/catalog"
)

// Expr is a node of an expression. Its Op says which other fields it uses.
type Expr struct {
	Op   Op     `json:"op"`
	Args []Expr `json:"args,omitempty"`

	Table  string `json:"table,omitempty"` // of a Column or an Exists; of a Count with no Args, whose rows it counts
	Column string `json:"column,omitempty"`
	// Via is the foreign key, as table.column, through which a Column's table is
	// reached. It tells a manager from an employee, and an origin from a destination.
	Via string `json:"via,omitempty"`

	Kind catalog.Kind `json:"kind,omitempty"` // of a Literal; of a Cast, the kind wanted
	Text string       `json:"text,omitempty"` // of a Literal, as in catalog.Value

	Unit     Unit   `json:"unit,omitempty"`
	Distinct bool   `json:"distinct,omitempty"` // of an aggregate
	Filter   *Expr  `json:"filter,omitempty"`   // of an aggregate: the rows that it takes
	Query    *Query `json:"query,omitempty"`    // of a Subquery or an In, with one output; of a Lookup
	// Per makes an aggregate take one value for each combination of these, such as an order's total among its lines.
	Per []Expr `json:"per,omitempty"`
	// Plain makes an aggregate take its rows as they are, even of a balance, a ratio or several currencies.
	// It makes a Not or a NotEqual drop the rows with no value, as SQL does.
	Plain bool `json:"plain,omitempty"`
	N     int  `json:"n,omitempty"` // of a window function: how many periods, or tiles

	// Label is what a reading and an output call the expression, such as a metric's name.
	Label string `json:"label,omitempty"`

	// The compiler sets the rest, on its own copy.
	column   *catalog.Column // whose stored values the expression gives
	origin   *Expr           // of a nested query's output: what it computes
	nullKeys bool            // of a Lookup: a missing key matches a missing key
	level    bool            // of a Sum: it takes last values, so a period with no rows is not 0
}

// Op is what an expression does.
type Op string

// Leaves.
const (
	Column   Op = "column"
	Literal  Op = "literal"
	Subquery Op = "subquery" // the one value that Query gives
)

// Lookup joins a result back by its key. The outputs of its Query are one for
// each argument, and then the value; it has at most one row for each key.
const Lookup Op = "lookup"

// Arithmetic and functions of a row.
const (
	Add       Op = "add"
	Subtract  Op = "subtract"
	Multiply  Op = "multiply"
	Divide    Op = "divide" // never rounds to an integer; NULL when the divisor is 0
	Negate    Op = "negate"
	Abs       Op = "abs"
	Round     Op = "round" // value, and optionally places
	Floor     Op = "floor"
	Ceil      Op = "ceil"
	Sqrt      Op = "sqrt"
	Ln        Op = "ln"
	Power     Op = "power"
	Modulo    Op = "modulo"
	Least     Op = "least"
	Greatest  Op = "greatest"
	Coalesce  Op = "coalesce"
	NullIf    Op = "nullif"
	Case      Op = "case" // condition, value, condition, value, ..., and optionally the value otherwise
	Cast      Op = "cast" // to Kind; NULL when the value does not fit
	Lower     Op = "lower"
	Upper     Op = "upper"
	Trim      Op = "trim"
	Length    Op = "length"
	Substring Op = "substring" // text, from 1, and optionally a length
	Replace   Op = "replace"
	Concat    Op = "concat"
	Bin       Op = "bin"  // value, and a literal width: the lower edge of the value's bin
	Band      Op = "band" // value, and rising literal edges: a label such as "18 to under 65", which sorts by its edges
)

// Functions of time.
const (
	Today     Op = "today"      // by the engine's clock
	Shift     Op = "shift"      // a date, and a literal whole number of Units to add
	Truncate  Op = "truncate"   // the start of the Unit that holds a date
	Part      Op = "part"       // the number of a date's Unit: 2024, or 1 for January or Monday
	PartName  Op = "part_name"  // the English name of a date's Month or Weekday
	Between   Op = "between"    // how many starts of a Unit lie from a first date to a second
	ParseDate Op = "parse_date" // text, and a literal layout made of %Y, %m, %b, %B and %d
)

// Conditions.
const (
	Equal          Op = "eq"
	NotEqual       Op = "ne"
	Less           Op = "lt"
	LessOrEqual    Op = "le"
	Greater        Op = "gt"
	GreaterOrEqual Op = "ge"
	In             Op = "in"   // the first argument is one of the others, or of Query's values that are not NULL
	Like           Op = "like" // text, and a SQL pattern
	Contains       Op = "contains"
	StartsWith     Op = "starts_with"
	EndsWith       Op = "ends_with" // like Contains and StartsWith, it ignores case
	IsNull         Op = "is_null"
	Exists         Op = "exists" // some related row of Table meets all the arguments
	And            Op = "and"
	Or             Op = "or"
	Not            Op = "not"
)

// Aggregates.
const (
	Count       Op = "count"
	Sum         Op = "sum"
	Average     Op = "avg"
	Min         Op = "min"
	Max         Op = "max"
	Median      Op = "median"
	Percentile  Op = "percentile" // value, and a literal fraction
	StdDev      Op = "stddev"     // of a sample
	Variance    Op = "variance"
	Correlation Op = "corr" // Pearson's, of two values
)

// Window functions, of the result's rows, for outputs, sort keys and Qualify. Any further
// arguments split the rows into series. A time that is a Truncate or a year is
// counted in periods of the calendar, so that a gap is seen; any other, in rows.
const (
	Total         Op = "total"      // value: its sum over all rows
	Running       Op = "running"    // value, time: its sum so far
	Previous      Op = "previous"   // value, time: its value N periods before, or N Units if there is one. An N of 0 means 1
	MovingSum     Op = "moving_sum" // value, time: over the N periods that end with this one
	MovingAverage Op = "moving_avg"
	Rank          Op = "rank"    // value: 1 for the highest
	RankUp        Op = "rank_up" // value: 1 for the lowest
	Tile          Op = "tile"    // value: which of N equal groups holds the row, from the lowest
)

// The compiler's own operators, which a query cannot name.
const (
	verbatim      Op = "verbatim" // Text is SQL
	differs       Op = "differs"  // NotEqual, which also holds when a value is missing
	matches       Op = "matches"  // Equal, which also holds when both are missing
	now           Op = "now"
	inZone        Op = "in_zone"    // an instant, and a zone's name: the time on the clocks there
	advance       Op = "advance"    // Shift, by a number that is no literal
	parseTime     Op = "parse_time" // text, and a strptime layout: a timestamp
	timeOfDay     Op = "time_of_day"
	splitPart     Op = "split_part"
	intervalHours Op = "interval_hours"
)

// Aggregate reports whether the operator sums up many rows in one value.
func (op Op) Aggregate() bool {
	switch op {
	case Count, Sum, Average, Min, Max, Median, Percentile, StdDev, Variance, Correlation:
		return true
	}
	return false
}

func (op Op) window() bool {
	return op.timed() || op == Total || op == Rank || op == RankUp || op == Tile
}

// timed reports whether the operator is a window function whose second argument is a time.
func (op Op) timed() bool {
	return op == Running || op == Previous || op == MovingSum || op == MovingAverage
}

// Unit is a stretch or a part of the calendar.
type Unit string

// Weekday is only ever a part. A Truncate to a Week starts on the calendar's first
// day, or as many days after Monday as a second, literal argument says.
const (
	Year    Unit = "year"
	Quarter Unit = "quarter"
	Month   Unit = "month"
	Week    Unit = "week"
	Day     Unit = "day"
	Hour    Unit = "hour"
	Minute  Unit = "minute"
	Second  Unit = "second"
	Weekday Unit = "weekday"

	// The fiscal units follow the catalog's Calendar. They are for Truncate and Part.
	FiscalYear    Unit = "fiscal_year"
	FiscalQuarter Unit = "fiscal_quarter"
)

// Col is a column of a table.
func Col(table, column string) Expr { return Expr{Op: Column, Table: table, Column: column} }

// CountRows counts the rows of a table, or those of the query when table is empty.
func CountRows(table string) Expr { return Expr{Op: Count, Table: table} }

// Call applies an operator.
func Call(op Op, args ...Expr) Expr { return Expr{Op: op, Args: args} }

// Dated applies a function of time.
func Dated(op Op, unit Unit, args ...Expr) Expr { return Expr{Op: op, Unit: unit, Args: args} }

// Lit is a literal, from its text in the form of catalog.Value. The empty kind is NULL.
func Lit(kind catalog.Kind, text string) Expr { return Expr{Op: Literal, Kind: kind, Text: text} }

// String is a literal of text.
func String(s string) Expr { return Lit(catalog.KindText, s) }

// Number is a literal number.
func Number(n float64) Expr {
	text := strconv.FormatFloat(n, 'f', -1, 64)
	if strings.Contains(text, ".") {
		return Lit(catalog.KindDecimal, text)
	}
	return Lit(catalog.KindInteger, text)
}

// Date is a literal day.
func Date(t time.Time) Expr { return Lit(catalog.KindDate, t.Format(time.DateOnly)) }

// All joins one or more conditions with And.
func All(conditions ...Expr) Expr {
	if len(conditions) == 1 {
		return conditions[0]
	}
	return Call(And, conditions...)
}

// Walk yields the expression and all below it, but nothing of a nested query.
func (e Expr) Walk() iter.Seq[Expr] {
	return func(yield func(Expr) bool) { e.walk(yield) }
}

func (e Expr) walk(yield func(Expr) bool) bool {
	if !yield(e) {
		return false
	}
	for _, arg := range e.Args {
		if !arg.walk(yield) {
			return false
		}
	}
	for _, key := range e.Per {
		if !key.walk(yield) {
			return false
		}
	}
	return e.Filter == nil || e.Filter.walk(yield)
}

// Rewrite returns a copy in which change has been applied to each node that Walk yields, leaves first.
func (e Expr) Rewrite(change func(Expr) Expr) Expr {
	return change(e.below(func(child Expr) Expr { return child.Rewrite(change) }))
}

// below returns a copy in which change has been applied to the nodes just below this one.
func (e Expr) below(change func(Expr) Expr) Expr {
	e.Args, e.Per = mapped(e.Args, change), mapped(e.Per, change)
	if e.Filter != nil {
		e.Filter = new(change(*e.Filter))
	}
	return e
}

// Aggregated reports whether the expression holds an aggregate.
func (e Expr) Aggregated() bool { return e.holds(Op.Aggregate) }

func (e Expr) holds(wanted func(Op) bool) bool {
	return !e.walk(func(node Expr) bool { return !wanted(node.Op) })
}

// Same reports whether two expressions compute the same thing in the same way, whatever their labels.
func (e Expr) Same(other Expr) bool {
	return e.Op == other.Op && e.Table == other.Table && e.Column == other.Column && e.Via == other.Via &&
		e.Kind == other.Kind && e.Text == other.Text && e.Unit == other.Unit && e.Distinct == other.Distinct &&
		e.Plain == other.Plain && e.N == other.N &&
		slices.EqualFunc(e.Args, other.Args, Expr.Same) && slices.EqualFunc(e.Per, other.Per, Expr.Same) &&
		(e.Filter == nil) == (other.Filter == nil) && (e.Filter == nil || e.Filter.Same(*other.Filter)) &&
		(e.Query == other.Query || reflect.DeepEqual(e.Query, other.Query))
}

// Some holds for a row when a related row of the table meets all the conditions.
func Some(table string, conditions ...Expr) Expr {
	return Expr{Op: Exists, Table: table, Args: conditions}
}

// PerKey gives each row an aggregate of all the rows that share its keys and
// meet the conditions, such as the day of its customer's first order.
func PerKey(aggregate Expr, keys []Expr, where ...Expr) Expr {
	return Expr{Op: Lookup, Args: keys, Query: &Query{Select: Outputs(append(slices.Clip(keys), aggregate)...), Where: where}}
}

// FirstPerKey gives each row a value from the first of the rows that share its keys and meet the conditions.
func FirstPerKey(value Expr, order []Order, keys []Expr, where ...Expr) Expr {
	e := PerKey(value, keys, where...)
	e.Query.OrderBy, e.Query.Limit, e.Query.Within = order, 1, keys
	return e
}
