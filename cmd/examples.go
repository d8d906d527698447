package cmd

import (
	"strconv"

	"github.com/spf13/cobra"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

func newExamples(a *app) *cobra.Command {
	ids := func(known *catalog.Catalog) []string {
		return offers(known.Examples, func(e catalog.Example) (string, string) { return strconv.Itoa(e.ID), e.Question })
	}
	show := func(known *catalog.Catalog) error {
		return list(a, known.Examples, []string{"id", "question", "status", "sql"}, func(e catalog.Example) []string {
			return []string{strconv.Itoa(e.ID), e.Question, draftStatus(e.Draft, catalog.Approved), e.SQL}
		})
	}
	return listing(a, &cobra.Command{Use: "examples", Short: "Keep questions with the SQL that answers them"}, show,
		newExamplesAdd(a),
		byID(a, "approve", "Let a draft answer its question", (*flyquery.Workspace).ApproveExample, ids),
		byID(a, "remove", "Forget an example", (*flyquery.Workspace).RemoveExample, ids))
}

func newExamplesAdd(a *app) *cobra.Command {
	var options flyquery.ExampleOptions
	c := &cobra.Command{
		Use:   "add {QUESTION SQL | --from ID [QUESTION]}",
		Short: "Keep a question with its SQL, or a past answer",
		Example: `  flyquery examples add 'longest book' 'SELECT title FROM books ORDER BY pages DESC LIMIT 1'
  flyquery examples add --from 7
  flyquery examples add --from 8 'revenue by month in Europe'`,
		Args:              cobra.MaximumNArgs(2),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(c *cobra.Command, args []string) error {
			if options.From == 0 && len(args) < 2 {
				return usagef("give a question and its SQL, or --from with an id from `flyquery history`")
			}
			args = append(args, "", "")
			options.Question, options.SQL = args[0], args[1]
			return a.edit(c.Context(), func(w *flyquery.Workspace) (catalog.Edit, error) { return w.AddExample(c.Context(), options) })
		},
	}
	c.Flags().IntVar(&options.From, "from", 0, "the `id` of a past answer, as in \"flyquery history\"")
	c.Flags().BoolVar(&options.Draft, "draft", false, "keep it from questions until it is approved")
	completeFlag(c, "from", a.completeFrom(func(c *cobra.Command, w *flyquery.Workspace, _ []string) ([]string, error) {
		const recent = 50
		answers, err := w.History(c.Context(), recent)
		return offers(answers, func(past catalog.Answer) (string, string) { return strconv.Itoa(past.ID), past.Question }), err
	}))
	return c
}
