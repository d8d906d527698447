package present

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

// Lines joins the parts that are not empty, each on its own lines.
func Lines(parts ...string) string { return joined(parts, "\n") }

// Paragraphs joins the parts that are not empty, with a blank line between them.
func Paragraphs(parts ...string) string { return joined(parts, "\n\n") }

func dotted(parts ...string) string { return joined(parts, " · ") }

func joined(parts []string, separator string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(s string) bool { return s == "" }), separator)
}

func oneLine(s string) string { return style.Escape(strings.Join(strings.Fields(s), " ")) }

// some writes a count with its noun, or "" for 0.
func some(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return style.Count(n, noun)
}

func seconds(s float64) string { return style.Duration(time.Duration(s * float64(time.Second))) }

// Prose escapes and wraps text.
func Prose(text string, width int) string { return style.Hang("", style.EscapeLines(text), width) }

// Aside is Prose that matters less.
func Aside(text string, width int) string {
	return style.Hang("", style.Paint(style.Muted, style.EscapeLines(text)), width)
}

// Done reports that something was done.
func Done(text string, width int) string {
	return style.Hang(style.Good.Render("✓ "), style.EscapeLines(text), width)
}

// Warning shows a warning.
func Warning(message string, width int) string {
	return style.Hang(style.Caution.Render("warning: "), style.EscapeLines(message), width)
}

// Warnings shows each warning.
func Warnings(warnings []catalog.Warning, width int) string {
	lines := make([]string, len(warnings))
	for i, w := range warnings {
		lines[i] = Warning(w.Message, width)
	}
	return Lines(lines...)
}

// Error shows an error.
func Error(err error, width int) string {
	return style.Hang(style.Bad.Render("error: "), style.EscapeLines(strings.TrimSpace(err.Error())), width)
}

// ProgressBar draws how far a piece of work has come.
func ProgressBar(fraction float64) string {
	const width = 20
	done := min(max(int(fraction*width), 0), width)
	return style.Accent.Render(strings.Repeat("━", done)) + style.Muted.Render(strings.Repeat("─", width-done)) + fmt.Sprintf(" %.0f%%", fraction*100)
}
