// Package feature holds the named features by which the planner ranks its readings, and their weights.
package feature

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Feature is something that holds of a reading: what is observed, then up to three values.
type Feature [4]string

// New names a feature.
func New(parts ...string) (f Feature) {
	copy(f[:], parts)
	return f
}

func (f Feature) String() string { return strings.TrimRight(strings.Join(f[:], "|"), "|") }

// Weights says how much each feature speaks for a reading. One that it lacks weighs nothing.
type Weights map[Feature]float64

// Sum adds up the weights of some features.
func (w Weights) Sum(features []Feature) (sum float64) {
	for _, f := range features {
		sum += w[f]
	}
	return sum
}

// Parse reads lines of a weight, a space and a feature. It passes over blank lines and those that start with #.
func Parse(text string) (Weights, error) {
	w := make(Weights, strings.Count(text, "\n"))
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		number, name, _ := strings.Cut(line, " ")
		weight, err := strconv.ParseFloat(number, 64)
		if err != nil {
			return nil, fmt.Errorf("the line %q does not start with a weight", line)
		}
		f := New(strings.Split(name, "|")...)
		if _, twice := w[f]; twice {
			return nil, fmt.Errorf("the feature %q has two weights", name)
		}
		w[f] = weight
	}
	return w, nil
}

// String writes the weights as Parse reads them, in the order of their features.
func (w Weights) String() string {
	var b strings.Builder
	for _, f := range slices.SortedFunc(maps.Keys(w), func(a, b Feature) int { return slices.Compare(a[:], b[:]) }) {
		fmt.Fprintf(&b, "%.2f %s\n", w[f], f)
	}
	return b.String()
}

// List is the features of one thing.
type List []Feature

// Add adds a feature.
func (l *List) Add(parts ...string) { *l = append(*l, New(parts...)) }

// AddIf adds a feature where it holds.
func (l *List) AddIf(holds bool, parts ...string) {
	if holds {
		l.Add(parts...)
	}
}
