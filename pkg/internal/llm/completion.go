package llm

import (
	"cmp"
	"context"
)

// completion is the part of a chat reply that flyquery reads.
type completion struct {
	Choices []struct {
		FinishReason string `json:"finish_reason"`
		Message      struct {
			Content string `json:"content"`
			Refusal string `json:"refusal"`
		} `json:"message"`
	} `json:"choices"`
	Usage counted `json:"usage"`
}

// EstimateTokens guesses high: names, numbers and SQL take more tokens than prose.
func EstimateTokens(text string) int { return (len(text) + 2) / 3 }

func (c *Client) complete(ctx context.Context, req Request, params chatParams) (completion, error) {
	var reply completion
	err := c.metered(req.Account, req.Model, EstimateTokens(req.System+req.User), func() (counted, error) {
		if err := c.post(ctx, req.Model, req.Events, "chat/completions", params, &reply); err != nil {
			return counted{}, err
		}
		used := reply.Usage
		if used.Output == 0 && len(reply.Choices) > 0 {
			used.Output = EstimateTokens(reply.Choices[0].Message.Content)
		}
		return used, nil
	})
	return reply, err
}

// accept returns the text of a reply, unless something was cut from it or from its prompt.
func (c *Client) accept(ctx context.Context, req Request, shape schema, reply completion) (string, error) {
	if len(reply.Choices) == 0 {
		return "", fail(ErrBadReply, "%s sent no reply; check that %s is an OpenAI-compatible endpoint", req.Model, req.Model.URL())
	}
	if err := c.checkPromptWhole(ctx, req, shape, reply.Usage.Input); err != nil {
		return "", err
	}
	choice := reply.Choices[0]
	written := req.Model.endpoint.redact(choice.Message.Content)
	switch {
	case choice.FinishReason == "length":
		return written, &CutError{c.explainCut(req, reply.Usage.Output), written}
	case choice.FinishReason == "content_filter":
		return written, fail(ErrBadReply, "the content filter of %s withheld the %s reply; reword the question, or use --share schema", req.Model, req.Agent)
	case choice.Message.Refusal != "":
		return written, fail(ErrBadReply, "%s declined to reply: %s", req.Model, req.Model.endpoint.quote(choice.Message.Refusal))
	}
	return written, nil
}

func (c *Client) explainCut(req Request, written int) error {
	advice := "FLYQUERY_AGENT_MAX_OUTPUT_TOKENS raises the limit"
	switch {
	case req.MaxTokens < c.settings.AgentMaxOutputTokens:
		advice = "that is far more than the task needs, so try a more capable model"
	case !req.Model.endpoint.hosted && written < req.MaxTokens:
		advice = "raise FLYQUERY_AGENT_MAX_OUTPUT_TOKENS, or " + windowAdvice
	}
	return fail(ErrBadReply, "the %s reply of %s was cut at %d tokens; %s", req.Agent, req.Model, cmp.Or(written, req.MaxTokens), advice)
}
