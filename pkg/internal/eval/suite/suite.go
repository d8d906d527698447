// Package suite reads the questions on which flyquery is scored, with their right answers.
package suite

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/eval/score"
)

// Case is a question and its gold. It has at least one query, result or check.
type Case struct {
	ID       string // the same from run to run
	Question string
	Hint     string
	Kind     string
	Queries  []string        // each gives a right result
	Results  [][]catalog.Row // right results, given outright
	Ordered  bool
	Checks   []score.Check
	// Reference is a right query that is shown but never run, being in any dialect.
	Reference string
	Dataset   Dataset
	Place     Place
}

// Dataset is what a case is asked about.
type Dataset struct {
	Dir   string // a folder of data files; empty for the workspace's own tables
	Today string // the day from which "last month" counts; may be empty
}

// Place says where a case is written.
type Place struct {
	File string
	Line int
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Error is a fault in a suite.
type Error struct {
	Place Place
	Err   error
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %v", e.Place, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// questionFiles are the names under which a folder holds its cases.
var questionFiles = []string{"questions.yaml", "questions.yml", "questions.jsonl"}

// Read reads a YAML or JSON Lines file, a folder of data/ and questions, or a folder of such folders.
func Read(path string) ([]Case, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("reading the suite: %w", err)
	}
	read := readFile
	if info.IsDir() {
		read = readFolders
	}
	cases, err := read(path)
	if err != nil {
		return nil, err
	}
	return cases, distinct(cases)
}

func readFile(path string) ([]Case, error) {
	parse := parseYAML
	switch strings.ToLower(filepath.Ext(path)) {
	case ".yaml", ".yml":
	case ".jsonl", ".ndjson":
		parse = parseLines
	default:
		return nil, &Error{Place{File: path}, errors.New("a suite is a .yaml file, a .jsonl file or a folder")}
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("reading the suite: %w", err)
	}
	cases, err := parse(path, content)
	if err == nil && len(cases) == 0 {
		return nil, &Error{Place{File: path}, errors.New("the suite has no cases")}
	}
	return cases, err
}

func readFolders(dir string) ([]Case, error) {
	cases, err := readFolder(dir)
	if err != nil || len(cases) > 0 {
		return cases, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("reading the suite: %w", err)
	}
	for _, entry := range entries {
		found, err := readFolder(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		cases = append(cases, found...)
	}
	if len(cases) == 0 {
		return nil, &Error{Place{File: dir}, errors.New("a suite's folder holds data/ and questions.yaml or questions.jsonl")}
	}
	return cases, nil
}

// readFolder gives no cases for a path that holds no questions.
func readFolder(dir string) ([]Case, error) {
	for _, name := range questionFiles {
		file := filepath.Join(dir, name)
		if _, err := os.Stat(file); err != nil {
			continue
		}
		data := filepath.Join(dir, "data")
		if _, err := os.Stat(data); err != nil {
			return nil, &Error{Place{File: dir}, fmt.Errorf("there is no data/ folder; to ask about the workspace's tables, name %s itself", file)}
		}
		cases, err := readFile(file)
		for i := range cases {
			cases[i].Dataset.Dir = data
		}
		return cases, err
	}
	return nil, nil
}

// distinct refuses two cases with one id, since runs are compared by id.
func distinct(cases []Case) error {
	seen := map[string]Place{}
	for _, c := range cases {
		if first, ok := seen[c.ID]; ok {
			return &Error{c.Place, fmt.Errorf("%q repeats the case at %s; remove one, or give each its own id", c.ID, first)}
		}
		seen[c.ID] = c.Place
	}
	return nil
}

// FromExamples makes a case of each approved example.
func FromExamples(examples []catalog.Example) ([]Case, error) {
	var cases []Case
	for _, e := range examples {
		if !e.Draft {
			id := fmt.Sprintf("example %d", e.ID)
			cases = append(cases, Case{ID: id, Question: e.Question, Queries: []string{e.SQL}, Place: Place{File: id}})
		}
	}
	if len(cases) == 0 {
		return nil, errors.New("the workspace has no approved examples; add one with `flyquery examples add`")
	}
	return cases, nil
}
