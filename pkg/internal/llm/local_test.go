package llm_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"flyquery/pkg/internal/llm"
	"flyquery/pkg/settings"
)

func TestOnlyAServerThatSaysSoIsLocal(t *testing.T) {
	t.Setenv("FLYQUERY_API_KEY", "")
	owned := func(owner string) string { return `{"data": [{"id": "m", "owned_by": "` + owner + `"}]}` }
	for name, c := range map[string]struct {
		pages map[string]string
		want  bool
	}{
		"Ollama":               {map[string]string{"/v1/models": owned("library")}, true},
		"Ollama, a user's own": {map[string]string{"/v1/models": owned("ana"), "/api/version": `{"version": "0.24.0"}`}, true},
		"llama.cpp":            {map[string]string{"/v1/models": owned("llamacpp")}, true},
		"a gateway":            {map[string]string{"/v1/models": owned("openai")}, false},
		"no list":              {nil, false},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, c.pages[r.URL.Path]) }))
		s := settings.Default().Models
		s.BaseURL = server.URL + "/v1"
		client, err := llm.New(s)
		if err != nil {
			t.Fatal(err)
		}
		model, err := client.Model("m")
		if err != nil {
			t.Fatal(err)
		}
		if got, err := client.IsLocal(t.Context(), model); got != c.want || err != nil {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
		server.Close()
		if _, err := client.IsLocal(t.Context(), model); err == nil {
			t.Errorf("%s: no error once it is down", name)
		}
	}
}
