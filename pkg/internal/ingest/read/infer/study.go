package infer

import (
	"cmp"
	"slices"
	"strings"

	"flyquery/pkg/internal/ingest/read/finding"
)

// study is what a column's values show, before other columns are heard.
type study struct {
	Column
	options Options
	want    string // the type that the user asked for
	coerced bool   // what does not fit that type is missing

	tidying respellings // these apply whatever the type
	padded  bool
	missing []string // markers and blanks
	filled  []filled // the other values

	attempt // at the type that most of filled have
}

// filled is a trimmed value, and how often it was seen.
type filled struct {
	value string
	count int
}

// attempt is the result of reading the values as one kind.
type attempt struct {
	kind      string
	respelled respellings
	misfits   []string
	unfit     int      // how often the misfits were seen
	absent    []string // values that are markers once they are respelled
	numbers   *numbers // set when the column can be read as numbers
	dates     *dates   // set when it can be read as dates
}

// The kinds that a user cannot ask for.
const (
	clock    = "time of day"
	duration = "duration"
)

func examine(c Column, o Options) study {
	s := study{Column: c, options: o, want: cmp.Or(o.Types[c.Name], o.Coerce[c.Name]), coerced: o.Coerce[c.Name] != ""}
	s.sortValues()
	kinds := []string{Boolean, Date, Number, clock, duration}
	switch {
	case s.want != "":
		kinds = []string{s.want}
	case s.Stored == AsDuration:
		kinds = []string{Boolean, Date, Number, duration}
	}
	for _, kind := range kinds {
		a, mostly := s.tryRespelled(kind)
		if mostly && (s.kind == "" || len(a.misfits) < len(s.misfits)) {
			s.attempt = a
		}
		if s.kind != "" && (s.kind != clock || len(s.misfits) == 0) { // hours past 24 make durations of times
			break
		}
	}
	for _, refused := range s.Refused {
		s.misfits = add(s.misfits, strings.Trim(s.tidying.text(refused), spaces))
	}
	if len(s.misfits) > 0 && !s.coerced || len(s.filled) == 0 {
		s.numbers, s.dates = nil, nil
	}
	return s
}

// sortValues tells the values that are missing from those that are filled.
func (s *study) sortValues() {
	if !s.options.KeepSpaces && slices.ContainsFunc(s.Values, func(v string) bool { return strings.HasPrefix(v, `="`) && strings.HasSuffix(v, `"`) }) {
		s.tidying = respellings{formulaQuotes()}
		s.Stored = asFormula
	}
	if spellings := s.options.Map[s.Name]; len(spellings) > 0 {
		s.tidying = append(s.tidying, mapping(spellings))
	}
	for _, raw := range s.Values {
		tidy := s.tidying.text(raw)
		value := strings.Trim(tidy, spaces)
		s.padded = s.padded || value != tidy
		if IsMissing(value) || slices.Contains(s.options.Nulls, value) {
			s.missing = add(s.missing, value)
		} else {
			s.filled = append(s.filled, filled{value, max(1, s.Counts[raw])})
		}
	}
}

// tryRespelled tries a kind, and again with each respelling that its misfits call for.
func (s *study) tryRespelled(kind string) (attempt, bool) {
	a, mostly := s.try(kind, nil)
	var misfits []string
	if s.want == Number { // any letters then fit as a unit, even Dr
		for _, f := range s.filled {
			misfits = append(misfits, f.value)
		}
	}
	for len(misfits)+len(a.misfits) > 0 {
		if misfits = slices.DeleteFunc(append(misfits, a.misfits...), func(v string) bool { return !mayBe(kind, v) }); len(misfits) == 0 {
			break
		}
		needed := s.spellingsOf(kind).needed(misfits)
		if len(needed) <= len(a.respelled) {
			break
		}
		a, mostly = s.try(kind, needed)
	}
	if credit := slices.IndexFunc(a.respelled, func(r respelling) bool { return r.name == creditMark }); mostly && credit >= 0 && s.creditsAreNegative(a.respelled) {
		a.respelled[credit] = negativeCredit()
		a, mostly = s.try(kind, a.respelled)
		a.numbers.negative = CreditsNegative
	}
	return a, mostly
}

// mayBe is a cheap test that spares most values the cost of being respelled.
func mayBe(kind, value string) bool {
	if kind == Date && (len(value) < len("1mai24") || strings.Trim(value, "0123456789.,-") == "" && !strings.HasSuffix(value, ".")) {
		return false
	}
	return len(value) <= longestRespelled && strings.ContainsAny(value, "0123456789:")
}

// creditsAreNegative reports whether only credits are marked, as on a card's statement, so that they must differ in sign from the rest.
func (s *study) creditsAreNegative(used respellings) bool {
	debits := used.has(debitMark) || s.Above != nil && s.Above.Notation.Negative == DebitsNegative
	return !debits && slices.ContainsFunc(s.filled, func(f filled) bool {
		return slices.ContainsFunc(plainAmounts(f.value), func(amount float64) bool { return amount > 0 })
	})
}

// spellingsOf lists the respellings that may suit the column as a kind.
func (s *study) spellingsOf(kind string) respellings {
	switch kind {
	case Date:
		return dateSpellings()
	case clock:
		return halfDays()
	case Number:
		all := slices.Clone(numberSpellings())
		debit := func(f filled) bool { return ledgerLetters()[0].text(f.value) != f.value }
		if s.want != "" && slices.ContainsFunc(s.filled, debit) || s.namedAsMoney() {
			all = append(all, ledgerLetters()...)
		}
		// Elsewhere "12 b" is as likely the number of a house.
		if len(s.Name) >= 4 && fullYear(s.Name[:4]) > 0 || slices.Contains(s.missing, ":") || s.named("obs") {
			all = append(all, statusFlags())
		}
		if s.want != "" && s.mixesMarks() {
			all = append(all, toMark(cmp.Or(s.options.Decimal, point)))
		}
		return all
	default:
		return nil
	}
}

// mixesMarks reports whether some values can only have a decimal point, and others only a comma.
func (s *study) mixesMarks() bool {
	var points, commas bool
	for _, f := range s.filled {
		if n, ok := parseNumber(f.value, true); ok {
			points, commas = points || n.asComma == nil, commas || n.asPoint == nil
		}
	}
	return points && commas
}

// A column is mostly of a kind if at most a third of its distinct values do not fit, up to mostMisfits, or at most a fifth of its rows.
const mostMisfits = 25

// try reads the values as a kind, and reports whether they are mostly of it. It stops early when they are plainly not.
func (s *study) try(kind string, respelled respellings) (attempt, bool) {
	asked := s.want != ""
	a := attempt{kind: kind, respelled: respelled}
	var fits func(string) bool
	switch kind {
	case Number:
		a.numbers = s.newNumbers(respelled)
		fits = a.numbers.observe
	case Date:
		a.dates = s.newDates(respelled)
		fits = a.dates.observe
	case Boolean:
		fits = func(v string) bool { return isBoolean(v, asked) }
	case clock:
		fits = clockValue.MatchString
	case duration:
		fits = durationValue.MatchString
	default:
		return a, true
	}
	seen := 0
	for _, f := range s.filled {
		seen += f.count
		switch value := respelled.text(f.value); {
		case value != f.value && IsMissing(value):
			a.absent = add(a.absent, value)
		case !fits(value):
			a.misfits, a.unfit = append(a.misfits, f.value), a.unfit+f.count
		}
		if !asked && len(a.misfits) > mostMisfits && a.unfit*2 > seen {
			return a, false
		}
	}
	return a, asked || len(a.misfits) <= min((len(s.filled)+1)/3, mostMisfits) && a.unfit*2 <= seen || a.unfit*5 <= seen
}

func isBoolean(value string, asked bool) bool {
	value = strings.ToLower(value)
	return value == "true" || value == "false" || asked && slices.Contains([]string{"t", "f", "yes", "no", "y", "n", "1", "0"}, value)
}

func (s study) reading(file locale) Reading {
	r, ok := s.typed(file)
	if !ok {
		return s.textReading(r.Findings)
	}
	r.tidying, r.respelled, r.Coerced = s.tidying, s.respelled, s.coerced
	r.padded, r.missing, r.nulls = s.padded, slices.Concat(s.missing, s.absent), s.options.Nulls
	r.Native = r.Native && r.Prepared("cell") == "cell"
	if markers := s.markers(); len(markers) > 0 && (len(s.filled) > 0 || r.Empty) {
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
	case s.want == Text:
		return Reading{}, false
	case s.kind == "" || len(s.misfits) > 0 && !s.coerced:
		return Reading{Findings: s.whyText()}, false
	case len(s.filled) == 0:
		return s.unfilled()
	case s.kind == Date:
		return s.dates.reading(file)
	case s.kind == Number:
		return s.numbers.reading(file)
	case s.kind == clock:
		return clockReading(), true
	case s.kind == duration:
		return durationReading(), true
	case s.want == Boolean:
		return flagReading(), true
	default:
		return booleanReading(), !s.Stored.meantAsText()
	}
}

// unfilled reads a column of nothing but blanks and markers. Its SQL accepts
// nothing else, so that a first real value decides the type however late it comes.
func (s study) unfilled() (Reading, bool) {
	r := emptyReading()
	markers := s.markers()
	if s.Stored == AsString && slices.Contains(s.missing, "") {
		markers = append(markers, "")
	}
	if len(markers) > 0 && !s.continuesValues() && !s.coerced {
		// NA may be Namibia, so with no number or date beside them the markers stay.
		r.Empty = false
		r.convert = func(cell string) string {
			return "CASE WHEN " + cell + " IN (" + stringList(markers) + ") THEN " + cell + " END"
		}
	}
	return r, true
}
