package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"flyquery/pkg/flyquery"
)

func newSQL(a *app) *cobra.Command {
	var flags answerFlags
	c := &cobra.Command{
		Use:   "sql QUERY",
		Short: "Run a SELECT through the firewall",
		Example: `  flyquery sql "SELECT region, sum(amount) FROM sales GROUP BY ALL"
  flyquery sql "SELECT * FROM sales" --output sales.parquet`,
		Args: cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error { return runSQL(c.Context(), a, args[0], flags) },
	}
	a.fileFlags(c)
	flags.addTo(c)
	return c
}

func runSQL(ctx context.Context, a *app, query string, flags answerFlags) error {
	if err := flags.check(); err != nil {
		return err
	}
	w, err := a.open(ctx)
	if err != nil {
		return err
	}
	a.term.Status("running")
	answer, err := w.SQL(ctx, flyquery.SQLOptions{SQL: query, MaxRows: a.firstRows(flags), Events: a.events()})
	if err != nil {
		return err
	}
	return a.printAnswer(ctx, w, answer, flags)
}
