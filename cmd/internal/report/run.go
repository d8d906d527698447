package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"flyquery/cmd/internal/chart"
	"flyquery/cmd/internal/export"
	"flyquery/cmd/internal/render"
	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/settings"
)

// Runner answers the questions of reports.
type Runner struct {
	Workspace *flyquery.Workspace
	Settings  settings.Settings
	Params    map[string]string // in place of a report's defaults
	Events    event.Sink
}

// Document is a report with its answers, ready to be written.
type Document struct {
	// Warnings are for whoever runs the report. Those that its readers need are in the document too.
	Warnings []string

	file     *File
	space    *flyquery.Workspace
	sections []section
	rowLimit int
	day      time.Time
}

// section is Markdown prose, or an answer.
type section struct {
	prose  string
	answer *catalog.Answer
	chart  *chart.Chart // or nil
	table  bool         // it is shown, and not folded away
}

// Overlaid returns a presentation with the choices of another on top.
func Overlaid(p, top catalog.Presentation) catalog.Presentation {
	return catalog.Presentation{
		Title: cmp.Or(top.Title, p.Title), Chart: cmp.Or(top.Chart, p.Chart), Top: cmp.Or(top.Top, p.Top),
		Pivot: top.Pivot || p.Pivot, Total: top.Total || p.Total,
	}
}

// Run answers every question. Its error names each one that failed.
func (r Runner) Run(ctx context.Context, f *File) (_ *Document, err error) {
	if r.Params, err = f.paramsWith(r.Params); err != nil {
		return nil, err
	}
	d := &Document{file: f, space: r.Workspace, rowLimit: r.Settings.ReportRows, day: time.Now()}
	if today, err := time.Parse(time.DateOnly, r.Settings.Today); err == nil {
		d.day = today
	}
	var faults []error
	unpinned := 0
	for _, p := range f.parts {
		s, err := r.section(ctx, f, p)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		d.sections, faults = append(d.sections, s), append(faults, f.failure(p, err))
		if p.question != "" && !p.sql && f.pinOf(p.question) == nil {
			unpinned++
		}
		d.warnOf(s.answer, p)
	}
	if unpinned > 0 {
		d.Warnings = append(d.Warnings, fmt.Sprintf("%s had no pin, and could be read another way next time; `flyquery report pin %s` mends that", style.Count(unpinned, "question"), f.Path))
	}
	return d, errors.Join(faults...)
}

// warnOf passes on an answer's warnings, each once for the report.
func (d *Document) warnOf(a *catalog.Answer, p part) {
	if a == nil {
		return
	}
	for _, w := range a.Warnings {
		if !slices.ContainsFunc(d.Warnings, func(said string) bool { return strings.HasSuffix(said, w.Message) }) {
			d.Warnings = append(d.Warnings, fmt.Sprintf("line %d: %s", p.line, w.Message))
		}
	}
}

var placeholder = regexp.MustCompile(`\{\{[^{}\n]+\}\}`)

// paramsWith lays values over the defaults. It refuses a name that the report never uses, which would silently change nothing.
func (f *File) paramsWith(given map[string]string) (map[string]string, error) {
	params := map[string]string{}
	maps.Copy(params, f.Params)
	used := strings.Join(placeholder.FindAllString(f.body, -1), " ")
	for name, value := range given {
		if _, known := f.Params[name]; !known && !regexp.MustCompile(`[{ ]`+regexp.QuoteMeta(name)+`[} ]`).MatchString(used) {
			return nil, &catalog.NotFoundError{Kind: "parameter", Name: name, Known: slices.Sorted(maps.Keys(f.Params))}
		}
		params[name] = value
	}
	maps.DeleteFunc(params, func(_, value string) bool { return value == "" })
	return params, nil
}

func (f *File) failure(p part, err error) error {
	switch {
	case err == nil:
		return nil
	case p.question == "":
		return f.fault(p.line, err)
	}
	return f.fault(p.line, fmt.Errorf("%s: %w", quoted(p.question), err))
}

func quoted(question string) string {
	return "“" + style.Cut(strings.Join(strings.Fields(question), " "), 80) + "”"
}

func (r Runner) section(ctx context.Context, f *File, p part) (s section, err error) {
	const shortTable = 15
	if p.question == "" {
		s.prose = placeholder.ReplaceAllStringFunc(p.prose, func(name string) string {
			value, fault := r.Workspace.Fill(ctx, name, r.Params)
			err = cmp.Or(err, fault)
			return render.MarkdownText(style.Escape(value))
		})
		return s, err
	}
	a, err := r.answer(ctx, f, p)
	if err != nil {
		return s, err
	}
	layout := a.Presentation
	if saved := f.pinOf(p.question); saved != nil {
		layout = saved.Layout
	}
	layout = Overlaid(layout, p.layout)
	asked := slices.Contains(chart.Kinds, string(layout.Chart))
	if layout.Chart == "" && !layout.Pivot {
		layout.Chart = catalog.ChartAuto
	}
	if layout.Title, err = r.Workspace.Fill(ctx, layout.Title, r.Params); err != nil {
		return s, err
	}
	if a, err = r.Workspace.Present(ctx, a, layout); err != nil {
		return s, err
	}
	if i := slices.IndexFunc(a.Warnings, func(w catalog.Warning) bool { return w.Code == "not_presented" }); i >= 0 {
		return s, errors.New(a.Warnings[i].Message)
	}
	f.giveCurrency(a)
	if a.Title == "" && a.Question != "" {
		a.Title = capitalised(strings.ReplaceAll(a.Question, "\n", ", "))
	}
	if len(a.Rows) > 0 && (asked || layout.Chart == catalog.ChartAuto && suitsChart(a)) {
		if s.chart, err = export.Arrange(a, r.Settings.Terminal); err != nil && asked {
			return s, fmt.Errorf("no chart: %w", err)
		}
	}
	s.answer, a.Title = a, style.Escape(cmp.Or(a.Title, defaultTitle(a, s.chart)))
	s.table = s.chart == nil || a.TotalRows > 0 || layout.Pivot || lead(a) != "" || !s.chart.Whole() && len(a.Rows) <= shortTable
	if p.table != nil && s.chart != nil {
		s.table = *p.table
	}
	return s, nil
}

// suitsChart takes the answer's hint, and adds lines for an amount by time and a category. Many bars read better as a table.
func suitsChart(a *catalog.Answer) bool {
	const mostBars = 25
	if a.ChartHint == catalog.ChartTable && len(a.Columns) == 3 && a.Columns[2].Kind.Numeric() && len(a.Rows) > 5 {
		return a.Columns[0].Kind.Temporal() && a.Columns[1].Kind == catalog.KindText || a.Columns[1].Kind.Temporal() && a.Columns[0].Kind == catalog.KindText
	}
	return slices.Contains(chart.Kinds, string(a.ChartHint)) && (a.ChartHint != catalog.ChartBar || len(a.Rows) <= mostBars)
}

// defaultTitle is for SQL that is too involved to read a title from.
func defaultTitle(a *catalog.Answer, drawn *chart.Chart) string {
	if drawn != nil {
		return drawn.Title()
	}
	var labels []string
	for _, field := range a.Columns {
		labels = append(labels, style.Label(field))
	}
	return strings.Join(labels, " · ")
}

// giveCurrency gives the report's currency to money whose own is not known.
func (f *File) giveCurrency(a *catalog.Answer) {
	for _, fields := range [][]catalog.Field{a.Columns, cmp.Or(a.Plot, &a.Result).Columns} {
		for i, field := range fields {
			if field.Unit == (catalog.Unit{Kind: catalog.UnitMoney}) {
				fields[i].Unit.Name = f.Currency
			}
		}
	}
}

// answer runs a question's pin, or else asks it, turn by turn.
func (r Runner) answer(ctx context.Context, f *File, p part) (a *catalog.Answer, err error) {
	rerun := flyquery.RerunOptions{Params: r.Params, MaxRows: r.Settings.ChartFileRows, Events: r.Events}
	if p.sql {
		rerun.Pin.SQL = p.question
		return r.Workspace.Rerun(ctx, rerun)
	} else if saved := f.pinOf(p.question); saved != nil {
		rerun.Pin = saved.Pin
		return r.Workspace.Rerun(ctx, rerun)
	}
	for turn := range strings.SplitSeq(p.question, "\n") {
		if turn, err = r.Workspace.Fill(ctx, turn, r.Params); err != nil {
			return nil, err
		}
		if a, err = r.Workspace.Ask(ctx, flyquery.AskOptions{Question: turn, After: a, MaxRows: rerun.MaxRows, Events: r.Events}); err != nil {
			return nil, err
		}
		if len(a.Choices) > 0 && !a.Status.Answered() {
			return nil, fmt.Errorf("%s Ask it in the REPL, pick a reading, and /save it", strings.Join(a.Clarification, " "))
		} else if !a.Status.Answered() {
			return nil, errors.New("it was declined. " + strings.Join(a.Clarification, " "))
		}
	}
	return a, nil
}

// ownWarnings are of no use to readers: they are about the workspace or the model, or the summary says the same.
var ownWarnings = []string{"unapproved_join", "source_changed", "mended", "planner_answered", "example_skipped", "not_recorded", "summary_replaced", "model_unavailable", "no_driver"}

// remarks are what a reader must see with an answer.
func remarks(a *catalog.Answer) (lines []string) {
	for _, w := range a.Warnings {
		if !slices.Contains(ownWarnings, w.Code) {
			lines = append(lines, sentence(w.Message))
		}
	}
	return lines
}

// notes say how an answer was worked out.
func notes(a *catalog.Answer) (lines []string) {
	for _, line := range append([]string{a.Reading}, a.Assumptions...) {
		if line != "" {
			lines = append(lines, sentence(line))
		}
	}
	if p := a.Presentation; p.Total || p.Top > 0 {
		lines = append(lines, "Totals and Other are computed from the data by the same rule as the rows.")
	}
	return lines
}

// advice is the end of a message that tells its reader which command to run.
var advice = regexp.MustCompile("[;:.] [^;:.`]*`flyquery .*$")

func sentence(message string) string {
	return capitalised(style.Escape(strings.TrimRight(advice.ReplaceAllString(message, ""), ". ")) + ".")
}

func capitalised(text string) string {
	_, first := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:first]) + text[first:]
}

// shown cuts an answer to the rows that a page holds, keeping its totals, and says so.
func (d *Document) shown(a *catalog.Answer) (_ *catalog.Answer, cut string) {
	rows := len(a.Rows) - a.TotalRows
	if rows <= d.rowLimit && !a.Truncated {
		return a, ""
	}
	count := style.Count(rows, "row")
	if a.Truncated {
		count = "more than " + count
	}
	part := *a
	part.Rows = slices.Concat(a.Rows[:min(rows, d.rowLimit)], a.Rows[rows:])
	return &part, fmt.Sprintf("The first %s of %s.", style.Integer(min(rows, d.rowLimit)), count)
}

// footer says when the report was run.
func (d *Document) footer() string { return "Prepared on " + d.day.Format("2 January 2006") + "." }
