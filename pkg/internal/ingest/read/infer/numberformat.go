package infer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"flyquery/pkg/internal/text"
)

// numberFormat is the spelling that a column's numbers must have.
type numberFormat struct {
	sqlType, pattern string
	mark             string
	plain            bool // the engine can read it as it stands
	native           bool // the pattern takes all that the engine writes, and the values look like that
	floatLimit       bool // a value with more digits than a float holds does not fit
}

// Decimals of more places than exactPlaces overflow when they are multiplied, so they become floats.
const (
	exactPlaces = 4
	floatDigits = 17
	floatWhole  = 15 // the digits of a whole number that a float is sure to keep
)

func (s *numbers) format(mark string, e extent, undecided bool) numberFormat {
	f := numberFormat{mark: mark}
	dot, other := `\.`, ","
	if mark == comma {
		dot, other = ",", "."
	}
	fraction := fmt.Sprintf(`%s\d{1,%d}`, dot, e.scale)
	switch {
	case s.exponent || s.infinite || e.whole+e.scale > 38:
		f.sqlType, fraction = "DOUBLE", dot+`\d+`
	case e.scale == 0 && !e.huge:
		f.sqlType, fraction = "BIGINT", ""
	case !e.fractional && !e.huge && (s.column.Stored != AsNumber || s.column.namedAsCode()): // whole numbers that passed through a float
		f.sqlType, fraction = "BIGINT", dot+"0"
	case e.scale <= exactPlaces && e.whole+e.scale <= 18:
		f.sqlType = fmt.Sprintf("DECIMAL(18,%d)", e.scale)
	case e.scale > exactPlaces && e.significant <= floatDigits && e.whole <= floatWhole:
		f.sqlType, fraction, f.floatLimit = "DOUBLE", dot+`\d+`, true
	default:
		f.sqlType = fmt.Sprintf("DECIMAL(38,%d)", e.scale)
	}
	body := numberBody(e, other, fraction, f.sqlType)
	if s.exponent {
		body += `(?:[eE][-+]?\d{1,3})?`
	}
	if undecided { // a value that settles the doubt must not slip through unseen
		body = `(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[` + groupMarks + `]\d{3})+|[1-9]\d{0,2}[.,]\d{3})`
		if e.scale == 0 {
			body = strings.Replace(body, "[.,]", "["+other+"]", 1)
		}
	}
	prefixes := s.prefixes
	if slices.Contains(prefixes, "") {
		prefixes = add(slices.Clone(prefixes), "-")
	}
	f.pattern = anyOf(prefixes) + body + anyOf(s.suffixes)
	if s.infinite {
		f.pattern += `|[-+]?(?i:inf|infinity)`
	}
	f.plain = !e.grouped && !undecided && strings.Trim(strings.Join(prefixes, ""), "+-")+strings.Join(s.suffixes, "") == ""
	exact := f.sqlType == "BIGINT" && e.scale == 0 || strings.HasPrefix(f.sqlType, "DECIMAL(18") && mark == point
	f.native = f.plain && exact && slices.Contains(prefixes, "")
	return f
}

func numberBody(e extent, otherMark, fraction, sqlType string) string {
	whole := `0|[1-9]\d*`
	switch {
	case e.zeroLed:
		whole = `\d+`
	case sqlType == "DOUBLE": // a float would change a longer whole number
		whole = fmt.Sprintf(`0|[1-9]\d{0,%d}`, min(max(e.whole, floatWhole), 999)-1)
	}
	if e.grouped {
		whole += `|[1-9]\d{0,2}(?:[` + otherMark + groupMarks + `]\d{3})+`
		if otherMark == "," {
			whole += `|[1-9]\d?(?:,\d\d)+,\d{3}`
		}
	}
	if fraction == "" {
		return "(?:" + whole + ")"
	}
	return fmt.Sprintf("(?:(?:%s)(?:%s)?|%s)", whole, fraction, fraction)
}

func anyOf(literals []string) string {
	quoted := make([]string, len(literals))
	for i, literal := range literals {
		quoted[i] = regexp.QuoteMeta(literal)
	}
	return "(?:" + strings.Join(quoted, "|") + ")"
}

func (f numberFormat) convert(cell string) string {
	bare := cell
	if !f.plain {
		other := map[string]string{point: ",", comma: "."}[f.mark]
		bare = fmt.Sprintf(`CASE WHEN regexp_matches(%s, %s) THEN '-' ELSE '' END || regexp_replace(regexp_extract(%s, %s, 1), %s, '', 'g')`,
			cell, text.QuoteString(`^\D*[`+minusSigns+`(]|[`+minusSigns+`]\D*$`),
			cell, text.QuoteString(`^(?:[`+minusSigns+`+$(]*|\D*)([.,]?\d(?:.*\d)?|(?i:inf))`),
			text.QuoteString("["+other+groupMarks+"]"))
	}
	if f.mark == comma {
		bare = "replace(" + bare + ", ',', '.')"
	}
	value := fmt.Sprintf("TRY_CAST(%s AS %s)", bare, f.sqlType)
	if f.floatLimit {
		value = fmt.Sprintf(`CASE WHEN strlen(%[1]s) <= %[2]d + 1 THEN %[3]s WHEN strlen(trim(replace(%[4]s, '.', ''), '0+-')) <= %[2]d THEN %[3]s END`, cell, floatDigits, value, bare)
	}
	return guarded(cell, f.pattern, value)
}
