package ingest

import (
	"context"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ingest/read"
	"flyquery/pkg/internal/ingest/relate"
)

// measureKeys makes joins of the foreign keys that the files declare. SQLite seldom enforces those, so each is measured in the draft that relate has made.
func (f *flow) measureKeys(ctx context.Context) error {
	for _, t := range f.changed() {
		p := t.parts[0]
		for _, key := range p.ForeignKeys {
			to := slices.IndexFunc(f.targets, func(other *target) bool {
				return slices.ContainsFunc(other.parts, func(q *read.Part) bool { return q.File == p.File && strings.EqualFold(q.Table, key.ToTable) })
			})
			if to < 0 {
				continue
			}
			declared := catalog.Relation{FromTable: t.name, FromColumn: key.Column, ToTable: f.targets[to].name, ToColumn: key.ToColumn, Reason: "a foreign key that the file declares"}
			measured, err := relate.Measure(ctx, f.load, f.load.Catalog, declared, relate.Options{ByStorage: true})
			if err != nil {
				return err
			}
			f.keys = append(f.keys, measured)
		}
	}
	return nil
}
