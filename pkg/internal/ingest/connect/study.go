package connect

import (
	"context"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/meaning"
)

// study works out what the tables mean, from the samples that were taken for their profiles.
func (f Flow) study(ctx context.Context, draft *catalog.Catalog, u update) (*catalog.Catalog, error) {
	session, err := f.Server.Open(ctx, draft.Tables)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	u.joins.Apply(draft)
	source := meaning.Source{Runner: session, Remote: true, Samples: map[string][]catalog.Row{}}
	for _, t := range u.tables {
		source.Samples[t.Name] = t.sample
	}
	return draft, meaning.Study(ctx, source, draft, draft.TableNames())
}
