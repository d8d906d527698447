package cmd

import (
	"reflect"
	"strconv"

	"github.com/spf13/cobra"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

func newAnnotate(a *app) *cobra.Command {
	var options flyquery.AnnotateOptions
	c := &cobra.Command{
		Use:   "annotate TABLE[.COLUMN]",
		Short: "Say what a table or column means, give it synonyms, or tag it as personal",
		Long: "Say what a table or column means, give it synonyms, or tag it as personal.\n\n" +
			"A fact that you state wins over what the data suggests, and outlives loads and renames.\n" +
			"An empty value denies the fact, and --unset lets the data decide it again. `flyquery inspect` shows the facts.",
		Example: `  flyquery tables annotate orders.amt --description "Net of tax, in euros" --synonym takings
  flyquery tables annotate customers.name --personal
  flyquery tables annotate deals --date close_date
  flyquery tables annotate accounts.balance --adds last --per account
  flyquery tables annotate ads.ctr --ratio clicks,impressions`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.complete(tablesAndColumns),
	}
	description := c.Flags().String("description", "", "what it holds; no model overwrites this")
	personal := c.Flags().Bool("personal", false, "keep the column's values from every model; --personal=false removes the tag")
	c.Flags().StringSliceVar(&options.Synonyms, "synonym", nil, "another `word` for it; repeatable")
	c.Flags().StringSliceVar(&options.DropSynonyms, "drop-synonym", nil, "forget this `word`; repeatable")
	c.Flags().StringSliceVar(&options.Unset, "unset", nil, "take back what was stated of this `fact`, such as adds; repeatable")
	stated := addFactFlags(c, annotationFacts)
	c.Flags().SortFlags = false
	c.RunE = func(c *cobra.Command, args []string) error {
		options.Name, options.Facts = args[0], stated()
		if c.Flags().Changed("description") {
			options.Description = description
		}
		if c.Flags().Changed("personal") {
			options.Personal = personal
		}
		if reflect.DeepEqual(options, flyquery.AnnotateOptions{Name: options.Name}) {
			return usagef("say at least one thing of %s, such as --description, --synonym, --date or --adds", options.Name)
		}
		return a.edit(c.Context(), func(w *flyquery.Workspace) (catalog.Edit, error) { return w.Annotate(c.Context(), options) })
	}
	return c
}

func tablesAndColumns(known *catalog.Catalog) []string {
	return append(known.TableNames(), qualifiedColumns(known)...)
}

func newRestore(a *app) *cobra.Command {
	return &cobra.Command{
		Use:               "restore TABLE SNAPSHOT",
		Short:             "Make an older snapshot's rows current again, as a new snapshot",
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: a.completeFrom(tableThenSnapshot),
		RunE: func(c *cobra.Command, args []string) error {
			snapshot, err := strconv.Atoi(args[1])
			if err != nil {
				return usagef("%q is not a snapshot's number; `flyquery tables snapshots %s` lists them", args[1], args[0])
			}
			return a.edit(c.Context(), func(w *flyquery.Workspace) (catalog.Edit, error) {
				return w.Restore(c.Context(), flyquery.RestoreOptions{Table: args[0], Snapshot: snapshot, Events: a.events()})
			})
		},
	}
}

func tableThenSnapshot(c *cobra.Command, w *flyquery.Workspace, args []string) (choices []string, err error) {
	if len(args) == 0 {
		known, err := w.Catalog(c.Context())
		if err != nil {
			return nil, err
		}
		return known.TableNames(), nil
	}
	kept, err := w.Snapshots(c.Context(), args[0])
	for _, t := range kept {
		choices = append(choices, cobra.CompletionWithDesc(strconv.Itoa(t.Snapshot), localTime(t.LoadedAt)))
	}
	return choices, err
}

func newDrop(a *app) *cobra.Command {
	return &cobra.Command{
		Use:               "drop TABLE",
		Short:             "Remove a table, with all its snapshots, notes and joins",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.complete((*catalog.Catalog).TableNames),
		RunE: func(c *cobra.Command, args []string) error {
			return a.edit(c.Context(), func(w *flyquery.Workspace) (catalog.Edit, error) {
				return w.Drop(c.Context(), flyquery.DropOptions{Table: args[0], Events: a.events()})
			})
		},
	}
}
