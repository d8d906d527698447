package term

import (
	"io"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"flyquery/cmd/internal/style"
)

// Status says, in one line beside a spinner, what is being done. The line goes
// when anything is written, and never appears for quick work or without a terminal.
func (t *Terminal) Status(text string) {
	if t.ErrTTY && !dumb() {
		t.status.set(text)
	}
}

// ClearStatus removes the status line.
func (t *Terminal) ClearStatus() { t.status.clear() }

type statusLine struct {
	screen stream

	mu     sync.Mutex
	text   string
	timer  *time.Timer // nil while there is no status
	frames int         // drawn since the line was last cleared
}

func (s *statusLine) set(text string) {
	const patience = 300 * time.Millisecond
	s.mu.Lock()
	defer s.mu.Unlock()
	s.text = text
	if s.timer == nil {
		s.timer = time.AfterFunc(patience, s.draw)
	}
}

func (s *statusLine) draw() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timer == nil {
		return
	}
	s.erase()
	_ = s.screen.write(style.Cut(style.Spinner(s.frames)+" "+s.text, s.screen.width()-1)) // a lost frame harms nothing
	s.frames++
	s.timer.Reset(style.SpinnerPace)
}

func (s *statusLine) clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timer != nil {
		s.timer.Stop()
		s.erase()
		s.timer, s.frames = nil, 0
	}
}

func (s *statusLine) erase() {
	if s.frames > 0 {
		_, _ = io.WriteString(s.screen, "\r"+ansi.EraseLineRight)
	}
}

// clearing removes the status line before each write.
type clearing struct {
	io.Writer
	status *statusLine
}

func (c clearing) Write(p []byte) (int, error) {
	c.status.clear()
	return c.Writer.Write(p)
}
