package llm

import (
	"net/http"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/shared"
)

// quirks are what a model has refused. Each only ever moves on, so retries end.
type quirks struct {
	limit         limitParam
	format        replyFormat
	noTemperature bool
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
	return known
}

// remember merges, since calls at the same time may each have learnt something.
func (c *Client) remember(m Model, learnt quirks) {
	c.mu.Lock()
	defer c.mu.Unlock()
	known := c.quirks[m]
	c.quirks[m] = quirks{max(known.limit, learnt.limit), max(known.format, learnt.format), known.noTemperature || learnt.noTemperature}
}

// after returns the quirks that would meet an objection, or q itself when none would.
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
	}
	return q
}

// params leaves out n and seed, which several endpoints refuse.
func (q quirks) params(req Request, shape schema) openai.ChatCompletionNewParams {
	params := openai.ChatCompletionNewParams{
		Model:    req.Model.Name,
		Messages: []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(req.System), openai.UserMessage(req.User)},
	}
	if !q.noTemperature {
		params.Temperature = openai.Float(req.Temperature)
	}
	switch q.limit {
	case maxTokens:
		params.MaxTokens = openai.Int(int64(req.MaxTokens))
	case maxCompletionTokens:
		params.MaxCompletionTokens = openai.Int(int64(req.MaxTokens))
	case noLimit:
	}
	switch q.format {
	case strictSchema:
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: req.Agent, Strict: openai.Bool(true), Schema: shape.wire},
		}
	case anyJSON:
		params.ResponseFormat.OfJSONObject = &shared.ResponseFormatJSONObjectParam{}
	case noFormat:
	}
	return params
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
