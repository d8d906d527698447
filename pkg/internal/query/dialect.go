package query

import "strings"

// Dialect is a flavour of SQL that the compiler writes.
type Dialect string

// The dialects, under the names that a model knows them by.
const (
	DuckDB Dialect = "DuckDB"
	Trino  Dialect = "Trino"
)

// forms holds all that differs between dialects. Its templates are those of operator.
type forms struct {
	operators                       map[Op]string
	weekday, weekdayName, monthName string
	layout                          *strings.Replacer // rewrites the layout of a ParseDate
	qualify                         bool              // it has a QUALIFY clause
}

func (d Dialect) forms() forms {
	if d == Trino {
		return trinoForms
	}
	return duckDBForms
}

var duckDBForms = forms{
	operators: map[Op]string{
		Divide:    "{0} / nullif({1}, 0)",
		Between:   "date_diff('{unit}', {0}, {1})",
		Shift:     "({0} + INTERVAL '{1} {unit}')",
		ParseDate: "CAST(try_strptime({0}, {1}) AS DATE)",
		EndsWith:  "ends_with(lower({0}), lower({1}))",
		Average:   "avg({0}){filter}",
		// The cast keeps a value between two decimals from being cut to their places.
		Median:     "median({distinct}CAST({value} AS DOUBLE)){filter}",
		Percentile: "quantile_cont({distinct}CAST({value} AS DOUBLE), {1}){filter}",
	},
	weekday: "isodow({0})", weekdayName: "dayname({0})", monthName: "monthname({0})",
	layout:  strings.NewReplacer(),
	qualify: true,
}

var trinoForms = forms{
	operators: map[Op]string{
		Divide:     "CAST({0} AS DOUBLE) / nullif({1}, 0)",
		Between:    "date_diff('{unit}', date_trunc('{unit}', {0}), date_trunc('{unit}', {1}))",
		Shift:      "date_add('{unit}', {1}, {0})",
		ParseDate:  "CAST(try(date_parse({0}, {1})) AS DATE)",
		EndsWith:   "starts_with(reverse(lower({0})), reverse(lower({1})))",
		Average:    "avg({distinct}CAST({value} AS DOUBLE)){filter}",
		Median:     strings.ReplaceAll(trinoPercentile, "{1}", "0.5"),
		Percentile: trinoPercentile,
	},
	weekday:     "day_of_week({0})",
	weekdayName: "date_format(CAST({0} AS TIMESTAMP), '%W')",
	monthName:   "date_format(CAST({0} AS TIMESTAMP), '%M')",
	layout:      strings.NewReplacer("%B", "%M"),
}

// trinoPercentile interpolates in the sorted values, since Trino's own percentile is approximate.
var trinoPercentile = strings.NewReplacer("{place}", "({1} * (cardinality(v) - 1) + 1)").Replace(
	"transform(ARRAY[array_sort(filter(array_agg({distinct}CAST({value} AS DOUBLE)){filter}, x -> x IS NOT NULL))], " +
		"v -> IF(cardinality(v) > 0, v[CAST(floor({place}) AS BIGINT)] * (1 - {place} % 1) + v[CAST(ceil({place}) AS BIGINT)] * ({place} % 1)))[1]")
