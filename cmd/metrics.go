package cmd

import (
	"strings"

	"github.com/spf13/cobra"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

func newMetrics(a *app) *cobra.Command {
	names := func(known *catalog.Catalog) []string {
		return offers(known.Metrics, func(m catalog.Metric) (string, string) { return m.Name, m.Expression })
	}
	show := func(known *catalog.Catalog) error {
		return list(a, known.Metrics, []string{"name", "expression", "status", "synonyms", "description"}, func(m catalog.Metric) []string {
			return []string{m.Name, m.Expression, draftStatus(m.Draft, catalog.Published), strings.Join(m.Synonyms, ", "), m.Description}
		})
	}
	return listing(a, &cobra.Command{Use: "metrics", Short: "Name measures, such as revenue, for questions to use"}, show,
		newMetricsAdd(a),
		byName(a, "publish", "Let questions use a draft", (*flyquery.Workspace).PublishMetric, names),
		byName(a, "remove", "Forget a metric", (*flyquery.Workspace).RemoveMetric, names))
}

func newMetricsAdd(a *app) *cobra.Command {
	var options flyquery.MetricOptions
	c := &cobra.Command{
		Use:   "add NAME EXPRESSION",
		Short: "Define or redefine a metric, as an aggregate in SQL",
		Example: `  flyquery metrics add revenue 'sum(unit_price * quantity)' --synonym turnover
  flyquery metrics add 'order value' 'revenue / count(DISTINCT order_id)'
  flyquery metrics add returns "count(*) FILTER (WHERE status = 'returned')" --date returned_on`,
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(c *cobra.Command, args []string) error {
			options.Name, options.Expression = args[0], args[1]
			return a.edit(c.Context(), func(w *flyquery.Workspace) (catalog.Edit, error) { return w.AddMetric(c.Context(), options) })
		},
	}
	c.Flags().StringVar(&options.Description, "description", "", "what it measures, in words")
	c.Flags().StringVar(&options.Date, "date", "", "the `column` that places it in time, where that is not its table's date")
	definitionFlags(a, c, &options.Synonyms, &options.Table, &options.Draft)
	return c
}

// definitionFlags are those that metrics and terms share.
func definitionFlags(a *app, c *cobra.Command, synonyms *[]string, table *string, draft *bool) {
	c.Flags().StringSliceVar(synonyms, "synonym", nil, "another `word` for it; repeatable")
	c.Flags().StringVar(table, "table", "", "the `table` of any column that several have")
	c.Flags().BoolVar(draft, "draft", false, "keep it from questions until it is published")
	completeFlag(c, "table", a.complete((*catalog.Catalog).TableNames))
}
