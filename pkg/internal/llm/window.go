package llm

import (
	"context"
	"errors"
	"strings"
)

const windowAdvice = "give the model a larger context window (OLLAMA_CONTEXT_LENGTH for Ollama, --ctx-size for llama.cpp)"

// smallestOddWindow is where a low or round count of tokens starts to mean a window, and not a server that counts badly.
const smallestOddWindow = 2000

// checkPromptWhole catches Ollama, which cuts a prompt to its window and shows it only in the count of tokens read.
func (c *Client) checkPromptWhole(ctx context.Context, req Request, shape schema, read int) error {
	if req.Model.endpoint.hosted {
		return nil
	}
	cut := fail(ErrPromptTooLong, "%s read only %d tokens of a longer %s prompt; %s, or lower FLYQUERY_SCHEMA_TOKENS", req.Model, read, req.Agent, windowAdvice)
	estimate := EstimateTokens(req.System + req.User)
	switch {
	case read < estimate/2 && (read > smallestOddWindow || usualWindow(read)):
		return cut
	case !usualWindow(read) || read > 2*estimate:
		return nil
	}
	// A prompt may merely have a round length. Padded, it then counts for more.
	req.User, req.MaxTokens = req.User+strings.Repeat(" .", 16), 1
	padded, err := c.complete(ctx, req, c.quirksOf(req.Model).params(req, shape))
	if _, refused := errors.AsType[*statusError](err); refused || err == nil && padded.Usage.Input <= read {
		return cut
	}
	return err
}

// usualWindow allows for the token or two that a server keeps free.
func usualWindow(tokens int) bool {
	for window := tokens; window <= tokens+2; window++ {
		if window == 256 || window == 512 || window > 0 && window%1024 == 0 || window > smallestOddWindow && window%500 == 0 {
			return true
		}
	}
	return false
}
