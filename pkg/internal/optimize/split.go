package optimize

import (
	"fmt"
	"maps"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/eval"
	"flyquery/pkg/internal/text"
)

type splits struct{ feedback, selection, test []eval.Task }

// split shuffles the questions by the seed, and assigns them to the three splits in turn.
// Cases that ask the same question stay together, or a test question would leak into training.
func split(tasks []eval.Task, seed uint64) (splits, error) {
	byQuestion := map[string][]eval.Task{}
	for _, t := range tasks {
		key := digest(seed, text.Fold(t.Question))
		byQuestion[key] = append(byQuestion[key], t)
	}
	var hands [3][]eval.Task
	if len(byQuestion) < len(hands) {
		return splits{}, fmt.Errorf("optimize splits a suite three ways, and this one has only %d different questions; add more", len(byQuestion))
	}
	for i, key := range slices.Sorted(maps.Keys(byQuestion)) {
		hands[i%len(hands)] = append(hands[i%len(hands)], byQuestion[key]...)
	}
	return splits{hands[0], hands[1], hands[2]}, nil
}

func (s splits) ids() catalog.Splits {
	ids := func(tasks []eval.Task) (ids []string) {
		for _, t := range tasks {
			ids = append(ids, t.ID)
		}
		return ids
	}
	return catalog.Splits{Feedback: ids(s.feedback), Selection: ids(s.selection), Test: ids(s.test)}
}
