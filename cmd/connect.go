package cmd

import (
	"context"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"flyquery/cmd/internal/present"
	"flyquery/cmd/internal/render"
	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

func newConnect(a *app) *cobra.Command {
	var options flyquery.ConnectOptions
	c := &cobra.Command{
		Use:   "connect [URL]",
		Short: "Ask PostgreSQL, MySQL or Trino where the data is",
		Long: `Reads a server's tables, comments and keys, profiles each table from a sample
and the server's statistics, and finds joins. The rows stay on the server. Run
again, with or without the URL, it reports schema changes.

  postgres://[USER@]HOST[:PORT]/DATABASE[?schema=A,B]   PGPASSWORD or ~/.pgpass
  mysql://[USER@]HOST[:PORT]/DATABASE[,OTHER]           MYSQL_PWD or ~/.my.cnf
  http[s]://[USER@]HOST[:PORT]/CATALOG/SCHEMA           FLYQUERY_TRINO_PASSWORD
                                                        or FLYQUERY_TRINO_TOKEN

The password comes from the place on the right, and is sent only to a server
that you have given to this command. Use an account that can only read.
"flyquery ingest URL" copies the tables into the workspace instead.`,
		Example: `  flyquery connect postgres://ana@db.example.com/shop
  flyquery connect 'mysql://ana@db.example.com/shop?ssl-mode=VERIFY_IDENTITY'
  flyquery connect https://ana@trino.example.com/lake/sales
  flyquery connect`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(c *cobra.Command, args []string) error {
			if len(args) == 1 {
				options.URL = args[0]
			}
			return runConnect(c.Context(), a, options)
		},
	}
	c.Flags().BoolVar(&options.Count, "count", false, "count the rows of large tables, which may scan them in full")
	c.Flags().BoolVar(&options.Replace, "replace", false, "take this schema in place of the one that the workspace is connected to")
	settingFlags(c, c.Flags(), "server_sample_rows", "trino_sample_rows", "trino_ca_file")
	return c
}

func runConnect(ctx context.Context, a *app, options flyquery.ConnectOptions) error {
	open := a.open
	if options.URL != "" {
		if err := flyquery.CheckURL(options.URL); err != nil {
			return &usageError{err}
		}
		open = a.create
	}
	w, err := open(ctx)
	if err != nil {
		return err
	}
	options.Events = a.events()
	connected, err := w.Connect(ctx, options)
	if err != nil {
		return err
	}
	a.sayConnected(connected)
	if a.format() == render.JSON {
		return render.Value(a.term.Out, connected)
	}
	known, err := w.Catalog(ctx)
	if err != nil {
		return err
	}
	return list(a, connected.Tables, []string{"table", "rows", "changes"}, func(t catalog.Ingested) []string {
		rows := strconv.FormatInt(t.Rows, 10)
		if stored := known.Table(t.Table); stored != nil && stored.RowsAtLeast {
			rows += "+"
		}
		return []string{t.Table, rows, strconv.Itoa(len(t.Changes))}
	})
}

func (a *app) sayConnected(connected *flyquery.Connected) {
	width := a.term.NoteWidth()
	a.term.Note(present.Done("connected to "+connected.Server, width))
	for _, name := range connected.RemovedTables {
		a.say("%s is gone from the server", name)
	}
	notable := slices.DeleteFunc(slices.Clone(connected.Tables), func(t catalog.Ingested) bool { return len(t.Changes)+len(t.Warnings) == 0 })
	a.term.Note(present.Lines(present.Ingested(notable, width), present.Warnings(connected.Warnings, width)))
}
