package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"flyquery/pkg/event"
)

// maxReplyBytes is far above any reply within the token limit, and keeps a wrong address from filling the memory.
const maxReplyBytes = 64 << 20

// post sends one request, with openai-go's retries. An error status comes back as a *statusError.
func (c *Client) post(ctx context.Context, m Model, events event.Sink, path string, params json.Marshaler, reply any) error {
	if m.endpoint.hosted && m.endpoint.key() == "" {
		return fail(ErrRefused, "%s needs a key; %s", m, m.endpoint.keyAdvice())
	}
	headers, err := m.endpoint.headers()
	if err != nil {
		return err
	}
	watch := watcher{model: m, headers: headers, events: events, retries: c.settings.ModelRetries, maxWait: c.settings.ModelMaxWait}
	// openai.NewClient would add the key, address and headers of the OPENAI_* variables.
	sdk := openai.Client{Options: []option.RequestOption{
		option.WithBaseURL(m.URL()),
		option.WithHTTPClient(&http.Client{Transport: c.transport, CheckRedirect: stayOnServer}),
		option.WithRequestTimeout(c.settings.ModelTimeout),
		option.WithMaxRetries(c.settings.ModelRetries),
		option.WithMaxRetryDelay(c.settings.ModelMaxWait),
		option.WithMiddleware(watch.attempt),
	}}
	var body []byte
	err = sdk.Post(ctx, path, params, &body)
	_, network := errors.AsType[*net.OpError](err) // a connection has a deadline of its own
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, context.DeadlineExceeded) && !network:
		return fail(ErrDown, "%s did not reply within %s; FLYQUERY_MODEL_TIMEOUT raises the limit", m, c.settings.ModelTimeout)
	case watch.last != nil:
		return watch.last
	case err != nil:
		return unreachable(m, err)
	case json.Unmarshal(body, reply) != nil:
		return fail(ErrRefused, "%s does not speak the OpenAI protocol: it sent %s; check --base-url, which usually ends in /v1", m.URL(), m.endpoint.quote(string(body)))
	}
	return nil
}

// stayOnServer keeps the key and the prompt from following a redirect to anyone else.
func stayOnServer(next *http.Request, via []*http.Request) error {
	const mostRedirects = 5
	first := via[0].URL
	if next.URL.Scheme != first.Scheme || next.URL.Host != first.Host || len(via) > mostRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

func unreachable(m Model, err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	advice := "start the server, or check --base-url"
	switch {
	case m.endpoint.hosted:
		advice = "check the network"
	case m.endpoint.provider == ollama:
		advice = "start it with `ollama serve`, or check OLLAMA_HOST"
	case m.endpoint.provider == lmStudio:
		advice = "start it with `lms server start`, or check LMSTUDIO_HOST"
	}
	return fail(ErrDown, "cannot reach %s at %s: %s; %s", m, m.URL(), m.endpoint.redact(err.Error()), advice)
}

// watcher sees each attempt of one request before openai-go decides whether to try again.
type watcher struct {
	model   Model
	headers http.Header
	events  event.Sink
	retries int
	maxWait time.Duration
	last    *statusError // of the latest attempt
}

func (w *watcher) attempt(req *http.Request, next option.MiddlewareNext) (*http.Response, error) {
	w.last = nil
	maps.Copy(req.Header, w.headers)
	res, err := next(req)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(io.LimitReader(res.Body, maxReplyBytes))
	if err = errors.Join(err, res.Body.Close()); err != nil {
		return nil, err
	}
	res.Body = io.NopCloser(bytes.NewReader(body))
	if w.last = parseStatus(res, body); w.last != nil {
		w.steer(res)
	}
	return res, nil
}

// steer makes openai-go treat a failure as what it is, and reports the pause that follows.
func (w *watcher) steer(res *http.Response) {
	res.StatusCode = w.last.status
	again := w.last.passing() && w.retries > 0 && w.last.retryAfter <= w.maxWait
	res.Header.Set("X-Should-Retry", fmt.Sprint(again))
	if !again {
		return
	}
	w.retries--
	reason := fmt.Sprintf("%s answered %d %s; trying again", w.model, w.last.status, http.StatusText(w.last.status))
	if w.last.retryAfter > 0 {
		res.Header.Set("Retry-After", fmt.Sprint(w.last.retryAfter.Seconds()))
		reason += " in " + w.last.retryAfter.String()
	}
	w.events.Emit(event.Waiting{Reason: reason})
}
