package cmd

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

func newRelations(a *app) *cobra.Command {
	ids := func(known *catalog.Catalog) []string {
		return offers(known.Relations, func(r catalog.Relation) (string, string) { return strconv.Itoa(r.ID), r.String() })
	}
	add := &cobra.Command{
		Use:               "add TABLE.COLUMN TABLE.COLUMN",
		Short:             "Join a column to the unique column that it refers to",
		Example:           "  flyquery relations add orders.buyer customers.id\n  flyquery relations add sales.store,month targets.store,month",
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: a.complete(qualifiedColumns),
		RunE: func(c *cobra.Command, args []string) error {
			return a.edit(c.Context(), func(w *flyquery.Workspace) (catalog.Edit, error) { return w.AddRelation(c.Context(), args[0], args[1]) })
		},
	}
	discover := &cobra.Command{
		Use:               "discover",
		Short:             "Measure the joins again, and ask the model, if one is named, for more",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(c *cobra.Command, _ []string) error { return runDiscover(c.Context(), a) },
	}
	show := func(known *catalog.Catalog) error { return listRelations(a, known.Relations) }
	return listing(a, &cobra.Command{Use: "relations", Short: "Review the joins between tables"}, show, add, discover,
		byID(a, "approve", "Let questions use a join", (*flyquery.Workspace).ApproveRelation, ids),
		byID(a, "reject", "Never use a join, or propose it again", (*flyquery.Workspace).RejectRelation, ids))
}

func listRelations(a *app, relations []catalog.Relation) error {
	return list(a, relations, []string{"id", "from", "to", "kind", "status", "confidence", "usable", "reason"}, func(r catalog.Relation) []string {
		return []string{strconv.Itoa(r.ID), r.From(), r.To(), string(r.Kind), string(r.Status), confidence(r.Confidence), strconv.FormatBool(r.Usable), r.Reason}
	})
}

func confidence(c float64) string { return strconv.FormatFloat(c, 'f', 2, 64) }

func runDiscover(ctx context.Context, a *app) error {
	w, err := a.open(ctx)
	if err != nil {
		return err
	}
	found, err := w.DiscoverRelations(ctx, flyquery.DiscoverOptions{Events: a.events()})
	if err != nil {
		return err
	}
	a.warnAll(found.Warnings)
	if len(found.Relations) == 0 && a.settings.Model == "" {
		a.say("No new joins. A model can propose those that names do not reveal: name one with --model.")
	}
	return listRelations(a, found.Relations)
}
