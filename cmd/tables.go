package cmd

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"flyquery/cmd/internal/render"
	"flyquery/pkg/catalog"
)

func newTables(a *app) *cobra.Command {
	c := &cobra.Command{
		Use:   "tables",
		Short: "List the tables; show, annotate, restore or drop one",
		Args:  cobra.NoArgs,
		RunE:  func(c *cobra.Command, _ []string) error { return runTables(c.Context(), a) },
	}
	show := &cobra.Command{
		Use:               "show TABLE",
		Short:             "Show a table's columns, with their types, values and descriptions",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.complete((*catalog.Catalog).TableNames),
		RunE:              func(c *cobra.Command, args []string) error { return runShow(c.Context(), a, args[0]) },
	}
	snapshots := &cobra.Command{
		Use:               "snapshots TABLE",
		Short:             "List the kept snapshots of a table; the last is current",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.complete((*catalog.Catalog).TableNames),
		RunE:              func(c *cobra.Command, args []string) error { return runSnapshots(c.Context(), a, args[0]) },
	}
	a.fileFlags(c)
	a.fileFlags(show)
	c.AddCommand(show, snapshots, newAnnotate(a), newRestore(a), newDrop(a))
	return c
}

func runTables(ctx context.Context, a *app) error {
	known, err := a.catalog(ctx)
	if err != nil {
		return err
	}
	return list(a, known.Tables, []string{"name", "rows", "snapshot", "columns"}, func(t catalog.Table) []string {
		return []string{t.Name, rowCount(t), strconv.Itoa(t.Snapshot), strings.Join(t.ColumnNames(), ", ")}
	})
}

func runShow(ctx context.Context, a *app, name string) error {
	known, err := a.catalog(ctx)
	if err != nil {
		return err
	}
	t, err := known.FindTable(name)
	if err != nil {
		return err
	}
	if a.format() == render.JSON {
		return render.Value(a.term.Out, t)
	}
	a.say("%s", strings.TrimSpace(fmt.Sprintf("%s: %s rows, snapshot %d. %s", t.Name, rowCount(*t), t.Snapshot, t.Description)))
	return list(a, t.Columns, []string{"column", "type", "missing", "distinct", "values", "notes"}, func(c catalog.Column) []string {
		return []string{c.Name, c.Type, strconv.FormatInt(c.Profile.Nulls, 10), strconv.FormatInt(c.Profile.Distinct, 10), glimpse(c), notesOf(c)}
	})
}

func runSnapshots(ctx context.Context, a *app, name string) error {
	w, err := a.open(ctx)
	if err != nil {
		return err
	}
	kept, err := w.Snapshots(ctx, name)
	if err != nil {
		return err
	}
	return list(a, kept, []string{"snapshot", "loaded", "rows", "columns", "sources"}, func(t catalog.Table) []string {
		var sources []string
		for _, source := range t.Sources {
			sources = append(sources, source.Path)
		}
		return []string{strconv.Itoa(t.Snapshot), localTime(t.LoadedAt), rowCount(t), strconv.Itoa(len(t.Columns)), strings.Join(sources, ", ")}
	})
}

func rowCount(t catalog.Table) string {
	if t.RowsAtLeast {
		return fmt.Sprintf("%d+", t.Rows)
	}
	return strconv.FormatInt(t.Rows, 10)
}

// glimpse gives a column's range, or a few of its values.
func glimpse(c catalog.Column) string {
	const few = 3
	p := c.Profile
	switch {
	case (c.Kind.Numeric() || c.Kind.Temporal()) && p.Min != "":
		return p.Min + " to " + p.Max
	case len(p.Values) > few:
		return strings.Join(p.Values[:few], ", ") + ", …"
	default:
		return strings.Join(p.Values, ", ")
	}
}

func notesOf(c catalog.Column) string {
	notes := c.Description
	if len(c.Synonyms) > 0 {
		notes += " (also: " + strings.Join(c.Synonyms, ", ") + ")"
	}
	if len(c.FormerNames) > 0 {
		notes += " (was: " + strings.Join(c.FormerNames, ", ") + ")"
	}
	if c.Personal || c.Profile.Personal {
		notes += " (personal)"
	}
	return strings.TrimSpace(notes)
}

func localTime(t time.Time) string { return t.Local().Format(time.DateTime) }
