// Package cmd is the command line. It alone knows flags and exit codes.
package cmd

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"flyquery/cmd/internal/term"
)

// Run carries out one command line, and returns its exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{term: term.New(stdin, stdout, stderr)}
	root := newRoot(a)
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	command, err := root.ExecuteContextC(ctx)
	if err != nil && !a.parsed {
		err = &usageError{err}
	}
	return a.exit(ctx, command, errors.Join(err, a.close()))
}

func newRoot(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "flyquery",
		Short: "Ask questions about your data files in plain English",
		Example: `  flyquery ask --file sales.csv "revenue by region"
  flyquery ingest data/
  flyquery ask`,
		Version:           version(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: func(c *cobra.Command, _ []string) error { return a.configure(c) },
	}
	root.PersistentFlags().StringVar(&a.dir, "workspace", "", "the workspace's `folder`; by default the nearest .flyquery at or above this one")
	settingFlags(root, root.PersistentFlags(), "format", "model", "base_url", "share")
	addGroup(root, "Ask", newAsk(a), newSQL(a), newReport(a), newHistory(a), newSetup(a), newMCP(a))
	addGroup(root, "Load", newIngest(a), newConnect(a), newTables(a), newInspect(a), newSchemaChanges(a))
	addGroup(root, "Teach", newMetrics(a), newGlossary(a), newCalendar(a), newExamples(a), newRelations(a), newDescribe(a), newContext(a))
	addGroup(root, "Check", newEval(a), newOptimize(a), newPrompts(a), newCosts(a), newDoctor(a))
	root.AddCommand(newSettingsHelp())
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, c := range commands {
		c.GroupID = title
		root.AddCommand(c)
	}
}
