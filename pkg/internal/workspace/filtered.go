package workspace

import (
	"context"
	"errors"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/privacy"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/settings"
)

// ErrWithheld is returned for a query of a filtered workspace whose rows a model may not see.
var ErrWithheld = errors.New("the privacy policy keeps these rows from a model")

// Filtered returns the workspace as a model may see it. It is read-only, its catalog and index lack
// private values, and its engine runs no query that could read one. So whatever code works from it
// has no private cell to quote. Only the original is to be closed.
func (w *Workspace) Filtered() *Workspace {
	filtered := *w
	filtered.readOnly, filtered.filtered = true, true
	return &filtered
}

// IsFiltered reports whether Filtered made the workspace.
func (w *Workspace) IsFiltered() bool { return w.filtered }

type filteredEngine struct {
	engine   engine.Engine
	settings settings.Settings
}

func (e filteredEngine) Dialect() query.Dialect { return e.engine.Dialect() }

func (e filteredEngine) policy(tables []catalog.Table) *privacy.Policy {
	return privacy.New(e.settings, &catalog.Catalog{Tables: tables})
}

func (e filteredEngine) Open(ctx context.Context, tables []catalog.Table) (engine.Session, error) {
	session, err := e.engine.Open(ctx, tables)
	if err != nil {
		return nil, err
	}
	return filteredSession{session, e.policy(tables)}, nil
}

func (e filteredEngine) Stream(ctx context.Context, tables []catalog.Table, sql string, each func(catalog.Row) error) error {
	if !e.policy(tables).ShowsResult(sql) {
		return ErrWithheld
	}
	return e.engine.Stream(ctx, tables, sql, each)
}

// filteredSession does not run a private query at all, since even its errors and its time would tell of the data.
type filteredSession struct {
	engine.Session
	policy *privacy.Policy
}

func (s filteredSession) Run(ctx context.Context, sql string, limit int) (catalog.Result, error) {
	if !s.policy.ShowsResult(sql) {
		return catalog.Result{}, ErrWithheld
	}
	return s.Session.Run(ctx, sql, limit)
}

// Digest stands a private query's text in for its result, so that it agrees only with an identical query.
func (s filteredSession) Digest(ctx context.Context, sql string) (engine.Digest, error) {
	if !s.policy.ShowsResult(sql) {
		_, err := s.Check(ctx, sql)
		return engine.Digest{Hash: sql}, err
	}
	return s.Session.Digest(ctx, sql)
}
