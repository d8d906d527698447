package why

import "math"

// sums are those of some rows in one period. Each row adds something to the top of the figure and to its bottom, which
// for a total is 1. The sums of their products give the spread of the rows about the ratio of the two.
type sums struct{ top, bottom, topTop, topBottom, bottomBottom, rows float64 }

func (s *sums) add(o sums, sign float64) {
	s.top += sign * o.top
	s.bottom += sign * o.bottom
	s.topTop += sign * o.topTop
	s.topBottom += sign * o.topBottom
	s.bottomBottom += sign * o.bottomBottom
	s.rows += sign * o.rows
}

func (s sums) empty() bool { return s.rows < 1e-9 && math.Abs(s.top) < 1e-9 }

// rate is the average or the ratio, and 0 where there is none.
func (s sums) rate() float64 { return ratio(s.top, s.bottom) }

// squares is the sum of the squared distances of the rows from the rate.
func (s sums) squares() float64 {
	r := s.rate()
	return max(s.topTop-2*r*s.topBottom+r*r*s.bottomBottom, 1e-12*s.topTop)
}

func ratio(x, y float64) float64 {
	if math.Abs(y) < 1e-12 {
		return 0
	}
	return x / y
}

// pairs are the sums over cells of an amount before (x) and after (y), with the cells' sizes.
type pairs struct{ cells, x, y, xx, xy, yy, size, sizeSize float64 }

func pairOf(x, y float64) pairs {
	size := (math.Abs(x) + math.Abs(y)) / 2
	return pairs{1, x, y, x * x, x * y, y * y, size, size * size}
}

func (p *pairs) add(o pairs, sign float64) {
	p.cells += sign * o.cells
	p.x += sign * o.x
	p.y += sign * o.y
	p.xx += sign * o.xx
	p.xy += sign * o.xy
	p.yy += sign * o.yy
	p.size += sign * o.size
	p.sizeSize += sign * o.sizeSize
}

// tally is all that the tests need to know of some cells. Tallies add up.
type tally struct {
	period [2]sums // before and after
	// amounts pairs each cell's top. For a ratio it pairs the top that the old rate would give with the real one, and weights pairs the bottom.
	amounts, weights pairs
}

// pair fills in the pairs of one cell.
func (t *tally) pair(isRatio bool) {
	before, after := t.period[0], t.period[1]
	if !isRatio {
		t.amounts = pairOf(before.top, after.top)
		return
	}
	if t.weights = pairOf(before.bottom, after.bottom); before.bottom != 0 && after.bottom != 0 {
		t.amounts = pairOf(before.rate()*after.bottom, after.top)
	}
}

func (t *tally) add(o *tally, sign float64) {
	t.period[0].add(o.period[0], sign)
	t.period[1].add(o.period[1], sign)
	t.amounts.add(o.amounts, sign)
	t.weights.add(o.weights, sign)
}

func (t tally) rows() float64 { return t.period[0].rows + t.period[1].rows }

// Each test below asks whether a segment moved as the rest did. Where it did, the result is about chi-squared, with one degree of freedom.

// volumeTest is the G-test of the segment's share of the rows, with Yates's correction.
func volumeTest(segment, rest *tally) (g float64) {
	all := segment.rows() + rest.rows()
	afterShare := ratio(segment.period[1].rows+rest.period[1].rows, all)
	surplus := segment.period[1].rows - segment.rows()*afterShare
	surplus = math.Copysign(max(math.Abs(surplus)-0.5, 0), surplus)
	for _, c := range [...]struct{ expected, surplus float64 }{
		{segment.rows() * afterShare, surplus}, {segment.rows() * (1 - afterShare), -surplus},
		{rest.rows() * afterShare, -surplus}, {rest.rows() * (1 - afterShare), surplus},
	} {
		if observed := c.expected + c.surplus; observed > 0 && c.expected > 0 {
			g += 2 * observed * math.Log(observed/c.expected)
		}
	}
	return max(g, 0)
}

// rateTest is a t-test of the segment's amount for each row. A few rows say little of their own
// spread, so each side's is pulled towards the pooled one, by the weight of priorRows rows.
func rateTest(segment, rest *tally) float64 {
	const priorRows = 20
	s, r := segment.period, rest.period
	if s[0].bottom <= 0 || s[1].bottom <= 0 || r[0].bottom <= 0 || r[1].bottom <= 0 || r[0].rows < 2 || r[1].rows < 2 {
		return 0
	}
	// Rates that are above zero are taken to move in proportion, and others by the same amount.
	growth, level := 1.0, 1.0
	if r[0].top > 0 && r[1].top > 0 && s[0].top >= 0 && s[1].top >= 0 {
		growth, level = r[1].rate()/r[0].rate(), (s[0].top+s[1].top)/(s[0].bottom*r[0].rate()+s[1].bottom*r[1].rate())
	}
	var variance float64
	for i, scale := range [...]float64{growth * growth, 1} {
		rowSize := s[i].bottom / s[i].rows / (r[i].bottom / r[i].rows)
		wider := max(level, level*level, 1e-9) * max(rowSize, rowSize*rowSize) // a row of the segment, against one of the rest
		pooled := (r[i].squares() + s[i].squares()/wider) / max(r[i].rows+s[i].rows-2, 1)
		ofRate := func(of sums, prior float64) float64 {
			return (of.squares() + priorRows*prior) / (max(of.rows-1, 0) + priorRows) * of.rows / (of.bottom * of.bottom)
		}
		variance += scale * (ofRate(s[i], pooled*wider) + level*level*ofRate(r[i], pooled))
	}
	surprise := s[1].rate() - r[1].rate() - growth*(s[0].rate()-r[0].rate())
	return asNormal(surprise, variance, min(s[0].rows+r[0].rows, s[1].rows+r[1].rows)-2)
}

// asNormal gives the square of the normal deviate that is as rare as a t statistic, by Wallace's approximation.
func asNormal(surprise, variance, freedom float64) float64 {
	if variance <= 0 || freedom < 1 {
		return 0
	}
	return (freedom - 0.5) * math.Log1p(surprise*surprise/variance/freedom)
}

// pairedTest is a t-test against the way that the other cells moved, for rows that are no sample: one for each
// shop and month, say. Noise may grow with a cell's size or with its square root, so it takes whichever gives more.
func pairedTest(segment, rest pairs) float64 {
	freedom := math.Round(rest.cells) - 1
	if freedom < 1 || rest.size <= 0 || rest.sizeSize <= 0 || segment.size == 0 {
		return 0
	}
	growth := 1.0
	if rest.xy > 0 && rest.x*rest.y > 0 {
		growth = rest.y / rest.x
	}
	squares := max(rest.yy-2*growth*rest.xy+growth*growth*rest.xx, 1e-14*rest.sizeSize) * (freedom + 1) / freedom
	part := segment.size / rest.size
	variance := squares * (max(part, segment.sizeSize/rest.sizeSize) + part*part)
	return asNormal(segment.y-growth*segment.x, variance, freedom)
}

// evidenceOf gives -ln p for the sum of one or two tests.
func evidenceOf(chiSquared float64, tests int) float64 {
	if tests == 2 || chiSquared > 1000 { // past which the difference is slight, and Erfc gives 0
		return chiSquared / 2
	}
	return -math.Log(math.Erfc(math.Sqrt(chiSquared / 2)))
}
