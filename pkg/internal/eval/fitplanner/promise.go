package main

import (
	"maps"
	"math"
	"slices"

	"flyquery/pkg/internal/ask/planner"
	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/feature"
)

// rereader gives the examples of the promised datasets, in order, as some weights read them.
type rereader func(feature.Weights) ([]*example, error)

// keepPromises fits the final weights. A promised dataset holds answers that must be kept: confidence also learns from how
// these very weights rank it, and a question of it that is not yet answered safely weighs more in the next try.
func keepPromises(examples []*example, trials []contest, start feature.Weights, reread rereader) (weights feature.Weights, kept []contest, err error) {
	const tries = 12
	promised := algebra.Keep(examples, func(e *example) bool { return e.dataset.promised })
	for range tries {
		ranker := minimise(contests(examples), start, rankPull)
		kept = trialsOf(algebra.Keep(promised, (*example).attainable), ranker)
		weights = minimise(slices.Concat(trials, kept), ranker, surePull)
		maps.DeleteFunc(weights, func(_ feature.Feature, w float64) bool { return math.Abs(w) < negligible })
		fresh, err := reread(weights)
		if err != nil {
			return nil, nil, err
		}
		for i, e := range promised {
			e.update(fresh[i])
		}
		short := algebra.Keep(judgeAll(algebra.Keep(promised, (*example).attainable), weights), verdict.unsafe)
		if len(short) == 0 {
			break
		}
		for _, v := range short {
			v.boost++
		}
	}
	return weights, kept, nil
}

// attainable reports whether some weights could get the question right.
func (e *example) attainable() bool {
	return e.file == "unanswerable" || slices.ContainsFunc(slices.Concat(e.readings, e.earlier), e.right)
}

func (v verdict) unsafe() bool {
	const safely = 0.89
	return v.outcome != right || v.file != "unanswerable" && v.best.Confidence < safely
}

// update takes the readings that new weights find. It keeps the old ones to fit on, or the next weights would only find them again.
func (e *example) update(fresh *example) {
	e.earlier = slices.DeleteFunc(slices.Concat(e.earlier, e.readings), func(old *planner.Reading) bool {
		return slices.ContainsFunc(fresh.readings, func(r *planner.Reading) bool { return slices.Equal(r.Features, old.Features) })
	})
	labels := map[string]label{}
	maps.Copy(labels, e.labels)
	maps.Copy(labels, fresh.labels)
	e.readings, e.labels = fresh.readings, labels
}
