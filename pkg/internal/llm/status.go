package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// statusError is an endpoint's complaint, in whichever form it came.
type statusError struct {
	status     int
	retryAfter time.Duration
	location   string

	Message string          `json:"message"`
	Type    string          `json:"type"`
	Param   string          `json:"param"`
	Code    json.RawMessage `json:"code"`  // a word at OpenAI, a number elsewhere
	Window  int             `json:"n_ctx"` // llama.cpp's
	Details []struct {
		RetryDelay string `json:"retryDelay"` // Gemini's, in place of Retry-After
	} `json:"details"`
	Metadata struct {
		Raw json.RawMessage `json:"raw"` // OpenRouter's: what the provider behind it said
	} `json:"metadata"`
}

func (e *statusError) Error() string { return "HTTP " + strconv.Itoa(e.status) }

// parseStatus returns nil for a success. OpenRouter reports some failures in the body of a 200.
func parseStatus(res *http.Response, body []byte) *statusError {
	e := &statusError{status: res.StatusCode, location: res.Header.Get("Location"), retryAfter: retryAfter(res.Header)}
	complaint := findComplaint(body)
	if complaint == nil && e.status < http.StatusMultipleChoices {
		return nil
	}
	e.read(complaint)
	e.Message = cmp.Or(e.Message, string(body))
	if e.status < http.StatusMultipleChoices {
		e.status = http.StatusBadGateway
		if code, _ := strconv.Atoi(string(e.Code)); code >= 400 && code < 600 {
			e.status = code
		}
	}
	if len(e.Metadata.Raw) > 0 {
		e.readUpstream(e.Metadata.Raw)
	}
	for _, detail := range e.Details {
		if delay, err := time.ParseDuration(detail.RetryDelay); err == nil {
			e.retryAfter = max(e.retryAfter, delay)
		}
	}
	return e
}

// retryAfter reads the wait that a reply asks for: in milliseconds at OpenAI and Azure, else in seconds or as a date.
func retryAfter(header http.Header) time.Duration {
	for _, written := range []string{header.Get("Retry-After-Ms") + "ms", header.Get("Retry-After") + "s"} {
		if wait, err := time.ParseDuration(written); err == nil {
			return wait
		}
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(date).Round(time.Second)
	}
	return 0
}

// read takes a complaint that is a string or an object. A field of an unexpected type is skipped.
func (e *statusError) read(complaint json.RawMessage) {
	if json.Unmarshal(complaint, &e.Message) != nil {
		_ = json.Unmarshal(complaint, e)
	}
}

// readUpstream replaces OpenRouter's "Provider returned error" with the provider's
// own complaint, which is prose or a JSON body, and usually inside a string.
func (e *statusError) readUpstream(raw json.RawMessage) {
	body := string(raw)
	_ = json.Unmarshal(raw, &body)
	if complaint := findComplaint([]byte(body)); complaint != nil {
		e.read(complaint)
	} else if body != "" && body != "null" {
		e.Message = body
	}
}

type envelope struct {
	Error   *json.RawMessage `json:"error"`
	Choices []envelope       `json:"choices"`
}

// findComplaint looks at the top of a body, in its first choice, and in the array that Gemini wraps it in.
func findComplaint(body []byte) json.RawMessage {
	var top envelope
	if json.Unmarshal(body, &top) != nil {
		_ = json.Unmarshal(body, &top.Choices)
	}
	for _, e := range append([]envelope{top}, top.Choices...) {
		if e.Error != nil {
			return *e.Error
		}
	}
	return nil
}

func (e *statusError) says(phrases ...string) bool {
	return containsAny(strings.ToLower(e.Type+" "+string(e.Code)+" "+e.Message), phrases...)
}

func (e *statusError) noCredit() bool {
	return e.status == http.StatusPaymentRequired || e.says("insufficient_quota", "credit balance")
}

// Endpoints share no code for an overflow, so their words are all there is.
func (e *statusError) overflow() bool {
	return e.status == http.StatusRequestEntityTooLarge || e.says("exceed_context_size", "context_length_exceeded",
		"context length", "context window", "prompt is too long", "exceeds the maximum number of tokens", "too large to process")
}

// passing reports whether the failure is transient, so that the same request may succeed later.
func (e *statusError) passing() bool {
	busy := e.status == http.StatusRequestTimeout || e.status == http.StatusConflict || e.status == http.StatusTooManyRequests
	return (busy || e.status >= http.StatusInternalServerError) && !e.noCredit() && !e.overflow()
}

// explain turns the complaint into an error that says how to mend it.
func (e *statusError) explain(m Model) error {
	said := fmt.Sprintf("HTTP %d: %s", e.status, m.endpoint.quote(e.Message))
	switch {
	case e.status < http.StatusBadRequest:
		return fail(ErrRefused, "%s redirects to %s, where neither key nor prompt is sent; if you trust that address, give it as --base-url", m.URL(), m.endpoint.quote(e.location))
	case e.says("anthropic-workspace-id"):
		return fail(ErrRefused, "the key for %s needs a workspace (%s); set %s='anthropic-workspace-id: ID'", m, said, m.endpoint.headersVar())
	case e.noCredit():
		return fail(ErrRefused, "the account for %s has no credit (%s); add some, or name another --model", m, said)
	case e.status == http.StatusUnauthorized || e.status == http.StatusForbidden || e.status == http.StatusBadRequest && e.says("api key"):
		return fail(ErrRefused, "%s denied access (%s); %s", m, said, m.endpoint.keyAdvice())
	case e.overflow():
		return fail(ErrPromptTooLong, "the prompt is too long for %s%s (%s); %s", m, e.window(), said, overflowAdvice(m))
	case e.says("content_filter"):
		return fail(ErrBadReply, "the content filter of %s refused the prompt (%s); reword the question, or use --share schema", m, said)
	case e.status == http.StatusNotFound || e.status == http.StatusMethodNotAllowed:
		return fail(ErrRefused, "%s was not found at %s (%s); %s", m, m.URL(), said, notFoundAdvice(m))
	case e.status == http.StatusTooManyRequests:
		return fail(ErrDown, "%s is limiting the rate (%s); try later, or raise FLYQUERY_MODEL_RETRIES and FLYQUERY_MODEL_MAX_WAIT", m, said)
	case e.passing():
		return fail(ErrDown, "%s failed (%s); try later, or raise FLYQUERY_MODEL_RETRIES", m, said)
	default:
		return fail(ErrRefused, "%s refused the request (%s); check --model", m, said)
	}
}

func (e *statusError) window() string {
	if e.Window == 0 {
		return ""
	}
	return fmt.Sprintf(", whose window is %d tokens", e.Window)
}

func overflowAdvice(m Model) string {
	if m.endpoint.hosted {
		return "lower FLYQUERY_SCHEMA_TOKENS"
	}
	return windowAdvice + ", or lower FLYQUERY_SCHEMA_TOKENS"
}

func notFoundAdvice(m Model) string {
	switch {
	case m.endpoint.hosted:
		return "check the model's name"
	case m.endpoint.provider == ollama:
		return "fetch it with `ollama pull " + m.Name + "`"
	default:
		return "check the model's name, and --base-url, which usually ends in /v1"
	}
}

// maskedKey is a key of which a provider quotes both ends.
var maskedKey = regexp.MustCompile(`[\w-]+\*{3,}[\w-]*`)

// quote makes a server's words fit for a message: one short line, with no key and no control characters.
func (e endpoint) quote(text string) string {
	text = maskedKey.ReplaceAllString(e.redact(text), "[key]")
	return fmt.Sprintf("%.300q", strings.Join(strings.Fields(text), " "))
}
