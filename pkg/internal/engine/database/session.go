package database

import (
	"context"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/engine/remote"
)

// Open implements engine.Engine. The session connects at its first query.
func (e *Engine) Open(_ context.Context, tables []catalog.Table) (engine.Session, error) {
	return e.session(tables), nil
}

func (e *Engine) session(tables []catalog.Table) *session {
	return &session{link: link{Engine: e}, tables: tables, passed: map[string]*passed{}}
}

// Stream implements engine.Engine.
func (e *Engine) Stream(ctx context.Context, tables []catalog.Table, sql string, each func(catalog.Row) error) error {
	s := e.session(tables)
	defer s.drop()
	p, err := s.admit(ctx, sql)
	if err != nil {
		return err
	}
	_, err = s.query(ctx, Request{SQL: p.SQL, Booleans: booleans(p.reads), Each: each})
	return p.locate(err)
}

type session struct {
	link
	tables []catalog.Table
	passed map[string]*passed // by the text of the query
}

func (s *session) Check(ctx context.Context, sql string) (engine.Checked, error) {
	p, err := s.admit(ctx, sql)
	if err != nil {
		return engine.Checked{}, err
	}
	if p.columns == nil {
		limit := s.settings.QueryTimeout
		err = s.use(ctx, limit, func(ctx context.Context, conn Conn) (err error) {
			p.columns, err = conn.Describe(ctx, p.Statement, Request{Limit: limit, Booleans: booleans(p.reads)})
			return err
		})
		remote.NameApart(p.columns)
	}
	return engine.Checked{Tables: (&catalog.Catalog{Tables: p.reads}).TableNames(), Columns: slices.Clone(p.columns)}, p.locate(err)
}

func (s *session) Run(ctx context.Context, sql string, limit int) (catalog.Result, error) {
	p, err := s.admit(ctx, sql)
	if err != nil {
		return catalog.Result{}, err
	}
	result, err := s.collect(ctx, p.CutAfter(limit), remote.NewCollector(limit), p.reads...)
	return result, p.locate(err)
}

// Digest hashes the rows as they arrive, within the time limit, and keeps none.
func (s *session) Digest(ctx context.Context, sql string) (engine.Digest, error) {
	p, err := s.admit(ctx, sql)
	if err != nil {
		return engine.Digest{}, err
	}
	var d digester
	_, err = s.query(ctx, Request{SQL: p.SQL, Limit: s.settings.QueryTimeout, Each: d.add})
	return d.digest(), p.locate(err)
}

func (s *session) Close() error {
	s.drop()
	return nil
}
