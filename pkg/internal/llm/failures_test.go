package llm

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"flyquery/pkg/internal/llm/llmtest"
	"flyquery/pkg/settings"
)

func limited(retryAfter string) llmtest.Response {
	return llmtest.Response{Status: 429, Header: http.Header{"Retry-After": {retryAfter}}, Body: `{"error": {"message": "Rate limit reached"}}`}
}

func TestARateLimitIsWaitedOutAloud(t *testing.T) {
	r, server := scripted(t, "local")
	server.Reply("judge", limited("0.01"), yes)
	r.wantAnswer()
	if len(r.waits) != 1 || !strings.Contains(r.waits[0], "trying again in 10ms") {
		t.Errorf("the waits were %q", r.waits)
	}
}

func TestFailuresSayHowToMendThem(t *testing.T) {
	tests := map[string]struct {
		model    string
		response llmtest.Response
		kind     error
		advice   string
		requests int
	}{
		"lasting rate limit": {"local", limited("0"), ErrDown, "FLYQUERY_MODEL_RETRIES", 3},
		"wait of an hour":    {"local", limited("3600"), ErrDown, "FLYQUERY_MODEL_MAX_WAIT", 1},
		"wait until a date":  {"local", limited(time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)), ErrDown, "FLYQUERY_MODEL_MAX_WAIT", 1},
		"server error":       {"local", complaint(503, "<html>\x1b[2Jbusy</html>"), ErrDown, `\x1b[2Jbusy`, 3},
		"spent quota":        {"openai:gpt-5", complaint(429, `{"error": {"code": "insufficient_quota", "message": "See your plan"}}`), ErrRefused, "no credit", 1},
		"model not pulled":   {"ollama:big", complaint(404, `{"error": "model 'big' not found"}`), ErrRefused, "ollama pull big", 1},
		"wrong path":         {"local", complaint(404, "404 page not found"), ErrRefused, "ends in /v1", 1},
		"a web page":         {"local", complaint(200, "<html>Welcome</html>"), ErrRefused, "does not speak the OpenAI protocol", 1},
		"no choices":         {"local", complaint(200, `{"choices": []}`), ErrBadReply, "sent no reply", 1},
		"refusal":            {"local", complaint(200, `{"choices": [{"message": {"content": null, "refusal": "I won't"}}]}`), ErrBadReply, "I won't", 1},
		"hosted overflow":    {"anthropic:m", complaint(400, `{"error": {"message": "prompt is too long: 210000 tokens"}}`), ErrPromptTooLong, "FLYQUERY_SCHEMA_TOKENS", 1},
		"stubborn complaint": {"local", complaint(400, `{"error": {"message": "bad max_tokens"}}`), ErrRefused, "bad max_tokens", 3},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			r, server := scripted(t, test.model)
			server.Reply("judge", test.response)
			_ = r.wantFailure(test.kind, test.advice)
			wantRequests(t, server, test.requests)
			if test.kind == ErrDown && len(r.waits) != test.requests-1 { //nolint:errorlint // it is the sentinel itself
				t.Errorf("the waits were %q", r.waits)
			}
		})
	}
}

func TestACutReplyKeepsItsText(t *testing.T) {
	r, server := scripted(t, "openai:gpt-5", func(s *settings.Models) { s.AgentMaxOutputTokens = 100 })
	server.Reply("judge", llmtest.Response{Content: `{"answer": "y`, FinishReason: "length"})
	err := r.wantFailure(ErrBadReply, "FLYQUERY_AGENT_MAX_OUTPUT_TOKENS")
	if cut, ok := errors.AsType[*CutError](err); !ok || cut.Text != `{"answer": "y` {
		t.Errorf("got %#v", err)
	}
}

func TestAnEndpointThatIsDown(t *testing.T) {
	r, server := scripted(t, "local")
	server.Close()
	_ = r.wantFailure(ErrDown, "cannot reach local at "+server.URL, "start the server")
}

func TestALostConnectionIsTriedAgain(t *testing.T) {
	r, server := scripted(t, "local")
	server.Handle("judge", func(llmtest.Request) llmtest.Response {
		if len(server.Requests()) == 1 {
			panic(http.ErrAbortHandler)
		}
		return llmtest.JSON(yes)
	})
	r.wantAnswer()
}

// hang leaves requests unanswered until the test ends, and calls arrived for each.
func hang(t *testing.T, server *llmtest.Server, arrived func()) {
	server.Handle("judge", func(llmtest.Request) llmtest.Response {
		arrived()
		<-t.Context().Done()
		return llmtest.Response{}
	})
}

func TestATimeoutNamesItsSetting(t *testing.T) {
	r, server := scripted(t, "local", func(s *settings.Models) { s.ModelTimeout = 20 * time.Millisecond })
	hang(t, server, func() {})
	_ = r.wantFailure(ErrDown, "FLYQUERY_MODEL_TIMEOUT")
	if sent := len(server.Requests()); sent > 1 {
		t.Errorf("it waited %d times", sent)
	}
}

func TestCancellingEndsACallAndIsNoOutage(t *testing.T) {
	r, server := scripted(t, "local")
	ctx, cancel := context.WithCancel(t.Context())
	hang(t, server, cancel)
	if _, err := r.ask(ctx); !errors.Is(err, context.Canceled) || errors.Is(err, ErrDown) {
		t.Errorf("got %v", err)
	}
}
