package present

import (
	"fmt"
	"regexp"
	"strings"

	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

// Choices numbers the readings that can be picked.
func Choices(a *catalog.Answer, width int) string {
	var lines []string
	if len(a.Choices) > 0 && a.Status.Answered() {
		lines = append(lines, style.Caution.Render("it could also mean:"))
	}
	for i, c := range a.Choices {
		lines = append(lines, style.Hang(style.Accent.Render(fmt.Sprintf("  %d  ", i+1)), style.EscapeLines(c.Reading), width))
	}
	return Lines(lines...)
}

// Remembered says what a pick taught the workspace, and how to undo it.
func Remembered(a *catalog.Answer, width int) string {
	var lines []string
	for _, m := range a.Remembered {
		lines = append(lines, Done("remembered: "+m.Text, width), "  "+Aside("to undo: flyquery "+CommandLine(m.Undo...), 0))
	}
	return Lines(lines...)
}

var plainArgument = regexp.MustCompile(`^[\pL\pN_./=-]+$`)

// CommandLine quotes arguments for a POSIX shell.
func CommandLine(args ...string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		switch {
		case plainArgument.MatchString(arg):
			words[i] = arg
		case !strings.ContainsAny(arg, "\"$`\\!"):
			words[i] = `"` + arg + `"`
		default:
			words[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
