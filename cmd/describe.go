package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"flyquery/cmd/internal/render"
	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

func newDescribe(a *app) *cobra.Command {
	return &cobra.Command{
		Use:               "describe [TABLE...]",
		Short:             "Have the model describe the columns that have no description",
		ValidArgsFunction: a.complete((*catalog.Catalog).TableNames),
		RunE:              func(c *cobra.Command, tables []string) error { return runDescribe(c.Context(), a, tables) },
	}
}

func runDescribe(ctx context.Context, a *app, tables []string) error {
	w, err := a.open(ctx)
	if err != nil {
		return err
	}
	report, err := w.Describe(ctx, flyquery.DescribeOptions{Tables: tables, Events: a.events()})
	if err != nil {
		return err
	}
	a.warnAll(report.Warnings)
	switch {
	case a.printsJSON():
		return render.Value(a.term.Out, report)
	case report.Described+report.Left == 0:
		a.say("already done: every column has a description")
	default:
		a.say("described %d of %d columns; $%.2f of the budget is left", report.Described, report.Described+report.Left, report.BudgetLeftCents/100)
	}
	return nil
}
