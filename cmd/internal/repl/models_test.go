package repl

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
)

func TestModelWithNoNameListsAsksTestsAndSaves(t *testing.T) {
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			calls.Add(1)
		}
		_, _ = io.WriteString(w, `{"data": [{"id": "tiny"}], "choices": [{"message": {"content": "{\"summary\": \"ready\"}"}}]}`)
	}))
	t.Cleanup(server.Close)
	home := t.TempDir()
	for name, value := range map[string]string{
		"OLLAMA_HOST": server.URL, "LMSTUDIO_HOST": server.URL, "HOME": home, "XDG_CONFIG_HOME": home, "AppData": home,
		"ANTHROPIC_API_KEY": "", "OPENAI_API_KEY": "", "GEMINI_API_KEY": "", "OPENROUTER_API_KEY": "",
	} {
		t.Setenv(name, value)
	}
	u := sitDown(t, bookstore(t, "books"))
	u.enters("/model")
	u.sees("1 ollama:tiny", "2 lmstudio:tiny")
	u.enters("1")
	u.reads("sample", "small")
	u.sees("2 Use it, but send no cell values")
	if calls.Load() > 0 {
		t.Error("the model was called before the user agreed")
	}
	u.enters("2")
	u.reads("answered the test", "answering with: ollama:tiny", "no values")
	dir, _ := os.UserConfigDir()
	if saved, err := os.ReadFile(filepath.Join(dir, "flyquery", "config.yaml")); string(saved) != "model: ollama:tiny\nshare: schema\n" {
		t.Errorf("saved %q, %v", saved, err)
	}
}
