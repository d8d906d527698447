package main

import (
	"cmp"
	"context"
	_ "embed"
	"hash/crc32"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"sync"

	"flyquery/pkg/internal/ask/planner"
	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/feature"
	"flyquery/pkg/internal/engine"
)

// prior holds the weights that a fit starts from, and is drawn back to where the examples say little.
//
//go:embed prior.txt
var prior string

const (
	folds          = 4
	fewestDatasets = 2 // in which a feature must occur to be fitted, so that no dataset's own words are
	rankPull       = 1.5
	surePull       = 8
	steps          = 250
	stepSize       = 0.08
	negligible     = 0.05
)

// fit fits the weights that rank readings, then those of confidence. Those learn from each example as it
// is ranked by weights that never saw its dataset. It also gives the verdicts of such weights.
func fit(examples []*example, reread rereader) (feature.Weights, []verdict, error) {
	start, err := feature.Parse(prior)
	if err != nil {
		panic(err) // the file is part of the program
	}
	parts := make([][]*example, folds)
	for _, e := range examples {
		fold := foldOf(e.dataset.dir)
		parts[fold] = append(parts[fold], e)
	}
	rankers, trials := make([]feature.Weights, folds), make([][]contest, folds)
	var each sync.WaitGroup
	for i, part := range parts {
		each.Go(func() {
			rankers[i] = minimise(contests(slices.Concat(slices.Concat(parts[:i], parts[i+1:])...)), start, rankPull)
			trials[i] = trialsOf(part, rankers[i])
		})
	}
	each.Wait()
	weights, kept, err := keepPromises(examples, slices.Concat(trials...), start, reread)
	var heldOut []verdict
	for i, part := range parts {
		others := algebra.Keep(slices.Concat(slices.Concat(trials...), kept), func(c contest) bool { return foldOf(c.dataset) != i })
		heldOut = append(heldOut, judgeAll(part, minimise(others, rankers[i], surePull))...)
	}
	return weights, heldOut, err
}

func foldOf(dir string) int { return int(crc32.ChecksumIEEE([]byte(filepath.Base(dir))) % folds) }

// contest is some rivals, of which those with credit should win.
type contest struct {
	rivals  []rival
	weight  float64
	dataset string
}

type rival struct {
	features feature.List
	logit    float64 // the value of planner.LogitFeature
	credit   float64
}

// contests sets each question's readings against each other. A right one gets less credit for columns that were not asked for.
func contests(examples []*example) (all []contest) {
	for _, e := range examples {
		readings := slices.Concat(e.readings, e.earlier)
		if !slices.ContainsFunc(readings, e.right) {
			continue
		}
		all = append(all, contest{weight: e.dataset.weight * math.Pow(1.8, float64(e.boost)), dataset: e.dataset.dir, rivals: algebra.Map(readings, func(r *planner.Reading) rival {
			if !e.right(r) {
				return rival{features: r.Features}
			}
			return rival{features: r.Features, credit: math.Pow(0.6, float64(min(2, e.labels[r.SQL].Extra)))}
		})})
	}
	return all
}

// trialsOf sets each question's best readings against doubt itself, which makes the fit a logistic regression.
func trialsOf(examples []*example, weights feature.Weights) (all []contest) {
	for _, e := range examples {
		if e.Tie {
			continue // a ranking keeps its ties, so it is right and yet differs
		}
		pools := e.pools(weights)
		for i, p := range pools[:min(len(pools), 3)] {
			if p.Refusal != "" {
				break
			}
			c := contest{rivals: []rival{{features: p.Evidence, logit: p.Logit}, {credit: 1}}, weight: min(1, e.dataset.weight*e.dataset.weight) * float64(1+e.boost) / float64(1+2*i), dataset: e.dataset.dir}
			if e.right(p.Reading) {
				c.rivals[0].credit, c.rivals[1].credit = 1, 0
			}
			all = append(all, c)
		}
	}
	return all
}

// pools ranks and pools an example's readings by other weights than those that found them.
func (e *example) pools(weights feature.Weights) []planner.Pooled {
	readings := algebra.Map(e.readings, func(r *planner.Reading) *planner.Reading {
		return algebra.Edit(r, func(r *planner.Reading) { r.Score = weights.Sum(r.Features) })
	})
	slices.SortStableFunc(readings, func(a, b *planner.Reading) int { return cmp.Compare(b.Score, a.Score) })
	pools, _ := planner.Pool(context.Background(), readings, func(_ context.Context, r *planner.Reading) (*planner.Outline, error) {
		if fault := e.labels[r.SQL].Fault; fault != "" {
			return nil, &engine.QueryError{Message: fault} // which Pool passes over
		}
		return e.labels[r.SQL].Outline, nil
	}, weights)
	return pools
}

// numbered is a rival whose fitted features are indexes. The others are summed up in base.
type numbered struct {
	rival
	indexes []int
	base    float64
}

// minimise finds, by Adam, the weights under which rivals with credit are likeliest, less a pull toward the starting ones.
func minimise(all []contest, start feature.Weights, pull float64) feature.Weights {
	names, rivals := number(all, start)
	origin := algebra.Map(names, func(f feature.Feature) float64 { return start[f] })
	w, gradient := slices.Clone(origin), make([]float64, len(names))
	means, squares := slices.Clone(gradient), slices.Clone(gradient)
	for step := range steps {
		for i := range gradient {
			gradient[i] = pull * (w[i] - origin[i])
		}
		for i, c := range all {
			addGradient(gradient, w, rivals[i], c.weight)
		}
		for i, g := range gradient {
			means[i], squares[i] = 0.9*means[i]+0.1*g, 0.98*squares[i]+0.02*g*g
			w[i] -= stepSize * (1 - float64(step)/steps) * means[i] / math.Sqrt(squares[i]+1e-4)
		}
	}
	fitted := maps.Clone(start)
	for i, name := range names {
		fitted[name] = w[i]
	}
	return fitted
}

// number gives an index to each feature that is to be fitted. planner.LogitFeature has the first.
func number(all []contest, start feature.Weights) ([]feature.Feature, [][]numbered) {
	names, index, seenIn := []feature.Feature{planner.LogitFeature}, map[feature.Feature]int{}, map[feature.Feature][]string{}
	for _, c := range all {
		for _, r := range c.rivals {
			for _, f := range r.features {
				if seen := seenIn[f]; len(seen) < fewestDatasets && !slices.Contains(seen, c.dataset) {
					if seenIn[f] = append(seen, c.dataset); len(seen)+1 == fewestDatasets {
						index[f], names = len(names), append(names, f)
					}
				}
			}
		}
	}
	return names, algebra.Map(all, func(c contest) []numbered {
		shared := common(c.rivals)
		return algebra.Map(c.rivals, func(r rival) numbered {
			n, left := numbered{rival: r}, maps.Clone(shared)
			for _, f := range r.features {
				if left[f]--; left[f] >= 0 {
					continue
				}
				if i, fitted := index[f]; fitted {
					n.indexes = append(n.indexes, i)
				} else {
					n.base += start[f]
				}
			}
			return n
		})
	})
}

// common counts the features that all rivals have, and that so decide nothing.
func common(rivals []rival) (shared map[feature.Feature]int) {
	for _, r := range rivals {
		counts := map[feature.Feature]int{}
		for _, f := range r.features {
			if shared == nil || counts[f] < shared[f] {
				counts[f]++
			}
		}
		shared = counts
	}
	return shared
}

// addGradient adds that of one contest's loss, which is minus the log of the credit that a draw by softmax would win.
func addGradient(gradient, w []float64, rivals []numbered, weight float64) {
	odds := make([]float64, len(rivals))
	for i, r := range rivals {
		odds[i] = r.base + w[0]*r.logit
		for _, f := range r.indexes {
			odds[i] += w[f]
		}
	}
	top, total, credited := slices.Max(odds), 0.0, 1e-300
	for i, r := range rivals {
		odds[i] = math.Exp(odds[i] - top)
		total, credited = total+odds[i], credited+odds[i]*r.credit
	}
	for i, r := range rivals {
		g := weight * odds[i] * (1/total - r.credit/credited)
		if gradient[0] += g * r.logit; math.Abs(g) > 1e-4 {
			for _, f := range r.indexes {
				gradient[f] += g
			}
		}
	}
}
