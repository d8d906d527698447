package cmd

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

func newDoctor(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the workspace and the model's endpoint",
		Long: `Read the workspace through, and make one small call, with none of your data,
to each model that is named. Say what is wrong and how to mend it, and mend
nothing. The exit code is 1 when a check fails.`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error { return runDoctor(c.Context(), a) },
	}
}

func runDoctor(ctx context.Context, a *app) error {
	findings, err := flyquery.Doctor(ctx, flyquery.DoctorOptions{Dir: a.dir, Settings: &a.settings, Events: a.events()})
	if err != nil {
		return err
	}
	cells := func(d catalog.Diagnosis) []string { return []string{d.Check, string(d.Status), d.Detail} }
	if err := list(a, findings, []string{"check", "status", "detail"}, cells); err != nil {
		return err
	}
	if slices.ContainsFunc(findings, func(d catalog.Diagnosis) bool { return d.Status == catalog.HealthFailed }) {
		return exitError(exitFailed)
	}
	return nil
}
