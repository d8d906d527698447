package why

import (
	"cmp"
	"context"
	"math"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

// The limits that keep the search quick. Rows are those of the two periods.
const (
	fewRows      = 10_000  // up to which one query takes every dimension
	allPairsRows = 300_000 // up to which every pair of dimensions is crossed
	mostCells    = 3_000   // of a query that screens several dimensions
	mostJoint    = 20_000  // cells of the query that crosses the two likeliest dimensions
)

// cube is the figure in both periods, for each combination of the values of some dimensions.
type cube struct {
	dimensions []*dimension
	values     [][]catalog.Value // of each dimension
	cells      []cell
}

type cell struct {
	at []int // the place of its value in each dimension
	tally
}

// moments lists what a cube asks for, in the order of the fields of sums. It stops where the rest follow from those before.
func (a *analysis) moments() []query.Expr {
	f := a.figure
	top, bottom := a.part(f.top), query.CountRows(f.table)
	product := func(x, y query.Expr) query.Expr {
		return query.Expr{Op: query.Sum, Args: []query.Expr{query.Call(query.Multiply, perRow(x), perRow(y))}, Plain: true}
	}
	perValue := f.top
	perValue.Op = query.Count
	switch {
	case f.counts():
		return []query.Expr{top}
	case f.bottom != nil:
		bottom = a.part(*f.bottom)
	case f.top.Op == query.Sum && !f.irregular:
		bottom = perValue
	}
	switch {
	case f.irregular:
		return []query.Expr{top, bottom}
	case f.bottom == nil || bottom.Same(perValue):
		return []query.Expr{top, bottom, product(top, top)}
	}
	return []query.Expr{top, bottom, product(top, top), product(top, bottom), product(bottom, bottom), query.CountRows(f.table)}
}

func sumsOf(row catalog.Row) sums {
	at := func(i int, otherwise float64) float64 {
		if i < len(row) {
			return number(row[i])
		}
		return otherwise
	}
	top := number(row[0])
	bottom := at(1, top)
	return sums{top, bottom, at(2, 0), at(3, top), at(4, bottom), at(5, bottom)}
}

func (a *analysis) readCube(ctx context.Context, dimensions []*dimension) (*cube, error) {
	dimensions = slices.SortedFunc(slices.Values(dimensions), func(x, y *dimension) int { return slices.Index(a.dimensions, x) - slices.Index(a.dimensions, y) })
	var keys []query.Expr
	for _, d := range dimensions {
		keys = append(keys, d.column)
	}
	result, err := a.run(ctx, a.compared(query.Outputs(slices.Concat(keys, []query.Expr{a.periodKey()}, a.moments())...)...))
	if err != nil {
		return nil, err
	}
	for _, row := range result.Rows {
		if slices.ContainsFunc(row[len(keys):], catalog.Value.NonFinite) {
			return nil, unanswerable("%s is not a finite number in those periods.", a.name)
		}
	}
	return newCube(dimensions, result.Rows, a.figure.bottom != nil), nil
}

// newCube reads sorted rows of the dimensions' values, the period and the moments.
func newCube(dimensions []*dimension, rows []catalog.Row, isRatio bool) *cube {
	keys := len(dimensions)
	c := &cube{dimensions: dimensions, values: make([][]catalog.Value, keys)}
	places := make([]map[catalog.Value]int, keys)
	for i := range places {
		places[i] = map[catalog.Value]int{}
	}
	for _, row := range rows {
		at := make([]int, keys)
		for i, v := range row[:keys] {
			if _, seen := places[i][v]; !seen {
				places[i][v], c.values[i] = len(c.values[i]), append(c.values[i], v)
			}
			at[i] = places[i][v]
		}
		if n := len(c.cells); n == 0 || !slices.Equal(c.cells[n-1].at, at) { // the rows are sorted, so a cell's two periods are neighbours
			c.cells = append(c.cells, cell{at: at})
		}
		c.cells[len(c.cells)-1].period[int(number(row[keys]))].add(sumsOf(row[keys+1:]), 1)
	}
	for i := range c.cells {
		c.cells[i].pair(isRatio)
	}
	return c
}

func (c *cube) total() (total tally) {
	for i := range c.cells {
		total.add(&c.cells[i].tally, 1)
	}
	return total
}

// survey gives the cube in which to look for drivers. Where all the dimensions would make too large a one, it first
// screens them, a few to a query, and then crosses those in which something stands out most.
func (a *analysis) survey(ctx context.Context) (*cube, error) {
	rows := a.timeline.rowsIn(a.before) + a.timeline.rowsIn(a.after)
	if !a.figure.irregular && (rows <= fewRows || len(a.dimensions) < 2 || cells(a.dimensions) <= mostCells) {
		c, err := a.readCube(ctx, a.dimensions)
		a.cubes = append(a.cubes, c)
		return c, err
	}
	if err := a.screen(ctx, rows); err != nil {
		return nil, err
	}
	evidence := map[*dimension]float64{}
	for _, c := range a.cubes {
		alone := map[[2]int]float64{} // of each value of each dimension
		for s := range a.newSearch(c).segments(c.cells) {
			own, last := s.evidence+s.penalty/2, len(s.dimensions)-1
			if first := [2]int{s.dimensions[0], s.values[0]}; last == 0 {
				alone[first] = own
			} else if own <= max(alone[first], alone[[2]int{s.dimensions[last], s.values[last]}]) {
				continue // any part of a driver stands out too, which says nothing for the dimension that parts it
			}
			for _, i := range s.dimensions {
				evidence[c.dimensions[i]] = max(evidence[c.dimensions[i]], own)
			}
		}
	}
	var chosen []*dimension
	ranked := slices.SortedStableFunc(slices.Values(a.dimensions), func(x, y *dimension) int { return cmp.Compare(evidence[y], evidence[x]) })
	for _, d := range ranked {
		size := cells(chosen) * d.values
		if len(chosen) < 2 && size <= mostJoint || size <= mostCells && (a.figure.irregular || evidence[d] >= enoughEvidence) {
			chosen = append(chosen, d)
		}
	}
	if a.Queries < 2 { // the last is for the answer
		chosen = ranked[:min(len(ranked), 1)]
	}
	if c := a.cubeOf(chosen...); c != nil {
		return c, nil
	}
	return a.readCube(ctx, chosen)
}

// cubeOf finds a cube that has been read and holds these dimensions, or nil.
func (a *analysis) cubeOf(dimensions ...*dimension) *cube {
	if i := slices.IndexFunc(a.cubes, func(c *cube) bool { return holdsAll(c.dimensions, dimensions...) }); i >= 0 {
		return a.cubes[i]
	}
	return nil
}

// screen reads cubes that hold each dimension, as far as the question's queries go, and drops the dimensions that it could not use.
func (a *analysis) screen(ctx context.Context, rows float64) error {
	groups := cover(a.dimensions, mostCells, rows <= allPairsRows)
	if a.figure.irregular { // the whole comes first, to check each dimension against
		groups = append([][]*dimension{nil}, cover(a.dimensions, 0, false)...)
	}
	var read, usable []*dimension
	const keptBack = 2 // for the joint cube and the answer
	for _, group := range groups[:min(len(groups), max(a.Queries-keptBack, 1))] {
		c, err := a.readCube(ctx, group)
		if err != nil {
			return err
		}
		if read = append(read, group...); len(a.cubes) == 0 || c.total().agrees(a.cubes[0].total(), a.figure.bottom != nil) {
			a.cubes, usable = append(a.cubes, c), append(usable, group...)
		}
	}
	if unread := slices.DeleteFunc(slices.Clone(a.dimensions), func(d *dimension) bool { return slices.Contains(read, d) }); len(unread) > 0 {
		a.warn(codeQueryLimit, "the search left out %s, for the limit on one question's queries; FLYQUERY_MAX_QUESTION_QUERIES raises it", list(names(unread)))
	}
	a.dimensions = slices.DeleteFunc(a.dimensions, func(d *dimension) bool { return !slices.Contains(usable, d) })
	return nil
}

// cover groups dimensions into cubes of at most limit cells. The first groups hold each dimension; with pairs, further ones hold each pair that fits.
func cover(dimensions []*dimension, limit float64, pairs bool) (groups [][]*dimension) {
	covered := func(some ...*dimension) bool {
		return slices.ContainsFunc(groups, func(group []*dimension) bool { return holdsAll(group, some...) })
	}
	grow := func(group []*dimension, wanted func(*dimension) bool) {
		for _, d := range dimensions {
			if !slices.Contains(group, d) && cells(group)*d.values <= limit && wanted(d) {
				group = append(group, d)
			}
		}
		groups = append(groups, group)
	}
	for _, first := range dimensions {
		if !covered(first) {
			grow([]*dimension{first}, func(d *dimension) bool { return !covered(d) })
		}
	}
	for i, first := range dimensions {
		for _, second := range dimensions[i+1:] {
			if pairs && first.values*second.values <= mostJoint && !covered(first, second) {
				grow([]*dimension{first, second}, func(d *dimension) bool { return !covered(first, d) || !covered(second, d) })
			}
		}
	}
	return groups
}

func holdsAll(group []*dimension, some ...*dimension) bool {
	return !slices.ContainsFunc(some, func(d *dimension) bool { return !slices.Contains(group, d) })
}

func cells(dimensions []*dimension) float64 {
	n := 1.0
	for _, d := range dimensions {
		n *= d.values
	}
	return n
}

// agrees reports whether two tallies give the figure the same parts in both periods.
func (t tally) agrees(other tally, ratio bool) bool {
	near := func(x, y float64) bool { return math.Abs(x-y) <= 1e-6*max(math.Abs(x), math.Abs(y), 1) }
	for i, s := range t.period {
		if !near(s.top, other.period[i].top) || ratio && !near(s.bottom, other.period[i].bottom) {
			return false
		}
	}
	return true
}
