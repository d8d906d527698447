package repl

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/exp/teatest/v2"

	"flyquery/pkg/event"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/settings"
)

const patience = time.Minute

// bookstore loads some of the example's tables into a new workspace.
func bookstore(t testing.TB, tables ...string) *flyquery.Workspace {
	t.Helper()
	w, err := flyquery.Open(t.Context(), flyquery.Options{Dir: t.TempDir(), Create: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { w.Close() })
	for _, name := range tables {
		if _, err := w.Ingest(t.Context(), flyquery.IngestOptions{Paths: []string{examplePath(name)}}); err != nil {
			t.Fatal(err)
		}
	}
	return w
}

func examplePath(table string) string {
	return filepath.Join("..", "..", "..", "examples", "bookstore", "data", table+".csv")
}

// user drives a REPL through teatest.
type user struct {
	t         *testing.T
	program   *teatest.TestModel
	unread    string // what was written to the terminal, and has not been looked for yet
	clipboard chan string
}

func sitDown(t *testing.T, w *flyquery.Workspace) *user {
	t.Helper()
	u := &user{t: t, clipboard: make(chan string, 1)}
	ctx, end := context.WithCancel(t.Context())
	s := settings.Default()
	s.Lean, s.Grounding = "off", "always" // so that every agent is called, though the model is on loopback
	m := newModel(ctx, Options{
		Settings: s, Colours: colorprofile.ANSI256,
		Open:        func(context.Context, bool, event.Sink) (*flyquery.Workspace, error) { return w, nil },
		ParseIngest: func(args []string) (flyquery.IngestOptions, error) { return flyquery.IngestOptions{Paths: args}, nil },
		Clipboard:   func(text string) error { u.clipboard <- text; return nil },
	})
	u.program = teatest.NewTestModel(t, m)
	t.Cleanup(func() {
		u.program.GetProgram().Quit()
		u.program.GetProgram().Wait()
		end()
		m.working.Wait()
	})
	u.reads("flyquery")
	return u
}

func (u *user) types(text string) {
	for _, r := range text {
		u.program.Send(tea.KeyPressMsg{Code: r, Text: string(r)})
	}
}

func (u *user) presses(code rune)  { u.program.Send(tea.KeyPressMsg{Code: code}) }
func (u *user) controls(code rune) { u.program.Send(tea.KeyPressMsg{Code: code, Mod: tea.ModCtrl}) }

func (u *user) enters(text string) {
	u.types(text)
	u.presses(tea.KeyEnter)
}

// reads waits until each text, in order, has been written to the terminal.
func (u *user) reads(texts ...string) {
	u.t.Helper()
	for _, text := range texts {
		u.waitFor(text, func() string {
			more, _ := io.ReadAll(u.program.Output())
			u.unread += ansi.Strip(string(more))
			return u.unread
		})
		_, u.unread, _ = strings.Cut(u.unread, text)
	}
}

// sees waits until the live part of the screen holds each text.
func (u *user) sees(texts ...string) {
	u.t.Helper()
	for _, text := range texts {
		u.waitFor(text, u.view)
	}
}

func (u *user) view() string {
	view := make(chan string, 1)
	u.program.Send(change(func(m *model) tea.Cmd { view <- ansi.Strip(m.View().Content); return nil }))
	return <-view
}

func (u *user) waitFor(text string, look func() string) {
	u.t.Helper()
	for deadline := time.Now().Add(patience); !strings.Contains(look(), text); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			u.t.Fatalf("no %q in\n%s", text, look())
		}
	}
}

// scriptedModel serves each agent its reply. An agent with none waits until its request is cancelled.
func scriptedModel(t *testing.T, replies map[string]string) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Format struct {
				Schema struct{ Name string } `json:"json_schema"`
			} `json:"response_format"`
		}
		body, _ := io.ReadAll(r.Body)
		_ = json.Unmarshal(body, &request)
		reply, ok := replies[request.Format.Schema.Name]
		if !ok {
			<-r.Context().Done()
			return
		}
		content, _ := json.Marshal(reply)
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"choices":[{"finish_reason":"stop","message":{"role":"assistant","content":`+string(content)+`}}],"usage":{"prompt_tokens":9000,"completion_tokens":20}}`)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}
