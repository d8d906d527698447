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
	takes        operand
	private      bool // only the compiler writes it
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
	Lookup:   {least: 1, most: many},

	Add:       {least: 2, most: many, binding: sum, sql: " + ", english: " + ", takes: quantities},
	Subtract:  {least: 2, most: 2, binding: sum, sql: " - ", english: " − ", takes: quantities},
	Multiply:  {least: 2, most: many, binding: product, sql: " * ", english: " × ", takes: numbers},
	Divide:    {least: 2, most: 2, binding: product, english: " ÷ ", kind: kindFloat, takes: numbers},
	Negate:    {least: 1, most: 1, sql: "(-({0}))", english: "minus {0}", takes: numbers},
	Abs:       {least: 1, most: 1, sql: "abs({0})", english: "the size of {0}", takes: numbers},
	Round:     {least: 1, most: 2, sql: "round({*})", english: "{0}, rounded", takes: numbers},
	Floor:     {least: 1, most: 1, sql: "floor({0})", english: "{0}, rounded down", takes: numbers},
	Ceil:      {least: 1, most: 1, sql: "ceil({0})", english: "{0}, rounded up", takes: numbers},
	Sqrt:      {least: 1, most: 1, sql: "sqrt({0})", english: "square root of {0}", kind: kindFloat, takes: numbers},
	Ln:        {least: 1, most: 1, sql: "ln({0})", english: "logarithm of {0}", kind: kindFloat, takes: numbers},
	Power:     {least: 2, most: 2, sql: "power({*})", english: "{0} to the power {1}", kind: kindFloat, takes: numbers},
	Modulo:    {least: 2, most: 2, sql: "mod({*})", english: "remainder of {0} ÷ {1}", takes: numbers},
	Least:     {least: 1, most: many, sql: "least({*})", english: "the least of {*}", takes: ordered},
	Greatest:  {least: 1, most: many, sql: "greatest({*})", english: "the greatest of {*}", takes: ordered},
	Coalesce:  {least: 2, most: many, sql: "coalesce({*})", english: "{0} (or else {1*})"},
	NullIf:    {least: 2, most: 2, sql: "nullif({*})", english: "{0} (unless it is {1})", takes: alike},
	Case:      {least: 2, most: many},
	Cast:      {least: 1, most: 1, english: "{0}"},
	Lower:     {least: 1, most: 1, sql: "lower({0})", english: "{0} in lower case", takes: texts},
	Upper:     {least: 1, most: 1, sql: "upper({0})", english: "{0} in upper case", takes: texts},
	Trim:      {least: 1, most: 1, sql: "trim({0})", english: "{0}", takes: texts},
	Length:    {least: 1, most: 1, sql: "length({0})", english: "length of {0}", kind: kindWhole},
	Substring: {least: 2, most: 3, sql: "substring({*})", english: "part of {0} (at {1*})", takes: texts},
	Replace:   {least: 3, most: 3, sql: "replace({*})", english: "{0} (replacing {1*})", takes: texts},
	Concat:    {least: 2, most: many, sql: "({*})", english: "{*}, joined", kind: kindText},
	Bin:       {least: 2, most: 2, english: "{0} in steps of {1}", takes: numbers},
	Band:      {least: 2, most: many, english: "{0} in bands from {1*}", kind: kindText, takes: numbers},

	Today:     {sql: "current_date", english: "today", kind: catalog.KindDate},
	Shift:     {least: 2, most: 2, dated: true, english: "{0} moved by {1} {unit}s", takes: dates},
	Truncate:  {least: 1, most: 2, dated: true, english: "{unit} of {0}", kind: catalog.KindDate, takes: dates},
	Part:      {least: 1, most: 1, dated: true, sql: "{unit}({0})", english: "{unit} of {0}", kind: kindWhole, takes: dates},
	PartName:  {least: 1, most: 1, dated: true, english: "{unit} of {0}", kind: kindText, takes: dates},
	Between:   {least: 2, most: 2, dated: true, english: "{unit}s from {0} to {1}", kind: kindWhole, takes: dates},
	ParseDate: {least: 2, most: 2, english: "{0}", kind: catalog.KindDate, takes: texts},

	Equal:          {least: 2, most: 2, binding: comparison, sql: " = ", english: " is ", kind: kindTruth, takes: alike},
	NotEqual:       {least: 2, most: 2, binding: comparison, sql: " <> ", english: " is not ", kind: kindTruth, takes: alike},
	Less:           {least: 2, most: 2, binding: comparison, sql: " < ", english: " is below ", kind: kindTruth, takes: ordered},
	LessOrEqual:    {least: 2, most: 2, binding: comparison, sql: " <= ", english: " is at most ", kind: kindTruth, takes: ordered},
	Greater:        {least: 2, most: 2, binding: comparison, sql: " > ", english: " is above ", kind: kindTruth, takes: ordered},
	GreaterOrEqual: {least: 2, most: 2, binding: comparison, sql: " >= ", english: " is at least ", kind: kindTruth, takes: ordered},
	In:             {least: 1, most: many, binding: comparison, sql: "{0} IN ({1*})", english: "{0} is {1*}", kind: kindTruth, takes: alike},
	Like:           {least: 2, most: 2, binding: comparison, sql: " LIKE ", english: " is like ", kind: kindTruth, takes: texts},
	Contains:       {least: 2, most: 2, binding: comparison, sql: "strpos(lower({0}), lower({1})) > 0", english: " contains ", kind: kindTruth, takes: texts},
	StartsWith:     {least: 2, most: 2, sql: "starts_with(lower({0}), lower({1}))", english: " starts with ", kind: kindTruth, takes: texts},
	EndsWith:       {least: 2, most: 2, english: " ends with ", kind: kindTruth, takes: texts},
	IsNull:         {least: 1, most: 1, binding: comparison, sql: "{0} IS NULL", english: "{0} is missing", kind: kindTruth},
	Exists:         {most: many, kind: kindTruth, takes: conditions},
	And:            {least: 1, most: many, binding: conjunction, sql: " AND ", english: " and ", kind: kindTruth, takes: conditions},
	Or:             {least: 1, most: many, binding: disjunction, sql: " OR ", english: " or ", kind: kindTruth, takes: conditions},
	Not:            {least: 1, most: 1, binding: negation, sql: "NOT ({0})", english: "not ({0})", kind: kindTruth, takes: conditions},

	Count:       {most: 1, sql: "count({0}){filter}", kind: kindWhole},
	Sum:         {least: 1, most: 1, sql: "sum({0}){filter}", english: "total {0}", takes: numbers},
	Average:     {least: 1, most: 1, english: "average {0}", kind: kindFloat, takes: quantities},
	Min:         {least: 1, most: 1, sql: "min({0}){filter}", english: "lowest {0}", takes: ordered},
	Max:         {least: 1, most: 1, sql: "max({0}){filter}", english: "highest {0}", takes: ordered},
	Median:      {least: 1, most: 1, english: "median {0}", kind: kindFloat, takes: numbers},
	Percentile:  {least: 2, most: 2, kind: kindFloat, takes: numbers},
	StdDev:      {least: 1, most: 1, sql: "stddev_samp({0}){filter}", english: "standard deviation of {0}", kind: kindFloat, takes: numbers},
	Variance:    {least: 1, most: 1, sql: "var_samp({0}){filter}", english: "variance of {0}", kind: kindFloat, takes: numbers},
	Correlation: {least: 2, most: 2, sql: "corr({*}){filter}", english: "correlation of {0} with {1}", kind: kindFloat, takes: numbers},

	Total:         {least: 1, most: many, english: "{0} overall", takes: numbers},
	Running:       {least: 2, most: many, english: "running {0}", takes: numbers},
	Previous:      {least: 2, most: many, english: "previous {0}", takes: ordered},
	MovingSum:     {least: 2, most: many, english: "moving total of {0}", takes: numbers},
	MovingAverage: {least: 2, most: many, english: "moving average of {0}", kind: kindFloat, takes: numbers},
	Rank:          {least: 1, most: many, english: "rank by {0} (highest first)", kind: kindWhole, takes: ordered},
	RankUp:        {least: 1, most: many, english: "rank by {0} (lowest first)", kind: kindWhole, takes: ordered},
	Tile:          {least: 1, most: many, english: "group by {0}", kind: kindWhole, takes: ordered},

	differs:       {private: true, binding: comparison, sql: " IS DISTINCT FROM ", english: " is not ", kind: kindTruth},
	matches:       {private: true, binding: comparison, sql: " IS NOT DISTINCT FROM ", english: " is ", kind: kindTruth},
	now:           {private: true, sql: "current_timestamp", english: "now", kind: catalog.KindTimestamp},
	inZone:        {private: true, english: "{0}", kind: catalog.KindTimestamp},
	advance:       {private: true},
	parseTime:     {private: true, english: "{0}", kind: catalog.KindTimestamp},
	timeOfDay:     {private: true, sql: "CAST({0} AS TIME)", english: "{0}", kind: catalog.KindOther},
	splitPart:     {private: true, sql: "split_part({*})", english: "{0}", kind: kindText},
	intervalHours: {private: true, english: "{0}", kind: kindFloat},
}
