// Package sqltext shows SQL on a terminal. It only looks at words: nothing
// here decides what a query means, or whether it may run.
package sqltext

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"flyquery/cmd/internal/style"
	"flyquery/internal/sqllex"
)

var keywords = strings.Fields(`ALL AND ANY AS ASC BETWEEN BY CASE CAST CROSS DATE DESC DISTINCT ELSE END ESCAPE EXCEPT EXISTS
	FALSE FILTER FIRST FROM FULL GROUP HAVING ILIKE IN INNER INTERSECT INTERVAL IS JOIN LAST LEFT LIKE LIMIT NOT NULL NULLS OFFSET
	ON OR ORDER OUTER OVER PARTITION QUALIFY RECURSIVE RIGHT SELECT THEN TIMESTAMP TRUE UNION USING VALUES WHEN WHERE WINDOW WITH`)

var (
	clauses    = strings.Fields("FROM WHERE GROUP HAVING QUALIFY WINDOW ORDER LIMIT UNION INTERSECT EXCEPT SELECT JOIN")
	joinStarts = strings.Fields("INNER LEFT RIGHT FULL CROSS OUTER NATURAL")
)

// Lines starts a line at each outer clause of a query that was written as one line.
func Lines(sql string) string {
	sql = strings.TrimSpace(sql)
	if strings.Contains(sql, "\n") {
		return sql
	}
	all, depth, lines := sqllex.Lenient.WithComments(sql), 0, []byte(sql)
	for i, t := range all {
		switch {
		case t.Is("("):
			depth++
		case t.Is(")"):
			depth--
		case depth == 0 && i > 0 && sql[all[i-1].End():t.Start] == " " && strings.HasPrefix(sql[t.End():], " ") && startsClause(t, all[i-1]):
			lines[t.Start-1] = '\n'
		}
	}
	return string(lines)
}

func startsClause(t, previous sqllex.Token) bool {
	return (t.Is(clauses...) || t.Is(joinStarts...)) && !previous.Is(joinStarts...) && !previous.Is("distinct")
}

// Highlight lays a query out, escapes it and colours it.
func Highlight(sql string) string {
	sql = style.EscapeLines(Lines(sql))
	var out strings.Builder
	done := 0
	for _, t := range sqllex.Lenient.WithComments(sql) {
		out.WriteString(sql[done:t.Start] + paint(t, strings.HasPrefix(sql[t.End():], "(")))
		done = t.End()
	}
	return out.String() + sql[done:]
}

func paint(t sqllex.Token, called bool) string {
	switch {
	case t.Kind == sqllex.String:
		return style.Paint(style.Good, t.Text)
	case t.Kind == sqllex.Comment:
		return style.Paint(style.Muted, t.Text)
	case t.Kind == sqllex.Number:
		return style.Caution.Render(t.Text)
	case t.Is(keywords...):
		return style.Accent.Render(t.Text)
	case t.Kind == sqllex.Word && called:
		return style.Call.Render(t.Text)
	default:
		return t.Text
	}
}

// Diff shows the lines that a repair removed and added, among those that it kept.
func Diff(before, after string, width int) string {
	before, after = style.EscapeLines(Lines(before))+"\n", style.EscapeLines(Lines(after))+"\n"
	var shown []string
	add := func(marker, text string, paint func(...string) string) {
		for line := range strings.Lines(text) {
			shown = append(shown, style.Hang(paint(marker), paint(strings.TrimSuffix(line, "\n")), width))
		}
	}
	done := 0
	for _, edit := range udiff.Lines(before, after) {
		add("  ", before[done:edit.Start], style.Muted.Render)
		add("- ", before[edit.Start:edit.End], style.Bad.Render)
		add("+ ", edit.New, style.Good.Render)
		done = edit.End
	}
	add("  ", before[done:], style.Muted.Render)
	return strings.Join(shown, "\n")
}
