package agent

import (
	"context"
	"sync"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/llm"
)

// Job is the calls that serve one question or one ingest. It is safe for concurrent use.
type Job struct {
	team          *Team
	flow, subject string
	events        event.Sink
	budget        *llm.Budget

	mu    sync.Mutex
	usage []catalog.Usage
}

// BeginQuestion starts a job with the budget of a question.
func (t *Team) BeginQuestion(question string, events event.Sink) *Job {
	budget := llm.NewBudget(t.Settings.QuestionBudgetCents, "FLYQUERY_QUESTION_BUDGET_CENTS")
	return &Job{team: t, flow: "ask", subject: question, events: events, budget: budget}
}

// BeginIngest starts a job with the budget of an ingest. Its subject is for the records.
func (t *Team) BeginIngest(subject string, events event.Sink) *Job {
	budget := llm.NewBudget(t.Settings.DescribeBudgetCentsPerRun, "FLYQUERY_DESCRIBE_BUDGET_CENTS_PER_RUN")
	return &Job{team: t, flow: "ingest", subject: subject, events: events, budget: budget}
}

// Budget returns the job's own budget.
func (j *Job) Budget() *llm.Budget { return j.budget }

// Usage lists the job's requests so far. It is never nil.
func (j *Job) Usage() []catalog.Usage {
	j.mu.Lock()
	defer j.mu.Unlock()
	return append([]catalog.Usage{}, j.usage...)
}

// account records an agent's requests in the job's usage. It passes each to the callback too.
func (j *Job) account(ctx context.Context, agent string, also func(catalog.Usage)) llm.Account {
	return llm.Account{
		Agent:   agent,
		Budgets: []*llm.Budget{j.budget},
		Gate:    j.team.gate,
		Events:  j.events,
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
	j.events.Emit(event.Called{Usage: u})
	if j.team.Record == nil {
		return
	}
	// The money is spent even if the user has since pressed Ctrl-C.
	if err := j.team.Record(context.WithoutCancel(ctx), j.flow, j.subject, u); err != nil {
		j.events.Emit(event.Warned{Warning: catalog.Warning{Code: "cost_not_recorded", Message: "a call is missing from `flyquery costs`: " + err.Error()}})
	}
}
