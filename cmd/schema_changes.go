package cmd

import (
	"context"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

func newSchemaChanges(a *app) *cobra.Command {
	ids := func(kinds ...catalog.ChangeKind) func(*catalog.Catalog) []string {
		return func(known *catalog.Catalog) []string {
			open := slices.DeleteFunc(known.Changes, func(c catalog.SchemaChange) bool { return !slices.Contains(kinds, c.Change) })
			return offers(open, func(c catalog.SchemaChange) (string, string) {
				return strconv.Itoa(c.ID), c.Table + "." + c.Column + " " + string(c.Change) + " " + c.NewColumn
			})
		}
	}
	show := func(known *catalog.Catalog) error {
		header := []string{"id", "table", "snapshot", "change", "column", "new_column", "confidence", "rationale"}
		return list(a, known.Changes, header, func(c catalog.SchemaChange) []string {
			return []string{strconv.Itoa(c.ID), c.Table, strconv.Itoa(c.Snapshot), string(c.Change), c.Column, c.NewColumn, confidence(c.Confidence), c.Rationale}
		})
	}
	var successor string
	confirm := byID(a, "confirm", "Accept a rename, so that what is known of the column follows it",
		func(w *flyquery.Workspace, ctx context.Context, id int) (catalog.Edit, error) {
			return w.ConfirmChangeAs(ctx, id, successor)
		},
		ids(catalog.ChangeRenamedCandidate, catalog.ChangeRemoved))
	confirm.Flags().StringVar(&successor, "as", "", "the added `column` that it became, if not the one suggested")
	return listing(a, &cobra.Command{Use: "schema-changes", Short: "Review how columns changed between loads"}, show, confirm,
		byID(a, "reject", "Say that two columns are different, and undo their rename", (*flyquery.Workspace).RejectChange,
			ids(catalog.ChangeRenamedCandidate, catalog.ChangeRenamed)))
}
