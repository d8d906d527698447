package modeltest

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"flyquery/cmd"
	"flyquery/pkg/internal/llm/llmtest"
)

// shell runs commands in an empty folder, with none of the machine's settings or keys.
type shell struct {
	*testing.T
	printed strings.Builder // by every command so far, on both streams
}

func newShell(t *testing.T) *shell {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "FLYQUERY_") && !strings.HasPrefix(name, "FLYQUERY_TEST_") || strings.HasSuffix(name, "_API_KEY") {
			t.Setenv(name, "") // for its clean-up
			_ = os.Unsetenv(name)
		}
	}
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("HOME", dir)
	t.Setenv("XDG_CONFIG_HOME", dir)
	t.Setenv("AppData", dir)
	t.Setenv("FLYQUERY_WORKSPACE", ".flyquery")
	return &shell{T: t}
}

// nameModel starts a scripted model, and names it for all later commands.
func (s *shell) nameModel() *llmtest.Server {
	server := llmtest.New(s.T)
	s.Setenv("FLYQUERY_MODEL", "scripted")
	s.Setenv("FLYQUERY_BASE_URL", server.URL)
	s.Setenv("FLYQUERY_MODEL_RETRIES", "0")
	return server
}

func (s *shell) write(name, content string) {
	s.Helper()
	s.must(os.WriteFile(name, []byte(content), 0o600))
}

func (s *shell) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *shell) try(args ...string) (stdout, stderr string, code int) {
	var out, errs bytes.Buffer
	code = cmd.Run(s.Context(), args, strings.NewReader(""), &out, &errs)
	s.printed.WriteString(out.String() + errs.String())
	return out.String(), errs.String(), code
}

// exits runs a command that must end with that code, and returns both of its streams.
func (s *shell) exits(want int, args ...string) string {
	s.Helper()
	stdout, stderr, code := s.try(args...)
	if code != want {
		s.Fatalf("%q exited with %d, not %d:\n%s%s", args, code, want, stdout, stderr)
	}
	return stdout + stderr
}

func (s *shell) run(args ...string) string {
	s.Helper()
	return s.exits(0, args...)
}

// decode runs a command for its JSON, whatever its exit code.
func decode[T any](s *shell, args ...string) (value T) {
	s.Helper()
	stdout, stderr, _ := s.try(append(args, "--format", "json")...)
	if err := json.Unmarshal([]byte(stdout), &value); err != nil {
		s.Fatalf("%q: %v:\n%s%s", args, err, stdout, stderr)
	}
	return value
}

func (s *shell) says(text string, words ...string) {
	s.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			s.Errorf("%q is missing from:\n%s", word, text)
		}
	}
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

// script has the question agents answer with one query, and repair it with another.
func script(server *llmtest.Server, table, sql, repaired string) {
	server.Reply("grounding", `{"path": "SYNTHESIS", "tables": [{"table_qualified_name": "`+table+`"}], "confidence": 0.9}`)
	server.Reply("generation", `{"candidates": [{"sql": `+quoted(sql)+`}]}`)
	server.Reply("critic", `{"sql": `+quoted(repaired)+`}`)
	server.Reply("explainer", `{"summary": "Here it is.", "chart_hint": "table"}`)
}
