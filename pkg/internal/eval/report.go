package eval

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/agent"
)

// Evaluate scores every task. Team may be nil. When the run stops early, a
// report of any cases that it scored comes with the error.
func (p *Pool) Evaluate(ctx context.Context, tasks []Task, team *agent.Team) (*catalog.Evaluation, error) {
	start := time.Now()
	cases, err := p.Run(ctx, fmt.Sprintf("Scoring %d cases", len(tasks)), tasks, func(t Task) (Attempt, error) {
		return t.Ask(ctx, team, nil)
	})
	report := &catalog.Evaluation{
		Tally: Tally(cases), Kinds: ByKind(cases), Cases: cases, Warnings: []catalog.Warning{},
		StartedAt: start, Seconds: time.Since(start).Round(time.Millisecond).Seconds(),
	}
	if report.Scored() == 0 {
		return nil, cmp.Or(err, fmt.Errorf("the endpoint failed on every case: %s", cases[slices.IndexFunc(tasks, Task.runnable)].Reason))
	}
	for _, t := range tasks {
		if !t.runnable() {
			report.Warnings = append(report.Warnings, catalog.Warning{Code: "gold_not_run", Message: fmt.Sprintf("%s: %v", t.Place, t.Unrunnable)})
		}
	}
	var usage []catalog.Usage
	byPlanner := 0
	for _, c := range cases {
		if c.Answer == nil {
			continue
		}
		usage = append(usage, c.Answer.Usage...)
		if c.Verdict == catalog.VerdictRight && c.Answer.AnsweredBy == catalog.ByPlanner {
			byPlanner++
		}
	}
	report.Spend = Spend(usage)
	if team != nil {
		report.Model = team.Model("generation").String()
	}
	if team != nil && byPlanner > 0 {
		report.Warnings = append(report.Warnings, catalog.Warning{
			Code:    "planner_helped",
			Message: fmt.Sprintf("the planner wrote %d of the right answers; --answerer model scores the model alone", byPlanner),
		})
	}
	return report, err
}
