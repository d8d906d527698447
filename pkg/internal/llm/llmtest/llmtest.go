// Package llmtest is a scripted model behind a real HTTP server, for tests.
package llmtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"flyquery/pkg/settings"
)

// Embeddings stands for the agent in a request for embeddings.
const Embeddings = "embeddings"

// Request is what the server received.
type Request struct {
	Agent        string // the name of the schema, or Embeddings; empty with no schema
	Model        string
	System, User string
	Input        []string // the texts to embed
	Path         string
	Header       http.Header
	Body         string
}

// Prompt is both messages.
func (r Request) Prompt() string { return r.System + "\n\n" + r.User }

// Response is what the server sends. Only Content is needed for an ordinary reply.
type Response struct {
	Content      string
	FinishReason string // "stop" by default
	PromptTokens int    // about a third of the prompt's bytes by default
	Vectors      [][]float32

	Status int // 200 by default
	Header http.Header
	Body   string // sent as it is, in place of a completion
}

// JSON is the reply that holds v, or that is v when it is a string.
func JSON(v any) Response {
	if text, ok := v.(string); ok {
		return Response{Content: text}
	}
	return Response{Content: encode(v)}
}

// Server answers each agent as it was told to, and an unscripted one with a 400.
type Server struct {
	URL string // for --base-url

	http     *httptest.Server
	mu       sync.Mutex
	handlers map[string]func(Request) Response
	requests []Request
	models   []listed
}

type listed struct {
	Name string `json:"id"`
}

// Start returns a server that the caller must close.
func Start() *Server {
	s := &Server{handlers: map[string]func(Request) Response{}}
	s.http = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = s.http.URL + "/v1"
	return s
}

// New returns a server that lasts as long as the test.
func New(t testing.TB) *Server {
	s := Start()
	t.Cleanup(s.Close)
	return s
}

// Close stops the server, after which its endpoint is down.
func (s *Server) Close() { s.http.Close() }

// Use names the server as the model, and turns off the retries that would slow a test.
func (s *Server) Use(all *settings.Settings) {
	all.Model, all.BaseURL, all.ModelRetries = "scripted", s.URL, 0
}

// Reply gives an agent these replies in turn, and then the last one again. Each
// is a Response, a string to send as it is, or a value to send as JSON.
func (s *Server) Reply(agent string, replies ...any) {
	var turn atomic.Int64
	s.Handle(agent, func(Request) Response {
		reply := replies[min(int(turn.Add(1)), len(replies))-1]
		if response, ok := reply.(Response); ok {
			return response
		}
		return JSON(reply)
	})
}

// Handle answers an agent with a function, which may be called concurrently.
func (s *Server) Handle(agent string, handler func(Request) Response) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[agent] = handler
}

// List gives the server a list of models.
func (s *Server) List(names ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range names {
		s.models = append(s.models, listed{name})
	}
}

// Requests returns what those agents were sent, or all agents when none is named.
func (s *Server) Requests(agents ...string) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool {
		return len(agents) > 0 && !slices.Contains(agents, r.Agent)
	})
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		s.mu.Lock()
		defer s.mu.Unlock()
		fmt.Fprintf(w, `{"data": %s}`, encode(s.models))
		return
	}
	request := readRequest(r)
	s.mu.Lock()
	s.requests = append(s.requests, request)
	handler := s.handlers[request.Agent]
	s.mu.Unlock()

	response := Response{Status: http.StatusBadRequest, Body: fmt.Sprintf(`{"error": {"message": "no reply is scripted for %s"}}`, request.Agent)}
	if handler != nil {
		response = handler(request)
	}
	w.Header().Set("Content-Type", "application/json")
	maps.Copy(w.Header(), response.Header)
	if response.Status != 0 {
		w.WriteHeader(response.Status)
	}
	_, _ = io.WriteString(w, response.body(request))
}

func readRequest(r *http.Request) Request {
	body, _ := io.ReadAll(r.Body)
	var sent struct {
		Model    string
		Input    []string
		Messages []struct{ Role, Content string }
		Format   struct {
			Schema struct{ Name string } `json:"json_schema"`
		} `json:"response_format"`
	}
	_ = json.Unmarshal(body, &sent) // a test sees a malformed request in Body
	request := Request{Agent: sent.Format.Schema.Name, Model: sent.Model, Input: sent.Input, Path: r.URL.Path, Header: r.Header, Body: string(body)}
	if strings.HasSuffix(r.URL.Path, "/embeddings") {
		request.Agent = Embeddings
	}
	for _, message := range sent.Messages {
		if message.Role == "system" {
			request.System += message.Content
		} else {
			request.User += message.Content
		}
	}
	return request
}

func (r Response) body(request Request) string {
	if r.Body != "" || r.Status >= http.StatusMultipleChoices {
		return r.Body
	}
	if request.Agent == Embeddings {
		items := make([]string, len(r.Vectors))
		for i, vector := range r.Vectors {
			items[i] = fmt.Sprintf(`{"index": %d, "embedding": %s}`, i, encode(vector))
		}
		return `{"data": [` + strings.Join(items, ", ") + `]}`
	}
	return fmt.Sprintf(`{"choices": [{"finish_reason": %q, "message": {"role": "assistant", "content": %s}}], "usage": {"prompt_tokens": %d, "completion_tokens": %d}}`,
		cmp.Or(r.FinishReason, "stop"), encode(r.Content), cmp.Or(r.PromptTokens, promptTokens(request)), len(r.Content)/3)
}

// promptTokens is never the size of a context window, which would draw a second request to see if the prompt was cut.
func promptTokens(r Request) int { return len(r.Prompt())/12*4 + 1 }

func encode(v any) string {
	encoded, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}
