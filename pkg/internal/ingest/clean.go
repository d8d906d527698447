package ingest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ingest/read"
	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/text"
)

// position numbers a table's rows. It has a space, as no column's name does.
const position = `"row number"`

// clean drops the rows that --dedupe and --key say are not wanted. It sees the whole table, so appending and loading together agree.
func (f *flow) clean(ctx context.Context) error {
	for _, t := range f.changed() {
		if err := f.dedupe(ctx, t); err != nil {
			return err
		}
		if err := f.replaceByKey(ctx, t); err != nil {
			return err
		}
	}
	return nil
}

func (f *flow) dedupe(ctx context.Context, t *target) error {
	if !t.options.Dedupe {
		return nil
	}
	// A row that a later file repeats must stay that file's too, or its key would count as the earlier one's.
	columns := slices.DeleteFunc(slices.Clone(t.next.Columns), func(c catalog.Column) bool { return isSourceColumn(c) && len(t.options.Key) == 0 })
	dropped, err := f.keep(ctx, t, fmt.Sprintf("%s = min(%[1]s) OVER (PARTITION BY %s)", position, quotedNames(columns)))
	if dropped > 0 {
		t.findings = append(t.findings, finding.Note("duplicates_dropped", "%s: dropped %s that repeated an earlier one", t.name, finding.Count(dropped, "row")))
	}
	return err
}

func (f *flow) replaceByKey(ctx context.Context, t *target) error {
	if len(t.options.Key) == 0 {
		return nil
	}
	var columns []catalog.Column
	for _, name := range t.options.Key {
		c := t.next.Column(name)
		if c == nil {
			return fmt.Errorf("%s: --key: %w", t.name, &catalog.NotFoundError{Kind: "column", Name: name, Known: t.next.ColumnNames()})
		}
		columns = append(columns, *c)
	}
	key := quotedNames(columns)
	keyless := "(" + strings.ReplaceAll(key, ", ", " IS NULL AND ") + " IS NULL)"
	if slices.ContainsFunc(t.next.Columns, isSourceColumn) {
		replaced, err := f.keep(ctx, t, fmt.Sprintf("%s OR %s = arg_max(%[2]s, %s) OVER (PARTITION BY %s)", keyless, read.SourceColumn, position, key))
		if err != nil {
			return err
		}
		if replaced > 0 {
			t.findings = append(t.findings, finding.Note("rows_replaced", "%s: replaced %s whose %s a later file repeats; the last is %s",
				t.name, finding.Count(replaced, "row"), strings.Join(t.options.Key, " and "), t.parts[len(t.parts)-1].Place()))
		}
	}
	var shared int64
	err := f.load.Scan(ctx, fmt.Sprintf("SELECT count(*) FROM (SELECT 1 FROM %s WHERE NOT %s GROUP BY %s HAVING count(*) > 1)", t.next.Storage, keyless, key), &shared)
	if shared > 0 {
		t.findings = append(t.findings, finding.Doubt("key_repeats", "%s: %s of %s stood in several rows of one file, which were all kept; name more columns with --key, or drop rows that are the same with --dedupe",
			t.name, finding.Count(shared, "value"), strings.Join(t.options.Key, " and ")))
	}
	return err
}

// keep leaves a table with the rows that pass a test of window functions, in their order, and counts the others.
func (f *flow) keep(ctx context.Context, t *target, test string) (dropped int64, err error) {
	all, kept := t.next.Storage, f.load.NewStorage()
	err = f.load.Exec(ctx, fmt.Sprintf("CREATE TABLE %s AS SELECT * EXCLUDE (%s) FROM (SELECT *, row_number() OVER () AS %[2]s FROM %s) QUALIFY %s ORDER BY %[2]s", kept, position, all, test))
	if err != nil {
		return 0, err
	}
	if err := f.load.Scan(ctx, fmt.Sprintf("SELECT (SELECT count(*) FROM %s) - count(*) FROM %s", all, kept), &dropped); err != nil {
		return 0, err
	}
	t.next.Storage = kept
	return dropped, f.load.Exec(ctx, "DROP TABLE "+all)
}

func quotedNames(columns []catalog.Column) string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = text.QuoteName(c.Name)
	}
	return strings.Join(names, ", ")
}
