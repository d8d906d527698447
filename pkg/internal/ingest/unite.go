package ingest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/ingest/read/infer"
	"flyquery/pkg/internal/text"
)

// seam joins a stored column to the column that is appended to it. It aims for the values
// that loading all the files together would give, and warns where it cannot get those.
type seam struct {
	*flow
	t          *target
	old, added catalog.Column
	table      *catalog.Table // that holds added

	above, below string // SQL for the stored and the appended values, in a type that holds both
	notation     catalog.Notation
}

func (s *seam) doubt(code, format string, args ...any) {
	s.t.findings = append(s.t.findings, finding.Doubt(code, "%s, column %s: %s; %s", s.t.parts[0].Place(), s.added.Name, fmt.Sprintf(format, args...), s.t.undoHint()))
}

func (s *seam) join(ctx context.Context) error {
	old, added := s.old, s.added
	s.above, s.below = text.QuoteName(old.Name), text.QuoteName(added.Name)
	s.notation = mergeNotations(old.Notation, added.Notation)
	switch {
	case old.Kind.Numeric() && added.Kind.Numeric():
		s.checkConvention("decimal mark", "--decimal", s.t.previous.Conventions.Decimal, s.table.Conventions.Decimal)
		s.checkSigns()
		if s.keepUnitsApart() || old.Type == added.Type {
			return nil
		}
		return s.widenNumbers(ctx)
	case old.Kind.Temporal() && added.Kind.Temporal():
		s.checkConvention("date order", "--date-order", s.t.previous.Conventions.DateOrder, s.table.Conventions.DateOrder)
		s.checkZones()
	case old.Kind == catalog.KindText && added.Kind == catalog.KindText:
		return s.checkText(ctx)
	case s.notation.Duration && (old.Type == "TIME" || added.Type == "TIME"):
		s.cast("::VARCHAR::INTERVAL")
	case old.Kind != added.Kind:
		s.cast("::VARCHAR")
		s.notation = catalog.Notation{}
		s.doubt("spelling_lost", "%s became text beside %s, spelled as they were stored and not as they were written; load all the files together with --table to keep their spelling, or mend the odd values with --coerce or --map",
			map[bool]string{true: "its values", false: "the earlier values"}[old.Kind == catalog.KindText], map[bool]string{true: "the earlier text", false: "its own"}[old.Kind == catalog.KindText])
	}
	return nil
}

func (s *seam) cast(to string) { s.above, s.below = s.above+to, s.below+to }

func mergeNotations(old, added catalog.Notation) catalog.Notation {
	n := catalog.Notation{
		Unit: cmp.Or(added.Unit, old.Unit), Bare: old.Bare || added.Bare, Negative: cmp.Or(added.Negative, old.Negative),
		Duration: old.Duration || added.Duration, Zoned: old.Zoned || added.Zoned, Convention: cmp.Or(added.Convention, old.Convention),
	}
	if added.Negative == infer.NoneNegative {
		n.Negative = cmp.Or(old.Negative, added.Negative)
	}
	if old.Unit != "" && old.Unit != n.Unit {
		n.Unit = ""
	}
	if old.Offset == added.Offset || added == (catalog.Notation{}) {
		n.Offset = old.Offset
	}
	settled := func(n catalog.Notation) bool { return n.Convention != "" && !n.Assumed }
	n.Assumed = n.Convention != "" && !settled(old) && !settled(added)
	return n
}

// checkConvention compares how the two were read. earlier and now are what all the columns of each showed.
func (s *seam) checkConvention(what, flag, earlier, now string) {
	was, is := s.old.Notation.Convention, s.added.Notation.Convention
	if s.old.Notation == (catalog.Notation{}) { // loaded before notations were kept
		was = earlier
	}
	if s.old.Notation.Assumed {
		is = cmp.Or(is, now)
	}
	if was != "" && is != "" && was != is {
		s.doubt("convention_differs", "its %s is %s, but the earlier rows were read with %s; if that was wrong, load all the files again with %s %[2]s", what, is, was, flag)
	}
}

// checkSigns doubts amounts marked Cr, whose sign depends on whether debits are marked too.
func (s *seam) checkSigns() {
	old, added := s.old.Notation, s.added.Notation
	if old == (catalog.Notation{}) || added == (catalog.Notation{}) {
		return
	}
	marks := []string{old.Negative, added.Negative}
	if slices.Sort(marks); marks[0] != marks[1] && (marks[0] == infer.CreditsNegative || marks[0] == "" && marks[1] == infer.NoneNegative) {
		s.doubt("debit_credit", "it marks debits and credits in another way than the earlier rows, so their signs may not agree; load all the files together with --table")
	}
}

func (s *seam) checkZones() {
	shifted := func(a, b catalog.Notation) bool { return a.Zoned && a.Offset != "+00:00" && b.Bare }
	if shifted(s.old.Notation, s.added.Notation) || shifted(s.added.Notation, s.old.Notation) {
		s.doubt("mixed_zones", "times with an offset were converted to UTC, and stand beside times without one; --type %s=text keeps them as written", s.added.Name)
	}
}

// keepUnitsApart turns the column into text if the two sides have different units, as a
// single load would, and reports whether it did.
func (s *seam) keepUnitsApart() bool {
	old, added := s.old.Notation, s.added.Notation
	differ := old.Unit != "" && added.Unit != "" && old.Unit != added.Unit || old.Unit == "%" && added.Bare || added.Unit == "%" && old.Bare
	if !differ || s.t.options.Types[s.added.Name]+s.t.options.Coerce[s.added.Name] == infer.Number {
		return false
	}
	s.above, s.below, s.notation = withUnit(s.above, old.Unit), withUnit(s.below, added.Unit), catalog.Notation{}
	s.doubt("mixed_units", "kept as text: it is in a different unit (%s) from the earlier rows (%s); --type %s=number drops the units",
		cmp.Or(added.Unit, "none"), cmp.Or(old.Unit, "none"), s.added.Name)
	return true
}

func withUnit(number, unit string) string {
	if unit == "%" {
		return number + "::VARCHAR || '%'"
	}
	return text.QuoteString(unit) + " || " + number + "::VARCHAR"
}

// digits are the most that a column's numbers have before and after the point. A float with an exponent has too many for any decimal.
type digits struct{ whole, scale int }

func (s *seam) measure(ctx context.Context, column, storage string) (d digits, err error) {
	err = s.load.Scan(ctx, fmt.Sprintf(`SELECT coalesce(max(CASE WHEN regexp_matches(v, '[ein]') THEN 99 ELSE strlen(split_part(v, '.', 1)) END), 0), coalesce(max(strlen(split_part(v, '.', 2))), 0)
		FROM (SELECT ltrim(%s::VARCHAR, '-') AS v FROM %s)`, column, storage), &d.whole, &d.scale)
	return d, err
}

// widenNumbers chooses a type that keeps every digit of both. The engine's own choice would round a long integer to suit a float.
func (s *seam) widenNumbers(ctx context.Context) error {
	if s.old.Kind == catalog.KindInteger && s.added.Kind == catalog.KindInteger || s.old.Kind == catalog.KindFloat && s.added.Kind == catalog.KindFloat {
		return nil
	}
	above, err := s.measure(ctx, s.above, s.t.previous.Storage)
	if err != nil {
		return err
	}
	below, err := s.measure(ctx, s.below, s.table.Storage)
	if err != nil {
		return err
	}
	whole, scale := max(above.whole, below.whole), max(above.scale, below.scale)
	floats, exact := s.old.Kind == catalog.KindFloat || s.added.Kind == catalog.KindFloat, above
	if s.old.Kind == catalog.KindFloat {
		exact = below
	}
	const floatDigits, narrow, widest = 15, 18, 38
	switch {
	case floats && exact.whole+exact.scale <= floatDigits:
		s.cast("::VARCHAR::DOUBLE")
	case whole+scale > widest:
		s.cast("::VARCHAR::DOUBLE")
		s.doubt("digits_lost", "no exact type holds both its numbers and the earlier ones, so digits past the fifteenth may be rounded; load all the files together with --type %s=text to keep them", s.added.Name)
	default:
		s.cast(fmt.Sprintf("::VARCHAR::DECIMAL(%d,%d)", map[bool]int{true: narrow, false: widest}[whole+scale <= narrow], scale))
	}
	return nil
}

// checkText doubts stored text, such as +5, that the new values would have shown to be numbers or dates.
func (s *seam) checkText(ctx context.Context) error {
	stored := s.old.Profile.Values
	isWord := func(value string) bool {
		return !infer.IsMissing(value) && !strings.ContainsAny(value, "0123456789:") && !strings.HasSuffix(value, "inf")
	}
	if s.t.options.Types[s.added.Name] != "" || !s.old.Profile.Complete || slices.ContainsFunc(stored, isWord) || s.readsAsTyped(stored) {
		return nil
	}
	fresh, err := s.load.Run(ctx, fmt.Sprintf("SELECT DISTINCT %s FROM %s WHERE %[1]s IS NOT NULL LIMIT 1000", s.below, s.table.Storage), 0)
	all := slices.Clone(stored)
	for _, row := range fresh.Rows {
		all = append(all, row[0].Text)
	}
	if s.readsAsTyped(all) {
		s.doubt("kept_as_text", "kept as text, as the earlier rows are; load all the files together with --table to convert it, or confirm text with --type %s=text", s.added.Name)
	}
	return err
}

func (s *seam) readsAsTyped(values []string) bool {
	readings, _, err := infer.Guess([]infer.Column{{Name: s.added.Name, Header: s.added.Header, Values: values}}, infer.Options{})
	return err == nil && readings[0].Type != "VARCHAR"
}
