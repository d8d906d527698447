package cmd

import (
	"github.com/spf13/cobra"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

// complete makes a shell completion of names or ids in the catalog.
func (a *app) complete(choices func(*catalog.Catalog) []string) cobra.CompletionFunc {
	return a.completeFrom(func(c *cobra.Command, w *flyquery.Workspace, _ []string) ([]string, error) {
		known, err := w.Catalog(c.Context())
		if err != nil {
			return nil, err
		}
		return choices(known), nil
	})
}

// completeFrom offers nothing when there is no workspace to ask.
func (a *app) completeFrom(choices func(c *cobra.Command, w *flyquery.Workspace, args []string) ([]string, error)) cobra.CompletionFunc {
	return func(c *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(a.files) > 0 || a.configure(c) != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		w, err := a.open(c.Context())
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		found, err := choices(c, w, args)
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		return found, cobra.ShellCompDirectiveNoFileComp
	}
}
