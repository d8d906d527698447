package query

import (
	"math"

	"flyquery/pkg/catalog"
)

// operator is what the compiler and the reading know of an Op. In a template, {0} stands
// for the first argument, {*} for them all, {1*} for all but the first, and {unit} for the unit.
type operator struct {
	least, most int // arguments
	binding     binding
	// sql is a template, or what stands between the arguments when it has no braces. So is english.
	sql, english string
	kind         catalog.Kind // of the result; that of the first argument when empty
	dated        bool         // it takes a Unit
}

// binding says how tightly an operator holds its arguments.
type binding int

const (
	tightest binding = -iota
	product
	sum
	comparison
	negation
	conjunction
	disjunction
)

const (
	many      = math.MaxInt
	kindTruth = catalog.KindBoolean
	kindText  = catalog.KindText
	kindWhole = catalog.KindInteger
	kindFloat = catalog.KindFloat
)

var operators = map[Op]operator{
	Column:   {},
	Literal:  {},
	Subquery: {},

	Add:       {least: 2, most: many, binding: sum, sql: " + ", english: " + "},
	Subtract:  {least: 2, most: 2, binding: sum, sql: " - ", english: " − "},
	Multiply:  {least: 2, most: many, binding: product, sql: " * ", english: " × "},
	Divide:    {least: 2, most: 2, binding: product, english: " ÷ ", kind: kindFloat},
	Negate:    {least: 1, most: 1, sql: "(-({0}))", english: "minus {0}"},
	Abs:       {least: 1, most: 1, sql: "abs({0})", english: "the size of {0}"},
	Round:     {least: 1, most: 2, sql: "round({*})", english: "{0}, rounded"},
	Floor:     {least: 1, most: 1, sql: "floor({0})", english: "{0}, rounded down"},
	Ceil:      {least: 1, most: 1, sql: "ceil({0})", english: "{0}, rounded up"},
	Sqrt:      {least: 1, most: 1, sql: "sqrt({0})", english: "square root of {0}", kind: kindFloat},
	Ln:        {least: 1, most: 1, sql: "ln({0})", english: "logarithm of {0}", kind: kindFloat},
	Power:     {least: 2, most: 2, sql: "power({*})", english: "{0} to the power {1}", kind: kindFloat},
	Modulo:    {least: 2, most: 2, sql: "mod({*})", english: "remainder of {0} ÷ {1}"},
	Least:     {least: 1, most: many, sql: "least({*})", english: "the least of {*}"},
	Greatest:  {least: 1, most: many, sql: "greatest({*})", english: "the greatest of {*}"},
	Coalesce:  {least: 2, most: many, sql: "coalesce({*})", english: "{0} (or else {1*})"},
	NullIf:    {least: 2, most: 2, sql: "nullif({*})", english: "{0} (unless it is {1})"},
	Case:      {least: 2, most: many},
	Cast:      {least: 1, most: 1, english: "{0}"},
	Lower:     {least: 1, most: 1, sql: "lower({0})", english: "{0} in lower case"},
	Upper:     {least: 1, most: 1, sql: "upper({0})", english: "{0} in upper case"},
	Trim:      {least: 1, most: 1, sql: "trim({0})", english: "{0}"},
	Length:    {least: 1, most: 1, sql: "length({0})", english: "length of {0}", kind: kindWhole},
	Substring: {least: 2, most: 3, sql: "substring({*})", english: "part of {0} (at {1*})"},
	Replace:   {least: 3, most: 3, sql: "replace({*})", english: "{0} (replacing {1*})"},
	Concat:    {least: 2, most: many, sql: "({*})", english: "{*}, joined", kind: kindText},

	Today:     {sql: "current_date", english: "today", kind: catalog.KindDate},
	Shift:     {least: 2, most: 2, dated: true, english: "{0} moved by {1} {unit}s"},
	Truncate:  {least: 1, most: 2, dated: true, english: "{unit} of {0}", kind: catalog.KindDate},
	Part:      {least: 1, most: 1, dated: true, sql: "{unit}({0})", english: "{unit} of {0}", kind: kindWhole},
	PartName:  {least: 1, most: 1, dated: true, english: "{unit} of {0}", kind: kindText},
	Between:   {least: 2, most: 2, dated: true, english: "{unit}s from {0} to {1}", kind: kindWhole},
	ParseDate: {least: 2, most: 2, english: "{0}", kind: catalog.KindDate},

	Equal:          {least: 2, most: 2, binding: comparison, sql: " = ", english: " is ", kind: kindTruth},
	NotEqual:       {least: 2, most: 2, binding: comparison, sql: " <> ", english: " is not ", kind: kindTruth},
	Less:           {least: 2, most: 2, binding: comparison, sql: " < ", english: " is below ", kind: kindTruth},
	LessOrEqual:    {least: 2, most: 2, binding: comparison, sql: " <= ", english: " is at most ", kind: kindTruth},
	Greater:        {least: 2, most: 2, binding: comparison, sql: " > ", english: " is above ", kind: kindTruth},
	GreaterOrEqual: {least: 2, most: 2, binding: comparison, sql: " >= ", english: " is at least ", kind: kindTruth},
	In:             {least: 1, most: many, binding: comparison, sql: "{0} IN ({1*})", english: "{0} is {1*}", kind: kindTruth},
	Like:           {least: 2, most: 2, binding: comparison, sql: " LIKE ", english: " is like ", kind: kindTruth},
	Contains:       {least: 2, most: 2, binding: comparison, sql: "strpos(lower({0}), lower({1})) > 0", english: " contains ", kind: kindTruth},
	StartsWith:     {least: 2, most: 2, sql: "starts_with(lower({0}), lower({1}))", english: " starts with ", kind: kindTruth},
	EndsWith:       {least: 2, most: 2, english: " ends with ", kind: kindTruth},
	IsNull:         {least: 1, most: 1, binding: comparison, sql: "{0} IS NULL", english: "{0} is missing", kind: kindTruth},
	Exists:         {most: many, kind: kindTruth},
	And:            {least: 1, most: many, binding: conjunction, sql: " AND ", english: " and ", kind: kindTruth},
	Or:             {least: 1, most: many, binding: disjunction, sql: " OR ", english: " or ", kind: kindTruth},
	Not:            {least: 1, most: 1, binding: negation, sql: "NOT ({0})", english: "not ({0})", kind: kindTruth},

	Count:      {most: 1, sql: "count({0}){filter}", kind: kindWhole},
	Sum:        {least: 1, most: 1, sql: "sum({0}){filter}", english: "total {0}"},
	Average:    {least: 1, most: 1, english: "average {0}", kind: kindFloat},
	Min:        {least: 1, most: 1, sql: "min({0}){filter}", english: "lowest {0}"},
	Max:        {least: 1, most: 1, sql: "max({0}){filter}", english: "highest {0}"},
	Median:     {least: 1, most: 1, english: "median {0}", kind: kindFloat},
	Percentile: {least: 2, most: 2, kind: kindFloat},
	StdDev:     {least: 1, most: 1, sql: "stddev_samp({0}){filter}", english: "standard deviation of {0}", kind: kindFloat},
	Variance:   {least: 1, most: 1, sql: "var_samp({0}){filter}", english: "variance of {0}", kind: kindFloat},

	Total:    {least: 1, most: many, english: "{0} overall"},
	Running:  {least: 2, most: many, english: "running {0}"},
	Previous: {least: 2, most: many, english: "previous {0}"},
}

// KindOf gives the kind of an expression's values, or KindNull where the catalog does not tell.
func KindOf(e Expr, cat *catalog.Catalog) catalog.Kind {
	switch {
	case e.Op == Column:
		if t := cat.Table(e.Table); t != nil && t.Column(e.Column) != nil {
			return t.Column(e.Column).Kind
		}
	case e.Op == Literal || e.Op == Cast:
		return e.Kind
	case e.Op == Subquery && e.Query != nil && len(e.Query.Select) > 0:
		return KindOf(e.Query.Select[0].Expr, cat)
	case e.Op == Case && len(e.Args) > 1:
		return KindOf(e.Args[1], cat)
	case operators[e.Op].kind == "" && len(e.Args) > 0:
		return KindOf(e.Args[0], cat)
	}
	return operators[e.Op].kind
}

// ValueKind is KindOf, but for text that holds numbers, durations or dates it gives the kind that the compiler reads it as.
func ValueKind(e Expr, cat *catalog.Catalog) catalog.Kind {
	if t := cat.Table(e.Table); e.Op == Column && t != nil && t.Column(e.Column) != nil {
		switch t.Column(e.Column).Meaning.Holds.Value.Form {
		case catalog.FormNumber, catalog.FormDuration:
			return catalog.KindFloat
		case catalog.FormDate:
			return catalog.KindDate
		case catalog.FormClock:
			return catalog.KindOther
		}
	}
	return KindOf(e, cat)
}
