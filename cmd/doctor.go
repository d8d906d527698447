package cmd

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"flyquery/cmd/internal/render"
	"flyquery/cmd/internal/style"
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
	if err := printDiagnoses(a, findings); err != nil {
		return err
	}
	if slices.ContainsFunc(findings, func(f catalog.Diagnosis) bool { return f.Status == catalog.HealthFailed }) {
		return exitError(exitFailed)
	}
	return nil
}

// printDiagnoses draws no table, which would cut the advice to the terminal's width.
func printDiagnoses(a *app, findings []catalog.Diagnosis) error {
	if a.format() != render.Table {
		return list(a, findings, []string{"check", "status", "detail"}, func(f catalog.Diagnosis) []string {
			return []string{f.Check, string(f.Status), f.Detail}
		})
	}
	for _, f := range findings {
		if _, err := fmt.Fprintf(a.term.Out, "%-8s %-10s %s\n", f.Status, f.Check, style.EscapeLines(f.Detail)); err != nil {
			return err
		}
	}
	return nil
}
