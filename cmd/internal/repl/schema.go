package repl

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"flyquery/cmd/internal/present"
	"flyquery/cmd/internal/style"
	"flyquery/cmd/internal/table"
	"flyquery/pkg/catalog"
)

// printed is the final change of a job that has text to show.
func printed(draw func(width int) string) change {
	return func(m *model) tea.Cmd {
		m.print(draw(m.textWidth()))
		return nil
	}
}

func grid(header []string, rows [][]string, width int) string {
	return table.New(table.OfText(header, rows)).Text(table.Fit{Width: width}).Text
}

func size(t catalog.Table) string {
	if t.RowsAtLeast {
		return style.Integer(t.Rows) + "+ rows"
	}
	return style.Count(t.Rows, "row")
}

func (m *model) tables(string) tea.Cmd {
	return m.onData("reading", func(_ context.Context, s session) (change, error) {
		rows := make([][]string, len(s.catalog.Tables))
		for i, t := range s.catalog.Tables {
			rows[i] = []string{t.Name, size(t), strconv.Itoa(len(t.Columns)), t.LoadedAt.Local().Format("2006-01-02 15:04")}
		}
		return printed(func(width int) string { return grid([]string{"table", "size", "columns", "loaded"}, rows, width) }), nil
	})
}

func (m *model) schema(name string) tea.Cmd {
	return m.onData("reading", func(_ context.Context, s session) (change, error) {
		cat := s.catalog
		if name == "" && len(cat.Tables) > 1 {
			return printed(func(width int) string { return outline(cat, width) }), nil
		}
		t, err := cat.FindTable(cmp.Or(name, cat.Tables[0].Name))
		return printed(func(width int) string { return details(cat, t, width) }), err
	})
}

// outline names every column, join and metric.
func outline(cat *catalog.Catalog, width int) string {
	var tables, metrics []string
	for _, t := range cat.Tables {
		tables = append(tables, style.Hang("", style.Strong.Render(style.Escape(t.Name))+"  "+style.Escape(strings.Join(t.ColumnNames(), ", ")), width))
	}
	for _, metric := range cat.Metrics {
		if !metric.Draft {
			metrics = append(metrics, style.Hang(style.Muted.Render("metric  "), style.Escape(metric.Name+" = "+metric.Expression), width))
		}
	}
	return present.Paragraphs(present.Lines(tables...), joins(cat, "", width), present.Lines(metrics...), present.Aside("/schema TABLE shows types and values", width))
}

func details(cat *catalog.Catalog, t *catalog.Table, width int) string {
	header := []string{"column", "type", "missing", "values"}
	described := slices.ContainsFunc(t.Columns, func(c catalog.Column) bool { return c.Description != "" })
	if described {
		header = append(header, "description")
	}
	rows := make([][]string, len(t.Columns))
	for i, c := range t.Columns {
		rows[i] = []string{c.Name, strings.ToLower(c.Type), strconv.FormatInt(c.Profile.Nulls, 10), sample(c), c.Description}
	}
	title := style.Strong.Render(style.Escape(t.Name)) + style.Muted.Render(" · "+size(*t))
	return present.Paragraphs(present.Lines(title, present.Prose(t.Description, width)), grid(header, rows, width), joins(cat, t.Name, width))
}

// sample gives a column's range, or a few of its values.
func sample(c catalog.Column) string {
	const few, longest = 4, 24
	p := c.Profile
	if (c.Kind.Numeric() || c.Kind.Temporal()) && p.Min != "" {
		return p.Min + " to " + p.Max
	}
	var values []string
	for _, v := range p.Values[:min(len(p.Values), few)] {
		values = append(values, style.Cut(style.Escape(v), longest))
	}
	if len(p.Values) > few || !p.Complete {
		values = append(values, "…")
	}
	return strings.Join(values, ", ")
}

// joins lists the joins that questions may use: all of them, or those of one table.
func joins(cat *catalog.Catalog, of string, width int) string {
	var lines []string
	for _, r := range cat.Relations {
		if r.Usable && (of == "" || r.FromTable == of || r.ToTable == of) {
			lines = append(lines, style.Hang(style.Muted.Render("join  "), style.Escape(r.String()), width))
		}
	}
	return present.Lines(lines...)
}
