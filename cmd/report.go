package cmd

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"flyquery/cmd/internal/present"
	"flyquery/cmd/internal/report"
	"flyquery/pkg/flyquery"
)

func newReport(a *app) *cobra.Command {
	c := &cobra.Command{
		Use:   "report",
		Short: "Run a Markdown file of prose and questions",
		Long: `A report is a Markdown file of your own headings and prose, with questions in
blocks fenced as "ask". /save in the REPL, and ask --save, add an answer to one.`,
	}
	c.AddCommand(newReportRun(a), newReportPin(a))
	return c
}

func newReportRun(a *app) *cobra.Command {
	var params, outputs []string
	c := &cobra.Command{
		Use:   "run REPORT",
		Short: "Answer a report's questions, and write it as a page, a workbook or Markdown",
		Long: `Answer a report's questions, and write it as a page, a workbook or Markdown.

If any question fails, each is named, and no output is changed.`,
		Example: `  flyquery report run monthly.md --output july.html
  flyquery report run monthly.md --param month=2025-08 --file august.csv -o august.html -o august.xlsx`,
		Args: cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			return runReport(c.Context(), a, args[0], params, outputs)
		},
	}
	c.Flags().StringArrayVarP(&outputs, "output", "o", nil, "write to a `file`: .html, .xlsx or .md; repeatable. By default, Markdown goes to standard output")
	reportFlags(a, c, &params)
	return c
}

func newReportPin(a *app) *cobra.Command {
	var params []string
	var again bool
	c := &cobra.Command{
		Use:     "pin REPORT",
		Short:   "Ask a report's new or edited questions, and keep their queries in it",
		Example: `  flyquery report pin monthly.md`,
		Args:    cobra.ExactArgs(1),
		RunE:    func(c *cobra.Command, args []string) error { return pinReport(c.Context(), a, args[0], params, again) },
	}
	c.Flags().BoolVar(&again, "again", false, "ask the pinned questions too, as after a metric has changed")
	reportFlags(a, c, &params)
	return c
}

func reportFlags(a *app, c *cobra.Command, params *[]string) {
	c.Flags().StringArrayVarP(params, "param", "p", nil, "set a parameter, as `NAME=VALUE`; repeatable")
	if !a.inREPL {
		a.fileFlags(c)
	}
	settingFlags(c, c.Flags(), "today")
}

func runReport(ctx context.Context, a *app, path string, params, outputs []string) error {
	file, err := report.Read(path)
	if err != nil {
		return err
	}
	for _, output := range outputs {
		if err := file.CheckOutput(output); err != nil {
			return usagef("--output: %w", err)
		}
	}
	runner, err := a.reportRunner(ctx, file, params)
	if err != nil {
		return err
	}
	document, err := runner.Run(ctx, file)
	if err != nil {
		return fmt.Errorf("%w\nnothing was written", err)
	}
	for _, warning := range document.Warnings {
		a.warn(warning)
	}
	if len(outputs) == 0 {
		return document.WriteMarkdown(ctx, a.term.Out)
	}
	if err := document.Write(ctx, outputs); err != nil {
		return err
	}
	a.say("wrote %s", strings.Join(outputs, ", "))
	return nil
}

func pinReport(ctx context.Context, a *app, path string, params []string, again bool) error {
	file, err := report.Read(path)
	if err != nil {
		return err
	}
	runner, err := a.reportRunner(ctx, file, params)
	if err != nil {
		return err
	}
	pinned, err := runner.Pin(ctx, file, again)
	if err != nil {
		return fmt.Errorf("%w\nnothing was pinned", err)
	}
	width := a.term.NoteWidth()
	for _, p := range pinned {
		a.term.Note(present.Lines(present.Done(p.Question, width), present.Aside(p.Reading, width), present.Warnings(p.Warnings, width)))
	}
	a.say("every question of %s is pinned", path)
	return nil
}

func (a *app) reportRunner(ctx context.Context, file *report.File, params []string) (runner report.Runner, err error) {
	runner = report.Runner{Settings: a.settings, Params: map[string]string{}, Events: a.events()}
	for _, param := range params {
		name, value, found := strings.Cut(param, "=")
		if runner.Params[strings.TrimSpace(name)] = strings.TrimSpace(value); !found {
			return runner, usagef("--param is %q; write NAME=VALUE, such as month=2025-07", param)
		}
	}
	a.expected = file.Tables()
	if len(a.files) > 0 && a.contextFile == "" {
		if err := a.borrowContext(ctx); err != nil {
			return runner, err
		}
	}
	runner.Workspace, err = a.open(ctx)
	return runner, err
}

// borrowContext takes the load choices, facts and joins of the nearest workspace for a report's
// --file, if that workspace has the report's tables.
func (a *app) borrowContext(ctx context.Context) error {
	if entries, _ := os.ReadDir(a.dir); len(entries) == 0 || len(a.expected) == 0 {
		return nil
	}
	w, err := flyquery.Open(ctx, flyquery.Options{Dir: a.dir, Settings: &a.settings, Events: a.events()})
	if err != nil {
		return err
	}
	defer w.Close()
	cat, err := w.Catalog(ctx)
	if err != nil || slices.ContainsFunc(slices.Collect(maps.Keys(a.expected)), func(name string) bool { return cat.Table(name) == nil }) {
		return err
	}
	taught, err := w.ExportContext(ctx)
	a.borrowed = &flyquery.ContextFile{Name: "the workspace's context", Content: bytes.NewReader(taught)}
	return err
}
