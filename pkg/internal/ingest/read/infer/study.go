package infer

import (
	"slices"
	"strings"

	"flyquery/pkg/internal/ingest/read/finding"
)

// study is what a column's values show, before other columns are heard.
type study struct {
	Column
	options Options
	want    string // the type that the user asked for

	padded  bool
	missing []string // markers and blanks
	filled  []string // the other values, trimmed

	kind    string   // the type that most of filled have, or ""
	misfits []string // those that do not
	numbers *numbers // set when all of filled are numbers
	dates   *dates   // set when all of filled are dates
}

const clock = "time of day"

func examine(c Column, o Options) study {
	s := study{Column: c, options: o, want: o.Types[c.Name]}
	for _, raw := range c.Values {
		value := strings.Trim(raw, spaces)
		s.padded = s.padded || value != raw
		if IsMissing(value) || slices.Contains(o.Nulls, value) {
			s.missing = add(s.missing, value)
		} else {
			s.filled = append(s.filled, value)
		}
	}
	kinds := []string{Boolean, Date, Number, clock}
	if s.want != "" {
		kinds = []string{s.want}
	}
	for _, kind := range kinds {
		if s.try(kind) {
			break
		}
	}
	return s
}

// try reports whether the values are mostly of a kind, and records what they show if so.
func (s *study) try(kind string) bool {
	asked := s.want != ""
	numbers, dates := newNumbers(s.Column, asked), newDates(s.Column, s.options, asked)
	fits := map[string]func(string) bool{
		Text:    func(string) bool { return true },
		Boolean: func(v string) bool { return isBoolean(v, asked) },
		Number:  numbers.observe,
		Date:    dates.observe,
		clock:   clockOnly.MatchString,
	}[kind]
	var misfits []string
	for _, value := range s.filled {
		if !fits(value) {
			misfits = append(misfits, value)
		}
		if !asked && len(misfits) > min((len(s.filled)+1)/3, mostMisfits) {
			return false
		}
	}
	s.kind, s.misfits = kind, slices.Concat(misfits, s.Refused)
	switch {
	case len(s.misfits) > 0 || len(s.filled) == 0:
	case kind == Number:
		s.numbers = numbers
	case kind == Date:
		s.dates = dates
	}
	return true
}

// mostMisfits is how many distinct values may be of another kind in a column that is "mostly" of one.
const mostMisfits = 25

func isBoolean(value string, asked bool) bool {
	value = strings.ToLower(value)
	return value == "true" || value == "false" || asked && slices.Contains([]string{"t", "f", "yes", "no", "y", "n", "1", "0"}, value)
}

func (s study) reading(file locale) Reading {
	r, ok := s.typed(file)
	if !ok {
		return textReading(s.options, s.Stored, r.Findings)
	}
	r.padded, r.missing, r.nulls = s.padded, s.missing, s.options.Nulls
	if markers := s.markers(); len(markers) > 0 && len(s.filled) > 0 {
		r.Findings = append(r.Findings, finding.Note("missing_markers", "read %s as missing; --type %s=text keeps them", finding.List(markers), s.Name))
	}
	return r
}

// markers are the values that were taken as missing without being asked.
func (s study) markers() []string {
	return slices.DeleteFunc(slices.Clone(s.missing), func(v string) bool { return v == "" || slices.Contains(s.options.Nulls, v) })
}

// typed gives the column's reading; or reports that it is text, with findings that say why.
func (s study) typed(file locale) (Reading, bool) {
	switch {
	case s.want == Text || s.kind == "":
		return s.asText(s.unitFindings()...)
	case len(s.misfits) > 0:
		return s.asText(s.misfitFindings()...)
	case len(s.filled) == 0:
		return s.unfilled()
	case s.kind == Date:
		return s.dates.reading(file)
	case s.kind == Number:
		return s.numbers.reading(file)
	case s.kind == clock:
		return clockReading(), true
	case s.want == Boolean:
		return flagReading(), true
	default:
		return booleanReading(), s.Stored != AsString
	}
}

func (study) asText(why ...finding.Finding) (Reading, bool) { return Reading{Findings: why}, false }

// unfilled reads a column of nothing but blanks and markers. Its SQL accepts
// nothing else, so that a first real value decides the type however late it comes.
func (s study) unfilled() (Reading, bool) {
	r := emptyReading()
	markers := s.markers()
	if s.Stored == AsString && slices.Contains(s.missing, "") {
		markers = append(markers, "")
	}
	if len(markers) > 0 {
		// NA may be Namibia, so with no number or date beside them the markers stay.
		r.Empty = false
		r.convert = func(cell string) string {
			return "CASE WHEN " + cell + " IN (" + stringList(markers) + ") THEN " + cell + " END"
		}
	}
	return r, true
}

func (s study) misfitFindings() []finding.Finding {
	if s.kind == Number && (s.namedAsCode() || s.Stored == AsString) {
		return nil
	}
	return []finding.Finding{finding.Doubt("mixed_values",
		"kept as text: most values are a %s, but not %s; --null VALUE reads one as missing, and --type %s=text confirms text",
		s.kind, finding.List(s.misfits), s.Name)}
}

// unitFindings points out a column such as "12 kg", which could as well hold labels.
func (s study) unitFindings() []finding.Finding {
	if s.want != "" {
		return nil
	}
	var units []string
	for _, value := range s.filled {
		n, ok := parseNumber(value, true)
		if units = add(units, n.unit); !ok || len(units) > 1 || !strings.HasPrefix(n.suffix, " ") {
			return nil
		}
	}
	return []finding.Finding{finding.Note("unit_in_values", "kept as text because of the unit in %s; --type %s=number reads the numbers", finding.Quote(s.filled[0]), s.Name)}
}
