package query

import (
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
)

// mysqlForms are read alike by MySQL 8 and MariaDB, in flyquery's sessions and in a plain one.
var mysqlForms = forms{
	operators: map[Op]string{
		Divide:     "CAST({0} AS DOUBLE) / nullif({1}, 0)",
		Length:     "char_length({0})",
		Concat:     "concat({*})",
		Contains:   "locate(lower({1}), lower({0})) > 0",
		StartsWith: "(left(lower({0}), char_length({1})) = lower({1}))",
		EndsWith:   "(right(lower({0}), char_length({1})) = lower({1}))",
		differs:    "(NOT ({0} <=> {1}))",
		matches:    "{0} <=> {1}",
		splitPart:  "substring_index(substring_index(concat({0}, repeat({1}, {2})), {1}, {2}), {1}, -1)",
		Shift:      "timestampadd({unit}, {1}, {0})",
		advance:    "timestampadd({unit}, {1}, {0})",
		// The text overrides the first date, which fills in the parts that it lacks.
		ParseDate: "CASE WHEN lower({0}) REGEXP {2} THEN CAST(str_to_date(concat('1900 1 1 ', {0}), concat('%Y %m %d ', {1})) AS DATE) END",
		parseTime: "CASE WHEN lower({0}) REGEXP {2} THEN CAST(str_to_date(concat('1900 1 1 ', {0}), concat('%Y %m %d ', {1})) AS DATETIME(6)) END",
		inZone:    "convert_tz({0}, '+00:00', {1})",
		Average:   "avg({distinct}CAST({value} AS DOUBLE))",
		StdDev:    "stddev_samp(CAST({value} AS DOUBLE))",
		Variance:  "var_samp(CAST({value} AS DOUBLE))",
		Correlation: strings.NewReplacer("x", "({value} + 0e0 * {1})", "y", "({1} + 0e0 * {value})").Replace( // each is NULL where the other is
			"((var_pop(x + y) - var_pop(x - y)) / nullif(4 * stddev_pop(x) * stddev_pop(y), 0))"),
	},
	special: mysqlTemplate,
	// A zero date reads as missing in a profile. This makes it so in a query too.
	stored: func(c *catalog.Column) string {
		if !c.Kind.Temporal() || c.Profile.Nulls == 0 && !c.Profile.Sampled {
			return ""
		}
		return "if(day({0}), {0}, NULL)"
	},
	weekday: "(weekday({0}) + 1)", weekdayName: "dayname({0})", monthName: "monthname({0})",
	steps: "CROSS JOIN json_table(concat('[0', repeat(',0', {0}), ']'), '$[*]' COLUMNS (n FOR ORDINALITY)) AS steps", firstStep: 1,
	layout:    trinoForms.layout,
	ascending: "isnull({1}), {0}", descending: "{0} DESC",
	backticks: true, reserved: mysqlReserved, bareAggregates: true,
}

// mysqlReserved are the words that MySQL or MariaDB reserves beyond reserved.txt, or that the firewall does.
var mysqlReserved = strings.Fields(`accessible add asensitive before blob call cascade change condition continue convert cume_dist cursor database databases
	day_hour day_microsecond day_minute day_second declare delayed delete_domain_id dense_rank deterministic distinctrow div do_domain_ids double dual each
	elseif empty enclosed escaped exit explain first_value float4 float8 force fulltext function general get grant groups high_priority hour_microsecond
	hour_minute hour_second if ignore ignore_domain_ids index infile insensitive int1 int2 int3 int4 int8 io_after_gtids io_before_gtids iterate key keys
	kill lag last_value lead leave library linear lines load lock long longblob longtext loop low_priority manual match maxvalue mediumblob mediumint
	mediumtext middleint minute_microsecond minute_second mod modifies no_write_to_binlog nth_value ntile of optimize optimizer_costs option optionally
	outfile over page_checksum parallel partition percent_rank portion procedure purge range rank read read_write reads ref_system_id regexp release rename
	repeat replace require resignal restrict return revoke rlike row_number rows schema schemas second_microsecond sensitive separator set signal slow
	spatial specific sql sql_big_result sql_buffer_result sql_cache sql_calc_found_rows sql_no_cache sql_small_result sqlexception sqlstate sqlwarning ssl
	starting stored straight_join system terminated tinyblob tinyint tinytext trigger undo unlock unsigned update usage use utc_date utc_time utc_timestamp
	varbinary varcharacter varying vector virtual while write xor year_month zerofill`)

// mysqlStarts give the start of the period that holds {0}.
var mysqlStarts = map[Unit]string{
	Year:    "makedate(year({0}), 1)",
	Quarter: "(makedate(year({0}), 1) + INTERVAL quarter({0}) - 1 QUARTER)",
	Month:   "(date({0}) - INTERVAL day({0}) - 1 DAY)",
	Week:    "(date({0}) - INTERVAL weekday({0}) DAY)",
	Day:     "date({0})",
	Hour:    "CAST(date_format({0}, '%Y-%m-%d %H:00:00') AS DATETIME)",
	Minute:  "CAST(date_format({0}, '%Y-%m-%d %H:%i:00') AS DATETIME)",
	Second:  "CAST(date_format({0}, '%Y-%m-%d %H:%i:%s') AS DATETIME)",
}

func mysqlTemplate(e Expr, kinds []catalog.Kind) string {
	switch {
	case e.Op == Cast:
		return mysqlCast(kinds[0], e.Kind)
	case e.Op == Round && kinds[0] != catalog.KindDecimal: // a DOUBLE's half would go to the even side
		return "round(CAST({0} AS DECIMAL(65, 20))" + strings.Repeat(", {1}", len(e.Args)-1) + ")"
	case (e.Op == Least || e.Op == Greatest) && len(e.Args) == 1:
		return "({0})"
	case e.Op == Least || e.Op == Greatest: // its own gives NULL when any argument is
		known := make([]string, len(e.Args))
		for i := range known {
			known[i] = fmt.Sprintf("coalesce({%d}, {*})", i)
		}
		return string(e.Op) + "(" + strings.Join(known, ", ") + ")"
	case slices.ContainsFunc(kinds, catalog.Kind.Temporal) || e.Unit != "":
		return mysqlDated(e, kinds)
	default:
		return ""
	}
}

// mysqlDated also keeps dates from arithmetic, in which the server would take 2024-03-01 for the number 20240301.
func mysqlDated(e Expr, kinds []catalog.Kind) string {
	switch {
	case e.Op == Truncate && len(e.Args) == 2:
		return "(date({0}) - INTERVAL mod(weekday({0}) + 7 - {1}, 7) DAY)"
	case e.Op == Truncate:
		return mysqlStarts[e.Unit]
	case e.Op == Between:
		return "timestampdiff({unit}, " + mysqlStarts[e.Unit] + ", " + strings.ReplaceAll(mysqlStarts[e.Unit], "{0}", "{1}") + ")"
	case e.Op == Part && e.Unit == Week:
		return "weekofyear({0})"
	case e.Op == inZone && e.Args[1].Text == "UTC": // the session's
		return "CAST({0} AS DATETIME(6))"
	case e.Op == Average:
		return "timestampadd(second, avg({distinct}timestampdiff(second, DATE '1970-01-01', {value})), TIMESTAMP '1970-01-01 00:00:00')"
	case e.Op == Subtract && kinds[0] == catalog.KindDate && kinds[1] == catalog.KindDate:
		return "datediff({0}, {1})"
	case e.Op == Subtract && kinds[1].Temporal():
		return "timediff(CAST({0} AS DATETIME(6)), CAST({1} AS DATETIME(6)))"
	case e.Op == Subtract:
		return "subdate({0}, {1})"
	case e.Op == Add:
		day := slices.IndexFunc(kinds, catalog.Kind.Temporal)
		sql := fmt.Sprintf("{%d}", day)
		for i := range kinds {
			if i != day {
				sql = fmt.Sprintf("adddate(%s, {%d})", sql, i)
			}
		}
		return sql
	default:
		return ""
	}
}

// mysqlCast tests text first, since the server reads what is no number as 0.
func mysqlCast(from, to catalog.Kind) string {
	sql := map[catalog.Kind]string{
		kindText: "CAST({0} AS CHAR)", kindWhole: "CAST(CAST({0} AS DECIMAL(65, 0)) AS SIGNED)", kindFloat: "CAST({0} AS DOUBLE)", catalog.KindDecimal: "CAST({0} AS DOUBLE)",
		catalog.KindDate: "CAST({0} AS DATE)", catalog.KindTimestamp: "CAST({0} AS DATETIME(6))", kindTruth: "({0} <> 0)",
	}[to]
	if to == kindText || from != kindText {
		return sql
	}
	if to == kindTruth {
		sql = "lower(trim({0})) IN ('true', 't', 'yes', 'y', '1')"
	}
	return "CASE WHEN lower({0}) REGEXP '" + spelling(to) + "' THEN " + sql + " END"
}
