package ingest

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/ingest/read"
	"flyquery/pkg/internal/ingest/read/finding"
)

// plan opens the files, and decides which tables they make.
func (f *flow) plan(ctx context.Context) error {
	if err := f.openAll(ctx); err != nil {
		return err
	}
	if err := f.matchExpected(ctx); err != nil {
		return err
	}
	if f.Append && f.Table == "" {
		f.findTablesToAppendTo()
	}
	f.nameTargets()
	return nil
}

func (f *flow) openAll(ctx context.Context) error {
	for i, path := range f.Paths {
		if slices.Contains(f.Paths[:i], path) {
			continue
		}
		planPath := f.planFile
		if info, err := os.Stat(path); err == nil && info.IsDir() && path != read.StdinPath {
			planPath = f.planFolder
		}
		targets, err := planPath(ctx, path)
		if err != nil {
			return err
		}
		f.targets = append(f.targets, targets...)
	}
	return nil
}

// planFile treats a zip archive of several files as a folder.
func (f *flow) planFile(ctx context.Context, path string) ([]*target, error) {
	targets, err := f.open(ctx, path, "")
	if err != nil || targets[0].parts[0].File.Member == "" {
		return targets, err
	}
	return joinSeries(path, targets), nil
}

// open makes a target of each table in a file. The options that a series of such files remembered apply, if the file has none.
func (f *flow) open(ctx context.Context, path, series string) ([]*target, error) {
	f.Events.Emit(event.Started{Stage: "read", Detail: path})
	file, err := f.reader.Open(ctx, path, f.Stdin)
	if err != nil {
		return nil, err
	}
	parts, err := f.reader.Find(ctx, file, func(table, section string) catalog.LoadOptions {
		if table != "" {
			return f.optionsFor(read.Name(table+" "+section), read.Name(table), seriesName(path, filepath.Join(path, table), section))
		}
		return f.optionsFor(tableName(path, section), tableName(path, ""), series)
	})
	var targets []*target
	var passedOver []finding.Finding
	for _, p := range parts {
		if p.Secondary && (f.Table != "" || f.Append) {
			passedOver = append(passedOver, finding.Doubt("another_table", "%s: left out, as it is another table; load the file without --table or --append to have both, or with --one-table to read all as one", p.Place()))
			continue
		}
		name := tableName(path, p.Section)
		if p.Table != "" {
			name = cmp.Or(read.Name(p.Table+" "+p.Section), name)
		}
		targets = append(targets, &target{name: name, parts: []*read.Part{p}})
	}
	if len(targets) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("%s: %w", path, read.ErrEmpty))
	}
	targets[0].findings = passedOver
	return targets, nil
}

func tableName(path, section string) string {
	if path == read.StdinPath {
		path = "stdin"
	}
	return cmp.Or(read.Name(read.Stem(path)+" "+section), "data")
}

// optionsFor lays the user's options over those that the first known of some tables remembers.
func (f *flow) optionsFor(names ...string) catalog.LoadOptions {
	if f.Table != "" {
		names = []string{f.Table}
	}
	for _, name := range names {
		if chosen, ok := f.Choices[name]; ok {
			return withColumnNames(chosen).With(f.Load)
		}
		if known := f.load.Catalog.Table(name); known != nil && !f.Forget {
			return known.Load.With(f.Load)
		}
	}
	return f.Load
}

// findTablesToAppendTo sends a file that is named like no table to the one table that has its columns.
func (f *flow) findTablesToAppendTo() {
	for _, t := range f.targets {
		if twins := f.tablesLike(t.parts[0].Names()); f.load.Catalog.Table(t.name) == nil && len(twins) == 1 {
			t.name = twins[0]
		}
	}
}

// tablesLike names the stored tables that have just these columns.
func (f *flow) tablesLike(columns []string) []string {
	var names []string
	for _, known := range f.load.Catalog.Tables {
		if extra := len(known.Columns) - len(columns); (extra == 0 || extra == 1) && sameColumns(known.ColumnNames(), columns) {
			names = append(names, known.Name)
		}
	}
	return names
}

func sameColumns(a, b []string) bool {
	sorted := func(names []string) []string {
		return slices.DeleteFunc(slices.Sorted(slices.Values(names)), func(name string) bool { return name == read.SourceColumn })
	}
	return slices.Equal(sorted(a), sorted(b))
}

// nameTargets merges the targets that are meant for one table, and numbers those that only happen to share a name.
func (f *flow) nameTargets() {
	var named []*target
	taken, byName := read.Namer{}, map[string]*target{}
	for _, t := range f.targets {
		wanted := cmp.Or(f.Table, t.name)
		if first := byName[wanted]; first != nil && (f.Table != "" || f.Append) {
			first.parts, first.findings = append(first.parts, t.parts...), append(first.findings, t.findings...)
			continue
		}
		if t.name = taken.Unique(wanted); t.name != wanted {
			t.findings = append(t.findings, finding.Note("name_taken", "%s: loaded as %s, since another file is named like it; --table loads them as one", t.parts[0].Place(), t.name))
		}
		if t.options = f.optionsFor(t.name); f.load.Catalog.Table(t.name) != nil {
			t.previous = new(*f.load.Catalog.Table(t.name))
		}
		byName[t.name], named = t, append(named, t)
	}
	f.targets = named
}
