// Package optimize searches for better instructions for the agents that answer
// questions. It follows GEPA (Agrawal and others, arXiv 2507.19457), without its merges.
package optimize

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/eval"
	"flyquery/pkg/settings"
)

// Options describe a run.
type Options struct {
	Suite    string // its name, for the report
	Tasks    []eval.Task
	Team     *agent.Team // with the current prompts, and the reflection model
	Settings settings.Settings
	Seed     uint64
	Budget   Budget
	Runs     eval.Runs
	Events   event.Sink
}

// Run searches, reviews the winner on the test split, and saves its report. It
// adopts nothing. It carries on any earlier run of the same suite, data, prompts, models and seed.
func Run(ctx context.Context, o Options) (_ *catalog.Optimization, err error) {
	start := time.Now()
	parts, err := split(o.Tasks, o.Seed)
	if err != nil {
		return nil, err
	}
	limit, err := o.Budget.limit(parts, o.Settings.OptimizeBatch)
	if err != nil {
		return nil, err
	}
	run, journal, err := o.resume()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, journal.close()) }()
	s := &search{
		Options: o, splits: parts, journal: journal, random: rand.New(rand.NewPCG(o.Seed, 0)),
		pool:  &eval.Pool{Settings: o.Settings.Evaluating, Events: o.Events},
		meter: &meter{tokensPerCent: o.Settings.UnpricedTokensPerCent, limit: limit},
	}
	s.meter.book(journal.usage)
	report := s.begin(run, limit)
	if err := s.run(ctx, limit, report); err != nil {
		return nil, &StoppedError{Run: run, Err: err}
	}
	s.warnOfWaste(report)
	report.Spend, report.Seconds = eval.Spend(journal.usage), time.Since(start).Round(time.Millisecond).Seconds()
	return report, eval.Optimizations.Save(o.Runs, run, report)
}

// StoppedError is a run that ended early, and can be resumed.
type StoppedError struct {
	Run int
	Err error
}

func (e *StoppedError) Error() string {
	return fmt.Sprintf("%v; run %d keeps what it paid for, and the same command resumes it", e.Err, e.Run)
}

func (e *StoppedError) Unwrap() error { return e.Err }

func (s *search) begin(run int, limit amount) *catalog.Optimization {
	report := &catalog.Optimization{
		Run: run, Suite: s.Suite, Seed: s.Seed, Splits: s.ids(), Warnings: []catalog.Warning{},
		Model: s.Team.Model("generation").String(), ReflectionModel: s.Team.Model(Reflection).String(),
	}
	if smallest := min(len(s.selection), len(s.test)); smallest < s.Settings.OptimizeWarnBelow {
		s.warn(report, "small_suite", "the suite is too small to tell a gain from luck: one case is %.0f points of a split; %d questions would be a start",
			100/float64(smallest), 3*s.Settings.OptimizeWarnBelow)
	}
	if paid := len(s.journal.usage); paid > 0 {
		s.warn(report, "resumed", "resuming run %d, which has made %d calls; another --seed starts afresh", run, paid)
	}
	s.Events.Emit(event.Started{Stage: "optimize", Detail: fmt.Sprintf("run %d, with at most %.0f calls", run, limit.calls)})
	return report
}

func (s *search) warn(report *catalog.Optimization, code, format string, args ...any) {
	warning := catalog.Warning{Code: code, Message: fmt.Sprintf(format, args...)}
	report.Warnings = append(report.Warnings, warning)
	s.Events.Emit(event.Warned{Warning: warning})
}

func (s *search) warnOfWaste(report *catalog.Optimization) {
	if n := s.outages.Load(); n > 0 {
		s.warn(report, "unscored", "the endpoint failed on %d tries of a case, which count neither way", n)
	}
	if len(s.unusable) > 0 {
		s.warn(report, "unusable_rewrites", "%d of %d rewrites could not be tried; of the first: %v", len(s.unusable), s.rewrites, s.unusable[0])
	}
	if s.rewrites == 0 && report.Stopped == catalog.StoppedAtBudget {
		s.warn(report, "small_budget", "the budget had no room to try and review even one rewrite; raise --max-calls or --max-cost")
	}
}

// reviewMargin allows for a winner that takes more calls or tokens than the current prompts.
const reviewMargin = 1.25

func (s *search) run(ctx context.Context, limit amount, report *catalog.Optimization) (err error) {
	current := &candidate{PromptCandidate: catalog.PromptCandidate{Parent: -1}, set: s.Team.Prompts()}
	if err := s.admit(ctx, "Scoring the current prompts", current); errors.Is(err, errSpent) {
		return fmt.Errorf("%w before the current prompts are scored; raise --max-calls or --max-cost", err)
	} else if err != nil {
		return err
	}
	s.perCase = s.typical(current.selection)
	s.meter.setLimit(limit.plus(s.perCase.times(-2 * reviewMargin * float64(len(s.test)))))
	if report.Stopped, err = s.climb(ctx); err != nil {
		return err
	}
	scores := s.grid()
	for i, c := range s.candidates {
		c.Score = scores.mean(i)
		report.Candidates = append(report.Candidates, c.PromptCandidate)
	}
	report.Rewrites, report.Winner = s.rewrites, scores.best()
	s.meter.setLimit(limit)
	return s.review(ctx, current, s.candidates[report.Winner], report)
}

// typical is what a case costs. A call that the journal answered counts like any other.
func (s *search) typical(rollouts []rollout) amount {
	var usage []catalog.Usage
	calls := 0
	for _, r := range rollouts {
		usage = append(usage, r.Answer.Usage...)
		calls += max(len(r.Calls), len(r.Answer.Usage))
	}
	perCall := amount{1, s.meter.cost(usage).cents / float64(max(len(usage), 1))}
	return perCall.times(float64(calls) / float64(len(rollouts)))
}
