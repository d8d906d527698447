package cmd

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

func newCosts(a *app) *cobra.Command {
	var since string
	c := &cobra.Command{
		Use:   "costs",
		Short: "Sum up tokens, time and money by day and agent",
		Long: `Sum up the calls to models by day, agent and model. Costs are in US dollars,
at the prices known when each call was made. A model with no known price has
an unknown cost; the setting "prices" gives it one.`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error { return runCosts(c.Context(), a, since) },
	}
	c.Flags().StringVar(&since, "since", "", "leave out the days before this `date`, as YYYY-MM-DD")
	return c
}

func runCosts(ctx context.Context, a *app, since string) (err error) {
	var options flyquery.CostsOptions
	if since != "" {
		if options.Since, err = time.ParseInLocation(time.DateOnly, since, time.Local); err != nil {
			return usagef("--since %q is not a date; write it as YYYY-MM-DD", since)
		}
	}
	w, err := a.open(ctx)
	if err != nil {
		return err
	}
	rows, err := w.Costs(ctx, options)
	if err != nil {
		return err
	}
	header := []string{"day", "agent", "model", "calls", "input_tokens", "output_tokens", "seconds", "cost"}
	if err := list(a, rows, header, spendingCells); err != nil {
		return err
	}
	a.say("%s", totalSpending(rows))
	return nil
}

func spendingCells(s catalog.Spending) []string {
	cost := "unknown"
	if s.Cost != nil {
		cost = fmt.Sprintf("%.6f", *s.Cost)
	}
	return []string{s.Day, s.Agent, s.Model, strconv.Itoa(s.Calls), strconv.Itoa(s.InputTokens), strconv.Itoa(s.OutputTokens), fmt.Sprintf("%.1f", s.Seconds), cost}
}

func totalSpending(rows []catalog.Spending) string {
	if len(rows) == 0 {
		return "No model has been called."
	}
	var total catalog.Spending
	var unpriced []string
	for _, row := range rows {
		total.Add(row.Usage)
		if row.Cost == nil && !slices.Contains(unpriced, row.Model) {
			unpriced = append(unpriced, row.Model)
		}
	}
	line := fmt.Sprintf("In all: %d tokens, %.1f s", total.InputTokens+total.OutputTokens, total.Seconds)
	if total.Cost != nil {
		line += fmt.Sprintf(", $%.4f", *total.Cost)
	}
	if len(unpriced) > 0 {
		line += fmt.Sprintf(", and an unknown cost for %s; FLYQUERY_PRICES='%s=IN/OUT' prices later calls, in dollars for a million tokens", strings.Join(unpriced, ", "), unpriced[0])
	}
	return line + "."
}
