package modeltest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flyquery/pkg/flyquery"
	"flyquery/pkg/internal/llm/llmtest"
)

// atHand starts the two local servers that setup looks for, and returns the first.
func atHand(t *testing.T) (*shell, *llmtest.Server) {
	s, ollama, studio := newShell(t), llmtest.New(t), llmtest.New(t)
	ollama.List("qwen3:8b", "nomic-embed-text:latest", "big:120b-cloud")
	ollama.Reply("doctor", `{"summary": "ready"}`)
	studio.List("phi")
	s.Setenv("OLLAMA_HOST", ollama.URL)
	s.Setenv("LMSTUDIO_HOST", studio.URL)
	s.Setenv("FLYQUERY_MODEL_RETRIES", "0")
	return s, ollama
}

func (s *shell) userFile() string {
	dir, err := os.UserConfigDir()
	s.must(err)
	return filepath.Join(dir, "flyquery", "config.yaml")
}

func (s *shell) saved() string {
	text, _ := os.ReadFile(s.userFile()) // none counts as empty
	return string(text)
}

func TestSetupWithNoTerminalOnlyLists(t *testing.T) {
	s, ollama := atHand(t)
	s.Setenv("GEMINI_API_KEY", "made-up-for-this-test")
	s.Setenv("FLYQUERY_MODEL", "ollama:qwen3:8b") // a setting that is merely there is no choice
	var names []string
	for _, m := range decode[[]flyquery.ModelInfo](s, "setup") {
		names = append(names, strings.Split(m.Model, "-")[0])
	}
	if got := strings.Join(names, " "); got != "gemini:gemini ollama:qwen3:8b ollama:big:120b lmstudio:phi" {
		t.Errorf("found %s", got)
	}
	s.says(s.run("setup"), "GEMINI_API_KEY", "often wrong", "hosted by ollama.com", "Nothing was changed")
	if s.saved() != "" || len(ollama.Requests()) > 0 || strings.Contains(s.printed.String(), "made-up") {
		t.Errorf("saved %q, sent %v, or printed the key", s.saved(), ollama.Requests())
	}
}

func TestSetupSaysWhatIsSentTestsAndSaves(t *testing.T) {
	s, ollama := atHand(t)
	s.must(os.MkdirAll(filepath.Dir(s.userFile()), 0o700))
	s.write(s.userFile(), "# mine\nsamples: 2 # two\nmodel: old\nbase_url: "+llmtest.New(t).URL+"\ncritic_model: older\n")
	s.says(s.run("setup", "--model", "ollama:qwen3:8b", "--share", "schema"), ollama.URL, "no cell value", "Do not trust a small model alone", "answered the test")
	if want := "# mine\nsamples: 2 # two\nmodel: ollama:qwen3:8b\nshare: schema\n"; s.saved() != want || len(ollama.Requests("doctor")) != 1 {
		t.Errorf("saved:\n%s", s.saved())
	}
	s.says(s.run("doctor"), "ollama:qwen3:8b at")
	s.says(s.run("setup", "--model", "ollama:big:120b-cloud"), "passes it on to ollama.com")

	s.Setenv("FLYQUERY_MODEL", "ollama:other")
	s.says(s.run("setup", "--model", "off"), "no model is used", "FLYQUERY_MODEL is set")
	if want := "# mine\nsamples: 2 # two\nshare: schema\n"; s.saved() != want {
		t.Errorf("saved:\n%s", s.saved())
	}
}

func TestSetupStoresNoKeyAndNoFailure(t *testing.T) {
	const key = "sk-planted-0123456789"
	s, server := atHand(t)
	s.Setenv("FLYQUERY_API_KEY", key)
	server.Reply("doctor", llmtest.Response{Status: 401}, `{"summary": "ready"}`)
	own := []string{"setup", "--model", "mine", "--base-url", server.URL}
	s.says(s.exits(1, own...), "nothing was saved", "check FLYQUERY_API_KEY")
	s.says(s.exits(2, "setup", "--model", "mine"), "PROVIDER:NAME")
	s.says(s.exits(2, "setup", "--base-url", server.URL), "needs --model")
	if s.saved() != "" {
		t.Errorf("saved:\n%s", s.saved())
	}
	s.says(s.run(own...), "never stored")
	if s.saved() != "model: mine\nbase_url: "+server.URL+"\n" || strings.Contains(s.printed.String(), key) {
		t.Errorf("saved:\n%s\nand printed:\n%s", s.saved(), &s.printed)
	}
	s.run("setup", "--model", "off")
	s.run(own...)
	s.says(s.run("doctor"), "mine at")
}
