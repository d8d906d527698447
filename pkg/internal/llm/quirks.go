package llm

import (
	"net/http"
	"regexp"
	"strings"
)

// quirks record the parameters that a model has refused. Each changes in one direction only, so retries end.
type quirks struct {
	limit         limitParam
	format        replyFormat
	noTemperature bool
	noEffort      bool
}

type limitParam int

// max_tokens comes first because Ollama ignores the newer name without a word.
const (
	maxTokens limitParam = iota
	maxCompletionTokens
	noLimit
)

type replyFormat int

const (
	strictSchema replyFormat = iota
	anyJSON
	noFormat
)

func (c *Client) quirksOf(m Model) quirks {
	c.mu.Lock()
	defer c.mu.Unlock()
	known := c.quirks[m]
	if m.endpoint == hostedProviders["openai"] {
		known.limit = max(known.limit, maxCompletionTokens)
	}
	known.noTemperature = known.noTemperature || tunedTemperature.MatchString(m.Name)
	return known
}

// tunedTemperature matches Gemini 3 and later, which accept a low temperature but, says Google, may then loop.
var tunedTemperature = regexp.MustCompile(`(?i)\bgemini-([3-9]|\d\d|[a-z-]*latest)`)

// reasoningEffort turns thinking off on Ollama, where it is on unless refused,
// and wherever else a small model would spend a short reply on it.
func (c *Client) reasoningEffort(req Request) string {
	if e := req.Model.endpoint; c.settings.ReasoningEffort == "" && (e.provider == ollama || req.Brief && !e.hosted) {
		return "none"
	}
	return c.settings.ReasoningEffort
}

// remember merges, since calls at the same time may each have learnt something.
func (c *Client) remember(m Model, learnt quirks) {
	c.mu.Lock()
	defer c.mu.Unlock()
	known := c.quirks[m]
	c.quirks[m] = quirks{
		limit: max(known.limit, learnt.limit), format: max(known.format, learnt.format),
		noTemperature: known.noTemperature || learnt.noTemperature, noEffort: known.noEffort || learnt.noEffort,
	}
}

// after returns the quirks with which to retry after the endpoint's complaint, or q itself when no change would help.
func (q quirks) after(e *statusError) quirks {
	if e.status != http.StatusBadRequest && e.status != http.StatusUnprocessableEntity {
		return q
	}
	named := strings.ToLower(e.Param + " " + e.Message)
	switch {
	case q.limit < noLimit && containsAny(named, "max_tokens", "max_completion_tokens"):
		q.limit++
	case !q.noTemperature && strings.Contains(named, "temperature"):
		q.noTemperature = true
	case q.format < noFormat && containsAny(named, "response_format", "json_schema", "json_object", "response_schema", "output_config.format"):
		q.format++
	case !q.noEffort && containsAny(named, "reasoning_effort", "reasoning effort", "reasoning value", "think value", "support thinking"):
		q.noEffort = true
	}
	return q
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
