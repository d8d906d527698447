package llm

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"
)

// IsLocal reports whether a model is served by Ollama, llama.cpp or LM Studio, and
// so is likely small and slow. An error says that the server gave no answer at all.
func (c *Client) IsLocal(ctx context.Context, m Model) (bool, error) {
	server, err := c.identify(ctx, m)
	return server != "" && !m.Relayed(), err
}

// Relayed reports whether the model has the name of one of Ollama's cloud models, whose prompts it passes on to ollama.com.
func (m Model) Relayed() bool {
	return strings.HasSuffix(m.Name, ":cloud") || strings.Contains(m.Name, ":") && strings.HasSuffix(m.Name, "-cloud")
}

// serverByOwner tells a local server by what it calls the owner of its models.
var serverByOwner = map[string]string{"library": ollama, "llamacpp": "llama.cpp", "organization_owner": lmStudio}

// identify names the program that serves a model, if it is one for local models.
func (c *Client) identify(ctx context.Context, m Model) (string, error) {
	switch e := m.endpoint; {
	case e.hosted:
		return "", nil
	case e.provider == ollama || e.provider == lmStudio:
		return e.provider, nil
	}
	const patience = 5 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	models, err := c.list(ctx, m.endpoint)
	if len(models) == 0 {
		return "", err
	}
	for _, listed := range models {
		if server, ok := serverByOwner[listed.Owner]; ok {
			return server, nil
		}
	}
	// Ollama gives a user's namespace as the owner of a model from outside its library.
	var about struct {
		Version string `json:"version"`
	}
	if err := c.get(ctx, m.endpoint, "../api/version", &about); about.Version == "" {
		return "", err
	}
	return ollama, nil
}

type listedModel struct {
	Name  string `json:"id"`
	Owner string `json:"owned_by"`
}

func (c *Client) list(ctx context.Context, e endpoint) ([]listedModel, error) {
	var models struct {
		Data []listedModel `json:"data"`
	}
	err := c.get(ctx, e, "models", &models)
	return models.Data, err
}

// get leaves reply as it is when the server answers with anything else.
func (c *Client) get(ctx context.Context, e endpoint, path string, reply any) error {
	body, _, err := c.send(ctx, e, http.MethodGet, path, nil)
	_ = json.Unmarshal(body, reply)
	return err
}
