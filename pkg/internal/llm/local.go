package llm

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"
)

// IsLocal reports whether a model is served by Ollama, llama.cpp or LM Studio, and
// so is likely small and slow. An error says that the server gave no answer at all.
func (c *Client) IsLocal(ctx context.Context, m Model) (bool, error) {
	if m.endpoint.hosted || m.endpoint.provider == ollama {
		return !m.endpoint.hosted, nil
	}
	const patience = 5 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var models struct {
		Data []listedModel `json:"data"`
	}
	if err := c.get(ctx, m, "models", &models); err != nil || len(models.Data) == 0 {
		return false, err
	}
	if slices.ContainsFunc(models.Data, func(l listedModel) bool { return slices.Contains(localOwners, l.Owner) }) {
		return true, nil
	}
	// Ollama gives a user's namespace as the owner of a model from outside its library.
	var about struct {
		Version string `json:"version"`
	}
	err := c.get(ctx, m, "../api/version", &about)
	return about.Version != "", err
}

type listedModel struct {
	Owner string `json:"owned_by"`
}

// localOwners are what Ollama, llama.cpp and LM Studio call the owner of their models.
var localOwners = []string{"library", "llamacpp", "organization_owner"}

// get leaves reply as it is when the server answers with anything else.
func (c *Client) get(ctx context.Context, m Model, path string, reply any) error {
	address, err := url.JoinPath(m.URL(), path)
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	if key := m.endpoint.key(); key != "" {
		req.Header.Set("Authorization", "Bearer "+key)
	}
	res, err := (&http.Client{Transport: c.transport, CheckRedirect: stayOnServer}).Do(req)
	if err != nil {
		return err
	}
	_ = json.NewDecoder(io.LimitReader(res.Body, maxReplyBytes)).Decode(reply)
	return res.Body.Close()
}
