package llm

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"flyquery/pkg/internal/llm/llmtest"
	"flyquery/pkg/settings"
)

func TestOllamaGetsTheParametersThatItHonours(t *testing.T) {
	r, server := scripted(t, "ollama:qwen3:8b")
	server.Reply("judge", complaint(200, `{"choices": [{"finish_reason": "stop", "message": {"reasoning": "{\"answer\": \"no\"}?", "content": "{\"answer\": \"yes\"}"}}]}`))
	if got, err := r.ask(t.Context()); got.Answer != "yes" {
		t.Fatalf("got %+v, %v; want the content, not the thinking", got, err)
	}
	sent := wantRequests(t, server, 1)[0]
	if sent.Model != "qwen3:8b" || !hasParam(sent, "max_tokens") || !strings.Contains(sent.Body, `"temperature":0`) || hasParam(sent, "n") {
		t.Errorf("sent %s", sent.Body)
	}
}

func TestOllamaCutsAPromptSilently(t *testing.T) {
	const window, bytesPerToken = 4096, 4
	for tokens, cut := range map[int]bool{3000: false, window: true, 4300: true, 9000: true} {
		t.Run(fmt.Sprint(tokens), func(t *testing.T) {
			r, server := scripted(t, "ollama:small")
			server.Handle("judge", func(req llmtest.Request) llmtest.Response {
				return llmtest.Response{Content: yes, PromptTokens: min(len(req.User)/bytesPerToken, window)}
			})
			r.request.User = strings.Repeat("word", tokens)
			if cut {
				_ = r.wantFailure(ErrPromptTooLong, "4096", "OLLAMA_CONTEXT_LENGTH", "FLYQUERY_SCHEMA_TOKENS")
			} else {
				r.wantAnswer()
			}
		})
	}
}

func TestAPromptOfRoundLengthIsNotTakenForCut(t *testing.T) {
	r, server := scripted(t, "ollama:roomy")
	server.Handle("judge", func(req llmtest.Request) llmtest.Response {
		return llmtest.Response{Content: yes, PromptTokens: len(req.User) / 4}
	})
	r.request.User = strings.Repeat("word", 4096)
	r.wantAnswer()
}

func TestLlamaCppOverflowNamesTheWindow(t *testing.T) {
	r, server := scripted(t, "local")
	server.Reply("judge", complaint(400, `{"error": {"code": 400, "message": "request exceeds the available context size", "type": "exceed_context_size_error", "n_ctx": 512}}`))
	_ = r.wantFailure(ErrPromptTooLong, "512 tokens", "--ctx-size")
	wantRequests(t, server, 1)
}

func TestLapsedEnforcementIsAskedAgainOnce(t *testing.T) {
	r, server := scripted(t, "local")
	server.Reply("judge", `{"answer": "maybe"}`, yes, "I cannot say.")
	r.wantAnswer()
	if again := wantRequests(t, server, 2)[1]; !strings.Contains(again.User, `must be one of "yes"|"no"`) {
		t.Errorf("the second request gives no reason: %s", again.User)
	}
	_ = r.wantFailure(ErrBadReply, "not the judge schema", "no whole JSON object")
	wantRequests(t, server, 4)
	if len(r.spent) != 4 {
		t.Errorf("%d requests were booked; the bad ones cost money too", len(r.spent))
	}
}

func reasoningModel(req llmtest.Request) llmtest.Response {
	for _, param := range []string{"max_tokens", "temperature"} {
		if hasParam(req, param) {
			return complaint(400, `{"error": {"message": "Unsupported with this model.", "type": "invalid_request_error", "param": "`+param+`", "code": "unsupported_parameter"}}`)
		}
	}
	return llmtest.JSON(yes)
}

func TestRefusedParametersAreChangedAndRemembered(t *testing.T) {
	// At Azure the name is a deployment's, so only the refusals tell what the model is.
	for model, refusals := range map[string]int{"openai:o3": 1, "my-deployment": 2} {
		t.Run(model, func(t *testing.T) {
			r, server := scripted(t, model)
			server.Handle("judge", reasoningModel)
			r.wantAnswer()
			r.wantAnswer()
			if last := wantRequests(t, server, refusals+2)[refusals+1]; !hasParam(last, "max_completion_tokens") {
				t.Errorf("the limit was lost: %s", last.Body)
			}
		})
	}
}

func TestTheSchemaSuitsEveryProvider(t *testing.T) {
	r, server := scripted(t, "openai:gpt-5")
	server.Reply("judge", yes)
	r.wantAnswer()
	sent := wantRequests(t, server, 1)[0]
	for _, want := range []string{`"strict":true`, `"additionalProperties":false`, `"required":["answer","confidence"]`} {
		if !strings.Contains(sent.Body, want) {
			t.Errorf("%s lacks %s", sent.Body, want)
		}
	}
	for _, refused := range []string{"minimum", "maximum", "maxItems", "$schema", "$ref", `"seed"`, `"n"`} {
		if strings.Contains(sent.Body, refused) {
			t.Errorf("%s holds %s", sent.Body, refused)
		}
	}
}

func TestAnthropicIgnoresTheSchemaAndRefusesTemperature(t *testing.T) {
	r, server := scripted(t, "anthropic:claude-opus-4-7")
	server.Handle("judge", func(req llmtest.Request) llmtest.Response {
		if hasParam(req, "temperature") {
			return complaint(400, "{\"error\": {\"code\": \"invalid_request_error\", \"message\": \"`temperature` is deprecated for this model.\", \"param\": null}}")
		}
		if !strings.Contains(req.System, `{"answer": "yes"|"no", "confidence": number from 0 to 1}`) {
			return llmtest.JSON("Yes, it is.")
		}
		return llmtest.JSON("Here it is:\n```json\n" + yes + "\n```")
	})
	r.wantAnswer()
	wantRequests(t, server, 2)
}

func TestAServerWithNoSchemasGetsLessEachTime(t *testing.T) {
	r, server := scripted(t, "old")
	refuse := func(req llmtest.Request) llmtest.Response {
		if hasParam(req, "response_format") {
			return complaint(422, `{"detail": [{"loc": ["body", "response_format"], "msg": "Extra inputs are not permitted"}]}`)
		}
		return llmtest.JSON(yes)
	}
	server.Handle("judge", refuse)
	server.Handle("", refuse)
	r.wantAnswer()
	if second := wantRequests(t, server, 3)[1]; !strings.Contains(second.Body, "json_object") {
		t.Errorf("JSON mode was not tried: %s", second.Body)
	}
}

func TestGeminiWrapsItsErrorInAnArray(t *testing.T) {
	r, server := scripted(t, "gemini:flash")
	server.Reply("judge", complaint(400, `[{"error": {"code": 400, "message": "API key not valid.", "status": "INVALID_ARGUMENT"}}]`))
	_ = r.wantFailure(ErrRefused, `"API key not valid."`, "check GEMINI_API_KEY")
}

func TestGeminiBillsThinkingAsOutput(t *testing.T) {
	r, server := scripted(t, "gemini:flash")
	server.Reply("judge", complaint(200, `{"choices": [{"message": {"content": "{\"answer\": \"no\"}"}}], "usage": {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 215}}`))
	r.wantAnswer()
	if got := r.spent[0].OutputTokens; got != 205 {
		t.Errorf("got %d output tokens; want 205", got)
	}
}

func TestOpenRouterFailsInsideA200(t *testing.T) {
	r, server := scripted(t, "openrouter:vendor/model")
	server.Reply("judge",
		complaint(200, `{"error": {"code": 502, "message": "Provider returned error"}}`),
		complaint(200, `{"choices": [{"finish_reason": "error", "error": {"code": 429, "message": "slow down"}, "message": {"content": "{"}}]}`),
		complaint(200, `{"error": null, "choices": [{"message": {"content": "{\"answer\": \"no\"}"}}], "usage": {"prompt_tokens": 9, "completion_tokens": 4, "cost": 0.0125}}`),
		complaint(402, `{"error": {"code": 402, "message": "You can only afford fewer max_tokens"}}`))
	r.wantAnswer()
	if len(r.spent) != 1 || *r.spent[0].Cost != 0.0125 {
		t.Errorf("booked %+v; want one call at the price that OpenRouter gave", r.spent)
	}
	_ = r.wantFailure(ErrRefused, "no credit")
	wantRequests(t, server, 4)
}

func TestAzureShowsFilteringOnlyInTheFinishReason(t *testing.T) {
	r, server := scripted(t, "gpt-4o")
	server.Reply("judge", llmtest.Response{Content: yes, FinishReason: "content_filter"})
	_ = r.wantFailure(ErrBadReply, "content filter")
	if r.spent[0].Cost != nil {
		t.Error("a deployment's name was taken for a model with a price")
	}
}

func TestNewerOllamaCutsAPromptToHalfItsWindow(t *testing.T) {
	// These prompts take 2.5 bytes a token, so the estimate is low, and the count alone proves nothing.
	for _, c := range []struct{ window, tokens, read int }{{4096, 4200, 2050}, {4096, 4200, 2051}, {2048, 2100, 1026}, {6100, 6200, 3052}, {4096, 2050, 2050}} {
		r, server := scripted(t, "ollama:small")
		r.request.User = strings.Repeat("1, 23", c.tokens/2)
		server.Handle("judge", func(req llmtest.Request) llmtest.Response {
			tokens := len(req.User) * 2 / 5
			if tokens >= c.window {
				tokens = c.read
			}
			return llmtest.Response{Content: yes, PromptTokens: tokens}
		})
		if _, err := r.ask(t.Context()); errors.Is(err, ErrPromptTooLong) != (c.tokens > c.window) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestOnlyOllamaIsProbedForACutPrompt(t *testing.T) {
	r, server := scripted(t, "behind-a-gateway")
	server.Reply("judge", llmtest.Response{Content: yes, PromptTokens: 4096})
	r.request.User = strings.Repeat("word", 4096)
	r.wantAnswer()
	wantRequests(t, server, 1)
}

func TestThinkingIsOffOnOllamaUnlessAskedFor(t *testing.T) {
	for _, c := range []struct{ model, setting, want string }{
		{"ollama:qwen3:8b", "", "none"}, {"ollama:qwen3:8b", "high", "high"}, {"openai:gpt-5.4", "", ""}, {"gateway", "", ""},
	} {
		r, server := scripted(t, c.model, func(s *settings.Models) { s.ReasoningEffort = c.setting })
		server.Reply("judge", yes)
		r.wantAnswer()
		sent := wantRequests(t, server, 1)[0]
		if hasParam(sent, "reasoning_effort") != (c.want != "") || c.want != "" && !strings.Contains(sent.Body, `"reasoning_effort":"`+c.want+`"`) {
			t.Errorf("%+v: sent %s", c, sent.Body)
		}
	}
	r, server := scripted(t, "ollama:old")
	server.Reply("judge", complaint(400, `{"error": {"message": "think value \"none\" is not supported for this model"}}`), yes)
	r.wantAnswer()
	if again := wantRequests(t, server, 2)[1]; hasParam(again, "reasoning_effort") {
		t.Errorf("sent %s", again.Body)
	}
}

func TestFurtherHeadersGoToTheirOwnProviderAlone(t *testing.T) {
	t.Setenv("FLYQUERY_ANTHROPIC_HEADERS", "anthropic-workspace-id: wrkspc_1\nX-Team: a, b")
	t.Setenv("FLYQUERY_API_HEADERS", "X-Team: mine")
	for model, want := range map[string]string{"anthropic:claude": "wrkspc_1|a, b", "openai:gpt": "|", "own": "|mine"} {
		r, server := scripted(t, model)
		server.Reply("judge", yes)
		r.wantAnswer()
		if sent := server.Requests()[0].Header; sent.Get("anthropic-workspace-id")+"|"+sent.Get("X-Team") != want {
			t.Errorf("%s was sent %v", model, sent)
		}
	}
	r, server := scripted(t, "anthropic:claude")
	server.Reply("judge", complaint(400, `{"error": {"message": "anthropic-workspace-id is required"}}`))
	_ = r.wantFailure(ErrRefused, "FLYQUERY_ANTHROPIC_HEADERS")
	t.Setenv("FLYQUERY_ANTHROPIC_HEADERS", "token=hunter22")
	if err := r.wantFailure(ErrRefused, "Name: value"); strings.Contains(err.Error(), "hunter22") {
		t.Errorf("%v quotes the header", err)
	}
}

func TestOpenRouterWrapsTheProvidersComplaint(t *testing.T) {
	wrapped := func(raw string) llmtest.Response {
		return complaint(400, `{"error": {"code": 400, "message": "Provider returned error", "metadata": {"raw": `+raw+`}}}`)
	}
	r, server := scripted(t, "openrouter:vendor/model")
	server.Reply("judge",
		wrapped(strconv.Quote(`{"error": {"message": "Unsupported value.", "param": "temperature", "code": null}}`)), yes,
		wrapped(`{"error": {"message": "prompt is too long"}}`), wrapped(`"no such tier"`), wrapped(`null`))
	r.wantAnswer()
	if again := wantRequests(t, server, 2)[1]; hasParam(again, "temperature") {
		t.Errorf("sent %s", again.Body)
	}
	_ = r.wantFailure(ErrPromptTooLong)
	_ = r.wantFailure(ErrRefused, "no such tier")
	_ = r.wantFailure(ErrRefused, "Provider returned error")
}

func TestGeminiSaysInItsBodyHowLongToWait(t *testing.T) {
	limited := func(delay string) llmtest.Response {
		return complaint(429, `[{"error": {"code": 429, "message": "Quota exceeded.", "details": [{"violations": []}, {"retryDelay": "`+delay+`"}]}}]`)
	}
	r, server := scripted(t, "gemini:flash")
	server.Reply("judge", limited("0.005s"), yes, limited("3600s"))
	r.wantAnswer()
	if len(r.waits) != 1 || !strings.HasSuffix(r.waits[0], "in 5ms") {
		t.Errorf("the waits were %q", r.waits)
	}
	_ = r.wantFailure(ErrDown, "limiting the rate")
	wantRequests(t, server, 3) // an hour is not waited for
}

func TestGemini3KeepsItsOwnTemperature(t *testing.T) {
	for model, sent := range map[string]bool{
		"gemini:gemini-3.8-flash": false, "openrouter:google/gemini-3.1-pro-preview": false, "gemini:gemini-flash-latest": false, "gemini:gemini-2.5-flash-lite": true,
	} {
		r, server := scripted(t, model)
		server.Reply("judge", yes)
		r.wantAnswer()
		if hasParam(server.Requests()[0], "temperature") != sent {
			t.Errorf("%s was sent %s", model, server.Requests()[0].Body)
		}
	}
}
