package cmd

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

type ingestOptions struct {
	flyquery.IngestOptions
	headerRows, skipFooter int
}

func newIngest(a *app) *cobra.Command {
	var o ingestOptions
	c := &cobra.Command{
		Use:   "ingest PATH...",
		Short: "Load files, a folder, or - for standard input",
		Long: `Load CSV, TSV, XLSX, JSON, JSON Lines or Parquet, packed with gzip or not.

Each file becomes a table named after it. Loading the same name again makes a
new snapshot, and lists the columns that changed. Whatever is left out or in
doubt is reported, with the flag that settles it. A table remembers such flags.`,
		Example: `  flyquery ingest sales.csv customers.xlsx
  flyquery ingest exports/
  flyquery ingest march.csv --table sales --append --strict
  flyquery ingest payments.csv --date-order dmy --type account=text`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(c *cobra.Command, paths []string) error {
			o.Paths = paths
			if c.Flags().Changed("header-rows") {
				o.Load.HeaderRows = &o.headerRows
			}
			if c.Flags().Changed("skip-footer") {
				o.Load.SkipFooter = &o.skipFooter
			}
			return runIngest(c.Context(), a, o.IngestOptions)
		},
	}
	o.addFlags(c.Flags())
	// This fails only for a flag that is missing, or has a completion already.
	_ = c.RegisterFlagCompletionFunc("table", a.complete((*catalog.Catalog).TableNames))
	return c
}

func (o *ingestOptions) addFlags(flags *pflag.FlagSet) {
	flags.SortFlags = false
	flags.StringVar(&o.Table, "table", "", "load all the files as the table of this `name`")
	flags.BoolVar(&o.Append, "append", false, "add rows; a file that was appended before replaces its own")
	flags.BoolVar(&o.Strict, "strict", false, "fail on a doubt, a removed or retyped column, or a file with no rows")
	flags.Var(pairsFlag{&o.Renames}, "rename", "say that the file has renamed a column; repeatable (`OLD=NEW`)")
	flags.StringVar(&o.Load.Sheet, "sheet", "", "load only the sheet of this `name`")
	flags.StringVar(&o.Load.Records, "records", "", "the dotted `path` of the records in a JSON document, or . for the document")
	flags.StringVar(&o.Load.Encoding, "encoding", "", "the text's encoding, by a `name` such as windows-1252")
	flags.StringVar(&o.Load.Delimiter, "delimiter", "", "the `character` between fields, or tab, space or none")
	flags.StringVar(&o.Load.Quote, "quote", "", "the `style` of quoting: double, single, backslash or none")
	flags.IntVar(&o.Load.HeaderRow, "header-row", 0, "the `line` on which the table starts")
	flags.IntVar(&o.headerRows, "header-rows", 0, "the `number` of rows that name the columns; 0 for none")
	flags.IntVar(&o.skipFooter, "skip-footer", 0, "the `number` of filled lines at the end that are not data")
	flags.StringVar(&o.Load.Ragged, "ragged", "", "`pad` keeps rows with too few fields; skip leaves out every malformed row")
	flags.StringVar(&o.Load.Decimal, "decimal", "", "the decimal `mark`: point or comma")
	flags.StringVar(&o.Load.DateOrder, "date-order", "", "the `order` of a date like 03/04/2024: dmy, mdy or ymd")
	flags.StringArrayVar(&o.Load.Nulls, "null", nil, "a `value` that means missing; repeatable")
	flags.Var(pairsFlag{&o.Load.Types}, "type", "read a column as text, number, date or boolean; repeatable (`COLUMN=TYPE`)")
	flags.BoolVar(&o.Load.KeepSpaces, "keep-spaces", false, "keep text exactly as it is, with any spaces around it")
	flags.BoolVar(&o.Forget, "forget", false, "set aside the flags that the table remembers")
}

// pairsFlag collects KEY=VALUE. Unlike pflag's own, it allows a comma in either.
type pairsFlag struct{ pairs *map[string]string }

func (pairsFlag) String() string { return "" }
func (pairsFlag) Type() string   { return "pair" }

func (f pairsFlag) Set(pair string) error {
	key, value, _ := strings.Cut(pair, "=")
	if key == "" || value == "" {
		return fmt.Errorf("write it with one = between two names")
	}
	if *f.pairs == nil {
		*f.pairs = map[string]string{}
	}
	(*f.pairs)[key] = value
	return nil
}

func runIngest(ctx context.Context, a *app, options flyquery.IngestOptions) error {
	if err := options.Load.Validate(); err != nil {
		return &usageError{err}
	}
	w, err := a.create(ctx)
	if err != nil {
		return err
	}
	options.Stdin, options.Events = a.term.In, a.events()
	results, err := w.Ingest(ctx, options)
	if err != nil {
		return err
	}
	a.warnOfLoads(results)
	return list(a, results, []string{"table", "rows", "status"}, func(r catalog.Ingested) []string {
		return []string{r.Table, strconv.FormatInt(r.Rows, 10), strconv.FormatBool(r.Changed)}
	})
}

func (a *app) warnOfLoads(results []catalog.Ingested) {
	for _, result := range results {
		for _, warning := range result.Warnings {
			a.warn(warning.Message)
		}
	}
}
