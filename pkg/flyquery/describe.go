package flyquery

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/ingest/describe"
	"flyquery/pkg/internal/llm"
	"flyquery/pkg/internal/privacy"
)

// DescribeOptions say what to describe.
type DescribeOptions struct {
	// Tables are all of them when empty.
	Tables []string
	Events event.Sink
}

// Described reports a run of descriptions.
type Described struct {
	Described       int               `json:"described"`
	Left            int               `json:"left"` // columns that are still undescribed
	BudgetLeftCents float64           `json:"budget_left_cents"`
	Warnings        []catalog.Warning `json:"warnings"`
}

// Describe has the model describe each column that has no description. The end
// of the budget is a warning. With an error, what was described is still stored and reported.
func (w *Workspace) Describe(ctx context.Context, options DescribeOptions) (Described, error) {
	team, err := w.agents()
	if err != nil {
		return Described{}, err
	}
	if team == nil {
		return Described{}, errors.New("describing needs a model: name one with --model, or write a description with `flyquery tables annotate`")
	}
	return w.describe(ctx, team, options)
}

func (w *Workspace) describe(ctx context.Context, team *agent.Team, options DescribeOptions) (Described, error) {
	cat, err := w.space.Catalog(ctx)
	if err != nil {
		return Described{}, err
	}
	for _, name := range options.Tables {
		if _, err := cat.FindTable(name); err != nil {
			return Described{}, err
		}
	}
	tables := slices.DeleteFunc(slices.Clone(cat.Tables), func(t catalog.Table) bool {
		return len(options.Tables) > 0 && !slices.ContainsFunc(options.Tables, func(name string) bool { return strings.EqualFold(name, t.Name) })
	})
	options.Events.Emit(event.Started{Stage: "describe"})
	job := team.BeginIngest("describe", options.Events)
	stage := describe.Stage{Job: job, Policy: privacy.New(w.settings, cat), Settings: w.settings.Curating, Events: options.Events, Save: w.space.Update}
	report := stage.Run(ctx, tables)
	result := Described{report.Described, report.Left, job.Budget().Left(), append([]catalog.Warning{}, inventedNames(report.Invented)...)}
	if report.Left == 0 {
		return result, nil
	}
	left := fmt.Sprintf("%d of %d columns are left for `flyquery describe`", report.Left, report.Left+report.Described)
	switch {
	case report.Fault == nil:
		left += ": the model skipped them"
	case errors.Is(report.Fault, llm.ErrBudget):
		left += fmt.Sprintf(", with %.2f cents unspent: %v", result.BudgetLeftCents, report.Fault)
	default:
		return result, fmt.Errorf("%s: %w", left, report.Fault)
	}
	result.Warnings = append(result.Warnings, catalog.Warning{Code: "describe_deferred", Message: left})
	return result, nil
}

func inventedNames(names []string) []catalog.Warning {
	const shown = 5
	if len(names) == 0 {
		return nil
	}
	message := "the model named columns that it was not asked about, which were ignored: " + strings.Join(names[:min(len(names), shown)], ", ")
	return []catalog.Warning{{Code: "invented_name", Message: message}}
}
