package repair

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"flyquery/pkg/internal/ask/outline"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/text"
)

// translation writes a call in the engine's dialect, from the text of its
// arguments. It gives "" for a call that is the engine's own, or that it cannot translate.
type translation func(args []string) string

var translations = map[query.Dialect]map[string]translation{
	query.DuckDB: {
		"curdate":       form(0, "current_date"),
		"getdate":       form(0, "now()"),
		"iif":           form(3, "CASE WHEN %s THEN %s ELSE %s END"),
		"nvl":           form(2, "coalesce(%s, %s)"),
		"total":         form(1, "coalesce(sum(%s), 0)"),
		"locate":        form(2, "instr(%[2]s, %[1]s)"),
		"truncate":      form(2, "trunc(%s, %s)"),
		"datediff":      form(2, "date_diff('day', CAST(%[2]s AS DATE), CAST(%[1]s AS DATE))"),
		"date_sub":      form(2, "(%s - %s)"),
		"max":           scalar("greatest"),
		"min":           scalar("least"),
		"group_concat":  groupConcat,
		"timestampdiff": timestampDiff,
		"date_format":   mysqlFormat("strftime"),
		"str_to_date":   mysqlFormat("strptime"),
		"date":          modified("CAST(%s AS DATE)"),
		"datetime":      moment,
		"julianday":     julianDay,
		"strftime":      sqliteFormat,
	},
	query.PostgreSQL: {
		"curdate":  form(0, "current_date"),
		"iif":      form(3, "CASE WHEN %s THEN %s ELSE %s END"),
		"ifnull":   form(2, "coalesce(%s, %s)"),
		"nvl":      form(2, "coalesce(%s, %s)"),
		"instr":    form(2, "strpos(%s, %s)"),
		"datediff": form(2, "(CAST(%s AS DATE) - CAST(%s AS DATE))"),
		"year":     form(1, "extract(year FROM %s)"),
		"quarter":  form(1, "extract(quarter FROM %s)"),
		"month":    form(1, "extract(month FROM %s)"),
		"day":      form(1, "extract(day FROM %s)"),
		"median":   form(1, "percentile_cont(0.5) WITHIN GROUP (ORDER BY %s)"),
	},
	query.MySQL: {
		"iif":    form(3, "if(%s, %s, %s)"),
		"nvl":    form(2, "coalesce(%s, %s)"),
		"strpos": form(2, "instr(%s, %s)"),
	},
	query.Trino: {
		"curdate":  form(0, "current_date"),
		"iif":      form(3, "CASE WHEN %s THEN %s ELSE %s END"),
		"ifnull":   form(2, "coalesce(%s, %s)"),
		"nvl":      form(2, "coalesce(%s, %s)"),
		"instr":    form(2, "strpos(%s, %s)"),
		"datediff": form(2, "date_diff('day', CAST(%[2]s AS DATE), CAST(%[1]s AS DATE))"),
	},
}

func (d *draft) foreignCall() *mend {
	for _, call := range d.Calls(d.All()) {
		translate := translations[d.Dialect][call.Name]
		if translate == nil || d.At(call.To).Is("as") && d.At(call.To+1).Is("(") { // a WITH query with column names
			continue
		}
		args := make([]string, len(call.Args))
		for i, arg := range call.Args {
			args[i] = d.Text(arg)
		}
		if translated := translate(args); translated != "" {
			return d.mend(replace(call.Span, translated), "wrote %s as %s", d.Text(call.Span), translated)
		}
	}
	return nil
}

func form(arity int, format string) translation {
	return func(args []string) string {
		if len(args) != arity {
			return ""
		}
		operands := make([]any, arity)
		for i, arg := range args {
			operands[i] = arg
		}
		return fmt.Sprintf(format, operands...)
	}
}

// scalar is for SQLite's max and min of several values. In DuckDB, max(x, 3) is the three largest.
func scalar(function string) translation {
	return func(args []string) string {
		if len(args) < 2 {
			return ""
		}
		if n, err := strconv.Atoi(args[1]); err == nil && n > 1 && len(args) == 2 {
			return ""
		}
		return function + "(" + strings.Join(args, ", ") + ")"
	}
}

var separator = regexp.MustCompile(`(?is)^(.+?)(\s+order\s+by\s.+?)?\s+separator\s+('.*')$`)

func groupConcat(args []string) string {
	parts := separator.FindStringSubmatch(strings.Join(args, ", "))
	if parts == nil || len(args) > 1 && parts[2] == "" {
		return ""
	}
	return "string_agg(" + parts[1] + ", " + parts[3] + parts[2] + ")"
}

// timestampDiff counts whole units, as date_sub does. date_diff would count the boundaries crossed.
func timestampDiff(args []string) string {
	if len(args) != 3 {
		return ""
	}
	unit := text.QuoteString(strings.ToLower(strings.Trim(args[0], "'")))
	return fmt.Sprintf("date_sub(%s, CAST(%s AS TIMESTAMP), CAST(%s AS TIMESTAMP))", unit, args[1], args[2])
}

var (
	specifier       = regexp.MustCompile(`%.`)
	mysqlSpecifiers = map[string]string{
		"%Y": "%Y", "%y": "%y", "%m": "%m", "%c": "%-m", "%M": "%B", "%b": "%b", "%d": "%d", "%e": "%-d", "%j": "%j",
		"%W": "%A", "%a": "%a", "%w": "%w", "%H": "%H", "%k": "%-H", "%h": "%I", "%I": "%I", "%i": "%M", "%s": "%S",
		"%S": "%S", "%p": "%p", "%T": "%H:%M:%S", "%%": "%%",
	}
)

func mysqlFormat(function string) translation {
	return func(args []string) string {
		if len(args) != 2 || !strings.HasPrefix(args[1], "'") {
			return ""
		}
		known := true
		format := specifier.ReplaceAllStringFunc(args[1], func(s string) string {
			known = known && mysqlSpecifiers[s] != ""
			return mysqlSpecifiers[s]
		})
		if !known {
			return ""
		}
		return function + "(" + args[0] + ", " + format + ")"
	}
}

var (
	shift   = regexp.MustCompile(`^'([-+]?\d+) (second|minute|hour|day|month|year)s?'$`)
	startOf = regexp.MustCompile(`^'start of (day|month|year)'$`)
)

// moment translates SQLite's time value and the modifiers after it, or gives "".
func moment(args []string) string {
	if len(args) == 0 {
		return ""
	}
	value := "CAST(" + args[0] + " AS TIMESTAMP)"
	if isNow(args[0]) {
		value = "CAST(now() AS TIMESTAMP)"
	}
	for _, modifier := range args[1:] {
		modifier = strings.ToLower(modifier)
		if by := shift.FindStringSubmatch(modifier); by != nil {
			value = fmt.Sprintf("(%s + INTERVAL '%s %s')", value, strings.TrimPrefix(by[1], "+"), by[2])
		} else if unit := startOf.FindStringSubmatch(modifier); unit != nil {
			value = fmt.Sprintf("date_trunc('%s', %s)", unit[1], value)
		} else {
			return ""
		}
	}
	return value
}

func isNow(arg string) bool { return strings.EqualFold(arg, "'now'") }

// modified leaves alone a call with a plain time value, which DuckDB has too.
func modified(format string) translation {
	return func(args []string) string {
		if value := moment(args); value != "" && (len(args) > 1 || isNow(args[0])) {
			return fmt.Sprintf(format, value)
		}
		return ""
	}
}

// julianDay counts from noon, as SQLite does and DuckDB's julian does not.
func julianDay(args []string) string {
	if value := moment(args); value != "" {
		return "(epoch(" + value + ") / 86400 + 2440587.5)"
	}
	return ""
}

func sqliteFormat(args []string) string {
	if len(args) < 2 || !strings.HasPrefix(args[0], "'%") {
		return ""
	}
	value := moment(args[1:])
	if value != "" && args[0] == "'%s'" {
		return "epoch(" + value + ")"
	}
	if value == "" || len(args) == 2 && !isNow(args[1]) {
		return ""
	}
	return "strftime(" + value + ", " + args[0] + ")"
}

// clock keeps a query to the day that the user said it is.
func (d *draft) clock() *mend {
	if d.Today == "" {
		return nil
	}
	var edits []outline.Edit
	for i, t := range d.Tokens {
		call, called := d.CallAt(i)
		span := outline.One(i)
		if called {
			span = call.Span
		}
		switch {
		case d.At(i-1).Is("as", "."):
		case t.Is("current_date") || t.Is("today") && called:
			edits = append(edits, replace(span, "DATE "+text.QuoteString(d.Today))...)
		case t.Is("current_timestamp", "localtimestamp") || t.Is("now") && called:
			edits = append(edits, replace(span, "TIMESTAMP "+text.QuoteString(d.Today+" 00:00:00"))...)
		}
	}
	return d.mend(edits, "took today to be %s", d.Today)
}
