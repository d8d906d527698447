package cmd

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"flyquery/cmd/internal/mcpserver"
)

func newMCP(a *app) *cobra.Command {
	var o mcpserver.Options
	var client string
	c := &cobra.Command{
		Use:   "mcp",
		Short: "Let an assistant query your data, over the Model Context Protocol",
		Long: `Serve the workspace to an assistant such as Claude, Codex or Copilot, which starts
this command and talks to it on standard input and output. It needs no key.

The assistant is a model, so all that it is told passes the privacy policy. It can
propose definitions only as drafts, and load files only from a --folder.`,
		Example: `  flyquery mcp --print-config claude-code
  flyquery mcp --print-config cursor --folder exports/ --share schema`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			if err := checkMCP(a, &o); err != nil {
				return err
			}
			if client != "" {
				return printMCPConfig(a, client, o.Folders, c.Flags())
			}
			return runMCP(c.Context(), a, o)
		},
	}
	c.Flags().StringVar(&client, "print-config", "", "print the lines that connect a `client`, and exit: "+strings.Join(mcpserver.ClientNames(), ", "))
	c.Flags().StringArrayVar(&o.Folders, "folder", nil, "let the assistant load files from this `folder`; repeatable")
	c.Flags().IntVar(&o.MaxRows, "max-rows", 1000, "the most `rows` that the assistant can ask for in one reply")
	c.Flags().IntVar(&o.MaxBytes, "max-bytes", 40_000, "the longest reply, in `bytes` of text")
	a.fileFlags(c)
	settingFlags(c, c.Flags(), "display", "today")
	// These fail only for a flag that is missing, or has a completion already.
	_ = c.RegisterFlagCompletionFunc("print-config", cobra.FixedCompletions(mcpserver.ClientNames(), cobra.ShellCompDirectiveNoFileComp))
	_ = c.MarkFlagDirname("folder")
	return c
}

// checkMCP also makes the folders absolute.
func checkMCP(a *app, o *mcpserver.Options) (err error) {
	const leastBytes = 2000
	switch {
	case o.MaxRows < 1 || o.MaxBytes < leastBytes:
		return usagef("--max-rows must be at least 1, and --max-bytes at least %d", leastBytes)
	case slices.Contains(a.files, "-"):
		return usagef("--file cannot be - here, since the assistant writes to standard input")
	}
	for i, folder := range o.Folders {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return usagef("--folder %s: no such folder", folder)
		}
		if o.Folders[i], err = filepath.Abs(folder); err != nil {
			return err
		}
	}
	return nil
}

func runMCP(ctx context.Context, a *app, o mcpserver.Options) error {
	open := a.open
	if len(o.Folders) > 0 && len(a.files) == 0 {
		open = a.create
	}
	w, err := open(ctx)
	if err != nil {
		return err
	}
	if a.term.InTTY {
		a.say("Waiting for an assistant on standard input. `flyquery mcp --print-config CLIENT` shows how to connect one.")
	}
	o.Version, o.Settings, o.Temporary = version(), a.settings, len(a.files) > 0
	return mcpserver.Serve(ctx, w, o, a.term.In, a.term.Out)
}

func printMCPConfig(a *app, name string, folders []string, flags *pflag.FlagSet) error {
	client, ok := mcpserver.FindClient(name)
	if !ok {
		return usagef("unknown client %q; choose from %s", name, strings.Join(mcpserver.ClientNames(), ", "))
	}
	command, err := mcpCommand(a, folders, flags)
	if err != nil {
		return err
	}
	if _, err := os.Stat(a.dir); err != nil && len(folders)+len(a.files) == 0 {
		a.warn(fmt.Sprintf("there is no workspace at %s yet; load data with `flyquery ingest FILE`, or add --folder or --file", a.dir))
	}
	a.say("%s", client.Where)
	_, err = fmt.Fprintln(a.term.Out, client.Config(command))
	return err
}

// mcpCommand is this command as a client must run it, which is in another folder and with few of the shell's variables.
func mcpCommand(a *app, folders []string, flags *pflag.FlagSet) ([]string, error) {
	program, err := os.Executable()
	command := []string{program, "mcp"}
	addPaths := func(flag string, paths ...string) {
		for _, path := range paths {
			if path != "" && err == nil {
				path, err = filepath.Abs(path)
				command = append(command, flag, path)
			}
		}
	}
	if len(a.files) == 0 {
		addPaths("--workspace", a.dir)
	}
	addPaths("--file", a.files...)
	addPaths("--context", a.contextFile)
	addPaths("--folder", folders...)
	if a.settings.Share == "schema" {
		command = append(command, "--share", "schema")
	}
	if a.settings.Display == "user" {
		command = append(command, "--display", "user")
	}
	for _, name := range []string{"max-rows", "max-bytes", "today"} {
		if flags.Changed(name) {
			command = append(command, "--"+name, flags.Lookup(name).Value.String())
		}
	}
	return command, err
}
