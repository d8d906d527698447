package cmd

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"flyquery/cmd/internal/present"
	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

func newInspect(a *app) *cobra.Command {
	c := &cobra.Command{
		Use:   "inspect [TABLE...]",
		Short: "Show what a table means, and what looks wrong in it",
		Long: `Show what a row is, the period covered, each column's role and values, the guesses
worth confirming, and what looks wrong. Each finding names the command that settles it.

It prints the same text in a pipe. --format json gives all of it as data, and the
other formats a row for each finding.`,
		Example:           "  flyquery inspect orders\n  flyquery inspect --file export.csv\n  flyquery ingest today.csv --table sales && flyquery inspect sales --strict",
		ValidArgsFunction: a.complete((*catalog.Catalog).TableNames),
	}
	strict := c.Flags().Bool("strict", false, "exit with 1 when anything looks wrong, or could not be checked")
	a.fileFlags(c)
	c.RunE = func(c *cobra.Command, tables []string) error { return runInspect(c.Context(), a, tables, *strict) }
	return c
}

func runInspect(ctx context.Context, a *app, tables []string, strict bool) error {
	w, err := a.open(ctx)
	if err != nil {
		return err
	}
	reports, err := w.Inspect(ctx, flyquery.InspectOptions{Tables: tables, Events: a.events()})
	if err != nil {
		return err
	}
	a.term.ClearStatus()
	if err := printInspections(a, reports); err != nil {
		return err
	}
	for _, report := range reports {
		a.warnAll(report.Warnings)
	}
	if strict && slices.ContainsFunc(reports, func(r catalog.Inspection) bool { return len(r.Findings)+len(r.Warnings) > 0 }) {
		return exitError(exitFailed)
	}
	return nil
}

func printInspections(a *app, reports []catalog.Inspection) error {
	switch {
	case a.printsJSON():
		return list(a, reports, nil, nil)
	case a.settings.Format == "" || a.settings.Format == "table":
		return a.term.Print(present.Inspections(reports, a.term.Width()))
	}
	var rows [][]string
	for _, report := range reports {
		for _, f := range report.Findings {
			rows = append(rows, []string{report.Table, f.Column, f.Code, present.FindingText(f), present.Command(f.Remedies[0])})
		}
	}
	return list(a, rows, []string{"table", "column", "code", "finding", "command"}, func(row []string) []string { return row })
}
