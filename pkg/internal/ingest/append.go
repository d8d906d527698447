package ingest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ingest/read"
	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/ingest/read/infer"
	"flyquery/pkg/internal/text"
)

// loadAfter makes a snapshot of the stored rows and then the new ones. A file that was appended before replaces its own rows.
func (f *flow) loadAfter(ctx context.Context, t *target) error {
	pairs, err := f.pairColumns(t)
	if err != nil {
		return err
	}
	// What is stored as text must stay as it is written, though the new values may all look like numbers.
	options := t.options
	options.Types = map[string]string{}
	for _, p := range pairs {
		if p.old != nil && p.old.Kind == catalog.KindText && p.old.Profile.Nulls < t.previous.Rows {
			options.Types[p.added] = infer.Text
		}
	}
	maps.Copy(options.Types, t.options.Types)
	if err := f.loadParts(ctx, t, options); err != nil {
		return err
	}
	added := t.next
	stored, fresh := t.stack(pairs)
	if err := f.checkRepeats(ctx, t, stored, fresh); err != nil {
		return err
	}
	t.next.Storage = f.load.NewStorage()
	if err := f.load.Exec(ctx, fmt.Sprintf("CREATE TABLE %s AS %s UNION ALL %s", t.next.Storage, stored, fresh), "DROP TABLE "+added.Storage); err != nil {
		return err
	}
	fields, err := f.load.Describe(ctx, "FROM "+t.next.Storage)
	for i, field := range fields {
		t.next.Columns[i].Type, t.next.Columns[i].Kind = field.Type, field.Kind
	}
	return err
}

// pair is a column of the longer table.
type pair struct {
	name  string
	old   *catalog.Column // nil when the stored rows lack it
	added string          // its name in the new files, or ""
}

// pairColumns matches by name, by a former name, or as --rename says.
func (f *flow) pairColumns(t *target) ([]pair, error) {
	var incoming []string
	for _, p := range t.parts {
		incoming = append(incoming, slices.DeleteFunc(p.Names(), func(name string) bool { return slices.Contains(incoming, name) })...)
	}
	if i := slices.Index(incoming, read.SourceColumn); i >= 0 {
		incoming[i] = read.OwnSourceColumn
	}
	var pairs []pair
	matched := false
	for i, c := range t.previous.Columns {
		if isSourceColumn(c) {
			continue
		}
		p := pair{name: cmp.Or(f.Renames[c.Name], c.Name), old: &t.previous.Columns[i]}
		if p.name == read.SourceColumn {
			p.name = read.OwnSourceColumn
		}
		if at := slices.IndexFunc(incoming, func(name string) bool { return name == p.name || slices.Contains(c.FormerNames, name) }); at >= 0 {
			p.added, matched = incoming[at], true
			incoming = slices.Delete(incoming, at, at+1)
		}
		pairs = append(pairs, p)
	}
	if !matched {
		return nil, fmt.Errorf("%s shares no column with %s, so it cannot be appended; choose another table with --table", t.parts[0].Place(), t.name)
	}
	for _, name := range incoming {
		pairs = append(pairs, pair{name: name, added: name})
	}
	return pairs, nil
}

func isSourceColumn(c catalog.Column) bool { return c.Name == read.SourceColumn && c.Header == "" }

// stack writes queries for the stored rows that stay and for the new rows, with the same columns, and makes those the snapshot's.
func (t *target) stack(pairs []pair) (stored, fresh string) {
	added := t.next
	t.next.Columns = nil
	var above, below, lacking []string
	for _, p := range pairs {
		c := added.Column(p.added)
		if c == nil && p.old == nil {
			continue // it had neither a header nor a value
		}
		if c == nil {
			lacking = append(lacking, p.name)
		}
		old := p.old
		if c != nil && old != nil && old.Profile.Nulls == t.previous.Rows {
			old = nil // a column with no values has no say in the type
		}
		above = append(above, cell(old, c)+" AS "+text.QuoteName(p.name))
		below = append(below, cell(c, old))
		t.next.Columns = append(t.next.Columns, catalog.Column{Name: p.name, Header: cmp.Or(c, p.old).Header, Notation: cmp.Or(c, p.old).Notation})
	}
	t.next.Columns = append(t.next.Columns, catalog.Column{Name: read.SourceColumn})
	if len(lacking) > 0 {
		t.findings = append(t.findings, finding.Doubt("columns_differ",
			"%s: it lacks %s, so its rows are empty there; --rename OLD=NEW says that a column has a new name", t.parts[0].Place(), finding.List(lacking)))
	}
	stored = fmt.Sprintf("SELECT %s, %s AS %s FROM %s WHERE NOT (%s)", strings.Join(above, ", "), t.storedLabel(), read.SourceColumn, t.previous.Storage, t.replaced())
	return stored, fmt.Sprintf("SELECT %s, %s FROM %s", strings.Join(below, ", "), read.SourceColumn, added.Storage)
}

// cell selects a column in a type that holds the other's values too.
func cell(c, other *catalog.Column) string {
	if c == nil {
		return "NULL"
	}
	if other == nil || c.Kind == other.Kind || c.Kind.Numeric() && other.Kind.Numeric() || c.Kind.Temporal() && other.Kind.Temporal() {
		return text.QuoteName(c.Name)
	}
	return text.QuoteName(c.Name) + "::VARCHAR"
}

// storedLabel is SQL for the source of a stored row.
func (t *target) storedLabel() string {
	if slices.ContainsFunc(t.previous.Columns, isSourceColumn) {
		return t.previous.Storage + "." + read.SourceColumn
	}
	return text.QuoteString(append(sourceLabels(t.previous.Sources), "")[0])
}

// replaced is true of a stored row whose file is being appended again.
func (t *target) replaced() string {
	conditions := []string{"false"}
	for i, label := range sourceLabels(t.previous.Sources) {
		if slices.Contains(t.sourceOf, i) {
			conditions = append(conditions, fmt.Sprintf("starts_with(%s || '%s', %s)", t.storedLabel(), sectionMark, text.QuoteString(label+sectionMark)))
			t.findings = append(t.findings, finding.Note("rows_replaced", "%s was loaded before, so its earlier rows were replaced; give each export its own name to keep both", label))
		}
	}
	return strings.Join(conditions, " OR ")
}

// checkRepeats warns of new rows that equal stored ones, as when two exports overlap.
func (f *flow) checkRepeats(ctx context.Context, t *target, stored, fresh string) error {
	names := make([]string, len(t.next.Columns))
	for i, c := range t.next.Columns {
		names[i] = text.QuoteName(c.Name)
	}
	data := strings.Join(names[:len(names)-1], ", ")
	var repeats int64
	err := f.load.Scan(ctx, fmt.Sprintf("SELECT count(*) FROM (SELECT %s FROM (%s) AS fresh(%s) INTERSECT SELECT %[1]s FROM (%[4]s))",
		data, fresh, strings.Join(names, ", "), stored), &repeats)
	if repeats > 0 {
		t.findings = append(t.findings, finding.Doubt("repeated_rows", "%s: %s of it already stood in %s, and will count twice; `flyquery tables restore %[3]s %d` undoes the append",
			t.parts[0].Place(), finding.Count(repeats, "row"), t.name, t.previous.Snapshot))
	}
	return err
}
