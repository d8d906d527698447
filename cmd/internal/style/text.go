package style

import (
	"strconv"
	"strings"
	"unicode"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// Escape spells out control characters and those that reverse the direction of
// text, so that the result is one harmless line.
func Escape(s string) string {
	s = strings.ToValidUTF8(s, "\uFFFD")
	if !strings.ContainsFunc(s, steers) {
		return s
	}
	var escaped strings.Builder
	for _, r := range s {
		if steers(r) {
			escaped.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

func steers(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// EscapeLines is Escape for prose and SQL, which keep their line breaks and indents.
func EscapeLines(s string) string {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(s), "\n")
	for i, line := range lines {
		lines[i] = Escape(line)
	}
	return strings.Join(lines, "\n")
}

// Width counts the columns that a line takes.
func Width(s string) int { return ansi.StringWidth(s) }

// Widest is the width of the widest of the lines.
func Widest(lines []string) int {
	widest := 0
	for _, line := range lines {
		widest = max(widest, Width(line))
	}
	return widest
}

// Cut shortens a line to a width, and marks the cut.
func Cut(s string, width int) string { return ansi.Truncate(s, max(width, 1), "…") }

// Left cuts or pads a line to a width, keeping it at the left.
func Left(s string, width int) string {
	s = Cut(s, width)
	return s + Spaces(width-Width(s))
}

// Right pads a line to a width, keeping it at the right.
func Right(s string, width int) string { return Spaces(width-Width(s)) + s }

// Spaces returns n spaces, or none when n is negative.
func Spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Hang wraps text to a width after a marker, and indents the later lines to
// match. A width of 0 is no limit.
func Hang(marker, text string, width int) string {
	const narrowest = 10
	indent := Width(marker)
	if width > 0 {
		// The library breaks after any hyphen, which would part a number from its minus sign.
		const hidden = "\ufdd0" // a Unicode noncharacter, reserved for internal use
		text = lipgloss.Wrap(strings.ReplaceAll(text, "-", hidden), max(width-indent, narrowest), "")
		text = strings.ReplaceAll(text, hidden, "-")
	}
	return marker + strings.ReplaceAll(text, "\n", "\n"+Spaces(indent))
}

// Paint styles each line by itself. Style.Render would pad them all to the longest.
func Paint(s lipgloss.Style, text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if line != "" {
			lines[i] = s.Render(line)
		}
	}
	return strings.Join(lines, "\n")
}
