package flyquery

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/curate"
	"flyquery/pkg/internal/curate/contextfile"
	"flyquery/pkg/internal/ingest/relate"
)

// ExportContext returns all that the workspace has been taught, as sorted YAML.
func (w *Workspace) ExportContext(ctx context.Context) ([]byte, error) {
	cat, err := w.space.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	return contextfile.Export(cat)
}

// ContextFile is what ExportContext wrote, or a person's edit of it.
type ContextFile struct {
	Name    string // for errors
	Content io.Reader
}

// ApplyOptions describe the use of a context file.
type ApplyOptions struct {
	File ContextFile
	// Check reports the edits, and makes none.
	Check  bool
	Events event.Sink
}

// ApplyContext makes the workspace match a context file, so it also removes
// what the file lacks. A fault in the file changes nothing, and its error gives the line.
func (w *Workspace) ApplyContext(ctx context.Context, options ApplyOptions) ([]catalog.Edit, error) {
	file, err := w.readContext(options.File)
	if err != nil {
		return nil, err
	}
	applied, err := w.applyContext(ctx, file, options)
	if err != nil {
		return nil, err
	}
	return applied.Edits, nil
}

func (w *Workspace) readContext(file ContextFile) (*contextfile.File, error) {
	limit := int64(w.settings.MaxContextMB) << 20
	data, err := io.ReadAll(io.LimitReader(file.Content, limit+1))
	if err != nil {
		return nil, err
	}
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s is larger than %d MB; FLYQUERY_MAX_CONTEXT_MB raises the limit", file.Name, w.settings.MaxContextMB)
	}
	return contextfile.Parse(file.Name, data)
}

func (w *Workspace) applyContext(ctx context.Context, file *contextfile.File, options ApplyOptions) (applied *contextfile.Applied, err error) {
	var found relate.Findings
	var adopt func(*catalog.Catalog)
	err = w.rehearse(ctx, options.Events, func(draft *catalog.Catalog, trial curate.Trial) (err error) {
		if applied, err = file.Apply(draft); err != nil {
			return err
		}
		if found, err = w.rejoin(ctx, draft, trial, applied); err != nil {
			return err
		}
		if adopt, err = study(ctx, draft, trial, affected(draft, applied.Edits...)); err != nil {
			return err
		}
		return applied.Try(ctx, trial)
	})
	if err != nil || options.Check || len(applied.Edits) == 0 {
		return applied, err
	}
	_, err = w.space.Update(ctx, func(cat *catalog.Catalog) error {
		_, err := file.Apply(cat)
		found.Apply(cat)
		adopt(cat)
		return err
	})
	return applied, err
}

// rejoin measures the joins that a file approves, and finds again those whose decision it withdraws.
func (w *Workspace) rejoin(ctx context.Context, draft *catalog.Catalog, trial curate.Trial, applied *contextfile.Applied) (relate.Findings, error) {
	if !slices.ContainsFunc(applied.Edits, func(edit catalog.Edit) bool { return edit.Kind == catalog.OfRelation }) {
		return relate.Findings{}, nil
	}
	found, err := relate.Detect(ctx, trial.Session, draft, w.relating(draft, nil))
	if err != nil {
		return found, err
	}
	found.Apply(draft)
	for i, r := range draft.Relations {
		draft.Relations[i].Usable = r.UsableAt(w.settings.RelationHeuristicMinConfidence, w.settings.RequireJoinApproval)
		edited := slices.IndexFunc(applied.Edits, func(edit catalog.Edit) bool { return edit.Kind == catalog.OfRelation && edit.Name == r.String() })
		if edited >= 0 && r.Broken && r.Status == catalog.RelationApproved {
			return found, applied.Fault(applied.Edits[edited], relate.Refusal(r))
		}
	}
	return found, nil
}

// IngestWithContext is Ingest under a context file's load choices, followed by
// ApplyContext. A file that is named like none of its tables is matched to one by its columns. What needs
// a table that is still lacking is left out, with a warning; it is an error if no file is any of its tables.
func (w *Workspace) IngestWithContext(ctx context.Context, options IngestOptions, contextFile ContextFile) ([]catalog.Ingested, error) {
	file, err := w.readContext(contextFile)
	if err != nil {
		return nil, err
	}
	file.Partial, options.Choices = true, file.Choices()
	expected := file.Columns()
	maps.Copy(expected, options.Expected)
	options.Expected = expected
	results, err := w.Ingest(ctx, options)
	if err != nil || len(results) == 0 {
		return results, err
	}
	applied, err := w.applyContext(ctx, file, ApplyOptions{Events: options.Events})
	if err == nil && len(applied.LeftOut) > 0 {
		if !slices.ContainsFunc(results, func(r catalog.Ingested) bool { _, known := expected[r.Table]; return known }) {
			return results, noTableOf(contextFile.Name, results[0].Table, expected)
		}
		message := fmt.Sprintf("these parts of %s need data that was not loaded: %s", contextFile.Name, strings.Join(applied.LeftOut, ", "))
		results[0].Warnings = append(results[0].Warnings, catalog.Warning{Code: "context_left_out", Message: message})
	}
	return results, err
}

func noTableOf(contextFile, loaded string, expected map[string][]string) error {
	var tables []string
	for _, name := range slices.Sorted(maps.Keys(expected)) {
		tables = append(tables, fmt.Sprintf("%s (%s)", name, strings.Join(slices.Sorted(slices.Values(expected[name])), ", ")))
	}
	return fmt.Errorf("%s has neither the name nor the columns of a table of %s, so none of its definitions would hold; it speaks of %s", loaded, contextFile, strings.Join(tables, ", "))
}
