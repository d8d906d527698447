package cmd

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"flyquery/cmd/internal/present"
	"flyquery/cmd/internal/render"
	"flyquery/cmd/internal/repl/shell"
	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

type ingestOptions struct{ flyquery.IngestOptions }

func newIngest(a *app) *cobra.Command {
	var o ingestOptions
	c := &cobra.Command{
		Use:   "ingest PATH...",
		Short: "Load files, a folder, or - for standard input",
		Long: `Load CSV, TSV, XLSX, XLS, ODS, JSON, JSON Lines, Parquet, SQLite or a web page's
tables, packed with gzip or zip or not.
A URL as for "flyquery connect" copies the tables of that server.

Each file becomes a table named after it. Loading the same name again makes a
new snapshot, and lists the columns that changed. Whatever is left out or in
doubt is reported, with the flag that settles it. A table remembers such flags.`,
		Example: `  flyquery ingest sales.csv customers.xlsx
  flyquery ingest exports/
  flyquery ingest postgres://ana@db.example.com/shop --tables orders,customers
  flyquery ingest march.csv --table sales --append --strict
  flyquery ingest payments.csv --date-order dmy --type account=text
  flyquery ingest april.csv --table sales --append --key order_id
  flyquery ingest budget.xlsx --unpivot 2021..2024 --names-to year --values-to amount`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(c *cobra.Command, paths []string) error {
			o.Paths = shell.Expand(paths)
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
	flags.StringSliceVar(&o.Tables, "tables", nil, "copy only the tables of these `names` from a server")
	flags.BoolVar(&o.Append, "append", false, "add rows; a file that was appended before replaces its own")
	flags.BoolVar(&o.Strict, "strict", false, "fail on a doubt, a removed or retyped column, or a file with no rows")
	flags.Var(pairsFlag{&o.Renames}, "rename", "say that the file has renamed a column; repeatable (`OLD=NEW`)")
	flags.StringVar(&o.Load.Sheet, "sheet", "", "load only the sheet, SQLite table or zipped file of this `name`")
	flags.StringVar(&o.Load.Records, "records", "", "the dotted `path` of the records in a JSON document, or . for the document")
	flags.StringVar(&o.Load.Encoding, "encoding", "", "the text's encoding, by a `name` such as windows-1252")
	flags.StringVar(&o.Load.Delimiter, "delimiter", "", "the `character` between fields, or tab, space or none")
	flags.StringVar(&o.Load.Quote, "quote", "", "the `style` of quoting: double, single, backslash or none")
	flags.IntVar(&o.Load.HeaderRow, "header-row", 0, "the `line` on which the table starts")
	flags.Var(optionalFlag{&o.Load.HeaderRows}, "header-rows", "the `number` of rows that name the columns; 0 for none")
	flags.Var(optionalFlag{&o.Load.LabelRows}, "label-rows", "the `number` of rows under the header that describe the columns")
	flags.BoolVar(&o.Load.OneTable, "one-table", false, "read a file or sheet as one table, though it seems to hold several")
	flags.Var(optionalFlag{&o.Load.SkipFooter}, "skip-footer", "the `number` of filled lines at the end that are not data")
	flags.StringVar(&o.Load.Ragged, "ragged", "", "`pad` keeps rows with too few fields; skip leaves out rows with too few or too many")
	flags.StringVar(&o.Load.Decimal, "decimal", "", "the decimal `mark`: point or comma")
	flags.StringVar(&o.Load.DateOrder, "date-order", "", "the `order` of a date like 03/04/2024: dmy, mdy or ymd")
	flags.StringArrayVar(&o.Load.Nulls, "null", nil, "a `value` that means missing; repeatable")
	flags.Var(pairsFlag{&o.Load.Types}, "type", "read a column as text, number, date or boolean; repeatable (`COLUMN=TYPE`)")
	flags.BoolVar(&o.Load.KeepSpaces, "keep-spaces", false, "keep text exactly as it is, with any spaces around it")
	flags.Var(pairsFlag{&o.Load.Coerce}, "coerce", "like --type, but a value that does not fit is missing; repeatable (`COLUMN=TYPE`)")
	flags.Var(spellingFlag{&o.Load.Map}, "map", "replace one spelling of a value by another; repeatable (`COLUMN:OLD=NEW`)")
	flags.StringSliceVar(&o.Load.Key, "key", nil, "the `columns` by which a later file's rows replace an earlier one's")
	flags.BoolVar(&o.Load.Dedupe, "dedupe", false, "drop each row that is the same as an earlier one")
	flags.StringSliceVar(&o.Load.Unpivot, "unpivot", nil, "make rows of these `columns`; FIRST..LAST is a range")
	flags.StringVar(&o.Load.NamesTo, "names-to", "", "the `column` for the headers that --unpivot takes (default name)")
	flags.StringVar(&o.Load.ValuesTo, "values-to", "", "the `column` for their values (default value)")
	flags.BoolVar(&o.Forget, "forget", false, "set aside the flags that the table remembers")
}

// optionalFlag is an integer flag that tells "not given" from 0.
type optionalFlag struct{ number **int }

func (optionalFlag) String() string { return "" }
func (optionalFlag) Type() string   { return "int" }

func (f optionalFlag) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil {
		return errors.New("it must be a whole number")
	}
	*f.number = &n
	return nil
}

// pairsFlag collects KEY=VALUE. Unlike pflag's own, it allows a comma in either.
type pairsFlag struct{ pairs *map[string]string }

func (pairsFlag) String() string { return "" }
func (pairsFlag) Type() string   { return "pair" }

func (f pairsFlag) Set(pair string) error {
	key, value, _ := strings.Cut(pair, "=")
	if key == "" || value == "" {
		return errors.New("write it with one = between two names")
	}
	if *f.pairs == nil {
		*f.pairs = map[string]string{}
	}
	(*f.pairs)[key] = value
	return nil
}

// spellingFlag collects COLUMN:OLD=NEW. OLD may hold a colon or an equals sign, and an empty NEW is a missing value.
type spellingFlag struct{ columns *map[string]map[string]string }

func (spellingFlag) String() string { return "" }
func (spellingFlag) Type() string   { return "spelling" }

func (f spellingFlag) Set(rule string) error {
	column, pair, _ := strings.Cut(rule, ":")
	at := strings.LastIndex(pair, "=")
	if column == "" || at < 1 {
		return errors.New("write it as COLUMN:OLD=NEW")
	}
	added := catalog.LoadOptions{Map: map[string]map[string]string{column: {strings.TrimSpace(pair[:at]): pair[at+1:]}}}
	*f.columns = catalog.LoadOptions{Map: *f.columns}.With(added).Map
	return nil
}

func runIngest(ctx context.Context, a *app, options flyquery.IngestOptions) error {
	if err := options.Load.Validate(); err != nil {
		return &usageError{err}
	}
	for _, path := range options.Paths { // a mistyped path should not leave a new workspace behind
		if flyquery.IsURL(path) {
			if err := flyquery.CheckURL(path); err != nil && !strings.HasPrefix(path, "http") {
				return &usageError{err}
			}
		} else if _, err := os.Stat(path); path != "-" && errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot read %s: no such file or folder", path)
		}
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
	if err := a.printIngested(results); err != nil {
		return err
	}
	a.suggestAfterIngest(results)
	return nil
}

func (a *app) printIngested(results []catalog.Ingested) error {
	if a.format() == render.Table && a.term.OutTTY {
		return a.term.Print(present.Ingested(results, a.term.Width()))
	}
	a.warnOfLoads(results)
	for _, r := range results {
		if len(r.Changes) > 0 {
			r.Warnings = nil
			a.term.Note(present.Ingested([]catalog.Ingested{r}, a.term.NoteWidth()))
		}
	}
	return list(a, results, []string{"table", "changed", "rows", "previous_rows"}, func(r catalog.Ingested) []string {
		return []string{r.Table, strconv.FormatBool(r.Changed), strconv.FormatInt(r.Rows, 10), strconv.FormatInt(r.PreviousRows, 10)}
	})
}

func (a *app) suggestAfterIngest(results []catalog.Ingested) {
	for _, r := range results {
		for _, c := range r.Changes {
			if c.Change == catalog.ChangeRenamedCandidate {
				a.say("Is %s.%s now %s? Run `flyquery schema-changes confirm %d`, or `reject %[4]d`.", r.Table, c.Column, c.NewColumn, c.ID)
			}
		}
	}
	isNew := func(r catalog.Ingested) bool { return r.Changed && r.PreviousRows == 0 }
	if a.settings.Model == "" && a.settings.DescribeModel == "" && slices.ContainsFunc(results, isNew) {
		a.say("No model is named, so describing the columns was skipped; `flyquery ask` works without it.")
	}
}

func (a *app) warnOfLoads(results []catalog.Ingested) {
	for _, result := range results {
		for _, warning := range result.Warnings {
			a.warn(warning.Message)
		}
	}
}
