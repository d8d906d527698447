package term

import (
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"flyquery/cmd/internal/style"
)

// guard escapes the control characters written to a terminal, except line breaks and tabs.
type guard struct {
	screen  io.Writer
	partial []byte // a character that the last write split
}

func (g *guard) Write(p []byte) (int, error) {
	text := slices.Concat(g.partial, p)
	whole := len(text)
	for start := max(whole-utf8.UTFMax+1, 0); start < whole; start++ {
		if !utf8.FullRune(text[start:]) {
			whole = start
		}
	}
	g.partial = text[whole:]
	cells := strings.Split(string(text[:whole]), "\t")
	for i, cell := range cells {
		cells[i] = style.EscapeLines(cell)
	}
	if _, err := io.WriteString(g.screen, strings.Join(cells, "\t")); err != nil {
		return 0, err
	}
	return len(p), nil
}
