package meaning

import (
	"math"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/text"
)

// findRole finds the part that a column plays and, for a measure, how its name says that it adds.
func (s *study) findRole(f *field) {
	role, form := &f.Meaning.Role, f.Meaning.Holds.Value.Form
	numeric := f.Kind.Numeric() || form == catalog.FormNumber
	switch {
	case f.Kind.Temporal() || form == catalog.FormDate:
		offer(role, catalog.RoleDate, catalog.Shown, "")
	case form == catalog.FormDuration || f.Meaning.Adds.Basis == catalog.Stated:
		guess(role, catalog.RoleMeasure)
	case numeric && f.holdsYears() && (!f.identifies() || f.words.are("year id")):
		guess(role, catalog.RoleYear)
	case f.identifies() || f.refers:
		guess(role, catalog.RoleKey)
	case f.findFlag():
		offer(role, catalog.RoleFlag, catalog.Shown, "")
	case numeric && (f.counts() || !f.nominal() && !s.numbersRows(f)):
		guess(role, catalog.RoleMeasure)
	default:
		guess(role, catalog.RoleCategory)
	}
	if rule := f.ruleByName(); f.measure() && rule != "" {
		guess(&f.Meaning.Adds, catalog.Additivity{Rule: rule})
	}
}

func (f *field) identifies() bool {
	last := f.words.last()
	return cues("id key uid uuid guid pk").has(last) || f.Profile.Unique && strings.HasSuffix(last, "id") && !english.IsWord(last)
}

func (f *field) holdsYears() bool {
	least, greatest := f.bounds()
	if math.IsNaN(least) {
		return f.words.last() == "year"
	}
	if least < 1000 || greatest > 2200 {
		return false
	}
	happening := slices.ContainsFunc(f.words, english.Participle) || english.Birth.In(f.words) || english.Start.In(f.words) || english.Vintage.In(f.words)
	return f.words.has("year", "fy") || happening && least >= 1800 && !english.Additive.In(f.words)
}

// counts reports whether a column that ends in "number" is a count of things, and not the number of one.
func (f *field) counts() bool {
	const few = 20
	least, _ := f.bounds()
	return strings.HasSuffix(f.spoken, " num") && least <= few && !f.Profile.Unique || f.words.last() == "number" && least == 0
}

// nominal reports whether a number names something, as a postcode does.
func (f *field) nominal() bool {
	least, greatest := f.bounds()
	last := f.words.last()
	return english.Is(last, english.Identifier) || english.Is(last, english.Nominal) && len(f.words) == 1 ||
		f.words.has("zip") || f.words.has("month") && least == 1 && greatest == 12
}

// numbersRows reports whether a column is named as its table is, like a flight's own number.
func (s *study) numbersRows(f *field) bool {
	return slices.Equal(f.words, s.words) && f.ruleByName() == ""
}

func (f *field) ruleByName() catalog.AddRule {
	_, greatest := f.bounds()
	switch {
	case f.words.has("latitude", "longitude"):
		return catalog.AddsNever
	case f.Notation.Unit == "%" || strings.Contains(f.Header, "%"), f.words.has("unit") && f.words.has("cost"):
		return catalog.AddsAverage
	case f.counts(), f.Meaning.Holds.Value.Form == catalog.FormDuration && !f.words.has("average", "pace"),
		f.words.are("discount") && greatest > 100, f.words.has("income") && f.words.has("gross", "net"):
		return catalog.AddsSum
	case english.Level.In(f.words) && !f.words.has("total"):
		return catalog.AddsAverage
	case english.Additive.In(f.words):
		return catalog.AddsSum
	default:
		return ""
	}
}

// findFlag reports whether the field only says yes or no, placeholders aside.
func (f *field) findFlag() bool {
	flag := catalog.Flag{Yes: []string{"true"}, No: []string{"false"}}
	if f.Kind != catalog.KindBoolean {
		flag = f.yesAndNo()
	}
	if flag.Yes != nil {
		offer(&f.Meaning.Flag, flag, catalog.Shown, "")
	}
	return f.Meaning.Flag.Value.Yes != nil
}

func (f *field) yesAndNo() catalog.Flag {
	if !f.Profile.Complete || f.Kind.Numeric() && english.Additive.In(f.words) {
		return catalog.Flag{}
	}
	values := f.values()
	saying := func(c english.Concept) []string {
		return where(values, func(v string) bool { return english.Is(text.Fold(strings.TrimSuffix(v, ".0")), c) && v != "-1" })
	}
	flag := catalog.Flag{Yes: saying(english.True), No: saying(english.False)}
	ticked := f.Kind == catalog.KindText && f.Profile.Nulls > 0 // a column of Y and blanks
	if len(flag.Yes)+len(flag.No) == len(values) && (flag.No != nil || ticked) {
		return flag
	}
	for i, v := range values {
		if len(values) == 2 && text.Fold(values[1-i]) == "not "+text.Fold(v) && strings.HasPrefix(f.spoken, text.Fold(v)) {
			return catalog.Flag{Yes: []string{v}, No: []string{values[1-i]}} // Remote, Not remote
		}
	}
	return catalog.Flag{}
}
