package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/eval/score"
	"flyquery/pkg/internal/eval/suite"
	"flyquery/pkg/internal/query"
)

// Task is a case whose gold is known.
type Task struct {
	suite.Case
	Subject *Subject
	// Unrunnable says why a server did not run the gold SQL. Such a task is never asked.
	Unrunnable error

	golds   []score.Gold
	columns []catalog.Field // of the first gold
}

// Prepare runs the gold queries of cases, so that a fault in a suite shows before any model is paid.
// Of several faults it reports the first. On a server, SQL that fails may only be in another dialect, so it is no fault.
func (s *Subject) Prepare(ctx context.Context, cases []suite.Case) ([]Task, error) {
	shares := slices.Collect(slices.Chunk(cases, len(cases)/max(s.Settings.EvalParallel, 1)+1))
	tasks, errs := make([][]Task, len(shares)), make([]error, len(shares))
	var workers sync.WaitGroup
	for i, share := range shares {
		workers.Go(func() { tasks[i], errs[i] = s.prepare(ctx, share) })
	}
	workers.Wait()
	return slices.Concat(tasks...), cmp.Or(errs...)
}

func (s *Subject) prepare(ctx context.Context, cases []suite.Case) (tasks []Task, err error) {
	session, err := s.Engine.Open(ctx, s.Catalog.Tables)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	runner := goldRunner{session, s.Engine.Dialect(), s.Settings.EvalMaxRows}
	for _, c := range cases {
		task, err := runner.task(ctx, c)
		if s.Catalog.Server != "" && rejected(err) {
			task, err = Task{Case: c, Unrunnable: err}, nil
		}
		if err != nil {
			return nil, cmp.Or[error](ctx.Err(), &suite.Error{Place: c.Place, Err: err})
		}
		task.Subject = s
		tasks = append(tasks, task)
	}
	return tasks, nil
}

// rejected tells a fault of a query from one of the server, or a limit.
func rejected(err error) bool {
	_, faulty := errors.AsType[*engine.QueryError](err)
	_, refused := errors.AsType[*engine.RefusedError](err)
	return faulty || refused
}

// Runnable leaves out the tasks that cannot be scored.
func Runnable(tasks []Task) []Task {
	return slices.DeleteFunc(slices.Clone(tasks), func(t Task) bool { return !t.runnable() })
}

func (t Task) runnable() bool { return t.Unrunnable == nil }

type goldRunner struct {
	engine.Runner
	dialect query.Dialect
	maxRows int
}

func (r goldRunner) task(ctx context.Context, c suite.Case) (Task, error) {
	task := Task{Case: c}
	tooLong := fmt.Errorf("the gold has more than %d rows; FLYQUERY_EVAL_MAX_ROWS raises the limit", r.maxRows)
	for i, sql := range c.Queries {
		result, err := r.Run(ctx, sql, r.maxRows)
		if err != nil {
			return Task{}, fmt.Errorf("the gold SQL of %q fails: %w", c.Question, err)
		}
		if result.Truncated {
			return Task{}, tooLong
		}
		if i == 0 {
			task.columns = result.Columns
		}
		task.golds = append(task.golds, score.Exactly(result.Rows, c.Ordered))
		if tied, ok := r.ties(ctx, sql, result, c.Ordered); ok {
			task.golds = append(task.golds, tied)
		}
	}
	for _, rows := range c.Results {
		if len(rows) > r.maxRows {
			return Task{}, tooLong
		}
		if len(task.golds) == 0 && len(rows) > 0 {
			task.columns = unnamed(rows[0])
		}
		task.golds = append(task.golds, score.Exactly(rows, c.Ordered))
	}
	return task, nil
}

func unnamed(row catalog.Row) []catalog.Field {
	columns := make([]catalog.Field, len(row))
	for i, v := range row {
		columns[i] = catalog.Field{Name: "column_" + strconv.Itoa(i+1), Kind: v.Kind}
	}
	return columns
}

// ending matches the LIMIT of a whole query, if it has one, and whatever may follow it.
var ending = regexp.MustCompile(`(?i)(\bLIMIT\s+\d+)?(?:\s|;|--[^\n']*(?:\n|$))*$`)

// ties finds the other results that a query could have given. It need not parse the
// sort keys: it drops the limit, and appends every column to ORDER BY, ascending and then descending.
func (r goldRunner) ties(ctx context.Context, sql string, result catalog.Result, ordered bool) (score.Gold, bool) {
	at := ending.FindStringSubmatchIndex(sql)
	if limited := at[2] >= 0; len(result.Rows) == 0 || !limited && !ordered {
		return score.Gold{}, false
	}
	sorted := func(direction string) []catalog.Row {
		// This does not parse unless the query has sort keys of its own. It then gives no rows, and no ties.
		all, _ := r.Run(ctx, sql[:at[0]]+"\n, "+everyColumn(len(result.Columns), direction), r.maxRows)
		return all.Rows
	}
	if r.dialect == query.MySQL { // it has no NULLS clause, and its two orders mirror each other without one
		return score.Tied(sorted("ASC"), sorted("DESC"), len(result.Rows), ordered)
	}
	return score.Tied(sorted("ASC NULLS LAST"), sorted("DESC NULLS FIRST"), len(result.Rows), ordered)
}

func everyColumn(count int, direction string) string {
	keys := make([]string, count)
	for i := range keys {
		keys[i] = strconv.Itoa(i+1) + " " + direction
	}
	return strings.Join(keys, ", ")
}
