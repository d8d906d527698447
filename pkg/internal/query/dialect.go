package query

import (
	"regexp"
	"strings"

	"flyquery/pkg/catalog"
)

// Dialect is a flavour of SQL that the compiler writes.
type Dialect string

// The dialects, under the names that a model knows them by.
const (
	DuckDB     Dialect = "DuckDB"
	Trino      Dialect = "Trino"
	PostgreSQL Dialect = "PostgreSQL"
	MySQL      Dialect = "MySQL" // and MariaDB
)

// forms holds all that differs between dialects. Its templates are those of operator.
type forms struct {
	operators map[Op]string
	// special gives the template of an expression whose form depends on its unit or on the kinds of its arguments, or nothing.
	special func(e Expr, kinds []catalog.Kind) string
	// stored gives the template by which a column of one of the server's own types is read, or nothing.
	stored                          func(*catalog.Column) string
	weekday, weekdayName, monthName string
	steps                           string // joins {0} + 1 whole numbers from firstStep up, as steps.n
	firstStep                       int
	toInteger                       string
	// layout rewrites the layout of a ParseDate or a parseTime. In their templates, {2} is a pattern for the text that fits it.
	layout                *strings.Replacer
	ascending, descending string // sort by the key {0}, whose value is {1}, with NULL last
	// nullTypes name the type of a NULL in a UNION of many parts, for a server that would take it for text.
	nullTypes map[catalog.Kind]string
	reserved  []string // beyond reserved.txt
	backticks bool     // quote a name
	qualify   bool     // it has a QUALIFY clause
	// bareAggregates says that it has no FILTER clause and no percentile, that it knows a computed
	// key only as a whole output, and that the query of an IN may have no limit.
	bareAggregates bool
}

func (d Dialect) forms() forms {
	switch d {
	case Trino:
		return trinoForms
	case PostgreSQL:
		return postgresForms
	case MySQL:
		return mysqlForms
	default:
		return duckDBForms
	}
}

// spelling is a pattern, in lower case, for the text that can be cast to a kind.
func spelling(kind catalog.Kind) string {
	switch {
	case kind.Temporal():
		return "^ *[0-9]{4,4}-(0?[1-9]|1[0-2])-(0?[1-9]|[12][0-9]|3[01])([ t].*)?$"
	case kind == catalog.KindBoolean:
		return "^ *(true|false|t|f|yes|no|y|n|1|0) *$"
	default:
		return "^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)(e[-+]?[0-9]+)? *$"
	}
}

var layoutPart = regexp.MustCompile(`%-?.|.`)

// layoutPattern is a pattern, in lower case, for the text that has the shape of a layout.
func layoutPattern(layout string) string {
	return "^ *" + layoutPart.ReplaceAllStringFunc(layout, func(part string) string {
		switch letter := part[len(part)-1:]; {
		case part[0] != '%' && strings.ContainsAny(part, `\^[]`):
			return "."
		case part[0] != '%':
			return "[" + strings.ToLower(part) + "]"
		case strings.ContainsAny(letter, "aAbBp"):
			return "[a-z]+"
		default:
			return "[0-9]+"
		}
	}) + " *$"
}

// startsBetween truncates first, since date_diff counts whole weeks in DuckDB, and whole units of any kind in Trino.
const startsBetween = "date_diff('{unit}', date_trunc('{unit}', CAST({0} AS TIMESTAMP)), date_trunc('{unit}', CAST({1} AS TIMESTAMP)))"

var duckDBForms = forms{
	operators: map[Op]string{
		Divide:        "{0} / nullif({1}, 0)",
		Between:       "date_diff('{unit}', {0}, {1})",
		Shift:         "({0} + INTERVAL '{1} {unit}')",
		ParseDate:     "CAST(try_strptime({0}, {1}) AS DATE)",
		parseTime:     "try_strptime({0}, {1})",
		advance:       "({0} + {1} * INTERVAL '1 {unit}')",
		inZone:        "timezone({1}, CAST({0} AS TIMESTAMPTZ))",
		intervalHours: "(epoch({0}) / 3600)",
		EndsWith:      "ends_with(lower({0}), lower({1}))",
		Average:       "avg({0}){filter}",
		// The cast keeps a value between two decimals from being cut to their places.
		Median:     "median({distinct}CAST({value} AS DOUBLE)){filter}",
		Percentile: "quantile_cont({distinct}CAST({value} AS DOUBLE), {1}){filter}",
	},
	weekday: "isodow({0})", weekdayName: "dayname({0})", monthName: "monthname({0})",
	steps:     "CROSS JOIN UNNEST(generate_series(0, {0})) AS steps (n)",
	toInteger: "TRY_CAST({0} AS BIGINT)",
	layout:    strings.NewReplacer(),
	ascending: "{0}", descending: "{0} DESC",
	qualify: true,
}

var trinoForms = forms{
	operators: map[Op]string{
		Divide:        "CAST({0} AS DOUBLE) / nullif({1}, 0)",
		Between:       startsBetween,
		Least:         "array_min(filter(ARRAY[{*}], x -> x IS NOT NULL))", // its own least gives NULL when any argument is
		Greatest:      "array_max(filter(ARRAY[{*}], x -> x IS NOT NULL))",
		Shift:         "date_add('{unit}', {1}, {0})",
		ParseDate:     "CAST(try(date_parse({0}, {1})) AS DATE)",
		parseTime:     "try(date_parse({0}, {1}))",
		advance:       "date_add('{unit}', {1}, {0})",
		inZone:        "CAST(at_timezone(CAST({0} AS TIMESTAMP(6) WITH TIME ZONE), {1}) AS TIMESTAMP(6))",
		intervalHours: "(to_milliseconds({0}) / 36e5)",
		EndsWith:      "starts_with(reverse(lower({0})), reverse(lower({1})))",
		Average:       "avg({distinct}CAST({value} AS DOUBLE)){filter}",
		Median:        strings.ReplaceAll(trinoPercentile, "{1}", "0.5"),
		Percentile:    trinoPercentile,
	},
	weekday:     "day_of_week({0})",
	weekdayName: "date_format(CAST({0} AS TIMESTAMP), '%W')",
	monthName:   "date_format(CAST({0} AS TIMESTAMP), '%M')",
	toInteger:   "TRY_CAST(TRY_CAST({0} AS DECIMAL(38, 10)) AS BIGINT)", // '2.6' is no BIGINT to it
	layout:      strings.NewReplacer("%B", "%M", "%M", "%i", "%A", "%W", "%-d", "%e", "%-m", "%c", "%-H", "%k", "%-I", "%l"),
	ascending:   "{0}", descending: "{0} DESC",
	// A sequence holds at most 10,000 numbers.
	steps: "CROSS JOIN UNNEST(sequence(0, greatest({0}, 0), 10000)) AS blocks (n)\n" +
		"CROSS JOIN UNNEST(sequence(blocks.n, greatest(blocks.n, least({0}, blocks.n + 9999)))) AS steps (n)",
}

// trinoPercentile interpolates in the sorted values, since Trino's own percentile is approximate.
var trinoPercentile = strings.NewReplacer("{place}", "({1} * (cardinality(v) - 1) + 1)").Replace(
	"transform(ARRAY[array_sort(filter(array_agg({distinct}CAST({value} AS DOUBLE)){filter}, x -> x IS NOT NULL))], " +
		"v -> IF(cardinality(v) > 0, v[CAST(floor({place}) AS BIGINT)] * (1 - {place} % 1) + v[CAST(ceil({place}) AS BIGINT)] * ({place} % 1)))[1]")
