package term

import (
	"context"
	"errors"
	"os"

	"github.com/charmbracelet/x/ansi"
	xterm "golang.org/x/term"
)

// ErrInterrupted is Ctrl-C, which sends no signal while a key is awaited.
var ErrInterrupted = errors.New("interrupted")

// Key shows a prompt until one key is pressed, and returns what the key typed. The terminal must be Interactive.
func (t *Terminal) Key(ctx context.Context, prompt string) (_ string, err error) {
	keyboard := int(t.In.(*os.File).Fd())
	before, err := xterm.MakeRaw(keyboard)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, t.out.write("\r"+ansi.EraseLineRight), xterm.Restore(keyboard, before)) }()
	if err := t.out.write(prompt); err != nil {
		return "", err
	}
	pressed := make(chan string, 1)
	go func() { // a goroutine, since a blocked read cannot be cancelled
		typed := make([]byte, 64) // all of an arrow key's sequence, so that none is left for the shell
		n, _ := t.In.Read(typed)  // a terminal that has closed pressed no key
		pressed <- string(typed[:n])
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case key := <-pressed:
		if key == "\x03" {
			return "", ErrInterrupted
		}
		return key, nil
	}
}
