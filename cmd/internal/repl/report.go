package repl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"flyquery/cmd/internal/present"
	"flyquery/cmd/internal/repl/shell"
	"flyquery/cmd/internal/report"
	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

// layoutCommands change how the last answer is shown, and save it. The same can be asked in English.
func layoutCommands() []command {
	return []command{
		{"/total", "", "add totals to the last answer, or take them off", func(m *model, _ string) tea.Cmd {
			return m.layOut(func(p *catalog.Presentation) { p.Total = !p.Total })
		}, nil},
		{"/pivot", "", "show it as a pivot, or as rows again", func(m *model, _ string) tea.Cmd {
			return m.layOut(func(p *catalog.Presentation) { p.Pivot = !p.Pivot })
		}, nil},
		{"/top", "NUMBER", "keep its largest groups, and the rest as Other", (*model).top, nil},
		{"/title", "TEXT", "title its chart, and its part of a report", func(m *model, text string) tea.Cmd {
			return m.layOut(func(p *catalog.Presentation) { p.Title = text })
		}, nil},
		{"/save", "[all] [FILE]", "add it, or every answer so far, to a report", (*model).save, completePath},
	}
}

func (m *model) top(argument string) tea.Cmd {
	n, err := strconv.Atoi(argument)
	if err != nil || n < 0 {
		return m.fail(errors.New("write /top 7, say, or /top 0 for every group"))
	}
	return m.layOut(func(p *catalog.Presentation) { p.Top = n })
}

func (m *model) layOut(edit func(*catalog.Presentation)) tea.Cmd {
	if m.last == nil {
		return m.fail(errNoResult)
	}
	last, p := m.last, m.last.Presentation
	edit(&p)
	return m.onData("running", func(ctx context.Context, s session) (change, error) {
		answer, err := s.space.Present(ctx, last, p)
		return func(m *model) tea.Cmd {
			m.replaceLast(answer)
			m.show(answer, nil, nil)
			return nil
		}, err
	})
}

// replaceLast puts another layout of the last answer in its place.
func (m *model) replaceLast(answer *catalog.Answer) {
	if m.thread == m.last {
		m.thread = answer
	}
	m.keep(answer)
}

// keep makes an answer the last one. It takes the place, among those that /save all adds, of another layout of the same query.
func (m *model) keep(answer *catalog.Answer) {
	if m.last = answer; answer.SQL == "" {
		return
	}
	saved := *answer
	saved.Rows, saved.Plot = nil, nil // a pin needs no rows
	m.unsaved = append(slices.DeleteFunc(m.unsaved, func(a *catalog.Answer) bool { return a.SQL == answer.SQL }), &saved)
}

func (m *model) save(argument string) tea.Cmd {
	answers := []*catalog.Answer{m.last}
	if word, rest, _ := strings.Cut(argument, " "); word == "all" {
		answers, argument = slices.Clone(m.unsaved), rest
	}
	path := shell.OnePath(strings.TrimSpace(argument))
	if path == "" {
		path = m.reportPath
	}
	switch {
	case m.last == nil:
		return m.fail(errNoResult)
	case path == "":
		return m.fail(errors.New("name the report the first time, as in /save monthly.md"))
	case len(answers) == 0:
		return m.fail(errors.New("every answer so far has been saved"))
	}
	return m.onData("saving", func(ctx context.Context, s session) (change, error) {
		warnings, err := report.Save(ctx, s.space, path, answers...)
		return func(m *model) tea.Cmd {
			m.reportPath = path
			m.unsaved = slices.DeleteFunc(m.unsaved, func(a *catalog.Answer) bool {
				return slices.ContainsFunc(answers, func(saved *catalog.Answer) bool { return saved.SQL == a.SQL })
			})
			m.print(present.Warnings(warnings, m.textWidth()))
			return done(fmt.Sprintf("added %s to %s; /report run %[2]s --output FILE.html makes the page", style.Count(len(answers), "answer"), path))(m)
		}, err
	})
}
