package cmd

import (
	"context"
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"flyquery/cmd/internal/present"
	"flyquery/cmd/internal/render"
	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

// edit makes one change to the workspace, and reports it.
func (a *app) edit(ctx context.Context, change func(*flyquery.Workspace) (catalog.Edit, error)) error {
	return editEach(ctx, a, []struct{}{{}}, func(w *flyquery.Workspace, _ context.Context, _ struct{}) (catalog.Edit, error) { return change(w) })
}

// editor is a method of a workspace that changes the thing with a name or an id.
type editor[T any] func(*flyquery.Workspace, context.Context, T) (catalog.Edit, error)

// editEach stops at the first error, and reports the changes made before it.
func editEach[T any](ctx context.Context, a *app, subjects []T, change editor[T]) error {
	w, err := a.open(ctx)
	if err != nil {
		return err
	}
	var edits []catalog.Edit
	for _, subject := range subjects {
		edit, err := change(w, ctx, subject)
		if err != nil && len(edits) == 0 {
			return err
		}
		if err != nil {
			return errors.Join(a.printEdits(edits), err)
		}
		edits = append(edits, edit)
	}
	return a.printEdits(edits)
}

// printEdits writes a list in JSON, and otherwise a line of commentary for each.
func (a *app) printEdits(edits []catalog.Edit) error {
	for _, edit := range edits {
		if !a.printsJSON() {
			a.say("%s", present.Edit(edit))
		}
		a.warnAll(edit.Warnings)
	}
	if !a.printsJSON() {
		return nil
	}
	return list(a, edits, nil, nil)
}

func (a *app) printsJSON() bool { return a.format() == render.JSON || a.format() == render.JSONL }

func (a *app) warnAll(warnings []catalog.Warning) {
	for _, warning := range warnings {
		a.warn(warning.Message)
	}
}

// byName makes a command that changes each thing that it names.
func byName(a *app, verb, short string, change editor[string], choices func(*catalog.Catalog) []string) *cobra.Command {
	return &cobra.Command{
		Use: verb + " NAME...", Short: short, Args: cobra.MinimumNArgs(1), ValidArgsFunction: a.complete(choices),
		RunE: func(c *cobra.Command, names []string) error { return editEach(c.Context(), a, names, change) },
	}
}

// byID makes a command that changes each thing whose id it is given.
func byID(a *app, verb, short string, change editor[int], choices func(*catalog.Catalog) []string) *cobra.Command {
	return &cobra.Command{
		Use: verb + " ID...", Short: short, Args: cobra.MinimumNArgs(1), ValidArgsFunction: a.complete(choices),
		RunE: func(c *cobra.Command, args []string) (err error) {
			ids := make([]int, len(args))
			for i, arg := range args {
				if ids[i], err = strconv.Atoi(arg); err != nil {
					return usagef("%q is not an id; `%s list` shows them", arg, c.Parent().CommandPath())
				}
			}
			return editEach(c.Context(), a, ids, change)
		},
	}
}

// listing makes a command that lists part of the catalog, both by itself and as its subcommand "list".
func listing(a *app, c *cobra.Command, show func(*catalog.Catalog) error, subcommands ...*cobra.Command) *cobra.Command {
	c.Args = cobra.NoArgs
	c.RunE = func(c *cobra.Command, _ []string) error {
		known, err := a.catalog(c.Context())
		if err != nil {
			return err
		}
		return show(known)
	}
	c.AddCommand(&cobra.Command{Use: "list", Short: "List them", Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions, RunE: c.RunE})
	c.AddCommand(subcommands...)
	return c
}

// offers gives a completion for each item.
func offers[T any](items []T, offer func(T) (choice, description string)) []string {
	completions := make([]string, len(items))
	for i, item := range items {
		choice, description := offer(item)
		completions[i] = cobra.CompletionWithDesc(style.Escape(choice), style.Escape(description))
	}
	return completions
}

func qualifiedColumns(known *catalog.Catalog) []string {
	var names []string
	for _, t := range known.Tables {
		for _, c := range t.Columns {
			names = append(names, t.Name+"."+c.Name)
		}
	}
	return names
}

// completeFlag panics only for a flag that the command lacks.
func completeFlag(c *cobra.Command, flag string, choices cobra.CompletionFunc) {
	if err := c.RegisterFlagCompletionFunc(flag, choices); err != nil {
		panic(err)
	}
}

func draftStatus(draft bool, live catalog.Action) string {
	if draft {
		return "draft"
	}
	return string(live)
}
