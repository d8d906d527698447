//go:build unix

package cmd_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"
)

// unsureModel is a small model that writes three queries for any question, and cannot choose between them.
func unsureModel(t *testing.T) []string {
	t.Helper()
	const reply = `{"path":"SYNTHESIS","tables":[{"table_qualified_name":"books"}],"confidence":0.9,"sql":"SELECT max(price) FROM books",
		"candidates":[{"sql":"SELECT max(price) FROM books"},{"sql":"SELECT min(price) FROM books"},{"sql":"SELECT max(pages) FROM books"}]}`
	content, _ := json.Marshal(reply)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"choices":[{"finish_reason":"stop","message":{"content":%s}}],"usage":{"prompt_tokens":9000,"completion_tokens":20}}`, content)
	}))
	t.Cleanup(server.Close)
	return []string{"FLYQUERY_MODEL=unsure", "FLYQUERY_BASE_URL=" + server.URL, "FLYQUERY_LEAN=on"}
}

func (b binary) testAskingBack(t *testing.T) {
	const question = "how is the shelf"
	dir, model := t.TempDir(), unsureModel(t)
	ask := func(args ...string) *exec.Cmd {
		c := b.in(dir, append([]string{"ask"}, args...)...)
		c.Env = append(c.Env, model...)
		return c
	}
	piped := func(c *exec.Cmd, code int, parts ...string) {
		t.Helper()
		output, _ := c.CombinedOutput()
		for _, part := range parts {
			if c.ProcessState.ExitCode() != code || !strings.Contains(string(output), part) {
				t.Fatalf("%v: exit %d, want %d and %q in\n%s", c.Args, c.ProcessState.ExitCode(), code, part, output)
			}
		}
	}
	piped(b.in(dir, "ingest", bookstoreFile(t, "books.csv")), 0, "36")
	piped(ask("--pick", "1"), 1, "no choices")
	piped(ask("--pick", "0"), 2, "count from 1")
	piped(ask(question), 3, "unclear:", "  3  ", "--pick N")
	piped(ask("--pick", "4"), 1, "offered 3")
	piped(ask("--pick", "2", "--once"), 0, "4.99")
	piped(ask(question, "--format", "json"), 3, `"status":"DECLINED"`, `"choices":[{"reading"`)
	piped(ask(question, "--guess"), 0, "45.00", "is a guess", "it could also mean")

	for key, code := range map[string]int{"\x1b[A": 3, "\x03": 130} {
		c := openConsole(t, ask(question))
		c.send("", "press its number")
		c.send(key, "")
		c.ends(code)
	}
	c := openConsole(t, ask(question))
	c.send("", "press its number")
	c.send("3", "720")
	c.send("", "flyquery examples remove 1")
	c.ends(0)
	piped(ask(question), 0, "720", "approved example")
	piped(ask(question, "--pick", "2"), 0, "4.99", "remembered")
}
