package why

import (
	"cmp"
	"iter"
	"math"
	"slices"
)

const (
	mostSegments = 5
	// material is the least part of the change that a driver explains beyond its size.
	material = 0.1
	// falseAlarms is the most that the chance may be of finding a driver where every segment moved alike.
	falseAlarms = 0.01
)

var enoughEvidence = -math.Log(falseAlarms)

// segment is the cells that have certain values in one or two dimensions of a cube.
type segment struct {
	dimensions, values []int
	tally
	// evidence is -ln p that it moved as the rest did, less the penalty for the number of segments searched.
	evidence, penalty float64
	// except lists the segments found before it that took some of its cells.
	except []*segment
}

func (s *segment) holds(c cell) bool {
	for i, d := range s.dimensions {
		if c.at[d] != s.values[i] {
			return false
		}
	}
	return true
}

// search looks for drivers in one cube.
type search struct {
	*cube
	figure   figure
	whole    tally
	searched int  // dimensions, in this cube and the others
	panel    bool // the cells keep their numbers of rows, so those are no sample
}

func (a *analysis) newSearch(c *cube) search {
	s := search{cube: c, figure: a.figure, whole: c.total(), searched: max(len(a.dimensions), 1)}
	steady, afterShare := 0, ratio(s.whole.period[1].rows, s.whole.rows())
	for i := range c.cells {
		if t := &c.cells[i].tally; math.Abs(t.period[1].rows-t.rows()*afterShare) <= t.rows()/20 {
			steady++
		}
	}
	s.panel = 4*steady >= 3*len(c.cells)
	return s
}

// drivers takes the segment that stands out most, and then looks again among the remaining cells. So none overlaps another.
func (s search) drivers() (found []*segment) {
	cells := slices.Clone(s.cells)
	for len(found) < mostSegments {
		best := s.strongest(cells)
		if best == nil {
			break
		}
		for _, earlier := range found {
			if slices.ContainsFunc(s.cells, func(c cell) bool { return best.holds(c) && earlier.holds(c) }) {
				best.except = append(best.except, earlier)
			}
		}
		found, cells = append(found, best), slices.DeleteFunc(cells, best.holds)
	}
	return found
}

// strongest gives the driver with the most evidence, or a narrower one inside it if the rest of it moved as other cells did.
func (s search) strongest(cells []cell) *segment {
	const ordinary = 3 // -ln 0.05
	remaining := (&cube{cells: cells}).total()
	var drivers []segment
	for candidate := range s.segments(cells) {
		if candidate.evidence >= enoughEvidence && s.explains(candidate.tally, remaining) {
			drivers = append(drivers, candidate)
		}
	}
	if len(drivers) == 0 {
		return nil
	}
	slices.SortStableFunc(drivers, func(x, y segment) int { return cmp.Compare(rounded(y.evidence), rounded(x.evidence)) })
	wide, outside := &drivers[0], remaining
	outside.add(&wide.tally, -1)
	for i := range drivers[1:] {
		narrow, left := &drivers[i+1], *wide
		left.add(&narrow.tally, -1)
		most := s.figure.contribution(narrow.tally, s.whole)/s.figure.contribution(wide.tally, s.whole) > 0.8
		if most && left.rows() > narrow.rows()/2 && !slices.ContainsFunc(cells, func(c cell) bool { return narrow.holds(c) && !wide.holds(c) }) && s.test(&left, &outside) < ordinary {
			return narrow
		}
	}
	return wide
}

// segments yields each value of each dimension, and each pair of values, with its evidence. The chance of a false alarm
// is shared out as Bonferroni's rule allows: half to single values and half to pairs, and equally among their dimensions.
func (s search) segments(cells []cell) iter.Seq[segment] {
	return func(yield func(segment) bool) {
		all, n := (&cube{cells: cells}).total(), float64(s.searched)
		rows := map[[2]int]float64{} // of each value of each dimension
		for _, family := range s.families() {
			split := s.split(cells, family)
			families := n
			if len(family) == 2 {
				families = n * (n - 1) / 2
			}
			for _, candidate := range split {
				first, last := [2]int{family[0], candidate.values[0]}, [2]int{family[len(family)-1], candidate.values[len(family)-1]}
				if len(family) == 1 {
					rows[first] = candidate.rows()
				} else if min(rows[first], rows[last]) < candidate.rows()+1e-9 { // one of its values says it all, as a city tells its country
					continue
				}
				rest := all
				rest.add(&candidate.tally, -1)
				candidate.penalty = math.Log(2 * families * float64(len(split)))
				candidate.evidence = s.test(&candidate, &rest) - candidate.penalty
				if len(split) > 1 && !yield(candidate) {
					return
				}
			}
		}
	}
}

// families lists the dimensions, and the pairs of them whose segments are not too thin to test.
func (s search) families() (families [][]int) {
	var usable []int
	for i := range s.dimensions {
		if s.turnover(i).splits() {
			usable, families = append(usable, i), append(families, []int{i})
		}
	}
	for n, i := range usable {
		for _, j := range usable[n+1:] {
			if s.panel || float64(len(s.values[i])*len(s.values[j])) <= max(s.whole.rows()/4, 100) {
				families = append(families, []int{i, j})
			}
		}
	}
	return families
}

// split tallies cells by their values in some dimensions.
func (c *cube) split(cells []cell, dimensions []int) (segments []segment) {
	places := map[int]int{}
	for i := range cells {
		key := 0
		for _, d := range dimensions {
			key = key*len(c.values[d]) + cells[i].at[d]
		}
		place, seen := places[key]
		if !seen {
			place, places[key] = len(segments), len(segments)
			segments = append(segments, segment{dimensions: dimensions})
			for _, d := range dimensions {
				segments[place].values = append(segments[place].values, cells[i].at[d])
			}
		}
		segments[place].add(&cells[i].tally, 1)
	}
	return segments
}

// turnover counts the values of a dimension that have rows in both periods, only after, and only before.
type turnover struct{ lasting, fresh, gone int }

// splits is false for a dimension that has one value, or that only tells the periods apart.
func (t turnover) splits() bool { return t.lasting > 0 && t.lasting+t.fresh+t.gone > 1 }

func (c *cube) turnover(dimension int) (t turnover) {
	for _, s := range c.split(c.cells, []int{dimension}) {
		switch before, after := !s.period[0].empty(), !s.period[1].empty(); {
		case before && after:
			t.lasting++
		case after:
			t.fresh++
		case before:
			t.gone++
		}
	}
	return t
}

func (a *analysis) turnover(d *dimension) turnover {
	c := a.cubeOf(d)
	return c.turnover(slices.Index(c.dimensions, d))
}

// test gives the evidence that a segment moved otherwise than the rest, in its number of rows or in their amounts.
func (s search) test(candidate *segment, rest *tally) (evidence float64) {
	if s.figure.irregular || s.panel {
		tests := 1
		if s.figure.bottom != nil {
			tests = 2
		}
		evidence = evidenceOf(pairedTest(candidate.amounts, rest.amounts)+pairedTest(candidate.weights, rest.weights), tests)
	}
	if s.figure.irregular {
		return evidence
	}
	var clump float64
	for _, d := range candidate.dimensions {
		clump += s.dimensions[d].clump / float64(len(candidate.dimensions))
	}
	volume := volumeTest(&candidate.tally, rest) / clump
	sampled := evidenceOf(volume, 1)
	if !s.figure.counts() {
		sampled = evidenceOf(volume+rateTest(&candidate.tally, rest), 2)
	}
	if s.panel {
		return max(evidence, sampled) - math.Ln2 // for the second try
	}
	return sampled
}

// value is the figure of some rows.
func (f figure) value(s sums) float64 {
	if f.bottom != nil {
		return s.rate()
	}
	return s.top
}

func (f figure) change(t tally) float64 { return f.value(t.period[1]) - f.value(t.period[0]) }

// contribution is a segment's part of the change in the whole. Those of segments that make up the whole add up to its change.
// For a ratio, a segment that grows contributes by how far its own rate lies from the whole's.
func (f figure) contribution(t, whole tally) float64 {
	if f.bottom == nil {
		return f.change(t)
	}
	middle := (whole.period[0].rate() + whole.period[1].rate()) / 2
	pull := func(i int) float64 { return ratio(t.period[i].top-middle*t.period[i].bottom, whole.period[i].bottom) }
	return pull(1) - pull(0)
}

// size is a segment's share of the whole, over both periods.
func (f figure) size(t, whole tally) float64 {
	switch {
	case f.bottom != nil:
		return (ratio(t.period[0].bottom, whole.period[0].bottom) + ratio(t.period[1].bottom, whole.period[1].bottom)) / 2
	case whole.amounts.size > 0:
		return t.amounts.size / whole.amounts.size
	}
	return 0
}

// explains reports whether a segment moved further than the remaining cells for its size, and whether
// the whole would have changed materially less, or more, had it moved as they did.
func (s search) explains(t, remaining tally) bool {
	f, rest := s.figure, remaining
	rest.add(&t, -1)
	own, others := f.contribution(t, s.whole), f.contribution(rest, s.whole)
	before, restBefore, restAfter := f.value(remaining.period[0]), f.value(rest.period[0]), f.value(rest.period[1])
	var excess float64
	switch {
	case before > 0 && restBefore > 0 && restAfter >= 0:
		excess = f.value(remaining.period[1]) - before*restAfter/restBefore
	case f.bottom != nil:
		excess = f.change(remaining) - f.change(rest)
	default:
		excess = own - others*ratio(f.size(t, s.whole), f.size(rest, s.whole))
	}
	if f.bottom != nil {
		excess *= f.size(remaining, s.whole)
	}
	least := material * math.Abs(f.change(s.whole))
	return own*excess > 0 && min(math.Abs(own), math.Abs(excess)) >= least && math.Abs(own)*f.size(rest, s.whole) >= math.Abs(others)*f.size(t, s.whole)
}

// breakdown stands in where there is no driver: the largest changes along the dimension that comes nearest to having one.
func (s search) breakdown() (found []*segment) {
	const fewValues = 12
	var best *segment
	rank := func(c *segment) float64 {
		if len(s.values[c.dimensions[0]]) > fewValues {
			return c.evidence - 1e6
		}
		return c.evidence
	}
	for candidate := range s.segments(s.cells) {
		if len(candidate.dimensions) == 1 && (best == nil || rank(&candidate) > rank(best)) {
			best = &candidate
		}
	}
	if best == nil {
		return nil
	}
	for _, value := range s.split(s.cells, best.dimensions) {
		found = append(found, &value)
	}
	slices.SortStableFunc(found, func(x, y *segment) int {
		return cmp.Compare(math.Abs(s.figure.contribution(y.tally, s.whole)), math.Abs(s.figure.contribution(x.tally, s.whole)))
	})
	if len(found) > mostSegments+1 {
		return found[:mostSegments]
	}
	return found
}
