package agent

import (
	"context"
	"slices"

	"flyquery/pkg/catalog"
)

// VectorCache keeps embeddings by model and text.
type VectorCache interface {
	// Embeddings returns a vector for each text, nil where it has none.
	Embeddings(ctx context.Context, model string, texts []string) ([][]float32, error)
	AddEmbeddings(ctx context.Context, model string, texts []string, vectors [][]float32) error
}

// Embedder returns a function that gives a vector for each text, or nil when no embedding model is named.
func (j *Job) Embedder() func(ctx context.Context, texts []string) ([][]float32, error) {
	if _, ok := j.team.models[Embedding]; !ok {
		return nil
	}
	return j.embed
}

// embed ignores a failure of the cache, which cannot be written in a read-only workspace.
func (j *Job) embed(ctx context.Context, texts []string) ([][]float32, error) {
	model, cache := j.team.Model(Embedding), j.team.Vectors
	key := model.Name + " at " + model.URL()
	vectors := make([][]float32, len(texts))
	if cache != nil {
		if kept, err := cache.Embeddings(ctx, key, texts); err == nil {
			vectors = kept
		}
	}
	var missing []string
	for i, text := range texts {
		if vectors[i] == nil {
			missing = append(missing, text)
		}
	}
	fresh, err := j.team.client.Embed(ctx, j.account(ctx, Embedding, func(catalog.Usage) {}), model, missing)
	if err != nil {
		return nil, err
	}
	if cache != nil && len(missing) > 0 {
		_ = cache.AddEmbeddings(ctx, key, missing, fresh)
	}
	for i := range vectors {
		if vectors[i] == nil {
			vectors[i] = fresh[slices.Index(missing, texts[i])]
		}
	}
	return vectors, nil
}
