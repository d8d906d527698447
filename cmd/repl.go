package cmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/atotto/clipboard"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"flyquery/cmd/internal/repl"
	"flyquery/cmd/internal/term"
	"flyquery/pkg/event"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/settings"
)

func runREPL(ctx context.Context, a *app, options askOptions) error {
	if options.DryRun {
		return usagef("--dry-run needs a question")
	}
	if len(a.files) > 0 {
		if _, err := a.open(ctx); err != nil {
			return err
		}
	}
	s := a.settings
	if options.maxRows > 0 {
		s.TerminalRows = options.maxRows
	}
	screen, colours := a.term.Screen()
	return repl.Run(ctx, repl.Options{
		In: a.term.In, Out: screen, Colours: colours, Clipboard: clipboard.WriteAll,
		Settings: s, Open: a.openForREPL, ParseIngest: parseIngest, Hint: options.Hint, Continue: options.Continue,
		Guess: options.Guess, Once: options.Once, Commands: replCommands,
	})
}

// replCommands lists the commands that are also slash commands. The session has settled the workspace and the settings.
func replCommands(w *flyquery.Workspace, s settings.Settings, t *term.Terminal) *cobra.Command {
	a := &app{term: t, settings: s, workspace: w, inREPL: true}
	root := &cobra.Command{
		Use: "flyquery", SilenceErrors: true, SilenceUsage: true,
		PersistentPreRunE: func(c *cobra.Command, _ []string) error { return a.configure(c) },
	}
	root.AddCommand(
		newAnnotate(a),
		newCalendar(a),
		newExamples(a),
		newGlossary(a),
		newInspect(a),
		newMetrics(a),
		newRelations(a),
		newReport(a),
	)
	return root
}

// openForREPL differs from open in that it writes nothing to the terminal, which the REPL has taken.
func (a *app) openForREPL(ctx context.Context, create bool, events event.Sink) (_ *flyquery.Workspace, err error) {
	if a.workspace != nil {
		return a.workspace, nil
	}
	a.workspace, err = flyquery.Open(ctx, flyquery.Options{Dir: a.dir, Create: create, Settings: &a.settings, Events: events})
	if entries, missing := os.ReadDir(a.dir); err != nil && !create && (errors.Is(missing, fs.ErrNotExist) || missing == nil && len(entries) == 0) {
		return nil, repl.ErrNoData
	}
	return a.workspace, err
}

func parseIngest(args []string) (flyquery.IngestOptions, error) {
	var o ingestOptions
	flags := pflag.NewFlagSet("ingest", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	o.addFlags(flags)
	if err := flags.Parse(args); err != nil {
		return o.IngestOptions, fmt.Errorf("%w; `flyquery ingest --help` lists the flags", err)
	}
	o.Paths = flags.Args()
	return o.IngestOptions, o.Load.Validate()
}
