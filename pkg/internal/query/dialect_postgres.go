package query

import (
	"fmt"
	"strings"

	"flyquery/pkg/catalog"
)

var postgresForms = forms{
	operators: map[Op]string{
		Divide:   "CAST({0} AS DOUBLE PRECISION) / nullif({1}, 0)",
		Modulo:   "mod(CAST({0} AS NUMERIC), CAST(nullif({1}, 0) AS NUMERIC))",
		EndsWith: "(right(lower({0}), length({1})) = lower({1}))",
		// The server can hash arrays, and takes two NULLs in them for equal. IS NOT DISTINCT FROM would compare every pair of rows.
		matches:       "ARRAY[{0}] = ARRAY[{1}]",
		ParseDate:     "CASE WHEN {0} ~* {2} THEN to_date({0}, {1}) END",
		parseTime:     "CASE WHEN {0} ~* {2} THEN CAST(to_timestamp({0}, {1}) AS TIMESTAMP) END",
		inZone:        "(CAST({0} AS TIMESTAMPTZ) AT TIME ZONE {1})",
		intervalHours: "(extract(epoch FROM {0}) / 3600)",
		Average:       "avg({distinct}CAST({value} AS DOUBLE PRECISION)){filter}",
		StdDev:        "CAST(stddev_samp({0}){filter} AS DOUBLE PRECISION)",
		Variance:      "CAST(var_samp({0}){filter} AS DOUBLE PRECISION)",
		Median:        "percentile_cont(0.5) WITHIN GROUP (ORDER BY {value}){filter}",
		Percentile:    "percentile_cont({1}) WITHIN GROUP (ORDER BY {value}){filter}",
	},
	special: postgresTemplate,
	stored: func(c *catalog.Column) string {
		return map[string]string{"ENUM": "CAST({0} AS TEXT)", "MONEY": "CAST({0} AS NUMERIC)", "JSON": "CAST({0} AS JSONB)"}[c.Type]
	},
	weekday: "CAST(extract(isodow FROM {0}) AS INTEGER)", weekdayName: "to_char({0}, 'FMDay')", monthName: "to_char({0}, 'FMMonth')",
	steps: "CROSS JOIN generate_series(0, {0}) AS steps (n)",
	layout: strings.NewReplacer("%Y", "YYYY", "%y", "YY", "%m", "MM", "%-m", "MM", "%d", "DD", "%-d", "DD", "%b", "Mon", "%B", "FMMonth", "%a", "Dy", "%A", "FMDay",
		"%H", "HH24", "%-H", "HH24", "%I", "HH12", "%-I", "HH12", "%M", "MI", "%S", "SS", "%f", "US", "%p", "AM", "T", `"T"`),
	ascending: "{0}", descending: "{0} DESC NULLS LAST",
	nullTypes: postgresTypes,
}

var postgresTypes = map[catalog.Kind]string{
	kindText: "TEXT", kindWhole: "BIGINT", catalog.KindDecimal: "NUMERIC", kindFloat: "DOUBLE PRECISION",
	kindTruth: "BOOLEAN", catalog.KindDate: "DATE", catalog.KindTimestamp: "TIMESTAMP",
}

func postgresTemplate(e Expr, kinds []catalog.Kind) string {
	interval := "INTERVAL '1 {unit}'"
	if e.Unit == Quarter {
		interval = "INTERVAL '3 month'"
	}
	switch {
	case e.Op == Cast:
		return postgresCast(kinds[0], e.Kind)
	case e.Op == Round:
		return "round(CAST({0} AS NUMERIC)" + strings.Repeat(", {1}", len(e.Args)-1) + ")"
	case e.Op == Shift || e.Op == advance:
		return "({0} + {1} * " + interval + ")"
	case e.Op == Part && e.Unit != Weekday:
		return "CAST(floor(date_part('{unit}', {0})) AS INTEGER)"
	case e.Op == Between && e.Unit == Year:
		return "CAST(date_part('year', {1}) - date_part('year', {0}) AS BIGINT)"
	case e.Op == Between && monthsIn[e.Unit] > 0:
		return fmt.Sprintf("CAST((date_part('year', {1}) - date_part('year', {0})) * %d + date_part('{unit}', {1}) - date_part('{unit}', {0}) AS BIGINT)", 12/monthsIn[e.Unit])
	case e.Op == Between && e.Unit == Day:
		return "(CAST({1} AS DATE) - CAST({0} AS DATE))"
	case e.Op == Between:
		return fmt.Sprintf("CAST(extract(epoch FROM date_trunc('{unit}', CAST({1} AS TIMESTAMP)) - date_trunc('{unit}', CAST({0} AS TIMESTAMP))) / %d AS BIGINT)", secondsIn[e.Unit])
	case e.Op.Aggregate() && len(e.Args) > 0:
		return postgresAggregate(e, kinds[0])
	default:
		return ""
	}
}

func postgresAggregate(e Expr, of catalog.Kind) string {
	var stored string
	if c := e.Args[0].column; c != nil {
		stored = c.Type
	}
	switch extreme := e.Op == Min || e.Op == Max; {
	case extreme && of == kindTruth:
		return map[Op]string{Min: "bool_and", Max: "bool_or"}[e.Op] + "({0}){filter}"
	case extreme && stored == "UUID":
		return "CAST(" + string(e.Op) + "(CAST({value} AS TEXT)){filter} AS UUID)"
	case e.Op == Sum && stored == "REAL": // whose own sum has only six digits
		return "sum({distinct}CAST({value} AS DOUBLE PRECISION)){filter}"
	case e.Op == Average && of.Temporal():
		return "CAST(to_timestamp(avg({distinct}extract(epoch FROM {value})){filter}) AS TIMESTAMP)"
	case e.Op == Average && of == catalog.KindOther:
		return "avg({0}){filter}"
	default:
		return ""
	}
}

// postgresCast tests text first, since the server has no cast that gives NULL for what it cannot read.
func postgresCast(from, to catalog.Kind) string {
	value, target := "{0}", postgresTypes[to]
	if to == catalog.KindDecimal {
		target = postgresTypes[kindFloat]
	}
	guarded := to != kindText && (from == kindText || from == catalog.KindNull)
	if guarded {
		value = "CAST({0} AS TEXT)" // or a literal would be read before the test
	}
	sql := "CAST(" + value + " AS " + target + ")"
	switch {
	case from == kindTruth && to.Numeric():
		sql = "CAST(CAST({0} AS INTEGER) AS " + target + ")"
	case from.Numeric() && to == kindTruth:
		sql = "({0} <> 0)"
	case to == kindWhole && guarded:
		sql = "CAST(CAST(" + value + " AS NUMERIC) AS BIGINT)"
	}
	if guarded {
		return "CASE WHEN " + value + " ~* '" + spelling(to) + "' THEN " + sql + " END"
	}
	return sql
}
