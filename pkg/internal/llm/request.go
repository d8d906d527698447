package llm

import "github.com/invopop/jsonschema"

// chatParams is the body of a chat request. It has no n and no seed, which several endpoints refuse.
type chatParams struct {
	Model               string          `json:"model"`
	Messages            []message       `json:"messages"`
	Temperature         *float64        `json:"temperature,omitempty"`
	MaxTokens           int             `json:"max_tokens,omitempty"`
	MaxCompletionTokens int             `json:"max_completion_tokens,omitempty"`
	ReasoningEffort     string          `json:"reasoning_effort,omitempty"`
	ResponseFormat      *responseFormat `json:"response_format,omitempty"`
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type responseFormat struct {
	Type   string       `json:"type"`
	Schema *namedSchema `json:"json_schema,omitempty"`
}

type namedSchema struct {
	Name   string             `json:"name"`
	Strict bool               `json:"strict"`
	Schema *jsonschema.Schema `json:"schema"`
}

// params writes a request without what the model is known to refuse.
func (c *Client) params(req Request, shape schema, q quirks) chatParams {
	params := chatParams{Model: req.Model.Name, Messages: []message{{"system", req.System}, {"user", req.User}}}
	if !q.noTemperature {
		params.Temperature = &req.Temperature
	}
	if !q.noEffort {
		params.ReasoningEffort = c.reasoningEffort(req)
	}
	switch q.limit {
	case maxTokens:
		params.MaxTokens = req.MaxTokens
	case maxCompletionTokens:
		params.MaxCompletionTokens = req.MaxTokens
	case noLimit:
	}
	switch q.format {
	case strictSchema:
		params.ResponseFormat = &responseFormat{Type: "json_schema", Schema: &namedSchema{Name: req.Agent, Strict: true, Schema: shape.wire}}
	case anyJSON:
		params.ResponseFormat = &responseFormat{Type: "json_object"}
	case noFormat:
	}
	return params
}
