package main

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"flyquery/pkg/internal/ask/planner"
	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/feature"
	"flyquery/pkg/settings"
)

// The outcomes of a question. One that the data cannot answer is right when it is not answered.
const (
	right    = "right"
	offered  = "offered" // asked back, with a right choice
	declined = "declined"
	wrong    = "wrong"
)

type verdict struct {
	*example
	outcome string
	best    *planner.Pooled
	rival   *planner.Pooled // the first right reading if the best is not, and otherwise the second
	place   int             // of the first right reading among those with different results, or -1
}

func judgeAll(examples []*example, weights feature.Weights) []verdict {
	return algebra.Map(examples, func(e *example) verdict {
		v, pools := verdict{example: e, outcome: declined}, e.pools(weights)
		if v.place = slices.IndexFunc(pools, func(p planner.Pooled) bool { return e.right(p.Reading) }); len(pools) > 0 {
			v.best = &pools[0]
		}
		if at := max(1, v.place); at < len(pools) && v.place >= 0 {
			v.rival = &pools[at]
		}
		switch answer, choices := planner.Decide(pools, settings.Default().PlannerMaxDoubt); {
		case answer != nil && e.right(answer.Reading), answer == nil && e.file == "unanswerable":
			v.outcome = right
		case answer != nil:
			v.outcome = wrong
		case slices.ContainsFunc(choices, func(p planner.Pooled) bool { return e.right(p.Reading) }):
			v.outcome = offered
		}
		return v
	})
}

// report prints the shares of each outcome, for each set and kind of question.
func report(title string, verdicts []verdict, verbose bool) {
	groups := map[string][]verdict{}
	for _, v := range verdicts {
		name := v.dataset.set + " " + v.file
		if v.Turn != 1 {
			groups[name] = append(groups[name], v)
		}
		if verbose && v.outcome != right {
			v.print()
		}
	}
	fmt.Printf("%-36s %5s %6s %7s %6s %6s %6s %12s %7s\n", title, "cases", "right", "reached", "wrong", "first", "found", "right at 0.9", "median")
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		all := groups[name]
		share := func(of []verdict, test func(verdict) bool) float64 {
			return 100 * float64(len(algebra.Keep(of, test))) / float64(max(1, len(of)))
		}
		is := func(outcomes ...string) func(verdict) bool {
			return func(v verdict) bool { return slices.Contains(outcomes, v.outcome) }
		}
		sure := algebra.Keep(all, func(v verdict) bool { return v.best != nil && v.best.Refusal == "" && v.best.Confidence >= 0.9 })
		times := slices.Sorted(slices.Values(algebra.Map(all, func(v verdict) time.Duration { return v.took })))
		fmt.Printf("  %-34s %5d %6.1f %7.1f %6.1f %6.1f %6.1f %12.1f %7s\n", name, len(all), share(all, is(right)), share(all, is(right, offered)), share(all, is(wrong)),
			share(all, func(v verdict) bool { return v.best != nil && v.right(v.best.Reading) }),
			share(all, func(v verdict) bool { return slices.ContainsFunc(v.readings, v.right) }), share(sure, is(right)), times[len(times)/2].Round(100*time.Microsecond))
	}
}

func (v verdict) print() {
	fmt.Printf("%s %s [%d] %s", v.outcome, v.ID, v.place, v.Question)
	if v.best != nil {
		fmt.Printf(" => %.2f %s %s", v.best.Confidence, v.best, v.best.Refusal)
	}
	if v.rival != nil {
		fmt.Printf(" || %.2f %s", v.rival.Share, v.rival)
	}
	fmt.Println()
}

// explain prints each example's best readings, with the features that weigh most.
func explain(examples []*example, weights feature.Weights) {
	const shown, heavy = 5, 0.7
	for _, e := range examples {
		fmt.Println("#", e.Question, e.Columns)
		if pools := e.pools(weights); len(pools) > 0 {
			fmt.Printf("share %.3f, confidence %.2f:%s\n", pools[0].Share, pools[0].Confidence, heaviest(pools[0].Evidence, weights, heavy/3))
		}
		for i, r := range e.readings {
			if i >= shown && i != slices.IndexFunc(e.readings, e.right) {
				continue
			}
			fmt.Printf("%.1f %v %s %s\n", r.Score, e.right(r), r, e.labels[r.SQL].Fault)
			if i == 0 {
				fmt.Println("   ", strings.Join(strings.Fields(r.SQL), " "))
			}
			fmt.Println(heaviest(r.Features, weights, heavy))
		}
	}
}

func heaviest(features feature.List, weights feature.Weights, least float64) (said string) {
	for _, f := range features {
		if w := weights[f]; math.Abs(w) > least && f[0] != "tag" {
			said += fmt.Sprintf("  %s %.1f;", f, w)
		}
	}
	return said
}
