package infer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/text"
)

// dates gathers what the values of a column of dates show.
type dates struct {
	name  string
	hints dateHints
	asked bool   // the user said that these are dates
	only  string // the one order that fits, in a column that is coerced to it

	sharedZone bool // a zone's abbreviation stands for several
	zones      []string
	formats    []string
	proofs     map[string]string // a value that proves each order
	either     string            // a value that could be in either order
	plausible  bool              // some year is of our era
}

// The formats of a spreadsheet's count of days, which strptime does not know.
const (
	serialDay  = "serial day"
	serialTime = "serial time"
)

func (s *study) newDates(respelled respellings) *dates {
	asked := s.want != ""
	d := &dates{name: s.Name, asked: asked, proofs: map[string]string{}, sharedZone: respelled.has(sharedZone)}
	d.hints = dateHints{
		likely:    asked || s.namedAsDate() || s.Above != nil && s.Above.Kind.Temporal(),
		code:      s.namedAsCode() || s.named("section", "chapter", "account", "item", "build", "wbs"),
		yearFirst: s.options.DateOrder == yearFirst,
	}
	if s.coerced && orderNames[s.options.DateOrder] != "" {
		d.only = s.options.DateOrder
	}
	return d
}

func (d *dates) observe(value string) bool {
	if d.asked && isSerial(value) {
		d.formats = add(d.formats, map[bool]string{false: serialDay, true: serialTime}[strings.Contains(value, ".")])
		return true
	}
	s, ok := parseDate(value, d.hints)
	if !ok || d.only != "" && s.order != "" && s.order != d.only {
		return false
	}
	d.formats, d.zones = add(d.formats, s.format), add(d.zones, s.zone)
	d.plausible = d.plausible || s.year == 0 || s.year >= 1000 && s.year <= 2200
	if s.order != "" {
		d.proofs[s.order] = cmp.Or(d.proofs[s.order], value)
	} else if strings.Contains(s.format, "%1") {
		d.either = cmp.Or(d.either, value)
	}
	return true
}

// proves names the order of day and month, if the values allow only one.
func (d *dates) proves() string {
	switch {
	case d == nil || len(d.proofs) != 1:
		return ""
	case d.proofs[dayFirst] != "":
		return dayFirst
	default:
		return monthFirst
	}
}

func (d *dates) has(directives ...string) bool {
	return slices.ContainsFunc(directives, func(directive string) bool {
		return slices.ContainsFunc(d.formats, func(f string) bool { return strings.Contains(f, directive) })
	})
}

func (d *dates) reading(file locale) (Reading, bool) {
	if !d.plausible && !d.asked {
		return Reading{}, false
	}
	if len(d.proofs) > 1 {
		return Reading{Findings: []finding.Finding{finding.Doubt("conflicting_dates",
			"kept as text: %s has the day first, but %s has the month first; mend the file, or read those of one order as missing with --coerce %s=date and --date-order; --type %[3]s=text confirms text",
			finding.Quote(d.proofs[dayFirst]), finding.Quote(d.proofs[monthFirst]), d.name)}}, false
	}
	order, undecided, findings := d.chooseOrder(file)
	r := Reading{Type: "DATE", Findings: append(findings, d.clockFindings()...)}
	if d.has("%M", serialTime) {
		r.Type = "TIMESTAMP"
	}
	if d.has("%1") {
		r.Notation.Convention, r.Notation.Assumed = order, undecided
	}
	d.noteZones(&r)
	r.convert = func(cell string) string {
		values := make([]string, len(d.formats))
		for i, format := range d.formats {
			values[i] = convertDate(cell, format, order, undecided)
		}
		return "coalesce(" + strings.Join(append(values, "NULL"), ", ") + ")"
	}
	return r, true
}

// noteZones records the offset of the times that were seen, if they have just one, and how to check the rest against it.
func (d *dates) noteZones(r *Reading) {
	r.Notation.Bare = slices.Contains(d.zones, "")
	r.Notation.Zoned = slices.ContainsFunc(d.zones, func(zone string) bool { return zone != "" })
	if !r.Notation.Zoned || len(d.zones) > 1 || d.has("%Z") {
		return
	}
	zone := d.zones[0]
	r.Notation.Offset = "+00:00"
	if sign := strings.IndexAny(zone, "+-"); sign >= 0 {
		digits := strings.ReplaceAll(zone[sign:], ":", "") + "00"
		r.Notation.Offset = digits[:3] + ":" + digits[3:5]
		r.OtherOffset = func(cell string) string { return fmt.Sprintf("NOT suffix(%s, %s)", cell, text.QuoteString(zone)) }
	}
}

var orderNames = map[string]string{dayFirst: "day first", monthFirst: "month first"}

func (d *dates) chooseOrder(file locale) (order string, undecided bool, _ []finding.Finding) {
	own, given := d.proves(), file.given.DateOrder
	switch {
	case own != "" && given != "" && own != given:
		return own, false, []finding.Finding{finding.Doubt("contradicted_option",
			"read with the %s despite --date-order %s, because of %s", orderNames[own], given, finding.Quote(d.proofs[own]))}
	case own == dayFirst && given == "" && d.has("%1-%2-%y"):
		return own, false, []finding.Finding{finding.Doubt("ambiguous_date",
			"dates such as %s may have the day or the year first; read with the day first; --date-order dmy or --date-order ymd settles it", finding.Quote(d.proofs[own]))}
	case own != "" || d.either == "":
		return own, false, nil
	case orderNames[file.dateOrder()] != "":
		return file.dateOrder(), false, nil
	}
	order = monthFirst
	if file.continental() || !strings.Contains(d.either, "/") {
		order = dayFirst
	}
	return order, true, []finding.Finding{finding.Doubt("ambiguous_date",
		"dates such as %s may have the day or the month first; read with the %s; --date-order dmy or --date-order mdy settles it",
		finding.Quote(d.either), orderNames[order])}
}

func (d *dates) clockFindings() []finding.Finding {
	var findings []finding.Finding
	switch {
	case d.sharedZone && !d.asked:
		findings = append(findings, finding.Doubt("ambiguous_zone",
			"times were converted to UTC, taking CST and AST as North America's and IST as India's; --type %s=date confirms that, and --type %[1]s=text keeps them as written", d.name))
	case d.has("%z", "%Z") && slices.Contains(d.zones, ""):
		findings = append(findings, finding.Doubt("mixed_zones", "times with an offset were converted to UTC, and those without one were taken as UTC; --type %s=text keeps them as written", d.name))
	case d.has("%z", "%Z"):
		findings = append(findings, finding.Note("converted_to_utc", "times with an offset were converted to UTC"))
	}
	if d.has("%y") {
		findings = append(findings, finding.Note("two_digit_years", "years of two digits were read as 1969 to 2068; --type %s=text keeps them as written", d.name))
	}
	if d.has("%n") {
		findings = append(findings, finding.Note("rounded_times", "times were cut to microseconds; --type %s=text keeps every digit", d.name))
	}
	return findings
}

// directivePatterns are stricter than strptime, which would read "24" as a year of the first century.
var directivePatterns = strings.NewReplacer(
	compactDate, `\d{8}`, "%Y", `\d{4}`, "%y", `\d\d`, "%m", `\d\d?`, "%d", `\d\d?`,
	"%1", `(?:0?[1-9]|1[0-2])`, "%2", `(?:0?[1-9]|1[0-2])`,
	"%b", `[A-Za-z]{3}`, "%B", `[A-Za-z]+`, "%a", `[A-Za-z]{3}`, "%A", `[A-Za-z]+`,
	"%H", `\d\d?`, "%I", `\d\d?`, "%M", `\d\d`, "%S", `\d\d`, "%f", `\d{1,6}`, "%n", `\d{7,9}`,
	"%p", `[AaPp][Mm]`, "%z", `[-+]\d\d(?::?\d\d)?`, "%Z", zoneName,
)

// isoShapes are the commonest formats, which the engine checks and reads twice as fast by itself.
var isoShapes = map[string]string{
	"%Y-%m-%d":           "____-__-__",
	"%Y-%m-%d %H:%M:%S":  "____-__-__ __:__:__",
	"%Y-%m-%dT%H:%M:%S":  "____-__-__T__:__:__",
	"%Y-%m-%dT%H:%M:%SZ": "____-__-__T__:__:__Z",
}

// convertDate is SQL for a cell in one format. While the order is undecided,
// a value that would decide it does not fit.
func convertDate(cell, format, order string, undecided bool) string {
	if format == serialDay || format == serialTime {
		pattern := map[string]string{serialDay: `[2-5]\d{4}`, serialTime: `[2-5]\d{4}\.\d+`}[format]
		return guarded(cell, pattern, fmt.Sprintf("TIMESTAMP '1899-12-30' + to_seconds(round(TRY_CAST(%s AS DOUBLE) * 86400))", cell))
	}
	ordered := strings.NewReplacer("%1", "%m", "%2", "%d").Replace(format)
	if order == dayFirst {
		ordered = strings.NewReplacer("%1", "%d", "%2", "%m").Replace(format)
	}
	if !undecided {
		format = ordered
	}
	cut := cell
	if strings.Contains(format, "%n") {
		cut = "regexp_replace(" + cell + `, '([.,]\d{6})\d+', '\1')`
	}
	value := fmt.Sprintf("try_strptime(%s, %s)", cut, text.QuoteString(strings.Replace(ordered, "%n", "%f", 1)))
	if strings.Contains(strings.ToLower(format), "%z") {
		value = "make_timestamp(epoch_us(" + value + "))"
	}
	value = guarded(cell, directivePatterns.Replace(regexp.QuoteMeta(format)), value)
	if shape := isoShapes[format]; shape != "" {
		return fmt.Sprintf("CASE WHEN %s LIKE '%s' THEN TRY_CAST(%[1]s AS TIMESTAMP) ELSE %[3]s END", cell, shape, value)
	}
	return value
}
