package cmd

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"flyquery/pkg/catalog"
)

func newTables(a *app) *cobra.Command {
	c := &cobra.Command{
		Use:   "tables",
		Short: "List the tables; show, annotate, restore or drop one",
		Args:  cobra.NoArgs,
		RunE:  func(c *cobra.Command, _ []string) error { return runTables(c.Context(), a) },
	}
	a.fileFlags(c)
	return c
}

func runTables(ctx context.Context, a *app) error {
	w, err := a.open(ctx)
	if err != nil {
		return err
	}
	known, err := w.Catalog(ctx)
	if err != nil {
		return err
	}
	return list(a, known.Tables, []string{"name", "rows", "snapshot", "columns"}, func(t catalog.Table) []string {
		return []string{t.Name, strconv.FormatInt(t.Rows, 10), strconv.Itoa(t.Snapshot), strings.Join(t.ColumnNames(), ", ")}
	})
}

func localTime(t time.Time) string { return t.Local().Format(time.DateTime) }
