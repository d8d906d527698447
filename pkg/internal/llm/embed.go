package llm

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// embeddingBatch is below the smallest limit among the providers, Gemini's 100.
const embeddingBatch = 64

type embeddingParams struct {
	Model string   `json:"model"`
	Input []string `json:"input"`
}

type embeddings struct {
	Data  []embedding `json:"data"`
	Usage counted     `json:"usage"`
}

type embedding struct {
	Index  int       `json:"index"`
	Vector []float32 `json:"embedding"`
}

// Embed returns a vector for each text.
func (c *Client) Embed(ctx context.Context, account Account, m Model, texts []string) ([][]float32, error) {
	var vectors [][]float32
	for batch := range slices.Chunk(texts, embeddingBatch) {
		var reply embeddings
		params := embeddingParams{Model: m.Name, Input: batch}
		err := c.metered(account, m, EstimateTokens(strings.Join(batch, " ")), func() (counted, error) {
			err := c.post(ctx, m, account.Events, "embeddings", params, &reply)
			return reply.Usage, err
		})
		if objection, ok := errors.AsType[*statusError](err); ok {
			err = objection.explain(m)
		}
		if err != nil {
			return nil, err
		}
		vectors = append(vectors, reply.inOrder()...)
	}
	if len(vectors) != len(texts) || slices.ContainsFunc(vectors, func(v []float32) bool { return len(v) == 0 || len(v) != len(vectors[0]) }) {
		return nil, fail(ErrBadReply, "%s did not give one vector for each text; check FLYQUERY_EMBEDDING_MODEL", m)
	}
	return vectors, nil
}

// inOrder keeps the order of arrival where indexes are missing, as at Gemini.
func (e embeddings) inOrder() [][]float32 {
	slices.SortStableFunc(e.Data, func(a, b embedding) int { return a.Index - b.Index })
	vectors := make([][]float32, len(e.Data))
	for i, item := range e.Data {
		vectors[i] = item.Vector
	}
	return vectors
}
