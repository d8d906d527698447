package eval

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"flyquery/pkg/catalog"
)

// Runs is the folder of saved runs. Each has a numbered folder of its own.
type Runs string

// Last names the newest run of a kind.
const Last = "last"

// Path is where a run keeps a file.
func (r Runs) Path(run int, file string) string {
	return filepath.Join(string(r), strconv.Itoa(run), file)
}

// Holding lists the runs that have a file, oldest first. Every run has "".
func (r Runs) Holding(file string) ([]int, error) {
	entries, err := os.ReadDir(string(r))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var runs []int
	for _, entry := range entries {
		if run, err := strconv.Atoi(entry.Name()); err == nil {
			if _, err := os.Stat(r.Path(run, file)); err == nil {
				runs = append(runs, run)
			}
		}
	}
	slices.Sort(runs)
	return runs, nil
}

// Begin takes the next number. Making its folder is what keeps two processes from sharing one.
func (r Runs) Begin() (int, error) {
	if err := os.MkdirAll(string(r), 0o700); err != nil {
		return 0, err
	}
	runs, err := r.Holding("")
	if err != nil {
		return 0, err
	}
	for run := slices.Max(append(runs, 0)) + 1; ; run++ {
		if err := os.Mkdir(r.Path(run, ""), 0o700); !errors.Is(err, fs.ErrExist) {
			return run, err
		}
	}
}

// Report is the file in which runs of one kind keep their outcome.
type Report[T any] struct {
	file, kind string
	whole      func(*T) bool // tells a report from other JSON
}

// The reports.
var (
	Evaluations   = Report[catalog.Evaluation]{"evaluation.json", "eval run", func(e *catalog.Evaluation) bool { return len(e.Cases) > 0 }}
	Optimizations = Report[catalog.Optimization]{"optimization.json", "optimize run", func(o *catalog.Optimization) bool { return o.Finding != "" }}
)

// Save writes a run's report.
func (p Report[T]) Save(r Runs, run int, report *T) error {
	content, err := json.Marshal(report)
	if err != nil {
		return err
	}
	return WriteWhole(r.Path(run, p.file), content)
}

// Load reads a report by its run's number, as Last, or from a file of what `--format json` printed.
func (p Report[T]) Load(r Runs, name string) (*T, error) {
	path, err := p.find(r, name)
	if err != nil {
		return nil, err
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var report T
	if err := json.Unmarshal(content, &report); err != nil || !p.whole(&report) {
		return nil, errors.Join(fmt.Errorf("%s is not the report of an %s; --format json writes one", path, p.kind), err)
	}
	return &report, nil
}

func (p Report[T]) find(r Runs, name string) (string, error) {
	runs, err := r.Holding(p.file)
	if err != nil {
		return "", err
	}
	var known []string
	for _, run := range slices.Backward(runs) {
		if name == Last || name == strconv.Itoa(run) {
			return r.Path(run, p.file), nil
		}
		known = append(known, strconv.Itoa(run))
	}
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		return name, nil
	}
	return "", &catalog.NotFoundError{Kind: p.kind, Name: name, Known: known}
}

// WriteWhole replaces a file in one step, so that a kill leaves the old one or the new.
func WriteWhole(path string, content []byte) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".draft")
	if err != nil {
		return err
	}
	_, err = draft.Write(content)
	if err = errors.Join(err, draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return nil
}
