package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"flyquery/pkg/flyquery"
)

func newSQL(a *app) *cobra.Command {
	var options flyquery.SQLOptions
	c := &cobra.Command{
		Use:     "sql QUERY",
		Short:   "Run a SELECT through the firewall",
		Example: `  flyquery sql "SELECT region, sum(amount) FROM sales GROUP BY ALL"`,
		Args:    cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			options.SQL = args[0]
			return runSQL(c.Context(), a, options)
		},
	}
	a.fileFlags(c)
	c.Flags().IntVar(&options.MaxRows, "max-rows", 0, "print at most this many rows")
	return c
}

func runSQL(ctx context.Context, a *app, options flyquery.SQLOptions) error {
	w, err := a.open(ctx)
	if err != nil {
		return err
	}
	options.Events = a.events()
	answer, err := w.SQL(ctx, options)
	if err != nil {
		return err
	}
	return a.printAnswer(ctx, w, answer)
}
