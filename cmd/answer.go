package cmd

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"flyquery/cmd/internal/chart"
	"flyquery/cmd/internal/export"
	"flyquery/cmd/internal/present"
	"flyquery/cmd/internal/render"
	"flyquery/cmd/internal/report"
	"flyquery/cmd/internal/style"
	"flyquery/cmd/internal/table"
	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

// answerFlags say how the rows of ask and sql are laid out, and where they go.
type answerFlags struct {
	maxRows                        int
	output, chart, chartKind, save string
	layout                         catalog.Presentation
}

var chartKinds = append(slices.Clip(chart.Kinds), "none")

func (f *answerFlags) addTo(c *cobra.Command) {
	c.Flags().IntVar(&f.maxRows, "max-rows", 0, "print at most this many rows")
	c.Flags().StringVarP(&f.output, "output", "o", "", "write every row to a `file`: .csv, .tsv, .json, .jsonl, .md, .parquet or .xlsx")
	c.Flags().StringVar(&f.chart, "chart", "", "draw the chart in a `file`: .svg or .png")
	c.Flags().StringVar(&f.chartKind, "chart-kind", "", "the `kind` of chart: "+strings.Join(chartKinds, ", ")+"; by default the one that suits the result")
	c.Flags().StringVar(&f.layout.Title, "title", "", "the `text` that heads the chart, in place of one from the reading")
	c.Flags().BoolVar(&f.layout.Pivot, "pivot", false, "make a column of each value of the last column of labels")
	c.Flags().BoolVar(&f.layout.Total, "total", false, "add totals, computed from the data")
	c.Flags().IntVar(&f.layout.Top, "top", 0, "keep this `number` of the largest groups, and compute the rest as Other")
	c.Flags().StringVar(&f.save, "save", "", "add the answer to a report, a .md `file`, pinned to its query")
	settingFlags(c, c.Flags(), "formatted")
	c.MarkFlagsMutuallyExclusive("max-rows", "output")
	// This fails only for a flag that is missing, or has a completion already.
	_ = c.RegisterFlagCompletionFunc("chart-kind", cobra.FixedCompletions(chartKinds, cobra.ShellCompDirectiveNoFileComp))
}

func (f answerFlags) check() error {
	if f.maxRows < 0 {
		return usagef("--max-rows is %d; give a number above 0, or leave it out for every row", f.maxRows)
	}
	if f.chartKind != "" && !slices.Contains(chartKinds, f.chartKind) {
		return usagef("--chart-kind is %q; choose %s", f.chartKind, strings.Join(chartKinds, ", "))
	}
	if f.layout.Top < 0 {
		return usagef("--top is %d; give a number above 0", f.layout.Top)
	}
	if err := report.CheckPath(f.save); f.save != "" && err != nil {
		return usagef("--save: %w", err)
	}
	if err := export.CheckRowsPath(f.output); f.output != "" && err != nil {
		return usagef("--output: %w", err)
	}
	if err := export.CheckChartPath(f.chart); f.chart != "" && err != nil {
		return usagef("--chart: %w", err)
	}
	return nil
}

// firstRows is how many rows to fetch into memory. Any more are streamed as they are written.
func (a *app) firstRows(f answerFlags) int {
	const held = 10_000
	switch {
	case f.maxRows > 0 || f.output == "" && a.format() == render.Table && !a.term.OutTTY:
		return f.maxRows // a table needs every row to measure its columns
	case a.drawsTable():
		return a.settings.TerminalRows
	}
	return held
}

// drawsTable reports whether a person will read the answer, and not a program.
func (a *app) drawsTable() bool { return a.format() == render.Table && a.term.OutTTY }

// answerPrinter writes one answer of ask or sql.
type answerPrinter struct {
	*app
	flags  answerFlags
	space  *flyquery.Workspace
	answer *catalog.Answer
}

// presented applies the layout flags to an answer. They override any layout that the question asked for.
func (f answerFlags) presented(ctx context.Context, w *flyquery.Workspace, answer *catalog.Answer) (*catalog.Answer, error) {
	f.layout.Chart = catalog.ChartHint(f.chartKind)
	p := report.Overlaid(answer.Presentation, f.layout)
	if f.chart != "" && p.Chart == "" {
		p.Chart = catalog.ChartAuto
	}
	if p == answer.Presentation {
		return answer, nil
	}
	return w.Present(ctx, answer, p)
}

func (a *app) printAnswer(ctx context.Context, w *flyquery.Workspace, answer *catalog.Answer, flags answerFlags) error {
	answer, err := flags.presented(ctx, w, answer)
	if err != nil {
		return err
	}
	all := *answer                                             // writing JSON may change the answer's Truncated
	if flags.maxRows > 0 && len(answer.Rows) > flags.maxRows { // a layout holds every row
		answer.Rows, answer.Truncated, answer.TotalRows = answer.Rows[:flags.maxRows], true, 0
	}
	p := answerPrinter{a, flags, w, answer}
	rows := func(each func(catalog.Row) error) error { return w.Stream(ctx, &all, each) }
	if flags.maxRows > 0 {
		rows = render.Of(answer.Rows)
	}
	switch {
	case flags.output != "":
		err = p.toFile(ctx)
	case a.drawsTable():
		err = p.toScreen()
	default:
		err = p.toProgram(rows)
	}
	if err == nil && flags.chart != "" {
		err = p.toChart(ctx, all)
	}
	if err == nil && flags.save != "" {
		err = p.toReport(ctx, &all)
	}
	return err
}

func (p answerPrinter) toChart(ctx context.Context, answer catalog.Answer) error {
	if limit := p.flags.maxRows; limit > 0 && (p.answer.Truncated || answer.Plot == nil) { // --max-rows limits the chart too
		plot := *cmp.Or(answer.Plot, &answer.Result)
		plot.Rows, plot.Truncated = plot.Rows[:min(limit, len(plot.Rows))], p.answer.Truncated
		answer.Plot = &plot
	}
	if err := export.Chart(ctx, &answer, p.flags.chart, p.settings.Terminal); err != nil {
		return err
	}
	p.say("wrote the chart to %s", p.flags.chart)
	return nil
}

func (p answerPrinter) toReport(ctx context.Context, answer *catalog.Answer) error {
	warnings, err := report.Save(ctx, p.space, p.flags.save, answer)
	if err != nil {
		return err
	}
	p.term.Note(present.Warnings(warnings, p.term.NoteWidth()))
	p.say("added the answer to %s", p.flags.save)
	return nil
}

// summaryAlone reports whether --display hides the rows. A query that was written by hand has no summary.
func (p answerPrinter) summaryAlone() bool {
	return p.settings.Display == "model" && p.answer.Question != ""
}

func (p answerPrinter) toScreen() error {
	width := p.term.Width()
	body := present.NewBody(p.answer, present.Layout{Fit: table.Fit{Width: width}, Display: p.settings.Display, MaxBars: p.settings.ChartBars, Hint: seeAll})
	if err := p.term.Print(present.Paragraphs(present.Reading(p.answer, width), body.String())); err != nil {
		return err
	}
	p.term.Note("\n" + p.remarks(p.answer.Truncated))
	return nil
}

func (p answerPrinter) toFile(ctx context.Context) error {
	p.term.Note(present.Reading(p.answer, p.term.NoteWidth()))
	p.term.Status("writing " + style.Escape(p.flags.output))
	written, err := export.Rows(ctx, p.space, p.answer, p.flags.output, p.settings.Formatted)
	if err != nil {
		return err
	}
	p.answer.Warnings = append(p.answer.Warnings, written.Warnings...)
	p.term.Note(p.remarks(false))
	p.say("%s", written)
	return nil
}

func (p answerPrinter) toProgram(rows render.Source) (err error) {
	answer, format, width := p.answer, p.format(), p.term.NoteWidth()
	p.term.Note(present.Reading(answer, width))
	cut := answer.Truncated && p.flags.maxRows > 0
	finite := render.WarnOfNonFinite(rows, func(w catalog.Warning) { answer.Warnings = append(answer.Warnings, w) })
	switch {
	case format == render.JSON && p.summaryAlone():
		answer.Truncated = len(answer.Rows) > 0
		err = render.Answer(p.term.Out, answer, render.Of(nil))
	case format == render.JSON:
		answer.Truncated = cut
		err = render.Answer(p.term.Out, answer, finite)
	case p.summaryAlone():
		err = p.term.Print(present.Prose(answer.Summary, 0))
	case format == render.Table:
		err = p.printTable(answer.Result, answer.TotalRows)
	case format == render.Markdown && p.settings.Formatted:
		err = render.FormattedMarkdown(p.term.Out, answer, rows)
	case format == render.JSONL:
		err = render.Rows(p.term.Out, format, answer.Columns, finite)
	default:
		err = render.Rows(p.term.Out, format, answer.Columns, rows)
	}
	if err != nil {
		return err
	}
	if p.settings.Display == "both" && format != render.JSON {
		p.term.Note(present.Prose(answer.Summary, width))
	}
	p.term.Note(p.remarks(cut))
	return nil
}

// remarks are what follows the rows: doubts, any cut, and who answered.
func (p answerPrinter) remarks(cut bool) string {
	width := p.term.NoteWidth()
	lines := []string{present.Clarification(p.answer, width), present.Suggestions(p.answer, width), present.Warnings(p.answer.Warnings, width)}
	if cut && !p.summaryAlone() {
		mend := "--max-rows N, --output FILE or a pipe gives more"
		if p.flags.maxRows > 0 {
			mend = "leave out --max-rows for all"
		}
		lines = append(lines, present.Aside("cut at "+style.Count(len(p.answer.Rows), "row")+"; "+mend, width))
	}
	if onScreen := p.drawsTable() && p.flags.output == ""; onScreen || p.answer.Question != "" {
		lines = append(lines, present.Footer(p.answer, onScreen, width))
	}
	return present.Lines(lines...)
}
