package meaning

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/text"
)

// field is a column under study.
type field struct {
	*catalog.Column
	spoken string
	words  words
	// refers and referred say that it is one end of a join.
	refers, referred bool
	cells            []string // of the sample, in the table's order; "" where there is no value
	parsed           []float64
}

func (f *field) sql() string { return text.QuoteName(f.Name) }

func (f *field) is(roles ...catalog.Role) bool { return slices.Contains(roles, f.Meaning.Role.Value) }

func (f *field) measure() bool { return f.is(catalog.RoleMeasure) }

func (f *field) dated() bool { return f.is(catalog.RoleDate, catalog.RoleYear) }

// grouping reports whether the field's values name things or kinds of thing.
func (f *field) grouping() bool {
	return f.is(catalog.RoleKey, catalog.RoleLabel, catalog.RoleCategory)
}

func (f *field) rule() catalog.AddRule { return f.Meaning.Adds.Value.Rule }

// amount reports whether the field is a number that is known to add up.
func (f *field) amount() bool { return f.measure() && f.rule() == catalog.AddsSum }

// numbers gives the sample's cells, with NaN for what is no number.
func (f *field) numbers() []float64 {
	if f.parsed == nil {
		f.parsed = make([]float64, len(f.cells))
		for i, cell := range f.cells {
			f.parsed[i] = number(cell)
		}
	}
	return f.parsed
}

func number(cell string) float64 {
	n, err := strconv.ParseFloat(cell, 64)
	if err != nil || math.IsInf(n, 0) {
		return math.NaN()
	}
	return n
}

// bounds gives the least and greatest number of the field, which are NaN when unknown.
func (f *field) bounds() (least, greatest float64) {
	if f.Kind.Numeric() && f.Profile.Min != "" {
		return number(f.Profile.Min), number(f.Profile.Max)
	}
	if seen := slices.DeleteFunc(slices.Clone(f.numbers()), math.IsNaN); len(seen) > 0 {
		return slices.Min(seen), slices.Max(seen)
	}
	return math.NaN(), math.NaN()
}

// values lists the distinct values that are known, but for placeholders.
func (f *field) values() []string {
	known := f.Profile.Values
	if !f.Profile.Complete {
		known = slices.Compact(slices.Sorted(slices.Values(slices.Concat(known, f.cells))))
	}
	return where(known, func(v string) bool { return v != "" && !slices.Contains(f.Meaning.Missing.Value, v) })
}

// precision is the place value of the last digit that the field's numbers are rounded to.
func (f *field) precision() float64 {
	const finest = 9
	places := 0
	for _, cell := range f.cells {
		_, fraction, _ := strings.Cut(cell, ".")
		places = max(places, len(strings.TrimRight(fraction, "0")))
	}
	return math.Pow10(-min(places, finest))
}

// words are the lemmas of a name.
type words []string

func cues(list string) words { return strings.Fields(list) }

func (w words) has(wanted ...string) bool {
	return slices.ContainsFunc(w, func(word string) bool { return slices.Contains(wanted, word) })
}

func (w words) contains(word string) bool { return w.has(word) }

func (w words) are(phrase string) bool { return w.String() == phrase }

func (w words) String() string { return strings.Join(w, " ") }

func (w words) last() string {
	if len(w) == 0 {
		return ""
	}
	return w[len(w)-1]
}

func (w words) without(unwanted func(string) bool) words {
	return slices.DeleteFunc(slices.Clone(w), unwanted)
}

func where[T any](items []T, wanted func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func every[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

func first(fields []*field, wanted func(*field) bool) *field {
	if i := slices.IndexFunc(fields, wanted); i >= 0 {
		return fields[i]
	}
	return nil
}

func names(fields []*field) []string {
	var all []string
	for _, f := range fields {
		all = append(all, f.Name)
	}
	return all
}

// find gives the field whose name best fits a concept, among those that pass a test, or nil.
func (s *study) find(concept english.Concept, fits func(*field) bool) *field {
	var best *field
	bestScore := 0
	for _, f := range s.fields {
		if rank := concept.Rank(f.words); rank >= 0 && fits(f) {
			further := s.own(f).without(func(w string) bool { return english.Is(w, english.Whole) })
			if score := rank*10 + len(further); best == nil || score < bestScore {
				best, bestScore = f, score
			}
		}
	}
	return best
}

// groups lists the rows of the sample that agree on these fields. With no fields, all rows are one group.
func (s *study) groups(by ...*field) [][]int {
	var all [][]int
	places := map[string]int{}
	for row := range s.sampled {
		key := ""
		for _, f := range by {
			key += f.cells[row] + "\x00"
		}
		if _, seen := places[key]; !seen {
			places[key], all = len(all), append(all, nil)
		}
		all[places[key]] = append(all[places[key]], row)
	}
	return all
}
