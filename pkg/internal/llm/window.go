package llm

import (
	"context"
	"errors"
	"slices"
	"strings"
)

const windowAdvice = "give the model a larger context window (OLLAMA_CONTEXT_LENGTH for Ollama, --ctx-size for llama.cpp)"

// smallestOddWindow is the least count of tokens that is taken as a sign of a cut prompt. A
// lower one means that the server counts badly.
const smallestOddWindow = 2000

// checkPromptWhole catches Ollama, which cuts a prompt to fit its window and shows it only in the count of tokens read.
func (c *Client) checkPromptWhole(ctx context.Context, req Request, shape schema, read int) error {
	if req.Model.endpoint.hosted {
		return nil
	}
	cut := fail(ErrPromptTooLong, "%s read only %d tokens of a longer %s prompt; %s, or lower FLYQUERY_SCHEMA_TOKENS", req.Model, read, req.Agent, windowAdvice)
	estimate := EstimateTokens(req.System + req.User)
	switch {
	case read < estimate/2 && (read > smallestOddWindow || usualCut(read)):
		return cut
	case read > 2*estimate, !usualCut(read) && (read <= smallestOddWindow || 3*read > 2*estimate):
		return nil
	}
	if server, _ := c.identify(ctx, req.Model); server != ollama { // the others refuse a long prompt outright
		return ctx.Err()
	}
	// The prompt may have this length by chance. If so, the count rises when it is sent again with padding.
	req.User, req.MaxTokens = req.User+strings.Repeat(" .", 16), 1
	padded, err := c.complete(ctx, req, c.params(req, shape, c.quirksOf(req.Model)))
	if _, refused := errors.AsType[*statusError](err); refused || err == nil && padded.Usage.Input <= read {
		return cut
	}
	return err
}

// usualCut reports whether Ollama leaves that many tokens of a prompt that overflows a usual
// window. Older versions fill the window, less a token or two. Newer ones keep half, and two or three more.
func usualCut(tokens int) bool {
	return slices.ContainsFunc([]int{tokens, tokens + 1, tokens + 2, 2 * (tokens - 2), 2 * (tokens - 3)}, func(window int) bool {
		return window == 256 || window == 512 || window > 0 && window%1024 == 0 || window > smallestOddWindow && window%500 == 0
	})
}
