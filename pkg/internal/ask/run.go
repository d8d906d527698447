package ask

import (
	"context"
	"errors"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/engine"
)

// inSession holds the engine for as long as work takes, which must not wait for a model.
func (t *turn) inSession(ctx context.Context, work func(engine.Session) error) error {
	session, err := t.engine.Open(ctx, t.catalog.Tables)
	if err != nil {
		return err
	}
	return errors.Join(work(session), session.Close())
}

// run makes a query the answer, and fetches its rows.
func (t *turn) run(ctx context.Context, sql string) error {
	t.start("run")
	return t.inSession(ctx, func(session engine.Session) error {
		checked, err := session.Check(ctx, sql)
		if err != nil {
			return err
		}
		result := catalog.Result{Columns: checked.Columns}
		if !t.DryRun {
			if result, err = session.Run(ctx, sql, t.MaxRows); err != nil {
				return err
			}
		}
		t.settle(sql, checked.Tables, result)
		return nil
	})
}

func (t *turn) settle(sql string, tables []string, result catalog.Result) {
	if result.Rows == nil {
		result.Rows = []catalog.Row{}
	}
	t.answer.SQL, t.answer.Result, t.answer.Snapshots, t.tables = sql, result, map[string]int{}, tables
	for _, name := range tables {
		t.answer.Snapshots[name] = t.catalog.Table(name).Snapshot
	}
	if !t.DryRun {
		t.Events.Emit(event.Ran{SQL: sql, Result: result})
	}
}

func (t *turn) sameRows(ctx context.Context, a, b string) (same bool) {
	err := t.inSession(ctx, func(session engine.Session) error {
		first, firstErr := t.rationed(session).Digest(ctx, a)
		second, secondErr := t.rationed(session).Digest(ctx, b)
		same = first == second
		return errors.Join(firstErr, secondErr)
	})
	return same && err == nil
}

// outdated reports whether a query failed because its text is invalid or refused, and not for a limit or a fault of the engine.
func outdated(err error) bool {
	_, faulty := errors.AsType[*engine.QueryError](err)
	_, refused := errors.AsType[*engine.RefusedError](err)
	return faulty || refused
}

// rationed is a session that counts the queries which read data on the way to
// an answer, and refuses those past the limit. A dry run allows none.
type rationed struct {
	engine.Session
	turn *turn
}

func (t *turn) rationed(session engine.Session) rationed { return rationed{session, t} }

var errSpent = errors.New("the question has run all the queries that it may")

// spend counts a query against the limit. It reserves the last one for fetching the answer's rows.
func (r rationed) spend() error {
	if r.turn.DryRun || r.turn.queries+1 >= r.turn.settings.MaxQuestionQueries {
		return errSpent
	}
	r.turn.queries++
	return nil
}

func (r rationed) Run(ctx context.Context, sql string, limit int) (catalog.Result, error) {
	if err := r.spend(); err != nil {
		return catalog.Result{}, err
	}
	return r.Session.Run(ctx, sql, limit)
}

func (r rationed) Digest(ctx context.Context, sql string) (engine.Digest, error) {
	if err := r.spend(); err != nil {
		return engine.Digest{}, err
	}
	return r.Session.Digest(ctx, sql)
}
