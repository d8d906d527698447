package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"flyquery/pkg/internal/ingest/read"
	"flyquery/pkg/internal/ingest/read/finding"
)

// planFolder makes one table of each series of files, and one of each other file.
func (f *flow) planFolder(ctx context.Context, folder string) ([]*target, error) {
	paths, others, err := listFolder(folder)
	if err != nil {
		return nil, err
	}
	var files []*target
	var findings []finding.Finding
	for _, path := range paths {
		opened, err := f.open(ctx, path, seriesName(folder, path, ""))
		switch {
		case errors.Is(err, read.ErrEmpty):
			findings = append(findings, finding.Doubt("empty_file", "%v, so it was left out", err))
		case err != nil:
			return nil, err
		case read.IsProse(path, opened[0].parts[0]):
			others = append(others, filepath.Base(path))
		default:
			files = append(files, opened...)
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s holds no file with data whose name ends in one of %s", folder, strings.Join(read.Extensions, " "))
	}
	if len(others) > 0 {
		findings = append(findings, finding.Note("files_left_out", "%s: left out %s; name a file to load it", folder, finding.List(others)))
	}
	files[0].findings = append(files[0].findings, findings...)
	return joinSeries(folder, files), nil
}

// joinSeries merges the files that have one header, and whose names differ only by a date or number.
func joinSeries(folder string, files []*target) []*target {
	var targets []*target
	series := map[string][]*target{}
	for _, t := range files {
		name := seriesName(folder, t.parts[0].File.Name, t.parts[0].Section)
		if i := slices.IndexFunc(series[name], func(first *target) bool { return continues(first, t) }); i >= 0 {
			first := series[name][i]
			first.name, first.parts, first.findings = name, append(first.parts, t.parts...), append(first.findings, t.findings...)
		} else {
			series[name], targets = append(series[name], t), append(targets, t)
		}
	}
	reviewSeries(series)
	return targets
}

// continues reports whether a file belongs with a series. The last one's name in another format is more likely a copy.
func continues(series, t *target) bool {
	last, p := series.parts[len(series.parts)-1], t.parts[0]
	isCopy := filepath.Dir(last.File.Name) == filepath.Dir(p.File.Name) && tableName(last.File.Name, "") == tableName(p.File.Name, "")
	return sameColumns(last.Names(), p.Names()) && !isCopy
}

// reviewSeries points out files that are named as a series, but were kept apart.
func reviewSeries(series map[string][]*target) {
	for name, targets := range series {
		if len(targets) < 2 || !slices.ContainsFunc(targets, func(t *target) bool { return len(t.parts) > 1 }) {
			continue
		}
		for _, t := range targets[1:] {
			t.findings = append(t.findings, finding.Doubt("series_split", "%s: kept apart from %s, whose columns differ; give the files with --table %s to load them as one",
				t.parts[0].Place(), targets[0].parts[0].Place(), name))
		}
	}
}

// listFolder finds the data files in a folder and those below it, passing over what is hidden.
func listFolder(folder string) (paths, others []string, _ error) {
	err := filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || filepath.Clean(path) == filepath.Clean(folder) {
			return err
		}
		name := entry.Name()
		hidden := read.IsHidden(name)
		switch {
		case hidden && entry.IsDir():
			return filepath.SkipDir
		case hidden || entry.IsDir():
		case read.IsData(name):
			paths = append(paths, path)
		default:
			others = append(others, name)
		}
		return nil
	})
	return paths, others, err
}

// seriesName is a file's name without its dates and numbers, or else the folder's.
func seriesName(folder, path, section string) string {
	var kept []string
	for word := range strings.SplitSeq(tableName(path, ""), "_") {
		letters := strings.Trim(word, "0123456789")
		counter := letters != word && slices.Contains([]string{"q", "h", "w", "t", "v", "fy", "week", "part"}, letters)
		if letters != "" && letters != "part" && !counter && !isMonth(letters) {
			kept = append(kept, letters)
		}
	}
	name := strings.Join(kept, "_")
	if name == "" {
		parent, _ := filepath.Abs(filepath.Dir(path))
		for top, _ := filepath.Abs(folder); parent != top && isPartition(filepath.Base(parent)); {
			parent = filepath.Dir(parent)
		}
		if name = filepath.Base(parent); read.Extension(name) == ".zip" {
			name = read.Stem(name)
		}
	}
	return cmp.Or(read.Name(name+" "+section), "data")
}

// isPartition reports whether a folder is named like 2024 or year=2024.
func isPartition(name string) bool {
	return strings.Contains(name, "=") || strings.Trim(name, "0123456789-_") == ""
}

func isMonth(word string) bool {
	_, short := time.Parse("Jan", word)
	_, long := time.Parse("January", word)
	return short == nil || long == nil || word == "sept"
}
