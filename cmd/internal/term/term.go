// Package term is the one place that knows whether a stream is a terminal.
package term

import (
	"io"
	"os"

	"github.com/charmbracelet/colorprofile"
	xterm "golang.org/x/term"
)

// Terminal holds a command's streams. Results go to Out, and all else to Err.
type Terminal struct {
	In                    io.Reader
	Out, Err              io.Writer
	InTTY, OutTTY, ErrTTY bool
}

// New looks at the streams.
func New(in io.Reader, out, errOut io.Writer) *Terminal {
	t := &Terminal{In: in, Out: out, Err: errOut}
	if file, ok := in.(*os.File); ok {
		t.InTTY = xterm.IsTerminal(int(file.Fd()))
	}
	t.OutTTY, t.ErrTTY = width(out) >= 0, width(errOut) >= 0
	return t
}

// Styled wraps a stream so that it gets only the colours that it, and NO_COLOR, allow.
func Styled(w io.Writer) io.Writer { return colorprofile.NewWriter(w, os.Environ()) }

// Width is the number of columns of Out, or 0 when there is no limit.
func (t *Terminal) Width() int { return max(width(t.Out), 0) }

// width is -1 for a stream that is no terminal.
func width(w io.Writer) int {
	if file, ok := w.(*os.File); ok {
		if columns, _, err := xterm.GetSize(int(file.Fd())); err == nil {
			return columns
		}
	}
	return -1
}
