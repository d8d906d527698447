package cmd

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"flyquery/cmd/internal/scorecard"
	"flyquery/pkg/event"
	"flyquery/pkg/flyquery"
)

var budgets = []string{"light", "medium", "heavy"}

func newOptimize(a *app) *cobra.Command {
	var suite suiteChoice
	var o flyquery.OptimizeOptions
	c := &cobra.Command{
		Use:   "optimize [SUITE]",
		Short: "Search for prompts that score better on a suite",
		Long: `Search for prompts that score better on a suite, which is as for eval.

A reflection model rewrites the agents' instructions from their mistakes on a
third of the cases. Another third picks the winner, and the last third tests it
against the current prompts. Nothing changes until "flyquery prompts adopt".
Repeating the command resumes an interrupted run, or extends one to a larger budget.`,
		Example: `  flyquery optimize suite.yaml --model ollama:qwen3 --reflection-model anthropic --max-cost 5`,
		Args:    cobra.MaximumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			switch given := c.Flags().Changed; {
			case !slices.Contains(budgets, o.Budget):
				return usagef("--budget is light, medium or heavy; --max-calls and --max-cost take numbers")
			case given("max-calls") && o.MaxCalls <= 0, given("max-cost") && !(o.MaxCost > 0):
				return usagef("--max-calls and --max-cost must be above 0")
			}
			if err := suite.parse(args); err != nil {
				return err
			}
			return runOptimize(c.Context(), a, suite, o)
		},
	}
	suite.addFlags(c)
	settingFlags(c, c.Flags(), "reflection_model")
	c.Flags().StringVar(&o.Budget, "budget", "light", "light, medium or heavy: calls enough to keep about 6, 12 or 18 rewrites")
	c.Flags().IntVar(&o.MaxCalls, "max-calls", 0, "the most calls to models, in place of --budget")
	c.Flags().Float64Var(&o.MaxCost, "max-cost", 0, "the most to spend, in US `dollars`")
	c.Flags().Uint64Var(&o.Seed, "seed", 0, "decides the splits; another seed starts another run")
	c.MarkFlagsMutuallyExclusive("budget", "max-calls")
	return c
}

func runOptimize(ctx context.Context, a *app, suite suiteChoice, o flyquery.OptimizeOptions) error {
	w, err := suite.open(ctx, a)
	if err != nil {
		return err
	}
	o.Suite, o.Events = suite.path, narrateSearch(a)
	report, err := w.Optimize(ctx, o)
	if ctx.Err() != nil {
		a.say("The same command resumes the run, with every reply that has arrived.")
	}
	if err != nil {
		return err
	}
	return printWords(a, report, scorecard.Optimization(report, a.term.Width()))
}

// narrateSearch reports progress even in a pipe: a run is long and costs money, so its warnings cannot wait for the end.
func narrateSearch(a *app) event.Sink {
	progress := a.events()
	return func(e event.Event) {
		if started, ok := e.(event.Started); ok && started.Stage == "optimize" {
			a.say("Starting %s.", started.Detail)
		} else if warned, ok := e.(event.Warned); ok {
			a.warn(warned.Message)
		} else {
			progress.Emit(e)
		}
	}
}
