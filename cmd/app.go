package cmd

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"flyquery/cmd/internal/config"
	"flyquery/cmd/internal/repl/shell"
	"flyquery/cmd/internal/term"
	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/settings"
)

const workspaceFolder = ".flyquery"

// app is what every command shares. It opens the workspace on demand, and Run closes it.
type app struct {
	term     *term.Terminal
	settings settings.Settings
	// dir is the workspace's folder, which may not exist.
	dir string
	// files and contextFile stand in for a workspace; see fileFlags.
	files       []string
	contextFile string
	// For a report run with --file: expected holds the columns of the tables that it needs, and
	// borrowed the context of the nearest workspace.
	expected map[string][]string
	borrowed *flyquery.ContextFile
	// parsed says that the command line was understood.
	parsed bool
	// inREPL says that a session runs the command, on its own workspace and settings.
	inREPL    bool
	workspace *flyquery.Workspace
}

func (a *app) configure(c *cobra.Command) error {
	if err := cmp.Or(c.ValidateRequiredFlags(), c.ValidateFlagGroups()); err != nil {
		return err
	}
	a.parsed, a.files = true, shell.Expand(a.files)
	if a.contextFile != "" && len(a.files) == 0 {
		return usagef("--context goes with --file; `flyquery context apply` changes a workspace")
	}
	if a.inREPL && len(a.files) > 0 {
		return usagef("the REPL works on its own data, so load the file with /ingest")
	} else if a.inREPL {
		return nil
	}
	a.dir = cmp.Or(a.dir, os.Getenv("FLYQUERY_WORKSPACE"), nearestWorkspace())
	s, ignored, err := config.Load(c.Flags(), a.dir)
	if err != nil {
		return &usageError{err}
	}
	a.settings = s
	for _, message := range ignored {
		a.warn(message)
	}
	return nil
}

// nearestWorkspace looks upwards, and falls back on where ingest would make one.
func nearestWorkspace() string {
	dir, err := os.Getwd()
	for err == nil {
		candidate := filepath.Join(dir, workspaceFolder)
		if info, err := os.Stat(candidate); err == nil && info.IsDir() {
			return candidate
		}
		if dir == filepath.Dir(dir) {
			break
		}
		dir = filepath.Dir(dir)
	}
	return workspaceFolder
}

// fileFlags lets a command work on files, in place of a workspace.
func (a *app) fileFlags(c *cobra.Command) {
	c.Flags().StringArrayVarP(&a.files, "file", "f", nil, "use this `path` and keep no workspace: a file, a folder, or - for standard input; repeatable")
	c.Flags().StringVar(&a.contextFile, "context", "", "with --file, a `file` that \"context export\" wrote")
}

// open returns the workspace, or a temporary one that holds the files of --file.
func (a *app) open(ctx context.Context) (*flyquery.Workspace, error) {
	if a.workspace != nil || len(a.files) == 0 {
		return a.openWith(ctx, flyquery.Options{})
	}
	w, err := a.openWith(ctx, flyquery.Options{Temporary: true})
	if err != nil {
		return nil, err
	}
	return w, a.loadFiles(ctx, w)
}

func (a *app) catalog(ctx context.Context) (*catalog.Catalog, error) {
	w, err := a.open(ctx)
	if err != nil {
		return nil, err
	}
	return w.Catalog(ctx)
}

// create is like open, but makes the workspace if it is missing.
func (a *app) create(ctx context.Context) (*flyquery.Workspace, error) {
	return a.openWith(ctx, flyquery.Options{Create: true})
}

func (a *app) openWith(ctx context.Context, options flyquery.Options) (_ *flyquery.Workspace, err error) {
	if a.workspace == nil {
		options.Dir, options.Settings, options.Events = a.dir, &a.settings, a.events()
		a.workspace, err = flyquery.Open(ctx, options)
	}
	return a.workspace, err
}

func (a *app) close() error {
	a.term.ClearStatus()
	if a.workspace == nil {
		return nil
	}
	return a.workspace.Close()
}
