package agent

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/llm"
)

// Work is what a job is for, and what it may spend.
type Work struct {
	Purpose     string // the question or the ingest, for the records
	BudgetCents float64
	// BudgetSetting is what raises the budget: by default, the variable whose setting has that value.
	BudgetSetting string
	Events        event.Sink
}

// Job is the calls that serve one question or one ingest. It is safe for concurrent use.
type Job struct {
	team   *Team
	work   Work
	budget *llm.Budget

	mu    sync.Mutex
	usage []catalog.Usage
}

// Begin starts a job.
func (t *Team) Begin(work Work) *Job {
	setting := "FLYQUERY_QUESTION_BUDGET_CENTS"
	if work.BudgetCents != t.Settings.QuestionBudgetCents {
		setting = "FLYQUERY_DESCRIBE_BUDGET_CENTS_PER_RUN"
	}
	return &Job{team: t, work: work, budget: llm.NewBudget(work.BudgetCents, cmp.Or(work.BudgetSetting, setting))}
}

// Budget returns the job's own budget.
func (j *Job) Budget() *llm.Budget { return j.budget }

// Usage lists the job's requests so far. It is never nil.
func (j *Job) Usage() []catalog.Usage {
	j.mu.Lock()
	defer j.mu.Unlock()
	return append([]catalog.Usage{}, j.usage...)
}

// account books an agent's requests to the job, and tells also of each.
func (j *Job) account(ctx context.Context, agent string, also func(catalog.Usage)) llm.Account {
	return llm.Account{
		Agent:   agent,
		Budgets: append(slices.Clip(j.team.budgets), j.budget),
		Events:  j.work.Events,
		Spent: func(u catalog.Usage) {
			also(u)
			j.record(ctx, u)
		},
	}
}

func (j *Job) record(ctx context.Context, u catalog.Usage) {
	j.mu.Lock()
	j.usage = append(j.usage, u)
	j.mu.Unlock()
	j.work.Events.Emit(event.Called{Usage: u})
	if j.team.Record == nil {
		return
	}
	// The money is spent even if the user has since pressed Ctrl-C.
	if err := j.team.Record(context.WithoutCancel(ctx), j.work.Purpose, u); err != nil {
		j.work.Events.Emit(event.Warned{Warning: catalog.Warning{Code: "cost_not_recorded", Message: "a call is missing from `flyquery costs`: " + err.Error()}})
	}
}
