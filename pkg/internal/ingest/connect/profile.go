package connect

import (
	"cmp"
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ingest/profile"
	"flyquery/pkg/internal/values"
	"flyquery/pkg/settings"
)

// fewValues is how many a profile shows of a column whose values it cannot list.
const fewValues = 8

// tally counts the values of one column of a sample.
type tally struct {
	nulls    int
	distinct []string // commonest first
}

func (s survey) tally(column int) tally {
	var t tally
	counts := map[string]int{}
	for _, row := range s.sample {
		if row[column].IsNull() {
			t.nulls++
		} else {
			counts[row[column].Text]++
		}
	}
	t.distinct = slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	return t
}

func (s survey) profile(p *profiled, limits settings.Loading) {
	p.Rows = s.rows
	for i := range p.Columns {
		c := &p.Columns[i]
		s.confirmBoolean(c, i)
		kept := s.profileColumn(c, s.tally(i), limits)
		if c.Kind == catalog.KindText {
			p.indexed = append(p.indexed, values.Column{Storage: p.Storage, Name: c.Name, Values: kept[:min(len(kept), limits.IndexedValues)]})
		}
	}
}

// confirmBoolean takes a column for numbers when it holds any but 0 and 1, as MySQL's BOOLEAN may.
func (s survey) confirmBoolean(c *catalog.Column, i int) {
	if c.Kind != catalog.KindBoolean || !slices.ContainsFunc(s.sample, func(row catalog.Row) bool { return row[i].Kind == catalog.KindInteger }) {
		return
	}
	c.Kind = catalog.KindInteger
	for _, row := range s.sample {
		if row[i].Kind == catalog.KindBoolean {
			row[i] = catalog.Value{Kind: c.Kind, Text: map[string]string{"false": "0", "true": "1"}[row[i].Text]}
		}
	}
}

// profileColumn returns the values that are short enough to keep.
func (s survey) profileColumn(c *catalog.Column, seen tally, limits settings.Loading) (kept []string) {
	kept = slices.DeleteFunc(slices.Clone(seen.distinct), func(v string) bool { return len(v) > limits.IndexedValueLen })
	present := len(s.sample) - seen.nulls
	p := &c.Profile
	declaredUnique := p.Unique
	p.Nulls, p.Distinct = int64(seen.nulls), int64(len(seen.distinct))
	p.Unique, p.Personal = present > 0 && present == len(seen.distinct), profile.LooksPersonal(c.Name, seen.distinct)
	allSeen := s.whole
	if s.whole {
		p.Min, p.Max = extremes(c.Kind, kept)
	} else {
		allSeen = s.extrapolate(c)
	}
	if declaredUnique {
		p.Unique, p.Distinct, allSeen = true, s.rows-p.Nulls, s.whole
	}
	allKept := allSeen && len(kept) == len(seen.distinct)
	p.Complete = allKept && len(kept) <= limits.ListedValues
	p.Indexed = allKept && c.Kind == catalog.KindText && len(kept) <= limits.IndexedValues
	if p.Values = kept; len(kept) > limits.ListedValues {
		p.Values = kept[:min(fewValues, len(kept))]
	}
	return kept
}

// extrapolate turns the profile of a sample into an estimate for the table,
// and reports whether the statistics say that the sample holds every value.
// The range comes from statistics alone: that of the first rows would make
// later dates seem absent.
func (s survey) extrapolate(c *catalog.Column) (allSeen bool) {
	// Statistics count distinct values approximately, and so only roughly for a key.
	const keyShare = 0.9
	p := &c.Profile
	p.Sampled = true
	stats, known := s.stats.Columns[c.Name]
	nullShare := float64(p.Nulls) / float64(max(len(s.sample), 1))
	if known && !math.IsNaN(stats.NullShare) {
		nullShare = stats.NullShare
	}
	p.Nulls, p.Min, p.Max = int64(math.Round(nullShare*float64(s.rows))), stats.Min, stats.Max
	if !known || math.IsNaN(stats.Distinct) {
		if p.Unique {
			p.Distinct = s.rows - p.Nulls
		}
		return false
	}
	seen := p.Distinct
	p.Distinct = max(seen, int64(math.Round(stats.Distinct)))
	p.Unique = p.Unique && float64(p.Distinct) >= keyShare*float64(s.rows-p.Nulls)
	return seen > 0 && int64(math.Round(stats.Distinct)) == seen && !p.Unique
}

func extremes(kind catalog.Kind, distinct []string) (low, high string) {
	order := strings.Compare
	if kind.Numeric() {
		numbers := map[string]*big.Rat{}
		for _, v := range distinct {
			numbers[v], _ = new(big.Rat).SetString(v) // nil for NaN and infinity
		}
		distinct = slices.DeleteFunc(slices.Clone(distinct), func(v string) bool { return numbers[v] == nil })
		order = func(a, b string) int { return numbers[a].Cmp(numbers[b]) }
	}
	if len(distinct) == 0 || !kind.Numeric() && !kind.Temporal() && kind != catalog.KindText {
		return "", ""
	}
	return slices.MinFunc(distinct, order), slices.MaxFunc(distinct, order)
}
