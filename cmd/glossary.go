package cmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

func newGlossary(a *app) *cobra.Command {
	names := func(known *catalog.Catalog) []string {
		return offers(known.Terms, func(t catalog.Term) (string, string) { return t.Name, t.Definition })
	}
	show := func(known *catalog.Catalog) error {
		return list(a, known.Terms, []string{"name", "means", "filter", "status", "synonyms", "definition"}, func(t catalog.Term) []string {
			return []string{t.Name, t.Means, t.Filter, draftStatus(t.Draft, catalog.Published), strings.Join(t.Synonyms, ", "), t.Definition}
		})
	}
	return listing(a, &cobra.Command{Use: "glossary", Short: "Teach the words of your business, and named filters"}, show,
		newGlossaryAdd(a),
		byName(a, "publish", "Let questions use a draft", (*flyquery.Workspace).PublishTerm, names),
		byName(a, "remove", "Forget a term", (*flyquery.Workspace).RemoveTerm, names))
}

func newGlossaryAdd(a *app) *cobra.Command {
	var options flyquery.TermOptions
	c := &cobra.Command{
		Use:   "add TERM [DEFINITION]",
		Short: "Define or change a term",
		Long:  "Define or change a term. Every question understands --means and --filter; a definition in words is read only by a model.",
		Example: `  flyquery glossary add 'open order' --filter "status IN ('pending', 'shipped')"
  flyquery glossary add writer --means authors
  flyquery glossary add 'fiscal year' 'starts on 1 April'`,
		Args:              cobra.RangeArgs(1, 2),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(c *cobra.Command, args []string) error {
			options.Name, options.Definition = args[0], strings.Join(args[1:], "")
			return a.edit(c.Context(), func(w *flyquery.Workspace) (catalog.Edit, error) { return w.AddTerm(c.Context(), options) })
		},
	}
	c.Flags().StringVar(&options.Means, "means", "", "the table, table.column or metric that it is a `name` for")
	c.Flags().StringVar(&options.Filter, "filter", "", "the `condition` that it stands for, in SQL")
	definitionFlags(a, c, &options.Synonyms, &options.Table, &options.Draft)
	completeFlag(c, "means", a.complete(func(known *catalog.Catalog) []string {
		metrics := offers(known.Metrics, func(m catalog.Metric) (string, string) { return m.Name, m.Expression })
		return slices.Concat(known.TableNames(), qualifiedColumns(known), metrics)
	}))
	return c
}
