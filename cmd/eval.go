package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"flyquery/cmd/internal/render"
	"flyquery/cmd/internal/scorecard"
	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

type evalOptions struct {
	suite              suiteChoice
	run, baseline      string
	minScore, maxWrong share
	failures           bool
}

func newEval(a *app) *cobra.Command {
	o := evalOptions{maxWrong: 1}
	c := &cobra.Command{
		Use:   "eval [SUITE]",
		Short: "Score the answers to a suite of questions",
		Long: `Score the answers to a suite of questions, from the planner or the named model.

SUITE is a YAML or JSON Lines file of questions about the workspace, each with
its right answer as sql, rows or checks; or a folder that holds data/ and
questions.yaml or questions.jsonl. Each run is saved with its transcripts, and
nothing is added to the history.`,
		Example: `  flyquery eval examples/bookstore --failures
  flyquery eval suite.yaml --model anthropic --baseline last
  flyquery eval --examples --min-score 90%`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			if o.run != "" && len(args) > 0 {
				return usagef("--run shows a saved run, and takes no suite")
			}
			if err := o.suite.parse(args); err != nil && o.run == "" {
				return err
			}
			return runEval(c.Context(), a, o)
		},
	}
	o.suite.addFlags(c)
	a.fileFlags(c)
	c.Flags().StringVar(&o.baseline, "baseline", "", "list the cases gained and lost since this `run`: its number, last, or a file of its JSON")
	c.Flags().StringVar(&o.run, "run", "", "show this saved `run`, and ask nothing")
	c.Flags().BoolVar(&o.failures, "failures", false, "show the transcript of each case that is not right")
	c.Flags().Var(&o.minScore, "min-score", "exit with 1 if a smaller share is right, as 80% or 0.8")
	c.Flags().Var(&o.maxWrong, "max-wrong", "exit with 1 if a larger share is answered wrongly")
	c.MarkFlagsMutuallyExclusive("run", "baseline")
	c.MarkFlagsMutuallyExclusive("run", "examples")
	return c
}

func runEval(ctx context.Context, a *app, o evalOptions) error {
	report, err := evaluate(ctx, a, o)
	if report == nil {
		return err
	}
	// A closed pipe must not pass a run that missed its score.
	return cmp.Or(err, o.gate(report), printEvaluation(a, report, o.failures))
}

func evaluate(ctx context.Context, a *app, o evalOptions) (*catalog.Evaluation, error) {
	if o.run != "" {
		w, err := a.open(ctx)
		if err != nil {
			return nil, err
		}
		return w.Evaluation(o.run)
	}
	w, err := o.suite.open(ctx, a)
	if err != nil {
		return nil, err
	}
	return w.Evaluate(ctx, flyquery.EvalOptions{Suite: o.suite.path, Baseline: o.baseline, Events: a.events()})
}

// gate checks --min-score and --max-wrong. It counts unscored cases as wrong, so that an outage cannot pass a run.
func (o evalOptions) gate(e *catalog.Evaluation) error {
	of := func(n int) float64 { return float64(n) / float64(len(e.Cases)) }
	note := ""
	if e.Unscored > 0 {
		note = fmt.Sprintf(", taking the %d unscored as wrong", e.Unscored)
	}
	if right := of(e.Right); right < float64(o.minScore) {
		return fmt.Errorf("%s of the cases are right%s: below --min-score %s", scorecard.Percent(right), note, &o.minScore)
	}
	if wrong := of(e.Wrong + e.Unscored); wrong > float64(o.maxWrong) {
		return fmt.Errorf("%s of the cases are wrong%s: above --max-wrong %s", scorecard.Percent(wrong), note, &o.maxWrong)
	}
	return nil
}

// printEvaluation puts its words on stdout only beside a table, so that other formats stay clean.
func printEvaluation(a *app, e *catalog.Evaluation, failures bool) (err error) {
	for _, warning := range e.Warnings {
		a.warn(warning.Message)
	}
	tell := a.term.Note
	if a.format() == render.Table {
		tell = func(text string) { err = cmp.Or(err, a.term.Print(text)) }
	}
	for _, c := range e.Cases {
		if failures && c.Verdict != catalog.VerdictRight && c.Answer != nil {
			tell(scorecard.Transcript(c, a.term.Width()) + "\n")
		}
	}
	switch a.format() {
	case render.JSON:
		err = render.Value(a.term.Out, e)
	case render.JSONL:
		err = list(a, e.Cases, nil, nil)
	default:
		err = a.printResult(scorecard.Kinds(e))
	}
	tell(scorecard.Summary(e, a.term.Width()))
	return err
}

// share is a flag from 0 to 1. A number above 1, or with a percent sign, is a percentage.
type share float64

func (s *share) Set(text string) error {
	digits, percent := strings.CutSuffix(text, "%")
	value, err := strconv.ParseFloat(digits, 64)
	if percent || value > 1 {
		value /= 100
	}
	if inRange := value >= 0 && value <= 1; err != nil || !inRange {
		return errors.New("give a share, such as 80% or 0.8")
	}
	*s = share(value)
	return nil
}

func (s *share) String() string { return fmt.Sprintf("%.4g%%", 100*float64(*s)) }
func (s *share) Type() string   { return "share" }
