package cmd

import (
	"fmt"

	"flyquery/cmd/internal/present"
	"flyquery/cmd/internal/render"
	"flyquery/cmd/internal/style"
	"flyquery/cmd/internal/table"
	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
)

func (a *app) format() render.Format {
	switch {
	case a.settings.Format != "":
		return render.Format(a.settings.Format)
	case a.term.OutTTY:
		return render.Table
	default:
		return render.CSV
	}
}

// say writes a line of commentary.
func (a *app) say(format string, args ...any) {
	a.term.Note(present.Prose(fmt.Sprintf(format, args...), a.term.NoteWidth()))
}

func (a *app) warn(message string) { a.term.Note(present.Warning(message, a.term.NoteWidth())) }

// events shows waits and progress. A command prints warnings from its result.
func (a *app) events() event.Sink {
	return func(e event.Event) {
		switch e := e.(type) {
		case event.Waiting:
			a.say("%s", e.Reason)
		case event.Started:
			a.term.Status(style.Escape(present.Activity(e)))
		case event.Progress:
			a.term.Status(present.ProgressBar(e.Fraction) + " " + style.Escape(e.Label))
		}
	}
}

// list prints items: as they are in JSON and JSON Lines, and in the other formats as rows under a header.
func list[T any](a *app, items []T, header []string, row func(T) []string) error {
	switch a.format() {
	case render.JSON:
		return render.Value(a.term.Out, append([]T{}, items...))
	case render.JSONL:
		for _, item := range items {
			if err := render.Value(a.term.Out, item); err != nil {
				return err
			}
		}
		return nil
	}
	rows := make([][]string, len(items))
	for i, item := range items {
		rows[i] = row(item)
	}
	return a.printResult(table.OfText(header, rows))
}

// printResult prints a result that is in memory, as rows under a header.
func (a *app) printResult(result catalog.Result) error {
	if a.format() != render.Table {
		return render.Rows(a.term.Out, a.format(), result.Columns, render.Of(result.Rows))
	}
	if len(result.Rows) == 0 && a.term.OutTTY {
		a.term.Note(style.Muted.Render("none"))
		return nil
	}
	return a.printTable(result, 0)
}

// printTable prints aligned columns, whose last rows may be totals.
func (a *app) printTable(result catalog.Result, totals int) error {
	rows := table.New(result)
	rows.MarkTotals(totals)
	shown := rows.Text(table.Fit{Width: a.term.Width()})
	defer a.term.Note(present.LeftOut(shown, seeAll, a.term.NoteWidth()))
	return a.term.Print(shown.Text)
}

// seeAll tells the reader of a table that does not fit how to get the rest.
const seeAll = "--format csv shows all"
