package values

import (
	"context"
	"slices"
)

// Filter returns an index that finds only the matches which keep accepts.
func Filter(index Index, keep func(Match) bool) Index { return filtered{index, keep} }

type filtered struct {
	index Index
	keep  func(Match) bool
}

func (f filtered) Equal(ctx context.Context, keys []string) ([]Match, error) {
	matches, err := f.index.Equal(ctx, keys)
	return f.kept(matches), err
}

func (f filtered) Starting(ctx context.Context, prefix string, limit int) ([]Match, error) {
	return f.first(limit, func(n int) ([]Match, error) { return f.index.Starting(ctx, prefix, n) })
}

func (f filtered) Containing(ctx context.Context, words string, limit int) ([]Match, error) {
	return f.first(limit, func(n int) ([]Match, error) { return f.index.Containing(ctx, words, n) })
}

// first returns up to limit kept matches. It asks again with a larger limit when too many are dropped.
func (f filtered) first(limit int, find func(n int) ([]Match, error)) ([]Match, error) {
	const growth = 16
	for n := limit; ; n *= growth {
		matches, err := find(n)
		exhausted := len(matches) < n
		if matches = f.kept(matches); limit >= 0 && len(matches) >= limit {
			return matches[:limit], err
		}
		if err != nil || exhausted || limit < 0 {
			return matches, err
		}
	}
}

func (f filtered) kept(matches []Match) []Match {
	return slices.DeleteFunc(matches, func(m Match) bool { return !f.keep(m) })
}
