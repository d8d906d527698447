package llm

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"flyquery/pkg/internal/llm/llmtest"
	"flyquery/pkg/settings"
)

func TestEachKeyGoesToItsOwnProviderAlone(t *testing.T) {
	const own = "http://own.test/v1"
	tests := []struct{ model, baseURL, url, key string }{
		{"anthropic:m", "", "https://api.anthropic.com/v1", keys["ANTHROPIC_API_KEY"]},
		{"openai:m", "", "https://api.openai.com/v1", keys["OPENAI_API_KEY"]},
		{"gemini:m", "", "https://generativelanguage.googleapis.com/v1beta/openai", keys["GEMINI_API_KEY"]},
		{"openrouter:a/m", "", "https://openrouter.ai/api/v1", keys["OPENROUTER_API_KEY"]},
		{"ollama:m", "", "http://127.0.0.1:11434/v1", ""},
		{"m", own, own, keys["FLYQUERY_API_KEY"]},
		{"openai:m", own + "/chat/completions", own, keys["FLYQUERY_API_KEY"]},
	}
	for _, name := range []string{"ADMIN_KEY", "ORG_ID", "PROJECT_ID"} {
		t.Setenv("OPENAI_"+name, "stray")
	}
	t.Setenv("OPENAI_BASE_URL", "http://stray.test")
	t.Setenv("OPENAI_CUSTOM_HEADERS", "X-Extra: stray")
	for _, test := range tests {
		t.Run(test.model, func(t *testing.T) {
			r, server := scripted(t, test.model, func(s *settings.Models) { s.BaseURL = test.baseURL })
			server.Reply("judge", yes)
			r.wantAnswer()
			header := wantRequests(t, server, 1)[0].Header
			if got := header.Get("Meant-For"); got != test.url+"/chat/completions" {
				t.Errorf("it went to %s", got)
			}
			if got := strings.TrimPrefix(header.Get("Authorization"), "Bearer "); got != test.key {
				t.Errorf("the key was %q; want %q", got, test.key)
			}
			if strings.Contains(fmt.Sprint(header), "stray") {
				t.Errorf("an OPENAI_* variable leaked: %v", header)
			}
		})
	}
}

func TestAMissingKeySendsNothing(t *testing.T) {
	r, server := scripted(t, "anthropic:m")
	t.Setenv("ANTHROPIC_API_KEY", "")
	_ = r.wantFailure(ErrRefused, "set ANTHROPIC_API_KEY")
	wantRequests(t, server, 0)
}

func TestARedirectToAnotherServerIsNotFollowed(t *testing.T) {
	r, server := scripted(t, "local")
	r.client.transport = http.DefaultTransport
	other := llmtest.New(t)
	server.Reply("judge", llmtest.Response{Status: 307, Header: http.Header{"Location": {other.URL + "/chat/completions"}}})
	_ = r.wantFailure(ErrRefused, "redirects to", other.URL)
	wantRequests(t, other, 0)
}

func TestAKeyThatIsQuotedBackIsNotShown(t *testing.T) {
	r, server := scripted(t, "openai:m")
	server.Reply("judge", complaint(401, `{"error": {"message": "Incorrect API key key-of-openai, or key-of****enai"}}`))
	if err := r.wantFailure(ErrRefused, "check OPENAI_API_KEY"); strings.Contains(err.Error(), "key-of") {
		t.Errorf("got %v", err)
	}
}

func TestNamingAModel(t *testing.T) {
	t.Setenv("OLLAMA_HOST", "box")
	tests := []struct{ model, baseURL, spec, want string }{
		{"anthropic", "", "claude-x", "anthropic:claude-x at https://api.anthropic.com/v1"},
		{"m", "http://own.test/v1/", "qwen3:8b", "qwen3:8b at http://own.test/v1"},
		{"m", "http://own.test/v1", "ollama:small", "ollama:small at http://box:11434/v1"},
		{"gpt-5", "", "gpt-5", `model "gpt-5" has no endpoint`},
		{"openai", "", "openai", "write it as openai:NAME"},
		{"m", "localhost:8080", "m", "must be an http or https address"},
		{"m", "http://me:secret@own.test", "m", "put the key in FLYQUERY_API_KEY"},
	}
	for _, test := range tests {
		client, _ := New(settings.Models{Model: test.model, BaseURL: test.baseURL})
		model, err := client.Model(test.spec)
		if got := fmt.Sprint(model, " at ", model.URL(), " ", err); !strings.Contains(got, test.want) || strings.Contains(got, "secret") {
			t.Errorf("%+v gave %s", test, got)
		}
	}
}

func TestOllamaHost(t *testing.T) {
	for setting, want := range map[string]string{
		"": "http://127.0.0.1:11434/v1", ":9000": "http://127.0.0.1:9000/v1", "[::1]": "http://[::1]:11434/v1",
		"box:1": "http://box:1/v1", "https://box/": "https://box/v1", "http://box:1/v1": "http://box:1/v1",
	} {
		if got := localURL(setting, "11434"); got != want {
			t.Errorf("%q gave %s; want %s", setting, got, want)
		}
	}
}
