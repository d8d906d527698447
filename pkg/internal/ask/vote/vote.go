// Package vote chooses among queries by their results.
package vote

import (
	"cmp"
	"slices"

	"flyquery/pkg/internal/engine"
)

// Ballot is a query that ran.
type Ballot struct {
	Digest engine.Digest
	// Suspect says that the result is likely an accident, such as that of a filter on a value that the data lacks.
	Suspect bool
	// Flaws counts lesser reasons for doubt, which only break ties.
	Flaws int
}

// Group is the ballots with one result, by index, the least flawed first.
type Group []int

// Tally groups ballots by result, best first, and says how many groups share first place.
//
// A suspect result loses to any other that has rows. Otherwise the largest group
// wins; between equals, rows beat none, and then the fewest flaws.
func Tally(ballots []Ballot) (groups []Group, tied int) {
	for i, b := range ballots {
		at := slices.IndexFunc(groups, func(g Group) bool { return ballots[g[0]].Digest == b.Digest })
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], i)
	}
	for _, g := range groups {
		slices.SortStableFunc(g, func(i, j int) int {
			return cmp.Or(score(ballots[i].Suspect)-score(ballots[j].Suspect), ballots[i].Flaws-ballots[j].Flaws)
		})
	}
	sound := func(b Ballot) bool { return !b.Suspect && b.Digest.Rows > 0 }
	alternative := slices.ContainsFunc(ballots, sound)
	compare := func(g, h Group) int {
		a, b := ballots[g[0]], ballots[h[0]]
		return cmp.Or(
			score(alternative && a.Suspect)-score(alternative && b.Suspect),
			len(h)-len(g),
			score(a.Digest.Rows == 0)-score(b.Digest.Rows == 0),
			a.Flaws-b.Flaws,
		)
	}
	slices.SortStableFunc(groups, compare)
	for tied < len(groups) && compare(groups[0], groups[tied]) == 0 {
		tied++
	}
	return groups, tied
}

func score(b bool) int {
	if b {
		return 1
	}
	return 0
}
