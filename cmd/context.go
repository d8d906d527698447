package cmd

import (
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"flyquery/pkg/flyquery"
)

func newContext(a *app) *cobra.Command {
	export := &cobra.Command{
		Use:     "export [FILE]",
		Short:   "Write the workspace's knowledge as sorted YAML",
		Example: "  flyquery context export > flyquery.yaml",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			return runContextExport(c.Context(), a, append(args, "-")[0])
		},
	}
	var check bool
	apply := &cobra.Command{
		Use:   "apply FILE",
		Short: "Make the workspace match a file, or - for standard input; what the file lacks is removed",
		Args:  cobra.ExactArgs(1),
		RunE:  func(c *cobra.Command, args []string) error { return runContextApply(c.Context(), a, args[0], check) },
	}
	apply.Flags().BoolVar(&check, "check", false, "check the file and list what would change, but change nothing")
	c := &cobra.Command{
		Use:   "context",
		Short: "Keep all that you have taught in one YAML file",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return usagef("say `context export` or `context apply FILE`") },
	}
	c.AddCommand(export, apply)
	return c
}

func runContextExport(ctx context.Context, a *app, path string) error {
	w, err := a.open(ctx)
	if err != nil {
		return err
	}
	content, err := w.ExportContext(ctx)
	if err != nil {
		return err
	}
	if path != "-" {
		return os.WriteFile(path, content, 0o666)
	}
	_, err = a.term.Out.Write(content)
	return err
}

func runContextApply(ctx context.Context, a *app, path string, check bool) error {
	w, err := a.open(ctx)
	if err != nil {
		return err
	}
	name, content := "standard input", io.NopCloser(a.term.In)
	if path != "-" {
		if content, err = os.Open(path); err != nil {
			return err
		}
		name = path
	}
	defer content.Close()
	edits, err := w.ApplyContext(ctx, flyquery.ApplyOptions{File: flyquery.ContextFile{Name: name, Content: content}, Check: check, Events: a.events()})
	switch {
	case err != nil:
		return err
	case len(edits) == 0:
		a.say("already done: the workspace matches %s", name)
	case check:
		a.say("--check changed nothing. Without it, these would be done:")
	}
	return a.printEdits(edits)
}
