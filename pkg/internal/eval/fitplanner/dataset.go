package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/layout"
	"flyquery/pkg/internal/ask/planner"
	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/feature"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/eval/score"
	"flyquery/pkg/internal/ingest"
	"flyquery/pkg/internal/workspace"
	"flyquery/pkg/settings"
)

// dataset is a folder of tables and questions, in the format of questions/README.md.
type dataset struct {
	dir, set string
	weight   float64
	promised bool // its answers must be kept
}

func findDatasets(folders []string) (all []dataset, err error) {
	for _, folder := range folders {
		folder, promised := strings.CutSuffix(folder, "=keep")
		folder, number, _ := strings.Cut(folder, "=")
		weight, err := strconv.ParseFloat(cmp.Or(number, "1"), 64)
		if err != nil {
			return nil, fmt.Errorf("the weight of %s is not a number", folder)
		}
		files, _ := filepath.Glob(filepath.Join(folder, "*", "questions.jsonl")) // a bad pattern finds none
		if len(files) == 0 {
			return nil, fmt.Errorf("%s holds no datasets", folder)
		}
		for _, file := range files {
			all = append(all, dataset{filepath.Dir(file), filepath.Base(folder), weight, promised})
		}
	}
	return all, nil
}

// question is a line of a dataset's files.
type question struct {
	ID, Question, Hint, Conversation string
	Turn                             int
	Rows                             []catalog.Row   `json:"gold_rows"`
	Alternatives                     [][]catalog.Row `json:"gold_alternatives"`
	Ordered, Tie                     bool
	OrderTies                        bool     `json:"order_ties"`
	Columns                          []string // if given, the names that the answer's columns must have
	file                             string
}

func (d dataset) questions() (all []question, err error) {
	for _, file := range []string{"questions", "conversations", "unanswerable"} {
		text, err := os.ReadFile(filepath.Join(d.dir, file+".jsonl"))
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return nil, err
		}
		for line := range bytes.Lines(text) {
			q := question{file: file}
			if err := json.Unmarshal(line, &q); err != nil {
				return nil, fmt.Errorf("%s, %s: %w", d.dir, file, err)
			}
			all = append(all, q)
		}
	}
	return all, nil
}

// label is what came of running one query for one question.
type label struct {
	Outline *planner.Outline
	Fault   string
	Right   bool
	Extra   int // how many columns it has beyond those asked for
}

// example is a question with its labelled readings.
type example struct {
	question
	dataset  dataset
	readings []*planner.Reading
	earlier  []*planner.Reading // those that other weights found, and these do not
	labels   map[string]label   // by SQL
	took     time.Duration
	boost    int // how many times its weight has been raised
}

func (e *example) right(r *planner.Reading) bool {
	if e.file == "unanswerable" {
		return r.Refusal != ""
	}
	return r.Refusal == "" && e.labels[r.SQL].Right
}

// bench is a loaded dataset.
type bench struct {
	catalog *catalog.Catalog
	planner *planner.Planner
	session engine.Session
	known   map[string]map[string]label // by question and SQL
}

// today is fixed, so that a run can be repeated.
var today = time.Date(2025, 6, 30, 0, 0, 0, 0, time.UTC)

func (d dataset) examples(ctx context.Context, weights feature.Weights, o options) (examples []*example, err error) {
	questions, err := d.questions()
	if err != nil || !slices.ContainsFunc(questions, func(q question) bool { return strings.Contains(q.Question, o.ask) }) {
		return nil, err
	}
	home := filepath.Join(o.cache, d.set+"-"+filepath.Base(d.dir))
	space, err := workspace.Open(ctx, home, workspace.Options{Settings: settings.Default(), Create: true, Temporary: o.cache == ""})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, space.Close()) }()
	b, err := d.load(ctx, space, weights)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.dir, err)
	}
	defer func() { err = errors.Join(err, b.session.Close()) }()
	saved := filepath.Join(space.Dir(), "labels.gob")
	if content, err := os.ReadFile(saved); err == nil {
		_ = gob.NewDecoder(bytes.NewReader(content)).Decode(&b.known) // a spoilt cache is only filled again
	}
	if examples, err = b.examples(ctx, d, questions, o); err != nil {
		return nil, err
	}
	var content bytes.Buffer
	return examples, errors.Join(gob.NewEncoder(&content).Encode(b.known), os.WriteFile(saved, content.Bytes(), 0o600))
}

func (d dataset) load(ctx context.Context, space *workspace.Workspace, weights feature.Weights) (*bench, error) {
	cat, err := space.Catalog(ctx)
	if err == nil && len(cat.Tables) == 0 {
		files, _ := filepath.Glob(filepath.Join(d.dir, "data", "*")) // ingest says so if there are none
		if _, err = ingest.Run(ctx, space, settings.Default(), ingest.Request{Paths: files}); err == nil {
			cat, err = space.Catalog(ctx)
		}
	}
	if err != nil {
		return nil, err
	}
	e, err := space.Engine(cat, nil)
	if err != nil {
		return nil, err
	}
	session, err := e.Open(ctx, cat.Tables)
	options := planner.Options{Today: today, WeekStart: time.Monday, Weights: weights}
	return &bench{cat, planner.New(cat, space.Values(cat.Tables), options), session, map[string]map[string]label{}}, err
}

// examples reads each question. A follow-up starts from the best right reading of the turn before, and has no readings if that had none.
func (b *bench) examples(ctx context.Context, d dataset, questions []question, o options) (all []*example, err error) {
	var state *planner.State
	for _, q := range questions {
		if q.Turn == 0 && !strings.Contains(q.Question, o.ask) {
			continue
		}
		e := &example{question: q, dataset: d}
		if q.Turn <= 1 {
			state = nil
		}
		if q.Turn <= 1 || state != nil {
			start := time.Now()
			asked, _ := layout.Read(q.Question, b.catalog) // as the ask flow does
			parsed, err := b.planner.Read(ctx, planner.Request{Question: asked, Hint: q.Hint, Previous: state})
			if err != nil {
				return nil, err
			}
			e.took = time.Since(start)
			if b.known[e.ID] == nil {
				b.known[e.ID] = map[string]label{}
			}
			if e.labels = b.known[e.ID]; o.brief {
				b.labelLikely(ctx, e, parsed.Readings)
			} else {
				b.label(ctx, e, parsed.Readings)
			}
		}
		state = nil
		if i := slices.IndexFunc(e.readings, e.right); i >= 0 {
			state = new(e.readings[i].State())
		}
		if strings.Contains(q.Question, o.ask) {
			all = append(all, e)
		}
	}
	return all, ctx.Err()
}

// label runs the best readings, and more of them while none is right. It keeps those that it ran.
func (b *bench) label(ctx context.Context, e *example, readings []*planner.Reading) {
	const fewest, most = 6, 16
	seen, found := map[string]bool{}, e.file == "unanswerable"
	for _, r := range readings {
		if _, known := e.labels[r.SQL]; !known && r.Refusal == "" {
			if !e.dataset.promised && (len(seen) >= most || found && len(seen) >= fewest) {
				continue
			}
			e.labels[r.SQL] = b.run(ctx, e.question, r.SQL)
		}
		e.readings, seen[r.SQL], found = append(e.readings, r), true, found || e.right(r)
	}
}

// labelLikely runs only the readings that could be the answer or a choice, and keeps all.
func (b *bench) labelLikely(ctx context.Context, e *example, readings []*planner.Reading) {
	const behind = 4.5
	e.readings = readings
	for _, r := range readings {
		if _, known := e.labels[r.SQL]; !known && r.Refusal == "" && r.Score > readings[0].Score-behind {
			e.labels[r.SQL] = b.run(ctx, e.question, r.SQL)
		}
	}
}

func (b *bench) run(ctx context.Context, q question, sql string) (l label) {
	result, err := b.session.Run(ctx, sql, planner.MostJudgedRows)
	if err != nil {
		return label{Fault: err.Error()}
	}
	l.Outline = planner.OutlineOf(result)
	if q.Columns != nil && !slices.Equal(q.Columns, algebra.Map(result.Columns, func(f catalog.Field) string { return f.Name })) {
		return l
	}
	for _, gold := range append(q.Alternatives, q.Rows) {
		if len(gold) == len(result.Rows) && len(gold) > 0 && score.Exactly(gold, q.Ordered && !q.OrderTies).Matches(result.Rows) {
			l.Right, l.Extra = true, len(result.Columns)-len(gold[0])
		}
	}
	return l
}
