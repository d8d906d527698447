package llm

import (
	"context"
	"regexp"
	"time"
)

// recommended names a capable model of each provider, as --model would.
var recommended = []string{"anthropic", "openai:gpt-6.2-sol", "gemini:gemini-3.8-flash", "openrouter:anthropic/claude-sonnet-4.6"}

var (
	embedder  = regexp.MustCompile(`(?i)embed|minilm|\bbge-`)
	plainName = regexp.MustCompile(`^[\w.:/@+-]+$`)
)

// Available names, as --model would, a model for each provider whose key is in the environment, and
// the chat models of a running Ollama or LM Studio. It contacts those two alone, and sends them no key.
func (c *Client) Available(ctx context.Context) []string {
	var specs []string
	for _, spec := range recommended {
		if provider, _ := splitSpec(spec); hostedProviders[provider].key() != "" {
			specs = append(specs, spec)
		}
	}
	for _, provider := range []string{ollama, lmStudio} {
		const patience = 2 * time.Second
		ctx, cancel := context.WithTimeout(ctx, patience)
		server, _ := providerEndpoint(provider)
		models, _ := c.list(ctx, server) // one that is not running has none
		cancel()
		for _, m := range models {
			if plainName.MatchString(m.Name) && !embedder.MatchString(m.Name) {
				specs = append(specs, provider+":"+m.Name)
			}
		}
	}
	return specs
}
