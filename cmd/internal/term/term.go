// Package term is the one place that knows whether a stream is a terminal.
package term

import (
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/colorprofile"
	xterm "golang.org/x/term"
)

// Terminal holds a command's streams. Results go to Out, and all else to Err.
// Where one of those is a terminal, it escapes the control characters written
// to it, so coloured text goes through Print and Note.
type Terminal struct {
	In                    io.Reader
	Out, Err              io.Writer
	InTTY, OutTTY, ErrTTY bool

	out, err stream
	status   *statusLine
}

// stream is an output as it was given.
type stream struct {
	io.Writer
	colours colorprofile.Profile
	columns int // of the screen that captured text is meant for
}

// New looks at the streams.
func New(in io.Reader, out, errOut io.Writer) *Terminal {
	t := &Terminal{In: in, Out: out, Err: errOut, out: newStream(out), err: newStream(errOut)}
	if file, ok := in.(*os.File); ok {
		t.InTTY = xterm.IsTerminal(int(file.Fd()))
	}
	t.status = &statusLine{screen: t.err}
	if t.OutTTY = t.out.width() > 0; t.OutTTY {
		t.Out = &guard{screen: out}
	}
	if t.ErrTTY = t.err.width() > 0; t.ErrTTY {
		t.Out, t.Err = clearing{t.Out, t.status}, clearing{&guard{screen: errOut}, t.status}
	}
	return t
}

// Capture returns a terminal with no keyboard, which writes to w all that a screen so wide would show.
func Capture(w io.Writer, columns int) *Terminal {
	s, guarded := stream{w, colorprofile.TrueColor, columns}, &guard{screen: w}
	return &Terminal{In: strings.NewReader(""), Out: guarded, Err: guarded, OutTTY: true, out: s, err: s, status: &statusLine{}}
}

// newStream judges colours by the environment alone: the library's Detect
// starts a process under tmux, and heeds only some values of NO_COLOR.
func newStream(w io.Writer) stream {
	s := stream{Writer: w, colours: colorprofile.NoTTY}
	if s.width() > 0 && os.Getenv("NO_COLOR") == "" {
		s.colours = colorprofile.Env(os.Environ())
	}
	return s
}

// width is 0 for a stream that is no terminal.
func (s stream) width() int {
	const assumed = 80 // for a terminal that was never given a size
	file, ok := s.Writer.(*os.File)
	if !ok {
		return s.columns
	}
	columns, _, err := xterm.GetSize(int(file.Fd()))
	if err == nil && columns == 0 {
		return assumed
	}
	return max(columns, 0)
}

func (s stream) write(text string) error {
	_, err := io.WriteString(&colorprofile.Writer{Forward: s.Writer, Profile: s.colours}, text)
	return err
}

// Width is the number of columns of Out, or 0 when there is no limit.
func (t *Terminal) Width() int { return t.out.width() }

// NoteWidth is the number of columns of Err, or 0 when there is no limit.
func (t *Terminal) NoteWidth() int { return t.err.width() }

// Print writes lines to Out, in such colours as it and NO_COLOR allow. Any data in them must be escaped already.
func (t *Terminal) Print(text string) error {
	t.ClearStatus()
	if text == "" {
		return nil
	}
	return t.out.write(text + "\n")
}

// Note is Print for Err.
func (t *Terminal) Note(text string) {
	t.ClearStatus()
	if text != "" {
		_ = t.err.write(text + "\n") // there is nowhere left to report to
	}
}

// Interactive reports whether a person is at a terminal that can be drawn on.
func (t *Terminal) Interactive() bool { return t.InTTY && t.OutTTY && !dumb() }

func dumb() bool { return os.Getenv("TERM") == "dumb" }

// Screen returns Out with no escaping of control characters, for a program that draws on it.
func (t *Terminal) Screen() (io.Writer, colorprofile.Profile) {
	t.ClearStatus()
	return t.out.Writer, t.out.colours
}
