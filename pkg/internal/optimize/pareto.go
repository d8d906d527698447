package optimize

import (
	"cmp"
	"slices"
)

// grid holds each candidate's score on each case of the selection split.
type grid [][]float64

func (g grid) mean(candidate int) float64 {
	sum := 0.0
	for _, score := range g[candidate] {
		sum += score
	}
	return sum / float64(len(g[candidate]))
}

// best is the earliest of the candidates with the highest mean.
func (g grid) best() int {
	best := 0
	for candidate := range g {
		if g.mean(candidate) > g.mean(best)+noise {
			best = candidate
		}
	}
	return best
}

// noise is the rounding error within which two means are level.
const noise = 1e-9

// leaders lists, for each case, the candidates that score highest on it.
func (g grid) leaders() [][]int {
	leaders := make([][]int, len(g[0]))
	for c := range leaders {
		top := slices.MaxFunc(g, func(a, b []float64) int { return cmp.Compare(a[c], b[c]) })[c]
		for candidate, scores := range g {
			if scores[c] == top {
				leaders[c] = append(leaders[c], candidate)
			}
		}
	}
	return leaders
}

// parentPool lists each possible parent once for every case that it leads. It first
// drops, weakest first, each candidate that leads alone on no case.
func (g grid) parentPool() []int {
	leaders := g.leaders()
	weakestFirst := make([]int, len(g))
	for i := range weakestFirst {
		weakestFirst[i] = i
	}
	slices.SortStableFunc(weakestFirst, func(a, b int) int { return cmp.Compare(g.mean(a), g.mean(b)) })
	for _, candidate := range weakestFirst {
		if slices.ContainsFunc(leaders, func(l []int) bool { return slices.Equal(l, []int{candidate}) }) {
			continue
		}
		for c := range leaders {
			leaders[c] = slices.DeleteFunc(leaders[c], func(other int) bool { return other == candidate })
		}
	}
	return slices.Concat(leaders...)
}
