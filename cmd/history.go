package cmd

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"flyquery/pkg/catalog"
)

func newHistory(a *app) *cobra.Command {
	var limit uint
	c := &cobra.Command{
		Use:   "history",
		Short: "List past questions, newest first",
		Long:  "List past questions, newest first. In JSON each is its whole answer, without the rows.",
		Args:  cobra.NoArgs,
		RunE:  func(c *cobra.Command, _ []string) error { return runHistory(c.Context(), a, int(limit)) },
	}
	c.Flags().UintVarP(&limit, "limit", "n", 0, "list only the last so many")
	return c
}

func runHistory(ctx context.Context, a *app, limit int) error {
	w, err := a.open(ctx)
	if err != nil {
		return err
	}
	answers, err := w.History(ctx, limit)
	if err != nil {
		return err
	}
	return list(a, answers, []string{"id", "asked", "status", "answered_by", "question", "sql"}, func(past catalog.Answer) []string {
		return []string{strconv.Itoa(past.ID), localTime(past.AskedAt), string(past.Status), string(past.AnsweredBy), past.Question, past.SQL}
	})
}
