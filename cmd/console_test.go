//go:build unix

package cmd_test

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
	"golang.org/x/term"
)

// console is the real program, running in a pseudo-terminal.
type console struct {
	t                *testing.T
	process          *exec.Cmd
	keyboard, device *os.File
	before           *term.State

	mu      sync.Mutex
	written bytes.Buffer
	read    int // of the text without escape sequences
}

// binary is the path of the program, built from main.go so that it handles signals.
type binary string

func (b binary) in(dir string, args ...string) *exec.Cmd {
	c := exec.Command(string(b), args...)
	c.Dir, c.Env = dir, []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH"), "TERM=xterm-256color"}
	return c
}

func openConsole(t *testing.T, process *exec.Cmd) *console {
	t.Helper()
	keyboard, device, err := pty.Open()
	if err != nil {
		t.Skip("no pseudo-terminal:", err)
	}
	t.Cleanup(func() { keyboard.Close(); device.Close() })
	c := &console{t: t, process: process, keyboard: keyboard, device: device}
	c.before, _ = term.GetState(int(keyboard.Fd()))
	process.Stdin, process.Stdout, process.Stderr = device, device, device
	process.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := pty.Setsize(keyboard, &pty.Winsize{Cols: 80, Rows: 24}); err != nil {
		t.Fatal(err)
	}
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = process.Process.Kill() })
	go func() { _, _ = io.Copy(c, keyboard) }()
	return c
}

func (c *console) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.written.Write(p)
}

func (c *console) raw() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.written.String()
}

func (c *console) until(what string, holds func() bool) {
	c.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.t.Fatalf("waited in vain for %s in\n%s", what, ansi.Strip(c.raw()))
		}
	}
}

// send types keys, and waits for some text to follow.
func (c *console) send(keys, expected string) {
	c.t.Helper()
	_, _ = c.keyboard.WriteString(keys)
	c.until(expected, func() bool {
		at := strings.Index(ansi.Strip(c.raw())[c.read:], expected)
		if at >= 0 {
			c.read += at + len(expected)
		}
		return at >= 0
	})
}

// ends checks the exit code, and that the terminal is as it was found.
func (c *console) ends(code int) {
	c.t.Helper()
	_ = c.process.Wait()
	if got := c.process.ProcessState.ExitCode(); got != code {
		c.t.Errorf("exit code %d, want %d", got, code)
	}
	if after, _ := term.GetState(int(c.keyboard.Fd())); !reflect.DeepEqual(after, c.before) {
		c.t.Error("the terminal was left in another mode")
	}
	c.until("the screen to be restored", func() bool {
		last := func(sequence string) int { return strings.LastIndex(c.raw(), sequence) }
		return last(ansi.ResetModeBracketedPaste) >= last(ansi.SetModeBracketedPaste) && last(ansi.ShowCursor) >= last(ansi.HideCursor) &&
			last(ansi.ResetModeAltScreenSaveCursor) >= last(ansi.SetModeAltScreenSaveCursor)
	})
}

func bookstoreFile(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("../examples/bookstore/data", name))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestInAPseudoTerminal(t *testing.T) {
	b := binary(filepath.Join(t.TempDir(), "flyquery"))
	if output, err := exec.Command("go", "build", "-o", string(b), "..").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	t.Run("a session loads, asks, cancels and leaves", b.testSession)
	t.Run("a signal in the pager restores a terminal without colour", b.testSignal)
	t.Run("a session runs and completes the command line's commands", b.testSharedCommands)
	t.Run("a question is asked back, in a pipe and for a key", b.testAskingBack)
	t.Run("one answer comes with its chart", b.testOneAnswer)
}

func (b binary) testSession(t *testing.T) {
	dir := t.TempDir()
	c := openConsole(t, b.in(dir, "ask"))
	c.send("", "no data yet")
	c.send("/ingest "+bookstoreFile(t, "books.csv")+"\r", "36 rows")
	c.send("number of books by genre\r", "answered by the planner")

	c.send("SELECT count(DISTINCT md5(n::VARCHAR)) FROM range(9999999999) t(n)\r", "running")
	c.send("\x03", "cancelled")

	if output, err := b.in(dir, "ingest", bookstoreFile(t, "customers.csv")).CombinedOutput(); err != nil {
		t.Fatalf("an idle REPL kept an ingest out: %v\n%s", err, output)
	}
	c.send("/new how many customers\r", "120")
	c.send("", "answered by the planner")
	c.send("\x04", "")
	c.ends(0)
}

func (b binary) testSharedCommands(t *testing.T) {
	c := openConsole(t, b.in(t.TempDir(), "ask", "--file", bookstoreFile(t, "orders.csv")))
	c.send("", "order_date")
	c.send("/metrics add workload count( * )\r", "write /metrics add NAME EXPRESSION")
	c.send("/glossary add online --filter=\"channel = 'web'\"\r", "added term online")
	c.send("/glossary rem\t", "ove")
	c.send("onl\t", "ine")
	c.send("\r", "removed term online")
	c.send("/annotate orders --date shipped_date\r", "updated table orders")
	c.send("/calendar --fiscal-year-start april\r", "calendar")
	c.send("/inspect\r", "channel")
	c.send("\x04", "")
	c.ends(0)
}

func (b binary) testSignal(t *testing.T) {
	process := b.in(t.TempDir(), "ask", "--file", bookstoreFile(t, "orders.csv"))
	process.Env = append(process.Env, "NO_COLOR=1")
	c := openConsole(t, process)
	c.send("", "order_date")
	c.send("SELECT * FROM orders\r", "ctrl+t pages")
	c.send("\x14", "closes")
	_ = process.Process.Signal(syscall.SIGTERM)
	c.ends(130)
	if colour := regexp.MustCompile("\x1b\\[[0-9;]*[1-9][0-9;]*m").FindString(c.raw()); colour != "" {
		t.Errorf("%q was written under NO_COLOR", colour)
	}
}

func (b binary) testOneAnswer(t *testing.T) {
	c := openConsole(t, b.in(t.TempDir(), "ask", "--file", bookstoreFile(t, "orders.csv"), "number of orders by month"))
	for _, part := range []string{"2024-01", "┤", "└", "answered by the planner · 24 rows"} {
		c.send("", part)
	}
	c.ends(0)
}
