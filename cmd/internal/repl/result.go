package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"flyquery/cmd/internal/chart"
	"flyquery/cmd/internal/export"
	"flyquery/cmd/internal/present"
	"flyquery/cmd/internal/render"
	"flyquery/cmd/internal/repl/shell"
	"flyquery/cmd/internal/sqltext"
	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/flyquery"
)

var errNoResult = errors.New("there is no result yet; ask a question first")

// lastSQL is the last query that was tried, whether or not it ran.
func (m *model) lastSQL() (string, error) {
	for _, a := range []*catalog.Answer{m.asked, m.last} {
		if a != nil && a.SQL != "" {
			return a.SQL, nil
		}
		if a != nil && len(a.Candidates) > 0 {
			return a.Candidates[0].SQL, nil
		}
	}
	return "", errors.New("there is no SQL yet; ask a question, or write /sql SELECT …")
}

func (m *model) sqlCommand(query string) tea.Cmd {
	if query != "" {
		return m.sql(query)
	}
	query, err := m.lastSQL()
	if err != nil {
		return m.fail(err)
	}
	m.print(sqltext.Highlight(query))
	return nil
}

func (m *model) edit(string) tea.Cmd {
	query, err := m.lastSQL()
	if err != nil {
		return m.fail(err)
	}
	m.editor.set("/sql "+sqltext.Lines(query), "")
	return nil
}

func completeChart(ctx context.Context, data *source, text string) []choice {
	if kind, path, found := strings.Cut(text, " "); found {
		return prefixed(kind+" ", completePath(ctx, data, path))
	}
	return oneOf(chart.Kinds...)(ctx, data, text)
}

func (m *model) chart(argument string) tea.Cmd {
	if m.last == nil {
		return m.fail(errNoResult)
	}
	kind := catalog.ChartAuto
	if word, path, _ := strings.Cut(argument, " "); slices.Contains(chart.Kinds, word) {
		kind, argument = catalog.ChartHint(word), strings.TrimSpace(path)
	}
	if path := shell.OnePath(argument); export.IsImage(path) {
		return m.saveChart(kind, path)
	} else if path != "" {
		return m.fail(fmt.Errorf("%q is not %s, or a file that ends with .svg or .png", argument, strings.Join(chart.Kinds, ", ")))
	}
	last, bars := m.last, m.settings.ChartBars
	return m.onData("drawing", func(ctx context.Context, s session) (change, error) {
		answer, err := s.space.Present(ctx, last, withChart(last.Presentation, kind))
		if err != nil {
			return nil, err
		}
		drawn, err := present.Chart(answer, bars)
		if err != nil {
			return nil, fmt.Errorf("no chart: %w", err)
		}
		return func(m *model) tea.Cmd {
			m.replaceLast(answer) // so that a saved chart is of this kind
			m.print(drawn.Text(m.textWidth()))
			return nil
		}, nil
	})
}

// withChart asks for a kind of chart. ChartAuto leaves one that was chosen before.
func withChart(p catalog.Presentation, kind catalog.ChartHint) catalog.Presentation {
	if kind != catalog.ChartAuto || p.Chart == "" || p.Chart == catalog.ChartNone {
		p.Chart = kind
	}
	return p
}

func (m *model) saveChart(kind catalog.ChartHint, path string) tea.Cmd {
	last, limits := m.last, m.settings.Terminal
	return m.replacing(path, func(m *model) tea.Cmd {
		return m.onData("drawing", func(ctx context.Context, s session) (change, error) {
			answer, err := s.space.Present(ctx, last, withChart(last.Presentation, kind))
			if err != nil {
				return nil, err
			}
			return done("wrote the chart to " + path), export.Chart(ctx, answer, path, limits)
		})
	})
}

func (m *model) export(argument string) tea.Cmd {
	answer, path, formatted := m.last, shell.OnePath(argument), m.settings.Formatted
	switch {
	case answer == nil:
		return m.fail(errNoResult)
	case export.IsImage(path):
		return m.saveChart(catalog.ChartAuto, path)
	}
	if err := export.CheckRowsPath(path); err != nil {
		return m.fail(err)
	}
	return m.replacing(path, func(m *model) tea.Cmd {
		return m.onData("writing "+path, func(ctx context.Context, s session) (change, error) {
			written, err := export.Rows(ctx, s.space, answer, path, formatted)
			return func(m *model) tea.Cmd {
				m.print(present.Warnings(written.Warnings, m.textWidth()))
				return done(written.String())(m)
			}, err
		})
	})
}

// replacing asks before it lets write replace a file, which Tab makes easy to name by mistake.
func (m *model) replacing(path string, write change) tea.Cmd {
	if !exists(path) {
		return write(m)
	}
	m.warn(path + " exists")
	m.offer(choice{label: "Replace it", pick: write}, choice{label: "Keep it", pick: done("kept " + path)})
	return nil
}

var copyable = []string{"rows", "sql", "markdown", "summary"}

func (m *model) copy(what string) tea.Cmd {
	text, name, err := m.textToCopy(cmp.Or(what, "rows"))
	if err != nil {
		return m.fail(err)
	}
	write := m.options.Clipboard
	return m.start("copying", func(context.Context, event.Sink) (change, error) {
		if write(text) == nil {
			return done("copied " + name), nil
		}
		// With no clipboard program, as over SSH, only the terminal can do it, and it does not say whether it did.
		return func(m *model) tea.Cmd {
			done("sent " + name + " to the terminal's clipboard")(m)
			return tea.SetClipboard(text)
		}, nil
	})
}

func (m *model) textToCopy(what string) (text, name string, err error) {
	switch {
	case !slices.Contains(copyable, what):
		return "", "", fmt.Errorf("cannot copy %q; choose from %s", what, strings.Join(copyable, ", "))
	case what == "sql":
		text, err = m.lastSQL()
		return text, "the SQL", err
	case m.last == nil:
		return "", "", errNoResult
	case what == "summary" && m.last.Summary == "":
		return "", "", errors.New("the last result has no summary")
	case what == "summary":
		return m.last.Summary, "the summary", nil
	}
	format, name := render.TSV, style.Count(len(m.last.Rows), "row") // tabs paste into a spreadsheet's cells
	if what == "markdown" {
		format = render.Markdown
	}
	if m.last.Truncated {
		name = "the first " + name
	}
	var rows strings.Builder
	if format == render.Markdown && m.settings.Formatted {
		err = render.FormattedMarkdown(&rows, m.last, render.Of(m.last.Rows))
	} else {
		err = render.Rows(&rows, format, m.last.Columns, render.Of(m.last.Rows))
	}
	return rows.String(), name, err
}

// approve keeps the last result's SQL as an example. The user gives
// the question for SQL that was written by hand, and checks one that may be a follow-up.
func (m *model) approve(question string) tea.Cmd {
	answer := m.last
	switch {
	case answer == nil:
		return m.fail(errNoResult)
	case question == "" && (answer.Question != m.question || m.question == "" || m.followed != nil):
		m.say("an example needs a question that stands alone; mend this one if it does not, and press enter")
		m.editor.set("/approve "+cmp.Or(answer.Question, m.question), "")
		return nil
	}
	options := flyquery.ExampleOptions{Question: cmp.Or(question, answer.Question), SQL: answer.SQL}
	return m.onData("saving", func(ctx context.Context, s session) (change, error) {
		edit, err := s.space.AddExample(ctx, options)
		return edited(edit), err
	})
}
