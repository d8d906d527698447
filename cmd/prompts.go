package cmd

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"flyquery/cmd/internal/render"
	"flyquery/cmd/internal/scorecard"
	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
	"flyquery/prompts"
)

func newPrompts(a *app) *cobra.Command {
	// add makes a subcommand that works on the workspace.
	add := func(c *cobra.Command, run func(*app, *flyquery.Workspace, []string) error) *cobra.Command {
		c.RunE = func(c *cobra.Command, args []string) error {
			w, err := a.open(c.Context())
			if err != nil {
				return err
			}
			return run(a, w, args)
		}
		return c
	}
	var force bool
	adopt := add(&cobra.Command{Use: "adopt RUN", Short: "Use the winner of an optimize run", Args: cobra.ExactArgs(1)},
		func(a *app, w *flyquery.Workspace, args []string) error {
			return adoptPrompts(a, w, flyquery.AdoptOptions{Run: args[0], Force: force})
		})
	adopt.Flags().BoolVar(&force, "force", false, "even if it lost on the test split")
	c := add(&cobra.Command{
		Use:   "prompts",
		Short: "List, compare, adopt or reset the agents' instructions",
		Long: `List, compare, adopt or reset the agents' instructions.

The file prompts/AGENT.md in the workspace overrides an agent's instructions.
RUN is the number of an optimize run, last, or a file of its JSON.`,
		Args: cobra.NoArgs,
	}, listPrompts)
	c.AddCommand(
		add(&cobra.Command{Use: "list", Short: "List the agents, and whose instructions they have", Args: cobra.NoArgs}, listPrompts),
		add(&cobra.Command{
			Use: "show AGENT", Short: "Print an agent's instructions",
			ValidArgs: prompts.Agents(), Args: cobra.ExactArgs(1),
		}, showPrompt),
		add(&cobra.Command{Use: "diff [RUN]", Short: "Show what the overrides change, or what a run would", Args: cobra.MaximumNArgs(1)}, diffPrompts),
		adopt,
		add(&cobra.Command{Use: "reset [AGENT...]", Short: "Go back to the built-in instructions", ValidArgs: prompts.Agents()}, resetPrompts),
	)
	return c
}

func listPrompts(a *app, w *flyquery.Workspace, _ []string) error {
	all, err := w.Prompts()
	if err != nil {
		return err
	}
	return list(a, all, []string{"agent", "tokens", "instructions"}, func(p catalog.Prompt) []string {
		source := "built in"
		if p.Overridden {
			source = p.File
		}
		return []string{p.Agent, strconv.Itoa(p.Tokens), source}
	})
}

func showPrompt(a *app, w *flyquery.Workspace, args []string) error {
	all, err := w.Prompts()
	if err != nil {
		return err
	}
	for _, p := range all {
		if p.Agent == args[0] {
			return printWords(a, p, style.EscapeLines(strings.TrimSpace(p.Instructions)))
		}
	}
	return &catalog.NotFoundError{Kind: "agent", Name: args[0], Known: prompts.Agents()}
}

func diffPrompts(a *app, w *flyquery.Workspace, args []string) error {
	changes, err := w.PromptChanges(strings.Join(args, ""))
	if err != nil {
		return err
	}
	if len(changes) == 0 {
		a.say("No instructions differ.")
	}
	return printWords(a, changes, scorecard.Diff(changes))
}

func adoptPrompts(a *app, w *flyquery.Workspace, options flyquery.AdoptOptions) error {
	changes, err := w.AdoptPrompts(options)
	if err != nil {
		return err
	}
	if len(changes) == 0 {
		a.say("Already done: the workspace has that run's winning instructions.")
	}
	for _, change := range changes {
		a.say("Adopted new %s instructions. `flyquery prompts reset %[1]s` goes back to those built in.", change.Agent)
	}
	return printWords(a, changes, "")
}

func resetPrompts(a *app, w *flyquery.Workspace, agents []string) error {
	reset, err := w.ResetPrompts(agents...)
	if err != nil {
		return err
	}
	if len(reset) == 0 {
		a.say("Already done: the instructions are those built in.")
	}
	for _, agent := range reset {
		a.say("Reset the %s instructions. The override is kept in the workspace as prompts/%[1]s.md.old.", agent)
	}
	return printWords(a, reset, "")
}

// printWords prints what has no rows: as JSON if that is asked for, and otherwise in words.
func printWords[T any](a *app, value T, words string) error {
	if format := a.format(); format == render.JSON || format == render.JSONL {
		return render.Value(a.term.Out, value)
	}
	return a.term.Print(words)
}
