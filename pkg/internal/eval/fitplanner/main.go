// Command fitplanner fits the planner's weights to questions with known answers, and scores them on datasets that it holds out.
//
//	go run ./pkg/internal/eval/fitplanner -out pkg/internal/ask/planner/weights.txt questions/train questions/manual=keep
//
// Each argument is a folder of datasets, with an optional weight, as in "more/questions=0.5", or "=keep" if its answers must be kept.
// docs/planner.md says more.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"runtime"

	"golang.org/x/sync/errgroup"

	"flyquery/pkg/internal/ask/planner"
	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/feature"
)

type options struct {
	out, from, cache, ask string
	rounds                int
	verbose               bool
	brief                 bool // only the readings that the planner itself would run are labelled
}

func main() {
	var o options
	flag.StringVar(&o.out, "out", "", "where to write the weights")
	flag.StringVar(&o.from, "from", "", "the weights with which to find the first round's readings (default: the built-in ones)")
	flag.StringVar(&o.cache, "cache", "", "a folder in which to keep workspaces and results between runs")
	flag.StringVar(&o.ask, "ask", "", "show the readings and features of the questions that hold this text, and fit nothing")
	flag.IntVar(&o.rounds, "rounds", 2, "how many times to find readings and fit; 0 only scores")
	flag.BoolVar(&o.verbose, "v", false, "list the questions that are not answered rightly")
	flag.Parse()
	if err := run(context.Background(), o, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "fitplanner:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options, folders []string) error {
	datasets, err := findDatasets(folders)
	if err != nil {
		return err
	}
	weights, err := startingWeights(o.from)
	if err != nil {
		return err
	}
	reread := func(weights feature.Weights) ([]*example, error) {
		return gather(ctx, algebra.Keep(datasets, func(d dataset) bool { return d.promised }), weights, o)
	}
	for round := range max(1, o.rounds) {
		examples, err := gather(ctx, datasets, weights, o)
		if err != nil {
			return err
		}
		if o.ask != "" {
			explain(examples, weights)
			return nil
		}
		if o.rounds > 0 {
			var heldOut []verdict
			if weights, heldOut, err = fit(examples, reread); err != nil {
				return err
			}
			report(fmt.Sprintf("round %d, each dataset held out", round+1), heldOut, o.verbose)
		}
		if round >= o.rounds-1 {
			report("by the final weights", judgeAll(examples, weights), o.verbose)
		}
	}
	if o.out == "" {
		return nil
	}
	return os.WriteFile(o.out, []byte("# Written by pkg/internal/eval/fitplanner; docs/planner.md says how.\n"+weights.String()), 0o644)
}

func startingWeights(path string) (feature.Weights, error) {
	if path == "" {
		return planner.Fitted(), nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return feature.Parse(string(text))
}

// gather finds and labels the readings of every question.
func gather(ctx context.Context, datasets []dataset, weights feature.Weights, o options) (all []*example, err error) {
	found := make([][]*example, len(datasets))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2 * runtime.NumCPU())
	for i, d := range datasets {
		group.Go(func() (err error) {
			found[i], err = d.examples(ctx, weights, o)
			return err
		})
	}
	err = group.Wait()
	for _, examples := range found {
		all = append(all, examples...)
	}
	return all, err
}
