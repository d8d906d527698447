package meaning

import (
	"math"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
)

var (
	levelCues = cues("balance stock inventory hand headcount population outstanding backlog cumulative running ytd closing ending opening " +
		"mrr arr aum subscriber follower asset liability equity holding")
	// flowCues turn a level's name into that of a movement, as in stock_received.
	flowCues = cues("change new added in out received sold shipped lost churned churn movement adjustment transfer delta growth expansion contraction price rate percent")
)

// findLevels finds the numbers that say how much there is at a time, so that adding them over time counts the same thing again.
func (s *study) findLevels() {
	if s.date() == nil {
		return
	}
	series, isPanel := s.panel()
	if isPanel {
		offer(&s.Meaning.Key, append(names(series), s.date().Name), catalog.Shown, "no combination repeats")
	}
	for _, f := range where(s.fields, (*field).measure) {
		adds := &f.Meaning.Adds
		named := f.words.has(levelCues...) && (!f.words.has(flowCues...) || f.words.has("in") && f.words.last() == "stock")
		stated := adds.Basis != catalog.Guessed && f.rule() == catalog.AddsLast
		if running, ok := s.runningBalance(f, named || stated); ok {
			if !offer(adds, running, catalog.Shown, strings.TrimSuffix("it moves by "+running.Change+" less "+running.Outflow, " less ")) && stated && !states(f.Stated, factPer) {
				adds.Value = running
			}
		} else if stated && !states(f.Stated, factPer) {
			adds.Value.Per = names(series)
		} else if named && isPanel {
			reguess(adds, catalog.Additivity{Rule: catalog.AddsLast, Per: names(series)})
		}
	}
}

// panel finds the columns whose values each have a row on most dates, as accounts do in a table of month-end balances.
// A table with one row for each date is a panel of one series, unless its rows are things, such as customers.
func (s *study) panel() (series []*field, ok bool) {
	date := s.date()
	dense := func(by ...*field) bool {
		cells := float64(date.Profile.Distinct)
		for _, f := range by {
			cells *= float64(f.Profile.Distinct)
		}
		// Counts of distinct values are estimates in a large table.
		return date.Profile.Distinct > 1 && cells*1.3 >= float64(s.Rows) && cells*0.5 <= float64(s.Rows) &&
			s.sampled > 0 && len(s.groups(append(by, date)...)) == s.sampled
	}
	const mostCandidates = 12
	candidates := where(s.fields, func(f *field) bool {
		return f.grouping() && f.Profile.Nulls == 0 && f.Profile.Distinct > 1 && f.Profile.Distinct*3 <= s.Rows*2
	})
	candidates = candidates[:min(len(candidates), mostCandidates)]
	if dense() {
		return nil, first(s.fields, func(f *field) bool {
			return f.grouping() && f.Profile.Unique && !f.words.are("id") && !f.words.has("month", "period", "week")
		}) == nil
	}
	if f := first(candidates, func(f *field) bool { return dense(f) }); f != nil {
		return []*field{f}, true
	}
	for i, a := range candidates {
		if b := first(candidates[i+1:], func(b *field) bool { return dense(a, b) }); b != nil {
			return []*field{a, b}, true
		}
	}
	return nil, false
}

// runningBalance tries whether a number moves from row to row by another, or by one less another:
// in the whole table or, if its name suggests a level, in the rows of each account.
func (s *study) runningBalance(f *field, likely bool) (catalog.Additivity, bool) {
	const mostTried = 8
	changes := where(s.fields, func(c *field) bool {
		// A column of credits may hold nothing but one salary, among blanks.
		return c != f && c.measure() && (c.Profile.Distinct > 1 || c.Profile.Nulls > 0) && c.rule() != catalog.AddsAverage
	})
	changes = changes[:min(len(changes), mostTried)]
	splits := [][]*field{nil}
	for _, by := range s.fields {
		if likely && by.grouping() && !by.Profile.Unique && len(splits) <= mostTried {
			splits = append(splits, []*field{by})
		}
	}
	for _, by := range splits {
		series := s.groups(by...)
		for _, change := range changes {
			level := catalog.Additivity{Rule: catalog.AddsLast, Per: names(by), Change: change.Name}
			if f.movesBy(series, change, nil) {
				return level, true
			}
			if outflow := first(changes, func(out *field) bool { return likely && out != change && f.movesBy(series, change, out) }); outflow != nil {
				level.Outflow = outflow.Name
				return level, true
			}
		}
	}
	return catalog.Additivity{}, false
}

// movesBy accepts series that run either way, since many statements put the newest row first.
func (f *field) movesBy(series [][]int, inflow, outflow *field) bool {
	const fewest = 3
	level := f.numbers()
	change := func(row int) float64 {
		if outflow == nil {
			return orZero(inflow.numbers()[row])
		}
		return orZero(inflow.numbers()[row]) - orZero(outflow.numbers()[row])
	}
	return slices.ContainsFunc([]bool{false, true}, func(newestFirst bool) bool {
		hits, misses := 0, 0
		for _, rows := range series {
			for i := 1; i < len(rows) && misses <= len(level)/10; i++ {
				before, after := rows[i-1], rows[i]
				if newestFirst {
					before, after = after, before
				}
				if gap := math.Abs(level[after] - level[before] - change(after)); gap > cent {
					misses++
				} else if gap <= cent && math.Abs(change(after)) > 2*cent {
					hits++
				}
			}
		}
		return hits >= fewest && misses*10 <= hits
	})
}

// cent is how far two amounts may differ through rounding.
const cent = 0.011

func orZero(n float64) float64 {
	if math.IsNaN(n) {
		return 0
	}
	return n
}
