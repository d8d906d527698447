// Package trino runs queries on one schema of a Trino server.
package trino

import (
	"context"
	"net/http"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/engine/remote"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/settings"
)

// Engine is an engine.Source.
type Engine struct {
	address   Address
	login     login
	settings  settings.Settings
	transport *http.Transport
}

// New returns the engine at a URL. It sends nothing yet.
func New(url string, options remote.Options) (*Engine, error) {
	options.Settings = remote.Limits(options.Settings)
	address, err := ParseAddress(url)
	if err != nil {
		return nil, err
	}
	login, err := newLogin(address, options.Settings.TrinoUser, options.NamedByUser)
	if err != nil {
		return nil, err
	}
	transport, err := newTransport(options.Settings.Warehouse)
	if err != nil {
		return nil, err
	}
	return &Engine{address, login, options.Settings, transport}, nil
}

// Location implements engine.Source.
func (e *Engine) Location() engine.Location {
	return engine.Location{URL: e.address.String(), Dataset: e.address.Schema()}
}

// Close implements engine.Source.
func (e *Engine) Close() error {
	e.transport.CloseIdleConnections()
	return nil
}

// Dialect implements engine.Engine.
func (*Engine) Dialect() query.Dialect { return query.Trino }

// Open implements engine.Engine. A session holds nothing on the server.
func (e *Engine) Open(_ context.Context, tables []catalog.Table) (engine.Session, error) {
	return e.session(tables), nil
}

func (e *Engine) session(tables []catalog.Table) *session {
	known := (&catalog.Catalog{Tables: tables}).TableNames()
	return &session{firewall: firewall{e, tables, known}, passed: map[string]passed{}, columns: map[string][]catalog.Field{}}
}

// Stream implements engine.Engine.
func (e *Engine) Stream(ctx context.Context, tables []catalog.Table, sql string, each func(catalog.Row) error) error {
	p, err := e.session(tables).admit(ctx, sql)
	if err != nil {
		return err
	}
	_, err = e.send(ctx, request{sql: p.SQL, inSchema: true, each: each})
	return whileRunning(err)
}

// session remembers, by their text, what it has asked the server about queries.
type session struct {
	firewall
	passed  map[string]passed
	columns map[string][]catalog.Field
}

func (s *session) admit(ctx context.Context, sql string) (passed, error) {
	if p, ok := s.passed[sql]; ok {
		return p, nil
	}
	ctx, cancel := remote.Timed(ctx, s.settings.QueryTimeout)
	defer cancel()
	p, err := s.pass(ctx, sql)
	if err == nil {
		s.passed[sql] = p
	}
	return p, err
}

func (s *session) Check(ctx context.Context, sql string) (engine.Checked, error) {
	p, err := s.admit(ctx, sql)
	if err != nil {
		return engine.Checked{}, err
	}
	if s.columns[sql] == nil {
		// The server plans LIMIT 0 as an empty list of values, and scans nothing.
		empty, err := s.fetch(ctx, request{sql: "SELECT * FROM (" + p.SQL + ") LIMIT 0", inSchema: true}, 0)
		if err != nil {
			return engine.Checked{}, whileRunning(err)
		}
		s.columns[sql] = empty.Columns
	}
	return engine.Checked{Tables: p.reads, Columns: s.columns[sql]}, nil
}

func (s *session) Run(ctx context.Context, sql string, limit int) (catalog.Result, error) {
	p, err := s.admit(ctx, sql)
	if err != nil {
		return catalog.Result{}, err
	}
	result, err := s.fetch(ctx, request{sql: p.CutAfter(limit), inSchema: true}, limit)
	return result, whileRunning(err)
}

func (*session) Close() error { return nil }

// fetch gives at most limit rows of a statement, or all when limit is 0, within the time limit.
func (e *Engine) fetch(ctx context.Context, r request, limit int) (catalog.Result, error) {
	ctx, cancel := remote.Timed(ctx, e.settings.QueryTimeout)
	defer cancel()
	c := remote.NewCollector(limit)
	r.each = c.Add
	var err error
	c.Columns, err = e.send(ctx, r)
	return c.Result, err
}

// rows gives the result of one of flyquery's own statements, which has that many columns.
func (e *Engine) rows(ctx context.Context, sql string, columns int) ([]catalog.Row, error) {
	result, err := e.fetch(ctx, request{sql: sql}, 0)
	if err == nil && len(result.Columns) < columns {
		return nil, e.unknownReply()
	}
	return result.Rows, err
}

// texts gives the first column of such a statement.
func (e *Engine) texts(ctx context.Context, sql string) ([]string, error) {
	rows, err := e.rows(ctx, sql, 1)
	texts := make([]string, len(rows))
	for i, row := range rows {
		texts[i] = row[0].Text
	}
	return texts, err
}
