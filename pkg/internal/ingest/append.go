package ingest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ingest/profile"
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
	request := read.Request{Options: t.options, Above: map[string]*catalog.Column{}}
	request.Options.Types = map[string]string{}
	for _, p := range pairs {
		if p.old == nil || t.isUnfilled(p.old) {
			continue
		}
		// What is stored as text must stay as it is written, though the new values may all look like numbers.
		if request.Above[p.added] = p.old; p.old.Kind == catalog.KindText && t.options.Coerce[p.added] == "" {
			request.Options.Types[p.added] = infer.Text
		}
	}
	maps.Copy(request.Options.Types, t.options.Types)
	if err := f.loadParts(ctx, t, request); err != nil {
		return err
	}
	t.noteNewOptions()
	t.appended = t.next.Storage
	stored, fresh, err := f.stack(ctx, t, pairs)
	if err != nil {
		return err
	}
	if err := f.checkRepeats(ctx, t, stored, fresh); err != nil {
		return err
	}
	fields, err := f.load.Describe(ctx, stored+" UNION ALL "+fresh)
	if err != nil {
		return err
	}
	for i, field := range fields {
		t.next.Columns[i].Type, t.next.Columns[i].Kind = field.Type, field.Kind
	}
	t.next.Storage = f.load.NewStorage()
	return f.storeAfter(ctx, t, stored, fresh)
}

// storeAfter adds the new rows in place if the stored ones stay as they are, and otherwise copies them all.
func (f *flow) storeAfter(ctx context.Context, t *target, stored, fresh string) error {
	if len(t.options.Key) > 0 || t.options.Dedupe { // clean will copy it anyway
		return f.load.Exec(ctx, fmt.Sprintf("CREATE TABLE %s AS %s UNION ALL %s", t.next.Storage, stored, fresh))
	}
	same := func(a, b catalog.Column) bool { return a.Name == b.Name && a.Type == b.Type }
	if slices.EqualFunc(t.previous.Columns, t.next.Columns, same) && slices.Min(t.sourceOf) >= len(t.previous.Sources) {
		added := f.load.NewStorage()
		casts := make([]string, len(t.next.Columns))
		for i, c := range t.next.Columns {
			casts[i] = fmt.Sprintf("%s::%s AS %[1]s", text.QuoteName(c.Name), c.Type)
		}
		if err := f.load.Exec(ctx, fmt.Sprintf("CREATE TEMP VIEW %s AS SELECT %s FROM (%s)", added, strings.Join(casts, ", "), fresh)); err != nil {
			return err
		}
		t.growth = &profile.Growth{Earlier: t.previous, Added: added}
		if grown, err := f.load.Grow(ctx, t.previous.Storage, t.next.Storage, t.next.Snapshot, "FROM "+added); grown || err != nil {
			return err
		}
	}
	return f.load.StartGrowing(ctx, t.next.Storage, t.next.Snapshot, stored+" UNION ALL "+fresh)
}

// isUnfilled reports whether a stored column has nothing but blanks and markers such as N/A, and so has no say in its type.
func (t *target) isUnfilled(c *catalog.Column) bool {
	isValue := func(value string) bool { return !infer.IsMissing(value) }
	return c.Profile.Nulls == t.previous.Rows || c.Kind == catalog.KindText && c.Profile.Complete && !slices.ContainsFunc(c.Profile.Values, isValue)
}

// noteNewOptions says that flags which change values do not reach the stored rows.
func (t *target) noteNewOptions() {
	changing := func(o catalog.LoadOptions) string { return fmt.Sprint(o.Nulls, o.Map, o.KeepSpaces) }
	if changing(t.options) != changing(t.previous.Load) {
		t.findings = append(t.findings, finding.Note("options_differ", "%s: its earlier rows were read without this --null, --map or --keep-spaces; load all the files again to apply it to them", t.name))
	}
}

func (t *target) undoHint() string {
	return fmt.Sprintf("`flyquery tables restore %s %d` undoes the append", t.name, t.previous.Snapshot)
}

// pair is a column of the table after the append, with its counterparts in the stored and the new rows.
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

// stack writes two queries with the same columns, for the stored rows that stay and for the new rows, and gives the snapshot those columns.
func (f *flow) stack(ctx context.Context, t *target, pairs []pair) (stored, fresh string, _ error) {
	added := t.next
	t.next.Columns = nil
	var above, below, lacking []string
	for _, p := range pairs {
		c := added.Column(p.added)
		s := seam{flow: f, t: t, table: &added, above: "NULL", below: "NULL"}
		switch {
		case c == nil && p.old == nil:
			continue // it had neither a header nor a value
		case c == nil:
			lacking, s.above, s.notation = append(lacking, p.name), text.QuoteName(p.old.Name), p.old.Notation
		case p.old == nil || t.isUnfilled(p.old) && (c.Kind != catalog.KindText || p.old.Kind != catalog.KindText):
			s.below, s.notation = text.QuoteName(c.Name), c.Notation
		default:
			s.old, s.added = *p.old, *c
			if err := s.join(ctx); err != nil {
				return "", "", err
			}
		}
		above, below = append(above, s.above+" AS "+text.QuoteName(p.name)), append(below, s.below+" AS "+text.QuoteName(p.name))
		column := catalog.Column{Name: p.name, Header: cmp.Or(c, p.old).Header, Notation: s.notation}
		if c != nil {
			column.Notes = c.Notes
		}
		t.next.Columns = append(t.next.Columns, column)
	}
	t.next.Columns = append(t.next.Columns, catalog.Column{Name: read.SourceColumn})
	if len(lacking) > 0 {
		t.findings = append(t.findings, finding.Doubt("columns_differ",
			"%s: it lacks %s, so its rows are empty there; --rename OLD=NEW says that a column has a new name", t.parts[0].Place(), finding.List(lacking)))
	}
	stored = fmt.Sprintf("SELECT %s, %s AS %s FROM %s WHERE NOT (%s)", strings.Join(above, ", "), t.storedLabel(), read.SourceColumn, t.previous.Storage, t.replaced())
	return stored, fmt.Sprintf("SELECT %s, %s FROM %s", strings.Join(below, ", "), read.SourceColumn, added.Storage), nil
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
	if len(t.options.Key) > 0 || t.options.Dedupe {
		return nil
	}
	columns := t.next.Columns[:len(t.next.Columns)-1]
	equal := make([]string, len(columns))
	for i, c := range columns {
		operator := "IS NOT DISTINCT FROM"
		if old := t.previous.Column(c.Name); old != nil && old.Profile.Nulls == 0 && old.Kind != catalog.KindText {
			operator = "=" // with which the engine passes over stored rows outside the new ones' range
		}
		equal[i] = fmt.Sprintf("stored.%s %s fresh.%[1]s", text.QuoteName(c.Name), operator)
	}
	var repeats int64
	err := f.load.Scan(ctx, fmt.Sprintf("SELECT count(*) FROM (SELECT DISTINCT %s FROM (%s) AS stored SEMI JOIN (%s) AS fresh ON %s)",
		quotedNames(columns), stored, fresh, strings.Join(equal, " AND ")), &repeats)
	if repeats > 0 {
		t.findings = append(t.findings, finding.Doubt("repeated_rows", "%s: %s of it already stood in %s, and will count twice; --key COLUMN replaces such rows, --dedupe drops them, and %s",
			t.parts[0].Place(), finding.Count(repeats, "row"), t.name, t.undoHint()))
	}
	return err
}
