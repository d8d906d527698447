package ingest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/curate"
	"flyquery/pkg/internal/ingest/drift"
	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/ingest/relate"
	"flyquery/pkg/internal/meaning"
)

// reconcile compares each new snapshot with the last, and each new table with those that it may have been meant to replace.
func (f *flow) reconcile(ctx context.Context) (err error) {
	unused, known := maps.Clone(f.Renames), []string(nil)
	for _, t := range f.targets {
		if t.previous == nil {
			f.suggestTable(t)
			continue
		}
		renames := maps.Clone(f.Renames)
		maps.DeleteFunc(renames, func(old, _ string) bool { return t.previous.Column(old) == nil })
		maps.DeleteFunc(unused, func(old, _ string) bool { return renames[old] != "" })
		if known = append(known, t.previous.ColumnNames()...); t.unchanged {
			t.noteIdleRenames(renames)
			continue
		}
		t.changes, err = drift.Compare(ctx, f.load, *t.previous, t.next, drift.Options{Renames: renames, Settings: f.settings.Curating})
		if err != nil {
			return err
		}
	}
	if len(unused) == 0 {
		return nil
	}
	unknown := &catalog.NotFoundError{Kind: "stored column", Name: slices.Min(slices.Collect(maps.Keys(unused))), Known: known}
	if len(f.changed()) == 0 {
		return fmt.Errorf("--rename: %w; the file is loaded already, so use `flyquery schema-changes confirm ID --as NEW`", unknown)
	}
	return fmt.Errorf("--rename: %w", unknown)
}

func (t *target) noteIdleRenames(renames map[string]string) {
	if len(renames) > 0 {
		t.findings = append(t.findings, finding.Note("rename_unused", "%s is unchanged, so --rename had nothing to do", t.name))
	}
}

func (f *flow) suggestTable(t *target) {
	if twins := f.tablesLike(t.next.ColumnNames()); len(twins) > 0 && f.Table == "" && len(t.parts) == 1 {
		t.findings = append(t.findings, finding.Note("same_columns",
			"%s is a new table with the same columns as %s; `flyquery ingest %s --table %[2]s` would make it the next snapshot of that one, and --append would add its rows",
			t.name, twins[0], shellWord(t.parts[0].File.Path)))
	}
}

func shellWord(s string) string {
	if !strings.ContainsAny(s, " '\"$`()[]{}*?#&;|<>!") {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// judge fails a strict load on anything that a person should look at first.
func (f *flow) judge(context.Context) error {
	var objections []string
	for _, t := range f.targets {
		for _, found := range t.findings {
			if found.Doubt {
				objections = append(objections, found.Message)
			}
		}
		for _, c := range t.changes {
			if what := map[catalog.ChangeKind]string{
				catalog.ChangeRemoved:          "was removed",
				catalog.ChangeTypeChanged:      "changed its type: " + c.Rationale,
				catalog.ChangeRenamedCandidate: fmt.Sprintf("was removed or renamed; --rename %s=%s says that it was renamed", c.Column, c.NewColumn),
			}[c.Change]; what != "" {
				objections = append(objections, fmt.Sprintf("%s: column %s %s", t.name, c.Column, what))
			}
		}
	}
	if !f.Strict || len(objections) == 0 {
		return nil
	}
	return fmt.Errorf("--strict refused the load, and nothing was changed:\n  %s", strings.Join(objections, "\n  "))
}

// relate finds joins before publishing, so that no table is ever seen without them.
func (f *flow) relate(ctx context.Context) (relate.Findings, error) {
	names, draft := f.changedNames(), f.load.Catalog // no later stage needs it as it was
	for _, t := range f.changed() {
		curate.Advance(draft, t.next, t.changes)
	}
	if len(names) == 0 {
		return relate.Findings{}, nil
	}
	f.Events.Emit(event.Started{Stage: "relate"})
	return relate.Detect(ctx, f.load, draft, relate.Options{Changed: names, ByStorage: true})
}

// study works out what the changed tables mean, in the draft that relate has made.
func (f *flow) study(ctx context.Context, joins relate.Findings) error {
	joins.Apply(f.load.Catalog)
	relate.Declare(f.load.Catalog, f.keys)
	return meaning.Study(ctx, meaning.Source{Runner: f.load, ByStorage: true}, f.load.Catalog, f.changedNames())
}

func (f *flow) changedNames() []string {
	var names []string
	for _, t := range f.changed() {
		names = append(names, t.name)
	}
	return names
}

func (f *flow) publish(ctx context.Context, joins relate.Findings) ([]catalog.Ingested, error) {
	f.Events.Emit(event.Started{Stage: "publish"})
	broken := map[string][]catalog.Warning{}
	published, err := f.load.Publish(ctx, f.indexed, func(c *catalog.Catalog) error {
		for _, t := range f.targets {
			if !t.unchanged {
				broken[t.name] = curate.Advance(c, t.next, t.changes)
			} else if same := c.Table(t.name); same != nil {
				same.Sources, same.Load = t.next.Sources, t.options // the file may have been moved or touched
			}
		}
		joins.Apply(c)
		relate.Declare(c, f.keys)
		meaning.Adopt(c, f.load.Catalog, f.changedNames())
		return nil
	})
	if err != nil {
		return nil, err
	}
	results := make([]catalog.Ingested, len(f.targets))
	for i, t := range f.targets {
		results[i] = t.result(published)
		results[i].Warnings = append(results[i].Warnings, broken[t.name]...)
	}
	results[0].Warnings = append(results[0].Warnings, joins.Warnings...)
	for _, result := range results {
		for _, warning := range result.Warnings {
			f.Events.Emit(event.Warned{Warning: warning})
		}
	}
	return results, nil
}

func (t *target) result(published *catalog.Catalog) catalog.Ingested {
	result := catalog.Ingested{Table: t.name, Changed: !t.unchanged, Rows: t.next.Rows, Changes: []catalog.SchemaChange{}, Warnings: []catalog.Warning{}}
	if t.previous != nil {
		result.PreviousRows = t.previous.Rows
	}
	if t.unchanged {
		result.Rows = t.previous.Rows
	} else {
		result.Changes = published.ChangesOf(t.name)
	}
	for _, found := range t.findings {
		result.Warnings = append(result.Warnings, found.Warning)
	}
	return result
}
