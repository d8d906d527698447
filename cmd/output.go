package cmd

import (
	"context"
	"fmt"

	"flyquery/cmd/internal/render"
	"flyquery/cmd/internal/style"
	"flyquery/cmd/internal/table"
	"flyquery/cmd/internal/term"
	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/flyquery"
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
	fmt.Fprintln(a.term.Err, style.EscapeLines(fmt.Sprintf(format, args...)))
}

func (a *app) warn(message string) { a.say("warning: %s", message) }

// events shows waits and progress. A command prints warnings from its result.
func (a *app) events() event.Sink {
	return func(e event.Event) {
		if waiting, ok := e.(event.Waiting); ok {
			a.say("%s", waiting.Reason)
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
	var result catalog.Result
	for _, name := range header {
		result.Columns = append(result.Columns, catalog.Field{Name: name, Kind: catalog.KindText})
	}
	for _, item := range items {
		var cells catalog.Row
		for _, cell := range row(item) {
			cells = append(cells, catalog.Value{Kind: catalog.KindText, Text: cell})
		}
		result.Rows = append(result.Rows, cells)
	}
	return a.printResult(result)
}

func (a *app) printResult(result catalog.Result) error {
	if a.format() != render.Table {
		return render.Rows(a.term.Out, a.format(), result.Columns, render.Of(result.Rows))
	}
	_, err := fmt.Fprintln(term.Styled(a.term.Out), table.New(result).Text(table.Fit{Width: a.term.Width()}).Text)
	return err
}

// printAnswer prints an answer's rows.
func (a *app) printAnswer(_ context.Context, _ *flyquery.Workspace, answer *catalog.Answer) error {
	if a.format() == render.JSON {
		return render.Value(a.term.Out, answer)
	}
	return a.printResult(answer.Result)
}
