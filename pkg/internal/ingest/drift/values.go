package drift

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"time"

	"flyquery/pkg/catalog"
)

// agreement is how two columns compare row by row, leaving out the rows where both are empty.
type agreement struct {
	rows, same int
	chance     float64 // that their values in two different rows are equal
}

func agree(old, next []string) agreement {
	var a agreement
	n := min(len(old), len(next))
	for i := range n {
		if old[i] == "" && next[i] == "" {
			continue
		}
		if a.rows++; old[i] == next[i] {
			a.same++
		}
	}
	if a.same < 2 {
		return a
	}
	counts, equal := map[string]int{}, 0
	for _, value := range old[:n] {
		counts[value]++
	}
	delete(counts, "")
	for _, value := range next[:n] {
		equal += counts[value]
	}
	a.chance = float64(equal-a.same) / float64(a.rows*(a.rows-1))
	return a
}

// beyondChance is Cohen's kappa, and 0 when the rows are so few or so alike that luck could explain it.
func (a agreement) beyondChance() float64 {
	if a.same < 2 || math.Pow(a.chance, float64(a.same)) > 0.02 {
		return 0
	}
	return (float64(a.same)/float64(a.rows) - a.chance) / (1 - a.chance)
}

// convincing allows for a few values corrected between the loads.
func (a agreement) convincing() bool { return a.beyondChance() >= 0.8 }

// spread is what a column's values are like, whichever rows they are in.
type spread struct {
	*catalog.Column
	values  map[string]bool
	numbers []float64 // sorted; a date is its seconds
	shapes  map[string]bool
}

var (
	letters = regexp.MustCompile(`\pL+`)
	digits  = regexp.MustCompile(`\d+`)
	prose   = regexp.MustCompile(`^[a '.,&-]*$`)
)

func newSpread(column *catalog.Column, sampled []string) spread {
	s := spread{Column: column, values: map[string]bool{}, shapes: map[string]bool{}}
	if len(sampled) == 0 {
		for _, value := range append(slices.Clip(column.Profile.Values), column.Profile.Min, column.Profile.Max) {
			sampled = append(sampled, canonical(catalog.Value{Kind: column.Kind, Text: value}))
		}
	}
	for _, value := range sampled {
		if value == "" {
			continue
		}
		s.values[value] = true
		if n, ok := asNumber(column.Kind, value); ok {
			s.numbers = append(s.numbers, n)
		} else if shape := digits.ReplaceAllString(letters.ReplaceAllString(value, "a"), "9"); !prose.MatchString(shape) {
			s.shapes[shape] = true
		}
	}
	slices.Sort(s.numbers)
	return s
}

func asNumber(kind catalog.Kind, value string) (float64, bool) {
	if kind.Temporal() && len(value) >= len(time.DateOnly) {
		day, err := time.Parse(time.DateOnly, value[:len(time.DateOnly)])
		return float64(day.Unix()), err == nil
	}
	n, err := strconv.ParseFloat(value, 64)
	return n, err == nil && kind.Numeric()
}

// bulk is the range of the numbers, without the highest and lowest tenth.
func (s spread) bulk() (low, high float64) {
	cut := len(s.numbers) / 10
	return s.numbers[cut], s.numbers[len(s.numbers)-1-cut]
}

// overlap is the share of the smaller set that is in the other.
func overlap(a, b map[string]bool) float64 {
	shared := 0
	for value := range a {
		if b[value] {
			shared++
		}
	}
	return float64(shared) / float64(max(1, min(len(a), len(b))))
}

// sameValues reports whether two columns draw on one set of values that says
// something: any two columns of small counts, flags or dates share theirs.
func sameValues(old, next spread) bool {
	const fewestWords, fewestNumbers, sparse = 3, 5, 5
	few, many := min(len(old.values), len(next.values)), max(len(old.values), len(next.values))
	if old.Kind.Numeric() && len(old.numbers) >= fewestNumbers {
		span := old.numbers[len(old.numbers)-1] - old.numbers[0]
		return few >= fewestNumbers && (old.Kind != catalog.KindInteger || span > sparse*float64(many)) && overlap(old.values, next.values) >= 0.8
	}
	return old.Kind == catalog.KindText && few >= fewestWords && few*4 >= many && overlap(old.values, next.values) >= 0.6
}

// alike reports whether the values could well come from one source.
func alike(old, next spread) bool {
	if len(old.numbers) == 0 || len(next.numbers) == 0 {
		return overlap(old.values, next.values) >= 0.3 || overlap(old.shapes, next.shapes) >= 0.8
	}
	low, high := old.bulk()
	nextLow, nextHigh := next.bulk()
	shared, all := min(high, nextHigh)-max(low, nextLow), max(high, nextHigh)-min(low, nextLow)
	if old.Kind.Temporal() { // a later file has later dates
		return -shared <= all/2
	}
	return shared >= 0.4*all
}

// rescaled reports whether numbers differ so much in size that their unit may have changed.
func rescaled(old, next spread) bool {
	const factor = 20
	if !old.Kind.Numeric() || len(old.numbers) == 0 || len(next.numbers) == 0 {
		return false
	}
	a, b := math.Abs(old.numbers[len(old.numbers)/2]), math.Abs(next.numbers[len(next.numbers)/2])
	return min(a, b) > 0 && max(a, b) > factor*min(a, b)
}
