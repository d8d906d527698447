package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/cenkalti/backoff/v5"

	"flyquery/pkg/event"
)

// maxReplyBytes is far above any reply within the token limit, and keeps a wrong address from filling the memory.
const maxReplyBytes = 64 << 20

// post sends a request, and again after a failure that may pass. An error status comes back as a *statusError.
func (c *Client) post(ctx context.Context, m Model, events event.Sink, path string, params, reply any) error {
	if m.endpoint.hosted && m.endpoint.key() == "" {
		return fail(ErrRefused, "%s needs a key; %s", m, m.endpoint.keyAdvice())
	}
	request, err := json.Marshal(params)
	if err != nil {
		return err
	}
	var failure error // of the latest attempt
	attempt := func() (body []byte, _ error) {
		body, failure = c.attempt(ctx, m, path, request)
		return body, c.retrying(failure)
	}
	pauses := backoff.NewExponentialBackOff()
	pauses.MaxInterval = c.settings.ModelMaxWait * 2 / 3 // a pause is drawn from half to one and a half times the interval
	pauses.InitialInterval = min(pauses.InitialInterval, pauses.MaxInterval)
	body, _ := backoff.Retry(ctx, attempt, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(0),
		backoff.WithMaxTries(uint(max(c.settings.ModelRetries, 0)+1)),
		backoff.WithNotify(func(error, time.Duration) { announceRetry(events, m, failure) }))
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case failure != nil:
		return failure
	case json.Unmarshal(body, reply) != nil:
		return fail(ErrRefused, "%s does not speak the OpenAI protocol: it sent %s; check --base-url, which usually ends in /v1", m.URL(), m.endpoint.quote(string(body)))
	}
	return nil
}

// attempt posts once, within the time limit.
func (c *Client) attempt(ctx context.Context, m Model, path string, request []byte) ([]byte, error) {
	if limit := c.settings.ModelTimeout; limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	body, status, err := c.send(ctx, m.endpoint, http.MethodPost, path, request)
	_, network := errors.AsType[*net.OpError](err) // a connection has a deadline of its own
	switch {
	case errors.Is(err, ErrRefused):
		return nil, err
	case errors.Is(err, context.DeadlineExceeded) && !network:
		return nil, fail(errTimedOut, "%s did not reply within %s; FLYQUERY_MODEL_TIMEOUT raises the limit", m, c.settings.ModelTimeout)
	case err != nil:
		return nil, unreachable(m, err)
	case status != nil:
		return nil, status
	}
	return body, nil
}

// errTimedOut is an ErrDown that is not worth another wait.
var errTimedOut = fmt.Errorf("%w: it timed out", ErrDown)

// retrying tells backoff whether, and when, to try again after a failure.
func (c *Client) retrying(failure error) error {
	status, answered := errors.AsType[*statusError](failure)
	switch {
	case failure == nil, !answered && errors.Is(failure, ErrDown) && !errors.Is(failure, errTimedOut):
		return failure
	case !answered || !status.passing() || status.retryAfter > c.settings.ModelMaxWait:
		return backoff.Permanent(failure)
	case status.retryAfter > 0:
		return &backoff.RetryAfterError{Duration: status.retryAfter}
	default:
		return failure
	}
}

func announceRetry(events event.Sink, m Model, failure error) {
	status, answered := errors.AsType[*statusError](failure)
	if !answered {
		return
	}
	reason := fmt.Sprintf("%s answered %d %s; trying again", m, status.status, http.StatusText(status.status))
	if status.retryAfter > 0 {
		reason += " in " + status.retryAfter.String()
	}
	events.Emit(event.Waiting{Reason: reason})
}

// send makes one request. It returns the reply's body, and the endpoint's complaint if the reply is one.
func (c *Client) send(ctx context.Context, e endpoint, method, path string, request []byte) ([]byte, *statusError, error) {
	address, err := url.JoinPath(e.url, path)
	if err != nil {
		return nil, nil, err
	}
	req, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(request))
	if err != nil {
		return nil, nil, err
	}
	if req.Header, err = e.headers(); err != nil {
		return nil, nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json")
	req.Header.Set("User-Agent", cmp.Or(req.Header.Get("User-Agent"), "flyquery"))
	res, err := (&http.Client{Transport: c.transport, CheckRedirect: stayOnServer}).Do(req)
	if err != nil {
		return nil, nil, err
	}
	defer res.Body.Close()
	body, err := io.ReadAll(io.LimitReader(res.Body, maxReplyBytes))
	return body, parseStatus(res, body), err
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
