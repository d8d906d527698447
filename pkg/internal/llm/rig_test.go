package llm

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/llm/llmtest"
	"flyquery/pkg/settings"
)

type verdict struct {
	Answer     string  `json:"answer" jsonschema:"enum=yes,enum=no"`
	Confidence float64 `json:"confidence,omitempty" jsonschema:"minimum=0,maximum=1"`
}

const yes = `{"answer": "yes", "confidence": 0.9}`

var keys = map[string]string{
	"ANTHROPIC_API_KEY": "key-of-anthropic", "OPENAI_API_KEY": "key-of-openai", "GEMINI_API_KEY": "key-of-gemini",
	"OPENROUTER_API_KEY": "key-of-openrouter", "FLYQUERY_API_KEY": "key-of-my-server",
}

// rig is a client, and what it reported.
type rig struct {
	*testing.T
	client  *Client
	request Request

	mu    sync.Mutex
	spent []catalog.Usage
	waits []string
}

func newRig(t *testing.T, s settings.Models) *rig {
	client, err := New(s)
	if err != nil {
		t.Fatal(err)
	}
	model, err := client.Model(s.Model)
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{T: t, client: client}
	r.request = Request{Model: model, System: "Judge.", User: "Is water wet?", MaxTokens: 100, Account: Account{
		Agent: "judge",
		Spent: func(u catalog.Usage) {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.spent = append(r.spent, u)
		},
		Events: func(e event.Event) { r.waits = append(r.waits, e.(event.Waiting).Reason) },
	}}
	return r
}

// scripted returns a rig whose requests all arrive at a local server, whichever provider they are meant for.
func scripted(t *testing.T, model string, changes ...func(*settings.Models)) (*rig, *llmtest.Server) {
	for name, key := range keys {
		t.Setenv(name, key)
	}
	t.Setenv("OLLAMA_HOST", "")
	server := llmtest.New(t)
	s := settings.Default().Models
	s.Model, s.ModelMaxWait = model, 20*time.Millisecond
	if provider, _ := splitSpec(model); provider == "" {
		s.BaseURL = server.URL
	}
	for _, change := range changes {
		change(&s)
	}
	r := newRig(t, s)
	address, _ := url.Parse(server.URL)
	r.client.transport = divert(address.Host)
	return r, server
}

type divert string

func (d divert) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("Meant-For", req.URL.String())
	req.URL.Scheme, req.URL.Host = "http", string(d)
	return http.DefaultTransport.RoundTrip(req)
}

func (r *rig) ask(ctx context.Context) (verdict, error) {
	out, _, err := Ask[verdict](ctx, r.client, r.request)
	return out, err
}

func (r *rig) wantAnswer() {
	r.Helper()
	if got, err := r.ask(r.Context()); err != nil || got.Answer == "" {
		r.Fatalf("got %+v, %v; want an answer", got, err)
	}
}

func (r *rig) wantFailure(kind error, words ...string) error {
	r.Helper()
	_, err := r.ask(r.Context())
	if !errors.Is(err, kind) {
		r.Fatalf("got %v; want %v", err, kind)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			r.Errorf("%q does not say %q", err, word)
		}
	}
	return err
}

func hasParam(r llmtest.Request, name string) bool {
	var params map[string]json.RawMessage
	return json.Unmarshal([]byte(r.Body), &params) == nil && params[name] != nil
}

func complaint(status int, body string) llmtest.Response {
	return llmtest.Response{Status: status, Body: body}
}

func wantRequests(t *testing.T, server *llmtest.Server, want int) []llmtest.Request {
	t.Helper()
	got := server.Requests()
	if len(got) != want {
		t.Fatalf("the server got %d requests; want %d", len(got), want)
	}
	return got
}
