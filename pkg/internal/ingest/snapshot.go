package ingest

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/ingest/profile"
	"flyquery/pkg/internal/ingest/read"
	"flyquery/pkg/internal/ingest/read/finding"
)

// read loads each target whose content is new into a table that nobody sees yet.
func (f *flow) read(ctx context.Context) error {
	if err := f.unpivot(ctx); err != nil {
		return err
	}
	if err := f.checkNamedColumns(); err != nil {
		return err
	}
	for _, t := range f.targets {
		if err := t.draft(f.Append); err != nil {
			return err
		}
		if t.unchanged {
			continue
		}
		f.Events.Emit(event.Started{Stage: "load", Detail: t.name})
		var err error
		if f.Append && t.previous != nil {
			err = f.loadAfter(ctx, t)
		} else {
			err = f.loadParts(ctx, t, read.Request{Options: t.options})
		}
		if err := t.checkFiles(err); err != nil {
			return err
		}
	}
	return nil
}

func (f *flow) unpivot(ctx context.Context) error {
	for _, t := range f.targets {
		for _, p := range t.parts {
			if len(t.options.Unpivot) == 0 {
				break
			}
			if err := f.reader.Unpivot(ctx, p, t.options); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkFiles doubts a file that changed while it was read, and adds that as the likely cause to a failure.
func (t *target) checkFiles(failure error) error {
	for i, p := range t.parts {
		if i > 0 && p.File.Path == t.parts[i-1].File.Path || !p.File.Changed() {
			continue
		}
		changed := finding.Doubt("file_changed", "%s changed while it was read, so rows may be missing or cut short; load it again once it is whole", p.File.Name)
		if failure != nil {
			return fmt.Errorf("%w; %s", failure, changed.Message)
		}
		t.findings = append(t.findings, changed)
	}
	return failure
}

// draft starts the next snapshot, and notices when it would be the same as the last.
func (t *target) draft(appending bool) error {
	t.next = catalog.Table{Name: t.name, Snapshot: 1, LoadedAt: time.Now().UTC(), Load: t.options}
	if t.previous != nil {
		t.next.Snapshot = t.previous.Snapshot + 1
		if appending {
			t.next.Sources = slices.Clone(t.previous.Sources)
		}
	}
	options, err := json.Marshal(t.options)
	for _, p := range t.parts {
		source := p.File.Source
		// The same bytes, read with other options, are other content.
		digest := sha256.Sum256(append([]byte(source.Digest), options...))
		source.Digest = hex.EncodeToString(digest[:])
		if i := slices.IndexFunc(t.next.Sources, func(s catalog.Source) bool {
			return s == source || t.previous != nil && slices.Contains(t.previous.Sources, s) && sameSource(s, source)
		}); i >= 0 {
			t.next.Sources[i] = source
		} else {
			t.next.Sources = append(t.next.Sources, source)
		}
		t.sourceOf = append(t.sourceOf, slices.Index(t.next.Sources, source))
	}
	t.unchanged = t.previous != nil && slices.EqualFunc(t.previous.Sources, t.next.Sources, func(a, b catalog.Source) bool {
		return a.Digest == b.Digest && (len(t.next.Sources) == 1 || filepath.Base(a.Path) == filepath.Base(b.Path))
	})
	return err
}

// sameSource reports whether b is a later state of a, or a after a move. Each stream is a source of its own.
func sameSource(a, b catalog.Source) bool {
	return a.Path == b.Path && a.Path != read.StdinPath || a.Digest == b.Digest && filepath.Base(a.Path) == filepath.Base(b.Path)
}

// sourceLabels names each source by its file, with as many folders as tell it from those before it.
func sourceLabels(sources []catalog.Source) []string {
	labels, taken := make([]string, len(sources)), read.Namer{}
	for i, s := range sources {
		label := filepath.Base(s.Path)
		for dir := filepath.Dir(s.Path); taken[label] > 0 && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			label = filepath.Base(dir) + "/" + label
		}
		if s.Path == read.StdinPath {
			label = "stdin"
		}
		labels[i] = taken.Unique(label)
	}
	return labels
}

// sectionMark divides a file from its sheet in a label.
const sectionMark = "#"

// labels says where each part's rows came from.
func (t *target) labels() []string {
	files := sourceLabels(t.next.Sources)
	labels := make([]string, len(t.parts))
	for i, p := range t.parts {
		labels[i] = strings.Join(append([]string{files[t.sourceOf[i]]}, p.Origin()...), sectionMark)
	}
	return labels
}

func (f *flow) loadParts(ctx context.Context, t *target, request read.Request) error {
	request.Storage, request.Parts, request.Earlier = f.load.NewStorage(), t.parts, t.previous
	if len(t.parts) > 1 || f.Append {
		request.Labels = t.labels()
	}
	loaded, err := f.reader.Load(ctx, request)
	t.next.Storage, t.next.Columns, t.next.Conventions = request.Storage, loaded.Columns, loaded.Conventions
	t.findings = append(t.findings, loaded.Findings...)
	return err
}

// checkNamedColumns refuses a --type, --coerce or --map that applies to nothing, which is likely a slip.
func (f *flow) checkNamedColumns() error {
	var known []string
	for _, t := range f.targets {
		for _, p := range t.parts {
			known = append(known, p.Names()...)
		}
	}
	slices.Sort(known)
	for _, flag := range []struct {
		name    string
		columns iter.Seq[string]
	}{{"--type", maps.Keys(f.Load.Types)}, {"--coerce", maps.Keys(f.Load.Coerce)}, {"--map", maps.Keys(f.Load.Map)}} {
		for _, name := range slices.Sorted(flag.columns) {
			if !slices.Contains(known, name) {
				return fmt.Errorf("%s: %w", flag.name, &catalog.NotFoundError{Kind: "column", Name: name, Known: slices.Compact(known)})
			}
		}
	}
	return nil
}

func (f *flow) profile(ctx context.Context) error {
	for _, t := range f.changed() {
		f.Events.Emit(event.Started{Stage: "profile", Detail: t.name})
		indexed, err := profile.Table(ctx, f.load.Writer, &t.next, t.growth, f.settings.Loading)
		if err != nil {
			return fmt.Errorf("profile %s: %w", t.name, err)
		}
		if t.appended != "" {
			if err := f.load.Exec(ctx, "DROP TABLE "+t.appended); err != nil {
				return err
			}
		}
		f.indexed = append(f.indexed, indexed...)
		if t.next.Rows == 0 {
			t.findings = append(t.findings, finding.Doubt("no_rows", "%s: it has a header, but no rows", t.parts[0].Place()))
		}
	}
	return nil
}
