package term

import (
	"bufio"
	"io"
	"strings"
	"testing"

	"github.com/creack/pty"

	"flyquery/cmd/internal/style"
)

func TestAPipeGetsDataAsItIsAndNoColour(t *testing.T) {
	var out, errOut strings.Builder
	terminal := New(nil, &out, &errOut)
	terminal.Status("working")
	_, _ = io.WriteString(terminal.Out, "a\x1bb\n")
	terminal.Note(style.Bad.Render("note"))
	if out.String() != "a\x1bb\n" || errOut.String() != "note\n" {
		t.Errorf("got %q and %q", out.String(), errOut.String())
	}
}

func onScreen(t *testing.T) (*Terminal, *bufio.Reader) {
	t.Helper()
	t.Setenv("TERM", "xterm-256color")
	screen, device, err := pty.Open()
	if err != nil {
		t.Skip("no pseudo-terminal:", err)
	}
	t.Cleanup(func() { screen.Close(); device.Close() })
	return New(device, device, device), bufio.NewReader(screen)
}

func TestATerminalGetsDataEscapedEvenAcrossWrites(t *testing.T) {
	terminal, screen := onScreen(t)
	for _, b := range []byte("東\t\x1b[2J\u009b\n") {
		_, _ = terminal.Out.Write([]byte{b})
	}
	if got, _ := screen.ReadString('\n'); got != "東\t\\x1b[2J\\u009b\r\n" {
		t.Errorf("got %q", got)
	}
}

func TestAnyValueOfNoColorHolds(t *testing.T) {
	for value, coloured := range map[string]bool{"": true, "1": false, "please": false} {
		t.Setenv("NO_COLOR", value)
		terminal, screen := onScreen(t)
		terminal.Note(style.Bad.Bold(true).Render("note"))
		if got, _ := screen.ReadString('\n'); strings.Contains(got, "\x1b") != coloured {
			t.Errorf("NO_COLOR=%s gave %q", value, got)
		}
	}
}

func TestTheStatusLineMakesWayForOutput(t *testing.T) {
	terminal, screen := onScreen(t)
	terminal.Status("working!")
	if got, _ := screen.ReadString('!'); !strings.HasSuffix(got, " working!") {
		t.Fatalf("got %q", got)
	}
	_, _ = io.WriteString(terminal.Out, "result\n")
	if got, _ := screen.ReadString('\n'); !strings.HasSuffix(got, "\r\x1b[Kresult\r\n") {
		t.Errorf("got %q", got)
	}
}
