package infer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The orders of a date's fields, as LoadOptions name them.
const (
	dayFirst   = "dmy"
	monthFirst = "mdy"
	yearFirst  = "ymd"
)

// spelling is the way that one date is written.
type spelling struct {
	// format is for strptime, but that %1 and %2 stand for a day and a month in either order.
	format string
	order  string // the order of %1 and %2, where this value proves it
	year   int    // 0 when it has two digits
	zone   string // as it ends the value
}

// dateHints admit spellings that are as often codes.
type dateHints struct {
	likely    bool // the column is named or declared as a date
	code      bool // it is named as a code
	yearFirst bool // a year of two digits comes first
}

const zoneName = `[A-Z][A-Za-z]+(?:/[A-Z][\w-]+)+`

var (
	clockPart = regexp.MustCompile(`(T|,? {1,2}| at |:)(\d\d?:\d\d)(:\d\d)?([.,]\d{1,9})?([ \x{a0}\x{202f}]?[AaPp][Mm])?(?:( ?(?:Z|UTC|GMT))?( ?[-+]\d\d(?::?\d\d)?| ` + zoneName + `)?)$`)
	datePart  = regexp.MustCompile(`^(?:([A-Za-z]{3}|[A-Za-z]{3,6}day)(,? ))??(\d+|[A-Za-z]+)((?:st|nd|rd|th)?(?: of )?[-/., 年]{0,2})(\d+|[A-Za-z]+)((?:st|nd|rd|th)?[-/., 月]{0,2})(\d+)(日?)$`)
)

func parseDate(value string, hints dateHints) (spelling, bool) {
	if len(value) < len("1/1/24") || len(value) > 64 {
		return spelling{}, false
	}
	day, clock, zone := value, "", ""
	if strings.Contains(value, ":") {
		parts := clockPart.FindStringSubmatch(value)
		if parts == nil {
			return spelling{}, false
		}
		day, clock, hints.likely = strings.TrimSuffix(value, parts[0]), clockFormat(parts), true
		zone = parts[6] + parts[7]
	}
	s, ok := parseDay(day, hints)
	s.format, s.zone = s.format+clock, zone
	return s, ok
}

func clockFormat(parts []string) string {
	before, seconds, fraction, half, utc, offset := parts[1], parts[3], parts[4], parts[5], parts[6], parts[7]
	format := before + "%H:%M"
	if half != "" {
		format = before + "%I:%M"
	}
	if seconds != "" {
		format += ":%S"
	}
	if finer := fraction[min(len(fraction), len(".123456")):]; strings.Trim(finer, "0") != "" {
		format += fraction[:1] + "%n"
	} else if fraction != "" {
		format += fraction[:1] + "%f" + finer
	}
	if half != "" {
		format += half[:len(half)-2] + "%p"
	}
	format += utc
	if strings.Contains(offset, "/") {
		format += " %Z"
	} else if offset != "" {
		format += offset[:strings.IndexAny(offset, "+-")] + "%z"
	}
	return format
}

func parseDay(day string, hints dateHints) (spelling, bool) {
	if allDigits(day) {
		compact, err := time.Parse("20060102", day)
		return spelling{format: compactDate, year: compact.Year()}, err == nil && hints.likely
	}
	parts := datePart.FindStringSubmatch(day)
	if parts == nil {
		return spelling{}, false
	}
	weekday, ok := weekdayFormat(parts[1])
	a, gap, b, secondGap, c := parts[3], parts[4], parts[5], parts[6], parts[7]
	var fields [3]string
	s := spelling{year: fullYear(c)}
	switch {
	case !ok:
	case fullYear(a) > 0 && (gap == secondGap || gap == "年") && gap != "" && gap != " " && gap != ",":
		fields, s.year = [3]string{"%Y", monthFormat(b), dayFormat(c)}, fullYear(a)
	case !allDigits(a):
		fields = [3]string{monthFormat(a), dayFormat(b), yearFormat(c)}
	case !allDigits(b):
		fields = [3]string{dayFormat(a), monthFormat(b), yearFormat(c)}
	case gap != secondGap || !slices.Contains([]string{"/", "-", ".", ". "}, gap):
	case len(c) == 2 && gap != "/" && !hints.likely && (gap != "." || len(a+b) < 4 || hints.code): // 12-03-04 or 1.2.10, but not 31.01.25
	case len(a) == 2 && len(c) <= 2 && hints.yearFirst:
		fields = [3]string{"%y", monthFormat(b), dayFormat(c)}
	case dayFormat(a) != "" && dayFormat(b) != "" && monthFormat(a)+monthFormat(b) != "":
		fields = [3]string{"%1", "%2", yearFormat(c)}
		s.order = map[string]string{a: dayFirst, b: monthFirst}[overTwelve(a, b)]
	}
	s.format = weekday + parts[2] + fields[0] + gap + fields[1] + secondGap + fields[2] + parts[8]
	return s, !slices.Contains(fields[:], "")
}

const compactDate = "%Y%m%d"

// overTwelve returns whichever of two numbers cannot be a month, or "".
func overTwelve(a, b string) string {
	for _, field := range []string{a, b} {
		if monthFormat(field) == "" {
			return field
		}
	}
	return ""
}

func fullYear(field string) int {
	if year, err := strconv.Atoi(field); err == nil && len(field) == 4 {
		return year
	}
	return 0
}

// The functions below give a field's strptime format, or "" when it cannot be one.

func yearFormat(field string) string { return map[int]string{2: "%y", 4: "%Y"}[len(field)] }

func dayFormat(field string) string { return smallNumber(field, 31, "%d") }

func smallNumber(field string, most int, format string) string {
	if n, err := strconv.Atoi(field); err == nil && len(field) <= 2 && n >= 1 && n <= most {
		return format
	}
	return ""
}

func monthFormat(field string) string {
	if strings.EqualFold(field, "sept") {
		return "%b" + field[3:]
	}
	for month := time.January; month <= time.December; month++ {
		if format := nameFormat(field, month.String(), "%b", "%B"); format != "" {
			return format
		}
	}
	return smallNumber(field, 12, "%m")
}

func weekdayFormat(field string) (string, bool) {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if format := nameFormat(field, day.String(), "%a", "%A"); format != "" {
			return format, true
		}
	}
	return "", field == ""
}

func nameFormat(field, name, short, long string) string {
	switch {
	case strings.EqualFold(field, name[:3]):
		return short
	case strings.EqualFold(field, name):
		return long
	default:
		return ""
	}
}

// isSerial reports whether a spreadsheet would show the number as a date between 1954 and 2064.
func isSerial(value string) bool {
	days, part, _ := strings.Cut(value, ".")
	return len(days) == 5 && allDigits(days+part) && days >= "20000" && days < "60000"
}
