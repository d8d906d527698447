package meaning

import (
	"fmt"
	"math"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
)

var ratioCues = cues("rate ratio percent per margin share average mean density efficiency utilization yield")

// findRatios finds each number that is the quotient of two others, as ctr is of clicks and impressions.
func (s *study) findRatios() {
	const mostParts = 40 // every pair is tried
	parts := where(s.fields, func(f *field) bool {
		return f.measure() && f.Profile.Distinct > 1 && !f.words.has(ratioCues...) && !f.words.has("price") && f.rule() != catalog.AddsNever
	})
	parts = parts[:min(len(parts), mostParts)]
	for _, f := range where(s.fields, s.couldBeRatio) {
		if ratio, ok := f.quotientOf(parts); ok {
			reason := fmt.Sprintf("it equals %s / %s", ratio.Numerator, ratio.Denominator)
			offer(&f.Meaning.Adds, ratio, catalog.Shown, reason)
		}
	}
	for _, f := range s.fields { // the user may have named the parts and not the scale
		if adds := &f.Meaning.Adds; adds.Basis == catalog.Stated && adds.Value.Rule == catalog.AddsRatio {
			if ratio, ok := f.quotientOf([]*field{s.field(adds.Value.Numerator), s.field(adds.Value.Denominator)}); ok {
				adds.Value.Scale = ratio.Scale
			}
		}
	}
}

// couldBeRatio leaves out what is set and not measured: a price, a discount or a tax rate
// is a quotient too, of an amount that was worked out from it.
func (s *study) couldBeRatio(f *field) bool {
	const fewRows, enoughValues = 12, 50
	chosen := f.words.has("price", "discount", "tax", "vat", "interest", "hourly", "exchange", "fx", "commission", "unit", "daily", "nightly", "pay") ||
		s.Rows > fewRows && f.Profile.Distinct*3 < min(s.Rows, enoughValues)
	abbreviated := len(f.words) == 1 && f.rule() != catalog.AddsSum && !english.IsWord(f.words[0])
	return f.measure() && !chosen && (f.words.has(ratioCues...) && !f.words.are("rate") || abbreviated)
}

func (f *field) quotientOf(parts []*field) (catalog.Additivity, bool) {
	rounding := f.precision()
	for _, scale := range []float64{1, 100, 1000} {
		for _, numerator := range parts {
			for _, denominator := range parts {
				if numerator != f && denominator != f && numerator != denominator && !f.couldBePartOf(denominator) &&
					divides(f.numbers(), numerator.numbers(), denominator.numbers(), scale, rounding) {
					return catalog.Additivity{Rule: catalog.AddsRatio, Numerator: numerator.Name, Denominator: denominator.Name, Scale: scale}, true
				}
			}
		}
	}
	return catalog.Additivity{}, false
}

// couldBePartOf settles which of two abbreviations is the ratio, since a = b / c also gives c = b / a: a whole number is the part.
func (f *field) couldBePartOf(other *field) bool {
	return f.Kind == catalog.KindInteger && !f.words.has(ratioCues...) && other.Kind != catalog.KindInteger
}

// divides reports whether the quotients match on nearly all rows, and on enough different ones to be no accident.
func divides(quotient, numerator, denominator []float64, scale, rounding float64) bool {
	const fewest = 3
	misses, seen := 0, map[float64]bool{}
	for i, q := range quotient {
		exact := scale * numerator[i] / denominator[i]
		switch {
		case math.IsNaN(q) || math.IsNaN(exact) || math.IsInf(exact, 0):
		case math.Abs(q-exact) > rounding*0.51+math.Abs(exact)*1e-3:
			if misses++; misses > len(quotient)/50 {
				return false
			}
		case (math.Abs(q) > rounding || q != 0 && q == exact) && len(seen) < fewest:
			seen[q] = true
		}
	}
	return len(seen) >= fewest
}
