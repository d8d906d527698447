// Package vote chooses among queries by their results.
package vote

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"flyquery/pkg/catalog"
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

// Restates reports whether two whole results differ only in that one has more columns, or more decimals.
func Restates(a, b catalog.Result) bool {
	if a.Truncated || b.Truncated || len(a.Rows) != len(b.Rows) {
		return false
	}
	if len(a.Columns) > len(b.Columns) {
		a, b = b, a
	}
	var all, shared []int // the narrower one's columns, and where the wider has each
	for i := range a.Columns {
		values, j := project(a, i), 0
		for j < len(b.Columns) && !slices.Equal(values, project(b, j)) {
			j++
		}
		if j == len(b.Columns) {
			return false
		}
		all, shared = append(all, i), append(shared, j)
	}
	return slices.Equal(project(a, all...), project(b, shared...))
}

// project writes some columns of each row, and sorts the rows. It rounds a number as a reader would.
func project(r catalog.Result, columns ...int) []string {
	rows := make([]string, len(r.Rows))
	for i, row := range r.Rows {
		for _, column := range columns {
			value := row[column].Text
			if n, err := strconv.ParseFloat(value, 64); err == nil && row[column].Kind.Numeric() && math.Abs(n) >= 1 {
				value = strconv.FormatFloat(n, 'f', 2, 64)
			}
			rows[i] += strconv.Quote(value)
		}
	}
	slices.Sort(rows)
	return rows
}
