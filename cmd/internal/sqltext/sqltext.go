// Package sqltext shows SQL on a terminal. It only looks at words: nothing
// here decides what a query means, or whether it may run.
package sqltext

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff"

	"flyquery/cmd/internal/style"
)

// A string, a quoted name or a comment that is never closed runs to the end.
var tokenPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)'(?:[^']|'')*'?|"(?:[^"]|"")*"?|--[^\n]*|/\*.*?(?:\*/|$)|\d+(?:\.\d+)?\b|[\pL\pN_]+|\s+|.`)
})

var keywords = strings.Fields(`ALL AND ANY AS ASC BETWEEN BY CASE CAST CROSS DATE DESC DISTINCT ELSE END ESCAPE EXCEPT EXISTS
	FALSE FILTER FIRST FROM FULL GROUP HAVING ILIKE IN INNER INTERSECT INTERVAL IS JOIN LAST LEFT LIKE LIMIT NOT NULL NULLS OFFSET
	ON OR ORDER OUTER OVER PARTITION QUALIFY RECURSIVE RIGHT SELECT THEN TIMESTAMP TRUE UNION USING VALUES WHEN WHERE WINDOW WITH`)

var (
	clauses    = strings.Fields("FROM WHERE GROUP HAVING QUALIFY WINDOW ORDER LIMIT UNION INTERSECT EXCEPT SELECT JOIN")
	joinStarts = strings.Fields("INNER LEFT RIGHT FULL CROSS OUTER NATURAL")
)

func tokens(sql string) []string { return tokenPattern().FindAllString(sql, -1) }

// Lines starts a line at each outer clause of a query that was written as one line.
func Lines(sql string) string {
	sql = strings.TrimSpace(sql)
	if strings.Contains(sql, "\n") {
		return sql
	}
	all, depth := tokens(sql), 0
	for i, token := range all {
		switch {
		case token == "(":
			depth++
		case token == ")":
			depth--
		case depth == 0 && i > 1 && i+1 < len(all) && all[i-1] == " " && all[i+1] == " " && startsClause(token, all[i-2]):
			all[i-1] = "\n"
		}
	}
	return strings.Join(all, "")
}

func startsClause(word, previous string) bool {
	word, previous = strings.ToUpper(word), strings.ToUpper(previous)
	return (slices.Contains(clauses, word) || slices.Contains(joinStarts, word)) && !slices.Contains(joinStarts, previous) && previous != "DISTINCT"
}

// Highlight lays a query out, escapes it and colours it.
func Highlight(sql string) string {
	all := tokens(style.EscapeLines(Lines(sql)))
	for i, token := range all {
		switch {
		case token[0] == '\'':
			all[i] = style.Paint(style.Good, token)
		case strings.HasPrefix(token, "--") || strings.HasPrefix(token, "/*"):
			all[i] = style.Paint(style.Muted, token)
		case token[0] >= '0' && token[0] <= '9':
			all[i] = style.Caution.Render(token)
		case slices.Contains(keywords, strings.ToUpper(token)):
			all[i] = style.Accent.Render(token)
		case i+1 < len(all) && all[i+1] == "(" && isLetter(token[0]):
			all[i] = style.Call.Render(token)
		}
	}
	return strings.Join(all, "")
}

func isLetter(b byte) bool { return b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z' }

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
