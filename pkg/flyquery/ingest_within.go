package flyquery

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/curate"
	"flyquery/pkg/internal/ingest"
	"flyquery/pkg/internal/ingest/confine"
	"flyquery/pkg/internal/ingest/read"
	"flyquery/pkg/internal/privacy"
)

// IngestWithin loads a file or a folder that a model names, if it lies in one of the folders once links are followed.
// A relative path is looked for in each. It calls no model, and what it returns has passed the privacy policy.
//
// A new table's column is tagged as personal when another of its name is, since the file may be a copy.
// That happens just after the load, so do not use a View while this runs.
func (w *Workspace) IngestWithin(ctx context.Context, folders []string, path string) ([]catalog.Ingested, error) {
	resolved, err := confine.Resolve(path, folders, w.Dir())
	if err != nil {
		return nil, ErrorOf(err)
	}
	before, err := w.Catalog(ctx)
	if err != nil {
		return nil, ErrorOf(err)
	}
	results, err := ingest.Run(ctx, w.space, w.settings, ingest.Request{Paths: []string{resolved}})
	if errors.Is(err, read.ErrEmpty) {
		return nil, &Error{Kind: ErrorInvalid, Message: resolved + " is empty"}
	} else if err != nil {
		return nil, discreetError(ctx, err, resolved+" could not be read as a table, and nothing was changed", "flyquery ingest")
	}
	tags := make([][]catalog.Warning, len(results))
	after, err := w.space.Update(context.WithoutCancel(ctx), func(c *catalog.Catalog) (err error) {
		for i := 0; i < len(results) && err == nil; i++ {
			tags[i], err = inheritTags(before, c, results[i].Table)
		}
		return err
	})
	if err != nil {
		return nil, ErrorOf(err)
	}
	policy := privacy.New(w.settings, after)
	for i, r := range results {
		results[i] = policy.Ingested(r)
		results[i].Warnings = append(results[i].Warnings, tags[i]...)
	}
	return results, nil
}

func inheritTags(before, now *catalog.Catalog, table string) (warnings []catalog.Warning, _ error) {
	if before.Table(table) != nil {
		return nil, nil
	}
	for _, column := range now.Table(table).ColumnNames() {
		i := slices.IndexFunc(before.Tables, func(t catalog.Table) bool { return t.Column(column) != nil && t.Column(column).Personal })
		if i < 0 {
			continue
		}
		name := table + "." + column
		if _, err := curate.Annotate(now, curate.Annotation{Name: name, Personal: new(true)}); err != nil {
			return nil, err
		}
		warnings = append(warnings, catalog.Warning{Code: "tagged_personal", Message: fmt.Sprintf(
			"%s is tagged as personal, as %s.%s is; `flyquery tables annotate %[1]s --personal=false` removes the tag", name, before.Tables[i].Name, column)})
	}
	return warnings, nil
}
