package infer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ingest/read/finding"
)

// What catalog.Notation.Negative may say.
const (
	DebitsNegative  = "Dr"
	CreditsNegative = "Cr"
	NoneNegative    = "none"
)

// numbers gathers what the values of a column of numbers show.
type numbers struct {
	column Column
	asked  bool // the user said that these are numbers
	// onlyUnit is the one unit besides a currency that fits a column which is coerced. It is nil in other columns.
	onlyUnit  *string
	respelled respellings
	negative  string // the mark that was read as a minus sign

	lengths                   []int
	spacedUnits               bool   // each value has a space and then a unit
	leading                   string // a value with a leading zero, or too long for an integer
	prefixes, suffixes, units []string
	asPoint, asComma          extent
	marked                    string // a value with a point or a comma
	exponent, infinite        bool

	count, plus, brackets int
	code                  bool // some value is only ever an identifier
	measured              bool // some value is only ever a measure
	serials               int  // values that a spreadsheet would show as a date of our times
}

// extent is the room that the values need under one decimal mark.
type extent struct {
	ruledOutBy                string // a value that is no number under this mark
	whole, scale, significant int    // the most digits
	grouped, zeroLed, huge    bool
	fractional                bool // some fraction is other than ".0"
}

func (s *study) newNumbers(respelled respellings) *numbers {
	n := &numbers{column: s.Column, asked: s.want != "", respelled: respelled, spacedUnits: true}
	if respelled.has(debitMark) {
		n.negative = DebitsNegative
	} else if respelled.has(creditMark) {
		n.negative = NoneNegative
	}
	if s.coerced {
		n.onlyUnit = new(s.usualUnit())
	}
	return n
}

// usualUnit is the unit that follows most of the numbers, if one does.
func (s *study) usualUnit() string {
	counts, all := map[string]int{}, 0
	for _, f := range s.filled {
		n, ok := parseNumber(f.value, true)
		if all += f.count; ok && strings.Trim(n.prefix, signsAndSpaces) == "" {
			counts[n.unit] += f.count
		}
	}
	for unit, count := range counts {
		if count*2 > all {
			return unit
		}
	}
	return ""
}

// namedUnits leaves out the lack of a unit.
func (s *numbers) namedUnits() []string {
	return slices.DeleteFunc(slices.Clone(s.units), func(u string) bool { return u == "" })
}

// scaled reports whether some unit changes the size of its number, as in 1.2k or <5.
func (s *numbers) scaled() bool {
	return slices.ContainsFunc(s.units, func(unit string) bool {
		return strings.ContainsAny(unit, "<>≤≥") || slices.Contains([]string{"k", "K", "M", "B", "bn", "mn", "Mio", "Mio.", "million", "billion"}, strings.Trim(unit, "$€£"))
	})
}

func (s *numbers) observe(value string) bool {
	if isInfinity(value) {
		s.infinite = true
		return true
	}
	n, ok := parseNumber(value, s.asked)
	if s.onlyUnit != nil && n.unit != *s.onlyUnit && !isNumberUnit(n.unit) {
		return false
	}
	if !ok || n.asPoint == nil && (s.asComma.ruledOutBy != "" || s.storedWithPoint()) || n.asComma == nil && s.asPoint.ruledOutBy != "" {
		return false
	}
	s.count++
	s.lengths = add(s.lengths, len(value))
	s.spacedUnits = s.spacedUnits && n.unit != "" && strings.HasPrefix(n.suffix, " ")
	if d := cmp.Or(n.asPoint, n.asComma); len(d.whole) > 1 && d.whole[0] == '0' || len(d.whole) > 18 {
		s.leading = cmp.Or(s.leading, value)
	}
	s.prefixes, s.suffixes, s.units = add(s.prefixes, n.prefix), add(s.suffixes, n.suffix), add(s.units, n.unit)
	s.asPoint.include(n.asPoint, value)
	s.asComma.include(n.asComma, value)
	s.exponent = s.exponent || n.exponent != ""
	marked := strings.ContainsAny(value[len(n.prefix):len(value)-len(n.suffix)], ".,")
	if marked {
		s.marked = cmp.Or(s.marked, value)
	}
	s.measured = s.measured || marked || n.unit != "" || strings.ContainsAny(n.exponent, "+-")
	switch {
	case n.prefix == "+" && !marked:
		s.plus++
		s.code = s.code || len(value) > 7 // a phone number
	case n.prefix == "(":
		s.brackets++
	case isSerial(value):
		s.serials++
	}
	return true
}

func (e *extent) include(d *digits, value string) {
	if d == nil {
		e.ruledOutBy = cmp.Or(e.ruledOutBy, value)
		return
	}
	e.whole, e.scale = max(e.whole, len(d.whole)), max(e.scale, len(d.fraction))
	e.significant = max(e.significant, len(strings.Trim(d.whole+d.fraction, "0")))
	e.grouped = e.grouped || d.grouped
	e.zeroLed = e.zeroLed || len(d.whole) > 1 && d.whole[0] == '0'
	e.fractional = e.fractional || d.fraction != "" && d.fraction != "0"
	if len(d.whole) > 18 && d.fraction == "" {
		_, err := strconv.ParseInt(d.whole, 10, 64)
		e.huge = e.huge || err != nil
	}
}

// proves names the decimal mark, if the values allow only one.
func (s *numbers) proves() string {
	switch {
	case s == nil || s.column.Stored != Unsaid || s.areLabels(s.asPoint) || s.areLabels(s.asComma) && s.asPoint.ruledOutBy != "":
		return ""
	default:
		return s.onlyMark()
	}
}

func (s *numbers) storedWithPoint() bool {
	return s.column.Stored == AsNumber || s.column.Stored == AsEither
}

func (s *numbers) onlyMark() string {
	switch {
	case s.asPoint.ruledOutBy != "":
		return comma
	case s.asComma.ruledOutBy != "" || s.storedWithPoint():
		return point
	default:
		return ""
	}
}

// areLabels reports whether converting the values would lose what tells them apart, or treat codes as amounts.
func (s *numbers) areLabels(e extent) bool {
	if s.asked || s.column.Stored == AsNumber {
		return e.huge && !s.asked
	}
	return s.count == 0 || e.zeroLed || e.huge || s.code ||
		!s.measured && !s.column.continuesValues() && (s.exponent || s.plus == s.count || s.brackets == s.count) || // 14E02, +44, (1)
		e.grouped && s.column.namedAsCode() ||
		s.marked != "" && s.column.named("version", "firmware")
}

func (s *numbers) reading(file locale) (Reading, bool) {
	mark, findings := s.chooseMark(file)
	e := map[string]extent{point: s.asPoint, comma: s.asComma}[mark]
	units, name := s.namedUnits(), s.column.Name
	switch {
	case s.areLabels(e):
		return Reading{Findings: s.labelFindings()}, false
	case s.column.Stored.meantAsText() && !s.asked:
		return Reading{Findings: s.quotedFindings()}, false
	case !s.asked && s.mixedUnits():
		return Reading{Findings: []finding.Finding{finding.Doubt("mixed_units",
			"kept as text: the numbers are in different units (%s); --type %s=number drops the units, and --type %s=text confirms text", finding.List(s.units), name, name)}}, false
	}
	undecided := slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Code == ambiguousNumber })
	if s.serials == s.count && s.column.namedAsDate() && !s.asked {
		findings = append(findings, finding.Doubt("date_serials",
			"the numbers look like a spreadsheet's date serials; --type %s=date reads them as dates, and --type %s=number confirms numbers", name, name))
	}
	format := s.format(mark, e, undecided)
	if format.sqlType == "DOUBLE" && (e.significant > floatDigits || e.whole > floatWhole && e.significant > floatWhole) {
		findings = append(findings, finding.Doubt("digits_lost", "no exact type holds all these numbers, so digits past the fifteenth may be rounded; --type %s=text keeps them", name))
	}
	r := Reading{Type: format.sqlType, Findings: append(findings, s.markFindings()...), convert: format.convert, Native: format.native}
	r.Notation = catalog.Notation{Bare: len(units) < len(s.units), Negative: s.negative}
	if len(units) == 1 {
		r.Notation.Unit = units[0]
	}
	if s.marked != "" && !s.storedWithPoint() {
		r.Notation.Convention, r.Notation.Assumed = mark, s.onlyMark() == "" && file.decimal() == ""
	}
	return r, true
}

func (s *numbers) mixedUnits() bool {
	return len(s.namedUnits()) > 1 || slices.Contains(s.units, "%") && len(s.units) > 1
}

// markFindings says what became of all that stood beside the digits.
func (s *numbers) markFindings() (findings []finding.Finding) {
	units, name := s.namedUnits(), s.column.Name
	switch {
	case s.scaled() || s.onlyUnit != nil && s.mixedUnits():
		findings = append(findings, finding.Doubt("unit_removed", "dropped %s without converting the numbers, which may not be comparable; --type %s=text keeps them", finding.List(units), name))
	case len(units) > 0 && !s.asked:
		findings = append(findings, finding.Note("unit_removed", "read as numbers, without the %s; --type %s=text keeps it", units[0], name))
	}
	switch {
	case s.negative == CreditsNegative && !s.asked:
		findings = append(findings, finding.Doubt("debit_credit",
			"only credits are marked, so those were read as negative and the rest as written; --type %s=number confirms that, and --type %[1]s=text keeps the marks", name))
	case s.negative != "" && s.negative != CreditsNegative:
		findings = append(findings, finding.Note("debit_credit", "read debits as negative and credits as positive; --type %s=text keeps the marks", name))
	}
	if s.respelled.has(flagged) {
		findings = append(findings, finding.Note("flags_removed", "read as numbers, without the letters that flag some as estimated, provisional or the like; --type %s=text keeps them", name))
	}
	if s.respelled.has(mixedMarks) {
		findings = append(findings, finding.Note("mixed_marks", "read each number by its own decimal mark, and one like 1,250 or 1.250 with a decimal %s; --decimal chooses that", s.onlyMark()))
	}
	return findings
}

// labelFindings points out numbers that stay text, unless they are plainly codes.
func (s *numbers) labelFindings() []finding.Finding {
	alike := len(s.lengths) == 1 && !s.measured && !s.column.namedAsMoney() && !s.column.named("quantity", "qty", "count", "units")
	if s.column.namedAsCode() || alike || s.leading == "" || s.column.Stored.meantAsText() {
		return nil
	}
	return []finding.Finding{finding.Note("numbers_as_text", "kept as text, as %s may be a code; --type %s=number reads them as numbers", finding.Quote(s.leading), s.column.Name)}
}

func (s *numbers) quotedFindings() []finding.Finding {
	if s.column.namedAsCode() {
		return nil
	}
	return []finding.Finding{finding.Note("numbers_as_text", "kept as text, as the file stores these numbers as strings; --type %s=number converts them", s.column.Name)}
}

const ambiguousNumber = "ambiguous_number"

func (s *numbers) chooseMark(file locale) (string, []finding.Finding) {
	only := s.onlyMark()
	switch {
	case only != "" && file.given.Decimal != "" && only != file.given.Decimal && s.column.Stored == Unsaid:
		return only, []finding.Finding{finding.Doubt("contradicted_option", "read with a decimal %s despite --decimal %s, because of %s",
			only, file.given.Decimal, finding.Quote(cmp.Or(s.asPoint.ruledOutBy, s.asComma.ruledOutBy)))}
	case only != "" || file.decimal() != "" || s.marked == "":
		return cmp.Or(only, file.decimal(), point), nil
	}
	mark := point
	if file.continental() && !strings.Contains(s.marked, ".") {
		mark = comma
	}
	dotted := !s.asPoint.grouped
	if dotted && file.separator != ";" && file.separator != "\t" || slices.Contains(s.units, "$") && !dotted && mark == point {
		return mark, nil
	}
	return mark, []finding.Finding{finding.Doubt(ambiguousNumber,
		"in %s the separator may mark thousands or decimals; read as %s, with a decimal %s; --decimal point or --decimal comma settles it",
		finding.Quote(s.marked), s.shown(mark), mark)}
}

// shown is the ambiguous value as it was read.
func (s *numbers) shown(mark string) string {
	amounts := ParseAmount(s.marked)
	if len(amounts) < 2 {
		return s.marked
	}
	return strconv.FormatFloat(map[string]float64{point: amounts[0], comma: amounts[1]}[mark], 'f', -1, 64)
}
